//! Readers for the public data sets in `../shared/data`.

use dp_examples::grid::{self, Grid};
use std::fmt::Debug;
use std::fs;
use std::path::Path;
use std::str::FromStr;

pub fn text(name: &str) -> String {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/data").join(name);
    fs::read_to_string(&path).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
}

pub fn numbers<T: FromStr<Err: Debug>>(text: &str) -> Vec<T> {
    text.split_whitespace().map(|word| word.parse().unwrap()).collect()
}

/// The 80 x 80 matrix of Project Euler's problems 81 to 83.
pub fn euler_matrix() -> Grid {
    grid::parse(&text("euler/p081_matrix.txt")).unwrap()
}

pub fn fasta(name: &str) -> Vec<u8> {
    text(&format!("bio/{name}.fa")).lines().skip(1).flat_map(str::bytes).collect()
}

/// Each file in `folder` that has a published answer, with that answer.
pub fn answers(folder: &str) -> Vec<(String, u64)> {
    let answer = |line: &str| line.split_once('\t').map(|(file, answer)| (file.into(), answer.parse().unwrap()));
    text(&format!("{folder}/answers.tsv")).lines().map(|line| answer(line).unwrap()).collect()
}

//! The command line, after cargo's `--`.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

#[derive(Default)]
pub struct Arguments {
    /// Words. Only the rows that name one of them run.
    pub filters: Vec<String>,
    /// `--results PATH` also writes the timed rows to a page.
    pub results: Option<PathBuf>,
    /// `--chart PATH` also draws the main ones.
    pub chart: Option<PathBuf>,
    /// `--instructions` counts instructions in place of time.
    pub instructions: bool,
    /// `--against PATH` sets each count beside that of an earlier run, whose output is in the file.
    pub against: Option<PathBuf>,
}

pub static ARGUMENTS: LazyLock<Arguments> = LazyLock::new(|| {
    let (mut parsed, mut words) = (Arguments::default(), std::env::args().skip(1));
    while let Some(word) = words.next() {
        match word.as_str() {
            "--results" => parsed.results = Some(path(&word, words.next())),
            "--chart" => parsed.chart = Some(path(&word, words.next())),
            "--instructions" => parsed.instructions = true,
            "--against" => parsed.against = Some(path(&word, words.next())),
            // Cargo adds `--bench`, and passes on what is meant for the test harness of other packages.
            _ if word.starts_with('-') => {}
            _ => parsed.filters.push(word),
        }
    }
    assert!(parsed.instructions || parsed.against.is_none(), "`--against` needs `--instructions`");
    assert!(
        !parsed.instructions || parsed.chart.as_ref().or(parsed.results.as_ref()).is_none(),
        "only times are drawn or written"
    );
    parsed
});

/// Cargo runs a benchmark in its package, so a relative path is taken from the root of the workspace.
fn path(option: &str, word: Option<String>) -> PathBuf {
    let word = word.filter(|word| !word.starts_with('-')).unwrap_or_else(|| panic!("`{option}` takes a path"));
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(word)
}

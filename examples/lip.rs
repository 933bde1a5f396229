//! Longest Increasing Path: the longest walk up, down, left and right through a grid on which every step rises.

use dp_examples::{cli, progress};
use dp_runtime::{Error, prelude::*};
use std::process::ExitCode;

dp! {
    /// `len[i][j]` is the number of cells on the longest rising path that starts at `(i, j)`.
    #[dp(trace, poll = progress::on_terminal())]
    pub try fn cells_on_path(g: &[Vec<i32>]) -> Result<Vec<(usize, usize)>, Error> {
        let (m, n) = try_shape(g)?;
        state len[i in 0..m][j in 0..n]: u32;
        len[i][j] = 1 + max(0, for (x, y) in around4(i, j, m, n) { if g[x][y] > g[i][j] { len[x][y] } });
        fill memo;
        Ok(if let Some((i, j)) = len.argmax() { len.path(i, j) } else { Vec::new() })
    }
}

/// The length of that path.
#[allow(dead_code)]
pub fn longest_increasing_path(g: &[Vec<i32>]) -> Result<u32, Error> {
    Ok(cells_on_path(g)?.len() as u32)
}

fn main() -> ExitCode {
    let usage = "lip [FILE]    the longest increasing path of the grid in FILE (- for standard input)";
    cli::run(usage, |args, watch, out| {
        let g = cli::grid_argument(args, &[[9, 9, 4], [6, 6, 8], [2, 1, 1]])?;
        let path = watch.call(out, || cells_on_path(&g))?;
        Ok(writeln!(out, "{}\npath: {}", path.len(), cli::list(path.iter().map(|&(i, j)| g[i][j])))?)
    })
}

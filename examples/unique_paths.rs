//! Unique Paths: the number of ways across a grid, from the top left cell to the bottom right, moving right or down.

use dp_examples::cli::{self, Outcome};
use dp_runtime::{Error, prelude::*};
use std::ffi::OsStr;
use std::num::IntErrorKind;
use std::process::ExitCode;

dp! {
    /// `ways[i][j]` counts the paths that reach cell `(i, j)`.
    #[dp(require(rolling), trace)]
    pub try fn unique_paths(m: usize, n: usize) -> Result<u64, Error> {
        state ways[i in 0..m][j in 0..n]: u64;
        base ways[0][_] = 1;
        base ways[_][0] = 1;
        ways[i][j] = ways[i - 1][j] + ways[i][j - 1];
        Ok(ways[m - 1][n - 1])
    }
}

fn main() -> ExitCode {
    let usage = "unique_paths [M N]    the number of paths across a grid of M rows and N columns";
    cli::run(usage, |args, watch, out| {
        let (m, n) = match args {
            [] => (3, 7),
            [m, n] => (side("M", m)?, side("N", n)?),
            _ => return Err(format!("expected two sides, M and N, but got {}", args.len()).into()),
        };
        // The count grows with both sides, so a corner that overflows spares filling the rest of a huge grid.
        for side in [1 << 6, 1 << 12, 1 << 18].into_iter().filter(|&side| side < m.max(n)) {
            unique_paths(m.min(side), n.min(side))?;
        }
        let paths = watch.call(out, || unique_paths(m, n))?;
        Ok(writeln!(out, "{paths}")?)
    })
}

fn side(name: &str, argument: &OsStr) -> Outcome<usize> {
    let problem = match argument.to_string_lossy().trim().parse() {
        Ok(0) => "leaves the grid empty; a side is at least 1",
        Ok(side) => return Ok(side),
        Err(error) if *error.kind() == IntErrorKind::PosOverflow => "overflows a side",
        Err(_) => "is not a positive whole number",
    };
    Err(format!("{name}: {argument:?} {problem}").into())
}

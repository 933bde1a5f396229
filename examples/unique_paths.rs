//! Unique Paths: the number of ways across a grid, from the top left cell to the bottom right, moving right or down.

use dp_examples::count::{Count, fitted};
use dp_examples::{cli, progress};
use dp_runtime::{Error, prelude::*};
use std::{fmt::Debug, num::Saturating, ops::Add, process::ExitCode};

dp! {
    /// `ways[i][j]` counts the paths that reach cell `(i, j)`. From 35 x 35 on, that outgrows a `u64`.
    #[dp(require(rolling), trace, poll = progress::on_terminal())]
    pub try fn paths<T: Add<Output = T> + Clone + Debug>(m: usize, n: usize, one: T) -> Result<T, Error> {
        state ways[i in 0..m][j in 0..n]: T;
        base ways[i][j] = one.clone() if i == 0 || j == 0;
        ways[i][j] = ways[i - 1][j] + ways[i][j - 1];
        Ok(ways[m - 1][n - 1])
    }
}

/// The count without a big integer, if it fits.
#[allow(dead_code)]
pub fn unique_paths(m: usize, n: usize) -> Result<u64, Error> {
    fitted(paths(m, n, Saturating(1))?.0)
}

/// The time grows with the cube of the sides, since the numbers grow too.
const LONGEST_SHORT_SIDE: usize = 10_000;

fn main() -> ExitCode {
    let usage = "unique_paths [M N]    the number of paths across a grid of M rows and N columns";
    cli::run(usage, |args, watch, out| {
        let (m, n) = cli::sides_argument(args, (3, 7))?;
        if m.min(n) > LONGEST_SHORT_SIDE {
            return Err(format!(
                "ways[{}][{}] would take too long: one side must be at most {LONGEST_SHORT_SIDE}",
                m - 1,
                n - 1
            )
            .into());
        }
        let count = watch.call(out, || paths(m, n, Count::one()))?;
        Ok(writeln!(out, "{count:?}")?)
    })
}

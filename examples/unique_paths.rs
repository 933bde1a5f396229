//! Unique Paths: the number of ways across a grid, from the top left cell to the bottom right, moving right or down.

#[allow(unused_imports)]
pub use dp_examples::count::unique_paths;
use dp_examples::{cli, count::Count, progress};
use dp_runtime::{Error, prelude::*};
use std::process::ExitCode;

dp! {
    /// `ways[i][j]` counts the paths that reach cell `(i, j)`. From 35 x 35 on, that outgrows a `u64`.
    #[dp(require(rolling), trace, poll = progress::on_terminal())]
    pub try fn exact_paths(m: usize, n: usize) -> Result<Count, Error> {
        state ways[i in 0..m][j in 0..n]: Count;
        base ways[i][j] = Count::one() if i == 0 || j == 0;
        ways[i][j] = ways[i - 1][j] + ways[i][j - 1];
        Ok(ways[m - 1][n - 1])
    }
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
        let paths = watch.call(out, || exact_paths(m, n))?;
        Ok(writeln!(out, "{paths:?}")?)
    })
}

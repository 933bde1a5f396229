//! Dungeon Game: a knight walks right or down from the top left room to the bottom right one. Each room adds its value
//! to his health, which must never fall below 1.

pub use dp_examples::route::explain;
use dp_examples::{cli, progress};
use dp_runtime::{Error, prelude::*};
use std::process::ExitCode;

dp! {
    /// `need[i][j]` is the least health with which the knight can enter room `(i, j)` and get through.
    #[dp(require(rolling, simd), trace, poll = progress::on_terminal())]
    pub try fn dungeon(d: &[Vec<i32>]) -> Result<i32, Error> {
        let (m, n) = try_shape(d)?;
        state need[i in 0..m][j in 0..n]: i32;
        sentinel need[m][n - 1] = 1;
        sentinel need[m - 1][n] = 1;
        sentinel need = INF;
        need[i][j] = max(1, min(need[i + 1][j], need[i][j + 1]) - d[i][j]);
        Ok(need[0][0])
    }
}

fn main() -> ExitCode {
    let usage = "dungeon [FILE]    the least starting health for the grid in FILE (- for standard input)";
    cli::run(usage, |args, watch, out| {
        let d = cli::grid_argument(args, &[[-2, -3, 3], [-5, -10, 1], [10, 30, -5]])?;
        let health = watch.call(out, || dungeon(&d))?;
        writeln!(out, "{health}")?;
        Ok(explain(&d)?.print(out, &d, health)?)
    })
}

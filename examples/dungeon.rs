//! Dungeon Game: a knight walks right or down from the top left room to the bottom right one. Each room adds its value
//! to his health, which must never fall below 1.

use dp_examples::cli;
use dp_runtime::{Error, prelude::*};
use std::process::ExitCode;

dp! {
    /// `need[i][j]` is the least health with which the knight can enter room `(i, j)` and get through.
    #[dp(require(rolling, simd), trace)]
    pub try fn dungeon(d: &[Vec<i32>]) -> Result<i32, Error> {
        let (m, n) = try_shape(d)?;
        state need[i in 0..m][j in 0..n]: i32;
        sentinel need[m][n - 1] = 1;
        sentinel need[m - 1][n] = 1;
        sentinel need = INF;
        need[i][j] = max(1, min(need[i + 1][j], need[i][j + 1]) - d[i][j]);
        fill reverse;
        Ok(need[0][0])
    }

    /// The same recurrence, asked for the rooms on the best route and, if it is small enough to read, for its table.
    pub try fn explain(d: &[Vec<i32>]) -> Result<Explanation, Error> {
        let (m, n) = try_shape(d)?;
        state need[i in 0..m][j in 0..n]: i32;
        sentinel need[m][n - 1] = 1;
        sentinel need[m - 1][n] = 1;
        sentinel need = INF;
        need[i][j] = at_least(1, min(need[i + 1][j], need[i][j + 1]) - d[i][j]);
        let table = if m.max(n) <= LONGEST_DRAWN_SIDE { Some(need.table()) } else { None };
        Ok(Explanation { rooms: need.path(0, 0), table })
    }
}

/// How the knight gets through.
pub struct Explanation {
    /// The rooms that he enters, in order.
    pub rooms: Vec<(usize, usize)>,
    /// The health that he needs on entering each room.
    pub table: Option<Table<i32, 2>>,
}

const LONGEST_DRAWN_SIDE: usize = 16;

fn main() -> ExitCode {
    let usage = "dungeon [FILE]    the least starting health for the grid in FILE (- for standard input)";
    cli::run(usage, |args, watch, out| {
        let d = cli::grid_argument(args, &[[-2, -3, 3], [-5, -10, 1], [10, 30, -5]])?;
        let start = watch.call(out, || dungeon(&d))?;
        writeln!(out, "{start}")?;

        let Explanation { rooms, table } = explain(&d)?;
        if let Some(table) = table {
            writeln!(out, "\nhealth needed on entering each room:\n{table}")?;
        }
        let moves = rooms.windows(2).map(|step| if step[0].0 == step[1].0 { "right" } else { "down" });
        let mut health = vec![i64::from(start)];
        for (step, &(i, j)) in rooms.iter().enumerate() {
            health.push(health[step] + i64::from(d[i][j]));
        }
        writeln!(out, "\nroute: {}", if rooms.len() > 1 { cli::list(moves) } else { "no moves".into() })?;
        Ok(writeln!(out, "health: {}", cli::list(health))?)
    })
}

//! The knight's route through the dungeon, which needs more of the table than the rows that his health does.

use crate::{cli, progress};
use dp_runtime::{Error, prelude::*};
use std::io::{self, Write};

const LONGEST_DRAWN_SIDE: usize = 16;

/// How the knight gets through.
pub struct Explanation {
    /// The rooms that he enters, in order.
    pub rooms: Vec<(usize, usize)>,
    /// The health that he needs on entering each room, if the dungeon is small enough to read.
    pub table: Option<Table<i32, 2>>,
}

dp! {
    /// The best route through the rooms `d`.
    ///
    /// # Errors
    ///
    /// If the rows differ in length, or the health overflows.
    #[dp(poll = progress::on_terminal())]
    pub try fn explain(d: &[Vec<i32>]) -> Result<Explanation, Error> {
        let (m, n) = try_shape(d)?;
        state need[i in 0..m][j in 0..n]: i32;
        sentinel need[m][n - 1] = 1;
        sentinel need = INF;
        need[i][j] = at_least(1, min(need[i + 1][j], need[i][j + 1]) - d[i][j]);
        let table = if m.max(n) <= LONGEST_DRAWN_SIDE { Some(need.table()) } else { None };
        Ok(Explanation { rooms: need.path(0, 0), table })
    }
}

impl Explanation {
    /// Prints the table, the moves through `d`, and the health along them from `start`.
    ///
    /// # Errors
    ///
    /// If `out` fails.
    pub fn print(&self, out: &mut dyn Write, d: &[Vec<i32>], start: i32) -> io::Result<()> {
        let Self { rooms, table } = self;
        if let Some(table) = table {
            writeln!(out, "\nhealth needed on entering each room:\n{table}")?;
        }
        let moves = rooms.windows(2).map(|step| if step[0].0 == step[1].0 { "right" } else { "down" });
        let mut health = vec![i64::from(start)];
        for (step, &(i, j)) in rooms.iter().enumerate() {
            health.push(health[step] + i64::from(d[i][j]));
        }
        writeln!(out, "\nroute: {}", if rooms.len() > 1 { cli::list(moves) } else { "no moves".into() })?;
        writeln!(out, "health: {}", cli::list(health))
    }
}

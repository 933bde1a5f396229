//! Rows and `for` loops that can run from slices, a *streak* at a time: see the runtime's module of that name.

mod factors;
mod probe;
mod reduction;
mod rows;
mod sieve;
mod sliding;
mod summed;
mod survey;
mod weighted;
mod wrapping;

pub use probe::{Probe, Site, Survey};
pub use reduction::{Reduction, Runs, reductions};
pub use rows::{Rows, rows};
pub use sieve::sieved;
pub use sliding::Sliding;
pub use summed::Summed;
pub use weighted::{Cells, Weighted, weighted};

use super::Tabulation;
use super::order::Standing;
use crate::analyse::dependence::Dependence;
use crate::ir::*;

/// A tabulated group whose order and windows are settled.
#[derive(Clone, Copy)]
pub struct Filling<'a> {
    pub function: &'a Function,
    pub tables: &'a [TableId],
    pub tabulation: &'a Tabulation,
    pub reads: &'a [&'a Dependence<'a>],
}

impl Filling<'_> {
    /// Whether a table of the group keeps a ring across `dimension`.
    pub fn rolls(self, table: TableId, dimension: usize) -> bool {
        let window = self.tables.iter().position(|&member| member == table).map(|at| &self.tabulation.windows[at]);
        window.is_some_and(|window| window.as_ref().is_ok_and(|window| window.dimension == dimension))
    }
}

/// Whether the group is one 2-D table none of whose reads lies ahead in either loop, so that the loops can be swapped.
pub fn allows_bands(filling: Filling) -> bool {
    let loops = filling.tabulation.nest.around(filling.tables[0]);
    let is_behind = |read: &&Dependence| {
        loops.iter().all(|(around, _)| {
            matches!(around.standing(read), Standing::Carried | Standing::CarriedOrLevel | Standing::Level)
        })
    };
    // A trace shows the order that the user knows.
    filling.function.options.trace.is_none()
        && matches!(filling.tabulation.nest.axes[..], [(_, 0)])
        && loops.len() == 2
        && filling.tabulation.checks.is_empty()
        && filling.reads.iter().all(is_behind)
}

/// Whether the whole fill should use the widest instructions, so that its kernels need no call of their own.
pub fn is_wide(function: &Function, tabulation: &Tabulation) -> bool {
    let has_kernel = tabulation.rows().any(|rows| rows.is_closed && rows.vector.is_ok())
        || tabulation.reductions.values().any(|reduction| matches!(reduction.runs, Runs::Wrapping))
        || tabulation.weighted.values().any(|weighted| matches!(weighted.cells, Cells::InRow { .. }));
    // Threads and stencils run the rules from outside the fill's own loops.
    has_kernel && function.options.parallel.is_none() && tabulation.stencil.is_err()
}

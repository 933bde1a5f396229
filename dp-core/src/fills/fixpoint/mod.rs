//! Settles the tables of a system declared `from`.
//!
//! Each rule runs once, and instead of reading a cell it wires that cell to itself in a [`circuit::Circuit`]. An edge
//! carries what the rule does to the value on its way, such as adding a term, so that an improvement is passed on
//! without running the rule again. Faults play no part in this: a candidate that fails is left out. Unless all went
//! well and the rules are monotone by their form, [`settled::Settled`] then holds every cell against its rule.

mod cells;
mod circuit;
mod graph;
mod heap;
mod search;
mod settled;
mod strides;

/// What generated code calls.
pub mod generated {
    pub use super::cells::{Cells, Member, rule, run};
    pub use super::circuit::Circuit;
    pub use super::graph::{NoSite, Site, step};
    pub use super::search::Steps;
    pub use super::settled::Settled;
    pub use crate::arithmetic::probe::Probe as Carrier;
    pub use core::any::type_name;
}

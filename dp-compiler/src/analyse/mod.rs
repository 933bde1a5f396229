//! What the rules read, and what the answer asks. The results stand beside the tree, which they never change.

pub mod affine;
mod chain;
pub mod components;
mod cycles;
pub mod dead;
pub mod dependence;
pub mod edges;
pub mod facts;
pub mod flow;
pub mod limits;
pub mod solutions;

use crate::diagnostics::Diagnostics;
use crate::ir::Function;
use dependence::Dependence;
use flow::Ways;

pub struct Analysis<'f> {
    /// Every read of a table by a rule of its own system.
    pub dependences: Vec<Dependence<'f>>,
    pub ways: Ways,
}

pub fn function<'f>(function: &'f Function, diagnostics: &mut Diagnostics) -> Analysis<'f> {
    let dependences = dependence::find(function);
    cycles::check(function, &dependences, diagnostics);
    Analysis { dependences, ways: flow::ways(function, diagnostics) }
}

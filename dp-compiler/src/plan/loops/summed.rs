//! A kernel whose one candidate adds up a few 64-bit terms. It is enough to know that each of them is small.

use crate::ir::*;
use crate::parse::type_word;
use crate::plan::partition::Partition;

const MOST_TERMS: usize = 8;

pub struct Summed {
    /// Reads of a table that has a transposed copy, and so knows whether all of its cells are small.
    pub cells: Vec<Node>,
    pub others: Vec<Node>,
}

pub fn find(function: &Function, table: TableId, partition: &Partition, kernel: &Node) -> Option<Summed> {
    let is_wide = type_word(&function[table].cell).is_some_and(|word| word == "u64" || word == "i64");
    let Kind::Offer(candidate) = &kernel.unbraced().kind else { return None };
    let is_transposed = partition.walks.iter().any(|walk| walk.is_in_column() && walk.read.table == table);
    let terms = candidate.chain(Operator::Add, Arithmetic::Table(table));
    let suits = is_wide && is_transposed && !function[table].has_infinities && (2..=MOST_TERMS).contains(&terms.len());
    let is_cell = |term: &Node| Partition::walk_of(term).is_some_and(|walk| partition.walks[walk].read.table == table);
    let (cells, others) = terms.into_iter().cloned().partition(is_cell);
    suits.then_some(Summed { cells, others })
}

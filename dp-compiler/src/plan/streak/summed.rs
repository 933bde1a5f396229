//! A kernel whose one candidate adds up a few 64-bit terms. It is enough to know that each of them is small.

use super::probe::Survey;
use crate::ir::*;
use crate::parse::type_word;

const MOST_TERMS: usize = 8;

pub struct Summed {
    /// Reads of a table that has a transposed copy, and so knows whether all of its cells are small.
    pub cells: Vec<Node>,
    pub others: Vec<Node>,
}

pub fn find(function: &Function, table: TableId, survey: &Survey, kernel: &Node) -> Option<Summed> {
    let is_wide = type_word(&function[table].cell).is_some_and(|word| word == "u64" || word == "i64");
    let Kind::Block { statements, tail: Some(tail) } = &kernel.kind else { return None };
    let Kind::Offer(candidate) = &tail.kind else { return None };
    let is_mirrored = survey.walks.iter().any(|walk| walk.is_in_column() && walk.read.table == table);
    let (mut summed, mut pending) = (Summed { cells: Vec::new(), others: Vec::new() }, vec![&**candidate]);
    while let Some(node) = pending.pop() {
        match &node.kind {
            Kind::Binary { operator: Operator::Add, left, right, arithmetic, .. }
                if *arithmetic == Arithmetic::Table(table) =>
            {
                pending.extend([&**right, &**left]);
            }
            Kind::Read(read) if read.table == table && Survey::walk_of(node).is_some() => {
                summed.cells.push(node.clone())
            }
            _ => summed.others.push(node.clone()),
        }
    }
    let suits = is_wide && is_mirrored && statements.is_empty() && !function[table].has_infinities;
    (suits && (2..=MOST_TERMS).contains(&(summed.cells.len() + summed.others.len()))).then_some(summed)
}

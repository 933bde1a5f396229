//! A `min` or a `max` down a whole column of a finished table, for each column in turn. One pass along the rows finds
//! the winners of all.

use super::{Group, Schedule};
use crate::analyse::affine::Affine;
use crate::ir::*;
use crate::parse::type_word;

pub struct ColumnScan {
    /// The variable of the `for`.
    pub variable: BindingId,
    pub table: TableId,
    pub side: Extreme,
    pub column: Node,
}

pub fn find(function: &Function, groups: &[Group]) -> Vec<ColumnScan> {
    let mut scans = Vec::new();
    // A trace shows each read.
    for (position, group) in groups.iter().enumerate().filter(|_| function.options.trace.is_none()) {
        for &reader in &group.tables {
            for node in function[reader].nodes().flat_map(Node::descendants) {
                let Kind::Reduce(Reduce { reducer: Reducer::Extreme(side), candidates, .. }) = &node.kind else {
                    continue;
                };
                for candidate in candidates {
                    scans.extend(scan(function, &groups[..position], *side, candidate));
                }
            }
        }
    }
    scans
}

fn scan(function: &Function, earlier: &[Group], side: Extreme, node: &Node) -> Option<ColumnScan> {
    let Kind::For { pattern, items, body, .. } = &node.kind else { return None };
    let Kind::Host(Host { form: Form::Range { inclusive }, holes, .. }) = &items.kind else { return None };
    let Kind::Block { statements, tail: Some(tail) } = &body.kind else { return None };
    let Kind::Offer(candidate) = &tail.kind else { return None };
    let Kind::Read(Read { table: id, subscripts, .. }) = &candidate.unconverted().kind else { return None };
    let ([], &[variable], [first, end], [row, column]) =
        (&statements[..], &pattern.bindings[..], &holes[..], &subscripts[..])
    else {
        return None;
    };
    let table = &function[*id];
    // A conversion could fault on a cell that loses.
    let is_alike = |other: &Table| {
        type_word(&other.cell) == type_word(&table.cell)
            && other.has_infinities == table.has_infinities
            && other.modulus.is_none()
    };
    let keeps_type = match candidate.kind {
        Kind::Admit { arithmetic: Arithmetic::Table(other), .. } => is_alike(&function[other]),
        _ => matches!(candidate.kind, Kind::Read(_)),
    };
    let is_stored_whole = |group: &Group| match (&group.schedule, group.position(*id)) {
        (Schedule::Tabulated(fill), Some(position)) => fill.windows[position].is_err() && !fill.gives_way,
        _ => false,
    };
    let walks_down = matches!(row.unconverted().kind, Kind::Variable(binding, _) if binding == variable)
        && function.is_ranged_index(column.unconverted())
        && Affine::range(function, &[], first, end, *inclusive) == Affine::ends(function, &table.dimensions[0]);
    let is_plain = matches!(table.class, CellClass::Integer { .. })
        && table.dimensions.iter().all(|index| index.range().is_some() && !index.is_jagged());
    (walks_down && keeps_type && is_plain && earlier.iter().any(is_stored_whole)).then(|| ColumnScan {
        variable,
        table: *id,
        side,
        column: column.clone(),
    })
}

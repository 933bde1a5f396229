//! A `min` or a `max` down a whole column of a finished table, for each column in turn. One pass along the rows finds
//! the winners of all.

use crate::analyse::affine::Affine;
use crate::ir::*;
use crate::parse::type_word;
use crate::plan::{Group, Schedule};

pub struct ColumnScan {
    /// The variable of the `for`.
    pub variable: BindingId,
    pub table: TableId,
    pub side: Extreme,
    pub column: Node,
    /// The rows to keep if the table turns out narrow, where nothing else reads it.
    pub ring: Option<usize>,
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
                    scans.extend(scan(function, &groups[..position], group, *side, candidate));
                }
            }
        }
    }
    scans
}

/// The rows that the rules of a lone stencil need, if it has only one use after its fill.
fn ring(function: &Function, group: &Group, id: TableId) -> Option<usize> {
    let (Schedule::Tabulated(fill), [_]) = (&group.schedule, &group.tables[..]) else { return None };
    let stencil = fill.traversal.stencil().filter(|stencil| stencil.all_constant)?;
    let mut uses = 0;
    for node in function.nodes().flat_map(Node::descendants) {
        match &node.kind {
            Kind::Read(read) => uses += usize::from(read.table == id && !stencil.neighbours.contains_key(&read.id)),
            // A path could come to it.
            Kind::Query { table, query, .. } if *table == id || matches!(query, Query::Way(_) | Query::Choices) => {
                return None;
            }
            _ => {}
        }
    }
    let is_plain = fill.threads.is_err() && !function.is_const();
    (uses == 1 && is_plain).then(|| stencil.neighbours.values().fold(1, |rows, neighbour| rows.max(neighbour.rows + 1)))
}

fn scan(function: &Function, earlier: &[Group], reader: &Group, side: Extreme, node: &Node) -> Option<ColumnScan> {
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
    let walks_down = matches!(row.unconverted().kind, Kind::Variable(binding, _) if binding == variable)
        && function.is_ranged_index(column.unconverted())
        && Affine::range(function, &[], first, end, *inclusive) == Affine::ends(function, &table.dimensions[0]);
    let is_plain = matches!(table.class, CellClass::Integer { .. })
        && table.dimensions.iter().all(|index| index.range().is_some() && !index.is_jagged());
    let group =
        earlier.iter().find(|group| group.stores_whole(*id)).filter(|_| walks_down && keeps_type && is_plain)?;
    let is_fixed = Affine::ends(function, &table.dimensions[0]).iter().all(Option::is_some)
        && !items.variables().any(|variable| function[variable].mutable);
    // Any other plan for the `for` would read the rows that are gone.
    let is_left_alone = matches!(&reader.schedule, Schedule::Tabulated(fill)
        if !fill.gives_way && fill.strategies.of(pattern).is_empty());
    let ring = ring(function, group, *id).filter(|_| is_fixed && is_left_alone);
    Some(ColumnScan { variable, table: *id, side, column: column.clone(), ring })
}

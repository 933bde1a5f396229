//! Which tables and variables hold infinities. An integer infinity is stored as a number, so wherever a value crosses
//! between those that may be infinite and those that may not, it must be converted.

use crate::ir::*;
use quote::ToTokens;
use std::collections::{BTreeMap, BTreeSet};

pub fn settle(function: &mut Function) {
    while acquire(function) | convert_inputs(function) {}
    let infinite = infinite_tables(function);
    function.nodes_mut().for_each(|node| node.rewrite(&mut |part| widen_whole_numbers(part, &infinite)));
}

fn infinite_tables(function: &Function) -> BTreeSet<TableId> {
    function.table_ids().filter(|&id| function[id].has_infinities && function[id].may_hold_integers()).collect()
}

/// A table has infinities if it writes `INF`, or takes values from a table that has them. Tells whether one is new.
fn acquire(function: &mut Function) -> bool {
    let acquires = |&id: &TableId| {
        let (table, own) = (&function[id], Arithmetic::Table(id));
        let inherits = table.modulus.is_none() && table.may_hold_integers();
        table.nodes().flat_map(Node::descendants).any(|node| match &node.kind {
            Kind::Infinity { arithmetic, .. } => *arithmetic == own,
            Kind::Admit { arithmetic, operand } if inherits && *arithmetic == own => function.may_be_infinite(operand),
            Kind::Admit { arithmetic, operand } if table.class == CellClass::Float && *arithmetic == own => {
                operand.origin.is_some_and(|source| function[source].bound.is_some())
            }
            _ => false,
        })
    };
    let new: Vec<TableId> = function.table_ids().filter(|&id| !function[id].has_infinities).filter(acquires).collect();
    new.iter().for_each(|id| function.tables[id.0].has_infinities = true);
    !new.is_empty()
}

/// In `let x = if c { t[i] } else { input }; x - 1`, converts `input`, whose `MAX` would pass for `INF`. Tells whether it
/// has changed anything.
fn convert_inputs(function: &mut Function) -> bool {
    let nodes = || function.nodes().flat_map(Node::descendants);
    let operands = nodes().filter_map(|node| match &node.kind {
        Kind::Admit { operand, .. } | Kind::Compound { place: operand, .. } => operand.variable(),
        _ => None,
    });
    let operands: BTreeSet<BindingId> = operands.collect();
    let (infinite, bindings, mut has_changed) = (infinite_tables(function), function.bindings.clone(), false);
    let cells: Vec<_> = (function.tables.iter())
        .map(|table| (table.modulus.is_none() && table.may_hold_integers()).then(|| table.cell.clone()))
        .collect();
    function.each_assignment(&mut |variable, value| {
        let Some(table) = bindings[variable.0].origin.filter(|_| operands.contains(&variable)) else { return };
        let Some(cell) = &cells[table.0] else { return };
        let is_typed = bindings[variable.0].mutable || value.tails().iter().any(|tail| tail.origin.is_some());
        for tail in value.tails_mut() {
            let crosses = match (&tail.kind, tail.origin) {
                (Kind::Admit { .. } | Kind::Infinity { .. }, _) => false,
                _ if tail.diverges() => false,
                (Kind::Variable(..), Some(source)) => infinite.contains(&table) || infinite.contains(&source),
                (_, Some(source)) => infinite.contains(&table) != infinite.contains(&source),
                (_, None) => infinite.contains(&table) && tail.is_input(&bindings),
            };
            if crosses {
                // The conversion would keep an open type from being inferred from the other branches.
                if tail.origin.is_none() && (is_typed || matches!(tail.kind, Kind::Integer { .. })) {
                    *tail = tail.take().typed(cell);
                }
                *tail = tail.take().admitted(Arithmetic::Table(table));
                has_changed = true;
            }
        }
    });
    has_changed
}

/// Gives whole numbers the arithmetic that knows infinities, wherever an operand may be one. So `INF <= i` is false, and
/// `t[i - INF]` is out of range.
fn widen_whole_numbers(node: &mut Node, infinite: &BTreeSet<TableId>) {
    if let Some(table) = node.value_positions().iter().filter_map(|part| part.origin).find(|id| infinite.contains(id))
        && let Kind::Admit { arithmetic, .. } | Kind::Negate { arithmetic, .. } | Kind::Binary { arithmetic, .. } =
            &mut node.kind
        && *arithmetic == Arithmetic::Index
    {
        *arithmetic = Arithmetic::Unreduced(table);
    }
}

/// For each variable that starts as `INF` apart from any table, as in `let mut best = INF;`, the table whose type it is
/// known to have. It is then that table's value.
pub fn adopted_variables(function: &mut Function) -> BTreeMap<BindingId, TableId> {
    let (mut orphans, mut assigned) = (BTreeSet::new(), BTreeMap::new());
    function.each_assignment(&mut |variable, value| {
        let parts = value.value_positions();
        if let Some(table) = parts.iter().find_map(|part| part.origin) {
            assigned.entry(variable).or_insert(table);
        } else if parts.iter().any(|part| matches!(part.kind, Kind::Infinity { .. })) {
            orphans.insert(variable);
        }
    });
    let nodes = || function.nodes().flat_map(Node::descendants);
    let entered = |variable: BindingId| {
        let is_it = |node: &Node| node.variable() == Some(variable);
        let tables: Vec<TableId> = (nodes())
            .filter_map(|node| match &node.kind {
                Kind::Admit { arithmetic: Arithmetic::Table(table), operand } if is_it(operand) => Some(*table),
                _ => None,
            })
            .collect();
        let tests = nodes().filter(|node| matches!(node.kind, Kind::Compare { mode: Comparison::WithInfinity, .. }));
        let tests = tests.flat_map(Node::children).filter(|side| is_it(side)).count();
        let table = *tables.first()?;
        match &function[variable].annotation {
            Some(written) => {
                written.to_token_stream().to_string() == function[table].cell.to_token_stream().to_string()
            }
            None => tables.len() + tests == nodes().filter(|node| is_it(node)).count(),
        }
        .then_some(table)
    };
    (orphans.into_iter().filter(|&variable| function[variable].origin.is_none()))
        .filter_map(|variable| Some((variable, assigned.get(&variable).copied().or_else(|| entered(variable))?)))
        .filter(|&(_, table)| function[table].modulus.is_none() && function[table].may_hold_integers())
        .collect()
}

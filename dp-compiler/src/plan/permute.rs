//! Stores a table in the order of its loops, however its dimensions are declared, so that the innermost loop runs along a row.

use super::loops::may_be_long;
use super::order::{Scheduler, Standing};
use super::{Group, Loop, Plan, Schedule, projection, verify};
use crate::analyse::affine::Affine;
use crate::analyse::dependence;
use crate::analyse::facts::Effects;
use crate::ir::*;
use std::collections::BTreeMap;

/// For each table that is better stored otherwise, its dimensions in their new order.
pub fn orders(function: &Function, plan: &Plan) -> BTreeMap<TableId, Vec<usize>> {
    let mut orders = BTreeMap::new();
    for group in plan.groups.iter().filter(|group| group.tables.iter().all(|&table| may_permute(function, table))) {
        if group.tables.iter().any(|&table| function[table].is_jagged()) {
            orders.extend(jagged_orders(function, group).unwrap_or_default());
            continue;
        }
        let Schedule::Tabulated(tabulation) = &group.schedule else { continue };
        // With the loops swapped, a window would have another size.
        let may_swap =
            tabulation.traversal.stencil().is_some() && !tabulation.nest.declared && function.options.memory.is_none();
        let is_swapped = may_swap
            && tabulation
                .traversal
                .stencil()
                .is_some_and(|stencil| stencil.neighbours.values().all(|neighbour| neighbour.columns >= 0))
            && group.tables.iter().map(|&table| column_walks(function, &function[table])).sum::<isize>() > 0;
        for &table in &group.tables {
            let mut order = if is_swapped { vec![1, 0] } else { looped(&tabulation.nest, table) };
            if group.tables.len() == 1 && has_short_rows(function, &tabulation.nest, table, &order) {
                let last = order.len() - 1;
                order.swap(last - 1, last);
            }
            orders.insert(table, order);
        }
    }
    orders.retain(|_, order| !order.is_sorted());
    orders
}

/// Whether the innermost loop is short, as over a flag, and could change places with a long one around it.
fn has_short_rows(function: &Function, nest: &Loop, table: TableId, order: &[usize]) -> bool {
    let ([_, .., around, innermost], loops) = (order, nest.around(table)) else { return false };
    let is_long = |dimension: usize| may_be_long(Affine::ends(function, &function[table].dimensions[dimension]));
    let is_settled = |read: &dependence::Dependence| {
        (read.reader, read.target()) != (table, table)
            || loops[..order.len() - 2].iter().any(|(outer, _)| outer.standing(read) == Standing::Carried)
    };
    !nest.declared && is_long(*around) && !is_long(*innermost) && dependence::find(function).iter().all(is_settled)
}

fn looped(nest: &Loop, table: TableId) -> Vec<usize> {
    nest.around(table).iter().filter_map(|(around, _)| around.dimension(table)).collect()
}

/// The loops that would fill the group if its ranges were even, provided that they can be given ranges of their own.
fn jagged_orders(function: &Function, group: &Group) -> Option<Vec<(TableId, Vec<usize>)>> {
    let is_ours = |table: &TableId| group.tables.contains(table);
    let fill = function.systems[function[group.tables[0]].system].fill.as_ref().map(|fill| &fill.order);
    let may_gain = match &group.schedule {
        Schedule::Tabulated(tabulation) => tabulation.strategies.iter().next().is_none(),
        Schedule::Memoised(..) => fill.is_none(),
        Schedule::Cyclic(_) => false,
    };
    (may_gain && function.options.memory.is_none() && !function.is_scanned(&group.tables)).then_some(())?;
    let mut even = function.clone();
    for dimension in even.tables.iter_mut().flat_map(|table| &mut table.dimensions) {
        if let Extent::Range(range) = &mut dimension.extent {
            range.jagged = false;
        }
    }
    let dependences = dependence::find(&even);
    let reads: Vec<_> = dependences.iter().filter(|read| is_ours(&read.reader) && is_ours(&read.target())).collect();
    let nest = Scheduler { function: &even, fill }.nest(&group.tables, reads.clone()).ok()?;
    verify::order(&nest, &reads).checks.is_empty().then_some(())?;
    let order = |&table: &TableId| {
        let order = looped(&nest, table);
        (order.is_sorted() || projection::ranges(function, &function[table], &order).is_some())
            .then_some((table, order))
    };
    group.tables.iter().map(order).collect()
}

/// Whether nothing can tell. Heads, and the subscripts in the answer, are evaluated from left to right.
fn may_permute(function: &Function, id: TableId) -> bool {
    let table = &function[id];
    let heads = table.clauses.iter().chain(&table.sentinels).flat_map(|clause| clause.head.iter().flatten());
    let is_inert =
        |node: &Node| function.is_cheap(node) && node.descendants().all(|part| part.form() != Some(&Form::Index));
    let mut asked = function.answer_nodes().flat_map(Node::descendants).filter(|node| node.table() == Some(id));
    function.options.trace.is_none()
        && heads.into_iter().all(is_inert)
        && asked.all(|node| {
            node.children()
                .into_iter()
                .filter(|subscript| function.may(subscript, Effects::CALL | Effects::JUMP))
                .count()
                < 2
        })
}

/// How many more inputs the rules of a 2-D table index as `g[j][i]` than as `g[i][j]`.
fn column_walks(function: &Function, table: &Table) -> isize {
    let [outer, inner] = [0, 1].map(|axis| table.dimensions[axis].binding);
    let elements = table.clauses.iter().flat_map(Clause::nodes).flat_map(Node::descendants);
    let walk = |element: &Node| match (element.form(), &element.children()[..]) {
        (Some(Form::Index), [row, column]) if function.is_outer_place(row) => {
            isize::from(row.mentions(inner) && column.mentions(outer))
                - isize::from(row.mentions(outer) && column.mentions(inner))
        }
        _ => 0,
    };
    elements.map(walk).sum()
}

pub fn apply(function: &mut Function, orders: &BTreeMap<TableId, Vec<usize>>) {
    fn permute<T: Clone>(items: &mut Vec<T>, order: &[usize]) {
        let others = items.iter().skip(order.len());
        *items = order.iter().filter_map(|&declared| items.get(declared)).chain(others).cloned().collect();
    }
    for (&id, order) in orders {
        let ranges = function[id].is_jagged().then(|| projection::ranges(function, &function[id], order)).flatten();
        let table = &mut function.tables[id.0];
        permute(&mut table.dimensions, order);
        for (dimension, range) in table.dimensions.iter_mut().zip(ranges.unwrap_or_default()) {
            dimension.extent = Extent::Range(Box::new(range));
        }
        table.clauses.iter_mut().chain(&mut table.sentinels).for_each(|clause| permute(&mut clause.head, order));
        for (dimension, index) in table.dimensions.iter().enumerate() {
            function.bindings[index.binding.0].role = Role::Index { table: id, dimension };
        }
    }
    for node in function.nodes_mut() {
        node.rewrite(&mut |part| {
            if let Kind::Read(Read { table, subscripts, .. }) | Kind::Query { table, subscripts, .. } = &mut part.kind
                && let Some(order) = orders.get(table)
            {
                permute(subscripts, order);
            }
        });
    }
}

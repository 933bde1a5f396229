//! Which `min` and `max` are soft. They become another reducer here, so that no later stage can take one for a hard one.

use crate::ir::*;
use std::collections::BTreeMap;

pub fn soften(function: &mut Function) {
    let mut soft = BTreeMap::new();
    let is_soft = |table: &TableId| function[*table].temperature.is_some();
    if !function.table_ids().any(|table| is_soft(&table)) {
        return;
    }
    for table in function.table_ids().filter(is_soft) {
        for clause in function[table].clauses.iter().chain(&function[table].sentinels) {
            let sources = Sources::of(function, clause);
            let is_held = |part: &Node| match part.kind {
                Kind::Variable(variable, _) => function[variable].role == Role::Outer && part.origin.is_some(),
                _ => matches!(part.kind, Kind::Read(_) | Kind::Pick { .. }),
            };
            let reducers = outside_conditions(&clause.value).into_iter().filter(|node| may_be_soft(function, node));
            let holding = reducers.filter(|node| sources.holds(node, is_held));
            soft.extend(holding.map(|node| (std::ptr::from_ref(node), table)));
        }
    }
    for node in function.answer_nodes().flat_map(Node::descendants).filter(|node| may_be_soft(function, node)) {
        let table = node.value_positions().into_iter().filter_map(|part| part.origin).find(is_soft);
        soft.extend(table.map(|table| (std::ptr::from_ref(node), table)));
    }
    for node in function.nodes_mut() {
        node.rewrite(&mut |part| {
            if let Some(&table) = soft.get(&std::ptr::from_ref(part))
                && let Kind::Reduce(Reduce { reducer, .. }) = &mut part.kind
                && let Reducer::Extreme(side) = *reducer
            {
                *reducer = Reducer::Soft(side, table);
            }
        });
    }
}

/// Whether it is a bare `min` or `max` of what may be floats. If they turn out not to be, it stays hard as it runs.
fn may_be_soft(function: &Function, node: &Node) -> bool {
    let Kind::Reduce(Reduce { reducer: Reducer::Extreme(_), method: None, arithmetic, .. }) = node.kind else {
        return false;
    };
    match arithmetic {
        Arithmetic::Table(table) => matches!(function[table].class, CellClass::Float | CellClass::Unknown),
        other => other == Arithmetic::Own,
    }
}

fn outside_conditions(node: &Node) -> Vec<&Node> {
    let steering = node.steering();
    let others = node.children().into_iter().filter(|&child| !steering.iter().any(|&it| std::ptr::eq(it, child)));
    [node].into_iter().chain(others.flat_map(outside_conditions)).collect()
}

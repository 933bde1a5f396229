//! A `for` along one row of a table that has a history, whose rounds are dead wherever that row is.

use super::is_dead_outside;
use super::lines::Liner;
use crate::analyse::dead;
use crate::ir::*;

pub struct LiveRounds {
    pub table: TableId,
    /// The row, and the column minus the item.
    pub place: [Node; 2],
    pub is_dead_outside: bool,
    /// The fingerprint of the read.
    pub read: String,
    /// Whether a round is that read and nothing else.
    pub is_bare: bool,
}

impl LiveRounds {
    /// All that go along a row of the table.
    pub fn along(function: &Function, table: TableId) -> Vec<Self> {
        let mut found = Vec::new();
        for node in function.nodes().flat_map(Node::descendants) {
            let Kind::Reduce(reduce) = &node.kind else { continue };
            for part in node.value_positions() {
                if let Kind::For { pattern, items, body, .. } = &part.kind {
                    found.extend(
                        Self::of(function, reduce, pattern, items, body).filter(|rounds| rounds.table == table),
                    );
                }
            }
        }
        found
    }

    /// The `for` gives candidates to `reduce`.
    pub fn of(function: &Function, reduce: &Reduce, pattern: &Pattern, items: &Node, body: &Node) -> Option<Self> {
        let variable = pattern.name().filter(|_| items.rounds().is_some_and(|rounds| !rounds.is_reversed))?;
        let test = dead::of_round(function, reduce, body)?;
        let leaves = dead::leaves(&test);
        let (first, print) = (leaves.first()?, |leaf: &&Node| leaf.fingerprint());
        let (Kind::Compare { left, .. }, true) = (&first.kind, leaves.iter().all(|leaf| print(leaf) == print(first)))
        else {
            return None;
        };
        let Read { table, subscripts, .. } = left.read()?;
        let only_row = Node::integer(0, Arithmetic::Index, items.location);
        let (row, column) = match &subscripts[..] {
            [column] => (&only_row, column),
            [row, column] => (row, column),
            _ => return None,
        };
        let inside: Vec<BindingId> = body.descendants().flat_map(Node::bindings).chain([variable]).collect();
        let is_fixed = &|node: &Node| {
            let may_overflow = |part: &Node| matches!(part.kind, Kind::Binary { arithmetic: Arithmetic::Own, .. });
            function.is_harmless(node)
                && !node.descendants().any(may_overflow)
                && !node.variables().any(|it| inside.contains(&it))
        };
        let line = Liner { function, variable, is_fixed, counters: &[] }
            .line(column)
            .filter(|line| line.slope == 1 && is_fixed(row))?;
        let is_dead_outside = is_dead_outside(function, &function[*table])[subscripts.len() - 1];
        (is_dead_outside || !function[*table].is_jagged()).then(|| Self {
            table: *table,
            read: left.fingerprint(),
            is_bare: body
                .sole()
                .is_some_and(|only| matches!(&only.kind, Kind::Offer(it) if it.unconverted().read().is_some())),
            place: [row.clone(), line.at_zero],
            is_dead_outside,
        })
    }
}

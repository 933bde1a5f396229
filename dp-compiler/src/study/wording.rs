//! Tables and loops in words, for comments and explanations alike.

use super::source::{Source, bytes, extent};
use crate::diagnostics::joined;
use crate::ir::{Direction, Extent, Function, Node, Table};
use crate::plan::{Loop, Step, Window};

/// An expression as the user wrote it.
pub fn written(source: &Source, node: &Node) -> String {
    let parts = node.descendants().map(|part| bytes(part.location)).filter(|part| part.end > 0);
    source.quote(parts.reduce(|whole, part| whole.start.min(part.start)..whole.end.max(part.end)).unwrap_or_default())
}

/// Such as `need[i][j] for i in 0..m and j in 0..n`.
pub fn state(source: &Source, table: &Table) -> String {
    let ranges = table.declared().into_iter().map(|position| &table.dimensions[position]).map(|dimension| {
        match &dimension.extent {
            _ if dimension.list.is_some() => format!("{} in [{}]", dimension.name, dimension.names().join(", ")),
            Extent::Range(range) => {
                let dots = if range.inclusive { "..=" } else { ".." };
                format!("{} in {}{dots}{}", dimension.name, written(source, &range.first), written(source, &range.end))
            }
            Extent::Bool => format!("{} false or true", dimension.name),
            Extent::Hashed => format!("{} any {}", dimension.name, source.quote(extent(&dimension.index_type))),
        }
    });
    let modulus = table.modulus.as_ref().map(|modulus| format!(", modulo {}", written(source, modulus)));
    let ranges = if table.is_single { ", one cell".into() } else { format!(" for {}", joined(ranges)) };
    format!("{}{ranges}{}", table.own_cell(), modulus.unwrap_or_default())
}

/// Such as `the latest 2 rows`.
pub fn window(table: &Table, window: Window) -> String {
    let plane = match (table.dimensions.len(), table.declared()[0] == window.dimension) {
        (1, _) => "cell",
        (2, true) => "row",
        (2, false) => "column",
        _ => "layer",
    };
    if window.planes == 1 { format!("the latest {plane}") } else { format!("the latest {} {plane}s", window.planes) }
}

pub fn direction(direction: Direction) -> &'static str {
    if direction == Direction::Up { "up" } else { "down" }
}

/// Such as `i down, then j down`, outermost first.
pub fn order(function: &Function, nest: &Loop) -> String {
    let (table, position) = nest.axes[0];
    let own = format!("{} {}", function[table].dimensions[position].name, direction(nest.direction));
    let step = |step: &Step| match step {
        Step::Cell(table) => function[*table].name.to_string(),
        Step::Loop(inner) if inner.axes.len() == 1 => {
            format!("{} by {}", function[inner.axes[0].0].name, order(function, inner))
        }
        Step::Loop(inner) => order(function, inner),
    };
    match &nest.body[..] {
        [Step::Cell(_)] => own,
        [Step::Loop(inner)] => format!("{own}, then {}", order(function, inner)),
        steps => format!("{own} (in each round {})", steps.iter().map(step).collect::<Vec<_>>().join(" before ")),
    }
}

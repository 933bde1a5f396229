//! Systems declared `from`, whose cells improve until they settle.

mod direction;
mod live;

use crate::analyse::components::components;
use crate::diagnostics::Diagnostics;
use crate::ir::*;
use crate::parse::type_word;
use live::Live;

pub struct Settling {
    /// Each after those that it reads.
    pub components: Vec<Component>,
}

/// Tables that read each other, and so settle together.
pub struct Component {
    pub tables: Vec<TableId>,
    pub live: Live,
    /// Whether no cell can move the wrong way, whatever the input.
    pub monotone: bool,
    /// Whether the cell types are spelt differently.
    pub mixed: bool,
}

pub fn plan(function: &Function, system: &System, diagnostics: &mut Diagnostics) -> Settling {
    check_declarations(function, system, diagnostics);
    let directions = direction::find(function, &system.tables);
    let (live, mut edges) = (Live::new(function, &system.tables, &directions), Vec::new());
    for &reader in &system.tables {
        for (location, text) in live.misplaced(function, reader) {
            diagnostics.report(
                location,
                format!("`{text}` is not in a value position, and a system declared `from` is read only there"),
                "use it as an operand, a candidate or a clamp's argument: `INF` absorbs what is added to it, \
                 so it needs no guard",
            );
        }
        for node in function[reader].nodes().flat_map(Node::descendants) {
            if let Kind::Read(read) = &node.kind
                && system.tables.contains(&read.table)
            {
                edges.push((reader, read.table));
            }
        }
    }
    let component = |tables: Vec<TableId>| {
        let live = Live::new(function, &tables, &directions);
        let mixed = tables.iter().any(|&table| !function[table].has_cells_of(&function[tables[0]]));
        let monotone = tables
            .iter()
            .all(|&table| directions.of(table) == directions.of(tables[0]) && is_monotone(&function[table], &live));
        Component { tables, live, monotone, mixed }
    };
    Settling { components: components(&system.tables, edges).into_iter().map(component).collect() }
}

/// Whether a table's own cells enter its rules only in value positions.
pub fn only_computes_with_reads(function: &Function, table: TableId) -> bool {
    Live::new(function, &[table], &direction::find(function, &[table])).misplaced(function, table).is_empty()
}

fn check_declarations(function: &Function, system: &System, diagnostics: &mut Diagnostics) {
    if let Some(fill) = &system.fill {
        let problem = "a system declared `from` has no `fill`: its cells settle best first";
        diagnostics.report(fill.location, problem, "remove the `fill`");
    }
    for table in system.tables.iter().map(|&table| &function[table]) {
        let name = &table.name;
        if table.start.is_none() {
            diagnostics.report(
                name.span(),
                format!("`{name}` has no `from`, but another table of its system has"),
                "give it one, or move it to a system of its own, set apart by a statement",
            );
        }
        for index in table.dimensions.iter().filter(|dimension| matches!(dimension.extent, Extent::Hashed)) {
            diagnostics.report(
                index.name.span(),
                format!("`{name}` has a hashed key, but a system declared `from` needs dense dimensions"),
                format!("give `{}` a range", index.name),
            );
        }
        if let Some(modulus) = &table.modulus {
            let problem = format!("`{name}` holds residues, which have no order to improve in");
            diagnostics.report(modulus.location, problem, "remove the `mod` or the `from`");
        }
    }
}

/// Whether the table starts at an end of a primitive type, and only adds to, compares and clamps what it reads.
fn is_monotone(table: &Table, live: &Live) -> bool {
    let primitive = matches!(table.class, CellClass::Integer { .. } | CellClass::Float)
        || type_word(&table.cell).as_deref() == Some("bool");
    let starts_at_end = matches!(
        table.start.as_ref().map(|start| &start.unconverted().kind),
        Some(Kind::Infinity { .. } | Kind::Bool(_))
    );
    let may_reverse = |node: &Node| match &node.kind {
        Kind::Binary { operator: Operator::Add, .. } => false,
        Kind::Binary { operator: Operator::Subtract, right, .. } => live.holds(right),
        Kind::Binary { .. } | Kind::Negate { .. } | Kind::Reduce(Reduce { reducer: Reducer::Product, .. }) => {
            live.holds(node)
        }
        _ => false,
    };
    primitive && starts_at_end && !values_of(table).any(may_reverse)
}

/// Every part of the values of a table's bases and rules.
fn values_of(table: &Table) -> impl Iterator<Item = &Node> {
    table.clauses.iter().flat_map(|clause| clause.value.descendants())
}

//! A memoised grid all of whose cells are needed, and whose rule reduces the cells that some guards let it read:
//! `1 + max(0, for (x, y) in around4(..) { if g[x][y] > g[i][j] { len[x][y] } })`. No value decides which those are, so
//! they can all be found first, and each cell then computed once they are done.

use super::affine::Affine;
use crate::ir::*;

pub struct Edges<'f> {
    /// The one reducer that reads the table.
    pub reducer: &'f Node,
    /// Its arguments that do. They offer nothing else.
    pub arguments: Vec<&'f Node>,
    /// Their candidates, which are alike but for the cell that each reads.
    pub terms: Vec<&'f Node>,
}

pub fn find<'f>(function: &'f Function, tables: &[TableId]) -> Option<Edges<'f>> {
    let &[id] = tables else { return None };
    let table = &function[id];
    (matches!(table.class, CellClass::Integer { .. }) && table.bound.is_none()).then_some(())?;
    (table.dimensions.len() == 2 && !table.is_hashed() && !table.is_jagged()).then_some(())?;
    function.answer_nodes().any(|node| scans(function, id, node, &[])).then_some(())?;
    let reads = |node: &Node| node.descendants().filter_map(Node::read).filter(|read| read.table == id).count();
    let all = table.nodes().map(reads).sum();
    let mut reducer = table.clauses.iter().map(|clause| &clause.value).find(|value| all > 0 && reads(value) == all)?;
    while !matches!(reducer.kind, Kind::Reduce(_)) {
        let may_repeat = matches!(reducer.kind, Kind::For { .. } | Kind::Pick { .. } | Kind::Host(_));
        reducer = reducer.children().into_iter().find(|child| !may_repeat && reads(child) == all)?;
    }
    let Kind::Reduce(Reduce { reducer: Reducer::Extreme(_) | Reducer::Sum, arithmetic, .. }) = reducer.kind else {
        return None;
    };
    let arguments: Vec<&Node> = reducer.children().into_iter().filter(|argument| reads(argument) > 0).collect();
    let terms: Vec<&Node> = arguments.iter().flat_map(|argument| argument.offers()).collect();
    let inside: Vec<BindingId> = reducer.descendants().flat_map(Node::bindings).collect();
    let pattern = |term: &Node| {
        let mut term = Some(term).filter(|term| reads(term) == 1)?.unbraced().clone();
        term.rewrite(&mut |part| match &mut part.kind {
            Kind::Read(read) if read.table == id => part.kind = Kind::Bool(true),
            Kind::Pick { value, .. } => *part = value.take(),
            _ => {}
        });
        (function.is_harmless(&term) && !term.variables().any(|used| inside.contains(&used)))
            .then(|| term.fingerprint())
    };
    let first = pattern(terms.first()?)?;
    let are_alike = terms.len() == all && terms.iter().all(|term| pattern(term).is_some_and(|other| other == first));
    let is_open =
        arguments.iter().flat_map(|argument| argument.descendants()).all(|part| part.form() != Some(&Form::Closure));
    (are_alike && is_open && arithmetic == Arithmetic::Table(id)).then_some(Edges { reducer, arguments, terms })
}

/// Whether the node is sure to read every cell of a table. `loops` are around it.
fn scans(function: &Function, table: TableId, node: &Node, loops: &[&Node]) -> bool {
    let covers = |(index, subscript): (&Dimension, &Node)| {
        loops.iter().any(|around| {
            let Kind::For { pattern, items, .. } = &around.kind else { return false };
            let ends = items.rounds().map(|it| Affine::range(function, &[], it.first, it.end, it.inclusive));
            pattern.name().is_some_and(|name| subscript.unconverted().variable() == Some(name))
                && ends.is_some_and(|ends| ends.iter().all(Option::is_some) && ends == Affine::ends(function, index))
        })
    };
    match &node.kind {
        Kind::Query { table: asked, query, .. } if !matches!(query, Query::Way(_)) => *asked == table,
        Kind::Read(read) if read.table == table => {
            let mut subscripts = function[table].dimensions.iter().zip(&read.subscripts);
            loops.len() == read.subscripts.len() && subscripts.all(covers)
        }
        Kind::For { body, .. } => scans(function, table, body, &[loops, &[node]].concat()),
        Kind::Reduce(Reduce { reducer: Reducer::Any | Reducer::All, .. }) => false,
        Kind::Pick { value, .. } => scans(function, table, value, loops),
        _ => {
            node.children().into_iter().take(node.certain_children()).any(|child| scans(function, table, child, loops))
        }
    }
}

//! The user's data that a table's rules index by nothing but its own indices, such as `a[i - 1]` or `grid[i][j]`.

use super::shown_place;
use crate::emit::lower::Lower;
use crate::emit::names::of_table;
use crate::ir::*;
use proc_macro2::TokenStream;

pub struct Input<'a> {
    place: &'a Node,
    pub source: String,
    /// The one or two dimensions that decide it.
    pub dimensions: Vec<usize>,
}

/// Of `h[i]` and `h[i - 1]`, which would repeat each other, only the shorter is kept.
pub fn of<'a>(function: &'a Function, id: TableId) -> Vec<Input<'a>> {
    let (table, mut inputs) = (&function[id], Vec::<Input>::new());
    let outline = |input: &Input| {
        let outside_brackets = input.source.split('[').filter_map(|part| part.rsplit(']').next());
        (outside_brackets.collect::<String>(), input.dimensions.clone())
    };
    let mut pending: Vec<&Node> = table.clauses.iter().flat_map(Clause::nodes).collect();
    pending.reverse();
    while let Some(place) = pending.pop() {
        let (root, subscripts) = taken_apart(place);
        let dimensions = (0..table.dimensions.len()).filter(|&at| place.mentions(table.dimensions[at].binding));
        let input = Input { place, source: String::new(), dimensions: dimensions.collect() };
        let is_fixed = root.variables().all(|variable| function[variable].role == Role::Outer);
        let is_input = !subscripts.is_empty() && is_fixed && is_harmless(function, place);
        if !(is_input && matches!(input.dimensions.len(), 1 | 2)) {
            let inside =
                if subscripts.is_empty() { place.children() } else { subscripts.iter().map(|it| it[1]).collect() };
            pending.extend(inside.into_iter().rev());
            continue;
        }
        let input = Input { source: source::of(place), ..input };
        match inputs.iter_mut().find(|other| outline(other) == outline(&input)) {
            Some(other) if input.source.len() < other.source.len() => *other = input,
            Some(_) => {}
            None => inputs.push(input),
        }
    }
    inputs
}

/// What a chain of subscripts and fields starts from, and from there outwards each sequence with its subscript.
fn taken_apart(place: &Node) -> (&Node, Vec<[&Node; 2]>) {
    let Kind::Host(Host { form: form @ (Form::Index | Form::Field), holes, .. }) = &place.kind else {
        return (place, Vec::new());
    };
    let (root, mut subscripts) = taken_apart(&holes[0]);
    subscripts.extend((*form == Form::Index).then(|| [&holes[0], &holes[1]]));
    (root, subscripts)
}

/// Whether any cell can evaluate the place without a panic, once each of its own subscripts is known to be in range.
fn is_harmless(function: &Function, place: &Node) -> bool {
    let (root, subscripts) = taken_apart(place);
    let mut parts = subscripts.iter().map(|it| it[1]).chain([root]).flat_map(Node::descendants);
    parts.all(|part| match &part.kind {
        Kind::Variable(variable, _) => function[*variable].role != Role::Local,
        Kind::Host(Host { form: Form::Method(name), .. }) => name == "len" || name == "as_bytes",
        Kind::Host(host) => matches!(host.form, Form::Literal | Form::Path | Form::Field | Form::Cast),
        kind => matches!(kind, Kind::Integer { .. } | Kind::Binary { .. } | Kind::Admit { .. }),
    })
}

/// Whether the bytes in a place may be letters, as no rule computes with those of its variable or orders them.
pub fn may_spell(function: &Function, place: &Node) -> bool {
    let name = |node: &Node| source::of(taken_apart(node).0);
    place.is_place() && !is_counted(function, &name(place))
}

pub fn is_counted(function: &Function, variable: &str) -> bool {
    let computes = |node: &&Node| match node.kind {
        Kind::Compare { relation, .. } => !matches!(relation, Relation::Equal | Relation::NotEqual),
        _ => matches!(node.kind, Kind::Admit { .. } | Kind::Binary { .. }),
    };
    let mut operands = function.nodes().flat_map(Node::descendants).filter(computes).flat_map(Node::children);
    operands.any(|operand| operand.is_place() && source::of(taken_apart(operand).0) == variable)
}

/// Tells the tracer what each input is for the cell at `__dp_key`.
pub fn reported<'a>(lower: Lower<'a>, id: TableId) -> TokenStream {
    let (function, tracer) = (lower.function(), of_table("tracer", id));
    let reports = of(function, id).into_iter().enumerate().map(|(number, Input { place, .. })| {
        let tests = taken_apart(place).1.into_iter().map(|pair| {
            let [sequence, subscript] = pair.map(|node| lower.place(node));
            code!(match (&(#sequence), &{ #subscript }) { __dp_pair => __dp::Probe::of(&__dp_pair).has_element(__dp_pair) })
        });
        let text = shown_place(lower, place);
        let names: Vec<_> = function[id].dimensions.iter().map(|dimension| &dimension.name).collect();
        code!(#tracer.input(#number, || {
            let (#(#names,)*) = __dp::Clone::clone(&__dp_key);
            let _ = (#(&#names,)*);
            __dp::Ok(if #((#tests))&&* #text else { __dp::None })
        });)
    });
    reports.collect()
}

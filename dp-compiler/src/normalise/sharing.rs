//! Puts cells behind a counted pointer if reads look inside them, so that `f[u][j]` and `f[u].len()` clone no `Vec`.

use super::checks::is_evaluated;
use crate::ir::*;
use syn::spanned::Spanned;

const COLLECTIONS: [&str; 7] = ["Vec", "VecDeque", "String", "HashMap", "HashSet", "BTreeMap", "BTreeSet"];
/// Methods that these call through a reference. The first two are so for any type, by convention.
const LOOKS: [&str; 10] =
    ["len", "is_empty", "get", "first", "last", "iter", "contains", "contains_key", "as_bytes", "chars"];

/// Unlike a pass, it rewrites the rules as they are written, and the answer too.
pub fn share_cells(function: &mut Function) {
    for id in function.table_ids() {
        let table = &function[id];
        let syn::Type::Path(cell) = &table.cell else { continue };
        let is_collection =
            cell.path.segments.last().is_some_and(|last| COLLECTIONS.iter().any(|name| last.ident == name));
        let looks = if is_collection { &LOOKS[..] } else { &LOOKS[..2] };
        let inspects = |node: &Node| node.form() != Some(&Form::Reference) && borrows(node, id, looks);
        if function.nodes().flat_map(Node::descendants).any(inspects)
            && !table.holds_primitives()
            && !table.has_infinities
            && table.start.is_none()
            && function.options.trace.is_none()
            && !function.is_scanned(&[id])
        {
            share(function, id, looks);
        }
    }
}

/// Whether the node only borrows its first child, which is a read of the table.
fn borrows(node: &Node, id: TableId, looks: &[&str]) -> bool {
    let Kind::Host(Host { form, holes, .. }) = &node.kind else { return false };
    let looks = matches!(form, Form::Method(name) if looks.contains(&name.as_str()));
    (looks || matches!(form, Form::Index | Form::Reference)) && holes[0].read().is_some_and(|read| read.table == id)
}

fn share(function: &mut Function, id: TableId, looks: &[&str]) {
    let (cell, span) = (&function[id].cell, function[id].cell.span());
    let pointer =
        if function.options.parallel.is_some() { code!(span => SharedByThreads) } else { code!(span => Shared) };
    let path = code!(span => __dp::#pointer::<#cell>);
    function.nodes_mut().for_each(|node| unwrap_reads(node, id, looks, false));
    // A path follows each read where it is written.
    if !function.nodes().flat_map(Node::descendants).any(|node| matches!(node.kind, Kind::Query { .. })) {
        let mut clauses = std::mem::take(&mut function.tables[id.0].clauses);
        super::each_node(&mut clauses, &mut |node| hoist(function, id, node));
        function.tables[id.0].clauses = clauses;
    }
    let table = &mut function.tables[id.0];
    for Clause { value, .. } in table.clauses.iter_mut().chain(&mut table.sentinels) {
        if !value.diverges() {
            *value = Node::host(Form::Typed, [value.take()], |[value]| code!(span => #path::new(#value)));
        }
    }
    table.cell = syn::parse_quote!(#path);
}

fn unwrap_reads(node: &mut Node, id: TableId, looks: &[&str], is_borrowed: bool) {
    let borrows = borrows(node, id, looks);
    for (position, child) in node.children_mut().into_iter().enumerate() {
        unwrap_reads(child, id, looks, borrows && position == 0);
    }
    if node.read().is_some_and(|read| read.table == id) {
        let (origin, span) = (node.origin, node.location.start);
        let unwrapped = Node::host(Form::Typed, [node.take()], |[read]| match is_borrowed {
            true => code!(span => (*#read)),
            false => code!(span => #read.into_owned()),
        });
        *node = Node { origin, ..unwrapped };
    }
}

/// Turns `(*variable.clone())[j]` into `(*variable)[j]`.
fn borrow_in_place(node: &mut Node, variable: BindingId) {
    let Kind::Host(Host { form: Form::Index, holes, .. }) = &mut node.kind else { return };
    match &mut holes[0].kind {
        Kind::Host(Host { form: Form::Typed, holes, .. }) => {
            if let Some([cell]) = holes[0].method("clone").filter(|cell| cell[0].variable() == Some(variable)) {
                holes[0] = cell.clone();
            }
        }
        _ => borrow_in_place(&mut holes[0], variable),
    }
}

/// Looks `f[u]` up once in `for j in 0..f[u].len() { .. f[u][j] .. }`, where the range reads it anyway.
fn hoist(function: &mut Function, id: TableId, node: &mut Node) {
    let Kind::For { items, body, .. } = &node.kind else { return };
    let is_fixed = |part: &&Node| {
        part.read().is_some_and(|read| read.table == id)
            && part.variables().all(|variable| !function[variable].mutable)
            && is_evaluated(part, items)
            && body.descendants().any(|other| other.read().is_some() && other.fingerprint() == part.fingerprint())
    };
    let Some(read) = items.descendants().find(is_fixed).cloned() else { return };
    let (variable, span) = (BindingId(function.bindings.len()), read.location.start);
    let name = syn::Ident::new(&format!("__dp_shared_{}", variable.0), proc_macro2::Span::mixed_site());
    let index = function[function[id].dimensions[0].binding].clone();
    function.bindings.push(Binding {
        name: name.clone(),
        role: Role::Local,
        is_input: false,
        annotation: None,
        ..index
    });
    node.rewrite(&mut |part| {
        if part.read().is_some() && part.fingerprint() == read.fingerprint() {
            let cell = Node::new(Kind::Variable(variable, name.clone()), part.location);
            *part =
                Node::host(Form::Method("clone".into()), [cell], |[cell]| code!(span => __dp::Clone::clone(&#cell)));
        }
    });
    // A number that is taken out of the cell needs no pointer of its own.
    node.rewrite(&mut |part| {
        if part.numeric_operands().len() == part.children().len() {
            part.children_mut().into_iter().for_each(|operand| borrow_in_place(operand, variable));
        }
    });
    *node = node.take().after(vec![Statement::binding(syn::parse_quote!(#name), vec![variable], read)]);
}

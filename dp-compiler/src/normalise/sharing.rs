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

/// Puts `items` for `(*cell.clone())` where that is measured, or indexed by arithmetic on `round`.
fn use_items(node: &mut Node, [cell, round]: [BindingId; 2], items: &Node) {
    let is_length = node.method("len").is_some();
    let Kind::Host(Host { form, holes, .. }) = &mut node.kind else { return };
    if is_length || *form == Form::Index {
        let is_plain =
            is_length || (holes[1].mentions(round) && holes[1].descendants().all(|part| part.form().is_none()));
        match holes[0].children().first().and_then(|part| part.method("clone")) {
            Some([cloned]) if is_plain && cloned.variable() == Some(cell) => holes[0] = items.clone(),
            _ => use_items(&mut holes[0], [cell, round], items),
        }
    }
}

/// Looks `f[u]` up once in `for j in 0..f[u].len() { .. f[u][j] .. }`, where the range reads it anyway.
fn hoist(function: &mut Function, id: TableId, node: &mut Node) {
    let Kind::For { pattern, items, body, .. } = &node.kind else { return };
    let is_fixed = |part: &&Node| {
        part.read().is_some_and(|read| read.table == id)
            && part.variables().all(|variable| !function[variable].mutable)
            && is_evaluated(part, items)
            && body.descendants().any(|other| other.read().is_some() && other.fingerprint() == part.fingerprint())
    };
    let Some(read) = items.descendants().find(is_fixed).cloned() else { return };
    let (span, round) = (read.location.start, pattern.name().filter(|_| items.counts_rounds()));
    let [(variable, name), (slice, items)] = [(); 2].map(|()| {
        let variable = BindingId(function.bindings.len());
        let name = syn::Ident::new(&format!("__dp_shared_{}", variable.0), proc_macro2::Span::mixed_site());
        let index = function[function[id].dimensions[0].binding].clone();
        function.bindings.push(Binding {
            name: name.clone(),
            role: Role::Local,
            is_input: false,
            annotation: None,
            ..index
        });
        (variable, name)
    });
    let (cell, location) = (Node::new(Kind::Variable(variable, name.clone()), read.location), read.location);
    node.rewrite(&mut |part| {
        if part.read().is_some() && part.fingerprint() == read.fingerprint() {
            let clone = |[cell]: [syn::Ident; 1]| code!(span => __dp::Clone::clone(&#cell));
            *part = Node::host(Form::Method("clone".into()), [cell.clone()], clone);
        }
    });
    // A number that is taken out of the cell needs no pointer of its own, and no store can seem to change a slice's length.
    let indexed = Node::new(Kind::Variable(slice, items.clone()), location);
    node.rewrite(&mut |part| {
        if let Some(round) =
            round.filter(|_| part.rounds().is_some() || part.numeric_operands().len() == part.children().len())
        {
            part.children_mut().into_iter().for_each(|operand| use_items(operand, [variable, round], &indexed));
        }
    });
    let lent = Node::host(
        Form::Reference,
        [cell],
        |[cell]| code!(span => { use __dp::partition::Borrowed as _; __dp::partition::Hoisted(&*#cell).indexed() }),
    );
    let mut lets = vec![Statement::binding(syn::parse_quote!(#name), vec![variable], read)];
    lets.extend(node.mentions(slice).then(|| Statement::binding(syn::parse_quote!(#items), vec![slice], lent)));
    *node = node.take().after(lets);
}

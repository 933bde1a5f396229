//! Takes an iterator's adapters into the body of its `for`, so that the items are a plain range.

use super::{Rules, each_node, uses_name};
use crate::analyse::facts::Effects;
use crate::ir::*;
use quote::quote;
use syn::{Expr, Pat};

pub fn to_ranges(Rules { function, clauses, .. }: Rules) {
    each_node(clauses, &mut |node| {
        let Kind::For { pattern, items, body, .. } = &mut node.kind else { return };
        while let Some([source, closure]) = items.method("filter").or(items.method("take_while"))
            && let Some(condition) = test_of(function, pattern, closure)
        {
            let leaves = Kind::Host(Host { form: Form::Diverges, template: quote!(break), holes: Vec::new() });
            let otherwise = items.method("take_while").map(|_| Node::new(leaves, items.location));
            **items = source.clone();
            **body = condition.branch(body.take(), otherwise);
        }
        if let Some([range]) = items.method("into_iter").filter(|holes| holes[0].rounds().is_some()) {
            **items = range.clone();
        } else if let Some((counter, range, element)) = enumerated(function, pattern, items) {
            (*pattern, **items) = (counter, range);
            **body = body.take().after(vec![element]);
        }
    });
}

/// The name in a pattern such as `&&name`, and how many `&`s it has.
fn referenced(pattern: &Pat) -> Option<(&syn::Ident, usize)> {
    match pattern {
        Pat::Reference(inner) if inner.mutability.is_none() => {
            referenced(&inner.pat).map(|(name, depth)| (name, depth + 1))
        }
        Pat::Ident(syn::PatIdent { ident, by_ref: None, mutability: None, subpat: None, .. }) => Some((ident, 0)),
        _ => None,
    }
}

/// The body of an adapter's closure, in terms of the loop's variable.
fn test_of(function: &Function, pattern: &Pattern, closure: &Node) -> Option<Node> {
    let Kind::Host(Host { form: Form::Closure, template, holes }) = &closure.kind else { return None };
    let Expr::Closure(syntax) = syn::parse2(template.clone()).ok()? else { return None };
    let ((parameter, stripped), (name, depth)) = (referenced(syntax.inputs.first()?)?, referenced(&pattern.syntax)?);
    let mut test = holes.first()?.clone();
    let is_plain = function.is_transparent(&test) && !function.may(&test, Effects::BIND);
    (is_plain && (parameter == name || !uses_name(&test, name))).then_some(())?;
    let variable = Node::new(Kind::Variable(pattern.bindings[0], name.clone()), test.location);
    let argument = match (depth + 1).checked_sub(stripped)? {
        0 => variable,
        1 => variable.borrowed().parenthesised(),
        _ => return None,
    };
    test.rewrite(&mut |part| {
        if matches!(&part.kind, Kind::Variable(_, used) if used == parameter) {
            *part = argument.clone();
        }
    });
    Some(test)
}

/// `k`, `0..a.len()` and `let x = &a[k];` for `(k, x) in a.iter().enumerate()`.
fn enumerated(function: &Function, pattern: &Pattern, items: &Node) -> Option<(Pattern, Node, Statement)> {
    let (slice, lends) = items.method("enumerate")?[0].iterated();
    let (Pat::Tuple(tuple), &[counter, element]) = (&*pattern.syntax, &pattern.bindings[..]) else { return None };
    let [first, second] = Vec::from_iter(&tuple.elems)[..] else { return None };
    let ((name, 0), (value, stripped)) = (referenced(first)?, referenced(second)?) else { return None };
    (function.is_slice(slice) && !uses_name(slice, name)).then_some(())?;
    let position = Node::new(Kind::Variable(counter, name.clone()), items.location);
    let item = Node::host(Form::Index, [slice.clone(), position], |[slice, position]| quote!(#slice[#position]));
    let item = match (lends, stripped) {
        (true, 0) => item.borrowed(),
        (true, 1) => item,
        _ => return None,
    };
    let len = Node::host(Form::Method("len".into()), [slice.clone()], |[slice]| quote!(#slice.len()));
    let ends = [Node::integer(0, Arithmetic::Rust, items.location), len];
    let range = Node::host(Form::Range { inclusive: false }, ends, |[first, end]| quote!(#first..#end));
    let counter = Pattern { syntax: Box::new(first.clone()), bindings: vec![counter] };
    Some((counter, range, Statement::binding(syn::parse_quote!(#value), vec![element], item)))
}

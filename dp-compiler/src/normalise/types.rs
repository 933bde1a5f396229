//! Pins the type of each `let` whose uses decide it. In `let w = 0.1; w * a[i]`, a copy of `0.1` that stood alone would be an
//! `f64`, whatever `a` holds. So each copy names the variable's *witness*, which has its type in the written rule.

use super::{Rules, each_node};
use crate::analyse::facts::Effects;
use crate::ir::*;

pub fn pin(Rules { function, clauses, .. }: Rules) {
    let parts = clauses.iter().flat_map(Clause::nodes).flat_map(Node::descendants);
    let numbers: Vec<BindingId> = parts.flat_map(Node::numeric_operands).filter_map(Node::variable).collect();
    each_node(clauses, &mut |node| {
        if let Kind::For { pattern, items, .. } = &mut node.kind {
            pin_items(function, pattern, items);
        }
        let Kind::Block { statements, .. } = &mut node.kind else { return };
        *statements =
            std::mem::take(statements).into_iter().flat_map(|statement| take_apart(function, statement)).collect();
        for (variable, value) in statements.iter_mut().filter_map(Statement::definition_mut) {
            if numbers.contains(&variable) || !may_borrow_from_rule(function, value) {
                pin_value(function, variable, value);
            }
        }
    });
}

/// Pins a range or an array of literals through the variables that take its items.
fn pin_items(function: &mut Function, pattern: &Pattern, items: &mut Node) {
    if items.method("rev").is_some() {
        return pin_items(function, pattern, items.children_mut().remove(0));
    } else if function.has_own_type(items) || (items.rounds().is_none() && items.array().is_none()) {
        return;
    }
    for item in items.children_mut() {
        let is_flat = matches!(&*pattern.syntax, syn::Pat::Tuple(tuple) if tuple.elems.iter().all(is_name));
        let parts = match item.tuple().map(<[Node]>::len) {
            _ if pattern.name().is_some() => vec![item],
            Some(len) if is_flat && len == pattern.bindings.len() => item.children_mut(),
            _ => return,
        };
        for (&variable, part) in pattern.bindings.iter().zip(parts) {
            if !may_borrow_from_rule(function, part) {
                pin_value(function, variable, part);
            }
        }
    }
}

fn is_name(pattern: &syn::Pat) -> bool {
    matches!(pattern, syn::Pat::Ident(syn::PatIdent { by_ref: None, mutability: None, subpat: None, .. }))
}

/// A witness outlives the rule, and two copies of a closure differ in type.
fn may_borrow_from_rule(function: &Function, value: &Node) -> bool {
    let is_outer = |part: &Node| part.form() != Some(&Form::Reference) || function.is_outer_place(part.children()[0]);
    let has_locals = value.variables().any(|used| function[used].role == Role::Local);
    function.may(value, Effects::HIDE)
        || (function.may(value, Effects::CALL) && (has_locals || !value.descendants().all(is_outer)))
}

/// Only a type such as `&[u8]` can coerce a variable's value, and not just confirm it.
pub fn may_coerce(function: &Function, variable: BindingId) -> bool {
    function[variable].annotation.as_ref().is_some_and(|written| crate::parse::type_word(written).is_none())
}

pub fn pin_value(function: &mut Function, variable: BindingId, value: &mut Node) {
    let coerces = may_coerce(function, variable);
    for tail in value.tails_mut() {
        *tail = with_plain_literal(tail.take());
        if !function[variable].mutable && !tail.diverges() && (coerces || !function.has_own_type(tail)) {
            let written = function[variable].original.unwrap_or(variable);
            function.bindings[written.0].has_witness = true;
            *tail = tail.take().typed_as(written);
        }
    }
}

/// `1` for `1usize`, whose type the witness will give.
pub fn with_plain_literal(node: Node) -> Node {
    let Kind::Host(Host { form: Form::Literal, template, .. }) = &node.kind else { return node };
    match syn::parse2::<syn::LitInt>(template.clone()).and_then(|literal| literal.base10_parse()) {
        Ok(value) => {
            Node::new(Kind::Integer { value, tokens: template.clone(), arithmetic: Arithmetic::Rust }, node.location)
        }
        Err(_) => node,
    }
}

/// `let a = x; let b = y;` for `let (a, b) = (x, y);`.
pub fn take_apart(function: &Function, statement: Statement) -> Vec<Statement> {
    let Statement::Let { pattern, value: Some(value), otherwise: None, attributes, .. } = &statement else {
        return vec![statement];
    };
    let mut syntax = &*pattern.syntax;
    if let syn::Pat::Type(typed) = syntax
        && matches!(&*typed.ty, syn::Type::Tuple(types) if types.elems.iter().all(|each| crate::parse::type_word(each).is_some()))
    {
        syntax = &typed.pat;
    }
    let (syn::Pat::Tuple(tuple), Some(elements)) = (syntax, value.tuple()) else { return vec![statement] };
    let is_captured = |(position, &variable): (usize, &BindingId)| {
        elements.iter().skip(position + 1).any(|later| super::uses_name(later, &function[variable].name))
    };
    let can_be_pinned = |element: &Node| function.has_own_type(element) || !may_borrow_from_rule(function, element);
    let is_simple = attributes.is_empty() && tuple.elems.iter().all(is_name) && elements.iter().all(can_be_pinned);
    if !is_simple || pattern.bindings.len() != elements.len() || pattern.bindings.iter().enumerate().any(is_captured) {
        return vec![statement];
    }
    let each = tuple.elems.iter().zip(&pattern.bindings).zip(elements);
    each.map(|((name, &variable), element)| Statement::binding(name.clone(), vec![variable], element.clone())).collect()
}

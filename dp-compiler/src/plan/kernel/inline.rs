//! Replaces a rule's variables with their values, so that each part of it can be evaluated on its own.

use super::Refusal;
use crate::ir::*;
use quote::quote;
use syn::Pat;

/// Variables that use each other could otherwise double the rule at each `let`.
const MOST_NODES: usize = 600;

pub fn lets(function: &Function, node: &Node) -> Result<Node, Refusal> {
    let mut node = node.clone();
    inline(function, &mut node)?;
    // A variable that stays could capture a name in a value that has moved past it.
    let kept: Vec<BindingId> = node.descendants().flat_map(Node::bindings).collect();
    let is_captured =
        |used: BindingId| !kept.contains(&used) && kept.iter().any(|&kept| function[kept].name == function[used].name);
    if node.variables().any(is_captured) { Err("its rule gives two variables one name".into()) } else { Ok(node) }
}

/// Blocks with any other statement stay as they are.
fn inline(function: &Function, node: &mut Node) -> Result<(), Refusal> {
    while let Kind::Block { statements, tail: Some(_) } = &mut node.kind
        && let Some((binding, value)) = statements.first().and_then(|statement| definition(function, statement))
        && !is_hidden_from_substitution(function, node, binding)
    {
        if let Kind::Block { statements, .. } = &mut node.kind {
            statements.remove(0);
        }
        substitute(node, binding, &value);
        if node.descendants().count() > MOST_NODES {
            return Err("its rule is too long".into());
        }
    }
    node.children_mut().into_iter().try_for_each(|child| inline(function, child))
}

/// The variable and the value of `let name = value;`.
fn definition(function: &Function, statement: &Statement) -> Option<(BindingId, Node)> {
    let Statement::Let { pattern, value: Some(value), otherwise: None, attributes, .. } = statement else {
        return None;
    };
    let (syntax, annotation) = match &*pattern.syntax {
        Pat::Type(typed) => (&*typed.pat, Some(&typed.ty)),
        syntax => (syntax, None),
    };
    let (Pat::Ident(syn::PatIdent { by_ref: None, subpat: None, .. }), &[binding]) = (syntax, &pattern.bindings[..])
    else {
        return None;
    };
    if function[binding].mutable || function[binding].callable || !attributes.is_empty() {
        return None;
    }
    let is_small = |part: &&Node| match part.kind {
        Kind::Integer { value, .. } => (0..=i128::from(i8::MAX)).contains(&value),
        _ => matches!(part.kind, Kind::If { .. } | Kind::Block { .. }),
    };
    let value = Node { grouped: true, ..value.clone() };
    // A small literal fits whatever it was annotated with, and is better seen for what it is.
    let Some(annotation) =
        annotation.filter(|_| value.origin.is_none() && !value.value_positions().iter().all(is_small))
    else {
        return Some((binding, value));
    };
    let (hole, location) = (Host::hole(0, value.location.start), value.location);
    let template = quote!(::core::convert::identity::<#annotation>(#hole));
    Some((binding, Node::new(Kind::Host(Host { form: Form::Aggregate, template, holes: vec![value] }), location)))
}

/// Whether the variable is used where only its name will do, or where another binding could capture its value's names.
fn is_hidden_from_substitution(function: &Function, block: &Node, binding: BindingId) -> bool {
    let opaque = |node: &Node| match &node.kind {
        Kind::Host(host) => {
            matches!(host.form, Form::Macro | Form::Diverges | Form::Other | Form::Closure | Form::Control)
        }
        Kind::Match { .. } | Kind::For { .. } => true,
        _ => false,
    };
    let keeps_a_name = |node: &Node| match &node.kind {
        Kind::Block { statements, .. } => statements.iter().any(|statement| definition(function, statement).is_none()),
        _ => matches!(node.form(), Some(Form::Let(_))),
    };
    block.descendants().any(|node| keeps_a_name(node) || (opaque(node) && node.mentions(binding)))
}

fn substitute(node: &mut Node, binding: BindingId, value: &Node) {
    match node.kind {
        Kind::Variable(variable, _) if variable == binding => *node = value.clone(),
        _ => node.children_mut().into_iter().for_each(|child| substitute(child, binding, value)),
    }
}

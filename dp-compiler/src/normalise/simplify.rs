//! Clears away what stands between an operator and its operands once variables are gone.

use super::{Rules, each_node};
use crate::ir::*;

pub fn operands(Rules { function, clauses, .. }: Rules) {
    each_node(clauses, &mut |node| {
        function.drop_lookup(node);
        let simpler = match &mut node.kind {
            Kind::Admit { arithmetic: Arithmetic::Table(table), operand } => converted(function, *table, operand),
            Kind::Host(Host { form: form @ (Form::Index | Form::Field), holes, .. }) => {
                while let Some(whole) = borrowed_whole(&holes[0], *form == Form::Index) {
                    holes[0] = whole.clone();
                }
                None
            }
            Kind::Host(Host { form: Form::Dereference, holes, .. }) if holes[0].form() == Some(&Form::Reference) => {
                Some(holes[0].children()[0].clone().parenthesised())
            }
            _ => None,
        };
        if let Some(simpler) = simpler {
            *node = simpler;
        }
    });
}

/// The operand in a table's arithmetic, where that needs no conversion of the whole.
fn converted(function: &Function, table: TableId, operand: &Node) -> Option<Node> {
    let arithmetic = Arithmetic::Table(table);
    let is_cell =
        |node: &Node| node.arithmetic() == Some(arithmetic) || node.read().is_some_and(|read| read.table == table);
    if is_cell(operand) {
        return Some(operand.clone());
    }
    // `a.min(b)` and `std::cmp::min(a, b)` give a plain number, which makes a difference only to an infinity.
    let (reducer, sides) = match &operand.bare().kind {
        Kind::Reduce(Reduce { reducer, arithmetic: Arithmetic::Rust, .. }) => (*reducer, operand.bare().offers()),
        Kind::Host(Host { form: Form::Call, holes, .. }) => {
            let path = holes[0].keyword()?;
            let name = ["std::cmp::", "core::cmp::"]
                .iter()
                .find_map(|module| path.trim_start_matches("::").strip_prefix(module))?;
            (Reducer::named(&syn::parse_str(name).ok()?)?, holes[1..].iter().collect())
        }
        _ => return None,
    };
    let is_plain = matches!(function[table].class, CellClass::Integer { .. })
        && !function[table].has_infinities
        && function[table].modulus.is_none();
    let inner: Vec<Option<Node>> = sides.iter().map(|side| converted(function, table, side)).collect();
    (is_plain && inner.iter().any(Option::is_some)).then_some(())?;
    let offer = |(side, inner): (&Node, Option<Node>)| {
        let typed =
            || if function.has_own_type(side) { side.clone() } else { side.clone().typed(&function[table].cell) };
        Node::over_operands(Kind::Offer(Box::new(inner.unwrap_or_else(|| typed().admitted(arithmetic)))), side.location)
    };
    let candidates = sides.into_iter().zip(inner).map(offer).collect();
    Some(Node::over_operands(Kind::Reduce(Reduce { reducer, candidates, method: None, arithmetic }), operand.location))
}

/// `row` for `&row`, and where it is indexed, for `row[..]` and `row.as_slice()` too.
fn borrowed_whole(node: &Node, is_indexed: bool) -> Option<&Node> {
    let node = if is_indexed && node.bare().form() == Some(&Form::Reference) { node.bare() } else { node };
    match (node.form()?, &node.children()[..]) {
        (Form::Reference, &[whole]) => Some(whole),
        (Form::Index, &[whole, all]) if is_indexed && all.keyword().is_some_and(|text| text == "..") => Some(whole),
        _ => node.method("as_slice")?.first().filter(|_| is_indexed),
    }
}

//! Expressions and statements.

use super::table::{captured, index};
use super::*;
use crate::control;

impl Site<'_> {
    pub fn value(self, node: &Node) -> TokenStream {
        let flat = flat::arithmetic_of(self.function, node).and_then(|arithmetic| self.flat(node, arithmetic, None));
        flat.unwrap_or_else(|| self.blaming(node).around(node, &|tail| self.value(tail)))
    }

    /// The node, with `tail` for each place where a block, a branch, a loop or a `pick` has its value.
    pub fn around(self, node: &Node, tail: &dyn Fn(&Node) -> TokenStream) -> TokenStream {
        let span = node.location.start;
        let tokens = match &node.kind {
            Kind::Bool(value) => syn::LitBool::new(*value, span).into_token_stream(),
            Kind::Variable(binding, name) => match (self.coordinate(node), self.away, self.function[*binding].role) {
                (Some((coordinate, index_type)), ..) => index(&index_type, coordinate),
                (_, Some(table), Role::Outer) => {
                    let captured = captured(table, *binding);
                    code!(span => (*#captured))
                }
                _ => name.to_token_stream(),
            },
            Kind::Host(host) => self
                .lookup(host)
                .unwrap_or_else(|| fill_holes(host.template.clone(), &|hole| self.value(&host.holes[hole]))),
            Kind::Read(read) => self.read(read, span),
            Kind::Query { table, query: query @ (Query::Value(side) | Query::Index(side)), .. } => {
                self.extreme(*table, *side, matches!(query, Query::Index(_)), span)
            }
            Kind::Query { table, query: Query::Array, .. } => self.array(*table, span),
            Kind::Reduce(reduce) => self.reduce(reduce, span),
            Kind::Clamp { side, bound, value } => self.clamp(*side, bound, value, span),
            Kind::Pick { label, value } => {
                let (label, value) = (self.value(label), tail(value));
                code!(span => ({ if false { let _ = #label; } #value }))
            }
            Kind::If { condition, then, otherwise } => {
                control::branch(&self.value(condition), &tail(then), otherwise.as_deref().map(tail), span)
            }
            Kind::Match { scrutinee, arms } => {
                control::choice(&self.value(scrutinee), arms, &|guard| self.value(guard), tail, span)
            }
            Kind::Block { statements, tail: end } => {
                let inside =
                    control::statements(statements, &|each, last| self.statement(each, last), end.as_deref(), tail);
                code!(span => { #inside })
            }
            Kind::For { label, pattern, items, body } => {
                self.repeat(label.as_ref(), &pattern.syntax, items, &tail(body))
            }
            _ => self.operator(node),
        };
        if node.grouped { code!(span => (#tokens)) } else { tokens }
    }

    /// A statement. The `last` of its block may be that block's value.
    pub fn statement(self, statement: &Statement, last: bool) -> TokenStream {
        let value = |node| self.value(node);
        control::statement(statement, last, &value, &value)
    }
}

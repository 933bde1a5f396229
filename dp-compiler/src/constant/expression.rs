//! Expressions and statements.

use super::Site;
use super::table::captured;
use crate::control;
use crate::ir::*;
use proc_macro2::TokenStream;
use quote::ToTokens;

impl Site<'_> {
    pub fn value(self, node: &Node) -> TokenStream {
        self.around(node, &|tail| self.value(tail))
    }

    /// The node, with `tail` for each place where a block, a branch or a loop has its value.
    pub fn around(self, node: &Node, tail: &dyn Fn(&Node) -> TokenStream) -> TokenStream {
        let span = node.location.start;
        let tokens = match &node.kind {
            Kind::Bool(value) => syn::LitBool::new(*value, span).into_token_stream(),
            Kind::Variable(binding, name) => match self.away.filter(|_| self.function[*binding].role == Role::Outer) {
                Some(table) => {
                    let captured = captured(table, *binding);
                    code!(span => (*#captured))
                }
                None => name.to_token_stream(),
            },
            Kind::Host(host) => self
                .lookup(host)
                .unwrap_or_else(|| fill_holes(host.template.clone(), &|hole| self.value(&host.holes[hole]))),
            Kind::Read(read) => self.read(read, span),
            Kind::Query { table, query: query @ (Query::Value(side) | Query::Index(side)), .. } => {
                self.extreme(*table, *side, matches!(query, Query::Index(_)), span)
            }
            Kind::Query { table, query: Query::Array, .. } => self.as_array(*table, span),
            Kind::Reduce(reduce) => self.reduce(reduce, span),
            Kind::Clamp { side, bound, value } => self.clamp(*side, bound, value, span),
            Kind::Pick { label, value } => {
                let (label, value) = (self.value(label), self.value(value));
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
                let (pattern, body) = (&pattern.syntax, tail(body));
                let ends = items.children().into_iter().map(|end| self.value(end));
                let (more, advance) = match items.form() {
                    Some(Form::Range { inclusive: true }) => (
                        code!(__dp_item <= __dp_end),
                        code!(__dp_more = __dp_item < __dp_end; if __dp_more { __dp_item += 1; }),
                    ),
                    _ => (code!(__dp_item < __dp_end), code!(__dp_item += 1; __dp_more = __dp_item < __dp_end;)),
                };
                code!(span => {
                    let [mut __dp_item, __dp_end] = [#(#ends),*];
                    let mut __dp_more = #more;
                    #label while __dp_more { let #pattern = __dp_item; #advance #body }
                })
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

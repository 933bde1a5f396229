//! Expressions and statements.

use super::Site;
use super::table::captured;
use crate::ir::*;
use proc_macro2::{Group, TokenStream, TokenTree};
use quote::{ToTokens, quote, quote_spanned};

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
            Kind::Host(host) => self.filled(host.template.clone(), &host.holes),
            Kind::Read(read) => self.read(read, span),
            Kind::Query { table, query: query @ (Query::Value(side) | Query::Index(side)), .. } => {
                self.extreme(*table, *side, matches!(query, Query::Index(_)), span)
            }
            Kind::Reduce(reduce) => self.reduce(reduce, span),
            Kind::Clamp { side, bound, value } => self.clamp(*side, bound, value, span),
            Kind::Pick { label, value } => {
                let (label, value) = (self.value(label), self.value(value));
                code!(span => ({ if false { let _ = #label; } #value }))
            }
            Kind::If { condition, then, otherwise } => {
                let (condition, then, otherwise) = (self.value(condition), tail(then), otherwise.as_deref().map(tail));
                let otherwise = otherwise.map(|otherwise| code!(span => else { #otherwise }));
                code!(span => if #condition { #then } #otherwise)
            }
            Kind::Match { scrutinee, arms } => {
                let arms = arms.iter().map(|Arm { attributes, pattern, guard, body }| {
                    let guard = guard.as_ref().map(|guard| self.value(guard)).map(|guard| code!(span => if #guard));
                    let (pattern, body) = (&pattern.syntax, tail(body));
                    code!(span => #(#attributes)* #pattern #guard => { #body })
                });
                let scrutinee = self.value(scrutinee);
                code!(span => match #scrutinee { #(#arms)* })
            }
            Kind::Block { statements, tail: last } => {
                let ends = |position: usize| last.is_none() && position + 1 == statements.len();
                let statements =
                    statements.iter().enumerate().map(|(at, statement)| self.statement(statement, ends(at)));
                let last = last.as_deref().map(tail);
                code!(span => { #(#statements)* #last })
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

    fn filled(self, template: TokenStream, holes: &[Node]) -> TokenStream {
        let filled = template.into_iter().map(|token| match token {
            TokenTree::Ident(word) => {
                Host::hole_number(&word).map_or_else(|| word.into_token_stream(), |hole| self.value(&holes[hole]))
            }
            TokenTree::Group(group) => {
                let mut filled = Group::new(group.delimiter(), self.filled(group.stream(), holes));
                filled.set_span(group.span());
                filled.into_token_stream()
            }
            other => other.into(),
        });
        filled.collect()
    }

    /// A statement. The `last` of its block may be that block's value.
    pub fn statement(self, statement: &Statement, last: bool) -> TokenStream {
        match statement {
            Statement::Item(item) => item.clone(),
            Statement::Expression { node, semicolon } => {
                let expression = self.value(node);
                match semicolon {
                    Some(span) => quote_spanned!(*span => #expression;),
                    None if last => expression,
                    None => code!(#expression;),
                }
            }
            Statement::Let { attributes, keyword, pattern, value, otherwise } => {
                let value = value.as_ref().map(|value| self.value(value)).map(|value| quote!(= #value));
                let otherwise = otherwise.as_ref().map(|block| self.value(block)).map(|block| quote!(else #block));
                let pattern = &pattern.syntax;
                quote_spanned!(*keyword => #(#attributes)* let #pattern #value #otherwise;)
            }
        }
    }
}

//! The tree as the source that it stands for, without its conversions.

use super::*;
use crate::control;
use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, format_ident, quote};

impl ToTokens for Node {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let (span, print) = (Span::call_site(), |node: &Self| node.to_token_stream());
        tokens.extend(match &self.kind {
            Kind::Integer { tokens, .. } => tokens.clone(),
            Kind::Bool(value) => quote!(#value),
            Kind::Infinity { negative, .. } => {
                if *negative {
                    quote!(-INF)
                } else {
                    quote!(INF)
                }
            }
            Kind::Variable(_, name) => quote!(#name),
            Kind::Host(Host { form: Form::Typed, holes, .. }) => print(&holes[0]),
            Kind::Host(Host { form: Form::Index, holes, .. }) => {
                let (whole, subscript) = (operand(&holes[0]), &holes[1]);
                quote!(#whole[#subscript])
            }
            Kind::Host(host) => fill_holes(host.template.clone(), &|hole| operand(&host.holes[hole])),
            Kind::Read(Read { name, text, .. }) if name == text => quote!(#name),
            Kind::Read(Read { name, subscripts, .. }) => quote!(#name #([#subscripts])*),
            Kind::Query { table, query, subscripts } => {
                let query = format!("{table:?}.{query:?}");
                quote!(query(#query #(, #subscripts)*))
            }
            Kind::Admit { operand, .. } | Kind::Offer(operand) => print(operand),
            Kind::Negate { operand: negated, .. } => [quote!(-), operand(negated)].into_iter().collect(),
            Kind::Binary { operator, left, right, .. } => {
                [operand(left), operator.symbol().into_token_stream(), operand(right)].into_iter().collect()
            }
            Kind::Shift { literal: left, operator: token, by: right, .. }
            | Kind::Compound { token, place: left, value: right, .. }
            | Kind::Compare { token, left, right, .. } => {
                [operand(left), quote!(#token), operand(right)].into_iter().collect()
            }
            Kind::Reduce(Reduce { reducer, candidates, .. }) => {
                let name = format_ident!("{}", reducer.laws().name);
                quote!(#name(#(#candidates),*))
            }
            Kind::Candidates(candidates) => quote!(#(#candidates),*),
            Kind::Clamp { side: Extreme::Least, bound, value } => quote!(at_least(#bound, #value)),
            Kind::Clamp { side: Extreme::Greatest, bound, value } => quote!(at_most(#bound, #value)),
            Kind::Pick { label, value } => quote!(pick(#label, #value)),
            Kind::If { condition, then, otherwise } => {
                control::branch(&print(condition), &inside(then), otherwise.as_deref().map(inside), span)
            }
            Kind::Match { scrutinee, arms } => control::choice(&print(scrutinee), arms, &print, &inside, span),
            Kind::Block { .. } => {
                let inside = inside(self);
                quote!({ #inside })
            }
            Kind::For { label, pattern: Pattern { syntax, .. }, items, body } => {
                let body = inside(body);
                quote!(#label for #syntax in #items { #body })
            }
            Kind::Decline => quote!(decline()),
            Kind::Planned(_) => quote!(planned()),
        });
    }
}

/// The node, in parentheses if it is an operator.
fn operand(node: &Node) -> TokenStream {
    let bare = node.bare();
    let is_operator =
        matches!(bare.kind, Kind::Binary { .. } | Kind::Shift { .. } | Kind::Compare { .. } | Kind::Negate { .. })
            || (bare.grouped
                && !matches!(bare.form(), Some(Form::Index | Form::Field | Form::Call | Form::Method(_)) | None));
    if is_operator { quote!((#node)) } else { quote!(#node) }
}

/// The node without the braces of a block.
fn inside(node: &Node) -> TokenStream {
    let print = |node: &Node| node.to_token_stream();
    let Kind::Block { statements, tail } = &node.kind else { return print(node) };
    control::statements(
        statements,
        &|each, last| control::statement(each, last, &print, &print),
        tail.as_deref(),
        &print,
    )
}

impl Node {
    /// A text that two expressions share only if they are written alike, over the same variables and pinned types.
    pub fn fingerprint(&self) -> String {
        let identities = self.descendants().filter_map(|part| match &part.kind {
            Kind::Variable(binding, _) => Some(format!(" #{}", binding.0)),
            Kind::Host(Host { form: Form::Typed, template, .. }) => Some(template.to_string()),
            _ => None,
        });
        [self.to_token_stream().to_string()].into_iter().chain(identities).collect()
    }
}

#[cfg(feature = "study")]
impl Table {
    /// One of its clauses as source.
    pub fn print(&self, clause: &Clause) -> TokenStream {
        let subscript = |(index, head): (&Dimension, &Option<Node>)| {
            head.as_ref().map_or(index.name.to_token_stream(), Node::to_token_stream)
        };
        let (name, head) = (&self.name, self.written_dimensions().iter().zip(&clause.head).map(subscript));
        let (value, guard) = (&clause.value, clause.guard.iter());
        quote!(#name #([#head])* = #value #(if #guard)*;)
    }
}

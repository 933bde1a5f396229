//! Blocks, statements, branches and loops.

use super::lower::Lower;
use crate::analyse::flow::bound_by;
use crate::ir::{Arm, Node, Pattern, Statement};
use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::Label;

impl<'a> Lower<'a> {
    pub fn block(self, statements: &'a [Statement], tail: Option<&'a Node>, span: Span) -> TokenStream {
        let last = statements.len().checked_sub(1).filter(|_| tail.is_none());
        let statements = statements
            .iter()
            .enumerate()
            .map(|(position, statement)| self.statement(statement, Some(position) == last));
        let tail = tail.map(|tail| self.value(tail));
        code!(span => { #(#statements)* #tail })
    }

    /// A statement. The `last` of its block may be that block's value.
    pub fn statement(self, statement: &'a Statement, last: bool) -> TokenStream {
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
                let binds = self.binding(&pattern.bindings);
                let value =
                    value.as_ref().map(|value| binds.source(value)).map(|value| quote_spanned!(*keyword => = #value));
                let otherwise =
                    otherwise.as_ref().map(|otherwise| self.aside().value(otherwise)).map(|block| quote!(else #block));
                let (pattern, mark, take) = (&pattern.syntax, binds.mark(), binds.take());
                quote_spanned!(*keyword => #mark #(#attributes)* let #pattern #value #otherwise; #take)
            }
        }
    }

    pub fn branch(self, condition: &'a Node, then: &'a Node, otherwise: Option<&'a Node>, span: Span) -> TokenStream {
        let (then, otherwise) = (self.value(then), otherwise.map(|otherwise| self.value(otherwise)));
        match self.trail {
            Some(_) => self.branch_with_trail(condition, &then, otherwise),
            None => {
                let (condition, otherwise) =
                    (self.value(condition), otherwise.map(|otherwise| code!(span => else { #otherwise })));
                code!(span => if #condition { #then } #otherwise)
            }
        }
    }

    pub fn choice(self, scrutinee: &'a Node, arms: &'a [Arm], span: Span) -> TokenStream {
        let in_guards = arms.iter().flat_map(|arm| &arm.guard).flat_map(bound_by).flat_map(Node::bindings);
        let bindings: Vec<_> =
            arms.iter().flat_map(|arm| arm.pattern.bindings.iter().copied()).chain(in_guards).collect();
        let binds = self.binding(&bindings);
        let (mark, scrutinee) = (binds.mark(), binds.source(scrutinee));
        let arms = arms.iter().map(|Arm { attributes, pattern, guard, body }| {
            let lowered = |guard| if self.trail.is_some() { self.condition(guard) } else { self.value(guard) };
            let guard = guard.as_ref().map(lowered).map(|guard| code!(span => if #guard));
            let (pattern, take, body) = (&pattern.syntax, binds.take(), self.value(body));
            code!(span => #(#attributes)* #pattern #guard => { #take #body })
        });
        let choice = code!(span => match #scrutinee { #(#arms)* });
        if mark.is_some() { code!(span => { #mark #choice }) } else { choice }
    }

    pub fn repeat(
        self,
        label: Option<&Label>,
        pattern: &Pattern,
        items: &'a Node,
        body: &'a Node,
        span: Span,
    ) -> TokenStream {
        let binds = self.binding(&pattern.bindings);
        let (pattern, items, body) = (&pattern.syntax, binds.source(items), self.value(body));
        let Some((mark, take)) = binds.mark().zip(binds.take()) else {
            return code!(span => #label for #pattern in #items { #body });
        };
        code!(span => { #mark match #items { __dp_items => { #take #label for #pattern in __dp_items { #body } } } })
    }
}

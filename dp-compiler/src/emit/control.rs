//! Blocks, statements, branches and loops.

use super::lower::Lower;
use crate::analyse::flow::bound_by;
use crate::control;
use crate::ir::{Arm, Node, Pattern, Statement};
use proc_macro2::{Span, TokenStream};
use syn::Label;

impl<'a> Lower<'a> {
    pub fn block(self, statements: &'a [Statement], tail: Option<&'a Node>, span: Span) -> TokenStream {
        let inside =
            control::statements(statements, &|each, last| self.statement(each, last), tail, &|tail| self.value(tail));
        code!(span => { #inside })
    }

    /// A statement. The `last` of its block may be that block's value.
    pub fn statement(self, statement: &'a Statement, last: bool) -> TokenStream {
        let Statement::Let { pattern, .. } = statement else {
            let value = |node| self.value(node);
            return control::statement(statement, last, &value, &value);
        };
        let binds = self.binding(&pattern.bindings);
        let otherwise = |block: &'a Node| {
            let (forget, block) = (binds.forget(), self.value(block));
            if self.trail.is_some() { code!({ #forget #block }) } else { block }
        };
        let bound = control::statement(statement, last, &|value| binds.source(value), &otherwise);
        let mentions = matches!(statement, Statement::Let { value: Some(_), .. }).then(|| self.mentions(pattern));
        let (mark, take) = (binds.mark(), binds.take());
        code!(#mark #bound #take #mentions)
    }

    pub fn mentions(self, pattern: &Pattern) -> TokenStream {
        let names = pattern.bindings.iter().filter(|_| self.is_partial).map(|&binding| &self.function()[binding].name);
        code!(#(let _ = &#names;)*)
    }

    pub fn branch(self, condition: &'a Node, then: &'a Node, otherwise: Option<&'a Node>, span: Span) -> TokenStream {
        let (then, otherwise) = (self.value(then), otherwise.map(|otherwise| self.value(otherwise)));
        match self.trail {
            Some(_) => self.branch_with_trail(condition, &then, otherwise),
            None => control::branch(&self.value(condition), &then, otherwise, span),
        }
    }

    pub fn choice(self, scrutinee: &'a Node, arms: &'a [Arm], span: Span) -> TokenStream {
        let mut bindings = Vec::new();
        for arm in arms {
            bindings.extend_from_slice(&arm.pattern.bindings);
            for test in arm.guard.as_ref().map(bound_by).unwrap_or_default() {
                bindings.extend(test.bindings());
            }
        }
        let binds = self.binding(&bindings);
        let (mark, scrutinee) = (binds.mark(), binds.source(scrutinee));
        let guard = |guard| if self.trail.is_some() { self.condition(guard) } else { self.value(guard) };
        let body = |body| {
            let (take, body) = (binds.take(), self.value(body));
            code!(#take #body)
        };
        let choice = control::choice(&scrutinee, arms, &guard, &body, span);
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
        if let Some(repeated) = label.is_none().then(|| self.live_rounds(pattern, items, body, span)).flatten() {
            return repeated;
        }
        let binds = self.binding(&pattern.bindings);
        let all = self.winning_rounds(pattern, items, binds.source(items));
        let items = self.cheaper_rounds(pattern, items, body, &all).unwrap_or(all);
        let (mentions, pattern, round) = (self.mentions(pattern), &pattern.syntax, self.round(body));
        self.counted(body, |count| match binds.mark().zip(binds.take()) {
            Some((mark, take)) => {
                code!(span => { #mark match #items { __dp_items => { #take #label for #pattern in __dp_items { #count #round } } } })
            }
            None => code!(span => #label for #pattern in #items { #count #mentions #round }),
        })
    }
}

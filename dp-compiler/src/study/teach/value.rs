//! An expression or a statement as plain Rust.

use super::carriers::Rerun;
use super::whole::opposite;
use super::*;
use crate::control;

/// What to do with the value of a branch or a block, as statements.
pub type Tail<'t> = &'t dyn Fn(&Node) -> TokenStream;

impl Teacher<'_> {
    pub(super) fn value(&self, node: &Node) -> TokenStream {
        if let Some(code) = self.replacement(node) {
            return code;
        }
        if let Some(arithmetic) = arithmetic_of(node).filter(|&arithmetic| self.is_whole(arithmetic))
            && let Some((sum, int)) = self.as_sum(node).zip(self.types.of(node).int())
        {
            return if matches!(arithmetic, Arithmetic::Unreduced(_)) { sum.typed_in(int) } else { sum.to(int) };
        }
        let code = match &node.kind {
            Kind::Bool(_) | Kind::Decline | Kind::Planned(_) => node.to_token_stream(),
            Kind::Variable(binding, name) => match self.substitute(*binding) {
                Some(substitute) => substitute.code,
                None if self.is_borrowed(node) => quote!(*#name),
                None => name.to_token_stream(),
            },
            Kind::Host(host) => {
                self.lookup(host).or_else(|| self.constant_call(host)).unwrap_or_else(|| self.host(host))
            }
            Kind::Read(read) => self.with_named(&read.subscripts, || self.read(read)),
            Kind::Query { .. } | Kind::Reduce(_) => {
                let (steps, result) = self.naming(|| self.worked_out(node));
                if steps.is_empty() { result } else { quote!({ #steps #result }) }
            }
            Kind::Integer { value, tokens, arithmetic } => self.literal(*value, tokens, *arithmetic),
            Kind::Infinity { negative, arithmetic } => {
                self.infinity(*negative, self.types.result(*arithmetic).as_ref())
            }
            Kind::Admit { operand, .. } if self.types.is_foreign(node) => self.value(operand),
            Kind::Admit { arithmetic, operand } => self.admit(node, *arithmetic, operand),
            Kind::Shift { .. } | Kind::Negate { .. } | Kind::Binary { .. } | Kind::Compound { .. } => {
                self.foreign_operator(node).unwrap_or_else(|| self.operator(node))
            }
            Kind::Compare { token, left, right, mode, .. } => {
                self.comparison(&token.to_token_stream(), left, right, *mode)
            }
            Kind::Clamp { side, bound, value } => {
                let (ty, bound, value) = (self.types.of(node), self.value(bound), self.value(value));
                let extreme = self.extreme_function(opposite(*side), &ty);
                // Of equal floats, a clamp keeps its value.
                if ty.int().is_some() { quote!(#extreme(#bound, #value)) } else { quote!(#extreme(#value, #bound)) }
            }
            Kind::Pick { value: operand, .. } | Kind::Offer(operand) => self.value(operand),
            Kind::Block { .. } => Self::in_turn([node], &|block| self.result(block)),
            Kind::If { .. } | Kind::Match { .. } | Kind::For { .. } | Kind::Candidates(_) => self.result(node),
        };
        let is_for_clarity = matches!(node.kind, Kind::Shift { arithmetic: Arithmetic::Rust, .. })
            || matches!(
                node.form(),
                Some(Form::BitAnd | Form::BitOr | Form::BitXor | Form::And | Form::Shift | Form::Other)
            );
        if node.grouped && is_for_clarity { quote!((#code)) } else { sealed(code) }
    }

    pub(super) fn replacement(&self, node: &Node) -> Option<TokenStream> {
        self.hoisted.borrow().iter().rfind(|(replaced, _)| std::ptr::eq(*replaced, node)).map(|(_, code)| code.clone())
    }

    fn host(&self, host: &Host) -> TokenStream {
        let is_macro = matches!(host.form, Form::Macro | Form::Diverges);
        fill_holes(host.template.clone(), &|hole| {
            let (part, first) = (&host.holes[hole], &host.holes[0]);
            let value = match (&host.form, hole) {
                (Form::Index | Form::Field | Form::Method(_) | Form::Call, 0) if self.is_borrowed(part) => {
                    part.to_token_stream()
                }
                (Form::And | Form::Or, 1) => self.given(first, host.form == Form::And, part, || self.value(part)),
                _ => self.value(part),
            };
            if is_macro { unsealed(value) } else { value }
        })
    }

    fn comparison(&self, relation: &TokenStream, left: &Node, right: &Node, mode: Comparison) -> TokenStream {
        let is_foreign = |side: &Node| side.origin.is_some_and(|table| self.types.cell(table).int().is_none());
        let is_exact = mode == Comparison::Exact;
        if is_exact && !is_foreign(left) && !is_foreign(right) {
            return self.exact(left).compare(relation, &self.exact(right));
        }
        let side = |side: &Node, other: &Node| match side.kind {
            _ if is_exact => self.value(side.unconverted()),
            Kind::Infinity { negative, .. } => self.infinity(negative, Some(self.types.of(other).peeled())),
            _ if mode == Comparison::WithInfinity && self.types.of(side) != Ty::Unknown => self.number(side),
            _ => self.value(side),
        };
        let (left, right) = (side(left, right), side(right, left));
        quote!(#left #relation #right)
    }

    /// The statements of a block whose value is that of `node`.
    pub(super) fn result(&self, node: &Node) -> TokenStream {
        self.branches(node, &|tail| self.using(tail, |value| value))
    }

    /// Keeps the branches, blocks and loops of `node`, and hands what they lead to to `tail`.
    pub(super) fn branches(&self, node: &Node, tail: Tail) -> TokenStream {
        self.branches_after(node, tail, None)
    }

    /// As [`Self::branches`], but on a way back it also keeps the sources of each variable.
    pub(super) fn branches_after(&self, node: &Node, tail: Tail, rerun: Option<Rerun>) -> TokenStream {
        match node.form().is_some() || self.replacement(node).is_some() {
            true => tail(node),
            false => self.noting_early(rerun, [node], || self.branches_of(node, tail, rerun)),
        }
    }

    fn branches_of(&self, node: &Node, tail: Tail, rerun: Option<Rerun>) -> TokenStream {
        let inner = |node: &Node| self.branches_after(node, tail, rerun);
        match &node.kind {
            Kind::Block { statements, tail: end } => {
                let each = |(at, statement): (usize, &Statement)| {
                    let last = end.is_none() && at + 1 == statements.len();
                    rerun
                        .map_or_else(|| self.statement(statement, last), |it| self.rerun_statement(it, statement, last))
                };
                let (written, end): (Vec<_>, _) =
                    (statements.iter().enumerate().map(each).collect(), end.as_deref().map(inner));
                statements.iter().zip(written).rfold(end.unwrap_or_default(), |rest, (statement, code)| match statement
                {
                    Statement::Let { pattern, value, .. } => {
                        self.hold(rerun, &pattern.bindings, value.as_ref(), quote!(#code #rest))
                    }
                    _ => quote!(#code #rest),
                })
            }
            Kind::If { condition, then, otherwise } => {
                let arm = |arm: &Node, truth: bool| self.given(condition, truth, arm, || inner(arm));
                let (test, then) = (self.value(condition), self.hold_tested(rerun, condition, arm(then, true)));
                let otherwise = otherwise.as_deref().map(|it| arm(it, false)).filter(|otherwise| !otherwise.is_empty());
                control::branch(&test, &then, otherwise, Span::call_site())
            }
            Kind::Match { scrutinee, arms } => {
                let body = |body: &Node| {
                    let own = arms.iter().filter(|arm| std::ptr::eq(&arm.body, body));
                    own.fold(inner(body), |code, arm| {
                        let code = arm.guard.iter().fold(code, |code, guard| self.hold_tested(rerun, guard, code));
                        self.hold(rerun, &arm.pattern.bindings, Some(scrutinee), code)
                    })
                };
                control::choice(&self.value(scrutinee), arms, &|guard| self.value(guard), &body, Span::call_site())
            }
            Kind::For { label, pattern, items, body } => {
                if let Some(total) = rerun.is_none().then(|| self.sped_up(node, tail)).flatten() {
                    return total;
                }
                let body = self.in_rounds(node, || self.hold(rerun, &pattern.bindings, Some(items), inner(body)));
                let (search, items) = self
                    .rounds_from_winner(node)
                    .unwrap_or_else(|| (TokenStream::new(), self.exact_items(items, node)));
                let pattern = &pattern.syntax;
                quote!(#search #label for #pattern in #items { #body })
            }
            Kind::Candidates(candidates) => Self::in_turn(candidates, &inner),
            _ => tail(node),
        }
    }

    /// The statements for each of `nodes`, with those of a block kept in braces so that its variables stay its own.
    pub(super) fn in_turn<'n>(nodes: impl IntoIterator<Item = &'n Node>, lower: Tail) -> TokenStream {
        let each = |node: &Node| match lower(node) {
            code if matches!(node.kind, Kind::Block { .. }) => quote!({ #code }),
            code => code,
        };
        nodes.into_iter().map(each).collect()
    }

    /// A statement. The `last` of its block may be that block's value.
    pub(super) fn statement(&self, statement: &Statement, last: bool) -> TokenStream {
        match statement {
            Statement::Item(item) => item.clone(),
            Statement::Expression { node, semicolon: None } if last => self.using(node, |value| value),
            Statement::Expression { node, semicolon: None } if node.form().is_none() => self.using(node, unsealed),
            Statement::Expression { node, .. } => self.using(node, |value| quote!(#value;)),
            Statement::Let { attributes, pattern, value, otherwise, .. } => {
                let pattern = self.types.pattern(pattern);
                let otherwise = otherwise.as_ref().map(|block| self.result(block)).map(|block| quote!(else { #block }));
                match value {
                    Some(value) => self.using(value, |value| quote!(#(#attributes)* let #pattern = #value #otherwise;)),
                    None => quote!(#(#attributes)* let #pattern;),
                }
            }
        }
    }

    /// Gives the value of `node` to `user`, after the loops of its reducers as statements of their own.
    pub(super) fn using(&self, node: &Node, user: impl FnOnce(TokenStream) -> TokenStream) -> TokenStream {
        let write = || {
            let (steps, used) = (self.hoist(node), user(self.value(node)));
            quote!(#steps #used)
        };
        scoped(&self.hoisted, || self.naming(write))
    }

    fn hoist(&self, node: &Node) -> TokenStream {
        let certain = match &node.kind {
            _ if arithmetic_of(node).is_some_and(|arithmetic| self.is_whole(arithmetic)) => Vec::new(),
            _ if self.replacement(node).is_some() => Vec::new(),
            Kind::Reduce(reduce) if !self.needs_steps(reduce) => match reduce.reducer {
                Reducer::Any | Reducer::All => Vec::new(),
                _ => node.offers(),
            },
            Kind::Reduce(_) | Kind::Query { .. } => {
                let (steps, result) = self.worked_out(node);
                self.hoisted.borrow_mut().push((node, sealed(result)));
                return steps;
            }
            Kind::Admit { .. } | Kind::Negate { .. } | Kind::Binary { .. } | Kind::Clamp { .. } | Kind::Pick { .. } => {
                node.operands()
            }
            Kind::Host(Host { form: Form::Method(_) | Form::Let(_) | Form::Aggregate, holes, .. }) => {
                holes.iter().take(1).collect()
            }
            Kind::Host(Host { form: Form::Call, holes, .. }) if holes[0].form() == Some(&Form::Path) => {
                holes[1..].iter().take(1).collect()
            }
            Kind::If { condition: first, .. } | Kind::Match { scrutinee: first, .. } => vec![&**first],
            _ => Vec::new(),
        };
        // Where there may be effects, only what runs first can move.
        let movable = if self.in_answer.get() || (certain.len() > 1 && self.has_effect(node)) { 1 } else { usize::MAX };
        certain.into_iter().take(movable).map(|operand| self.hoist(operand)).collect()
    }

    /// The statements that a reducer or a query needs, and its value after them.
    fn worked_out(&self, node: &Node) -> (TokenStream, TokenStream) {
        match &node.kind {
            Kind::Reduce(reduce) => self.reduce(node, reduce),
            Kind::Query { table, query, subscripts } => self.query(*table, *query, subscripts),
            _ => (TokenStream::new(), self.value(node)),
        }
    }
}

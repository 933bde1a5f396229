//! Blocks, branches and `for`. Inside a reducer their tails are its candidates.

use super::Resolver;
use crate::diagnostics::Location;
use crate::ir::{Arm, Form, Kind, Node, Reducer, Statement};
use quote::ToTokens;
use syn::{Block, Expr, ExprForLoop, ExprIf, ExprMacro, ExprMatch, Pat, Stmt, StmtMacro};

impl Resolver<'_> {
    /// Resolves a block, an `if`, a `match` or a `for`, whose tails go to `reducer` if there is one.
    pub(super) fn control(&mut self, syntax: &Expr, reducer: Option<Reducer>) -> Option<Node> {
        Some(match syntax {
            Expr::Block(block) if block.label.is_none() && block.attrs.is_empty() => self.block(&block.block, reducer),
            Expr::If(branch) if branch.attrs.is_empty() => self.branch(branch, reducer),
            Expr::Match(choice) if choice.attrs.is_empty() => self.choice(choice, reducer),
            Expr::ForLoop(repeat) if repeat.attrs.iter().all(|attribute| attribute.path().is_ident("dp")) => {
                self.repeat(repeat, reducer)
            }
            _ => return None,
        })
    }

    fn tail(&mut self, syntax: &Expr, reducer: Option<Reducer>) -> Node {
        match reducer {
            Some(reducer) => self.candidate(syntax, reducer),
            None => self.expression(syntax),
        }
    }

    pub(super) fn block(&mut self, block: &Block, reducer: Option<Reducer>) -> Node {
        let location = Location::from(block.brace_token.span.join());
        self.scoped(|resolver| {
            let braced_macro;
            let (tail, statements) = match block.stmts.split_last() {
                Some((Stmt::Expr(tail, None), statements)) => (Some(tail), statements),
                Some((Stmt::Macro(tail @ StmtMacro { semi_token: None, .. }), statements)) => {
                    braced_macro = as_expression(tail);
                    (Some(&braced_macro), statements)
                }
                _ => (None, &block.stmts[..]),
            };
            let statements: Vec<Statement> = statements.iter().map(|statement| resolver.statement(statement)).collect();
            let tail = tail.map(|tail| Box::new(resolver.tail(tail, reducer)));
            if reducer.is_some() && tail.is_none() {
                resolver.check_no_lost_candidate(statements.last());
            }
            Node::over_operands(Kind::Block { statements, tail }, location)
        })
    }

    fn check_no_lost_candidate(&mut self, last: Option<&Statement>) {
        if let Some(Statement::Expression { node, semicolon: Some(semicolon) }) = last
            && !matches!(node.form(), Some(Form::Diverges | Form::Assign))
            && !matches!(node.kind, Kind::Compound { .. })
        {
            let problem = "this block gives its reducer no candidate, because it ends in `;`";
            self.diagnostics.report(*semicolon, problem, "remove the `;`");
        }
    }

    pub(super) fn statement(&mut self, syntax: &Stmt) -> Statement {
        match syntax {
            Stmt::Local(local) => {
                let mut value = local.init.as_ref().map(|init| self.expression(&init.expr));
                let diverge = local.init.as_ref().and_then(|init| init.diverge.as_ref());
                let otherwise = diverge.map(|(_, otherwise)| Box::new(self.expression(otherwise)));
                let pattern = self.bind_local(local, value.as_ref());
                if let (Some(value), [variable]) = (&mut value, &pattern.bindings[..])
                    && let Some(&table) = self.adopted.get(variable)
                {
                    (self.bindings[variable.0].origin, value.origin) = (Some(table), Some(table));
                }
                Statement::Let {
                    attributes: local.attrs.clone(),
                    keyword: local.let_token.span,
                    pattern,
                    value,
                    otherwise,
                }
            }
            Stmt::Item(item) => {
                self.bind_item(item);
                Statement::Item(item.to_token_stream())
            }
            Stmt::Expr(expression, semicolon) => Statement::Expression {
                node: self.expression(expression),
                semicolon: semicolon.map(|token| token.span),
            },
            Stmt::Macro(statement) => {
                let node = self.expression(&as_expression(statement));
                self.bind_macro(&statement.mac);
                Statement::Expression { node, semicolon: statement.semi_token.map(|token| token.span) }
            }
        }
    }

    fn branch(&mut self, branch: &ExprIf, reducer: Option<Reducer>) -> Node {
        let (condition, then) = self.scoped(|resolver| {
            (Box::new(resolver.expression(&branch.cond)), Box::new(resolver.block(&branch.then_branch, reducer)))
        });
        let otherwise = branch.else_branch.as_ref().map(|(_, otherwise)| Box::new(self.tail(otherwise, reducer)));
        let location = Location::from(branch.if_token.span).to(otherwise.as_ref().unwrap_or(&then).location);
        Node::over_operands(Kind::If { condition, then, otherwise }, location)
    }

    fn choice(&mut self, choice: &ExprMatch, reducer: Option<Reducer>) -> Node {
        let scrutinee = Box::new(self.expression(&choice.expr));
        let resolve_arm = |arm: &syn::Arm| {
            self.scoped(|resolver| {
                let (pattern, guard) = match &arm.pat {
                    Pat::Guard(guarded) => (&*guarded.pat, Some(&*guarded.guard)),
                    pattern => (pattern, None),
                };
                let pattern = resolver.pattern(pattern, Some(&scrutinee));
                let guard = guard.map(|guard| resolver.expression(guard));
                Arm { attributes: arm.attrs.clone(), pattern, guard, body: resolver.tail(&arm.body, reducer) }
            })
        };
        let arms = choice.arms.iter().map(resolve_arm).collect();
        let location = Location { start: choice.match_token.span, end: choice.brace_token.span.join() };
        Node::over_operands(Kind::Match { scrutinee, arms }, location)
    }

    fn repeat(&mut self, repeat: &ExprForLoop, reducer: Option<Reducer>) -> Node {
        let items = Box::new(self.expression(&repeat.expr));
        let source = Some(&*items).filter(|items| !items.counts_rounds());
        let (pattern, body) = self.scoped(|resolver| {
            (resolver.pattern(&repeat.pat, source), Box::new(resolver.block(&repeat.body, reducer)))
        });
        // The pattern takes apart each item, not the list of them.
        pattern.bindings.iter().for_each(|binding| self.bindings[binding.0].element = None);
        for attribute in &repeat.attrs {
            let (at, word) = (Location::of(&attribute.meta), attribute.parse_args::<syn::Ident>());
            match pattern.name() {
                _ if !word.is_ok_and(|word| word == "sublinear") => {
                    self.diagnostics.report(at, "a `for` takes no such option", "the only one is `#[dp(sublinear)]`");
                }
                Some(variable) => self.bindings[variable.0].sublinear = Some((variable, at)),
                None => self.diagnostics.report(at, "this `for` cannot be sublinear", "give it one named variable"),
            }
        }
        let location = Location::from(repeat.for_token.span).to(body.location);
        Node::over_operands(Kind::For { label: repeat.label.clone(), pattern, items, body }, location)
    }
}

fn as_expression(statement: &StmtMacro) -> Expr {
    Expr::Macro(ExprMacro { attrs: statement.attrs.clone(), mac: statement.mac.clone() })
}

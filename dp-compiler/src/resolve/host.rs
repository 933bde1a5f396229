//! Plain Rust: keeps its tokens, and resolves the expressions directly inside it.

use super::{Resolver, Site};
use crate::diagnostics::Location;
use crate::ir::{Form, Host, Kind, Node};
use crate::parse::is_compound;
use quote::ToTokens;
use syn::punctuated::Punctuated;
use syn::{BinOp, Block, Expr, Pat, RangeLimits, Stmt, Token, UnOp};

impl Resolver<'_> {
    pub(super) fn host(&mut self, syntax: &Expr) -> Node {
        let mut expression = syntax.clone();
        let mut holes = Holes { resolver: self, nodes: Vec::new() };
        let form = holes.punch(&mut expression);
        let (holes, template) = (holes.nodes, expression.into_token_stream());
        let location = Location::of_stream(template.clone());
        let changes_place = form == Form::Assign || matches!(syntax, Expr::Reference(r) if r.mutability.is_some());
        if let Some(place) =
            holes.first().filter(|place| changes_place && (form == Form::Assign || place.origin.is_none()))
        {
            self.check_assignable(place);
        }
        if self.site != Site::Answer && !self.in_closure {
            self.check_stays_in_rule(syntax);
        }
        // A guard may hold a struct literal, and the `if` that it becomes may not.
        let grouped = self.site != Site::Answer && matches!(syntax, Expr::Struct(_));
        Node { grouped, ..Node::new(Kind::Host(Host { form, template, holes }), location) }
    }

    fn check_stays_in_rule(&mut self, syntax: &Expr) {
        let (span, word) = match syntax {
            Expr::Return(exit) => (exit.return_token.span, "return"),
            Expr::Try(exit) => (exit.question_token.span, "?"),
            _ => return,
        };
        let fix = "give the case a value with a `base` or a guard, or check it before the `state`";
        self.diagnostics.report(span, format!("`{word}` cannot leave a declaration, which may run at any time"), fix);
    }
}

/// Replaces each expression directly inside another with a numbered hole.
pub(super) struct Holes<'r, 'a> {
    pub resolver: &'r mut Resolver<'a>,
    pub nodes: Vec<Node>,
}

impl Holes<'_, '_> {
    fn hole(&mut self, node: Node) -> Expr {
        let name = Host::hole(self.nodes.len(), node.location.start);
        self.nodes.push(node);
        Expr::Path(syn::ExprPath { attrs: Vec::new(), qself: None, path: name.into() })
    }

    fn punch(&mut self, expression: &mut Expr) -> Form {
        let (form, outer) = (form_of(expression), (self.resolver.scope.len(), self.resolver.in_closure));
        let opens_scope = matches!(form, Form::Closure | Form::Control);
        self.resolver.in_closure |= form == Form::Closure;
        match expression {
            Expr::Macro(call) => return self.punch_macro(&mut call.mac),
            Expr::Let(test) => {
                self.expression(&mut test.expr);
                return Form::Let(self.resolver.pattern(&test.pat, self.nodes.last()).bindings);
            }
            _ => self.parts(expression),
        }
        self.resolver.in_closure = outer.1;
        if opens_scope {
            self.resolver.scope.truncate(outer.0);
        }
        form
    }

    /// Goes through the parts in the order that they bind names. Those that must be constants stay as they are.
    fn parts(&mut self, expression: &mut Expr) {
        match expression {
            Expr::Const(_) | Expr::Continue(_) | Expr::Infer(_) | Expr::Lit(_) | Expr::Path(_) => {}
            Expr::Await(syn::ExprAwait { base: expr, .. })
            | Expr::Cast(syn::ExprCast { expr, .. })
            | Expr::Field(syn::ExprField { base: expr, .. })
            | Expr::Group(syn::ExprGroup { expr, .. })
            | Expr::Paren(syn::ExprParen { expr, .. })
            | Expr::RawAddr(syn::ExprRawAddr { expr, .. })
            | Expr::Reference(syn::ExprReference { expr, .. })
            | Expr::Repeat(syn::ExprRepeat { expr, .. })
            | Expr::Try(syn::ExprTry { expr, .. })
            | Expr::Unary(syn::ExprUnary { expr, .. }) => self.expression(expr),
            Expr::Break(syn::ExprBreak { expr, .. })
            | Expr::Return(syn::ExprReturn { expr, .. })
            | Expr::Yield(syn::ExprYield { expr, .. }) => self.optional(expr),
            Expr::Assign(syn::ExprAssign { left, right, .. })
            | Expr::Binary(syn::ExprBinary { left, right, .. })
            | Expr::Index(syn::ExprIndex { expr: left, index: right, .. }) => {
                self.expression(left);
                self.expression(right);
            }
            Expr::Range(range) => {
                self.optional(&mut range.start);
                self.optional(&mut range.end);
            }
            Expr::Array(syn::ExprArray { elems, .. }) | Expr::Tuple(syn::ExprTuple { elems, .. }) => self.list(elems),
            Expr::Call(syn::ExprCall { func: first, args, .. })
            | Expr::MethodCall(syn::ExprMethodCall { receiver: first, args, .. }) => {
                self.expression(first);
                self.list(args);
            }
            Expr::Struct(record) => {
                for field in &mut record.fields {
                    let node = self.resolver.expression(&field.expr);
                    field.colon_token = field.colon_token.or(node.read().map(|_| Default::default()));
                    let hole = self.hole(node);
                    // A shorthand field must keep its name, unless that is a table's.
                    if field.colon_token.is_some() {
                        field.expr = hole;
                    }
                }
                self.optional(&mut record.rest);
            }
            Expr::Async(syn::ExprAsync { block, .. })
            | Expr::Block(syn::ExprBlock { block, .. })
            | Expr::Loop(syn::ExprLoop { body: block, .. })
            | Expr::TryBlock(syn::ExprTryBlock { block, .. })
            | Expr::Unsafe(syn::ExprUnsafe { block, .. }) => self.block(block),
            Expr::Closure(closure) => {
                closure.inputs.iter_mut().for_each(|input| self.pattern(input));
                self.expression(&mut closure.body);
            }
            Expr::ForLoop(repeat) => {
                self.expression(&mut repeat.expr);
                self.pattern(&mut repeat.pat);
                self.block(&mut repeat.body);
            }
            Expr::While(repeat) => {
                self.expression(&mut repeat.cond);
                self.block(&mut repeat.body);
            }
            Expr::If(branch) => {
                let outer = self.resolver.scope.len();
                self.expression(&mut branch.cond);
                self.block(&mut branch.then_branch);
                self.resolver.scope.truncate(outer);
                if let Some((_, otherwise)) = &mut branch.else_branch {
                    self.expression(otherwise);
                }
            }
            Expr::Match(choice) => {
                self.expression(&mut choice.expr);
                let outer = self.resolver.scope.len();
                for arm in &mut choice.arms {
                    self.pattern(&mut arm.pat);
                    self.expression(&mut arm.body);
                    self.resolver.scope.truncate(outer);
                }
            }
            _ => self.note_mentions(expression.to_token_stream(), "this kind of expression"),
        }
    }

    pub fn expression(&mut self, expression: &mut Expr) {
        let node = self.resolver.expression(expression);
        *expression = self.hole(node);
    }

    fn optional(&mut self, expression: &mut Option<Box<Expr>>) {
        if let Some(expression) = expression {
            self.expression(expression);
        }
    }

    fn list(&mut self, expressions: &mut Punctuated<Expr, Token![,]>) {
        expressions.iter_mut().for_each(|expression| self.expression(expression));
    }

    fn block(&mut self, block: &mut Block) {
        let node = self.resolver.block(block, None);
        block.stmts = vec![Stmt::Expr(self.hole(node), None)];
    }

    pub fn pattern(&mut self, pattern: &mut Pat) {
        self.resolver.pattern(pattern, None);
        if let Pat::Guard(guarded) = pattern {
            self.expression(&mut guarded.guard);
        }
    }
}

fn form_of(expression: &Expr) -> Form {
    match expression {
        Expr::Lit(_) => Form::Literal,
        Expr::Path(_) => Form::Path,
        Expr::Field(_) => Form::Field,
        Expr::Index(_) => Form::Index,
        Expr::Reference(_) => Form::Reference,
        Expr::Cast(_) => Form::Cast,
        Expr::Unary(unary) if matches!(unary.op, UnOp::Not(_)) => Form::Not,
        Expr::Unary(_) => Form::Dereference,
        Expr::Binary(binary) => match binary.op {
            BinOp::And(_) => Form::And,
            BinOp::Or(_) => Form::Or,
            BinOp::BitAnd(_) => Form::BitAnd,
            BinOp::BitOr(_) => Form::BitOr,
            BinOp::BitXor(_) => Form::BitXor,
            BinOp::Shl(_) | BinOp::Shr(_) => Form::Shift,
            operator if is_compound(&operator) => Form::Assign,
            _ => Form::Other,
        },
        Expr::Range(range) if range.start.is_some() && range.end.is_some() => {
            Form::Range { inclusive: matches!(range.limits, RangeLimits::Closed(_)) }
        }
        Expr::Tuple(_) | Expr::Array(_) => Form::Aggregate,
        Expr::MethodCall(call) => Form::Method(call.method.to_string()),
        Expr::Call(_) => Form::Call,
        Expr::Assign(_) => Form::Assign,
        Expr::Closure(_) | Expr::Async(_) => Form::Closure,
        Expr::Block(_) | Expr::Loop(_) | Expr::While(_) | Expr::If(_) | Expr::Match(_) | Expr::ForLoop(_) => {
            Form::Control
        }
        Expr::Break(_) | Expr::Continue(_) | Expr::Return(_) => Form::Diverges,
        _ => Form::Other,
    }
}

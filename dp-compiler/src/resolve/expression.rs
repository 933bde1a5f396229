//! Sorts a Rust expression into what `dp!` gives a meaning and what it passes on.

use super::scope::Meaning;
use super::{Resolver, Site};
use crate::diagnostics::Location;
use crate::ir::{Arithmetic, Comparison, Form, Host, Kind, Node, Operator, Relation, Role};
use crate::parse::{bare_name, is_compound};
use proc_macro2::Ident;
use quote::{ToTokens, quote};
use syn::{BinOp, Expr, ExprBinary, ExprLit, ExprUnary, Lit, UnOp};

impl Resolver<'_> {
    pub(super) fn expression(&mut self, syntax: &Expr) -> Node {
        let special = match syntax {
            Expr::Paren(paren) => Some(Node { grouped: true, ..self.expression(&paren.expr) }),
            Expr::Group(group) => {
                let atomic = matches!(&*group.expr, Expr::Path(_) | Expr::Block(_) | Expr::Let(_));
                let node = self.expression(&group.expr);
                Some(Node { grouped: node.grouped || !atomic, ..node })
            }
            Expr::Lit(literal) => Self::literal(literal),
            Expr::Path(_) => bare_name(syntax).and_then(|name| self.name(name)),
            Expr::Index(_) => self.read(syntax),
            Expr::Unary(unary @ ExprUnary { op: UnOp::Neg(_), .. }) => Some(self.negation(unary)),
            Expr::Binary(binary) => self.binary(binary),
            Expr::Call(call) => self.special_call(call),
            Expr::MethodCall(call) => self.query(call).or_else(|| self.method_reducer(call)),
            _ => self.control(syntax, None),
        };
        special.unwrap_or_else(|| self.host_with_values(syntax))
    }

    /// What stands in for an expression that has been reported.
    pub(super) fn invalid(location: Location) -> Node {
        Node::new(Kind::Host(Host { form: Form::Diverges, template: quote!(()), holes: Vec::new() }), location)
    }

    fn literal(literal: &ExprLit) -> Option<Node> {
        let kind = match &literal.lit {
            Lit::Bool(value) => Kind::Bool(value.value),
            Lit::Int(integer) if integer.suffix().is_empty() => {
                let value = integer.base10_parse().ok()?;
                Kind::Integer { value, tokens: integer.to_token_stream(), arithmetic: Arithmetic::Rust }
            }
            _ => return None,
        };
        Some(Node::new(kind, literal.lit.span().into()))
    }

    pub(super) fn name(&mut self, name: &Ident) -> Option<Node> {
        let location = name.span().into();
        match self.meaning_of(name) {
            Some(Meaning::Table(table)) => Some(self.bare_table(table, name)),
            Some(Meaning::Variable(binding)) => {
                let origin = self.bindings[binding.0].origin;
                Some(self.value_of(Node { origin, ..Node::new(Kind::Variable(binding, name.clone()), location) }))
            }
            None if name == "INF" => {
                Some(Node::new(Kind::Infinity { negative: false, arithmetic: Arithmetic::Own }, location))
            }
            None => None,
        }
    }

    fn negation(&mut self, unary: &ExprUnary) -> Node {
        let (minus, operand) = (&unary.op, self.expression(&unary.expr));
        let location = Location::of(minus).to(operand.location);
        let kind = match operand.kind {
            Kind::Integer { value: value @ 1.., tokens, arithmetic } => {
                Kind::Integer { value: -value, tokens: quote!(#minus #tokens), arithmetic }
            }
            Kind::Infinity { negative, arithmetic } => Kind::Infinity { negative: !negative, arithmetic },
            // `-128_i8` is one literal: 128 alone does not fit.
            Kind::Host(Host { form: Form::Literal, template, holes }) if !operand.grouped => {
                Kind::Host(Host { form: Form::Literal, template: quote!(#minus #template), holes })
            }
            _ => Kind::Negate { operand: Box::new(operand), arithmetic: Arithmetic::Rust },
        };
        Node::over_operands(kind, location)
    }

    fn binary(&mut self, binary: &ExprBinary) -> Option<Node> {
        let (token, arithmetic) = (binary.op, Arithmetic::Rust);
        let (operator, relation) = (operator_of(token), relation_of(token));
        let shifts_literal = matches!(token, BinOp::Shl(_))
            && matches!(crate::parse::ungrouped(&binary.left), Expr::Lit(literal) if Self::literal(literal).is_some());
        if operator.is_none() && relation.is_none() && !shifts_literal {
            return None;
        }
        let (left, right) = (Box::new(self.expression(&binary.left)), Box::new(self.expression(&binary.right)));
        let location = left.location.to(right.location);
        let kind = match (operator, relation) {
            (Some(operator), _) if is_compound(&token) => {
                self.check_assignable(&left);
                Kind::Compound { operator, token, place: left, value: right, arithmetic }
            }
            (Some(operator), _) => Kind::Binary { operator, token, left, right, arithmetic },
            (_, Some(relation)) => Kind::Compare { relation, token, left, right, mode: Comparison::Rust },
            _ => Kind::Shift { literal: left, operator: token, by: right, arithmetic },
        };
        Some(Node::over_operands(kind, location))
    }

    /// Reports an assignment to a cell, or by a rule to anything but its own variables.
    pub(super) fn check_assignable(&mut self, place: &Node) {
        const PURE: &str = "a rule may run any number of times in any order, so it cannot change";
        match &place.kind {
            Kind::Host(Host { form: Form::Aggregate, holes, .. }) => holes.iter().for_each(|part| self.check_assignable(part)),
            Kind::Host(Host { form: Form::Field | Form::Index | Form::Dereference, holes, .. }) => {
                holes.iter().take(1).for_each(|whole| self.check_assignable(whole));
            }
            Kind::Read(read) => self.diagnostics.report(
                place.location,
                format!("`{}` cannot be assigned here: a cell is defined once, by a rule", read.text),
                "put the rule among the declarations, outside any loop or block; its indices already range over the table",
            ),
            Kind::Variable(binding, name) if self.site != Site::Answer && self.bindings[binding.0].role != Role::Local => {
                let fix = "compute it in the answer, or bind a variable of the rule's own with `let mut`";
                self.diagnostics.report(place.location, format!("{PURE} `{name}`"), fix);
            }
            _ => {}
        }
    }
}

fn operator_of(token: BinOp) -> Option<Operator> {
    Some(match token {
        BinOp::Add(_) | BinOp::AddAssign(_) => Operator::Add,
        BinOp::Sub(_) | BinOp::SubAssign(_) => Operator::Subtract,
        BinOp::Mul(_) | BinOp::MulAssign(_) => Operator::Multiply,
        BinOp::Div(_) | BinOp::DivAssign(_) => Operator::Divide,
        BinOp::Rem(_) | BinOp::RemAssign(_) => Operator::Remainder,
        _ => return None,
    })
}

fn relation_of(token: BinOp) -> Option<Relation> {
    Some(match token {
        BinOp::Eq(_) => Relation::Equal,
        BinOp::Ne(_) => Relation::NotEqual,
        BinOp::Lt(_) => Relation::Less,
        BinOp::Le(_) => Relation::LessOrEqual,
        BinOp::Gt(_) => Relation::Greater,
        BinOp::Ge(_) => Relation::GreaterOrEqual,
        _ => return None,
    })
}

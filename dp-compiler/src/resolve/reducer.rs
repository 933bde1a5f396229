//! The eleven names that are special when called bare.

use super::Resolver;
use super::scope::Meaning;
use crate::diagnostics::Location;
use crate::ir::{Arithmetic, Extreme, Form, Kind, Node, Reduce, Reducer};
use crate::parse::{bare_name, ungrouped};
use syn::{Expr, ExprCall, ExprMethodCall};

impl Resolver<'_> {
    pub(super) fn special_call(&mut self, call: &ExprCall) -> Option<Node> {
        let name = bare_name(&call.func)?;
        let location = Location { start: name.span(), end: call.paren_token.span.join() };
        let (reducer, word) = (Reducer::named(name), name.to_string());
        if reducer.is_none() && !["pick", "at_least", "at_most"].contains(&word.as_str()) {
            return None;
        }
        let has_loop = call.args.iter().any(|argument| matches!(argument, Expr::ForLoop(_)));
        if !has_loop && matches!(self.meaning(&word), Some(Meaning::Variable(id)) if self.bindings[id.0].callable) {
            let problem = format!("`{name}(..)` is built into `dp!`, but this function has a `{name}` of its own");
            self.diagnostics.report(name.span(), problem, format!("rename yours, or call it as `({name})(..)`"));
        }
        if let Some(reducer) = reducer {
            let candidates = call.args.iter().map(|argument| self.candidate(argument, reducer)).collect();
            let reduce = Reduce { reducer, candidates, method: None, arithmetic: Arithmetic::Own };
            return Some(Node::over_operands(Kind::Reduce(reduce), location));
        }
        if call.args.len() != 2 {
            let first = if word == "pick" { "label" } else { "bound" };
            let fix = format!("write `{name}({first}, value)`");
            self.diagnostics.report(location, format!("`{name}` takes two arguments"), fix);
            return Some(Self::invalid(location));
        }
        let (first, value) = (Box::new(self.expression(&call.args[0])), Box::new(self.expression(&call.args[1])));
        let kind = match word.as_str() {
            "pick" => Kind::Pick { label: first, value },
            "at_least" => Kind::Clamp { side: Extreme::Least, bound: first, value },
            _ => Kind::Clamp { side: Extreme::Greatest, bound: first, value },
        };
        Some(Node::over_operands(kind, location))
    }

    /// `a.min(b)` or `a.max(b)`. Whether it is a reducer depends on its position, which is not known yet.
    pub(super) fn method_reducer(&mut self, call: &ExprMethodCall) -> Option<Node> {
        let reducer = Reducer::named(&call.method).filter(|reducer| matches!(reducer, Reducer::Extreme(_)))?;
        if call.args.len() != 1 || call.turbofish.is_some() {
            return None;
        }
        let candidates = vec![self.expression(&call.receiver).offered(), self.expression(&call.args[0]).offered()];
        let location = Location { start: candidates[0].location.start, end: call.paren_token.span.join() };
        let reduce = Reduce { reducer, candidates, method: Some(call.method.clone()), arithmetic: Arithmetic::Rust };
        Some(Node::new(Kind::Reduce(reduce), location))
    }

    /// An argument of `reducer`, or a tail inside one.
    pub(super) fn candidate(&mut self, syntax: &Expr, reducer: Reducer) -> Node {
        let syntax = ungrouped(syntax);
        if let Some(control) = self.control(syntax, Some(reducer)) {
            return control;
        }
        let node = self.expression(syntax);
        let location = node.location;
        match node.kind {
            Kind::Reduce(inner) if inner.reducer == reducer && inner.method.is_none() => {
                Node::over_operands(Kind::Candidates(inner.candidates), location)
            }
            _ if node.form() == Some(&Form::Diverges) => node,
            _ if matches!(syntax, Expr::Tuple(unit) if unit.elems.is_empty()) => node,
            Kind::Pick { .. } => node.offered(),
            _ if matches!(reducer, Reducer::Label(_)) => {
                let problem = "`argmin` and `argmax` give the winner's label, and this candidate has none";
                self.diagnostics.report(location, problem, "write `pick(label, value)`");
                Self::invalid(location)
            }
            _ => node.offered(),
        }
    }
}

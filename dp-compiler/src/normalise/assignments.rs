//! Replaces each mutable variable by the values that it takes, and a loop that accumulates into one by a reducer. So
//! `let mut best = a; for k in r { if t[k] < best { best = t[k]; } } best` is `min(a, for k in r { t[k] })`.

use super::cells::Cells;
use super::types::may_coerce;
use super::{Rules, each_node, with_fresh_variables};
use crate::ir::*;

/// A clause stays as it is unless all its assignments go.
pub fn to_values(Rules { function, table, clauses }: Rules) {
    for clause in clauses {
        let declared = clause.value.descendants().flat_map(Node::bindings);
        let variables: Vec<BindingId> = declared.filter(|&variable| function[variable].mutable).collect();
        let mut changed = [clause.clone()];
        for &variable in variables.iter().rev() {
            each_node(&mut changed, &mut |block| {
                let assigned = Assigned { cells: Cells { function, table }, variable };
                if let Some(mut shadowed) = assigned.shadowed(block) {
                    shadowed.rewrite(&mut |part| tell_versions_apart(function, variable, part));
                    *block = shadowed;
                }
            });
        }
        let [Clause { value, .. }] = changed;
        if !variables.is_empty() && function.is_transparent(&value) {
            // A path must not take the strategy of a reducer's loop for the loop that is written.
            clause.value = with_fresh_variables(function, value);
        }
    }
}

#[derive(Clone, Copy)]
struct Assigned<'f> {
    cells: Cells<'f>,
    variable: BindingId,
}

impl Assigned<'_> {
    /// If the block declares the variable, the same with a new `let` for each statement that changes it.
    fn shadowed(self, block: &Node) -> Option<Node> {
        let Kind::Block { statements, tail } = &block.kind else { return None };
        let (_, first) = statements.iter().filter_map(Statement::definition).find(|&(it, _)| it == self.variable)?;
        let may_be_borrowed = |part: &Node| {
            matches!(part.form(), Some(Form::Reference | Form::Method(_) | Form::Field | Form::Index | Form::Call))
                && self.is(part.children()[0])
        };
        // Any type may take a cell with `+=`.
        let is_number = first.origin == Some(self.cells.table)
            || matches!(first.kind, Kind::Integer { .. } | Kind::Host(Host { form: Form::Literal, .. }));
        let is_compound = |part: &Node| matches!(&part.kind, Kind::Compound { place, .. } if self.is(place));
        (!block.descendants().any(|part| may_be_borrowed(part) || (is_compound(part) && !is_number))).then_some(())?;
        // Such a variable may start as the `MAX` that no input may be.
        let table = &self.cells.function[self.cells.table];
        (first.origin.is_some() || !(table.has_infinities && table.may_hold_integers())).then_some(())?;
        let statements = statements.iter().map(|statement| self.statement(statement)).collect::<Option<_>>()?;
        let shadowed = Node { kind: Kind::Block { statements, tail: tail.clone() }, ..block.clone() };
        (!self.changes_in(&shadowed)).then_some(shadowed)
    }

    fn is(self, node: &Node) -> bool {
        node.bare().variable() == Some(self.variable)
    }

    fn changes_in(self, node: &Node) -> bool {
        let is_assignment =
            |part: &Node| matches!(part.kind, Kind::Compound { .. }) || part.form() == Some(&Form::Assign);
        node.descendants().any(|part| is_assignment(part) && part.children()[0].mentions(self.variable))
    }

    fn statement(self, statement: &Statement) -> Option<Statement> {
        let value = match (statement, statement.definition()) {
            (Statement::Expression { node, .. }, _) if self.changes_in(node) => self.after(node)?,
            (_, Some((variable, first))) if variable == self.variable => self.given(first),
            _ => return Some(statement.clone()),
        };
        let name = &self.cells.function[self.variable].name;
        Some(Statement::binding(syn::parse_quote!(#name), vec![self.variable], value))
    }

    /// A value with the variable's type, which is a table's value if the variable is.
    fn given(self, value: &Node) -> Node {
        let (function, mut value) = (self.cells.function, value.clone());
        for tail in value.tails_mut().into_iter().filter(|tail| !tail.diverges()) {
            let origin = tail.origin.or(function[self.variable].origin);
            let typed = if function.has_own_type(tail) && !may_coerce(function, self.variable) {
                tail.take()
            } else {
                tail.take().typed_as(self.variable)
            };
            *tail = Node { origin, ..typed };
        }
        value
    }

    /// The variable's value after a statement.
    fn after(self, statement: &Node) -> Option<Node> {
        let Binding { name, origin, .. } = &self.cells.function[self.variable];
        let before =
            Node { origin: *origin, ..Node::new(Kind::Variable(self.variable, name.clone()), statement.location) };
        Some(match &statement.kind {
            Kind::Host(host) if host.is_plain_assignment() && self.is(&host.holes[0]) => self.given(&host.holes[1]),
            &Kind::Compound { operator, token, ref place, ref value, arithmetic }
                if self.is(place)
                    && arithmetic == self.cells.arithmetic()
                    && self.cells.function[self.cells.table].holds_primitives() =>
            {
                let (left, right) = (Box::new(before.admitted(arithmetic)), value.clone());
                let sum = Node::new(Kind::Binary { operator, token, left, right, arithmetic }, statement.location);
                Node { origin: Some(self.cells.table), ..sum }
            }
            Kind::If { condition, then, otherwise } => {
                let otherwise = otherwise.as_ref().map_or(Some(before), |otherwise| self.after(otherwise))?;
                (**condition).clone().branch(self.after(then)?, Some(otherwise))
            }
            Kind::Block { statements, tail } => {
                let tail = tail.as_deref().map(|node| Statement::Expression { node: node.clone(), semicolon: None });
                let each = statements.iter().chain(&tail).map(|statement| self.statement(statement));
                let mut statements: Vec<Statement> = each.collect::<Option<_>>()?;
                let last = statements.pop_if(|last| last.definition().is_some_and(|(it, _)| it == self.variable));
                last.and_then(|last| Some(last.definition()?.1.clone())).unwrap_or(before).after(statements)
            }
            Kind::For { label: None, pattern, items, body } if !items.mentions(self.variable) => {
                let mut reducer = None;
                let body = Box::new(self.candidates(&self.cells.converted(&self.after(body)?)?, &mut reducer)?);
                let rounds = Kind::For { label: None, pattern: pattern.clone(), items: items.clone(), body };
                let first = self.cells.admitted(&before).offered();
                self.cells.reduced(reducer?, [first, Node::over_operands(rounds, statement.location)])
            }
            _ => return None,
        })
    }

    /// What the value of a round adds to the variable, always by one `reducer`.
    fn candidates(self, value: &Node, reducer: &mut Option<Reducer>) -> Option<Node> {
        let (is_free, location) = (|node: &Node| !node.mentions(self.variable), value.location);
        let is_float = self.cells.function[self.cells.table].class == CellClass::Float;
        let (taken_by, mut parts): (_, Vec<Node>) = match &value.kind {
            _ if self.is(value) => return Some(Node::nothing(location)),
            Kind::If { condition, then, otherwise: Some(otherwise) } if is_free(condition) => {
                let otherwise = if self.is(otherwise) { None } else { Some(self.candidates(otherwise, reducer)?) };
                return Some((**condition).clone().branch(self.candidates(then, reducer)?, otherwise));
            }
            Kind::Block { statements, tail: Some(tail) }
                if statements.iter().flat_map(Statement::nodes).all(is_free) =>
            {
                let is_reset = value.bindings().contains(&self.variable);
                return Some(self.candidates(tail, reducer).filter(|_| !is_reset)?.after(statements.clone()));
            }
            Kind::Reduce(Reduce { reducer: taken_by @ (Reducer::Extreme(_) | Reducer::Sum), candidates, .. }) => {
                (*taken_by, candidates.clone())
            }
            Kind::Binary { operator: Operator::Add, .. } => {
                (Reducer::Sum, value.children().into_iter().cloned().map(Node::offered).collect())
            }
            _ => return None,
        };
        let own = parts.iter().position(|part| matches!(&part.kind, Kind::Offer(offer) if self.is(offer)))?;
        parts.remove(own);
        // The sign of a float's zero depends on the order of candidates, and on the 0.0 that a sum starts with.
        let is_exact = !is_float || (own == 0 && taken_by != Reducer::Sum);
        (is_exact && parts.iter().all(is_free) && *reducer.get_or_insert(taken_by) == taken_by).then_some(())?;
        Some(if parts.len() == 1 { parts.remove(0) } else { Node::over_operands(Kind::Candidates(parts), location) })
    }
}

/// Gives each of a block's `let`s of `variable` a variable of its own. The blocks inside have had their turn.
fn tell_versions_apart(function: &mut Function, variable: BindingId, block: &mut Node) {
    let Kind::Block { statements, .. } = &mut block.kind else { return };
    let mut earlier = std::mem::take(statements);
    while let Some(mut statement) = earlier.pop() {
        if let Statement::Let { pattern, .. } = &mut statement
            && pattern.bindings == [variable]
        {
            let version = BindingId(function.bindings.len());
            function.bindings.push(Binding { mutable: false, ..function[variable].clone() });
            function.bindings[variable.0].has_witness = true;
            pattern.bindings = vec![version];
            block.rename(&[(variable, version)].into());
        }
        block.prepend([statement]);
    }
}

//! The *live* parts of a rule: those whose value changes as the cells settle.

use super::direction::Directions;
use crate::diagnostics::Location;
use crate::ir::*;

pub struct Live {
    /// The tables that are settling.
    pub tables: Directions,
    /// For each binding, the end that it moves towards, if `let` binds it to a live value.
    names: Vec<Option<Extreme>>,
}

impl Node {
    /// `any` and `||` take the greatest of their operands, and `all` and `&&` the least.
    pub fn logic(&self) -> Option<Extreme> {
        match &self.kind {
            Kind::Reduce(Reduce { reducer: Reducer::Any, .. }) | Kind::Host(Host { form: Form::Or, .. }) => {
                Some(Extreme::Greatest)
            }
            Kind::Reduce(Reduce { reducer: Reducer::All, .. }) | Kind::Host(Host { form: Form::And, .. }) => {
                Some(Extreme::Least)
            }
            _ => None,
        }
    }
}

/// The children whose values make up that of `node`.
fn operands(node: &Node) -> Vec<&Node> {
    match &node.kind {
        Kind::Reduce(Reduce { arithmetic: Arithmetic::Rust, .. }) => Vec::new(),
        _ if node.logic().is_some() => node.children(),
        _ => node.operands(),
    }
}

/// The name and the value of each `let name = value;` of a block, where the name is a table's value for good.
fn namings<'f>(function: &Function, node: &'f Node) -> Vec<(BindingId, &'f Node)> {
    let Kind::Block { statements, .. } = &node.kind else { return Vec::new() };
    let naming = |statement: &'f Statement| {
        let Statement::Let { pattern, value: Some(value), otherwise: None, .. } = statement else { return None };
        let &[name] = &pattern.bindings[..] else { return None };
        (function[name].origin.is_some() && !function[name].mutable).then_some((name, value))
    };
    statements.iter().filter_map(naming).collect()
}

impl Live {
    pub fn new(function: &Function, tables: &[TableId], directions: &Directions) -> Self {
        let mut live = Self { tables: directions.only(tables), names: vec![None; function.bindings.len()] };
        let mut values = vec![None; function.bindings.len()];
        for &table in tables {
            for node in function[table].nodes().flat_map(Node::descendants) {
                namings(function, node).into_iter().for_each(|(name, value)| values[name.0] = Some(value));
            }
        }
        // Names are numbered as they are bound, so each comes after those that its value uses.
        for (name, value) in values.into_iter().enumerate() {
            live.names[name] = value.and_then(|value| live.side(value));
        }
        live
    }

    pub fn holds(&self, node: &Node) -> bool {
        self.side(node).is_some()
    }

    /// The end that a live value moves towards, going by its first live operand.
    pub fn side(&self, node: &Node) -> Option<Extreme> {
        let opposite = |side| if side == Extreme::Least { Extreme::Greatest } else { Extreme::Least };
        match &node.kind {
            Kind::Read(read) if self.tables.of(read.table).is_some() => self.tables.of(read.table),
            Kind::Variable(name, _) => self.names[name.0],
            Kind::Negate { operand, .. } => self.side(operand).map(opposite),
            Kind::Binary { operator: Operator::Subtract | Operator::Divide, left, right, .. } => {
                self.side(left).or_else(|| self.side(right).map(opposite))
            }
            Kind::Block { .. } => node.children().into_iter().rev().find_map(|child| self.side(child)),
            _ => node.children().into_iter().find_map(|child| self.side(child)),
        }
    }

    /// Each live value in a table's rules that stands outside a value position, with its text.
    pub fn misplaced(&self, function: &Function, table: TableId) -> Vec<(Location, String)> {
        let mut misplaced = Vec::new();
        for clause in &function[table].clauses {
            let mut positions = vec![&clause.value];
            let mut next = 0;
            while let Some(&node) = positions.get(next) {
                positions.extend(operands(node));
                positions.extend(namings(function, node).into_iter().map(|(_, value)| value));
                next += 1;
            }
            for node in clause.nodes().flat_map(Node::descendants) {
                let text = match &node.kind {
                    Kind::Read(read) if self.tables.of(read.table).is_some() => read.text.clone(),
                    Kind::Variable(binding, name) if self.names[binding.0].is_some() => name.to_string(),
                    _ => continue,
                };
                if !positions.iter().any(|&position| std::ptr::eq(position, node)) {
                    misplaced.push((node.location, text));
                }
            }
        }
        misplaced
    }
}

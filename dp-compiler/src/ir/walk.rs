//! Ways through the expression tree: children, descendants, value positions and candidates.

use super::*;
use std::collections::BTreeMap;

/// Lists a node's children, by shared or by mutable reference, in the order that they are written.
macro_rules! children {
    ($name:ident, $tails:ident, $nodes:ident, $iter:ident, $as_deref:ident $(, $mutable:tt)?) => {
        impl Node {
            pub fn $name(&$($mutable)? self) -> Vec<&$($mutable)? Node> {
                match &$($mutable)? self.kind {
                    Kind::Integer { .. } | Kind::Bool(_) | Kind::Infinity { .. } | Kind::Variable(..) | Kind::Decline => Vec::new(),
                    Kind::Planned(Planned::Integer(place)) => vec![place],
                    Kind::Planned(Planned::Within(_, parts)) => parts.$iter().collect(),
                    Kind::Planned(_) => Vec::new(),
                    Kind::Host(Host { holes: nodes, .. })
                    | Kind::Read(Read { subscripts: nodes, .. })
                    | Kind::Query { subscripts: nodes, .. }
                    | Kind::Candidates(nodes)
                    | Kind::Reduce(Reduce { candidates: nodes, .. }) => nodes.$iter().collect(),
                    Kind::Admit { operand, .. } | Kind::Negate { operand, .. } | Kind::Offer(operand) => vec![operand],
                    Kind::Shift { literal: first, by: second, .. }
                    | Kind::Binary { left: first, right: second, .. }
                    | Kind::Compound { place: first, value: second, .. }
                    | Kind::Compare { left: first, right: second, .. }
                    | Kind::Clamp { bound: first, value: second, .. }
                    | Kind::Pick { label: first, value: second }
                    | Kind::For { items: first, body: second, .. } => vec![first, second],
                    Kind::If { condition, then, otherwise: None } => vec![condition, then],
                    Kind::If { condition, then, otherwise: Some(otherwise) } => vec![condition, then, otherwise],
                    Kind::Match { scrutinee, arms } => {
                        let mut children = vec![&$($mutable)? **scrutinee];
                        for Arm { guard, body, .. } in arms {
                            children.extend(guard);
                            children.push(body);
                        }
                        children
                    }
                    Kind::Block { statements, tail } => {
                        let mut children = Vec::new();
                        for statement in statements {
                            children.extend(statement.$nodes());
                        }
                        children.extend(tail.$as_deref());
                        children
                    }
                }
            }

            /// The nodes that give it its value, out of any branches and blocks.
            pub fn $tails(&$($mutable)? self) -> Vec<&$($mutable)? Node> {
                if !matches!(self.kind, Kind::If { .. } | Kind::Match { .. } | Kind::Block { .. }) {
                    return vec![self];
                }
                let branches: Vec<*const Node> = self.operands().into_iter().map(std::ptr::from_ref).collect();
                let is_branch = |child: &&$($mutable)? Node| branches.contains(&std::ptr::from_ref(*child));
                self.$name().into_iter().filter(is_branch).flat_map(Node::$tails).collect()
            }
        }

        impl Statement {
            pub fn $nodes(&$($mutable)? self) -> Vec<&$($mutable)? Node> {
                match self {
                    Self::Let { value, otherwise, .. } => {
                        let mut nodes = Vec::new();
                        nodes.extend(value);
                        nodes.extend(otherwise.$as_deref());
                        nodes
                    }
                    Self::Expression { node, .. } => vec![node],
                    Self::Item(_) => Vec::new(),
                }
            }
        }
    };
}

children!(children, tails, nodes, iter, as_deref);
children!(children_mut, tails_mut, nodes_mut, iter_mut, as_deref_mut, mut);

impl Node {
    /// The node and all below it, parents first.
    pub fn descendants(&self) -> impl Iterator<Item = &Node> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            let node = pending.pop()?;
            pending.extend(node.children().into_iter().rev());
            Some(node)
        })
    }

    pub fn variables(&self) -> impl Iterator<Item = BindingId> {
        self.descendants().filter_map(Self::variable)
    }

    /// Lets `change` have the node and all below it, children first.
    pub fn rewrite(&mut self, change: &mut dyn FnMut(&mut Self)) {
        self.children_mut().into_iter().for_each(|child| child.rewrite(change));
        change(self);
    }

    /// Whether no table's value goes into it.
    pub fn is_input(&self, bindings: &[Binding]) -> bool {
        self.descendants().all(|part| match part.kind {
            Kind::Variable(binding, _) => bindings[binding.0].is_input,
            _ => !matches!(part.kind, Kind::Read(_) | Kind::Query { .. } | Kind::Infinity { .. }),
        })
    }

    /// The variables that this node itself binds to a value.
    pub fn bindings(&self) -> Vec<BindingId> {
        let mut bound = Vec::new();
        match &self.kind {
            Kind::Host(Host { form: Form::Let(bindings), .. })
            | Kind::For { pattern: Pattern { bindings, .. }, .. } => {
                bound.extend(bindings);
            }
            Kind::Match { arms, .. } => arms.iter().for_each(|arm| bound.extend(&arm.pattern.bindings)),
            Kind::Block { statements, .. } => {
                for statement in statements {
                    if let Statement::Let { pattern, .. } = statement {
                        bound.extend(&pattern.bindings);
                    }
                }
            }
            _ => {}
        }
        bound
    }

    pub fn mentions(&self, binding: BindingId) -> bool {
        self.variables().any(|variable| variable == binding)
    }

    /// How many of its first children it evaluates whenever it is evaluated.
    pub fn certain_children(&self) -> usize {
        let jumps =
            |node: &&Node| node.descendants().any(|part| matches!(part.form(), Some(Form::Diverges | Form::Macro)));
        match &self.kind {
            Kind::If { .. }
            | Kind::Match { .. }
            | Kind::For { .. }
            | Kind::Host(Host { form: Form::And | Form::Or, .. }) => 1,
            Kind::Reduce(Reduce { reducer: Reducer::Any | Reducer::All, .. }) => 1,
            // A label is only computed for `picks`.
            Kind::Host(Host { form: Form::Closure | Form::Control | Form::Macro | Form::Diverges, .. })
            | Kind::Pick { .. } => 0,
            Kind::Block { .. } => self.children().iter().position(jumps).map_or(usize::MAX, |first| first + 1),
            _ => usize::MAX,
        }
    }

    /// The children that can only be numbers or compared, and so pass no borrow on.
    pub fn numeric_operands(&self) -> Vec<&Node> {
        match &self.kind {
            Kind::Admit { .. } | Kind::Binary { .. } | Kind::Negate { .. } | Kind::Compare { .. } => self.children(),
            Kind::Host(Host { form: Form::Cast | Form::Shift | Form::BitAnd | Form::BitOr | Form::BitXor, .. }) => {
                self.children()
            }
            Kind::Host(Host { form: Form::Index, .. }) | Kind::Shift { .. } => self.children().split_off(1),
            _ => Vec::new(),
        }
    }

    /// Puts a value in place of each use of a variable.
    pub fn replace(&mut self, variable: BindingId, value: &Self) {
        self.rewrite(&mut |part| {
            if part.variable() == Some(variable) {
                *part = Self { origin: value.origin.or(part.origin), ..value.clone().parenthesised() };
            }
        });
    }

    /// Replaces variables by others of the same name, where they are bound and where they are used.
    pub fn rename(&mut self, new: &BTreeMap<BindingId, BindingId>) {
        self.rewrite(&mut |part| part.ids_mut().into_iter().for_each(|id| *id = new.get(id).copied().unwrap_or(*id)));
    }

    fn ids_mut(&mut self) -> Vec<&mut BindingId> {
        match &mut self.kind {
            Kind::Variable(binding, _) => vec![binding],
            Kind::Host(Host { form: Form::Let(bindings), .. })
            | Kind::For { pattern: Pattern { bindings, .. }, .. } => bindings.iter_mut().collect(),
            Kind::Match { arms, .. } => arms.iter_mut().flat_map(|arm| &mut arm.pattern.bindings).collect(),
            Kind::Block { statements, .. } => (statements.iter_mut())
                .flat_map(|statement| {
                    if let Statement::Let { pattern, .. } = statement { &mut pattern.bindings[..] } else { &mut [] }
                })
                .collect(),
            _ => Vec::new(),
        }
    }

    /// The children that are value positions if this node is one.
    pub fn operands(&self) -> Vec<&Node> {
        match &self.kind {
            Kind::Admit { .. } | Kind::Negate { .. } | Kind::Binary { .. } | Kind::Offer(_) | Kind::Clamp { .. } => {
                self.children()
            }
            Kind::Reduce(Reduce { reducer: Reducer::Label(_), .. }) => (self.offers().into_iter())
                .filter_map(|offer| match &offer.kind {
                    Kind::Pick { label, .. } => Some(&**label),
                    _ => None,
                })
                .collect(),
            Kind::Reduce(_) | Kind::Candidates(_) => self.children(),
            Kind::Pick { value: operand, .. } | Kind::For { body: operand, .. } => vec![operand],
            Kind::If { .. } => self.children().split_off(1),
            Kind::Match { arms, .. } => arms.iter().map(|arm| &arm.body).collect(),
            Kind::Block { tail, .. } => tail.as_deref().into_iter().collect(),
            _ => Vec::new(),
        }
    }

    /// The node and every value position under it.
    pub fn value_positions(&self) -> Vec<&Node> {
        let mut positions = vec![self];
        let mut next = 0;
        while let Some(&node) = positions.get(next) {
            positions.extend(node.operands());
            next += 1;
        }
        positions
    }

    /// The candidates of a reducer, out of their loops and branches.
    pub fn offers(&self) -> Vec<&Node> {
        let parts = match &self.kind {
            Kind::Offer(candidate) => return vec![candidate],
            Kind::Reduce(_) => self.children(),
            _ => self.operands(),
        };
        let mut offers = Vec::new();
        for part in parts {
            offers.extend(part.offers());
        }
        offers
    }
}

/// Whether the node itself, and not only one like it, is one of `nodes`.
pub fn is_among(nodes: &[&Node], node: &Node) -> bool {
    nodes.iter().any(|&other| std::ptr::eq(other, node))
}

//! Ways through the expression tree: children, descendants, value positions and candidates.

use super::*;

/// Lists a node's children, by shared or by mutable reference, in the order that they are written.
macro_rules! children {
    ($name:ident, $nodes:ident, $iter:ident, $as_deref:ident $(, $mutable:tt)?) => {
        impl Node {
            pub fn $name(&$($mutable)? self) -> Vec<&$($mutable)? Node> {
                match &$($mutable)? self.kind {
                    Kind::Integer { .. } | Kind::Bool(_) | Kind::Infinity { .. } | Kind::Variable(..) => Vec::new(),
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

children!(children, nodes, iter, as_deref);
children!(children_mut, nodes_mut, iter_mut, as_deref_mut, mut);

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
        self.descendants().filter_map(|node| match node.kind {
            Kind::Variable(binding, _) => Some(binding),
            _ => None,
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

    pub fn form(&self) -> Option<&Form> {
        match &self.kind {
            Kind::Host(host) => Some(&host.form),
            _ => None,
        }
    }

    /// Whether, as the items of a `for`, it is a range or adapts one. Reads in it steer, and flow into no value.
    pub fn counts_rounds(&self) -> bool {
        match &self.kind {
            Kind::Host(Host { form: Form::Method(_), holes, .. }) => holes[0].counts_rounds(),
            _ => matches!(self.form(), Some(Form::Range { .. })),
        }
    }

    /// The node under any conversions.
    pub fn unconverted(&self) -> &Self {
        match &self.kind {
            Kind::Admit { operand, .. } => operand.unconverted(),
            _ => self,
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

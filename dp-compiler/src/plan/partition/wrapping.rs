//! Whether a kernel may compute wrapping and be judged afterwards. A wrapped value must never reach the user's Rust, nor
//! decide whether any of it runs.

use crate::ir::*;

pub struct Wrapping<'a> {
    /// The tables whose arithmetic would wrap.
    pub tables: &'a [TableId],
    /// Whether a read may give a cell that the kernel has just stored.
    pub is_fresh: &'a dyn Fn(&Node) -> bool,
    /// The variables that may hold a wrapped value.
    pub tainted: Vec<BindingId>,
}

impl Wrapping<'_> {
    pub fn taints(&self, node: &Node) -> bool {
        node.descendants().any(|part| match &part.kind {
            Kind::Admit { arithmetic, .. }
            | Kind::Negate { arithmetic, .. }
            | Kind::Binary { arithmetic, .. }
            | Kind::Reduce(Reduce { reducer: Reducer::Sum | Reducer::Product, arithmetic, .. }) => {
                self.is_ours(*arithmetic)
            }
            Kind::Variable(binding, _) => self.tainted.contains(binding),
            _ => (self.is_fresh)(part),
        })
    }

    fn is_ours(&self, arithmetic: Arithmetic) -> bool {
        matches!(arithmetic, Arithmetic::Table(table) if self.tables.contains(&table))
    }

    /// `steered` says whether a wrapped value may decide that the node runs.
    pub fn is_harmless(&mut self, node: &Node, mut steered: bool) -> bool {
        let (takes_wrapped, may_panic) = match &node.kind {
            Kind::Host(Host { form: Form::And | Form::Or | Form::Not | Form::Typed, .. }) => (true, false),
            Kind::Host(Host { form: Form::Literal | Form::Path | Form::Cast, .. }) => (false, false),
            Kind::Planned(Planned::Walk(_) | Planned::Truth(_) | Planned::NextRound(_)) => return true,
            Kind::Host(_) | Kind::Planned(_) | Kind::Read(_) | Kind::Match { .. } => (false, true),
            Kind::For { items, .. } if self.taints(items) => return false,
            Kind::Binary { arithmetic, .. } | Kind::Negate { arithmetic, .. } | Kind::Shift { arithmetic, .. } => {
                (self.is_ours(*arithmetic), *arithmetic == Arithmetic::Rust)
            }
            Kind::Block { statements, .. } => {
                for statement in statements {
                    if let Statement::Let { pattern, value: Some(value), .. } = statement
                        && self.taints(value)
                    {
                        self.tainted.extend(&pattern.bindings);
                    }
                }
                (true, false)
            }
            _ => (true, false),
        };
        let children = node.children();
        if (steered && may_panic) || (!takes_wrapped && children.iter().any(|child| self.taints(child))) {
            return false;
        }
        let steers = matches!(node.form(), Some(Form::And | Form::Or))
            || matches!(node.kind, Kind::If { .. } | Kind::Reduce(Reduce { reducer: Reducer::Any | Reducer::All, .. }));
        let is_branch = matches!(node.kind, Kind::If { .. });
        steered |= steers && !is_branch && self.taints(node);
        children.into_iter().enumerate().all(|(position, child)| {
            let harmless = self.is_harmless(child, steered);
            steered |= is_branch && position == 0 && self.taints(child);
            harmless
        })
    }
}

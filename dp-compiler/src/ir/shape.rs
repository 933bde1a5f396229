//! Questions about what one node is.

use super::*;

/// The range of a `for`, through any `.rev()`.
#[derive(Clone, Copy)]
pub struct Rounds<'n> {
    /// Without the `.rev()`.
    pub range: &'n Node,
    pub first: &'n Node,
    pub end: &'n Node,
    pub inclusive: bool,
    pub is_reversed: bool,
}

impl Node {
    pub fn form(&self) -> Option<&Form> {
        if let Kind::Host(host) = &self.kind { Some(&host.form) } else { None }
    }

    pub fn is_one(&self) -> bool {
        matches!(self.kind, Kind::Integer { value: 1, .. })
    }

    pub fn variable(&self) -> Option<BindingId> {
        if let Kind::Variable(binding, _) = self.kind { Some(binding) } else { None }
    }

    pub fn read(&self) -> Option<&Read> {
        if let Kind::Read(read) = &self.kind { Some(read) } else { None }
    }

    pub fn loop_pattern(&self) -> Option<&Pattern> {
        if let Kind::For { pattern, .. } = &self.kind { Some(pattern) } else { None }
    }

    /// The table that it reads or asks about.
    pub fn table(&self) -> Option<TableId> {
        if let Kind::Read(Read { table, .. }) | Kind::Query { table, .. } = self.kind { Some(table) } else { None }
    }

    /// The operands of `a + b + c` or its like, however they are grouped.
    pub fn chain(&self, wanted: Operator, within: Arithmetic) -> Vec<&Self> {
        match &self.kind {
            Kind::Binary { operator, arithmetic, .. } if (*operator, *arithmetic) == (wanted, within) => {
                self.children().into_iter().flat_map(|operand| operand.chain(wanted, within)).collect()
            }
            _ => vec![self],
        }
    }

    pub fn arithmetic(&self) -> Option<Arithmetic> {
        match &self.kind {
            Kind::Integer { arithmetic, .. }
            | Kind::Infinity { arithmetic, .. }
            | Kind::Admit { arithmetic, .. }
            | Kind::Shift { arithmetic, .. }
            | Kind::Negate { arithmetic, .. }
            | Kind::Binary { arithmetic, .. }
            | Kind::Reduce(Reduce { arithmetic, .. }) => Some(*arithmetic),
            _ => None,
        }
    }

    /// The receiver and the arguments, if it calls the method `name`.
    pub fn method(&self, name: &str) -> Option<&[Self]> {
        let Kind::Host(Host { form: Form::Method(called), holes, .. }) = &self.kind else { return None };
        (called == name).then_some(holes)
    }

    pub fn tuple(&self) -> Option<&[Self]> {
        self.aggregate('(')
    }

    pub fn array(&self) -> Option<&[Self]> {
        self.aggregate('[')
    }

    fn aggregate(&self, bracket: char) -> Option<&[Self]> {
        let Kind::Host(Host { form: Form::Aggregate, holes, template }) = &self.kind else { return None };
        template.to_string().starts_with(bracket).then_some(holes)
    }

    /// The text of plain Rust that holds no expression, such as a path or `continue`, without spaces.
    pub fn keyword(&self) -> Option<String> {
        let Kind::Host(host) = &self.kind else { return None };
        host.holes.is_empty().then(|| host.template.to_string().replace(' ', ""))
    }

    /// Whether it is a block with an item or a macro, which may declare any name.
    pub fn may_shadow(&self) -> bool {
        matches!(&self.kind, Kind::Block { statements, .. } if statements.iter().any(Statement::may_declare_anything))
    }

    pub fn rounds(&self) -> Option<Rounds<'_>> {
        match (self.form()?, &self.children()[..]) {
            (&Form::Range { inclusive }, &[first, end]) => {
                Some(Rounds { range: self, first, end, inclusive, is_reversed: false })
            }
            _ => self.method("rev")?[0].rounds().map(|rounds| Rounds { is_reversed: !rounds.is_reversed, ..rounds }),
        }
    }

    /// What the items of a `for` come from, under any `&`, `.iter()` and `.copied()`, and whether they are borrowed.
    pub fn iterated(&self) -> (&Self, bool) {
        let node = self.bare();
        let inner = || node.children()[0].iterated();
        match node.form() {
            Some(Form::Reference) => (inner().0, true),
            Some(Form::Method(name)) if name == "iter" => (inner().0, true),
            Some(Form::Method(name)) if name == "copied" || name == "cloned" => (inner().0, false),
            Some(Form::Method(name)) if name == "into_iter" => inner(),
            _ => (node, false),
        }
    }

    /// The range that a `for` goes over or adapts.
    pub fn range_of_rounds(&self) -> Option<&Self> {
        let Kind::For { items, .. } = &self.kind else { return None };
        let mut node = &**items;
        while let Some(Form::Method(_)) = node.form() {
            node = node.children()[0];
        }
        node.rounds().map(|_| node)
    }

    /// Whether, as the items of a `for`, it is a range or adapts one. Reads in it steer, and flow into no value.
    pub fn counts_rounds(&self) -> bool {
        match &self.kind {
            Kind::Host(Host { form: Form::Method(_), holes, .. }) => holes[0].counts_rounds(),
            _ => matches!(self.form(), Some(Form::Range { .. })),
        }
    }

    /// Whether it names a place, out of which a value could not be moved.
    pub fn is_place(&self) -> bool {
        matches!(self.kind, Kind::Variable(..) | Kind::Planned(Planned::Place(_)))
            || matches!(self.form(), Some(Form::Index | Form::Field | Form::Dereference))
    }

    /// Whether it is sure to be a `bool`.
    pub fn is_condition(&self) -> bool {
        matches!(self.kind, Kind::Compare { .. } | Kind::Bool(_))
            || matches!(self.form(), Some(Form::And | Form::Or | Form::Matches))
    }

    /// Whether, as a condition, it has a `let`.
    pub fn binds(&self) -> bool {
        self.descendants().any(|part| matches!(part.form(), Some(Form::Let(_))))
    }

    /// Whether it ends in a jump or a panic, and so has no value.
    pub fn diverges(&self) -> bool {
        match &self.kind {
            Kind::Block { .. } => self.children().last().is_some_and(|last| last.diverges()),
            Kind::If { otherwise: Some(_), .. } | Kind::Match { .. } => self.operands().into_iter().all(Self::diverges),
            _ => self.form() == Some(&Form::Diverges),
        }
    }

    /// The label of a loop or a block, or the one after a `break` or a `continue`.
    pub fn label(&self) -> Option<syn::Lifetime> {
        match &self.kind {
            Kind::For { label, .. } => Some(label.as_ref()?.name.clone()),
            Kind::Host(Host { template, .. }) => {
                syn::parse2(template.clone().into_iter().skip(self.diverges().into()).take(2).collect()).ok()
            }
            _ => None,
        }
    }

    /// The jumps that leave it, for a loop or a block around it.
    pub fn jumps_out(&self) -> Vec<&Self> {
        let mut jumps: Vec<_> = self.children().into_iter().flat_map(Self::jumps_out).collect();
        match (&self.kind, self.form()) {
            (_, Some(Form::Closure)) => jumps.clear(),
            (Kind::For { .. }, _) | (_, Some(Form::Control)) => {
                jumps.retain(|jump| jump.label().is_some_and(|label| Some(label) != self.label()));
            }
            (_, Some(Form::Diverges)) if !self.panics() => jumps.push(self),
            _ => {}
        }
        jumps
    }

    /// Whether it is `panic!` or its like, perhaps in braces.
    pub fn panics(&self) -> bool {
        let Some(Self { kind: Kind::Host(host), .. }) = self.sole() else { return false };
        host.form == Form::Diverges && syn::parse2::<syn::Macro>(host.template.clone()).is_ok()
    }

    /// The node, or all that stands between its braces, with or without a `;`.
    pub fn sole(&self) -> Option<&Self> {
        let Kind::Block { statements, tail } = &self.kind else { return Some(self) };
        match (&statements[..], tail.as_deref()) {
            ([], Some(only)) | ([Statement::Expression { node: only, .. }], None) => only.sole(),
            _ => None,
        }
    }

    /// The node out of any braces that hold nothing else.
    pub fn unbraced(&self) -> &Self {
        match &self.kind {
            Kind::Block { statements, tail: Some(tail) } if statements.is_empty() => tail.unbraced(),
            _ => self,
        }
    }

    /// The node under any conversions.
    pub fn unconverted(&self) -> &Self {
        if let Kind::Admit { operand, .. } = &self.kind { operand.unconverted() } else { self }
    }

    /// The node under any conversions and pinned types.
    pub fn bare(&self) -> &Self {
        let node = self.unconverted();
        if node.form() == Some(&Form::Typed) { node.children()[0].bare() } else { node }
    }
}

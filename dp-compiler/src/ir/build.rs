//! Nodes that the compiler writes itself.

use super::*;
use proc_macro2::TokenStream;
use quote::quote;
use syn::parse_quote;

impl Node {
    pub fn new(kind: Kind, location: Location) -> Self {
        Self { kind, location, origin: None, grouped: false }
    }

    /// Moves the node out, and leaves a dummy.
    pub fn take(&mut self) -> Self {
        std::mem::replace(self, Self::new(Kind::Bool(false), self.location))
    }

    pub fn integer(value: i128, arithmetic: Arithmetic, location: Location) -> Self {
        let literal = proc_macro2::Literal::i128_unsuffixed(value);
        Self::new(Kind::Integer { value, tokens: quote!(#literal), arithmetic }, location)
    }

    /// `{}`.
    pub fn nothing(location: Location) -> Self {
        Self::new(Kind::Block { statements: Vec::new(), tail: None }, location)
    }

    /// A node that is a table's value if one of its operands is.
    pub fn over_operands(kind: Kind, location: Location) -> Self {
        let node = Self::new(kind, location);
        Self { origin: node.operands().into_iter().find_map(|operand| operand.origin), ..node }
    }

    /// The node, fit to stand inside any other.
    pub fn parenthesised(self) -> Self {
        Self { grouped: !matches!(self.kind, Kind::Variable(..)), ..self }
    }

    /// Plain Rust around `holes`, whose places `template` is given.
    pub fn host<const N: usize>(
        form: Form,
        holes: [Self; N],
        template: impl FnOnce([Ident; N]) -> TokenStream,
    ) -> Self {
        let location = holes[0].location.to(holes[N - 1].location);
        let template = template(std::array::from_fn(|hole| Host::hole(hole, location.start)));
        Self::new(Kind::Host(Host { form, template, holes: holes.into() }), location)
    }

    /// The node converted as it enters an arithmetic.
    pub fn admitted(self, arithmetic: Arithmetic) -> Self {
        let (location, origin) = (self.location, self.origin);
        Self { origin, ..Self::new(Kind::Admit { arithmetic, operand: Box::new(self) }, location) }
    }

    /// The node as a reducer's candidate.
    pub fn offered(self) -> Self {
        let location = self.location;
        Self::over_operands(Kind::Offer(Box::new(self)), location)
    }

    pub fn borrowed(self) -> Self {
        Self::host(Form::Reference, [self.parenthesised()], |[place]| quote!(&#place))
    }

    /// The node, which must have the type `annotation`.
    pub fn typed(self, annotation: &Type) -> Self {
        let span = self.location.start;
        Self::host(Form::Typed, [self], |[value]| code!(span => ::core::convert::identity::<#annotation>(#value)))
    }

    /// The node, which must have the type of a variable in the rule as it is written.
    pub fn typed_as(self, variable: BindingId) -> Self {
        let (span, witness) = (self.location.start, variable.witness());
        Self::host(Form::Typed, [self], |[value]| code!(span => #witness.alike(#value)))
    }

    pub fn and(self, right: Self) -> Self {
        let sides = [self.parenthesised(), right.parenthesised()];
        Self::host(Form::And, sides, |[left, right]| quote!(#left && #right))
    }

    pub fn or(self, right: Self) -> Self {
        let sides = [self.parenthesised(), right.parenthesised()];
        Self::host(Form::Or, sides, |[left, right]| quote!(#left || #right))
    }

    /// The opposite condition.
    pub fn negated(mut self) -> Self {
        match &mut self.kind {
            Kind::Host(Host { form: Form::Not, holes, .. }) if holes[0].is_condition() => holes[0].take(),
            Kind::Compare { relation, left, right, mode, .. }
                if *mode == Comparison::Exact || matches!(relation, Relation::Equal | Relation::NotEqual) =>
            {
                left.take().compared(relation.opposite(), right.take(), *mode)
            }
            _ => Self::host(Form::Not, [self.parenthesised()], |[condition]| quote!(!#condition)),
        }
    }

    pub fn compared(self, relation: Relation, right: Self, mode: Comparison) -> Self {
        let token = relation.token();
        let (location, [left, right]) = (self.location, [self, right].map(|side| Box::new(side.parenthesised())));
        Self::new(Kind::Compare { relation, token, left, right, mode }, location)
    }

    pub fn applied(self, operator: Operator, right: Self, arithmetic: Arithmetic) -> Self {
        let symbol = operator.symbol();
        let token = parse_quote!(#symbol);
        let (location, [left, right]) = (self.location, [self, right].map(Box::new));
        Self::over_operands(Kind::Binary { operator, token, left, right, arithmetic }, location)
    }

    /// `if self { then } else { otherwise }`.
    pub fn branch(self, then: Self, otherwise: Option<Self>) -> Self {
        let (location, condition, then) = (then.location, Box::new(self), Box::new(then));
        Self::over_operands(Kind::If { condition, then, otherwise: otherwise.map(Box::new) }, location)
    }

    /// Puts statements at the start of a block.
    pub fn prepend(&mut self, first: impl IntoIterator<Item = Statement>) {
        if let Kind::Block { statements, .. } = &mut self.kind {
            statements.splice(..0, first);
        }
    }

    /// The node after some statements.
    pub fn after(self, statements: Vec<Statement>) -> Self {
        let location = self.location;
        if statements.is_empty() {
            self
        } else {
            Self::over_operands(Kind::Block { statements, tail: Some(Box::new(self)) }, location)
        }
    }
}

impl Statement {
    /// `let pattern = value;`.
    pub fn binding(syntax: syn::Pat, bindings: Vec<BindingId>, value: Node) -> Self {
        let (pattern, keyword) = (Pattern { syntax: Box::new(syntax), bindings }, proc_macro2::Span::mixed_site());
        Self::Let { attributes: Vec::new(), keyword, pattern, value: Some(value), otherwise: None }
    }

    /// A *check* evaluates something only because it may fault.
    pub fn check(value: Node) -> Self {
        Self::binding(parse_quote!(_), Vec::new(), value)
    }
}

impl BindingId {
    /// The variable of generated code that ties the copies of this one's value to one type.
    pub fn witness(self) -> Ident {
        Ident::new(&format!("__dp_type_{}", self.0), proc_macro2::Span::mixed_site())
    }
}

impl TableId {
    /// The variable of generated code that holds the value after the table's `soft`.
    pub fn degrees(self) -> Ident {
        Ident::new(&format!("__dp_degrees_{}", self.0), proc_macro2::Span::mixed_site())
    }
}

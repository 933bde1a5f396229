//! Parts of a rule that change one of its variables. Such a part must run once and in its turn, so whatever else needs
//! its value or its sources works on copies.

use super::*;

/// The variable in which a place lies.
fn root(place: &Node) -> Option<BindingId> {
    match place.form() {
        Some(Form::Index | Form::Field | Form::Dereference | Form::Method(_)) => root(place.children()[0]),
        _ => place.variable(),
    }
}

pub fn is_bound_in(node: &Node, variable: BindingId) -> bool {
    node.descendants().any(|part| part.bindings().contains(&variable))
}

impl Teacher<'_> {
    /// The variables of its rule that a node may change, and that outlive it.
    fn changed(&self, node: &Node) -> Vec<&Ident> {
        let may_lend = |variable: &BindingId| {
            let is_number = matches!(self.types.variable(*variable), Ty::Int(_) | Ty::Open { .. } | Ty::Float(_));
            self.function[*variable].mutable && !is_number
        };
        let of_part = |part: &Node| -> Vec<BindingId> {
            let children = part.children().into_iter();
            match &part.kind {
                Kind::Compound { place, .. } => root(place).into_iter().collect(),
                Kind::Host(Host { form: Form::Assign, holes, .. }) => {
                    holes[0].descendants().filter_map(root).filter(|&it| self.function[it].mutable).collect()
                }
                Kind::Host(Host { form: Form::Reference, template, .. }) if words(template).contains("mut") => {
                    children.filter_map(root).collect()
                }
                Kind::Host(Host { form: Form::Method(name), .. }) if name != "len" => {
                    children.take(1).filter_map(root).filter(may_lend).collect()
                }
                Kind::Host(Host { form: Form::Call | Form::Macro, .. }) => {
                    children.filter_map(Node::variable).filter(may_lend).collect()
                }
                _ => Vec::new(),
            }
        };
        let changed: BTreeSet<BindingId> = node.descendants().flat_map(of_part).collect();
        let outlives =
            |&variable: &BindingId| self.function[variable].role == Role::Local && !is_bound_in(node, variable);
        changed.into_iter().filter(outlives).map(|variable| &self.function[variable].name).collect()
    }

    pub(super) fn has_effect(&self, node: &Node) -> bool {
        !self.changed(node).is_empty()
    }

    /// A block that runs `code`, which comes from `node`, and leaves the variables as they were.
    pub(super) fn on_copies(&self, node: &Node, code: TokenStream) -> TokenStream {
        let names = self.changed(node);
        if names.is_empty() || code.is_empty() { code } else { quote!({ #(let mut #names = #names.clone();)* #code }) }
    }

    /// The same for statements that precede the real run, and so must leave any jump to that.
    pub(super) fn as_trial(&self, node: &Node, code: TokenStream) -> TokenStream {
        if code.is_empty() || !self.has_effect(node) {
            return code;
        }
        let labels: BTreeSet<_> = node.jumps_out().into_iter().map(Node::label).collect();
        let catch = |code, label: Option<syn::Lifetime>| {
            let label = label.into_iter();
            quote!(#(#label:)* for _ in 0..1 { #code })
        };
        self.on_copies(node, labels.into_iter().fold(code, catch))
    }

    /// As [`Self::using`], without the node's effects.
    pub(super) fn peeking(&self, node: &Node, user: impl FnOnce(TokenStream) -> TokenStream) -> TokenStream {
        match self.has_effect(node) {
            true => user(sealed(self.on_copies(node, self.using(node, |value| value)))),
            false => self.using(node, user),
        }
    }

    /// The statements that run a node, if it has an effect or may jump.
    pub(super) fn effects_alone(&self, node: &Node) -> TokenStream {
        if self.has_effect(node) || !node.jumps_out().is_empty() {
            self.using(node, |value| quote!(let _ = #value;))
        } else {
            TokenStream::new()
        }
    }

    /// Runs a node for its effects, and then `later` on the variables as they were before.
    pub(super) fn running_first(&self, node: &Node, later: impl FnOnce() -> TokenStream) -> TokenStream {
        let names = self.changed(node);
        if names.is_empty() {
            return [self.effects_alone(node), later()].into_iter().collect();
        }
        self.naming(|| {
            let saved: Vec<_> = names.iter().map(|name| self.local(&format!("{name}_before"))).collect();
            let (run, later) = (self.effects_alone(node), later());
            quote!(#(let #saved = #names.clone();)* #run { #(let mut #names = #saved;)* #later })
        })
    }

    /// The code of `work`, which may repeat `subscripts`, after a name for each if one has an effect.
    pub(super) fn with_named(&self, subscripts: &[Node], work: impl FnOnce() -> TokenStream) -> TokenStream {
        if !subscripts.iter().any(|subscript| self.has_effect(subscript)) {
            return work();
        }
        let name = |subscript: &Node| {
            let (name, value) = (self.local("at"), self.value(subscript));
            self.hoisted.borrow_mut().push((subscript, quote!(#name)));
            let whole = self.types.of(subscript).int().map(|int| Exact::operand(quote!(#name), int));
            self.pinned.borrow_mut().extend(whole.map(|whole| (std::ptr::from_ref(subscript), whole)));
            quote!(let #name = #value;)
        };
        let write = || {
            let (names, code): (TokenStream, _) = (subscripts.iter().map(name).collect(), work());
            quote!({ #names #code })
        };
        scoped(&self.pinned, || scoped(&self.hoisted, || self.naming(write)))
    }
}

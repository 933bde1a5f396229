//! A listed dimension, such as `[s: Phase in [Free, Hold]]`, is a range of positions. Its name stands for a
//! [`Form::Listed`] around the position, and each subscript is a [`Form::Position`] around a value.

use super::*;
use crate::diagnostics::tidy;
use quote::{format_ident, quote};

#[derive(Clone)]
pub struct List {
    /// The index of the first dimension that lists these values.
    pub id: BindingId,
    pub item_type: Type,
    pub items: Vec<Node>,
    /// Whether they are spelt as integers, so that a subscript is a whole number.
    pub holds_integers: bool,
}

impl List {
    pub fn all(tables: &[Table]) -> impl Iterator<Item = &Self> {
        tables.iter().flat_map(|table| &table.dimensions).filter_map(|dimension| dimension.list.as_ref())
    }

    /// The value at a position.
    pub fn item(&self, position: Node) -> Node {
        let list = format_ident!("list_{}", self.id.0);
        Node::host(Form::Listed(self.id), [position], |[position]| quote!(#list[#position]))
    }

    /// The position of a value, which is out of range if that is not listed.
    pub fn position(&self, value: Node) -> Node {
        let list = format_ident!("list_{}", self.id.0);
        Node::host(Form::Position(self.id), [value], |[value]| quote!(#list.position(#value)))
    }

    /// The position of the item that a pattern spells.
    pub fn position_of_pattern(&self, pattern: &impl ToTokens) -> Option<usize> {
        self.items.iter().position(|item| item.is_pattern() && tidy(item) == tidy(pattern))
    }

    /// How messages name the items.
    pub fn names(&self) -> Vec<String> {
        let name = |item: &Node| match item.keyword().filter(|_| item.form() == Some(&Form::Path)) {
            Some(path) => path.rsplit("::").next().unwrap_or_default().into(),
            None => tidy(item),
        };
        self.items.iter().map(name).collect()
    }
}

impl Dimension {
    /// How messages name its indices. Empty where they are numbers.
    pub fn names(&self) -> Vec<String> {
        match self.extent {
            Extent::Bool => vec!["false".into(), "true".into()],
            _ => self.list.iter().flat_map(List::names).collect(),
        }
    }
}

impl Node {
    /// Whether it is made of literals and constants, as a pattern could be.
    pub fn is_pattern(&self) -> bool {
        self.is_built_from(&|name, _| name.to_string().starts_with(char::is_uppercase))
    }

    fn is_built_from(&self, allows: &dyn Fn(&Ident, Option<BindingId>) -> bool) -> bool {
        match &self.bare().kind {
            Kind::Integer { .. } | Kind::Bool(_) | Kind::Host(Host { form: Form::Literal, .. }) => true,
            Kind::Variable(binding, name) => allows(name, Some(*binding)),
            Kind::Host(Host { form: Form::Path, template, .. }) => {
                matches!(template.clone().into_iter().last(), Some(proc_macro2::TokenTree::Ident(name)) if allows(&name, None))
            }
            Kind::Host(Host { form: Form::Aggregate | Form::Call, holes, .. }) => {
                let is_variant = self.bare().form() != Some(&Form::Call) || holes[0].is_pattern();
                is_variant && holes.iter().all(|part| part.is_built_from(allows))
            }
            _ => false,
        }
    }

    /// Whether their spelling shows that both have one value throughout the call.
    pub fn is_same_item(&self, other: &Self, bindings: &[Binding]) -> bool {
        let is_fixed = |_: &Ident, variable: Option<BindingId>| variable.is_none_or(|it| !bindings[it.0].mutable);
        self.is_built_from(&is_fixed) && tidy(self) == tidy(other) && self.variables().eq(other.variables())
    }
}

impl Function {
    pub fn list(&self, id: BindingId) -> &List {
        List::all(&self.tables).find(|list| list.id == id).expect("a list is named after its dimension")
    }

    /// The list and the position, if the node is the name of a listed index.
    pub fn listed<'n>(&self, node: &'n Node) -> Option<(&List, &'n Node)> {
        let Kind::Host(Host { form: Form::Listed(id), holes, .. }) = &node.bare().kind else { return None };
        Some((self.list(*id), &holes[0]))
    }

    /// Makes the node a whole number or a comparison of them, if it looks up a value whose position the spelling shows.
    pub fn drop_lookup(&self, node: &mut Node) {
        if let Some(simpler) = self.without_lookup(node) {
            *node = Node { grouped: node.grouped, location: node.location, ..simpler };
        }
    }

    fn without_lookup(&self, node: &Node) -> Option<Node> {
        let position = |list: &List, value: &Node| match self.listed(value) {
            Some((source, position)) => (source.id == list.id).then(|| position.clone().admitted(Arithmetic::Index)),
            None => (list.items.iter().position(|item| item.is_same_item(value, &self.bindings)))
                .map(|position| Node::integer(position as i128, Arithmetic::Index, value.location)),
        };
        Some(match &node.kind {
            Kind::Admit { operand, .. } => {
                let &Form::Position(id) = operand.form()? else { return None };
                position(self.list(id), operand.children()[0])?
            }
            Kind::Compare { relation: relation @ (Relation::Equal | Relation::NotEqual), left, right, .. } => {
                let (list, _) = self.listed(left).or(self.listed(right))?;
                position(list, left)?.compared(*relation, position(list, right)?, Comparison::Exact)
            }
            _ => return None,
        })
    }

    /// Whether a sentinel may have to know which value a read had that is not in this list.
    pub fn tells_unlisted_apart(&self, id: BindingId) -> bool {
        let is_lookup = |node: &Node| node.form() == Some(&Form::Position(id));
        let sentinels = self.tables.iter().flat_map(|table| &table.sentinels).flat_map(Clause::nodes);
        sentinels.flat_map(Node::descendants).any(|node| is_lookup(node) || node.form() == Some(&Form::Listed(id)))
            && self.nodes().flat_map(Node::descendants).any(is_lookup)
    }
}

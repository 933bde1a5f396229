//! The elements of sequences through which a stream depends on its cell. They let it be computed in bulk.

use super::Builder;
use crate::analyse::affine::Affine;
use crate::ir::*;
use crate::parse::type_word;
use syn::{GenericArgument, PathArguments, Type};

/// A read `sequence[index + offset]`, which for a run of cells is a window of the sequence.
#[derive(Clone)]
pub struct Window {
    /// Its position among the descendants of the stream's node.
    pub position: usize,
    pub axis: usize,
    pub offset: i128,
}

#[derive(Clone)]
pub struct Windows {
    /// Whether the runs of cells are diagonals. Otherwise they are rows.
    pub along_diagonals: bool,
    pub each: Vec<Window>,
}

/// Finds them in the rules of a table of two dimensions.
#[derive(Clone, Copy)]
pub struct Elements<'f> {
    pub function: &'f Function,
    pub table: TableId,
}

impl<'f> Builder<'f> {
    pub(super) fn elements(&self) -> Elements<'f> {
        Elements { function: self.function, table: self.table }
    }
}

impl Elements<'_> {
    fn index(&self, axis: usize) -> BindingId {
        self.function[self.table].dimensions[axis].binding
    }

    pub fn has_locals(&self, node: &Node) -> bool {
        node.variables().any(|variable| self.function[variable].role == Role::Local)
    }

    /// The sequence and the offset, if the node is `sequence[index + offset]` with the index of `axis`.
    pub(super) fn element<'n>(&self, node: &'n Node, axis: usize) -> Option<(&'n Node, i128)> {
        let Kind::Host(Host { form: Form::Index, holes, .. }) = &node.kind else { return None };
        let ([sequence, subscript], index) = (&holes[..], self.index(axis)) else { return None };
        let offset = Affine::of(self.function, &[], subscript)?.plus(-1, &Affine::variable(index))?.as_constant()?;
        let has_closure = sequence.descendants().any(|part| part.form() == Some(&Form::Closure));
        (self.function.is_outer_place(sequence) && !sequence.mentions(index) && !has_closure)
            .then_some((sequence, offset))
    }

    /// The type that a variable's items are spelt with, if the node is one of them.
    fn item_type(&self, node: &Node) -> Option<&Type> {
        let (Some(Form::Index), [sequence, _]) = (node.bare().form(), &node.bare().children()[..]) else {
            return None;
        };
        item_type(self.function[sequence.variable()?].annotation.as_ref()?)
    }

    /// Whether it is an element of a variable whose items are not spelt as anything that a lane holds. Only their own
    /// `==` can compare such items, so it is run along the diagonals.
    pub(super) fn is_foreign(&self, node: &Node) -> bool {
        self.item_type(node).is_some_and(|item| {
            type_word(item).is_none_or(|word| word == "str" || word.starts_with(char::is_uppercase))
        })
    }

    /// Whether a key is spelt as a byte or a character, or `stream` uses it in a subscript.
    pub(super) fn is_letter(&self, key: &Node, stream: &Node) -> bool {
        let indexings = stream.descendants().filter(|part| part.form() == Some(&Form::Index));
        let mut subscripts = indexings.flat_map(|indexing| indexing.children()[1].descendants());
        self.item_type(key).and_then(type_word).is_some_and(|word| word == "u8" || word == "char")
            || subscripts.any(|part| part.fingerprint() == key.fingerprint())
    }

    /// Diagonals where nothing else in the node varies, since they need no transposing.
    pub fn windows(&self, node: &Node, allows_diagonals: bool) -> Option<Windows> {
        let mut each = Vec::new();
        let mut reads_grid = false;
        let mut uses =
            node.variables().filter(|&variable| variable == self.index(0) || variable == self.index(1)).count();
        for (position, part) in node.descendants().enumerate() {
            for axis in 0..2 {
                let is_usize = self.function[self.table].dimensions[axis].is_usize();
                if let Some((sequence, offset)) = self.element(part, axis)
                    && is_usize
                    && self.function.may_speculate(part)
                    && !self.has_locals(part)
                    && !sequence.mentions(self.index(1))
                {
                    each.push(Window { position, axis, offset });
                    uses -= 1;
                    reads_grid |= sequence.mentions(self.index(0));
                }
            }
        }
        let along_diagonals = uses == 0 && !reads_grid && allows_diagonals;
        each.retain(|window| along_diagonals || window.axis == 1);
        (!each.is_empty()).then_some(Windows { along_diagonals, each })
    }

    /// The innermost elements through which `nodes` use the index of `axis`, unless they use it in any other way too.
    pub fn keys<'n>(&self, nodes: impl Iterator<Item = &'n Node>, axis: usize) -> Option<Vec<Node>> {
        let (index, mut keys) = (self.index(axis), Vec::new());
        let mut pending: Vec<&Node> = nodes.collect();
        while let Some(node) = pending.pop() {
            let selects = |part: &Node| part.form() == Some(&Form::Index) && part.children()[1].mentions(index);
            // An enum enters a lane only as the number that it is cast to.
            let is_cast = node.form() == Some(&Form::Cast) && self.is_foreign(node.children()[0]);
            if !node.mentions(index) {
                continue;
            } else if self.function.is_outer_place(if is_cast { node.children()[0] } else { node })
                && node.descendants().filter(|part| selects(part)).count() == 1
                && !node.mentions(self.index(1 - axis))
                && !self.has_locals(node)
                && self.function.may_speculate(node)
            {
                keys.retain(|key: &Node| key.fingerprint() != node.fingerprint());
                keys.push(node.clone());
            } else if matches!(node.kind, Kind::Variable(..)) {
                return None;
            } else {
                pending.extend(node.children());
            }
        }
        Some(keys)
    }
}

/// `T` for `&[T]`, `[&T; N]` or `Vec<T>`.
fn item_type(sequence: &Type) -> Option<&Type> {
    fn referent(ty: &Type) -> &Type {
        match ty {
            Type::Reference(syn::TypeReference { elem, .. }) | Type::Group(syn::TypeGroup { elem, .. }) => {
                referent(elem)
            }
            _ => ty,
        }
    }
    match referent(sequence) {
        Type::Slice(syn::TypeSlice { elem, .. }) | Type::Array(syn::TypeArray { elem, .. }) => Some(referent(elem)),
        Type::Path(path) => match &path.path.segments.last().filter(|last| last.ident == "Vec")?.arguments {
            PathArguments::AngleBracketed(arguments) => match arguments.args.first()? {
                GenericArgument::Type(item) => Some(referent(item)),
                _ => None,
            },
            _ => None,
        },
        _ => None,
    }
}

//! What a type is, from how it is written: through aliases, imports and bounds.

use super::names::Meaning;
use super::{FileTypes, Ty};
use crate::study::source::extent;
use crate::study::syntax::words;
use std::collections::HashSet;
use syn::{GenericArgument, Item, PathArguments, Type};

/// An alias that nests deeper than this probably names itself.
const DEEPEST_TYPE: usize = 24;

/// The `T` of `<T>`.
pub fn first_type(arguments: &syn::AngleBracketedGenericArguments) -> Option<&Type> {
    if let GenericArgument::Type(ty) = arguments.args.first()? { Some(ty) } else { None }
}

pub fn argument_of(segment: &syn::PathSegment) -> Option<&Type> {
    if let PathArguments::AngleBracketed(arguments) = &segment.arguments { first_type(arguments) } else { None }
}

impl FileTypes {
    pub fn read(&self, ty: &Type) -> Ty {
        self.read_within(ty, DEEPEST_TYPE)
    }

    fn read_within(&self, ty: &Type, depth: usize) -> Ty {
        let inner = |ty: &Type| depth.checked_sub(1).map_or(Ty::Unknown, |depth| self.read_within(ty, depth));
        match ty {
            Type::Group(group) => inner(&group.elem),
            Type::Paren(paren) => inner(&paren.elem),
            Type::Reference(reference) => inner(&reference.elem).referenced(),
            Type::Slice(slice) => inner(&slice.elem).list(),
            Type::Array(array) => inner(&array.elem).list(),
            Type::Tuple(tuple) => Ty::Tuple(tuple.elems.iter().map(inner).collect()),
            Type::Path(path) if path.qself.is_none() => self.read_path(&path.path, &inner).unwrap_or(Ty::Unknown),
            _ => Ty::Unknown,
        }
    }

    fn read_path(&self, path: &syn::Path, inner: &dyn Fn(&Type) -> Ty) -> Option<Ty> {
        let words: Vec<String> = path.segments.iter().map(|segment| segment.ident.to_string()).collect();
        let (last, (name, modules)) = (path.segments.last()?, words.split_last()?);
        let (module, is_std) = (modules.last().map(String::as_str), ["std", "core"].contains(&words[0].as_str()));
        let meaning = match module {
            None => self.names.visible(name, &last.ident).or_else(|| self.names.only(name, None)),
            Some("Self") => self.names.visible(&words.join("::"), &last.ident),
            Some("crate" | "self" | "super") => self.names.only(name, module).or_else(|| self.names.only(name, None)),
            module => self.names.only(name, module).filter(|_| !is_std),
        };
        // An import does not stand for itself.
        let meaning = meaning.filter(|it| !matches!(it, Meaning::Import(whole) if extent(whole) == extent(path)));
        let argument = || argument_of(last).map_or(Ty::Unknown, inner);
        Some(match (meaning, name.as_str()) {
            (Some(Meaning::Alias(ty)), _) => inner(ty),
            (Some(Meaning::Own), _) => Ty::Named(words.join("::")),
            (Some(Meaning::Import(whole)), _) => {
                let arguments = &last.arguments;
                match inner(&syn::parse_quote!(#whole #arguments)) {
                    Ty::Named(full) if full.ends_with(&format!("::{name}")) => Ty::Named(words.join("::")),
                    ty => ty,
                }
            }
            (Some(Meaning::Parameter(bounds)), _) => {
                self.has_number(bounds, DEEPEST_TYPE).then(|| Ty::Number(name.clone()))?
            }
            _ if !is_std && module.is_none() && self.declares(name) => return None,
            (_, "bool") => Ty::Bool,
            (_, "char") => Ty::Char,
            (_, "str" | "String") => Ty::Text,
            (_, "Vec") => argument().vector(),
            (_, "Option") => argument().optional(),
            _ if name.starts_with(char::is_lowercase) => Ty::number(name),
            _ if is_std => last.arguments.is_none().then(|| Ty::Named(words.join("::")))?,
            _ => self.neighbours.as_ref()?.primitive(name, module)?,
        })
    }

    /// The number that an alias stands for, to a file that imports it from this one.
    fn primitive(&self, name: &str, module: Option<&str>) -> Option<Ty> {
        let Meaning::Alias(ty) = self.names.only(name, module).or_else(|| self.names.only(name, None))? else {
            return None;
        };
        Some(self.read(ty)).filter(|ty| matches!(ty, Ty::Int(_) | Ty::Float(_)))
    }

    /// Whether one of some `bounds` is `Number`, or a trait that builds on it.
    fn has_number(&self, bounds: &HashSet<String>, depth: usize) -> bool {
        bounds.iter().any(|bound| match self.item(bound) {
            Some(Item::Trait(own)) => depth > 0 && self.has_number(&words(&own.supertraits), depth / 2),
            _ => ["Number", "Signed"].contains(&bound.as_str()) && !self.declares(bound),
        })
    }
}

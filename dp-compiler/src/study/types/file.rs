//! The aliases, constants, functions and structs that a file declares.

use super::Ty;
use crate::study::syntax::{name_of, words};
use quote::ToTokens;
use std::collections::{HashMap, HashSet};
use syn::visit_mut::{self, VisitMut};
use syn::{Expr, GenericArgument, Item, Lit, PathArguments, ReturnType, Type};

/// An alias that nests deeper than this probably names itself.
const DEEPEST_TYPE: usize = 24;

/// The items of one file, whatever their module.
#[derive(Default)]
pub struct FileTypes {
    /// A name that is declared twice is `None`.
    items: HashMap<String, Option<Item>>,
    /// For each type and type parameter, the words of its bounds, its derives and the traits implemented for it.
    traits: HashMap<String, HashSet<String>>,
    /// The types of const parameters, or `None` for a name that has several.
    parameters: HashMap<String, Option<Ty>>,
}

fn first_word(ty: &impl ToTokens) -> String {
    ty.to_token_stream().into_iter().next().map(|token| token.to_string()).unwrap_or_default()
}

/// The `T` of `<T>`.
pub fn first_type(arguments: &syn::AngleBracketedGenericArguments) -> Option<&Type> {
    if let GenericArgument::Type(ty) = arguments.args.first()? { Some(ty) } else { None }
}

/// The value of arithmetic on literals.
pub fn evaluated(expression: &Expr) -> Option<i128> {
    match expression {
        Expr::Lit(syn::ExprLit { lit: Lit::Int(value), .. }) => value.base10_parse().ok(),
        Expr::Paren(inner) => evaluated(&inner.expr),
        Expr::MethodCall(call) if call.method == "pow" => {
            evaluated(&call.receiver)?.checked_pow(evaluated(call.args.first()?)?.try_into().ok()?)
        }
        Expr::Binary(syn::ExprBinary { left, op, right, .. }) => match (op, evaluated(left)?, evaluated(right)?) {
            (syn::BinOp::Add(_), a, b) => a.checked_add(b),
            (syn::BinOp::Sub(_), a, b) => a.checked_sub(b),
            (syn::BinOp::Mul(_), a, b) => a.checked_mul(b),
            _ => None,
        },
        _ => None,
    }
}

/// The last name of each path in some types, and an empty one for a type that has none to show.
#[derive(Default)]
struct TypeNames(Vec<String>);

impl VisitMut for TypeNames {
    fn visit_type_mut(&mut self, ty: &mut Type) {
        match &*ty {
            Type::Path(path) => self.0.extend(path.path.segments.last().map(|last| last.ident.to_string())),
            Type::Reference(_) | Type::Slice(_) | Type::Array(_) | Type::Tuple(_) | Type::Paren(_) => {}
            _ => self.0.push(String::new()),
        }
        visit_mut::visit_type_mut(self, ty);
    }
}

impl FileTypes {
    pub fn of(file: &mut syn::File) -> Self {
        let mut types = Self::default();
        types.visit_file_mut(file);
        types
    }

    /// Learns of a function that stands in a macro.
    pub fn add_function(&mut self, signature: &syn::Signature) {
        self.visit_item_mut(&mut syn::parse_quote!(#signature {}));
    }

    pub fn declares(&self, name: &str) -> bool {
        self.items.contains_key(name)
    }

    /// Whether the file shows that a type has a trait.
    pub fn implements(&self, ty: &Type, name: &str) -> bool {
        self.traits.get(&first_word(ty)).is_some_and(|traits| traits.contains(name))
    }

    fn note_traits(&mut self, ty: &impl ToTokens, traits: &impl ToTokens) {
        self.traits.entry(first_word(ty)).or_default().extend(words(traits));
    }

    fn item(&self, name: &str) -> Option<&Item> {
        self.items.get(name)?.as_ref()
    }

    /// The type of a constant or a function.
    pub fn value(&self, name: &str) -> Ty {
        match self.item(name) {
            _ if self.parameters.contains_key(name) => {
                self.parameters[name].clone().filter(|_| !self.declares(name)).unwrap_or(Ty::Unknown)
            }
            Some(Item::Const(item)) => self.read(&item.ty),
            Some(Item::Static(item)) => self.read(&item.ty),
            Some(Item::Fn(item)) if item.sig.generics.type_params().next().is_none() => self.callable(&item.sig.output),
            _ => Ty::Unknown,
        }
    }

    pub fn constant(&self, name: &str) -> Option<i128> {
        if let Item::Const(item) = self.item(name)? { evaluated(&item.expr) } else { None }
    }

    /// Whether the file shows that values of a type, and references to them, may go to another thread.
    pub fn may_cross_threads(&self, ty: &Type) -> bool {
        const SAFE: &str = "bool char str String Vec VecDeque Option Result Box HashMap HashSet BTreeMap BTreeSet Range \
            Error ErrorKind Table Solution";
        let (mut names, mut seen) = (TypeNames::default(), HashSet::new());
        names.visit_type_mut(&mut ty.clone());
        while let Some(name) = names.0.pop() {
            match self.item(&name) {
                _ if !seen.insert(name.clone()) => {}
                Some(item @ (Item::Struct(_) | Item::Enum(_) | Item::Type(_))) => {
                    names.visit_item_mut(&mut item.clone())
                }
                _ if matches!(syn::parse_str(&name).map(|ty| self.read(&ty)), Ok(Ty::Number(_))) => {}
                _ if !self.declares(&name)
                    && (SAFE.split(' ').any(|it| it == name) || Ty::number(&name) != Ty::Unknown) => {}
                _ => return false,
            }
        }
        true
    }

    pub fn callable(&self, output: &ReturnType) -> Ty {
        Ty::Callable(Box::new(if let ReturnType::Type(_, ty) = output { self.read(ty) } else { Ty::Unknown }))
    }

    pub fn field(&self, owner: &str, member: &syn::Member) -> Ty {
        let Some(Item::Struct(item)) = self.item(owner) else { return Ty::Unknown };
        let found = item.fields.members().zip(&item.fields).find(|(name, _)| name == member);
        found.map_or(Ty::Unknown, |(_, field)| self.read(&field.ty))
    }

    pub fn read(&self, ty: &Type) -> Ty {
        self.read_within(ty, DEEPEST_TYPE)
    }

    fn read_within(&self, ty: &Type, depth: usize) -> Ty {
        let inner = |ty: &Type| depth.checked_sub(1).map_or(Ty::Unknown, |depth| self.read_within(ty, depth));
        let path = match ty {
            Type::Group(group) => return inner(&group.elem),
            Type::Paren(paren) => return inner(&paren.elem),
            Type::Reference(reference) => return inner(&reference.elem).referenced(),
            Type::Slice(slice) => return inner(&slice.elem).list(),
            Type::Array(array) => return inner(&array.elem).list(),
            Type::Tuple(tuple) => return Ty::Tuple(tuple.elems.iter().map(inner).collect()),
            Type::Path(path) if path.qself.is_none() && path.path.segments.len() == 1 => &path.path.segments[0],
            _ => return Ty::Unknown,
        };
        let argument = || match &path.arguments {
            PathArguments::AngleBracketed(arguments) => first_type(arguments).map_or(Ty::Unknown, inner),
            _ => Ty::Unknown,
        };
        let word = path.ident.to_string();
        match (self.item(&word), word.as_str()) {
            (Some(Item::Type(alias)), _) => inner(&alias.ty),
            (Some(Item::Struct(_)), _) => Ty::Named(word),
            _ if self.declares(&word) => Ty::Unknown,
            _ if ["Number", "Signed"].iter().any(|bound| self.implements(ty, bound) && !self.declares(bound)) => {
                Ty::Number(word)
            }
            (_, "bool") => Ty::Bool,
            (_, "char") => Ty::Char,
            (_, "str" | "String") => Ty::Text,
            (_, "Vec") => argument().vector(),
            (_, "Option") => argument().optional(),
            _ => Ty::number(&word),
        }
    }
}

impl VisitMut for FileTypes {
    fn visit_type_param_mut(&mut self, parameter: &mut syn::TypeParam) {
        self.note_traits(&parameter.ident, &parameter.bounds);
    }

    fn visit_const_param_mut(&mut self, parameter: &mut syn::ConstParam) {
        let ty = Some(self.read(&parameter.ty));
        self.parameters
            .entry(parameter.ident.to_string())
            .and_modify(|known| drop(known.take_if(|known| Some(&*known) != ty.as_ref())))
            .or_insert(ty);
    }

    fn visit_predicate_type_mut(&mut self, predicate: &mut syn::PredicateType) {
        self.note_traits(&predicate.bounded_ty, &predicate.bounds);
    }

    fn visit_item_mut(&mut self, item: &mut Item) {
        visit_mut::visit_item_mut(self, item);
        match &*item {
            Item::Impl(syn::ItemImpl { trait_: Some((path, _)), self_ty, .. }) => self.note_traits(self_ty, path),
            Item::Struct(record) => record.attrs.iter().for_each(|derive| self.note_traits(&record.ident, derive)),
            _ => {}
        }
        let Some(name) = name_of(item) else { return };
        self.items.entry(name.to_string()).and_modify(|twice| *twice = None).or_insert_with(|| Some(item.clone()));
    }
}

//! The aliases, constants, functions and structs that a file declares.

use super::Ty;
use super::names::Names;
use super::written::argument_of;
use crate::parse::is_punct;
use crate::study::source::{extent, preamble};
use crate::study::syntax::{name_of, words};
use proc_macro2::{TokenStream, TokenTree};
use quote::ToTokens;
use std::collections::{HashMap, HashSet};
use syn::visit_mut::{self, VisitMut};
use syn::{Expr, Item, Lit, ReturnType, Type};

/// The items of one file, whatever their module.
#[derive(Default)]
pub struct FileTypes {
    /// A name that is declared twice is `None`.
    items: HashMap<String, Option<Item>>,
    /// For each type and type parameter, the words of its bounds, its derives and the traits implemented for it.
    traits: HashMap<String, HashSet<String>>,
    /// The types of const parameters, or `None` for a name that has several.
    parameters: HashMap<String, Option<Ty>>,
    pub(super) names: Names,
    /// For each operator that the file implements: its trait, the types on its two sides and that of its result.
    operators: Vec<(String, Vec<Type>, Type)>,
    /// The other files of its crate, for the primitives that they give another name.
    pub(super) neighbours: Option<Box<Self>>,
}

fn first_word(ty: &impl ToTokens) -> String {
    ty.to_token_stream().into_iter().next().map(|token| token.to_string()).unwrap_or_default()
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

/// The last name of each path in some types, and `None` for a type that has none to show.
#[derive(Default)]
struct TypeNames(Vec<Option<syn::Ident>>);

impl VisitMut for TypeNames {
    fn visit_type_mut(&mut self, ty: &mut Type) {
        match &*ty {
            Type::Path(path) => self.0.extend(path.path.segments.last().map(|last| Some(last.ident.clone()))),
            Type::Reference(_) | Type::Slice(_) | Type::Array(_) | Type::Tuple(_) | Type::Paren(_) => {}
            _ => self.0.push(None),
        }
        visit_mut::visit_type_mut(self, ty);
    }
}

impl FileTypes {
    pub fn of(file: &mut syn::File) -> Self {
        let mut types = Self::default();
        types.names.visit_file_mut(file);
        types.visit_file_mut(file);
        types
    }

    /// Learns the aliases of other files, each given with the name of its module.
    pub fn add_neighbours(&mut self, files: &[(String, String)]) {
        let modules = files.iter().map(|(name, text)| format!("mod {name} {{\n{}\n}}", &text[preamble(text)..]));
        let modules: String = modules.filter(|module| syn::parse_file(module).is_ok()).collect();
        self.neighbours = syn::parse_file(&modules).ok().map(|mut file| Box::new(Self::of(&mut file)));
    }

    /// Learns of a function that stands in a macro.
    pub fn add_function(&mut self, signature: &syn::Signature, tokens: &TokenStream) {
        let Some(TokenTree::Group(body)) = tokens.clone().into_iter().last() else { return };
        let body: Vec<TokenTree> = body.stream().into_iter().collect();
        let statements = body.split_inclusive(|token| is_punct(token, ';'));
        let items = statements.filter_map(|statement| syn::parse2(statement.iter().cloned().collect()).ok());
        self.names.within(extent(tokens), |names| {
            names.visit_generics_mut(&mut signature.generics.clone());
            items.for_each(|mut item| names.visit_item_mut(&mut item));
        });
        self.visit_item_mut(&mut syn::parse_quote!(#signature {}));
    }

    pub fn declares(&self, name: &str) -> bool {
        self.items.contains_key(name)
    }

    /// Whether the file shows that a type has a trait.
    pub fn implements(&self, ty: &Type, name: &str) -> bool {
        self.traits.get(&first_word(ty)).is_some_and(|traits| traits.contains(name))
    }

    /// The result of the operator of a trait on these operands, if the file implements it for them.
    pub fn operated(&self, name: &str, operands: &[Ty]) -> Option<Ty> {
        let takes = |(ty, operand): (&Type, &Ty)| match (self.read(ty).peeled(), operand.peeled()) {
            (left @ Ty::Named(_), right) | (left, right @ Ty::Named(_)) => left == right,
            _ => true,
        };
        let found = self.operators.iter().find(|(own, sides, _)| own == name && sides.iter().zip(operands).all(takes));
        found.map(|(.., output)| self.read(output))
    }

    fn note_operator(&mut self, block: &syn::ItemImpl) -> Option<()> {
        let (operator, own) = (block.trait_.as_ref()?.0.segments.last()?, &*block.self_ty);
        let output = block.items.iter().find_map(|item| match item {
            syn::ImplItem::Type(alias) if alias.ident == "Output" => Some(&alias.ty),
            _ => None,
        })?;
        let plain = |ty: &Type| if first_word(ty) == "Self" { own.clone() } else { ty.clone() };
        let other = argument_of(operator).map_or(own.clone(), plain);
        self.operators.push((operator.ident.to_string(), vec![own.clone(), other], plain(output)));
        Some(())
    }

    fn note_traits(&mut self, ty: &impl ToTokens, traits: &impl ToTokens) {
        self.traits.entry(first_word(ty)).or_default().extend(words(traits));
    }

    pub(super) fn item(&self, name: &str) -> Option<&Item> {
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
        while let Some(ident) = names.0.pop() {
            let Some(name) = ident.as_ref().map(ToString::to_string) else { return false };
            match self.item(&name) {
                _ if !seen.insert(name.clone()) => {}
                Some(item @ (Item::Struct(_) | Item::Enum(_) | Item::Type(_))) => {
                    names.visit_item_mut(&mut item.clone())
                }
                _ if matches!(self.read(&syn::parse_quote!(#ident)), Ty::Number(_) | Ty::Int(_) | Ty::Float(_)) => {}
                _ if !self.declares(&name) && SAFE.split(' ').any(|it| it == name) => {}
                _ => return false,
            }
        }
        true
    }

    pub fn callable(&self, output: &ReturnType) -> Ty {
        Ty::Callable(Box::new(if let ReturnType::Type(_, ty) = output { self.read(ty) } else { Ty::Unknown }))
    }

    pub fn field(&self, owner: &str, member: &syn::Member) -> Ty {
        let Some(Item::Struct(item)) = owner.rsplit("::").next().and_then(|name| self.item(name)) else {
            return Ty::Unknown;
        };
        let found = item.fields.members().zip(&item.fields).find(|(name, _)| name == member);
        found.map_or(Ty::Unknown, |(_, field)| self.read(&field.ty))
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
            Item::Impl(block @ syn::ItemImpl { trait_: Some((path, _)), self_ty, .. }) => {
                self.note_traits(self_ty, path);
                self.note_operator(block);
            }
            Item::Struct(record) => record.attrs.iter().for_each(|derive| self.note_traits(&record.ident, derive)),
            _ => {}
        }
        let Some(name) = name_of(item) else { return };
        self.items.entry(name.to_string()).and_modify(|twice| *twice = None).or_insert_with(|| Some(item.clone()));
    }
}

//! What the name of a type means where it stands: in which block, function or module.

use crate::study::source::extent;
use crate::study::syntax::words;
use proc_macro2::Ident;
use quote::ToTokens;
use std::collections::HashSet;
use std::ops::Range;
use syn::visit_mut::{self, VisitMut};
use syn::{Item, Path, Type, UseTree};

#[derive(Clone)]
pub enum Meaning {
    Alias(Box<Type>),
    /// A struct or an enum.
    Own,
    Import(Path),
    /// A type parameter, with the words of its bounds.
    Parameter(HashSet<String>),
}

struct Declaration {
    name: String,
    /// The bytes of the source that it holds for.
    scope: Range<usize>,
    module: String,
    meaning: Meaning,
}

pub struct Names {
    declarations: Vec<Declaration>,
    modules: Vec<Range<usize>>,
    /// The scope and the module that are being visited.
    current: (Range<usize>, String),
}

impl Default for Names {
    fn default() -> Self {
        Self { declarations: Vec::new(), modules: Vec::new(), current: (0..usize::MAX, "crate".into()) }
    }
}

impl Names {
    /// The innermost declaration around a name, up to the edge of its module.
    pub fn visible(&self, name: &str, at: &Ident) -> Option<&Meaning> {
        let holds = |scope: &&Range<usize>| scope.contains(&at.span().byte_range().start);
        let module = self.modules.iter().filter(holds).map(Range::len).min().unwrap_or(usize::MAX);
        let around =
            self.declarations.iter().filter(|it| it.name == name && holds(&&it.scope) && it.scope.len() <= module);
        around.min_by_key(|it| it.scope.len()).map(|it| &it.meaning)
    }

    /// The only item of a name in a `module`, or in the whole file. An import counts where nothing else has the name.
    pub fn only(&self, name: &str, module: Option<&str>) -> Option<&Meaning> {
        let named =
            self.declarations.iter().filter(|it| it.name == name && module.is_none_or(|module| it.module == module));
        let items = named.map(|it| &it.meaning).filter(|it| !matches!(it, Meaning::Parameter(_)));
        let (imports, own): (Vec<_>, Vec<_>) = items.partition(|it| matches!(it, Meaning::Import(_)));
        if let ([only], _) | ([], [only]) = (&own[..], &imports[..]) { Some(only) } else { None }
    }

    pub fn within(&mut self, scope: Range<usize>, visit: impl FnOnce(&mut Self)) {
        let outer = self.current.clone();
        self.current.0 = scope;
        visit(self);
        self.current = outer;
    }

    fn declare(&mut self, name: impl ToString, meaning: Meaning) {
        let (scope, module) = self.current.clone();
        self.declarations.push(Declaration { name: name.to_string(), scope, module, meaning });
    }

    fn import(&mut self, mut path: Path, tree: &UseTree) {
        match tree {
            UseTree::Path(syn::UsePath { ident, tree, .. }) => {
                path.segments.push(ident.clone().into());
                self.import(path, tree);
            }
            UseTree::Name(syn::UseName { ident: name @ ident })
            | UseTree::Rename(syn::UseRename { ident, rename: name, .. }) => {
                path.segments.push(ident.clone().into());
                self.declare(name, Meaning::Import(path));
            }
            UseTree::Group(group) => group.items.iter().for_each(|tree| self.import(path.clone(), tree)),
            UseTree::Glob(_) => {}
        }
    }
}

impl VisitMut for Names {
    fn visit_item_mut(&mut self, item: &mut Item) {
        match &*item {
            Item::Type(alias) => self.declare(&alias.ident, Meaning::Alias(alias.ty.clone())),
            Item::Struct(syn::ItemStruct { ident, .. }) | Item::Enum(syn::ItemEnum { ident, .. }) => {
                self.declare(ident, Meaning::Own);
            }
            Item::Use(import) => self.import(Path { leading_colon: None, segments: Default::default() }, &import.tree),
            _ => {}
        }
        self.within(extent(item), |names| {
            if let Item::Mod(module) = &*item {
                names.modules.push(names.current.0.clone());
                names.current.1 = module.ident.to_string();
            }
            visit_mut::visit_item_mut(names, item);
        });
    }

    fn visit_impl_item_mut(&mut self, item: &mut syn::ImplItem) {
        if let syn::ImplItem::Type(alias) = &*item {
            self.declare(format!("Self::{}", alias.ident), Meaning::Alias(alias.ty.clone().into()));
        }
        self.within(extent(item), |names| visit_mut::visit_impl_item_mut(names, item));
    }

    fn visit_block_mut(&mut self, block: &mut syn::Block) {
        self.within(block.brace_token.span.join().byte_range(), |names| visit_mut::visit_block_mut(names, block));
    }

    fn visit_generics_mut(&mut self, generics: &mut syn::Generics) {
        for syn::TypeParam { ident, bounds, .. } in generics.type_params() {
            let clauses =
                generics.where_clause.iter().flat_map(|clause| &clause.predicates).map(ToTokens::to_token_stream);
            let later = clauses.filter(|clause| clause.to_string().starts_with(&format!("{ident} :")));
            self.declare(
                ident,
                Meaning::Parameter(later.flat_map(|clause| words(&clause)).chain(words(bounds)).collect()),
            );
        }
    }
}

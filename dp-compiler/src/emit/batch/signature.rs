//! The header of a batch: that of the single call, with lists for parameters and a `Vec` for a result.

use crate::emit::names::numbered;
use crate::ir::Header;
use crate::parse::{bare_type, is_punct, is_word, parameter_name};
use proc_macro2::{Delimiter, Group, Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote};
use syn::{Attribute, FnArg, GenericParam, Generics, PatType, ReturnType, Signature, Type, parse_quote};

/// The attributes that mean for a batch what they mean for the single call.
const SHARED_ATTRIBUTES: [&str; 8] =
    ["cfg", "allow", "warn", "deny", "forbid", "must_use", "deprecated", "target_feature"];

/// A parameter other than `self`.
pub struct Parameter<'a> {
    pub written: &'a PatType,
    /// What the batch calls it.
    pub name: Ident,
    pub passing: Passing,
}

pub enum Passing {
    /// Each input gets a copy.
    Shared,
    /// It is listed, and a reference to this slice or `str`.
    Borrowed(TokenStream),
    Cloned,
}

/// The header, and how its parameters stand for those of the `single` call. It names `Vec` and `AsRef` by these paths.
pub fn header<'a>(
    vec: &TokenStream,
    as_ref: &TokenStream,
    single: &'a Header,
    listed: &[Ident],
) -> (Header, Vec<Parameter<'a>>) {
    let (mut header, mut parameters) = (single.clone(), Vec::new());
    let signature = &mut header.signature;
    for (input, written) in signature.inputs.iter_mut().zip(&single.signature.inputs) {
        match (input, written) {
            (FnArg::Typed(typed), FnArg::Typed(written)) => {
                let name = parameter_name(written).cloned().unwrap_or_else(|| numbered("argument", parameters.len()));
                let passing = match listed.contains(&name) {
                    true => make_list(as_ref, &mut typed.ty, &mut signature.generics),
                    false => Passing::Shared,
                };
                *typed.pat = parse_quote!(#name);
                parameters.push(Parameter { written, name, passing });
            }
            (FnArg::Receiver(receiver), _) => receiver.mutability = None,
            _ => {}
        }
    }
    let (name, result) = (&single.signature.ident, result(single));
    signature.ident = format_ident!("{name}_batch", span = name.span());
    signature.output = parse_quote!(-> #vec<#result>);
    (signature.constness, signature.abi) = (None, None);
    let lists: Vec<String> = listed.iter().map(|name| format!("`{name}`")).collect();
    let summary = format!("The results of `{name}` for each element of {}, in order.", lists.join(" and "));
    header.attributes = single.attributes.iter().filter_map(shared_attribute).collect();
    header.attributes.extend([parse_quote!(#[doc = #summary]), parse_quote!(#[allow(dead_code)])]);
    (header, parameters)
}

pub fn result(header: &Header) -> TokenStream {
    match &header.signature.output {
        ReturnType::Type(_, result) => result.to_token_stream(),
        ReturnType::Default => quote!(()),
    }
}

/// What passes a function's own type and const parameters on in a call.
pub fn generic_arguments(signature: &Signature) -> Option<TokenStream> {
    let names = signature.generics.params.iter().filter_map(|generic| match generic {
        GenericParam::Type(syn::TypeParam { ident, .. }) | GenericParam::Const(syn::ConstParam { ident, .. }) => {
            Some(ident)
        }
        GenericParam::Lifetime(_) => None,
    });
    names.clone().next().map(|_| quote!(::<#(#names),*>))
}

fn shared_attribute(attribute: &Attribute) -> Option<Attribute> {
    let name = attribute.path().get_ident()?.to_string();
    match &attribute.meta {
        syn::Meta::List(syn::MetaList { tokens, .. }) if name == "expect" => Some(parse_quote!(#[allow(#tokens)])),
        syn::Meta::List(list) if name == "doc" && list.tokens.to_string() == "hidden" => Some(attribute.clone()),
        _ => SHARED_ATTRIBUTES.contains(&name.as_str()).then(|| attribute.clone()),
    }
}

/// Changes the type of a listed parameter to that of its list.
fn make_list(as_ref: &TokenStream, ty: &mut Type, generics: &mut Generics) -> Passing {
    let (lifetime, target) = match bare_type(ty) {
        Type::Reference(reference) => (reference.lifetime.clone(), Some(bare_type(&reference.elem))),
        _ => (None, None),
    };
    // Inside `impl AsRef<..>`, no type or lifetime may be anonymous.
    let target = match target {
        Some(Type::Slice(slice)) => match bare_type(&slice.elem) {
            Type::ImplTrait(syn::TypeImplTrait { bounds, .. }) => {
                let item = format_ident!("DpItem{}", generics.params.len());
                generics.params.push(parse_quote!(#item: #bounds));
                quote!([#item])
            }
            _ => with_lifetimes(slice.to_token_stream(), generics),
        },
        Some(Type::Path(path)) if path.path.segments.last().is_some_and(|last| last.ident == "str") => quote!(#path),
        _ => {
            *ty = parse_quote!(&[#ty]);
            return Passing::Cloned;
        }
    };
    if let Some(lifetime) = &lifetime {
        generics.make_where_clause().predicates.push(parse_quote!(#target: #lifetime));
    }
    *ty = parse_quote!(&#lifetime [impl #as_ref<#target>]);
    Passing::Borrowed(target)
}

/// A type with a new parameter of `generics` for each lifetime that it elides.
fn with_lifetimes(ty: TokenStream, generics: &mut Generics) -> TokenStream {
    let fresh = |generics: &mut Generics| {
        let lifetime = syn::Lifetime::new(&format!("'dp_{}", generics.params.len()), Span::call_site());
        generics.params.insert(0, parse_quote!(#lifetime));
        lifetime
    };
    let (mut tokens, mut named) = (ty.into_iter().peekable(), TokenStream::new());
    while let Some(token) = tokens.next() {
        // The arguments and the result of a function type have lifetimes of their own.
        let is_call = |next: &TokenTree| matches!((&token, next), (TokenTree::Ident(_), TokenTree::Group(group)) if group.delimiter() == Delimiter::Parenthesis);
        if tokens.peek().is_some_and(is_call) && !is_word(&token, "mut") {
            named.extend([token].into_iter().chain(&mut tokens));
        } else if let TokenTree::Group(group) = &token {
            Group::new(group.delimiter(), with_lifetimes(group.stream(), generics)).to_tokens(&mut named);
        } else if is_punct(&token, '\'') && tokens.next_if(|next| is_word(next, "_")).is_some() {
            fresh(generics).to_tokens(&mut named);
        } else {
            let is_elided = is_punct(&token, '&') && !tokens.peek().is_some_and(|next| is_punct(next, '\''));
            let lifetime = is_elided.then(|| fresh(generics));
            named.extend(quote!(#token #lifetime));
        }
    }
    named
}

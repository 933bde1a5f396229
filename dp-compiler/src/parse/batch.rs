//! `#[dp(batch(..))]`, and the signatures that it goes with.

use super::ast::{Header, Options};
use super::bare_type;
use crate::diagnostics::{Diagnostics, Location, error, misspelt};
use proc_macro2::Ident;
use syn::meta::ParseNestedMeta;
use syn::{FnArg, Pat, PatType, ReceiverKind, Token, Type};

/// The parameters between the parentheses.
pub fn names(meta: &ParseNestedMeta) -> syn::Result<Vec<Ident>> {
    let listed = || {
        let content;
        syn::parenthesized!(content in meta.input);
        content.parse_terminated(syn::parse::Parse::parse, Token![,])
    };
    let fix = "list those that differ between inputs, as in `batch(b)`";
    let names = listed().ok().filter(|names| !names.is_empty());
    Ok(names.ok_or_else(|| error(Location::of(&meta.path), "`batch` needs parameters", fix))?.into_iter().collect())
}

/// The name of a parameter that is no larger pattern.
pub fn parameter_name(parameter: &PatType) -> Option<&Ident> {
    if let Pat::Ident(pattern) = &*parameter.pat { Some(&pattern.ident) } else { None }
}

/// Reports what a batch cannot be made of, and then leaves `options` without one.
pub fn check(header: &Header, options: &mut Options, diagnostics: &mut Diagnostics) {
    let (inputs, mistakes) = (&header.signature.inputs, &mut Diagnostics::default());
    let known: Vec<&Ident> = inputs
        .iter()
        .filter_map(|input| if let FnArg::Typed(typed) = input { parameter_name(typed) } else { None })
        .collect();
    for (position, name) in options.batch.iter().enumerate() {
        if !known.contains(&name) {
            let fix = match misspelt(&name.to_string(), known.iter().map(ToString::to_string)) {
                Some(nearest) => format!("did you mean `{nearest}`?"),
                None => "list parameters that have a name of their own, and no larger pattern".into(),
            };
            mistakes.report(name.span(), format!("`{name}` is not a parameter"), fix);
        } else if options.batch[..position].contains(name) {
            mistakes.report(name.span(), format!("`{name}` is listed twice"), "keep one");
        }
    }
    for input in inputs.iter().filter(|input| !options.batch.is_empty() && is_exclusive(input)) {
        let fix = "a batch may run the body more than once for an input, so take `&`, or loop over the single call";
        mistakes.report(Location::of(input), "`batch` does not go with `&mut`", fix);
    }
    if let Some(poll) = options.poll.as_ref().filter(|_| !options.batch.is_empty()) {
        let fix = "remove one; to follow a batch's progress, call it on a part of its inputs at a time";
        mistakes.report(Location::of(poll), "`batch` does not go with `poll`", fix);
    }
    if let Err(error) = mistakes.finish() {
        diagnostics.push(error);
        options.batch.clear();
    }
}

fn is_exclusive(input: &FnArg) -> bool {
    let ty = match input {
        FnArg::Typed(typed) => &typed.ty,
        FnArg::Receiver(receiver) => match &receiver.kind {
            ReceiverKind::Typed(_, ty) => ty,
            kind => return matches!(kind, ReceiverKind::Reference(_, _, Some(_))),
        },
    };
    matches!(bare_type(ty), Type::Reference(reference) if reference.mutability.is_some())
}

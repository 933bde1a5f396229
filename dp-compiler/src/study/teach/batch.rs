//! The second function of `#[dp(batch(..))]`, as a loop over the single call.

use super::*;
use crate::emit::batch::signature::{self, Parameter, Passing};

impl Teacher<'_> {
    pub(super) fn batch(&self) -> Option<TokenStream> {
        let (single, listed) = (&self.function.header, &self.function.options.batch);
        let (first, others) = listed.split_first()?;
        let (header, parameters) = signature::header(&quote!(Vec), &quote!(AsRef), single, listed);
        let (Header { attributes, visibility, signature, .. }, name) = (header, &single.signature.ident);
        let (at, results) = (self.shared("at"), self.shared("results"));
        let arguments = parameters.iter().map(|Parameter { name, passing, .. }| match passing {
            Passing::Shared => quote!(#name),
            Passing::Borrowed(_) => quote!(#name[#at].as_ref()),
            Passing::Cloned => quote!(Clone::clone(&#name[#at])),
        });
        let owner = match signature.receiver() {
            Some(_) => Some(quote!(self.)),
            None => self.owner.is_direct.then(|| quote!(Self::)),
        };
        let (generics, wait) =
            (signature::generic_arguments(&single.signature), signature.asyncness.map(|_| quote!(.await)));
        Some(quote! {
            #(#attributes)* #visibility #signature {
                #(assert_eq!(#first.len(), #others.len());)*
                let mut #results = Vec::new();
                for #at in 0..#first.len() {
                    #results.push(#owner #name #generics(#(#arguments),*) #wait);
                }
                #results
            }
        })
    }
}

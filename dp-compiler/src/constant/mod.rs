//! A `const fn`, which can call neither closures nor traits.

use crate::ir::Function;
use crate::plan::Plan;
use proc_macro2::TokenStream;

pub fn function(_runtime: &TokenStream, function: &Function, _plan: &Plan) -> syn::Result<TokenStream> {
    Err(syn::Error::new_spanned(function.header.signature.constness, "this version does not support `const fn`"))
}

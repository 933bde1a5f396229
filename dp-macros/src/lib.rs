//! The procedural macro behind `dp_runtime::dp!`. Depend on `dp-runtime` instead of this crate.

use proc_macro::TokenStream;

/// Expands `path::to::runtime; functions`.
#[doc(hidden)]
#[proc_macro]
pub fn expand(input: TokenStream) -> TokenStream {
    dp_compiler::expand(input.into()).into()
}

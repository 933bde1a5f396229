//! The macro answers any input with code or with a message: it neither panics nor exhausts its stack.

mod mutation;
mod nesting;
mod size;

use proc_macro2::TokenStream;
use quote::quote;

fn expand(functions: &TokenStream) -> String {
    dp_compiler::expand(quote!(::dp_runtime; #functions)).to_string()
}

/// Expands on a stack of 4 MiB, half of what rustc gives a macro.
fn expand_text(functions: &str) -> String {
    let thread = std::thread::Builder::new().stack_size(4 << 20);
    std::thread::scope(|scope| {
        thread.spawn_scoped(scope, || expand(&functions.parse().unwrap())).unwrap().join().unwrap()
    })
}

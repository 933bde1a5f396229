//! The prelude's `shape`, `finite` and `bits`, which call traits. A function of the user's may have such a name, so
//! rustc chooses between that and the runtime's `const` version.

use crate::parse::{is_punct, is_word};
use proc_macro2::{Delimiter, Group, Ident, TokenStream, TokenTree};

/// The call of one of them.
pub fn call(name: &Ident, argument: &TokenStream) -> TokenStream {
    let span = name.span();
    let ours = match name.to_string().as_str() {
        "shape" => code!(__dp_const::shape::<&__dp_const::str, __dp_const::u8>),
        _ => code!(__dp_const::of_bytes(__dp_const::#name::<__dp_const::u8>)),
    };
    code!(span => ({
        let __dp_named = #name;
        let __dp_whose = __dp_const::whose(&|| __dp_const::Named(__dp_named, #ours).owner());
        __dp_whose.#name(__dp_whose.callee(__dp_named, ::core::convert::identity)(#argument)).get()
    }))
}

/// The tokens with each call of `shape` or `finite` replaced, except in a nested function.
pub fn with_constant_helpers(tokens: TokenStream) -> TokenStream {
    let text = tokens.to_string();
    if text.contains("shape") || text.contains("finite") { replaced(tokens) } else { tokens }
}

fn replaced(tokens: TokenStream) -> TokenStream {
    let (mut done, mut is_in_function) = (Vec::<TokenTree>::new(), false);
    for token in tokens {
        let TokenTree::Group(group) = &token else {
            is_in_function = is_word(&token, "fn") || (is_in_function && !is_punct(&token, ';'));
            done.push(token);
            continue;
        };
        if is_in_function {
            is_in_function = group.delimiter() != Delimiter::Brace;
            done.push(token);
            continue;
        }
        let inside = replaced(group.stream());
        let is_argument = group.delimiter() == Delimiter::Parenthesis
            && !inside.is_empty()
            && !inside.clone().into_iter().any(|token| is_punct(&token, ','));
        match &done[..] {
            [.., before, dot, _] if is_punct(dot, '.') && !is_punct(before, '.') => {}
            [.., first, second, _] if is_punct(first, ':') && is_punct(second, ':') => {}
            [.., TokenTree::Ident(name)] if (name == "shape" || name == "finite") && is_argument => {
                let call = call(name, &inside);
                done.splice(done.len() - 1.., call);
                continue;
            }
            _ => {}
        }
        let mut rebuilt = Group::new(group.delimiter(), inside);
        rebuilt.set_span(group.span());
        done.push(rebuilt.into());
    }
    done.into_iter().collect()
}

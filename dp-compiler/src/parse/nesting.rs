//! Refuses input so deeply nested that the recursive stages could exhaust the compiler's stack.

use crate::diagnostics::error;
use proc_macro2::{Delimiter, Spacing, TokenStream, TokenTree};

/// The most operators in a row. A pair of brackets counts as [`GROUP_WEIGHT`] of them.
const MOST_DEPTH: usize = 256;
const GROUP_WEIGHT: usize = 4;

/// Keywords that take an expression or a type without brackets around it.
const PREFIXES: [&str; 13] =
    ["as", "break", "else", "return", "yield", "if", "match", "while", "for", "let", "fn", "impl", "dyn"];

pub fn check_nesting(tokens: TokenStream) -> syn::Result<()> {
    depth_below(tokens, 0).map(drop)
}

/// An upper estimate of the depth of the syntax tree in `tokens`, which itself lies `outer` deep.
fn depth_below(tokens: TokenStream, outer: usize) -> syn::Result<usize> {
    // Commas end a chain of operators, but not a nest of generic arguments or of closures' parameters.
    let (mut chain, mut inner, mut unclosed, mut deepest) = (0_usize, 0, 0_usize, 0);
    let mut previous: Option<TokenTree> = None;
    for token in tokens {
        let previous_punct = match &previous {
            Some(TokenTree::Punct(punct)) => Some((punct.as_char(), punct.spacing())),
            _ => None,
        };
        let after_block = matches!(&previous, Some(TokenTree::Group(group)) if group.delimiter() == Delimiter::Brace);
        match &token {
            TokenTree::Punct(punct) => match punct.as_char() {
                ';' => (chain, inner, unclosed) = (0, 0, 0),
                '>' if previous_punct == Some(('=', Spacing::Joint)) => (chain, inner, unclosed) = (0, 0, 0),
                ',' => (chain, inner) = (0, 0),
                '<' if matches!(previous, Some(TokenTree::Ident(_))) && punct.spacing() == Spacing::Alone => {
                    unclosed += 2
                }
                '|' if matches!(previous_punct, Some(('|', Spacing::Alone))) => unclosed += 2,
                '>' => (chain, unclosed) = (chain + 1, unclosed.saturating_sub(2)),
                '#' if chain > 0 => chain -= 1,
                ':' | '#' | '\'' => {}
                _ => chain += 1,
            },
            TokenTree::Ident(word) if after_block && word != "else" && word != "as" => (chain, inner) = (0, 0),
            TokenTree::Ident(word) => chain += usize::from(PREFIXES.iter().any(|prefix| word == prefix)),
            TokenTree::Group(group) => {
                let applied = matches!(previous, Some(TokenTree::Group(_))) || matches!(previous_punct, Some(('#', _)));
                chain += usize::from(applied);
                if outer + chain + unclosed + GROUP_WEIGHT <= MOST_DEPTH {
                    inner = inner.max(depth_below(group.stream(), outer + chain + unclosed + GROUP_WEIGHT)?);
                }
                inner = inner.max(1);
            }
            TokenTree::Literal(_) => {}
        }
        let depth = chain + unclosed + inner + GROUP_WEIGHT;
        if outer + depth > MOST_DEPTH {
            return Err(error(token.span(), "this is nested too deeply for `dp!`", "name its parts with `let`"));
        }
        deepest = deepest.max(depth);
        previous = Some(token);
    }
    Ok(deepest)
}

//! Better words than `syn` has for a statement that did not parse.

use crate::diagnostics::{Location, error, tidy};
use proc_macro2::{Delimiter, Group, Ident, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::parse::Parser;
use syn::punctuated::Punctuated;
use syn::{Expr, Token};

/// Looks for `t[i, j]`, and for a declaration inside a block.
pub fn explain(statement: TokenStream, tables: &[String]) -> Option<syn::Error> {
    let mut table: Option<String> = None;
    for token in statement {
        match token {
            TokenTree::Ident(word) => table = Some(word.to_string()).filter(|word| tables.contains(word)),
            TokenTree::Group(group) => {
                let here = match group.delimiter() {
                    Delimiter::Bracket => table.as_ref().and_then(|table| comma_subscript(table, &group)),
                    Delimiter::Brace => nested_declaration(&group),
                    _ => None,
                };
                if let Some(error) = here.or_else(|| explain(group.stream(), tables)) {
                    return Some(error);
                }
            }
            _ => table = None,
        }
    }
    None
}

/// For `t[i + 1] += t[i]`, the same recurrence defined by what remains to be done.
pub fn push(table: &Ident, head: &[Expr], at: Location, value: &Expr) -> Option<syn::Error> {
    fn unshifted(subscript: &Expr) -> &Expr {
        if let Expr::Binary(binary) = subscript { unshifted(&binary.left) } else { subscript }
    }
    let own = head.iter().map(unshifted);
    let (own, later) = (tidy(&quote!(#table #([#own])*)), tidy(&quote!(#table #([#head])*)));
    (own != later && tidy(value).contains(&own)).then(|| {
        let fix = format!(
            "define a cell by what remains to be done from there, with a term for each move: `{own} = {} + ..;`. \
             The `base` is then the goal, and the answer reads the start",
            tidy(value).replace(&own, &later)
        );
        error(at, format!("a cell is defined once, so a rule cannot push into `{later}`"), fix)
    })
}

fn comma_subscript(table: &str, brackets: &Group) -> Option<syn::Error> {
    let list = Punctuated::<Expr, Token![,]>::parse_separated_nonempty.parse2(brackets.stream()).ok()?;
    let each: String = list.iter().map(|index| format!("[{}]", index.to_token_stream())).collect();
    (list.len() > 1)
        .then(|| error(brackets.span(), "each subscript needs its own brackets", format!("write `{table}{each}`")))
}

fn nested_declaration(block: &Group) -> Option<syn::Error> {
    let tokens: Vec<TokenTree> = block.stream().into_iter().collect();
    tokens.windows(2).find_map(|pair| {
        let [TokenTree::Ident(keyword), name] = pair else { return None };
        let is_keyword = ["state", "base", "sentinel", "fill"].iter().any(|known| keyword == known);
        (is_keyword && syn::parse2::<syn::Ident>(name.clone().into()).is_ok()).then(|| {
            let fix = "move it to the function's top level; a guard or an early `return` can take the place of an `if`";
            error(keyword.span(), format!("a `{keyword}` cannot stand inside a block"), fix)
        })
    })
}

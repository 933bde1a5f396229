//! Prints Rust's statements and branches around parts that are already lowered, and the place of a fault, for every
//! back end alike.

use crate::ir::{Arm, Form, Host, Kind, Node, Statement, source};
use proc_macro2::{Span, TokenStream};
use quote::quote_spanned;

/// How a back end lowers one kind of part.
pub type Lowering<'l, 'n> = &'l dyn Fn(&'n Node) -> TokenStream;

/// A statement, with `bound` for the value of a `let`. The `last` of its block may be that block's value.
pub fn statement<'n>(
    statement: &'n Statement,
    last: bool,
    bound: Lowering<'_, 'n>,
    other: Lowering<'_, 'n>,
) -> TokenStream {
    match statement {
        Statement::Item(item) => item.clone(),
        Statement::Expression { node, semicolon } => {
            let expression = other(node);
            match semicolon {
                Some(span) => quote_spanned!(*span => #expression;),
                None if last => expression,
                None => code!(#expression;),
            }
        }
        Statement::Let { attributes, keyword, pattern, value, otherwise } => {
            let value = value.as_ref().map(bound).map(|value| quote_spanned!(*keyword => = #value));
            let otherwise = otherwise.as_deref().map(other).map(|block| quote_spanned!(*keyword => else #block));
            let pattern = &pattern.syntax;
            quote_spanned!(*keyword => #(#attributes)* let #pattern #value #otherwise;)
        }
    }
}

/// The inside of a block. `lower` is told whether a statement is the last thing in it.
pub fn statements<'n>(
    statements: &'n [Statement],
    lower: &dyn Fn(&'n Statement, bool) -> TokenStream,
    tail: Option<&'n Node>,
    lower_tail: Lowering<'_, 'n>,
) -> TokenStream {
    let mut code = TokenStream::new();
    for (position, statement) in statements.iter().enumerate() {
        code.extend(lower(statement, tail.is_none() && position + 1 == statements.len()));
    }
    code.extend(tail.map(lower_tail));
    code
}

pub fn branch(condition: &TokenStream, then: &TokenStream, otherwise: Option<TokenStream>, span: Span) -> TokenStream {
    let otherwise = otherwise.map(|otherwise| code!(span => else { #otherwise }));
    code!(span => if #condition { #then } #otherwise)
}

pub fn choice<'n>(
    scrutinee: &TokenStream,
    arms: &'n [Arm],
    lower_guard: Lowering<'_, 'n>,
    lower_body: Lowering<'_, 'n>,
    span: Span,
) -> TokenStream {
    let arms = arms.iter().map(|Arm { attributes, pattern, guard, body }| {
        let guard = guard.as_ref().map(lower_guard).map(|guard| code!(span => if #guard));
        let (pattern, body) = (&pattern.syntax, lower_body(body));
        code!(span => #(#attributes)* #pattern #guard => { #body })
    });
    code!(span => match #scrutinee { #(#arms)* })
}

/// The most characters that a message quotes.
const LONGEST_QUOTE: usize = 100;

/// Tells the call that `__dp_stop` comes from `node`, and gives it back.
pub fn located_stop(node: &Node) -> TokenStream {
    // A loop may have been rewritten.
    let mut quoted = node.clone();
    quoted.rewrite(&mut |part| {
        if let Kind::For { .. } = part.kind {
            part.kind = Kind::Host(Host { form: Form::Other, template: code!(for ..), holes: Vec::new() });
        }
    });
    let mut text = source::of(&quoted);
    if let Some((end, _)) = text.char_indices().nth(LONGEST_QUOTE) {
        text.replace_range(end.., " ..");
    }
    // A call has the user's line only if its name and its parentheses have the user's span.
    let stop = code!(__dp_stop);
    let at = quote_spanned!(node.location.start => at(#stop, #text));
    code!(__dp_call.#at)
}

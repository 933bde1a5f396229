//! The Rust that `dp!` gives no meaning of its own.

use super::{BindingId, Node};
use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::ToTokens;

/// Rust that `dp!` passes on: its tokens, with a numbered hole for each expression directly inside.
#[derive(Clone)]
pub struct Host {
    pub form: Form,
    pub template: TokenStream,
    /// An opaque macro lists the variables that it mentions here, though its template has no holes.
    pub holes: Vec<Node>,
}

/// What later stages need to know about a [`Host`].
#[derive(Clone, PartialEq, Eq)]
pub enum Form {
    Literal,
    /// A constant, or another path.
    Path,
    Field,
    Index,
    Dereference,
    Reference,
    Cast,
    Not,
    And,
    Or,
    BitAnd,
    BitOr,
    BitXor,
    /// `<<` or `>>` on anything but a literal.
    Shift,
    Range {
        inclusive: bool,
    },
    /// A tuple or an array.
    Aggregate,
    Method(String),
    Call,
    Macro,
    Assign,
    /// The `let` in a condition.
    Let(Vec<BindingId>),
    /// A closure or an `async` block, which a fault cannot leave.
    Closure,
    /// A loop or a labelled block: its holes may run any number of times.
    Control,
    /// `break`, `continue`, `return`, `panic!` and their like.
    Diverges,
    /// Its one hole, with a type that the compiler has pinned.
    Typed,
    /// Whether its one hole matches a pattern that binds nothing.
    Matches,
    /// The value at a position of a [`List`](super::List).
    Listed(BindingId),
    /// The position of a value in a list, as a whole number.
    Position(BindingId),
    Other,
}

impl Host {
    const HOLE: &str = "__dp_hole_";

    /// The token that stands for hole `number` in a template.
    pub fn hole(number: usize, span: Span) -> Ident {
        Ident::new(&format!("{}{number}", Self::HOLE), span)
    }

    /// The words of its template that stand outside any brackets.
    fn words(&self) -> impl Iterator<Item = String> {
        self.template.clone().into_iter().filter_map(|token| match token {
            TokenTree::Ident(word) => Some(word.to_string()),
            _ => None,
        })
    }

    /// Whether it is a `while` loop, whose holes are its condition and its body.
    pub fn is_while(&self) -> bool {
        self.form == Form::Control && self.words().any(|word| word == "while")
    }

    /// Whether it is `place = value`, with no operator.
    pub fn is_plain_assignment(&self) -> bool {
        self.form == Form::Assign && self.template.clone().into_iter().count() == 3
    }

    /// Whether it is an assertion or a print, whose arguments flow into no value.
    pub fn only_observes(&self) -> bool {
        self.form == Form::Macro && self.words().any(|word| word.contains("assert") || word.contains("print"))
    }

    /// The hole that a template's token stands for.
    pub fn hole_number(word: &Ident) -> Option<usize> {
        word.to_string().strip_prefix(Self::HOLE)?.parse().ok()
    }
}

/// A host's template, with `fill` giving the code for each hole.
pub fn fill_holes(template: TokenStream, fill: &dyn Fn(usize) -> TokenStream) -> TokenStream {
    let filled = template.into_iter().map(|token| match token {
        TokenTree::Ident(word) => Host::hole_number(&word).map_or_else(|| word.into_token_stream(), fill),
        TokenTree::Group(group) => {
            let mut filled = proc_macro2::Group::new(group.delimiter(), fill_holes(group.stream(), fill));
            filled.set_span(group.span());
            filled.into_token_stream()
        }
        other => other.into(),
    });
    filled.collect()
}

//! Errors accumulate within a stage, and stop the run before the next.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote};
use std::fmt::Display;

/// The first and last token of a piece of source. Stable Rust cannot join them into one span.
#[derive(Clone, Copy)]
pub struct Location {
    pub start: Span,
    pub end: Span,
}

impl Location {
    pub fn of(tokens: &impl ToTokens) -> Self {
        Self::of_stream(tokens.to_token_stream())
    }

    pub fn of_stream(tokens: TokenStream) -> Self {
        let mut spans = tokens.into_iter().map(|token| token.span());
        let start = spans.next().unwrap_or_else(Span::call_site);
        Self { start, end: spans.last().unwrap_or(start) }
    }

    pub fn to(self, last: Self) -> Self {
        Self { start: self.start, end: last.end }
    }

    pub fn error(self, message: impl Display) -> syn::Error {
        let (start, end) = (Ident::new("start", self.start), Ident::new("end", self.end));
        syn::Error::new_spanned(quote!(#start #end), message)
    }
}

impl From<Span> for Location {
    fn from(span: Span) -> Self {
        Self { start: span, end: span }
    }
}

/// The errors of one function.
#[derive(Default)]
pub struct Diagnostics(Option<syn::Error>);

impl Diagnostics {
    /// Reports a `problem` together with its `fix`.
    pub fn report(&mut self, at: impl Into<Location>, problem: impl Display, fix: impl Display) {
        self.push(error(at, problem, fix));
    }

    pub fn push(&mut self, error: syn::Error) {
        match &mut self.0 {
            Some(errors) => errors.combine(error),
            None => self.0 = Some(error),
        }
    }

    pub fn has_errors(&self) -> bool {
        self.0.is_some()
    }

    /// Ends a stage.
    pub fn finish(&mut self) -> syn::Result<()> {
        self.0.take().map_or(Ok(()), Err)
    }
}

/// A `problem` together with its `fix`.
pub fn error(at: impl Into<Location>, problem: impl Display, fix: impl Display) -> syn::Error {
    at.into().error(format!("{problem}\nhelp: {fix}"))
}

/// The name that `word` most resembles, however little.
pub fn closest(word: &str, names: impl IntoIterator<Item = String>) -> Option<String> {
    names.into_iter().min_by_key(|name| typos(word, name))
}

/// The name that `word` looks like a misspelling of.
pub fn misspelt(word: &str, names: impl IntoIterator<Item = String>) -> Option<String> {
    let length = word.chars().count();
    closest(word, names).filter(|name| length > 1 && typos(word, name) <= (length / 3).max(1))
}

/// Edit distance, with a swap of neighbours counted as one edit.
fn typos(a: &str, b: &str) -> usize {
    let (a, b): (Vec<char>, Vec<char>) = (a.chars().collect(), b.chars().collect());
    let mut rows: Vec<Vec<usize>> = vec![(0..=b.len()).collect()];
    for i in 1..=a.len() {
        let mut row = vec![i];
        for j in 1..=b.len() {
            let mut best =
                (rows[i - 1][j - 1] + usize::from(a[i - 1] != b[j - 1])).min(rows[i - 1][j].min(row[j - 1]) + 1);
            if i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1] {
                best = best.min(rows[i - 2][j - 2] + 1);
            }
            row.push(best);
        }
        rows.push(row);
    }
    rows[a.len()][b.len()]
}

/// `` `a`, `b` and `c` ``.
pub fn listed(names: impl IntoIterator<Item = impl Display>) -> String {
    joined(names.into_iter().map(|name| format!("`{name}`")))
}

/// `a, b and c`.
pub fn joined(parts: impl IntoIterator<Item = String>) -> String {
    let mut parts: Vec<String> = parts.into_iter().collect();
    match parts.pop() {
        Some(last) if !parts.is_empty() => format!("{} and {last}", parts.join(", ")),
        last => last.unwrap_or_default(),
    }
}

/// An expression without the spaces that printing tokens adds.
pub fn tidy(expression: &impl ToTokens) -> String {
    let tight = [(" [", "["), (" . ", "."), (" .. ", ".."), (" ..= ", "..="), (" (", "("), ("! ", "!"), (" ,", ",")];
    let text =
        tight.iter().fold(expression.to_token_stream().to_string(), |text, (loose, tight)| text.replace(loose, tight));
    ["+", "-", "*", "/", "%", "&", "|", "^", "<"]
        .iter()
        .fold(text, |text, operator| text.replace(&format!("{operator}("), &format!("{operator} (")))
}

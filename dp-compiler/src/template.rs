//! `code!`, which is written as `quote!` is. That makes a statement of every token, and every user would wait for them
//! all to be compiled. Here the tokens stay text until the macro runs, and only the holes are statements.

use proc_macro2::{Delimiter, Group, Ident, Literal, Punct, Spacing, Span, TokenStream};
use quote::{ToTokens, TokenStreamExt};

/// Generated code. Its variables are invisible to the user's code, and `span` is where errors in it point.
///
/// Unlike in `quote!`, repetitions do not nest and run each iterator to its end, and there are no doc comments, raw or
/// byte literals, or signed exponents.
macro_rules! code {
    ($($span:ident).+ => $($tokens:tt)*) => {{
        let holes = &mut $crate::template::Holes::new();
        each_hole! { holes once (@ $($tokens)*) ($($tokens)* @) }
        holes.fill(Some($($span).+), stringify!($($tokens)*))
    }};
    ($($tokens:tt)*) => {{
        let holes = &mut $crate::template::Holes::new();
        each_hole! { holes once (@ $($tokens)*) ($($tokens)* @) }
        holes.fill(None, stringify!($($tokens)*))
    }};
}

/// Looks at each token together with the one before it.
macro_rules! each_hole {
    ($holes:tt $how:tt ($($before:tt)*) ($($token:tt)*)) => { $(hole! { $before $token $holes $how })* };
}

macro_rules! hole {
    (# $name:ident $holes:tt once) => { $holes.once(&$name); };
    (# $name:ident $holes:tt repeated) => {{
        use $crate::template::repeated::*;
        $holes.push($name.repeated());
    }};
    (# ($($inner:tt)*) $holes:tt once) => { each_hole! { $holes repeated (@ $($inner)*) ($($inner)* @) } };
    (# ($($inner:tt)*) $holes:tt repeated) => { compile_error!("repetitions do not nest"); };
    ($before:tt ($($inner:tt)+) $holes:tt $how:tt) => { each_hole! { $holes $how (@ $($inner)*) ($($inner)* @) } };
    ($before:tt [$($inner:tt)+] $holes:tt $how:tt) => { each_hole! { $holes $how (@ $($inner)*) ($($inner)* @) } };
    ($before:tt {$($inner:tt)+} $holes:tt $how:tt) => { each_hole! { $holes $how (@ $($inner)*) ($($inner)* @) } };
    ($before:tt $token:tt $holes:tt $how:tt) => {};
}

pub enum Hole<'a> {
    Same(&'a dyn ToTokens),
    /// One for each round of a repetition.
    Each(Vec<TokenStream>),
}

/// What a value in a repetition stands for depends on which of these traits it has.
pub mod repeated {
    use super::{Hole, ToTokens};

    pub trait Yielded: Iterator<Item: ToTokens> + Sized {
        fn repeated(self) -> Hole<'static> {
            let mut each = Vec::new();
            for item in self {
                each.push(item.into_token_stream());
            }
            Hole::Each(each)
        }
    }

    impl<I: Iterator<Item: ToTokens>> Yielded for I {}

    pub trait Listed {
        fn repeated(&self) -> Hole<'static>;
    }

    impl<T: ToTokens> Listed for [T] {
        fn repeated(&self) -> Hole<'static> {
            self.iter().repeated()
        }
    }

    pub trait Single: ToTokens + Sized {
        fn repeated(&self) -> Hole<'_> {
            Hole::Same(self)
        }
    }

    impl<T: ToTokens> Single for T {}
}

/// The values of a template's holes, in the written order.
pub struct Holes<'a>(Vec<Hole<'a>>);

impl<'a> Holes<'a> {
    pub fn new() -> Self {
        Self(Vec::new())
    }

    pub fn once(&mut self, value: &'a dyn ToTokens) {
        self.push(Hole::Same(value));
    }

    pub fn push(&mut self, hole: Hole<'a>) {
        self.0.push(hole);
    }

    pub fn fill(&self, location: Option<Span>, text: &str) -> TokenStream {
        let span = location.map_or(Span::mixed_site(), |location| Span::mixed_site().located_at(location));
        Reader { text, rest: text.as_bytes(), holes: &self.0, round: 0, span }.group()
    }
}

#[derive(Clone, Copy)]
struct Reader<'a> {
    text: &'a str,
    rest: &'a [u8],
    /// Those that are still to come.
    holes: &'a [Hole<'a>],
    round: usize,
    span: Span,
}

impl<'a> Reader<'a> {
    /// The tokens up to the bracket that closes the group, which is consumed, or up to the end.
    fn group(&mut self) -> TokenStream {
        let mut tokens = TokenStream::new();
        while self.token(&mut tokens) {}
        tokens
    }

    /// Appends a token or the contents of a hole. False at the end of a group.
    fn token(&mut self, tokens: &mut TokenStream) -> bool {
        self.skip_spaces();
        let start = self.rest;
        let [first, rest @ ..] = start else { return false };
        self.rest = rest;
        match (*first, rest) {
            (b')' | b']' | b'}', _) => return false,
            (b'(', _) => self.append_group(Delimiter::Parenthesis, tokens),
            (b'[', _) => self.append_group(Delimiter::Bracket, tokens),
            (b'{', _) => self.append_group(Delimiter::Brace, tokens),
            (b'#', _) => self.append_hole(tokens),
            (b'"', _) | (b'\'', [b'\\', ..] | [_, b'\'', ..]) => {
                self.skip_quoted(*first);
                self.append_literal(start, tokens);
            }
            (b'0'..=b'9', _) => {
                self.skip_word();
                if let [b'.', rest @ ..] = self.rest
                    && let [b'0'..=b'9', ..] = rest
                {
                    self.rest = rest;
                    self.skip_word();
                }
                self.append_literal(start, tokens);
            }
            (b'a'..=b'z' | b'A'..=b'Z' | b'_', _) => {
                self.skip_word();
                tokens.append(Ident::new(self.since(start), self.span));
            }
            _ => self.append_punct(*first, tokens),
        }
        true
    }

    fn append_group(&mut self, delimiter: Delimiter, tokens: &mut TokenStream) {
        let mut group = Group::new(delimiter, self.group());
        group.set_span(self.span);
        tokens.append(group);
    }

    fn append_literal(&self, start: &[u8], tokens: &mut TokenStream) {
        let mut literal: Literal = self.since(start).parse().expect("rustc has read the template");
        literal.set_span(self.span);
        tokens.append(literal);
    }

    fn append_punct(&self, mark: u8, tokens: &mut TokenStream) {
        let is_joint = matches!(
            (mark, self.rest),
            (b'\'', _)
                | (b'-' | b'=' | b'>', [b'>', ..])
                | (
                    b'+' | b'-' | b'*' | b'/' | b'%' | b'^' | b'&' | b'|' | b'<' | b'>' | b'=' | b'!' | b'.',
                    [b'=', ..]
                )
                | (b':', [b':', ..])
                | (b'.', [b'.', ..])
                | (b'&', [b'&', ..])
                | (b'|', [b'|', ..])
                | (b'<', [b'<', ..])
        );
        let mut punct = Punct::new(mark.into(), if is_joint { Spacing::Joint } else { Spacing::Alone });
        punct.set_span(self.span);
        tokens.append(punct);
    }

    /// What follows a `#`.
    fn append_hole(&mut self, tokens: &mut TokenStream) {
        self.skip_spaces();
        match self.rest {
            [b'(', rest @ ..] => {
                self.rest = rest;
                self.append_repetition(tokens);
            }
            [b'[' | b'!', ..] => self.append_punct(b'#', tokens),
            _ => {
                self.skip_word();
                match &self.holes[0] {
                    Hole::Same(value) => value.to_tokens(tokens),
                    Hole::Each(values) => values.get(self.round).to_tokens(tokens),
                }
                self.holes = &self.holes[1..];
            }
        }
    }

    fn append_repetition(&mut self, tokens: &mut TokenStream) {
        let body = *self;
        // A round that no hole has a value for finds the end of the body.
        self.round = usize::MAX;
        self.group();
        let mut rounds = usize::MAX;
        for hole in &body.holes[..body.holes.len() - self.holes.len()] {
            if let Hole::Each(values) = hole {
                rounds = rounds.min(values.len());
            }
        }
        assert!(rounds < usize::MAX, "a repetition needs an iterator");
        let mut separator = TokenStream::new();
        self.skip_spaces();
        while self.rest[0] != b'*' {
            self.token(&mut separator);
            self.skip_spaces();
        }
        self.rest = &self.rest[1..];
        for round in 0..rounds {
            if round > 0 {
                separator.to_tokens(tokens);
            }
            let mut reader = Self { round, ..body };
            while reader.token(tokens) {}
        }
    }

    /// The text that has been read since `start` was the rest.
    fn since(&self, start: &[u8]) -> &'a str {
        &self.text[self.text.len() - start.len()..self.text.len() - self.rest.len()]
    }

    fn skip_spaces(&mut self) {
        while let [b' ' | b'\n', rest @ ..] = self.rest {
            self.rest = rest;
        }
    }

    fn skip_word(&mut self) {
        while let [b'a'..=b'z' | b'_' | b'A'..=b'Z' | b'0'..=b'9', rest @ ..] = self.rest {
            self.rest = rest;
        }
    }

    fn skip_quoted(&mut self, quote: u8) {
        while self.rest[0] != quote {
            self.rest = &self.rest[if self.rest[0] == b'\\' { 2 } else { 1 }..];
        }
        self.rest = &self.rest[1..];
    }
}

#[cfg(test)]
mod tests {
    use quote::quote;

    macro_rules! assert_as_quoted {
        ($($tokens:tt)*) => { assert_eq!(code!($($tokens)*).to_string(), quote!($($tokens)*).to_string()) };
    }

    #[test]
    fn tokens_are_those_of_quote() {
        assert_as_quoted!();
        assert_as_quoted!(#![a] #[b(c)] fn d<'e>(f: &'e G<H<I>>) -> ::J { 'k: loop { break 'k &*f.0.1 } });
        assert_as_quoted!(a <<= 1_u8 >> 2.5 && -b != !c || (0..=d, ..) => |_| [".\"#)", ']', '\'', "é"]);
    }

    #[test]
    fn holes_are_filled_as_by_quote() {
        let (one, absent, none) = (quote!(= x), None::<u8>, [0_u8; 0]);
        let (few, many) = (vec![1, 2], ["a", "b", "c"]);
        assert_as_quoted!(-#one [#absent { #one }] #(#none),* #(#many)&&* #(f(#few, [#many]) #one;)* * #one);
        let squares = (1_u8..4).map(|n| n * n);
        assert_eq!(code!(#(#squares)+*).to_string(), "1u8 + 4u8 + 9u8");
    }
}

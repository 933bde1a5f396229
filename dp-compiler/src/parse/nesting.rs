//! Refuses input so deeply nested that the recursive stages could exhaust the compiler's stack.

use super::is_block;
use crate::diagnostics::error;
use proc_macro2::{Delimiter, Group, Punct, Spacing, Span, TokenStream, TokenTree};

/// The most operators in a row. A pair of brackets, angled ones too, counts as [`GROUP_WEIGHT`] of them.
const MOST_DEPTH: usize = 256;
const GROUP_WEIGHT: usize = 4;

/// The most brackets around a token, before any function is parsed.
const MOST_BRACKETS: usize = 256;

/// Keywords that take an expression, a pattern or a type without brackets around it.
const PREFIXES: [&str; 18] = [
    "as", "async", "become", "box", "break", "dyn", "else", "fn", "for", "if", "impl", "in", "let", "match", "move",
    "return", "while", "yield",
];

/// Checks what must be read to find the functions. Their bodies are left to [`check_body`], so that a refusal there
/// spares the signature and the other functions.
pub fn check_nesting(functions: TokenStream) -> syn::Result<()> {
    check_brackets(functions.clone(), 0)?;
    let mut tokens = functions.into_iter().peekable();
    let headers = std::iter::from_fn(|| {
        let token = tokens.next()?;
        let is_generic_argument = matches!(tokens.peek(), Some(TokenTree::Punct(next)) if next.as_char() != '#');
        let is_body = is_block(&token) && !is_generic_argument;
        Some(if is_body { Group::new(Delimiter::Brace, TokenStream::new()).into() } else { token })
    });
    check_body(headers.collect())
}

pub fn check_body(tokens: TokenStream) -> syn::Result<()> {
    depth_below(tokens, 0).map(drop)
}

fn check_brackets(tokens: TokenStream, outer: usize) -> syn::Result<()> {
    tokens.into_iter().try_for_each(|token| match token {
        TokenTree::Group(group) if outer == MOST_BRACKETS => Err(too_deep(group.span())),
        TokenTree::Group(group) => check_brackets(group.stream(), outer + 1),
        _ => Ok(()),
    })
}

fn too_deep(span: Span) -> syn::Error {
    error(span, "this is nested too deeply for `dp!`", "name its parts with `let`")
}

/// An upper estimate of the depth of the syntax tree in `tokens`, which itself lies `outer` deep.
fn depth_below(tokens: TokenStream, outer: usize) -> syn::Result<usize> {
    let (mut chain, mut deepest) = (Chain::default(), 0);
    for token in tokens {
        chain.extend(&token);
        if let TokenTree::Group(group) = &token {
            chain.inner = chain.inner.max(depth_below(group.stream(), outer + chain.depth() + GROUP_WEIGHT)?);
        }
        deepest = deepest.max(chain.depth() + chain.inner + GROUP_WEIGHT);
        if outer + deepest > MOST_DEPTH {
            return Err(too_deep(token.span()));
        }
    }
    Ok(deepest)
}

/// The tokens since the last separator, which may all lie on one branch of the tree.
#[derive(Default)]
struct Chain {
    operators: usize,
    /// The depth of its deepest group.
    inner: usize,
    /// A comma separates nothing among generic arguments or a closure's parameters.
    open_angles: usize,
    in_parameters: bool,
    previous: Previous,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Previous {
    #[default]
    Operator,
    /// The first half of an operator such as `=>`.
    Joined(char),
    /// A `<` that cannot open generic arguments.
    Comparison,
    Attribute,
    Label,
    Word,
    Literal,
    Brackets,
    Block,
}

impl Chain {
    fn depth(&self) -> usize {
        self.operators + self.open_angles * (GROUP_WEIGHT - 1)
    }

    fn extend(&mut self, token: &TokenTree) {
        let starts_statement = match token {
            TokenTree::Ident(word) => word != "else" && word != "as" && word != "in",
            TokenTree::Punct(punct) => matches!(punct.as_char(), '#' | '\''),
            _ => false,
        };
        if starts_statement && self.previous == Previous::Block {
            *self = Self::default();
        }
        self.previous = match token {
            TokenTree::Punct(punct) => self.punctuation(punct),
            TokenTree::Ident(word) if PREFIXES.iter().any(|prefix| word == prefix) => {
                self.operators += 1;
                Previous::Operator
            }
            TokenTree::Ident(word) if word == "mut" || word == "const" || self.previous == Previous::Label => {
                Previous::Operator
            }
            TokenTree::Ident(word) => {
                // As a method, a reducer is one link of a chain but two levels of the tree.
                self.operators += usize::from(word == "min" || word == "max");
                Previous::Word
            }
            TokenTree::Literal(_) => Previous::Literal,
            TokenTree::Group(_) if self.previous == Previous::Attribute => Previous::Operator,
            TokenTree::Group(group) if group.delimiter() == Delimiter::Brace => {
                // After an operand this ends a condition, so any `<` in it was a comparison.
                if self.follows_operand() {
                    self.open_angles = 0;
                }
                Previous::Block
            }
            TokenTree::Group(_) => {
                self.operators += usize::from(matches!(self.previous, Previous::Brackets | Previous::Block));
                Previous::Brackets
            }
        };
    }

    fn follows_operand(&self) -> bool {
        matches!(self.previous, Previous::Word | Previous::Literal | Previous::Brackets | Previous::Block)
    }

    fn punctuation(&mut self, punct: &Punct) -> Previous {
        match (self.previous, punct.as_char()) {
            (_, '#') | (Previous::Attribute, '!') => return Previous::Attribute,
            (_, '\'') => return Previous::Label,
            (_, ',') if self.open_angles > 0 || self.in_parameters => return Previous::Operator,
            (_, ',' | ';') | (Previous::Joined('='), '>') => {
                *self = Self::default();
                return Previous::Operator;
            }
            (Previous::Literal | Previous::Brackets, '<') if punct.spacing() == Spacing::Joint => {
                self.operators += 1;
                return Previous::Comparison;
            }
            (Previous::Comparison, '<' | '=') => {}
            (Previous::Joined('<'), '=') => self.open_angles = self.open_angles.saturating_sub(1),
            (Previous::Joined('=' | '!'), '=') | (Previous::Joined(':'), ':') | (Previous::Joined('&'), '&') => {}
            // These may nest types, for each level of which `syn` takes far more stack than for an operator.
            (Previous::Joined('-'), '>') => self.operators += GROUP_WEIGHT - 1,
            (Previous::Operator | Previous::Joined(_), '&' | '*') => self.operators += GROUP_WEIGHT,
            (Previous::Joined('|'), '|') => {}
            (_, '|') if self.in_parameters || !self.follows_operand() => {
                self.in_parameters = !self.in_parameters;
                self.operators += 1;
                return Previous::Operator;
            }
            (_, symbol) => {
                self.operators += 1;
                self.open_angles =
                    (self.open_angles + usize::from(symbol == '<')).saturating_sub(usize::from(symbol == '>'));
                if punct.spacing() == Spacing::Joint {
                    return Previous::Joined(symbol);
                }
            }
        }
        Previous::Operator
    }
}

//! A function as it is written: Rust statements and declarations.

use crate::diagnostics::Location;
use proc_macro2::{Delimiter, Group, Ident, Span, TokenStream};
use quote::quote;
use syn::{Attribute, Expr, Signature, Stmt, Type, Visibility};

/// Everything before a function's body.
#[derive(Clone)]
pub struct Header {
    /// The attributes that are passed on: all but `#[dp(..)]`.
    pub attributes: Vec<Attribute>,
    pub visibility: Visibility,
    /// The `try` of a `try fn`.
    pub fallible: Option<Span>,
    pub signature: Signature,
    pub braces: Span,
}

impl Header {
    /// The whole function, with these statements between its braces.
    pub fn with_body(&self, statements: TokenStream) -> TokenStream {
        let Self { attributes, visibility, signature, braces, .. } = self;
        let mut body = Group::new(Delimiter::Brace, statements);
        body.set_span(*braces);
        quote!(#(#attributes)* #visibility #signature #body)
    }
}

pub struct Function {
    pub options: Options,
    pub inner_attributes: Vec<Attribute>,
    pub body: Vec<Statement>,
}

#[derive(Clone, Default)]
pub struct Options {
    pub memory: Option<Expr>,
    pub steps: Option<Expr>,
    pub poll: Option<Expr>,
    pub requirements: Vec<(Requirement, Span)>,
    pub parallel: Option<Span>,
    pub trace: Option<Span>,
    /// The parameters that a batch takes lists of.
    pub batch: Vec<Ident>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Requirement {
    Tabulated,
    Rolling,
    Simd,
}

pub enum Statement {
    Rust(Box<Stmt>),
    Declaration(Declaration),
}

pub enum Declaration {
    State(Box<State>),
    Clause(Box<Clause>),
    Fill(Fill),
    /// A clause or a `fill` that did not parse. It binds no name, so the rest can still be checked.
    Mistake(syn::Error),
}

pub struct State {
    pub name: Ident,
    pub dimensions: Vec<Dimension>,
    pub cell: Type,
    pub modulus: Option<Expr>,
    pub inverts: bool,
    pub start: Option<Expr>,
    pub temperature: Option<Expr>,
    pub bound: Option<Bound>,
}

/// `in ..=value` if it `is_upper`, and else `in value..`.
pub struct Bound {
    pub is_upper: bool,
    pub value: Expr,
}

pub struct Dimension {
    pub name: Ident,
    pub annotation: Option<Type>,
    pub range: Option<Range>,
    /// The values of a listed dimension, whose `range` is that of their positions.
    pub items: Option<Vec<Expr>>,
}

pub struct Range {
    pub first: Expr,
    pub end: Expr,
    pub inclusive: bool,
}

impl Range {
    pub fn below(end: usize) -> Self {
        let [first, end] = [0, end].map(proc_macro2::Literal::usize_unsuffixed).map(|end| syn::parse_quote!(#end));
        Self { first, end, inclusive: false }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum ClauseKind {
    Base,
    Rule,
    Sentinel,
}

/// A base, a rule or a sentinel.
pub struct Clause {
    pub kind: ClauseKind,
    pub table: Ident,
    pub head: Vec<Expr>,
    pub head_location: Location,
    pub value: Expr,
    pub guard: Option<Expr>,
}

#[derive(Clone)]
pub struct Fill {
    pub location: Location,
    pub order: FillOrder,
}

#[derive(Clone)]
pub enum FillOrder {
    Memo,
    Every(Direction),
    Listed(Vec<(Ident, Direction)>),
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Direction {
    Up,
    Down,
}

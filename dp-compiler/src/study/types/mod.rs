//! As much of each expression's type as the source spells out, so that plain Rust gets a cast only where it needs one.
//!
//! Whatever is in doubt is [`Ty::Unknown`], which costs a cast and never an answer.

mod file;
mod inference;
mod names;
mod rust;
mod spelling;
mod written;

pub use file::FileTypes;
pub use inference::{Types, arithmetic_of};

use proc_macro2::{Ident, Span, TokenStream};
use quote::ToTokens;

/// A primitive integer type. The pointer-sized ones count as 64 bits wide.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Int(&'static str);

impl Int {
    pub const USIZE: Self = Self("usize");
    pub const U8: Self = Self("u8");
    pub const U32: Self = Self("u32");
    pub const U64: Self = Self("u64");
    pub const U128: Self = Self("u128");
    pub const I64: Self = Self("i64");
    pub const I128: Self = Self("i128");

    pub fn named(word: &str) -> Option<Self> {
        const NAMES: [&str; 12] =
            ["u8", "u16", "u32", "u64", "u128", "usize", "i8", "i16", "i32", "i64", "i128", "isize"];
        NAMES.into_iter().find(|name| *name == word).map(Self)
    }

    pub fn name(self) -> &'static str {
        self.0
    }

    pub fn is_signed(self) -> bool {
        self.0.starts_with('i')
    }

    pub fn bits(self) -> u32 {
        self.0[1..].parse().unwrap_or(64)
    }

    pub fn greatest(self) -> u128 {
        u128::MAX >> (128 - self.bits() + u32::from(self.is_signed()))
    }

    /// A type that holds the product of any two residues.
    pub fn widened(self) -> Self {
        if self.bits() <= 32 { Self::U64 } else { Self::U128 }
    }

    pub fn includes(self, other: Self) -> bool {
        other.greatest() <= self.greatest() && (self.is_signed() || !other.is_signed())
    }

    pub fn holds(self, value: i128) -> bool {
        match u128::try_from(value) {
            Ok(value) => value <= self.greatest(),
            Err(_) => self.is_signed() && value.unsigned_abs() - 1 <= self.greatest(),
        }
    }
}

impl ToTokens for Int {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        Ident::new(self.0, Span::call_site()).to_tokens(tokens);
    }
}

/// What is known of a type.
#[derive(Clone, PartialEq)]
pub enum Ty {
    Int(Int),
    /// An integer whose type rustc has still to infer. A natural one is never negative.
    Open {
        natural: bool,
    },
    Float(&'static str),
    /// A type parameter with this name that is a `Number`.
    Number(String),
    Bool,
    Char,
    Reference(Box<Ty>),
    /// A slice or an array, or with `true` a `Vec`.
    List(Box<Ty>, bool),
    /// A `str` or a `String`.
    Text,
    Tuple(Vec<Ty>),
    /// An iterator or a range.
    Items(Box<Ty>),
    Optional(Box<Ty>),
    /// A struct or an enum of the file, or one of std, by its path.
    Named(String),
    /// A function or a closure, with its result.
    Callable(Box<Ty>),
    /// The parameter of a closure, which rustc learns only from a later call: it has no methods yet.
    Deferred,
    Unknown,
}

impl Ty {
    pub const USIZE: Self = Self::Int(Int::USIZE);

    /// The primitive number type of this name.
    fn number(name: &str) -> Self {
        let float = ["f32", "f64"].into_iter().find(|float| *float == name).map(Self::Float);
        Int::named(name).map(Self::Int).or(float).unwrap_or(Self::Unknown)
    }

    /// The type under any references.
    pub fn peeled(&self) -> &Self {
        match self {
            Self::Reference(inner) => inner.peeled(),
            _ => self,
        }
    }

    pub fn int(&self) -> Option<Int> {
        if let Self::Int(int) = self.peeled() { Some(*int) } else { None }
    }

    /// How far from 0 an integer of this type may be. A `Number` may have as few as 8 bits.
    pub fn greatest(&self) -> u128 {
        self.int().map_or(if matches!(self, Self::Number(_)) { 0 } else { u128::MAX }, Int::greatest)
    }

    pub fn is_natural(&self) -> bool {
        matches!(self.peeled(), Self::Open { natural: true }) || self.int().is_some_and(|int| !int.is_signed())
    }

    pub fn is_copy(&self) -> bool {
        match self {
            Self::Int(_) | Self::Open { .. } | Self::Float(_) | Self::Number(_) | Self::Bool | Self::Char => true,
            Self::Tuple(parts) => parts.iter().all(Self::is_copy),
            Self::Optional(inner) => inner.is_copy(),
            _ => false,
        }
    }

    fn referenced(self) -> Self {
        Self::Reference(Box::new(self))
    }

    fn list(self) -> Self {
        Self::List(Box::new(self), false)
    }

    fn vector(self) -> Self {
        Self::List(Box::new(self), true)
    }

    fn items(self) -> Self {
        Self::Items(Box::new(self))
    }

    fn optional(self) -> Self {
        Self::Optional(Box::new(self))
    }

    /// What a `for` over this type binds.
    pub fn item(&self) -> Self {
        match (self, self.peeled()) {
            (_, Self::Items(item)) | (Self::List(item, _), _) => (**item).clone(),
            (_, Self::List(item, _)) => (**item).clone().referenced(),
            _ => Self::Unknown,
        }
    }

    /// The type of two values that must have the same one.
    fn shared(self, other: Self) -> Self {
        match (self, other) {
            (Self::Open { natural: left }, Self::Open { natural: right }) => Self::Open { natural: left && right },
            (Self::Open { .. }, Self::Unknown) | (Self::Unknown, Self::Open { .. }) => Self::Unknown,
            (Self::Open { .. } | Self::Unknown, known) | (known, _) => known.of_any_sign(),
        }
    }

    /// The type of values that must all have the same one.
    fn of_all(types: impl Iterator<Item = Self>) -> Self {
        types.reduce(Self::shared).unwrap_or(Self::Unknown)
    }

    /// The type of another value of this type, which need not share its sign.
    fn of_any_sign(self) -> Self {
        match self {
            Self::Open { .. } => Self::Open { natural: false },
            Self::Reference(inner) => inner.of_any_sign().referenced(),
            Self::Items(inner) => inner.of_any_sign().items(),
            Self::Optional(inner) => inner.of_any_sign().optional(),
            Self::List(inner, is_vector) => Self::List(Box::new(inner.of_any_sign()), is_vector),
            Self::Tuple(parts) => Self::Tuple(parts.into_iter().map(Self::of_any_sign).collect()),
            other => other,
        }
    }

    /// The type of a variable, in which a `value` has been stored so many lists deep.
    fn holding(&self, depth: usize, value: Self) -> Self {
        match (self, value) {
            (Self::List(item, is_vector), value) if depth > 0 => {
                Self::List(Box::new(item.holding(depth - 1, value)), *is_vector)
            }
            (Self::Unknown | Self::Open { .. }, value)
                if depth == 0 && value.spelling().is_some() && value.is_copy() =>
            {
                value
            }
            _ => self.clone(),
        }
    }

    /// The result of an arithmetic or bit operator.
    fn operated(&self, other: &Self, may_fall: bool) -> Self {
        let is_number =
            |ty: &Self| matches!(ty, Self::Int(_) | Self::Open { .. } | Self::Float(_) | Self::Number(_) | Self::Bool);
        let (left, right) = (self.peeled().clone(), other.peeled().clone());
        if [&left, &right].into_iter().any(|side| !is_number(side) && *side != Self::Unknown) {
            return Self::Unknown;
        }
        let result = left.shared(right);
        if may_fall { result.of_any_sign() } else { result }
    }
}

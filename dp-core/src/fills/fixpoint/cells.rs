//! The tables that settle together. Their cells are numbered in one sequence, and are the first nodes of the circuit.

use crate::arithmetic::{Last, Probe};
use crate::fault::Outcome;
use crate::number::Int;
use crate::storage::{Call, DenseKey, Domain, Form, Layout, Trail};
use alloc::string::String;
use core::ops::Range;

/// The number of a cell or a junction.
pub type NodeId = u32;

/// No node, or no edge.
pub const NONE: u32 = u32::MAX;

/// `count` as a number that [`NONE`] cannot be taken for.
#[inline]
pub fn numbered(call: &Call, count: usize) -> Outcome<u32> {
    match u32::try_from(count) {
        Ok(number) if number != NONE => Ok(number),
        _ => Err(call.too_large(format_args!("it has more than 4 billion cells or reads"))),
    }
}

/// The numbers of one table's cells. The constants are the fields of `Form`.
pub struct Cells<'a, const N: usize, const FROM_ZERO: u8, const JAGGED: u8> {
    domain: &'a Domain<'a, N>,
    layout: Layout<N>,
    pub nodes: Range<NodeId>,
}

impl<'a, const N: usize, const FROM_ZERO: u8, const JAGGED: u8> Cells<'a, N, FROM_ZERO, JAGGED> {
    const FORM: Form = Form { from_zero: FROM_ZERO, jagged: JAGGED, rolled: 0 };

    #[inline]
    pub fn new(call: &Call, domain: &'a Domain<'a, N>, first: NodeId) -> Outcome<Self> {
        let layout = Layout::new(call, domain, None, usize::MAX)?;
        let end = numbered(call, layout.slots().saturating_add(first as usize))?;
        Ok(Self { domain, layout, nodes: first..end })
    }

    /// The number of a cell, if it is in range.
    #[inline(always)]
    pub fn node(&self, coordinates: [i128; N]) -> Option<NodeId> {
        let slot = self.layout.place(Self::FORM, N, &coordinates)?;
        Some(self.nodes.start + slot as NodeId)
    }

    #[inline]
    pub fn key<K: DenseKey<N>>(&self, node: NodeId) -> K {
        K::at(self.coordinates(node))
    }

    fn coordinates(&self, node: NodeId) -> [i128; N] {
        self.layout.coordinates(Self::FORM, (node - self.nodes.start) as usize)
    }

    #[inline(always)]
    pub fn each<K: DenseKey<N>>(&self, mut visit: impl FnMut(NodeId, K) -> Outcome<()>) -> Outcome<()> {
        let mut node = self.nodes.start;
        self.layout.each_cell(|coordinates| {
            node += 1;
            visit(node - 1, K::at(coordinates))
        })
    }
}

/// [`Cells`] of any shape.
pub trait AnyCells {
    fn nodes(&self) -> Range<NodeId>;
    fn name(&self, node: NodeId) -> String;
}

impl<const N: usize, const FROM_ZERO: u8, const JAGGED: u8> AnyCells for Cells<'_, N, FROM_ZERO, JAGGED> {
    fn nodes(&self) -> Range<NodeId> {
        self.nodes.clone()
    }

    fn name(&self, node: NodeId) -> String {
        self.domain.label.of(&self.coordinates(node))
    }
}

/// How a rule reads the cells that settle with its own.
pub type Reader<'r, T> = &'r mut dyn FnMut(NodeId) -> Outcome<T>;

/// A cell's rule as it is written. If a path may ask, it leaves the cells that its value came from in the trail.
pub type Rule<'a, T> = &'a dyn Fn(Reader<T>, &mut Trail<NodeId>, NodeId) -> Outcome<T>;

/// One of the tables that settle together.
pub struct Member<'a, T> {
    pub cells: &'a dyn AnyCells,
    pub cell_type: &'static str,
    pub start: T,
    /// Whether a lower value is an improvement.
    pub falls: bool,
    pub rule: Rule<'a, T>,
}

/// Gives a closure the type of a `Rule`, with the values of `_like`.
#[inline(always)]
pub fn rule<T, F: Fn(Reader<T>, &mut Trail<NodeId>, NodeId) -> Outcome<T>>(_like: &T, rule: F) -> F {
    rule
}

/// Runs code that leaves by `return`.
#[inline(always)]
pub fn run<T>(body: impl FnOnce() -> Outcome<T>) -> Outcome<T> {
    body()
}

/// How the values of tables whose cell types are spelt differently are kept together.
impl<T: Int> Probe<T> {
    /// Any integer, in one type that keeps their order.
    #[inline]
    pub fn widen(&self, value: T) -> (bool, u128) {
        (value >= T::ZERO, value.extend().cast_unsigned())
    }

    #[inline]
    pub fn narrow(&self, (_, bits): (bool, u128)) -> T {
        T::truncate(bits.cast_signed())
    }
}

/// Two spellings of anything but an integer can only be aliases.
impl<T> Last<T> {
    pub fn widen(&self, value: T) -> T {
        value
    }

    pub fn narrow(&self, value: T) -> T {
        value
    }
}

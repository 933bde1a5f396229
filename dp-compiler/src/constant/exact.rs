//! The value of a clause, in which no step overflows before 128 bits.

use super::table::local;
use super::{Exit, Site};
use crate::ir::*;
use crate::parse::type_word;
use proc_macro2::TokenStream;

impl Site<'_> {
    /// The value of a clause, held against any `bound`.
    pub fn cell_value(self, id: TableId, node: &Node, bound: Option<&Bound>) -> TokenStream {
        let own = Arithmetic::Table(id);
        let is_plain = node.diverges() || (bound.is_none() && node.tails().iter().all(|tail| is_cell(tail)));
        if is_plain {
            return self.value(node);
        }
        (self.flat(node, own, bound).or_else(|| self.exact(id, node, bound)))
            .unwrap_or_else(|| self.bounded(own, self.value(node), bound))
    }

    /// In a careful attempt, a value position of a table whose integers are narrower than whole numbers.
    pub fn exact(self, id: TableId, node: &Node, bound: Option<&Bound>) -> Option<TokenStream> {
        let (table, span) = (&self.function[id], node.location.start);
        let is_narrow = matches!(table.class, CellClass::Integer { .. }) && !type_word(&table.cell)?.ends_with("128");
        (matches!(self.exit, Exit::Break(_)) && is_narrow && table.modulus.is_none()).then_some(())?;
        let (mut wide, exact) = (node.clone(), Arithmetic::Unreduced(id));
        widen(&mut wide, Arithmetic::Table(id), exact);
        let (value, arithmetic) = (self.bounded(exact, self.value(&wide), bound), local("arithmetic", id));
        let infinite = table.has_infinities;
        let cell =
            code!(({ let __dp_whole: __dp::i128 = #value; #arithmetic.admit(__dp_whole, __dp_whole, 0, #infinite) }));
        Some(self.attempt(&cell, span))
    }
}

/// Whether the node has the cell type with no arithmetic.
fn is_cell(node: &Node) -> bool {
    matches!(node.kind, Kind::Read(_) | Kind::Infinity { .. }) || node.diverges()
}

/// Moves the operators that have the `narrow` arithmetic to the `wide` one, and converts their operands.
pub fn widen(node: &mut Node, narrow: Arithmetic, wide: Arithmetic) {
    let is_narrow = |arithmetic: &Arithmetic| *arithmetic == narrow;
    match &mut node.kind {
        Kind::Admit { arithmetic, .. } if is_narrow(arithmetic) => return *arithmetic = wide,
        Kind::Infinity { arithmetic, .. } | Kind::Shift { arithmetic, .. }
            if is_narrow(arithmetic) && narrow != Arithmetic::Own =>
        {
            *arithmetic = wide;
        }
        Kind::Integer { arithmetic, .. } => *arithmetic = wide,
        Kind::Negate { arithmetic, .. }
        | Kind::Binary { arithmetic, .. }
        | Kind::Reduce(Reduce { arithmetic, reducer: Reducer::Extreme(_) | Reducer::Sum | Reducer::Product, .. })
            if is_narrow(arithmetic) =>
        {
            *arithmetic = wide;
        }
        Kind::If { .. } | Kind::Match { .. } | Kind::Block { .. } | Kind::For { .. } | Kind::Candidates(_) => {}
        Kind::Offer(_) | Kind::Clamp { .. } | Kind::Pick { .. } => {}
        Kind::Host(Host { form: Form::Diverges, .. }) => {}
        Kind::Host(Host { form: Form::Aggregate, holes, .. }) if holes.is_empty() => {}
        _ => return *node = node.take().admitted(wide),
    }
    let operands: Vec<*const Node> = node.operands().into_iter().map(std::ptr::from_ref).collect();
    let operands = node.children_mut().into_iter().filter(|child| operands.contains(&std::ptr::from_ref(*child)));
    operands.for_each(|operand| widen(operand, narrow, wide));
}

//! A table's bound, and the tests that spare dead cells and dead rounds their faults.

use super::*;
use crate::analyse::dead;

/// The function with a test around each round of a `for` that may be dead.
pub fn without_dead_rounds(written: &Function) -> Function {
    fn guard(written: &Function, reduce: &Reduce, candidate: &mut Node) {
        match &mut candidate.kind {
            Kind::Offer(_) | Kind::Reduce(_) => return,
            Kind::For { body, .. } => {
                if let Some(test) = dead::of_round(written, reduce, body) {
                    **body = test.negated().branch(body.take(), None);
                }
            }
            _ => {}
        }
        candidate.children_mut().into_iter().for_each(|part| guard(written, reduce, part));
    }
    let mut function = written.clone();
    for node in function.nodes_mut() {
        node.rewrite(&mut |part| {
            if let Kind::Reduce(reduce) = &mut part.kind {
                let kind = Reduce { candidates: Vec::new(), method: None, ..*reduce };
                reduce.candidates.iter_mut().for_each(|candidate| guard(written, &kind, candidate));
            }
        });
    }
    function
}

/// The value of a dead cell.
pub fn dead(cell: &syn::Type, side: Extreme) -> TokenStream {
    let end = if side == Extreme::Least { code!(GREATEST) } else { code!(LEAST) };
    code!(<#cell as __dp_const::Scalar>::#end)
}

impl Site<'_> {
    /// The `value` of the cell at the cursor, unless its every candidate adds to a dead read.
    pub fn unless_dead(self, id: TableId, value: TokenStream) -> TokenStream {
        let table = &self.function[id];
        // A first attempt on integers finds a dead cell by evaluating it.
        let is_evaluated = self.is_first_attempt() && matches!(table.class, CellClass::Integer { .. });
        let Some(bound) = table.bound.as_ref().filter(|_| !is_evaluated) else { return value };
        let is_dead = self.first_match(
            id,
            &dead::of_cells(self.written, &self.written[id]),
            &|test| self.value(test),
            &code!(false),
        );
        let dead = dead(&table.cell, bound.side);
        code!(({ #[allow(unused_variables)] let __dp_is_dead = #is_dead; if __dp_is_dead { #dead } else { #value } }))
    }

    /// A `value` in some arithmetic, or the infinity if it is beyond the bound.
    pub fn bounded(self, arithmetic: Arithmetic, value: TokenStream, bound: Option<&Bound>) -> TokenStream {
        let Some(Bound { side, value: limit }) = bound else { return value };
        let (number, arithmetic, span) = (self.type_of(arithmetic), self.arithmetic(arithmetic), limit.location.start);
        let (limit, is_upper) = (self.primitive(limit), *side == Extreme::Least);
        let bounded = code!(span => #arithmetic.bounded(__dp_cell, __dp_limit, __dp_limit as __dp::i128, __dp_limit as #number, #is_upper));
        self.attempt(&code!(({ let __dp_cell = #value; let __dp_limit = #limit; #bounded })), span)
    }
}

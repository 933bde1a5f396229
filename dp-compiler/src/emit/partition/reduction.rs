//! A reducer's `for`, cut into segments.

use super::{Partitioning, checked_arithmetics, reached, store, watch};
use crate::emit::inlined;
use crate::emit::lower::{Access, Lower, Special};
use crate::emit::names::{numbered, of_table};
use crate::ir::*;
use crate::plan::{Reduction, Summed};
use proc_macro2::{Span, TokenStream};
use std::collections::BTreeSet;

impl<'a> Lower<'a> {
    /// Takes the rounds `__dp_items`. Those of a segment that declines are left to `plain`.
    pub(super) fn in_segments(self, variable: BindingId, reduction: &'a Reduction, plain: &TokenStream) -> TokenStream {
        let segment = segment(Lower { defers: false, special: None, is_partial: true, ..self }, variable, reduction);
        let (check, inlined) = (self.check_deferred(), inlined());
        let suits = self.emitter.has_numbers(reduction.table, reduction.needs_integers);
        let (tally, count) = (self.emitter.tally(), self.emitter.count(&code!(__dp_segment.len)));
        let len = self.emitter.piece_of(code!(__dp_items.len));
        code! {
            #check
            #tally
            while __dp_items.len > 0 {
                let mut __dp_segment = __dp::partition::Segment { len: #len };
                if #suits && __dp_careful.is_none() && __dp_segment.len >= __dp::partition::FEWEST_ROUNDS {
                    let (__dp_before, __dp_next) = (__dp::Clone::clone(&__dp_total), __dp_items.first);
                    if let __dp::Ok(__dp_after) = __dp::partition::attempt(&mut __dp_segment, #inlined |__dp_segment| { #segment }) {
                        __dp_total = __dp_after;
                        let _ = __dp_items.cut(__dp_segment.len);
                        #count
                        continue;
                    }
                }
                #plain
            }
        }
    }
}

/// Gives each candidate of a sum of residues to `__dp_total` as two factors.
struct Products<'a>(&'a Reduction);

impl Special for Products<'_> {
    fn lower<'a>(&self, lower: Lower<'a>, node: &'a Node) -> Option<TokenStream> {
        let Kind::Offer(candidate) = &node.kind else { return None };
        is_among(&self.0.kernel.offers(), candidate).then_some(())?;
        let checked = of_table("checked", self.0.table);
        let factor = |factor: &'a Node| {
            let value = lower.value(factor);
            code!(#checked.hint(#value).exact()?)
        };
        let [left, right] = match &candidate.kind {
            Kind::Binary { operator: Operator::Multiply, left, right, arithmetic, .. }
                if *arithmetic == Arithmetic::Table(self.0.table) =>
            {
                [factor(left), factor(right)]
            }
            _ => [factor(candidate), code!(#checked.literal(1)?)],
        };
        Some(code!(({ let __dp_factors = (#left, #right); __dp_total.add(__dp_factors.0, __dp_factors.1)?; })))
    }
}

/// Sets up the segment from the item `__dp_next` on, and gives the total after it.
fn segment<'a>(lower: Lower<'a>, variable: BindingId, reduction: &'a Reduction) -> TokenStream {
    let partitioning = Partitioning { lower, partition: &reduction.partition, padded: &[] };
    let (sites, prologue, name) =
        (partitioning.sites(), partitioning.prologue(&reduction.prologue), &lower.function()[variable].name);
    let kernel = over_slices(partitioning, variable, reduction);
    code! {
        let #name = __dp_next;
        let _ = #name;
        #sites
        #prologue
        let __dp_len = __dp_segment.len;
        #kernel
    }
}

fn over_slices<'a>(partitioning: Partitioning<'a>, variable: BindingId, reduction: &'a Reduction) -> TokenStream {
    let (lower, name, wraps) = (partitioning.lower, &partitioning.lower.function()[variable].name, reduction.wraps);
    let (mut slices, mut cut, mut loads) = (TokenStream::new(), TokenStream::new(), TokenStream::new());
    let mut tables = BTreeSet::from([reduction.table]);
    for (number, walk) in reduction.partition.walks.iter().enumerate() {
        let (slice, loaded, first) = (numbered("slice", number), numbered("loaded", number), numbered("walk", number));
        let (store, rises) = (store(lower, walk.read.table), walk.motion.is_some_and(|(_, rises)| rises));
        let slots = if walk.is_in_column() { code!(transposed_slots) } else { code!(slots) };
        let (checked, slot) = (of_table("checked", walk.read.table), reached(&slice, rises));
        let cell = lower.attempt(code!(__dp::load(#checked, &#slot)), Span::call_site());
        slices.extend(code!(let #slice = __dp::partition::walked(#store.#slots(), #first, __dp_len, #rises)?;));
        cut.extend(code!(let #slice = &#slice[..__dp_len];));
        loads.extend(code!(let #loaded = #cell;));
        tables.insert(walk.read.table);
    }
    let products = Products(reduction);
    let body = Lower { special: reduction.adds_products.then_some(&products), ..lower }.value(&reduction.kernel);
    let (truths, checked) = (partitioning.truths(), checked_arithmetics(tables));
    let [watch, verdict] = watch(wraps.then_some(reduction.table).into_iter());
    let indices: Vec<_> = lower.function()[reduction.table]
        .dimensions
        .iter()
        .filter(|index| reduction.kernel.mentions(index.binding))
        .map(|index| &index.name)
        .collect();
    let [start, round, finish] = match (&reduction.summed, wraps) {
        (Some(summed), _) => sum_of_terms(lower, reduction.table, summed, &body),
        (None, true) => [
            code!(__dp_before.in_lanes()),
            code!(__dp_total.merge({ let mut __dp_total = __dp_before.emptied(); #body; __dp_total })),
            code!(__dp_total.after(__dp_before)),
        ],
        (None, false) if reduction.adds_products => {
            let arithmetic = lower.arithmetic(Arithmetic::Table(reduction.table), Span::mixed_site());
            [code!(#arithmetic.sum_of_products(__dp_before)), body, code!(__dp_total.total())]
        }
        (None, false) => [code!(__dp_before), body, code!(__dp::Ok(__dp_total))],
    };
    let kernel = code!({
        #(let #indices = #indices;)*
        let (__dp_len, __dp_next, mut __dp_total, mut __dp_done) = (__dp_len, __dp_next, #start, 0);
        #truths #checked #watch #cut
        while __dp_done < __dp_len {
            let #name = __dp::partition::item(__dp_next, __dp_done);
            let _ = #name;
            #loads
            #round;
            __dp_done += 1;
        }
        #verdict
        #finish
    });
    let (inlined, is_wide) =
        (inlined(), matches!(lower.access, Access::Tabulated(_, tabulation) if tabulation.is_wide));
    if wraps && !is_wide {
        code!(#slices __dp::partition::reduce_wide(#inlined || #kernel))
    } else {
        code!(#slices #kernel)
    }
}

/// The total before the rounds, a round, and the total after them. A debug build is faster with the ordinary `body`.
fn sum_of_terms<'a>(lower: Lower<'a>, table: TableId, summed: &'a Summed, body: &TokenStream) -> [TokenStream; 3] {
    let (store, checked) = (store(lower, table), of_table("checked", table));
    let (mut cells, mut others) = (TokenStream::new(), TokenStream::new());
    for (terms, listed) in [(&summed.cells, &mut cells), (&summed.others, &mut others)] {
        for term in terms {
            let term = lower.value(term);
            listed.extend(code!(#checked.hint(#term).exact()?,));
        }
    }
    [
        (code!(__dp_before), code!(#store.all_small()?; __dp::partition::Sums::new(__dp_before))),
        (code!(#body), code!(__dp_total.offer([#cells], [#others]))),
        (code!(__dp::Ok(__dp_total)), code!(__dp_total.total())),
    ]
    .map(|(debug, release)| code!({ #[cfg(debug_assertions)] { #debug } #[cfg(not(debug_assertions))] { #release } }))
}

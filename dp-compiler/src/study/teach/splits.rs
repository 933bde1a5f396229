//! A `for` over a split point: Knuth's bounds for intervals, and divide and conquer for layers.

use super::speedup::{Speedup, Store};
use super::totals::Offer;
use super::*;
use crate::analyse::dependence;
use crate::plan::{Shape, Splits};
use crate::study::helpers::Helper;

impl Teacher<'_> {
    pub(super) fn stores_for_splits(&self, splits: &Splits, repeat: &Node, nest: &Loop) -> Result<Vec<Store>, Refusal> {
        let side = if splits.least { Extreme::Least } else { Extreme::Greatest };
        let store = |wanted: &str, kind: &'static str| {
            let helper = self.helpers.name(Helper::Sided(kind, side));
            Store { name: self.reserve(wanted), kind, first: quote!(#helper::default()), depth: 0 }
        };
        let Shape::Layers { parts, .. } = &splits.shape else { return Ok(vec![store("knuth", "Knuth")]) };
        let (loops, reads) = (nest.around(splits.table), dependence::find(self.function));
        let is_earlier = |read: &Read| {
            let (outer, found) = (&loops[..loops.len() - 1], reads.iter().find(|it| it.read.id == read.id));
            let is_carried = |found| {
                outer.iter().any(|(around, _)| around.offset(found).known.lead(around.direction).least > Some(0))
            };
            nest.dimension(read.table).is_none() || found.is_some_and(is_carried)
        };
        if !parts.iter().flat_map(Node::descendants).filter_map(Node::read).all(is_earlier) {
            return Err("it reads the layer that is being filled".into());
        } else if repeat.children()[0].variables().any(|used| self.function[used].role == Role::Local) {
            return Err("its range uses a variable of the rule".into());
        }
        let layer = Store { name: self.reserve("layer"), kind: "Layers", first: quote!(None), depth: loops.len() - 1 };
        Ok(vec![store("layers", "Layers"), layer])
    }

    /// Offers the best candidate of the range `given`.
    pub(super) fn best_split(
        &self,
        splits: &Splits,
        speedup: &Speedup,
        repeat: &Node,
        given: &TokenStream,
        offer: Offer,
    ) -> TokenStream {
        let total = |parts: &[Node]| {
            self.of_round(repeat, None, || {
                let parts = parts.iter().map(|part| self.widely(part));
                quote!(#(#parts)+*)
            })
        };
        let rest = |first: TokenStream, user: Offer| {
            let statements: TokenStream =
                splits.statements.iter().map(|statement| self.statement(statement, false)).collect();
            let total = splits.rest.iter().fold(first, |total, (is_subtracted, term)| {
                match (self.widely(term), is_subtracted) {
                    (term, true) => quote!(#total - #term),
                    (term, false) if total.is_empty() => term,
                    (term, false) => quote!(#total + #term),
                }
            });
            [statements, user(sealed(total))].into_iter().collect::<TokenStream>()
        };
        let (store, best) = (&speedup.stores[0].name, self.local("best"));
        match &splits.shape {
            Shape::Intervals([left, right]) => {
                let (rounds, left, right, taken) =
                    (self.local("rounds"), total(left), total(right), rest(quote!(#best), offer));
                let heading =
                    self.remarks.comment("Only the splits between the best of the two shorter intervals are tried.");
                let (first, second) = (self.local("left"), self.local("right"));
                quote! {
                    let #rounds = #given;
                    if !#rounds.is_empty() {
                        #heading
                        let #first = #left;
                        let #second = #right;
                        let #best = #store.best(#rounds, #first, #second);
                        #taken
                    }
                }
            }
            Shape::Layers { parts, inner, .. } => {
                let index @ Dimension { name, index_type, .. } = &self.function[splits.table].dimensions[*inner];
                let cells = speedup.runs[*inner]
                    .as_ref()
                    .map_or_else(|| self.values_of(index), |run| run.items(self.index_int(index)));
                // What is known of this cell does not hold for the others of its layer.
                let known = self.known.take();
                let (given, before, cost) = self.within(splits.table, &speedup.runs, || {
                    let cost = || rest(TokenStream::new(), &|cost| cost);
                    (self.rounds(repeat), total(parts), self.in_rounds(repeat, cost))
                });
                self.known.replace(known);
                let (layer, taken) = (&speedup.stores[1].name, offer(quote!(#best)));
                let (round, int) = (&self.function[speedup.variable].name, self.round_type(repeat));
                let [splits, earlier, costs] = ["splits", "before", "cost"].map(|name| self.local(name));
                let heading = self
                    .remarks
                    .comment("The first cell of a layer finds the best splits of all, by divide and conquer.");
                quote! {
                    #heading
                    let #layer = #layer.get_or_insert_with(|| {
                        let #splits = #cells.map(|#name| (#name as i64, #given));
                        let #earlier = #before;
                        let #costs = |#round: i64, #name: i64| { let (#round, #name) = (#round as #int, #name as #index_type); #cost };
                        #store.best(#splits, #earlier, #costs)
                    });
                    if let Some(&#best) = #layer.get(&(#name as i64)) { #taken }
                }
            }
        }
    }
}

//! The loops of a table of truths, which take its rows as bits where they can.

use crate::emit::names::{numbered, of_table};
use crate::emit::{Emitter, inlined};
use crate::ir::*;
use crate::plan::bit_rows::{BitRows, Gate, Limit, OWN};
use crate::plan::{Group, Stream, Tabulation};
use proc_macro2::TokenStream;

impl<'a> Emitter<'a> {
    /// Puts a nest that tries bits in place of the group's own.
    pub fn in_bit_rows(self, group: &Group, tabulation: &Tabulation, rows: &'a BitRows) -> TokenStream {
        let (id, inlined) = (group.tables[0], inlined());
        let [nest, stores] = ["nest", "stores"].map(|role| of_table(role, id));
        let [down_rows, down_columns] = rows.directions.map(|direction| direction == Direction::Down);
        let value = |stream: &'a Stream| {
            let value = self.at_cell(id, self.stream_value(stream, None));
            code!(#value(__dp_at)?)
        };
        let reads = || rows.reads.iter().chain(&rows.own);
        let (backs, columns) = (reads().map(|read| read.back), reads().map(|read| value(&read.column)));
        let limits = rows.limits.iter().map(|Limit { value: stream, slope, relation }| {
            let ends = [(-1, i128::MIN, 1), (1, i128::MAX, -1)].map(|(side, far, other)| {
                match [side, 0].map(|sign: i8| relation.holds(sign.cmp(&0))) {
                    [true, _] => far,
                    [_, true] => 0,
                    _ => other,
                }
            });
            let (value, [least, most]) = (value(stream), ends);
            code!(__dp_columns.within(__dp::From::from(#value), #slope, #least..=#most))
        });
        let tests = rows.tests.iter().map(|[test, _]| self.test(test));
        let reached = rows.tests.iter().map(|[_, is_reached]| value(is_reached));
        let gates = rows.gates.iter().enumerate().map(|(number, gate)| {
            let (wire, value) = (numbered("wire", number), self::gate(rows, gate));
            code!(let #wire: ::core::primitive::u64 = #value;)
        });
        let (outputs, has_own) = (rows.outputs.map(|wire| numbered("wire", wire)), rows.own.is_some());
        let counts = [reads().count(), rows.limits.len(), rows.tests.len()];
        let (planes, keeps_rows) = (rows.planes, group.window(id).is_none() || tabulation.replay.is_some());
        let doubts = self.doubts(group);
        code! {
            let #nest = __dp::loop_nest(&#stores, #inlined |__dp_stores, __dp_careful, __dp_stretch| {
                use __dp::vector::{Unsliced as _, Unsuited as _};
                if __dp_careful.is_some() #(|| #doubts)* {
                    return #nest(__dp_stores, __dp_careful, __dp_stretch);
                }
                __dp::bits::BitRows::<#has_own, #(#counts),*> {
                    call: __dp_call,
                    down: [#down_rows, #down_columns],
                    backs: [#(#backs),*],
                    planes: #planes,
                    keeps_rows: #keeps_rows,
                    tests: [#(#tests),*],
                    row: &|__dp_at, __dp_columns| __dp::Ok(([#(#columns),*], [#(#limits),*], [#(#reached),*])),
                }
                .fill(
                    __dp_stores,
                    __dp_stretch,
                    &|__dp_stores, __dp_stretch| #nest(__dp_stores, __dp::None, __dp_stretch),
                    #inlined |__dp_word| { #(#gates)* [#(#outputs),*] },
                )
            });
        }
    }
}

fn gate(rows: &BitRows, gate: &Gate) -> TokenStream {
    let joined = |first: usize, operator: TokenStream, second: usize| {
        let [first, second] = [first, second].map(|wire| numbered("wire", wire));
        code!(#first #operator #second)
    };
    match *gate {
        Gate::Known(truth) => {
            if truth {
                code!(!0)
            } else {
                code!(0)
            }
        }
        Gate::Read(OWN) => code!(__dp_word.own),
        Gate::Read(read) if rows.reads[read].is_aligned => code!(__dp_word.aligned(#read)),
        Gate::Read(read) => code!(__dp_word.shifted(#read)),
        Gate::Inside(read) => {
            let read = read.min(rows.reads.len());
            code!(__dp_word.inside[#read])
        }
        Gate::Limit(limit) => code!(__dp_word.limits[#limit]),
        Gate::Test(test) => code!(__dp_word.mask(#test)),
        Gate::Not(wire) => {
            let wire = numbered("wire", wire);
            code!(!#wire)
        }
        Gate::And(first, second) => joined(first, code!(&), second),
        Gate::Or(first, second) => joined(first, code!(|), second),
        Gate::Differ(first, second) => joined(first, code!(^), second),
    }
}

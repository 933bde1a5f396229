//! An innermost loop that passes over the cells of its table's first base.

use super::Nest;
use crate::emit::inlined;
use crate::emit::lower::{Exit, Lower};
use crate::emit::names::{numbered, store_in};
use crate::plan::Loop;
use proc_macro2::TokenStream;

impl Nest<'_> {
    /// The statements before the loop and at the head of each round. `locate` finds the coordinate of a round.
    pub(super) fn sieve(&self, inside: &Self, repeated: &Loop, locate: &TokenStream) -> Option<[TokenStream; 2]> {
        let id = repeated.axes[0].0;
        let table = &self.emitter.function[id];
        (self.tabulation.sieved.contains(&id) && self.outer.len() + 1 == table.dimensions.len()).then_some(())?;
        let lower = Lower { table: Some(id), ..Lower::new(self.emitter, Exit::Return) };
        let (value, guard) = (
            lower.value(&self.emitter.plan.clauses(self.emitter.function, id)[0].value),
            lower.value(self.emitter.plan.clauses(self.emitter.function, id)[0].guard.as_ref()?),
        );
        let (store, row, here) = (store_in(self.group, id), self.coordinates(id), inside.coordinates(id));
        let (cell, key, inlined) = (&table.cell, self.emitter.key_type(id), inlined());
        let names: Vec<_> = table.dimensions.iter().map(|index| &index.name).collect();
        let [round, rounds] = ["round", "rounds"].map(|role| numbered(role, self.outer.len()));
        let before = code! {
            let mut __dp_sieve = #store.sieve(#row, __dp::function::<_, #cell, _>(#inlined |__dp_careful: __dp::bool| {
                if __dp_careful { __dp::Err(__dp::Stop::Declined) } else { __dp::Ok(#value) }
            })(__dp_careful.is_some()));
        };
        let head = code! {
            #round = __dp_sieve.next(#round, #rounds, #inlined |#round| {
                #locate
                let (#(#names,)*): #key = __dp::DenseKey::at(#here);
                let _ = (#(#names,)*);
                __dp::Ok(#guard)
            });
            if #round == #rounds {
                break;
            }
            #locate
        };
        Some([before, head])
    }
}

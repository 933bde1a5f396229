//! The matrix power that a linear group tries before its loops.

use super::Emitter;
use super::names::of_table;
use crate::ir::Extreme;
use crate::plan::{Group, Power};
use proc_macro2::TokenStream;

impl Emitter<'_> {
    /// The runtime's `Power` for a group.
    pub fn measured(self, group: &Group, &Power { margins: [lead, tail], is_dense, .. }: &Power) -> TokenStream {
        let tables = group.tables.iter().filter_map(|&table| {
            let (domain, planes) = (of_table("domain", table), group.window(table)?.planes);
            Some(code!(.with(#domain, #planes)))
        });
        code!(__dp::Power::new([#lead, #tail], #is_dense) #(#tables)*)
    }

    /// The outcome of the fill by a power, or if that declines, of `loops`.
    pub fn powered(self, group: &Group, power: &Power, loops: &TokenStream) -> TokenStream {
        let [arithmetic, stores, nest] = ["arithmetic", "stores", "nest"].map(|role| of_table(role, group.tables[0]));
        let semiring = match power.side.map(|side| side == Extreme::Least) {
            Some(least) => code!(__dp::Extremes::of(#arithmetic, #least)),
            None => code!(__dp::Residues::of(#arithmetic)),
        };
        let (measured, doubts) = (self.measured(group, power), self.doubts(group));
        let filled = code!(#measured.fill(__dp_call, || #semiring, &mut #stores, &#nest));
        code!(match #(if #doubts { __dp::None } else)* { #filled } {
            __dp::Some(__dp_filled) => __dp_filled,
            __dp::None => #loops,
        })
    }
}

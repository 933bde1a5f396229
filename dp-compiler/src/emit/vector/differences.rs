//! The fill by differences, which a stencil tries before its loops.

use crate::emit::lower::{Exit, Lower};
use crate::emit::names::{numbered, of_table};
use crate::emit::nest::Nest;
use crate::emit::{Emitter, inlined};
use crate::ir::*;
use crate::plan::differences::{Differences, Step, Test};
use crate::plan::{Group, Stream, Tabulation, Varies};
use proc_macro2::{Ident, Span, TokenStream};
use quote::ToTokens;

impl<'a> Emitter<'a> {
    /// The outcome of the fill by differences, or if it declines, of `loops`.
    pub fn by_differences(
        self,
        group: &'a Group,
        tabulation: &'a Tabulation,
        differences: &'a Differences,
        loops: &TokenStream,
    ) -> TokenStream {
        let Differences { side, directions, margins: [above, before], streams, test, steps, needs_corner_only } =
            differences;
        let (id, inlined) = (group.tables[0], inlined());
        let [stores, arithmetic] = ["stores", "arithmetic"].map(|role| of_table(role, id));
        let [down_rows, down_columns] = directions.map(|direction| direction == Direction::Down);
        let uniforms =
            streams.iter().enumerate().filter(|(_, stream)| stream.varies == Varies::Never || stream.is_lookup);
        let uniforms = uniforms.map(|(number, stream)| {
            let (name, value) = (numbered("uniform", number), self.at_cell(id, self.stream_value(stream, None)));
            code!(let #name = __dp::bits::step(#value(__dp_at))?;)
        });
        let steps = steps.iter().map(|steps| {
            let steps = steps
                .iter()
                .map(|step| step.as_ref().map(sum).map_or(code!(__dp::None), |step| code!(__dp::Some(#step))));
            code!([#(#steps),*])
        });
        let mut cost = code!(__dp::None);
        let (test, is_harmless) = match *test {
            Test::Equal([row, column]) => {
                let letters = [(row, 0), (column, 1)].map(|(stream, axis)| {
                    letters_of(axis, self.at_cell(id, self.stream_value(&streams[stream], None)))
                });
                (code!(__dp::bits::Test::Equal([#(#letters),*])), true)
            }
            Test::Other(stream) => (self.test(&streams[stream]), streams[stream].compares_elements()),
            Test::Cost(stream) => {
                let stream = &streams[stream];
                let letters = stream.letters(self.function).into_iter().flatten().enumerate();
                let letters = letters.map(|(axis, key)| letters_of(axis, self.key(stream, &key)));
                let value = self.at_cell(id, self.stream_value(stream, None));
                cost = code!(__dp::Some(&|__dp_at| __dp::bits::step(#value(__dp_at))));
                (code!(__dp::bits::Test::Equal([#(#letters),*])), true)
            }
        };
        let bound = self.function[id].bound.as_ref().map_or(code!(__dp::None), |bound| {
            let (lower, start) = Lower::new(self, Exit::Return).body_of(id, [&bound.value].into_iter());
            let (value, check) = (lower.place(&bound.value), lower.check_deferred());
            let value = self
                .at_cell(id, code!(#start let __dp_input = &(#value); #check __dp::vector::Input(__dp_input).scalar()));
            code!(__dp::Some(__dp::bits::bound(#value(__dp_at))?))
        });
        let (sign, cell) =
            (if *side == Extreme::Least { -1_i8 } else { 1 }, Nest::new(self, group, tabulation).innermost_cells());
        let doubts = self.doubts(group);
        let filled = code!({
            use __dp::vector::{Unsliced as _, Unsuited as _};
            __dp::bits::Differences {
                call: __dp_call,
                sign: #sign,
                constants: &|__dp_at| {
                    #(#uniforms)*
                    __dp::Some(([#(#steps),*], #bound))
                },
                test: #test,
                cost: #cost,
                is_harmless: #is_harmless,
                needs_corner_only: #needs_corner_only,
            }
            .fill(__dp::bits::Edges::<#down_rows, #down_columns, #above, #before>, &mut #stores, #arithmetic, #inlined |__dp_stores, [__dp_index_0, __dp_index_1]| {
                let __dp_careful = __dp::None;
                #cell
                __dp::Ok(())
            })
            .is_some()
        });
        code!(if #(!#doubts &&)* (#filled) { __dp::Ok(()) } else { #loops })
    }

    /// The runtime's `Test` for a condition that varies by column.
    pub fn test(self, stream: &'a Stream) -> TokenStream {
        let lower = Lower::new(self, Exit::Return).body_of(stream.table, [&stream.node].into_iter()).0;
        let key = match stream.keys.as_deref() {
            Some([]) => Some(self.at_cell(stream.table, code!(__dp::Ok(0)))),
            Some([key]) => Some(self.key(stream, key)),
            _ => None,
        };
        let key = key.map(|key| letters_of(0, key)).map_or(code!(__dp::None), |key| code!(__dp::Some(#key)));
        let windows = stream.windows.iter().flat_map(|windows| &windows.each).filter(|window| window.axis == 1);
        let truths = self.along(lower, stream, windows, [0, 1]);
        code!(__dp::bits::Test::Other(&__dp::bits::widely(#truths), #key))
    }
}

/// The letters along `axis`, from a closure for one cell.
fn letters_of(axis: usize, letter: TokenStream) -> TokenStream {
    code!(&__dp::bits::letters_of::<#axis, _>(#letter))
}

fn sum(step: &Step) -> TokenStream {
    match step {
        Step::Zero => code!(0_i128),
        Step::Stream(number) => numbered("uniform", *number).into_token_stream(),
        Step::Apply(method, operands) => {
            let (method, [first, second]) = (Ident::new(method, Span::mixed_site()), operands.each_ref().map(sum));
            code!(#first.#method(#second))
        }
    }
}

//! A stencil's kernel and its streams, for the runtime's wavefront.

use super::lower::{Exit, Lower};
use super::names::{numbered, of_table};
use super::{Emitter, inlined};
use crate::ir::*;
use crate::plan::{Group, Instruction, Kernel, Stencil, Stream, Tabulation, Varies};
use proc_macro2::{Ident, Span, TokenStream};

impl<'a> Emitter<'a> {
    /// The constant `__dp_shape` and the closure `__dp_sweep`. `fill_cell` fills the cell at `__dp_index_0, _1`.
    pub fn sweeper(
        self,
        group: &Group,
        tabulation: &Tabulation,
        stencil: &Stencil,
        kernel: &'a Kernel,
        fill_cell: &TokenStream,
    ) -> TokenStream {
        let (shape, stores) = (shape(group, tabulation, stencil, kernel), of_table("stores", group.tables[0]));
        let uniform_streams = kernel.streams.iter().filter(|stream| stream.varies == Varies::Never).count();
        let (inputs, uniforms) = (
            kernel.kernel_taps + kernel.streams.len() - uniform_streams,
            uniform_streams + usize::from(kernel.modular),
        );
        let (tables, infinity, modular) = (group.tables.len(), kernel.infinity, kernel.modular);
        let instructions = kernel.instructions.iter().enumerate().map(|(number, instruction)| {
            let (register, value) = (numbered("lanes", number), self::instruction(kernel, instruction, uniforms));
            code!(let #register = #value;)
        });
        let cells =
            group.tables.iter().filter_map(|table| stencil.interior.iter().position(|(filled, _)| filled == table));
        let cells = cells.map(|position| numbered("lanes", kernel.cells[position]));
        let (streams, arithmetic, inlined) = (
            kernel.streams.iter().map(|stream| self.stream(stream)),
            of_table("arithmetic", group.tables[0]),
            inlined(),
        );
        code! {
            let __dp_shape = &#shape;
            let __dp_sweep = __dp::vector::sweeper(&#stores, |__dp_stores, __dp_sweep| {
                struct __DpKernel;
                impl __dp::vector::Kernel<#inputs, #uniforms, #tables> for __DpKernel {
                    const INFINITY: __dp::i8 = #infinity;
                    const MODULAR: __dp::bool = #modular;
                    #inlined
                    fn cell<__DpLanes: __dp::vector::Operations>(
                        __dp_inputs: [__DpLanes; #inputs],
                        __dp_uniforms: &[__DpLanes; #uniforms],
                    ) -> [__DpLanes; #tables] {
                        #(#instructions)*
                        [#(#cells),*]
                    }
                }
                use __dp::vector::Unsuited as _;
                __dp_sweep.run::<__DpKernel, #inputs, #uniforms, #tables, _, _>(
                    __dp_stores,
                    #arithmetic,
                    &[#(#streams),*],
                    &|__dp_stores, [__dp_index_0, __dp_index_1]| { let __dp_careful = __dp::None; #fill_cell __dp::Ok(()) },
                )
            });
        }
    }

    /// At the head of the outer loop: hands the interior to the wavefront when the loop comes to it.
    pub fn sweep_interior(self) -> TokenStream {
        code! {
            let __dp_rest = __dp::vector::Sweep {
                call: __dp_call,
                shape: __dp_shape,
                runs: [__dp_run_0, __dp_stores.0.layout.hull(1)],
                stretch: __dp_stretch,
                row: __dp_round_0,
            };
            if __dp_careful.is_none() && __dp_rest.is_worthwhile() {
                __dp_round_0 = __dp_sweep(__dp_stores, __dp_rest);
                if __dp_round_0 >= __dp_rounds_0 { break; }
            }
        }
    }

    fn stream(self, stream: &'a Stream) -> TokenStream {
        let Stream { is_operand, may_be_infinite, node, .. } = stream;
        let varies = Ident::new(&format!("{:?}", stream.varies), Span::mixed_site());
        let parts = stream.guards.iter().map(|(guard, _)| guard).chain(stream.compared.iter().map(|(whole, _)| whole));
        let (lower, start) = Lower::new(self, Exit::Return).body_of(stream.table, parts.chain([node]));
        let guards = stream.guards.iter().map(|(guard, truth)| {
            let guard = lower.value(guard);
            code!(if (#guard) != #truth { return __dp::Ok(__dp::vector::blank()); })
        });
        let typed = stream.compared.as_ref().and_then(|(whole, side)| {
            let Kind::Compare { token, .. } = &whole.kind else { return None };
            let other = lower.place(whole.children()[1 - side]);
            // With the operand's own location, rustc reports a type error here and in the rule as one.
            let (star, name) = (code!(node.location.start => *), code!(node.location.end => __dp_input));
            let comparison =
                if *side == 0 { code!(#star #name #token #other) } else { code!(#other #token #star #name) };
            Some(code!(if false { let _ = #comparison; }))
        });
        let closure = |node: &'a Node, body: TokenStream| {
            let names = self.function[stream.table].dimensions.iter().map(|index| &index.name).collect::<Vec<_>>();
            let (key, checks, inlined) =
                (self.key_type(stream.table), stream.unguarded.then(|| bounds_checks(lower, node)), inlined());
            code!(__dp::function::<[__dp::i128; 2], _, _>(#inlined |__dp_at| {
                #start
                let (#(#names,)*): #key = __dp::DenseKey::at(__dp_at);
                let _ = (#(#names,)*);
                #checks
                #body
            }))
        };
        let (value, check) = (lower.place(node), lower.check_deferred());
        let computed = closure(
            node,
            code!(#(#guards)* match &(#value) { __dp_input => { #typed #check __dp::vector::Input(__dp_input).scalar() } }),
        );
        let sliced = stream.sliced.as_ref().map_or(code!(__dp::None), |(row, offset)| {
            let place = lower.place(row);
            let row = closure(row, code!(__dp::vector::Input(&#place).row()));
            code!(__dp::Some(&__dp::vector::Sliced(&#row, #offset)))
        });
        code!(__dp::vector::Stream {
            varies: __dp::vector::Varies::#varies,
            is_operand: #is_operand,
            may_be_infinite: #may_be_infinite,
            computed: &__dp::vector::Computed(#computed),
            sliced: #sliced,
        })
    }
}

/// Declines before any indexing in `node` would panic, inner ones first.
pub fn bounds_checks<'a>(lower: Lower<'a>, node: &'a Node) -> TokenStream {
    let indexings: Vec<&Node> = node.descendants().filter(|node| node.form() == Some(&Form::Index)).collect();
    let checks = indexings.into_iter().rev().map(|indexing| {
        let [indexed, subscript] = [0, 1].map(|part| lower.place(indexing.children()[part]));
        code!(__dp::vector::Indexed(&#indexed, #subscript).in_bounds()?;)
    });
    checks.collect()
}

fn instruction(kernel: &Kernel, instruction: &Instruction, uniforms: usize) -> TokenStream {
    match instruction {
        Instruction::Tap(tap) => code!(__dp_inputs[#tap]),
        Instruction::Stream(stream) => {
            let is_uniform = |stream: &Stream| stream.varies == Varies::Never;
            let uniform = is_uniform(&kernel.streams[*stream]);
            let earlier = kernel.streams[..*stream].iter().filter(|earlier| is_uniform(earlier) == uniform).count();
            let input = kernel.kernel_taps + earlier;
            if uniform { code!(__dp_uniforms[#earlier]) } else { code!(__dp_inputs[#input]) }
        }
        Instruction::Modulus => code!(__dp_uniforms[#uniforms - 1]),
        Instruction::Zero => code!(__DpLanes::zero()),
        Instruction::Infinity(sign) => code!(__DpLanes::infinity(#sign)),
        Instruction::Apply { method, signed, operands } => {
            let (method, infinity) = (Ident::new(method, Span::mixed_site()), kernel.infinity);
            let mut operands = operands.iter().map(|&register| numbered("lanes", register));
            let (receiver, sign) = (operands.next(), signed.then(|| code!(#infinity,)));
            code!(#receiver.#method(#sign #(#operands),*))
        }
    }
}

fn shape(group: &Group, tabulation: &Tabulation, stencil: &Stencil, kernel: &Kernel) -> TokenStream {
    let [down_rows, down_columns] = stencil.directions.map(|direction| direction == Direction::Down);
    let ([[above, below], [before, after]], Kernel { kernel_taps, skew, .. }) = (stencil.margins, kernel);
    let taps = kernel.taps.iter().map(|tap| {
        let (table, rows, columns) = (group.position(tap.table), tap.rows, tap.columns);
        code!(__dp::vector::Tap { table: #table, rows: #rows, columns: #columns })
    });
    let mut depth = kernel.taps.iter().map(|tap| tap.rows).fold(1, usize::max);
    let windows = || tabulation.windows.iter().flatten().filter(|_| tabulation.replay.is_none());
    let read_afterwards = windows().map(|window| window.read_afterwards).max().unwrap_or(0);
    // The wavefront leaves its last `depth` rows in the stores, and scalar code all that it fills after them.
    let spared = read_afterwards.saturating_sub(depth);
    depth = tabulation.replay.as_ref().map_or(depth, |replay| depth.max(replay.depth));
    let kept = tabulation.windows.iter().map(|window| window.is_err() || tabulation.replay.is_some());
    code!(__dp::vector::Shape {
        down: [#down_rows, #down_columns],
        margins: [[#above, #below], [#before, #after]],
        taps: &[#(#taps),*],
        kernel_taps: #kernel_taps,
        skew: #skew,
        depth: #depth,
        spared: #spared,
        kept: &[#(#kept),*],
    })
}

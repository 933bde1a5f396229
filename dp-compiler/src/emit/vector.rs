//! A stencil's kernel and its streams, for the runtime's wavefront.

use super::lower::{Exit, Lower, Special};
use super::names::{numbered, of_table};
use super::{Emitter, inlined};
use crate::ir::*;
use crate::plan::{Group, Instruction, Kernel, Stencil, Stream, Tabulation, Tap, Varies, Windows};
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
        let (tables, [rows, pitch]) = (group.tables.len(), kernel.stack(kept(tabulation).any(|kept| kept)));
        let above = above(group, kernel);
        let folds =
            group.tables.iter().map(|&table| group.folds(table)).map(|[least, greatest]| code!([#least, #greatest]));
        let instructions = kernel.instructions.iter().enumerate().map(|(number, instruction)| {
            let (register, value) = (numbered("lanes", number), self::instruction(kernel, instruction, uniforms));
            code!(let #register = #value;)
        });
        let cells =
            group.tables.iter().filter_map(|table| stencil.interior.iter().position(|(filled, _)| filled == table));
        let cells = cells.map(|position| numbered("lanes", kernel.cells[position]));
        let (streams, arithmetic, inlined) = (
            kernel.streams.iter().map(|stream| self.stream(stream, stencil)),
            of_table("arithmetic", group.tables[0]),
            inlined(),
        );
        let (run, streams) = match tabulation.threads {
            Ok(_) => (code!(__dp::vector::run_in_pool), code!(&|__dp_take| __dp_take(&[#(#streams),*]))),
            Err(_) => (code!(__dp::vector::Sweep::run), code!(&[#(#streams),*])),
        };
        code! {
            let __dp_shape = &#shape;
            let __dp_sweep = __dp::vector::sweeper(&#stores, |__dp_stores, __dp_sweep| {
                struct __DpKernel;
                impl __dp::vector::Kernel<#inputs, #uniforms, #tables> for __DpKernel {
                    const STACK: __dp::vector::Stack = __dp::vector::Stack { rows: #rows, pitch: #pitch };
                    const ABOVE: [__dp::vector::Above; #inputs] = [#above];
                    const FOLDS: [[__dp::bool; 2]; #tables] = [#(#folds),*];
                    #inlined
                    fn cell<__DpLanes: __dp::vector::Operations>(
                        __dp_inputs: [__DpLanes; #inputs],
                        __dp_uniforms: &[__DpLanes; #uniforms],
                    ) -> [__DpLanes; #tables] {
                        #(#instructions)*
                        [#(#cells),*]
                    }
                }
                use __dp::vector::{Unsliced as _, Unsuited as _};
                #run::<__DpKernel, #inputs, #uniforms, #tables, _, _>(
                    __dp_sweep,
                    __dp_stores,
                    #arithmetic,
                    #streams,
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

    fn stream(self, stream: &'a Stream, stencil: &Stencil) -> TokenStream {
        let Stream { is_operand, may_be_infinite, node, .. } = stream;
        let varies = Ident::new(&format!("{:?}", stream.varies), Span::mixed_site());
        let (lower, inlined) = (Lower::new(self, Exit::Return).body_of(stream.table, [node].into_iter()).0, inlined());
        let closure = |body: TokenStream| {
            let indices = self.indices(stream.table);
            code!(__dp::function::<[__dp::i128; 2], _, _>(#inlined |__dp_at| { #indices #body }))
        };
        let computed = closure(self.stream_value(stream, None));
        let computed =
            if stream.varies == Varies::ByCell { code!(Computed(#computed)) } else { code!(Called(&#computed)) };
        let shortcut = match (&stream.sliced, &stream.windows) {
            (Some((row, offset)), _) => {
                let (checks, place) = (stream.unguarded.then(|| bounds_checks(lower, row)), lower.place(row));
                let row = closure(code!(#checks __dp::vector::Input(&#place).row()));
                code!(Sliced(&__dp::vector::Sliced(&#row, #offset)))
            }
            (_, Some(windows)) => self.windowed(lower, stream, windows, stencil.directions),
            _ => code!(None),
        };
        let keys = stream.keys.as_ref().map_or(code!(__dp::None), |keys| {
            let keys = keys.iter().map(|key| {
                let (checks, place) = (bounds_checks(lower, key), lower.place(key));
                closure(code!(#checks __dp::vector::Input(&#place).scalar()))
            });
            code!(__dp::Some(&[#(&__dp::vector::Called(&#keys)),*]))
        });
        code!(__dp::vector::Stream {
            varies: __dp::vector::Varies::#varies,
            is_operand: #is_operand,
            may_be_infinite: #may_be_infinite,
            computed: &__dp::vector::#computed,
            shortcut: __dp::vector::Shortcut::#shortcut,
            keys: #keys,
        })
    }

    /// Binds a table's indices to the coordinates `__dp_at`.
    fn indices(self, table: TableId) -> TokenStream {
        let names = self.function[table].dimensions.iter().map(|index| &index.name).collect::<Vec<_>>();
        let key = self.key_type(table);
        code!(let (#(#names,)*): #key = __dp::DenseKey::at(__dp_at); let _ = (#(#names,)*);)
    }

    /// The body of a closure that gives a stream's value in one cell.
    fn stream_value(self, stream: &'a Stream, windows: Option<&'a WindowReads>) -> TokenStream {
        let node = &stream.node;
        let parts = stream.guards.iter().map(|(guard, _)| guard).chain(stream.compared.iter().map(|(whole, _)| whole));
        let (lower, start) = Lower::new(self, Exit::Return).body_of(stream.table, parts.chain([node]));
        let lower = Lower { special: windows.map(|windows| windows as &dyn Special), ..lower };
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
        let (checks, value, check) =
            (stream.unguarded.then(|| bounds_checks(lower, node)), lower.place(node), lower.check_deferred());
        code!(#start #checks #(#guards)* match &(#value) { __dp_input => { #typed #check __dp::vector::Input(__dp_input).scalar() } })
    }

    /// The shortcut that computes a stream for a run of cells, from windows of its sequences.
    fn windowed(
        self,
        lower: Lower<'a>,
        stream: &'a Stream,
        windows: &Windows,
        directions: [Direction; 2],
    ) -> TokenStream {
        let [rows, columns] = directions.map(|direction| if direction == Direction::Up { 1_i128 } else { -1 });
        let (kind, steps) =
            if windows.along_diagonals { (code!(Diagonals), [rows, -columns]) } else { (code!(Rows), [0, 1]) };
        let (mut cuts, mut reads) = (TokenStream::new(), WindowReads(Vec::new()));
        let nodes: Vec<&Node> = stream.node.descendants().collect();
        for (number, window) in windows.each.iter().enumerate() {
            let (node, name, axis, offset) =
                (nodes[window.position], numbered("window", number), window.axis, window.offset);
            let (sequence, falling) = (node.children()[0], steps[axis] < 0);
            let (checks, place, side) = (bounds_checks(lower, sequence), lower.place(sequence), usize::from(falling));
            cuts.extend(code! {
                #checks
                let #name = __dp::vector::Sequence(&#place).window(__dp_at[#axis], #offset, #falling, __dp_values.len())?;
            });
            reads.0.push((node, code!(node.location.start => #name[__dp_places[#side]])));
        }
        let (indices, value, inlined) =
            (self.indices(stream.table), self.stream_value(stream, Some(&reads)), inlined());
        let steps = code!([#(#steps),*]);
        code!(#kind(&__dp::vector::Windowed::new(#steps, #inlined |__dp_at, __dp_values| {
            #indices
            #cuts
            __dp::vector::each_cell(__dp_at, #steps, __dp_values, #inlined |__dp_at, __dp_places| { #indices #value })
        })))
    }
}

/// The nodes that are read from windows, and how.
struct WindowReads<'n>(Vec<(&'n Node, TokenStream)>);

impl Special for WindowReads<'_> {
    fn lower<'a>(&self, _: Lower<'a>, node: &'a Node) -> Option<TokenStream> {
        self.0.iter().find(|(read, _)| std::ptr::eq(*read, node)).map(|(_, code)| code.clone())
    }
}

/// Declines before any indexing in `node` would panic, inner ones first.
pub fn bounds_checks<'a>(lower: Lower<'a>, node: &'a Node) -> TokenStream {
    let indexings: Vec<&Node> = node.descendants().filter(|node| node.form() == Some(&Form::Index)).collect();
    let is_ordinary = |node: &&'a Node| lower.special.is_none_or(|special| special.lower(lower, node).is_none());
    let checks = indexings.into_iter().rev().filter(is_ordinary).map(|indexing| {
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

/// What each of the kernel's inputs was to the cell one row above.
fn above(group: &Group, kernel: &Kernel) -> TokenStream {
    let (taps, mut above) = (&kernel.taps[..kernel.kernel_taps], Vec::new());
    for tap in taps {
        let earlier = taps.iter().position(|other| Tap { rows: other.rows + 1, ..*other } == *tap);
        above.push(match (tap.rows, tap.columns, earlier, group.position(tap.table)) {
            (0, ..) => code!(Pitch),
            (1, 0, _, table) => code!(Cell(#table)),
            (_, _, Some(input), _) => code!(Input(#input)),
            _ => code!(Nothing),
        });
    }
    for stream in kernel.streams.iter().filter(|stream| stream.varies != Varies::Never) {
        let input = above.len();
        above.push(if stream.varies == Varies::ByColumn { code!(Input(#input)) } else { code!(Pitch) });
    }
    code!(#(__dp::vector::Above::#above),*)
}

/// Whether each table is given all its rows.
fn kept(tabulation: &Tabulation) -> impl Iterator<Item = bool> {
    tabulation.windows.iter().map(|window| window.is_err() || tabulation.replay.is_some())
}

fn shape(group: &Group, tabulation: &Tabulation, stencil: &Stencil, kernel: &Kernel) -> TokenStream {
    let [down_rows, down_columns] = stencil.directions.map(|direction| direction == Direction::Down);
    let ([[mut above, below], [mut before, mut after]], Kernel { kernel_taps, skew, infinity, is_finite_inside, .. }) =
        (stencil.margins, kernel);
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
    if *is_finite_inside {
        let reach = |sign: isize| kernel.taps.iter().map(|tap| sign * tap.columns).fold(0, isize::max).unsigned_abs();
        (above, before, after) = (above + depth, before + reach(1), after + reach(-1));
    }
    let kept = kept(tabulation);
    code!(__dp::vector::Shape {
        down: [#down_rows, #down_columns],
        margins: [[#above, #below], [#before, #after]],
        taps: &[#(#taps),*],
        kernel_taps: #kernel_taps,
        skew: #skew,
        depth: #depth,
        spared: #spared,
        kept: &[#(#kept),*],
        infinity: #infinity,
        is_finite_inside: #is_finite_inside,
    })
}

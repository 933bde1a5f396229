//! A stencil's kernel and its streams, for the runtime's wavefront.

mod batched;
mod bit_rows;
mod differences;
mod streams;

pub use batched::InLanes;

use super::lower::Lower;
use super::names::{numbered, of_table};
use super::{Emitter, inlined};
use crate::ir::*;
use crate::plan::{Group, Instruction, Kernel, Neighbour, Stencil, Stream, Tabulation, Varies};
use proc_macro2::{Ident, Span, TokenStream};

impl<'a> Emitter<'a> {
    /// The constant `__dp_shape` and the closure `__dp_advance`. `fill_cell` fills the cell at `__dp_index_0, _1`.
    pub fn wavefront(
        self,
        group: &Group,
        tabulation: &Tabulation,
        stencil: &Stencil,
        kernel: &'a Kernel,
        fill_cell: &TokenStream,
    ) -> TokenStream {
        let (shape, stores) =
            (shape(self.function, group, tabulation, stencil, kernel), of_table("stores", group.tables[0]));
        let holds_steps = kept(tabulation).any(|kept| kept) || locates(tabulation);
        let [rows, pitch] = if stencil.is_jagged { [1, 0] } else { kernel.stack(holds_steps) };
        let (above, tables) = (above(group, kernel), group.tables.len());
        let folds =
            group.tables.iter().map(|&table| group.folds(table)).map(|[least, greatest]| code!([#least, #greatest]));
        let cells =
            group.tables.iter().filter_map(|table| stencil.interior.iter().position(|(filled, _)| filled == table));
        let (cells, inputs) = (cells.map(|position| kernel.cells[position]).collect::<Vec<_>>(), counts(kernel)[0]);
        let constants = code! {
            const STACK: __dp::vector::Stack = __dp::vector::Stack { rows: #rows, pitch: #pitch };
            const ABOVE: [__dp::vector::Above; #inputs] = [#above];
            const FOLDS: [[__dp::bool; 2]; #tables] = [#(#folds),*];
        };
        let (declaration, counts) = kernel_type(kernel, &cells, &constants);
        let (streams, arithmetic) =
            (kernel.streams.iter().map(|stream| self.stream(stream, stencil)), of_table("arithmetic", group.tables[0]));
        let (run, streams) = match tabulation.threads {
            _ if stencil.is_jagged => {
                let sentinels = group.tables.iter().map(|&table| of_table("sentinel", table));
                let ([rows, columns], inlined) = (
                    stencil.directions.map(|direction| if direction == Direction::Up { 1_i128 } else { -1 }),
                    inlined(),
                );
                let sentinels = code!([#(&__dp::vector::Windowed::new(#inlined |__dp_at, __dp_values| {
                    __dp::vector::each_cell(__dp_at, [#rows, #columns], __dp_values, #inlined |__dp_at, _| __dp::vector::Input(&#sentinels(__dp_at)?).scalar())
                })),*]);
                (code!(__dp::vector::Wavefront::run_band), code!((&[#(#streams),*], &#sentinels)))
            }
            Ok(_) => (code!(__dp::vector::run_in_pool), code!(&|__dp_take| __dp_take(&[#(#streams),*]))),
            Err(_) => (code!(__dp::vector::Wavefront::run), code!(&[#(#streams),*])),
        };
        code! {
            let __dp_shape = &#shape;
            let __dp_advance = __dp::vector::wavefront(&#stores, |__dp_stores, __dp_advance| {
                #declaration
                use __dp::vector::{Unsliced as _, Unsuited as _};
                #run::<__DpKernel, #counts, _, _>(
                    __dp_advance,
                    __dp_stores,
                    #arithmetic,
                    #streams,
                    &|__dp_stores, [__dp_index_0, __dp_index_1]| { let __dp_careful = __dp::None; #fill_cell __dp::Ok(()) },
                )
            });
        }
    }

    /// At the head of the outer loop: hands the interior to the wavefront when the loop comes to it.
    pub fn advance_wavefront(self, group: &Group, stencil: &Stencil, kernel: &Kernel) -> TokenStream {
        let starts = if stencil.is_jagged { code!(may_start_band) } else { code!(is_worthwhile) };
        let suits = self.has_numbers(group.tables[0], kernel.needs_integers);
        code! {
            let __dp_rest = __dp::vector::Wavefront {
                call: __dp_call,
                shape: __dp_shape,
                runs: [__dp_run_0, __dp_stores.0.layout.hull(1)],
                stretch: __dp_stretch,
                row: __dp_round_0,
            };
            if #suits && __dp_careful.is_none() && __dp_rest.#starts() {
                __dp_round_0 = __dp_advance(__dp_stores, __dp_rest);
                if __dp_round_0 >= __dp_rounds_0 { break; }
            }
        }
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

/// The kernel's inputs and its uniforms.
fn counts(kernel: &Kernel) -> [usize; 2] {
    let uniform_streams = kernel.streams.iter().filter(|stream| stream.varies == Varies::Never).count();
    [kernel.kernel_neighbours + kernel.streams.len() - uniform_streams, uniform_streams + usize::from(kernel.modular)]
}

/// Declares `__DpKernel`, whose results are the registers `cells`, and gives the arguments of its trait.
fn kernel_type(kernel: &Kernel, cells: &[usize], constants: &TokenStream) -> (TokenStream, TokenStream) {
    let ([inputs, uniforms], tables, inlined) = (counts(kernel), cells.len(), inlined());
    let instructions = kernel.instructions.iter().enumerate().map(|(number, instruction)| {
        let (register, value) = (numbered("lanes", number), self::instruction(kernel, instruction, uniforms));
        code!(let #register = #value;)
    });
    let (cells, counts) = (cells.iter().map(|&cell| numbered("lanes", cell)), code!(#inputs, #uniforms, #tables));
    let declaration = code! {
        struct __DpKernel;
        impl __dp::vector::Kernel<#counts> for __DpKernel {
            #constants
            #inlined
            fn cell<__DpLanes: __dp::vector::Operations>(
                __dp_inputs: [__DpLanes; #inputs],
                __dp_uniforms: &[__DpLanes; #uniforms],
            ) -> [__DpLanes; #tables] {
                #(#instructions)*
                [#(#cells),*]
            }
        }
    };
    (declaration, counts)
}

fn instruction(kernel: &Kernel, instruction: &Instruction, uniforms: usize) -> TokenStream {
    match instruction {
        Instruction::Neighbour(neighbour) => code!(__dp_inputs[#neighbour]),
        Instruction::Stream(stream) => {
            let is_uniform = |stream: &Stream| stream.varies == Varies::Never;
            let uniform = is_uniform(&kernel.streams[*stream]);
            let earlier = kernel.streams[..*stream].iter().filter(|earlier| is_uniform(earlier) == uniform).count();
            let input = kernel.kernel_neighbours + earlier;
            if uniform { code!(__dp_uniforms[#earlier]) } else { code!(__dp_inputs[#input]) }
        }
        Instruction::Modulus => code!(__dp_uniforms[#uniforms - 1]),
        Instruction::Zero => code!(__DpLanes::zero()),
        Instruction::Infinity(sign) => code!(__DpLanes::infinity(#sign)),
        Instruction::Soft { side, candidates, temperature } => {
            let (least, count, temperature) =
                (*side == Extreme::Least, candidates.len(), numbered("lanes", *temperature));
            let candidates = candidates.iter().map(|&register| numbered("lanes", register));
            code!(__dp::vector::soft::<#least, #count, _>([#(#candidates),*], #temperature))
        }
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
    let (neighbours, mut above) = (&kernel.neighbours[..kernel.kernel_neighbours], Vec::new());
    for neighbour in neighbours {
        let earlier = neighbours.iter().position(|other| Neighbour { rows: other.rows + 1, ..*other } == *neighbour);
        above.push(match (neighbour.rows, neighbour.columns, earlier, group.position(neighbour.table)) {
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

fn locates(tabulation: &Tabulation) -> bool {
    tabulation.windows.iter().flatten().any(|window| window.locates)
}

fn shape(
    function: &Function,
    group: &Group,
    tabulation: &Tabulation,
    stencil: &Stencil,
    kernel: &Kernel,
) -> TokenStream {
    let [down_rows, down_columns] = stencil.directions.map(|direction| direction == Direction::Down);
    let (
        [[mut above, below], [mut before, mut after]],
        Kernel { kernel_neighbours, skew, infinity, is_finite_inside, .. },
    ) = (stencil.margins, kernel);
    let neighbours = kernel.neighbours.iter().map(|neighbour| {
        let (table, rows, columns) = (group.position(neighbour.table), neighbour.rows, neighbour.columns);
        code!(__dp::vector::Neighbour { table: #table, rows: #rows, columns: #columns })
    });
    let mut depth = kernel.neighbours.iter().map(|neighbour| neighbour.rows).fold(1, usize::max);
    let windows = || tabulation.windows.iter().flatten().filter(|_| tabulation.replay.is_none());
    let read_afterwards = windows().map(|window| window.read_afterwards).max().unwrap_or(0);
    // The wavefront leaves its last `depth` rows in the stores, and scalar code all that it fills after them.
    let spared = read_afterwards.saturating_sub(depth);
    depth = tabulation.replay.as_ref().map_or(depth, |replay| depth.max(replay.depth));
    if *is_finite_inside {
        let reach = |sign: isize| {
            kernel.neighbours.iter().map(|neighbour| sign * neighbour.columns).fold(0, isize::max).unsigned_abs()
        };
        (above, before, after) = (above + depth, before + reach(1), after + reach(-1));
    }
    let (kept, locates, work) = (kept(tabulation), locates(tabulation), stencil.work(function));
    let column = tabulation.windows.iter().flatten().find_map(|window| window.column);
    let column = column.map_or(code!(__dp::None), |(from_last, distance)| code!(__dp::Some((#from_last, #distance))));
    code!(__dp::vector::Shape {
        down: [#down_rows, #down_columns],
        margins: [[#above, #below], [#before, #after]],
        neighbours: &[#(#neighbours),*],
        kernel_neighbours: #kernel_neighbours,
        skew: #skew,
        depth: #depth,
        spared: #spared,
        kept: &[#(#kept),*],
        locates: #locates,
        column: #column,
        work: #work,
        infinity: #infinity,
        is_finite_inside: #is_finite_inside,
    })
}

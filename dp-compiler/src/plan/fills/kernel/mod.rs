//! A stencil's interior as straight-line arithmetic on lanes. Branches become selects, and all plain Rust becomes
//! *streams* that scalar code evaluates beforehand.

mod batched;
mod condition;
mod elements;
mod factor;
mod method;
mod soft;
mod stream;
mod value;

pub use batched::{Access, for_batch};
pub use elements::{Elements, Window as SequenceWindow, Windows};
pub use stream::{Stream, Usage, Varies};

use super::stencil::{Neighbour, Stencil};
use crate::ir::*;
use crate::normalise::substitute_all;
use crate::plan::Refusal;
use quote::ToTokens;

/// The result of an instruction: its position in [`Kernel::instructions`].
pub type Register = usize;

#[derive(PartialEq)]
pub enum Instruction {
    Neighbour(usize),
    Stream(usize),
    Modulus,
    Zero,
    Infinity(i8),
    Soft {
        side: Extreme,
        candidates: Vec<Register>,
        temperature: Register,
    },
    /// A method of the runtime's `Operations`, on the first register. Some take the sign of the kernel's infinity.
    Apply {
        method: &'static str,
        signed: bool,
        operands: Vec<Register>,
    },
}

pub struct Kernel {
    pub instructions: Vec<Instruction>,
    /// The register of each table's cell, in the order of [`Stencil::interior`].
    pub cells: Vec<Register>,
    /// The distinct reads of other cells: first those of the instructions, then those of the edges.
    pub neighbours: Vec<Neighbour>,
    pub kernel_neighbours: usize,
    pub streams: Vec<Stream>,
    /// How many columns each row must stay behind the one above, for all that it reads to be done.
    pub skew: usize,
    /// The sign of the one infinity that integer cells may hold, or 0.
    pub infinity: i8,
    /// Whether only cells beside the interior can hold it. The kernel then knows no infinity, and leaves the cells that
    /// read those to the whole rules too.
    pub is_finite_inside: bool,
    pub modular: bool,
    /// Whether it takes the cells for integers. An alias may be a float, which must keep the written order.
    pub needs_integers: bool,
    /// Whether the cells are spelt as floats, whose slow operations a taller stack would only put in a longer chain.
    has_floats: bool,
}

impl Kernel {
    /// How many consecutive rows each lane takes, and how many vectors apart they lie. More rows save loads, until they
    /// run out of registers. The diagonals must fit the cache, and far more of them are held where rows are kept.
    pub fn stack(&self, keeps_rows: bool) -> [usize; 2] {
        let by_cell = || self.streams.iter().filter(|stream| stream.varies == Varies::ByCell);
        let looks_up = by_cell().next().is_some();
        match (self.cells.len(), self.instructions.len()) {
            _ if self.instructions.iter().any(|it| matches!(it, Instruction::Soft { .. })) => [1, 0],
            _ if self.neighbours.iter().any(|neighbour| neighbour.columns < 0) => [1, 0],
            _ if by_cell().any(|stream| !stream.is_lookup) => [1, 0],
            (..=3, ..=56) if looks_up && !keeps_rows => [4, 9],
            _ if looks_up => [1, 0],
            (1, ..=28) if !keeps_rows && !self.has_floats && self.hands_neighbours_down() => [8, 21],
            (1, ..=36) => [4, if keeps_rows { 5 } else { 41 }],
            (..=3, ..=56) if !keeps_rows => [2, 25],
            _ => [1, 0],
        }
    }

    /// Whether the row above has in registers all that a row reads from earlier rows.
    fn hands_neighbours_down(&self) -> bool {
        let neighbours = &self.neighbours[..self.kernel_neighbours];
        neighbours.iter().all(|&neighbour| {
            neighbour.rows == 0
                || (neighbour.rows, neighbour.columns) == (1, 0)
                || neighbours.contains(&Neighbour { rows: neighbour.rows - 1, ..neighbour })
        })
    }
}

#[derive(Clone, Copy)]
struct Value {
    register: Register,
    may_be_infinite: bool,
}

/// The cells that a kernel serves. A name may stand for either kind.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Numbers {
    Integers,
    Floats,
    Either,
}

struct Builder<'a> {
    numbers: Numbers,
    function: &'a Function,
    stencil: &'a Stencil,
    kernel: Kernel,
    /// The table whose rules are being built.
    table: TableId,
    /// The conditions under which the scalar rule would reach the current node, each with the truth that it must have.
    guards: Vec<(Node, bool)>,
    /// The tables whose cells are taken to be finite.
    finite: &'a [TableId],
    /// The values that the current cell does not use, but that must not overflow or be NaN.
    checked: Vec<Register>,
}

pub fn find(function: &Function, written: &Function, stencil: &Stencil) -> Result<Kernel, Refusal> {
    let tables: Vec<&Table> = stencil.interior.iter().map(|&(table, _)| &function[table]).collect();
    let arithmetic = |table: &Table| {
        (table.cell.to_token_stream().to_string(), table.has_infinities, table.modulus.as_ref().map(Node::fingerprint))
    };
    if tables[0].class == CellClass::Other {
        return Err("its cells are not numbers".into());
    } else if tables.iter().any(|table| arithmetic(table) != arithmetic(tables[0])) {
        return Err("the tables that are filled with it differ in cell type, modulus or use of `INF`".into());
    } else if !stencil.all_constant {
        return Err("a rule for its edge reads a cell that is not at a small constant offset".into());
    }
    if tables[0].is_jagged() {
        // Each row meets the sentinels, and the written rule still has what a guard gives beside a band.
        let written: Vec<&Table> = stencil.interior.iter().map(|&(table, _)| &written[table]).collect();
        return Ok(build(function, stencil, infinity_sign(function, &written)?, &[], false)?.0);
    }
    let without_infinity = || build(function, stencil, 0, &[], false).ok().map(|(kernel, _)| kernel);
    if let Some(kernel) = stays_finite(function, stencil).then(without_infinity).flatten() {
        return Ok(kernel);
    }
    let infinity = infinity_sign(function, &tables)?;
    match (infinity != 0 && is_finite_inside(function, stencil, infinity)).then(without_infinity).flatten() {
        Some(kernel) => Ok(Kernel { infinity, is_finite_inside: true, ..kernel }),
        None => Ok(build(function, stencil, infinity, &[], false)?.0),
    }
}

/// Whether the infinity loses in every rule of the interior, as long as the tables that never write it stay finite.
/// The lanes check that they do.
fn is_finite_inside(function: &Function, stencil: &Stencil, infinity: i8) -> bool {
    build(function, stencil, infinity, &likely_finite(function, stencil), false).is_ok_and(
        |(kernel, may_be_infinite)| {
            !may_be_infinite
                && !kernel.streams.iter().any(|stream| stream.may_be_infinite)
                && !kernel.instructions.iter().any(|instruction| matches!(instruction, Instruction::Infinity(_)))
        },
    )
}

/// The tables that never write an infinity.
fn likely_finite(function: &Function, stencil: &Stencil) -> Vec<TableId> {
    let writes_none = |&table: &TableId| {
        !function[table].nodes().flat_map(Node::descendants).any(|node| matches!(node.kind, Kind::Infinity { .. }))
    };
    stencil.tables().filter(writes_none).collect()
}

/// Whether `INF` only fences in a rule that reads both its direct neighbours, so that no cell is likely to be infinite.
/// Lanes without an infinity are faster, and leave the rest to scalar code if they do meet one.
fn stays_finite(function: &Function, stencil: &Stencil) -> bool {
    let [(table, _)] = stencil.interior[..] else { return false };
    let brings_infinity = |node: &Node| {
        matches!(node.kind, Kind::Infinity { .. })
            || node.origin.is_some_and(|source| source != table && function[source].has_infinities)
    };
    let neighbours = stencil.interior_neighbours();
    [(1, 0), (0, 1)].into_iter().all(|(rows, columns)| neighbours.contains(&Neighbour { table, rows, columns }))
        && !function[table].clauses.iter().flat_map(Clause::nodes).flat_map(Node::descendants).any(brings_infinity)
}

/// The kernel, and whether any of its cells may be infinite.
fn build(
    function: &Function,
    stencil: &Stencil,
    infinity: i8,
    finite: &[TableId],
    holds_bounds: bool,
) -> Result<(Kernel, bool), Refusal> {
    let (id, build) =
        (stencil.interior[0].0, |numbers| build_for(numbers, function, stencil, infinity, finite, holds_bounds));
    let is_whole = |node: &Node| {
        node.arithmetic() == Some(Arithmetic::Table(id))
            && (matches!(node.kind, Kind::Integer { .. }) || function.is_ranged_index(node.unconverted()))
    };
    match &function[id] {
        table if !table.may_hold_floats() => build(Numbers::Integers),
        table if table.may_hold_integers() && table.nodes().flat_map(Node::descendants).any(is_whole) => {
            build(Numbers::Either).or_else(|_| build(Numbers::Integers)).or_else(|_| build(Numbers::Floats))
        }
        _ => build(Numbers::Floats),
    }
}

fn build_for(
    numbers: Numbers,
    function: &Function,
    stencil: &Stencil,
    infinity: i8,
    finite: &[TableId],
    holds_bounds: bool,
) -> Result<(Kernel, bool), Refusal> {
    let earlier_rows = stencil.neighbours.values().filter(|neighbour| neighbour.rows > 0);
    let skew = earlier_rows
        .map(|neighbour| usize::try_from(1 - neighbour.columns).unwrap_or(0).div_ceil(neighbour.rows))
        .fold(1, usize::max);
    let first = &function[stencil.interior[0].0];
    let (modular, has_floats) = (first.modulus.is_some(), first.class == CellClass::Float);
    let (instructions, cells, neighbours, streams) = Default::default();
    let kernel = Kernel {
        instructions,
        cells,
        neighbours,
        kernel_neighbours: 0,
        streams,
        skew,
        infinity,
        is_finite_inside: false,
        modular,
        needs_integers: numbers == Numbers::Integers,
        has_floats,
    };
    let mut builder = Builder {
        numbers,
        function,
        stencil,
        kernel,
        table: stencil.interior[0].0,
        guards: Vec::new(),
        finite,
        checked: Vec::new(),
    };
    let mut may_be_infinite = false;
    for (table, clauses) in &stencil.interior {
        builder.table = *table;
        let mut cell = builder.first_match(clauses)?;
        for checked in std::mem::take(&mut builder.checked) {
            let is_number = builder.apply("equal", &[checked, checked]);
            let longhand = builder.apply("select", &[is_number, cell.register, checked]);
            cell.register = builder.apply("instead_of", &[cell.register, longhand]);
        }
        if holds_bounds {
            cell = builder.bounded(cell)?;
        }
        builder.kernel.cells.push(cell.register);
        may_be_infinite |= cell.may_be_infinite;
    }
    builder.kernel.kernel_neighbours = builder.kernel.neighbours.len();
    for &neighbour in stencil.neighbours.values().filter(|neighbour| !neighbour.is_same_cell()) {
        builder.neighbour_number(neighbour);
    }
    Ok((builder.kernel, may_be_infinite))
}

fn infinity_sign(function: &Function, tables: &[&Table]) -> Result<i8, Refusal> {
    if !tables[0].has_infinities || tables[0].class == CellClass::Float {
        return Ok(0);
    }
    let writes = |table: &Table, wanted: bool| {
        let mut nodes = table.nodes().flat_map(Node::descendants);
        nodes.any(|node| matches!(node.kind, Kind::Infinity { negative, .. } if negative == wanted))
            || table.is_bounded_for(if wanted { Extreme::Greatest } else { Extreme::Least })
    };
    match [false, true].map(|negative| tables.iter().any(|table| writes(table, negative))) {
        [true, true] => Err("it holds both `INF` and `-INF`".into()),
        [true, false] => Ok(1),
        [false, true] => Ok(-1),
        [false, false] => Ok(if function.tables.iter().any(|table| writes(table, false)) { 1 } else { -1 }),
    }
}

impl Builder<'_> {
    fn first_match(&mut self, clauses: &[Clause]) -> Result<Value, Refusal> {
        let Some((clause, rest)) = clauses.split_first() else {
            return Err("its last rule has a guard, so a cell may match none".into());
        };
        if clause.head.iter().any(Option::is_some) {
            return Err("a head singles out cells away from the edges".into());
        }
        let value = substitute_all(self.function, &clause.value);
        match &clause.guard {
            Some(guard) => {
                let guard = substitute_all(self.function, guard);
                self.branch(&guard, &|this| this.value(&value, true), &|this| this.first_match(rest))
            }
            None => self.value(&value, true),
        }
    }

    /// Equal instructions share a register.
    fn push(&mut self, instruction: Instruction) -> Register {
        position_or_push(&mut self.kernel.instructions, instruction)
    }

    fn apply(&mut self, method: &'static str, operands: &[Register]) -> Register {
        self.push(Instruction::Apply { method, signed: false, operands: operands.to_vec() })
    }

    fn neighbour_number(&mut self, neighbour: Neighbour) -> usize {
        position_or_push(&mut self.kernel.neighbours, neighbour)
    }

    fn reads_cells(&self, node: &Node) -> bool {
        node.descendants().any(|node| self.stencil.neighbour(node).is_some())
    }

    /// Builds `attempt`, or leaves the kernel as it was.
    fn attempt<R>(&mut self, attempt: impl FnOnce(&mut Self) -> Result<R, Refusal>) -> Result<R, Refusal> {
        let (instructions, streams, guards) =
            (self.kernel.instructions.len(), self.kernel.streams.len(), self.guards.len());
        attempt(self).inspect_err(|_| {
            self.kernel.instructions.truncate(instructions);
            self.kernel.streams.truncate(streams);
            self.guards.truncate(guards);
        })
    }
}

fn position_or_push<T: PartialEq>(known: &mut Vec<T>, item: T) -> usize {
    known.iter().position(|other| *other == item).unwrap_or_else(|| {
        known.push(item);
        known.len() - 1
    })
}

//! A stencil whose rule is the best of its three neighbours, each plus a step that at most one test decides. Its kernel
//! is read as such a rule once for each truth of the test, so the spelling does not matter.

use super::kernel::{Instruction, Kernel, Register, Stream, Usage, Varies};
use super::stencil::Stencil;
use crate::ir::*;
use crate::plan::{Filling, window};

/// The neighbours on the diagonal, above and before, as rows and columns back.
const NEIGHBOURS: [(usize, isize); 3] = [(1, 1), (1, 0), (0, 1)];

pub struct Differences {
    pub side: Extreme,
    pub test: Test,
    /// Where the test fails and where it holds, what the rule adds to each neighbour that it reads.
    pub steps: [[Option<Step>; 3]; 2],
    /// Whether the last cell is all that is read afterwards.
    pub needs_corner_only: bool,
}

/// By the numbers of the kernel's streams.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Test {
    /// Whether a letter of the row equals one of the column.
    Equal([usize; 2]),
    Other(usize),
}

/// A number that is the same in all cells.
#[derive(Clone)]
pub enum Step {
    Zero,
    Stream(usize),
    /// A method of `i128`.
    Apply(&'static str, Box<[Step; 2]>),
}

/// The best of the neighbours, each plus a step, and last of a step alone.
type Best = [Option<Step>; 4];

pub fn find(filling: Filling, stencil: &Stencil) -> Option<Differences> {
    let (&[id], Ok(kernel)) = (filling.tables, &stencil.vector) else { return None };
    let (function, window) = (filling.function, filling.window(id)?);
    let keeps_last_row = !window.takes_notes() && window.read_afterwards <= 1 && !filling.is_replayed;
    let has_two_edges = stencil.margins.iter().all(|&[before, after]| before > 0 && after == 0);
    (function[id].may_hold_integers() && !kernel.modular && keeps_last_row && has_two_edges).then_some(())?;
    stencil.column_reach()?;
    let mut reading = Reading { kernel, side: None, test: None, truth: false };
    let steps = [false, true].map(|truth| {
        reading.truth = truth;
        let [diagonal, above, before, None] = reading.value(kernel.cells[0])? else { return None };
        Some([diagonal, above, before])
    });
    let ([Some(failing), Some(holding)], Some(side), Some(test)) = (steps, reading.side, reading.test) else {
        return None;
    };
    let is_tested =
        |number: usize| test == Test::Other(number) || matches!(test, Test::Equal(pair) if pair.contains(&number));
    let is_uniform = |stream: &Stream| stream.varies == Varies::Never && !stream.may_be_infinite;
    kernel.streams.iter().enumerate().all(|(number, stream)| is_tested(number) || is_uniform(stream)).then_some(())?;
    let infinity_loses = kernel.infinity != if side == Extreme::Least { -1 } else { 1 };
    let indices = &function[id].dimensions;
    let is_fixed = |bound: &Bound| {
        bound.side == side
            && function.may_speculate(&bound.value)
            && !indices.iter().any(|index| bound.value.mentions(index.binding))
    };
    function[id].bound.as_ref().is_none_or(is_fixed).then_some(())?;
    let afterwards = function.table_ids().filter(|&other| other != id).flat_map(|other| function[other].nodes());
    let mut reads = afterwards.chain(function.answer_nodes()).flat_map(Node::descendants).filter_map(Node::read);
    let needs_corner_only = reads
        .all(|read| read.table != id || window::distance_from_end(function, read, 1, stencil.directions[1]) == Some(0));
    infinity_loses.then_some(Differences { side, test, steps: [failing, holding], needs_corner_only })
}

struct Reading<'k> {
    kernel: &'k Kernel,
    side: Option<Extreme>,
    test: Option<Test>,
    truth: bool,
}

impl Reading<'_> {
    fn value(&mut self, register: Register) -> Option<Best> {
        let mut best = Best::default();
        match &self.kernel.instructions[register] {
            &Instruction::Neighbour(number) => {
                let neighbour = self.kernel.neighbours[number];
                best[NEIGHBOURS.iter().position(|&known| known == (neighbour.rows, neighbour.columns))?] =
                    Some(Step::Zero);
            }
            &Instruction::Stream(number) => {
                (self.kernel.streams[number].varies == Varies::Never).then_some(())?;
                best[3] = Some(Step::Stream(number));
            }
            Instruction::Zero => best[3] = Some(Step::Zero),
            &Instruction::Infinity(sign) => {
                self.take_side(if sign > 0 { Extreme::Least } else { Extreme::Greatest })?
            }
            Instruction::Apply { method, operands, .. } => return self.applied(method, operands),
            Instruction::Modulus | Instruction::Soft { .. } => return None,
        }
        Some(best)
    }

    fn take_side(&mut self, side: Extreme) -> Option<()> {
        (*self.side.get_or_insert(side) == side).then_some(())
    }

    fn applied(&mut self, method: &str, operands: &[Register]) -> Option<Best> {
        let [first, second] = match (method, operands) {
            ("select", &[mask, then, otherwise]) => {
                let taken = if self.holds(mask)? { then } else { otherwise };
                return self.value(taken);
            }
            ("instead_of" | "absorb", &[_, plain]) => return self.value(plain),
            (_, &[first, second]) => [self.value(first)?, self.value(second)?],
            _ => return None,
        };
        let apply = |method, first, second| Step::Apply(method, Box::new([first, second]));
        let shifted = |best: Best, method, by: Step| Some(best.map(|step| Some(apply(method, step?, by.clone()))));
        match (method, first, second) {
            ("plus" | "plus_infinite", best, [None, None, None, Some(by)])
            | ("plus" | "plus_infinite", [None, None, None, Some(by)], best) => shifted(best, "saturating_add", by),
            ("minus", best, [None, None, None, Some(by)]) => shifted(best, "saturating_sub", by),
            ("times", best @ [None, None, None, Some(_)], [None, None, None, Some(by)]) => {
                shifted(best, "saturating_mul", by)
            }
            ("least" | "least_finite" | "lesser" | "greatest" | "greatest_finite" | "greater", mut first, second) => {
                let is_least = method.starts_with('l');
                self.take_side(if is_least { Extreme::Least } else { Extreme::Greatest })?;
                for (step, other) in first.iter_mut().zip(second) {
                    *step = step
                        .take()
                        .into_iter()
                        .chain(other)
                        .reduce(|a, b| apply(if is_least { "min" } else { "max" }, a, b));
                }
                Some(first)
            }
            _ => None,
        }
    }

    /// The truth of a mask, which must be the test or its opposite.
    fn holds(&mut self, mask: Register) -> Option<bool> {
        let Instruction::Apply { method, operands, .. } = &self.kernel.instructions[mask] else { return None };
        let stream = |varies: Varies| {
            operands.iter().find_map(|&operand| match self.kernel.instructions[operand] {
                Instruction::Stream(number) => {
                    let stream = &self.kernel.streams[number];
                    (stream.varies == varies && stream.usage == Usage::Condition).then_some(number)
                }
                _ => None,
            })
        };
        let test = match *method {
            "not" => return self.holds(operands[0]).map(|truth| !truth),
            "equal" => Test::Equal([stream(Varies::ByRow)?, stream(Varies::ByColumn)?]),
            "truth" => Test::Other(stream(Varies::ByCell)?),
            _ => return None,
        };
        (*self.test.get_or_insert(test) == test).then_some(self.truth)
    }
}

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
    /// The stencil's, and its margins before the interior.
    pub directions: [Direction; 2],
    pub margins: [usize; 2],
    /// The kernel's.
    pub streams: Vec<Stream>,
    pub test: Test,
    /// Where the test fails and where it holds, what the rule adds to each neighbour that it reads.
    pub steps: [[Option<Step>; 3]; 2],
    /// Whether the last cell is all that is read afterwards.
    pub needs_corner_only: bool,
}

/// By the numbers of the streams.
#[derive(Clone, Copy)]
pub enum Test {
    /// Whether a letter of the row equals one of the column.
    Equal([usize; 2]),
    Other(usize),
    /// No condition, but a function of two letters that the steps use. It may turn out to have only two values.
    Cost(usize),
}

impl Test {
    fn streams(&self) -> &[usize] {
        match self {
            Self::Equal(pair) => pair,
            Self::Other(only) | Self::Cost(only) => std::slice::from_ref(only),
        }
    }
}

/// A number that is the same in all cells with one cost.
#[derive(Clone, PartialEq)]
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
    let mut reading = Reading { function, kernel, side: None, test: None, tested: Vec::new(), truth: false };
    let steps = [false, true].map(|truth| {
        reading.truth = truth;
        let [diagonal, above, before, None] = reading.value(kernel.cells[0])? else { return None };
        Some([diagonal, above, before])
    });
    let ([Some(failing), Some(holding)], Some(side), Some(test)) = (steps, reading.side, reading.test) else {
        return None;
    };
    let is_uniform = |stream: &Stream| stream.varies == Varies::Never && !stream.may_be_infinite;
    kernel
        .streams
        .iter()
        .enumerate()
        .all(|(number, stream)| reading.tested.contains(&number) || is_uniform(stream))
        .then_some(())?;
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
    infinity_loses.then(|| Differences {
        side,
        directions: stencil.directions,
        margins: stencil.margins.map(|[before, _]| before),
        streams: kernel.streams.clone(),
        test,
        steps: [failing, holding],
        needs_corner_only,
    })
}

struct Reading<'k> {
    function: &'k Function,
    kernel: &'k Kernel,
    side: Option<Extreme>,
    test: Option<Test>,
    /// The streams of the test and of its copies.
    tested: Vec<usize>,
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
                let stream = &self.kernel.streams[number];
                if stream.is_lookup && stream.guards.is_empty() && stream.letters(self.function).is_some() {
                    self.take(Test::Cost(number))?;
                } else if stream.varies != Varies::Never {
                    return None;
                }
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
            ("select", &[mask, then, otherwise]) => return self.selected(mask, [then, otherwise]),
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

    /// The one of two `branches` that a mask takes. The mask is the test, or else compares those very branches.
    fn selected(&mut self, mask: Register, mut branches: [Register; 2]) -> Option<Best> {
        let Instruction::Apply { method, operands, .. } = &self.kernel.instructions[mask] else { return None };
        match (*method, &operands[..]) {
            ("not", &[mask]) => self.selected(mask, [branches[1], branches[0]]),
            // A step that is only checked cannot spoil a cell that fits.
            ("equal", &[checked, same]) if checked == same => self.value(checked).and_then(|_| self.value(branches[0])),
            ("less" | "less_or_equal", &[lower, higher]) => {
                let is_least = self.value(lower)? == self.value(branches[0])?;
                if !is_least {
                    branches.reverse();
                }
                (self.value(lower)? == self.value(branches[0])? && self.value(higher)? == self.value(branches[1])?)
                    .then_some(())?;
                self.applied(if is_least { "least" } else { "greatest" }, &branches)
            }
            _ => self.take_test(method, operands).and_then(|()| self.value(branches[usize::from(!self.truth)])),
        }
    }

    /// Makes sure that a condition is the rule's one test.
    fn take_test(&mut self, method: &str, operands: &[Register]) -> Option<()> {
        let stream = |varies: Varies| {
            operands.iter().find_map(|&operand| match self.kernel.instructions[operand] {
                Instruction::Stream(number) => {
                    let stream = &self.kernel.streams[number];
                    (stream.varies == varies && stream.usage == Usage::Condition).then_some(number)
                }
                _ => None,
            })
        };
        match method {
            "equal" => self.take(Test::Equal([stream(Varies::ByRow)?, stream(Varies::ByColumn)?])),
            "truth" => self.take(Test::Other(stream(Varies::ByCell)?)),
            _ => None,
        }
    }

    fn take(&mut self, test: Test) -> Option<()> {
        let prints = |test: &Test| {
            Vec::from_iter(test.streams().iter().map(|&number| self.kernel.streams[number].node.fingerprint()))
        };
        self.tested.extend(test.streams());
        (prints(self.test.get_or_insert(test)) == prints(&test)).then_some(())
    }
}

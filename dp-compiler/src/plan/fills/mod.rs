//! The ways to go through a group's cells, and the choice among them.

pub mod bit_rows;
pub mod carried;
pub mod differences;
pub mod kernel;
pub mod rows;
pub mod stencil;

use super::live::{self, Live};
use super::loops::{self, Strategies, Strategy};
use super::order::Standing;
use super::{Filling, Refusal};
use crate::ir::*;
use bit_rows::BitRows;
use carried::Carried;
use differences::Differences;
use rows::Rows;
use stencil::Stencil;

/// Each may decline as it runs, and leave its cells to the plain loops.
pub enum Traversal {
    /// The latest cells stay in variables.
    Carried(Carried),
    /// A few rows are filled together, column by column, so that each column is read while it is in the cache.
    Tiles,
    /// At least one innermost loop is partitioned.
    Rows(Vec<Result<Rows, Refusal>>),
    Stencil(Box<Stencil>),
    /// A stencil whose second range is jagged.
    Band(Box<Stencil>),
    Cells,
}

/// A fill with many cells to a word. It is tried before the traversal.
pub enum Bits {
    Differences(Box<Differences>),
    Rows(Box<BitRows>),
}

pub struct Choice {
    pub traversal: Traversal,
    pub bits: Option<Bits>,
    pub live: Vec<Live>,
    pub strategies: Strategies,
    /// What is vectorised.
    pub vectorised: Result<&'static str, Refusal>,
    /// Why no row is filled from slices, if none is.
    pub unsliced: Refusal,
}

/// The first traversal that suits the group. Under `require(simd)`, the first that is vectorised.
pub fn choose(filling: Filling) -> Choice {
    let choice = if filling.is_bounded() { bounded(filling) } else { unbounded(filling) };
    let differences = choice.traversal.stencil().and_then(|stencil| differences::find(filling, stencil));
    let bits = differences
        .map(Box::new)
        .map(Bits::Differences)
        .or_else(|| bit_rows::find(filling).map(Box::new).map(Bits::Rows));
    let in_bits = bits.as_ref().map(|_| "many cells to a word, where its bits can be used");
    Choice { vectorised: choice.vectorised.or_else(|refusal| in_bits.ok_or(refusal)), bits, ..choice }
}

fn unbounded(filling: Filling) -> Choice {
    let (stencil, rows) = (stencil::find(filling), rows::find_all(filling));
    let mut strategies = loops::choose(filling, stencil.is_ok());
    let wants_lanes = filling.function.options.requires(Requirement::Simd);
    let (shares, transposes) = (strategies.share() && !wants_lanes, !strategies.transposed().is_empty());
    let of_stencil = stencil.as_ref().and_then(|stencil| stencil.vector.as_ref()).err();
    let of_rows = rows.iter().find_map(|rows| rows.as_ref().and_then(|rows| rows.vector.as_ref()).err());
    let is_stencil = stencil.as_ref().is_ok_and(|stencil| !rows_beat(stencil, &rows));
    let unvectorised = match (shares, is_stencil || transposes) {
        (true, _) => loops::SHARES.into(),
        (_, true) => of_stencil.cloned().unwrap_or_default(),
        _ => of_rows.or(of_stencil).cloned().unwrap_or_default(),
    };
    let unsliced =
        rows.iter().find_map(|rows| rows.as_ref().err()).or(stencil.as_ref().err()).cloned().unwrap_or_default();

    // The other traversals would go round the strategies of loops, and a transposed copy.
    let has_rows = rows.iter().any(Result::is_ok) && !shares && !transposes && !is_stencil;
    let has_only_short_loops = |carried: &Carried| {
        strategies
            .iter()
            .all(|(variable, strategy)| strategy.sublinear().is_none() || carried.short_loops.contains_key(&variable))
    };
    let candidates = [
        carried::find(filling).filter(has_only_short_loops).map(Traversal::Carried),
        (transposes && !shares && allows_tiles(filling)).then_some(Traversal::Tiles),
        has_rows.then_some(Traversal::Rows(rows)),
        stencil
            .ok()
            .filter(|stencil| !shares || stencil.vector.is_ok())
            .map(|stencil| Traversal::Stencil(stencil.into())),
    ];
    let traversal = (candidates.into_iter().flatten())
        .find(|traversal| !wants_lanes || traversal.vectorised(&strategies).is_some())
        .unwrap_or(Traversal::Cells);
    let is_scalar =
        matches!(traversal, Traversal::Rows(_) | Traversal::Cells) && traversal.vectorised(&strategies).is_none();
    let band = (is_scalar && !shares).then(|| stencil::find_band(filling)).flatten();
    let traversal = band.map_or(traversal, |band| Traversal::Band(band.into()));
    let vectorised = match (traversal.vectorised(&strategies), &traversal) {
        (_, Traversal::Cells) if shares => Err(unvectorised),
        (Some(what), _) => Ok(what),
        (None, Traversal::Carried(_)) => Err("each of its few cells waits for those before it".into()),
        (None, _) => Err(unvectorised),
    };
    if let Traversal::Carried(_) = traversal {
        strategies.clear();
    }
    Choice { traversal, bits: None, live: Vec::new(), strategies, vectorised, unsliced }
}

/// The traversals that hold each cell against its bound. A stencil's kernel is of the clauses alone.
fn bounded(filling: Filling) -> Choice {
    let stencil = stencil::find(filling);
    let (mut strategies, unsliced) =
        (loops::choose(filling, true), stencil.as_ref().err().cloned().unwrap_or_default());
    let stencil = stencil.ok().filter(|_| !strategies.share());
    let traversal = stencil.map_or(Traversal::Cells, |stencil| Traversal::Stencil(stencil.into()));
    let live = live::find(filling, filling.live_loops);
    let unvectorised = if live.is_empty() {
        "it has a bound"
    } else {
        strategies.clear();
        "it has a bound, and only its live cells are filled"
    };
    let vectorised = Traversal::Cells.vectorised(&strategies).ok_or_else(|| unvectorised.into());
    Choice { traversal, bits: None, live, strategies, vectorised, unsliced }
}

impl Traversal {
    fn vectorised(&self, strategies: &Strategies) -> Option<&'static str> {
        match self {
            Self::Carried(_) => None,
            Self::Stencil(stencil) if stencil.vector.is_ok() => {
                Some("several cells at once, if the table is large enough")
            }
            Self::Band(band) if band.vector.is_ok() => {
                Some("several cells at once, where the rows form a band that is wide enough")
            }
            Self::Rows(each) if each.iter().all(|rows| rows.as_ref().is_ok_and(|rows| rows.vector.is_ok())) => {
                Some("several cells of a row at once")
            }
            _ => strategies.iter().find_map(|(_, strategy)| Strategy::vectorised(strategy)),
        }
    }

    pub fn stencil(&self) -> Option<&Stencil> {
        if let Self::Stencil(stencil) = self { Some(stencil) } else { None }
    }

    /// The stencil, jagged or not.
    pub fn sliced(&self) -> Option<&Stencil> {
        if let Self::Band(stencil) = self { Some(stencil) } else { self.stencil() }
    }

    pub fn carried(&self) -> Option<&Carried> {
        if let Self::Carried(carried) = self { Some(carried) } else { None }
    }

    /// The innermost loops that are partitioned.
    pub fn rows(&self) -> impl Iterator<Item = &Rows> {
        if let Self::Rows(each) = self { &each[..] } else { &[] }.iter().flatten()
    }
}

/// Whether a stencil is better off row by row. The wavefront has narrower lanes, but must transpose an input
/// that varies by cell.
fn rows_beat(stencil: &Stencil, rows: &[Result<Rows, Refusal>]) -> bool {
    let is_tiled = |stream: &kernel::Stream| {
        stream.sliced.is_some()
            || (stream.varies == kernel::Varies::ByCell && stream.windows.is_none() && stream.keys.is_none())
    };
    let transposes = |kernel: &kernel::Kernel| kernel.streams.iter().any(is_tiled);
    matches!(rows, [Ok(Rows { is_independent: true, vector: Ok(()), .. })])
        && stencil.vector.as_ref().ok().is_none_or(transposes)
}

/// Whether the group is one 2-D table none of whose reads lies ahead in either loop, so that the loops can be swapped.
fn allows_tiles(filling: Filling) -> bool {
    let loops = filling.nest.around(filling.tables[0]);
    let is_behind = |read| loops.iter().all(|(around, _)| Standing::is_proved(around.standing(read)));
    // A trace shows the order that the user knows.
    filling.function.options.trace.is_none()
        && matches!(filling.nest.axes[..], [(_, 0)])
        && loops.len() == 2
        && filling.checks.is_empty()
        && filling.reads.iter().copied().all(is_behind)
}

/// How the runtime unrolls a loop whose round runs some clauses.
#[derive(Clone, Copy)]
pub struct Unrolling {
    pub times: usize,
    /// Whether the round has a reducer that must not become a branch.
    pub chooses: bool,
}

impl Unrolling {
    fn of<'c>(clauses: impl Iterator<Item = &'c Clause>, is_band: bool) -> Self {
        let nodes: Vec<&Node> = clauses.flat_map(Clause::nodes).flat_map(Node::descendants).collect();
        // In a larger round, counting the rounds costs little.
        let times = match nodes.iter().map(|node| if matches!(node.kind, Kind::For { .. }) { 32 } else { 1 }).sum() {
            ..20 => 8,
            20..32 => 4,
            32..48 if is_band => 4,
            _ => 1,
        };
        // At a floor such as `max(0, ..)` a branch is the faster, unless the data keep crossing it.
        let is_literal = |offer: &Node| matches!(offer.bare().kind, Kind::Integer { .. });
        let is_floor = |node: &Node| matches!(node.offers()[..], [a, b] if is_literal(a) || is_literal(b));
        let chooses = nodes.iter().any(|node| matches!(node.kind, Kind::Reduce(_)) && !is_floor(node));
        // Preventing that slows a larger round, which pays only where lanes leave many cells to it.
        Self { times, chooses: chooses && (times > 1 || is_band) }
    }
}

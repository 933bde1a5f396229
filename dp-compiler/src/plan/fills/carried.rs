//! Tables that look back a few planes of a few cells each: one dimension, or a state machine along one. Their latest
//! planes can be carried in variables.

use super::Unrolling;
use crate::analyse::affine::Affine;
use crate::analyse::dependence::{Dependence, uncapped};
use crate::ir::*;
use crate::plan::Filling;
use std::collections::BTreeMap;

/// The most planes to carry, cells in one, and cells in all.
const MOST_DEPTH: usize = 9;
const MOST_IN_PLANE: usize = 8;
const MOST_CELLS: usize = 48;

pub struct Carried {
    /// How many planes are carried, with the one being filled.
    pub depth: usize,
    /// For each table of the group, the first index and the length of each dimension after the first.
    pub planes: Vec<Vec<(i128, usize)>>,
    /// For each table, whether every plane goes to its store, and not only the last ones.
    pub keeps: Vec<bool>,
    /// By its variable, the rounds of each `for` that has only a few: the fewest once `depth - 1` planes are filled, which
    /// is negative if unknown, and the most.
    pub short_loops: BTreeMap<BindingId, (isize, usize)>,
    pub unrolling: Unrolling,
}

impl Carried {
    /// Whether the group needs stores even if no cell faults.
    pub fn is_stored(&self) -> bool {
        self.keeps.contains(&true)
    }
}

pub fn find(Filling { function, tables, reads, nest, checks, windows, is_replayed, .. }: Filling) -> Option<Carried> {
    let run = |index: &Dimension| {
        let [first, last] = Affine::ends(function, index).map(|end| end?.as_constant());
        Some((first?, usize::try_from(last?.checked_sub(first?)?).ok().filter(|&span| span < MOST_IN_PLANE)? + 1))
    };
    let plane = |&table: &TableId| function[table].dimensions[1..].iter().map(run).collect::<Option<Vec<_>>>();
    let size = |plane: &Vec<(i128, usize)>| plane.iter().map(|&(_, len)| len).product::<usize>();
    let planes = tables.iter().map(plane).collect::<Option<Vec<_>>>()?;
    let is_along_first = |&(table, dimension): &(TableId, usize)| {
        dimension == 0
            && function[table].dimensions[0].range().is_some()
            && !function[table].dimensions.iter().any(Dimension::is_jagged)
    };
    (nest.axes.iter().all(is_along_first) && nest.has_one_range(function) && checks.is_empty()).then_some(())?;
    let back = |read: &&Dependence| usize::try_from(nest.reach(read)?).ok().filter(|&back| back < MOST_DEPTH);
    let depth = reads.iter().try_fold(1, |depth, read| Some(depth.max(back(read)? + 1)))?;
    let read_afterwards =
        || windows.iter().map(|window| window.as_ref().map_or(usize::MAX, |window| window.read_afterwards));
    let depth = read_afterwards().filter(|&planes| planes <= MOST_DEPTH).fold(depth, usize::max);
    let sizes = || planes.iter().map(size);
    (sizes().all(|size| size <= MOST_IN_PLANE) && depth * sizes().sum::<usize>() <= MOST_CELLS).then_some(())?;
    let keeps = read_afterwards().map(|planes| planes > depth || is_replayed).collect();
    let cells =
        tables.iter().zip(sizes()).flat_map(|(&table, size)| std::iter::repeat_n(&function[table].clauses, size));
    let unrolling = Unrolling::of(cells.flatten(), false);
    let mut short_loops = BTreeMap::new();
    for &table in tables {
        let index = &function[table].dimensions[0];
        let (mut ends, is_down) = (Affine::ends(function, index), nest.direction == Direction::Down);
        if let Some(start) = ends[usize::from(is_down)].take() {
            ends[usize::from(is_down)] = start.plus(if is_down { -1 } else { 1 }, &Affine::constant(depth as i128 - 1));
        }
        let mut around = vec![(index.binding, ends)];
        function[table].nodes().for_each(|node| find_short_loops(function, node, &mut around, &mut short_loops));
    }
    Some(Carried { depth, planes, keeps, short_loops, unrolling })
}

/// A variable, with ends that it cannot pass.
type Bounded = (BindingId, [Option<Affine>; 2]);

/// `around` is the first index, away from the edge at which the fill starts, and then the short loops that hold `node`.
fn find_short_loops(
    function: &Function,
    node: &Node,
    around: &mut Vec<Bounded>,
    found: &mut BTreeMap<BindingId, (isize, usize)>,
) {
    let outer = around.len();
    if let Kind::For { pattern, items, .. } = &node.kind
        && let Some((variable, Rounds { first, end, inclusive, is_reversed: false, .. })) =
            pattern.name().zip(items.rounds())
        && !function[variable].mutable
    {
        let (mut fewest, mut shortest) = (isize::MAX, None);
        for first in uncapped(first, Extreme::Greatest) {
            for end in uncapped(end, Extreme::Least) {
                let ends = Affine::range(function, &[], first, end, inclusive);
                fewest = fewest.min(rounds(&ends, around, false).unwrap_or(-1));
                // Only ends that differ by a number are sure to be integers.
                let most =
                    rounds(&ends, &around[1..], true).filter(|most| (2..=MOST_DEPTH.cast_signed()).contains(most));
                shortest = most.map(|most| (most.unsigned_abs(), ends)).or(shortest);
            }
        }
        if let Some((most, ends)) = shortest {
            found.insert(variable, (fewest, most));
            around.push((variable, ends));
        }
    }
    node.children().into_iter().for_each(|child| find_short_loops(function, child, around, found));
    around.truncate(outer);
}

/// The most or the fewest rounds between two ends.
fn rounds([first, last]: &[Option<Affine>; 2], around: &[Bounded], most: bool) -> Option<isize> {
    let mut span = last.clone()?.plus(-1, first.as_ref()?)?;
    for (variable, ends) in around.iter().rev() {
        span = span.eliminate(*variable, ends, most)?;
    }
    isize::try_from(span.as_constant()?).ok()?.checked_add(1)
}

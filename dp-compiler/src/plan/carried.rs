//! Tables that look back a few planes of a few cells each: one dimension, or a state machine along one. Their latest
//! planes can be carried in variables.

use super::{Refusal, Tabulation};
use crate::analyse::affine::Affine;
use crate::analyse::dependence::Dependence;
use crate::ir::*;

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
}

pub fn find(
    function: &Function,
    tables: &[TableId],
    tabulation: &Tabulation,
    reads: &[&Dependence],
) -> Result<Carried, Refusal> {
    let nest = &tabulation.nest;
    let run = |index: &Dimension| {
        let [first, last] = Affine::ends(function, index).map(|end| end?.as_constant());
        Some((first?, usize::try_from(last?.checked_sub(first?)?).ok().filter(|&span| span < MOST_IN_PLANE)? + 1))
    };
    let plane = |&table: &TableId| function[table].dimensions[1..].iter().map(run).collect::<Option<Vec<_>>>();
    let size = |plane: &Vec<(i128, usize)>| plane.iter().map(|&(_, len)| len).product::<usize>();
    let planes = tables
        .iter()
        .map(plane)
        .collect::<Option<Vec<_>>>()
        .filter(|planes| planes.iter().all(|plane| size(plane) <= MOST_IN_PLANE));
    let planes = planes.ok_or("its planes are not a few cells each")?;
    let is_along_first = |&(table, dimension): &(TableId, usize)| {
        dimension == 0
            && function[table].dimensions[0].range().is_some()
            && !function[table].dimensions.iter().any(Dimension::is_jagged)
    };
    if !nest.axes.iter().all(is_along_first) || !nest.has_one_range(function) {
        return Err("its tables are not filled along one first range".into());
    } else if !tabulation.checks.is_empty() {
        return Err("its order has to be checked as it runs".into());
    }
    let mut depth = 1;
    for read in reads {
        let back = nest.reach(read).and_then(|back| usize::try_from(back).ok()).filter(|&back| back < MOST_DEPTH);
        depth = depth.max(back.ok_or_else(|| format!("`{}` may lie far back", read.read.text))? + 1);
    }
    let read_afterwards =
        || tabulation.windows.iter().map(|window| window.as_ref().map_or(usize::MAX, |window| window.read_afterwards));
    let depth = read_afterwards().filter(|&planes| planes <= MOST_DEPTH).fold(depth, usize::max);
    if depth * planes.iter().map(size).sum::<usize>() > MOST_CELLS {
        return Err("its latest planes are too many cells".into());
    }
    let keeps = read_afterwards().map(|planes| planes > depth || tabulation.replay.is_some()).collect();
    Ok(Carried { depth, planes, keeps })
}

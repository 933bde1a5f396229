//! A reducer's `for` over a range, whose reads walk along rows or columns of the group, or along rows of finished tables.

use super::Reducing;
use super::factors::rearrange;
use super::sliding::{self, Sliding};
use super::summed::{self, Summed};
use crate::ir::*;
use crate::plan::Filling;
use crate::plan::partition::Wrapping;
use crate::plan::partition::{MayWalk, Surveyor};
use crate::plan::partition::{Probe, Survey};
use std::collections::BTreeMap;

pub struct Reduction {
    /// The table whose rule has it.
    pub table: TableId,
    pub survey: Survey,
    pub probes: Vec<Probe>,
    pub kernel: Node,
    pub runs: Runs,
    /// Whether it reorders or regroups the rounds, which floats would notice.
    pub needs_integers: bool,
    /// A leaner form of a wrapping kernel.
    pub summed: Option<Summed>,
}

pub enum Runs {
    /// From slices, with each operator checked.
    Checked,
    /// From slices, without a branch, and judged afterwards.
    Wrapping,
    Sliding(Sliding),
}

pub fn find(filling: Filling, reducing: &Reducing, is_stencil: bool) -> Option<Reduction> {
    let (function, &Reducing { table, reducer, variable, body, .. }) = (filling.function, reducing);
    let rounds =
        reducing.long_range(function).filter(|rounds| !rounds.is_reversed || function[table].may_hold_integers())?;
    let inside: Vec<BindingId> = body.descendants().flat_map(Node::bindings).collect();
    let around = body.variables().filter(|binding| !inside.contains(binding)).map(|binding| (binding, 0));
    let slopes: BTreeMap<BindingId, i128> = around.chain([(variable, 1)]).collect();
    let surveyed = |may_walk: MayWalk, then: &dyn Fn(&Surveyor, &Node) -> Option<Runs>| {
        let (survey, slopes, (unsettled, used)) = (Survey::default(), slopes.clone(), Default::default());
        let mut surveyor =
            Surveyor { filling, survey, table, step: 1, slopes, may_walk, unsettled, used, counter: None };
        let (mut kernel, mut probes) = (body.clone(), Vec::new());
        surveyor.visit(&mut kernel, &mut probes, false);
        let runs = then(&surveyor, &kernel)?;
        let mut summed = None;
        if matches!(runs, Runs::Wrapping) && matches!(function[table].class, CellClass::Integer { .. }) {
            rearrange(&surveyor, &mut kernel);
            summed = summed::find(function, table, &surveyor.survey, &kernel);
        }
        let needs_integers = rounds.is_reversed || matches!(runs, Runs::Sliding(_));
        Some(Reduction { table, survey: surveyor.survey, probes, kernel, runs, summed, needs_integers })
    };
    let slides =
        |surveyor: &Surveyor, kernel: &Node| sliding::find(surveyor, reducing, rounds, kernel).map(Runs::Sliding);
    let may_walk = |read: &Read, motion: Option<(usize, i128)>| {
        let (dimensions, is_checked) = (read.subscripts.len(), filling.checks.contains_key(&read.id));
        if !filling.tables.contains(&read.table) {
            return motion.is_some_and(|(dimension, _)| dimension + 1 == dimensions)
                && filling.earlier.iter().any(|group| group.stores_whole(read.table));
        }
        // A stencil's interior is filled without keeping up a transposed copy.
        let is_whole = !filling.rolls(read.table, 0) && !filling.rolls(read.table, 1) && !is_stencil;
        motion
            .is_some_and(|(dimension, _)| !is_checked && (dimension + 1 == dimensions || (dimensions == 2 && is_whole)))
    };
    let walks = |surveyor: &Surveyor, kernel: &Node| {
        let mut wrapping = Wrapping { tables: &[table], is_fresh: &|_| false, tainted: Vec::new() };
        let is_integer = function[table].may_hold_integers() && function[table].modulus.is_none();
        let wraps = is_integer && matches!(reducer, Reducer::Extreme(_)) && wrapping.is_harmless(kernel, false);
        (!surveyor.survey.walks.is_empty()).then_some(if wraps { Runs::Wrapping } else { Runs::Checked })
    };
    surveyed(&|_, _| false, &slides).or_else(|| surveyed(&may_walk, &walks))
}

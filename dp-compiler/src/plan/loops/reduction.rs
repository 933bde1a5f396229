//! A reducer's `for` over a range, whose reads walk along rows or columns of the group, or along rows of finished tables.

use super::Reducing;
use super::factors::rearrange;
use super::sliding::{self, Sliding};
use super::summed::{self, Summed};
use crate::ir::*;
use crate::plan::Filling;
use crate::plan::partition::Wrapping;
use crate::plan::partition::{MayWalk, Partitioner};
use crate::plan::partition::{Partition, Setup};
use std::collections::BTreeMap;

pub struct Reduction {
    /// The table whose rule has it.
    pub table: TableId,
    pub partition: Partition,
    pub prologue: Vec<Setup>,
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
    let partitioned = |may_walk: MayWalk, then: &dyn Fn(&Partitioner, &Node) -> Option<Runs>| {
        let (partition, slopes, (unsettled, used)) = (Partition::default(), slopes.clone(), Default::default());
        let mut partitioner =
            Partitioner { filling, partition, table, step: 1, slopes, may_walk, unsettled, used, counter: None };
        let (mut kernel, mut prologue) = (body.clone(), Vec::new());
        partitioner.visit(&mut kernel, &mut prologue, false);
        let runs = then(&partitioner, &kernel)?;
        let mut summed = None;
        if matches!(runs, Runs::Wrapping) && matches!(function[table].class, CellClass::Integer { .. }) {
            rearrange(&partitioner, &mut kernel);
            summed = summed::find(function, table, &partitioner.partition, &kernel);
        }
        let needs_integers = rounds.is_reversed || matches!(runs, Runs::Sliding(_));
        Some(Reduction { table, partition: partitioner.partition, prologue, kernel, runs, summed, needs_integers })
    };
    let slides = |partitioner: &Partitioner, kernel: &Node| {
        sliding::find(partitioner, reducing, rounds, kernel).map(Runs::Sliding)
    };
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
    let walks = |partitioner: &Partitioner, kernel: &Node| {
        let mut wrapping = Wrapping { tables: &[table], is_fresh: &|_| false, tainted: Vec::new() };
        let is_integer = function[table].may_hold_integers() && function[table].modulus.is_none();
        let wraps = is_integer && matches!(reducer, Reducer::Extreme(_)) && wrapping.is_harmless(kernel, false);
        (!partitioner.partition.walks.is_empty()).then_some(if wraps { Runs::Wrapping } else { Runs::Checked })
    };
    partitioned(&|_, _| false, &slides).or_else(|| partitioned(&may_walk, &walks))
}

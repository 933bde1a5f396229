//! A reducer's `for` over a range, whose reads walk along rows or columns of the group, or along rows of finished tables.

use super::Reducing;
use super::factors::rearrange;
use super::summed::{self, Summed};
use crate::ir::*;
use crate::plan::Filling;
use crate::plan::partition::{Partition, Partitioner, Setup, Wrapping};
use std::collections::BTreeMap;

pub struct Reduction {
    /// The table whose rule has it.
    pub table: TableId,
    pub partition: Partition,
    pub prologue: Vec<Setup>,
    pub kernel: Node,
    /// Whether it runs without a branch and is judged afterwards, instead of checking each operator.
    pub wraps: bool,
    /// Whether it reorders the rounds, which floats would notice.
    pub needs_integers: bool,
    /// A leaner form of a wrapping kernel.
    pub summed: Option<Summed>,
    /// Whether it adds products of residues, and so takes one remainder in all.
    pub adds_products: bool,
}

pub fn find(filling: Filling, reducing: &Reducing, may_transpose: bool) -> Option<Reduction> {
    let (function, &Reducing { table, reducer, variable, body, .. }) = (filling.function, reducing);
    let rounds =
        reducing.long_range(function).filter(|rounds| !rounds.is_reversed || function[table].may_hold_integers())?;
    let inside: Vec<BindingId> = body.descendants().flat_map(Node::bindings).collect();
    let around = body.variables().filter(|binding| !inside.contains(binding)).map(|binding| (binding, 0));
    let slopes: BTreeMap<BindingId, i128> = around.chain([(variable, 1)]).collect();
    let may_walk = |read: &Read, motion: Option<(usize, i128)>| {
        let (dimensions, is_checked) = (read.subscripts.len(), filling.checks.contains_key(&read.id));
        if !filling.tables.contains(&read.table) {
            return motion.is_some_and(|(dimension, _)| dimension + 1 == dimensions)
                && filling.earlier.iter().any(|group| group.stores_whole(read.table));
        }
        let is_whole = !filling.rolls(read.table, 0) && !filling.rolls(read.table, 1) && may_transpose;
        motion
            .is_some_and(|(dimension, _)| !is_checked && (dimension + 1 == dimensions || (dimensions == 2 && is_whole)))
    };
    let (partition, (unsettled, used), may_walk) = (Partition::default(), Default::default(), &may_walk);
    let mut partitioner =
        Partitioner { filling, partition, table, step: 1, slopes, may_walk, unsettled, used, counter: None };
    let (mut kernel, mut prologue) = (body.clone(), Vec::new());
    partitioner.visit(&mut kernel, &mut prologue, false);
    (!partitioner.partition.walks.is_empty()).then_some(())?;
    let mut wrapping = Wrapping { tables: &[table], is_fresh: &|_| false, tainted: Vec::new() };
    let is_integer = function[table].may_hold_integers() && function[table].modulus.is_none();
    let wraps = is_integer && matches!(reducer, Reducer::Extreme(_)) && wrapping.is_harmless(&kernel, false);
    let mut summed = None;
    if wraps && matches!(function[table].class, CellClass::Integer { .. }) {
        rearrange(&partitioner, &mut kernel);
        summed = summed::find(function, table, &partitioner.partition, &kernel);
    }
    let (partition, needs_integers) = (partitioner.partition, rounds.is_reversed);
    let is_product = |offer: &&Node| offer.chain(Operator::Multiply, Arithmetic::Table(table)).len() > 1;
    let adds_products =
        reducer == Reducer::Sum && function[table].modulus.is_some() && kernel.offers().iter().any(is_product);
    Some(Reduction { table, partition, prologue, kernel, wraps, summed, adds_products, needs_integers })
}

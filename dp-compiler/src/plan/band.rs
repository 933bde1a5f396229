//! A stencil whose rules only read cells near a diagonal, as under `d[i][j] = INF if i.abs_diff(j) > w`, is stored and
//! filled as that *band*. Any other cell is worked out when it is read, as a sentinel is.

use super::{Group, Plan, Schedule, projection};
use crate::analyse::affine::{Affine, Atom};
use crate::analyse::facts::Effects;
use crate::analyse::limits;
use crate::ir::*;
use std::collections::BTreeMap;

pub struct Band {
    /// The columns as they are declared.
    pub declared: Dimension,
    kept: Range,
    /// The clauses that can match beside the band.
    pub outside: Vec<Clause>,
}

pub fn find(function: &Function, plan: &Plan) -> BTreeMap<TableId, Band> {
    plan.groups.iter().filter_map(|group| of_group(function, group)).flatten().collect()
}

pub fn apply(function: &mut Function, bands: &BTreeMap<TableId, Band>) {
    for (id, band) in bands {
        function.tables[id.0].dimensions[1].extent = Extent::Range(Box::new(band.kept.clone()));
    }
}

fn of_group(function: &Function, group: &Group) -> Option<Vec<(TableId, Band)>> {
    let Schedule::Tabulated(tabulation) = &group.schedule else { return None };
    // A band lists its rows, which a limit that was set for a window may have no room for.
    let has_room = function.options.memory.is_none()
        || tabulation.replay.is_some()
        || tabulation.windows.iter().any(Result::is_err);
    let stencil = tabulation.traversal.stencil()?;
    let suits = stencil.all_constant
        && !stencil.is_bounded
        && has_room
        && function.options.trace.is_none()
        && !function.options.requires(Requirement::Simd)
        && !function.is_scanned(&group.tables);
    suits.then_some(())?;
    group.tables.iter().map(|&table| Some((table, of_table(function, &function[table])?))).collect()
}

fn of_table(function: &Function, table: &Table) -> Option<Band> {
    let clauses = &table.clauses;
    let plain = clauses.iter().take_while(|clause| is_plain(function, clause)).count();
    // The guard of a plain clause keeps the later ones inside the band, or the only other clause has a guard that does.
    let fenced = (0..plain).map(|fence| (&clauses[fence], false, clauses[..=fence].to_vec()));
    let guarded = (clauses[plain..].split_first())
        .filter(|(_, rest)| rest.iter().all(|clause| is_plain(function, clause)))
        .map(|(rule, rest)| (rule, true, [&clauses[..plain], rest].concat()));
    fenced.chain(guarded).find_map(|(clause, truth, outside)| {
        let guard = clause.guard.as_ref().filter(|_| clause.head.iter().all(Option::is_none))?;
        let inside = limits::of_condition(function, guard, truth).filter(|inside| follows_rows(table, inside))?;
        let kept =
            projection::eliminate(function, table, 1, &mut [limits::of_ranges(function, table)?, inside].concat())?;
        Some(Band { declared: table.dimensions[1].clone(), kept, outside })
    })
}

/// Whether it can be evaluated at any time, with no help from a fill.
fn is_plain(function: &Function, clause: &Clause) -> bool {
    let needs_fill = |part: &Node| matches!(part.kind, Kind::Decline) || part.form() == Some(&Form::Typed);
    clause.nodes().all(|node| {
        !function.may(node, Effects::READ | Effects::BIND | Effects::JUMP | Effects::HIDE)
            && !node.descendants().any(needs_fill)
    })
}

/// Whether the limits all concern the column, and move both of its ends with the row.
fn follows_rows(table: &Table, limits: &[Affine]) -> bool {
    let slope = |limit: &Affine, axis: usize| limit.terms.get(&Atom::Variable(table.dimensions[axis].binding)).copied();
    let moves = |side: i128| limits.iter().any(|limit| slope(limit, 1) == Some(side) && slope(limit, 0).is_some());
    limits.iter().all(|limit| slope(limit, 1).is_some()) && moves(1) && moves(-1)
}

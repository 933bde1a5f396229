//! Whether a table can drop the planes that its outermost loop has left behind.

use super::order::Loop;
use super::{Refusal, fold};
use crate::analyse::affine::Affine;
use crate::analyse::dependence::Dependence;
use crate::ir::*;

/// A longer reach is hardly worth a ring.
const MOST_PLANES: i128 = 1 << 16;

/// The latest planes across one dimension.
#[derive(Clone, Copy)]
pub struct Window {
    pub dimension: usize,
    pub planes: usize,
    pub direction: Direction,
    /// How many of the last planes are read after the fill.
    pub read_afterwards: usize,
    /// Whether the least cell, and the greatest, are taken during the fill.
    pub folds: [bool; 2],
    /// Whether it is noted where they lie.
    pub locates: bool,
    /// A column that is kept too: whether it is counted from the last in range, and how far.
    pub column: Option<(bool, usize)>,
    /// Whether the live cells of every plane are kept too.
    pub is_saved: bool,
}

impl Window {
    /// Whether the fill keeps something of the planes that it drops.
    pub fn takes_notes(self) -> bool {
        self.folds != [false; 2] || self.column.is_some() || self.is_saved
    }
}

/// The window that the rules and the reads after them allow. A path needs more: see [`super::replay`].
pub fn find(
    function: &Function,
    group: &[TableId],
    id: TableId,
    nest: &Loop,
    reads: &[&Dependence],
    may_take_notes: &Result<(), Refusal>,
    may_save: bool,
) -> Result<Window, Refusal> {
    let (table, direction) = (&function[id], nest.direction);
    let dimension = nest.dimension(id).unwrap_or_default();
    let index = &table.dimensions[dimension].name;
    let jagged = table.dimensions.iter().filter(|dimension| dimension.is_jagged()).count();
    if jagged > usize::from(dimension == 0) {
        return Err("its ranges depend on each other in a way that no ring can hold".into());
    }
    let planes =
        |distance: Option<i128>| usize::try_from(distance.filter(|&distance| distance < MOST_PLANES)?.max(0) + 1).ok();
    let (mut read_by_rules, mut read_afterwards, mut folds, mut locates, mut column) = (1, 0, [false; 2], false, None);
    let mut is_saved = false;
    for read in reads.iter().filter(|read| read.target() == id) {
        let refusal = || format!("`{}` may lie any distance back in `{index}`", read.read.text);
        read_by_rules = planes(nest.reach(read)).ok_or_else(refusal)?.max(read_by_rules);
    }
    let later_tables =
        function.table_ids().filter(|other| !group.contains(other)).flat_map(|other| function[other].nodes());
    for node in later_tables.chain(function.answer_nodes()).flat_map(Node::descendants) {
        match &node.kind {
            Kind::Query { table: asked, query: query @ (Query::Value(side) | Query::Index(side)), .. }
                if *asked == id =>
            {
                locates |= matches!(query, Query::Index(_));
                (may_take_notes.clone().and_then(|()| fold::keeps_ties(table, dimension, direction, locates)))
                    .map_err(|why| format!("the answer asks about all its cells, and {why}"))?;
                folds[usize::from(*side == Extreme::Greatest)] = true;
            }
            Kind::Query { table, query, .. } if *table == id && !matches!(query, Query::Way(_)) => {
                return Err("the answer asks about all its cells".into());
            }
            Kind::Read(read) if read.table == id => {
                let refusal =
                    || format!("`{}` is read afterwards, and is not known to lie at the end of `{index}`", read.text);
                if let Some(planes) = planes(distance_from_end(function, read, dimension, direction)) {
                    read_afterwards = planes.max(read_afterwards);
                } else {
                    let wanted = edge_column(function, read).filter(|_| dimension == 0 && may_take_notes.is_ok());
                    match wanted.filter(|&wanted| column.is_none_or(|kept| kept == wanted)) {
                        None if may_save => is_saved = true,
                        wanted => column = Some(wanted.ok_or_else(refusal)?),
                    }
                }
            }
            _ => {}
        }
    }
    Ok(Window {
        dimension,
        planes: read_by_rules.max(read_afterwards),
        direction,
        read_afterwards,
        folds,
        locates,
        column: column.filter(|_| !is_saved),
        is_saved,
    })
}

/// The column of a read, if that lies near an end of a range that may be long.
fn edge_column(function: &Function, read: &Read) -> Option<(bool, usize)> {
    let [_, columns] = &function[read.table].dimensions[..] else { return None };
    let [first, last] = Affine::ends(function, columns);
    (!columns.is_jagged() && last?.plus(-1, &first?)?.as_constant().is_none()).then_some(())?;
    [Direction::Up, Direction::Down].into_iter().find_map(|direction| {
        let distance = distance_from_end(function, read, 1, direction).filter(|&distance| distance < MOST_PLANES)?;
        Some((direction == Direction::Up, usize::try_from(distance).ok()?))
    })
}

/// How many planes before the last one filled a read lies.
pub fn distance_from_end(function: &Function, read: &Read, dimension: usize, direction: Direction) -> Option<i128> {
    let subscript = &read.subscripts[dimension];
    if subscript.variables().any(|variable| function[variable].mutable) {
        return None;
    }
    let [first, last] = Affine::ends(function, &function[read.table].dimensions[dimension]);
    let subscript = Affine::of(function, &[], subscript)?;
    match direction {
        Direction::Up => last?.plus(-1, &subscript)?.as_constant(),
        Direction::Down => subscript.plus(-1, &first?)?.as_constant(),
    }
}

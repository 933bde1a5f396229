//! Whether `t.max()`, `t.argmax()` and their opposites can be taken during the fill, so that the table still rolls.

use super::Refusal;
use crate::ir::{CellClass, Dimension, Direction, Function, Table};

/// What a group's fill must be like.
pub fn suits_fill(function: &Function, gives_way: bool) -> Result<(), Refusal> {
    let refusal = if function.is_const() {
        "it is in a `const fn`"
    } else if function.options.trace.is_some() {
        "a trace shows each of them being read"
    } else if gives_way {
        "its order may have to give way"
    } else {
        return Ok(());
    };
    Err(refusal.into())
}

/// Whether taking a table's extreme plane by plane gives the first of equal cells, as a scan in declared order does.
pub fn keeps_ties(table: &Table, dimension: usize, direction: Direction, locates: bool) -> Result<(), Refusal> {
    match table.class {
        _ if dimension != 0
            || (table.is_permuted() && (locates || !matches!(table.class, CellClass::Integer { .. }))) =>
        {
            Err("its first index is not the outer loop".into())
        }
        _ if locates && table.dimensions.iter().skip(2).any(Dimension::is_jagged) => {
            Err("their places could not be told from the ranges".into())
        }
        CellClass::Integer { .. } | CellClass::Float => Ok(()),
        // The order of another type may be partial, so that its scan cannot be regrouped.
        _ if direction == Direction::Up && table.dimensions.len() <= 2 => Ok(()),
        _ => Err("the fill does not meet them in declared order".into()),
    }
}

//! Which fills of a `parallel` function can use threads.

use super::loops::{SHARES, Strategies, Strategy};
use super::order::{Loop, Standing};
use super::{Filling, Group, Refusal, Schedule, Traversal};
use crate::analyse::dependence::Dependence;
use crate::ir::*;

pub struct Threads {
    /// Each table that has a loop whose cells read none of each other, with the depth of the outermost such loop.
    pub independent: Vec<(TableId, usize)>,
}

pub fn find(filling: Filling, traversal: &Traversal, strategies: &Strategies) -> Result<Threads, Refusal> {
    let Filling { function, earlier, tables, .. } = filling;
    if !filling.live_loops.is_empty() {
        return Err("only its live cells are filled".into());
    } else if function.options.parallel.is_none() {
        return Err("the function does not say `#[dp(parallel)]`".into());
    } else if function.options.trace.is_some() {
        return Err("a trace records one step after another".into());
    } else if strategies.share() {
        return Err(SHARES.into());
    } else if strategies.iter().any(|(_, strategy)| matches!(strategy, Strategy::Weighted(_))) {
        return Err("computing its weights once gains more".into());
    }
    let declarations = tables.iter().flat_map(|&table| function[table].nodes());
    for node in declarations.flat_map(Node::descendants) {
        match &node.kind {
            Kind::Query { .. } => return Err("a rule asks about a whole table".into()),
            Kind::Read(read) if !tables.contains(&read.table) && !is_shareable(earlier, read.table) => {
                return Err(format!("reading `{}` may compute cells", function[read.table].name));
            }
            _ => {}
        }
    }
    // Threads neither keep up a transposed copy, nor stop at the last column of a block that is filled again.
    let is_in_blocks =
        filling.is_replayed && traversal.stencil().is_some_and(|stencil| stencil.column_reach().is_some());
    let shared = tables.iter().filter(|_| strategies.transposed().is_empty() && !is_in_blocks);
    Ok(Threads { independent: shared.filter_map(|&table| Some((table, independent_depth(filling, table)?))).collect() })
}

fn is_shareable(groups: &[Group], table: TableId) -> bool {
    groups.iter().any(|group| match &group.schedule {
        Schedule::Tabulated(fill) if group.tables.contains(&table) => {
            fill.threads.is_ok() && !fill.gives_way && fill.replay.is_none()
        }
        _ => false,
    })
}

fn independent_depth(filling: Filling, table: TableId) -> Option<usize> {
    let loops: Vec<&Loop> = filling.nest.around(table).into_iter().map(|(around, _)| around).collect();
    let (rolls, reads, dimensions) =
        (filling.window(table).is_some(), filling.reads, &filling.function[table].dimensions);
    (usize::from(rolls)..loops.len()).find(|&depth| {
        let is_carried =
            |read: &Dependence| loops[..depth].iter().any(|outer| outer.standing(read) == Standing::Carried);
        let is_inside = |read: &Dependence| loops[depth].dimension(read.target()).is_some();
        // The cells must form a box whose slots follow each other.
        loops[depth..].iter().all(|inner| inner.dimension(table).is_some_and(|dimension| dimension >= depth))
            && !dimensions[depth + 1..].iter().any(Dimension::is_jagged)
            && matches!(loops[depth].axes[..], [_])
            && reads.iter().all(|read| read.reader != table || !is_inside(read) || is_carried(read))
    })
}

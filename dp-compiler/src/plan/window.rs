//! Whether a table can drop the planes that its outermost loop has left behind.

use super::Refusal;
use super::order::Loop;
use crate::analyse::affine::Affine;
use crate::analyse::dependence::Dependence;
use crate::ir::{Direction, Function, Kind, Node, Read, TableId};

/// A longer reach is hardly worth a ring.
const MOST_PLANES: i128 = 1 << 16;

/// The latest planes across one dimension.
#[derive(Clone, Copy)]
pub struct Window {
    pub dimension: usize,
    pub planes: usize,
    pub direction: Direction,
}

pub fn find(
    function: &Function,
    group: &[TableId],
    id: TableId,
    nest: &Loop,
    reads: &[&Dependence],
) -> Result<Window, Refusal> {
    let (table, direction) = (&function[id], nest.direction);
    let dimension = nest.dimension(id).unwrap_or_default();
    let index = &table.dimensions[dimension].name;
    let jagged = table.dimensions.iter().filter(|dimension| dimension.is_jagged()).count();
    if jagged > usize::from(dimension == 0) {
        return Err("its ranges depend on each other in a way that no ring can hold".into());
    }
    let mut reach = 0;
    for read in reads.iter().filter(|read| read.target() == id) {
        let lead = nest.offset(read).known.lead(direction).greatest.filter(|&lead| lead < MOST_PLANES);
        reach = reach.max(lead.ok_or_else(|| format!("`{}` may lie any distance back in `{index}`", read.read.text))?);
    }
    let later_tables =
        function.table_ids().filter(|other| !group.contains(other)).flat_map(|other| function[other].nodes());
    for node in later_tables.chain(function.answer_nodes()).flat_map(Node::descendants) {
        match &node.kind {
            Kind::Query { table, .. } if *table == id => return Err("the answer asks about all its cells".into()),
            Kind::Read(read) if read.table == id => {
                let distance =
                    distance_from_end(function, read, dimension, direction).filter(|&distance| distance < MOST_PLANES);
                let refusal =
                    || format!("`{}` is read afterwards, and is not known to lie at the end of `{index}`", read.text);
                reach = reach.max(distance.ok_or_else(refusal)?);
            }
            _ => {}
        }
    }
    Ok(Window { dimension, planes: usize::try_from(reach).unwrap_or_default() + 1, direction })
}

/// How many planes before the last one filled a read lies.
fn distance_from_end(function: &Function, read: &Read, dimension: usize, direction: Direction) -> Option<i128> {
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

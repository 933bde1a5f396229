//! How far a table is padded.

use super::*;
use crate::analyse::affine::Affine;
use crate::analyse::dependence::{self, Dependence};

/// No wider margin is padded.
const WIDEST: i128 = 16;

impl Teacher<'_> {
    /// By dimension, how far the rules read beyond each end, if the sentinels can be stored there.
    pub(super) fn margins(&self, id: TableId, window: Option<Window>) -> Option<Vec<[i128; 2]>> {
        let table = &self.function[id];
        let is_placed = |clause: &Clause| {
            let mut heads =
                table.dimensions.iter().zip(&clause.head).filter_map(|(index, at)| Some((index, at.as_ref()?)));
            (window.is_none() || clause.matches_all())
                && clause.guard.is_none()
                && self.is_fixed(&clause.value)
                && heads.all(|(index, at)| index.range().is_some() && self.is_steady(at))
                && !table.dimensions.iter().any(|index| clause.mentions(index.binding))
        };
        let is_plain = super::storage::blank(&self.types.cell(id)).is_some() && self.is_copy(id) && !table.is_jagged();
        (is_plain && table.sentinels.iter().all(is_placed)).then_some(())?;
        let reads = dependence::find(self.function);
        let margin = |position: usize, end: usize| {
            // The far end of a ring would be overwritten.
            let is_far =
                window.is_some_and(|it| it.dimension == position && (it.direction == Direction::Up) == (end == 1));
            let reads = reads.iter().filter(|read| read.target() == id && !is_far);
            reads
                .filter_map(|read| self.overshoot(read, position, end))
                .filter(|&cells| cells <= WIDEST)
                .fold(0, i128::max)
        };
        Some((0..table.dimensions.len()).map(|position| [0, 1].map(|end| margin(position, end))).collect())
    }

    /// How far a read goes beyond the first `end` of a range or the second. Without sentinels only a read that is sure
    /// to counts: its cell is then one that the answer does not need.
    fn overshoot(&self, read: &Dependence, position: usize, end: usize) -> Option<i128> {
        let (reader, target, outwards) = (&self.function[read.reader], &self.function[read.target()], [-1, 1][end]);
        let [own, limit] = [reader, target].map(|table| {
            let index = table.dimensions.get(position).filter(|index| index.range().is_some())?;
            Affine::ends(self.function, index)[end].clone()
        });
        let (own, earlier) = (own?, || reader.clauses.iter().take_while(|clause| !std::ptr::eq(*clause, read.clause)));
        let is_edge = |clause: &&Clause| clause.guard.is_none() && clause.head.iter().flatten().count() == 1;
        let is_sure = read.unconditional && read.clause.matches_all() && earlier().all(|clause| is_edge(&clause));
        let edges = earlier()
            .filter(is_edge)
            .filter_map(|clause| Affine::of(self.function, &[], clause.head[position].as_ref()?));
        let (edges, written): (Vec<_>, _) = (edges.collect(), read.offset(position, position).written);
        let is_taken =
            |&depth: &i128| own.clone().plus(-outwards, &Affine::constant(depth)).is_some_and(|at| edges.contains(&at));
        let (taken, offset) = ((0..).take_while(is_taken).count() as i128, [written.least, written.greatest][end]?);
        let gap = own.plus(-1, &limit?)?.as_constant().filter(|_| is_sure || !target.sentinels.is_empty())?;
        Some(outwards * (gap + offset) - taken)
    }
}

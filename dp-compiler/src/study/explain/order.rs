//! The order of a fill, and why the others fail.

use super::Explainer;
use crate::analyse::dependence::{Dependence, Offset};
use crate::diagnostics::listed;
use crate::ir::Direction;
use crate::plan::{Group, Loop, Schedule, Step, Tabulation};
use crate::study::wording::{self, direction};

/// Whether a loop in one direction serves a read in time, if that is known.
fn serves(offset: Offset, going: Direction) -> Option<bool> {
    let lead = offset.known.lead(going);
    match (lead.least, lead.greatest) {
        (Some(0..), _) => Some(true),
        (Some(_), _) | (_, Some(..=0)) => Some(false),
        _ => offset.suggests.is_some_and(|suggested| suggested != going).then_some(false),
    }
}

/// Why a loop in one direction might fail `reads`, or `None` if it serves them all.
fn objection(reads: &[&Dependence], offset: impl Fn(&Dependence) -> Offset, going: Direction) -> Option<String> {
    let first = |wanted| reads.iter().find(|read| serves(offset(read), going) == wanted).map(|read| &read.read.text);
    let late = first(Some(false)).map(|read| format!("`{read}` would not be filled yet"));
    late.or_else(|| first(None).map(|read| format!("`{read}` is not known to be filled in time")))
}

impl<'a> Explainer<'a> {
    pub(super) fn order(self, group: &'a Group) -> Vec<String> {
        let reads = self.reads_within(group);
        match &group.schedule {
            Schedule::Cyclic(_) => vec![
                "best first: the rules may be cyclic, so cells start at their `from` value and improve until none changes".into(),
            ],
            Schedule::Memoised(refusal, _) => {
                let line = format!("on demand, each cell when it is first needed, because {refusal}");
                [vec![line], self.other_outermost(group, None, &reads)].concat()
            }
            Schedule::Tabulated(tabulation) => {
                let nest = &tabulation.nest;
                let origin = if nest.declared { "as declared" } else { "inferred from the reads" };
                let mut lines = vec![format!("{}, {origin}", wording::order(self.function, nest))];
                self.reversals(nest, &reads, &mut lines);
                lines.extend(self.other_outermost(group, nest.dimension(group.tables[0]), &reads));
                lines.extend(Self::unproved(tabulation, &reads));
                lines
            }
        }
    }

    /// Says what turning each loop round would do. `reads` are those that the loops around it leave open.
    fn reversals(self, repeated: &Loop, reads: &[&Dependence], lines: &mut Vec<String>) {
        let is_inside =
            |read: &&Dependence| repeated.dimension(read.reader).and(repeated.dimension(read.target())).is_some();
        let reads: Vec<&Dependence> = reads.iter().copied().filter(is_inside).collect();
        let (table, position) = repeated.axes[0];
        let other = if repeated.direction == Direction::Up { Direction::Down } else { Direction::Up };
        let turned = format!("{} {}", self.function[table].dimensions[position].name, direction(other));
        lines.push(match objection(&reads, |read| repeated.offset(read), other) {
            Some(objection) => format!("not {turned}: {objection}"),
            None => format!("{turned} would work too"),
        });
        let may_be_level = |read: &&Dependence| repeated.offset(read).known.lead(repeated.direction).least == Some(0);
        let open: Vec<&Dependence> = reads.into_iter().filter(may_be_level).collect();
        for step in &repeated.body {
            if let Step::Loop(inner) = step {
                self.reversals(inner, &open, lines);
            }
        }
    }

    /// Whether each dimension of a lone, dense table could be its outermost loop, but for the one that is.
    fn other_outermost(self, group: &Group, outermost: Option<usize>, reads: &[&Dependence]) -> Vec<String> {
        let table = &self.function[group.tables[0]];
        let applies = group.tables.len() == 1 && !table.is_hashed() && !reads.is_empty();
        let verdict = |position: usize| {
            let (name, offset) =
                (&table.dimensions[position].name, |read: &Dependence| read.offset(position, position));
            match [Direction::Up, Direction::Down].map(|going| objection(reads, offset, going)) {
                [Some(up), Some(down)] if up == down => format!("not {name} outermost: in either direction {up}"),
                [Some(up), Some(down)] => format!("not {name} outermost: going up {up}, and going down {down}"),
                [None, Some(_)] => format!("{name} up could be outermost"),
                [Some(_), None] => format!("{name} down could be outermost"),
                [None, None] => format!("{name} could be outermost, up or down"),
            }
        };
        (0..table.dimensions.len()).filter(|&position| applies && Some(position) != outermost).map(verdict).collect()
    }

    fn unproved(tabulation: &Tabulation, reads: &[&Dependence]) -> Option<String> {
        let checked = reads.iter().filter(|read| tabulation.checks.contains_key(&read.read.id));
        let checked = listed(checked.map(|read| &read.read.text));
        let otherwise = if tabulation.gives_way { "memoisation takes over" } else { "that is a `WrongOrder` fault" };
        (!checked.is_empty()).then(|| {
            format!("the data decide where {checked} lies: the fill checks it, and if it comes too early, {otherwise}")
        })
    }
}

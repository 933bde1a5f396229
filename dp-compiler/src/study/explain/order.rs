//! The order of a fill, and why the others fail.

use super::Explainer;
use crate::analyse::dependence::{Dependence, Offset};
use crate::ir::Direction;
use crate::plan::{Group, Loop, Schedule, Step, Tabulation};
use crate::study::wording::{self, direction, joined};

/// How a loop in one direction serves a read.
#[derive(PartialEq)]
enum Service {
    InTime,
    Unsure,
    TooLate,
}

fn service(offset: Offset, going: Direction) -> Service {
    let lead = offset.known.lead(going);
    match (lead.least, lead.greatest) {
        (Some(0..), _) => Service::InTime,
        (Some(_), _) | (_, Some(..=0)) => Service::TooLate,
        _ if offset.suggests.is_some_and(|suggested| suggested != going) => Service::TooLate,
        _ => Service::Unsure,
    }
}

fn reversed(going: Direction) -> Direction {
    if going == Direction::Up { Direction::Down } else { Direction::Up }
}

/// Why a loop in one direction might fail `reads`, or `None` if it serves them all.
fn objection(reads: &[&Dependence], offset: impl Fn(&Dependence) -> Offset, going: Direction) -> Option<String> {
    let first =
        |wanted: Service| reads.iter().find(|read| service(offset(read), going) == wanted).map(|read| &read.read.text);
    let late = first(Service::TooLate).map(|read| format!("`{read}` would not be filled yet"));
    late.or_else(|| first(Service::Unsure).map(|read| format!("`{read}` is not known to be filled in time")))
}

impl<'a> Explainer<'a> {
    pub(super) fn order(self, group: &'a Group) -> Vec<String> {
        let reads = self.reads_within(group);
        match &group.schedule {
            Schedule::Cyclic(_) => vec![
                "best first: the rules may be cyclic, so cells start at their `from` value and improve until none changes".into(),
            ],
            Schedule::Memoised(refusal, _) => {
                let mut lines = vec![format!("on demand, each cell when it is first needed, because {refusal}")];
                if let [only] = group.tables[..] {
                    let positions = 0..self.function[only].dimensions.len();
                    let dense = positions.filter(|_| !self.function[only].is_hashed());
                    lines.extend(dense.filter_map(|position| self.as_outermost(group, position, &reads)));
                }
                lines
            }
            Schedule::Tabulated(tabulation) => {
                let nest = &tabulation.nest;
                let origin = if nest.declared { "as declared" } else { "inferred from the reads" };
                let mut lines = vec![format!("{}, {origin}", wording::order(self.function, nest))];
                self.reversals(nest, &reads, &mut lines);
                if let [only] = group.tables[..] {
                    let inner = (0..self.function[only].dimensions.len()).filter(|&other| Some(other) != nest.dimension(only));
                    lines.extend(inner.filter_map(|position| self.as_outermost(group, position, &reads)));
                }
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
        let ((table, position), other) = (repeated.axes[0], reversed(repeated.direction));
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

    /// Whether a dimension of a lone table could be its outermost loop.
    fn as_outermost(self, group: &Group, position: usize, reads: &[&Dependence]) -> Option<String> {
        let dimensions = &self.function[group.tables[0]].dimensions;
        let name = &dimensions.get(position).filter(|_| !reads.is_empty())?.name;
        let objections = [Direction::Up, Direction::Down]
            .map(|going| objection(reads, |read| read.offset(position, position), going));
        Some(match objections {
            [Some(up), Some(down)] if up == down => format!("not {name} outermost: in either direction {up}"),
            [Some(up), Some(down)] => format!("not {name} outermost: going up {up}, and going down {down}"),
            [None, Some(_)] => format!("{name} up could be outermost"),
            [Some(_), None] => format!("{name} down could be outermost"),
            [None, None] => format!("{name} could be outermost, up or down"),
        })
    }

    fn unproved(tabulation: &Tabulation, reads: &[&Dependence]) -> Option<String> {
        let checked = reads.iter().filter(|read| tabulation.checks.contains_key(&read.read.id));
        let checked = joined(checked.map(|read| format!("`{}`", read.read.text)));
        let otherwise = if tabulation.gives_way { "memoisation takes over" } else { "that is a `WrongOrder` fault" };
        (!checked.is_empty()).then(|| {
            format!("the data decide where {checked} lies: the fill checks it, and if it comes too early, {otherwise}")
        })
    }
}

//! Which of the classic forms each table takes: a cache, a whole array, or a ring.

use super::{Teacher, bitmask};
use crate::analyse::dependence::{self, Dependence};
use crate::ir::*;
use crate::plan::{Group, Loop, OrderCheck, Refusal, Schedule, Step, Tabulation, Window};
use crate::study::Stage;

#[derive(Clone)]
pub enum Keeping {
    Cache,
    /// A `checked` array refuses to give a cell that is not filled yet.
    Array {
        window: Option<Window>,
        checked: bool,
    },
}

/// Whether `bound` uses an index of `table` that only a loop inside `repeated` chooses.
pub fn waits_for_inner_loop(function: &Function, repeated: &Loop, table: TableId, bound: &Node) -> bool {
    let inner = repeated.around(table).into_iter().skip(1).filter_map(|(inner, _)| inner.dimension(table));
    inner.map(|position| function[table].dimensions[position].binding).any(|index| bound.mentions(index))
}

/// `nest` and the loops inside it, each with its depth.
fn loops(nest: &Loop) -> Vec<(&Loop, usize)> {
    let inner = nest.body.iter().flat_map(|step| if let Step::Loop(inner) = step { loops(inner) } else { Vec::new() });
    std::iter::once((nest, 0)).chain(inner.map(|(inner, depth)| (inner, depth + 1))).collect()
}

impl Teacher<'_> {
    /// Settles how each table is kept, and gives notes on those that depart from the stage. `None` follows the plan.
    pub(super) fn choose_keeping(&mut self, stage: Option<Stage>) -> Result<Vec<String>, Refusal> {
        let mut notes = Vec::new();
        for group in self.plan.groups.iter().filter(|_| stage != Some(Stage::Memo)) {
            let name = &self.function[group.tables[0]].name;
            let (tabulation, doubt) = match (&group.schedule, self.tabulation(group, stage)) {
                (_, Ok(found)) => found,
                (Schedule::Memoised(..), Err(_)) if stage.is_none() => continue,
                (_, Err(refusal)) => {
                    notes.push(format!("`{name}` is memoised, because {refusal}"));
                    continue;
                }
            };
            notes.extend(doubt.iter().map(|doubt| format!("{doubt}: these loops panic where `dp!` would memoise")));
            let is_retraced =
                |&table: &TableId| [Way::Path, Way::Picks].iter().any(|&way| self.plan.ways.passes(way, table));
            let retraced = group.tables.iter().any(is_retraced).then(|| "the way back reads its earlier cells".into());
            let obstacle: Option<Refusal> = retraced.or_else(|| doubt.clone());
            for (&table, window) in group.tables.iter().zip(&tabulation.windows) {
                let window = match (window, &obstacle) {
                    _ if stage != Some(Stage::Rolling) => None,
                    (Err(refusal), _) | (_, Some(refusal)) => Some(Err(refusal.as_str())),
                    // The macro takes an extreme during the fill, where plain Rust searches afterwards.
                    (Ok(window), _) if window.folds.contains(&true) => Some(Err("the answer asks about all its cells")),
                    (Ok(window), _) if window.column.is_some() => Some(Err("the answer reads down one of its columns")),
                    (Ok(window), _) => Some(Ok(*window)),
                };
                if let Some(Err(refusal)) = window {
                    notes.push(format!("`{}` is kept whole, because {refusal}", self.function[table].name));
                }
                self.keeping[table.0] =
                    Keeping::Array { window: window.and_then(Result::ok), checked: doubt.is_some() };
            }
        }
        let is_reached = |kept: &Keeping| match kept {
            Keeping::Array { window, .. } => stage != Some(Stage::Rolling) || window.is_some(),
            Keeping::Cache => matches!(stage, None | Some(Stage::Memo)),
        };
        if self.keeping.is_empty() || self.keeping.iter().any(is_reached) { Ok(notes) } else { Err(notes.join("; ")) }
    }

    /// The loops for a group, with the reason if they might read a cell too early.
    fn tabulation<'g>(
        &self,
        group: &'g Group,
        stage: Option<Stage>,
    ) -> Result<(&'g Tabulation, Option<String>), Refusal> {
        let tabulation = match &group.schedule {
            Schedule::Tabulated(tabulation) => tabulation,
            Schedule::Memoised(refusal, _) => return Err(refusal.clone()),
            Schedule::Cyclic(_) => return Err("it is declared `from`".into()),
        };
        self.check_loops(group, &tabulation.nest)?;
        let is_doubtful = |read: &Dependence| {
            let check = tabulation.checks.get(&read.read.id).filter(|_| tabulation.gives_way);
            check.is_some_and(|check| !self.is_in_time(read, check))
        };
        let doubt = dependence::find(self.function).into_iter().find(is_doubtful);
        match doubt.map(|read| format!("only the data can tell whether `{}` is filled in time", read.read.text)) {
            Some(doubt) if stage.is_none() => Err(format!("{doubt} (`--as table` shows the loops)")),
            doubt => Ok((tabulation, doubt)),
        }
    }

    /// Whether types and guards show what the plan leaves to a check: that a read never lies ahead of its reader.
    fn is_in_time(&self, read: &Dependence, check: &OrderCheck) -> bool {
        for &(reader, target, direction) in &check.loops {
            let (index, subscript) = (&self.function[read.reader].dimensions[reader], &read.read.subscripts[target]);
            let lead = read.offset(reader, target).known.lead(direction).least;
            let is_mask = self.types.index(index).is_natural()
                && !["bits", "submasks"].iter().any(|name| self.source.types.declares(name));
            let site = bitmask::Site { function: self.function, read, index: index.binding };
            if lead > Some(0) || (is_mask && bitmask::is_earlier(&site, subscript, direction)) {
                return true;
            }
            if lead != Some(0) && (index.range().is_none() || !self.trails(index, subscript, direction)) {
                return false;
            }
        }
        // A cell that reads itself is a fault.
        check.tie.is_le()
    }

    fn trails(&self, index: &Dimension, subscript: &Node, direction: Direction) -> bool {
        let is_index = |node: &Node| node.variable() == Some(index.binding);
        let (own, is_up) = (self.exact(&self.own_index(index)), direction == Direction::Up);
        let subject = subscript.unconverted();
        match subject
            .form()
            .filter(|_| own.is_natural() && subject.children().first().is_some_and(|first| is_index(first)))
        {
            Some(Form::BitAnd) => is_up,
            Some(Form::BitOr) => !is_up,
            Some(_) => is_up && subject.method("saturating_sub").is_some(),
            _ if is_up => own.minus(self.exact(subscript)).is_natural(),
            _ => self.exact(subscript).minus(own).is_natural(),
        }
    }

    /// Whether the nest can be written with the user's own index names.
    fn check_loops(&self, group: &Group, nest: &Loop) -> Result<(), Refusal> {
        let mut names: Vec<(&syn::Ident, usize)> = Vec::new();
        for (repeated, depth) in loops(nest) {
            let (lead, lead_position) = repeated.axes[0];
            let lead = &self.function[lead].dimensions[lead_position];
            for &(table, position) in &repeated.axes {
                let index @ Dimension { name, .. } = &self.function[table].dimensions[position];
                let waits = |bound: &Node| waits_for_inner_loop(self.function, repeated, table, bound);
                let starts_late = |range: &Range| waits(&range.first) && !self.is_stored_from_zero(range);
                if index.range().is_some_and(|range| waits(&range.end) || starts_late(range)) {
                    return Err(format!("the range of `{name}` depends on an index that is filled inside it"));
                }
                let is_jagged_alias = index.is_jagged() && index.name != lead.name;
                if self.types.index(index) != self.types.index(lead) || is_jagged_alias {
                    return Err(format!("`{}` and `{name}` share a loop but not a type and a range", lead.name));
                }
                if names.iter().any(|&(known, other)| known == name && other != depth) {
                    return Err(format!("two different loops would both be named `{name}`"));
                }
                names.push((name, depth));
            }
        }
        let clauses = group.tables.iter().flat_map(|&table| &self.function[table].clauses);
        let mut used = clauses.flat_map(Clause::nodes).flat_map(Node::variables).map(|binding| &self.function[binding]);
        match used.find(|used| used.role == Role::Outer && names.iter().any(|(name, _)| **name == used.name)) {
            Some(hidden) => Err(format!("the loop over `{0}` would hide the variable `{0}`", hidden.name)),
            None => Ok(()),
        }
    }
}

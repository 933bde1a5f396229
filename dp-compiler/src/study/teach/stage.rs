//! Which of the classic forms each table takes: a cache, a whole array, or a ring.

use super::*;
use crate::analyse::affine::Affine;
use crate::analyse::dependence::{self, Dependence};
use crate::plan::{OrderCheck, Schedule, Step};

/// A dimension with at most so many values adds little to a table's size.
const FEW: i128 = 16;

#[derive(Clone)]
pub enum Keeping {
    /// A memo. One that `has_loops` is asked for its cells in the order that probably suits.
    Cache { is_hashed: bool, has_loops: bool },
    /// A `checked` array refuses to give a cell that is not filled yet. The `padding` is by dimension, if there is any.
    Array { window: Option<Window>, checked: bool, padding: Vec<[i128; 2]> },
    /// The one cell of a table without dimensions.
    Variable,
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
    /// Settles how each table is kept, and notes those that depart from the stage.
    pub(super) fn choose_keeping(&mut self) -> Result<(), Refusal> {
        self.keeping = vec![Keeping::Variable; self.function.tables.len()];
        for group in &self.plan.groups {
            let chosen: Vec<_> = self.keep(group);
            group.tables.iter().zip(chosen).for_each(|(table, kept)| self.keeping[table.0] = kept);
        }
        let is_reached = |kept: &Keeping| match kept {
            Keeping::Array { window, .. } => self.stage != Some(Stage::Rolling) || window.is_some(),
            _ => matches!(self.stage, None | Some(Stage::Memo)),
        };
        let is_plain = self.keeping.iter().all(|kept| matches!(kept, Keeping::Variable));
        if is_plain || self.keeping.iter().any(is_reached) { Ok(()) } else { Err(self.notes.take().join("; ")) }
    }

    fn keep(&self, group: &Group) -> Vec<Keeping> {
        let (Table { name, is_single, .. }, stage) = (&self.function[group.tables[0]], self.stage);
        let cached = |has_loops| {
            group.tables.iter().map(|&table| Keeping::Cache { is_hashed: self.is_sparse(table), has_loops }).collect()
        };
        let tabulation = match &group.schedule {
            Schedule::Cyclic(_) => {
                self.note(
                    (stage == Some(Stage::Rolling))
                        .then(|| format!("`{name}` is kept whole, because it is declared `from`")),
                );
                return vec![Keeping::Array { window: None, checked: false, padding: Vec::new() }; group.tables.len()];
            }
            _ if *is_single && group.tables.len() == 1 => return vec![Keeping::Variable],
            _ if stage == Some(Stage::Memo) => return cached(false),
            Schedule::Memoised(..) if stage.is_none() => return cached(false),
            Schedule::Memoised(refusal, _) => Err(refusal.clone()),
            Schedule::Tabulated(tabulation) => self.check_loops(group, &tabulation.nest).map(|()| tabulation),
        };
        let Ok(tabulation) =
            tabulation.inspect_err(|why| self.note(Some(format!("`{name}` is memoised, because {why}"))))
        else {
            return cached(false);
        };
        let doubted = self.doubted(tabulation);
        // A memo could not keep what a `for` shares between cells, and only the ends of that range are in doubt.
        let shares = tabulation.strategies.iter().any(|(_, strategy)| strategy.sublinear().is_some());
        let is_round = |read: &&Read| read.subscripts.iter().flat_map(Node::descendants).all(|it| it.form().is_none());
        let needs_loops = stage.is_some() || self.is_const || (shares && doubted.iter().all(is_round));
        if !doubted.is_empty() && !needs_loops {
            return cached(true);
        }
        let doubt =
            doubted.first().map(|read| format!("only the data can tell whether `{}` is filled in time", read.text));
        self.note(doubt.as_ref().map(|doubt| format!("{doubt}: these loops panic where `dp!` would memoise")));
        let is_retraced = group.tables.iter().any(|&table| self.plan.ways.is_retraced(table));
        let obstacle = is_retraced.then(|| "the way back reads its earlier cells".into()).or_else(|| doubt.clone());
        let must_roll = stage == Some(Stage::Rolling) || self.function.options.requires(Requirement::Rolling);
        let may_skip = self.may_skip_rows(group);
        let each = |(&table, window): (&TableId, &Result<Window, Refusal>)| {
            let window = match (window, &obstacle) {
                (Err(refusal), _) | (_, Some(refusal)) => Err(refusal.as_str()),
                // The macro takes an extreme during the fill, where plain Rust searches afterwards.
                (Ok(window), _) if window.folds.contains(&true) => Err("the answer asks about all its cells"),
                (Ok(window), _) if window.is_saved => Err("its earlier rows are read afterwards"),
                (Ok(window), _) if window.column.is_some() => Err("the answer reads down one of its columns"),
                (Ok(window), _) => Ok(*window),
            };
            let refusal = window.err().filter(|_| stage == Some(Stage::Rolling));
            self.note(refusal.map(|why| format!("`{}` is kept whole, because {why}", self.function[table].name)));
            let pays = stage.is_none() && (may_skip || self.is_const || self.outgrows_input(table));
            let window = window.ok().filter(|_| stage != Some(Stage::Table) && (must_roll || pays));
            let padding =
                (doubt.is_none() && !may_skip && !self.is_const).then(|| self.margins(table, window)).flatten();
            Keeping::Array { window, checked: doubt.is_some(), padding: padding.unwrap_or_default() }
        };
        group.tables.iter().zip(&tabulation.windows).map(each).collect()
    }

    /// Whether a memo needs a map: for hashed keys, or for an index that is declared wider than an address.
    fn is_sparse(&self, id: TableId) -> bool {
        let is_vast = |index: &Dimension| {
            self.types.index(index).int().is_some_and(|int| int.bits() >= 64 && !int.name().ends_with("size"))
        };
        self.function[id].is_hashed() || self.function[id].dimensions.iter().any(is_vast)
    }

    /// Whether a table may have many more cells than any input that its rules look up.
    fn outgrows_input(&self, id: TableId) -> bool {
        let table = &self.function[id];
        let is_long = |index: &&Dimension| {
            let [first, last] = Affine::ends(self.function, index);
            last.zip(first)
                .and_then(|(last, first)| last.plus(-1, &first)?.as_constant())
                .is_none_or(|count| count >= FEW)
        };
        let long: Vec<BindingId> = table.dimensions.iter().filter(is_long).map(|index| index.binding).collect();
        fn lookups(node: &Node) -> Vec<&Node> {
            let Kind::Host(Host { form: Form::Index, holes, .. }) = &node.kind else { return Vec::new() };
            [lookups(&holes[0]), vec![&holes[1]]].concat()
        }
        let covers = |node: &Node| {
            let subscripts = lookups(node);
            let is_direct = |at: &&Node| at.descendants().all(|part| part.form() != Some(&Form::Index));
            subscripts.len() >= long.len()
                && long.iter().all(|&index| subscripts.iter().any(|at| at.mentions(index) && is_direct(at)))
        };
        !table.nodes().flat_map(Node::descendants).any(covers)
    }

    /// The reads that the loops might make too early.
    fn doubted(&self, tabulation: &Tabulation) -> Vec<&Read> {
        let is_doubtful = |read: &Dependence| {
            let check = tabulation.checks.get(&read.read.id).filter(|_| tabulation.gives_way);
            check.is_some_and(|check| !self.is_in_time(read, check))
        };
        dependence::find(self.function).into_iter().filter(is_doubtful).map(|read| read.read).collect()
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

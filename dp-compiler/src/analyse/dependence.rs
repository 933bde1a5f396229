//! The reads of each rule, and how far each lies from the cell that is being defined.

use super::affine::Affine;
use crate::diagnostics::Location;
use crate::ir::*;

/// A read, by a rule, of a table in the rule's own system.
#[derive(Clone)]
pub struct Dependence<'f> {
    pub reader: TableId,
    /// For a read in the table's bound, its last clause.
    pub clause: &'f Clause,
    pub is_in_bound: bool,
    pub read: &'f Read,
    pub location: Location,
    /// Whether every cell that the clause's head matches makes the read.
    pub unconditional: bool,
    function: &'f Function,
    context: Context<'f>,
}

/// What is known about the variables around a read.
#[derive(Clone, Default)]
struct Context<'f> {
    /// The immutable variables, as they are written and as sums.
    values: Vec<(BindingId, &'f Node)>,
    aliases: Vec<(BindingId, Affine)>,
    /// The variables of `for` loops over ranges with their ends, outermost first.
    loops: Vec<(BindingId, [Option<Affine>; 2])>,
    /// Wider ends for the loop at a position, where its range is cut by a `min` or a `max`.
    caps: Vec<(usize, [Option<Affine>; 2])>,
}

/// The least and greatest value, where they are known.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Interval {
    pub least: Option<i128>,
    pub greatest: Option<i128>,
}

/// A subscript minus the reader's index.
#[derive(Clone, Copy, Default)]
pub struct Offset {
    /// From literals and the bounds of `for` ranges alone.
    pub written: Interval,
    /// From the clause's head and the table's ranges too.
    pub known: Interval,
    /// The direction that probably fills the read cell first, as `up` does for `i - weight`.
    pub suggests: Option<Direction>,
}

impl Interval {
    pub fn exactly(self) -> Option<i128> {
        self.least.filter(|_| self.least == self.greatest)
    }

    /// How many steps earlier a fill in `direction` reaches the cell.
    pub fn lead(self, direction: Direction) -> Self {
        match direction {
            Direction::Down => self,
            Direction::Up => {
                Self { least: self.greatest.map(i128::saturating_neg), greatest: self.least.map(i128::saturating_neg) }
            }
        }
    }
}

pub fn find(function: &Function) -> Vec<Dependence<'_>> {
    let mut found = Vec::new();
    for reader in function.table_ids() {
        let table = &function[reader];
        for clause in &table.clauses {
            let mut finder = Finder { function, reader, clause, context: Context::default(), found: &mut found };
            clause.guard.iter().for_each(|guard| finder.visit(guard, false));
            finder.visit(&clause.value, clause.guard.is_none());
        }
        if let Some((bound, clause)) = table.bound.as_ref().zip(table.clauses.last()) {
            let mut reads = Vec::new();
            Finder { function, reader, clause, context: Context::default(), found: &mut reads }
                .visit(&bound.value, false);
            found.extend(reads.into_iter().map(|read| Dependence { is_in_bound: true, ..read }));
        }
    }
    found
}

struct Finder<'a, 'f> {
    function: &'f Function,
    reader: TableId,
    clause: &'f Clause,
    /// Bindings are unique, so what is learnt about one need never be forgotten.
    context: Context<'f>,
    found: &'a mut Vec<Dependence<'f>>,
}

impl<'f> Finder<'_, 'f> {
    fn visit(&mut self, node: &'f Node, unconditional: bool) {
        let Self { function, reader, clause, .. } = *self;
        match &node.kind {
            Kind::Read(read) if function[read.table].system == function[reader].system => {
                let (location, context) = (node.location, self.context.clone());
                self.found.push(Dependence {
                    reader,
                    clause,
                    is_in_bound: false,
                    read,
                    location,
                    unconditional,
                    function,
                    context,
                });
            }
            Kind::Block { statements, .. } => {
                for (name, value) in
                    statements.iter().filter_map(Statement::definition).filter(|&(name, _)| !function[name].mutable)
                {
                    let sum = Affine::of(function, &self.context.aliases, value);
                    self.context.aliases.extend(sum.map(|sum| (name, sum)));
                    self.context.values.push((name, value));
                }
            }
            Kind::For { pattern, items, .. } => {
                if let Some((name, Rounds { first, end, inclusive, .. })) =
                    pattern.name().filter(|&name| !function[name].mutable).zip(range_of(items))
                {
                    let Context { aliases, loops, caps, .. } = &mut self.context;
                    let ends = |first, end| Affine::range(function, aliases, first, end, inclusive);
                    for wider_first in uncapped(first, Extreme::Greatest) {
                        caps.extend(
                            uncapped(end, Extreme::Least)
                                .into_iter()
                                .map(|wider_end| (loops.len(), ends(wider_first, wider_end))),
                        );
                    }
                    loops.push((name, ends(first, end)));
                }
            }
            _ => {}
        }
        let always = if matches!(node.kind, Kind::Candidates(_)) { 1 } else { node.certain_children() };
        for (position, child) in node.children().into_iter().enumerate() {
            self.visit(child, unconditional && position < always);
        }
    }
}

/// The range that a `for` takes some items of.
fn range_of(items: &Node) -> Option<Rounds<'_>> {
    const SUBSETS: [&str; 7] = ["rev", "step_by", "filter", "skip", "take", "skip_while", "take_while"];
    items.rounds().or_else(|| range_of(&SUBSETS.iter().find_map(|name| items.method(name))?[0]))
}

/// The candidates of `end` if it is the extreme on `side` of two, and else itself.
pub fn uncapped(end: &Node, side: Extreme) -> Vec<&Node> {
    match &end.kind {
        Kind::Reduce(Reduce { reducer, candidates, .. })
            if *reducer == Reducer::Extreme(side)
                && matches!(
                    &candidates[..],
                    [Node { kind: Kind::Offer(_), .. }, Node { kind: Kind::Offer(_), .. }]
                ) =>
        {
            end.offers()
        }
        _ => vec![end],
    }
}

impl Dependence<'_> {
    pub fn target(&self) -> TableId {
        self.read.table
    }

    /// The subscript for `target_dimension` minus the reader's index for `reader_dimension`.
    pub fn offset(&self, reader_dimension: usize, target_dimension: usize) -> Offset {
        let index = self.function[self.reader].dimensions[reader_dimension].binding;
        let subscript = &self.read.subscripts[target_dimension];
        let mut offset = Offset { suggests: self.suggestion(subscript, index, 4), ..Offset::default() };
        let Some(difference) = self.difference(subscript, index) else { return offset };
        let bound = |greatest: bool| {
            let mut loops = self.context.loops.iter().rev();
            loops.try_fold(difference.clone(), |bound, (variable, ends)| bound.eliminate(*variable, ends, greatest))
        };
        let (least, greatest) = (bound(false), bound(true));
        let constant = |bound: &Option<Affine>| bound.as_ref()?.as_constant();
        offset.written = Interval { least: constant(&least), greatest: constant(&greatest) };
        offset.known = Interval { least: self.over_indices(least, false), greatest: self.over_indices(greatest, true) };
        offset
    }

    /// The same read, each time with the range of one loop around it widened by leaving out a `min` or a `max`.
    pub fn with_capped_loops(&self) -> impl Iterator<Item = Self> {
        self.context.caps.iter().map(|(position, ends)| {
            let mut widened = self.clone();
            widened.context.loops[*position].1.clone_from(ends);
            widened
        })
    }

    /// The offset in every dimension, if each is one number.
    pub fn constant_offsets(&self, interval: impl Fn(Offset) -> Interval) -> Option<Vec<i128>> {
        let dimensions = self.function[self.reader].dimensions.len();
        let alike = self.read.subscripts.len() == dimensions;
        alike
            .then(|| (0..dimensions).map(|dimension| interval(self.offset(dimension, dimension)).exactly()).collect())?
    }

    fn difference(&self, subscript: &Node, index: BindingId) -> Option<Affine> {
        Affine::of(self.function, &self.context.aliases, subscript)?.plus(-1, &Affine::variable(index))
    }

    /// Bounds what is left by the values that the reader's indices can have.
    fn over_indices(&self, bound: Option<Affine>, greatest: bool) -> Option<i128> {
        let mut dimensions = self.function[self.reader].dimensions.iter().zip(&self.clause.head).rev();
        let bound = dimensions.try_fold(bound?, |bound, (dimension, pinned)| {
            let ends = match pinned {
                _ if bound.terms.is_empty() => return Some(bound),
                Some(value) if !self.is_in_bound => [(); 2].map(|()| Affine::of(self.function, &[], value)),
                _ => Affine::ends(self.function, dimension),
            };
            bound.eliminate(dimension.binding, &ends, greatest)
        });
        bound?.as_constant()
    }

    /// For the variable of a `for` whose range depends on the index. If its ends say no more, the fill starts at a base.
    fn suggestion_of_range(&self, variable: BindingId, index: BindingId, variables: usize) -> Option<Direction> {
        let table = &self.function[self.reader];
        let rounds = table.nodes().flat_map(Node::descendants).find_map(|node| match &node.kind {
            Kind::For { pattern, items, .. } if pattern.name() == Some(variable) => items.rounds(),
            _ => None,
        })?;
        let dimension = table.dimensions.iter().position(|dimension| dimension.binding == index)?;
        let base = table.clauses.iter().find_map(|clause| clause.head.get(dimension)?.as_ref());
        let is_last = base.is_some_and(|base| !matches!(base.bare().kind, Kind::Integer { .. }));
        let ends = [rounds.first, rounds.end];
        let is_looked_up = |end: &&Node| end.form().is_some() && end.mentions(index);
        let guess = ends.iter().all(is_looked_up).then_some(if is_last { Direction::Down } else { Direction::Up });
        ends.iter().find_map(|end| self.suggestion(end, index, variables)).or(guess)
    }

    /// It follows only so many `variables`, whose values could otherwise double at each.
    fn suggestion(&self, subscript: &Node, index: BindingId, variables: usize) -> Option<Direction> {
        let is_index = |node: &Node| matches!(node.unconverted().kind, Kind::Variable(binding, _) if binding == index);
        let subscript = subscript.bare();
        match &subscript.kind {
            Kind::Variable(binding, _) => match self.context.values.iter().find(|(name, _)| name == binding) {
                Some((_, value)) => self.suggestion(value, index, variables.checked_sub(1)?),
                None => self.suggestion_of_range(*binding, index, variables.checked_sub(1)?),
            },
            Kind::Host(Host { form, holes, .. }) if holes.iter().any(is_index) => match form {
                Form::BitAnd | Form::BitXor => Some(Direction::Up),
                Form::BitOr => Some(Direction::Down),
                Form::Method(name) if name == "saturating_sub" && is_index(&holes[0]) => Some(Direction::Up),
                _ => None,
            },
            Kind::Reduce(_) | Kind::Offer(_) | Kind::Clamp { .. } => {
                subscript.children().into_iter().find_map(|operand| self.suggestion(operand, index, variables))
            }
            Kind::Binary { .. } => {
                let difference = self.difference(subscript, index)?;
                let keeps_index = !difference.terms.contains_key(&super::affine::Atom::Variable(index));
                let mut signs = difference.terms.values().map(|coefficient| coefficient.signum());
                let sign = signs.next().unwrap_or(difference.constant.signum());
                let agreed = keeps_index && sign != 0 && signs.all(|other| other == sign);
                agreed.then_some(if sign < 0 { Direction::Up } else { Direction::Down })
            }
            _ => None,
        }
    }
}

//! Finds a nest of loops that fills every cell before it is read.
//!
//! A loop *carries* a read if the read cell lies in an earlier round. Loops are chosen from the outside in; what one
//! carries no longer constrains those inside it, and tables that then stop needing each other may part.

use super::Refusal;
use crate::analyse::affine::Affine;
use crate::analyse::components::components;
use crate::analyse::dependence::{Dependence, Offset};
use crate::ir::{Direction, FillOrder, Function, Requirement, TableId};

const MOST_CAPPED_REACH: i128 = 8;

pub enum Step {
    Loop(Loop),
    /// Computes one cell, all of whose indices the loops around have chosen.
    Cell(TableId),
}

pub struct Loop {
    /// The dimension that it runs over in each table.
    pub axes: Vec<(TableId, usize)>,
    pub direction: Direction,
    /// Whether the `fill` asked for it.
    pub declared: bool,
    pub body: Vec<Step>,
}

impl Loop {
    pub fn dimension(&self, table: TableId) -> Option<usize> {
        self.axes.iter().find(|(member, _)| *member == table).map(|&(_, dimension)| dimension)
    }

    /// The loops around a table's cell, outermost first, each with the position of the step that leads on.
    pub fn around(&self, table: TableId) -> Vec<(&Self, usize)> {
        let found = self.body.iter().enumerate().find_map(|(position, step)| match step {
            Step::Cell(cell) if *cell == table => Some(vec![(self, position)]),
            Step::Loop(inner) if inner.dimension(table).is_some() => {
                Some([vec![(self, position)], inner.around(table)].concat())
            }
            _ => None,
        });
        found.unwrap_or_default()
    }

    /// Whether its dimension has the same range in every table.
    pub fn has_one_range(&self, function: &Function) -> bool {
        let first = self.axes[0];
        self.axes[1..].iter().all(|&other| Affine::have_one_range(function, first, other))
    }

    pub fn offset(&self, read: &Dependence) -> Offset {
        match self.dimension(read.reader).zip(self.dimension(read.target())) {
            Some((reader, target)) => read.offset(reader, target),
            None => Offset::default(),
        }
    }

    /// The most rounds back that a read may lie.
    pub fn reach(&self, read: &Dependence) -> Option<i128> {
        let (reader, target) = (self.dimension(read.reader)?, self.dimension(read.target())?);
        let greatest = |offset: Offset| offset.known.lead(self.direction).greatest;
        let capped = || read.with_capped_loops().filter_map(|capped| greatest(capped.offset(reader, target))).min();
        // A long ring would keep a reducer from seeing its cells as one slice.
        greatest(self.offset(read)).or_else(|| capped().filter(|reach| (0..=MOST_CAPPED_REACH).contains(reach)))
    }

    pub fn standing(&self, read: &Dependence) -> Standing {
        let offset = self.offset(read);
        let lead = offset.known.lead(self.direction);
        match (lead.least, lead.greatest, offset.suggests) {
            (Some(1..), ..) => Standing::Carried,
            (Some(0), Some(0), _) => Standing::Level,
            (Some(0), ..) => Standing::CarriedOrLevel,
            (_, Some(..=0), _) | (Some(_), Some(_), _) => Standing::Against,
            (.., Some(direction)) if direction == self.direction => Standing::Probable,
            (.., Some(_)) => Standing::Against,
            _ => Standing::Unknown,
        }
    }
}

/// How a read fares under one loop.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Standing {
    Carried,
    CarriedOrLevel,
    /// It lies in the same round.
    Level,
    /// It depends on data, and is probably carried.
    Probable,
    Unknown,
    Against,
}

impl Standing {
    pub fn is_proved(self) -> bool {
        matches!(self, Self::Carried | Self::CarriedOrLevel | Self::Level)
    }
}

/// A table, and its dimensions that no loop runs over yet.
#[derive(Clone)]
struct Open {
    table: TableId,
    dimensions: Vec<usize>,
}

type Reads<'a, 'f> = Vec<&'a Dependence<'f>>;

#[derive(Clone, Copy)]
pub struct Scheduler<'a, 'f> {
    pub function: &'f Function,
    pub fill: Option<&'a FillOrder>,
}

impl<'a, 'f> Scheduler<'a, 'f> {
    pub fn nest(self, tables: &[TableId], reads: Reads<'a, 'f>) -> Result<Loop, Refusal> {
        let open = self.open(tables);
        self.shared_loop(&open, &reads).ok_or_else(|| self.explain(&open, &reads))
    }

    /// Whether `later` can share an outer loop with the rest of `tables`, with no read left to chance.
    pub fn can_fuse(self, tables: &[TableId], later: &[TableId], reads: Reads<'a, 'f>) -> bool {
        let crosses = |read: &Dependence| later.contains(&read.reader) != later.contains(&read.target());
        reads.iter().any(|read| crosses(read))
            && self.shared_loop(&self.open(tables), &reads).is_some_and(|nest| {
                let verdict = super::verify::order(&nest, &reads);
                nest.has_one_range(self.function) && verdict.checks.is_empty() && verdict.contradiction.is_none()
            })
    }

    fn open(self, tables: &[TableId]) -> Vec<Open> {
        tables
            .iter()
            .map(|&table| Open { table, dimensions: (0..self.function[table].dimensions.len()).collect() })
            .collect()
    }

    /// One loop around all of `open`, with its body.
    fn shared_loop(self, open: &[Open], reads: &Reads<'a, 'f>) -> Option<Loop> {
        let mut chosen = self.choose(open, reads)?;
        let left: Reads = (reads.iter().copied())
            .filter(|read| matches!(chosen.standing(read), Standing::Level | Standing::CarriedOrLevel))
            .collect();
        let mut inner = open.to_vec();
        for (table, &(_, looped)) in inner.iter_mut().zip(&chosen.axes) {
            table.dimensions.retain(|&dimension| dimension != looped);
        }
        chosen.body = self.steps(&inner, &left)?;
        Some(chosen)
    }

    fn steps(self, open: &[Open], reads: &Reads<'a, 'f>) -> Option<Vec<Step>> {
        let tables: Vec<TableId> = open.iter().map(|open| open.table).collect();
        let parts = components(&tables, reads.iter().map(|read| (read.reader, read.target())));
        if parts.len() > 1
            && let Some(fused) = self.choose(open, reads)
            && fused.has_one_range(self.function)
            && reads.iter().all(|read| fused.standing(read).is_proved())
            && let Some(fused) = self.shared_loop(open, reads)
        {
            return Some(vec![Step::Loop(fused)]);
        }
        let mut steps = Vec::new();
        for part in parts {
            let open: Vec<Open> = open.iter().filter(|open| part.contains(&open.table)).cloned().collect();
            let inside = |read: &&Dependence| part.contains(&read.reader) && part.contains(&read.target());
            let reads: Reads = reads.iter().copied().filter(inside).collect();
            match &open[..] {
                [only] if only.dimensions.is_empty() => steps.push(Step::Cell(only.table)),
                _ if open.iter().all(|open| !open.dimensions.is_empty()) => {
                    steps.push(Step::Loop(self.shared_loop(&open, &reads)?))
                }
                // They still need each other, and only the data can tell whether the written order works.
                _ if self.fill.is_some() => {
                    for alone in open {
                        let own = |read: &&Dependence| read.reader == alone.table && read.target() == alone.table;
                        let reads = reads.iter().copied().filter(own).collect();
                        steps.extend(self.steps(&[alone], &reads)?);
                    }
                }
                _ => return None,
            }
        }
        Some(steps)
    }

    fn choose(self, open: &[Open], reads: &Reads) -> Option<Loop> {
        let standings =
            |candidate: &Loop| -> Vec<Standing> { reads.iter().map(|read| candidate.standing(read)).collect() };
        let declared = self.declared(open);
        if declared.as_ref().is_some_and(|declared| !standings(declared).contains(&Standing::Against)) {
            return declared;
        }
        let carries = |standing: &Standing| matches!(standing, Standing::Carried | Standing::CarriedOrLevel);
        // Planes that are read from any distance cannot roll. A trace keeps the order that the user knows, and rows in
        // another order might have no lanes.
        let may_swap = self.function.options.trace.is_none() && !self.function.options.requires(Requirement::Simd);
        let is_far = |candidate: &Loop| may_swap && reads.iter().any(|read| candidate.reach(read).is_none());
        // Lower is better: a proved loop over the next dimension, another proved loop that helps, either of them with far
        // reads, then a guess.
        let merit = |candidate: &Loop| {
            let standings = standings(candidate);
            let is_next = candidate.axes[0].1 == open[0].dimensions[0] && declared.is_none();
            match (standings.iter().all(|standing| standing.is_proved()), standings.iter().any(carries)) {
                (true, true) if is_far(candidate) => Some(if is_next { 3 } else { 4 }),
                (true, true) => Some(if is_next { 0 } else { 2 }),
                (true, false) => is_next.then_some(1),
                _ if standings.contains(&Standing::Against) || declared.is_some() => None,
                (false, helps) => (helps || standings.contains(&Standing::Probable)).then_some(5),
            }
        };
        let candidates = self.inferable(open).into_iter().filter_map(|candidate| Some((merit(&candidate)?, candidate)));
        let inferred = candidates.min_by_key(|&(merit, _)| merit).map(|(_, candidate)| candidate);
        let last_resort =
            || self.fill.and_then(|_| self.candidate(open, open[0].dimensions.first().copied()?, Direction::Up));
        inferred.or(declared).or_else(last_resort)
    }

    /// The loop that the `fill` asks for next.
    fn declared(self, open: &[Open]) -> Option<Loop> {
        let (axes, direction) = match self.fill? {
            FillOrder::Memo => return None,
            FillOrder::Every(direction) => (
                open.iter().map(|open| Some((open.table, *open.dimensions.first()?))).collect::<Option<_>>()?,
                *direction,
            ),
            FillOrder::Listed(order) => order.iter().find_map(|(name, direction)| {
                let (table, dimension) = open.iter().find_map(|open| Some((open.table, self.named(open, name)?)))?;
                Some((self.axes_like(open, table, dimension)?, *direction))
            })?,
        };
        Some(Loop { axes, direction, declared: true, body: Vec::new() })
    }

    /// The loops that the compiler may choose by itself.
    fn inferable(self, open: &[Open]) -> Vec<Loop> {
        let is_free = |(open, &(table, dimension)): (&Open, &(TableId, usize))| {
            let index = &self.function[table].dimensions[dimension];
            let is_declared = match self.fill {
                Some(FillOrder::Listed(order)) => order.iter().any(|(name, _)| *name == index.name),
                fill => fill.is_some(),
            };
            // Outside the indices that it uses, a jagged loop would have to visit its whole hull.
            !is_declared && (!index.is_jagged() || open.dimensions[0] == dimension)
        };
        let directions = |&dimension: &usize| {
            [Direction::Up, Direction::Down].map(|direction| self.candidate(open, dimension, direction))
        };
        let candidates = open[0].dimensions.iter().flat_map(directions).flatten();
        candidates.filter(|candidate| open.iter().zip(&candidate.axes).all(is_free)).collect()
    }

    fn candidate(self, open: &[Open], dimension: usize, direction: Direction) -> Option<Loop> {
        Some(Loop {
            axes: self.axes_like(open, open[0].table, dimension)?,
            direction,
            declared: false,
            body: Vec::new(),
        })
    }

    /// In each table, the open dimension with the same name as the given one, or else at the same position.
    fn axes_like(self, open: &[Open], table: TableId, dimension: usize) -> Option<Vec<(TableId, usize)>> {
        let name = &self.function[table].dimensions[dimension].name;
        let like = |open: &Open| {
            let same_position =
                || open.dimensions.iter().find(|&&other| other == dimension).or(open.dimensions.first()).copied();
            Some((open.table, self.named(open, name).or_else(same_position)?))
        };
        open.iter().map(like).collect()
    }

    fn named(self, open: &Open, name: &syn::Ident) -> Option<usize> {
        open.dimensions.iter().copied().find(|&dimension| self.function[open.table].dimensions[dimension].name == *name)
    }

    fn explain(self, open: &[Open], reads: &Reads) -> Refusal {
        let candidates = self.inferable(open);
        let hopeless = |read: &&&Dependence| {
            candidates
                .iter()
                .all(|candidate| !matches!(candidate.standing(read), Standing::Carried | Standing::Probable))
        };
        match reads.iter().find(hopeless) {
            Some(read) => format!("no direction is known to fill `{}` before it is read", read.read.text),
            None => "its reads lie in directions that no single order serves".into(),
        }
    }
}

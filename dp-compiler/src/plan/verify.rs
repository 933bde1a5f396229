//! Holds every read against a nest of loops: it is proved, contradicted, or left to be checked as the fill runs.

use super::order::{Loop, Standing, Step};
use crate::analyse::dependence::Dependence;
use crate::diagnostics::Diagnostics;
use crate::ir::{Direction, Function, TableId};
use std::cmp::Ordering;
use std::collections::BTreeMap;

/// How to tell, as the fill runs, whether a read cell comes before its reader.
#[derive(Clone)]
pub struct OrderCheck {
    /// For each loop around both, outermost first: the reader's dimension, the target's, and the direction.
    pub loops: Vec<(usize, usize, Direction)>,
    /// Where the read cell comes if all those indices are equal.
    pub tie: Ordering,
}

pub struct Verdict<'a, 'f> {
    pub checks: BTreeMap<usize, OrderCheck>,
    /// Whether a check concerns something that the compiler chose, not the user.
    pub gives_way: bool,
    pub contradiction: Option<Contradiction<'a, 'f>>,
}

/// A read that a declared loop reaches too late.
pub struct Contradiction<'a, 'f> {
    read: &'a Dependence<'f>,
    dimension: usize,
    direction: Direction,
}

pub fn order<'a, 'f>(nest: &Loop, reads: &[&'a Dependence<'f>]) -> Verdict<'a, 'f> {
    let mut verdict = Verdict { checks: BTreeMap::new(), gives_way: false, contradiction: None };
    for &read in reads {
        let (shared, tie) = shared_loops(nest, read.reader, read.target());
        let standings: Vec<Standing> = shared.iter().map(|shared| shared.standing(read)).collect();
        let deciding =
            standings.iter().position(|standing| !matches!(standing, Standing::Level | Standing::CarriedOrLevel));
        if deciding.map_or(tie.is_lt(), |deciding| standings[deciding] == Standing::Carried) {
            continue;
        }
        if let Some(first) = shared.iter().find(|shared| shared.standing(read) != Standing::Level) {
            let lead = first.offset(read).written.lead(first.direction);
            let always_late = lead.greatest.is_some_and(|lead| lead <= 0) || lead.least.is_some_and(|lead| lead < 0);
            if always_late && first.declared && verdict.contradiction.is_none() {
                let dimension = first.dimension(read.reader).unwrap_or_default();
                verdict.contradiction = Some(Contradiction { read, dimension, direction: first.direction });
            }
        }
        // The order between tables is always the compiler's choice.
        let undeclared = |(shared, standing): (&&Loop, &Standing)| !shared.declared && *standing != Standing::Level;
        verdict.gives_way |= tie.is_gt() || shared.iter().zip(&standings).any(undeclared);
        let axes =
            |shared: &&Loop| Some((shared.dimension(read.reader)?, shared.dimension(read.target())?, shared.direction));
        verdict.checks.insert(read.read.id, OrderCheck { loops: shared.iter().filter_map(axes).collect(), tie });
    }
    verdict
}

/// The loops around both tables, and where the target's step stands beside the reader's inside them.
fn shared_loops(nest: &Loop, reader: TableId, target: TableId) -> (Vec<&Loop>, Ordering) {
    let mut shared = Vec::new();
    for ((around, reader), (_, target)) in nest.around(reader).into_iter().zip(nest.around(target)) {
        shared.push(around);
        if target != reader {
            return (shared, target.cmp(&reader));
        }
    }
    (shared, Ordering::Equal)
}

impl Contradiction<'_, '_> {
    pub fn report(&self, function: &Function, working: Option<&Loop>, diagnostics: &mut Diagnostics) {
        let Self { read, dimension, direction } = *self;
        let table = &function[read.reader];
        let (index, cell) = (&table.dimensions[dimension].name, table.own_cell());
        let problem = format!(
            "with `{index}` going {}, `{}` is not filled yet when `{cell}` reads it",
            word(direction),
            read.read.text
        );
        let fix = match working {
            Some(nest) => format!(
                "write `{}`, or remove the `fill` to have it inferred",
                declaration(function, nest, read.reader)
            ),
            None => "no order of loops serves all these reads: write `fill memo;`".into(),
        };
        diagnostics.report(read.location, problem, fix);
    }
}

fn word(direction: Direction) -> &'static str {
    if direction == Direction::Up { "up" } else { "down" }
}

/// The `fill` that declares `nest` for `table`.
fn declaration(function: &Function, nest: &Loop, table: TableId) -> String {
    let loops =
        nest.around(table).into_iter().filter_map(|(around, _)| Some((around.dimension(table)?, around.direction)));
    let loops: Vec<(usize, Direction)> = loops.collect();
    if loops.iter().enumerate().all(|(position, &axis)| axis == (position, nest.direction))
        && is_uniform(nest, nest.direction)
    {
        return if nest.direction == Direction::Up { "fill forward;" } else { "fill reverse;" }.into();
    }
    let listed = loops
        .iter()
        .map(|&(dimension, direction)| format!("{} {}", function[table].dimensions[dimension].name, word(direction)));
    format!("fill {};", listed.collect::<Vec<_>>().join(", "))
}

fn is_uniform(nest: &Loop, direction: Direction) -> bool {
    nest.direction == direction
        && nest.body.iter().all(|step| if let Step::Loop(inner) = step { is_uniform(inner, direction) } else { true })
}

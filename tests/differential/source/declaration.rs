//! States, clauses and fills.

use super::index::INDICES;
use super::spelling::Respelling;
use super::{Printer, joined};
use crate::program::*;

impl Printer<'_> {
    pub(super) fn systems(&mut self) -> Vec<String> {
        let mut lines = Vec::new();
        let tables: Vec<usize> = (0..self.program.tables.len()).collect();
        for system in tables.chunks(if self.shape.layered { 1 } else { tables.len() }) {
            lines.extend(system.iter().map(|&table| self.state(table)));
            lines.extend(system.iter().flat_map(|&table| self.clauses(table)));
            lines.extend(self.fill());
        }
        lines
    }

    pub(super) fn hashed_key(&self, subscript: &'static str) -> &'static str {
        if self.fill == Fill::Hashed { subscript } else { "" }
    }

    fn state(&mut self, table: usize) -> String {
        let annotation = if self.shape.has_signed_indices() { ": i64" } else { "" };
        let dimensions = self.dimensions.clone().into_iter().map(|dimension| {
            if self.shape.is_flag(dimension) {
                let is_listed = self.speller.has(Respelling::Listed);
                return format!("[{}: bool{}]", INDICES[dimension], if is_listed { " in [false, true]" } else { "" });
            }
            let range = self.range(self.shape.range(&self.program.tables[table], dimension));
            format!("[{}{annotation} in {range}]", INDICES[dimension])
        });
        let (dimensions, key) = (joined(dimensions, ""), self.hashed_key("[key: u8]"));
        let suffix = match (self.shape.family, self.shape.start()) {
            (Family::Modular(Some(literal)), _) => format!(" mod {literal}"),
            (Family::Modular(None), _) => " mod modulus".into(),
            (_, Some(start)) => format!(" from {}", self.value(&start)),
            _ => self.softness() + &self.bound(table).unwrap_or_default(),
        };
        format!("state t{table}{dimensions}{key}: {}{suffix};", self.cell_type(table))
    }

    fn bound(&mut self, table: usize) -> Option<String> {
        let Bound { follows, slack, index } = self.program.tables[table].bound.as_ref()?;
        let origin = follows.as_ref().map_or("c".into(), |read| self.block(|this| this.read(read)));
        let terms = [origin, slack.to_string()].into_iter().chain(index.map(|dimension| INDICES[dimension].into()));
        Some(if self.shape.least {
            format!(" in ..={}", joined(terms, " + "))
        } else {
            format!(" in {}..", joined(terms, " - "))
        })
    }

    fn softness(&self) -> String {
        if self.program.is_soft() { format!(" soft {TEMPERATURE:?}") } else { String::new() }
    }

    /// A table of one cell, which is this read.
    pub(super) fn root(&mut self, read: &Read) -> String {
        format!("state root: {}{}; root = {};", self.cell_type(read.table), self.softness(), self.read(read))
    }

    fn clauses(&mut self, table: usize) -> Vec<String> {
        let Table { bases, rules, sentinels, .. } = &self.program.tables[table];
        self.table = table;
        let mut lines = Vec::new();
        for (keyword, clauses) in [("sentinel ", sentinels), ("base ", bases), ("", rules)] {
            self.in_rule = keyword.is_empty();
            lines.extend(clauses.iter().map(|clause| format!("{keyword}{}", self.clause(clause))));
        }
        lines
    }

    fn clause(&mut self, Clause { head, guard, value }: &Clause) -> String {
        let subscripts = self.dimensions.clone().into_iter().filter_map(|dimension| {
            let index = head.get(dimension)?.unwrap_or(Anchor::Own(dimension).plus(0));
            Some(format!("[{}]", self.subscript(dimension, index)))
        });
        let (subscripts, key) = (joined(subscripts, ""), if head.is_empty() { "" } else { self.hashed_key("[_]") });
        let head = format!("t{}{subscripts}{key}", self.table);
        let value = self.block(|this| this.checked_value(value));
        match guard {
            Some(guard) => format!("{head} = {value} if {};", self.condition(guard)),
            None if self.in_rule && self.speller.tries(Respelling::Diverging) && self.speller.rng.bool() => {
                format!("{head} = {value} if {};\n    {head} = {};", self.certainty(), self.divergence())
            }
            None => format!("{head} = {value};"),
        }
    }

    fn fill(&self) -> Option<String> {
        let axes = &self.shape.axes;
        let loops = (axes.iter().zip(INDICES))
            .map(|(axis, name)| format!("{name} {}", if axis.descending { "down" } else { "up" }));
        let all =
            |descending: bool| self.dimensions.is_sorted() && axes.iter().all(|axis| axis.descending == descending);
        let order = match self.fill {
            Fill::Memo => "memo".into(),
            Fill::Declared | Fill::Constant if all(false) => "forward".into(),
            Fill::Declared | Fill::Constant if all(true) => "reverse".into(),
            Fill::Declared | Fill::Constant => joined(loops, ", "),
            Fill::Transposed => joined(loops.rev(), ", "),
            _ => return None,
        };
        Some(format!("fill {order};"))
    }
}

//! Reducers and their candidates.

use super::index::INDICES;
use super::spelling::Respelling;
use super::{Printer, joined};
use crate::dice::Dice;
use crate::program::*;

fn name(reducer: Reducer) -> &'static str {
    ["min", "max", "sum", "product", "any", "all"][reducer as usize]
}

/// Whether it may end in a reducer, which would merge with the one that it is a candidate of.
fn may_merge(candidate: &Candidate) -> bool {
    matches!(candidate.value, Expression::Reduce(..) | Expression::If(..) | Expression::Block(..))
}

impl Printer<'_> {
    pub(super) fn reducer(&mut self, reducer: Reducer, candidates: &[Candidate]) -> String {
        let are_single = candidates.iter().all(Candidate::is_single);
        match (reducer, candidates) {
            (Reducer::Any | Reducer::All, [first, second]) if are_single && self.shape.theme != Theme::Cyclic => {
                let symbol = if reducer == Reducer::Any { "||" } else { "&&" };
                format!(
                    "({} {symbol} {})",
                    self.operand(&first.value),
                    self.in_place(|this| this.operand(&second.value))
                )
            }
            (Reducer::Min | Reducer::Max, [first, rest @ ..])
                if are_single
                    && !rest.is_empty()
                    && !self.in_let
                    && first.value.reads_a_table()
                    && !candidates.iter().any(may_merge)
                    && self.speller.tries(Respelling::Method) =>
            {
                let receiver = self.operand(&first.value);
                rest.iter()
                    .fold(receiver, |text, next| format!("{text}.{}({})", name(reducer), self.value(&next.value)))
            }
            (Reducer::Min | Reducer::Max, [first, rest @ ..])
                if are_single
                    && !self.in_let
                    && candidates.iter().all(|each| self.is_plain(each))
                    && self.speller.tries(Respelling::PlainExtreme) =>
            {
                let first = self.as_let(|this| this.operand(&first.value));
                rest.iter().fold(first, |text, next| self.plain_extreme(reducer, &text, &next.value))
            }
            _ => {
                let stops_early = matches!(reducer, Reducer::Any | Reducer::All);
                let candidates = self.over_offsets(candidates).unwrap_or_else(|| {
                    let candidate = |each| match stops_early {
                        true => self.block(|this| this.candidate(each, Self::checked_value)),
                        false => self.candidate(each, Self::value),
                    };
                    joined(candidates.iter().map(candidate), ", ")
                });
                format!("{}({candidates})", name(reducer))
            }
        }
    }

    /// Whether Rust's own `min` would take the candidate as the reducer does.
    fn is_plain(&self, candidate: &Candidate) -> bool {
        let is_foreign = matches!(&candidate.value, Expression::Read(read) if read.table != self.table);
        (self.shape.family == Family::Finite && self.fill != Fill::Constant)
            && !(is_foreign || may_merge(candidate) || self.program.is_bounded() || self.asks_for_a_way())
            && self.keeps_its_arithmetic(&candidate.value)
    }

    fn asks_for_a_way(&self) -> bool {
        self.program.asks_about_solutions()
            || self.program.asks(|question| matches!(question, Question::Path(_) | Question::Picks(_)))
    }

    fn plain_extreme(&mut self, reducer: Reducer, a: &str, b: &Expression) -> String {
        let (name, b) = (name(reducer), self.as_let(|this| this.operand(b)));
        let beats = self.speller.rng.one_of(if reducer == Reducer::Min { &["<", "<="] } else { &[">", ">="] });
        match self.speller.rng.u32(..4) {
            0 => format!("{}::{name}({a}, {b})", self.speller.rng.one_of(&["std::cmp", "cmp"])),
            1 => format!("Ord::{name}({b}, {a})"),
            2 => format!("(*[{a}, {b}].iter().{name}().unwrap())"),
            _ => format!("(if {b} {beats} {a} {{ {b} }} else {{ {a} }})"),
        }
    }

    /// Its `for` and its `if`, round what `print` makes of its value.
    fn candidate(
        &mut self,
        Candidate { rounds, guard, value }: &Candidate,
        print: impl Fn(&mut Self, &Expression) -> String,
    ) -> String {
        if let (Some(Rounds::Array(items)), Some(guard @ Condition::Indices(..))) = (rounds, guard)
            && self.fill != Fill::Constant
            && self.speller.tries(Respelling::Filter)
        {
            let test = self.in_place(|this| this.condition(guard));
            return format!(
                "for k in {items:?}.into_iter().filter(|&k| {test}) {{ {} }}",
                self.body(|this| print(this, value))
            );
        }
        let guarded = |this: &mut Self| {
            let Some(guard) = guard else { return print(this, value) };
            let value = this.body(|this| print(this, value));
            match rounds.is_some() && this.speller.tries(Respelling::Negated) {
                true => format!("if !({}) {{ continue; }} {value}", this.condition(guard)),
                false => this.branch(guard, &value, None),
            }
        };
        let items = match rounds {
            Some(Rounds::Range(range)) => self.range(*range),
            Some(Rounds::Reversed(range)) => format!("({}).rev()", self.range(*range)),
            Some(Rounds::Array(items)) => format!("{items:?}"),
            None => return guarded(self),
        };
        format!("for k in {items} {{ {} }}", self.body(guarded))
    }

    /// Perhaps one `for` for all the candidates, if they are reads of one table at constant offsets.
    fn over_offsets(&mut self, candidates: &[Candidate]) -> Option<String> {
        let Expression::Read(Read { table, .. }) = candidates.first()?.value else { return None };
        let tuple = |parts: Vec<String>| format!("({})", parts.join(", "));
        let offsets = |candidate: &Candidate| {
            let Expression::Read(read) = &candidate.value else { return None };
            let offset = |(dimension, index): (usize, &Index)| {
                let is_constant = index.anchor == Anchor::Own(dimension) && index.stride.is_none();
                (is_constant && !self.shape.is_flag(dimension)).then(|| index.offset.to_string())
            };
            let offsets = read.subscripts.iter().enumerate().map(offset).collect::<Option<_>>();
            offsets.filter(|_| candidate.is_single() && read.table == table).map(tuple)
        };
        let offsets: Vec<String> = candidates.iter().map(offsets).collect::<Option<_>>()?;
        let pattern = tuple(INDICES[..self.dimensions.len()].iter().map(|index| format!("d{index}")).collect());
        let cell = self.cell(table, self.dimensions.iter().map(|&each| format!("{0} + d{0}", INDICES[each])).collect());
        self.speller
            .tries(Respelling::Offsets)
            .then(|| format!("for {pattern} in [{}] {{ {cell} }}", offsets.join(", ")))
    }

    pub(super) fn can_accumulate(&self, reducer: Reducer, candidates: &[Candidate]) -> bool {
        // A sum of floats starts from 0.0, which a first candidate of -0.0 would show.
        let is_exact = matches!(reducer, Reducer::Min | Reducer::Max)
            || (reducer == Reducer::Sum && self.shape.family != Family::Float);
        is_exact
            && matches!(candidates, [first, _, ..] if first.is_single() && self.keeps_its_arithmetic(&first.value))
            && !candidates.iter().any(may_merge)
            && !self.asks_for_a_way()
    }

    /// A variable that starts as the first candidate, and takes in the others.
    pub(super) fn accumulator(&mut self, reducer: Reducer, candidates: &[Candidate]) -> String {
        let (total, first) = (self.speller.fresh_name(), self.value(&candidates[0].value));
        self.speller.push(format!("let mut {total} = {first};"));
        let are_plain = reducer != Reducer::Sum && candidates.iter().all(|each| self.is_plain(each));
        for candidate in &candidates[1..] {
            let statement = self.candidate(candidate, |this, value| match reducer {
                Reducer::Sum => format!("{total} += {};", this.value(value)),
                _ if are_plain => format!("{total} = {};", this.plain_extreme(reducer, &total, value)),
                _ => format!("{total} = {}({total}, {});", name(reducer), this.value(value)),
            });
            self.speller.push(statement);
        }
        total
    }
}

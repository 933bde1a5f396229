//! Rewrites of a program's tree. The interpreter runs what they leave, so they are free to change which candidate
//! wins a tie, or which step overflows. Those that must keep all of that are in `source::spelling`.

use super::plain;
use crate::dice::Dice;
use crate::program::*;
use Operator::{Add, Multiply, Subtract};
use fastrand::Rng;

type Rewrite = fn(&mut Expression);

/// Each rewrite of a value position, and the percentage of programs that have it.
const REWRITES: [(Rewrite, u32); 3] = [(distribute, 25), (commute, 25), (reverse_rounds, 20)];

pub fn at_random(rng: &mut Rng, shape: &Shape, tables: &mut [Table]) {
    for (rewrite, share) in REWRITES {
        if rng.percent(share) {
            for rule in tables.iter_mut().flat_map(|table| &mut table.rules) {
                everywhere(&mut rule.value, &mut |part| {
                    if rng.percent(70) {
                        rewrite(part);
                    }
                });
            }
        }
    }
    let has_plain_rust = rng.percent(if shape.theme == Theme::Linear { 10 } else { 55 });
    for (table, &cell) in tables.iter_mut().zip(&shape.cells) {
        match rng.u32(..6) {
            0 => guard_to_branch(&mut table.rules),
            1 => branch_to_guard(&mut table.rules),
            _ => {}
        }
        for rule in table.rules.iter_mut().rev().take(if has_plain_rust { rng.usize(1..3) } else { 0 }) {
            add_plain_rust(rng, shape, cell, &mut rule.value);
        }
    }
}

fn everywhere(expression: &mut Expression, visit: &mut dyn FnMut(&mut Expression)) {
    expression.operands_mut().into_iter().for_each(|operand| everywhere(operand, visit));
    visit(expression);
}

/// `min(a, b) + x` becomes `min(a + x, b + x)`.
fn distribute(expression: &mut Expression) {
    if let Expression::Binary(operator @ (Add | Subtract), operands) = expression
        && let [extreme @ Expression::Reduce(Reducer::Min | Reducer::Max, _), term] = &mut **operands
        && !term.reads_a_table()
    {
        for candidate in extreme.operands_mut() {
            candidate.replace_with(|value| value.binary(*operator, term.clone()));
        }
        *expression = extreme.clone();
    }
}

fn commute(expression: &mut Expression) {
    match expression {
        Expression::Binary(Add | Multiply, operands) => operands.reverse(),
        Expression::Reduce(_, candidates) => candidates.reverse(),
        _ => {}
    }
}

fn reverse_rounds(expression: &mut Expression) {
    let Expression::Reduce(_, candidates) = expression else { return };
    for Candidate { rounds, .. } in candidates {
        if let Some(Rounds::Range(range)) = *rounds {
            *rounds = Some(Rounds::Reversed(range));
        }
    }
}

fn guard_to_branch(rules: &mut Vec<Clause>) {
    if let [.., guarded, last] = &mut rules[..]
        && guarded.head.iter().chain(&last.head).all(Option::is_none)
        && last.guard.is_none()
        && let Some(guard) = guarded.guard.take()
    {
        guarded.value.replace_with(|then| Expression::If(Box::new(guard), Box::new([then, last.value.clone()])));
        rules.pop();
    }
}

fn branch_to_guard(rules: &mut Vec<Clause>) {
    if let Some(Clause { head, guard: guard @ None, value }) = rules.last_mut()
        && let Expression::If(condition, branches) = value.clone()
    {
        let ([then, otherwise], head) = (*branches, head.clone());
        (*guard, *value) = (Some(*condition), then);
        rules.push(Clause { head, guard: None, value: otherwise });
    }
}

/// Puts a block round the rule, or round a candidate that has a `for` or an `if`. In the first its `let`s are invariant
/// and always run. In the second they only look so.
fn add_plain_rust(rng: &mut Rng, shape: &Shape, cell: Number, rule: &mut Expression) {
    let wrap = |rng: &mut Rng, value: &mut Expression, has_round: bool| {
        let (statements, costs) = plain::block(rng, shape, cell, has_round);
        costs.into_iter().for_each(|cost| add_cost(rng, shape, value, cost));
        if !statements.is_empty() {
            value.replace_with(|tail| Expression::Block(statements, Box::new(tail)));
        }
    };
    let mut is_placed = false;
    everywhere(rule, &mut |part| {
        let Expression::Reduce(_, candidates) = part else { return };
        for candidate in candidates {
            if !is_placed && !candidate.is_single() && rng.percent(40) {
                is_placed = true;
                wrap(rng, &mut candidate.value, candidate.rounds.is_some());
            }
        }
    });
    if !is_placed {
        wrap(rng, rule, false);
    }
}

/// Puts `cost` in the place of a literal or an input, or else beside the whole value.
fn add_cost(rng: &mut Rng, shape: &Shape, value: &mut Expression, cost: Term) {
    let mut cost = Some(Expression::Plain(cost));
    everywhere(value, &mut |part| {
        if matches!(part, Expression::Literal(_) | Expression::Input(_))
            && let Some(cost) = cost.take_if(|_| rng.percent(40))
        {
            *part = cost;
        }
    });
    let operator = if shape.theme == Theme::Cyclic && !shape.least { Subtract } else { Add };
    cost.into_iter().for_each(|cost| value.replace_with(|value| value.binary(operator, cost)));
}

/// Labels some candidates, and at least one value.
pub fn add_picks(rng: &mut Rng, table: &mut Table) {
    let mut labels = 0;
    let mut label = |value: &mut Expression| {
        labels += 1;
        value.replace_with(|value| Expression::Pick(labels, Box::new(value)));
    };
    for rule in &mut table.rules {
        let mut has_pick = false;
        everywhere(&mut rule.value, &mut |part| {
            if matches!(part, Expression::Reduce(..)) && part.reads_a_table() {
                for candidate in part.operands_mut().into_iter().filter(|_| rng.percent(70)) {
                    has_pick = true;
                    label(candidate);
                }
            }
        });
        if !has_pick || rng.percent(15) {
            label(&mut rule.value);
        }
    }
}

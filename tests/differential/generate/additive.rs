//! Makes rules additive, so that their solutions can be ranked, counted and weighed.

use super::rewrite::add_picks;
use crate::dice::Dice;
use crate::program::*;
use fastrand::Rng;

/// Rewrites the tables and gives a question about the `start`, unless they have something that cannot be mended.
pub fn ask(rng: &mut Rng, shape: &Shape, tables: &mut [Table], start: Read) -> Option<Question> {
    let suits = matches!(shape.family, Family::Finite | Family::Infinite | Family::Float) && shape.start().is_none();
    let mut clauses = tables.iter().flat_map(|table| table.bases.iter().chain(&table.rules).chain(&table.sentinels));
    let mut sentinels = tables.iter().flat_map(|table| &table.sentinels);
    if !suits
        || clauses.any(|clause| clause.guard.iter().any(steers) || clause.value.any_value_position(&is_beyond_mending))
        || sentinels.any(|sentinel| sentinel.value.reads_a_table())
    {
        return None;
    }
    for table in tables.iter_mut() {
        table.bases.iter_mut().chain(&mut table.rules).for_each(|clause| mend(&mut clause.value, shape.least));
    }
    add_picks(rng, &mut tables[start.table]);
    Some(if shape.family == Family::Float && tables[0].bound.is_none() && rng.percent(70) {
        Question::Weights(start)
    } else {
        Question::Best(start)
    })
}

fn steers(condition: &Condition) -> bool {
    match condition {
        Condition::Operands(left, _, right) => left.reads_a_table() || right.reads_a_table(),
        Condition::Joined { parts, .. } => parts.iter().any(steers),
        Condition::CellAndIndex(..) | Condition::Terms(..) => true,
        Condition::Indices(..) | Condition::Bit { .. } | Condition::Flag(_) | Condition::HasNextLetter => false,
    }
}

fn is_beyond_mending(expression: &Expression) -> bool {
    match expression {
        Expression::If(condition, _) => steers(condition),
        Expression::Reduce(_, candidates) => candidates.iter().flat_map(|candidate| &candidate.guard).any(steers),
        Expression::Label { .. } | Expression::Plain(_) | Expression::Block(..) | Expression::Truth(_) => true,
        _ => false,
    }
}

pub fn mend(expression: &mut Expression, least: bool) {
    if !expression.reads_a_table() {
        return;
    }
    match expression {
        Expression::Negate(operand) => {
            *expression = Expression::clone(operand);
            return mend(expression, least);
        }
        Expression::Clamp { operands, .. } => {
            *expression = Expression::Reduce(Reducer::Min, operands.clone().map(Candidate::from).into());
            return mend(expression, least);
        }
        Expression::Binary(Operator::Subtract, operands) if !operands[1].reads_a_table() => {}
        Expression::Binary(operator, _) => *operator = Operator::Add,
        Expression::Reduce(reducer @ Reducer::Product, _) => *reducer = Reducer::Sum,
        Expression::Reduce(reducer @ (Reducer::Min | Reducer::Max), _) => {
            *reducer = if least { Reducer::Min } else { Reducer::Max };
        }
        _ => {}
    }
    expression.operands_mut().into_iter().for_each(|operand| mend(operand, least));
}

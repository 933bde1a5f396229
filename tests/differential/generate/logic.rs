//! Turns a program on integers into one on `bool` cells that reads the same way.

use crate::dice::Dice;
use crate::program::*;
use fastrand::Rng;

pub fn translate(rng: &mut Rng, shape: &mut Shape, tables: &mut [Table]) {
    shape.family = Family::Logic;
    shape.cells.fill(Number::Bool);
    for Table { bases, rules, sentinels, .. } in tables {
        for Clause { value, .. } in bases.iter_mut().chain(rules).chain(sentinels) {
            value.replace_with(|value| truth(rng, value));
        }
    }
}

fn truth(rng: &mut Rng, expression: Expression) -> Expression {
    let either = |rng: &mut Rng| rng.one_of(&[Reducer::Any, Reducer::Any, Reducer::All]);
    match expression {
        Expression::Read(_) | Expression::Input(Input::Level) => expression,
        Expression::Input(input @ (Input::ByRow | Input::ByColumn | Input::Grid | Input::Point(_))) => {
            let relation = rng.one_of(&[Relation::Equal, Relation::NotEqual, Relation::Greater]);
            Expression::Truth(Box::new(Condition::Operands(Expression::Input(input), relation, Expression::Literal(1))))
        }
        Expression::Plain(term) => {
            let one = Form::Literal(1).of(term.number);
            Expression::Truth(Box::new(Condition::Terms(term, Relation::Greater, one)))
        }
        Expression::Block(statements, tail) => Expression::Block(statements, Box::new(truth(rng, *tail))),
        Expression::Negate(operand) => truth(rng, *operand),
        Expression::Binary(_, operands) | Expression::Clamp { operands, .. } => {
            Expression::Reduce(either(rng), operands.map(|operand| truth(rng, operand).into()).into())
        }
        Expression::If(condition, branches) => {
            Expression::If(condition, Box::new(branches.map(|branch| truth(rng, branch))))
        }
        Expression::Reduce(_, candidates) => {
            let reducer = either(rng);
            let candidates = candidates.into_iter().map(|each| Candidate { value: truth(rng, each.value), ..each });
            Expression::Reduce(reducer, candidates.collect())
        }
        _ => Expression::Bool(rng.bool()),
    }
}

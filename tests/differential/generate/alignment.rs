//! Rules that take the best of three neighbours, each plus a step that a test of two letters or a matrix decides. Now and then an edge,
//! a step or a missing neighbour makes one a near miss.

use super::last_cell;
use crate::dice::Dice;
use crate::program::*;
use fastrand::Rng;

/// Makes a stencil's first table such a rule and drops the others. Gives the question to ask of it.
pub fn replace(rng: &mut Rng, shape: &mut Shape, tables: &mut Vec<Table>) -> Question {
    tables.truncate(1);
    shape.cells.truncate(1);
    if let Family::Modular(_) = shape.family {
        shape.family = Family::Finite;
    }
    shape.axes.iter_mut().for_each(|axis| (axis.bordered, axis.first) = (true, 0));
    (shape.band, shape.least) = (None, shape.least || shape.cells[0].is_unsigned());
    let (sign, reach) = (if shape.least { 1 } else { -1 }, rng.one_of(&[1, 1, 1, 2, 6]));
    let straight = [(); 2].map(|()| sign * rng.i64(0..=reach));
    let lowest = if shape.cells[0].is_unsigned() || rng.bool() { 0 } else { -reach };
    let [equal, unequal] = [sign * rng.i64(lowest..=0), sign * rng.i64(1..=2 * reach)];
    let plus = |value: Expression, step: i64| value.binary(Operator::Add, Expression::Literal(step.into()));
    let neighbour = |back: [i64; 2]| {
        let subscript =
            |axis: usize| Anchor::Own(axis).plus(if shape.axes[axis].descending { back[axis] } else { -back[axis] });
        Expression::Read(Read { table: 0, subscripts: vec![subscript(0), subscript(1)] })
    };
    let relation = rng.one_of(&[Relation::Equal, Relation::Equal, Relation::Equal, Relation::NotEqual, Relation::Less]);
    let test = Condition::Operands(Expression::Input(Input::ByRow), relation, Expression::Input(Input::ByColumn));
    let best = |diagonal: Candidate| {
        let gaps = [plus(neighbour([1, 0]), straight[0]), plus(neighbour([0, 1]), straight[1])];
        let reducer = if shape.least { Reducer::Min } else { Reducer::Max };
        Expression::Reduce(reducer, gaps.into_iter().map(Candidate::from).chain([diagonal]).collect())
    };
    let clause = |guard, value| Clause { head: vec![None; 2], guard, value };
    let (diagonal, steps) = (neighbour([1, 1]), [equal, unequal].map(|step| Expression::Literal(step.into())));
    tables[0].rules = match rng.u32(..4) {
        0 => {
            vec![clause(Some(test), plus(diagonal.clone(), equal)), clause(None, best(plus(diagonal, unequal).into()))]
        }
        1 => vec![clause(
            None,
            best(diagonal.binary(Operator::Add, Expression::If(Box::new(test), Box::new(steps))).into()),
        )],
        2 => {
            let score = Expression::Input(Input::Score { next_letter: false });
            vec![clause(None, best(diagonal.binary(Operator::Add, score).into()))]
        }
        _ => vec![clause(None, best(Candidate { rounds: None, guard: Some(test), value: plus(diagonal, equal) }))],
    };
    let start = |axis: usize| if shape.axes[axis].descending { shape.last(axis) } else { shape.first(axis) };
    let edge = |axis: usize| {
        let (along, own) = (1 - axis, Expression::Index(Anchor::Own(1 - axis)));
        let step = rng.one_of(&[straight[along], straight[along], straight[along], 0, straight[along] + sign]);
        let distance = match shape.axes[along].descending {
            true => plus(Expression::Index(Anchor::Size(along)), start(along).offset).binary(Operator::Subtract, own),
            false => own,
        };
        let value = Expression::Input(Input::Level)
            .binary(Operator::Add, distance.binary(Operator::Multiply, Expression::Literal(step.into())));
        Clause { head: (0..2).map(|each| (each == axis).then(|| start(axis))).collect(), guard: None, value }
    };
    tables[0].bases = (0..2).map(edge).collect();
    let mut last = last_cell(shape);
    if rng.bool() {
        return Question::Cell(last);
    }
    last.subscripts[1] = Anchor::Round.plus(0);
    Question::Row(last)
}

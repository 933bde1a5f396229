//! Gives tables a bound, and mostly the rules and sentinels that let a fill skip their dead cells.

use super::additive::mend;
use super::themes::own;
use crate::dice::Dice;
use crate::program::*;
use fastrand::Rng;

pub fn add(rng: &mut Rng, shape: &Shape, tables: &mut [Table]) {
    let suits = |cell: &Number| cell.magnitude_bits() < 127 && (shape.least || !cell.is_unsigned());
    let is_ordered = !matches!(shape.theme, Theme::Cyclic | Theme::Linear);
    if !(is_ordered && !matches!(shape.family, Family::Modular(_)) && shape.cells.iter().all(suits)) {
        return;
    }
    let (is_sparse, is_shared) = (rng.percent(80), rng.percent(85));
    for (number, table) in tables.iter_mut().enumerate().filter(|&(number, _)| number == 0 || is_shared) {
        let is_closed = is_sparse && rng.percent(70);
        if is_sparse {
            table.rules.iter_mut().for_each(|rule| mend(&mut rule.value, shape.least));
        }
        if is_closed {
            table.sentinels.retain(|sentinel| !sentinel.head.is_empty() && rng.bool());
            let value = Expression::Infinity { negative: !shape.least };
            table.sentinels.push(Clause { head: Vec::new(), guard: None, value });
        }
        let mut subscripts: Vec<Index> = (0..shape.axes.len()).map(own).collect();
        subscripts[0].offset = if shape.axes[0].descending { 1 } else { -1 };
        if shape.column_dimension() == 1 && !shape.jagged && rng.bool() {
            subscripts[1] = if shape.axes[1].descending { shape.last(1) } else { shape.first(1) };
        }
        let follows = (is_closed && rng.percent(20)).then_some(Read { table: number, subscripts });
        let index = (follows.is_none() && rng.percent(30)).then(|| rng.usize(..=shape.column_dimension()));
        table.bound = Some(Bound { follows, index, slack: rng.one_of(&[0, 3, 10, 30, 100]) });
    }
}

//! Every operator at the edges of its type.

macro_rules! integer_tests {
    ($($type:ident),*) => {$(
        mod $type {
            type Cell = $type;

            both_ways! {
                fn finite(operator: u8, a: Cell, b: Cell) -> Cell {
                    state t[_i in 0..1]: Cell;
                    t[_] = match operator { 0 => a + b, 1 => a - b, 2 => a * b, 3 => a / b, 4 => a % b, 5 => -a, _ => 3 << b };
                    t[0]
                }

                fn infinite(operator: u8, a: Cell, b: Cell) -> Cell {
                    let operands = [a, b];
                    state x[i in 0..2]: Cell;
                    x[i] = if operands[i] == Cell::MAX { INF } else if operands[i] == Cell::MIN { 0 - INF } else { operands[i] };
                    state t[_i in 0..1]: Cell;
                    t[_] = match operator {
                        0 => x[0] + x[1], 1 => x[0] - x[1], 2 => x[0] * x[1], 3 => x[0] / x[1], 4 => x[0] % x[1], 5 => -x[0],
                        _ => max(for _ in 0..b % 2 { x[0] }),
                    };
                    t[0]
                }

                fn own(operator: u8, a: Cell, b: Cell) -> bool {
                    state t[_i in 0..1]: bool;
                    t[_] = 1 < match operator { 0 => a + b, 1 => a - b, 2 => a * b, 3 => a / b, _ => a % b };
                    t[0]
                }

                fn modular(operator: u8, a: i128, modulus: Cell) -> Cell {
                    state t[_i in 0..1]: Cell mod modulus;
                    t[_] = match operator { 0 => a + a, 1 => 1 - a, 2 => a * a, 3 => a / 3, 4 => product(), 5 => -a, _ => 3 << a };
                    t[0]
                }
            }

            #[test]
            fn agree_with_the_ordinary_arithmetic() {
                let wide = [0, 1, 2, 7, 126, -1, -2, -7, i128::MAX, i128::MIN];
                let ends = [Cell::MAX, Cell::MAX - 1, Cell::MAX / 2, Cell::MAX / 2 + 1, Cell::MIN, Cell::MIN + 1];
                let values = || wide.into_iter().filter_map(|value| Cell::try_from(value).ok()).chain(ends);
                for (operator, b) in (0..7).flat_map(|operator| values().map(move |b| (operator, b))) {
                    for a in values() {
                        let _ = (agreed!(finite(operator, a, b)), agreed!(infinite(operator, a, b)), agreed!(own(operator, a, b)));
                    }
                    for a in wide {
                        let _ = agreed!(modular(operator, a, b));
                    }
                }
            }
        }
    )*};
}

integer_tests!(i8, u64, i128, u128);

type Real = f32;

both_ways! {
    fn floats(a: Real, b: &Real) -> u32 {
        state t[i in 0..3]: Real;
        t[0] = -a * 0.1 + b;
        t[1] = at_least(-1.5, t[0] / b - a % 3.0);
        t[2] = min(INF, for k in 0..i { if a * 2.0 > *b { t[k] } }) + sum(t[0], t[1]) * product(a, 0.5);
        if t[2].is_nan() { 0 } else { t[2].to_bits() }
    }

    fn converted(a: u128, b: &&i8) -> (u16, i64) {
        state narrow[i in 0..2]: u16;
        narrow[0] = a + b;
        narrow[1] = INF;
        state wide[i in 0..2]: i64;
        wide[i] = -narrow[i];
        let mut total = narrow[0];
        total += 7;
        total *= narrow[0];
        (total, wide[*b % 2])
    }
}

#[test]
fn floats_give_the_same_bits() {
    let values = [0.0, -0.0, 1.0, -2.5, 1e30, Real::INFINITY, Real::NAN];
    for (a, b) in values.into_iter().flat_map(|a| values.map(|b| (a, b))) {
        let _ = agreed!(floats(a, &b));
    }
    assert!(agreed!(floats(Real::NAN, &1.0)).unwrap_err().contains("NaN"));
}

#[test]
fn operands_are_converted_and_the_answer_follows_its_table() {
    for (a, b) in [0, 5, 300, 65_534, 65_535, u128::MAX].into_iter().flat_map(|a| [-1, 0, 1].map(|b| (a, b))) {
        let _ = agreed!(converted(a, &&b));
    }
    assert_eq!(agreed!(converted(5, &&1)), Ok((78, i64::MIN)));
}

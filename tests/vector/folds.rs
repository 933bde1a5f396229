//! `t.min()` and `t.max()` of a table that rolls.

use crate::{SIZES, check, grid, is_large, letters, tabulate};
use dp_runtime::prelude::*;
use dp_runtime::{Error, ErrorKind};

type Extremes = [Option<i64>; 2];

dp! {
    #[dp(require(rolling, simd))]
    fn gaps(a: &[u8], b: &[u8], reward: i64, open: i64) -> [Extremes; 2] {
        state best[i in 0..=a.len()][j in 0..=b.len()]: i64;
        state down[i in 0..=a.len()][j in 0..=b.len()]: i64;
        state right[i in 0..=a.len()][j in 0..=b.len()]: i64;
        base best[i][j] = 0 if i == 0 || j == 0;
        base down[0][_] = -INF;
        base right[_][0] = -INF;
        down[i][j] = max(down[i - 1][j] - 1, best[i - 1][j] - open);
        right[i][j] = max(right[i][j - 1] - 1, best[i][j - 1] - open);
        best[i][j] = max(0, down[i][j], right[i][j], best[i - 1][j - 1] + if a[i - 1] == b[j - 1] { reward } else { -reward });
        [[best.min(), best.max()], [right.min(), right.max()]]
    }

    #[dp(require(rolling, simd))]
    fn climb(by_row: &[i64], by_column: &[i64], edge: &[i64]) -> Extremes {
        let (m, n) = (by_row.len(), by_column.len());
        state height[i in 0..m][j in 0..n]: i64;
        base height[i][j] = edge[i] if i == m - 1 || j == n - 1;
        height[i][j] = max(-100, min(height[i + 1][j], height[i][j + 1])) + by_row[i] + by_column[j];
        [height.min(), height.max()]
    }

    #[dp(require(rolling, simd))]
    fn seams(cost: &[Vec<i64>], wall: &[Vec<bool>]) -> Extremes {
        let (m, n) = shape(cost);
        state seam[i in 0..m][j in 0..n]: i64;
        sentinel seam = INF;
        base seam[0][_] = 5;
        seam[i][j] = INF if wall[i][j];
        seam[i][j] = cost[i][j] + min(seam[i - 1][j - 1], seam[i - 1][j], seam[i - 1][j + 1]);
        [seam.min(), seam.max()]
    }
}

macro_rules! walks {
    ($($name:ident: $cell:ty;)*) => {$(
        dp! {
            #[dp(require(rolling, simd))]
            try fn $name(by_row: &[$cell], by_column: &[$cell]) -> Result<[Option<$cell>; 2], Error> {
                state t[i in 0..by_row.len()][j in 0..by_column.len()]: $cell;
                base t[i][j] = by_row[i] + by_column[j] if i == 0 || j == 0;
                t[i][j] = t[i - 1][j - 1] + by_row[i] * by_column[j];
                Ok([t.min(), t.max()])
            }
        }
    )*};
}

type Score = i32;
type Weight = f64;

walks!(float_walks: f32; score_walks: Score; weight_walks: Weight;);

dp! {
    #[dp(require(rolling, simd))]
    fn greatest_upwards(g: &[Vec<f32>]) -> Option<f32> {
        let (m, n) = shape(g);
        state t[i in 0..m][j in 0..n]: f32;
        base t[i][j] = g[i][j] if i == m - 1 || j == n - 1;
        t[i][j] = max(g[i][j], t[i + 1][j] - 9.0, t[i][j + 1] - 9.0);
        t.max()
    }

    #[dp(require(rolling, simd))]
    fn least_downwards(g: &[Vec<Weight>]) -> Option<Weight> {
        let (m, n) = shape(g);
        state t[i in 0..m][j in 0..n]: Weight;
        base t[i][j] = g[i][j] if i == 0 || j == 0;
        t[i][j] = min(g[i][j], t[i - 1][j] + 9.0, t[i][j - 1] + 9.0);
        t.min()
    }
}

fn extremes(cells: impl Iterator<Item = i64> + Clone) -> Extremes {
    [cells.clone().min(), cells.max()]
}

#[test]
fn fused_tables_with_infinite_borders() {
    let mut rng = fastrand::Rng::with_seed(1);
    for ((m, n), reward) in SIZES.into_iter().zip([2, 700, 1 << 40].into_iter().cycle()) {
        let (a, b) = (letters(&mut rng, m), letters(&mut rng, n));
        let all = tabulate::<[i64; 3]>(m + 1, n + 1, |i, j, near| {
            let gap = |before: Option<[i64; 3]>, table: usize| {
                before.map_or(i64::MIN, |before| before[table].saturating_sub(1).max(before[0] - 4))
            };
            let (down, right) = (gap(near(-1, 0), 1), gap(near(0, -1), 2));
            let pair = |[both, ..]: [i64; 3]| both + if a[i - 1] == b[j - 1] { reward } else { -reward };
            [near(-1, -1).map_or(0, |both| pair(both).max(down).max(right).max(0)), down, right]
        });
        let expected = [0, 2].map(|table| extremes(all.iter().map(|cell| cell[table])));
        check(&expected, is_large(m, n), || gaps(&a, &b, reward, 4));
    }
}

#[test]
fn only_cells_count_wherever_the_extreme_lies() {
    let mut rng = fastrand::Rng::with_seed(2);
    for (round, (m, n)) in SIZES.into_iter().enumerate() {
        // All cells have one sign, so that neither an empty lane nor 0 may pass for one.
        let sign = if round % 2 == 0 { 1 } else { -1 };
        let [by_row, by_column, mut edge] = [m, n, m].map(|len| grid(1, len, || sign * rng.i64(1..9)).remove(0));
        if round % 3 == 0 {
            edge[m / 2] = sign * 20_000;
        }
        let all = tabulate::<i64>(m, n, |i, j, near| match near(-1, 0).zip(near(0, -1)) {
            Some((up, left)) => up.min(left).max(-100) + by_row[m - 1 - i] + by_column[n - 1 - j],
            None => edge[m - 1 - i],
        });
        check(&extremes(all.into_iter()), is_large(m, n), || climb(&by_row, &by_column, &edge));
    }
}

#[test]
fn one_infinite_cell_is_the_greatest() {
    let mut rng = fastrand::Rng::with_seed(3);
    let (m, n) = (50, 140);
    for place in [None, Some((20, 0)), Some((20, 1)), Some((33, 70)), Some((49, 139))] {
        let (cost, mut wall) = (grid(m, n, || rng.i64(-3..9)), grid(m, n, || false));
        if let Some((i, j)) = place {
            wall[i][j] = true;
        }
        let all = tabulate::<i64>(m, n, |i, j, near| match (-1..=1).filter_map(|right| near(-1, right)).min() {
            Some(_) if wall[i][j] => i64::MAX,
            above => above.map_or(5, |above| above + cost[i][j]),
        });
        check(&extremes(all.into_iter()), true, || seams(&cost, &wall));
    }
}

#[test]
fn floats_and_aliases_roll_too() {
    let mut rng = fastrand::Rng::with_seed(4);
    for ((m, n), factors) in SIZES.into_iter().zip([1..9, -9..0, -900..900].into_iter().cycle()) {
        let by_row = grid(1, m, || rng.i32(1..9)).remove(0);
        let by_column = grid(1, n, || rng.i32(factors.clone())).remove(0);
        let all = tabulate::<i32>(m, n, |i, j, near| {
            near(-1, -1).map_or(by_row[i] + by_column[j], |before| before + by_row[i] * by_column[j])
        });
        let (expected, in_lanes) = ([all.iter().min().copied(), all.iter().max().copied()], is_large(m, n));
        check(&expected, in_lanes, || score_walks(&by_row, &by_column).unwrap());
        let [x, y] = [&by_row, &by_column].map(|whole| whole.iter().map(|&value| value as f32).collect::<Vec<_>>());
        check(&expected.map(|cell| cell.map(|cell| cell as f32)), in_lanes, || float_walks(&x, &y).unwrap());
        let [x, y] = [&by_row, &by_column].map(|whole| whole.iter().map(|&value| value.into()).collect::<Vec<_>>());
        check(&expected.map(|cell| cell.map(f64::from)), in_lanes, || weight_walks(&x, &y).unwrap());
    }
}

#[test]
fn an_infinite_float_is_an_extreme_and_a_nan_is_a_fault() {
    let (mut x, mut y) = (vec![1.0; 70], vec![1.0; 100]);
    x[40] = f32::INFINITY;
    check(&[Some(2.0), Some(f32::INFINITY)], true, || float_walks(&x, &y).unwrap());
    y[50] = 0.0;
    check(&Err(ErrorKind::Undefined), false, || float_walks(&x, &y).map_err(|error| error.kind()));
}

#[test]
fn of_two_zeros_the_first_in_declared_order_is_the_extreme() {
    let (m, n) = (150, 60);
    let places = [(0, 9), (20, 0), (20, 40), (21, 3), (70, 59), (140, 0), (140, 7), (149, 5)];
    for (first, second) in (0..places.len()).flat_map(|second| (0..second).map(move |first| (first, second))) {
        let zero: f32 = if (first + second) % 2 == 0 { 0.0 } else { -0.0 };
        let mut g = grid(m, n, || -1.0);
        (g[places[first].0][places[first].1], g[places[second].0][places[second].1]) = (zero, -zero);
        check(&Some(zero.to_bits()), false, || greatest_upwards(&g).map(f32::to_bits));
        let g: Vec<Vec<f64>> = g.iter().map(|row| row.iter().map(|&cell| f64::from(-cell)).collect()).collect();
        check(&Some(f64::from(-zero).to_bits()), false, || least_downwards(&g).map(f64::to_bits));
    }
}

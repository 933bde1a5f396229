//! Rules that read a 2-D input.

use crate::{SIZES, cells, check, grid, is_large, tabulate};
use dp_runtime::prelude::*;

macro_rules! dungeon {
    ($(#[$option:meta])* $name:ident -> $result:ty, $need:ident, [$($fill:tt)*], $answer:expr) => {
        dp! {
            $(#[$option])*
            fn $name(d: &[Vec<i32>]) -> $result {
                let (m, n) = shape(d);
                state $need[i in 0..m][j in 0..n]: i32;
                sentinel $need[m][n - 1] = 1;
                sentinel $need[m - 1][n] = 1;
                sentinel $need = INF;
                $need[i][j] = max(1, min($need[i + 1][j], $need[i][j + 1]) - d[i][j]);
                $($fill)*
                $answer
            }
        }
    };
}

dungeon!(#[dp(require(rolling, simd))] dungeon -> i32, need, [], need[0][0]);
dungeon!(#[dp(require(simd))] dungeon_table -> Vec<i32>, need, [fill reverse;], cells(&need.table()));
dungeon!(dungeon_by_columns -> i32, need, [fill j down, i down;], need[0][0]);
dungeon!(dungeon_memoised -> i32, need, [fill memo;], need[0][0]);

#[test]
fn the_dungeon_in_every_fill_and_lane() {
    let mut rng = fastrand::Rng::with_seed(1);
    // Small values stay in 16 bits, the next outgrow them part of the way, and the last never fit.
    for ((m, n), (low, high)) in
        SIZES.into_iter().flat_map(|size| [(-9, 7), (-900, 100), (-900_000, 500_000)].map(|range| (size, range)))
    {
        let d = grid(m, n, || rng.i32(low..high));
        let mut expected = tabulate(m, n, |i, j, near| {
            let next = near(-1, 0).into_iter().chain(near(0, -1)).min().unwrap_or(1);
            (next - d[m - 1 - i][n - 1 - j]).max(1)
        });
        expected.reverse();
        check(&expected[0], is_large(m, n), || dungeon(&d));
        check(&expected, is_large(m, n), || dungeon_table(&d));
        assert_eq!([dungeon_by_columns(&d), dungeon_memoised(&d)], [expected[0]; 2]);
    }
}

dp! {
    #[dp(require(simd))]
    fn cheapest_around_walls(cost: &[Vec<u64>], wall: &[Vec<bool>]) -> Vec<u64> {
        let (m, n) = shape(cost);
        state best[i in 0..m][j in 0..n]: u64;
        base best[0][0] = cost[0][0];
        base best[i][j] = INF if wall[i][j];
        best[i][j] = cost[i][j] + min(if i > 0 { best[i - 1][j] }, if j > 0 { best[i][j - 1] });
        cells(&best.table())
    }

    #[dp(require(rolling, simd))]
    fn knight_scores(g: &[Vec<i8>], bonus: &[i64]) -> Vec<[i64; 2]> {
        let (m, n) = shape(g);
        state score[i in 0..m][j in 0..n]: i64;
        sentinel score = 0;
        score[i][j] = max(score[i - 1][j + 2], score[i - 2][j + 1] - bonus[j], score[i][j - 2] - 3) + g[i][j];
        (0..n).map(|j| [score[m - 1][j], score[m - 4][j]]).collect()
    }

    #[dp(require(simd))]
    fn squares(g: &[Vec<char>]) -> Vec<u8> {
        let (m, n) = shape(g);
        state side[i in 0..m][j in 0..n]: u8;
        sentinel side = 0;
        side[i][j] = 1 + min(side[i - 1][j], side[i][j - 1], side[i - 1][j - 1]) if g[i][j] == '1';
        side[i][j] = 0;
        cells(&side.table())
    }

    #[dp(require(simd))]
    fn prefix_sums(g: &[Vec<u32>]) -> Vec<u64> {
        let (m, n) = shape(g);
        state total[i in 0..=m][j in 0..=n]: u64;
        base total[i][j] = 0 if i == 0 || j == 0;
        total[i][j] = total[i - 1][j] + total[i][j - 1] - total[i - 1][j - 1] + g[i - 1][j - 1];
        cells(&total.table())
    }
}

#[test]
fn infinities_inside_the_table() {
    let mut rng = fastrand::Rng::with_seed(2);
    for ((m, n), most) in SIZES.into_iter().flat_map(|size| [(size, 9), (size, 1 << 40)]) {
        let (cost, wall) = (grid(m, n, || rng.u64(0..most)), grid(m, n, || rng.u8(0..6) == 0));
        let expected = tabulate::<u64>(m, n, |i, j, near| match near(-1, 0).into_iter().chain(near(0, -1)).min() {
            None => cost[0][0],
            Some(_) if wall[i][j] => u64::MAX,
            Some(best) => best.saturating_add(cost[i][j]),
        });
        check(&expected, is_large(m, n), || cheapest_around_walls(&cost, &wall));
    }
}

#[test]
fn reads_further_on_and_further_back() {
    let mut rng = fastrand::Rng::with_seed(3);
    for (m, n) in SIZES {
        let (g, bonus) = (grid(m, n, || rng.i8(..)), grid(1, n, || rng.i64(-50..50)).remove(0));
        let all = tabulate(m, n, |i, j, near| {
            let at = |down, right| near(down, right).unwrap_or(0_i64);
            at(-1, 2).max(at(-2, 1) - bonus[j]).max(at(0, -2) - 3) + i64::from(g[i][j])
        });
        let expected: Vec<_> =
            (0..n).map(|j| [all[(m - 1) * n + j], m.checked_sub(4).map_or(0, |i| all[i * n + j])]).collect();
        check(&expected, is_large(m, n), || knight_scores(&g, &bonus));
    }
}

#[test]
fn guards_on_an_input_become_selects() {
    let mut rng = fastrand::Rng::with_seed(4);
    for (m, n) in SIZES {
        let g = grid(m, n, || if rng.u8(0..20) == 0 { '0' } else { '1' });
        let expected = tabulate(m, n, |i, j, near| {
            let least =
                [(-1, 0), (0, -1), (-1, -1)].map(|(down, right)| near(down, right).unwrap_or(0_u8)).into_iter().min();
            if g[i][j] == '1' { 1 + least.unwrap() } else { 0 }
        });
        check(&expected, is_large(m, n), || squares(&g));
    }
}

#[test]
fn lanes_widen_as_the_values_grow() {
    let mut rng = fastrand::Rng::with_seed(5);
    for ((m, n), most) in SIZES.into_iter().flat_map(|size| [(size, 3), (size, 200_000)]) {
        let g = grid(m, n, || rng.u32(0..most));
        let expected = tabulate(m + 1, n + 1, |i, j, near| match near(-1, 0) {
            Some(above) if j > 0 => above + g[i - 1][..j].iter().map(|&cell| u64::from(cell)).sum::<u64>(),
            _ => 0,
        });
        check(&expected, is_large(m, n), || prefix_sums(&g));
    }
}

//! Rows that are filled in segments.

use crate::lists;
use crate::twins::{cells, in_segments};
use dp_runtime::ErrorKind;
use dp_runtime::prelude::shape;
use num_bigint::BigUint;

const JUMPS: [(i8, i8); 4] = [(-1, 2), (1, -2), (2, 1), (-2, -1)];

twins! {
    fn packed(items: &[(usize, i32)], room: usize) -> i32 {
        state best[i in 0..=items.len()][w in 0..=room]: i32;
        base best[0][_] = 0;
        best[i][w] = {
            let (weight, value) = items[i - 1];
            max(best[i - 1][w], if w >= weight { best[i - 1][w - weight] + value })
        };
    } => best[items.len()][room];

    fn exactly(items: &[(i64, i16)], reach: i64) -> Vec<i16> {
        state best[i in 0..=items.len()][w: i64 in -reach..=reach]: i16;
        sentinel best = -INF;
        base best[0][0] = 0;
        base best[0][_] = -INF;
        best[i][w] = max(best[i - 1][w], best[i - 1][w - items[i - 1].0] - items[i - 1].1);
    } => cells(&best.table());

    fn change(coins: &[i64], amount: usize) -> u8 {
        state ways[i in 0..=coins.len()][a in 0..=amount]: u8;
        sentinel ways = 0;
        base ways[0][0] = 1;
        base ways[0][_] = 0;
        ways[i][a] = ways[i - 1][a] + ways[i][a - coins[i - 1]];
    } => ways[coins.len()][amount];

    fn big_change(coins: &[usize], amount: usize) -> BigUint {
        state ways[i in 0..=coins.len()][a in 0..=amount]: BigUint;
        sentinel ways = BigUint::ZERO;
        base ways[0][_] = BigUint::from(u8::from(a == 0));
        ways[i][a] = ways[i - 1][a] + ways[i][a - coins[i - 1]];
    } => ways[coins.len()][amount];

    fn subset_sums(a: &[usize], most: usize) -> Vec<bool> {
        state can[i in 0..=a.len()][s in 0..=most]: bool;
        can[i][s] = s == 0 if i == 0;
        can[i][s] = can[i - 1][s] || (s >= a[i - 1] && can[i - 1][s - a[i - 1]]);
    } => cells(&can.table()).split_off(a.len() * (most + 1));

    fn lead(a: &[i64]) -> Vec<i64> {
        state first[i in 0..a.len()][j in i..a.len()]: i64;
        state second[i in 0..a.len()][j in i..a.len()]: i64;
        sentinel second = 0;
        sentinel first = 0;
        first[i][j] = max(a[i] + second[i + 1][j], a[j] + second[i][j - 1]);
        second[i][j] = first[i + 1][j] if first[i][j] == a[i] + second[i + 1][j];
        second[i][j] = first[i][j - 1];
    } => [cells(&first.table()), cells(&second.table())].concat();

    fn walks(side: usize, modulus: u32) -> Vec<u32> {
        state ways[k in 0..4][i in 0..side][j in 0..side]: u32 mod modulus;
        sentinel ways = -1;
        base ways[0][_][_] = i * j;
        ways[k][i][j] = sum(for (down, right) in JUMPS { ways[k - 1][i + down][j + right] }) - ways[k - 1][i][j];
    } => cells(&ways.table());

    fn all_pairs(d: &[i64], n: usize) -> Vec<i64> {
        state far[k in 0..=n][i in 0..n][j in 0..n]: i64;
        base far[0][_][_] = if d[i * n + j] > 6 { INF } else { d[i * n + j] };
        far[k][i][j] = min(far[k - 1][i][j], far[k - 1][i][k - 1] + far[k - 1][k - 1][j]);
    } => cells(&far.table());

    fn looked_up(a: &[i64], shift: usize, names: &[u8]) -> Vec<u8> {
        state t[i in 0..3][j in 0..a.len()]: u8;
        sentinel t = 0;
        base t[0][_] = a[j];
        t[i][j] = names[usize::from(t[i - 1][j + shift] + 100).wrapping_sub(100)];
    } => cells(&t.table());

    fn backwards(a: &[i64], shift: usize) -> Vec<i64> {
        state t[i in 0..4][j in 0..a.len()]: i64;
        sentinel t = 1;
        t[i][j] = t[i + 1][j + shift] - 2 * t[i + 1][a.len() - 1 - j] + a[j] * j;
        fill reverse;
        state copy[i in 0..4][j in 0..a.len()]: i64;
        copy[i][j] = t[i][j];
    } => cells(&copy.table());

    fn shadowed_input(step: &[usize]) -> Vec<u64> {
        state t[i in 0..step.len()][j in 0..30]: u64;
        sentinel t = 1;
        t[i][j] = {
            let step = step[i];
            let step = step + usize::from(step > 2 && step < 5);
            t[i - 1][j - step] + step
        };
    } => cells(&t.table());

    fn by_name(names: &[String], shift: usize) -> Vec<u64> {
        state length[name: String]: u64;
        state t[i in 0..names.len()][j in 0..20]: u64;
        sentinel t = 0;
        length[name] = name.len();
        t[i][j] = t[i - 1][j - shift] + length[names[i]];
    } => cells(&t.table());

    fn scaled(a: &[i64], shift: usize, factor: i64) -> Vec<i64> {
        state t[i in 0..3][j in 0..a.len()]: i64;
        sentinel t = 1;
        base t[0][_] = a[j];
        t[i][j] = t[i - 1][a.len() - 1 - j] * factor - t[i][j + shift];
    } => cells(&t.table());
}

fn knapsack(items: &[(usize, i32)], room: usize) -> i64 {
    let mut best = vec![0; room + 1];
    for &(weight, value) in items {
        (weight..=room).rev().for_each(|w| best[w] = i64::max(best[w], best[w - weight] + i64::from(value)));
    }
    best[room]
}

twins! {
    fn float_seams(g: &[Vec<f32>], column: usize) -> f32 {
        let (m, n) = shape(g);
        state cost[i in 0..m][j in 0..n]: f32;
        sentinel cost = INF;
        base cost[0][j] = g[0][j];
        cost[i][j] = g[i][j] + min(cost[i - 1][j - 1], cost[i - 1][j], cost[i - 1][j + 1]);
    } => cost[m - 1][column];
}

#[test]
fn a_nan_among_floats_is_a_fault_only_where_it_is_needed() {
    let mut g: Vec<Vec<f32>> = (0..4).map(|_| (0..60).map(|j| j as f32).collect()).collect();
    assert_eq!(in_segments(|| float_seams(&g, 30)), Ok(30.0 + 29.0 + 28.0 + 27.0));
    g[1][30] = f32::NAN;
    for column in 25..36 {
        assert_eq!(float_seams(&g, column).err(), (28..=32).contains(&column).then_some(ErrorKind::Undefined));
    }
}

#[test]
fn offsets_from_the_data() {
    for a in lists(0..=40) {
        let items: Vec<_> = a.iter().map(|&x| (x as usize, (x * 37 % 23 - 4) as i32)).collect();
        for room in [0, 7, 8, 45, 100] {
            assert_eq!(packed(&items, room).map(i64::from), Ok(knapsack(&items, room)));
        }
    }
    let items = [(4000, 5), (4097, 7), (1, 1), (9000, 11), (3, 2)];
    assert_eq!(in_segments(|| packed(&items, 13_100)).map(i64::from), Ok(knapsack(&items, 13_100)));
}

#[test]
fn values_up_to_the_limit_and_beyond() {
    for value in [1 << 29, (1 << 30) - 1, 1 << 30, i32::MAX / 3, i32::MAX / 3 + 1, i32::MAX] {
        let items = [(10, value); 3];
        assert_eq!(packed(&items, 64), i32::try_from(knapsack(&items, 64)).map_err(|_| ErrorKind::Overflow));
    }
    assert_eq!(in_segments(|| change(&[1, 2], 508)), Ok(255));
    assert_eq!(change(&[1, 2], 510), Err(ErrorKind::Overflow));
    for factor in [3, -(1 << 24), 1 << 24] {
        lists(-5..=5).for_each(|a| assert!(scaled(&a, 9, factor).is_ok()));
    }
    for factor in [(1 << 31) - 1, 1 << 31, -(1 << 31) - 1] {
        assert!(scaled(&[1; 9], 9, factor).is_ok());
    }
    assert_eq!(scaled(&[1; 40], 9, 1 << 32), Err(ErrorKind::Overflow));
}

#[test]
fn infinities_and_offsets_of_either_sign() {
    for a in lists(-12..=12).take(16) {
        assert!(exactly(&a.iter().map(|&x| (x, x as i16 * 7)).collect::<Vec<_>>(), 20).is_ok());
    }
    assert!(in_segments(|| exactly(&[(1, 16_383), (1, 16_384)], 20)).unwrap().contains(&-32_767));
    assert_eq!(exactly(&[(1, 16_384), (1, 16_384)], 20), Err(ErrorKind::Overflow));
    for d in lists(0..=9).filter(|d| d.len() > 100) {
        assert!(in_segments(|| all_pairs(&d, 11)).is_ok());
    }
}

#[test]
fn reads_of_the_row_being_filled() {
    assert_eq!(change(&[25, 10, 5, 1], 100), Ok(242));
    assert_eq!(in_segments(|| big_change(&[200, 100, 50, 20, 10, 5, 2, 1], 200)), Ok(73_682_u32.into()));
    assert_eq!(change(&[20, 0], 60), Err(ErrorKind::Cycle));
    // The inferred order gives way.
    assert_eq!(change(&[20, -20], 60), Ok(1));
    lists(0..=99).for_each(|a| assert!(lead(&a).is_ok()));
    assert_eq!(in_segments(|| lead(&[1; 20])).unwrap()[19], 10);
}

#[test]
fn an_element_that_is_no_number_stays_borrowed() {
    assert_eq!(in_segments(|| by_name(&["one".into(), "three".into()], 1)).unwrap()[39], 8);
}

#[test]
fn a_fill_that_runs_down() {
    for a in lists(-9..=9).filter(|a| a.len() > 30) {
        let (mut below, mut expected) = (vec![1; a.len()], Vec::new());
        for _ in 0..4 {
            let cell = |j: usize| below.get(j + 3).unwrap_or(&1) - 2 * below[a.len() - 1 - j] + a[j] * j as i64;
            below = (0..a.len()).map(cell).collect();
            expected.splice(..0, below.clone());
        }
        assert_eq!(in_segments(|| backwards(&a, 3)), Ok(expected));
    }
}

#[test]
fn variables_that_shadow_what_they_come_from() {
    assert_eq!(in_segments(|| shadowed_input(&[1, 4, 2, 7])).unwrap().pop(), Some(1 + 1 + 5 + 2 + 7));
}

#[test]
fn truths() {
    let can = in_segments(|| subset_sums(&[3, 34, 4, 12], 60)).unwrap();
    let sums = [0, 3, 4, 7, 12, 15, 16, 19, 34, 37, 38, 41, 46, 49, 50, 53];
    assert!((0..=60).filter(|&sum| can[sum]).eq(sums));
}

#[test]
fn reads_in_a_short_loop() {
    for modulus in [1, 7, 1_000_000_007, u32::MAX] {
        assert!(in_segments(|| walks(15, modulus)).is_ok());
    }
}

#[test]
fn plain_rust_never_sees_a_wrapped_value() {
    let mut names = [0; 256];
    names[50] = 200;
    assert!(looked_up(&[1; 30], 2, &names).is_ok());
    assert_eq!(looked_up(&[255; 30], 2, &names), Err(ErrorKind::Overflow));
    assert_eq!(looked_up(&[50; 30], 2, &names), Err(ErrorKind::Overflow));
}

//! `min` and `max` over a cell plus a weight, whose rounds or cells run in lanes.

use crate::twins::{cells, in_segments};
use dp_runtime::ErrorKind;
use dp_runtime::prelude::*;

/// A weight that is no number.
#[derive(Clone, Copy)]
struct Toll(u32);

impl std::ops::Add<Toll> for u32 {
    type Output = u32;
    fn add(self, toll: Toll) -> u32 {
        2 * self + toll.0
    }
}

mod own {
    pub fn bits(mask: usize) -> Vec<usize> {
        (0..10).filter(|bit| mask >> bit & 1 == 1).map(|bit| 9 - bit).collect()
    }
}

twins! {
    fn walk_by_bits(d: &[Vec<i64>]) -> u32 {
        let n = d.len();
        state walk[seen in 0..1 << n][last in 0..n]: u32;
        base walk[seen][last] = INF if seen >> last & 1 == 0;
        base walk[seen][last] = 0 if seen == 1 << last;
        walk[seen][last] = min(for k in bits(seen ^ 1 << last) { walk[seen ^ 1 << last][k] + d[k][last] });
    } => min(for last in 0..n { walk[(1 << n) - 1][last] });

    fn walk_by_guard(d: &[Vec<i64>]) -> i64 {
        let n = d.len();
        state walk[seen in 0..1 << n][last in 0..n]: i64;
        base walk[seen][last] = INF if seen >> last & 1 == 0;
        base walk[seen][last] = 0 if seen == 1 << last;
        walk[seen][last] = {
            let before = seen ^ 1 << last;
            min(for k in 0..n { if before & (1 << k) != 0 { pick(k, d[k][last] + walk[before][k]) } })
        };
    } => min(for last in 0..n { walk[(1 << n) - 1][last] });

    fn walk_onwards(d: &[Vec<i64>]) -> i32 {
        let n = d.len();
        state rest[seen in 0..1 << n][at in 0..n]: i32;
        base rest[(1 << n) - 1][_] = 0;
        rest[seen][at] = min(for to in 0..n {
            let next = seen | 1 << to;
            if next != seen { d[at][to] + rest[next][to] }
        });
    } => min(for at in 0..n { rest[1 << at][at] });

    fn layers(start: &[i64], w: &[Vec<i64>], open: u64) -> Vec<i8> {
        let n = start.len();
        state t[i in 0..4][j in 0..n]: i8;
        base t[0][j] = INF if start[j] == 127;
        base t[0][j] = -INF if start[j] == -128;
        base t[0][_] = start[j];
        t[i][j] = max(for k in bits(open) { t[i - 1][k] + w[k][j] });
    } => cells(&t.table());

    fn layers_without_self(start: &[i64], w: &[Vec<i64>], open: u64) -> Vec<i8> {
        let n = start.len();
        state t[i in 0..4][j in 0..n]: i8;
        base t[0][j] = INF if start[j] == 127;
        base t[0][j] = -INF if start[j] == -128;
        base t[0][_] = start[j];
        t[i][j] = min(for k in bits(open & !(1 << j)) { t[i - 1][k] + w[k][j] });
    } => cells(&t.table());

    fn unsigned_layers(start: &[i64], w: &[Vec<i64>], open: u64) -> (Vec<u8>, Vec<u8>) {
        let n = start.len();
        state t[i in 0..4][j in 0..n]: u8;
        state u[i in 0..4][j in 0..n]: u8;
        base t[0][j] = INF if start[j] == 127;
        base t[0][_] = start[j].abs();
        base u[0][_] = start[j].abs();
        t[i][j] = min(for k in bits(open & !(1 << j)) { t[i - 1][k] + w[k][j].abs() });
        u[i][j] = min(for k in bits(open) { u[i - 1][k] + w[k][j].abs() });
    } => (cells(&t.table()), cells(&u.table()));

    fn float_layers(start: &[f64], w: &[Vec<f64>], apart: bool) -> Vec<u64> {
        let n = start.len();
        state t[i in 0..5][j in 0..n]: f64;
        base t[0][_] = start[j];
        t[i][j] = min(for k in 0..n { if k != j { t[i - 1][k] + w[k][j] } }) if apart;
        t[i][j] = max(for k in 0..n { t[i - 1][k] + w[k][j] });
    } => cells(&t.table()).into_iter().map(f64::to_bits).collect();

    fn sifted(small: i8, large: u128, end: u32, w: &[Vec<i64>]) -> (Vec<i64>, Vec<i64>) {
        let n = w.len();
        state t[i in 0..5][j in 0..n]: i64;
        state u[i in 0..5]: i64;
        base t[0][_] = j;
        t[i][j] = min(INF, for k in 0..n {
            if k == j || small >> k & 1 == 0 { continue; }
            if w[k][j] != 0 { t[i - 1][k] + w[k][j] }
        });
        u[i] = sum(for k in 0..8 { if small & (1 << k) > 0 { 1000 * k } }, for k in i as u32..=end { if large >> k & 1 != 1 { k } });
    } => (cells(&t.table()), cells(&u.table()));

    fn partition(a: &[i64], parts: usize) -> i64 {
        let n = a.len();
        state cost[p in 0..=parts][j in 0..=n]: i64;
        base cost[0][0] = 0;
        base cost[0][_] = INF;
        cost[p][j] = min(for k in 0..j { cost[p - 1][k] + a[k..j].iter().sum::<i64>().pow(2) });
    } => cost[parts][n];

    fn in_own_row(n: usize) -> Vec<u32> {
        state t[i in 0..6][j in 0..n]: u32;
        base t[_][0] = i;
        t[i][j] = max(for k in 0..j { t[i][k] + (j * k) % 7 });
    } => cells(&t.table());

    fn with_tolls(tolls: &[Toll]) -> Vec<u32> {
        state t[i in 0..6][j in 0..tolls.len()]: u32;
        base t[0][_] = j;
        t[i][j] = max(for k in 0..tolls.len() { t[i - 1][k] + tolls[(j + k) % tolls.len()] });
    } => cells(&t.table());

    fn with_other_bits(mask: usize) -> Vec<u32> {
        state t[i in 0..6][j in 0..10]: u32;
        base t[0][_] = j;
        t[i][j] = max(for k in own::bits(mask) { t[i - 1][k] + j * k });
    } => cells(&t.table());
}

fn shortest_by_search(d: &[Vec<i64>], at: Option<usize>, seen: usize) -> i64 {
    let steps = (0..d.len()).filter(|to| seen >> to & 1 == 0);
    steps.map(|to| at.map_or(0, |at| d[at][to]) + shortest_by_search(d, Some(to), seen | 1 << to)).min().unwrap_or(0)
}

fn square<T>(n: usize, mut cell: impl FnMut() -> T) -> Vec<Vec<T>> {
    (0..n).map(|_| (0..n).map(|_| cell()).collect()).collect()
}

#[test]
fn each_spelling_finds_the_shortest_walk() {
    let mut random = fastrand::Rng::with_seed(3);
    for n in [1, 2, 7, 8, 9] {
        let d = square(n, || random.i64(0..1000));
        let shortest = shortest_by_search(&d, None, 0);
        assert_eq!(walk_by_bits(&d), Ok(shortest as u32));
        assert_eq!(walk_by_guard(&d), Ok(shortest));
        assert_eq!(walk_onwards(&d), Ok(shortest as i32));
    }
    assert_eq!(in_segments(|| walk_onwards(&square(9, || 5))), Ok(40));
    assert_eq!(in_segments(|| walk_by_bits(&square(9, || 5))), Ok(40));
}

#[test]
fn a_sum_beyond_the_type_is_an_error() {
    assert_eq!(walk_by_bits(&square(9, || 500_000_000)), Ok(4_000_000_000));
    assert_eq!(walk_by_bits(&square(9, || 600_000_000)), Err(ErrorKind::Overflow));
    assert_eq!(walk_onwards(&square(9, || -260_000_000)), Ok(-2_080_000_000));
    assert_eq!(walk_onwards(&square(9, || -300_000_000)), Err(ErrorKind::Overflow));
}

#[test]
fn values_at_the_ends_of_a_small_type_agree_with_the_memo() {
    let (mut random, mut outcomes) = (fastrand::Rng::with_seed(4), [0; 2]);
    for _ in 0..400 {
        let n = random.choice([8, 9, 16, 17, 33, 64]).unwrap();
        let rare = random.choice([-128, -127, -65, -64, -63, 63, 64, 126, 127]).unwrap();
        let (odds, heavy) = (random.usize(1..3 * n), random.choice([-65, -64, -63, 63, 64]).unwrap());
        let start: Vec<i64> =
            (0..n).map(|_| if random.usize(..odds) == 0 { rare } else { random.i64(-9..9) }).collect();
        let w = square(n, || if random.usize(..odds * n) == 0 { heavy } else { random.i64(-9..9) });
        let open = random.u64(..) >> (64 - n);
        outcomes[usize::from(layers(&start, &w, open).is_ok())] += 1;
        outcomes[usize::from(layers_without_self(&start, &w, open).is_ok())] += 1;
        outcomes[usize::from(unsigned_layers(&start, &w, open).is_ok())] += 1;
    }
    assert!(outcomes.iter().all(|&count| count > 50), "{outcomes:?}");
}

#[test]
fn two_finite_values_never_add_up_to_an_infinity() {
    let only_first = |cell: i64, weight: i64| {
        let w: Vec<Vec<i64>> = (0..8).map(|k| vec![if k == 0 { weight } else { 0 }; 8]).collect();
        let start = [cell, 0, 0, 0, 0, 0, 0, 0];
        layers_without_self(&start, &w, 1).map(|cells| cells[9])
    };
    assert_eq!(only_first(-64, -63), Ok(-127));
    assert_eq!(only_first(-64, -64), Err(ErrorKind::Overflow));
    assert_eq!(only_first(63, 63), Ok(126));
    assert_eq!(only_first(64, 63), Err(ErrorKind::Overflow));
}

#[test]
fn sifted_rounds_agree_with_the_memo() {
    let mut random = fastrand::Rng::with_seed(6);
    for end in 0..128 {
        let w = square(random.usize(1..=8), || random.i64(-2..3));
        assert!(sifted(random.i8(..), random.u128(..), end, &w).is_ok());
    }
}

#[test]
fn a_round_beyond_the_row_is_an_error() {
    let (start, w) = ([0; 9], square(9, || 1));
    assert_eq!(layers(&start, &w, 1 << 9 | 1), Err(ErrorKind::OutOfRange));
    assert_eq!(layers_without_self(&start, &w, 1 << 9 | 1), Err(ErrorKind::OutOfRange));
    assert_eq!(layers_without_self(&start, &w, 1 << 8 | 1).unwrap()[35], 3);
}

#[test]
fn floats_keep_their_zeros_and_refuse_a_nan() {
    let (mut random, mut outcomes) = (fastrand::Rng::with_seed(5), [0; 2]);
    for round in 0..200 {
        let (n, values) = (random.usize(8..20), [0.0, -0.0, 0.1, -0.7, f64::INFINITY, f64::NEG_INFINITY, f64::NAN]);
        let kinds = random.usize(2..=7);
        let mut value =
            || values[if random.usize(..60) == 0 { random.usize(..kinds) } else { random.usize(..kinds.min(4)) }];
        let w = square(n, &mut value);
        let start: Vec<f64> = (0..n).map(|_| value()).collect();
        outcomes[usize::from(float_layers(&start, &w, round % 2 == 0).is_ok())] += 1;
    }
    assert!(outcomes.iter().all(|&count| count > 10), "{outcomes:?}");
}

#[test]
fn a_weight_is_only_computed_where_the_rule_would() {
    for n in [7, 20, 63, 64, 65, 80] {
        let even = (n / 5_i64).pow(2) * (5 - n % 5) + (n / 5 + 1).pow(2) * (n % 5);
        assert_eq!(partition(&vec![1; n as usize], 5), Ok(even));
    }
    assert_eq!(in_own_row(30).unwrap()[..4], [0, 0, 2, 8]);
}

#[test]
fn other_types_keep_their_meaning() {
    assert_eq!(with_tolls(&[Toll(1); 9]).unwrap()[53], 287);
    assert_eq!(with_other_bits(0b11 << 8).unwrap()[19], 10);
}

//! Which cells are dead, and what that does to faults.

use crate::{cases, distances, related, x_drop_by_hand};
use dp_runtime::prelude::*;
use dp_runtime::{Error, ErrorKind};

#[test]
fn a_cell_above_its_bound_is_infinite() {
    every_fill! {
        fn cut_off(a: &[u8], b: &[u8], k: i64) -> Vec<u32> {
            state d[i in 0..=a.len()][j in 0..=b.len()]: u32 in ..=k;
            base d[0][_] = j;
            base d[_][0] = i;
            d[i][j] = d[i - 1][j - 1] if a[i - 1] == b[j - 1];
            d[i][j] = 1 + min(d[i - 1][j], d[i][j - 1], d[i - 1][j - 1]);
            fill forward;
            d.table().iter().map(|(_, &cell)| cell).collect()
        }
    }
    for (mut rng, k) in cases(60).zip([-1, 0, 1, 2, 5, i64::MAX].into_iter().cycle()) {
        let len = rng.usize(..70);
        let [a, b] = related(&mut rng, len, 4);
        let cut = |&cell: &u32| if i64::from(cell) <= k { cell } else { u32::MAX };
        assert_eq!(cut_off(&a, &b, k), distances(&a, &b).concat().iter().map(cut).collect::<Vec<_>>());
    }
}

#[test]
fn a_bound_may_follow_a_table_of_its_own_system() {
    every_fill! {
        fn x_drop(a: &[u8], b: &[u8], x: i32) -> (Option<i32>, i32) {
            let (m, n) = (a.len(), b.len());
            state score[i in 0..=m][j in 0..=n]: i32 in lead[i - 1] - x..;
            state lead[i in 0..=m]: i32;
            sentinel score = -INF;
            sentinel lead = 0;
            base score[0][0] = 0;
            score[i][j] = max(
                if i > 0 && j > 0 { score[i - 1][j - 1] + if a[i - 1] == b[j - 1] { 2 } else { -3 } },
                score[i - 1][j] - 2,
                score[i][j - 1] - 2,
            );
            lead[i] = max(lead[i - 1], for j in 0..=n { score[i][j] });
            fill forward;
            (finite(score[m][n]), lead[m])
        }
    }
    for mut rng in cases(80) {
        let (len, x) = (rng.usize(..90), rng.i32(0..14));
        let [a, b] = related(&mut rng, len, 9);
        let rows = x_drop_by_hand(&a, &b, x);
        assert_eq!(x_drop(&a, &b, x), (rows[a.len()][b.len()], rows.concat().into_iter().flatten().max().unwrap()));
    }
}

#[test]
fn a_bound_is_a_whole_number_of_the_indices_and_spares_sentinels() {
    every_fill! {
        fn sums(a: &[i8], slack: usize) -> Vec<Option<i8>> {
            state t[i in 0..a.len()]: i8 in ..=i - slack;
            sentinel t = 9;
            t[i] = min(t[i - 1], 9) + a[i];
            fill forward;
            let mut cells = Vec::new();
            for i in -1..a.len() as i64 {
                cells.push(finite(t[i]));
            }
            cells
        }
    }
    assert_eq!(sums(&[-11, 2, -9, 3], 2), [Some(9), Some(-2), None, Some(0), None]);
    assert_eq!(sums(&[-100], 1000), [Some(9), None]);
}

#[test]
fn a_hashed_table_takes_a_bound() {
    every_fill! {
        fn cheapest(coins: &[(i64, u16)], total: i64, most: u8) -> Option<u32> {
            state t[i in 0..=coins.len()][left: i64]: u32 in ..=most;
            base t[0][0] = 0;
            base t[0][_] = INF;
            t[i][left] = min(t[i - 1][left], t[i - 1][left - coins[i - 1].0] + coins[i - 1].1);
            fill memo;
            finite(t[coins.len()][total])
        }
    }
    for mut rng in cases(60) {
        let coins: Vec<_> = (0..7).map(|_| (rng.i64(-3..6), rng.u16(..9))).collect();
        let taken =
            |mask: usize| bits(mask).fold((0, 0), |(sum, cost), at| (sum + coins[at].0, cost + u32::from(coins[at].1)));
        let best = (0..1 << 7).map(taken).filter(|&(sum, cost)| sum == 6 && cost <= 7).map(|(_, cost)| cost).min();
        assert_eq!(cheapest(&coins, 6, 7), best);
    }
}

#[test]
fn a_cell_that_only_adds_to_dead_reads_has_no_fault() {
    every_fill! {
        try fn toll(a: &[u32], k: u32) -> Result<Option<u32>, Error> {
            state t[i in 0..a.len()]: u32 in ..=k;
            sentinel t[-1] = 0;
            sentinel t = INF;
            t[i] = {
                let price = 60 / a[i];
                let best = min(t[i - 1], for back in 2..4 { t[i - back] + 1 });
                pick(i, best + price)
            };
            fill forward;
            Ok(finite(t[a.len() - 1]))
        }
    }
    assert_eq!(toll(&[1, 1, 1, 0, 0], 59), Ok(None));
    assert_eq!(toll(&[1, 1, 0, 1, 1], 59), Err(ErrorKind::Undefined));
    assert_eq!(toll(&[1, 1, 1, 0, 0], 60), Err(ErrorKind::Undefined));
    assert_eq!(toll(&[1, 1, 6], 59), Ok(Some(11)));
}

#[test]
fn a_condition_has_no_fault_where_every_branch_is_dead() {
    every_fill! {
        try fn branches(a: &[u32], b: &[u32], start: usize) -> Result<Option<u32>, Error> {
            state t[i in 0..3][j in 0..40]: u32 in ..=9;
            sentinel t = INF;
            base t[0][j] = if j == start { 0 } else { 10 };
            t[i][j] = t[i - 1][j] + 1 if 6 / a[j] > 2;
            t[i][j] = {
                let share = 6 / b[j];
                min(if share > 2 { t[i - 1][j] + share }, for k in 1..3 { if 6 % b[j] == 0 { t[i - 1][j - k] } })
            };
            fill forward;
            Ok(finite(t[2][30]))
        }
    }
    let (sound, mut faulty) = ([3; 40], [3; 40]);
    faulty[30] = 0;
    for (a, b) in [(&faulty, &sound), (&sound, &faulty), (&faulty, &faulty)] {
        assert_eq!([0, 31, 28].map(|start| branches(a, b, start)), [Ok(None), Ok(None), Err(ErrorKind::Undefined)]);
    }
}

#[test]
fn a_for_skips_its_dead_rounds() {
    every_fill! {
        try fn best(a: &[f64], weights: &[f64]) -> Result<f64, Error> {
            state t[i in 0..a.len()]: f64 in 0.0..;
            t[i] = a[i];
            state total: f64;
            total = max(for i in 0..a.len() { t[i] + weights[i] });
            fill forward;
            Ok(total)
        }
    }
    assert_eq!(best(&[1.0, -1.0, 2.0], &[5.0, f64::NAN, 1.0]), Ok(6.0));
    assert_eq!(best(&[-1.0], &[f64::NAN]), Ok(f64::NEG_INFINITY));
    assert_eq!(best(&[0.0], &[f64::NAN]), Err(ErrorKind::Undefined));
}

#[test]
fn a_nan_is_dead_only_after_a_dead_read_and_is_no_bound() {
    every_fill! {
        try fn sum(a: &[f32], most: f32) -> Result<String, Error> {
            state t[i in 0..a.len()]: f32 in ..=most;
            sentinel t = 0.0;
            t[i] = t[i - 1] + a[i];
            fill forward;
            Ok(t[a.len() - 1].to_string())
        }
    }
    assert_eq!(sum(&[1.0, 1.5], 2.5).unwrap(), "2.5");
    assert_eq!(sum(&[1.0, f32::NAN], 2.5).unwrap(), "NaN");
    assert_eq!(sum(&[3.0, f32::NAN, f32::NEG_INFINITY], 2.5).unwrap(), "inf");
    assert_eq!(sum(&[1.0], f32::NAN), Err(ErrorKind::Undefined));
}

#[test]
fn an_alias_takes_a_bound() {
    type Score = i16;
    every_fill! {
        fn climb(a: &[Score], least: i64) -> Option<Score> {
            state t[i in 0..a.len()]: Score in least..;
            sentinel t = 0;
            t[i] = t[i - 1] + a[i];
            fill forward;
            finite(t[a.len() - 1])
        }
    }
    assert_eq!([-3, -2, i64::MIN, i64::MAX].map(|least| climb(&[1, -4, 9], least)), [Some(6), None, Some(6), None]);
}

#[test]
fn a_traced_table_keeps_its_bound() {
    dp! {
        #[dp(trace)]
        fn sum(a: &[u32], k: u32) -> [u32; 2] {
            state t[i in 0..a.len()]: u32 in ..=k;
            sentinel t = 0;
            t[i] = t[i - 1] + 12 / a[i];
            [t[0], t[a.len() - 1]]
        }
    }
    assert_eq!(dp_runtime::record(|| sum(&[3, 1, 0], 9)).0, [4, u32::MAX]);
}

#[test]
fn a_stencil_is_exact_near_the_ends_of_its_type() {
    every_fill! {
        try fn cheapest(tolls: &[Vec<i16>], corner: i8, most: i32) -> Result<i8, Error> {
            let (m, n) = shape(tolls);
            state t[i in 0..m][j in 0..n]: i8 in ..=most;
            sentinel t[-1][0] = if corner < 0 { -INF } else { corner };
            sentinel t = INF;
            t[i][j] = min(t[i - 1][j], t[i][j - 1]) + tolls[i][j];
            fill forward;
            Ok(t[m - 1][n - 1])
        }
    }
    for mut rng in cases(400) {
        let (n, spread, most) = (rng.choice([4, 50]).unwrap(), rng.choice([2, 4, 60]).unwrap(), rng.i32(0..140));
        let tolls: Vec<Vec<i16>> = (0..4).map(|_| (0..n).map(|_| rng.i16(-spread / 2..=spread)).collect()).collect();
        let (mut row, mut fits) = (vec![None; n], true);
        row[0] = Some(9);
        for (j, &toll) in tolls.iter().flat_map(|tolls| tolls.iter().enumerate()) {
            let best = row[j.saturating_sub(1)..=j].iter().flatten().min();
            row[j] = best.map(|best| best + i32::from(toll)).filter(|&cell| cell <= most);
            fits &= row[j].is_none_or(|cell| (-127..127).contains(&cell));
        }
        let expected = if fits { Ok(row[n - 1].map_or(i8::MAX, |cell| cell as i8)) } else { Err(ErrorKind::Overflow) };
        assert_eq!([cheapest(&tolls, 9, most), cheapest(&tolls, -1, most)], [expected, Ok(i8::MIN)]);
    }
}

#[test]
fn the_bound_of_a_named_type_is_worked_out_as_that_of_its_number() {
    type Cost = u8;
    type Weight = f32;
    dp! {
        fn named<S: dp_runtime::Number>(k: u8, x: S) -> (Option<Cost>, Weight, S) {
            state whole[i in 0..2]: Cost in ..=k * 2 - 300 + i;
            whole[i] = 100 + i;
            state real[i in 0..2]: Weight in ..=0.5 + 1.0;
            real[i] = 1.0 + i;
            state any[i in 0..2]: S in ..=x + x;
            any[i] = x + i;
            (finite(whole[1]), real[1], any[1])
        }
    }
    assert_eq!(named(200, 200_u8), (Some(101), f32::INFINITY, 201));
    assert_eq!(named(3, 0.5_f64), (None, f32::INFINITY, f64::INFINITY));
}

#[test]
fn the_test_for_a_dead_cell_leaves_no_assignment_unread() {
    dp! {
        #[deny(unused_assignments)]
        fn climb(a: &[u8]) -> u32 {
            state t[i in 0..a.len()][j in 0..a.len()]: u32 in ..=100;
            base t[0][_] = 0;
            t[i][j] = {
                let mut step = a[i];
                step = step.wrapping_add(a[j]);
                t[i - 1][j] + step
            };
            t[a.len() - 1][0]
        }
    }
    assert_eq!((climb(&[1, 2, 3]), climb(&[1, 200, 3])), (3 + 4, u32::MAX));
}

//! Each shape of rule whose dead cells are skipped: against a memo or plain loops, and at sizes that only skipping allows.

use crate::{cases, distances, related, x_drop_by_hand};
use dp_runtime::prelude::*;
use dp_runtime::{Error, ErrorKind};
use fastrand::Rng;
use std::cell::Cell;

type Place = (usize, usize);

const LONG: usize = 100_000;

/// A long word, and a copy in which three letters far apart are foreign.
fn long_pair() -> [Vec<u8>; 2] {
    let [a, mut b] = related(&mut Rng::with_seed(1), LONG, 0);
    [10, LONG / 2, LONG - 10].into_iter().for_each(|at| b[at] = 9);
    [a, b]
}

dp! {
    #[dp(memory = 1 << 20, require(rolling))]
    fn cut_off(a: &[u8], b: &[u8], k: u32) -> Option<u32> {
        state d[i in 0..=a.len()][j in 0..=b.len()]: u32 in ..=k;
        base d[0][_] = j;
        base d[_][0] = i;
        d[i][j] = min(d[i - 1][j - 1] + if a[i - 1] == b[j - 1] { 0 } else { 1 }, d[i - 1][j] + 1, d[i][j - 1] + 1);
        finite(d[a.len()][b.len()])
    }

    /// Filled from the end, with what it takes to be asked anything afterwards.
    #[dp(memory = 32 << 20)]
    fn script(a: &[u8], b: &[u8], k: u32) -> (Vec<bool>, Option<u32>, Option<Place>, u32) {
        let (m, n) = (a.len(), b.len());
        state d[i in 0..=m][j in 0..=n]: u32 in ..=k;
        sentinel d = INF;
        base d[m][n] = 0;
        d[i][j] = min(
            if i < m && j < n { pick(a[i] != b[j], d[i + 1][j + 1] + u32::from(a[i] != b[j])) },
            pick(true, 1 + min(d[i + 1][j], d[i][j + 1])),
        );
        (d.picks(0, 0), finite(d[m / 2][n / 2]), d.argmin(), min(for i in 0..m { for j in 1..n { d[i][j] + 1 } }))
    }

    fn x_drop(a: &[u8], b: &[u8], x: i32) -> (Option<i32>, Option<(usize, usize)>) {
        let (m, n) = (a.len(), b.len());
        state score[i in 0..=m][j in 0..=n]: i32 in lead[i - 1] - x..;
        state lead[i in 0..=m]: i32;
        sentinel score = -INF;
        sentinel lead = 0;
        base score[0][0] = 0;
        score[0][j] = score[0][j - 1] - 2;
        score[i][0] = score[i - 1][0] - 2;
        score[i][j] = {
            let diagonal = score[i - 1][j - 1] + if a[i - 1] == b[j - 1] { 2 } else { -3 };
            max(diagonal, max(score[i - 1][j], score[i][j - 1]) - 2)
        };
        lead[i] = max(lead[i - 1], for j in 0..=n { score[i][j] });
        (score.max(), score.argmax())
    }
}

#[test]
fn a_stencil_keeps_to_its_live_cells() {
    for mut rng in cases(150) {
        let (len, k) = (rng.usize(..130), rng.u32(..9));
        let [a, b] = related(&mut rng, len, 8);
        let reversed = |word: &[u8]| word.iter().rev().copied().collect::<Vec<_>>();
        let rows = distances(&reversed(&a), &reversed(&b));
        let cell = |i: usize, j: usize| Some(rows[a.len() - i][b.len() - j]).filter(|&cell| cell <= k);
        assert_eq!(cut_off(&a, &b, k), cell(0, 0));
        let (picks, middle, best, inside) = script(&a, &b, k);
        assert!(cell(0, 0).is_none_or(|edits| picks.iter().filter(|&&is_edit| is_edit).count() == edits as usize));
        let cells = || (0..=a.len()).flat_map(|i| (0..=b.len()).map(move |j| (i, j)));
        assert_eq!((middle, best), (cell(a.len() / 2, b.len() / 2), cells().find(|&(i, j)| cell(i, j) == Some(0))));
        let inner = cells().filter(|&(i, j)| i < a.len() && (1..b.len()).contains(&j));
        assert_eq!(finite(inside), inner.filter_map(|(i, j)| Some(cell(i, j)? + 1)).min());
    }
}

#[test]
fn a_long_pair_takes_little_time_and_memory() {
    let [a, b] = long_pair();
    assert_eq!([2, 3].map(|k| cut_off(&a, &b, k)), [None, Some(3)]);
    let (picks, middle, ..) = script(&a, &b, 4);
    assert_eq!((picks.len(), picks.iter().filter(|&&is_edit| is_edit).count(), middle), (LONG, 3, Some(2)));
    assert_eq!(x_drop(&a, &b, 6), (Some(2 * LONG as i32 - 15), Some((LONG, LONG))));
}

#[test]
fn a_bound_that_moves_keeps_to_its_live_cells() {
    for mut rng in cases(100) {
        let (len, x) = (rng.usize(..150), rng.i32(0..40));
        let [a, b] = related(&mut rng, len, 20);
        let cells = x_drop_by_hand(&a, &b, x).concat();
        let best = *cells.iter().max().unwrap();
        let at = cells.iter().position(|&cell| cell == best).map(|at| (at / (b.len() + 1), at % (b.len() + 1)));
        assert_eq!(x_drop(&a, &b, x), (best, at));
    }
}

#[test]
fn a_jagged_table_keeps_to_its_live_cells() {
    dp! {
        fn banded(a: &[u8], b: &[u8], w: usize, k: u32) -> (Option<u32>, Option<u32>, Option<Place>) {
            let (m, n) = (a.len(), b.len());
            state d[i in 0..=m][j in max(0, i - w)..=min(n, i + w)]: u32 in ..=k;
            sentinel d = INF;
            base d[0][_] = j;
            base d[_][0] = i;
            d[i][j] = min(d[i - 1][j - 1] + u32::from(a[i - 1] != b[j - 1]), d[i - 1][j] + 1, d[i][j - 1] + 1);
            (finite(d[m][n]), finite(d[m / 2][n / 2]), d.argmax())
        }
    }
    for mut rng in cases(100) {
        let (len, k) = (rng.usize(..90), rng.u32(..9));
        let ([a, b], w) = (related(&mut rng, len, 8), k as usize + rng.usize(..30));
        let rows = distances(&a, &b);
        let cell = |(i, j): Place| Some(rows[i][j]).filter(|&cell| cell <= k);
        let cells = (0..=a.len()).flat_map(|i| (i.saturating_sub(w)..=b.len().min(i + w)).map(move |j| (i, j)));
        let greatest = cells.rev().max_by_key(|&at| cell(at).unwrap_or(u32::MAX));
        assert_eq!(banded(&a, &b, w, k), (cell((a.len(), b.len())), cell((a.len() / 2, b.len() / 2)), greatest));
    }
    let [a, b] = long_pair();
    assert_eq!(banded(&a, &b, LONG / 2, 3).0, Some(3));
}

#[test]
fn live_cells_far_apart_are_found() {
    every_fill! {
        fn search(pattern: &[u8], text: &[u8], k: u8) -> Vec<u8> {
            let m = pattern.len();
            state d[i in 0..=m][j in 0..=text.len()]: u8 in ..=k;
            base d[0][_] = 0;
            base d[_][0] = i;
            d[i][j] = d[i - 1][j - 1] if pattern[i - 1] == text[j - 1];
            d[i][j] = 1 + min(d[i - 1][j], d[i][j - 1], d[i - 1][j - 1]);
            fill forward;
            (0..=text.len()).map(|j| d[m][j]).collect()
        }
    }
    for mut rng in cases(20) {
        let [pattern, copy] = related(&mut rng, 14, 2);
        let text = [&copy[..], &related(&mut rng, 150, 0)[0], &pattern, &[9; 40], &copy].concat();
        assert_eq!(search(&pattern, &text, 2)[copy.len() + 164], 0);
    }
}

#[test]
fn the_tables_of_a_system_die_together() {
    every_fill! {
        fn affine(a: &[u8], b: &[u8], k: i16) -> (Vec<(usize, usize)>, i16) {
            let (m, n) = (a.len(), b.len());
            state best[i in 0..=m][j in 0..=n]: i16 in ..=k;
            state above[i in 0..=m][j in 0..=n]: i16 in ..=k;
            state beside[i in 0..=m][j in 0..=n]: i16 in ..=k - 1;
            sentinel best = INF;
            sentinel above = INF;
            sentinel beside = INF;
            base best[0][0] = 0;
            above[i][j] = min(best[i - 1][j] + 3, above[i - 1][j] + 1);
            beside[i][j] = min(best[i][j - 1] + 3, beside[i][j - 1] + 1);
            best[i][j] = min(if i > 0 && j > 0 { best[i - 1][j - 1] + 2 * i16::from(a[i - 1] != b[j - 1]) }, above[i][j], beside[i][j]);
            fill forward;
            (best.path(m, n), best[m][n])
        }
    }
    for mut rng in cases(40) {
        let len = rng.usize(..90);
        let [a, b] = related(&mut rng, len, 5);
        let whole = affine(&a, &b, 1000).1;
        assert_eq!([affine(&a, &b, whole + 1).1, affine(&a, &b, whole - 1).1], [whole, i16::MAX]);
    }
}

#[test]
fn a_third_dimension_lives_with_its_column() {
    every_fill! {
        fn turns(tolls: &[Vec<u32>], k: u32) -> (Option<(usize, usize, bool)>, Option<u32>, u32) {
            let (m, n) = shape(tolls);
            state t[i in 0..m][j in 0..n][down: bool]: u32 in ..=k;
            sentinel t = INF;
            base t[0][0][_] = 5;
            t[i][j][down] = tolls[i][j] + if down { min(t[i - 1][j][true], t[i - 1][j][false] + 2) } else { min(t[i][j - 1][false], t[i][j - 1][true] + 2) };
            fill forward;
            (t.argmax(), t.min(), t[m / 2][n / 3][true])
        }
    }
    for mut rng in cases(40) {
        let tolls: Vec<Vec<u32>> = (0..12).map(|_| (0..15).map(|_| rng.u32(..4)).collect()).collect();
        let (whole, k) = (turns(&tolls, 1000).2, rng.u32(5..30));
        let (_, least, middle) = turns(&tolls, k);
        assert_eq!((least, middle), (Some(5), if whole <= k { whole } else { u32::MAX }));
    }
}

#[test]
fn reads_at_offsets_from_data_keep_to_their_live_cells() {
    dp! {
        fn once(items: &[(usize, u32)], room: usize, k: u32, calls: &Cell<usize>) -> Option<u32> {
            let counted = |cost: u32| { calls.set(calls.get() + 1); cost };
            state t[i in 0..=items.len()][w in 0..=room]: u32 in ..=k;
            base t[0][0] = 0;
            base t[0][_] = INF;
            t[i][w] = {
                let (weight, cost) = items[i - 1];
                min(t[i - 1][w], if w >= weight { t[i - 1][w - weight] + counted(cost) })
            };
            finite(t[items.len()][room])
        }
    }
    every_fill! {
        try fn often(items: &[(i64, u32)], room: usize, k: u32) -> Result<Option<u32>, Error> {
            state t[i in 0..items.len()][w in 0..=room]: u32 in ..=k;
            sentinel t[-1][0] = 0;
            sentinel t = INF;
            t[i][w] = min(t[i - 1][w], t[i][w - items[i].0] + items[i].1);
            fill forward;
            Ok(finite(t[items.len() - 1][room]))
        }
    }
    for mut rng in cases(60) {
        let items: Vec<_> = (0..8).map(|_| (rng.usize(1..40), rng.u32(1..6))).collect();
        let (room, k, calls) = (rng.usize(..120), rng.u32(..20), Cell::new(0));
        let taken = |mask: usize| bits(mask).fold((0, 0), |(sum, cost), at| (sum + items[at].0, cost + items[at].1));
        let best = (0..1 << 8).map(taken).filter(|&(sum, cost)| sum == room && cost <= k).map(|(_, cost)| cost).min();
        let heavy: Vec<_> = items.iter().map(|&(weight, cost)| (weight * 1000, cost)).collect();
        assert_eq!([once(&items, room, k, &Cell::new(0)), once(&heavy, room * 1000, k, &calls)], [best; 2]);
        assert!(calls.get() < 1000);
        let mut cheapest = vec![Some(0)];
        for w in 1..=room {
            cheapest
                .push(items.iter().filter_map(|&(weight, cost)| Some(cheapest[w.checked_sub(weight)?]? + cost)).min());
        }
        let signed: Vec<_> = items.iter().map(|&(weight, cost)| (weight as i64, cost)).collect();
        assert_eq!(often(&signed, room, k), Ok(cheapest[room].filter(|&cost| cost <= k)));
    }
    assert_eq!(often(&[(0, 1)], 3, 9), Err(ErrorKind::Cycle));
}

#[test]
fn a_beam_weighs_only_the_states_in_it() {
    every_fill! {
        fn beam(moves: &[Vec<f64>], steps: usize, width: f64, reach: usize, calls: &Cell<usize>) -> (f64, Vec<(usize, usize)>) {
            let k = moves.len();
            let weight = |p: usize, s: usize| { calls.set(calls.get() + 1); moves[p][s] };
            state v[t in 0..=steps][s in 0..k]: f64 in best[t - 1] - width..;
            state best[t in 0..=steps]: f64;
            sentinel best = 0.0;
            base v[0][s] = if s == 0 { 0.0 } else { -INF };
            v[t][s] = max(for p in s.saturating_sub(reach)..k.min(s + reach + 1) { v[t - 1][p] + weight(p, s) });
            best[t] = max(for s in 0..k { v[t][s] });
            fill forward;
            let last = argmax(for s in 0..k { pick(s, v[steps][s]) });
            (best[steps], v.path(steps, last))
        }
    }
    for mut rng in cases(30) {
        let moves: Vec<Vec<f64>> = (0..30).map(|_| (0..30).map(|_| -rng.f64()).collect()).collect();
        let (width, reach, calls) = (rng.f64(), rng.usize(1..30), Cell::new(0));
        let (mut live, mut best, mut weighed) = (vec![(0_usize, 0.0)], 0.0, 0);
        for _ in 0..12 {
            weighed += 30 * live.len();
            let near = |s: usize| live.iter().filter(move |(p, _)| p.abs_diff(s) <= reach);
            let value = |s: usize| near(s).map(|&(p, value)| value + moves[p][s]).reduce(f64::max);
            live = (0..30).filter_map(|s| Some((s, value(s).filter(|&value| value >= best - width)?))).collect();
            best = live.iter().map(|state| state.1).fold(f64::NEG_INFINITY, f64::max);
        }
        assert_eq!(beam(&moves, 12, width, reach, &calls).0, best);
        assert!(calls.get() <= 4 * weighed);
    }
}

#[test]
fn a_fill_ends_once_nothing_can_live() {
    dp! {
        fn warping(rows: usize, y: &[f32], most: f32) -> [f32; 2] {
            state t[i in 0..rows][j in 0..y.len()]: f32 in ..=most;
            sentinel t[-1][-1] = 0.0;
            sentinel t = INF;
            t[i][j] = y[j] + min(t[i - 1][j], t[i - 1][j - 1], t[i][j - 1]);
            [t[rows - 1][y.len() - 1], t[7][y.len() / 20]]
        }

        fn revived(rows: usize, at: usize) -> u32 {
            state t[i in 0..rows][j in 0..60]: u32 in ..=5;
            sentinel t = INF;
            t[i][j] = 0 if i == at && j == 3;
            t[i][j] = 1 + t[i - 1][j - 1];
            t[rows - 1][5]
        }
    }
    assert_eq!(warping(1 << 30, &[1.0; 100], 9.0), [f32::INFINITY, 8.0]);
    assert_eq!([revived(50, 47), revived(50, 46)], [2, u32::MAX]);
}

#[test]
fn a_fault_among_the_live_cells_spreads_only_to_those_that_read_it() {
    every_fill! {
        try fn diagonal(a: &[u32], at: usize) -> Result<u32, Error> {
            state t[i in 0..a.len()][j in 0..a.len()]: u32 in ..=1000;
            sentinel t = INF;
            base t[0][0] = 0;
            base t[0][40] = 0;
            t[i][j] = t[i - 1][j - 1] + 12 / a[j];
            fill forward;
            Ok(t[at][at] + min(0, t[at + 1][3]))
        }
    }
    let mut a = [4; 80];
    a[50] = 0;
    assert_eq!([diagonal(&a, 49), diagonal(&a, 70)], [Ok(147), Err(ErrorKind::Undefined)]);
}

#[test]
fn a_for_along_a_line_passes_over_its_dead_cells() {
    dp! {
        /// Only every `gap`th cell lives. Each is the cost of the way from one end.
        fn both_ways(n: usize, gap: usize) -> [u64; 2] {
            state up[i in 0..=n]: u64 in ..=if i % gap == 0 { 1 << 60 } else { 0 };
            base up[0] = 0;
            up[i] = min(for k in 0..i { up[k] + (i - k).pow(2) });
            state down[i in 0..=n]: i64 in if i % gap == 0 { -(1 << 60) } else { 0 }..;
            base down[n] = 0;
            down[i] = max(for k in i + 1..=n { down[k] - (k - i).pow(2) });
            [up[n], down[0].unsigned_abs()]
        }
    }
    for (steps, gap) in [(7, 1), (9, 2), (5, 13), (4, LONG / 2)] {
        assert_eq!(both_ways(steps * gap, gap), [(steps * gap * gap) as u64; 2]);
    }
}

#[test]
fn a_row_that_stays_infinite_is_left_unless_its_rule_can_bring_it_back() {
    dp! {
        fn growth(rates: &[u64], most: u64, returns: bool) -> Vec<u64> {
            state t[i in 0..rates.len()][k in 0..20]: u64;
            base t[_][0] = 1;
            t[i][k] = 2 if returns && t[i][k - 1] == INF;
            t[i][k] = INF if t[i][k - 1] > most;
            t[i][k] = rates[i] * t[i][k - 1];
            t.table().into_values()
        }
    }
    for (most, returns) in [(0, false), (50, false), (50, true), (1 << 40, false)] {
        let next = |rate: u64, cell: u64| match cell {
            u64::MAX if returns => 2,
            _ if cell > most => u64::MAX,
            _ => rate * cell,
        };
        let row = |rate: u64| std::iter::successors(Some(1), move |&cell| Some(next(rate, cell))).take(20);
        assert_eq!(growth(&[1, 2, 3, 9], most, returns), [1, 2, 3, 9].into_iter().flat_map(row).collect::<Vec<_>>());
    }
}

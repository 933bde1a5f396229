//! A path through a table that is too large to keep is the same as through the whole one.

use crate::{check, grid, letters};
use dp_runtime::prelude::*;

macro_rules! both {
    ($whole:ident, $replayed:ident, $bytes:expr, $($function:tt)*) => {
        dp! {
            fn $whole $($function)*
            #[dp(memory = $bytes, require(rolling))]
            fn $replayed $($function)*
        }
    };
}

both!(script, script_in_blocks, 1000 << 10, (a: &[u8], b: &[u8]) -> (u32, Vec<char>) {
    let (m, n) = (a.len(), b.len());
    state dist[i in 0..=m][j in 0..=n]: u32;
    base dist[0][0] = 0;
    dist[i][j] = min(
        if i > 0 && j > 0 { pick('=', dist[i - 1][j - 1] + u32::from(a[i - 1] != b[j - 1])) },
        if i > 0 { pick('-', dist[i - 1][j] + 1) },
        if j > 0 { pick('+', dist[i][j - 1] + 1) },
        INF,
    );
    (dist[m][n], dist.picks(m, n))
});

both!(route, route_in_blocks, 400 << 10, (d: &[Vec<i32>]) -> Vec<(usize, usize)> {
    let (m, n) = shape(d);
    state need[i in 0..m][j in 0..n]: i32;
    sentinel need[m][n - 1] = 1;
    sentinel need = INF;
    need[i][j] = at_least(1, min(need[i + 1][j], need[i][j + 1], need[i + 2][j + 1] + 5) - d[i][j]);
    need.path(0, 0)
});

both!(items, items_in_blocks, 768 << 10, (weight: &[usize], value: &[u8], room: usize) -> Vec<usize> {
    let n = weight.len();
    // The cells beyond `room` overflow, and nothing needs them.
    state best[i in 0..=n][w in 0..=8 * room]: u16;
    base best[0][w] = if w > room { 65_500 } else { 0 };
    best[i][w] = max(best[i - 1][w], if w >= weight[i - 1] { pick(i - 1, best[i - 1][w - weight[i - 1]] + value[i - 1]) });
    best.picks(n, room)
});

#[test]
fn an_edit_script_replays_to_its_distance() {
    let mut rng = fastrand::Rng::with_seed(1);
    for (m, n) in [(700, 650), (1100, 300), (150, 2000)] {
        let (a, b) = (letters(&mut rng, m), letters(&mut rng, n));
        let (distance, steps) = script(&a, &b);
        let (mut i, mut j, mut cost) = (m, n, 0);
        for step in &steps {
            (i, j) = (i - usize::from(*step != '+'), j - usize::from(*step != '-'));
            cost += u32::from(*step != '=' || a[i] != b[j]);
        }
        assert_eq!((i, j, cost), (0, 0, distance));
        check(&(distance, steps), false, || script_in_blocks(&a, &b));
    }
}

#[test]
fn a_route_through_a_table_filled_in_reverse() {
    let mut rng = fastrand::Rng::with_seed(2);
    let d = grid(333, 500, || rng.i32(-20..10));
    check(&route(&d), true, || route_in_blocks(&d));
}

#[test]
fn faults_that_nothing_needs_survive_the_checkpoints() {
    let mut rng = fastrand::Rng::with_seed(3);
    let (weight, value) = (grid(1, 500, || rng.usize(1..30)).remove(0), grid(1, 500, || rng.u8(1..)).remove(0));
    let mut best = [0; 61];
    for (&weight, &value) in weight.iter().zip(&value) {
        (weight..=60).rev().for_each(|w| best[w] = u32::max(best[w], best[w - weight] + u32::from(value)));
    }
    let chosen = items_in_blocks(&weight, &value, 60);
    assert_eq!(chosen.iter().map(|&item| u32::from(value[item])).sum::<u32>(), best[60]);
    assert_eq!(chosen, items(&weight, &value, 60));
}

//! The page's path against `path`.

use crate::browser::{browse, page};
use crate::problems::{dungeon, route, unique_paths};
use dp_runtime::prelude::*;
use fastrand::Rng;

/// The path that the page shows at the end of each call, in the order of the calls.
fn last_paths(name: &str, page: &str) -> Vec<String> {
    let script = "for (const call of shownCalls) { slide(call.last.at); say(text('path')); }";
    browse(name, page, &[], script)
}

fn grids(values: std::ops::Range<i32>) -> Vec<Vec<Vec<i32>>> {
    let mut rng = Rng::with_seed(20);
    let mut grid = |(m, n)| (0..m).map(|_| (0..n).map(|_| rng.i32(values.clone())).collect()).collect();
    (0..24).map(|case| grid((1 + case % 4, 2 + case % 3))).collect()
}

fn listed(table: &str, cells: &[(usize, usize)]) -> String {
    format!("Path: {}", cells.iter().map(|(i, j)| format!("{table}[{i}][{j}]")).collect::<Vec<_>>().join(", "))
}

#[test]
#[ignore = "needs Chromium"]
fn the_dungeon_is_crossed_though_its_rule_says_max() {
    let grids = grids(-9..9);
    let wanted: Vec<String> = grids.iter().map(|d| listed("need", &route(d))).collect();
    assert_eq!(last_paths("dungeons", &page(|| grids.iter().map(|d| dungeon(d)).max())), wanted);
}

#[test]
#[ignore = "needs Chromium"]
fn ties_in_a_cyclic_table_are_broken_as_path_breaks_them() {
    dp! {
        #[dp(trace)]
        fn walk(toll: &[Vec<i32>], asks: bool) -> Vec<(usize, usize)> {
            let (m, n) = shape(toll);
            state cost[i in 0..m][j in 0..n]: u32 from INF;
            base cost[m - 1][n - 1] = 0;
            cost[i][j] = toll[i][j] + min(for (x, y) in around4(i, j, m, n) { cost[x][y] });
            if asks { cost.path(0, 0) } else { vec![(cost[0][0] as usize, 0)] }
        }
    }
    let grids = [grids(0..2), grids(0..1)].concat();
    let wanted: Vec<String> = grids.iter().map(|toll| listed("cost", &walk(toll, true))).collect();
    for asks in [true, false] {
        assert_eq!(last_paths("ties", &page(|| grids.iter().map(|toll| walk(toll, asks)).max())), wanted);
    }
}

#[test]
#[ignore = "needs Chromium"]
fn of_several_reads_in_the_answer_the_winner_is_followed() {
    dp! {
        #[dp(trace)]
        fn fall(g: &[Vec<i32>], form: u8) -> (i32, Vec<(usize, usize)>) {
            let (m, n) = shape(g);
            state t[i in 0..m][j in 0..n]: i32;
            base t[0][_] = g[0][j];
            sentinel t = INF;
            t[i][j] = g[i][j] + min(t[i - 1][j - 1], t[i - 1][j], t[i - 1][j + 1]);
            match form {
                0 => (0, t.path(m - 1, argmin(for j in 0..n { pick(j, t[m - 1][j] + g[0][j]) }))),
                1 => (min(for j in 0..n { t[m - 1][j] + g[0][j] }), Vec::new()),
                _ => (min(for j in 0..n { let cost = t[m - 1][j]; if t[0][0] < 99 { cost + g[0][j] } }), Vec::new()),
            }
        }

        #[dp(trace)]
        fn least(values: &[i32]) -> Option<i32> {
            state t[i in 0..values.len()]: i32;
            t[i] = values[i];
            (0..values.len()).map(|i| t[i]).min()
        }
    }
    let grids = grids(0..4);
    let wanted: Vec<String> = grids.iter().map(|g| listed("t", &fall(g, 0).1)).collect();
    for form in 0..3 {
        assert_eq!(last_paths("winner", &page(|| grids.iter().map(|g| fall(g, form)).max())), wanted);
    }
    assert_eq!(last_paths("winner", &page(|| least(&[4, 2, 3]))), ["Path: t[1]"]);
}

#[test]
#[ignore = "needs Chromium"]
fn a_loser_that_overflows_does_not_end_the_path() {
    dp! {
        #[dp(trace)]
        fn hops(far: u8) -> Vec<usize> {
            state t[i in 0..4]: u8;
            base t[i] = 10 if i < 2;
            t[i] = min(t[i - 2] + far, t[i - 1] + 1);
            t.path(3)
        }
    }
    assert_eq!(hops(250), [3, 2, 1]);
    assert_eq!(last_paths("exact", &page(|| hops(250))), ["Path: t[3], t[2], t[1]"]);
}

#[test]
#[ignore = "needs Chromium"]
fn values_that_are_combined_have_no_path_unless_it_is_asked_for() {
    dp! {
        #[dp(trace)]
        fn reached() -> bool {
            state t[i in 0..3]: bool;
            base t[i] = i == 0 if i < 2;
            t[i] = t[i - 1] || t[i - 2];
            t[2]
        }

        #[dp(trace)]
        fn greater(asks: bool) -> Vec<usize> {
            state t[i in 0..3]: usize;
            base t[i] = i if i < 2;
            t[i] = { let older = t[i - 2]; std::cmp::max(t[i - 1], older) };
            if asks { t.path(2) } else { vec![t[2]] }
        }
    }
    let cells: Vec<String> = greater(true).iter().map(|i| format!("t[{i}]")).collect();
    let wanted = [
        "No single path: ways[1][1] combines values, and 3 cells contribute.",
        "No single path: t[2] combines values, and 3 cells contribute.",
        "No single path: t[2] combines values, and 3 cells contribute.",
        &format!("Path: {}", cells.join(", ")),
    ];
    assert_eq!(
        last_paths("combined", &page(|| (unique_paths(2, 2), reached(), greater(false), greater(true)))),
        wanted
    );
}

//! Recurrences whose order depends on the data.

use crate::harness::{Baseline, compare, is_wanted};
use crate::inputs::{grid, sizes};
use cached::Cached;
use cached::macros::cached;
use dp_runtime::prelude::*;
use std::hint::black_box;

dp! {
    fn lip(g: &[Vec<i32>]) -> u32 {
        let (m, n) = shape(g);
        state len[i in 0..m][j in 0..n]: u32;
        len[i][j] = 1 + max(0, for (x, y) in around4(i, j, m, n) { if g[x][y] > g[i][j] { len[x][y] } });
        fill memo;
        len.max().unwrap_or(0)
    }

    fn longest_collatz(below: u64) -> u32 {
        state steps[x: u64]: u32;
        base steps[1] = 0;
        steps[x] = 1 + steps[x / 2] if x % 2 == 0;
        steps[x] = 1 + steps[3 * x + 1];
        max(for x in 1..below { steps[x] })
    }
}

/// The rule of the longest increasing path, with `len` for the recursion.
#[inline(always)]
fn lip_cell(g: &[Vec<i32>], i: usize, j: usize, mut len: impl FnMut(usize, usize) -> u32) -> u32 {
    let mut best = 0;
    for (x, y) in [(i.wrapping_sub(1), j), (i + 1, j), (i, j.wrapping_sub(1)), (i, j + 1)] {
        if x < g.len() && y < g[x].len() && g[x][y] > g[i][j] {
            best = best.max(len(x, y));
        }
    }
    best + 1
}

fn over_all_cells(g: &[Vec<i32>], mut len: impl FnMut(usize, usize) -> u32) -> u32 {
    (0..g.len()).flat_map(|i| (0..g[0].len()).map(move |j| (i, j))).map(|(i, j)| len(i, j)).max().unwrap_or(0)
}

fn lip_by_hand(g: &[Vec<i32>]) -> u32 {
    fn len(g: &[Vec<i32>], memo: &mut [u32], n: usize, i: usize, j: usize) -> u32 {
        if memo[i * n + j] == 0 {
            memo[i * n + j] = lip_cell(g, i, j, |x, y| len(g, memo, n, x, y));
        }
        memo[i * n + j]
    }
    let (n, mut memo) = (g[0].len(), vec![0; g.len() * g[0].len()]);
    over_all_cells(g, |i, j| len(g, &mut memo, n, i, j))
}

#[cached(key = "(usize, usize)", convert = "{ (i, j) }")]
fn cached_len(g: &[Vec<i32>], i: usize, j: usize) -> u32 {
    lip_cell(g, i, j, |x, y| cached_len(g, x, y))
}

fn lip_cached(g: &[Vec<i32>]) -> u32 {
    let longest = over_all_cells(g, |i, j| cached_len(g, i, j));
    CACHED_LEN.write().cache_reset();
    longest
}

#[cached]
fn cached_steps(x: u64) -> u32 {
    match x {
        1 => 0,
        _ if x.is_multiple_of(2) => 1 + cached_steps(x / 2),
        _ => 1 + cached_steps(3 * x + 1),
    }
}

fn collatz_cached(below: u64) -> Option<u32> {
    let longest = (1..below).map(cached_steps).max();
    CACHED_STEPS.write().cache_reset();
    longest
}

/// Runs `work` on a new thread with room for a million nested calls. `dp!` needs no such room, and gets it to be even.
fn on_deep_stack<T: Send>(work: impl FnOnce() -> T + Send) -> Option<T> {
    std::thread::scope(|scope| {
        std::thread::Builder::new().stack_size(1 << 30).spawn_scoped(scope, work).ok()?.join().ok()
    })
}

fn snake(side: i32) -> Vec<Vec<i32>> {
    (0..side).map(|i| (0..side).map(|j| i * side + if i % 2 == 0 { j } else { side - 1 - j }).collect()).collect()
}

pub fn run() {
    for (side, name, has_targets) in sizes([(1000, "random", true), (1000, "snake", true), (3000, "random", false)]) {
        let work = format!("LIP, {side} x {side}, {name}");
        if !is_wanted(&work) {
            continue;
        }
        let g = if name == "snake" { snake(side as i32) } else { grid(side, side, 0..=1_000_000) };
        let g: &[Vec<i32>] = black_box(&g);
        let baselines = [
            Baseline { name: "`cached`", target: has_targets.then_some(6.0), run: &|| on_deep_stack(|| lip_cached(g)) },
            Baseline {
                name: "recursion over a dense memo",
                target: has_targets.then_some(if name == "snake" { 1.0 } else { 1.5 }),
                run: &|| on_deep_stack(|| lip_by_hand(g)),
            },
        ];
        compare(&work, &|| on_deep_stack(|| lip(g)).expect("the thread runs"), &baselines);
    }
    for (power, target) in sizes([(6, Some(1.2)), (7, None)]) {
        let below = 10_u64.pow(power);
        let peer = Baseline { name: "`cached`", target, run: &|| collatz_cached(black_box(below)) };
        compare(&format!("Collatz lengths to 10^{power}"), &|| longest_collatz(black_box(below)), &[peer]);
    }
}

//! Plain formulas with a `for`, against the data structures that contestants write for them.

use crate::harness::{Baseline, compare};
use crate::inputs::sizes;
use dp_runtime::prelude::*;
use std::collections::VecDeque;
use std::fmt::Debug;
use std::hint::black_box;

const P: u64 = 1_000_000_007;

dp! {
    fn splits(lo: &[usize]) -> u64 {
        state ways[i in 0..lo.len()]: u64 mod P;
        base ways[0] = 1;
        ways[i] = sum(for k in lo[i]..i { ways[k] });
        ways[lo.len() - 1]
    }

    fn jumps(a: &[i64], lo: &[usize]) -> i64 {
        state best[i in 0..a.len()]: i64;
        base best[0] = 0;
        best[i] = min(for k in lo[i]..i { best[k] - a[k] + 2 * a[i] });
        best[a.len() - 1]
    }

    fn longest(a: &[i64]) -> u32 {
        state t[i in 0..a.len()]: u32;
        t[i] = 1 + max(0, for k in 0..i { if a[k] < a[i] { t[k] } });
        t.max().unwrap()
    }

    fn heaviest(a: &[i64], weight: &[i64]) -> i64 {
        state t[i in 0..a.len()]: i64;
        t[i] = weight[i] + max(0, for k in 0..i { if a[k] < a[i] { t[k] } });
        t.max().unwrap()
    }

    fn increasing(a: &[i64]) -> u64 {
        state t[i in 0..a.len()]: u64 mod P;
        t[i] = 1 + sum(for k in 0..i { if a[k] < a[i] { t[k] } });
        t[a.len() - 1]
    }

    fn frog(h: &[i64], c: i64) -> i64 {
        state t[i in 0..h.len()]: i64;
        base t[0] = 0;
        t[i] = min(for k in 0..i { t[k] + (h[i] - h[k]) * (h[i] - h[k]) + c });
        t[h.len() - 1]
    }

    fn bounded(items: &[(usize, i64, usize)], room: usize) -> i64 {
        state t[i in 0..=items.len()][w in 0..=room]: i64;
        base t[0][_] = 0;
        t[i][w] = {
            let (weight, worth, copies) = items[i - 1];
            max(for k in 0..=copies { if k * weight <= w { t[i - 1][w - k * weight] + k * worth } })
        };
        t[items.len()][room]
    }
}

fn splits_by_hand(lo: &[usize]) -> u64 {
    let (mut prefix, mut last) = (vec![0, 1], 1);
    for i in 1..lo.len() {
        last = (prefix[i] + P - prefix[lo[i]]) % P;
        prefix.push((prefix[i] + last) % P);
    }
    last
}

/// Keeps the suffix minima. Where `lo` never falls, the one in range is found by moving on, and else by a search.
fn jumps_by_hand(a: &[i64], lo: &[usize], slides: bool) -> i64 {
    let (mut minima, mut front, mut last) = (vec![(0, -a[0])], 0, 0);
    for i in 1..a.len() {
        front = match slides {
            true => (front..).find(|&at| minima[at].0 >= lo[i]).unwrap(),
            false => minima.partition_point(|&(k, _)| k < lo[i]),
        };
        last = minima[front].1 + 2 * a[i];
        while minima.pop_if(|(_, value)| *value >= last - a[i]).is_some() {}
        front = front.min(minima.len());
        minima.push((i, last - a[i]));
    }
    last
}

fn longest_by_hand(a: &[i64]) -> u32 {
    let mut tails: Vec<i64> = Vec::new();
    for &next in a {
        let below = tails.partition_point(|&tail| tail < next);
        if below == tails.len() { tails.push(next) } else { tails[below] = next }
    }
    tails.len() as u32
}

/// Each cell, from the `join` of the cells with lower keys before it.
fn by_fenwick<T: Copy + Default>(a: &[i64], join: impl Fn(T, T) -> T, cell: impl Fn(usize, T) -> T) -> Vec<T> {
    let mut sorted = a.to_vec();
    sorted.sort_unstable();
    let mut tree = vec![T::default(); a.len() + 1];
    let each = a.iter().enumerate().map(|(i, key)| {
        let rank = sorted.partition_point(|other| other < key);
        let (mut below, mut at) = (T::default(), rank);
        while at > 0 {
            (below, at) = (join(below, tree[at]), at & (at - 1));
        }
        let (value, mut at) = (cell(i, below), rank + 1);
        while at < tree.len() {
            tree[at] = join(tree[at], value);
            at += at & at.wrapping_neg();
        }
        value
    });
    each.collect()
}

fn frog_by_hand(h: &[i64], c: i64) -> i64 {
    let (mut hull, mut last) = (VecDeque::from([(-2 * h[0], h[0] * h[0])]), 0);
    for &x in &h[1..] {
        let at = |(slope, intercept): (i64, i64)| slope * x + intercept;
        while hull.len() > 1 && at(hull[1]) <= at(hull[0]) {
            hull.pop_front();
        }
        last = at(hull[0]) + x * x + c;
        let next = (-2 * x, last + x * x);
        let cross = |a: (i64, i64), b: (i64, i64), c: (i64, i64)| i128::from(b.1 - a.1) * i128::from(a.0 - c.0);
        while let len @ 2.. = hull.len()
            && cross(hull[len - 2], next, hull[len - 1]) <= cross(hull[len - 2], hull[len - 1], next)
        {
            hull.pop_back();
        }
        hull.push_back(next);
    }
    last
}

/// A Li Chao tree over the sorted heights.
fn unsorted_frog_by_hand(h: &[i64], c: i64) -> i64 {
    let mut xs = h.to_vec();
    xs.sort_unstable();
    let (mut tree, mut last) = (vec![(-2 * h[0], h[0] * h[0]); xs.len()], 0);
    let at = |(slope, intercept): (i64, i64), x: i64| slope * x + intercept;
    for &x in &h[1..] {
        let (mut low, mut high, mut least) = (0, xs.len(), i64::MAX);
        while low < high {
            let middle = (low + high) / 2;
            least = least.min(at(tree[middle], x));
            if x < xs[middle] { high = middle } else { low = middle + 1 }
        }
        last = least + x * x + c;
        let (mut low, mut high, mut line) = (0, xs.len(), (-2 * x, last + x * x));
        while low < high {
            let middle = (low + high) / 2;
            if at(line, xs[middle]) < at(tree[middle], xs[middle]) {
                std::mem::swap(&mut line, &mut tree[middle]);
            }
            if line.0 > tree[middle].0 { high = middle } else { low = middle + 1 }
        }
    }
    last
}

fn bounded_by_hand(items: &[(usize, i64, usize)], room: usize) -> i64 {
    let (mut best, mut window) = (vec![0; room + 1], VecDeque::new());
    for &(weight, worth, copies) in items {
        for residue in 0..weight.min(room + 1) {
            window.clear();
            for (count, cell) in best[residue..].iter_mut().step_by(weight).enumerate() {
                let value = *cell - count as i64 * worth;
                while window.back().is_some_and(|&(_, last)| last <= value) {
                    window.pop_back();
                }
                window.push_back((count, value));
                if window[0].0 + copies < count {
                    window.pop_front();
                }
                *cell = window[0].1 + count as i64 * worth;
            }
        }
    }
    best[room]
}

fn row<T: PartialEq + Debug>(work: &str, ours: &dyn Fn() -> T, name: &str, target: f64, by_hand: &dyn Fn() -> T) {
    compare(
        &format!("plain formula: {work}"),
        ours,
        &[Baseline { name, target: Some(target), run: &|| Some(by_hand()) }],
    );
}

pub fn run() {
    let mut rng = fastrand::Rng::with_seed(16);
    for (n, size) in sizes([(200_000, "200,000"), (2_000_000, "2,000,000")]) {
        let mut list = |most: i64| -> Vec<i64> { (0..n).map(|_| rng.i64(1..=most)).collect() };
        let (a, weight, heights) = (&list(1_000_000_000), &list(1_000_000_000), &list(1_000_000));
        let rising: &Vec<i64> =
            &list(9).iter().scan(0, |height, step| Some(*height + step).inspect(|&next| *height = next)).collect();
        let anywhere: &Vec<usize> = &(0..n).map(|i| rng.usize(0..i.max(1))).collect();
        let sliding: &Vec<usize> = &(0..n).map(|i| i - i.min(1 + i / 16)).collect();

        let ours = || splits(black_box(anywhere));
        row(&format!("range sums, {size}"), &ours, "prefix sums", 0.33, &|| splits_by_hand(black_box(anywhere)));
        for (kind, lo, name) in [("sliding", sliding, "a deque"), ("any", anywhere, "a stack and a search")] {
            let by_hand = || jumps_by_hand(black_box(a), lo, kind == "sliding");
            row(&format!("least of {kind} ranges, {size}"), &|| jumps(black_box(a), lo), name, 0.33, &by_hand);
        }
        let by_hand = || longest_by_hand(black_box(a));
        row(&format!("longest increasing, {size}"), &|| longest(black_box(a)), "binary search", 0.25, &by_hand);
        let by_hand = || by_fenwick(black_box(a), i64::max, |i, below| below + weight[i]).into_iter().max().unwrap();
        row(
            &format!("heaviest increasing, {size}"),
            &|| heaviest(black_box(a), weight),
            "Fenwick tree",
            0.33,
            &by_hand,
        );
        let add = |a: u64, b: u64| if a + b >= P { a + b - P } else { a + b };
        let by_hand = || by_fenwick(black_box(a), add, |_, below| add(below, 1))[n - 1];
        row(&format!("count of increasing, {size}"), &|| increasing(black_box(a)), "Fenwick tree", 0.33, &by_hand);
        let by_hand = || frog_by_hand(black_box(rising), 100_000);
        row(
            &format!("squared jumps, {size}"),
            &|| frog(black_box(rising), 100_000),
            "a hull in a deque",
            0.33,
            &by_hand,
        );
        let by_hand = || unsorted_frog_by_hand(black_box(heights), 100_000);
        row(
            &format!("squared jumps, unsorted, {size}"),
            &|| frog(black_box(heights), 100_000),
            "Li Chao tree",
            0.33,
            &by_hand,
        );
        let items: &Vec<_> = &(0..20).map(|_| (rng.usize(1..100), rng.i64(1..1000), rng.usize(1..1000))).collect();
        let (ours, by_hand) = (|| bounded(black_box(items), n), || bounded_by_hand(black_box(items), n));
        row(&format!("bounded knapsack, 20 x {size}"), &ours, "a deque for each residue", 0.33, &by_hand);
    }
}

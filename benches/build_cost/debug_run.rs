//! A program of its own, built without optimisation. Each line gives a name, then the seconds of `dp!` and of the
//! textbook loop.

use dp_runtime::prelude::*;
use std::time::Instant;

dp! {
    fn distance(a: &[u8], b: &[u8]) -> usize {
        state dist[i in 0..=a.len()][j in 0..=b.len()]: usize;
        base dist[0][_] = j;
        base dist[_][0] = i;
        dist[i][j] = dist[i - 1][j - 1] if a[i - 1] == b[j - 1];
        dist[i][j] = 1 + min(dist[i - 1][j], dist[i][j - 1], dist[i - 1][j - 1]);
        dist[a.len()][b.len()]
    }

    fn knapsack(weight: &[u8], room: usize) -> usize {
        let n = weight.len();
        state best[i in 0..=n][w in 0..=room]: usize;
        base best[0][_] = 0;
        best[i][w] = max(best[i - 1][w], if w >= weight[i - 1] { best[i - 1][w - weight[i - 1]] + i });
        best[n][room]
    }

    fn robbery(house: &[u8]) -> usize {
        state best[i in 0..house.len()]: usize;
        sentinel best = 0;
        best[i] = max(best[i - 1], best[i - 2] + house[i]);
        best[house.len() - 1]
    }

    fn chain(p: &[usize]) -> usize {
        let n = p.len() - 1;
        state cost[i in 0..n][j in i..n]: usize;
        base cost[i][i] = 0;
        cost[i][j] = min(for k in i..j { cost[i][k] + cost[k + 1][j] + p[i] * p[k + 1] * p[j + 1] });
        cost[0][n - 1]
    }

    fn tour(distance: &[usize], n: usize) -> usize {
        state rest[seen in 0..1 << n][at in 0..n]: usize;
        base rest[(1 << n) - 1][_] = distance[at * n];
        rest[seen][at] = min(for to in 0..n {
            if seen & (1 << to) == 0 { distance[at * n + to] + rest[seen | (1 << to)][to] }
        });
        rest[1][0]
    }
}

fn textbook_distance(a: &[u8], b: &[u8]) -> usize {
    let mut dist = vec![vec![0; b.len() + 1]; a.len() + 1];
    for i in 0..=a.len() {
        for j in 0..=b.len() {
            dist[i][j] = if i == 0 || j == 0 {
                i + j
            } else if a[i - 1] == b[j - 1] {
                dist[i - 1][j - 1]
            } else {
                1 + dist[i - 1][j].min(dist[i][j - 1]).min(dist[i - 1][j - 1])
            };
        }
    }
    dist[a.len()][b.len()]
}

fn textbook_knapsack(weight: &[u8], room: usize) -> usize {
    let mut best = vec![vec![0; room + 1]; weight.len() + 1];
    for i in 1..=weight.len() {
        for w in 0..=room {
            best[i][w] = best[i - 1][w];
            if w >= usize::from(weight[i - 1]) {
                best[i][w] = best[i][w].max(best[i - 1][w - usize::from(weight[i - 1])] + i);
            }
        }
    }
    best[weight.len()][room]
}

fn textbook_robbery(house: &[u8]) -> usize {
    let mut best = vec![0; house.len() + 2];
    for i in 0..house.len() {
        best[i + 2] = best[i + 1].max(best[i] + usize::from(house[i]));
    }
    best[house.len() + 1]
}

fn textbook_chain(p: &[usize]) -> usize {
    let n = p.len() - 1;
    let mut cost = vec![vec![0; n]; n];
    for i in (0..n).rev() {
        for j in i + 1..n {
            let mut least = usize::MAX;
            for k in i..j {
                least = least.min(cost[i][k] + cost[k + 1][j] + p[i] * p[k + 1] * p[j + 1]);
            }
            cost[i][j] = least;
        }
    }
    cost[0][n - 1]
}

fn textbook_tour(distance: &[usize], n: usize) -> usize {
    let mut rest = vec![vec![usize::MAX; n]; 1 << n];
    for at in 0..n {
        rest[(1 << n) - 1][at] = distance[at * n];
    }
    for seen in (0..(1 << n) - 1).rev() {
        for at in 0..n {
            for to in 0..n {
                if seen & (1 << to) == 0 {
                    rest[seen][at] = rest[seen][at].min(distance[at * n + to] + rest[seen | (1 << to)][to]);
                }
            }
        }
    }
    rest[1][0]
}

fn report(name: &str, solvers: [&dyn Fn() -> usize; 2]) {
    let [(ours, answer), (textbook, expected)] = solvers.map(|solve| {
        let timed = |_| {
            let start = Instant::now();
            solve();
            start.elapsed().as_secs_f64()
        };
        ((0..3).map(timed).fold(f64::INFINITY, f64::min), solve())
    });
    assert_eq!(answer, expected, "{name}");
    println!("{name}\t{ours}\t{textbook}");
}

fn main() {
    let [a, b]: [Vec<u8>; 2] = [7, 11].map(|step| (0..1500_usize).map(|i| (i * i * step % 23 + 1) as u8).collect());
    report("edit distance", [&|| distance(&a, &b), &|| textbook_distance(&a, &b)]);
    report("knapsack", [&|| knapsack(&a, 1500), &|| textbook_knapsack(&a, 1500)]);
    let (street, sizes) = (a.repeat(2000), a[..200].iter().map(|&size| usize::from(size)).collect::<Vec<_>>());
    report("house robber", [&|| robbery(&street), &|| textbook_robbery(&street)]);
    report("matrix chain", [&|| chain(&sizes), &|| textbook_chain(&sizes)]);
    report("Held-Karp", [&|| tour(&sizes, 13), &|| textbook_tour(&sizes, 13)]);
}

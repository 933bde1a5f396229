//! Textbook problems, against published answers and plain loops.

use alloc::vec::Vec;
use dp_runtime::prelude::*;

dp! {
    fn dungeon(d: &[[i32; 3]]) -> (i32, Vec<(usize, usize)>) {
        let (m, n) = shape(d);
        state need[i in 0..m][j in 0..n]: i32;
        sentinel need[m][n - 1] = 1;
        sentinel need = INF;
        need[i][j] = at_least(1, min(need[i + 1][j], need[i][j + 1]) - d[i][j]);
        (need[0][0], need.path(0, 0))
    }

    #[dp(require(simd))]
    fn edit_distance(a: &[u8], b: &[u8]) -> usize {
        state dist[i in 0..=a.len()][j in 0..=b.len()]: usize;
        base dist[0][_] = j;
        base dist[_][0] = i;
        dist[i][j] = dist[i - 1][j - 1] if a[i - 1] == b[j - 1];
        dist[i][j] = 1 + min(dist[i - 1][j], dist[i][j - 1], dist[i - 1][j - 1]);
        dist[a.len()][b.len()]
    }

    /// The logarithm of the number of ways to climb, and the mean number of double steps.
    fn soft_stairs(n: usize) -> (f64, f64) {
        state ways[i in 0..=n]: f64 soft 1.0;
        base ways[0] = 0.0;
        sentinel ways = -INF;
        ways[i] = max(ways[i - 1], pick((), ways[i - 2]));
        let mut doubles = 0.0;
        ways.marginals(n, |(), p| doubles += p);
        (ways[n], doubles)
    }

    fn knapsack(weight: &[u16], value: &[u32], capacity: usize) -> u64 {
        state best[i in 0..weight.len()][w in 0..=capacity]: u64;
        sentinel best = 0;
        best[i][w] = max(best[i - 1][w], if w >= weight[i] { best[i - 1][w - weight[i]] + value[i] });
        best[weight.len() - 1][capacity]
    }

    fn matrix_chain(p: &[u32]) -> u64 {
        let n = p.len() - 1;
        state cost[i in 0..n][j in i..n]: u64;
        base cost[i][i] = 0;
        cost[i][j] = min(for k in i..j { cost[i][k] + cost[k + 1][j] + p[i] * p[k + 1] * p[j + 1] });
        cost[0][n - 1]
    }

    const fn unique_paths(m: usize, n: usize) -> u64 {
        state ways[i in 0..m][j in 0..n]: u64;
        base ways[0][_] = 1;
        base ways[_][0] = 1;
        ways[i][j] = ways[i - 1][j] + ways[i][j - 1];
        ways[m - 1][n - 1]
    }

    fn collatz_steps(start: u64) -> u32 {
        state steps[n: u64]: u32;
        base steps[1] = 0;
        steps[n] = 1 + if n % 2 == 0 { steps[n / 2] } else { steps[3 * n + 1] };
        steps[start]
    }

    fn triangular(n: usize) -> u64 {
        state total[i in 0..=n]: u64;
        sentinel total = 0;
        total[i] = total[i - 1] + i;
        fill memo;
        total[n]
    }

    fn four_way_path_sum(toll: &[[u32; 5]]) -> u32 {
        let (m, n) = shape(toll);
        state cost[i in 0..m][j in 0..n]: u32 from INF;
        base cost[0][0] = toll[0][0];
        cost[i][j] = toll[i][j] + min(for (x, y) in around4(i, j, m, n) { cost[x][y] });
        cost[m - 1][n - 1]
    }
}

#[unsafe(no_mangle)]
extern "C" fn check_tabulated() {
    let (health, rooms) = dungeon(&[[-2, -3, 3], [-5, -10, 1], [10, 30, -5]]);
    assert_eq!((health, &rooms[..]), (7, &[(0, 0), (0, 1), (0, 2), (1, 2), (2, 2)][..]));
    assert_eq!(knapsack(&[10, 20, 30], &[60, 100, 120], 50), 220);
    assert_eq!(matrix_chain(&[30, 35, 15, 5, 10, 20, 25]), 15_125);
}

#[unsafe(no_mangle)]
extern "C" fn check_vectorised() {
    let letters = |count: u32, step: u32| (0..count).map(|k| (k * k / step % 4) as u8).collect::<Vec<u8>>();
    let (a, b) = (letters(150, 7), letters(400, 11));
    let mut row: Vec<usize> = (0..=b.len()).collect();
    for (i, x) in a.iter().enumerate() {
        let mut corner = core::mem::replace(&mut row[0], i + 1);
        for (j, y) in b.iter().enumerate() {
            let best = (corner + usize::from(x != y)).min(row[j].min(row[j + 1]) + 1);
            corner = core::mem::replace(&mut row[j + 1], best);
        }
    }
    assert_eq!(edit_distance(&a, &b), row[b.len()]);
}

#[unsafe(no_mangle)]
extern "C" fn check_constant() {
    assert_eq!([const { unique_paths(21, 21) }, unique_paths(21, 21)], [137_846_528_820; 2]);
}

#[unsafe(no_mangle)]
extern "C" fn check_memoised() {
    assert_eq!([27, 9_780_657_630].map(collatz_steps), [111, 1132]);
    assert_eq!(triangular(100_000), 100_000 * 100_001 / 2);
}

#[unsafe(no_mangle)]
extern "C" fn check_cyclic() {
    let toll = [
        [131, 673, 234, 103, 18],
        [201, 96, 342, 965, 150],
        [630, 803, 746, 422, 111],
        [537, 699, 497, 121, 956],
        [805, 732, 524, 37, 331],
    ];
    assert_eq!(four_way_path_sum(&toll), 2297);
}

#[unsafe(no_mangle)]
extern "C" fn check_soft() {
    let (ways, doubles) = soft_stairs(5);
    assert!((ways - 3.0 * core::f64::consts::LN_2).abs() < 1e-12 && (doubles - 10.0 / 8.0).abs() < 1e-12);
}

//! Jagged tables whose loops cannot run in the order of their declaration.

use dp_runtime::prelude::*;

dp! {
    /// The expected rolls of a die to empty `n` plates, of which so many hold one, two and three pieces.
    #[dp(require(tabulated))]
    fn rolls(ones: usize, twos: usize, threes: usize) -> f64 {
        let n = ones + twos + threes;
        state e[x in 0..=n][y in 0..=n - x][z in 0..=n - x - y]: f64;
        sentinel e = 0.0;
        base e[0][0][0] = 0.0;
        e[x][y][z] = (n as f64 + x as f64 * e[x - 1][y][z] + y as f64 * e[x + 1][y - 1][z] + z as f64 * e[x][y + 1][z - 1])
            / (x + y + z) as f64;
        e[ones][twos][threes]
    }
}

twins! {
    fn shifted(n: i64, k: usize, at: [i64; 2]) -> (i64, Vec<(i64, i64)>) {
        state t[x: i64 in -2..n][y: i64 in max(0, x - k)..min(n - x, 9)]: i64;
        sentinel t[x][y] = x * y;
        t[x][y] = max(t[x - 1][y] + y, t[x + 1][y - 1] - x);
    } => (t[at[0]][at[1]], t.path(at[0], at[1]));
}

#[test]
fn a_simplex_is_filled_by_loops() {
    // The samples of problem J of the Educational DP Contest.
    for ((ones, twos, threes), expected) in [((3, 0, 0), 5.5), ((0, 0, 1), 3.0), ((1, 1, 0), 4.5)] {
        assert!((rolls(ones, twos, threes) - expected).abs() < 1e-9);
    }
}

#[test]
fn reordered_ranges_hold_the_same_cells() {
    for (n, k) in [-3, 0, 1, 7, 14].into_iter().flat_map(|n| [0, 2, 20].map(|k| (n, k))) {
        for at in (-4..16).flat_map(|x| (-1..11).map(move |y| [x, y])) {
            shifted(n, k, at).unwrap();
        }
    }
}

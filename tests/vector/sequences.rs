//! Rules whose inputs vary by row or by column.

use crate::{SIZES, cells, check, grid, is_large, letters, tabulate};
use dp_runtime::prelude::*;

type Count = u64;

dp! {
    fn distance_of_any<T: PartialEq>(a: &[T], b: &[T]) -> u16 {
        state dist[i in 0..=a.len()][j in 0..=b.len()]: u16;
        base dist[i][j] = i + j if i == 0 || j == 0;
        dist[i][j] = min(dist[i - 1][j] + 1, dist[i][j - 1] + 1, dist[i - 1][j - 1] + (a[i - 1] != b[j - 1]) as u16);
        dist[a.len()][b.len()]
    }

    #[dp(require(rolling, simd))]
    fn distance_with_guard(a: &[u8], b: &[u8]) -> usize {
        state dist[i in 0..=a.len()][j in 0..=b.len()]: usize;
        base dist[0][_] = j;
        base dist[_][0] = i;
        dist[i][j] = dist[i - 1][j - 1] if a[i - 1] == b[j - 1];
        dist[i][j] = 1 + min(dist[i - 1][j], dist[i][j - 1], dist[i - 1][j - 1]);
        dist[a.len()][b.len()]
    }

    #[dp(require(rolling, simd))]
    fn distance_of_suffixes(a: &[u8], b: &[u8]) -> u32 {
        let (m, n) = (a.len(), b.len());
        state dist[i in 0..=m][j in 0..=n]: u32;
        base dist[m][_] = n - j;
        base dist[_][n] = m - i;
        dist[i][j] = {
            let cost = if a[i] == b[j] { 0 } else { 1 };
            (dist[i + 1][j] + 1).min(dist[i][j + 1] + 1).min(dist[i + 1][j + 1] + cost)
        };
        dist[0][0]
    }

    #[dp(require(simd))]
    fn distances(a: &[u8], b: &[u8]) -> Vec<u16> {
        state dist[i in 0..=a.len()][j in 0..=b.len()]: u16;
        base dist[i][j] = i + j if i == 0 || j == 0;
        dist[i][j] = min(dist[i - 1][j] + 1, dist[i][j - 1] + 1, dist[i - 1][j - 1] + u16::from(a[i - 1] != b[j - 1]));
        cells(&dist.table())
    }

    #[dp(require(rolling, simd))]
    fn paths(m: usize, n: usize, modulus: u64) -> Count {
        state ways[i in 1..=m][j in 1..=n]: Count mod modulus;
        base ways[1][_] = 1;
        base ways[_][1] = 1;
        ways[i][j] = ways[i - 1][j] + ways[i][j - 1] - ways[i - 1][j - 1] + ways[i][j - 1] + j;
        ways[m][n]
    }

    #[dp(require(simd))]
    fn local_alignment(a: &[u8], b: &[u8], reward: i32, open: i32) -> Vec<i32> {
        state best[i in 0..=a.len()][j in 0..=b.len()]: i32;
        state down[i in 0..=a.len()][j in 0..=b.len()]: i32;
        state right[i in 0..=a.len()][j in 0..=b.len()]: i32;
        base best[i][j] = 0 if i == 0 || j == 0;
        base down[0][_] = -INF;
        base right[_][0] = -INF;
        down[i][j] = max(down[i - 1][j] - 1, best[i - 1][j] - open);
        right[i][j] = max(right[i][j - 1] - 1, best[i][j - 1] - open);
        best[i][j] = max(0, down[i][j], right[i][j], best[i - 1][j - 1] + if a[i - 1] == b[j - 1] { reward } else { -reward });
        cells(&best.table())
    }

    #[dp(require(rolling, simd))]
    fn warping(x: &[f32], y: &[f32]) -> f32 {
        state cost[i in 0..x.len()][j in 0..y.len()]: f32;
        sentinel cost[-1][-1] = 0.0;
        sentinel cost = INF;
        cost[i][j] = (x[i] - y[j]).abs() + min(cost[i - 1][j], cost[i][j - 1], cost[i - 1][j - 1]);
        cost[x.len() - 1][y.len() - 1]
    }

    #[dp(require(simd))]
    fn heads(chance: &[f64], most: usize) -> Vec<f64> {
        state odds[i in 0..=chance.len()][k in 0..=most]: f64;
        base odds[0][k] = if k == 0 { 1.0 } else { 0.0 };
        sentinel odds = 0.0;
        odds[i][k] = odds[i - 1][k] * (1.0 - chance[i - 1]) + odds[i - 1][k - 1] * chance[i - 1] / 1.5;
        cells(&odds.table())
    }
}

#[test]
fn edit_distance_in_each_spelling() {
    let mut rng = fastrand::Rng::with_seed(1);
    for (m, n) in SIZES {
        let (a, b) = (letters(&mut rng, m), letters(&mut rng, n));
        let all = tabulate::<u16>(m + 1, n + 1, |i, j, near| match (near(-1, 0), near(0, -1), near(-1, -1)) {
            (Some(up), Some(left), Some(both)) => u16::min(up.min(left) + 1, both + u16::from(a[i - 1] != b[j - 1])),
            _ => u16::try_from(i + j).unwrap(),
        });
        let (expected, large) = (all[all.len() - 1], is_large(m, n));
        check(&all, large, || distances(&a, &b));
        check(&expected.into(), large, || distance_with_guard(&a, &b));
        check(&expected.into(), large, || distance_of_suffixes(&a, &b));
        let words = |text: &[u8]| text.iter().map(|letter| format!("{letter}")).collect::<Vec<_>>();
        check(&expected, false, || distance_of_any(&words(&a), &words(&b)));
    }
}

#[test]
fn residues_in_each_lane() {
    for ((m, n), modulus) in
        SIZES.into_iter().flat_map(|size| [1, 32_749, 1_000_000_007, (1 << 61) - 1].map(|modulus| (size, modulus)))
    {
        let all = tabulate(m, n, |_, j, near| match (near(-1, 0), near(0, -1), near(-1, -1)) {
            (Some(up), Some(left), Some(both)) => (up + 2 * left + modulus - both + j as u64 + 1) % modulus,
            _ => 1 % modulus,
        });
        check(&all[all.len() - 1], is_large(m, n), || paths(m, n, modulus));
    }
}

#[test]
fn three_tables_in_one_kernel() {
    let mut rng = fastrand::Rng::with_seed(2);
    for ((m, n), reward) in SIZES.into_iter().flat_map(|size| [(size, 2), (size, 700)]) {
        let (a, b) = (letters(&mut rng, m), letters(&mut rng, n));
        let all = tabulate::<[i32; 3]>(m + 1, n + 1, |i, j, near| match (near(-1, 0), near(0, -1), near(-1, -1)) {
            (Some([up, down, _]), Some([left, _, right]), Some([both, _, _])) => {
                let (down, right) = (i32::max(down - 1, up - 4), i32::max(right - 1, left - 4));
                [(both + if a[i - 1] == b[j - 1] { reward } else { -reward }).max(down).max(right).max(0), down, right]
            }
            _ => [0, -1000, -1000],
        });
        check(&all.iter().map(|cell| cell[0]).collect(), is_large(m, n), || local_alignment(&a, &b, reward, 4));
    }
}

#[test]
fn floats_give_the_same_bits() {
    let mut rng = fastrand::Rng::with_seed(3);
    for (m, n) in SIZES {
        let (x, y) = (grid(1, m, || rng.f32()).remove(0), grid(1, n, || rng.f32()).remove(0));
        let all = tabulate(m, n, |i, j, near| {
            let before = [near(-1, 0), near(0, -1), near(-1, -1)].into_iter().flatten().reduce(f32::min);
            (x[i] - y[j]).abs() + before.unwrap_or(0.0)
        });
        check(&all[all.len() - 1].to_bits(), is_large(m, n), || warping(&x, &y).to_bits());
        assert_eq!(warping(&vec![-0.0; m], &vec![0.0; n]).to_bits(), 0);

        let chance = grid(1, m, || rng.f64()).remove(0);
        let all = tabulate(m + 1, n + 1, |i, k, near| match near(-1, 0) {
            Some(same) => same * (1.0 - chance[i - 1]) + near(-1, -1).unwrap_or(0.0) * chance[i - 1] / 1.5,
            None => f64::from(u8::from(k == 0)),
        });
        check(&all, is_large(m, n), || heads(&chance, n));
    }
}

dp! {
    fn common_length<T: PartialEq>(a: &[T], b: &[T]) -> u32 {
        state len[i in 0..a.len()][j in 0..b.len()]: u32;
        sentinel len = 0;
        len[i][j] = len[i - 1][j - 1] + 1 if a[i] == b[j];
        len[i][j] = max(len[i - 1][j], len[i][j - 1]);
        len[a.len() - 1][b.len() - 1]
    }
}

#[test]
fn items_of_any_type_are_compared_by_their_own_equality() {
    /// `c` equals every letter, so that equality is not transitive.
    struct Wild(u8);

    impl PartialEq for Wild {
        fn eq(&self, other: &Self) -> bool {
            self.0 == other.0 || self.0.max(other.0) == b'c'
        }
    }

    let mut rng = fastrand::Rng::with_seed(4);
    for (m, n) in SIZES {
        let [a, b] = [m, n].map(|len| letters(&mut rng, len).into_iter().map(Wild).collect::<Vec<_>>());
        let all = tabulate(m, n, |i, j, near| match a[i] == b[j] {
            true => near(-1, -1).unwrap_or(0) + 1,
            false => near(-1, 0).max(near(0, -1)).unwrap_or(0),
        });
        check(&all[all.len() - 1], is_large(m, n), || common_length(&a, &b));
    }
}

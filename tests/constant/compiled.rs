//! Constants that the compiler evaluates.

use dp_runtime::prelude::*;

dp! {
    const fn unique_paths(m: usize, n: usize) -> u64 {
        state ways[i in 0..m][j in 0..n]: u64;
        base ways[0][_] = 1;
        base ways[_][0] = 1;
        ways[i][j] = ways[i - 1][j] + ways[i][j - 1];
        ways[m - 1][n - 1]
    }

    const fn dungeon<const M: usize, const N: usize>(d: &[[i32; N]; M]) -> i32 {
        state need[i in 0..M][j in 0..N]: i32;
        sentinel need[M][N - 1] = 1;
        sentinel need[M - 1][N] = 1;
        sentinel need = INF;
        need[i][j] = max(1, min(need[i + 1][j], need[i][j + 1]) - d[i][j]);
        fill reverse;
        need[0][0]
    }

    const fn edit_distance(a: &str, b: &str) -> usize {
        let (a, b) = (a.as_bytes(), b.as_bytes());
        state dist[i in 0..=a.len()][j in 0..=b.len()]: usize;
        base dist[0][_] = j;
        base dist[_][0] = i;
        dist[i][j] = dist[i - 1][j - 1] if a[i - 1] == b[j - 1];
        dist[i][j] = 1 + min(dist[i - 1][j], dist[i][j - 1], dist[i - 1][j - 1]);
        dist[a.len()][b.len()]
    }

    const fn matrix_chain(p: &[u32]) -> u64 {
        let n = p.len() - 1;
        state cost[i in 0..n][j in i..n]: u64;
        base cost[i][i] = 0;
        cost[i][j] = min(for k in i..j { cost[i][k] + cost[k + 1][j] + p[i] * p[k + 1] * p[j + 1] });
        cost[0][n - 1]
    }

    const fn coin_sums(coins: &[u8], total: usize) -> u32 {
        state ways[c in 0..=coins.len()][t in 0..=total]: u32;
        sentinel ways = 0;
        base ways[_][0] = 1;
        base ways[0][_] = 0;
        ways[c][t] = ways[c - 1][t] + ways[c][t - coins[c - 1]];
        ways[coins.len()][total]
    }

    #[dp(memory = 3 * 16, require(rolling))]
    const fn fibonacci(n: usize) -> u128 {
        state f[i in 0..=n]: u128;
        f[i] = i if i < 2;
        f[i] = f[i - 1] + f[i - 2];
        f[n]
    }

    const fn chance_of_landing_on(square: i32) -> f64 {
        state chance[i: i32 in 0..=square]: f64;
        sentinel chance = 0.0;
        base chance[0] = 1.0;
        chance[i] = sum(for roll in 1..=4 { chance[i - roll] / 4.0 });
        chance[square]
    }

    /// The cells from 9! on overflow.
    const fn factorials<const N: usize>() -> [u16; N] {
        state factorial[i in 0..100]: u16;
        base factorial[0] = 1;
        factorial[i] = i * factorial[i - 1];
        let mut all = [0; N];
        for i in 0..N {
            all[i] = factorial[i];
        }
        all
    }
}

struct Stairs {
    longest_step: usize,
}

impl Stairs {
    const MEMORY: usize = 1 << 10;

    dp! {
        #[dp(memory = Self::MEMORY)]
        const fn climbs(&self, n: usize) -> u64 {
            state ways[i in 0..=n]: u64;
            sentinel ways = 0;
            base ways[0] = 1;
            ways[i] = sum(for step in 1..=self.longest_step { ways[i - step] });
            ways[n]
        }
    }
}

#[test]
fn grids() {
    assert_eq!(const { unique_paths(18, 18) }, 2_333_606_220);
    assert_eq!(const { dungeon(&[[-2, -3, 3], [-5, -10, 1], [10, 30, -5]]) }, 7);
}

#[test]
fn a_result_may_be_the_length_of_an_array() {
    assert_eq!([0_u8; edit_distance("kitten", "sitting")].len(), 3);
}

#[test]
fn the_matrix_chain_of_cormen_et_al() {
    assert_eq!(const { matrix_chain(&[30, 35, 15, 5, 10, 20, 25]) }, 15_125);
}

#[test]
fn project_euler_31() {
    assert_eq!(const { coin_sums(&[1, 2, 5, 10, 20, 50, 100, 200], 200) }, 73_682);
}

#[test]
fn a_rolled_table_keeps_only_its_window() {
    assert_eq!(const { fibonacci(186) }, 332_825_110_087_067_562_321_196_029_789_634_457_848);
}

#[test]
fn an_overflow_that_nobody_needs_does_not_fail_the_build() {
    assert_eq!(const { factorials() }, [1, 1, 2, 6, 24, 120, 720, 5040, 40_320]);
}

#[test]
fn floats() {
    assert_eq!(const { chance_of_landing_on(4) }, 125.0 / 256.0);
}

#[test]
fn a_method() {
    assert_eq!(const { Stairs { longest_step: 3 }.climbs(10) }, 274);
}

//! Products and divisions of residues, integers in float rules, and cells of a type parameter.

use crate::row::against_loop;
use dp_runtime::Signed;
use dp_runtime::prelude::*;

const PRIME: u64 = 998_244_353;

dp! {
    fn catalan(n: usize) -> u64 {
        state c[i in 0..=n]: u64 mod PRIME;
        base c[0] = 1;
        c[i] = sum(for k in 0..i { c[k] * c[i - 1 - k] });
        c[n]
    }

    /// The ways to part `n` things into `k` sets.
    fn stirling(n: usize, k: usize) -> u64 {
        state s[i in 0..=n][j in 0..=k]: u64 mod PRIME;
        base s[0][0] = 1;
        base s[i][j] = 0 if i == 0 || j == 0;
        s[i][j] = j * s[i - 1][j] + s[i - 1][j - 1];
        s[n][k]
    }

    /// An expectation that divides by its index.
    fn expectation(n: usize) -> u64 {
        state e[i in 0..=n]: u64 mod PRIME inverse;
        base e[0] = 0;
        e[i] = (e[i - 1] * (i - 1) + n) / i;
        e[n]
    }

    /// The chance that the red balls of an urn run out first.
    fn urn(n: usize) -> u64 {
        state p[red in 0..=n][blue in 0..=n]: u64 mod PRIME inverse;
        base p[0][_] = 1;
        base p[_][0] = 0;
        p[red][blue] = (p[red - 1][blue] * blue + p[red][blue - 1] * (red + 1)) / (red + blue + 1);
        p[n][n]
    }

    /// The chance of `n / 2` successes in `n` trials, each of which has its own odds.
    fn successes(odds: &[u32], out_of: u32) -> u64 {
        let n = odds.len();
        state p[i in 0..=n][k in 0..=n / 2]: u64 mod PRIME inverse;
        sentinel p = 0;
        base p[0][k] = u8::from(k == 0);
        p[i][k] = (p[i - 1][k - 1] * odds[i - 1] + p[i - 1][k] * (out_of - odds[i - 1])) / out_of;
        p[n][n / 2]
    }

    fn converted(n: usize) -> f64 {
        state p[i in 0..=n][j in 0..=n]: f64;
        base p[0][_] = 1;
        base p[_][0] = 0;
        p[i][j] = (p[i - 1][j] * i + p[i][j - 1] * j) / (i + j);
        p[n][n]
    }

    fn cast(n: usize) -> f64 {
        state p[i in 0..=n][j in 0..=n]: f64;
        base p[0][_] = 1.0;
        base p[_][0] = 0.0;
        p[i][j] = (p[i - 1][j] * i as f64 + p[i][j - 1] * j as f64) / (i as f64 + j as f64);
        p[n][n]
    }
}

/// The same solvers for a type parameter, and for one type.
macro_rules! solvers {
    ($module:ident, [$($generics:tt)*], $cell:ident, $zero:literal) => {
        mod $module {
            use super::*;

            dp! {
                pub fn local $($generics)* (a: &[u8], b: &[u8], [same, other, gap]: [$cell; 3]) -> Option<$cell> {
                    state t[i in 0..a.len()][j in 0..b.len()]: $cell;
                    sentinel t = $zero;
                    t[i][j] = max(
                        $zero,
                        t[i - 1][j - 1] + if a[i] == b[j] { same } else { other },
                        t[i - 1][j] + gap,
                        t[i][j - 1] + gap
                    );
                    t.max()
                }

                pub fn knapsack $($generics)* (items: &[(usize, $cell)], room: usize) -> $cell {
                    state t[i in 0..items.len()][w in 0..=room]: $cell;
                    sentinel t = $zero;
                    t[i][w] = max(t[i - 1][w], if w >= items[i].0 { t[i - 1][w - items[i].0] + items[i].1 });
                    t[items.len() - 1][room]
                }
            }
        }
    };
}

solvers!(generic, [<S: Signed>], S, 0);
solvers!(integers, [], i32, 0);
solvers!(floats, [], f32, 0.0);

fn inverses_to(n: usize) -> Vec<u32> {
    let mut inverses = vec![1; n + 1];
    for i in 2..=n {
        let (quotient, rest) = (PRIME as u32 / i as u32, PRIME as u32 % i as u32);
        inverses[i] = ((PRIME - u64::from(quotient)) * u64::from(inverses[rest as usize]) % PRIME) as u32;
    }
    inverses
}

fn expectation_by_hand(n: usize) -> u64 {
    let inverses = inverses_to(n);
    (1..=n).fold(0, |e, i| (e * (i as u64 - 1) + n as u64) % PRIME * u64::from(inverses[i]) % PRIME)
}

fn urn_by_hand(n: usize) -> u64 {
    let (inverses, mut row) = (inverses_to(2 * n + 1), vec![1; n + 1]);
    for red in 1..=n {
        row[0] = 0;
        for blue in 1..=n {
            let total = (row[blue] * blue as u64 + row[blue - 1] * (red as u64 + 1)) % PRIME;
            row[blue] = total * u64::from(inverses[red + blue + 1]) % PRIME;
        }
    }
    row[n]
}

fn successes_by_hand(odds: &[u32], out_of: u32) -> u64 {
    let (inverse, half) = (u64::from(inverses_to(out_of as usize)[out_of as usize]), odds.len() / 2);
    let mut row = vec![0; half + 2];
    row[1] = 1;
    for &odds in odds {
        for k in (1..=half + 1).rev() {
            row[k] = (row[k - 1] * u64::from(odds) + row[k] * u64::from(out_of - odds)) % PRIME * inverse % PRIME;
        }
    }
    row[half + 1]
}

fn catalan_by_hand(n: usize) -> u64 {
    let mut c = vec![1];
    for _ in 0..n {
        c.push(c.iter().zip(c.iter().rev()).map(|(left, right)| left * right % PRIME).sum::<u64>() % PRIME);
    }
    c[n]
}

fn stirling_by_hand(n: usize, k: usize) -> u64 {
    let mut row = vec![0; k + 1];
    row[0] = 1;
    for _ in 0..n {
        for j in (1..k + 1).rev() {
            row[j] = (j as u64 * row[j] + row[j - 1]) % PRIME;
        }
        row[0] = 0;
    }
    row[k]
}

pub fn run() {
    against_loop(
        "residues: Catalan numbers, 2000",
        "one table",
        0.8,
        |_| 2000,
        |&n| catalan(n),
        |&n| catalan_by_hand(n),
    );
    let (ours, by_hand) = (|&(n, k): &_| stirling(n, k), |&(n, k): &_| stirling_by_hand(n, k));
    against_loop("residues: Stirling numbers, 2000 x 1000", "one row", 0.8, |_| (2000, 1000), ours, by_hand);
    let (baseline, target) = ("a loop and a table of inverses", 0.5);
    let (ours, by_hand) = (|&n: &usize| expectation(n), |&n: &usize| expectation_by_hand(n));
    against_loop("inverses of 10^6 indices", baseline, target, |_| 1_000_000, ours, by_hand);
    against_loop("inverses of i + j, 1000 x 1000", baseline, target, |_| 1000, |&n| urn(n), |&n| urn_by_hand(n));
    against_loop(
        "inverse of one value, 2000 x 1000",
        "a loop and the inverse",
        target,
        |rng| (0..2000).map(|_| rng.u32(..=100)).collect::<Vec<_>>(),
        |odds| successes(odds, 100),
        |odds| successes_by_hand(odds, 100),
    );
    against_loop(
        "integers in floats, 1000 x 1000",
        "the rule with casts",
        0.9,
        |_| 1000,
        |&n| converted(n),
        |&n| cast(n),
    );

    macro_rules! against_concrete {
        ($($module:ident $cell:ident),*) => {$(
            let (baseline, scores) = (concat!("the rule for ", stringify!($cell)), [2, -3, -2].map(|score: i8| score.into()));
            against_loop(
                concat!("generic local alignment, 2000 x 2000 of ", stringify!($cell)),
                baseline,
                0.9,
                |rng| [(); 2].map(|()| (0..2000).map(|_| rng.u8(..4)).collect::<Vec<_>>()),
                |[a, b]| generic::local::<$cell>(a, b, scores),
                |[a, b]| $module::local(a, b, scores),
            );
            against_loop(
                concat!("generic knapsack, 200 x 10,000 of ", stringify!($cell)),
                baseline,
                0.9,
                |rng| (0..200).map(|_| (rng.usize(1..200), rng.u8(..).into())).collect::<Vec<_>>(),
                |items| generic::knapsack::<$cell>(items, 10_000),
                |items| $module::knapsack(items, 10_000),
            );
        )*};
    }
    against_concrete!(integers i32, floats f32);
}

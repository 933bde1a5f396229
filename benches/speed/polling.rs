//! What `poll` costs: each solver with it, against itself without.

use crate::row::against_loop;
use dp_runtime::prelude::*;
use std::hint::black_box;
use std::ops::ControlFlow;

macro_rules! solvers {
    ($module:ident $(#[$option:meta])?) => {
        mod $module {
            use super::*;

            dp! {
                $(#[$option])?
                pub fn warp(a: &[u32]) -> u32 {
                    state t[i in 0..a.len()][j in 0..a.len()]: u32;
                    sentinel t = 0;
                    t[i][j] = a[i].abs_diff(a[j]) + min(t[i - 1][j], t[i][j - 1], t[i - 1][j - 1]);
                    t[a.len() - 1][a.len() / 2]
                }

                $(#[$option])?
                pub fn knapsack(a: &[u32]) -> u32 {
                    state t[i in 0..a.len()][w in 0..=2000]: u32;
                    sentinel t = 0;
                    t[i][w] = max(t[i - 1][w], if w >= a[i] { t[i - 1][w - a[i]] + 7 });
                    t[a.len() - 1][2000]
                }

                $(#[$option])?
                pub fn robber(a: &[u32]) -> u32 {
                    state t[i in 0..a.len()]: u32;
                    sentinel t = 0;
                    t[i] = max(t[i - 1], t[i - 2] + a[i]);
                    t[a.len() - 1]
                }

                $(#[$option])?
                pub fn chain(a: &[u32]) -> u32 {
                    let n = a.len() - 1;
                    state t[i in 0..n][j in i..n]: u32;
                    base t[i][i] = 0;
                    t[i][j] = min(for k in i..j { t[i][k] + t[k + 1][j] + a[i] * a[k + 1] * a[j + 1] });
                    t[0][n - 1]
                }

                $(#[$option])?
                pub fn memo(a: &[u32]) -> u32 {
                    state t[i in 0..a.len()][total: u32]: u32;
                    sentinel t = 0;
                    t[i][total] = max(t[i + 1][total], 1 + t[i + 1][(total + a[i]) % 1000]);
                    t[0][0]
                }
            }
        }
    };
}

solvers!(plain);
solvers!(polled #[dp(poll = |done, _| black_box(if done < u64::MAX { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }))]);

pub fn run() {
    type Solver = fn(&[u32]) -> u32;
    let rows: [(&str, usize, Solver, Solver); 5] = [
        ("poll: time warping, 2,000 x 2,000", 2000, polled::warp, plain::warp),
        ("poll: knapsack, 1,000 x 2,000", 1000, polled::knapsack, plain::knapsack),
        ("poll: house robber, 1,000,000", 1_000_000, polled::robber, plain::robber),
        ("poll: matrix chain, 200", 200, polled::chain, plain::chain),
        ("poll: a hashed memo, 100,000 cells", 100, polled::memo, plain::memo),
    ];
    for (work, len, polled, plain) in rows {
        let input = |random: &mut fastrand::Rng| (0..len).map(|_| random.u32(1..100)).collect::<Vec<_>>();
        against_loop(work, "without `poll`", 0.98, input, |a| polled(a), |a| plain(a));
    }
}

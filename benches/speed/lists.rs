//! State machines over an enum, against the same over integers.

use crate::row::against_loop;
use Phase::{Cool, Free, Hold};
use dp_runtime::prelude::*;

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    Free,
    Hold,
    Cool,
}

#[derive(Clone, Copy, PartialEq)]
#[rustfmt::skip]
enum Month { Jan, Feb, Mar, Apr, May, Jun, Jul, Aug, Sep, Oct, Nov, Dec }
use Month::*;

const MOVES: [Month; 12] = [Jun, Jul, Aug, Sep, Oct, Nov, Dec, Jan, Feb, Mar, Apr, May];
const MOVES_BY_NUMBER: [usize; 12] = [5, 6, 7, 8, 9, 10, 11, 0, 1, 2, 3, 4];

dp! {
    fn trading(price: &[u32]) -> i64 {
        state cash[i in 0..=price.len()][s: Phase in [Free, Hold, Cool]]: i64;
        base cash[0][Free] = 0;
        base cash[0][_] = -INF;
        cash[i][s] = match s {
            Free => max(cash[i - 1][s], cash[i - 1][Cool]),
            Hold => max(cash[i - 1][s], cash[i - 1][Free] - price[i - 1]),
            Cool => cash[i - 1][Hold] + price[i - 1],
        };
        cash[price.len()][Free]
    }

    fn trading_by_number(price: &[u32]) -> i64 {
        state cash[i in 0..=price.len()][s in 0..3]: i64;
        base cash[0][0] = 0;
        base cash[0][_] = -INF;
        cash[i][s] = match s {
            0 => max(cash[i - 1][s], cash[i - 1][2]),
            1 => max(cash[i - 1][s], cash[i - 1][0] - price[i - 1]),
            _ => cash[i - 1][1] + price[i - 1],
        };
        cash[price.len()][0]
    }

    fn cycling(toll: &[[u32; 12]]) -> u64 {
        state cost[i in 0..toll.len()][m: Month in [Jan, Feb, Mar, Apr, May, Jun, Jul, Aug, Sep, Oct, Nov, Dec]]: u64;
        sentinel cost = 0;
        cost[i][m] = toll[i][m as usize] + min(cost[i - 1][m], cost[i - 1][MOVES[m as usize]]);
        cost[toll.len() - 1][Dec]
    }

    fn cycling_by_number(toll: &[[u32; 12]]) -> u64 {
        state cost[i in 0..toll.len()][m in 0..12]: u64;
        sentinel cost = 0;
        cost[i][m] = toll[i][m] + min(cost[i - 1][m], cost[i - 1][MOVES_BY_NUMBER[m]]);
        cost[toll.len() - 1][11]
    }
}

pub fn run() {
    against_loop(
        "a machine of 3 listed states, 10^6 steps",
        "the same over integers",
        0.9,
        |rng| (0..1_000_000).map(|_| rng.u32(..1000)).collect::<Vec<_>>(),
        |price| trading(price),
        |price| trading_by_number(price),
    );
    against_loop(
        "a machine of 12 listed states with a table of moves, 10^5 steps",
        "the same over integers",
        0.9,
        |rng| (0..100_000).map(|_| std::array::from_fn(|_| rng.u32(..1000))).collect::<Vec<_>>(),
        |toll| cycling(toll),
        |toll| cycling_by_number(toll),
    );
}

//! Cells of a type `S: Number`.

use crate::{kind, lists, subsets};
use dp_runtime::prelude::*;
use dp_runtime::{Error, ErrorKind, Number, Signed};

dp! {
    try fn knapsack<S: Number>(items: &[(usize, S)], room: usize) -> Result<(S, Vec<usize>), Error> {
        state best[i in 0..items.len()][w in 0..=room]: S;
        sentinel best = 0;
        best[i][w] = max(best[i + 1][w], if w >= items[i].0 { pick(i, best[i + 1][w - items[i].0] + items[i].1) });
        Ok((best[0][room], best.picks(0, room)))
    }

    try fn cheapest_change<S: Number>(coins: &[(usize, S)], amount: usize) -> Result<Option<S>, Error> {
        state cost[a in 0..=amount]: S;
        base cost[0] = 0;
        sentinel cost = INF;
        cost[a] = min(for (coin, price) in coins { cost[a - coin] + price });
        fill memo;
        Ok(finite(cost[amount]))
    }

    /// The best sum of exactly `k` items, each less its index.
    fn exactly<S: Signed>(a: &[S], k: usize) -> (S, Vec<S>, u32) {
        state best[i in 0..a.len()][left in 0..=k]: S;
        sentinel best[_][0] = 0;
        sentinel best = -INF;
        best[i][left] = max(best[i + 1][left], pick(i, -(i - a[i]) + best[i + 1][left - 1]));
        (best[0][k], best.top(0, k, 3).into_iter().map(|way| way.value).collect(), best.count_best::<u32>(0, k))
    }
}

#[test]
fn one_function_serves_integers_and_floats() {
    for values in lists(7, 0..=9) {
        let items: Vec<(usize, i64)> = values.iter().enumerate().map(|(i, &value)| (i % 4 + 1, value)).collect();
        let fits = |some: &Vec<(usize, i64)>| some.iter().map(|item| item.0).sum::<usize>() <= 8;
        let best: i64 = subsets(&items).filter(fits).map(|some| some.iter().map(|item| item.1).sum()).max().unwrap();
        let (whole, picks) = knapsack(&items, 8).unwrap();
        assert_eq!((whole, picks.iter().map(|&i| items[i].1).sum()), (best, best));
        let halves: Vec<(usize, f32)> = items.iter().map(|&(weight, value)| (weight, value as f32 / 2.0)).collect();
        assert_eq!(knapsack(&halves, 8).unwrap(), (best as f32 / 2.0, picks));
    }
}

#[test]
fn integers_are_checked_and_every_type_has_its_infinities() {
    assert_eq!(kind(knapsack(&[(1, 200_u8), (1, 100)], 100)), Err(ErrorKind::Overflow));
    assert_eq!(cheapest_change(&[(2, 3_u8), (5, 4)], 9), Ok(Some(10)));
    assert_eq!(cheapest_change(&[(2, 3_u8), (5, 4)], 3), Ok(None));
    assert_eq!(cheapest_change(&[(2, 0.5)], 3), Ok(None));
    assert_eq!(kind(cheapest_change(&[(2, u8::MAX)], 2)), Err(ErrorKind::Overflow));
    assert_eq!(exactly(&[5_i8, 6, 1], 2), (10, vec![10, 4, 4], 1));
    assert_eq!(exactly(&[5_i8], 2), (i8::MIN, vec![], 0));
    assert_eq!(exactly(&[0.5, 1.5], 1), (0.5, vec![0.5, 0.5], 2));
    assert_eq!(exactly(&[0.5], 2).0, f64::NEG_INFINITY);
}

#[test]
fn literals_and_division_are_those_of_the_type() {
    dp! {
        try fn halved<S: Number>(start: S, n: usize) -> Result<S, Error> {
            state t[i in 0..=n]: S;
            t[i] = {
                let mut last = if i > 0 { t[i - 1] } else { 0 };
                last += if last > 0 { 1 << i } else { start };
                product(last, 1) / 2
            };
            Ok(t[n])
        }
    }
    assert_eq!((halved(7_u16, 2), halved(7.0, 2)), (Ok(3), Ok(3.375)));
    assert_eq!(kind(halved(7_u8, 9)), Err(ErrorKind::Overflow));
}

#[test]
fn bounds_cycles_and_rewrites_take_it() {
    dp! {
        fn within<S: Number>(a: &[S], most: S) -> Option<S> {
            state total[i in 0..a.len()]: S in ..=most;
            sentinel total = 0;
            total[i] = total[i - 1] + a[i];
            finite(total[a.len() - 1])
        }

        fn shortest<S: Number>(edges: &[(usize, usize, S)]) -> S {
            state far[v in 0..3]: S from INF;
            base far[0] = 0;
            far[v] = min(for &(from, to, length) in edges { if to == v { far[from] + length } });
            far[2]
        }

        fn jumps<S: Number>(toll: &[S], reach: usize) -> S {
            state paid[i in 0..toll.len()]: S;
            base paid[0] = 0;
            paid[i] = min(#[dp(sublinear)] for k in i.saturating_sub(reach)..i { paid[k] + toll[k] });
            paid[toll.len() - 1]
        }

        fn merging<S: Number>(sums: &[S]) -> S {
            let n = sums.len() - 1;
            state cost[i in 0..n][j in i..n]: S;
            base cost[i][i] = 0;
            cost[i][j] = min(for k in i..j { cost[i][k] + cost[k + 1][j] }) + (sums[j + 1] - sums[i]);
            cost[0][n - 1]
        }
    }
    assert_eq!((within(&[1_u8, 2], 3), within(&[1.0, 2.5], 3.0)), (Some(3), None));
    assert_eq!(shortest(&[(0, 1, 2_u64), (1, 0, 1), (1, 2, 2), (0, 2, 5)]), 4);
    assert_eq!(shortest(&[(0, 1, 2.0), (1, 0, 1.0), (1, 2, 2.5), (0, 2, 5.0)]), 4.5);
    assert_eq!((jumps(&[3_i32; 201], 50), jumps(&[0.5; 201], 50)), (12, 2.0));
    // 64 piles of one stone are merged in 6 rounds.
    let sums: Vec<u32> = (0..=64).collect();
    assert_eq!(merging(&sums), 64 * 6);
    assert_eq!(merging(&sums.iter().map(|&sum| f64::from(sum)).collect::<Vec<_>>()), 64.0 * 6.0);
}

#[test]
fn a_trait_of_the_users_may_use_any_names() {
    trait Semiring: Number {
        const ZERO: Self;
        fn plus(self, other: Self) -> Self;
        fn value(&self) -> Self {
            *self
        }
    }
    impl Semiring for u8 {
        const ZERO: Self = 1;
        fn plus(self, other: Self) -> Self {
            self * other
        }
    }
    dp! {
        fn total<S: Semiring>(a: &[S]) -> S {
            state t[i in 0..a.len()]: S;
            sentinel t = S::ZERO;
            t[i] = t[i - 1].plus(a[i].value()) + 1;
            t[a.len() - 1]
        }
    }
    assert_eq!(total(&[2, 3]), 10);
}

#[test]
fn a_solution_that_loses_need_not_fit_a_type_that_is_only_named() {
    type Toll = u8;
    dp! {
        fn generic<S: Number>(a: &[S]) -> S {
            state t[i in 0..a.len()]: S;
            sentinel t = 0;
            t[i] = min(pick(0, t[i - 1] + a[i]), pick(1, t[i - 1] + 5));
            t.top(a.len() - 1, 1)[0].value
        }

        fn aliased(a: &[Toll]) -> u32 {
            state t[i in 0..a.len()]: Toll;
            sentinel t = 0;
            t[i] = min(t[i - 1] + a[i], t[i - 1] + 5);
            t.count_best::<u32>(a.len() - 1)
        }
    }
    assert_eq!((generic(&[1_u8, 255]), generic(&[1.5, 2.0]), aliased(&[5, 255])), (6, 3.5, 2));
}

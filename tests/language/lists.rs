//! Listed dimensions.

use Phase::{Bankrupt, Cool, Free, Hold};
use dp_runtime::prelude::*;
use dp_runtime::{Error, ErrorKind};

#[derive(Clone, Copy, PartialEq, Debug)]
enum Phase {
    Free,
    Hold,
    Cool,
    Bankrupt,
}

/// A day may keep the phase, but `Cool` lasts one day. Gives what it earns.
fn gain(from: Phase, to: Phase, price: i64) -> Option<i64> {
    match (from, to) {
        (Free | Cool, Free) | (Hold, Hold) => Some(0),
        (Free, Hold) => Some(-price),
        (Hold, Cool) => Some(price),
        _ => None,
    }
}

/// The cash and the last phase of every way to trade.
fn tradings(prices: &[i64]) -> Vec<(i64, Phase)> {
    prices.iter().fold(vec![(0, Free)], |ways, &price| {
        let next = |(cash, from): (i64, Phase)| [Free, Hold, Cool].map(|to| Some((cash + gain(from, to, price)?, to)));
        ways.into_iter().flat_map(next).flatten().collect()
    })
}

fn best(prices: &[i64], last: Phase) -> Option<i64> {
    tradings(prices).into_iter().filter(|way| way.1 == last).map(|way| way.0).max()
}

#[test]
fn a_state_machine_has_one_result_however_it_is_spelt() {
    every_fill! {
        fn by_heads(p: &[i64], last: Phase) -> Option<i64> {
            state cash[i in 0..p.len()][s: Phase in [Free, Hold, Cool]]: i64;
            sentinel cash[_][Free] = 0;
            sentinel cash = -INF;
            cash[i][Free] = max(cash[i - 1][s], cash[i - 1][Phase::Cool]);
            cash[i][s] = max(cash[i - 1][Hold], cash[i - 1][Free] - p[i]) if s == Hold;
            cash[i][s] = cash[i - 1][Hold] + p[i] if matches!(s, Cool);
            fill i up, s down;
            finite(cash[p.len() - 1][last])
        }
    }
    every_fill! {
        fn by_match(p: &[i64], last: Phase) -> Option<i64> {
            state cash[i in 0..=p.len()][s: Phase in [Cool, Free, Hold]]: i64;
            cash[i][s] = match (i, s) {
                (0, Free) => 0,
                (0, _) => -INF,
                (_, Free) => max(for r in [Free, Cool] { cash[i - 1][r] }),
                (_, Phase::Hold) => max(cash[i - 1][s], cash[i - 1][Free] - p[i - 1]),
                (_, Cool) => cash[i - 1][Hold] + p[i - 1],
                _ => unreachable!("{s:?} is not listed"),
            };
            fill forward;
            finite(cash[p.len()][last])
        }
    }
    for prices in crate::lists(6, 0..=9) {
        for last in [Free, Hold, Cool] {
            assert_eq!([by_heads(&prices, last), by_match(&prices, last)], [best(&prices, last); 2], "{prices:?}");
        }
    }
}

#[test]
fn paths_extremes_and_questions_speak_of_values() {
    type Answers = (Vec<(usize, Phase)>, Option<(usize, Phase)>, Vec<i64>, Table<Option<Phase>, 2>, Table<i64, 2>);
    every_fill! {
        fn asked(p: &[i64]) -> Answers {
            state cash[s: Phase in [Free, Hold, Cool]][i in 0..=p.len()]: i64;
            base cash[_][0] = if s == Free { 0 } else { -INF };
            cash[s][i] = max(for r in [Free, Hold, Cool] {
                if let Some(gain) = gain(r, s, p[i - 1]) { pick(r, cash[r][i - 1] + gain) }
            });
            fill i up, s up;
            let path = cash.path(Free, p.len()).into_iter().map(|(s, i)| (i, s)).collect();
            let top = cash.top(Free, p.len(), 99).into_iter().map(|way| way.value).collect();
            (path, cash.argmax().map(|(s, i)| (i, s)), top, cash.choices(), cash.table())
        }
    }
    for prices in crate::lists(5, 0..=9) {
        let (path, leader, top, choices, table) = asked(&prices);
        let steps = path.windows(2).map(|step| gain(step[1].1, step[0].1, prices[step[1].0]));
        assert_eq!(steps.sum::<Option<i64>>(), best(&prices, Free));
        let (day, phase) = leader.unwrap();
        assert_eq!(best(&prices[..day], phase), table.values().iter().copied().max());
        let mut all: Vec<i64> = tradings(&prices).iter().filter(|way| way.1 == Free).map(|way| way.0).collect();
        all.sort_by_key(|cash| -cash);
        assert_eq!(top, all);
        assert_eq!(finite(table[[1, prices.len()]]), best(&prices, Hold));
        assert_eq!(choices[[2, prices.len()]], (prices.len() > 1).then_some(Hold));
    }
}

#[test]
fn values_may_be_chars_integers_tuples_or_known_only_at_run_time() {
    every_fill! {
        fn words(n: usize, a: char, b: char) -> u64 {
            state count[i in 1..=n][last: char in [a, b, '.']]: u64;
            base count[1][_] = 1;
            count[i][last] = sum(for before in [a, b, '.'] { if before != last || last == a { count[i - 1][before] } });
            fill forward;
            sum(for last in &[a, b, '.'] { count[n][last] })
        }
    }
    // No letter but `a` twice in a row.
    assert_eq!([1, 2, 3, 4].map(|n| words(n, 'x', 'y')), [3, 7, 17, 41]);
    every_fill! {
        fn walks(n: usize) -> u64 {
            state count[i in 0..=n][at: u8 in [4, 0, 2]]: u64;
            sentinel count = 0;
            base count[0][_] = u64::from(at == 0);
            count[i][at] = count[i - 1][at - 2] + count[i - 1][at + 2];
            fill forward;
            count[n][2]
        }
    }
    assert_eq!([1, 2, 3, 5].map(walks), [1, 0, 2, 4]);
    dp! {
        fn furthest(k: i32) -> Option<(i32, i32)> {
            state far[step: (i32, i32) in [(0, 1), (k, -1), (2, 2)]]: i32;
            far[(0, 1)] = 5;
            far[step] = step.0 + step.1;
            far.argmax()
        }
    }
    assert_eq!([furthest(3), furthest(9)], [Some((0, 1)), Some((9, -1))]);
}

#[test]
fn another_value_is_out_of_range_and_a_repeated_one_undefined() {
    dp! {
        try fn read(listed: Phase, asked: Phase) -> Result<u8, Error> {
            state t[s: Phase in [Free, listed]]: u8;
            t[s] = 200 * (s as u8 + 1);
            Ok(t[asked])
        }
    }
    assert_eq!(read(Hold, Free), Ok(200));
    assert_eq!(crate::kind(read(Hold, Cool)), Err(ErrorKind::OutOfRange));
    assert_eq!(crate::kind(read(Free, Free)), Err(ErrorKind::Undefined));
    assert!(read(Hold, Hold).unwrap_err().to_string().contains("t[listed] overflows"));
}

#[test]
fn a_sentinel_sees_the_value_that_was_read() {
    every_fill! {
        try fn read(row: i32, asked: Phase, size: i32) -> Result<(usize, u8), Error> {
            state t[i in 0..1][s: Phase in [Free, Hold]]: usize;
            state u[k: u8 in [3, 1]]: u8;
            sentinel t[_][Bankrupt] = 99;
            sentinel t[_][s] = 10 + s as usize;
            sentinel u[k] = k;
            t[i][s] = format!("{s:?}").len();
            u[k] = 10 * k;
            fill forward;
            Ok((t[row][asked], u[size]))
        }
    }
    assert_eq!([read(0, Hold, 3), read(1, Hold, 0)], [Ok((4, 30)), Ok((11, 0))]);
    assert_eq!([read(0, Cool, 2), read(0, Bankrupt, 255)], [Ok((12, 2)), Ok((99, 255))]);
    assert_eq!(read(0, Free, -1), Err(ErrorKind::Overflow));
}

#[test]
fn a_list_may_stand_beside_a_hashed_key_or_in_a_cyclic_table() {
    dp! {
        fn halvings(n: u64) -> Vec<(u64, char)> {
            state steps[k: u64][turn in ['a', 'b']]: u32;
            base steps[0][_] = 0;
            steps[k]['a'] = 1 + steps[k / 2]['b'];
            steps[k][_] = 1 + steps[k - 1]['a'];
            steps.path(n, 'a')
        }

        fn cheapest(goal: Phase) -> (u32, Vec<Phase>) {
            state cost[s: Phase in [Cool, Hold, Free]]: u32 from INF;
            base cost[Free] = 0;
            cost[s] = min(for r in [Free, Hold, Cool] { if gain(r, s, 0).is_some() { cost[r] + 1 } });
            (cost[goal], cost.path(goal))
        }
    }
    assert_eq!(halvings(5), [(5, 'a'), (2, 'b'), (1, 'a'), (0, 'b')]);
    assert_eq!(cheapest(Cool), (2, vec![Cool, Hold, Free]));
}

#[test]
fn a_linear_machine_is_powered_as_one_over_integers_is() {
    dp! {
        /// The words of bits with no two ones in a row: the Fibonacci number `n + 2`.
        fn words(n: u64) -> u64 {
            state count[i: u64 in 0..=n][s: Phase in [Free, Hold]]: u64 mod 1_000_000_007;
            base count[0][_] = 1;
            count[i][s] = match s {
                Free => count[i - 1][Free] + count[i - 1][Hold],
                _ => count[i - 1][Free],
            };
            count[n][Free]
        }
    }
    assert_eq!([words(10), words(1_000_000_000_000_000_000 - 2)], [144, 209_783_453]);
}

#[test]
fn a_trace_names_the_values() {
    dp! {
        #[dp(trace)]
        fn traced() -> u8 {
            state t[s: Phase in [Phase::Free, Phase::Hold]]: u8;
            base t[Free] = 1;
            t[s] = t[Free] + 1;
            t[Hold]
        }
    }
    let (value, trace) = dp_runtime::record(traced);
    assert_eq!(value, 2);
    assert!(trace.to_string().contains("t[Hold]"), "{trace}");
}

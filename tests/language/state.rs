//! Section 2: dimensions.

use crate::{binomial, kind, lists, subsets};
use dp_runtime::prelude::*;
use dp_runtime::{Error, ErrorKind};
use std::collections::BTreeSet;
use std::hash::Hash;

#[test]
fn a_range_may_use_earlier_indices() {
    every_fill! {
        fn matrix_chain(p: &[u64]) -> u64 {
            let n = p.len() - 1;
            state cost[i in 0..n][j in i..n]: u64;
            base cost[i][i] = 0;
            cost[i][j] = min(for k in i..j { cost[i][k] + cost[k + 1][j] + p[i] * p[k + 1] * p[j + 1] });
            fill i down, j up;
            cost[0][n - 1]
        }
    }
    every_fill! {
        fn trinomial(n: usize, x: usize, y: usize) -> u64 {
            state c[i in 0..=n][j in 0..=i][k in 0..=i - j]: u64;
            base c[0][0][0] = 1;
            sentinel c = 0;
            c[i][j][k] = c[i - 1][j][k] + c[i - 1][j - 1][k] + c[i - 1][j][k - 1];
            fill forward;
            c[n][x][y]
        }
    }
    assert_eq!(matrix_chain(&[30, 35, 15, 5, 10, 20, 25]), 15125);
    assert_eq!((trinomial(9, 2, 3), trinomial(9, 5, 5)), (binomial(9, 2) * binomial(7, 3), 0));
}

#[test]
fn a_band_follows_the_diagonal() {
    every_fill! {
        fn banded_distance(a: &[u8], b: &[u8], k: usize) -> Option<u32> {
            state d[i in 0..=a.len()][j in max(0, i - k)..=min(b.len(), i + k)]: u32;
            base d[0][_] = j;
            base d[_][0] = i;
            sentinel d = INF;
            d[i][j] = min(d[i - 1][j] + 1, d[i][j - 1] + 1, d[i - 1][j - 1] + u32::from(a[i - 1] != b[j - 1]));
            fill forward;
            finite(d[a.len()][b.len()])
        }
    }
    assert_eq!([0, 1, 9].map(|k| banded_distance(b"kitten", b"sitting", k)), [None, Some(3), Some(3)]);
    assert_eq!([0, 1].map(|k| banded_distance(b"abcde", b"bcdea", k)), [Some(5), Some(2)]);
}

#[test]
fn rows_may_have_the_lengths_of_an_input() {
    every_fill! {
        fn totals(rows: &[&[u32]]) -> Vec<u32> {
            state t[i in 0..rows.len()][j in 0..rows[i].len()]: u32;
            sentinel t = 0;
            t[i][j] = t[i][j - 1] + t[i - 1][j] + rows[i][j];
            fill forward;
            t.table().iter().map(|(_, &total)| total).collect()
        }
    }
    assert_eq!(totals(&[&[1, 2], &[3], &[], &[4, 5, 6]]), [1, 3, 4, 4, 9, 15]);
}

#[test]
fn an_annotated_index_may_be_negative() {
    every_fill! {
        fn walks(n: usize, end: i64) -> u64 {
            state ways[i in 0..=n][d: i64 in -i..=i]: u64;
            base ways[0][0] = 1;
            sentinel ways = 0;
            ways[i][d] = ways[i - 1][d - 1] + ways[i - 1][d + 1];
            fill forward;
            ways[n][end]
        }
    }
    assert_eq!([-4, -3, 10, 12].map(|end| walks(10, end)), [binomial(10, 3), 0, 1, 0]);
}

#[test]
fn an_index_has_its_declared_type() {
    type Small = i8;
    dp! {
        fn sizes() -> [usize; 4] {
            state t[a in 0..1][b: Small in -1..0][c: u128 in 0..1][d: bool]: [usize; 4];
            t[a][b][c][d] = [size_of_val(&a), size_of_val(&b), size_of_val(&c), size_of_val(&d)];
            t[0][-1][0][true]
        }
    }
    assert_eq!(sizes(), [size_of::<usize>(), 1, 16, 1]);
}

#[test]
fn a_bool_is_a_dense_dimension() {
    every_fill! {
        fn trade(price: &[i64]) -> (i64, Option<(usize, bool)>) {
            let n = price.len();
            state cash[day in 0..=n][holding: bool]: i64;
            base cash[0][false] = 0;
            base cash[0][true] = -INF;
            cash[day][holding] =
                max(cash[day - 1][holding], cash[day - 1][!holding] + if holding { -price[day - 1] } else { price[day - 1] });
            fill forward;
            (cash[n][false], cash.argmin())
        }
    }
    for price in lists(8, 1..=20) {
        let rises = price.windows(2).map(|pair| (pair[1] - pair[0]).max(0)).sum();
        assert_eq!(trade(&price), (rises, Some((0, true))));
    }
}

#[test]
fn an_integer_without_a_range_is_a_hashed_key() {
    dp! {
        fn target_sum(a: &[i64], target: i64) -> u64 {
            state ways[i in 0..=a.len()][total: i64]: u64;
            base ways[0][0] = 1;
            base ways[0][_] = 0;
            ways[i][total] = ways[i - 1][total - a[i - 1]] + ways[i - 1][total + a[i - 1]];
            ways[a.len()][target]
        }

        fn collatz(start: u64) -> u32 {
            state steps[n: u64]: u32;
            base steps[1] = 0;
            steps[n] = 1 + steps[if n % 2 == 0 { n / 2 } else { 3 * n + 1 }];
            steps[start]
        }
    }
    for a in lists(8, -3..=3) {
        let total: i64 = a.iter().sum();
        assert_eq!(
            target_sum(&a, 2),
            subsets(&a).filter(|plus| 2 * plus.iter().sum::<i64>() - total == 2).count() as u64
        );
    }
    assert_eq!((collatz(27), collatz(837_799)), (111, 524));
}

#[test]
fn a_key_may_be_borrowed() {
    dp! {
        fn splits(text: &str, words: &[&str]) -> u32 {
            state ways[rest: &str]: u32;
            base ways[""] = 1;
            ways[rest] = sum(for word in words { if let Some(tail) = rest.strip_prefix(word) { ways[tail] } });
            ways[text]
        }

        fn distance(a: &[u8], b: &[u8]) -> usize {
            state d[x: &[u8]][y: &[u8]]: usize;
            d[x][y] = x.len() + y.len() if x.is_empty() || y.is_empty();
            d[x][y] = min(d[&x[1..]][y] + 1, d[x][&y[1..]] + 1, d[&x[1..]][&y[1..]] + usize::from(x[0] != y[0]));
            d[a][b]
        }
    }
    assert_eq!(splits("catsanddog", &["cat", "cats", "and", "sand", "dog"]), 2);
    assert_eq!(distance(b"intention", b"execution"), 5);
}

#[test]
fn a_key_may_own_its_heap() {
    dp! {
        fn palindrome(text: &str) -> usize {
            state len[s: String]: usize;
            len[s] = s.len() if s.len() < 2;
            len[s] = 2 + len[s[1..s.len() - 1].to_string()] if s[..1] == s[s.len() - 1..];
            len[s] = max(len[s[1..].to_string()], len[s[..s.len() - 1].into()]);
            len[text.to_owned()]
        }

        fn nim(heaps: Vec<u8>) -> bool {
            state wins[position: Vec<u8>]: bool;
            wins[position] = any(for (h, &size) in position.iter().enumerate() {
                for left in 0..size {
                    let mut next = position.clone();
                    next[h] = left;
                    !wins[next]
                }
            });
            wins[heaps]
        }

        fn orders(all: &BTreeSet<char>) -> u64 {
            state count[left: BTreeSet<char>][spare in 0..=1]: u64;
            base count[BTreeSet::new()][_] = 1;
            count[left][0] = count[left][1];
            count[left][1] = sum(for &c in &left { count[&left - &BTreeSet::from([c])][0] });
            count[all.clone()][0]
        }
    }
    assert_eq!(palindrome("character"), 5);
    assert_eq!((nim(vec![1, 2, 3]), nim(vec![3, 4, 5])), (false, true));
    assert_eq!(orders(&"abcde".chars().collect()), 120);
}

#[test]
fn a_key_may_be_a_tuple_an_enum_or_a_generic_without_debug() {
    #[derive(Clone, Copy, PartialEq, Eq, Hash)]
    enum Turn {
        Mine,
        Yours,
    }
    dp! {
        fn lattice(m: u8, n: u8) -> u64 {
            state ways[at: (u8, u8)]: u64;
            base ways[(0, 0)] = 1;
            ways[at] = sum(if at.0 > 0 { ways[(at.0 - 1, at.1)] }, if at.1 > 0 { ways[(at.0, at.1 - 1)] });
            ways[(m, n)]
        }

        fn my_share(a: &[u32]) -> u32 {
            state share[turn: Turn][i in 0..=a.len()][last: Option<char>]: u32;
            base share[_][a.len()][_] = 0;
            share[Turn::Mine][i][_] = a[i] + share[Turn::Yours][i + 1][Some('m')];
            share[Turn::Yours][i][Some('m')] = share[Turn::Mine][i + 1][None];
            share[Turn::Mine][0][None]
        }

        fn depth<K: Hash + Eq + Clone>(start: K, parent: impl Fn(&K) -> Option<K>) -> u32 {
            state depth[node: K]: u32;
            depth[node] = match parent(&node) { Some(above) => depth[above] + 1, None => 0 };
            depth[start]
        }
    }
    assert_eq!(lattice(9, 7), binomial(16, 7));
    assert_eq!(my_share(&[1, 20, 300]), 301);
    assert_eq!(depth(Turn::Mine, |&turn| (turn == Turn::Mine).then_some(Turn::Yours)), 1);
    assert_eq!(depth(1000_u32, |&n| (n > 1).then_some(n / 2)), 9);
}

#[test]
fn a_range_may_follow_a_hashed_key() {
    dp! {
        try fn vowels(word: &str, at: usize) -> Result<u32, Error> {
            state count[text: &str][i in 0..=text.len()]: u32;
            base count[_][0] = 0;
            count[text][i] = count[text][i - 1] + u32::from(b"aeiou".contains(&text.as_bytes()[i - 1]));
            Ok(count[word][at])
        }
    }
    assert_eq!((vowels("queue", 5), kind(vowels("queue", 6))), (Ok(4), Err(ErrorKind::OutOfRange)));
}

#[test]
fn a_table_has_up_to_eight_dimensions() {
    every_fill! {
        fn orders(n: usize) -> u64 {
            state t[a in 0..=n][b in 0..2][c in 0..2][d in 0..2][e in 0..2][f in 0..2][g: i8 in -1..1][h: bool]: u64;
            base t[0][0][0][0][0][0][-1][false] = 1;
            sentinel t = 0;
            t[a][b][c][d][e][f][g][h] = sum(
                t[a - 1][b][c][d][e][f][g][h],
                t[a][b - 1][c][d][e][f][g][h],
                t[a][b][c - 1][d][e][f][g][h],
                t[a][b][c][d - 1][e][f][g][h],
                t[a][b][c][d][e - 1][f][g][h],
                t[a][b][c][d][e][f - 1][g][h],
                t[a][b][c][d][e][f][g - 1][h],
                if h { t[a][b][c][d][e][f][g][false] },
            );
            fill forward;
            t[n][1][1][1][1][1][0][true]
        }
    }
    assert_eq!((orders(1), orders(2)), (40320, 362_880 / 2));
}

#[test]
fn a_range_may_be_empty_and_otherwise_must_fit_its_type() {
    every_fill! {
        try fn count(first: i64, end: i64) -> Result<usize, Error> {
            state t[i: u8 in first..end]: usize;
            sentinel t = 0;
            t[i] = t[i - 1] + 1;
            fill forward;
            Ok(t[end - 1])
        }
    }
    assert_eq!([count(0, 256), count(3, 3), count(-5, -9), count(900, 400)], [Ok(256), Ok(0), Ok(0), Ok(0)]);
    assert_eq!([count(0, 257), count(-1, 5)], [Err(ErrorKind::Overflow); 2]);
}

#[test]
fn a_range_may_lie_at_the_end_of_its_type() {
    every_fill! {
        fn at_the_ends() -> u32 {
            state t[i: u64 in u64::MAX - 2..=u64::MAX][j: i64 in i64::MIN..=i64::MIN + 2]: u32;
            sentinel t = 0;
            base t[u64::MAX - 2][i64::MIN] = 1;
            t[i][j] = t[i - 1][j] + t[i][j - 1];
            fill forward;
            t[u64::MAX][i64::MIN + 2]
        }
    }
    assert_eq!(at_the_ends(), 6);
}

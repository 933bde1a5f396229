//! The traced functions that the tests share.

use dp_runtime::Error;
use dp_runtime::prelude::*;
use std::hash::Hash;

pub fn rooms() -> Vec<Vec<i32>> {
    vec![vec![-2, -3, 3], vec![-5, -10, 1], vec![10, 30, -5]]
}

dp! {
    #[dp(trace)]
    pub fn dungeon(d: &[Vec<i32>]) -> i32 {
        let (m, n) = shape(d);
        state need[i in 0..m][j in 0..n]: i32;
        sentinel need[m][n - 1] = 1;
        sentinel need[m - 1][n] = 1;
        sentinel need = INF;
        need[i][j] = max(1, min(need[i + 1][j], need[i][j + 1]) - d[i][j]);
        fill reverse;
        need[0][0]
    }

    #[dp(trace)]
    pub fn route(d: &[Vec<i32>]) -> Vec<(usize, usize)> {
        let (m, n) = shape(d);
        state need[i in 0..m][j in 0..n]: i32;
        sentinel need[m][n - 1] = 1;
        sentinel need = INF;
        need[i][j] = {
            let next = min(need[i + 1][j], need[i][j + 1]);
            at_least(1, next - d[i][j])
        };
        need.path(0, 0)
    }

    #[dp(trace)]
    pub try fn fibonacci(n: usize) -> Result<u8, Error> {
        state f[i in 0..=n]: u8;
        base f[i] = i if i < 2;
        f[i] = f[i - 1] + f[i - 2];
        fill memo;
        Ok(f[n])
    }

    #[dp(trace)]
    pub fn longest_increasing_path(g: &[Vec<i32>]) -> u32 {
        let (m, n) = shape(g);
        state len[i in 0..m][j in 0..n]: u32;
        len[i][j] = 1 + max(0, for (x, y) in around4(i, j, m, n) { if g[x][y] > g[i][j] { len[x][y] } });
        fill memo;
        len.max().unwrap_or(0)
    }

    #[dp(trace)]
    pub fn unique_paths(m: usize, n: usize) -> u32 {
        state ways[i in 0..m][j in 0..n]: u32 mod 1_000_000_007;
        base ways[0][_] = 1;
        base ways[_][0] = 1;
        ways[i][j] = ways[i - 1][j] + ways[i][j - 1];
        ways[m - 1][n - 1]
    }

    #[dp(trace)]
    pub fn trade(prices: &[i64], trades: usize) -> i64 {
        let days = prices.len();
        state cash[left in 0..=trades][day in 0..=days][holding: bool]: i64;
        base cash[_][days][_] = 0;
        cash[left][day][true] = max(cash[left][day + 1][true], cash[left][day + 1][false] + prices[day]);
        cash[left][day][false] =
            max(cash[left][day + 1][false], if left > 0 { cash[left - 1][day + 1][true] - prices[day] });
        cash[trades][0][false]
    }

    #[dp(trace)]
    pub fn rob(houses: &[u32]) -> u32 {
        let n = houses.len();
        state with[i in 0..n]: u32;
        state without[i in 0..n]: u32;
        sentinel with = 0;
        sentinel without = 0;
        with[i] = without[i - 1] + houses[i];
        without[i] = max(with[i - 1], without[i - 1]);
        max(with[n - 1], without[n - 1])
    }

    #[dp(trace)]
    pub fn edits(a: &[u8], b: &[u8]) -> u32 {
        state dist[i in 0..=a.len()][j in 0..=b.len()]: u32;
        base dist[0][_] = j;
        base dist[_][0] = i;
        dist[i][j] = dist[i - 1][j - 1] if a[i - 1] == b[j - 1];
        dist[i][j] = 1 + min(dist[i - 1][j], dist[i][j - 1], dist[i - 1][j - 1]);
        dist[a.len()][b.len()]
    }

    #[dp(trace)]
    pub fn reversed(word: &str) -> String {
        state back[rest: String]: String;
        base back[rest] = String::new() if rest.is_empty();
        back[rest] = back[rest[1..].to_string()] + &rest[..1];
        back[word.to_string()]
    }

    #[dp(trace)]
    pub fn distance<K: Hash + Eq + Clone>(start: &K, next: impl Fn(&K) -> Option<K>) -> u32 {
        state steps[key: K]: u32;
        steps[key] = match next(&key) {
            Some(following) => 1 + steps[following],
            None => 0,
        };
        steps[start.clone()]
    }
}

//! One function for each way that a table can be filled. They stand outside any macro of ours, which would quieten lints.

use runtime::prelude::*;

dp! {
    #[dp(require(simd))]
    fn dungeon(rooms: &[Vec<i32>]) -> i32 {
        let (rows, columns) = shape(rooms);
        state need[i in 0..rows][j in 0..columns]: i32;
        sentinel need[rows][columns - 1] = 1;
        sentinel need = INF;
        need[i][j] = max(1, min(need[i + 1][j], need[i][j + 1]) - rooms[i][j]);
        fill reverse;
        need[0][0]
    }

    #[dp(require(simd))]
    fn edit_distance(a: &[u8], b: &[u8]) -> u32 {
        state dist[i in 0..=a.len()][j in 0..=b.len()]: u32;
        base dist[0][_] = j;
        base dist[_][0] = i;
        dist[i][j] = dist[i - 1][j - 1] if a[i - 1] == b[j - 1];
        dist[i][j] = 1 + min(dist[i - 1][j], dist[i][j - 1], dist[i - 1][j - 1]);
        dist[a.len()][b.len()]
    }

    fn knapsack(items: &[(usize, u64)], capacity: usize) -> u64 {
        state best[i in 0..=items.len()][w in 0..=capacity]: u64;
        base best[0][_] = 0;
        best[i][w] = max(best[i - 1][w], if w >= items[i - 1].0 { best[i - 1][w - items[i - 1].0] + items[i - 1].1 });
        best[items.len()][capacity]
    }

    fn matrix_chain(sides: &[u64]) -> (Vec<usize>, usize) {
        let n = sides.len() - 1;
        state cost[i in 0..n][j in i..n]: u64;
        base cost[i][i] = 0;
        cost[i][j] = min(for k in i..j {
            let left = cost[i][k];
            pick(k, left + cost[k + 1][j] + sides[i] * sides[k + 1] * sides[j + 1])
        });
        fill i down, j up;
        (cost.picks(0, n - 1), cost.path(0, n - 1).len())
    }

    fn searches(height: &[i64]) -> (usize, u32) {
        state cost[i in 0..height.len()]: i64;
        cost[i] = min(0, for k in 0..i { cost[k] + (height[i] - height[k]).pow(2) - 9 });
        state rising[i in 0..height.len()]: u32 mod 7;
        rising[i] = 1 + sum(for k in 0..i { if height[k] < height[i] && height[k] != 0 { rising[k] } });
        (cost.path(2).len(), rising[2])
    }

    fn hops(cost: &[(u32, bool)], reach: usize) -> Option<u64> {
        state least[i in 0..cost.len()]: u64;
        base least[0] = 0;
        least[i] = cost[i].0 + min(for k in 1..=reach { if k <= i { least[i - k] } });
        state streak[i in 0..cost.len()][open: bool]: u64;
        sentinel streak = 0;
        streak[i][open] = if cost[i].1 == open { streak[i - 1][open] + least[i] } else { 0 };
        streak.max()
    }

    #[dp(require(simd))]
    fn spread(items: &[(usize, u32)], width: usize) -> u32 {
        state sum[i in 0..items.len()][j in 0..width]: u32;
        sentinel sum = 1;
        sum[i][j] = {
            let (shift, bonus) = items[i];
            bonus + max(for side in [-1, 1] { sum[i - 1][j + side * shift] })
        };
        sum[items.len() - 1][0]
    }

    fn longest_climb(grid: &[Vec<i32>]) -> Option<u32> {
        let (rows, columns) = shape(grid);
        state len[i in 0..rows][j in 0..columns]: u32;
        len[i][j] = 1 + max(0, for (x, y) in around4(i, j, rows, columns) { if grid[x][y] > grid[i][j] { len[x][y] } });
        fill memo;
        len.max()
    }

    fn jumps(step: &[i64]) -> Table<u32, 1> {
        state count[i in 0..step.len()]: u32 mod 1_000_000_007;
        sentinel count = 0;
        count[i] = count[i - step[i]] + 1;
        count.table()
    }

    fn splits(text: &str, words: &[&str]) -> bool {
        state splits[rest: &str][first: bool]: bool;
        base splits[""][_] = !first;
        splits[rest][_] = any(for word in words { if let Some(tail) = rest.strip_prefix(word) { splits[tail][false] } });
        splits[text][true]
    }

    fn script(a: &[u8], b: &[u8]) -> String {
        state len[i in 0..=a.len()][j in 0..=b.len()]: u32;
        base len[i][j] = 0 if i == 0 || j == 0;
        len[i][j] = pick(char::from(a[i - 1]), len[i - 1][j - 1] + 1) if a[i - 1] == b[j - 1];
        len[i][j] = max(len[i - 1][j], len[i][j - 1]);
        len.picks(a.len(), b.len()).into_iter().rev().collect()
    }

    const fn grid_paths(m: usize, n: usize) -> u64 {
        state ways[i in 0..m][j in 0..n]: u64;
        base ways[i][j] = 1 if i == 0 || j == 0;
        ways[i][j] = ways[i - 1][j] + ways[i][j - 1];
        ways[m - 1][n - 1]
    }

    fn shortest(into: &[Vec<(usize, u32)>]) -> (u32, Vec<usize>) {
        state dist[v in 0..into.len()]: u32 from INF;
        base dist[0] = 0;
        dist[v] = min(for &(from, cost) in &into[v] { dist[from] + cost });
        (dist[1], dist.path(1))
    }

    #[dp(trace)]
    fn fibonacci(n: usize) -> u64 {
        state f[i in 0..=n]: u64;
        base f[i] = i if i < 2;
        f[i] = f[i - 1] + f[i - 2];
        f[n]
    }
}

pub fn check() {
    assert_eq!(const { grid_paths(3, 7) }, 28);
    assert_eq!(script(b"human", b"chimpanzee"), "hman");
    assert_eq!(shortest(&[vec![], vec![(0, 9), (2, 1)], vec![(0, 2), (1, 1)]]), (3, vec![1, 2, 0]));
    assert_eq!(runtime::record(|| fibonacci(10)).0, 55);
    assert_eq!(dungeon(&[vec![-2, -3, 3], vec![-5, -10, 1], vec![10, 30, -5]]), 7);
    assert_eq!(edit_distance(b"kitten", b"sitting"), 3);
    assert_eq!(knapsack(&[(10, 60), (20, 100), (30, 120)], 50), 220);
    assert_eq!(matrix_chain(&[30, 35, 15, 5, 10, 20, 25]), (vec![2, 0, 1, 4, 3], 11));
    assert_eq!(searches(&[1, 2, 3]), (3, 4));
    assert_eq!(hops(&[(1, true), (2, true), (3, true)], 1), Some(7));
    assert_eq!(spread(&[(1, 2), (3, 4)], 20), 7);
    assert_eq!(longest_climb(&[vec![9, 9, 4], vec![6, 6, 8], vec![2, 1, 1]]), Some(4));
    assert_eq!(jumps(&[-2, 5, 1]).to_string(), "3 1 2");
    assert!(splits("catsdog", &["cat", "cats", "dog"]));
}

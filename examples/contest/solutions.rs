//! The problems that the rest of the catalogue lacks. Items and vertices count from 0.

use dp_runtime::prelude::*;

pub const PRIME: u32 = 1_000_000_007;

dp! {
    /// A: a frog hops one or two stones on, and pays the change in height. `cost[i]` is the least to reach stone `i`.
    pub fn frog(h: &[u32]) -> u64 {
        state cost[i in 0..h.len()]: u64;
        base cost[0] = 0;
        cost[i] = min(for hop in 1..=min(2, i) { cost[i - hop] + h[i].abs_diff(h[i - hop]) });
        cost[h.len() - 1]
    }

    /// B: the same, with hops of up to `reach` stones.
    pub fn far_frog(h: &[u32], reach: usize) -> u64 {
        state cost[i in 0..h.len()]: u64;
        base cost[0] = 0;
        cost[i] = min(for k in i.saturating_sub(reach)..i { cost[k] + h[i].abs_diff(h[k]) });
        cost[h.len() - 1]
    }

    /// C: one of three pastimes a day, never the same twice running. `joy[i][p]` is the most up to day `i` spent on `p`.
    pub fn vacation(points: &[[u32; 3]]) -> Option<u64> {
        state joy[i in 0..points.len()][p in 0..3]: u64;
        sentinel joy = 0;
        joy[i][p] = points[i][p] + max(for q in 0..3 { if q != p { joy[i - 1][q] } });
        joy.max()
    }

    /// E: a knapsack too large to index. `light[i][v]` is the least weight among `i` items that is worth just `v`.
    pub fn knapsack_by_value(weight: &[u64], value: &[usize], capacity: u64) -> usize {
        let (n, total) = (weight.len(), value.iter().sum::<usize>());
        state light[i in 0..=n][v in 0..=total]: u64;
        sentinel light = INF;
        base light[0][_] = if v == 0 { 0 } else { INF };
        light[i][v] = min(light[i - 1][v], light[i - 1][v - value[i - 1]] + weight[i - 1]);
        max(for v in 0..=total { if light[n][v] <= capacity { v } })
    }

    /// G: `len[v]` is the most edges on a path from `v`, in a graph without cycles.
    pub fn longest_path(next: &[Vec<usize>]) -> Option<u32> {
        state len[v in 0..next.len()]: u32;
        len[v] = max(0, for w in &next[v] { len[w] + 1 });
        len.max()
    }

    /// H: `ways[i][j]` counts the routes to a square that go right or down, and into no wall.
    pub fn grid_routes(wall: &[Vec<bool>]) -> u32 {
        let (m, n) = shape(wall);
        state ways[i in 0..m][j in 0..n]: u32 mod PRIME;
        sentinel ways = 0;
        base ways[_][_] = 0 if wall[i][j];
        base ways[0][0] = 1;
        ways[i][j] = ways[i - 1][j] + ways[i][j - 1];
        ways[m - 1][n - 1]
    }

    /// I: the chance of more heads than tails. `chance[i][heads]` is that of so many among `i` coins.
    pub fn mostly_heads(p: &[f64]) -> f64 {
        let n = p.len();
        state chance[i in 0..=n][heads in 0..=i]: f64;
        sentinel chance = 0.0;
        base chance[0][0] = 1.0;
        chance[i][heads] = chance[i - 1][heads - 1] * p[i - 1] + chance[i - 1][heads] * (1.0 - p[i - 1]);
        sum(for heads in n / 2 + 1..=n { chance[n][heads] })
    }

    /// J: each turn eats a piece from a random plate, if it has one. `turns[c][b][a]` is the mean number left when `c`
    /// plates have three pieces, `b` two and `a` one.
    pub fn sushi(plates: &[u8]) -> f64 {
        let (n, with) = (plates.len(), |pieces| plates.iter().filter(|&&plate| plate == pieces).count());
        state turns[c in 0..=n][b in 0..=n - c][a in 0..=n - c - b]: f64;
        sentinel turns = 0.0;
        base turns[0][0][0] = 0.0;
        turns[c][b][a] = (n as f64
            + a as f64 * turns[c][b][a - 1]
            + b as f64 * turns[c][b - 1][a + 1]
            + c as f64 * turns[c - 1][b + 1][a]) / (a + b + c) as f64;
        turns[with(3)][with(2)][with(1)]
    }

    /// K: players take turns to remove one of the allowed numbers of stones. `wins[left]` says whether the mover wins.
    pub fn stones(allowed: &[usize], pile: usize) -> bool {
        state wins[left in 0..=pile]: bool;
        wins[left] = any(for &taken in allowed { taken <= left && !wins[left - taken] });
        wins[pile]
    }

    /// M: `ways[i][k]` counts the ways to share `k` sweets among `i` children, each within a limit.
    pub fn candies(limit: &[usize], sweets: usize) -> u32 {
        state ways[i in 0..=limit.len()][k in 0..=sweets]: u32 mod PRIME;
        base ways[0][_] = if k == 0 { 1 } else { 0 };
        ways[i][k] = sum(for given in 0..=min(limit[i - 1], k) { ways[i - 1][k - given] });
        ways[limit.len()][sweets]
    }

    /// N: joining two neighbours costs their total size. `cost[i][j]` is the least to make one of `i..=j`.
    pub fn slimes(size: &[u32]) -> u64 {
        let n = size.len();
        state cost[i in 0..n][j in i..n]: u64;
        base cost[i][i] = 0;
        cost[i][j] = sum(for k in i..=j { size[k] }) + min(for k in i..j { cost[i][k] + cost[k + 1][j] });
        cost[0][n - 1]
    }

    /// O: `ways[set]` counts the ways to pair the first rows off with the columns in `set`, where they suit each other.
    pub fn matchings(suits: &[Vec<bool>]) -> u32 {
        state ways[set in 0..1 << suits.len()]: u32 mod PRIME;
        base ways[0] = 1;
        ways[set] = {
            let row = set.count_ones() as usize - 1;
            sum(for column in bits(set) { if suits[row][column] { ways[set - (1 << column)] } })
        };
        ways[(1 << suits.len()) - 1]
    }

    /// P: `ways[v][black]` counts the colourings of `v`'s subtree in which no two black vertices touch. The root is 0.
    pub fn independent_sets(children: &[Vec<usize>]) -> u32 {
        state ways[v in 0..children.len()][black: bool]: u32 mod PRIME;
        ways[v][true] = product(for child in &children[v] { ways[child][false] });
        ways[v][false] = product(for child in &children[v] { ways[child][false] + ways[child][true] });
        ways[0][false] + ways[0][true]
    }

    /// Q: `best[i]` is the most beauty in a choice of ever taller flowers that ends with flower `i`.
    pub fn flowers(height: &[u32], beauty: &[u32]) -> Option<u64> {
        state best[i in 0..height.len()]: u64;
        best[i] = beauty[i] + max(0, for k in 0..i { if height[k] < height[i] { best[k] } });
        best.max()
    }

    /// R: `count[i][v]` counts the walks of `i` edges that end at `v`.
    pub fn walks(edge: &[Vec<bool>], length: u64) -> u32 {
        let n = edge.len();
        state count[i: u64 in 0..=length][v in 0..n]: u32 mod PRIME;
        base count[0][_] = 1;
        count[i][v] = sum(for u in 0..n { if edge[u][v] { count[i - 1][u] } });
        sum(for v in 0..n { count[length][v] })
    }

    /// S: the numbers from 1 to a limit whose digits add up to a multiple of `d`. `ways[i][rest][tight]` counts the
    /// endings from place `i` on, after digits that leave `rest` and are `tight` if they are the limit's own.
    pub fn digit_sums(limit: &[u8], d: usize) -> u32 {
        state ways[i in 0..=limit.len()][rest in 0..d][tight: bool]: u32 mod PRIME;
        base ways[limit.len()][_][_] = if rest == 0 { 1 } else { 0 };
        ways[i][rest][tight] = sum(for digit in 0..=if tight { limit[i] } else { 9 } {
            ways[i + 1][(rest + digit) % d][tight && digit == limit[i]]
        });
        ways[0][0][true] - 1
    }

    /// T: the permutations that rise and fall as told. `ways[i][j]` counts the orders of places `0..=i` in which `j` are
    /// below the last.
    pub fn permutations(rises: &[bool]) -> u32 {
        let n = rises.len();
        state ways[i in 0..=n][j in 0..=i]: u32 mod PRIME;
        base ways[0][0] = 1;
        ways[i][j] = sum(for k in 0..j { ways[i - 1][k] }) if rises[i - 1];
        ways[i][j] = sum(for k in j..i { ways[i - 1][k] });
        sum(for j in 0..=n { ways[n][j] })
    }

    /// U: each pair in a group scores. `whole[set]` is the score of one group, and `best[set]` that of the best split.
    pub fn grouping(score: &[Vec<i32>]) -> i64 {
        let n = score.len();
        state whole[set in 0..1 << n]: i64;
        whole[set] = sum(for a in bits(set) { for b in bits(set) { if a < b { score[a][b] } } });
        state best[set in 0..1 << n]: i64;
        base best[0] = 0;
        best[set] = max(for group in submasks(set) { whole[group] + best[set - group] });
        best[(1 << n) - 1]
    }

    /// V: for each vertex, the connected sets that hold it. `down[v]` counts those within its subtree, and `up[v]` those
    /// outside. `left[v]` and `right[v]` count the choices under its siblings on either side, since a product over all
    /// its siblings would be quadratic in a star. The root is 0.
    pub fn subtrees(children: &[Vec<usize>], modulus: u32) -> Vec<u32> {
        let n = children.len();
        let (mut parent, mut place) = (vec![0; n], vec![0; n]);
        for (v, below) in children.iter().enumerate() {
            below.iter().enumerate().for_each(|(position, &child)| (parent[child], place[child]) = (v, position));
        }
        let sibling = |v: usize, step| children[parent[v]].get(place[v].wrapping_add_signed(step));
        state down[v in 0..n]: u32 mod modulus;
        state left[v in 1..n]: u32 mod modulus;
        state right[v in 1..n]: u32 mod modulus;
        state up[v in 0..n]: u32 mod modulus;
        down[v] = product(for child in &children[v] { down[child] + 1 });
        left[v] = if let Some(s) = sibling(v, -1) { left[s] * (down[s] + 1) } else { 1 };
        right[v] = if let Some(s) = sibling(v, 1) { right[s] * (down[s] + 1) } else { 1 };
        base up[0] = 1;
        up[v] = 1 + up[parent[v]] * left[v] * right[v];
        (0..n).map(|v| down[v] * up[v]).collect()
    }

    /// W: a span scores if a mark lies in it. `ending[i]` has the first place and the score of those whose last is `i`,
    /// for places from 1. `best[i][j]` is the most from the spans that end by `i`, with the latest mark at `j` or none
    /// at 0. This is quadratic: the contest's size needs each row as a tree that adds to ranges.
    pub fn intervals(ending: &[Vec<(usize, i32)>]) -> i64 {
        let n = ending.len() - 1;
        state best[i in 0..=n][j in 0..=i]: i64;
        base best[0][0] = 0;
        best[i][j] = sum(for &(first, score) in &ending[i] { if first <= j { score } })
            + if j < i { best[i - 1][j] } else { max(for k in 0..i { best[i - 1][k] }) };
        max(for j in 0..=n { best[n][j] })
    }

    /// X: each block has a weight, a load that it bears and a value. In some best tower, weight plus load grows downwards.
    /// `best[i][w]` is the most value in a tower of weight `w` from the first `i` blocks in that order.
    pub fn tower(mut blocks: Vec<(usize, usize, u32)>) -> Option<i64> {
        blocks.sort_by_key(|&(weight, load, _)| weight + load);
        let heaviest = blocks.last().map_or(0, |&(weight, load, _)| weight + load);
        state best[i in 0..=blocks.len()][w in 0..=heaviest]: i64;
        base best[0][_] = if w == 0 { 0 } else { -INF };
        best[i][w] = {
            let (weight, load, value) = blocks[i - 1];
            max(best[i - 1][w], if weight <= w && w <= weight + load { best[i - 1][w - weight] + value })
        };
        best.max()
    }

    /// Y: the routes of H across a vast grid with few walls. `first[i]` counts those to stop `i` that meet no wall
    /// before it: all routes there, less those that first meet an earlier one.
    pub fn sparse_grid_routes(m: usize, n: usize, walls: &[(usize, usize)]) -> u32 {
        let mut stops = [walls, &[(m - 1, n - 1)]].concat();
        stops.sort_unstable();
        state factorial[k in 0..m + n]: u32 mod PRIME;
        state inverse[k in 1..m + n]: u32 mod PRIME;
        state over_factorial[k in 0..m + n]: u32 mod PRIME;
        base factorial[0] = 1;
        factorial[k] = factorial[k - 1] * k;
        base inverse[1] = 1;
        inverse[k] = -(PRIME / k) * inverse[PRIME % k];
        base over_factorial[0] = 1;
        over_factorial[k] = over_factorial[k - 1] * inverse[k];

        state first[i in 0..stops.len()]: u32 mod PRIME;
        first[i] = {
            let (y, x) = stops[i];
            factorial[y + x] * over_factorial[y] * over_factorial[x] - sum(for k in 0..i {
                let (b, a) = stops[k];
                if a <= x { first[k] * factorial[y - b + x - a] * over_factorial[y - b] * over_factorial[x - a] }
            })
        };
        first[stops.len() - 1]
    }

    /// Z: the frog hops any distance, and pays a fee and the square of the change in height.
    pub fn squaring_frog(h: &[i64], fee: i64) -> i64 {
        state cost[i in 0..h.len()]: i64;
        base cost[0] = 0;
        cost[i] = min(for k in 0..i { cost[k] + (h[i] - h[k]) * (h[i] - h[k]) + fee });
        cost[h.len() - 1]
    }
}

//! Programs whose expansions need more than plain loops.

use dp_runtime::prelude::*;
use dp_runtime::{Error, ErrorKind, Signed, Solution};

type Robbery = Solution<u32, usize>;

const P: u64 = 1_000_000_007;

#[derive(Clone, Copy, PartialEq, Debug)]
enum Phase {
    Free,
    Hold,
}

dp! {
    fn jumps(height: &[i64], lo: &[usize], reach: usize) -> (i64, i64, u64) {
        let n = height.len();
        state far[i in 0..n]: i64;
        base far[0] = 0;
        far[i] = min(for k in lo[i]..i { far[k] - height[k] + 2 * height[i] });
        state near[i in 0..n]: i64;
        near[i] = height[i] + max(0, for k in i + 1..min(n, i + reach) { if height[k] % 3 != 0 { near[k] - k } });
        state ways[i in 0..n]: u64 mod P;
        ways[i] = 1 + sum(for k in i.saturating_sub(reach)..i { if 2 * k >= i { ways[k] * (i - k) } });
        (far[n - 1], near[0], ways[n - 1])
    }

    fn increasing(a: &[i64]) -> (usize, u64) {
        state longest[i in 0..a.len()]: u32;
        longest[i] = 1 + max(0, for k in 0..i { if a[k] < a[i] { longest[k] } });
        state count[i in 0..a.len()]: u64 mod P;
        count[i] = 1 if longest[i] == 1;
        count[i] = sum(for k in 0..i { if a[i] > a[k] && longest[k] + 1 == longest[i] { count[k] } });
        (longest.path(longest.argmax().unwrap()).iter().sum(), count[a.len() - 1])
    }

    fn frogs(h: &[i64]) -> (i64, i64, usize) {
        state low[i in 0..h.len()]: i64;
        base low[0] = 0;
        low[i] = min(for k in 0..i { low[k] + (h[i] - h[k]).pow(2) + 500 });
        state high[i in 0..h.len()]: i64;
        high[i] = max(0, for k in 0..i { high[k] / 2 + h[k] * h[i] });
        (low[h.len() - 1], high[h.len() - 1], low.path(h.len() - 1).len())
    }

    fn copies(items: &[(usize, u64, usize)], room: usize) -> u64 {
        state best[i in 0..=items.len()][w in 0..=room]: u64;
        base best[0][_] = 0;
        best[i][w] = {
            let (weight, worth, copies) = items[i - 1];
            max(for k in 0..=copies { if k * weight <= w { best[i - 1][w - k * weight] + k * worth } })
        };
        best[items.len()][room]
    }

    fn splits(below: &[i64], groups: usize) -> (i64, i64) {
        let n = below.len() - 1;
        state merged[i in 0..n][j in i..n]: i64;
        base merged[i][i] = 0;
        merged[i][j] = below[j + 1] - below[i] + min(for k in i..j { merged[i][k] + merged[k + 1][j] });
        state cut[g in 0..=groups][j in 0..=n]: i64;
        base cut[0][_] = if j == 0 { 0 } else { INF };
        cut[g][j] = min(for k in 0..j { cut[g - 1][k] + (below[j] - below[k]).pow(3) });
        (merged[0][n - 1], cut[groups][n])
    }

    fn powers(n: u64) -> (u64, u32, u64, i64) {
        state dice[i: u64 in 0..=n]: u64 mod P;
        sentinel dice = 0;
        base dice[0] = 1;
        dice[i] = 5 + sum(for face in 1..=6 { dice[i - face] });
        fill forward;
        state walks[i: u64 in 0..=n][v in 1..=4]: u32 mod 998_244_353;
        base walks[n][_] = v;
        walks[i][v] = sum(for u in 1..=4 { if u != v { walks[i + 1][u] * u } });
        fill reverse;
        state coins[i: u64 in 0..=n]: u64;
        sentinel coins = INF;
        base coins[0] = 0;
        coins[i] = 1 + min(coins[i - 4], coins[i - 7]);
        fill forward;
        state gain[i: u64 in 0..=n]: i64;
        sentinel gain = 0;
        gain[i] = max(-9, gain[i - 2] + 3, gain[i - 3] - 1);
        (dice[n], walks[0][2], coins[n], gain[n])
    }

    fn projects(p: &[(i64, i64, i64)]) -> i64 {
        state f[i in 0..p.len()]: i64;
        sentinel f = 0;
        f[i] = max(f[i + 1], p[i].2 + f[p.partition_point(|q| q.0 <= p[i].1)]);
        f[0]
    }

    fn depths(n: usize, edges: &[(usize, usize)]) -> (u32, usize) {
        let mut below = vec![vec![]; n];
        for &(v, w) in edges {
            below[v].push(w);
        }
        state depth[v in 0..n]: u32;
        depth[v] = 1 + max(0, for &w in &below[v] { depth[w] });
        (depth[0], depth.path(0).len())
    }

    fn jagged(rows: &[Vec<u32>], change: i32) -> String {
        state t[i in 0..rows.len()][j in 0..rows[i].len()]: u32;
        sentinel t[i][_] = i + 3 if i < 0;
        sentinel t = 0;
        t[i][j] = max(0, change + rows[i][j] + max(t[i - 1][j - 1], t[i - 1][j]));
        t.table().to_string()
    }

    try fn cheapest_walk(toll: &[Vec<u32>]) -> Result<(u32, Vec<(usize, usize)>), Error> {
        let (m, n) = try_shape(toll)?;
        state cost[i in 0..m][j in 0..n]: u32 from INF;
        base cost[0][0] = toll[0][0];
        cost[i][j] = toll[i][j] + min(for (x, y) in around4(i, j, m, n) { cost[x][y] });
        Ok((cost[m - 1][n - 1], cost.path(m - 1, n - 1)))
    }

    fn robberies(money: &[u32]) -> (Vec<Robbery>, u64, Option<Robbery>) {
        state best[i in 0..money.len()]: u32;
        sentinel best = 0;
        best[i] = max(best[i + 1], pick(i, money[i] + best[i + 2]));
        (best.top(0, 12), best.count_best::<u64>(0), best.solution(0))
    }

    #[dp(batch(b, most))]
    fn within(a: &[u8], b: &[u8], most: u8) -> Option<u32> {
        state dist[i in 0..=a.len()][j in 0..=b.len()]: u32 in ..=most;
        base dist[0][_] = j;
        base dist[_][0] = i;
        dist[i][j] = min(dist[i - 1][j - 1] + (a[i - 1] != b[j - 1]) as u32, dist[i - 1][j] + 1, dist[i][j - 1] + 1);
        finite(dist[a.len()][b.len()])
    }

    fn fractions(n: usize) -> (u32, f64) {
        state harmonic[i in 1..=n]: u32 mod P inverse;
        sentinel harmonic = 0;
        harmonic[i] = harmonic[i - 1] + 1 / i;
        state chance[i in 1..=n]: f64;
        sentinel chance = 1;
        chance[i] = chance[i - 1] * i / n + 1 / 2;
        (harmonic[n], chance[n])
    }

    fn trades<S: Signed>(price: &[S], last: Phase) -> (Option<S>, Vec<(usize, Phase)>) {
        state cash[i in 0..price.len()][s: Phase in [Phase::Free, Phase::Hold]]: S;
        sentinel cash = -INF;
        base cash[0][s] = if s == Phase::Free { 0 } else { -price[0] };
        cash[i][Phase::Free] = max(for k in max(0, i - 3)..i { cash[k][Phase::Hold] + price[i] - 1 }, cash[i - 1][s]);
        cash[i][s] = max(cash[i - 1][s], cash[i - 2][Phase::Free] - price[i]);
        (finite(cash[price.len() - 1][last]), cash.path(price.len() - 1, last))
    }

    fn two_bands_and_a_path(a: &[i64], w: usize) -> (i64, usize, Vec<(usize, usize)>) {
        let n = a.len();
        state best[i in 0..=n][j in 0..=n]: i64;
        state gap[i in 0..=n][j in 0..=n]: i64;
        base best[0][_] = -j;
        base best[_][0] = -i;
        base gap[0][_] = -INF;
        gap[i][j] = -INF if i.abs_diff(j) >= w;
        gap[i][j] = max(best[i - 1][j] - 3, gap[i - 1][j] - 1);
        best[i][j] = -INF if j > i + w || i > j + w;
        best[i][j] = max(gap[i][j], best[i][j - 1] - 2, best[i - 1][j - 1] + a[i - 1] % 7 - a[n - j] % 5);
        (best[n][n], best.path(n, n).iter().map(|(i, j)| i ^ j).sum(), best.path(1, n))
    }

    fn cut_off(a: &[i64], b: &[i64], most: u32) -> Vec<Option<u32>> {
        let (m, n) = (a.len(), b.len());
        state dist[i in 0..=m][j in 0..=n]: u32 in ..=most;
        base dist[0][_] = j;
        base dist[_][0] = i;
        dist[i][j] = min(dist[i - 1][j - 1] + u32::from(a[i - 1] != b[j - 1]), dist[i - 1][j] + 1, dist[i][j - 1] + 1);
        vec![finite(dist[m][n]), finite(dist[m][n / 2])]
    }

    fn a_power_beside_a_sentinel(n: u64) -> u64 {
        state t[i: u64 in 0..=n][j in 0..3]: u64;
        sentinel t[_][-1] = 9;
        sentinel t = INF;
        base t[0][_] = j;
        t[i][j] = { let down: u64 = t[i - 1][j + 1] + 2; min(down, t[i - 1][j - 1] + 1) };
        t[n][n % 3]
    }

    fn near_the_diagonal(a: &[i64], b: &[i64], width: usize) -> u32 {
        state dist[i in 0..=a.len()][j in 0..=b.len()]: u32;
        base dist[0][_] = j;
        base dist[_][0] = i;
        dist[i][j] = INF if i.abs_diff(j) > width;
        dist[i][j] = min(dist[i - 1][j - 1] + (a[i - 1] != b[j - 1]) as u32, dist[i - 1][j] + 1, dist[i][j - 1] + 1);
        dist[a.len()][b.len()]
    }

    fn an_unneeded_cell_reads_outside(n: usize) -> u32 {
        state even[i in 0..=2 * n]: u32;
        state odd[i in 0..=2 * n]: u32;
        base even[0] = 0;
        even[i] = odd[i - 1] + 1;
        odd[i] = even[i - 1];
        (1..=2 * n).filter(|i| i % 2 == 0).map(|i| even[i]).sum()
    }

    const fn choose(n: usize, k: usize) -> (u64, Option<u8>) {
        state c[i in 0..=n][j in 0..=i]: u64;
        sentinel c = 0;
        base c[_][0] = 1;
        c[i][j] = c[i - 1][j - 1] + c[i - 1][j];
        state ones[byte: u8 in 0..=255]: u8;
        base ones[0] = 0;
        ones[byte] = min(for shift in 1..3 { ones[byte >> 1] + (byte & 1) + shift - 1 });
        fill forward;
        (c[n][k], ones.argmax())
    }
}

const CHOSEN: (u64, Option<u8>) = choose(30, 12);

fn numbers(count: usize, below: u64) -> Vec<i64> {
    let next = |&x: &u64| Some(x.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407));
    std::iter::successors(Some(count as u64), next).map(|x| ((x >> 33) % below) as i64).take(count).collect()
}

fn totals(of: &[i64], less: i64) -> Vec<i64> {
    (0..=of.len()).map(|end| of[..end].iter().map(|x| x - less).sum()).collect()
}

/// A line for each program, at each of some `sizes`.
pub fn report(sizes: &[usize]) -> Vec<String> {
    let mut lines = Vec::new();
    for &n in sizes {
        let (a, few) = (numbers(n, 1000), numbers(n.min(150), 50));
        let lo: Vec<usize> = (0..n).map(|i| i * a[i] as usize / 1000).collect();
        let rising: Vec<i64> = (0..n).map(|i| i as i64 + a[i] % 4).collect();
        let items: Vec<_> = few.iter().take(3).map(|&x| (x as usize % 4, x as u64 + 1, n / 5)).collect();
        let grid: Vec<Vec<u32>> =
            few.chunks_exact(few.len().isqrt()).map(|row| row.iter().map(|&x| x as u32 % 3 + 1).collect()).collect();
        lines.extend([
            format!("jumps {:?}", jumps(&a, &lo, n / 3 + 1)),
            format!("increasing {:?} {:?}", increasing(&a), increasing(&rising)),
            format!("frogs {:?} {:?}", frogs(&a), frogs(&rising)),
            format!("copies {:?}", copies(&items, 2 * n)),
            format!(
                "splits {:?} {:?}",
                splits(&totals(&few, 0), few.len().min(5)),
                splits(&totals(&few, 20), 1 + few.len() / 30)
            ),
            format!("powers {:?}", powers((n as u64).pow(3) + 20)),
            format!("projects {:?}", projects(&(0..n as i64).map(|i| (i, i + 1, a[i as usize])).collect::<Vec<_>>())),
            format!("depths {:?}", depths(n, &(1..n).map(|v| (v - 1, v)).collect::<Vec<_>>())),
            format!("walk {:?}", cheapest_walk(&grid)),
            format!("robberies {:?}", robberies(&grid.concat()[..few.len().isqrt()])),
            format!("trades {:?} {:?}", trades(&few, Phase::Free), trades(&[1.5, 4.0], Phase::Hold)),
            format!("diagonal {:?}", near_the_diagonal(&a, &a[n.min(2)..], 3)),
            format!("bands {:?} {:?}", two_bands_and_a_path(&a, 4), two_bands_and_a_path(&few, usize::MAX)),
            format!("cut off {:?}", [1, 2, 9].map(|most| cut_off(&a, &a[n.min(2)..], most))),
            format!("sentinel {:?}", a_power_beside_a_sentinel((n as u64).pow(3))),
            format!("unneeded {:?}", an_unneeded_cell_reads_outside(few.len())),
            format!("fractions {:?}", fractions(few.len())),
        ]);
    }
    let ragged = cheapest_walk(&[vec![1], vec![]]).map_err(|error| error.kind() == ErrorKind::Ragged);
    let distances = within_batch(b"kitten", &[b"sitting"; 2], &[2, 3]);
    lines.push(format!("{CHOSEN:?} {ragged:?} {distances:?} {:?}", jagged(&[vec![2], vec![3, 4], vec![6, 5, 7]], -4)));
    lines
}

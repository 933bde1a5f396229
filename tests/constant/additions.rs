//! Arrays, loops over data, the prelude's helpers, lists, bounds and the finer points of arithmetic.

use Phase::{Cool, Free, Hold};
use dp_runtime::prelude::*;

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Phase {
    Free,
    Hold,
    Cool,
}

const fn before(phase: Phase) -> Phase {
    match phase {
        Free => Cool,
        Hold => Free,
        Cool => Hold,
    }
}

both_ways! {
    fn binomials(rows: usize, slope: usize) -> [[u8; 3]; 4] {
        state c[i in 0..rows][j in 0..3 + slope * i]: u8;
        sentinel c = 0;
        base c[_][0] = 1;
        c[i][j] = c[i - 1][j - 1] + c[i - 1][j];
        c.array()
    }

    fn powers(base: u8) -> [u8; 4] {
        state p[i in 1..=4]: u8;
        state unused[i in 0..2]: u8;
        sentinel p = 1;
        p[i] = p[i - 1] * base;
        unused[i] = 255 + i;
        p.array()
    }

    fn coins(coins: &[u8], amount: usize) -> (Option<u32>, u64, usize) {
        state fewest[a in 0..=amount]: u32;
        state ways[a in 0..=amount]: u64;
        sentinel fewest = INF;
        sentinel ways = 0;
        base fewest[0] = 0;
        base ways[0] = 1;
        fewest[a] = 1 + min(for coin in coins { fewest[a - coin] });
        ways[a] = sum(for (step, weight) in [(1, 2), (3, 1)] { weight * ways[a - step] }, for &c in coins.iter() { ways[a - c] });
        let last = argmax(for a in (0..=amount).rev() { pick(a, ways[a] % 2) }, for a in (0..amount).rev() { pick(a, 0) });
        (finite(fewest[amount]), ways[amount], last)
    }

    fn assignment(cost: &[&[u32]]) -> u32 {
        let (n, _) = shape(cost);
        state best[jobs in 0..1 << n]: u32;
        base best[0] = 0;
        best[jobs] = min(for job in bits(jobs) { best[jobs - (1 << job)] + cost[jobs.count_ones() as usize - 1][job] });
        best[(1 << n) - 1]
    }

    fn trading(p: &[u8], last: Phase, k: i32) -> (i64, Option<(usize, Phase)>, u8) {
        state cash[i in 0..p.len()][s: Phase in [Free, Hold, Cool]]: i64;
        sentinel cash[_][s] = if s == Free { 0 } else { -INF };
        cash[i][s] = match s {
            Free => max(for r in &[Free, Cool] { cash[i - 1][r] }),
            Hold => max(cash[i - 1][s], cash[i - 1][before(s)] - p[i]),
            Cool => cash[i - 1][Hold] + p[i],
        };
        fill i up, s up;
        state t[step: (i32, char) in [(1, 'a'), (k, 'a')]][size: u8 in [5, 3]]: u8;
        sentinel t = 7;
        t[step][size] = step.0 + size + if step.0 == 1 { 0 } else { t[(1, 'a')][size - 2] };
        fill forward;
        (cash[p.len() - 1][last], cash.argmax(), t[(2, 'a')][5])
    }

    fn cut_off(a: &[u8], b: &[u8], k: i32) -> Option<u8> {
        state dist[i in 0..=a.len()][j in 0..=b.len()]: u8 in ..=k;
        base dist[0][_] = 100 * j;
        base dist[_][0] = 100 * i;
        dist[i][j] = dist[i - 1][j - 1] if a[i - 1] == b[j - 1];
        dist[i][j] = 100 + min(dist[i - 1][j], dist[i][j - 1], dist[i - 1][j - 1]);
        finite(dist[a.len()][b.len()])
    }

    fn dead_terms(a: &[u8], floor: f32) -> (i8, f32) {
        state t[i in 0..=a.len()]: i8 in i - 3..;
        state f[i in 0..=a.len()]: f32 in floor..;
        base t[0] = 0;
        base f[0] = 1;
        t[i] = max(for k in 0..i { t[k] + 4 / a[k] - 2 });
        f[i] = f[i - 1] + a[i - 1] / 2 - i + (1 << i) * 0.1 + if t[i] == -INF { 0 } else { t[i] };
        (t[a.len()], f[a.len()])
    }

    fn harmonic(n: usize, modulus: u32) -> u32 {
        state h[i in 0..=n]: u32 mod modulus inverse;
        base h[0] = 0;
        h[i] = h[i - 1] + 1 / i;
        h[n]
    }

    fn named_steps(a: &[u8]) -> (u8, usize) {
        state t[i in 0..a.len()]: u8;
        sentinel t = 1;
        t[i] = {
            let lowered = t[i - 1] - a[i];
            if t[i - 1] * 200 > 250 { lowered + 4 } else { max(lowered, 2) }
        };
        state best[i in 0..1]: usize;
        best[i] = argmin(for k in 0..a.len() { pick(k, t[k] - 9) }, pick(99, t[0] + 300));
        (t[a.len() - 1], best[0])
    }

    fn steps(a: &[i8], large: u64) -> (u8, u64) {
        state t[i in 0..a.len()]: u8;
        sentinel t = 100;
        t[i] = min(for k in max(0, i - 2)..=i { at_least(0, t[k - 1] + a[k]) }, t[i - 1] * 300);
        state u[i in 0..2]: u64;
        base u[0] = large;
        u[i] = u[0] * (large / 4) / (large / 2);
        (t[a.len() - 1], u[1])
    }
}

fn lists() -> impl Iterator<Item = Vec<u8>> {
    (0..100).map(|seed| {
        let mut random = fastrand::Rng::with_seed(seed);
        (0..random.usize(0..7)).map(|_| random.u8(0..5)).collect()
    })
}

#[test]
fn arrays() {
    assert_eq!(const { constant::binomials(4, 0) }, [[1, 0, 0], [1, 1, 0], [1, 2, 1], [1, 3, 3]]);
    assert!([(3, 0), (4, 1)].iter().all(|&(rows, slope)| agreed!(binomials(rows, slope)).is_err()));
    assert_eq!(agreed!(powers(3)), Ok([3, 9, 27, 81]));
    assert!(agreed!(powers(4)).unwrap_err().contains("p[4] overflows"));
}

#[test]
fn loops_over_data_and_the_prelude() {
    assert_eq!(const { constant::coins(&[1, 2, 5], 11).0 }, Some(3));
    for list in lists().filter(|list| !list.contains(&0)) {
        (0..9).for_each(|amount| assert!(agreed!(coins(&list, amount)).is_ok()));
    }
    assert_eq!(const { constant::assignment(&[&[9, 2, 7], &[6, 4, 3], &[5, 8, 1]]) }, 9);
    assert!(agreed!(assignment(&[&[1, 2][..], &[3]])).unwrap_err().contains("row 1 has length 1"));
}

#[test]
fn a_function_of_your_own_keeps_its_name() {
    const fn finite(x: u8) -> bool {
        x < 3
    }
    const fn shape<const N: usize>(_: [u8; N]) -> usize {
        N
    }
    const fn bits(x: usize) -> [usize; 2] {
        [x, x]
    }
    dp! {
        const fn own() -> (u8, bool) {
            let n = shape([0; 4]);
            state t[i in 0..n]: u8;
            t[i] = sum(for k in bits(i) { k });
            (t[3], finite(t[2]))
        }
    }
    assert_eq!(const { own() }, (6, false));
}

#[test]
fn listed_dimensions() {
    assert_eq!(const { constant::trading(&[1, 2, 3, 0, 2], Cool, 2) }, (3, Some((4, Cool)), 11));
    for (list, k) in lists().zip((1..4).cycle()) {
        [Free, Hold, Cool].into_iter().for_each(|last| assert_eq!(agreed!(trading(&list, last, k)).is_err(), k == 1));
    }
}

#[test]
fn bounds() {
    assert_eq!(
        const { [constant::cut_off(b"flaw", b"lawn", 200), constant::cut_off(b"flaw", b"lawn", 199)] },
        [Some(200), None]
    );
    for (a, b) in lists().zip(lists().skip(1)) {
        [-1, 0, 100, 254].into_iter().for_each(|k| assert!(agreed!(cut_off(&a, &b, k)).is_ok()));
        [-2.0, 1.0, f32::NAN].into_iter().for_each(|floor| drop(agreed!(dead_terms(&a, floor))));
    }
}

#[test]
fn inverses() {
    // 1 + 1/2 + 1/3 + 1/4 is 25/12.
    assert_eq!(const { constant::harmonic(4, 101) } * 12 % 101, 25);
    (1..12).for_each(|modulus| (0..8).for_each(|n| drop(agreed!(harmonic(n, modulus)))));
}

#[test]
fn only_the_exact_value_must_fit() {
    assert_eq!(const { constant::steps(&[-2, -120, 5], u64::MAX - 3) }, (0, u64::MAX / 2 - 1));
    assert_eq!(agreed!(steps(&[3, 4, -1], 8)), Ok((102, 4)));
    lists().for_each(|list| assert!(agreed!(named_steps(&list)).is_ok()));
}

dp! {
    const fn factorials() -> [u64; 200_001] {
        state f[i in 0..=200_000]: u64 mod 1_000_000_007;
        base f[0] = 1;
        f[i] = f[i - 1] * i;
        f.array()
    }

    #[dp(memory = 4 * (N + 1))]
    const fn triangular<const N: usize>(extra: usize, goal: usize) -> u32 {
        state t[i in 0..=N + extra]: u32;
        sentinel t = 0;
        t[i] = t[i - 1] + i;
        t[goal]
    }

    const fn squares<const N: usize>() -> [u64; N] {
        state t[i in 0..N]: u64;
        t[i] = i * i;
        t.array()
    }
}

#[test]
fn a_long_lookup_table_needs_no_attribute() {
    static FACTORIALS: [u64; 200_001] = factorials();
    assert_eq!(FACTORIALS[200_000], (1..=200_000).fold(1, |product, i| product * i % 1_000_000_007));
    assert_eq!((const { squares::<9000>() }[8999], squares()), (8999 * 8999, [0, 1, 4]));
}

#[test]
fn the_memory_may_use_a_generic() {
    assert_eq!([const { triangular::<20_000>(0, 20_000) }, triangular::<100>(0, 100)], [200_010_000, 5050]);
    assert!(crate::outcome(|| triangular::<100>(1, 0)).unwrap_err().contains("memory limit of 404 bytes"));
}

#[test]
fn a_bound_is_a_whole_number_under_an_alias_too() {
    type Score = i16;
    type Chance = f32;
    dp_runtime::dp! {
        const fn last(start: i16) -> (Score, Chance) {
            state t[i in 0..3]: Score in ..=start + 100 + i;
            base t[0] = start;
            t[i] = t[i - 1] - 1;
            state p[i in 0..3]: Chance in ..=2.0 + 1.0;
            sentinel p = 0.5;
            p[i] = p[i - 1] + 0.5;
            (t[2], p[2])
        }
    }
    assert_eq!(last(32_766), (32_764, 2.0));
}

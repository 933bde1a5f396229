//! Programs in which plain Rust, written carelessly, would differ from the macro.

use dp_runtime::prelude::*;

type Cost = u16;
const PRIME: u32 = 998_244_353;

pub struct Ladder {
    rungs: Vec<u8>,
}

impl Ladder {
    dp! {
        fn climb(&self) -> Cost {
            state cost[i in 0..self.rungs.len()]: Cost;
            sentinel cost = 0;
            cost[i] = self.rungs[i] + min(cost[i - 1], cost[i - 2]);
            cost[self.rungs.len() - 1]
        }
    }
}

/// Like a big integer: not `Copy`, and with operators for several types of literal.
#[derive(Clone, Debug, PartialEq, PartialOrd)]
struct Big(i128);

macro_rules! big_products {
    ($($factor:ty),*) => {$(
        impl std::ops::Mul<$factor> for Big {
            type Output = Big;
            fn mul(self, factor: $factor) -> Big {
                Big(self.0 * factor as i128)
            }
        }
    )*};
}

big_products!(i32, i64, usize);

impl std::ops::Neg for Big {
    type Output = Big;
    fn neg(self) -> Big {
        Big(-self.0)
    }
}

mod inner {
    use dp_runtime::prelude::*;

    dp! {
        pub fn partitions(n: usize) -> u64 {
            state ways[mask in 0..1 << n]: u64;
            base ways[0] = 1;
            ways[mask] = sum(for part in submasks(mask) { if bits(mask).next() == bits(part).next() { ways[mask ^ part] } });
            ways[(1 << n) - 1]
        }
    }
}

dp! {
    fn subscripts_pass_below_zero(a: &[i32], w: usize) -> Vec<i64> {
        let n = a.len();
        state t[i in 0..n - 1]: i64;
        sentinel t[i] = 100 * i if i < 0;
        sentinel t = -1;
        t[i] = t[i - w - 1] + a[i] if i - w >= 0;
        t[i] = t[(i - 3) / 2 - 1] + i - 5;
        (0..n + 2).map(|k| t[k - 2]).collect()
    }

    fn huge_weights(weight: &[usize], capacity: usize) -> u32 {
        state ways[i in 0..=weight.len()][w in 0..=capacity]: u32;
        sentinel ways = 0;
        base ways[0][_] = 1;
        ways[i][w] = ways[i - 1][w] + ways[i - 1][w - weight[i - 1]] + if w + weight[i - 1] <= capacity { 10 } else { 0 };
        ways[weight.len()][capacity]
    }

    fn infinities_absorb(steps: &[i32]) -> Vec<(i32, i64, Option<i64>)> {
        let n = steps.len();
        state near[i in 0..n]: i32;
        state far[i in 0..n]: i64;
        sentinel near = INF;
        near[i] = min(near[i - 2] + steps[i], if steps[i] == 0 { 0 });
        far[i] = -2 * near[i] - 1;
        (0..n).map(|i| (near[i] - 5, far[i] / 2, finite(far[i]))).collect()
    }

    fn residues(n: usize, modulus: u64, a: &[i64]) -> (u32, u32, u64) {
        state fixed[i in 0..=n]: u32 mod PRIME;
        state given[i in 0..=n]: u32 mod modulus;
        state wide[i in 0..=n]: u64 mod (1 << 61) - 1;
        base fixed[0] = -7;
        fixed[i] = fixed[i - 1] * fixed[i - 1] - a[i % a.len()] + (1 << (i + 40)) + i / 2;
        base given[0] = 1;
        given[i] = sum(for k in 0..i { given[k] * fixed[k] }) - fixed[i] % 10;
        base wide[0] = 3;
        wide[i] = -wide[i - 1] * wide[i - 1] + given[i];
        let mut total = fixed[0];
        total += fixed[n];
        (total, given[n], wide[n])
    }

    fn pascal(n: usize, k: usize) -> u64 {
        state choose[i in 0..=n][j in 0..=i]: u64;
        sentinel choose = 0;
        base choose[_][0] = 1;
        choose[i][j] = choose[i - 1][j - 1] + choose[i - 1][j];
        choose[n][k]
    }

    fn band(n: i64, k: i64) -> (u64, Option<(i64, i64)>) {
        state walks[i: i64 in 2..=n][j: i64 in i - k..=i + k]: u64;
        sentinel walks = 0;
        base walks[2][2] = 1;
        walks[i][j] = walks[i - 1][j - 2] + walks[i - 1][j - 1] + walks[i - 1][j];
        let k = 1;
        (walks[n][n + k], walks.argmax())
    }

    fn index_hides_its_bound(n: u8) -> (u32, Option<u32>) {
        state steps[n: u8 in 0..=n][odd: bool]: u32;
        base steps[0][false] = 1;
        base steps[0][true] = 0;
        steps[n][odd] = steps[n - 1][!odd] + n;
        (steps[n][true], steps.min())
    }

    fn order_gives_way(jump: &[i32]) -> Vec<u32> {
        let n = jump.len();
        state hops[i in 0..n]: u32;
        sentinel hops = 0;
        hops[i] = 1 + hops[i - jump[i]];
        (0..n).map(|i| hops[i]).collect()
    }

    fn mutual(n: usize) -> (u64, u64) {
        state full[i in 0..=n]: u64;
        state jagged[k in 1..n]: u64;
        sentinel full = 0;
        sentinel jagged = 0;
        base full[0] = 1;
        full[i] = full[i - 1] + full[i - 2] + 2 * jagged[i - 1];
        jagged[k] = full[k - 1] + jagged[k - 1];
        (full[n], jagged[n - 1])
    }

    fn unfit_keys(coins: &[u32], amount: u32) -> u64 {
        state ways[i in 0..=coins.len()][left: u32]: u64;
        sentinel ways = 0;
        base ways[_][0] = 1;
        ways[i][left] = ways[i - 1][left] + ways[i][left - coins[i - 1]] if i > 0;
        ways[i][left] = 0;
        ways[coins.len()][amount]
    }

    fn longest<T: Clone + PartialOrd>(items: &[T]) -> Option<(usize, Vec<T>)> {
        state chain[i in 0..items.len()]: (usize, Vec<T>);
        chain[i] = {
            let (length, mut before) = max((0, Vec::new()), for k in 0..i { if items[k] < items[i] { chain[k] } });
            before.push(items[i].clone());
            (length + 1, before)
        };
        chain.max()
    }

    fn floats(p: &[f64]) -> (f64, usize) {
        let n = p.len();
        state score[i in 0..n]: f64;
        sentinel score = -INF;
        score[i] = at_least(-1.0, max(for k in 1..=2 { score[i - k] * p[i] })) + sum(for x in &p[..i] { x });
        (score[n - 1], argmin(for i in 0..n { pick(i, score[i]) }))
    }

    fn ways_back(a: &[u32]) -> (Vec<usize>, Vec<char>, Vec<usize>) {
        let n = a.len();
        state taken[i in 0..n]: u32;
        state best[i in 0..n]: u32;
        sentinel best = 0;
        taken[i] = pick('t', best[i - 2] + a[i]);
        best[i] = {
            let skipped = best[i - 1];
            max(pick('s', skipped), taken[i])
        };
        (best.path(n - 1), best.picks(n - 1), best.path(n))
    }

    fn reachable(words: &[&str], text: &str) -> (bool, Vec<usize>) {
        let n = text.len();
        state splits[i in 0..=n]: bool;
        base splits[n] = true;
        splits[i] = any(for word in words { text[i..].starts_with(word) && splits[i + word.len()] });
        (splits[0] && all(for i in 0..1 { splits[i] }), splits.path(0))
    }

    fn borrowed_keys_and_cells<'w>(words: &[&'w str], text: &str) -> (u32, &'w str) {
        state splits[rest: &str]: u32;
        state first[i in 0..words.len()]: &str;
        sentinel first = "~";
        splits[rest] = 1 if rest.is_empty();
        splits[rest] = sum(for word in words { if let Some(after) = rest.strip_prefix(word) { splits[after] } });
        first[i] = min(first[i - 1], words[i]);
        (splits[text], first[words.len() - 1])
    }

    fn any_number<T: Copy + Default + std::ops::Add<Output = T>>(one: T, n: usize) -> (T, T) {
        state ways[i in 0..=n]: T;
        base ways[1] = one;
        ways[i] = sum(for k in 0..i { ways[k] });
        let at = |i| ways[i];
        (at(0), at(n))
    }

    fn big_with_literals(n: usize) -> (Big, Vec<usize>) {
        state t[i in 0..=n]: Big;
        base t[0] = Big(1);
        t[i] = -(t[i - 1] * 2) if t[i - 1] * 2 * i > t[0];
        t[i] = { let tripled = t[i - 1] * -3; min(tripled, t[i / 2] * 50) };
        (t[n], t.path(n))
    }

    fn counted(n: usize) -> u32 {
        state ways[i in 0..=n]: u32 mod PRIME;
        sentinel ways = -1;
        ways[i] = ways[i - 1] + ways[i - 2] + ways[i - 3] + ways[i - 4] - 7;
        ways[n]
    }

    fn a_read_only_steers(n: usize) -> Vec<usize> {
        state t[i in 0..=n]: i64;
        sentinel t = 0;
        base t[0] = 0;
        t[i] = {
            let before = t[i - 1];
            let next = before + 1;
            max(pick(i, if next < 100 { t[i - 1] + 1 } else { 0 }), pick(0, 0))
        };
        t.picks(n)
    }

    fn rows_start_at_their_index(n: usize) -> (u32, u32) {
        state t[i in 0..n][j in i..n]: u32;
        sentinel t = 1;
        t[i][j] = t[i - 1][j] + t[i][j - 1] % 7;
        (t[n - 1][n - 1], t[20][22])
    }

    fn ways_through_variables(coins: &[usize], n: usize) -> (Vec<usize>, Vec<usize>, Vec<usize>) {
        state fewest[i in 0..=n]: Option<u32>;
        sentinel fewest = None;
        base fewest[0] = Some(0);
        fewest[i] = {
            let mut best: Option<u32> = None;
            for &coin in coins {
                if let Some(before) = fewest[i - coin] {
                    best = if best.is_none_or(|best| before < best) { Some(before + 1) } else { best };
                }
            }
            best
        };
        state lines[i in 0..=n]: u32;
        base lines[0] = 0;
        lines[i] = {
            let mut width = 0_usize;
            min(for k in (0..i).rev() { width += coins[k % 2]; lines[k] + width.abs_diff(11) })
        };
        state label[i in 0..=n]: u32;
        base label[0] = 0;
        label[i] = 1 + argmax(for k in 0..i { pick(label[k], k * 5 % 7) });
        (fewest.path(n), lines.path(n), label.path(n))
    }

    fn vast_modulus(modulus: u128) -> u128 {
        state t[i in 0..=9]: u128 mod modulus;
        base t[0] = 3;
        t[i] = t[i - 1] * t[i - 1] + t[i - 1] + t[i - 1] - i;
        t[9]
    }

    fn a_corner_comes_before_its_column(text: &[u8], pattern: &[u8]) -> bool {
        state fits[i in 0..=text.len()][j in 0..=pattern.len()]: bool;
        base fits[0][0] = true;
        base fits[_][0] = false;
        base fits[0][j] = fits[0][j - 1] && pattern[j - 1] == b'*';
        fits[i][j] = fits[i][j - 1] || fits[i - 1][j] if pattern[j - 1] == b'*';
        fits[i][j] = fits[i - 1][j - 1] && pattern[j - 1] == text[i - 1];
        fits[text.len()][pattern.len()]
    }

    fn the_widest_infinity_is_large(n: usize) -> u128 {
        state t[i in 0..=n]: u128;
        sentinel t = INF;
        t[i] = if t[i - 2] > i + 5 { 1 } else { t[i - 1] + 2 };
        t[n]
    }

    fn a_list_serves_a_table_that_is_filled_first(odd: u8) -> u32 {
        state late[s: u8 in [2, odd]]: u32;
        state early[s: u8 in [2, odd]]: u32;
        late[s] = early[s] * s;
        early[s] = s + 1;
        late[odd]
    }

    fn an_infinity_is_within_itself(n: usize) -> Vec<i32> {
        state t[i in 0..=n]: i32 in ..=t[i - 1] + 3;
        sentinel t = 0;
        t[i] = if i % 3 == 0 { 2 } else { -INF };
        t.table().into_values()
    }

    fn columns_first(a: &[u8], min: u8) -> u32 {
        let n = a.len();
        state least[i in 0..n][j in i..n]: u32;
        base least[i][i] = a[i];
        least[i][j] = min(for k in i..j { least[i][k] + least[k + 1][j] }) + min + a[i..=j].iter().map(|&x| u32::from(x)).sum();
        fill j up, i down;
        least[0][n - 1]
    }
}

/// A line for each program.
pub fn report() -> Vec<String> {
    macro_rules! lines {
        ($($call:expr,)*) => { vec![$(format!("{} = {:?}", stringify!($call).replace(char::is_whitespace, ""), $call)),*] };
    }
    lines![
        Ladder { rungs: vec![200, 250, 100, 255, 255] }.climb(),
        Ladder { rungs: vec![] }.climb(),
        inner::partitions(5),
        subscripts_pass_below_zero(&[3, -1, 4, 1, -5, 9], 2),
        subscripts_pass_below_zero(&[], 0),
        huge_weights(&[1, usize::MAX, 2], 4),
        infinities_absorb(&[-1, 0, -3, -4, 5]),
        residues(9, 1 << 32, &[i64::MIN, 5, -9]),
        residues(3, 1, &[1]),
        pascal(10, 4),
        pascal(3, 7),
        band(9, 2),
        index_hides_its_bound(255),
        order_gives_way(&[1, -2, 1, 3, 2]),
        mutual(7),
        unfit_keys(&[1, 2, 5], 11),
        longest(&["b", "a", "d", "c", "e"]),
        floats(&[0.5, 0.25, 2.0, 0.125]),
        ways_back(&[2, 7, 9, 3, 1]),
        reachable(&["a", "ab", "bc"], "abcab"),
        borrowed_keys_and_cells(&["b", "ab", "a"], "abab"),
        any_number(0.5, 6),
        big_with_literals(9),
        counted(60),
        a_read_only_steers(3),
        rows_start_at_their_index(25),
        ways_through_variables(&[3, 5], 19),
        vast_modulus((1 << 126) + 77),
        a_corner_comes_before_its_column(b"abcd", b"a*d"),
        the_widest_infinity_is_large(5),
        a_list_serves_a_table_that_is_filled_first(7),
        an_infinity_is_within_itself(5),
        columns_first(&[200, 100, 250, 7], 3),
    ]
}

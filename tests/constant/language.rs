//! Ranges, sentinels, reducers and methods.

both_ways! {
    fn trading(prices: &[u8]) -> i32 {
        state cash[day in 0..=prices.len()][holding: bool]: i32;
        base cash[0][false] = 0;
        base cash[0][true] = -INF;
        cash[day][holding] = max(
            cash[day - 1][holding],
            cash[day - 1][!holding] + if holding { -prices[day - 1] } else { prices[day - 1] - 2 },
        );
        cash[prices.len()][false]
    }

    fn subset_sum(items: &[u8], total: usize) -> bool {
        state can[i in 0..=items.len()][t in 0..=total]: bool;
        can[0][_] = t == 0;
        can[i][t] = any(can[i - 1][t], all(t >= items[i - 1], can[i - 1][t - items[i - 1]]));
        can[items.len()][total]
    }

    fn rising(a: &[u8]) -> (Option<u8>, Option<usize>, Option<usize>) {
        state len[i in 0..a.len()]: u8;
        len[i] = 1 + max(0, for j in 0..i {
            match a[j] {
                0 => continue,
                9 => break,
                earlier if earlier < a[i] => pick(j, len[j]),
                _ => (),
            }
        });
        (len.max(), len.argmax(), len.argmin())
    }

    fn band(a: &[u8], k: i32) -> (Option<(usize, i32, u8)>, Option<i64>) {
        state t[i in 0..a.len()][d: i32 in i - k..=i + a[i] % 3][e: u8 in 0..d % 2 + 2]: i64;
        sentinel t[i][d][_] = i - d + k if d < 0;
        sentinel t = a.len();
        t[i][d][e] = {
            let (a, k) = (a[i], 2);
            t[i - 1][d - k][e] - t[i][d - 1][0] % 5 + at_most(4, a)
        };
        (t.argmax(), t.min())
    }

    fn two_systems(a: &[u8]) -> (usize, u32) {
        let n = a.len();
        state even[i in 0..=n]: u32 mod 7;
        state odd[i in 0..n + 2]: u32 mod 11;
        sentinel even = -1;
        sentinel odd = 1 << 40;
        even[i] = odd[i - 1] * 3 + even[i - 2] % 4;
        odd[i] = even[i - 1] - odd[i - 1] + i / 2;
        let scale = 3;
        state mixed[i in 0..n]: u16;
        sentinel mixed = odd[n] * scale;
        mixed[i] = mixed[i + 1] + argmin(for k in 0..=i { pick(a[k], odd[k]) });
        let scale = 100;
        (argmax(pick(n, 0), for i in 0..=n { pick(i, even[i]) }), sum(odd[0], mixed[0], mixed[n] + scale))
    }

    fn columns_first(n: usize) -> u64 {
        state t[i in 0..n][j in 0..=i]: u64;
        sentinel t = 1;
        t[i][j] = t[i + 1][j] + t[i][j - 1];
        fill j up, i down;
        t[n - 1][n - 1]
    }

    /// Shifts may be negative, so the inferred order may fail.
    fn shifted(shifts: &[i8], goal: usize) -> u32 {
        state t[i in 0..shifts.len()]: u32;
        sentinel t = 0;
        t[i] = t[i - shifts[i]] + i;
        t[goal]
    }

    #[dp(require(rolling))]
    fn shifted_in_rows(shifts: &[i8], goal: usize) -> u32 {
        state t[row in 0..5][i in 0..shifts.len()]: u32;
        sentinel t = 1;
        t[row][i] = t[row - 1][i] + t[row][i - shifts[i]];
        t[4][goal]
    }
}

fn lists() -> impl Iterator<Item = Vec<u8>> {
    (0..200).map(|seed| {
        let mut random = fastrand::Rng::with_seed(seed);
        (0..random.usize(0..8)).map(|_| random.u8(0..10)).collect()
    })
}

#[test]
fn bool_dimensions_and_cells() {
    for list in lists() {
        assert!(agreed!(trading(&list)).is_ok());
        let sum_of = |chosen: u32| dp_runtime::prelude::bits(chosen).map(|i| usize::from(list[i])).sum::<usize>();
        assert_eq!(agreed!(subset_sum(&list, 13)), Ok((0..1 << list.len()).any(|chosen| sum_of(chosen) == 13)));
    }
}

#[test]
fn jumps_in_reducers_and_questions_about_a_table() {
    lists().for_each(|list| assert!(agreed!(rising(&list)).is_ok()));
    assert_eq!(const { constant::rising(&[3, 1, 4, 1, 5, 2, 6, 6]) }, (Some(4), Some(6), Some(0)));
}

#[test]
fn jagged_ranges_and_sentinels_whose_variables_are_shadowed() {
    lists().for_each(|list| (0..4).for_each(|k| assert!(agreed!(band(&list, k)).is_ok())));
    (0..9).for_each(|n| assert!(agreed!(columns_first(n)).is_ok()));
}

#[test]
fn several_tables_and_systems() {
    lists().for_each(|list| assert!(agreed!(two_systems(&list)).is_ok()));
}

#[test]
fn an_inferred_order_gives_way() {
    let (mut values, mut cycles) = (0, 0);
    // Only the ordinary function lists a cycle.
    let cause = |outcome: Result<u32, String>| outcome.map_err(|message| message.contains("needs itself"));
    for list in lists() {
        let shifts: Vec<i8> = list.iter().map(|&shift| shift as i8 - 4).collect();
        for goal in 0..shifts.len() {
            let found = cause(crate::outcome(|| constant::shifted(&shifts, goal)));
            assert_eq!(found, cause(crate::outcome(|| ordinary::shifted(&shifts, goal))), "{shifts:?}");
            *(if found.is_ok() { &mut values } else { &mut cycles }) += 1;
            let found = cause(crate::outcome(|| constant::shifted_in_rows(&shifts, goal)));
            assert_eq!(found, cause(crate::outcome(|| ordinary::shifted_in_rows(&shifts, goal))), "{shifts:?}");
        }
    }
    assert!(values > 100 && cycles > 100);
}

//! Section 8: paths and picks.

use crate::{lists, subsets};
use dp_runtime::prelude::*;

dp! {
    /// The labels on a way that never branches, and those that it must give.
    fn labels_in_order(steps: &[u8]) -> [Vec<String>; 2] {
        let n = steps.len();
        state t[i in 0..=n]: u32;
        base t[n] = 0;
        t[i] = match steps[i] {
            0 => pick(format!("before {i}"), 1) + t[i + 1],
            1 => t[i + 1] + pick(format!("after {i}"), 1),
            2 => {
                let rest = t[i + 1];
                max(rest, rest + pick(format!("after {i}"), 1), pick(format!("lost {i}"), rest + 1))
            }
            _ => min(t[i + 1] + 1, t[i + 1]),
        };
        let after = (0..n).rev().filter(|&i| matches!(steps[i], 1 | 2)).map(|i| format!("after {i}"));
        [t.picks(0), (0..n).filter(|&i| steps[i] == 0).map(|i| format!("before {i}")).chain(after).collect()]
    }
}

#[test]
fn a_label_comes_before_or_after_those_of_the_read_beside_it() {
    for code in 0..256_u32 {
        let [found, expected] = labels_in_order(&[0, 2, 4, 6].map(|shift| (code >> shift & 3) as u8));
        assert_eq!(found, expected);
    }
}

#[test]
fn a_path_goes_on_through_a_clamp() {
    every_fill! {
        fn route(d: &[[i32; 3]]) -> Vec<((usize, usize), i32)> {
            let (m, n) = shape(d);
            state need[i in 0..m][j in 0..n]: i32;
            sentinel need[m][n - 1] = 1;
            sentinel need = INF;
            need[i][j] = at_least(1, min(need[i + 1][j], need[i][j + 1]) - d[i][j]);
            fill reverse;
            need.path(0, 0).into_iter().map(|(i, j)| ((i, j), need[i][j])).collect()
        }
    }
    let expected = [((0, 0), 7), ((0, 1), 5), ((0, 2), 2), ((1, 2), 5), ((2, 2), 6)];
    assert_eq!(route(&[[-2, -3, 3], [-5, -10, 1], [10, 30, -5]]), expected);
}

#[test]
fn a_path_ends_where_a_candidate_that_reads_nothing_wins() {
    every_fill! {
        fn run(a: &[i32], end: i64) -> Vec<usize> {
            state run[i in 0..a.len()]: i32;
            sentinel run = 0;
            run[i] = max(0, run[i - 1]) + a[i];
            fill forward;
            run.path(end - 1)
        }
    }
    let a = [-2, 1, -3, 4, -1, 2, 1, -5, 4];
    assert_eq!(run(&a, 7), [6, 5, 4, 3]);
    assert_eq!((run(&a, 0), run(&a, 99)), (vec![], vec![]), "a sentinel's path is empty");
}

#[test]
fn a_path_is_depth_first_left_to_right_with_each_cell_once() {
    every_fill! {
        fn visited(n: usize) -> (Vec<usize>, Vec<usize>) {
            state f[i in 0..=n]: u32;
            base f[i] = pick(i, 1) if i < 2;
            f[i] = pick(i, f[i - 2] + f[i - 1]);
            fill forward;
            (f.path(n), f.picks(n))
        }
    }
    assert_eq!(visited(4), (vec![4, 2, 0, 1, 3], vec![4, 2, 0, 1, 3, 1, 2, 0, 1]));
}

#[test]
fn a_path_follows_what_flows_into_the_value_and_nothing_else() {
    every_fill! {
        fn sources(form: usize) -> Vec<usize> {
            state t[i in 0..25]: usize;
            base t[i] = i if i < 10;
            t[10] = t[1] if t[2] > 0;
            t[11] = if t[1] > 0 { t[2] } else { t[3] };
            t[12] = t[t[3]  + 1];
            t[13] = { let (unused, used) = (1, t[2]); let tested = t[3]; if tested > unused { used } else { 0 } };
            t[14] = { let late = t[1]; t[2] + late };
            t[15] = t[3].pow(2) + (t[1] as u8) as usize + usize::max(t[4], 0);
            t[16] = { let mut total = 0; for k in 1..3 { total += t[k]; } total };
            t[17] = match t[1] { 0 => t[2], _ => t[3] };
            t[18] = match t[1] { 0 => 0, other => other };
            t[19] = { let best = min(t[5], t[4]); best + 1 };
            t[20] = { let mut kept = t[1]; if kept > 0 { kept = t[2]; } kept };
            t[21] = sum(for k in 0..t[2] { t[k + 5] });
            t[22] = t[1].max(t[2]) + [7, 8][t[0]];
            t[23] = at_most(t[1], t[2]);
            t[24] = sum(for cell in [t[3], t[1]] { cell });
            fill forward;
            t.path(form + 10)[1..].to_vec()
        }
    }
    let expected: [&[usize]; 15] =
        [&[1], &[2], &[4], &[2], &[2, 1], &[3, 1, 4], &[1, 2], &[3], &[1], &[4], &[2], &[5, 6], &[2], &[1, 2], &[3, 1]];
    for (form, expected) in expected.into_iter().enumerate() {
        assert_eq!(sources(form), expected, "form {form}");
    }
}

#[test]
fn each_name_in_a_pattern_carries_only_its_own_element() {
    every_fill! {
        fn sources(form: usize) -> Vec<usize> {
            state t[i in 0..9]: usize;
            base t[i] = i if i < 4;
            t[4] = { let (high, low) = (t[2], t[1]); min(high, low) };
            t[5] = { let cell = t[3]; let [_, kept]: [usize; 2] = [t[1], cell]; kept };
            t[6] = match (t[1], t[2]) { (0, other) => other, (first, 2) => first, both => both.0 };
            t[7] = match (t[1], t[3]) { (first, 2) => first, both => both.0 + both.1 };
            t[8] = if let (Some(less), _) = (t[2].checked_sub(1), t[3]) { less } else { 0 };
            fill forward;
            t.path(form + 4)[1..].to_vec()
        }
    }
    assert_eq!([0, 1, 2, 3, 4].map(sources), [&[1][..], &[3], &[1], &[1, 3], &[2]]);
}

#[test]
fn loops_and_assertions_in_a_rule_add_only_what_flows() {
    every_fill! {
        fn sources(form: usize) -> Vec<usize> {
            state t[i in 0..8]: usize;
            base t[i] = i if i < 4;
            t[4] = { let mut k = 3; 'down: while t[k] > 0 { k -= 1; if k == 1 { break 'down; } } t[k] };
            t[5] = { let mut last = 0; let mut k = 3; while let Some(less) = t[k].checked_sub(2) { last = less; k -= 1; } last };
            t[6] = { let checked = t[3]; assert!(t[2] < checked); t[1] };
            t[7] = { let mut best = INF; for k in 1..4 { best = min(best, 9 - t[k]); } best };
            fill forward;
            t.path(form + 4)[1..].to_vec()
        }
    }
    assert_eq!([0, 1, 2, 3].map(sources), [[1], [2], [1], [3]]);
}

#[test]
fn a_path_follows_the_deciding_candidate_of_any() {
    every_fill! {
        fn cuts(text: &str, words: &[&str]) -> (Vec<usize>, Vec<String>) {
            let n = text.len();
            state splits[i in 0..=n]: bool;
            base splits[n] = true;
            splits[i] = any(for word in words { if text[i..].starts_with(word) { pick(word.to_string(), splits[i + word.len()]) } });
            fill reverse;
            (splits.path(0), splits.picks(0))
        }
    }
    assert_eq!(cuts("catsdog", &["cat", "dog", "cats"]), (vec![0, 4, 7], vec!["cats".into(), "dog".into()]));
    assert_eq!(cuts("catsup", &["cat", "cats"]), (vec![0], vec![]));
}

#[test]
fn picks_replay_to_the_optimum() {
    every_fill! {
        fn packed(weight: &[i64], capacity: i64) -> Vec<usize> {
            let n = weight.len();
            state best[i in 0..=n][w in 0..=capacity]: i64;
            base best[0][_] = 0;
            best[i][w] = max(
                best[i - 1][w],
                if w >= weight[i - 1] { pick(i - 1, best[i - 1][w - weight[i - 1]] + weight[i - 1] * weight[i - 1]) },
            );
            fill forward;
            best.picks(n, capacity)
        }
    }
    let worth = |chosen: &[i64]| (chosen.iter().sum::<i64>() <= 15).then(|| chosen.iter().map(|x| x * x).sum::<i64>());
    for weight in lists(7, 1..=9) {
        let items = packed(&weight, 15);
        assert!(items.is_sorted_by(|later, earlier| later > earlier));
        let chosen: Vec<i64> = items.iter().map(|&item| weight[item]).collect();
        assert_eq!(worth(&chosen), subsets(&weight).filter_map(|other| worth(&other)).max());
    }
}

#[test]
fn picks_come_outer_before_inner() {
    every_fill! {
        fn splits(p: &[u64]) -> Vec<(usize, usize, usize)> {
            let n = p.len() - 1;
            state cost[i in 0..n][j in i..n]: u64;
            base cost[i][i] = 0;
            cost[i][j] = min(for k in i..j { pick((i, k, j), cost[i][k] + cost[k + 1][j] + p[i] * p[k + 1] * p[j + 1]) });
            fill i down, j up;
            cost.picks(0, n - 1)
        }
    }
    assert_eq!(splits(&[30, 35, 15, 5, 10, 20, 25]), [(0, 2, 5), (0, 0, 2), (1, 1, 2), (3, 4, 5), (3, 3, 4)]);
}

#[test]
fn a_way_passes_through_other_tables_and_systems() {
    every_fill! {
        fn alternate(n: usize) -> (Vec<usize>, String, String) {
            state even[i in 0..=n]: u32;
            state odd[i in 0..=n]: u32;
            base even[0] = pick('.', 0);
            even[i] = pick('e', odd[i - 1] + 1);
            odd[i] = pick('o', pick('!', even[i - 1]));
            fill forward;
            let last = n;
            state total[k: u8]: u32;
            total[k] = pick('t', even[last] + k);
            (even.path(n), even.picks(n).into_iter().collect(), total.picks(7).into_iter().collect())
        }
    }
    assert_eq!(alternate(4), (vec![4, 2, 0], "eo!eo!.".into(), "teo!eo!.".into()));
}

#[test]
fn unrelated_tables_may_have_labels_of_different_types() {
    dp! {
        fn labels() -> (Vec<char>, Vec<&'static str>, Vec<usize>) {
            state letters[i in 0..2]: u8;
            state words[i in 0..2]: u8;
            state mixed[i in 0..2]: u8;
            letters[i] = pick('a', 1);
            words[i] = pick("word", 1) if letters[i] > 0;
            mixed[i] = letters[i] + words[i] + pick(0.5, 1);
            (letters.picks(1), words.picks(1), mixed.path(1))
        }
    }
    assert_eq!(labels(), (vec!['a'], vec!["word"], vec![1]));
}

#[test]
fn a_hashed_table_has_paths() {
    dp! {
        fn suffixes(word: &str) -> Vec<(String, bool)> {
            state len[rest: String][odd: bool]: usize;
            len[rest][odd] = 0 if rest.is_empty();
            len[rest][odd] = 1 + len[rest[1..].to_string()][!odd];
            len.path(word.to_string(), false)
        }
    }
    assert_eq!(suffixes("ab"), [("ab".into(), false), ("b".into(), true), (String::new(), false)]);
}

#[test]
fn ties_go_to_the_first_candidate_in_every_fill() {
    every_fill! {
        fn corner(n: usize) -> Vec<(usize, usize)> {
            state cost[i in 0..n][j in 0..n]: u32;
            base cost[0][0] = 0;
            sentinel cost = INF;
            cost[i][j] = 1 + min(cost[i][j - 1], cost[i - 1][j]);
            fill forward;
            cost.path(n - 1, n - 1)
        }
    }
    let along_then_up = (0..70).rev().map(|j| (69, j)).chain((0..69).rev().map(|i| (i, 0)));
    assert_eq!(corner(70), along_then_up.collect::<Vec<_>>());
}

#[test]
fn a_pick_says_that_a_path_may_end_at_a_floor() {
    every_fill! {
        fn floored(a: &[i32]) -> (Vec<usize>, Vec<&'static str>) {
            state t[i in 0..a.len()]: i32;
            sentinel t = 0;
            t[i] = max(pick("floor", 0), min(t[i - 1], t[i - 2] + 9) + a[i]);
            fill forward;
            (t.path(a.len() - 1), t.picks(a.len() - 1))
        }
    }
    assert_eq!(floored(&[1, -5, 2, 2]), (vec![3, 2, 1], vec!["floor"]));
}

#[test]
fn a_rule_on_a_way_may_ask_for_a_way_through_the_same_table() {
    dp! {
        fn labels(n: usize) -> Vec<usize> {
            state halves[i in 0..=n]: usize;
            base halves[0] = 0;
            halves[i] = pick(i, 1 + halves[i / 2]);
            fill forward;
            state total[i in 0..=n]: usize;
            base total[0] = 0;
            total[i] = halves[i] + halves.path(n - i).len() + halves.picks(i / 2).len() + total[i - 1];
            total.picks(n)
        }
    }
    let halvings = |from: usize| std::iter::successors(Some(from), |i| Some(i / 2)).take_while(|&i| i > 0);
    assert_eq!(labels(9), (1..=9).rev().flat_map(halvings).collect::<Vec<_>>());
}

#[test]
fn a_winner_may_stand_anywhere_in_a_wide_reducer() {
    every_fill! {
        fn ends(width: usize, first: usize, second: usize) -> Vec<usize> {
            state t[i in 0..=width]: usize;
            base t[i] = 0 if i < width;
            t[i] = min(for k in 0..i { t[k] + k.abs_diff(first) }) + min(for k in 0..i { t[k] + k.abs_diff(second) });
            fill forward;
            t.path(width)
        }
    }
    for first in 0..300 {
        assert_eq!(ends(300, first, 299 - first), [300, first, 299 - first]);
        assert_eq!(ends(300, first, first), [300, first]);
    }
}

#[test]
fn losing_candidates_cost_a_path_no_memory() {
    dp! {
        #[dp(memory = 600_000)]
        fn states(n: usize) -> Vec<usize> {
            state cost[t in 0..n][s in 0..64]: u32;
            base cost[0][_] = 0;
            cost[t][s] = min(for r in 0..64_usize { cost[t - 1][r] + r.abs_diff(t % 64) });
            cost.path(n - 1, 0).into_iter().map(|(_, s)| s).collect()
        }
    }
    assert_eq!(states(1000), [0].into_iter().chain((1..1000).rev().map(|t| t % 64)).collect::<Vec<_>>());
}

#[test]
fn the_first_of_equal_rounds_wins_among_loops_and_lone_candidates() {
    every_fill! {
        fn source(a: &[i64], lone: i64) -> (Vec<usize>, Vec<usize>) {
            let n = a.len();
            state t[i in 0..=n + 1]: i64;
            base t[i] = if a[i] == 3 { INF } else { a[i] } if i < n;
            base t[n] = lone;
            t[i] = min(
                for k in 0..n / 2 { if k % 5 != 0 { pick(k, t[k]) } },
                if lone < 3 { pick(n, t[n]) },
                for k in n / 2..i - 1 { let cell = t[k]; pick(k, cell) },
            );
            fill forward;
            (t.path(n + 1), t.picks(n + 1))
        }
    }
    let mut random = fastrand::Rng::with_seed(5);
    for _ in 0..500 {
        let (least, n) = (random.i64(0..=3), random.usize(1..40));
        let (a, lone): (Vec<i64>, _) = ((0..n).map(|_| random.i64(least..=3)).collect(), random.i64(least..=3));
        let order = (0..n / 2).filter(|k| k % 5 != 0).chain((lone < 3).then_some(n)).chain(n / 2..n);
        let winner = order.min_by_key(|&k| a.get(k).unwrap_or(&lone)).unwrap();
        assert_eq!(source(&a, lone), (vec![n + 1, winner], vec![winner]), "{a:?} {lone}");
    }
}

#[test]
fn a_round_may_give_a_variable_its_first_value() {
    every_fill! {
        fn hops(n: usize) -> Vec<usize> {
            state t[i in 0..n]: u32;
            base t[0] = 0;
            t[i] = {
                let mut from;
                1 + min(for back in [1, 2] {
                    from = i.saturating_sub(back);
                    t[from]
                })
            };
            fill forward;
            t.path(n - 1)
        }
    }
    assert_eq!(hops(7), [6, 4, 2, 0]);
}

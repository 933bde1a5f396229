//! `solution`, its `fold`, and `choices`, which take any rule.

use dp_runtime::Solution;
use dp_runtime::prelude::*;

fn drawn<T>(solution: &Solution<T, char>) -> String {
    let draw = |label: &char, children: Vec<String>| match children.is_empty() {
        true => label.to_string(),
        false => format!("{label}({})", children.join(" ")),
    };
    solution.fold(draw).join(" ")
}

#[test]
fn the_children_of_a_pick_are_those_directly_within_its_value() {
    every_fill! {
        fn tree() -> Vec<String> {
            state t[i in 0..3]: i32;
            base t[0] = pick('a', 1) + pick('b', pick('c', 1));
            t[1] = { let held = t[0]; pick('d', held + pick('e', 0)) + pick('f', 0) };
            t[2] = max(pick('g', t[1] + t[0]), pick('h', 0));
            fill forward;
            t.solution(2).iter().chain(&t.top(2, 5)).map(drawn).collect()
        }
    }
    let best = "g(d(a b(c) e) f a b(c))";
    assert_eq!(tree(), [best, best, "h"]);
}

#[test]
fn solution_takes_any_rule_that_picks_takes() {
    type Lead = (i32, String);
    dp! {
        fn game(piles: &[i32]) -> (Option<Solution<Lead, usize>>, Vec<usize>) {
            state lead[i in 0..piles.len()]: (i32, String);
            sentinel lead = (0, String::new());
            lead[i] = max(for take in 1..=2 { pick(take, (piles[i] * take as i32 - lead[i + take].0, take.to_string())) });
            (lead.solution(0), lead.picks(0))
        }

        fn circling(to: usize) -> Option<(u32, Vec<usize>)> {
            state dist[v in 0..4]: u32 from INF;
            base dist[0] = 0;
            dist[v] = min(for u in 0..3 { if u + v == 3 || u + v == 1 { if v < 3 { pick(u, dist[u] + 2) } } });
            dist.solution(to).map(|way| (way.value, way.picks))
        }
    }
    let (solution, picks) = game(&[1, 1, 5]);
    assert_eq!(solution.map(|it| (it.value, it.picks)), Some(((-1, "1".into()), picks)));
    assert_eq!([circling(2), circling(3)], [Some((4, vec![1, 0])), None]);
}

#[test]
fn choices_hold_the_first_label_of_each_cells_own_rule() {
    every_fill! {
        fn policy(coins: &[usize]) -> Vec<Option<usize>> {
            state fewest[a in 0..=6][used in 0..2]: u32;
            base fewest[0][_] = 0;
            sentinel fewest = INF;
            fewest[a][1] = fewest[a][0];
            fewest[a][0] = min(for &coin in coins { pick(coin, pick(9, fewest[a - coin][0]) + 1) });
            fill used up, a up;
            let choices = fewest.choices();
            assert_eq!(choices[[6, 1]], None);
            (0..=6).map(|a| choices[[a, 0]]).collect()
        }
    }
    assert_eq!(policy(&[2, 3]), [None, None, Some(2), Some(3), Some(2), Some(2), Some(3)]);
}

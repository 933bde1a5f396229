//! Section 8: what a `break` or a `continue` leaves half done is on no way.

use dp_runtime::prelude::*;

const COINS: [usize; 3] = [7, 5, 3];
const NONE: u32 = 99;

/// The amounts left as the fewest coins are paid, taking the first of equally good coins.
fn amounts(amount: usize) -> Option<Vec<usize>> {
    let rest = COINS.iter().filter_map(|&coin| amounts(amount.checked_sub(coin)?)).min_by_key(Vec::len);
    Some([vec![amount], rest.or((amount == 0).then(Vec::new))?].concat())
}

fn payable() -> impl Iterator<Item = (usize, Vec<usize>)> {
    (0..30).filter_map(|amount| Some((amount, amounts(amount)?)))
}

#[test]
fn a_cell_that_a_let_else_turns_down_is_not_on_the_path() {
    every_fill! {
        fn paid(amount: usize) -> Vec<usize> {
            state fewest[a in 0..=amount]: Option<u32>;
            sentinel fewest = None;
            base fewest[0] = Some(0);
            fewest[a] = {
                let best = min(NONE, for coin in COINS { let Some(rest) = fewest[a - coin] else { continue }; rest + 1 });
                (best < NONE).then_some(best)
            };
            fill forward;
            fewest.path(amount)
        }
    }
    payable().for_each(|(amount, left)| assert_eq!(paid(amount), left));
}

#[test]
fn nor_is_an_operand_or_a_label_before_a_continue() {
    dp! {
        fn paid(amount: usize) -> [Vec<usize>; 4] {
            state in_turn[a in 0..=amount]: u32;
            sentinel in_turn = NONE;
            base in_turn[0] = 0;
            in_turn[a] = min(NONE, for coin in (1..9).rev() { pick(coin, in_turn[a - coin] + if COINS.contains(&coin) { 1 } else { continue }) });
            fill forward;

            state settled[a in 0..=amount]: u32 from INF;
            base settled[0] = 0;
            settled[a] = min(for rest in [7, 6, 5, 4, 3].map(|coin| a.saturating_sub(coin)) {
                pick(a - rest, settled[rest] + if COINS.contains(&(a - rest)) { 1 } else { continue })
            });
            let solution = in_turn.solution(amount).unwrap().picks;
            [in_turn.path(amount), in_turn.picks(amount), solution, settled.picks(amount)]
        }
    }
    for (amount, left) in payable() {
        let coins: Vec<usize> = left.windows(2).map(|pair| pair[0] - pair[1]).collect();
        assert_eq!(paid(amount), [left, coins.clone(), coins.clone(), coins]);
    }
}

#[test]
fn each_kind_of_jump_drops_what_it_leaves_and_keeps_what_it_brings() {
    dp! {
        fn sources(form: usize) -> Vec<usize> {
            state t[i in 0..=9]: u32;
            base t[i] = i if i < 9;
            t[i] = sum(for k in 0..4 { t[k] + if k % 2 == 0 { continue } else { 1 } }) if form == 0;
            t[i] = {
                let mut total = 0;
                'rows: for row in 0..3 {
                    total += min(for k in 3 * row..3 * row + 3 { if k == 4 { continue 'rows; } t[k] });
                }
                total
            } if form == 1;
            t[i] = {
                let mut last = 0;
                for k in 2..9 {
                    let Some(_) = 4_u32.checked_sub(t[k]) else { last = t[k - 1]; break };
                }
                last
            } if form == 2;
            t[i] = 'found: {
                let Some(less) = t[1].checked_sub(2) else { break 'found t[7] };
                less
            } if form == 3;
            t[i] = argmin(for k in 0..4 { pick(t[k], if k < 2 { continue } else { k }) });
            t.path(9)
        }

        fn along_a_chain() -> Vec<usize> {
            state t[i in 0..=2]: u32;
            base t[0] = 0;
            t[i] = t[i - 1] + {
                let mut total = 0_u32;
                for k in 0..3 {
                    let mut term = if k == 1 { continue } else { k };
                    term += if k == 2 { break } else { 1 };
                    total += term;
                }
                total
            };
            t.path(2)
        }
    }
    assert_eq!([0, 1, 2, 3, 4].map(sources), [&[9, 1, 3][..], &[9, 0, 6], &[9, 4], &[9, 7], &[9, 2]]);
    assert_eq!(along_a_chain(), [2, 1, 0]);
}

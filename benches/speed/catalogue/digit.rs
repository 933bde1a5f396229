//! Counting numbers by their digits.

#[allow(dead_code)]
#[path = "../../../examples/digit.rs"]
mod example;

use super::catalogue_row;
use std::collections::HashMap;

type State = (usize, Option<u8>, bool);

fn count(digits: &[u8], memo: &mut HashMap<State, u64>, state @ (i, last, tight): State) -> u64 {
    if i == digits.len() {
        return 1;
    }
    if let Some(&known) = memo.get(&state) {
        return known;
    }
    let mut total = 0;
    for digit in (0..=if tight { digits[i] } else { 9 }).filter(|&digit| last != Some(digit)) {
        let written = (digit > 0 || last.is_some()).then_some(digit);
        total += count(digits, memo, (i + 1, written, tight && digit == digits[i]));
    }
    memo.insert(state, total);
    total
}

fn without_equal_neighbours(limit: u64) -> u64 {
    let digits: Vec<u8> = limit.to_string().bytes().map(|digit| digit - b'0').collect();
    count(&digits, &mut HashMap::new(), (0, None, true))
}

pub fn run() {
    catalogue_row(
        "digits without equal neighbours, 20 places",
        "recursion with a `HashMap`",
        |_| 12_345_678_901_234_567_890,
        |&limit| example::without_equal_neighbours(limit),
        |&limit| without_equal_neighbours(limit),
    );
}

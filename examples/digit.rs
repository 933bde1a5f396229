//! Digits: a number is written from the left, and is `tight` while it still equals the start of the limit.

use dp_runtime::prelude::*;

dp! {
    /// The numbers in `0..=limit` with no two equal digits side by side: `count[i][last][tight]` counts the ways to
    /// write the digits from place `i` on after the digit `last`, which is `None` during leading zeros.
    pub fn without_equal_neighbours(limit: u64) -> u64 {
        let digits: Vec<u8> = limit.to_string().bytes().map(|digit| digit - b'0').collect();
        state count[i in 0..=digits.len()][last: Option<u8>][tight: bool]: u64;
        base count[digits.len()][_][_] = 1;
        count[i][last][tight] = sum(for digit in 0..=if tight { digits[i] } else { 9 } {
            let written = (digit > 0 || last.is_some()).then_some(digit);
            if last != Some(digit) { count[i + 1][written][tight && digit == digits[i]] }
        });
        count[0][None][true]
    }
}

fn main() {
    println!("Numbers up to 10^18 with no equal neighbouring digits: {}", without_equal_neighbours(10_u64.pow(18)));
}

// Each type error points into its rule, and is reported once.

use dp_runtime::prelude::*;

type Unsigned = u32;
struct Unique;

dp! {
    fn wrong_value(n: usize) -> u32 {
        state t[i in 0..=n]: u32;
        base t[0] = "one";
        t[i] = t[i - 1];
        t[n]
    }

    fn float_in_an_integer_table(a: &[f64]) -> u32 {
        state t[i in 0..a.len()]: u32;
        sentinel t = 0;
        t[i] = t[i - 1] + a[i];
        t[0]
    }

    fn wrong_candidate(n: usize) -> u32 {
        state t[i in 0..=n]: u32;
        sentinel t = 0;
        t[i] = max(t[i - 1], i > 2);
        t[n]
    }

    fn wrong_guard(n: usize) -> u32 {
        state t[i in 0..=n]: u32;
        t[i] = 1 if i;
        t[n]
    }

    fn wrong_subscript(n: usize) -> u32 {
        state t[i in 0..=n]: u32;
        sentinel t = 0;
        t[i] = t[i as f64];
        t[n]
    }

    fn wrong_key(n: usize) -> u32 {
        state t[word: &str]: u32;
        t[word] = 1;
        t[n]
    }

    fn unknown_method_with_a_path(n: usize) -> u32 {
        state t[i in 0..=n]: u32;
        sentinel t = 0;
        t[i] = t[i - 1].doubled();
        t.path(n).len() as u32
    }

    fn unknown_function(n: usize) -> u32 {
        state t[i in 0..=n][j in 0..=n]: u32;
        sentinel t = 0;
        t[i][j] = t[i - 1][j] + t[i][j - 1] + cost(i, j);
        t[n][n]
    }

    fn wrong_operand_of_a_stencil(a: &[u8], b: &[char]) -> u32 {
        state t[i in 0..a.len()][j in 0..b.len()]: u32;
        sentinel t = 0;
        t[i][j] = t[i - 1][j - 1] + 1 if a[i] == b[j] as u8;
        t[i][j] = max(t[i - 1][j], t[i][j - 1], b[j]);
        t[a.len() - 1][b.len() - 1]
    }

    fn misspelt_input_of_a_stencil(rooms: &[Vec<i32>]) -> i32 {
        state t[i in 0..rooms.len()][j in 0..9]: i32;
        sentinel t = 0;
        t[i][j] = min(t[i + 1][j], t[i][j + 1]) - room[i][j];
        t[0][0]
    }

    fn unsigned_alias(n: usize) -> u32 {
        state t[i in 0..=n]: Unsigned;
        t[i] = -INF;
        t[n]
    }

    fn infinite_string(n: usize) -> String {
        state t[i in 0..=n]: String;
        t[i] = INF;
        t[n]
    }

    fn cell_without_clone(n: usize) -> Unique {
        state t[i in 0..=n]: Unique;
        t[i] = Unique;
        t[n]
    }

    try fn unconvertible_error(n: usize) -> Result<u32, String> {
        state t[i in 0..=n]: u32;
        t[i] = 1;
        Ok(t[n])
    }

    try fn no_result(n: usize) -> u32 {
        state t[i in 0..=n]: u32;
        t[i] = 1;
        t[n]
    }

    fn wrong_answer(n: usize) -> u64 {
        state t[i in 0..=n]: u32;
        t[i] = 1;
        t[n]
    }
}

fn main() {}

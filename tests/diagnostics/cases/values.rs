// Values that have no meaning.

use dp_runtime::prelude::*;

dp! {
    fn if_without_else(n: usize) -> u32 {
        state t[i in 0..=n]: u32;
        t[i] = if i > 0 { t[i - 1] };
        t[n]
    }

    fn if_without_else_in_an_operand(n: usize) -> u32 {
        state t[i in 0..=n]: u32;
        t[i] = max(0, 1 + if i > 0 { t[i - 1] });
        t[n]
    }

    fn for_without_a_reducer(n: usize) -> u32 {
        state t[i in 0..=n]: u32;
        t[i] = for k in 0..i { t[k] };
        t[n]
    }

    fn lost_candidate(n: usize) -> u32 {
        state t[i in 0..=n]: u32;
        t[i] = sum(for k in 0..i { t[k]; });
        t[n]
    }

    fn argmin_without_labels(n: usize) -> u32 {
        state t[i in 0..=n]: u32;
        t[i] = argmin(for k in 0..i { t[k] });
        t[n]
    }

    fn pick_without_a_label(n: usize) -> u32 {
        state t[i in 0..=n]: u32;
        t[i] = max(pick(1), at_least(2));
        t[n]
    }

    fn own_function_named_like_a_reducer(n: usize) -> u32 {
        let sum = |a: u32, b: u32| a ^ b;
        state t[i in 0..=n]: u32;
        t[i] = sum(1, 2);
        t[n]
    }

    fn unsigned_negative_infinity(n: usize) -> u32 {
        state t[i in 0..=n]: u32;
        t[i] = -INF;
        t[n]
    }

    fn infinity_as_a_pattern(n: usize) -> u32 {
        state t[i in 0..=n]: u32;
        t[i] = INF;
        match t[n] { INF => 0, cost => cost }
    }

    fn divided_residue(n: usize) -> u32 {
        state t[i in 0..=n]: u32 mod 7;
        base t[0] = 1;
        t[i] = t[i - 1] / 2;
        t[n]
    }

    fn compared_residues(n: usize) -> u32 {
        state t[i in 0..=n]: u32 mod 7;
        base t[0] = 1;
        t[i] = max(t[i - 1], 2);
        t[n]
    }

    fn infinite_residue(n: usize) -> u32 {
        state t[i in 0..=n]: u32 mod 7;
        t[i] = INF;
        t[n]
    }

    fn float_residues(n: usize) -> f64 {
        state t[i in 0..=n]: f64 mod 7;
        t[i] = 1.0;
        t[n]
    }
}

fn main() {}

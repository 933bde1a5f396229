// Mistakes in a `state`.

use dp_runtime::prelude::*;

dp! {
    fn no_cell_type(n: usize) -> u32 {
        state t[i in 0..=n];
        t[i] = 1;
        t[n]
    }

    fn no_dimension(n: usize) -> u32 {
        state t: u32;
        0
    }

    fn nine_dimensions(n: usize) -> u32 {
        state t[a: u8][b: u8][c: u8][d: u8][e: u8][f: u8][g: u8][h: u8][i: u8]: u32;
        0
    }

    fn dimensions_in_one_bracket(n: usize) -> u32 {
        state t[i in 0..n, j in 0..n]: u32;
        t[i][j] = 1;
        t[0][0]
    }

    fn size_for_a_range(n: usize) -> u32 {
        state t[n + 1]: u32;
        0
    }

    fn neither_range_nor_type(n: usize) -> u32 {
        state t[i]: u32;
        t[i] = 1;
        t[n]
    }

    fn open_range(n: usize) -> u32 {
        state t[i in 0..]: u32;
        t[i] = 1;
        t[n]
    }

    fn reversed_range(n: usize) -> u32 {
        state t[i in (0..n).rev()]: u32;
        t[i] = 1;
        t[0]
    }

    fn initial_value(n: usize) -> u32 {
        state t[i in 0..=n]: u32 = 0;
        t[i] = 1;
        t[n]
    }

    fn no_rule(n: usize) -> u32 {
        state t[i in 0..=n]: u32;
        sentinel t = 0;
        t[n]
    }

    fn declared_twice(n: usize) -> u32 {
        state t[i in 0..=n]: u32;
        state t[i in 0..=n]: u32;
        t[i] = 1;
        t[n]
    }

    fn index_declared_twice(n: usize) -> u32 {
        state t[i in 0..=n][i in 0..=n]: u32;
        t[_][_] = 1;
        t[n][n]
    }

    fn range_of_a_later_index(n: usize) -> u32 {
        state t[i in 0..j][j in 0..=n]: u32;
        t[i][j] = 1;
        t[0][n]
    }

    fn bound_reads_its_system(n: usize) -> u32 {
        state t[i in 0..=n]: u32;
        state u[i in 0..t[0]]: u32;
        t[i] = 1;
        u[i] = 1;
        u[0]
    }

    fn unsuitable_index_types() -> u32 {
        state t[x: f64][letter: char in 'a'..='z']: u32;
        t[x][letter] = 1;
        t[0.5]['a']
    }

    fn inside_a_block(n: usize) -> u32 {
        if n > 0 {
            state t[i in 0..=n]: u32;
            t[i] = 1;
        }
        0
    }
}

fn main() {}

//! Plain Rust that varies by cell: looked up by kind of row, or computed from windows of its sequences.

use crate::{SIZES, cells, check, grid, is_large, tabulate};
use dp_runtime::__private::vector::{vectorised_rows, with_each_instruction_set};
use dp_runtime::prelude::*;
use dp_runtime::{Error, ErrorKind};
use std::cell::Cell;
use std::collections::VecDeque;

struct Residue {
    letter: usize,
    is_known: bool,
}

dp! {
    #[dp(require(rolling, simd), memory = memory)]
    fn by_function<E: Copy>(a: &[E], b: &[E], score: impl Fn(E, E) -> i32, memory: usize) -> i32 {
        state best[i in 0..=a.len()][j in 0..=b.len()]: i32;
        base best[i][j] = 0 if i == 0 || j == 0;
        best[i][j] = max(best[i - 1][j], best[i][j - 1], best[i - 1][j - 1] + score(a[i - 1], b[j - 1]));
        best[a.len()][b.len()]
    }

    #[dp(require(rolling, simd))]
    fn by_guarded_matrix(a: &[Residue], b: &[u8], matrix: &[Vec<i32>]) -> i32 {
        let (m, n) = (a.len(), b.len());
        state best[i in 0..=m][j in 0..=n]: i32;
        base best[i][j] = 0 if i == m || j == n;
        best[i][j] = max(best[i + 1][j], best[i][j + 1], if a[i].is_known {
            best[i + 1][j + 1] + matrix[a[i].letter][b[j] as usize].pow(1)
        });
        best[0][0]
    }

    #[dp(require(simd))]
    try fn by_cell(g: &[Vec<i32>], weight: &[i32]) -> Result<i32, Error> {
        let (m, n) = shape(g);
        state best[i in 0..=m][j in 0..=n]: i32;
        base best[i][j] = 0 if i == 0 || j == 0;
        best[i][j] = max(best[i - 1][j], best[i][j - 1], best[i - 1][j - 1] + (g[i - 1][j - 1] - weight[j - 1]).signum());
        Ok(best[m][n])
    }
}

dp! {
    #[dp(require(simd))]
    try fn capped_roots(x: &[f32], y: &[f32]) -> Result<f32, Error> {
        state t[i in 0..x.len()][j in 0..y.len()]: f32;
        sentinel t = 0.0;
        t[i][j] = min(t[i - 1][j], t[i][j - 1], (x[i] - y[j]).sqrt());
        Ok(t[x.len() - 1][y.len() - 1])
    }
}

macro_rules! by_letters {
    ($($name:ident: $letter:ty;)*) => {$(
        dp! {
            #[dp(require(rolling, simd), memory = memory)]
            fn $name(a: &[$letter], b: &[$letter], score: impl Fn($letter, $letter) -> i32, memory: usize) -> i32 {
                state best[i in 0..=a.len()][j in 0..=b.len()]: i32;
                base best[i][j] = 0 if i == 0 || j == 0;
                best[i][j] = max(best[i - 1][j], best[i][j - 1], best[i - 1][j - 1] + score(a[i - 1], b[j - 1]));
                best[a.len()][b.len()]
            }
        }
    )*};
}

by_letters!(by_numbers: u64; by_floats: f32; by_characters: char;);

#[derive(Clone, Copy)]
enum Base {
    A,
    C,
    G,
}

dp! {
    #[dp(require(rolling, simd))]
    fn by_variants(a: &[Base], b: &[Base], matrix: &[Vec<i32>]) -> i32 {
        state best[i in 0..=a.len()][j in 0..=b.len()]: i32;
        base best[i][j] = 0 if i == 0 || j == 0;
        best[i][j] = max(best[i - 1][j], best[i][j - 1], best[i - 1][j - 1] + matrix[a[i - 1] as usize][b[j - 1] as usize]);
        best[a.len()][b.len()]
    }
}

const AMPLE: usize = 1 << 30;

fn best_pairing(m: usize, n: usize, score: impl Fn(usize, usize) -> i32) -> i32 {
    let all = tabulate::<i32>(m + 1, n + 1, |i, j, near| match (near(-1, 0), near(0, -1), near(-1, -1)) {
        (Some(up), Some(left), Some(both)) => up.max(left).max(both + score(i - 1, j - 1)),
        _ => 0,
    });
    all[all.len() - 1]
}

fn mixed(x: u64, y: u64) -> i32 {
    i32::try_from((x % 101 * 7 + y % 101 * 3) % 11).unwrap() - 4
}

#[test]
fn a_function_of_two_letters_of_any_type() {
    let mut rng = fastrand::Rng::with_seed(1);
    // Few letters, too many, and few that no lane can tell apart.
    let alphabets = [0..4, 0..1000, u64::MAX - 4..u64::MAX];
    for ((m, n), alphabet) in SIZES.into_iter().zip(alphabets.into_iter().cycle()) {
        let [a, b] = [m, n].map(|len| grid(1, len, || rng.u64(alphabet.clone())).remove(0));
        let expected = best_pairing(m, n, |i, j| mixed(a[i], b[j]));
        check(&expected, is_large(m, n), || by_numbers(&a, &b, mixed, AMPLE));
        if m < 70 {
            check(&expected, is_large(m, n), || by_function(&a, &b, mixed, AMPLE));
        }
    }
    let [x, y] = [70, 90].map(|len| grid(1, len, || f32::from(rng.u8(..3)) / 4.0).remove(0));
    let score = |x: f32, y: f32| if x < y { 3 } else { -1 };
    check(&best_pairing(70, 90, |i, j| score(x[i], y[j])), true, || by_floats(&x, &y, score, AMPLE));
}

#[test]
fn scores_around_half_of_each_lane_with_few_letters_and_many() {
    let mut rng = fastrand::Rng::with_seed(6);
    for ((m, n), most) in [(66, 130), (131, 300), (600, 70), (70, 90)].into_iter().zip([127, 128, 32_767, 32_768]) {
        let mut matrix = grid(3, 3, || rng.i32(-most..most));
        (matrix[0][1], matrix[1][0]) = (most, -most - 1);
        let [a, b] = [m, n].map(|len| grid(1, len, || [Base::A, Base::C, Base::G][rng.usize(..3)]).remove(0));
        let expected = best_pairing(m, n, |i, j| matrix[a[i] as usize][b[j] as usize]);
        check(&expected, true, || by_variants(&a, &b, &matrix));
        let [a, b] = [m, n].map(|len| grid(1, len, || rng.char('a'..'ж')).remove(0));
        let score = |x: char, y: char| mixed(x.into(), y.into());
        check(&best_pairing(m, n, |i, j| score(a[i], b[j])), true, || by_characters(&a, &b, score, AMPLE));
    }
}

#[test]
fn each_kind_of_row_is_computed_once_if_there_is_room() {
    let mut rng = fastrand::Rng::with_seed(2);
    let (m, n) = (128, 1500);
    let [a, b] = [m, n].map(|len| grid(1, len, || rng.u64(..30)).remove(0));
    let expected = best_pairing(m, n, |i, j| mixed(a[i], b[j]));
    with_each_instruction_set(|set| {
        for (memory, has_room) in [(AMPLE, true), (100 << 10, false)] {
            let calls = Cell::new(0);
            let score = |x, y| {
                calls.set(calls.get() + 1);
                mixed(x, y)
            };
            let rows = vectorised_rows(|| assert_eq!(by_numbers(&a, &b, score, memory), expected));
            assert_eq!((rows > 0, calls.get() <= 30 * n), (set != "scalar", set != "scalar" && has_room), "with {set}");
        }
    });
}

#[test]
fn a_guard_keeps_a_lookup_from_letters_that_it_lacks() {
    let mut rng = fastrand::Rng::with_seed(3);
    for ((m, n), most) in SIZES.into_iter().zip([9, 90_000].into_iter().cycle()) {
        let matrix = grid(3, 5, || rng.i32(-most..most));
        let residue = |letter: usize| Residue { letter, is_known: letter < 3 };
        let (a, b) = (grid(1, m, || residue(rng.usize(..4))).remove(0), grid(1, n, || rng.u8(..5)).remove(0));
        let expected = best_pairing(m, n, |i, j| matrix.get(a[i].letter).map_or(0, |row| row[usize::from(b[j])]));
        check(&expected, is_large(m, n), || by_guarded_matrix(&a, &b, &matrix));
    }
}

#[test]
fn a_function_of_a_grid_is_exact_or_a_fault() {
    let mut rng = fastrand::Rng::with_seed(4);
    for (m, n) in SIZES {
        let (mut g, mut weight) = (grid(m, n, || rng.i32(0..9)), grid(1, n, || rng.i32(0..9)).remove(0));
        let solve = |g: &[Vec<i32>], weight: &[i32]| by_cell(g, weight).map_err(|error| error.kind());
        check(&Ok(best_pairing(m, n, |i, j| (g[i][j] - weight[j]).signum())), is_large(m, n), || solve(&g, &weight));
        (g[m / 2][n / 2], weight[n / 2]) = (i32::MIN, 1);
        assert_eq!(solve(&g, &weight), Err(ErrorKind::Overflow));
    }
}

#[test]
fn a_computed_nan_is_a_fault_even_where_it_would_lose() {
    let solve = |x: &[f32], y: &[f32]| capped_roots(x, y).map_err(|error| error.kind());
    for (row, column) in [(1, 1), (30, 60), (49, 99)] {
        let (mut x, mut y) = (vec![4.0; 50], vec![0.0; 100]);
        check(&Ok(0.0), true, || solve(&x, &y));
        (x[row], y[column]) = (1.0, 2.0);
        check(&Err(ErrorKind::Undefined), false, || solve(&x, &y));
    }
}

macro_rules! warpings {
    ($($name:ident: $sequence:ty, $row:tt $column:tt;)*) => {$(
        dp! {
            #[dp(require(simd))]
            fn $name(x: &$sequence, y: &$sequence) -> Vec<f64> {
                state cost[i in 0..x.len() - 1][j in 1..y.len()]: f64;
                sentinel cost = 0.5;
                cost[i][j] = (x[i + 1] - y[j - 1] * x[i]).abs().sqrt() + min(cost[i $row 1][j], cost[i][j $column 1]);
                cells(&cost.table())
            }
        }
    )*};
}

warpings! {
    forwards: [f64], - -;
    leftwards: [f64], - +;
    upwards: Vec<f64>, + -;
    backwards: [f64], + +;
    from_queues: VecDeque<f64>, - -;
}

#[test]
fn windows_follow_each_direction_of_the_fill() {
    let mut rng = fastrand::Rng::with_seed(5);
    for (m, n) in [(2, 70), (17, 49), (34, 65), (66, 130), (131, 150)] {
        let [x, y] = [m + 1, n + 1].map(|len| grid(1, len, || rng.f64()).remove(0));
        let expected = |is_down: [bool; 2]| {
            let at = |axis: usize, index: usize| if is_down[axis] { [m, n][axis] - 1 - index } else { index };
            let all = tabulate::<f64>(m, n, |i, j, near| {
                let (i, j) = (at(0, i), at(1, j));
                (x[i + 1] - y[j] * x[i]).abs().sqrt() + near(-1, 0).unwrap_or(0.5).min(near(0, -1).unwrap_or(0.5))
            });
            tabulate(m, n, |i, j, _| all[at(0, i) * n + at(1, j)])
        };
        check(&expected([false, false]), is_large(m, n), || forwards(&x, &y));
        check(&expected([false, true]), is_large(m, n), || leftwards(&x, &y));
        check(&expected([true, false]), is_large(m, n), || upwards(&x, &y));
        check(&expected([true, true]), is_large(m, n), || backwards(&x, &y));
        check(&expected([false, false]), is_large(m, n), || from_queues(&x.clone().into(), &y.clone().into()));
    }
}

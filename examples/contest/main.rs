//! Times AtCoder's Educational DP Contest, A to Z, on seeded inputs of the largest sizes that it allows.
//!
//! `cargo run --release --example contest [LETTERS]`

#[expect(dead_code, reason = "it has other problems too")]
#[path = "../game.rs"]
mod game;
#[expect(dead_code, reason = "it has other problems too")]
#[path = "../knapsack.rs"]
mod knapsack;
mod solutions;
#[expect(dead_code, reason = "it has other problems too")]
#[path = "../two_sequences.rs"]
mod two_sequences;

use fastrand::{bool, i32, u8, u32, u64, usize};
use solutions::*;
use std::fmt::Debug;
use std::time::Instant;

const BILLION: u32 = 1_000_000_000;

fn list<T>(len: usize, item: impl FnMut() -> T) -> Vec<T> {
    std::iter::repeat_with(item).take(len).collect()
}

fn square<T>(side: usize, cell: impl Fn() -> T) -> Vec<Vec<T>> {
    list(side, || list(side, &cell))
}

/// A tree in which a third of the vertices hang from the root, and the rest form long chains.
fn tree(n: usize) -> Vec<Vec<usize>> {
    let (mut children, mut names) = (vec![Vec::new(); n], Vec::from_iter(0..n));
    fastrand::shuffle(&mut names[1..]);
    (1..n).for_each(|v| children[names[if v < n / 3 { 0 } else { v - usize(1..=2) }]].push(names[v]));
    children
}

fn spans(n: usize) -> Vec<Vec<(usize, i32)>> {
    (0..=n).map(|last| list(last.min(1), || (usize(1..=last), i32(-1_000_000_000..=1_000_000_000)))).collect()
}

/// The time includes making the input.
fn problem<T: Debug>(letter: char, size: &str, solve: impl FnOnce() -> T) {
    if std::env::args().nth(1).is_none_or(|letters| letters.to_uppercase().contains(letter)) {
        fastrand::seed(letter.into());
        let (start, answer) = (Instant::now(), solve());
        println!("{letter} {:>8.1} ms  {size:<44}{answer:?}", start.elapsed().as_secs_f64() * 1e3);
    }
}

fn main() {
    let (height, letter) = (|| u32(1..=10_000), || u8(b'a'..=b'z'));
    problem('A', "100,000 stones", || frog(&list(100_000, height)));
    problem('B', "100,000 stones, hops of 100", || far_frog(&list(100_000, height), 100));
    problem('C', "100,000 days", || vacation(&list(100_000, || [(); 3].map(|()| height()))));
    problem('D', "100 items, capacity 100,000", || {
        knapsack::knapsack(&list(100, || usize(1..=5000)), &list(100, || u64(1..=BILLION.into())), 100_000)
    });
    problem('E', "100 items worth 1000, capacity 10^9", || {
        knapsack_by_value(&list(100, || u64(1..=50_000_000)), &[1000; 100], BILLION.into())
    });
    problem('F', "3000 letters each", || two_sequences::lcs(&list(3000, letter), &list(3000, letter)).len());
    problem('G', "100,000 vertices and edges", || longest_path(&tree(100_000)));
    problem('H', "1000 x 1000", || grid_routes(&square(1000, || u8(..) == 0)));
    problem('I', "2999 coins", || mostly_heads(&list(2999, || f64::from(u8(1..100)) / 100.0)));
    problem('J', "300 plates", || sushi(&[3; 300]));
    problem('K', "100 moves, 100,000 stones", || stones(&list(100, || usize(1..=100_000)), 100_000));
    problem('L', "3000 numbers", || game::first_player_lead(&list(3000, || i32(1..=1_000_000_000))));
    problem('M', "100 children, 100,000 sweets", || candies(&list(100, || usize(..=100_000)), 100_000));
    problem('N', "400 slimes", || slimes(&list(400, || u32(1..=BILLION))));
    problem('O', "21 x 21", || matchings(&square(21, || u8(..) > 25)));
    problem('P', "100,000 vertices", || independent_sets(&tree(100_000)));
    problem('Q', "200,000 flowers", || {
        let mut height = Vec::from_iter(1..=200_000);
        fastrand::shuffle(&mut height);
        flowers(&height, &list(200_000, || u32(1..=BILLION)))
    });
    problem('R', "50 vertices, 10^18 steps", || walks(&square(50, bool), 10_u64.pow(18)));
    problem('S', "10,000 digits, multiples of 100", || digit_sums(&list(10_000, || u8(1..=9)), 100));
    problem('T', "3000 places", || permutations(&list(2999, bool)));
    problem('U', "16 members", || grouping(&square(16, || i32(-1_000_000_000..=1_000_000_000))));
    problem('V', "100,000 vertices", || subtrees(&tree(100_000), BILLION - 1)[99_999]);
    problem('W', "5000 places and spans, not the full 200,000", || intervals(&spans(5000)));
    problem('X', "1000 blocks", || tower(list(1000, || (usize(1..=10_000), usize(1..=10_000), u32(1..=BILLION)))));
    problem('Y', "100,000 x 100,000, 3000 walls", || {
        sparse_grid_routes(100_000, 100_000, &list(3000, || (usize(1..99_999), usize(1..99_999))))
    });
    problem('Z', "200,000 stones", || {
        squaring_frog(&Vec::from_iter((0..200_000).map(|i| 5 * i + fastrand::i64(1..=5))), 1_000_000)
    });
}

//! Counting modulo a prime.

#[allow(dead_code)]
#[path = "../../../examples/modular_counting.rs"]
mod example;

use super::catalogue_row;
use example::MODULUS;
use fastrand::Rng;

fn out_of_boundary_paths(m: usize, n: usize, moves: usize, (row, column): (usize, usize)) -> u32 {
    let width = n + 2;
    let mut before = vec![1_u32; (m + 2) * width];
    for i in 1..=m {
        before[i * width + 1..][..n].fill(0);
    }
    let mut ways = before.clone();
    for _ in 0..moves {
        for i in 1..=m {
            for at in i * width + 1..i * width + 1 + n {
                ways[at] = (before[at - width] + before[at + width] + before[at - 1] + before[at + 1]) % MODULUS;
            }
        }
        std::mem::swap(&mut before, &mut ways);
    }
    before[(row + 1) * width + column + 1]
}

fn ways_to_form_target(words: &[&[u8]], target: &[u8]) -> u32 {
    let mut ways = vec![0; target.len() + 1];
    ways[0] = 1;
    for k in 0..words[0].len() {
        let mut have = [0; 256];
        words.iter().for_each(|word| have[usize::from(word[k])] += 1);
        for (i, &letter) in target.iter().enumerate().rev() {
            ways[i + 1] = (ways[i + 1] + ways[i] * have[usize::from(letter)]) % u64::from(MODULUS);
        }
    }
    ways[target.len()] as u32
}

fn slices(words: &[Vec<u8>]) -> Vec<&[u8]> {
    words.iter().map(Vec::as_slice).collect()
}

pub fn run() {
    catalogue_row(
        "out of boundary paths, 100 x 100, 500 moves",
        "two padded layers",
        |_| (100, 500),
        |&(side, moves)| example::out_of_boundary_paths(side, side, moves, (3, 4)),
        |&(side, moves)| out_of_boundary_paths(side, side, moves, (3, 4)),
    );
    let word = |rng: &mut Rng, len| (0..len).map(|_| rng.u8(b'a'..=b'z')).collect::<Vec<_>>();
    catalogue_row(
        "ways to form a target, 1000 from 50 words of 2000",
        "rolling row",
        |rng| ((0..50).map(|_| word(rng, 2000)).collect::<Vec<_>>(), word(rng, 1000)),
        |(words, target)| example::ways_to_form_target(&slices(words), target),
        |(words, target)| ways_to_form_target(&slices(words), target),
    );
}

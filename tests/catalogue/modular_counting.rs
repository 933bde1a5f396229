#[expect(dead_code, reason = "`main` is not called")]
#[path = "../../examples/modular_counting.rs"]
mod example;

use crate::exhaustive::subsets;
use crate::random;
use example::{MODULUS, out_of_boundary_paths, ways_to_form_target};
use num_bigint::BigUint;

#[test]
fn published_answers() {
    assert_eq!(out_of_boundary_paths(2, 2, 2, (0, 0)), 6);
    assert_eq!(out_of_boundary_paths(1, 3, 3, (0, 1)), 12);
    assert_eq!(ways_to_form_target(&[b"acca", b"bbbb", b"caca"], b"aba"), 6);
    assert_eq!(ways_to_form_target(&[b"abba", b"baab"], b"bab"), 4);
}

#[test]
fn out_of_boundary_paths_counts_every_walk() {
    for mut rng in random::cases() {
        let (m, n, moves) = (rng.usize(1..=4), rng.usize(1..=4), rng.usize(0..=5));
        let start = (rng.usize(..m), rng.usize(..n));
        let (mut walkers, mut left) = (vec![start], 0);
        for _ in 0..moves {
            let step =
                |(i, j): (usize, usize)| [(i.wrapping_sub(1), j), (i + 1, j), (i, j.wrapping_sub(1)), (i, j + 1)];
            let outside: Vec<_>;
            (walkers, outside) = walkers.into_iter().flat_map(step).partition(|&(i, j)| i < m && j < n);
            left += outside.len();
        }
        assert_eq!(out_of_boundary_paths(m, n, moves, start) as usize, left, "{m} x {n}, {moves} from {start:?}");
    }
}

#[test]
fn ways_to_form_target_counts_every_choice_of_columns() {
    for mut rng in random::cases() {
        let width = rng.usize(1..=7);
        let words = random::list(&mut rng, 1..=4, |rng| random::word(rng, width..=width, b"ab"));
        let words: Vec<&[u8]> = words.iter().map(Vec::as_slice).collect();
        let target = random::word(&mut rng, 0..=4, b"ab");
        let choices = |(&k, &letter): (&usize, &u8)| words.iter().filter(|word| word[k] == letter).count();
        let columns = subsets(width).filter(|columns| columns.len() == target.len());
        let ways: usize = columns.map(|columns| columns.iter().zip(&target).map(choices).product::<usize>()).sum();
        assert_eq!(ways_to_form_target(&words, &target) as usize, ways, "{target:?} from {words:?}");
    }
}

#[test]
fn counts_far_beyond_the_modulus_match_their_closed_forms() {
    // From any cell of a 2 x 2 grid, two moves leave and two stay.
    let leaving: BigUint = (1..=200).map(|moves| BigUint::from(2_u8).pow(moves)).sum();
    assert_eq!(BigUint::from(out_of_boundary_paths(2, 2, 200, (0, 1))), leaving % MODULUS);

    let columns = (1..=40_u32).fold(BigUint::from(1_u8), |binomial, k| binomial * (60 + k) / k);
    let spellings = columns * BigUint::from(7_u8).pow(40);
    assert_eq!(BigUint::from(ways_to_form_target(&[&[b'a'; 100][..]; 7], &[b'a'; 40])), spellings % MODULUS);
}

#[expect(dead_code, reason = "`main` is not called")]
#[path = "../../examples/game.rs"]
mod example;

use crate::random;
use example::{first_player_lead, stone_game};

/// What a move takes, and what it leaves.
type Move<'a> = (&'a [i32], &'a [i32]);

/// The first player's lead, found by playing out every game.
fn minimax(rest: &[i32], first_to_move: bool, moves: fn(&[i32]) -> Vec<Move<'_>>) -> i64 {
    if rest.is_empty() {
        return 0;
    }
    let outcomes = moves(rest).into_iter().map(|(taken, left)| {
        let points: i64 = taken.iter().copied().map(i64::from).sum();
        minimax(left, !first_to_move, moves) + if first_to_move { points } else { -points }
    });
    if first_to_move { outcomes.max() } else { outcomes.min() }.unwrap()
}

#[test]
fn published_answers() {
    assert_eq!([[1, 2, 3, 7], [1, 2, 3, -9], [1, 2, 3, 6]].map(|stones| stone_game(&stones).signum()), [-1, 1, 0]);
    assert_eq!(first_player_lead(&[1, 5, 2]), 3 - 5);
    assert_eq!(first_player_lead(&[1, 5, 233, 7]), 234 - 12);
}

#[test]
fn stone_game_agrees_with_the_whole_game_tree() {
    for mut rng in random::cases() {
        let stones = random::list(&mut rng, 0..=10, |rng| rng.i32(..));
        let lead = minimax(&stones, true, |rest| (1..=3).filter_map(|taken| rest.split_at_checked(taken)).collect());
        assert_eq!(stone_game(&stones), lead, "{stones:?}");
    }
}

#[test]
fn first_player_lead_agrees_with_the_whole_game_tree() {
    for mut rng in random::cases() {
        let a = random::list(&mut rng, 0..=9, |rng| rng.i32(..));
        let lead = minimax(&a, true, |rest| {
            let (others, last) = rest.split_at(rest.len() - 1);
            vec![rest.split_at(1), (last, others)]
        });
        assert_eq!(first_player_lead(&a), lead, "{a:?}");
    }
}

#[expect(dead_code, reason = "`main` is not called")]
#[path = "../../examples/lookup.rs"]
mod example;

use example::{BINOMIALS, MOVES, WINNING_MOVE};

/// Whether the mover wins, found by playing out every game.
fn wins(stones: u8) -> bool {
    MOVES.iter().any(|&taken| stones.checked_sub(taken).is_some_and(|left| !wins(left)))
}

#[test]
fn binomials_agree_with_the_product_formula() {
    assert_eq!(BINOMIALS[52][5], 2_598_960);
    for (n, row) in (0_u128..).zip(&BINOMIALS) {
        let mut choose = 1;
        for (k, &found) in (0..).zip(row) {
            assert_eq!(u128::from(found), choose, "{n} choose {k}");
            choose = choose * n.saturating_sub(k) / (k + 1);
        }
    }
}

#[test]
fn winning_moves_agree_with_the_whole_game_tree() {
    for stones in 0..30 {
        let winning = MOVES.into_iter().filter(|&taken| taken <= stones && !wins(stones - taken));
        assert_eq!(WINNING_MOVE[usize::from(stones)], winning.max().unwrap_or(0));
    }
    // This game is known to be lost at 0 and 2 modulo 7.
    assert!((0..).zip(WINNING_MOVE).all(|(stones, taken)| (taken == 0) == matches!(stones % 7, 0 | 2)));
}

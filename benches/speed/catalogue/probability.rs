//! Probabilities. Each loop adds in the order of its rule, so that the bits agree.

#[allow(dead_code)]
#[path = "../../../examples/probability.rs"]
mod example;

use super::catalogue_row;

fn soup_servings(ml: usize) -> f64 {
    // Index `p + 3` holds `p` portions, from -3 on.
    let side = ml.div_ceil(25) + 4;
    let mut chance = vec![0.0; side * side];
    for row in chance.chunks_mut(side).take(4) {
        row.fill(1.0);
        row[..4].fill(0.5);
    }
    for a in 4..side {
        for b in 4..side {
            chance[a * side + b] = (0..4).map(|k| chance[(a - 4 + k) * side + b - k]).sum::<f64>() / 4.0;
        }
    }
    chance[side * side - 1]
}

fn new_21_game(limit: usize, stop: usize, highest: usize) -> f64 {
    let mut chance: Vec<f64> = (0..stop + highest).map(|p| f64::from(p <= limit)).collect();
    for p in (0..stop).rev() {
        chance[p] = chance[p + 1..][..highest].iter().sum::<f64>() / highest as f64;
    }
    chance[0]
}

fn knight_probability(n: usize, moves: usize, (row, column): (usize, usize)) -> f64 {
    let width = n + 4;
    let jumps =
        [(0, 1), (0, 3), (1, 0), (1, 4), (3, 0), (3, 4), (4, 1), (4, 3)].map(|(down, right)| down * width + right);
    let mut before = vec![0.0; width * width];
    for i in 2..n + 2 {
        before[i * width + 2..][..n].fill(1.0);
    }
    let mut stays = before.clone();
    for _ in 0..moves {
        for i in 0..n {
            for j in 0..n {
                stays[(i + 2) * width + j + 2] =
                    jumps.iter().map(|jump| before[i * width + j + jump]).sum::<f64>() / 8.0;
            }
        }
        std::mem::swap(&mut before, &mut stays);
    }
    before[(row + 2) * width + column + 2]
}

pub fn run() {
    catalogue_row(
        "soup servings, 25 litres",
        "padded table",
        |_| 25_000,
        |&ml| example::soup_servings(ml),
        |&ml| soup_servings(ml),
    );
    catalogue_row(
        "new 21 game, 10^5 points, draws to 100",
        "one table",
        |_| (100_050, 100_000, 100),
        |&(limit, stop, highest)| example::new_21_game(limit, stop, highest),
        |&(limit, stop, highest)| new_21_game(limit, stop, highest),
    );
    catalogue_row(
        "knight probability, 100 x 100, 200 moves",
        "two padded layers",
        |_| (100, 200),
        |&(n, moves)| example::knight_probability(n, moves, (3, 4)),
        |&(n, moves)| knight_probability(n, moves, (3, 4)),
    );
}

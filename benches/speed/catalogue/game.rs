//! Two players in turn.

#[allow(dead_code)]
#[path = "../../../examples/game.rs"]
mod example;

use super::catalogue_row;
use fastrand::Rng;

fn stone_game(stones: &[i32]) -> i64 {
    let mut ahead = [0; 3];
    for i in (0..stones.len()).rev() {
        let (mut taken, mut lead) = (0, i64::MIN);
        for (&stone, reply) in stones[i..].iter().zip(ahead) {
            taken += i64::from(stone);
            lead = lead.max(taken - reply);
        }
        ahead = [lead, ahead[0], ahead[1]];
    }
    ahead[0]
}

fn first_player_lead(a: &[i32]) -> i64 {
    let mut lead = vec![0; a.len()];
    for i in (0..a.len()).rev() {
        lead[i] = i64::from(a[i]);
        for j in i + 1..a.len() {
            lead[j] = (i64::from(a[i]) - lead[j]).max(i64::from(a[j]) - lead[j - 1]);
        }
    }
    lead[a.len() - 1]
}

pub fn run() {
    let stones = |len| move |rng: &mut Rng| (0..len).map(|_| rng.i32(-1000..1000)).collect::<Vec<_>>();
    catalogue_row(
        "stone game, 2 x 10^6",
        "three variables",
        stones(2_000_000),
        |a| example::stone_game(a),
        |a| stone_game(a),
    );
    catalogue_row(
        "predict the winner, 3000",
        "rolling row",
        stones(3000),
        |a| example::first_player_lead(a),
        |a| first_player_lead(a),
    );
}

#[expect(dead_code, reason = "`main` is not called")]
#[path = "../../examples/cyclic.rs"]
mod example;

use crate::exhaustive::{adjacent, cells, values, walks};
use crate::{data, random};
use example::{four_way_dungeon, four_way_path_sum};
use std::collections::HashSet;

fn last_cell<T>(grid: &[Vec<T>]) -> (usize, usize) {
    (grid.len() - 1, grid[0].len() - 1)
}

fn total(values: Vec<u32>) -> u64 {
    values.into_iter().map(u64::from).sum()
}

fn assert_least_sum(g: &[Vec<u32>], expected: u64) {
    let (sum, path) = four_way_path_sum(g);
    assert_eq!((sum, total(values(g, &path))), (expected, expected), "{g:?}");
    assert_eq!((path[0], path[path.len() - 1]), ((0, 0), last_cell(g)), "{g:?}");
    assert!(path.windows(2).all(|step| adjacent(step[0], step[1])), "{g:?}");
}

#[test]
fn published_answer() {
    let g = [
        [131, 673, 234, 103, 18],
        [201, 96, 342, 965, 150],
        [630, 803, 746, 422, 111],
        [537, 699, 497, 121, 956],
        [805, 732, 524, 37, 331],
    ];
    assert_least_sum(&g.map(Vec::from), 2297);
}

#[test]
fn path_sum_and_path_are_the_best_of_all_walks_even_among_zeros() {
    for mut rng in random::cases().take(100) {
        let g = random::grid(&mut rng, 4, |rng| [0, 0, 1, 2, 30][rng.usize(..5)]);
        let (goal, mut least) = (last_cell(&g), u64::MAX);
        walks(&g, &[(0, 0)], &|from, _| from != goal, &mut |walk| {
            if walk.ends_with(&[goal]) {
                least = least.min(total(values(&g, walk)));
            }
        });
        assert_least_sum(&g, least);
    }
}

#[test]
fn the_knight_paces_to_and_fro_to_heal() {
    assert_eq!(four_way_dungeon(&[vec![1, 0, -10_000]]), 1);
    assert_eq!(four_way_dungeon(&[vec![0, 0, -10_000]]), 10_001);
}

/// Searches every pair of a room and a health that the knight can reach.
fn survives(d: &[Vec<i32>], health: i32) -> bool {
    let enough_for_every_room = 1 + d.iter().flatten().map(|room| room.abs()).sum::<i32>();
    let (mut entering, mut seen) = (vec![((0, 0), health)], HashSet::new());
    while let Some(((i, j), health)) = entering.pop() {
        let health = (health + d[i][j]).min(enough_for_every_room);
        if health > 0 && seen.insert((i, j, health)) {
            if (i, j) == last_cell(d) {
                return true;
            }
            entering.extend(cells(d).filter(|&next| adjacent((i, j), next)).map(|next| (next, health)));
        }
    }
    false
}

#[test]
fn the_dungeon_needs_the_least_health_that_survives_a_search() {
    for mut rng in random::cases() {
        let d = random::grid(&mut rng, 4, |rng| rng.i32(-9..=4));
        assert_eq!(Some(four_way_dungeon(&d)), (1..).find(|&health| survives(&d, health)).map(i64::from), "{d:?}");
    }
}

#[test]
#[ignore = "reads ../shared/data"]
fn the_euler_matrix() {
    let g = data::euler_matrix();
    let costs: Vec<Vec<u32>> = g.iter().map(|row| row.iter().map(|cost| cost.unsigned_abs()).collect()).collect();
    assert_least_sum(&costs, 425_185);
    let d: Vec<Vec<i32>> = g.iter().map(|row| row.iter().map(|cost| -cost).collect()).collect();
    assert_eq!(four_way_dungeon(&d), 425_186);
}

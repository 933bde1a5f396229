#[expect(dead_code, reason = "`main` is not called")]
#[path = "../../examples/grid.rs"]
mod example;

use crate::exhaustive::{cells, health_to_survive, route_values, sequences, subsets};
use crate::{data, random};
use example::{
    cherry_pickup, dungeon_with_potions, maximal_square, minimum_path_sum, most_health_collected,
    unique_paths_with_obstacles,
};

fn marks(rows: &[&str]) -> Vec<Vec<bool>> {
    rows.iter().map(|row| row.chars().map(|c| c == '#').collect()).collect()
}

fn negated(grid: &[Vec<i32>]) -> Vec<Vec<i32>> {
    grid.iter().map(|row| row.iter().map(|value| -value).collect()).collect()
}

#[test]
fn published_answers() {
    assert_eq!(unique_paths_with_obstacles(&marks(&["...", ".#.", "..."])), 2);
    assert_eq!(maximal_square(&marks(&["#.#..", "#.###", "#####", "#..#."])), 4);
    assert_eq!(cherry_pickup(&[vec![3, 1, 1], vec![2, 5, 1], vec![1, 5, 5], vec![2, 1, 1]]), 24);
    let costs = [vec![1, 3, 1], vec![1, 5, 1], vec![4, 2, 1]];
    assert_eq!(minimum_path_sum(&costs), Some(7));
    assert_eq!(most_health_collected(&negated(&costs)), Some(-7));
    assert_eq!(dungeon_with_potions(&[vec![-2, -3, 3], vec![-5, -10, 1], vec![10, 30, -5]], 0), 7);
}

#[test]
fn an_empty_grid_has_no_path() {
    assert_eq!(unique_paths_with_obstacles(&[]), 0);
    assert_eq!(minimum_path_sum(&[]), None);
    assert_eq!(most_health_collected(&[]), None);
}

#[test]
fn unique_paths_with_obstacles_counts_every_clear_route() {
    for mut rng in random::cases() {
        let blocked = random::grid(&mut rng, 5, |rng| rng.u8(..7) == 0);
        let clear = route_values(&blocked).filter(|route| !route.contains(&true)).count();
        assert_eq!(unique_paths_with_obstacles(&blocked), clear as u64, "{blocked:?}");
    }
}

#[test]
fn path_sums_are_the_extremes_of_all_routes() {
    for mut rng in random::cases() {
        let g = random::grid(&mut rng, 5, |rng| rng.i32(..));
        let sums: Vec<i64> = route_values(&g).map(|route| route.into_iter().map(i64::from).sum()).collect();
        assert_eq!(minimum_path_sum(&g), sums.iter().copied().min(), "{g:?}");
        assert_eq!(most_health_collected(&g), sums.iter().copied().max(), "{g:?}");
    }
}

#[test]
fn maximal_square_is_the_largest_of_all_squares() {
    for mut rng in random::cases() {
        let filled = random::grid(&mut rng, 7, |rng| rng.u8(..6) > 0);
        let is_filled = |x: usize, y: usize| filled.get(x).and_then(|row| row.get(y)) == Some(&true);
        let fits = |side| cells(&filled).any(|(i, j)| (i..i + side).all(|x| (j..j + side).all(|y| is_filled(x, y))));
        let side = (0..=7).rfind(|&side| fits(side)).unwrap();
        assert_eq!(maximal_square(&filled), side.pow(2) as u32, "{filled:?}");
    }
}

#[test]
fn cherry_pickup_is_the_best_of_all_pairs_of_descents() {
    for mut rng in random::cases() {
        let g = random::grid(&mut rng, 4, |rng| rng.u32(0..20));
        let (m, n) = (g.len(), g[0].len());
        let descents: Vec<_> = sequences(n, m).filter(|way| way.is_sorted_by(|a, b| a.abs_diff(*b) <= 1)).collect();
        let from = |column| descents.iter().filter(move |way| way[0] == column);
        let gathered = |a: &[usize], b: &[usize]| {
            cells(&g).filter(|&(i, j)| a[i] == j || b[i] == j).map(|(i, j)| u64::from(g[i][j])).sum()
        };
        let best = from(0).flat_map(|a| from(n - 1).map(|b| gathered(a, b))).max();
        assert_eq!(Some(cherry_pickup(&g)), best, "{g:?}");
    }
}

#[test]
fn dungeon_with_potions_is_the_best_of_all_routes_and_uses() {
    for mut rng in random::cases() {
        let (d, potions) = (random::grid(&mut rng, 4, |rng| rng.i32(-20..=8)), rng.usize(0..=3));
        let best_use = |rooms: Vec<i32>| {
            let acting = subsets(rooms.len()).filter(|acting| rooms.len() - acting.len() <= potions);
            acting.map(|acting| health_to_survive(&acting.iter().map(|&k| rooms[k]).collect::<Vec<_>>())).min()
        };
        let least = route_values(&d).filter_map(best_use).min();
        assert_eq!(Some(dungeon_with_potions(&d, potions)), least, "{d:?} with {potions}");
    }
}

#[test]
#[ignore = "reads ../shared/data"]
fn the_euler_matrix() {
    let g = data::euler_matrix();
    assert_eq!(minimum_path_sum(&g), Some(427_337));
    assert_eq!(most_health_collected(&negated(&g)), Some(-427_337));
    assert_eq!(dungeon_with_potions(&negated(&g), 0), 427_338);
}

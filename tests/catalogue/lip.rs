#[expect(dead_code, reason = "`main` is not called")]
#[path = "../../examples/lip.rs"]
mod example;

use crate::exhaustive::{adjacent, cells, values, walks};
use crate::{data, random};
use example::{cells_on_path, longest_increasing_path};

fn assert_longest(g: &[Vec<i32>], expected: usize) {
    assert_eq!(longest_increasing_path(g), Ok(expected as u32));
    let path = cells_on_path(g).unwrap();
    assert_eq!(path.len(), expected);
    assert!(path.windows(2).all(|step| adjacent(step[0], step[1])));
    assert!(values(g, &path).is_sorted_by(|a, b| a < b));
}

#[test]
fn published_answers() {
    let g = [vec![9, 9, 4], vec![6, 6, 8], vec![2, 1, 1]];
    assert_longest(&g, 4);
    assert_eq!(values(&g, &cells_on_path(&g).unwrap()), [1, 2, 6, 9]);
    assert_longest(&[vec![3, 4, 5], vec![3, 2, 6], vec![2, 2, 1]], 4);
    assert_longest(&[], 0);
}

#[test]
fn is_the_longest_of_all_rising_walks() {
    for mut rng in random::cases() {
        let g = random::grid(&mut rng, 5, |rng| rng.i32(-6..=6));
        let mut longest = 0;
        for start in cells(&g) {
            walks(&g, &[start], &|(i, j), (x, y)| g[i][j] < g[x][y], &mut |walk| longest = longest.max(walk.len()));
        }
        assert_longest(&g, longest);
    }
}

fn snake(side: i32) -> Vec<Vec<i32>> {
    let row = |i: i32| (0..side).map(|j| i * side + if i % 2 == 0 { j } else { side - 1 - j }).collect();
    (0..side).map(row).collect()
}

#[test]
fn a_snake_is_followed_to_its_end() {
    assert_longest(&snake(200), 40_000);
}

#[test]
#[ignore = "slow without optimisation"]
fn a_snake_of_a_million_cells_fits_an_ordinary_thread() {
    assert_longest(&snake(1000), 1_000_000);
}

#[test]
#[ignore = "reads ../shared/data"]
fn the_euler_matrix() {
    assert_longest(&data::euler_matrix(), 12);
}

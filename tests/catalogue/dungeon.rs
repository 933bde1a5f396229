#[expect(dead_code, reason = "`main` is not called")]
#[path = "../../examples/dungeon.rs"]
mod example;

use crate::allocation::peak_bytes;
use crate::exhaustive::{health_to_survive, route_values, routes, values};
use crate::{data, random};
use dp_runtime::ErrorKind;
use example::{dungeon, explain};

#[test]
fn published_answer_table_and_route() {
    let d = [vec![-2, -3, 3], vec![-5, -10, 1], vec![10, 30, -5]];
    assert_eq!(dungeon(&d), Ok(7));
    let explanation = explain(&d).unwrap();
    let table: Vec<i32> = explanation.table.unwrap().iter().map(|(_, &need)| need).collect();
    assert_eq!(table, [7, 5, 2, 6, 11, 5, 1, 1, 6]);
    assert_eq!(explanation.rooms, [(0, 0), (0, 1), (0, 2), (1, 2), (2, 2)]);
}

#[test]
fn answer_and_route_are_the_best_of_all_routes() {
    for mut rng in random::cases() {
        let d = random::grid(&mut rng, 5, |rng| rng.i32(-20..=12));
        let least = route_values(&d).map(|rooms| health_to_survive(&rooms)).min().unwrap();
        assert_eq!(dungeon(&d).map(i64::from), Ok(least), "{d:?}");
        let rooms = explain(&d).unwrap().rooms;
        assert!(routes(d.len(), d[0].len()).any(|route| route == rooms), "{d:?}");
        assert_eq!(health_to_survive(&values(&d, &rooms)), least, "{d:?}");
    }
}

#[test]
fn the_route_through_a_large_dungeon_needs_exactly_the_answer() {
    for mut rng in random::cases().take(8) {
        let (m, n) = (rng.usize(60..150), rng.usize(60..150));
        let d = random::matrix(&mut rng, m, n, |rng| rng.i32(-1000..=300));
        let rooms = explain(&d).unwrap().rooms;
        assert_eq!(rooms.len(), m + n - 1);
        assert_eq!(dungeon(&d).map(i64::from), Ok(health_to_survive(&values(&d, &rooms))), "{m} x {n}");
    }
}

#[test]
fn overflow_and_ragged_rows_are_errors() {
    assert_eq!(dungeon(&[vec![-2_000_000_000, -2_000_000_000]]).unwrap_err().kind(), ErrorKind::Overflow);
    assert_eq!(dungeon(&[vec![1, 2], vec![3]]).unwrap_err().kind(), ErrorKind::Ragged);
}

#[test]
fn memory_follows_the_sides_and_not_the_area() {
    let side = 600;
    let d = vec![vec![-1; side]; side];
    let (health, bytes) = peak_bytes(|| dungeon(&d));
    assert_eq!(health, Ok(1200));
    assert!(bytes <= 32 * side * size_of::<i32>(), "{bytes} bytes");
}

#[test]
#[ignore = "reads ../shared/data"]
fn the_negated_euler_matrix_needs_one_more_than_its_least_path_sum() {
    let d: Vec<Vec<i32>> = data::euler_matrix().iter().map(|row| row.iter().map(|room| -room).collect()).collect();
    assert_eq!(dungeon(&d), Ok(427_338));
    assert_eq!(health_to_survive(&values(&d, &explain(&d).unwrap().rooms)), 427_338);
}

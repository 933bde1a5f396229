//! The dungeon's route.

#[allow(dead_code)]
#[path = "../../../examples/dungeon.rs"]
mod example;

use super::catalogue_row;

fn route(d: &[Vec<i32>]) -> Vec<(usize, usize)> {
    let (m, n) = (d.len(), d[0].len());
    let width = n + 1;
    let mut need = vec![i32::MAX; (m + 1) * width];
    need[m * width + n - 1] = 1;
    for (i, rooms) in d.iter().enumerate().rev() {
        for (j, room) in rooms.iter().enumerate().rev() {
            let at = i * width + j;
            need[at] = (need[at + width].min(need[at + 1]) - room).max(1);
        }
    }
    let next = |&(i, j): &(usize, usize)| {
        let goes_down = need[(i + 1) * width + j] <= need[i * width + j + 1];
        Some(if goes_down { (i + 1, j) } else { (i, j + 1) }).filter(|&(i, _)| i < m)
    };
    std::iter::successors(Some((0, 0)), next).collect()
}

pub fn run() {
    catalogue_row(
        "dungeon with its route, 1500 x 1500",
        "textbook table",
        |rng| (0..1500).map(|_| (0..1500).map(|_| rng.i32(-1000..=1000)).collect()).collect::<Vec<_>>(),
        |d| example::explain(d).map(|explanation| explanation.rooms).ok(),
        |d| Some(route(d)),
    );
}

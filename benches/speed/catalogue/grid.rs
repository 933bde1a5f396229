//! Grids.

#[allow(dead_code)]
#[path = "../../../examples/grid.rs"]
mod example;

use super::catalogue_row;
use fastrand::Rng;

fn unique_paths_with_obstacles(blocked: &[Vec<bool>]) -> u64 {
    let mut row = vec![0; blocked[0].len()];
    row[0] = 1;
    for blocked in blocked {
        let mut left = 0;
        for (ways, &blocked) in row.iter_mut().zip(blocked) {
            left = if blocked { 0 } else { left + *ways };
            *ways = left;
        }
    }
    row[row.len() - 1]
}

fn minimum_path_sum(g: &[Vec<i32>]) -> Option<i64> {
    let mut row = vec![i64::MAX; g[0].len()];
    row[0] = 0;
    for costs in g {
        let mut left = i64::MAX;
        for (least, &cost) in row.iter_mut().zip(costs) {
            left = left.min(*least) + i64::from(cost);
            *least = left;
        }
    }
    row.pop()
}

fn maximal_square(filled: &[Vec<bool>]) -> u32 {
    let (mut row, mut longest) = (vec![0_u32; filled[0].len()], 0);
    for filled in filled {
        let (mut diagonal, mut left) = (0, 0);
        for (above, &filled) in row.iter_mut().zip(filled) {
            left = if filled { 1 + diagonal.min(*above).min(left) } else { 0 };
            diagonal = std::mem::replace(above, left);
            longest = left.max(longest);
        }
    }
    longest * longest
}

fn cherry_pickup(g: &[Vec<u32>]) -> u64 {
    let n = g[0].len();
    let width = n + 2;
    let (mut below, mut most) = (vec![0; width * width], vec![0; width * width]);
    for row in g.iter().rev() {
        for a in 0..n {
            for b in 0..n {
                let mut best = 0;
                for x in 0..3 {
                    for y in 0..3 {
                        best = best.max(below[(a + x) * width + b + y]);
                    }
                }
                most[(a + 1) * width + b + 1] = best + u64::from(row[a]) + if a == b { 0 } else { u64::from(row[b]) };
            }
        }
        std::mem::swap(&mut below, &mut most);
    }
    below[width + n]
}

fn most_health_collected(d: &[Vec<i32>]) -> Option<i64> {
    let mut row = vec![i64::MIN; d[0].len()];
    row[d[0].len() - 1] = 0;
    for rooms in d.iter().rev() {
        let mut right = i64::MIN;
        for (gain, &room) in row.iter_mut().zip(rooms).rev() {
            right = right.max(*gain) + i64::from(room);
            *gain = right;
        }
    }
    Some(row[0])
}

fn dungeon_with_potions(d: &[Vec<i32>], potions: usize) -> i64 {
    let (n, width) = (d[0].len(), potions + 1);
    let mut need = vec![i64::MAX; (n + 1) * width];
    need[(n - 1) * width..n * width].fill(1);
    for rooms in d.iter().rev() {
        for (j, &room) in rooms.iter().enumerate().rev() {
            let mut with_a_potion = i64::MAX;
            for at in j * width..(j + 1) * width {
                let next = need[at].min(need[at + width]);
                need[at] = (next - i64::from(room)).max(1).min(with_a_potion);
                with_a_potion = next;
            }
        }
    }
    need[potions]
}

fn grid<T>(rows: usize, columns: usize, cell: fn(&mut Rng) -> T) -> impl Fn(&mut Rng) -> Vec<Vec<T>> {
    move |rng| (0..rows).map(|_| (0..columns).map(|_| cell(rng)).collect()).collect()
}

pub fn run() {
    let room = |rng: &mut Rng| rng.i32(-1000..=1000);
    catalogue_row(
        "unique paths with obstacles, 34 x 34",
        "rolling row",
        grid(34, 34, |rng| rng.u8(..20) == 0),
        |g| example::unique_paths_with_obstacles(g),
        |g| unique_paths_with_obstacles(g),
    );
    catalogue_row(
        "minimum path sum, 2000 x 2000",
        "rolling row",
        grid(2000, 2000, room),
        |g| example::minimum_path_sum(g),
        |g| minimum_path_sum(g),
    );
    catalogue_row(
        "maximal square, 2000 x 2000",
        "rolling row",
        grid(2000, 2000, |rng| rng.u8(..20) > 0),
        |g| example::maximal_square(g),
        |g| maximal_square(g),
    );
    catalogue_row(
        "cherry pickup, 100 x 100",
        "two padded layers",
        grid(100, 100, |rng| rng.u32(..100)),
        |g| example::cherry_pickup(g),
        |g| cherry_pickup(g),
    );
    catalogue_row(
        "most health collected, 2000 x 2000",
        "rolling row",
        grid(2000, 2000, room),
        |d| example::most_health_collected(d),
        |d| most_health_collected(d),
    );
    catalogue_row(
        "dungeon with 10 potions, 500 x 500",
        "rolling row",
        grid(500, 500, |rng| rng.i32(-1000..=100)),
        |d| example::dungeon_with_potions(d, std::hint::black_box(10)),
        |d| dungeon_with_potions(d, std::hint::black_box(10)),
    );
}

//! Memoised grids all of whose cells are needed, which are filled along their edges, against plain recursion.

use crate::kind;
use dp_runtime::prelude::*;
use dp_runtime::{Error, ErrorKind};

type Grid = Vec<Vec<i32>>;
type Cell = (usize, usize);

dp! {
    fn longest(g: &Grid) -> Vec<u32> {
        let (m, n) = shape(g);
        state len[i in 0..m][j in 0..n]: u32;
        len[i][j] = 1 + max(0, for (x, y) in around4(i, j, m, n) { if g[x][y] > g[i][j] { len[x][y] } });
        len.table().iter().map(|(_, &cell)| cell).collect()
    }

    fn longest_by_branches(g: &Grid) -> u64 {
        let (m, n) = shape(g);
        state len[i in 1..=m][j in 1..=n]: u64;
        len[i][j] = {
            let here = g[i - 1][j - 1];
            max(
                if i > 1 && g[i - 2][j - 1] > here { 1 + len[i - 1][j] },
                1,
                if i < m && g[i][j - 1] > here { 1 + len[i + 1][j] },
                if j > 1 { if g[i - 1][j - 2] > here { 1 + len[i][j - 1] } },
                if j < n && g[i - 1][j] > here { 1 + len[i][j + 1] },
            )
        };
        sum(for i in 1..=m { for j in 1..=n { len[i][j] } })
    }

    fn longest_with_labels(g: &Grid) -> Vec<Cell> {
        let (m, n) = shape(g);
        state len[i in 0..m][j in 0..n]: u32;
        len[i][j] = max(1, for (x, y) in around4(i, j, m, n) { if g[x][y] > g[i][j] { pick((x, y), len[x][y] + 1) } });
        let (i, j) = len.argmax().unwrap();
        len.picks(i, j)
    }

    fn paths(g: &Grid) -> Vec<u32> {
        let (m, n) = shape(g);
        state ways[i in 0..m][j in 0..n]: u32 mod 1009;
        ways[i][j] = 1 + sum(for (x, y) in around8(i, j, m, n) { if g[x][y] > g[i][j] { ways[x][y] } });
        ways.table().iter().map(|(_, &cell)| cell).collect()
    }

    /// The steps may repeat, lead far, or leave the grid.
    fn paths_by(g: &Grid, steps: &[(isize, isize)]) -> Vec<u32> {
        let (m, n) = shape(g);
        state ways[i in 0..m][j in 0..n]: u32 mod 1009;
        sentinel ways = 7;
        ways[i][j] = 1 + sum(for &(down, right) in steps {
            if height(g, (i.wrapping_add_signed(down), j.wrapping_add_signed(right))) > g[i][j] { ways[i + down][j + right] }
        });
        fill memo;
        ways.table().iter().map(|(_, &cell)| cell).collect()
    }

    fn to_a_zero(g: &Grid) -> Vec<u32> {
        let (m, n) = shape(g);
        state steps[i in 0..m][j in 0..n]: u32;
        base steps[i][j] = 0 if g[i][j] == 0;
        steps[i][j] = min(INF, for (x, y) in around4(i, j, m, n) { if g[x][y] < g[i][j] { steps[x][y] + 1 } });
        steps.table().iter().map(|(_, &cell)| cell).collect()
    }

    try fn fragile(g: &Grid, rise: i32) -> Result<Option<u8>, Error> {
        let (m, n) = shape(g);
        state len[i in 0..m][j in 0..n]: u8;
        len[i][j] = 1 + max(0, for (x, y) in around4(i, j, m, n) { if g[x][y] - g[i][j] >= rise { len[x][y] } });
        Ok(len.max())
    }
}

/// Beyond the grid the ground is high.
fn height(g: &Grid, (i, j): Cell) -> i32 {
    g.get(i).and_then(|row| row.get(j)).copied().unwrap_or(i32::MAX)
}

fn each_cell(g: &Grid, value: impl Fn(Cell) -> u32) -> Vec<u32> {
    (0..g.len()).flat_map(|i| (0..g[0].len()).map(move |j| (i, j))).map(value).collect()
}

fn beside(g: &Grid, (i, j): Cell) -> impl Iterator<Item = Cell> {
    around4(i, j, g.len(), g[0].len())
}

fn longest_from(g: &Grid, cell: Cell) -> u32 {
    let higher = beside(g, cell).filter(|&next| height(g, next) > height(g, cell));
    1 + higher.map(|next| longest_from(g, next)).max().unwrap_or(0)
}

fn paths_from(g: &Grid, (i, j): Cell, steps: &[(isize, isize)], beyond: u32) -> u32 {
    if height(g, (i, j)) == i32::MAX {
        return beyond;
    }
    let next = steps.iter().map(|&(down, right)| (i.wrapping_add_signed(down), j.wrapping_add_signed(right)));
    (1 + next.filter(|&next| height(g, next) > g[i][j]).map(|next| paths_from(g, next, steps, beyond)).sum::<u32>())
        % 1009
}

fn steps_from(g: &Grid, cell: Cell) -> u32 {
    let lower = beside(g, cell).filter(|&next| height(g, next) < height(g, cell));
    let steps = lower.map(|next| steps_from(g, next).saturating_add(1)).min().unwrap_or(u32::MAX);
    if height(g, cell) == 0 { 0 } else { steps }
}

fn grids() -> impl Iterator<Item = Grid> {
    let mut random = fastrand::Rng::with_seed(3);
    (0..100).map(move |size| (0..=size / 10).map(|_| (0..=size % 10).map(|_| random.i32(0..6)).collect()).collect())
}

#[test]
fn extremes_agree_with_recursion() {
    for g in &grids().collect::<Vec<_>>() {
        let expected = each_cell(g, |cell| longest_from(g, cell));
        assert_eq!(longest_by_branches(g), expected.iter().map(|&len| u64::from(len)).sum());
        let rises = longest_with_labels(g);
        assert!(rises.is_sorted_by(|&low, &high| height(g, low) < height(g, high)));
        assert_eq!(Some(&(rises.len() as u32 + 1)), expected.iter().max());
        assert_eq!(longest(g), expected);
        assert_eq!(to_a_zero(g), each_cell(g, |cell| steps_from(g, cell)));
    }
}

#[test]
fn sums_agree_with_recursion() {
    let around = [(-1, -1), (-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0), (1, 1)];
    for g in &grids().collect::<Vec<_>>() {
        assert_eq!(paths(g), each_cell(g, |cell| paths_from(g, cell, &around, 0)));
        for steps in around.chunks(1).chain([&[(0, 1), (0, 1)][..], &[(2, 0), (-1, 0)], &[(0, 0)], &[]]) {
            assert_eq!(paths_by(g, steps), each_cell(g, |cell| paths_from(g, cell, steps, 7)), "{steps:?}");
        }
    }
}

#[test]
fn a_fault_is_left_to_the_memo() {
    let ramp = |len: i32| vec![(0..len).collect()];
    assert_eq!(kind(fragile(&ramp(255), 1)), Ok(Some(255)));
    assert_eq!(kind(fragile(&ramp(256), 1)), Err(ErrorKind::Overflow));
    assert_eq!(kind(fragile(&vec![vec![1, 2, 2]], 0)), Err(ErrorKind::Cycle));
    assert_eq!(kind(fragile(&vec![vec![i32::MIN, 1]], 1)), Err(ErrorKind::Overflow));
    assert_eq!(kind(fragile(&Vec::new(), 1)), Ok(None));
}

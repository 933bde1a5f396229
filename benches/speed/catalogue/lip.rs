//! The cells of the longest increasing path.

#[allow(dead_code)]
#[path = "../../../examples/lip.rs"]
mod example;

use super::catalogue_row;

fn higher(g: &[Vec<i32>], (i, j): (usize, usize)) -> impl Iterator<Item = (usize, usize)> {
    let around = [(i.wrapping_sub(1), j), (i + 1, j), (i, j.wrapping_sub(1)), (i, j + 1)];
    around.into_iter().filter(move |&(x, y)| x < g.len() && y < g[x].len() && g[x][y] > g[i][j])
}

fn len(g: &[Vec<i32>], memo: &mut [u32], (i, j): (usize, usize)) -> u32 {
    let at = i * g[0].len() + j;
    if memo[at] == 0 {
        memo[at] = 1 + higher(g, (i, j)).map(|next| len(g, memo, next)).max().unwrap_or(0);
    }
    memo[at]
}

fn cells_on_path(g: &[Vec<i32>]) -> Vec<(usize, usize)> {
    let n = g[0].len();
    let (mut memo, mut longest, mut start) = (vec![0; g.len() * n], 0, None);
    for cell in (0..g.len()).flat_map(|i| (0..n).map(move |j| (i, j))) {
        let len = len(g, &mut memo, cell);
        if len > longest {
            (longest, start) = (len, Some(cell));
        }
    }
    let next = |&(i, j): &_| higher(g, (i, j)).find(|&(x, y)| memo[x * n + y] + 1 == memo[i * n + j]);
    std::iter::successors(start, next).collect()
}

pub fn run() {
    catalogue_row(
        "increasing path with its cells, 700 x 700",
        "recursion over a dense memo",
        |rng| (0..700).map(|_| (0..700).map(|_| rng.i32(..)).collect()).collect::<Vec<_>>(),
        |g| example::cells_on_path(g).ok(),
        |g| Some(cells_on_path(g)),
    );
}

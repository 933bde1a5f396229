//! Enumerations for brute force. None of them shares a recurrence with a solution.

pub type Cell = (usize, usize);

/// Every subset of `0..n`, each in rising order.
pub fn subsets(n: usize) -> impl Iterator<Item = Vec<usize>> {
    (0..1_u32 << n).map(move |set| (0..n).filter(|member| set >> member & 1 == 1).collect())
}

/// Every subsequence of `items`, once for each choice of positions.
pub fn subsequences<T: Copy>(items: &[T]) -> impl Iterator<Item = Vec<T>> {
    subsets(items.len()).map(|kept| kept.into_iter().map(|index| items[index]).collect())
}

/// Every sequence of `len` numbers below `choices`.
pub fn sequences(choices: usize, len: usize) -> impl Iterator<Item = Vec<usize>> {
    let len = u32::try_from(len).unwrap();
    (0..choices.pow(len)).map(move |code| (0..len).map(|place| code / choices.pow(place) % choices).collect())
}

/// Every way to write `n` as an ordered sum of positive parts.
pub fn compositions(n: usize) -> impl Iterator<Item = Vec<usize>> {
    subsets(n.saturating_sub(1)).map(move |cuts| {
        let ends: Vec<usize> = [0].into_iter().chain(cuts.iter().map(|cut| cut + 1)).chain([n]).collect();
        ends.windows(2).map(|pair| pair[1] - pair[0]).filter(|&part| part > 0).collect()
    })
}

/// Every corner-to-corner route through an `m` by `n` grid that moves right or down.
pub fn routes(m: usize, n: usize) -> impl Iterator<Item = Vec<Cell>> {
    subsets(m + n - 2).filter(move |downs| downs.len() == m - 1).map(move |downs| {
        let row_after = |moves: usize| downs.partition_point(|&down| down < moves);
        (0..m + n - 1).map(|moves| (row_after(moves), moves - row_after(moves))).collect()
    })
}

/// The values on each of the [`routes`] through `grid`.
pub fn route_values<T: Copy>(grid: &[Vec<T>]) -> impl Iterator<Item = Vec<T>> {
    routes(grid.len(), grid[0].len()).map(|route| values(grid, &route))
}

pub fn values<T: Copy>(grid: &[Vec<T>], cells: &[Cell]) -> Vec<T> {
    cells.iter().map(|&(i, j)| grid[i][j]).collect()
}

pub fn cells<T>(grid: &[Vec<T>]) -> impl Iterator<Item = Cell> {
    grid.iter().enumerate().flat_map(|(i, row)| (0..row.len()).map(move |j| (i, j)))
}

pub fn adjacent(a: Cell, b: Cell) -> bool {
    a.0.abs_diff(b.0) + a.1.abs_diff(b.1) == 1
}

/// Calls `visit` on every walk that extends `walk` by `allowed` steps to adjacent cells and enters no cell twice.
pub fn walks<T>(
    grid: &[Vec<T>],
    walk: &[Cell],
    allowed: &impl Fn(Cell, Cell) -> bool,
    visit: &mut impl FnMut(&[Cell]),
) {
    visit(walk);
    let last = walk[walk.len() - 1];
    for next in cells(grid).filter(|&next| adjacent(last, next) && allowed(last, next) && !walk.contains(&next)) {
        walks(grid, &[walk, &[next]].concat(), allowed, visit);
    }
}

/// The least starting health that stays positive through `rooms`.
pub fn health_to_survive(rooms: &[i32]) -> i64 {
    let total = |len: usize| rooms[..len].iter().copied().map(i64::from).sum::<i64>();
    1 - (0..=rooms.len()).map(total).min().unwrap()
}

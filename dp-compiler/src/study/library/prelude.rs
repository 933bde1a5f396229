//# finite
/// The value, unless it is INF or -INF.
fn finite<T: TYPE>(value: T) -> Option<T> {
    (value != T::INF && value != T::NEG_INF).then_some(value)
}

//# shape
/// The rows and columns of a grid.
fn shape<T>(grid: &[impl AsRef<[T]>]) -> (usize, usize) {
    (grid.len(), grid.first().map_or(0, |row| row.as_ref().len()))
}

//# around4
/// The neighbours inside an `m` by `n` grid: up, down, left, right.
fn around4(i: usize, j: usize, m: usize, n: usize) -> impl Iterator<Item = (usize, usize)> + Clone {
    let near = [(i.wrapping_sub(1), j), (i + 1, j), (i, j.wrapping_sub(1)), (i, j + 1)];
    IntoIterator::into_iter(near).filter(move |&(x, y)| x < m && y < n)
}

//# around8
/// The neighbours inside an `m` by `n` grid, diagonals included, row by row.
fn around8(i: usize, j: usize, m: usize, n: usize) -> impl Iterator<Item = (usize, usize)> + Clone {
    (i.saturating_sub(1)..=i + 1)
        .flat_map(move |x| (j.saturating_sub(1)..=j + 1).map(move |y| (x, y)))
        .filter(move |&(x, y)| x < m && y < n && (x, y) != (i, j))
}

//# bits
/// The positions of the set bits, rising.
fn bits<M>(mask: M) -> impl Iterator<Item = usize> + Clone
where
    M: Copy + Eq + From<bool> + std::ops::Shr<usize, Output = M> + std::ops::BitAnd<Output = M>,
{
    let (zero, one) = (M::from(false), M::from(true));
    (0..8 * std::mem::size_of::<M>())
        .take_while(move |&bit| mask >> bit != zero)
        .filter(move |&bit| (mask >> bit) & one == one)
}

//# submasks
/// Every submask but the empty one, falling.
fn submasks<M>(mask: M) -> impl Iterator<Item = M> + Clone
where
    M: Copy + Eq + From<bool> + std::ops::Sub<Output = M> + std::ops::BitAnd<Output = M>,
{
    let (zero, one) = (M::from(false), M::from(true));
    let unless_empty = move |part: M| (part != zero).then_some(part);
    std::iter::successors(unless_empty(mask), move |&part| unless_empty((part - one) & mask))
}

//# finite_number
/// The value, unless it is INF or -INF.
fn finite<T: SUPPORT::Number>(value: T) -> Option<T> {
    Some(value).filter(|value| !value.is_unbounded())
}

//# PrefixSums
/// Running totals, which grow as far as they are asked. A sum is the difference of two.
#[derive(Default)]
struct NAME {
    first: i64,
    /// `before[k - first]` is the total of the terms before `k`.
    before: std::collections::VecDeque<i128>,
}

impl NAME {
    fn sum(&mut self, range: std::ops::Range<i64>, term: impl Fn(i64) -> i128) -> i128 {
        let beyond = self.first + self.before.len() as i64;
        if self.before.is_empty() || range.start >= beyond || range.end < self.first {
            (self.first, self.before) = (range.start, vec![0].into());
        }
        while self.first > range.start {
            self.first -= 1;
            self.before.push_front(self.before[0] - term(self.first));
        }
        for k in self.first + self.before.len() as i64 - 1..range.end {
            self.before.push_back(self.before[self.before.len() - 1] + term(k));
        }
        let before = |k: i64| self.before[(k - self.first) as usize];
        before(range.end) - before(range.start)
    }
}

//# Window
/// A monotonic queue: the terms of a sliding window that no newer term beats.
#[derive(Default)]
struct NAME {
    window: std::ops::Range<i64>,
    /// A window that slides down is mirrored.
    is_mirrored: bool,
    queue: std::collections::VecDeque<(i64, i128)>,
}

impl NAME {
    fn best(&mut self, range: std::ops::Range<i64>, term: impl Fn(i64) -> Option<i128>) -> Option<i128> {
        let mirror = |range: std::ops::Range<i64>| 1 - range.end..1 - range.start;
        let mut next = if self.is_mirrored { mirror(range) } else { range };
        if next.start < self.window.start || next.end < self.window.end {
            (next, self.is_mirrored) = (mirror(next), !self.is_mirrored);
            self.window.end = next.start;
            self.queue.clear();
        }
        for k in self.window.end.max(next.start)..next.end {
            let Some(new) = term(if self.is_mirrored { -k } else { k }) else { continue };
            while self.queue.back().is_some_and(|&(_, old)| new BEATS= old) {
                self.queue.pop_back();
            }
            self.queue.push_back((k, new));
        }
        while self.queue.front().is_some_and(|&(k, _)| k < next.start) {
            self.queue.pop_front();
        }
        self.window = next;
        self.queue.front().map(|&(_, best)| best)
    }
}

//# SegmentTree
/// A segment tree whose nodes are built when they are first needed. The node `(level, at)`
/// sums up the terms `at << level..(at + 1) << level`.
struct NAME<S> {
    nodes: std::collections::HashMap<(u32, i64), S>,
}

impl<S> Default for NAME<S> {
    fn default() -> Self {
        Self { nodes: Default::default() }
    }
}

impl<S> NAME<S> {
    /// The answers of the few nodes that make up `range`.
    fn ask(
        &mut self,
        mut range: std::ops::Range<i64>,
        build: impl Fn(std::ops::Range<i64>) -> S,
        answer: impl Fn(&S) -> Option<i128>,
    ) -> std::vec::IntoIter<i128> {
        let mut answers = Vec::new();
        while !range.is_empty() {
            let level = range.start.trailing_zeros().min((range.end - range.start).ilog2());
            let (at, end) = (range.start >> level, range.start + (1 << level));
            let node = self.nodes.entry((level, at)).or_insert_with(|| build(range.start..end));
            answers.extend(answer(node));
            range.start = end;
        }
        answers.into_iter()
    }
}

//# SortedTotals
/// Terms in the order of their keys, each with the total up to it in its group.
struct NAME<G, K>(Vec<(G, K, i128)>);

impl<G: PartialOrd, K: PartialOrd> NAME<G, K> {
    fn of(terms: impl Iterator<Item = (G, K, i128)>, join: fn(i128, i128) -> i128) -> Self {
        let mut terms: Vec<_> = terms.inspect(|term| assert!(term.partial_cmp(term).is_some(), "NaN")).collect();
        terms.sort_by(|a, b| (&a.0, &a.1).partial_cmp(&(&b.0, &b.1)).expect("keys in no order"));
        for k in 1..terms.len() {
            if terms[k - 1].0 == terms[k].0 {
                terms[k].2 = join(terms[k - 1].2, terms[k].2);
            }
        }
        Self(terms)
    }

    /// The total over the first keys of `group`, as far as they pass `test`.
    fn total(&self, group: G, test: impl Fn(&K) -> bool) -> Option<i128> {
        let end = self.0.partition_point(|(g, key, _)| *g < group || (*g == group && test(key)));
        self.0[..end].last().filter(|last| last.0 == group).map(|last| last.2)
    }
}

//# ordered
/// A key, unless it is NaN, which fails a comparison and its opposite alike.
fn NAME<K: PartialOrd>(key: K) -> K {
    assert!(key.partial_cmp(&key).is_some(), "NaN");
    key
}

//# Hull
/// The convex hull trick: the lines `slope * x + intercept` that are best somewhere, each
/// with the first `x` where it is.
struct NAME(Vec<(i128, i128, i128)>);

impl NAME {
    fn of(lines: impl Iterator<Item = (i128, i128)>) -> Self {
        let (mut lines, mut hull): (Vec<_>, Vec<(i128, i128, i128)>) = (lines.collect(), Vec::new());
        // The best line of each slope, in the order that they win as `x` rises.
        lines.sort_by_key(|&(slope, intercept)| (MERIT slope, COST intercept));
        lines.dedup_by_key(|line| line.0);
        for (slope, intercept) in lines {
            let mut from = i128::MIN;
            while let Some(&(last_from, last_slope, last_intercept)) = hull.last() {
                let lag = COST intercept - COST last_intercept;
                from = lag.div_euclid((last_slope - slope).abs()) + 1;
                if from > last_from {
                    break;
                }
                hull.pop();
            }
            hull.push((from, slope, intercept));
        }
        Self(hull)
    }

    fn best(&self, x: i128) -> Option<i128> {
        let begun = &self.0[..self.0.partition_point(|line| line.0 <= x)];
        begun.last().map(|&(_, slope, intercept)| slope * x + intercept)
    }
}

//# clip
/// Those `k` of `range` for which `constant + step * k` is not negative.
fn NAME(range: std::ops::Range<i64>, constant: i128, step: i128) -> std::ops::Range<i64> {
    let within = |k: i128| k.clamp(range.start.into(), range.end.max(range.start).into()) as i64;
    match step.signum() {
        1 => within(-constant.div_euclid(step))..range.end,
        -1 => range.start..within(constant.div_euclid(-step) + 1),
        _ if constant < 0 => 0..0,
        _ => range,
    }
}

//# stride
/// Writes `constant + step * k` as `residue + step * (k - origin)`: `(residue, origin)`.
fn NAME(constant: i128, step: i128) -> (i128, i64) {
    match constant.checked_div_euclid(step) {
        Some(strides) => (constant - strides * step, -strides as i64),
        None => (constant, 0),
    }
}

//# Knuth
/// Knuth's bounds: the best split of a range lies between those of the two shorter ranges.
/// That needs the quadrangle inequality, which each range checks at its ends.
#[derive(Default)]
struct NAME {
    /// For the latest sound range that starts at each place, and that ends there: its
    /// length, its best split, and what it adds from end to end on its fixed side.
    latest: Vec<[(i64, i64, i128, i128); 2]>,
}

impl NAME {
    fn best(&mut self, range: std::ops::Range<i64>, left: impl Fn(i64) -> i128, right: impl Fn(i64) -> i128) -> i128 {
        let (first, last, len) = (range.start, range.end - 1, range.end - range.start);
        let search = |from: i64, to: i64| {
            let splits = (from..=to).map(|k| (k, left(k) + right(k)));
            splits.reduce(|best, next| if next.1 BEATS best.1 { next } else { best })
        };
        if len > 1 && first >= 0 {
            self.latest.resize(self.latest.len().max(range.end as usize), Default::default());
            let (no_last, no_first) = (self.latest[first as usize][0], self.latest[last as usize][1]);
            let edges = (left(last), right(first));
            let beside = if len == 2 { (left(first), right(last)) } else { (no_last.2, no_first.2) };
            let slopes = (beside.0 - edges.0, beside.1 - edges.1);
            let is_sound = (no_last.0, no_first.0) == (len - 1, len - 1)
                && !(no_first.3 BEATS slopes.0 || no_last.3 BEATS slopes.1);
            let found = match len {
                2 => search(first, last),
                _ if is_sound => search(no_last.1, no_first.1),
                _ => None,
            };
            if let Some((split, best)) = found {
                self.latest[first as usize][0] = (len, split, edges.0, slopes.1);
                self.latest[last as usize][1] = (len, split, edges.1, slopes.0);
                return best;
            }
        }
        search(first, last).unwrap().1
    }
}

//# Layers
/// Divide and conquer: in a layer, the best split never moves back as the cell moves on.
/// That needs the quadrangle inequality of the cost, which the first layer checks.
#[derive(Default)]
struct NAME {
    checked: std::collections::HashMap<i64, std::ops::Range<i64>>,
}

impl NAME {
    /// For each cell `j` with splits, the best `before(k) + cost(k, j)` over its range of `k`.
    fn best(
        &mut self,
        cells: impl Iterator<Item = (i64, std::ops::Range<i64>)>,
        before: impl Fn(i64) -> i128,
        cost: impl Fn(i64, i64) -> i128,
    ) -> std::collections::HashMap<i64, i128> {
        let cells: Vec<_> = cells.filter(|(_, splits)| !splits.is_empty()).collect();
        let was_checked = |(j, splits): &(i64, std::ops::Range<i64>)| {
            self.checked.get(j).is_some_and(|old| old.start <= splits.start && splits.end <= old.end)
        };
        let mut is_sound = cells.windows(2).all(|two| two[0].1.start <= two[1].1.start && two[0].1.end <= two[1].1.end);
        if is_sound && !cells.iter().all(was_checked) {
            is_sound = cells.windows(2).all(|two| {
                let gain = |k: i64| cost(k, two[1].0) - cost(k, two[0].0);
                (two[1].1.start + 1..two[0].1.end).all(|k| gain(k) BEATS= gain(k - 1))
            });
            self.checked = cells.iter().filter(|_| is_sound).cloned().collect();
        }
        let mut found = std::collections::HashMap::new();
        let mut pending = vec![(&cells[..], i64::MIN, i64::MAX)];
        while let Some((cells, from, to)) = pending.pop() {
            let middle = cells.len() / 2;
            let Some((j, splits)) = cells.get(middle) else { continue };
            let splits = (from.max(splits.start)..=to.min(splits.end - 1)).map(|k| (k, before(k) + cost(k, *j)));
            let (split, best) = splits.reduce(|best, next| if next.1 BEATS best.1 { next } else { best }).unwrap();
            found.insert(*j, best);
            pending.push((&cells[..middle], from, if is_sound { split } else { to }));
            pending.push((&cells[middle + 1..], if is_sound { split } else { from }, to));
        }
        found
    }
}

//# rows_before
/// The rows of a ring that come before the one at `place`.
fn NAME<R>(ring: &mut [R], place: usize) -> impl Iterator<Item = &mut R> {
    let (lower, upper) = ring.split_at_mut(place % ring.len());
    upper.iter_mut().chain(lower).skip(1)
}

//# matrix_power
/// The window after so many steps of a linear map, by squaring its matrix. The last entry
/// of the window is a constant 1, so that a step may add constants too.
fn NAME(mut window: Vec<i128>, mut steps: u128, modulus: u128, mut step: impl FnMut(&[i128]) -> Vec<i128>) -> Vec<i128> {
    let size = window.len();
    // Each column is what a step makes of a window with a single 1.
    let constants = step(&vec![0; size]);
    let mut columns = Vec::new();
    for k in 0..size {
        let after = step(&(0..size).map(|at| (at == k).into()).collect::<Vec<_>>());
        let weights = after.iter().zip(&constants).map(|(x, c)| (x - c).rem_euclid(modulus as i128));
        columns.push(weights.chain(Some(0)).collect::<Vec<_>>());
    }
    columns.push(constants.into_iter().chain(Some(1)).collect());
    window.push(1);
    let times = |columns: &[Vec<i128>], vector: &[i128]| {
        let mut sums = vec![0_u128; size + 1];
        for (column, &x) in columns.iter().zip(vector).filter(|(_, x)| **x != 0) {
            for (sum, &weight) in sums.iter_mut().zip(column) {
                let product = weight as u128 * x as u128;
                *sum = sum.checked_add(product).unwrap_or_else(|| *sum % modulus + product);
            }
        }
        sums.into_iter().map(|sum| (sum % modulus) as i128).collect::<Vec<_>>()
    };
    while steps > 0 {
        if steps % 2 == 1 {
            window = times(&columns, &window);
        }
        columns = columns.iter().map(|column| times(&columns, column)).collect();
        steps /= 2;
    }
    window
}

//# Power
/// The window after so many steps, each of which takes the BETTER of cells plus weights.
/// It squares their matrix, with that choice for a sum and `+` for a product.
fn NAME(mut window: Vec<i128>, mut steps: u128, mut step: impl FnMut(&[i128]) -> Vec<i128>) -> Vec<i128> {
    // A weight that always loses stands for none. The last entry of the window is a constant 0.
    const LOSES: i128 = COST 1 << 100;
    let size = window.len();
    let settled = |x: i128| if x.unsigned_abs() >> 99 > 0 { x.signum() << 100 } else { x };
    let plus = |a: i128, b: i128| match (settled(a), settled(b)) {
        (LOSES, _) | (_, LOSES) => LOSES,
        (a, b) => settled(a + b),
    };
    // Each column is what a step makes of a window in which one cell is far ahead.
    let mut columns = Vec::new();
    for k in 0..size {
        let after = step(&(0..size).map(|at| if at == k { -LOSES } else { LOSES }).collect::<Vec<_>>());
        let weights = after.into_iter().map(|x| settled(x.saturating_add(LOSES)));
        columns.push(weights.chain(Some(LOSES)).collect::<Vec<_>>());
    }
    columns.push(step(&vec![LOSES; size]).into_iter().chain(Some(0)).collect());
    window.push(0);
    let times = |columns: &[Vec<i128>], vector: &[i128]| {
        let mut best = vec![LOSES; size + 1];
        for (column, &x) in columns.iter().zip(vector) {
            best.iter_mut().zip(column).for_each(|(best, &weight)| *best = plus(weight, x).SIDE(*best));
        }
        best
    };
    while steps > 0 {
        if steps % 2 == 1 {
            window = times(&columns, &window);
        }
        columns = columns.iter().map(|column| times(&columns, column)).collect();
        steps /= 2;
    }
    window.into_iter().map(|x| if x.abs() == LOSES.abs() { if x > 0 { i128::MAX } else { i128::MIN } } else { x }).collect()
}

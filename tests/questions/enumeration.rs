//! Every solution of a recurrence, listed by plain recursion.

use dp_runtime::Solution;
use std::fmt::Debug;
use std::ops::Add;

/// The value and the labels of each.
#[derive(Clone)]
pub struct All<T, L>(pub Vec<(T, Vec<L>)>);

pub fn only<T, L>(value: T) -> All<T, L> {
    All(vec![(value, Vec::new())])
}

pub fn either<T, L>(candidates: impl IntoIterator<Item = All<T, L>>) -> All<T, L> {
    All(candidates.into_iter().flat_map(|candidate| candidate.0).collect())
}

pub fn labelled<T, L: Clone>(label: L, mut all: All<T, L>) -> All<T, L> {
    all.0.iter_mut().for_each(|(_, labels)| labels.insert(0, label.clone()));
    all
}

impl<T: Copy + Add<Output = T>, L: Clone> Add for All<T, L> {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        let pairs = self.0.iter().flat_map(|left| other.0.iter().map(move |right| (left, right)));
        Self(pairs.map(|((a, first), (b, second))| (*a + *b, [&first[..], second].concat())).collect())
    }
}

impl<T: Copy + PartialOrd + Debug, L: Clone + PartialEq + Debug> All<T, L> {
    pub fn values(&self, least_first: bool) -> Vec<T> {
        let mut values: Vec<T> = self.0.iter().map(|&(value, _)| value).collect();
        values.sort_by(|a, b| if least_first { a.partial_cmp(b) } else { b.partial_cmp(a) }.unwrap());
        values
    }

    pub fn count_best(&self, least: bool) -> usize {
        let values = self.values(least);
        values.iter().filter(|&value| *value == values[0]).count()
    }

    /// Checks that these are the `k` best in order, and that none comes more often than it should.
    #[track_caller]
    pub fn assert_top(&self, least: bool, k: usize, ours: &[Solution<T, L>]) {
        let values: Vec<T> = ours.iter().map(|solution| solution.value).collect();
        assert_eq!(values, self.values(least).into_iter().take(k).collect::<Vec<_>>());
        let mut unused = self.0.clone();
        for solution in ours {
            let found = unused.iter().position(|(value, labels)| (value, labels) == (&solution.value, &solution.picks));
            unused.swap_remove(found.unwrap_or_else(|| panic!("{solution:?} is no solution, or comes too often")));
        }
    }
}

impl<L: PartialEq> All<f64, L> {
    /// The soft maximum, or at a negative temperature the soft minimum.
    pub fn softened(&self, temperature: f64) -> f64 {
        temperature * self.0.iter().map(|(value, _)| (value / temperature).exp()).sum::<f64>().ln()
    }

    /// The mean of `measure` over the solutions' labels.
    pub fn expected(&self, temperature: f64, measure: impl Fn(&[L]) -> usize) -> f64 {
        let total = self.softened(temperature);
        self.0.iter().map(|(value, labels)| ((value - total) / temperature).exp() * measure(labels) as f64).sum()
    }
}

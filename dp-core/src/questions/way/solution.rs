//! One way to a cell's value, as the user gets it.

use crate::fault::Outcome;
use crate::storage::Call;
use crate::storage::Scoped;
use crate::storage::Step;
use alloc::vec::Vec;
use core::ops::Range;

/// One way in which the rules give a cell a value: what `t.solution(..)`, `t.top(..)` and `t.sample(..)` return.
#[derive(Clone, Debug, PartialEq)]
pub struct Solution<T, L> {
    /// What the rules give with these choices.
    pub value: T,
    /// The label of each `pick` on the way, from left to right, an enclosing one before those within it.
    pub picks: Vec<L>,
    /// How many picks enclose each.
    depths: Vec<usize>,
}

impl<T, L> Solution<T, L> {
    /// Builds a tree from the leaves up, without recursion, and returns its roots.
    ///
    /// `build` gets each label with what it made of that pick's children, which are the picks directly within its
    /// value, through reads too.
    ///
    /// ```
    /// # use dp_runtime::prelude::*;
    /// dp! {
    ///     /// The cheapest order in which to multiply matrices of these sizes.
    ///     fn brackets(size: &[u64]) -> Option<String> {
    ///         let n = size.len() - 1;
    ///         state cost[i in 0..n][j in i + 1..=n]: u64;
    ///         base cost[i][i + 1] = pick(Some(i), 0);
    ///         cost[i][j] = min(for k in i + 1..j {
    ///             pick(None, cost[i][k] + cost[k][j] + size[i] * size[k] * size[j])
    ///         });
    ///         let mut roots = cost.solution(0, n)?.fold(|matrix, factors: Vec<String>| match matrix {
    ///             Some(number) => format!("M{number}"),
    ///             None => format!("({})", factors.join(" ")),
    ///         });
    ///         roots.pop()
    ///     }
    /// }
    ///
    /// assert_eq!(brackets(&[10, 30, 5, 60]).unwrap(), "((M0 M1) M2)");
    /// ```
    pub fn fold<'s, R>(&'s self, mut build: impl FnMut(&'s L, Vec<R>) -> R) -> Vec<R> {
        let (mut built, mut open) = (Vec::new(), Vec::<(&L, usize)>::new());
        for (label, depth) in self.picks.iter().map(Some).zip(self.depths.iter().copied()).chain([(None, 0)]) {
            for (label, first_child) in open.drain(depth.min(open.len())..).rev() {
                let children = built.split_off(first_child);
                built.push(build(label, children));
            }
            open.extend(label.map(|label| (label, built.len())));
        }
        built
    }
}

/// The picks of a solution, as a walk along it meets them.
pub(super) struct Listing<'c, L> {
    labels: Scoped<'c, L>,
    /// `None` where only the labels are wanted.
    depths: Option<Scoped<'c, usize>>,
    depth: usize,
}

impl<'c, L: Clone> Listing<'c, L> {
    pub fn new(call: &'c Call, capacity: usize, nests: bool) -> Outcome<Self> {
        let depths = nests.then(|| Scoped::with_capacity(call, capacity)).transpose()?;
        Ok(Self { labels: Scoped::with_capacity(call, capacity)?, depths, depth: 0 })
    }

    #[inline(always)]
    pub fn note<M>(&mut self, step: &Step<L, M>) -> Outcome<()> {
        match step {
            Step::Pick(label) => {
                self.add(label.clone(), self.depth)?;
                self.depth += 1;
            }
            Step::EndOfPick => self.depth -= 1,
            _ => {}
        }
        Ok(())
    }

    /// Where the next pick comes, and how deep.
    pub fn place(&self) -> (usize, usize) {
        (self.labels.len(), self.depth)
    }

    /// Repeats some picks of an `earlier` listing, or of this one, whose outermost were at `depth`.
    pub fn repeat(&mut self, earlier: Option<&Self>, picks: Range<usize>, depth: usize) -> Outcome<()> {
        for at in picks {
            let source = earlier.unwrap_or(self);
            let (label, below) = (source.labels[at].clone(), source.depths.as_ref().map_or(0, |it| it[at] - depth));
            self.add(label, self.depth + below)?;
        }
        Ok(())
    }

    #[inline(always)]
    fn add(&mut self, label: L, depth: usize) -> Outcome<()> {
        self.labels.call.step()?;
        self.depths.as_mut().map_or(Ok(()), |depths| depths.push(depth))?;
        self.labels.push(label)
    }

    pub fn into_labels(self) -> Vec<L> {
        self.labels.hand_over()
    }

    pub fn into_solution<T>(self, value: T) -> Solution<T, L> {
        Solution {
            value,
            picks: self.labels.hand_over(),
            depths: self.depths.map(Scoped::hand_over).unwrap_or_default(),
        }
    }
}

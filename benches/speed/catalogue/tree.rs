//! Trees.

#[allow(dead_code)]
#[path = "../../../examples/tree.rs"]
mod example;

use super::catalogue_row;
use fastrand::Rng;

/// The most weight in the subtree of `v`, without `v` and with it.
fn best(children: &[Vec<usize>], weight: &[u32], v: usize) -> (u64, u64) {
    children[v].iter().fold((0, u64::from(weight[v])), |(without, with), &child| {
        let (skipped, taken) = best(children, weight, child);
        (without + skipped.max(taken), with + skipped)
    })
}

/// Each vertex hangs from an earlier one, so the tree is shallow enough for plain recursion.
fn random_tree(rng: &mut Rng) -> (Vec<Vec<usize>>, Vec<u32>) {
    let mut children = vec![Vec::new(); 200_000];
    for v in 1..children.len() {
        children[rng.usize(..v)].push(v);
    }
    let weight = children.iter().map(|_| rng.u32(..1000)).collect();
    (children, weight)
}

pub fn run() {
    catalogue_row(
        "independent set of a tree, 200000",
        "recursion that gives a pair",
        random_tree,
        |(children, weight)| example::maximum_independent_set(children, weight, 0),
        |(children, weight)| {
            let (without, with) = best(children, weight, 0);
            without.max(with)
        },
    );
}

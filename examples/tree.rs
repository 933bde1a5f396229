//! Trees: a node reads its children, in an order that only the data knows.

use dp_runtime::prelude::*;

dp! {
    /// Maximum independent set: `best[v][taken]` is the most weight in `v`'s subtree with no two neighbours taken.
    pub fn maximum_independent_set(children: &[Vec<usize>], weight: &[u32], root: usize) -> u64 {
        state best[v in 0..children.len()][taken: bool]: u64;
        best[v][true] = weight[v] + sum(for child in &children[v] { best[child][false] });
        best[v][false] = sum(for child in &children[v] { max(best[child][false], best[child][true]) });
        max(best[root][false], best[root][true])
    }
}

fn main() {
    let children = [vec![1, 2], vec![3, 4], vec![5], vec![], vec![], vec![]];
    println!("Maximum independent set: {}", maximum_independent_set(&children, &[3, 4, 5, 1, 3, 1], 0));
}

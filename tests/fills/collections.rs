//! Cells that are collections, which reads look inside.

use dp_runtime::prelude::*;
use std::cell::Cell;
use std::ops::Deref;

thread_local!(static CLONES: Cell<usize> = const { Cell::new(0) });

struct Counted(Vec<u64>);

impl Clone for Counted {
    fn clone(&self) -> Self {
        CLONES.set(CLONES.get() + 1);
        Self(self.0.clone())
    }
}

impl Deref for Counted {
    type Target = [u64];

    fn deref(&self) -> &[u64] {
        &self.0
    }
}

dp! {
    /// The most value in `k` connected vertices that include the root.
    fn tree_knapsack(children: &[Vec<usize>], value: &[u64], k: usize) -> u64 {
        state best[u in 0..value.len()]: Counted;
        best[u] = {
            let mut taken = vec![0, value[u]];
            for &child in &children[u] {
                let mut merged = vec![0; taken.len() + best[child].len() - 1];
                for i in 1..taken.len() {
                    for j in 0..best[child].len() {
                        merged[i + j] = merged[i + j].max(taken[i] + best[child][j]);
                    }
                }
                taken = merged;
            }
            Counted(taken)
        };
        best[0][k]
    }

    #[dp(parallel)]
    fn pascal(n: usize) -> (Vec<u64>, Vec<usize>) {
        state row[i in 0..=n]: Vec<u64>;
        sentinel row = Vec::new();
        row[i] = {
            let mut next = vec![1; i + 1];
            for j in 1..row[i - 1].len() {
                next[j] = row[i - 1][j - 1] + row[i - 1][j];
            }
            next
        };
        row[n][..].reverse();
        let changed = &mut row[n];
        changed.push(0);
        let kept = &row[n][1..];
        assert_eq!((changed.len(), kept.iter().map(|_| row[n].len()).max()), (n + 2, Some(n + 1)));
        (row[n], row.path(n))
    }

    fn longest_word(parts: &[&str]) -> String {
        state word[i in 0..parts.len()]: String;
        sentinel word = String::new();
        word[i] = word[i - 2] + parts[i] if word[i - 2].len() + parts[i].len() > word[i - 1].len();
        word[i] = word[i - 1];
        format!("{}", word[parts.len() - 1])
    }
}

#[test]
fn looking_inside_a_cell_does_not_clone_it() {
    let mut random = fastrand::Rng::with_seed(3);
    let (parents, value): (Vec<usize>, Vec<u64>) =
        (0..12).map(|u| (random.usize(..u.max(1)), random.u64(..50))).unzip();
    let children: Vec<Vec<usize>> = (0..12).map(|u| (1..12).filter(|&v| parents[v] == u).collect()).collect();
    for k in 1..=12 {
        let is_connected = |set: &u32| set & 1 == 1 && bits(*set).all(|u| set >> parents[u] & 1 == 1);
        let sets = (0..1_u32 << 12).filter(|set| set.count_ones() == k).filter(is_connected);
        let most = sets.map(|set| bits(set).map(|u| value[u]).sum()).max();
        assert_eq!(Some(tree_knapsack(&children, &value, k as usize)), most);
    }
    assert_eq!(CLONES.get(), 0);
}

#[test]
fn any_other_read_is_a_copy_of_its_own() {
    assert_eq!(pascal(4), (vec![1, 4, 6, 4, 1], vec![4, 3, 2, 1]));
    assert_eq!(longest_word(&["ab", "c", "de", "fghijk", "l"]), "abfghijk");
}

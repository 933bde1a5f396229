#[expect(dead_code, reason = "`main` is not called")]
#[path = "../../examples/tree.rs"]
mod example;

use crate::exhaustive::subsets;
use crate::random;
use example::maximum_independent_set;

#[test]
fn published_answer() {
    let children = [vec![1, 2], vec![3, 4], vec![5], vec![], vec![], vec![]];
    assert_eq!(maximum_independent_set(&children, &[3, 4, 5, 1, 3, 1], 0), 9);
}

#[test]
fn is_the_best_of_all_subsets_however_the_nodes_are_numbered() {
    for mut rng in random::cases() {
        let weight = random::list(&mut rng, 1..=9, |rng| rng.u32(0..20));
        let mut nodes: Vec<usize> = (0..weight.len()).collect();
        rng.shuffle(&mut nodes);
        let mut children = vec![Vec::new(); nodes.len()];
        for (place, &node) in nodes.iter().enumerate().skip(1) {
            children[nodes[rng.usize(..place)]].push(node);
        }
        let independent = |set: &Vec<usize>| set.iter().flat_map(|&v| &children[v]).all(|child| !set.contains(child));
        let total = |set: Vec<usize>| set.iter().map(|&v| u64::from(weight[v])).sum();
        let best = subsets(nodes.len()).filter(independent).map(total).max();
        assert_eq!(Some(maximum_independent_set(&children, &weight, nodes[0])), best, "{children:?} {weight:?}");
    }
}

#[test]
fn a_deep_chain_takes_every_other_node() {
    let n = 100_001;
    let children: Vec<Vec<usize>> = (1..=n).map(|next| (next..n).take(1).collect()).collect();
    assert_eq!(maximum_independent_set(&children, &vec![1; n], 0), 50_001);
}

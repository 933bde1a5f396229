//! Large memoised tables that are read all over, whose needed cells are found first and computed in order.

use dp_runtime::prelude::*;
use dp_runtime::{Error, ErrorKind};
use std::cell::RefCell;
use std::convert::identity;
use std::ops::Index;

/// More than a table may have to be flat from its first read.
const VERTICES: usize = 70_000;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Labels {
    Rising,
    Falling,
    Shuffled,
}

struct Tree {
    children: Vec<Vec<usize>>,
    /// Each vertex of the tree, after its parent. One label in ten belongs to none.
    order: Vec<usize>,
    /// The vertices whose children were asked for.
    asked: RefCell<Vec<usize>>,
}

impl Index<usize> for Tree {
    type Output = Vec<usize>;

    fn index(&self, v: usize) -> &Vec<usize> {
        self.asked.borrow_mut().push(v);
        &self.children[v]
    }
}

impl Tree {
    fn new(labels: Labels) -> Self {
        let (mut random, mut order) =
            (fastrand::Rng::with_seed(3), Vec::from_iter((0..VERTICES).filter(|v| v % 10 != 5)));
        match labels {
            Labels::Rising => {}
            Labels::Falling => order.reverse(),
            Labels::Shuffled => random.shuffle(&mut order),
        }
        let mut children = vec![Vec::new(); VERTICES];
        (1..order.len()).for_each(|place| children[order[random.usize(..place)]].push(order[place]));
        Self { children, order, asked: RefCell::default() }
    }

    /// The root's value, with `rule` giving a vertex's from those of its children.
    fn fold<T: Copy + Default>(&self, rule: impl Fn(usize, Vec<T>) -> T) -> T {
        let mut values = vec![T::default(); self.children.len()];
        for &v in self.order.iter().rev() {
            values[v] = rule(v, self.children[v].iter().map(|&child| values[child]).collect());
        }
        values[self.order[0]]
    }

    /// Whether most vertices were visited next to the one before. It forgets the visits.
    fn was_swept(&self) -> bool {
        let asked = self.asked.take();
        assert!(asked.iter().all(|v| v % 10 != 5), "a rule ran for a cell that is not needed");
        2 * asked.windows(2).filter(|pair| (1..=2).contains(&pair[0].abs_diff(pair[1]))).count() > self.order.len()
    }
}

dp! {
    fn independent_set(tree: &Tree) -> u64 {
        state best[v in 0..VERTICES][taken: bool]: u64;
        best[v][true] = v % 100 + sum(for child in &tree[v] { best[child][false] });
        best[v][false] = sum(for child in &tree[v] { let without = best[child][false]; max(without, best[child][true]) });
        max(best[tree.order[0]][false], best[tree.order[0]][true])
    }

    /// Neither range starts at 0, and rows have three cells.
    fn turning(tree: &Tree) -> u32 {
        state count[v in 1..=VERTICES][turn: i8 in -1..=1]: u32;
        sentinel count = 1;
        count[v][turn] = count[v][2] + sum(for child in &tree[v - 1] { count[child + 1][(turn + 2) % 3 - 1] + (turn + 1) as u32 });
        fill memo;
        count[tree.order[0] + 1][-1]
    }

    fn jagged(tree: &Tree) -> u32 {
        state size[v in 0..VERTICES][k in 0..=v % 2]: u32;
        size[v][k] = 1 + sum(for child in &tree[v] { size[child][child % 2] });
        size[tree.order[0]][0]
    }

    /// It fails on zeros, which no real cell is.
    fn leaves_and_one(tree: &Tree) -> u32 {
        state t[v in 0..VERTICES]: u32;
        t[v] = max(2, 1 + sum(for child in &tree[v] { t[child] - 1 }));
        t[tree.order[0]]
    }

    fn steered(tree: &Tree, odd: &[u32; 2]) -> u32 {
        state t[v in 0..VERTICES]: u32;
        t[v] = 1 + sum(for child in &tree[v] { odd[(t[child] as usize - 1) % 2] });
        t[tree.order[0]]
    }

    #[dp(memory = memory)]
    try fn size(tree: &Tree, weight: &[u32], memory: usize) -> Result<u32, Error> {
        state size[v in 0..VERTICES]: u32;
        size[v] = weight[v] + sum(for child in &tree[v] { size[child] });
        Ok(size[tree.order[0]])
    }
}

mod unswept {
    use super::*;

    dp! {
        #[dp(memory = memory)]
        pub(super) try fn size(tree: &Tree, weight: &[u32], memory: usize) -> Result<u32, Error> {
            state size[v in 0..VERTICES]: u32;
            size[v] = identity(weight[v]) + sum(for child in &tree[v] { size[child] });
            Ok(size[tree.order[0]])
        }
    }
}

#[test]
fn a_tree_is_swept_whichever_way_its_labels_lead() {
    for labels in [Labels::Rising, Labels::Falling, Labels::Shuffled] {
        let tree = Tree::new(labels);
        let (without, with) = tree.fold(|v, under: Vec<(u64, u64)>| {
            let with = v as u64 % 100 + under.iter().map(|child| child.0).sum::<u64>();
            (under.iter().map(|child| child.0.max(child.1)).sum(), with)
        });
        assert_eq!(independent_set(&tree), without.max(with), "{labels:?}");
        assert_eq!(tree.was_swept(), labels != Labels::Shuffled, "{labels:?}");
    }
}

#[test]
fn a_sweep_finds_the_indices_of_any_layout() {
    let tree = Tree::new(Labels::Rising);
    let by_turn = tree.fold(|_, under: Vec<[u32; 3]>| {
        [0, 1, 2].map(|turn| 1 + under.iter().map(|child| child[(turn + 1) % 3] + turn as u32).sum::<u32>())
    });
    assert_eq!((turning(&tree), tree.was_swept()), (by_turn[0], true));
    assert_eq!((jagged(&tree), tree.was_swept()), (tree.order.len() as u32, true));
}

#[test]
fn zeros_reach_neither_a_result_nor_plain_rust() {
    let tree = Tree::new(Labels::Rising);
    let leaves = tree.order.iter().filter(|&&v| tree.children[v].is_empty()).count();
    assert_eq!(leaves_and_one(&tree), leaves as u32 + 1);
    let expected = tree.fold(|_, under: Vec<u32>| 1 + under.iter().map(|t| [3, 8][(*t as usize - 1) % 2]).sum::<u32>());
    assert_eq!((steered(&tree, &[3, 8]), tree.was_swept()), (expected, false));
}

#[test]
fn a_fault_is_the_one_that_recursion_finds() {
    type Damage = fn(&mut Tree, &mut [u32], usize);
    let damages: [(ErrorKind, Damage); 3] = [
        (ErrorKind::Overflow, |_, weight, v| weight[v] = u32::MAX),
        (ErrorKind::OutOfRange, |tree, _, v| tree.children[v].push(VERTICES)),
        (ErrorKind::Cycle, |tree, _, v| tree.children[v].push(0)),
    ];
    for (kind, damage) in damages {
        let (mut tree, mut weight) = (Tree::new(Labels::Rising), vec![1; VERTICES]);
        let late = tree.children[0][tree.children[0].len() - 2..].to_vec();
        late.into_iter().for_each(|v| damage(&mut tree, &mut weight, v));
        let fault = size(&tree, &weight, 1 << 30).unwrap_err();
        assert!(tree.was_swept(), "{kind:?}");
        assert_eq!((fault.kind(), Err(fault)), (kind, unswept::size(&tree, &weight, 1 << 30)));
    }
}

#[test]
fn a_sweep_needs_no_more_memory_than_recursion() {
    let (tree, weight) = (Tree::new(Labels::Rising), vec![1; VERTICES]);
    let (mut fails, mut fits) = (1 << 16, 1 << 20);
    while fits - fails > 64 {
        let memory = (fails + fits) / 2;
        *if unswept::size(&tree, &weight, memory).is_ok() { &mut fits } else { &mut fails } = memory;
    }
    assert_eq!(size(&tree, &weight, fits), Ok(tree.order.len() as u32));
}

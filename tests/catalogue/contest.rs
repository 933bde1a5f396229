#[path = "../../examples/contest/solutions.rs"]
mod example;

use crate::exhaustive::{compositions, route_values, sequences, subsets};
use crate::random::{self, cases, list, matrix};
use example::*;
use fastrand::Rng;

fn permutations_of(n: usize) -> impl Iterator<Item = Vec<usize>> {
    sequences(n, n).filter(move |order| (0..n).all(|item| order.contains(&item)))
}

fn pairs(items: &[usize]) -> impl Iterator<Item = (usize, usize)> {
    items.windows(2).map(|pair| (pair[0], pair[1]))
}

/// The least total of `price` over the hops from the first of `n` stones to the last.
fn cheapest_hops(n: usize, reach: usize, price: impl Fn(usize, usize) -> i64) -> i64 {
    let total = |hops: Vec<usize>| hops.iter().fold((0, 0), |(at, paid), hop| (at + hop, paid + price(at, at + hop))).1;
    compositions(n - 1).filter(|hops| hops.iter().all(|&hop| hop <= reach)).map(total).min().unwrap()
}

/// The children of each vertex, and the edges.
fn tree(rng: &mut Rng) -> (Vec<Vec<usize>>, Vec<(usize, usize)>) {
    let mut names = Vec::from_iter(0..rng.usize(1..=8));
    rng.shuffle(&mut names[1..]);
    let edges: Vec<_> = (1..names.len()).map(|v| (names[rng.usize(..v)], names[v])).collect();
    let children = |v| edges.iter().filter(|edge| edge.0 == v).map(|edge| edge.1).collect();
    ((0..names.len()).map(children).collect(), edges)
}

#[test]
fn frogs_take_the_cheapest_of_all_hops() {
    for mut rng in cases() {
        let (h, reach, fee) = (list(&mut rng, 1..=9, |rng| rng.u32(..30)), rng.usize(1..=5), rng.i64(1..100));
        let change = |from: usize, to: usize| i64::from(h[from].abs_diff(h[to]));
        assert_eq!(frog(&h) as i64, cheapest_hops(h.len(), 2, change));
        assert_eq!(far_frog(&h, reach) as i64, cheapest_hops(h.len(), reach, change));
        let expected = cheapest_hops(h.len(), 9, |from, to| change(from, to).pow(2) + fee);
        assert_eq!(squaring_frog(&Vec::from_iter(h.iter().copied().map(i64::from)), fee), expected);
    }
}

#[test]
fn choices_are_the_best_of_all_subsets() {
    for mut rng in cases() {
        let n = rng.usize(1..=7);
        let [a, b] = [(); 2].map(|()| list(&mut rng, n..=n, |rng| rng.u32(1..12)));
        let total = |of: &[u32], set: &[usize]| set.iter().map(|&i| u64::from(of[i])).sum::<u64>();
        let (weight, value): (Vec<_>, Vec<_>) = (0..n).map(|i| (u64::from(a[i]), b[i] as usize)).unzip();
        let packed = subsets(n).filter(|set| total(&a, set) <= 20).map(|set| total(&b, &set)).max();
        assert_eq!(Some(knapsack_by_value(&weight, &value, 20) as u64), packed);
        let rising = subsets(n).filter(|set| pairs(set).all(|(i, j)| a[i] < a[j]));
        assert_eq!(flowers(&a, &b), rising.map(|set| total(&b, &set)).max());

        let span = |rng: &mut Rng, last| (rng.usize(1..=last), rng.i32(-9..=9));
        let ending: Vec<_> = (0..=n).map(|last| list(&mut rng, 0..=last.min(2), |rng| span(rng, last))).collect();
        let score = |marks: Vec<usize>| {
            let spans = (1..=n).flat_map(|last| ending[last].iter().map(move |&(first, score)| (first..=last, score)));
            spans.filter(|(span, _)| marks.iter().any(|mark| span.contains(&(mark + 1)))).map(|it| it.1).sum::<i32>()
        };
        assert_eq!(Some(intervals(&ending) as i32), subsets(n).map(score).max());
    }
}

#[test]
fn graphs_and_trees_agree_with_all_subsets_and_walks() {
    for mut rng in cases() {
        let (children, edges) = tree(&mut rng);
        let n = children.len();
        let inside = |set: &[usize]| edges.iter().filter(|(v, w)| set.contains(v) && set.contains(w)).count();
        assert_eq!(independent_sets(&children) as usize, subsets(n).filter(|set| inside(set) == 0).count());
        let holding = |v| subsets(n).filter(|set| set.contains(&v) && inside(set) + 1 == set.len()).count() as u32 % 12;
        assert_eq!(subtrees(&children, 12), Vec::from_iter((0..n).map(holding)));

        let (edge, length) = (matrix(&mut rng, n, n, Rng::bool), rng.usize(..3));
        let is_walk = |stops: &Vec<usize>| pairs(stops).all(|(v, w)| edge[v][w]);
        assert_eq!(walks(&edge, length as u64) as usize, sequences(n, length + 1).filter(is_walk).count());
        let onward: Vec<Vec<usize>> = (0..n).map(|v| (v + 1..n).filter(|&w| edge[v][w]).collect()).collect();
        let longest = subsets(n).skip(1).filter(is_walk).map(|stops| stops.len() as u32 - 1).max();
        assert_eq!(longest_path(&onward), longest);
    }
}

#[test]
fn grids_have_as_many_routes_as_can_be_listed() {
    for mut rng in cases() {
        let mut wall = random::grid(&mut rng, 5, |rng| rng.u8(..5) == 0);
        let (m, n) = (wall.len(), wall[0].len());
        (wall[0][0], wall[m - 1][n - 1]) = (false, false);
        let open = route_values(&wall).filter(|route| !route.contains(&true)).count() as u32;
        let walls: Vec<_> = crate::exhaustive::cells(&wall).filter(|&(i, j)| wall[i][j]).collect();
        assert_eq!((grid_routes(&wall), sparse_grid_routes(m, n, &walls)), (open, open));
    }
}

#[test]
fn counts_and_optima_agree_with_all_sequences() {
    for mut rng in cases() {
        let n = rng.usize(1..=4);
        let points = list(&mut rng, n..=n, |rng| [(); 3].map(|()| rng.u32(..20)));
        let plans = sequences(3, n).filter(|plan| pairs(plan).all(|(p, q)| p != q));
        assert_eq!(vacation(&points), plans.map(|plan| (0..n).map(|i| u64::from(points[i][plan[i]])).sum()).max());

        let (limit, sweets) = (list(&mut rng, n..=n, |rng| rng.usize(..5)), rng.usize(..9));
        let shares = sequences(5, n).filter(|given| (0..n).all(|i| given[i] <= limit[i]));
        assert_eq!(candies(&limit, sweets) as usize, shares.filter(|it| it.iter().sum::<usize>() == sweets).count());

        let score = matrix(&mut rng, n, n, |rng| rng.i32(-9..=9));
        let all_pairs = || (0..n).flat_map(|b| (0..b).map(move |a| (a, b)));
        let total =
            |group: Vec<usize>| all_pairs().filter(|&(a, b)| group[a] == group[b]).map(|(a, b)| score[a][b]).sum();
        assert_eq!(Some(grouping(&score) as i32), sequences(n, n).map(total).max());

        let digits = |number: u32| Vec::from_iter(number.to_string().bytes().map(|digit| digit - b'0'));
        let (last, d) = (rng.u32(1..1200), rng.u8(1..12));
        let multiples = (1..=last).filter(|&number| digits(number).iter().sum::<u8>() % d == 0).count();
        assert_eq!(digit_sums(&digits(last), d.into()) as usize, multiples);
    }
}

#[test]
fn orders_agree_with_all_permutations() {
    for mut rng in cases().take(100) {
        let n = rng.usize(1..=5);
        let orders: Vec<_> = permutations_of(n).collect();
        let (suits, rises) = (matrix(&mut rng, n, n, |rng| rng.u8(..4) > 0), list(&mut rng, n - 1..=n - 1, Rng::bool));
        let count = |holds: &dyn Fn(&[usize]) -> bool| orders.iter().filter(|order| holds(order)).count() as u32;
        assert_eq!(matchings(&suits), count(&|order| (0..n).all(|row| suits[row][order[row]])));
        assert_eq!(permutations(&rises), count(&|order| pairs(order).map(|(a, b)| a < b).eq(rises.iter().copied())));

        let blocks = list(&mut rng, n..=n, |rng| (rng.usize(1..6), rng.usize(1..9), rng.u32(1..20)));
        let standing = |order: &Vec<usize>| {
            let stacked = order.iter().map(|&i| blocks[i]).scan(0, |above, (weight, load, value)| {
                *above += weight;
                (*above - weight <= load).then_some(i64::from(value))
            });
            stacked.sum()
        };
        assert_eq!(tower(blocks.clone()), orders.iter().map(standing).max());

        // Each order in which to close the gaps between the slimes.
        let size = list(&mut rng, n + 1..=n + 1, |rng| rng.u32(1..20));
        let cost = |when: &Vec<usize>| {
            let joined = |gap: usize| {
                let first = (0..gap).rfind(|&other| when[other] > when[gap]).map_or(0, |other| other + 1);
                let last = (gap..n).find(|&other| when[other] > when[gap]).unwrap_or(n);
                u64::from(size[first..=last].iter().sum::<u32>())
            };
            (0..n).map(joined).sum()
        };
        assert_eq!(Some(slimes(&size)), orders.iter().map(cost).min());
    }
}

#[test]
fn chances_and_games_agree_with_playing_them_out() {
    fn wins(allowed: &[usize], pile: usize) -> bool {
        allowed.iter().any(|&taken| taken <= pile && !wins(allowed, pile - taken))
    }
    fn turns(plates: &[u8]) -> f64 {
        let eaten = |plate: usize| Vec::from_iter((0..plates.len()).map(|i| plates[i] - u8::from(i == plate)));
        let after: Vec<f64> = (0..plates.len()).filter(|&i| plates[i] > 0).map(|i| turns(&eaten(i))).collect();
        if after.is_empty() { 0.0 } else { (plates.len() as f64 + after.iter().sum::<f64>()) / after.len() as f64 }
    }
    for mut rng in cases().take(100) {
        let (allowed, pile) = (list(&mut rng, 1..=3, |rng| rng.usize(1..6)), rng.usize(..14));
        assert_eq!(stones(&allowed, pile), wins(&allowed, pile));
        let plates = list(&mut rng, 1..=3, |rng| rng.u8(1..=3));
        assert!((sushi(&plates) - turns(&plates)).abs() < 1e-9);
        let p = list(&mut rng, 1..=7, Rng::f64);
        let chance = |heads: Vec<usize>| {
            (0..p.len()).map(|i| if heads.contains(&i) { p[i] } else { 1.0 - p[i] }).product::<f64>()
        };
        let expected: f64 = subsets(p.len()).filter(|heads| 2 * heads.len() > p.len()).map(chance).sum();
        assert!((mostly_heads(&p) - expected).abs() < 1e-12);
    }
}

//! The questions about solutions, against a list of all ways.

use crate::cases;
use dp_runtime::prelude::*;

type Ranked = (i32, Vec<usize>);

/// Each way to take one cost from every pair, with its running totals.
fn ways(costs: &[[i32; 2]]) -> impl Iterator<Item = (Vec<usize>, Vec<i32>)> {
    (0..1_usize << costs.len()).map(|mask| {
        let picks: Vec<usize> = (0..costs.len()).map(|at| mask >> at & 1).collect();
        let totals = (1..=costs.len()).map(|end| (0..end).map(|at| costs[at][picks[at]]).sum()).collect();
        (picks, totals)
    })
}

#[test]
fn a_way_that_passes_a_bound_in_any_cell_is_no_solution() {
    every_fill! {
        fn ranked(costs: &[[i32; 2]], k: i32) -> (Vec<Ranked>, u64, Option<i32>) {
            let last = costs.len() - 1;
            state t[i in 0..costs.len()]: i32 in ..=k + i;
            sentinel t = 0;
            t[i] = t[i - 1] + min(for side in 0..2 { pick(side, costs[i][side]) });
            fill forward;
            let top = t.top(last, 1000).into_iter().map(|way| (way.value, way.picks)).collect();
            (top, t.count_best::<u64>(last), t.solution(last).map(|way| way.value))
        }
    }
    for mut rng in cases(100) {
        let (costs, k): (Vec<_>, _) = ((0..6).map(|_| [rng.i32(-4..6), rng.i32(-4..6)]).collect(), rng.i32(-1..6));
        let kept = ways(&costs).filter(|(_, totals)| (0..).zip(totals).all(|(i, &total)| total <= k + i));
        let mut expected: Vec<_> = kept.map(|(picks, totals)| (totals[5], picks)).collect();
        expected.sort();
        let (mut top, count, best) = ranked(&costs, k);
        assert!(top.is_sorted_by_key(|way| way.0));
        top.sort();
        assert_eq!((&top, best), (&expected, expected.first().map(|way| way.0)));
        assert_eq!(count, expected.iter().filter(|way| Some(way.0) == best).count() as u64);
    }
}

#[test]
fn a_soft_table_drops_only_the_ways_through_dead_cells() {
    dp! {
        fn weighed(first: [f64; 3], second: [f64; 3], least: f64) -> (f64, [f64; 3]) {
            state t[s in 0..3]: f64 soft 1.0 in least..;
            t[s] = max(pick(s, first[s]), pick(s, second[s]));
            state total: f64 soft 1.0;
            total = max(for s in 0..3 { t[s] });
            let mut shares = [0.0; 3];
            total.marginals(|&s, p| shares[s] += p);
            (total, shares)
        }
    }
    let (first, second) = ([0.5_f64, -1.0, 2.0], [0.5_f64, 0.1, -3.0]);
    let weights = [0, 1, 2].map(|s| first[s].exp() + second[s].exp()).map(|it| if it.ln() < 1.0 { 0.0 } else { it });
    let (total, shares) = weighed(first, second, 1.0);
    assert!((total.exp() - weights.iter().sum::<f64>()).abs() < 1e-9);
    assert!((0..3).all(|s| (shares[s] - weights[s] / total.exp()).abs() < 1e-9));
}

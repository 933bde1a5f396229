//! Rules of every shape, and cells of every kind, against plain iteration.

use crate::graph::{Graph, graphs, iterate};
use dp_runtime::prelude::*;
use num_bigint::BigUint;
use std::ops::Add;
use std::time::Duration;

type Cost = i64;

dp! {
    fn widest(into: &Graph) -> Vec<i64> {
        state width[v in 0..into.len()]: i64 from 0;
        base width[0] = 1000;
        width[v] = max(0, for &(u, capacity) in &into[v] { width[u].min(capacity) });
        (0..into.len()).map(|v| width[v]).collect()
    }

    fn likeliest(into: &Graph) -> Vec<f64> {
        state chance[v in 0..into.len()]: f64 from 0.0;
        base chance[0] = 1.0;
        chance[v] = max(0.0, for &(u, tenths) in &into[v] { chance[u] * (tenths as f64 / 10.0) });
        (0..into.len()).map(|v| chance[v]).collect()
    }

    fn reachable(into: &Graph) -> Vec<bool> {
        state reach[v in 0..into.len()]: bool from false;
        reach[v] = any(v == 0, for &(u, weight) in &into[v] { weight > 2 && reach[u] });
        (0..into.len()).map(|v| reach[v]).collect()
    }

    fn safe(into: &Graph) -> Vec<bool> {
        state safe[v in 0..into.len()]: bool from true;
        safe[v] = all(v != 0, for &(u, _) in &into[v] { any(safe[u], safe[u / 2]) });
        (0..into.len()).map(|v| safe[v]).collect()
    }

    /// One player wants to reach vertex 0 cheaply, and the other moves at the odd vertices.
    fn pursuit(into: &Graph) -> Vec<i64> {
        state cost[v in 0..into.len()]: Cost from INF;
        base cost[0] = 0;
        cost[v] = match v % 2 {
            0 => min(for &(u, weight) in &into[v] { cost[u] + weight }),
            _ => max(0, for &(u, weight) in &into[v] { cost[u] + weight }),
        };
        (0..into.len()).map(|v| cost[v]).collect()
    }

    /// A vertex is bought, or built from all its sources.
    fn assembly(into: &Graph) -> Vec<i64> {
        state price[v in 0..into.len()]: i64 from INF;
        price[v] = at_most(10 * v + 5, 1 + sum(for &(u, weight) in &into[v] { (price[u] + weight) / 2 }));
        (0..into.len()).map(|v| price[v]).collect()
    }

    fn doubly_negated(into: &Graph) -> Vec<i64> {
        state dist[v in 0..into.len()]: i64 from INF;
        base dist[0] = 0;
        dist[v] = 1 - max(for &(u, weight) in &into[v] { -dist[u] - weight });
        (0..into.len()).map(|v| dist[v]).collect()
    }

    fn with_control_flow(into: &Graph) -> Vec<i64> {
        state dist[v in 0..into.len()]: i64 from INF;
        base dist[0] = 0;
        dist[v] = {
            let toll: i64 = into[v].iter().map(|edge| edge.1 % 2).sum();
            let best = min(for &(u, weight) in &into[v] {
                if weight == 9 {
                    break;
                }
                match weight {
                    0 => continue,
                    1 => (),
                    _ => if let Some(half) = weight.checked_div(2) { dist[u] + half },
                }
            });
            min(best + best, best + toll)
        };
        (0..into.len()).map(|v| dist[v]).collect()
    }

    /// Each vertex is reached over its lightest edge only.
    fn over_lightest(into: &Graph) -> Vec<i64> {
        state dist[v in 0..into.len()]: i64 from INF;
        base dist[0] = 0;
        dist[v] = argmin(pick(INF, 99), for &(u, weight) in &into[v] { pick(dist[u] + weight, weight) });
        (0..into.len()).map(|v| dist[v]).collect()
    }

    fn generic<T: Clone + PartialOrd + Add<W, Output = T>, W: Clone>(into: &[Vec<(usize, W)>], zero: T, far: T) -> Vec<T> {
        state dist[v in 0..into.len()]: T from far.clone();
        base dist[0] = zero.clone();
        dist[v] = min(far.clone(), for (u, weight) in &into[v] { dist[*u] + weight.clone() });
        (0..into.len()).map(|v| dist[v]).collect()
    }

    /// The least vertex that leads to each, with its name.
    fn least_ancestor(into: &Graph) -> Vec<(usize, String)> {
        state least[v in 0..into.len()]: (usize, String) from (usize::MAX, String::new());
        least[v] = min((v, v.to_string()), for &(u, _) in &into[v] { least[u] });
        (0..into.len()).map(|v| least[v]).collect()
    }
}

const INFINITE: i64 = i64::MAX;

fn check<T: Clone + PartialEq + std::fmt::Debug>(
    solver: impl Fn(&Graph) -> Vec<T>,
    start: T,
    rule: impl Fn(usize, &mut dyn Iterator<Item = (T, i64)>) -> T,
) {
    for into in graphs(0..=9) {
        let edges =
            |values: &[T], v: usize| rule(v, &mut into[v].iter().map(|&(u, weight)| (values[u].clone(), weight)));
        assert_eq!(solver(&into), iterate(into.len(), start.clone(), edges), "{into:?}");
    }
}

fn least_sum(edges: &mut dyn Iterator<Item = (i64, i64)>) -> i64 {
    edges.map(|(dist, weight)| dist.saturating_add(weight)).min().unwrap_or(INFINITE)
}

#[test]
fn max_of_min_from_zero() {
    check(widest, 0, |v, edges| if v == 0 { 1000 } else { edges.map(|(a, b)| a.min(b)).max().unwrap_or(0) });
}

#[test]
fn max_of_products() {
    let best =
        |edges: &mut dyn Iterator<Item = (f64, i64)>| edges.map(|(p, w)| p * (w as f64 / 10.0)).fold(0.0, f64::max);
    check(likeliest, 0.0, |v, edges| if v == 0 { 1.0 } else { best(edges) });
}

#[test]
fn any_from_false() {
    check(reachable, false, |v, edges| v == 0 || edges.filter(|&(reach, weight)| reach && weight > 2).count() > 0);
}

#[test]
fn all_of_any_from_true() {
    for into in graphs(0..=9) {
        let rule = |safe: &[bool], v: usize| v != 0 && into[v].iter().all(|&(u, _)| safe[u] || safe[u / 2]);
        assert_eq!(safe(&into), iterate(into.len(), true, rule), "{into:?}");
    }
}

#[test]
fn max_in_a_table_that_falls() {
    check(pursuit, INFINITE, |v, edges| match v {
        0 => 0,
        _ if v % 2 == 0 => least_sum(edges),
        _ => edges.map(|(cost, weight)| cost.saturating_add(weight)).max().unwrap_or(0),
    });
}

#[test]
fn sum_under_a_clamp() {
    let half = |(price, weight)| if price == INFINITE { INFINITE } else { (price + weight) / 2 };
    check(assembly, INFINITE, |v, edges| edges.map(half).fold(1, i64::saturating_add).min(10 * v as i64 + 5));
}

#[test]
fn two_negations_are_monotone() {
    check(doubly_negated, INFINITE, |v, edges| if v == 0 { 0 } else { least_sum(edges).saturating_add(1) });
}

#[test]
fn names_closures_and_jumps() {
    check(with_control_flow, INFINITE, |v, edges| {
        let edges: Vec<_> = edges.collect();
        let toll: i64 = edges.iter().map(|edge| edge.1 % 2).sum();
        let open = edges.iter().take_while(|edge| edge.1 != 9).filter(|edge| edge.1 > 1);
        let best = least_sum(&mut open.map(|&(dist, weight)| (dist, weight / 2)));
        if v == 0 { 0 } else { best.saturating_add(best.min(toll)) }
    });
}

#[test]
fn labels_of_argmin() {
    let lightest =
        |edges: &mut dyn Iterator<Item = (i64, i64)>| least_sum(&mut edges.min_by_key(|edge| edge.1).into_iter());
    check(over_lightest, INFINITE, |v, edges| if v == 0 { 0 } else { lightest(edges) });
}

#[test]
fn generic_cells_whose_terms_have_another_type() {
    fn weighed<W>(into: &Graph, weigh: fn(u64) -> W) -> Vec<Vec<(usize, W)>> {
        into.iter().map(|edges| edges.iter().map(|&(u, weight)| (u, weigh(weight as u64))).collect()).collect()
    }
    let rule = |v, edges: &mut dyn Iterator<Item = (i64, i64)>| if v == 0 { 0 } else { least_sum(edges).min(500) };
    let big = |into: &Graph| generic(&weighed(into, |weight| weight), BigUint::ZERO, BigUint::from(500_u32));
    check(|into| big(into).iter().map(|dist| i64::try_from(dist).unwrap()).collect(), 500, rule);
    let times = |into: &Graph| generic(&weighed(into, Duration::from_secs), Duration::ZERO, Duration::from_secs(500));
    check(|into| times(into).iter().map(|time| time.as_secs() as i64).collect(), 500, rule);
}

#[test]
fn ordered_tuples() {
    check(least_ancestor, (usize::MAX, String::new()), |v, edges| {
        edges.map(|edge| edge.0).fold((v, v.to_string()), Ord::min)
    });
}

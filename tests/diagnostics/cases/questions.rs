use dp_runtime::prelude::*;

dp! {
    fn multiplied(p: &[f64]) -> usize {
        state t[i in 0..p.len()]: f64;
        sentinel t = 1.0;
        t[i] = max(pick(1, t[i - 1] * p[i]), pick(2, t[i - 2]));
        t.top(0, 3).len()
    }

    fn subtracted(a: &[i32]) -> u64 {
        state t[i in 0..a.len()]: i32;
        sentinel t = 0;
        t[i] = { let other = t[i + 1]; max(a[i] - other, 0) };
        t.count_best(0)
    }

    fn steering(a: &[i32]) -> u64 {
        state t[i in 0..a.len()]: i32;
        sentinel t = 0;
        t[i] = max(t[i - 1], if t[i - 2] > 0 { a[i] });
        t.count_best(0)
    }

    fn both_sides(a: &[i32]) -> u64 {
        state t[i in 0..a.len()]: i32;
        sentinel t = 0;
        t[i] = max(t[i - 1], min(t[i - 2], t[i - 3]));
        t.count_best(0)
    }

    fn method_and_or(n: usize) -> (u64, u64) {
        state t[i in 0..n]: u32;
        sentinel t = 0;
        t[i] = t[i - 1].min(t[i - 2]);
        state ok[i in 0..n]: bool;
        sentinel ok = true;
        ok[i] = ok[i - 1] || ok[i - 2];
        (t.count_best(0), ok.count_best(0))
    }

    fn assigned(n: usize) -> u64 {
        state t[i in 0..n]: u32;
        sentinel t = 0;
        t[i] = { let mut best = max(t[i - 1], t[i - 2]); best += 1; best };
        t.count_best(0)
    }

    fn circling(n: usize) -> u64 {
        state t[i in 0..n]: u32 from INF;
        t[i] = min(5, t[n - 1 - i] + 1);
        t.count_best(0)
    }

    fn wrong_softness(n: usize) {
        state hard[i in 0..n]: f64;
        hard[i] = pick(i, 0.0);
        state total: f64 soft 1.0;
        total = max(for i in 0..n { hard[i] });
        total.marginals(|_, _| {});
        total.solution();
    }

    fn no_labels(n: usize) {
        state t[i in 0..n]: u32;
        sentinel t = 0;
        t[i] = max(t[i - 1], 1);
        t.top(0, 1);
        t.choices();
    }

    fn wrong_arguments(n: usize) -> u32 {
        state t[i in 0..n]: u32;
        t[i] = pick(i, 0);
        state total: u32;
        total = t[0];
        t.top(0);
        some_macro!(total);
        total[0]
    }

    fn soft_integers() -> u32 {
        state t: u32 soft 1.0;
        t = 0;
        t
    }

    fn soft_and_cyclic(n: usize) -> f64 {
        state t[i in 0..n]: f64 soft 1.0 from INF;
        t[i] = 0.0;
        t[0]
    }

    const fn soft_constant() -> f64 {
        state t: f64 soft 1.0;
        t = 0.0;
        t
    }

    fn no_number(n: usize) -> u64 {
        state t[i in 0..n]: (u32, u32);
        t[i] = max(pick(0, (1, 2)), pick(1, (2, 1)));
        t.count_best(0)
    }
}

fn main() {}

//! Rules whose variables change or hide others, on the way to a value and on the way back.

use dp_runtime::prelude::*;

type Way = (u32, Vec<usize>);

dp! {
    fn a_rule_hides_its_indices(a: &[u32], most: u32) -> (u32, u32) {
        let n = a.len();
        state t[i in 0..=n][j in 0..=n]: u32 in ..=most + i;
        base t[0][_] = j;
        base t[_][0] = i;
        t[i][j] = {
            let (i, j, most) = (i - 1, j - 1, 1);
            if let Some(&i) = a.get(i + j) { i } else { t[i][j] + a[j] + most }
        };
        (t[n][n], t[n - 1][n])
    }

    fn operands_run_in_turn(a: &[u32]) -> Way {
        state t[i in 0..=a.len()]: u32;
        sentinel t = 1;
        t[i] = {
            let (mut width, mut back) = (1, 0_usize);
            let mut near = (0..i).rev();
            width * min(9, for k in 0..i { width += 1; t[k] + a[k] }) % 7
                + t[{ back += 2; i.wrapping_sub(back) }]
                + t[near.next().unwrap_or(99)] % 5
                + t[near.next().unwrap_or(99)] % 3
                + back
        };
        (t[a.len()], t.path(a.len()))
    }

    fn a_let_changes_a_variable(a: &[u32]) -> (Way, Vec<usize>) {
        state t[i in 0..=a.len()]: u32;
        base t[0] = 0;
        t[i] = {
            let mut width = 0_u32;
            let best = min(for k in (0..i).rev() { width += a[k]; pick(k, t[k] + width.abs_diff(9).pow(2)) });
            best + if width % 2 == 0 { t[i / 3] } else { 1 }
        };
        ((t[a.len()], t.path(a.len())), t.picks(a.len()))
    }

    fn a_candidate_changes_a_variable(a: &[u32]) -> (Way, (bool, Vec<usize>), Vec<u32>, u64) {
        let n = a.len();
        state t[i in 0..=n]: u32;
        state fits[i in 0..=n]: bool;
        base t[0] = 0;
        t[i] = {
            let mut width = 0_u32;
            min(for k in (0..i).rev() { pick(k, t[k]) + { width += a[k]; if width == 6 { continue; } width.abs_diff(8) } })
        };
        base fits[0] = true;
        fits[i] = {
            let mut width = 0_u32;
            any(for k in (0..i).rev() { ({ width += a[k]; width % 4 == 1 }) && fits[k] })
        };
        let best = t.top(n, 4).into_iter().map(|way| way.value).collect();
        ((t[n], t.path(n)), (fits[n], fits.path(n)), best, t.count_best::<u64>(n))
    }

    fn a_value_is_abandoned(a: &[u32]) -> Way {
        state t[i in 0..=a.len()]: u32;
        base t[0] = 1;
        t[i] = {
            let (mut total, mut seen) = (0, 0_u32);
            'rounds: for k in 0..i {
                let part = { seen += a[k]; if seen % 3 != 0 { continue 'rounds; } t[k] };
                total += part;
            }
            total + sum(for k in 0..i { t[k] % 2 + { if k + 1 != i / 2 { continue; } 1 } })
        };
        (t[a.len()], t.path(a.len()))
    }

    fn loops_have_values(a: &[u32], form: usize) -> Way {
        state t[i in 0..=a.len()]: u32;
        base t[0] = 0;
        t[i] = {
            let mut k = i - 1;
            1 + loop {
                if k == 0 || a[k] < a[i - 1] { break t[k]; }
                k -= 1;
            }
        } if form == 0;
        t[i] = 'found: {
            for k in (1..i).rev() {
                if a[k] > a[i - 1] { break 'found t[k] + 2; }
            }
            t[i / 2]
        } if form == 1;
        t[i] = {
            let mut k = i;
            let found = loop {
                k -= 1;
                let Some(earlier) = k.checked_sub(2) else { break t[k] };
                let cell = if a[earlier] == 1 { break t[earlier] + 1 } else { t[k / 2] };
                if cell == 3 { break cell; }
            };
            found + 1
        };
        (t[a.len()], t.path(a.len()))
    }

    fn patterns_hide_their_values(n: usize, form: usize) -> Way {
        state t[i in 0..=n]: u32;
        base t[0] = 2;
        t[i] = if let Some(i) = t[i - 1].checked_sub(3) { i + 5 } else { t[i / 2] + 1 } if form == 0;
        t[i] = match (t[i / 2], t[i - 1]) { (i, _) if i % 2 == 1 => i + 1, (_, i) => i + 3 } if form == 1;
        t[i] = min(for i in [t[i - 1], t[i / 3]] { i + 1 }) if form == 2;
        t[i] = {
            let (near, far) = (t[i - 1], t[i / 2]);
            let (near, far) = (far, near);
            if near % 2 == 0 { far + 1 } else { near + 2 }
        } if form == 3;
        t[i] = {
            let (mut last, mut earlier) = (0, (i / 2..i).rev());
            while let Some(cell) = earlier.next().and(t[earlier.len() % i].checked_add(1)) {
                last = cell;
            }
            last
        };
        (t[n], t.path(n))
    }

    fn a_let_else_assigns(n: usize) -> Way {
        state t[i in 0..=n]: u32;
        base t[0] = 1;
        t[i] = {
            let mut best = 0;
            for k in 0..i {
                let Some(_) = (i - k).checked_sub(3) else { best = t[k] + 1; break };
            }
            best
        };
        (t[n], t.path(n))
    }

    fn ranges_outlive_their_variables(mut lengths: Vec<usize>, widths: &[usize], shift: usize) -> Vec<u32> {
        let n = lengths.len();
        state t[i in 0..n][j in 0..lengths[i] + shift % (i + 1)]: u32;
        state u[i in 0..n][j in 0..widths[i]]: u32;
        sentinel t = 0;
        sentinel u = 0;
        t[i][j] = { let shift = 1; t[i - shift][j] + t[i][j - 1] + 1 };
        u[i][j] = u[i - 1][j + 1] + 2;
        let widths: Vec<usize> = widths.iter().rev().copied().collect();
        let all: Vec<u32> = (0..n).flat_map(|i| [t[i][widths[i]], u[i][lengths[i]]]).collect();
        lengths.clear();
        all
    }

    fn ranges_under_adapters(a: &[u32], reach: usize) -> u32 {
        let n = a.len();
        state t[i in 0..n]: u32;
        t[i] = sum(for k in (max(0, i - 3)..i).step_by(2) { t[k] }) + sum(for k in i..i + reach { if k >= n { break; } a[k] });
        t[n - 1]
    }

    fn subscripts_beyond_64_bits(far: u64) -> [u32; 3] {
        state gap[i in 0..1]: u8;
        state t[i in 0..9]: u32;
        gap[i] = INF;
        sentinel t[i] = 7 if i < 0;
        sentinel t = 9;
        t[i] = i;
        [t[gap[0]], t[3 - gap[0]], t[if far > 0 { 3 - gap[0] } else { 0 }]]
    }

    fn a_soft_choice_among_references(a: &[f64]) -> f64 {
        state t[i in 0..a.len()]: f64 soft 1.0 in ..=20.0;
        sentinel t = 0;
        t[i] = { let least = min(for x in a { pick((), x) }); t[i - 1] + least };
        (t[a.len() - 1] * 1e6).round()
    }
}

/// A line for each program.
pub fn report() -> Vec<String> {
    let a = [3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5, 8, 1, 7];
    let each = |n: usize| {
        let (a, form) = (&a[..n], n % 5);
        [
            format!("{:?}", a_rule_hides_its_indices(a, 20)),
            format!("{:?}", operands_run_in_turn(a)),
            format!("{:?}", a_let_changes_a_variable(a)),
            format!("{:?}", a_candidate_changes_a_variable(a)),
            format!("{:?}", a_value_is_abandoned(a)),
            format!("{:?}", [0, 1, 2].map(|form| loops_have_values(a, form))),
            format!("{:?}", [0, 1, 2, 3, 4].map(|form| patterns_hide_their_values(n, form))),
            format!("{:?}", a_let_else_assigns(n)),
            format!("{:?}", ranges_outlive_their_variables(vec![1, 4, 2, 6], &[5, 3, 4, 1], form)),
            format!("{:?}", [2, usize::MAX].map(|reach| ranges_under_adapters(a, reach))),
        ]
    };
    let once =
        [format!("{:?}", subscripts_beyond_64_bits(1)), format!("{}", a_soft_choice_among_references(&[2.0, 3.5]))];
    (2..=a.len()).flat_map(each).chain(once).collect()
}

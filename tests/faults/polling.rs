//! `poll` is called on the calling thread in every fill, and its `Break` ends the call.

use dp_runtime::__private::with_eager_threads;
use dp_runtime::prelude::*;
use dp_runtime::{Error, ErrorKind};
use std::ops::ControlFlow::{self, Break, Continue};

type Poll<'a> = &'a mut dyn FnMut(u64, Option<u64>) -> ControlFlow<()>;
type Solver<'a> = &'a dyn Fn(Poll) -> Result<u64, Error>;
type Report = (u64, Option<u64>);

dp! {
    #[dp(poll = poll)]
    try fn carried(n: usize, poll: Poll) -> Result<u64, Error> {
        state t[i in 0..=n]: u64;
        sentinel t = 0;
        t[i] = t[i - 1] + i % 2;
        Ok(t[n])
    }

    #[dp(poll = poll)]
    try fn grid(m: usize, n: usize, poll: Poll) -> Result<u64, Error> {
        state t[i in 0..=m][j in 0..=n]: u64;
        sentinel t = 0;
        t[i][j] = u32::from(i.count_ones() < 64) + max(t[i - 1][j], t[i][j - 1]);
        Ok(t[m][n])
    }

    #[dp(poll = poll, parallel)]
    try fn grid_on_threads(n: usize, poll: Poll) -> Result<u64, Error> {
        state t[i in 0..=n][j in 0..=n]: u64;
        sentinel t = 0;
        t[i][j] = u32::from(i.count_ones() < 64) + max(t[i - 1][j], t[i][j - 1]);
        Ok(t[n][n])
    }

    #[dp(poll = poll, parallel)]
    try fn layers_on_threads(n: usize, poll: Poll) -> Result<u64, Error> {
        state t[i in 0..2][j in 0..64]: u64;
        base t[0][j] = j;
        t[i][j] = max(for k in 0..n { t[i - 1][(j ^ k) % 64] });
        Ok(t[1][0])
    }

    #[dp(poll = poll)]
    try fn rows(weights: &[usize], room: usize, poll: Poll) -> Result<u64, Error> {
        state t[i in 0..weights.len()][w in 0..=room]: u64;
        sentinel t = 0;
        t[i][w] = max(t[i - 1][w], if w >= weights[i] { t[i - 1][w - weights[i]] + 1 });
        Ok(t[weights.len() - 1][room])
    }

    #[dp(poll = poll)]
    try fn one_cell(n: u64, poll: Poll) -> Result<u64, Error> {
        state total: u64;
        total = sum(for k in 0..n { k.count_ones() });
        Ok(total)
    }

    #[dp(poll = poll)]
    try fn in_the_answer(n: u64, poll: Poll) -> Result<u64, Error> {
        state t[i in 0..2]: u64;
        t[i] = i;
        Ok(sum(for k in 0..n { t[k % 2] }))
    }

    #[dp(poll = poll)]
    try fn splits(n: usize, poll: Poll) -> Result<u64, Error> {
        state t[i in 0..n][j in i..n]: u64;
        base t[i][i] = 1;
        t[i][j] = min(for k in i..j { t[i][k] + t[k + 1][j] + (i * j + k) % 2 / 3 });
        Ok(t[0][n - 1])
    }

    #[dp(poll = poll)]
    try fn window(n: usize, poll: Poll) -> Result<u64, Error> {
        state t[i in 0..=n]: u64;
        base t[0] = 0;
        t[i] = 1 + min(for k in i.saturating_sub(100)..i { t[k] });
        Ok(t[n])
    }

    #[dp(poll = poll)]
    try fn power(n: u64, poll: Poll) -> Result<u64, Error> {
        state t[i: u64 in 0..=n][s in 0..40]: u64 mod 1_000_003;
        base t[0][_] = 1;
        t[i][s] = t[i - 1][(s + 1) % 40];
        Ok(t[n][0])
    }

    #[dp(poll = poll)]
    try fn memo(n: u64, poll: Poll) -> Result<u64, Error> {
        state t[i: u64]: u64;
        base t[0] = 0;
        t[i] = 1 + t[i - 1];
        Ok(t[n])
    }

    #[dp(poll = poll)]
    try fn cyclic(n: usize, poll: Poll) -> Result<u64, Error> {
        state t[i in 0..=n]: u64 from INF;
        base t[0] = 0;
        sentinel t = INF;
        t[i] = 1 + min(t[i - 1], t[i + 1]);
        Ok(t[n])
    }

    #[dp(poll = poll)]
    try fn careful(n: usize, poll: Poll) -> Result<u64, Error> {
        state t[i in 0..=n]: u8;
        base t[0] = n;
        t[i] = i % 2;
        Ok(t[1].into())
    }

    #[dp(poll = poll)]
    try fn picks(n: usize, poll: Poll) -> Result<u64, Error> {
        state t[i in 0..=n]: u64;
        base t[0] = pick((), 1);
        t[i] = t[i - 1] + t[i - 1];
        Ok(t.picks(n).len() as u64)
    }

    #[dp(poll = poll, memory = 1 << 20)]
    try fn replayed(n: usize, poll: Poll) -> Result<u64, Error> {
        state t[i in 0..=n][j in 0..=n]: u32;
        sentinel t = 0;
        t[i][j] = u32::from(i.count_ones() < 64) + max(t[i - 1][j], t[i][j - 1]);
        Ok(t.path(n, n).len() as u64)
    }

    #[dp(poll = |done, _| if done < most { Continue(()) } else { Break(()) })]
    fn plain(n: u64, most: u64) -> u64 {
        state total: u64;
        total = sum(for k in 0..n { k % 2 });
        total
    }
}

/// The result and every report of a call that is cancelled at its report number `last`.
fn watch(solve: Solver, last: usize) -> (Result<u64, ErrorKind>, Vec<Report>) {
    let (mut reports, caller) = (Vec::new(), std::thread::current().id());
    let result = solve(&mut |done, total| {
        assert_eq!(std::thread::current().id(), caller);
        reports.push((done, total));
        if reports.len() == last { Break(()) } else { Continue(()) }
    });
    (result.map_err(|error| error.kind()), reports)
}

/// Runs a call to its end, and cancels it at its first report and at its last.
#[track_caller]
fn check(expected: u64, solve: impl Fn(Poll) -> Result<u64, Error>) {
    let (result, reports) = watch(&solve, 0);
    assert_eq!(result, Ok(expected));
    let mut before = 0;
    for &(done, total) in &reports {
        assert!((1 << 16..=1 << 26).contains(&(done - before)) && total.is_none_or(|total| done <= total));
        before = done;
    }
    assert!(!reports.is_empty());
    for last in [1, reports.len()] {
        let (result, reports) = watch(&solve, last);
        // Threads may count differently in another run.
        assert_eq!(result, if reports.len() < last { Ok(expected) } else { Err(ErrorKind::Cancelled) });
        assert!(reports.len() <= last);
    }
}

#[test]
fn loops_report_and_stop() {
    check(300_000, |poll| carried(600_000, poll));
    for (m, n) in [(1000, 1000), (100_000, 5), (1, 300_000)] {
        check((m + n + 1) as u64, |poll| grid(m, n, poll));
    }
    check(3, |poll| rows(&[5, 70, 900], 200_000, poll));
    check(150, |poll| splits(150, poll));
    check(3000, |poll| window(300_000, poll));
    check(1, |poll| careful(600_000, poll));
    check(1, |poll| power(1 << 40, poll));
}

#[test]
fn a_long_for_reports_and_stops() {
    check(20 << 19, |poll| one_cell(1 << 20, poll));
    check(1 << 19, |poll| in_the_answer(1 << 20, poll));
}

#[test]
fn memos_cycles_and_paths_report_and_stop() {
    check(200_000, |poll| memo(200_000, poll));
    check(200_000, |poll| cyclic(200_000, poll));
    check(1 << 20, |poll| picks(20, poll));
    check(2001, |poll| replayed(1000, poll));
}

#[test]
fn only_the_calling_thread_reports() {
    let pool = rayon_core::ThreadPoolBuilder::new().num_threads(2).build().unwrap();
    pool.install(|| {
        with_eager_threads(|| {
            check(2001, |poll| grid_on_threads(1000, poll));
            check(63, |poll| layers_on_threads(1 << 15, poll));
        });
    });
}

#[test]
fn an_endless_call_can_be_cancelled() {
    let endless: [Solver; 5] = [
        &|poll| carried(1 << 60, poll),
        &|poll| grid(1 << 40, 1000, poll),
        &|poll| grid(1 << 50, 3, poll),
        &|poll| one_cell(u64::MAX, poll),
        &|poll| memo(u64::MAX, poll),
    ];
    for solve in endless {
        let (result, reports) = watch(solve, 2);
        assert_eq!((result, reports.len()), (Err(ErrorKind::Cancelled), 2));
    }
}

#[test]
fn the_total_is_the_number_of_cells() {
    let (_, reports) = watch(&|poll| grid(1999, 999, poll), 0);
    assert!(reports.iter().all(|&(_, total)| total == Some(2_000_000)));
    assert!(reports.last().is_some_and(|&(done, _)| done > 1_500_000));
    assert_eq!(watch(&|poll| grid(200, 200, poll), 0), (Ok(401), Vec::new()));
}

#[test]
#[should_panic(expected = "was cancelled")]
fn without_try_a_cancelled_call_panics() {
    assert_eq!(plain(10, 0), 5);
    plain(u64::MAX, 1 << 20);
}

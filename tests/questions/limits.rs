//! Depth, memory and the options.

use crate::{assert_close, kind};
use dp_runtime::prelude::*;
use dp_runtime::{Error, ErrorKind};

dp! {
    #[dp(memory = memory)]
    try fn hard(n: u32, memory: usize) -> Result<(Vec<u32>, u64, Vec<u32>), Error> {
        state t[i: u32]: u32;
        base t[0] = min(pick(0, 0), pick(0, 0), pick(0, 1));
        t[i] = min(pick(i, t[i - 1] + 1));
        let depth = t.solution(n).map(|way| way.fold(|_, below: Vec<u32>| below.iter().sum::<u32>() + 1));
        Ok((t.top(n, 5).iter().map(|way| way.value).collect(), t.count_best(n), depth.unwrap_or_default()))
    }

    #[dp(memory = memory)]
    try fn soft(n: u32, memory: usize) -> Result<(usize, f64), Error> {
        state t[i: u32]: f64 soft 1.0;
        base t[0] = 0.0;
        t[i] = max(pick(1.0, t[i - 1]), pick(0.0, t[i - 1]));
        let mut heads = 0.0;
        t.marginals(n, |side, p| heads += side * p);
        Ok((t.sample(n, &mut || 0.3).map_or(0, |way| way.picks.len()), heads))
    }
}

#[test]
fn no_question_recurses() {
    const N: u32 = 30_000;
    let asked = std::thread::Builder::new().stack_size(256 << 10).spawn(|| (hard(N, 1 << 30), soft(N, 1 << 30)));
    let (hard, soft) = asked.unwrap().join().unwrap();
    assert_eq!(hard, Ok((vec![N, N, N + 1], 2, vec![N + 1])));
    assert_eq!(soft, Ok((N as usize, f64::from(N / 2))));
}

#[test]
fn any_limit_gives_the_answer_or_too_large() {
    let limits = || (0..400).map(|step| step * 150);
    let mut outcomes: Vec<_> = limits().map(|memory| kind(hard(12, memory))).collect();
    outcomes.dedup();
    assert_eq!(outcomes, [Err(ErrorKind::TooLarge), Ok((vec![12, 12, 13], 2, vec![13]))]);
    let mut outcomes: Vec<_> = limits().map(|memory| kind(soft(12, memory))).collect();
    outcomes.dedup();
    assert_eq!(outcomes, [Err(ErrorKind::TooLarge), Ok((12, 6.0))]);
}

#[test]
fn a_question_gives_its_memory_back() {
    dp! {
        #[dp(memory = 32 << 10)]
        fn often() -> usize {
            state t[i in 0..8]: i32;
            sentinel t = 0;
            t[i] = max(pick(i, t[i - 1] + 1), t[i - 2]);
            (0..500).map(|_| t.top(7, 4).len() + t.count_best::<usize>(7)).sum()
        }
    }
    assert_eq!(often(), 500 * 5);
}

#[test]
fn questions_work_under_trace_and_parallel() {
    dp! {
        #[dp(trace, parallel)]
        fn coins(n: usize) -> (f64, f64) {
            state t[i in 0..n]: f64 soft 1.0;
            sentinel t = 0.0;
            t[i] = max(pick(true, t[i - 1]), pick(false, t[i - 1]));
            state total: f64 soft 1.0;
            total = t[n - 1];
            let mut heads = 0.0;
            total.marginals(|&is_head, p| heads += if is_head { p } else { 0.0 });
            (total, heads + t.choices().iter().count() as f64)
        }
    }
    let (recorded, trace) = dp_runtime::record(|| coins(4));
    assert_eq!((recorded, recorded.1), (coins(4), 6.0));
    assert_close(recorded.0, 16_f64.ln(), 1e-15);
    assert!(trace.to_string().contains("soft_max("), "{trace}");
}

//! Section 9: which faults count, and how they are reported.

use crate::{kind, panic_message};
use dp_runtime::ErrorKind::{Cycle, NoCandidate, NoRule, OutOfRange, Overflow, Ragged, Undefined};
use dp_runtime::prelude::*;
use dp_runtime::{Error, ErrorKind};

#[test]
fn a_fault_counts_only_in_a_needed_cell() {
    every_fill! {
        try fn cell(at: usize) -> Result<u8, Error> {
            state t[i in 0..12]: u8;
            t[0] = 255 + i + 1;
            t[1] = 1 / (i - 1);
            t[2] = t[i - 9];
            t[4] = min(if i == 0 { 1 });
            t[5] = 1 if t[0] > 0;
            t[6] = min(0, t[1]);
            t[7] = t[3] * 0;
            t[8] = if i > 0 { 8 } else { t[0] };
            t[9] = 9 if i > 0 || t[0] > 0;
            t[10] = { let _unused = t[2]; 10 };
            t[11] = t[8] + t[9];
            fill forward;
            Ok(t[at])
        }
    }
    let faults = [Overflow, Undefined, OutOfRange, NoRule, NoCandidate, Overflow, Undefined, NoRule];
    assert_eq!(std::array::from_fn(cell), faults.map(Err));
    assert_eq!([8, 9, 10, 11, 12].map(cell), [Ok(8), Ok(9), Err(OutOfRange), Ok(17), Err(OutOfRange)]);
}

#[test]
fn a_fault_in_an_earlier_system_counts_only_if_it_is_needed() {
    every_fill! {
        try fn doubled(at: usize) -> Result<u32, Error> {
            state power[i in 0..20]: u8;
            base power[0] = 1;
            power[i] = 2 * power[i - 1];
            fill forward;
            let factor = 2;
            state doubled[i in 0..20]: u32;
            doubled[i] = factor * power[i];
            Ok(doubled[at])
        }
    }
    assert_eq!([doubled(7), doubled(8)], [Ok(256), Err(Overflow)]);
}

#[test]
fn a_cycle_that_nobody_needs_is_harmless() {
    dp! {
        try fn hops(next: &[usize], start: usize) -> Result<u32, Error> {
            state hops[v in 0..next.len()]: u32;
            sentinel hops = 0;
            hops[v] = hops[next[v]] + 1;
            Ok(hops[start])
        }
    }
    assert_eq!([0, 1, 3].map(|start| kind(hops(&[4, 2, 1, 3, 9], start))), [Ok(2), Err(Cycle), Err(Cycle)]);
}

#[test]
fn a_plain_function_panics_with_the_faults_message() {
    let versions = fills! {
        fn lookback(n: usize) -> u32 {
            state seen[i in 0..=n][late: bool]: u32;
            base seen[0][_] = 0;
            seen[i][late] = seen[i - 2][late];
            fill forward;
            seen[n][true]
        }
    };
    for lookback in versions {
        let message = panic_message(|| lookback(5));
        for part in ["lookback", "seen[1][true]", "seen[-1][true]", "out of range", "sentinel"] {
            assert!(message.contains(part), "{part} is missing from: {message}");
        }
    }
}

#[test]
fn a_message_names_a_hashed_cell() {
    dp! {
        try fn lookup(word: &str) -> Result<u8, Error> {
            state code[key: &str]: u8;
            base code["known"] = 1;
            Ok(code[word])
        }
    }
    let error = lookup("other").unwrap_err();
    assert_eq!(error.kind(), NoRule);
    assert!(error.to_string().contains(r#"code["other"]"#), "{error}");
}

#[test]
fn a_try_fn_returns_any_error_that_converts() {
    #[derive(Debug, PartialEq)]
    enum Own {
        Empty,
        Fault(ErrorKind),
    }
    impl From<Error> for Own {
        fn from(error: Error) -> Self {
            Self::Fault(error.kind())
        }
    }
    type Boxed<T> = Result<T, Box<dyn std::error::Error + Send + Sync>>;
    dp! {
        pub(crate) try fn own(g: &[Vec<u8>]) -> Result<u8, Own> {
            let (m, n) = try_shape(g)?;
            if n == 0 {
                return Err(Own::Empty);
            }
            state total[i in 0..m]: u8;
            sentinel total = 0;
            total[i] = total[i - 1] + g[i][0];
            Ok(total[m - 1])
        }

        try fn boxed(text: &str) -> Boxed<u8> {
            state t[i in 0..300]: u8;
            t[i] = i;
            Ok(t[text.parse::<usize>()?])
        }
    }
    assert_eq!([own(&[vec![1], vec![2]]), own(&[])], [Ok(3), Err(Own::Empty)]);
    assert_eq!(
        [own(&[vec![200], vec![200]]), own(&[vec![1], vec![]])],
        [Overflow, Ragged].map(|kind| Err(Own::Fault(kind)))
    );
    assert_eq!(boxed("255").unwrap(), 255);
    assert!(boxed("256").unwrap_err().is::<Error>() && !boxed("x").unwrap_err().is::<Error>());
}

#[test]
fn a_try_fn_returns_a_fault_from_inside_a_rules_closure() {
    dp! {
        try fn shares(a: &[u8], at: usize) -> Result<u32, Error> {
            state first[i in 0..2]: u8;
            first[i] = 255 + i;
            fill forward;
            state t[i in 0..4]: u32;
            t[0] = a.iter().map(|x| u32::from(100 / x)).sum::<u32>();
            t[1] = (0..a.len()).map(|k| u32::from(first[k])).sum::<u32>();
            t[2] = a.iter().map(|&x| u32::from(min(for y in 0..x { y }))).sum::<u32>();
            t[3] = a.iter().map(|&x| [5, 6][usize::from(x - 1)]).sum::<u32>();
            Ok(t[at])
        }
    }
    assert_eq!([0, 1, 2, 3].map(|at| shares(&[2], at)), [Ok(50), Ok(255), Ok(0), Ok(6)]);
    assert_eq!([0, 1, 2, 3].map(|at| kind(shares(&[2, 0], at))), [Undefined, Overflow, NoCandidate, Overflow].map(Err));
}

#[test]
fn a_closure_in_the_answer_panics_with_the_fault() {
    dp! {
        fn listed(n: usize) -> Vec<u8> {
            state t[i in 0..n]: u8;
            t[i] = 100 * i;
            (0..n).map(|i| t[i]).collect()
        }
    }
    assert_eq!(listed(3), [0, 100, 200]);
    assert!(panic_message(|| listed(4)).contains("t[3]"));
}

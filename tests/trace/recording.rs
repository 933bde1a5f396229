//! What `record` sees: faults, limits, nested recordings and threads.

use crate::dry_run::{assert_lines, dry_run};
use crate::problems::{dungeon, edits, fibonacci, rooms, unique_paths};
use dp_runtime::prelude::*;
use dp_runtime::{Error, record};
use std::panic::catch_unwind;

dp! {
    #[dp(trace)]
    fn doubled(n: usize, asked: usize) -> u8 {
        state t[i in 0..=n]: u8;
        base t[0] = 100;
        t[i] = t[i - 1] * 2;
        t[asked]
    }
}

#[test]
fn a_fault_ends_the_trace() {
    let (result, trace) = record(|| fibonacci(200));
    let text = trace.to_string();
    let fault = format!("fault: {}", result.unwrap_err());
    assert!(text.contains("leave f[14] = 233 + 144 -> Overflow\n"), "{text}");
    assert_eq!(text.matches("-> needs a cell that has faulted").count(), 200 - 14, "{text}");
    assert_eq!(text.lines().take_while(|line| !line.is_empty()).last(), Some(&*fault));
}

#[test]
fn a_panic_that_is_caught_inside_leaves_its_fault() {
    let (result, trace) = record(|| catch_unwind(|| doubled(3, 3)));
    let message = result.unwrap_err().downcast::<String>().unwrap();
    assert_lines(&trace.to_string(), &["t[2] = 200 * 2 -> Overflow", &format!("fault: {message}")]);
}

#[test]
fn an_unneeded_overflow_is_shown_and_is_no_fault() {
    let text = dry_run(|| assert_eq!(doubled(2, 1), 200));
    assert_lines(&text, &["t[2] = 200 * 2 -> Overflow", "the answer reads t[1] = 200"]);
    assert!(!text.contains("fault:"), "{text}");
}

#[test]
fn recording_stops_at_its_limit_and_the_result_stands() {
    let (ways, trace) = record(|| unique_paths(300, 300));
    assert_eq!(ways, unique_paths(300, 300));
    let text = trace.to_string();
    assert_eq!(text.lines().filter(|line| line.starts_with("ways[")).count(), 10_000);
    assert!(text.contains("\nRecording stopped after 10000 steps."));
}

#[test]
fn a_table_of_a_hundred_by_a_hundred_is_recorded_to_its_answer() {
    assert_lines(&dry_run(|| edits(&[b'a'; 100], &[b'b'; 100])), &["the answer reads dist[100][100] = 100"]);
}

#[test]
fn a_conversion_that_fails_shows_its_value() {
    dp! {
        #[dp(trace)]
        try fn total(values: &[u32], asked: usize) -> Result<u8, Error> {
            state t[i in 0..values.len()]: u8;
            base t[0] = 1;
            base t[2] = values[i];
            t[i] = t[i - 1] + values[i];
            Ok(t[asked])
        }
    }
    assert_lines(&dry_run(|| total(&[0, 300, 400], 1)), &["t[1] = 1 + 300 -> Overflow", "t[2] = 400 -> Overflow"]);
}

#[test]
fn a_call_ends_on_its_value_whatever_its_form() {
    dp! {
        #[dp(trace)]
        fn early(n: usize) -> Box<dyn std::fmt::Debug> {
            state t[i in 0..=n]: usize;
            t[i] = i;
            if t[n] > t[0] {
                return Box::new("rises");
            }
            if n > 5 { Box::new(1.5) } else { Box::new(t[0]) }
        }

        #[dp(trace)]
        fn opaque((n, _): (usize, u8)) -> impl Iterator<Item = usize> {
            state t[i in 0..=n]: usize;
            t[i] = i;
            t[0]..t[n]
        }
    }
    let text = dry_run(|| (early(1), early(0), assert_eq!(opaque((3, 0)).count(), 3)));
    assert_lines(&text, &["early returns \"rises\"", "early returns 0"]);
}

#[test]
fn reads_have_a_limit_too_and_a_fault_is_shown_beyond_it() {
    dp! {
        #[dp(trace)]
        try fn wide(n: usize) -> Result<u32, Error> {
            state t[i in 0..n]: u32;
            t[i] = 1 + max(0, for k in 0..i { t[k] });
            Ok(t[n])
        }
    }
    let text = dry_run(|| wide(700));
    assert!(text.contains("\nRecording stopped after 200000 reads."));
    assert!(text.contains("\nfault: `wide`: "));
}

#[test]
fn only_traced_functions_on_this_thread_are_recorded() {
    dp! {
        fn untraced() -> u8 {
            state t[i in 0..3]: u8;
            t[i] = i;
            t[2]
        }
    }
    let text = dry_run(|| (untraced(), std::thread::spawn(|| dungeon(&rooms())).join().unwrap()));
    assert!(text.starts_with("No steps"), "{text}");
}

#[test]
fn an_inner_recording_keeps_its_steps_to_itself_even_if_it_panics() {
    let (inner, outer) = record(|| {
        let inner = dry_run(|| fibonacci(3));
        assert!(catch_unwind(|| record(|| doubled(3, 3))).is_err());
        dungeon(&rooms());
        inner
    });
    assert_eq!(inner, dry_run(|| fibonacci(3)));
    assert_eq!(outer.to_string(), dry_run(|| dungeon(&rooms())));
}

#[test]
fn a_rule_may_call_another_traced_function() {
    dp! {
        #[dp(trace)]
        fn outer() -> u32 {
            state total[i in 0..2]: u32;
            sentinel total = 0;
            total[i] = total[i - 1] + unique_paths(2, i + 1);
            total[1]
        }
    }
    assert_lines(&dry_run(outer), &["total[0] = 0 + 1 = 1", "ways[1][1] = 1 + 1 = 2", "total[1] = 1 + 2 = 3"]);
}

#[test]
fn a_rule_that_panics_leaves_later_steps_at_their_own_depth() {
    dp! {
        #[dp(trace)]
        fn total(values: &[u32], n: usize) -> u32 {
            state t[i in 0..=n]: u32;
            base t[0] = values[0];
            t[i] = t[i - 1] + 1;
            fill memo;
            t[n]
        }
    }
    let text = dry_run(|| (catch_unwind(|| total(&[], 500)).unwrap_err(), total(&[7], 0)));
    assert_eq!(text.matches("-> panic").count(), 1, "{text}");
    assert!(text.contains("leave t[0] -> panic\n") && text.contains("fault: the rule for t[0] panicked\n"), "{text}");
    assert_lines(&text, &["visit t[0]", "store t[0] = 7 (base)"]);
}

#[expect(dead_code, reason = "`main` is not called")]
#[path = "../../examples/subsequence.rs"]
mod example;

use crate::exhaustive::subsequences;
use crate::random;
use example::{Job, job_scheduling, longest_increasing_subsequence};

fn jobs(triples: &[(u32, u32, u32)]) -> Vec<Job> {
    triples.iter().map(|&(start, end, profit)| Job { start, end, profit }).collect()
}

#[test]
fn published_answers() {
    assert_eq!(longest_increasing_subsequence(&[10, 9, 2, 5, 3, 7, 101, 18]), 4);
    assert_eq!(longest_increasing_subsequence(&[7; 7]), 1);
    assert_eq!(job_scheduling(jobs(&[(1, 3, 50), (2, 4, 10), (3, 5, 40), (3, 6, 70)])), 120);
    assert_eq!(job_scheduling(jobs(&[(1, 3, 20), (2, 5, 20), (3, 10, 100), (4, 6, 70), (6, 9, 60)])), 150);
}

#[test]
fn longest_increasing_subsequence_is_the_best_of_all_subsequences() {
    for mut rng in random::cases() {
        let a = random::word(&mut rng, 0..=9, b"abcdefg");
        let rising = subsequences(&a).filter(|kept| kept.is_sorted_by(|x, y| x < y));
        assert_eq!(Some(longest_increasing_subsequence(&a)), rising.map(|kept| kept.len() as u32).max(), "{a:?}");
    }
}

#[test]
fn job_scheduling_is_the_best_of_all_subsets() {
    for mut rng in random::cases() {
        let jobs = random::list(&mut rng, 0..=8, |rng| {
            let start = rng.u32(0..12);
            Job { start, end: start + rng.u32(1..6), profit: rng.u32(0..50) }
        });
        let overlap = |a: &Job, b: &Job| a.start < b.end && b.start < a.end;
        let feasible = subsequences(&jobs)
            .filter(|taken| (0..taken.len()).all(|i| taken[..i].iter().all(|other| !overlap(&taken[i], other))));
        let best = feasible.map(|taken| taken.iter().map(|job| u64::from(job.profit)).sum()).max();
        assert_eq!(Some(job_scheduling(jobs.clone())), best, "{jobs:?}");
    }
}

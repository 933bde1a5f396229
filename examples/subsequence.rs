//! Subsequences and chains: each element extends the best earlier one that it may follow.

use dp_runtime::prelude::*;

/// Work that takes the time `start..end`, which is not empty.
#[derive(Clone, Copy, Debug)]
pub struct Job {
    /// When it starts.
    pub start: u32,
    /// When the next job may start.
    pub end: u32,
    /// What it pays.
    pub profit: u32,
}

dp! {
    /// Longest Increasing Subsequence: `len[i]` is the length of the longest one that ends with `a[i]`.
    pub fn longest_increasing_subsequence<T: PartialOrd>(a: &[T]) -> u32 {
        state len[i in 0..a.len()]: u32;
        len[i] = 1 + max(0, for j in 0..i { if a[j] < a[i] { len[j] } });
        len.max().unwrap_or(0)
    }

    /// Weighted job scheduling: `best[i]` is the most profit, with no overlap, from the jobs up to the `i`th to end.
    pub fn job_scheduling(mut jobs: Vec<Job>) -> u64 {
        jobs.sort_by_key(|job| job.end);
        let ended_by = |time: u32| jobs.partition_point(|job| job.end <= time);
        state best[i in 0..jobs.len()]: u64;
        sentinel best = 0;
        best[i] = max(best[i - 1], best[ended_by(jobs[i].start) - 1] + jobs[i].profit);
        best[jobs.len() - 1]
    }
}

fn main() {
    println!("Longest Increasing Subsequence: {}", longest_increasing_subsequence(&[10, 9, 2, 5, 3, 7, 101, 18]));
    let jobs = [(1, 3, 50), (2, 4, 10), (3, 5, 40), (3, 6, 70)].map(|(start, end, profit)| Job { start, end, profit });
    println!("Weighted job scheduling: {}", job_scheduling(jobs.to_vec()));
}

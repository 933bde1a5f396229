//! Subsequences and chains.

#[allow(dead_code)]
#[path = "../../../examples/subsequence.rs"]
mod example;

use super::catalogue_row;
use example::Job;
use fastrand::Rng;

fn longest_increasing_subsequence(a: &[i32]) -> u32 {
    let mut len: Vec<u32> = Vec::with_capacity(a.len());
    for last in a {
        len.push(1 + a.iter().zip(&len).map(|(x, &len)| if x < last { len } else { 0 }).max().unwrap_or(0));
    }
    len.into_iter().max().unwrap_or(0)
}

fn job_scheduling(mut jobs: Vec<Job>) -> u64 {
    jobs.sort_by_key(|job| job.end);
    let mut best = vec![0; jobs.len() + 1];
    for (i, job) in jobs.iter().enumerate() {
        best[i + 1] = best[i].max(best[jobs.partition_point(|other| other.end <= job.start)] + u64::from(job.profit));
    }
    best[jobs.len()]
}

pub fn run() {
    catalogue_row(
        "longest increasing subsequence, 4000",
        "the quadratic loop",
        |rng| (0..4000).map(|_| rng.i32(..)).collect::<Vec<_>>(),
        |a| example::longest_increasing_subsequence(a),
        |a| longest_increasing_subsequence(a),
    );
    let job = |rng: &mut Rng| {
        let start = rng.u32(..1_000_000);
        Job { start, end: start + rng.u32(1..1000), profit: rng.u32(1..1000) }
    };
    catalogue_row(
        "job scheduling, 200000",
        "one table",
        |rng| (0..200_000).map(|_| job(rng)).collect::<Vec<_>>(),
        |jobs| example::job_scheduling(jobs.clone()),
        |jobs| job_scheduling(jobs.clone()),
    );
}

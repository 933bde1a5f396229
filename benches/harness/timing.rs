//! Times solvers side by side, and checks that they agree.

use super::{Baseline, heap};
use std::fmt::Debug;
use std::hint::black_box;
use std::sync::Mutex;
use std::time::{Duration, Instant};

pub const HEADING: &str =
    "| work | `dp!` | peak heap | against | its time | ratio | target |\n|---|---|---|---|---|---|---|";

const ROUNDS: usize = 7;
/// Quick solvers repeat until a sample is this long, and slow ones stop after this much in all.
const SAMPLE: Duration = Duration::from_millis(5);
const PATIENCE: Duration = Duration::from_secs(4);

pub struct Row {
    pub work: String,
    pub against: String,
    pub ratio: f64,
    /// As it is printed, up to its target.
    line: String,
}

/// The rows so far.
pub static ROWS: Mutex<Vec<Row>> = Mutex::new(Vec::new());

/// The rows without their targets, as Markdown.
pub fn page(rows: &[Row]) -> String {
    let heading = "# Results\n\nWritten by the benchmark. [Performance](../docs/performance.md) has the command and the method.\n\n\
        | work | `dp!` | peak heap | against | its time | ratio |\n|---|---|---|---|---|---|\n";
    rows.iter().fold(heading.into(), |page, row| page + &row.line + "\n")
}

/// Prints a row for each baseline. Each time is the best of rounds in which all solvers take turns.
pub fn print_rows<T: PartialEq + Debug>(work: &str, ours: &dyn Fn() -> T, baselines: &[Baseline<T>]) {
    let (answer, bytes) = heap::peak(ours);
    for baseline in baselines {
        assert!((baseline.run)().is_none_or(|theirs| theirs == answer), "{work}: {} disagrees", baseline.name);
    }
    let mut best = vec![f64::INFINITY; baselines.len() + 1];
    let start = Instant::now();
    for round in 0.. {
        best[0] = best[0].min(sample(&|| drop(black_box(ours()))));
        for (best, baseline) in best[1..].iter_mut().zip(baselines) {
            *best = best.min(sample(&|| drop(black_box((baseline.run)()))));
        }
        if (round >= 2 && start.elapsed() > PATIENCE) || (round >= ROUNDS && start.elapsed() > PATIENCE / 4) {
            break;
        }
    }
    for (theirs, Baseline { name, target, .. }) in best[1..].iter().zip(baselines) {
        let ratio = theirs / best[0];
        let target =
            target.map_or(String::new(), |target| format!("{target}x{}", if ratio < target { ", missed" } else { "" }));
        let line = format!(
            "| {work} | {} | {} KiB | {name} | {} | {ratio:.2}x |",
            time(best[0]),
            bytes.div_ceil(1024),
            time(*theirs)
        );
        println!("{line} {target} |");
        ROWS.lock().unwrap().push(Row { work: work.into(), against: (*name).into(), ratio, line });
    }
}

/// The seconds that one run takes.
fn sample(run: &dyn Fn()) -> f64 {
    let (start, mut runs) = (Instant::now(), 0_u32);
    while start.elapsed() < SAMPLE {
        let batch = runs.max(1);
        (0..batch).for_each(|_| run());
        runs += batch;
    }
    start.elapsed().as_secs_f64() / f64::from(runs)
}

fn time(seconds: f64) -> String {
    match seconds {
        ..1e-6 => format!("{:.0} ns", seconds * 1e9),
        ..1e-3 => format!("{:.1} µs", seconds * 1e6),
        _ => format!("{:.1} ms", seconds * 1e3),
    }
}

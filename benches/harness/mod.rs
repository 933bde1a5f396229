//! Measures the rows that the command line asks for, by time or by instructions, and prints them as a table.

mod arguments;
mod chart;
mod heap;
mod instructions;
mod timing;

use arguments::ARGUMENTS;
use std::fmt::Debug;

/// Something to measure `dp!` against.
pub struct Baseline<'a, T> {
    pub name: &'a str,
    /// The least that its time over ours should be, if there is a target.
    pub target: Option<f64>,
    /// Gives `None` if it does other work, so that it has no answer to compare.
    pub run: &'a dyn Fn() -> Option<T>,
}

/// The whole of a benchmark's `main`. Each family calls `compare` for its rows.
pub fn run(families: &[fn()]) -> std::io::Result<()> {
    if !is_timed() && !instructions::is_under_callgrind() {
        return instructions::restart_under_callgrind();
    }
    println!("{}", if is_timed() { timing::HEADING } else { instructions::HEADING });
    families.iter().for_each(|family| family());
    let rows = timing::ROWS.lock().unwrap();
    ARGUMENTS.results.iter().try_for_each(|path| std::fs::write(path, timing::page(&rows)))?;
    ARGUMENTS.chart.iter().try_for_each(|path| std::fs::write(path, chart::svg(&rows)))
}

/// Whether rows are timed. Otherwise their instructions are counted.
pub fn is_timed() -> bool {
    !ARGUMENTS.instructions
}

/// Whether the command line asks for `work`: it names no filter, or a part of `work`.
pub fn is_wanted(work: &str) -> bool {
    ARGUMENTS.filters.is_empty() || ARGUMENTS.filters.iter().any(|filter| work.contains(filter))
}

/// Times `ours` against each baseline, or counts its instructions alone.
pub fn compare<T: PartialEq + Debug>(work: &str, ours: &dyn Fn() -> T, baselines: &[Baseline<T>]) {
    if is_wanted(work) && is_timed() {
        timing::print_rows(work, ours, baselines);
    } else if is_wanted(work) {
        instructions::print_row(work, &|| drop(std::hint::black_box(ours())));
    }
}

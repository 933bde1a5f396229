//! `dp!` against hand-written loops and other crates. `cargo bench -- dungeon` runs the rows that name a word.
//!
//! `--chart PATH` also draws the rows that have a target. Cargo runs a benchmark in its package, so a relative path is
//! taken from the root of the workspace.

mod catalogue;
mod chart;
mod dijkstra;
mod grids;
mod harness;
mod inputs;
mod memoised;
mod sequences;
mod tables;

use std::path::Path;

fn main() -> std::io::Result<()> {
    harness::print_heading();
    grids::run();
    sequences::run();
    tables::run();
    memoised::run();
    dijkstra::run();
    catalogue::run();
    let (_, Some(path)) = harness::arguments() else { return Ok(()) };
    let workspace = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    std::fs::write(workspace.join(path), chart::svg(&harness::TARGETED.lock().unwrap()))
}

//! `dp!` against hand-written loops and other crates. `cargo bench -- dungeon` runs the rows that name a word.

mod arrays;
mod batches;
mod bits;
mod bounds;
mod catalogue;
mod dijkstra;
mod grids;
#[path = "../harness/mod.rs"]
mod harness;
mod inputs;
mod jobs;
mod lists;
mod memoised;
mod numbers;
mod polling;
mod powers;
mod questions;
mod row;
mod separated;
mod sequences;
mod splits;
mod tables;

fn main() -> std::io::Result<()> {
    harness::run(&[
        grids::run,
        sequences::run,
        bits::run,
        tables::run,
        lists::run,
        memoised::run,
        dijkstra::run,
        separated::run,
        splits::run,
        questions::run,
        jobs::run,
        arrays::run,
        powers::run,
        numbers::run,
        polling::run,
        bounds::run,
        batches::run,
        catalogue::run,
    ])
}

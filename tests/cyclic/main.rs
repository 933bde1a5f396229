//! Tables declared `from`, against brute force on seeded graphs and published answers.

mod faults;
mod graph;
mod grids;
mod paths;
mod rejected;
mod shapes;
mod shortest;
mod strides;
mod systems;

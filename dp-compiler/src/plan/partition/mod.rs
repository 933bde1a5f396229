//! *Loop partition* cuts a row, or the range of a `for`, into *segments* over which each test of the running index keeps
//! its truth and each read moves along a slice. In a knapsack, `w >= weight[i]` cuts each row in two.

mod partitioner;
mod prologue;
mod wrapping;

pub use partitioner::{Partitioner, branch};
pub use prologue::{Partition, Setup};
pub use wrapping::Wrapping;

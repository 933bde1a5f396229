//! *Loop partition* cuts a row, or the range of a `for`, into *streaks* over which each test of the running index keeps
//! its truth and each read moves along a slice. In a knapsack, `w >= weight[i]` cuts each row in two.

mod probe;
mod survey;
mod wrapping;

pub use probe::{Probe, Survey};
pub use survey::{MayWalk, Surveyor, branch};
pub use wrapping::Wrapping;

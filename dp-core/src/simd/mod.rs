//! Vectors of lanes, and the loop that runs a kernel on them. Nothing here knows of tables.

pub mod kernel;
pub mod lane;
pub mod pass;
pub mod portable;
pub mod vector;

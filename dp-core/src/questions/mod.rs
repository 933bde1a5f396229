//! What a function asks of its tables once they are filled, and what it reports.

mod array;
mod moved;
pub mod query;
pub mod report;
pub mod table;
pub mod trace;
pub mod way;

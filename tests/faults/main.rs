//! Faults and limits: a call gives the right value or says why it cannot, in every fill.

#![recursion_limit = "512"]

#[macro_use]
#[path = "../language/fills.rs"]
mod fills;

mod allocator;
mod depth;
mod futures;
mod limits;
mod memory;
mod messages;
mod on_demand;
mod pitfalls;
mod polling;
mod pool;

#[track_caller]
fn assert_mentions(error: &dp_runtime::Error, parts: &[&str]) {
    let message = error.to_string();
    for part in parts {
        assert!(message.contains(part), "{part} is missing from: {message}");
    }
}

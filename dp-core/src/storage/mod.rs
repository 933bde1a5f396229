//! Where cells lie, and the memory budget and the faults of the call that holds them.

pub mod blame;
pub mod call;
pub mod domain;
pub mod fold;
pub mod interner;
pub mod layout;
pub mod store;
pub mod trail;

//! Where cells lie, and the memory budget and the faults of the call that holds them.

pub mod blame;
pub mod call;
pub mod domain;
pub mod fold;
pub mod interner;
pub mod layout;
pub mod list;
pub mod progress;
pub mod shared;
pub mod store;
pub mod trail;

pub(crate) use blame::{Poison, WORDED_FAULTS};
pub(crate) use call::{Call, Scoped};
pub(crate) use domain::{Bounds, DenseKey, Domain};
pub(crate) use fold::{Folded, Place, beats};
pub(crate) use interner::Interner;
pub(crate) use layout::{Form, Layout, Ring, Row, Run, Window};
pub(crate) use store::{Careful, Column, Sentinel, Store};
pub(crate) use trail::{Step, Trail, Visit};

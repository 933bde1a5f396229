//! Systems declared `from`, whose cells improve until they settle.

use crate::diagnostics::Diagnostics;
use crate::ir::{Function, System};

pub struct Settling;

pub fn plan(function: &Function, system: &System, diagnostics: &mut Diagnostics) -> Settling {
    for start in system.tables.iter().filter_map(|&table| function[table].start.as_ref()) {
        diagnostics.report(
            start.location,
            "this version does not support `from`",
            "add a dimension that counts the steps",
        );
    }
    Settling
}

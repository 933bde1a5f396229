//! A user's crate with every strict setting on.

#![forbid(unsafe_code)]
#![deny(warnings, clippy::pedantic)]
#![deny(rust_2018_idioms, rust_2024_compatibility, trivial_casts, trivial_numeric_casts, unused_qualifications)]

mod aborting;
mod fills;
mod lints;
mod names;

fn main() {
    aborting::check();
    fills::check();
    lints::check();
    names::check();
}

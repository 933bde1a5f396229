//! Each kind of fill, and the limits of a 32-bit `usize`, on a target that is not x86 and without `std`.

#![no_std]

extern crate alloc;

mod fills;
mod limits;
mod platform;

const _: () = assert!(usize::BITS == 32);

//! All of the runtime's `unsafe`, behind safe functions.

#![allow(unsafe_code)]

#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
pub(crate) mod avx2;
#[cfg(feature = "parallel")]
pub(crate) mod helpers;
pub(crate) mod lent;

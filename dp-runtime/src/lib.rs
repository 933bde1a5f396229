//! Dynamic programming as short as the formula. Import the [`prelude`] and write functions inside [`dp!`],
//! whose page is the language reference.
//!
//! With the default feature `std` turned off, the crate needs only `alloc`.

#![no_std]
#![forbid(unsafe_code)]

pub use dp_core::{Error, ErrorKind, Number, Signed, Solution, Table};
#[cfg(feature = "std")]
pub use dp_core::{Trace, record};

/// Turns functions that declare recurrences into ordinary Rust.
///
#[doc = include_str!("../language.md")]
#[macro_export]
macro_rules! dp {
    ($($functions:tt)*) => {
        $crate::__private::expand! { $crate; $($functions)* }
    };
}

/// The macro and its helpers: `use dp_runtime::prelude::*;`.
pub mod prelude {
    #[doc(no_inline)]
    pub use crate::{Table, dp};
    pub use dp_core::{around4, around8, bits, finite, shape, submasks, try_shape};
}

/// What generated code calls. It changes without notice.
#[doc(hidden)]
pub mod __private {
    pub use dp_core::generated::*;
    pub use dp_macros::expand;
}

/// The manual's snippets.
#[cfg(doctest)]
mod manual {
    #[doc = include_str!("../../README.md")]
    struct Readme;
    #[doc = include_str!("../../docs/tutorial.md")]
    struct Tutorial;
    #[doc = include_str!("../../docs/complexity.md")]
    struct Complexity;
    #[doc = include_str!("../../docs/const-fn.md")]
    struct ConstFn;
    #[doc = include_str!("../../docs/traces.md")]
    struct Traces;
    #[doc = include_str!("../../docs/questions.md")]
    struct Questions;
}

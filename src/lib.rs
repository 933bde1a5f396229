//! The examples of `dp!`.

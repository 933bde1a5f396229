//! `#[dp(trace)]`, `record`, the dry run and the page.

#![forbid(unsafe_code)]
#![warn(clippy::pedantic)]
#![allow(clippy::many_single_char_names)]

mod dry_run;
mod page;
mod problems;
mod recording;

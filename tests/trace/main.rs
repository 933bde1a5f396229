//! `#[dp(trace)]`, `record`, the dry run and the page.

#![forbid(unsafe_code)]
#![warn(clippy::pedantic)]
#![allow(clippy::many_single_char_names)]

mod browser;
mod dry_run;
mod page;
mod page_layout;
mod page_paths;
mod page_reasons;
mod problems;
mod recording;

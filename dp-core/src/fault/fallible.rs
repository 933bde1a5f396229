//! Small allocations that `memory` does not count. Unlike `vec!` and `format!`, they survive a refusal.

use alloc::string::String;
use alloc::vec::Vec;
use core::fmt::{self, Write};

pub(crate) fn with_capacity<T>(capacity: usize) -> Option<Vec<T>> {
    let mut items = Vec::new();
    items.try_reserve_exact(capacity).ok().map(|()| items)
}

pub(crate) fn collected<T>(items: impl IntoIterator<Item = T>) -> Option<Vec<T>> {
    let mut items = items.into_iter();
    let mut all = with_capacity(items.size_hint().0)?;
    items.try_for_each(|item| all.try_reserve(1).ok().map(|()| all.push(item))).map(|()| all)
}

/// A string whose writes fail if it cannot grow.
pub(crate) struct Text(String);

impl Write for Text {
    fn write_str(&mut self, part: &str) -> fmt::Result {
        self.0.try_reserve(part.len()).map(|()| self.0.push_str(part)).map_err(|_| fmt::Error)
    }
}

/// What `write` writes, up to its first failure.
pub(crate) fn text(write: impl FnOnce(&mut Text) -> fmt::Result) -> String {
    let mut text = Text(String::new());
    let _ = write(&mut text);
    text.0
}

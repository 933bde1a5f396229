//! What the `dp` command shows: a file's `dp!` functions as plain Rust, and the reasons behind their plans.

mod excerpt;
mod expand;
mod explain;
mod helpers;
mod imports;
mod source;
mod standalone;
mod syntax;
mod teach;
mod types;
mod wording;

pub use expand::{expand, expand_beside};
pub use explain::explain;

use std::ops::Range;

/// A form that [`expand`] can give a function.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Stage {
    /// Recursion with a cache.
    Memo,
    /// Loops over a whole table.
    Table,
    /// Loops that keep only the latest rows.
    Rolling,
    /// What the macro itself emits.
    Tuned,
}

/// The result of a command.
#[derive(Debug)]
pub struct Output {
    /// The Rust or the explanation.
    pub text: String,
    /// Where the text is not quite what was asked for.
    pub notices: Vec<Message>,
}

/// An error or a notice.
#[derive(Debug)]
pub struct Message {
    /// What is the matter.
    pub text: String,
    /// What to do about it.
    pub help: Option<String>,
    /// The bytes of the source that it is about, unless that is the whole file.
    pub range: Option<Range<usize>>,
}

impl Message {
    fn new(text: impl Into<String>, range: Option<Range<usize>>) -> Self {
        Self { text: text.into(), help: None, range }
    }

    fn with_help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    fn from_errors(errors: syn::Error) -> Vec<Self> {
        let message = |error: syn::Error| {
            let (text, range) = (error.to_string(), Some(error.span().byte_range()).filter(|range| range.end > 0));
            match text.split_once("\nhelp: ") {
                Some((problem, fix)) => Self::new(problem, range).with_help(fix),
                None => Self::new(text, range),
            }
        };
        errors.into_iter().map(message).collect()
    }
}

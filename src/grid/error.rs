//! Why a text is not a grid.

use std::error::Error;
use std::fmt::{self, Display};

/// A one-line message that names the place and the problem. Lines, rows and columns count from 1.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GridError {
    place: Option<Place>,
    problem: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Place {
    Line(usize),
    Row { line: usize, row: usize },
    Cell { line: usize, row: usize, column: usize },
}

impl GridError {
    pub(super) fn at(place: Place, problem: impl Into<String>) -> Self {
        Self { place: Some(place), problem: problem.into() }
    }

    pub(super) fn empty() -> Self {
        Self { place: None, problem: "the grid is empty; give at least one row of whole numbers".into() }
    }

    pub(super) fn with_title_hint(self) -> Self {
        Self { problem: self.problem + "; if the line is a title, start it with \"# \"", ..self }
    }
}

impl Display for GridError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.place {
            Some(Place::Line(line)) => write!(f, "line {line}: ")?,
            Some(Place::Row { line, row }) => write!(f, "row {row} (line {line}): ")?,
            Some(Place::Cell { line, row, column }) => write!(f, "row {row} (line {line}), column {column}: ")?,
            None => {}
        }
        f.write_str(&self.problem)
    }
}

impl Error for GridError {}

/// `text` as a message shows it: in quotes, on one line and cut short.
pub(super) fn quoted(text: &str) -> String {
    const LONGEST: usize = 30;
    match text.char_indices().nth(LONGEST) {
        Some((end, _)) => format!("{:?}...", &text[..end]),
        None => format!("{text:?}"),
    }
}

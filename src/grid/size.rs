//! Notices a line that gives the grid's size, as the inputs of programming contests begin.

use super::error::{GridError, Place, quoted};
use super::{Text, row};

/// Refuses a first row whose numbers count the rows and columns below it.
pub(super) fn check(rows: &[Text]) -> Result<(), GridError> {
    // Above a single row, `1 2` is far more likely to be a row itself.
    let [first, second, _, ..] = rows else { return Ok(()) };
    let (height, width) = (rows.len() - 1, row::cells(&second.text).count());
    let numbers: Option<Vec<usize>> = row::cells(&first.text).map(|cell| cell.parse().ok()).collect();
    let is_size = match numbers.as_deref() {
        Some(&[count]) => count == height,
        Some(&[a, b]) => [a, b] == [height, width] || [a, b] == [width, height],
        _ => false,
    };
    if !is_size {
        return Ok(());
    }
    let problem = "may be the grid's size or its first row; start a size with \"# \", or put each row in brackets";
    Err(GridError::at(Place::Line(first.line), format!("{} {problem}", quoted(first.text.trim()))))
}

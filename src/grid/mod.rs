//! Reads a grid of whole numbers as people paste it.

mod brackets;
mod error;
mod number;
mod row;
mod size;
mod title;
mod wrappers;

pub use error::GridError;

use error::Place;
use std::borrow::Cow;

/// Rows of equal length.
pub type Grid = Vec<Vec<i32>>;

/// A piece of the input, and the line on which it starts.
struct Text<'a> {
    line: usize,
    text: Cow<'a, str>,
}

/// Reads brackets as Rust, NumPy, MATLAB or JSON write them, or one row a line with its cells split by commas, semicolons, tabs or spaces.
///
/// Any line ending, a byte-order mark, blank lines, a code fence, titles above the grid, quoted cells and a Unicode
/// minus are accepted.
///
/// ```
/// use dp_examples::grid::parse;
///
/// assert_eq!(parse("Level one\n1; −2\n3; 4\n"), parse("[[1, -2], [3, 4]]"));
/// assert!(parse("1 2\n3").unwrap_err().to_string().starts_with("row 2 (line 2)"));
/// ```
///
/// # Errors
///
/// If the grid is empty or ragged, or a cell is not an `i32` or could be read in two ways.
pub fn parse(input: &str) -> Result<Grid, GridError> {
    let input = input.trim_start_matches('\u{feff}').replace("\r\n", "\n");
    let lines: Vec<Text> = (1..)
        .zip(input.split(['\n', '\r']))
        .map(|(line, text)| Text { line, text: text.into() })
        .filter(|line| !is_filler(line.text.trim()))
        .collect();
    match brackets::rows(&wrappers::removed(&lines)?)? {
        Some(rows) => parse_rows(&rows),
        None => {
            let rows = title::skip(&lines);
            size::check(rows)?;
            let may_be_title = rows.len() > 1 && title::has_word(&rows[0].text);
            parse_rows(rows).map_err(|error| if may_be_title { error.with_title_hint() } else { error })
        }
    }
}

fn is_filler(line: &str) -> bool {
    let is_fence = line.strip_prefix("```").is_some_and(|language| language.chars().all(char::is_alphabetic));
    is_fence || line.chars().all(row::is_separator)
}

fn parse_rows(rows: &[Text]) -> Result<Grid, GridError> {
    let mut grid = Grid::with_capacity(rows.len());
    for (row, Text { line, text }) in (1..).zip(rows) {
        let cells = row::parse(text)
            .map_err(|(column, problem)| GridError::at(Place::Cell { line: *line, row, column }, problem))?;
        if let Some(first) = grid.first().filter(|first| first.len() != cells.len()) {
            let problem = format!("its length is {} but row 1's is {}; make the rows equal", cells.len(), first.len());
            return Err(GridError::at(Place::Row { line: *line, row }, problem));
        }
        grid.push(cells);
    }
    if grid.first().is_none_or(Vec::is_empty) {
        return Err(GridError::empty());
    }
    Ok(grid)
}

//! Finds the rows of a grid written in brackets or braces.

use super::error::{GridError, Place, quoted};
use super::{Text, row, title};

const OPENERS: [char; 2] = ['[', '{'];

/// The text inside each innermost pair of brackets, or `None` if no bracket opens the grid.
pub(super) fn rows(lines: &[Text]) -> Result<Option<Vec<Text<'static>>>, GridError> {
    for (index, line) in lines.iter().enumerate() {
        if let Some(opening) = opening(&line.text) {
            let mut scanner = Scanner::default();
            scanner.scan(line.line, opening)?;
            lines[index + 1..].iter().try_for_each(|line| scanner.scan(line.line, &line.text))?;
            return scanner.finish().map(Some);
        }
        if !title::is_title(&line.text, None) {
            break;
        }
    }
    Ok(None)
}

/// The line from the grid's first bracket on, past a label such as `dungeon =`.
fn opening(line: &str) -> Option<&str> {
    let grid = line.rsplit(['=', ':']).next()?.trim_start();
    let label = &line[..line.len() - grid.len()];
    let is_bracketed_title = grid.strip_prefix(OPENERS)?.starts_with(char::is_alphabetic);
    (!is_bracketed_title && !label.starts_with(OPENERS) && !label.contains("[[")).then_some(grid)
}

#[derive(Default)]
struct Scanner {
    /// The closer that each open bracket waits for, and the line on which it opened.
    open: Vec<(char, usize)>,
    /// The text since the last bracket, if that was an opener.
    row: Option<String>,
    rows: Vec<Text<'static>>,
    outer_pair_closed: bool,
}

impl Scanner {
    fn scan(&mut self, line: usize, text: &str) -> Result<(), GridError> {
        for (offset, c) in text.char_indices().chain([(text.len(), '\n')]) {
            let step = match (c, &mut self.row) {
                ('[', _) => self.open(']', line),
                ('{', _) => self.open('}', line),
                (']' | '}', _) => self.close(c),
                (_, Some(row)) => {
                    row.push(c);
                    Ok(())
                }
                _ if row::is_separator(c) => Ok(()),
                _ => Err("stands outside the rows' brackets"),
            };
            step.map_err(|problem| GridError::at(Place::Line(line), format!("{} {problem}", quoted(&text[offset..]))))?;
        }
        Ok(())
    }

    fn open(&mut self, closer: char, line: usize) -> Result<(), &'static str> {
        if self.outer_pair_closed {
            return Err("follows the end of the grid");
        }
        let after_cells = self.row.as_ref().is_some_and(|row| !row.trim().is_empty());
        if after_cells || self.open.len() == 2 {
            return Err("opens a bracket inside a row");
        }
        if self.open.len() == 1 && self.row.is_some() && !self.rows.is_empty() {
            return Err("is nested deeper than the rows before it");
        }
        self.open.push((closer, line));
        self.row = Some(String::new());
        Ok(())
    }

    fn close(&mut self, closer: char) -> Result<(), &'static str> {
        let (_, line) = self.open.pop().filter(|open| open.0 == closer).ok_or("closes a bracket that is not open")?;
        match self.row.take() {
            Some(matrix) if self.open.is_empty() && matrix.trim().contains([';', '\n']) => {
                // Semicolons end the rows of a matrix in one pair of brackets, but may also split a single row's cells.
                let rows = matrix.trim().trim_end_matches(';').split(';').map(str::trim);
                if rows.clone().any(|row| row.contains('\n')) || rows.clone().all(|row| row::cells(row).count() < 2) {
                    return Err("may end one row or several; give each row its own brackets, inside an outer pair");
                }
                let mut line = line;
                for row in matrix.trim_end().trim_end_matches(';').split(';') {
                    let (before, all) = (row.len() - row.trim_start().len(), row.matches('\n').count());
                    self.rows.push(Text {
                        line: line + row[..before].matches('\n').count(),
                        text: row.trim().to_owned().into(),
                    });
                    line += all;
                }
                self.outer_pair_closed = true;
            }
            Some(row) => {
                self.rows.push(Text { line, text: row.trim().trim_end_matches([',', ';']).replace('\n', " ").into() })
            }
            None => self.outer_pair_closed = true,
        }
        Ok(())
    }

    fn finish(self) -> Result<Vec<Text<'static>>, GridError> {
        match self.open.last() {
            Some(&(closer, line)) => {
                Err(GridError::at(Place::Line(line), format!("a bracket has no closing {closer}")))
            }
            None => Ok(self.rows),
        }
    }
}

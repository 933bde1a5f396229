//! Tells a title above the grid from a first row with a mistake in it.

use super::{Text, number, row};

/// What spreadsheets and data libraries write in place of a number.
const MISSING_VALUES: [&str; 9] = ["nan", "na", "n/a", "#n/a", "null", "none", "inf", "-inf", "infinity"];

/// The `lines` from the grid's first row on.
pub(super) fn skip<'a>(lines: &'a [Text<'a>]) -> &'a [Text<'a>] {
    let is_all_numbers = |line: &&Text| row::cells(&line.text).all(number::is_numeric);
    let sample_row = lines.iter().find(is_all_numbers).or(lines.last()).map(|line| &*line.text);
    &lines[lines.iter().take_while(|line| is_title(&line.text, sample_row)).count()..]
}

/// Whether `line` cannot be meant as a row like `sample_row`. A doubtful line counts as a row, so that it is reported
/// and not dropped.
pub(super) fn is_title(line: &str, sample_row: Option<&str>) -> bool {
    let line = line.trim();
    if line.starts_with("# ") || line.starts_with("//") {
        return true;
    }
    let cells: Vec<&str> = row::cells(line).collect();
    if cells.iter().any(|cell| MISSING_VALUES.iter().any(|missing| cell.eq_ignore_ascii_case(missing))) {
        return false;
    }
    if !line.contains(char::is_numeric) {
        return !are_placeholders(&cells, sample_row.map(|sample| row::cells(sample).count()));
    }
    let numbers = cells.iter().filter(|cell| number::is_numeric(cell)).count();
    let words = cells.iter().filter(|cell| cell.starts_with(char::is_alphabetic)).count();
    let is_prose = row::separator(line) == ' ' && has_word(line);
    match sample_row.map(|sample| (row::cells(sample).count(), row::separator(sample))) {
        Some((_, separator)) if is_prose && separator != ' ' => numbers <= words,
        _ if is_prose && line.starts_with(char::is_uppercase) && words > numbers => true,
        Some((1, _)) => words > 1,
        Some((width, _)) if width == cells.len() => words == width,
        _ => is_phrase(&cells) && numbers * 2 <= cells.len(),
    }
}

/// Whether cells without a digit stand for unknown numbers, as in `?,?` or `x x`, above rows of this `width`.
fn are_placeholders(cells: &[&str], width: Option<usize>) -> bool {
    let is_sign = |cell: &&str| cell.len() < 3 && !cell.contains(char::is_alphabetic);
    let is_repeated = cells.len() > 1 && cells.iter().all(|cell| *cell == cells[0]);
    let lacks_words = !cells.iter().any(|cell| has_word(cell));
    cells.iter().all(is_sign) || width == Some(cells.len()) && (is_repeated || lacks_words && cells.iter().any(is_sign))
}

/// Whether a word comes before any number, as in `Level 3`.
fn is_phrase(cells: &[&str]) -> bool {
    cells.iter().take_while(|cell| !number::is_numeric(cell)).any(|cell| has_word(cell))
}

pub(super) fn has_word(text: &str) -> bool {
    text.split(|c: char| !c.is_alphabetic()).any(|letters| letters.chars().count() > 1)
}

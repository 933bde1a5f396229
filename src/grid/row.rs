//! One row's text as cells.

use super::error::quoted;
use super::number;

pub(super) fn is_separator(c: char) -> bool {
    c == ',' || c == ';' || c.is_whitespace()
}

/// The row's numbers, or the column of its first bad cell and what is wrong there.
pub(super) fn parse(row: &str) -> Result<Vec<i32>, (usize, String)> {
    if let Some((column, number)) = thousands_comma(row) {
        let problem = "may be one number or two; drop the comma, or put a space after it";
        return Err((column, format!("{} {problem}", quoted(&number))));
    }
    let [before, after] = empty_edges(row).map(|is_empty| is_empty.then_some(""));
    let cells = before.into_iter().chain(cells(row)).chain(after);
    (1..).zip(cells).map(|(column, cell)| number::parse(cell).map_err(|problem| (column, problem))).collect()
}

/// Whether the separators at each end of a row stand for an empty cell, as they do where a spreadsheet wrote them.
/// Code may indent its rows with tabs, and end them as in `1, 2,` or `1 2;`.
fn empty_edges(row: &str) -> [bool; 2] {
    let (start, end) = (row.len() - row.trim_start().len(), row.trim_end_matches(is_separator).len());
    let is_single = cells(row).count() == 1;
    let has_tabs = separator(row) == '\t' || is_single;
    let is_exported = is_single || separator(row) != ' ' && !row.contains(", ") && !row.contains(",\t");
    let ends = row[end..].matches([',', ';']).count();
    [has_tabs && row[..start].contains('\t'), has_tabs && row[end..].contains('\t') || ends > usize::from(!is_exported)]
}

/// The row's cells, without their padding and quotes. Separators at the end of the row add none.
pub(super) fn cells(row: &str) -> impl Iterator<Item = &str> {
    let separator = separator(row);
    fields(row, separator).map(str::trim).filter(move |field| separator != ' ' || !field.is_empty()).map(unquote)
}

/// A row has one kind of separator, so that `1,5;2` and `1,000 2,000` are refused instead of read as more cells.
pub(super) fn separator(row: &str) -> char {
    let row = row.trim().trim_end_matches(is_separator);
    let tabs_only_pad = row.contains(",\t");
    [';', '\t', ','].into_iter().find(|&c| row.contains(c) && !(c == '\t' && tabs_only_pad)).unwrap_or(' ')
}

fn fields(row: &str, separator: char) -> impl Iterator<Item = &str> {
    let mut in_quotes = false;
    row.trim().trim_end_matches(is_separator).split(move |c| {
        in_quotes ^= c == '"';
        c == separator && !in_quotes
    })
}

fn unquote(field: &str) -> &str {
    let inside = |quote| field.strip_prefix(quote)?.strip_suffix(quote);
    inside('"').or_else(|| inside('\'')).map_or(field, str::trim)
}

/// Finds `1,000`, or `1,234` in a row whose other commas have a space after them.
fn thousands_comma(row: &str) -> Option<(usize, String)> {
    if separator(row) != ',' {
        return None;
    }
    let fields: Vec<&str> = fields(row, ',').collect();
    let spaced = fields.iter().any(|field| field.starts_with(' '));
    let zero_padded = fields[0].len() > 1 && fields[0].starts_with('0');
    let is_group = |field: &str| number::is_digit_group(field) && (spaced || field.starts_with('0') && !zero_padded);
    let column = (1..fields.len()).find(|&column| is_group(fields[column]))?;
    Some((column, format!("{},{}", fields[column - 1].trim(), fields[column])))
}

//! One cell's text as a number.

use super::error::quoted;

/// The minus sign, and the dashes that word processors put in its place.
const MINUS_SIGNS: [char; 4] = ['\u{2212}', '\u{2013}', '\u{2011}', '\u{ff0d}'];

/// Reads a whole number, also as `12.0` or `1.2e1`, the way numeric libraries write one.
pub(super) fn parse(cell: &str) -> Result<i32, String> {
    if let Ok(number) = cell.parse() {
        return Ok(number);
    }
    let refuse = |problem: &str| Err(format!("{} {problem}", quoted(cell)));
    match real(cell) {
        _ if cell.is_empty() => Err("the cell is empty; write a number there, or remove the separator".into()),
        _ if has_thousands_mark(cell) => refuse("may hold a thousands separator; write the number with digits alone"),
        Some(real) if real < f64::from(i32::MIN) || real > f64::from(i32::MAX) => {
            refuse(&format!("overflows a cell, which holds {} to {}", i32::MIN, i32::MAX))
        }
        Some(real) if real.fract() == 0.0 => Ok(real as i32),
        _ => refuse("is not a whole number"),
    }
}

/// Whether `cell` is a number of any size, whole or not.
pub(super) fn is_numeric(cell: &str) -> bool {
    real(cell).is_some()
}

/// Whether `text` is the three digits that follow a thousands separator.
pub(super) fn is_digit_group(text: &str) -> bool {
    text.len() == 3 && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn real(cell: &str) -> Option<f64> {
    // `f64` also reads the words "inf" and "NaN".
    cell.contains(|c: char| c.is_ascii_digit()).then(|| cell.replace(MINUS_SIGNS, "-").parse().ok())?
}

fn has_thousands_mark(cell: &str) -> bool {
    cell.split_once([',', '.', '\u{a0}', '\u{202f}'])
        .is_some_and(|(lead, group)| is_numeric(lead) && is_digit_group(group))
}

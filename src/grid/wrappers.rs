//! Removes the code around a pasted grid's brackets: `vec!`, `&`, and a call such as `np.array(.., dtype=int32)`.

use super::Text;
use super::error::{GridError, Place};

/// The `lines`, trimmed and with bare brackets.
pub(super) fn removed(lines: &[Text]) -> Result<Vec<Text<'static>>, GridError> {
    let mut is_in_call = false;
    let bare = |&Text { line, ref text }: &Text| {
        if text.split("vec![").skip(1).any(|rest| rest.split(']').next().is_some_and(|row| row.contains(';'))) {
            return Err(GridError::at(Place::Line(line), "`vec![value; count]` is not read; write each cell out"));
        }
        let mut text = text.trim().replace("vec![", "[").replace("&[", "[");
        if let Some(parenthesis) = text.find("([") {
            let name =
                text[..parenthesis].trim_end_matches(|c: char| c.is_alphanumeric() || c == '.' || c == '_').len();
            is_in_call = name < parenthesis;
            text.replace_range(if is_in_call { name..parenthesis + 1 } else { 0..0 }, "");
        }
        let end = text.rfind(']').map_or(0, |bracket| bracket + 1);
        let rest = text[end..].trim_start_matches([',', ' ']).trim_end_matches(';');
        if is_in_call && (rest == ")" || rest.starts_with("dtype=") && rest.ends_with(')')) {
            text.truncate(end);
            is_in_call = false;
        }
        Ok(Text { line, text: text.into() })
    };
    lines.iter().map(bare).collect()
}

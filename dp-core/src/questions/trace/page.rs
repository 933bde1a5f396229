//! A trace as a web page. The steps travel as JSON, and the page's script puts them only into text nodes.

use super::Trace;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

impl Trace {
    /// One self-contained page that plays the trace step by step. It loads nothing, so it works from a file.
    #[must_use]
    pub fn to_html(&self) -> String {
        let tables = list(&self.tables, |table| format!("[{},{}]", quoted(table.function), quoted(table.name)));
        let cells = list(self.cells.iter().enumerate(), |(number, cell)| {
            let sentinel = cell.is_sentinel.then(|| quoted(cell.value.as_deref().unwrap_or("?")));
            format!("[{},{}]", quoted(&self.cell_name(number)), or_null(sentinel))
        });
        let grids = list(self.grids(), |grid| {
            let [rows, columns] = [grid.rows, grid.columns].map(|labels| list(labels, |label| quoted(&label)));
            format!("[{},{},{rows},{columns},{}]", grid.table, quoted(&grid.title), list(grid.cells, or_null))
        });
        let steps = list(&self.steps, |step| {
            let reads = list(&step.reads, |(cell, flows)| format!("[{cell},{}]", u8::from(*flows)));
            let (cell, caller, value) =
                (or_null(step.cell), or_null(step.caller), or_null(step.value.as_deref().map(quoted)));
            format!("[\"{:?}\",{cell},{caller},{},{reads},{value}]", step.action, quoted(&step.text))
        });
        format!(
            "{}<style>\n{}</style>\n<script id=\"trace\" type=\"application/json\">[{tables},{cells},{grids},{steps},{}]\
             </script>\n<script>\n{}</script>\n",
            include_str!("page.html"),
            include_str!("page.css"),
            or_null(self.notice.as_deref().map(quoted)),
            include_str!("page.js"),
        )
    }
}

fn list<T>(items: impl IntoIterator<Item = T>, json: impl Fn(T) -> String) -> String {
    format!("[{}]", items.into_iter().map(json).collect::<Vec<_>>().join(","))
}

fn or_null(value: Option<impl ToString>) -> String {
    value.map_or_else(|| "null".into(), |value| value.to_string())
}

/// A JSON string without `<`, so that it cannot end the element around it.
fn quoted(text: &str) -> String {
    let mut json = String::from('"');
    for character in text.chars() {
        match character {
            '"' | '\\' | '<' | ..' ' => json += &format!("\\u{:04x}", u32::from(character)),
            _ => json.push(character),
        }
    }
    json + "\""
}

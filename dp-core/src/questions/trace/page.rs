//! A trace as a web page. The steps travel as JSON, and the page's script puts them only into text nodes.

use super::{Step, Trace};
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

impl Trace {
    /// One self-contained page that plays the trace step by step. It loads nothing, so it works from a file.
    #[must_use]
    pub fn to_html(&self) -> String {
        let calls = list(&self.calls, |call| {
            format!("[{},{},{}]", quoted(call.function), texts(&call.arguments), optional(call.returned.as_ref()))
        });
        let tables = list(&self.tables, |table| {
            let inputs = list(&table.inputs, |input| {
                let values = list(&input.values, |(indices, value)| format!("[{},{}]", texts(indices), quoted(value)));
                format!("[{},{:?},{values}]", quoted(input.source), input.dimensions)
            });
            let (indices, clauses, modulus) = (texts(table.indices), texts(table.clauses), optional(table.modulus));
            format!("[{},{indices},{clauses},{modulus},{},{inputs}]", table.call, optional(table.bound))
        });
        let cells = list(self.cells.iter().enumerate(), |(number, cell)| {
            let sentinel = optional(cell.is_sentinel.then(|| cell.value.as_deref().unwrap_or("?")));
            format!("[{},{},{},{sentinel}]", cell.table, quoted(&self.cell_name(number)), texts(&cell.subscripts))
        });
        let grids = list(self.grids(), |grid| {
            let (rows, columns, cells) = (texts(&grid.rows), texts(&grid.columns), list(grid.cells, or_null));
            format!("[{},{},{rows},{columns},{cells},{}]", grid.table, quoted(&grid.title), grid.is_list)
        });
        let steps = list(&self.steps, |Step { action, call, cell, caller, text, reads, value, reasons, .. }| {
            let reads = list(reads, |(cell, flows)| format!("[{cell},{}]", u8::from(*flows)));
            let [cell, caller, clause] = [*cell, *caller, reasons.clause].map(or_null);
            let (text, value) = (quoted(text), optional(value.as_ref()));
            let (notes, names) = (texts(&reasons.notes), quoted(&reasons.names.0));
            format!("[\"{action:?}\",{call},{cell},{caller},{text},{reads},{value},{clause},{notes},{names}]")
        });
        format!(
            "{}<style>\n{}</style>\n<script id=\"trace\" type=\"application/json\">\
             [{calls},{tables},{cells},{grids},{steps},{}]</script>\n<script>\n{}{}</script>\n",
            include_str!("page.html"),
            include_str!("page.css"),
            optional(self.notice.as_ref()),
            include_str!("tables.js"),
            include_str!("page.js"),
        )
    }
}

fn list<T>(items: impl IntoIterator<Item = T>, json: impl Fn(T) -> String) -> String {
    format!("[{}]", items.into_iter().map(json).collect::<Vec<_>>().join(","))
}

fn texts(items: &[impl AsRef<str>]) -> String {
    list(items, |text| quoted(text.as_ref()))
}

fn optional(text: Option<impl ToString>) -> String {
    or_null(text.map(|text| quoted(&text.to_string())))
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

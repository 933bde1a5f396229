//! Where each cell is drawn, in the dry run and on the page alike.

use super::{Table, Trace};
use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

/// A grid with more blanks than this, beyond four for each cell, becomes a list.
const MOST_BLANKS: usize = 5000;

/// A table of one or two dimensions, or one slice of a table of more.
pub(super) struct Grid {
    pub table: usize,
    pub title: String,
    pub rows: Vec<String>,
    pub columns: Vec<String>,
    /// Row by row.
    pub cells: Vec<Option<usize>>,
    /// Whether it has a row for each cell, and no axes.
    pub is_list: bool,
}

/// Numbers go by value, the names among `listed` as they stand there, and any other keys after them by their text.
fn order<'l>(label: &'l str, listed: &[String]) -> (bool, Option<i128>, &'l str) {
    let number = label.parse().ok().or_else(|| Some(listed.iter().position(|name| name == label)? as i128));
    (number.is_none(), number, label)
}

impl Trace {
    pub(super) fn grids(&self) -> Vec<Grid> {
        let mut slices: BTreeMap<_, Vec<usize>> = BTreeMap::new();
        for (number, cell) in self.cells.iter().enumerate() {
            let slice = &cell.subscripts[..cell.subscripts.len().saturating_sub(2)];
            let slice: Vec<_> =
                slice.iter().zip(&self.tables[cell.table].labels).map(|(index, all)| order(index, all)).collect();
            slices.entry((cell.table, slice)).or_default().push(number);
        }
        let mut blanks = MOST_BLANKS;
        slices.into_iter().map(|((table, _), cells)| self.grid(table, &cells, &mut blanks)).collect()
    }

    fn grid(&self, table: usize, members: &[usize], spare_blanks: &mut usize) -> Grid {
        let Table { name, indices, labels, .. } = &self.tables[table];
        let subscripts = |cell: usize| &self.cells[cell].subscripts;
        let axis = |dimension: usize| {
            let touched = members.iter().map(|&cell| &subscripts(cell)[dimension]);
            let mut axis: Vec<_> =
                touched.chain(&labels[dimension]).map(|label| order(label, &labels[dimension])).collect();
            axis.sort();
            axis.dedup();
            axis
        };
        let (across, down) = (indices.len() - 1, indices.len().checked_sub(2));
        let (columns, rows) = (axis(across), down.map_or_else(|| [order("", &[])].into(), axis));
        let slice = subscripts(members[0]).iter().zip(*indices).take(down.unwrap_or(0));
        let title = slice.fold(String::from(*name), |title, (value, index)| format!("{title}[{index}={value}]"));
        let blanks = (rows.len() * columns.len()).saturating_sub(5 * members.len());
        let has_wordy_keys = down.is_none() && columns.iter().any(|label| label.0 && label.2.len() > "false".len());
        if blanks > *spare_blanks || has_wordy_keys {
            let rows = members.iter().map(|&cell| self.cell_name(cell)).collect();
            let cells = members.iter().copied().map(Some).collect();
            return Grid { table, title, rows, columns: [String::new()].into(), cells, is_list: true };
        }
        *spare_blanks -= blanks;
        let mut cells = alloc::vec![None; rows.len() * columns.len()];
        for &cell in members {
            let find = |axis: &[_], dimension: usize| {
                axis.partition_point(|at| *at < order(&subscripts(cell)[dimension], &labels[dimension]))
            };
            cells[down.map_or(0, |down| find(&rows, down)) * columns.len() + find(&columns, across)] = Some(cell);
        }
        let headings = |axis: &[(_, _, &str)], dimension: Option<usize>| {
            if *indices == [""] {
                return [String::new()].into();
            }
            let mut index = dimension.map(|dimension| format!("{}=", indices[dimension]));
            axis.iter().map(|label| index.take().unwrap_or_default() + label.2).collect()
        };
        Grid {
            table,
            title,
            rows: headings(&rows, down),
            columns: headings(&columns, Some(across)),
            cells,
            is_list: false,
        }
    }
}

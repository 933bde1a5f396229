//! Text put together without the formatting machinery, which is not `const`.

use crate::storage::domain::index_name;

/// A cell, with what it takes to name it.
#[derive(Clone, Copy)]
pub struct Cell {
    pub(super) table: &'static str,
    pub(super) cell_type: &'static str,
    pub(super) names: &'static [&'static [&'static str]],
    pub(super) coordinates: [i128; 8],
}

pub(super) struct Message {
    bytes: [u8; 1536],
    len: usize,
}

impl Message {
    pub const EMPTY: Self = Self { bytes: [0; 1536], len: 0 };

    /// Adds `text` if all of it fits.
    pub const fn text(&mut self, text: &str) -> &mut Self {
        if let Some((room, _)) = self.bytes.split_at_mut(self.len).1.split_at_mut_checked(text.len()) {
            room.copy_from_slice(text.as_bytes());
            self.len += text.len();
        }
        self
    }

    pub const fn number(&mut self, number: i128) -> &mut Self {
        self.text(if number < 0 { "-" } else { "" }).digits(number.unsigned_abs())
    }

    const fn digits(&mut self, number: u128) -> &mut Self {
        if number >= 10 {
            self.digits(number / 10);
        }
        self.text(["0", "1", "2", "3", "4", "5", "6", "7", "8", "9"][(number % 10) as usize])
    }

    pub const fn cell(&mut self, cell: Cell) -> &mut Self {
        self.text(cell.table);
        let mut dimension = 0;
        while dimension < cell.names.len() {
            match (cell.names[dimension], cell.coordinates[dimension]) {
                ([], coordinate) => self.text("[").number(coordinate).text("]"),
                (names, coordinate) => self.text("[").text(index_name(names, coordinate)).text("]"),
            };
            dimension += 1;
        }
        self
    }

    pub const fn as_str(&self) -> &str {
        match core::str::from_utf8(self.bytes.split_at(self.len).0) {
            Ok(text) => text,
            Err(_) => "",
        }
    }
}

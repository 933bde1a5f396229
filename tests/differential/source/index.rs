//! Indices, ranges and reads.

use super::spelling::Respelling;
use super::{Printer, joined};
use crate::dice::Dice;
use crate::program::*;

pub const INDICES: [&str; 3] = ["i", "j", "l"];
const SIZES: [&str; 3] = ["n", "m", "h"];
const PROBES: [&str; 3] = ["x", "y", "z"];

pub fn offset(text: &str, by: i64) -> String {
    match by {
        0 => text.into(),
        1.. => format!("{text} + {by}"),
        _ => format!("{text} - {}", -by),
    }
}

impl Printer<'_> {
    pub(super) fn index_type(&self) -> &'static str {
        if self.shape.has_signed_indices() { "i64" } else { "usize" }
    }

    pub(super) fn range(&mut self, [start, end]: [Index; 2]) -> String {
        match end.offset {
            1.. => format!("{}..={}", self.index(start), self.index(end.plus(-1))),
            _ => format!("{}..{}", self.index(start), self.index(end)),
        }
    }

    pub(super) fn input_position(&mut self, dimension: usize) -> String {
        self.position(Anchor::Own(dimension).plus(-self.shape.input_origin(dimension)))
    }

    pub(super) fn position(&mut self, index: Index) -> String {
        let position = self.index(index);
        if self.shape.has_signed_indices() { format!("({position}) as usize") } else { position }
    }

    pub(super) fn anchor(&mut self, anchor: Anchor) -> String {
        let width = self.shape.width.map_or("d".into(), |width| width.to_string());
        match anchor {
            Anchor::Zero => "0".into(),
            Anchor::Own(dimension) => INDICES[dimension].into(),
            Anchor::Size(dimension) => SIZES[dimension].into(),
            Anchor::Probe(dimension) => PROBES[dimension].into(),
            Anchor::Round => "k".into(),
            Anchor::Hop => {
                let hop = format!("w[{}]", self.input_position(0));
                if self.speller.tries_statement(Respelling::NamedSubscript) {
                    self.speller.name(None, &hop)
                } else {
                    hop
                }
            }
            Anchor::Width if self.speller.tries_statement(Respelling::NamedSubscript) => self.speller.name(None, "d"),
            Anchor::Copies => format!("k * {}", self.anchor(Anchor::Hop)),
            Anchor::Scattered(dimension, salt) => format!("({0} * 31 % 101 * {salt}) % ({0} + 1)", INDICES[dimension]),
            Anchor::Width => width,
            Anchor::WidthUpTo(dimension) if self.shape.width.is_some() => {
                format!("{}.min({width})", INDICES[dimension])
            }
            Anchor::WidthUpTo(dimension) => format!("d.min({})", INDICES[dimension]),
            Anchor::WidthBefore(dimension) => format!("{}.saturating_sub({width})", INDICES[dimension]),
            Anchor::WidthAfter(dimension) => format!("({} + {width}).min({})", INDICES[dimension], SIZES[dimension]),
        }
    }

    pub(super) fn index(&mut self, index: Index) -> String {
        let fixed = match index.anchor {
            Anchor::Zero => index.offset.to_string(),
            anchor => offset(&self.anchor(anchor), index.offset),
        };
        self.with_stride(fixed, index)
    }

    fn with_stride(&mut self, fixed: String, index: Index) -> String {
        match index.stride {
            Some((sign, stride)) => format!("{fixed} {} {}", if sign < 0 { '-' } else { '+' }, self.anchor(stride)),
            None => fixed,
        }
    }

    /// A `bool` is a constant, the index itself, or 1 less the index.
    pub(super) fn subscript(&mut self, dimension: usize, index: Index) -> String {
        match (self.shape.is_flag(dimension), index.anchor, index.stride) {
            (true, Anchor::Zero, None) => (index.offset == 1).to_string(),
            (true, Anchor::Zero, Some(_)) => format!("!{}", INDICES[dimension]),
            (false, Anchor::Own(own), _) => match self.named_index(INDICES[own]) {
                Some((name, excess)) => self.with_stride(offset(&name, index.offset - excess), index),
                None => self.index(index),
            },
            _ => self.index(index),
        }
    }

    /// Perhaps a variable, and by how much it exceeds the index.
    fn named_index(&mut self, index: &str) -> Option<(String, i64)> {
        let speller = &mut self.speller;
        if speller.tries_statement(Respelling::Chain) && speller.rng.percent(30) {
            let name = speller.name(None, index);
            // Work that doubles at each `let` must show, and yet end.
            speller.forget(Respelling::Chain);
            for _ in 0..speller.rng.one_of(&[4, 10, 18]) {
                speller.push(format!("let {name} = ({name} + {name}) / 2;"));
            }
            return Some((name, 0));
        }
        if !speller.tries_statement(Respelling::NamedSubscript) || speller.rng.bool() {
            return None;
        }
        if speller.rng.percent(75) {
            return Some((speller.name(None, &offset(index, 1)), 1));
        }
        let name = speller.fresh_name();
        speller.push(format!("let ({name}, _) = ({index} + 1, d);"));
        Some((name, 1))
    }

    pub(super) fn subscripts(&mut self, read: &Read) -> Vec<String> {
        self.dimensions.clone().into_iter().map(|each| self.subscript(each, read.subscripts[each])).collect()
    }

    pub(super) fn read(&mut self, read: &Read) -> String {
        let subscripts = self.subscripts(read);
        self.cell(read.table, subscripts)
    }

    pub(super) fn cell(&self, table: usize, subscripts: Vec<String>) -> String {
        let subscripts = subscripts.into_iter().map(|subscript| format!("[{subscript}]"));
        format!("t{table}{}{}", joined(subscripts, ""), self.hashed_key("[0]"))
    }
}

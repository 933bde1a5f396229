//! The cells that a rule reads, drawn around the cell that it defines.

use super::Explainer;
use crate::analyse::dependence::{Dependence, Interval};
use crate::diagnostics::joined;
use crate::ir::{Clause, Dimension, Direction, Kind, Node, Table, TableId};
use crate::study::wording;

/// How far a drawing goes towards a read that may lie any distance away, the last step being `..`.
const OPEN_REACH: i128 = 3;
/// A read further away than this is only listed.
const FARTHEST_DRAWN: i128 = 5;

/// A read, and the offsets that it may have in each dimension.
struct Region {
    mark: char,
    text: String,
    /// `None` for a table of another shape.
    offsets: Option<Vec<Interval>>,
}

impl Region {
    /// Its offsets, if each is bounded on at least one side and lies near enough to draw.
    fn drawable(&self) -> Option<&[Interval]> {
        let is_near = |offset: &Interval| {
            let mut ends = offset.least.into_iter().chain(offset.greatest).peekable();
            ends.peek().is_some() && ends.all(|end| end.abs() <= FARTHEST_DRAWN)
        };
        self.offsets.as_deref().filter(|offsets| offsets.iter().all(is_near))
    }
}

fn contains(offset: Interval, step: i128) -> bool {
    offset.least.is_none_or(|least| least <= step) && offset.greatest.is_none_or(|greatest| step <= greatest)
}

/// The steps that a drawing shows along one dimension, with their labels.
fn axis(index: &Dimension, offsets: impl Iterator<Item = Interval> + Clone) -> Vec<(i128, String)> {
    let ends = || offsets.clone().flat_map(|offset| offset.least.into_iter().chain(offset.greatest)).chain([0]);
    let (low, high) = (ends().min().unwrap_or(0), ends().max().unwrap_or(0));
    let below = offsets.clone().any(|offset| offset.least.is_none()).then(|| (low - 1).min(-OPEN_REACH));
    let above = offsets.clone().any(|offset| offset.greatest.is_none()).then(|| (high + 1).max(OPEN_REACH));
    let label = |step: i128| match step {
        _ if Some(step) == below || Some(step) == above => "..".into(),
        0 => index.name.to_string(),
        _ => format!("{}{step:+}", index.name),
    };
    (below.unwrap_or(low)..=above.unwrap_or(high)).map(|step| (step, label(step))).collect()
}

fn grid(table: &Table, regions: &[Region]) -> Vec<String> {
    let (dimensions, declared) = (&table.dimensions, table.declared());
    let drawn: Vec<(char, &[Interval])> =
        regions.iter().filter_map(|region| Some((region.mark, region.drawable()?))).collect();
    let moves = |&position: &usize| drawn.iter().any(|(_, offsets)| offsets[position].exactly() != Some(0));
    let moving: Vec<usize> = declared.iter().copied().filter(moves).collect();
    let (down, across) = match (&declared[..], &moving[..]) {
        _ if drawn.is_empty() => return Vec::new(),
        (&[down, across], _) | (_, &[down, across]) => (Some(down), across),
        (_, &[only]) => (None, only),
        _ => return Vec::new(),
    };
    let steps = |position: usize| axis(&dimensions[position], drawn.iter().map(move |(_, offsets)| offsets[position]));
    let (rows, columns) = (down.map_or_else(|| vec![(0, String::new())], steps), steps(across));
    let cell = |row: i128, column: i128| {
        let covers = |offsets: &[Interval]| {
            down.is_none_or(|down| contains(offsets[down], row)) && contains(offsets[across], column)
        };
        let marks = drawn.iter().filter(|(_, offsets)| covers(offsets)).map(|(mark, _)| *mark);
        let text: String = ((row, column) == (0, 0)).then_some('*').into_iter().chain(marks).collect();
        if text.is_empty() { ".".into() } else { text }
    };
    let heading = std::iter::once(String::new()).chain(columns.iter().map(|(_, label)| label.clone())).collect();
    let body = rows.iter().map(|(row, label)| {
        std::iter::once(label.clone()).chain(columns.iter().map(|(column, _)| cell(*row, *column))).collect()
    });
    let lines: Vec<Vec<String>> = std::iter::once(heading).chain(body).collect();
    let widest = |cells: &mut dyn Iterator<Item = &String>| cells.map(|cell| cell.chars().count()).max().unwrap_or(0);
    let side = widest(&mut lines.iter().map(|line| &line[0]));
    let width = widest(&mut lines.iter().flat_map(|line| &line[1..])) + 2;
    let join = |line: &Vec<String>| {
        line[1..].iter().fold(format!("{:side$} ", line[0]), |text, cell| text + &format!("{cell:^width$}"))
    };
    lines.iter().map(join).chain([String::new()]).collect()
}

/// Where a read lies along one dimension, if that is not obvious from how it is written.
fn whereabouts(index: &Dimension, offset: Interval) -> Option<String> {
    let name = &index.name;
    Some(match (offset.least, offset.greatest) {
        _ if offset.exactly().is_some() => return None,
        (Some(least), Some(greatest)) => format!("{name}{least:+} to {name}{greatest:+}"),
        (None, Some(0)) => format!("this or a smaller {name}"),
        (Some(0), None) => format!("this or a larger {name}"),
        (None, Some(..0)) => format!("a smaller {name}"),
        (Some(1..), None) => format!("a larger {name}"),
        _ => format!("any {name}"),
    })
}

impl Explainer<'_> {
    /// The drawing of a clause's reads with its key, or nothing if it reads no table.
    pub(super) fn dependences(self, id: TableId, clause: &Clause) -> Vec<String> {
        let table = &self.function[id];
        let (mut regions, mut key): (Vec<Region>, Vec<String>) = (Vec::new(), Vec::new());
        for node in clause.nodes().flat_map(Node::descendants) {
            let Kind::Read(read) = &node.kind else { continue };
            let text = wording::written(self.source, node);
            let dependence = self.reads.iter().find(|dependence| dependence.read.id == read.id);
            let (offsets, is_guess) = dependence.and_then(|dependence| self.offsets(dependence)).unzip();
            if regions.iter().any(|region| region.text == text && region.offsets == offsets) {
                continue;
            }
            let places = table.dimensions.iter().zip(offsets.iter().flatten());
            let remark = match joined(places.filter_map(|(index, offset)| whereabouts(index, *offset))) {
                _ if self.plan.group_of(id).is_some_and(|group| !group.tables.contains(&read.table)) => {
                    " lies in a table that is finished first".into()
                }
                places if places.is_empty() => places,
                _ if offsets.iter().flatten().all(|offset| *offset == Interval::default()) => {
                    " may lie anywhere".into()
                }
                places => format!(" {} at {places}", if is_guess == Some(true) { "probably lies" } else { "lies" }),
            };
            let mark = ('A'..='Z').nth(regions.len()).unwrap_or('?');
            key.push(format!("{mark}  {text}{remark}"));
            regions.push(Region { mark, text, offsets });
        }
        let grid = grid(table, &regions);
        let own = (!grid.is_empty()).then(|| format!("*  {}", table.own_cell()));
        grid.into_iter().chain(own).chain(key).collect()
    }

    /// The offsets of a read from a table with the same indices, and whether they rest on a guess about the data.
    fn offsets(self, read: &Dependence) -> Option<(Vec<Interval>, bool)> {
        let names = |table: TableId| self.function[table].dimensions.iter().map(|dimension| &dimension.name);
        let is_together = self.plan.group_of(read.reader).is_some_and(|group| group.tables.contains(&read.target()));
        if !is_together || !names(read.reader).eq(names(read.target())) {
            return None;
        }
        let mut is_guess = false;
        let offsets = (0..read.read.subscripts.len()).map(|position| {
            let offset = read.offset(position, position);
            let guess = offset.suggests.filter(|_| offset.known == Interval::default());
            is_guess |= guess.is_some();
            match guess {
                Some(Direction::Up) => Interval { least: None, greatest: Some(0) },
                Some(Direction::Down) => Interval { least: Some(0), greatest: None },
                None => offset.known,
            }
        });
        let offsets = offsets.collect();
        Some((offsets, is_guess))
    }
}

//! Brings the frames and the streams of a block's inputs into lines. What all inputs share is evaluated for one, and
//! stays for the next block.

use super::frame::{self, Frame};
use super::lines::{Lines, SQUARE, extremes, gather, transpose};
use super::shape::{LANES, Place, Shape, Varies};
use super::source::{Area, Waiting};
use crate::fault::{collected, with_capacity};
use crate::fills::instruction_set::HasVectors;
use crate::fills::wavefront::{Span, joined, span_of};
use crate::simd::vector::GATHERED;
use crate::simd::{Lane, Lanes};
use alloc::vec::Vec;

/// The keys of a lookup must lie below this.
const KEYS: usize = 256;
/// With more values to stage for each input, the wavefront is as fast.
const MOST_STAGED: usize = 1 << 14;

/// The inputs of a block.
pub struct Block<'a> {
    pub shape: &'a Shape,
    /// At most [`LANES`].
    pub inputs: &'a [&'a Waiting<'a>],
    /// The fewest and the most rows and columns.
    pub least: [usize; 2],
    pub lens: [usize; 2],
    /// If the inputs have equal marks and origins: a number that changes when those do, and the lane of an input that
    /// has the most rows and the most columns.
    pub likeness: Option<(usize, usize)>,
}

/// The frame or a stream.
pub struct Staged<L> {
    pub lines: Lines<L>,
    /// The rows and columns that it is laid out for.
    pub lens: [usize; 2],
    /// For a stream that varies by cell, the lines of each row, and if that is by keys, which of them each column takes.
    pub pitch: usize,
    pub kinds: Vec<u16>,
    pub span: Span,
    /// Set if it holds the values of all inputs of this likeness.
    likeness: Option<usize>,
    lookups: Lookups<L>,
}

/// For inputs of one likeness and with the same keys for their columns, the values for each key of a row.
struct Lookups<L> {
    likeness: Option<usize>,
    column_keys: Vec<i16>,
    /// A column of each kind.
    columns: Vec<usize>,
    is_known: [bool; KEYS],
    values: Lines<L>,
    seen: [L; 2],
    keys: Lines<i16>,
    /// For each row and input, where the values of its key start.
    starts: Lines<i32>,
}

impl<L: Lane> Default for Staged<L> {
    fn default() -> Self {
        let (lines, kinds, likeness, column_keys, columns, values, keys, starts) = Default::default();
        let lookups = Lookups {
            likeness,
            column_keys,
            columns,
            is_known: [false; KEYS],
            values,
            seen: [L::ZERO; 2],
            keys,
            starts,
        };
        Self { lines, lens: [0; 2], pitch: 0, kinds, span: Span::ZERO, likeness, lookups }
    }
}

impl Block<'_> {
    /// Gives each input's cells in the interior from `skipped` on: `lens[0]` runs of `lens[1]` cells along `axis`.
    #[inline(always)]
    fn areas(&self, skipped: [usize; 2], axis: usize) -> impl Fn(&Waiting, [usize; 2]) -> Area + use<> {
        let shape = self.shape;
        let first = shape.coordinates([0; 2], [0, 1].map(|axis| (shape.margins[axis] + skipped[axis]) as i64));
        let (steps, pitch) = ([shape.step(1 - axis), shape.step(axis)], shape.interior(self.lens)[1]);
        move |Waiting { place: Place { origin, .. }, .. }, lens| Area {
            first: [first[0] + i64::from(origin[0]), first[1] + i64::from(origin[1])],
            steps,
            lens,
            pitch,
        }
    }
}

impl<L: HasVectors> Staged<L> {
    #[inline]
    fn serves(&self, block: &Block) -> bool {
        block.likeness.is_some_and(|(likeness, _)| self.likeness == Some(likeness))
            && self.lens[0] >= block.lens[0]
            && self.lens[1] >= block.lens[1]
    }

    #[inline]
    pub fn stage_frame(&mut self, block: &Block, scratch: &mut Lines<L>) -> Option<()> {
        if self.serves(block) {
            return Some(());
        }
        self.stage(block, scratch, frame::len(block.shape, block.lens), block.shape.infinity, |waiting, values| {
            let mut frame = Frame::new(&waiting.place, block.lens[1], L::erase(values));
            (waiting.input.frame)(&mut frame).map(|()| frame.is_shared())
        })
    }

    #[inline]
    pub fn stage_stream(&mut self, block: &Block, scratch: &mut Lines<L>, number: usize) -> Option<()> {
        let (shape, usage) = (block.shape, block.shape.streams[number]);
        if self.serves(block) || usage.varies == Varies::ByKeys && self.look_up(block, number).is_some() {
            return Some(());
        }
        let runs = |lens| match (usage.varies, shape.interior(lens)) {
            (Varies::Never, _) => [1, 1],
            (Varies::ByRow, [len, _]) | (Varies::ByColumn, [_, len]) => [1, len],
            (Varies::ByCell | Varies::ByKeys, lens) => lens,
        };
        let ([count, len], axis) = (runs(block.lens), usize::from(usage.varies != Varies::ByRow));
        (count * len <= MOST_STAGED).then_some(())?;
        self.pitch = len;
        if usage.varies == Varies::ByKeys {
            self.lookups.likeness = None;
            self.kinds.clear();
            self.kinds.try_reserve(len).ok()?;
            self.kinds.extend(0..len as u16);
        }
        let (area, infinity) = (block.areas([0; 2], axis), if usage.may_be_infinite { shape.infinity } else { 0 });
        let (is_even, first) =
            (block.least == block.lens && block.likeness.is_some(), area(block.inputs[0], [count, len]));
        self.stage(block, scratch, count * len, infinity, |waiting, values| {
            let area = if is_even { &first } else { &area(waiting, runs(waiting.place.lens)) };
            let is_shared = (waiting.input.streams)(number, None, area, L::erase(values))?;
            Some(is_shared && usage.varies != Varies::ByKeys)
        })
    }

    /// Makes `len` lines of the values that `stage` gives each input. That tells whether like inputs share them.
    fn stage(
        &mut self,
        block: &Block,
        scratch: &mut Lines<L>,
        len: usize,
        infinity: i8,
        stage: impl Fn(&Waiting, &mut [L]) -> Option<bool>,
    ) -> Option<()> {
        (self.lens, self.likeness) = (block.lens, None);
        let (padded, first) = (len.next_multiple_of(SQUARE), block.likeness.map_or(0, |(_, largest)| largest));
        let (lines, scratch) = (self.lines.with_room(padded)?, scratch.with_room(padded)?);
        let is_shared = stage(block.inputs[first], &mut scratch[first * padded..][..len])? && block.likeness.is_some();
        if is_shared {
            lines
                .chunks_exact_mut(LANES)
                .zip(&scratch[first * padded..][..len])
                .for_each(|(line, &value)| line.fill(value));
        } else {
            let is_padded = block.least != block.lens;
            if is_padded {
                scratch.fill(L::ZERO);
            }
            let mut runs = [&[][..]; LANES];
            for (lane, (waiting, values)) in
                block.inputs.iter().zip(scratch.chunks_exact_mut(padded.max(1))).enumerate()
            {
                if is_padded || lane != first {
                    stage(waiting, &mut values[..len])?;
                }
                runs[lane] = values;
            }
            let first = runs[0];
            runs[block.inputs.len()..].fill(first);
            transpose(&runs, lines);
        }
        self.span = span_of(extremes(&mut lines[..len * LANES], infinity))?;
        self.likeness = block.likeness.map(|(likeness, _)| likeness).filter(|_| is_shared);
        Some(())
    }

    /// Where the inputs agree in the keys of their columns, makes a line for each row and each distinct such key.
    fn look_up(&mut self, block: &Block, number: usize) -> Option<()> {
        let ((likeness, _), [rows, columns]) = (block.likeness?, block.shape.interior(block.lens));
        let Self { lookups: Lookups { keys, starts, column_keys, is_known, values, seen, .. }, kinds, .. } = self;
        let stage_keys = |axis: usize, waiting: &Waiting, keys: &mut [i16]| {
            let len = block.shape.interior(waiting.place.lens)[axis];
            let area = block.areas([0; 2], axis)(waiting, [1, len]);
            (waiting.input.streams)(number, Some(axis), &area, Lanes::I16(keys)).map(|are_common| (len, are_common))
        };
        let keys = keys.with_room(rows.max(columns))?;
        (block.least[1] == block.lens[1]).then_some(())?;
        for (lane, waiting) in block.inputs.iter().enumerate() {
            let (_, are_common) = stage_keys(1, waiting, keys)?;
            if self.lookups.likeness != Some(likeness) || keys[..columns] != column_keys[..] {
                self.lookups.likeness = None;
                (lane == 0).then_some(())?;
                sort_columns(&keys[..columns], column_keys, kinds, &mut self.lookups.columns)?;
                (self.lookups.likeness, *is_known, *seen) = (Some(likeness), [false; KEYS], [L::ZERO; 2]);
            }
            if are_common {
                break;
            }
        }
        let (firsts, pitch) = (&self.lookups.columns, self.lookups.columns.len().next_multiple_of(GATHERED));
        let (values, starts) = (values.with_room(KEYS * pitch / LANES)?, starts.with_room(rows)?);
        // A lane that has no such row takes the values of key 0, which are 0 unless they have been seen.
        starts.fill(0);
        if !is_known[0] {
            values[..pitch].fill(L::ZERO);
        }
        for (lane, waiting) in block.inputs.iter().enumerate() {
            let (len, _) = stage_keys(0, waiting, keys)?;
            for (row, (&key, starts)) in keys[..len].iter().zip(starts.as_chunks_mut::<LANES>().0).enumerate() {
                let (key, is_known) = (key as usize, is_known.get_mut(key as usize)?);
                starts[lane % LANES] = (key * pitch) as i32;
                if *is_known {
                    continue;
                }
                for (value, &column) in values[key * pitch..].chunks_mut(1).zip(firsts) {
                    let area = block.areas([row, column], 1)(waiting, [1, 1]);
                    (waiting.input.streams)(number, None, &area, L::erase(value))?;
                    *seen = joined(*seen, [value[0]; 2]);
                }
                *is_known = true;
            }
        }
        (self.likeness, self.pitch, self.span) = (None, pitch, span_of(*seen)?);
        gather(values, starts, pitch, self.lines.with_room(rows * pitch)?);
        Some(())
    }
}

/// Copies `keys`, gives columns with equal keys one kind, and lists the first column of each.
fn sort_columns(keys: &[i16], copy: &mut Vec<i16>, kinds: &mut Vec<u16>, firsts: &mut Vec<usize>) -> Option<()> {
    (*copy, *kinds, *firsts) = (collected(keys.iter().copied())?, with_capacity(keys.len())?, with_capacity(KEYS)?);
    for (column, &key) in keys.iter().enumerate() {
        (0..KEYS as i16).contains(&key).then_some(())?;
        let kind = firsts.iter().position(|&first| keys[first] == key).unwrap_or(firsts.len());
        firsts.extend((kind == firsts.len()).then_some(column));
        kinds.push(kind as u16);
    }
    Some(())
}

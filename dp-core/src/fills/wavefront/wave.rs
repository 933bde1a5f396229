//! What the wavefront knows while it works in one lane type.

use super::Job;
use super::arena::{Arena, BATCH, Feed, RAMP, TILE};
use super::profile::Profile;
use super::proof::{Proof, Span};
use super::stream::{CellRange, Shortcut, Stream, Varies};
use super::tables::SharedEdges;
use crate::fault::{collected, with_capacity};
use crate::simd::{Entry, Lane, Routines};
use alloc::vec::Vec;
use core::ops::Range;

/// The first of a strip's least or greatest cells so far, with its coordinates.
pub type Leader<L> = Option<(L, [i128; 2])>;

/// How one lane type goes over a job: what all threads that fill it share.
pub struct Setup<'a, L> {
    pub job: &'a Job<'a>,
    pub routines: Routines<L>,
    pub feeds: Vec<Feed>,
    /// For each stream.
    pub profiles: Vec<Option<Profile<'a, L>>>,
    pub first_row: usize,
}

/// The rows of a strip. The next one starts at `next`, and repeats some of them where the rest would not come to
/// whole vectors.
#[derive(Clone, Copy)]
pub struct Strip {
    pub row: usize,
    pub lanes: usize,
    pub next: usize,
}

impl<'a, L: Lane> Setup<'a, L> {
    /// Takes the first of `routines` whose vectors the rows can fill.
    pub fn new(job: &'a Job, streams: &[Stream], routines: [Option<Routines<L>>; 2], first_row: usize) -> Option<Self> {
        let rows = first_row..job.rows.end;
        let routines =
            routines.into_iter().flatten().find(|routines| routines.width * routines.stack.rows <= rows.len())?;
        let (mut profiles, mut feeds) = (with_capacity(streams.len())?, with_capacity(streams.len())?);
        for stream in streams {
            let profile = job.band.is_none().then(|| Profile::new(job, stream, &routines, rows.clone())).flatten();
            feeds.push(if profile.is_some() { Feed::Profile } else { feed::<L>(job, stream) });
            profiles.push(profile);
        }
        // Tiles and profiles hold whole rows, where the user's Rust may only be safe inside the band.
        (job.band.is_none() || !feeds.contains(&Feed::Tiles)).then_some(Self {
            job,
            routines,
            feeds,
            profiles,
            first_row,
        })
    }

    pub fn arena(&self, most_rows: usize) -> Option<Arena> {
        Arena::new(self.job, &self.feeds, [self.routines.width, size_of::<L>()], self.routines.stack, most_rows)
    }

    /// The strip from `row` on, of at most so many lanes.
    pub fn strip(&self, row: usize, lanes: usize) -> Option<Strip> {
        let (width, stack) = (self.routines.width, self.routines.stack.rows);
        let left = self.job.rows.end - row;
        let lanes = lanes.min(left / (width * stack) * width);
        let repeated = left.next_multiple_of(width * stack) - left;
        (lanes > 0).then(|| Strip { row, lanes, next: row + lanes * stack - repeated })
    }
}

/// The interior of one row of a 2-D input.
pub struct InputRow<'a, L> {
    /// Empty unless it is a slice of the lanes' own type.
    pub values: &'a [L],
    /// Empty unless it is a slice of the user's.
    pub addresses: Range<usize>,
}

/// How a stream without a profile will reach the kernel.
fn feed<L: Lane>(job: &Job, stream: &Stream) -> Feed {
    let first_cell = || job.cells(job.rows.start, job.columns.start..job.columns.start + 1);
    match (stream.varies, stream.shortcut) {
        (Varies::Never, _) => Feed::Uniform,
        (Varies::ByRow, _) => Feed::Rows,
        (Varies::ByColumn, _) => Feed::Columns,
        // Only trying it tells whether its sequences are slices.
        (_, Shortcut::Diagonals(source)) if source.stage(&[first_cell()], L::erase(&mut [L::ZERO]), 0).is_some() => {
            Feed::Diagonals
        }
        (Varies::ByCell, _) => Feed::Tiles,
    }
}

/// One thread's state as it fills strips.
///
/// A method that gives `None` has met a value that the lanes cannot be proved to hold, or a fault.
pub(super) struct Wave<'a, L> {
    pub setup: &'a Setup<'a, L>,
    pub job: &'a Job<'a>,
    pub routines: Routines<L>,
    pub edges: &'a dyn SharedEdges,
    pub streams: &'a [Stream<'a>],
    pub lanes: &'a mut [L],
    pub arena: Arena,
    pub uniforms: Vec<L>,
    /// Floats and residues need none.
    pub proof: Option<Proof>,
    /// The first step whose cells the proof has not seen, and whether it has proved those after it ahead.
    pub unmeasured: usize,
    pub is_proved_ahead: bool,
    /// For each table, the extremes of the last pass and of the strip so far.
    pub seen: Vec<[L; 2]>,
    pub folded: Vec<[L; 2]>,
    pub leaders: Vec<[Leader<L>; 2]>,
    pub strip: Strip,
    pub ranges: Vec<CellRange>,
    pub entries: Vec<Entry>,
    /// For each input in tiles, each level of the stacks and each lane, where the row's interior lies in memory.
    pub input_rows: Vec<InputRow<'a, L>>,
    /// The same for each profile.
    pub starts: Vec<i32>,
    pub upcoming: Vec<Range<usize>>,
}

impl<'a, L: Lane> Wave<'a, L> {
    pub fn new(
        setup: &'a Setup<L>,
        arena: Arena,
        lanes: &'a mut [L],
        edges: &'a dyn SharedEdges,
        streams: &'a [Stream],
    ) -> Option<Self> {
        let (job, row, lane) = (setup.job, setup.first_row, Span::of_lane::<L>());
        let allowed = [job.limits.cells, job.limits.intermediates].map(|limit| limit.intersection(lane));
        let proof = match L::INTEGER && job.limits.modulus.is_none() {
            true => Some(Proof::new(job.computed_cells, [job.shape.kernel_neighbours, streams.len()], allowed, TILE)?),
            false => None,
        };
        let [tiled_rows, profiled_rows] = [Feed::Tiles, Feed::Profile]
            .map(|wanted| setup.feeds.iter().filter(|&&feed| feed == wanted).count() * arena.lanes * arena.stack);
        let extremes = || collected((0..job.tables).map(|_| [L::ZERO; 2]));
        let entries = with_capacity(RAMP * arena.outputs.len() * arena.beside)?;
        let mut wave = Self {
            setup,
            job,
            routines: setup.routines,
            edges,
            streams,
            lanes,
            arena,
            uniforms: with_capacity(streams.len() + 1)?,
            proof,
            unmeasured: 0,
            is_proved_ahead: false,
            seen: extremes()?,
            folded: extremes()?,
            leaders: collected((0..job.tables).map(|_| [None; 2]))?,
            strip: Strip { row, lanes: 0, next: row },
            entries,
            ranges: with_capacity(BATCH.max(setup.routines.width))?,
            input_rows: with_capacity(tiled_rows)?,
            starts: with_capacity(profiled_rows)?,
            upcoming: with_capacity(tiled_rows)?,
        };
        wave.stage_fixed_inputs()?;
        if let Some(modulus) = job.limits.modulus {
            lane.holds(Span { least: 0, greatest: modulus }).then_some(())?;
            wave.uniforms.push(L::from_whole(modulus as i64));
        }
        Some(wave)
    }

    /// The whole vectors that hold the interior of some steps.
    #[inline]
    pub fn vectors(&self, steps: Range<usize>) -> Range<usize> {
        let (start, end, spare) =
            (self.interior(steps.start).start, self.interior(steps.end - 1).end, self.routines.width - 1);
        if start < end { start & !spare..(end + spare) & !spare } else { 0..0 }
    }

    #[inline]
    pub fn interior(&self, step: usize) -> Range<usize> {
        match self.job.band {
            Some(band) => band.interior(step),
            None => self.arena.lanes_at(step, &self.job.columns, self.strip.lanes),
        }
    }
}

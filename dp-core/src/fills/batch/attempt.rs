//! Fills a block in one type of lane, and proves as the wavefront does that nothing wrapped.

use super::lines::{Line, Lines};
use super::shape::{LANES, Shaped};
use super::staging::{Block, Staged};
use super::sweep::{Part, Sweep};
use crate::fault::collected;
use crate::fills::instruction_set::{HasVectors, vectorised};
use crate::fills::wavefront::{Limits, Proof, Span, computed_cells, span_of};
use crate::simd::Kernel;
use alloc::vec::Vec;
use core::cell::Cell;
use core::marker::PhantomData;

/// What a batch keeps from block to block, for one type of lane.
pub struct Buffers<L> {
    pub cells: Lines<L>,
    pub results: Lines<L>,
    scratch: Lines<L>,
    /// The frame, then the streams.
    staged: Vec<Staged<L>>,
    proof: Option<Proof>,
    /// How many blocks in a row it has failed.
    failures: u32,
}

impl<L> Default for Buffers<L> {
    fn default() -> Self {
        let (cells, results, scratch, staged) = Default::default();
        Self { cells, results, scratch, staged, proof: None, failures: 0 }
    }
}

impl<L: HasVectors> Buffers<L> {
    /// Whether the block has been filled. A type that keeps failing is tried more and more seldom.
    pub fn attempt<K, const INPUTS: usize, const UNIFORMS: usize, const TABLES: usize>(
        &mut self,
        block: &Block,
        limits: &Limits,
    ) -> bool
    where
        K: Kernel<INPUTS, UNIFORMS, TABLES> + Shaped,
    {
        let is_due = self.failures < 2 || self.failures.is_power_of_two();
        let is_filled = is_due && self.fill::<K, INPUTS, UNIFORMS, TABLES>(block, limits).is_some();
        self.failures = if is_filled { 0 } else { self.failures.wrapping_add(1) };
        is_filled
    }

    #[inline(never)]
    fn fill<K, const INPUTS: usize, const UNIFORMS: usize, const TABLES: usize>(
        &mut self,
        block: &Block,
        limits: &Limits,
    ) -> Option<()>
    where
        K: Kernel<INPUTS, UNIFORMS, TABLES> + Shaped,
    {
        let (shape, lane) = (K::SHAPE, Span::of_lane::<L>());
        self.stage(block, limits)?;
        let modulus = limits.modulus.unwrap_or(0);
        (!L::INTEGER || lane.holds(Span { least: 0, greatest: modulus })).then_some(())?;
        let modulus: Line<L> = core::array::from_fn(|_| Cell::new(L::from_whole(modulus as i64)));

        // No cell lies more steps from the frame. Proofs start at a round number, so that one serves many blocks.
        let steps = (block.lens[0] + block.lens[1]).next_multiple_of(LANES);
        let needs_proof = L::INTEGER && limits.modulus.is_none();
        let mut measures = needs_proof && !self.is_proved_ahead(steps);
        if measures {
            let allowed = [limits.cells, limits.intermediates].map(|limit| limit.intersection(lane));
            let counts = [shape.neighbours.len(), shape.streams.len()];
            self.proof = Some(Proof::new(computed_cells::<K, INPUTS, UNIFORMS, TABLES>, counts, allowed, steps)?);
            self.show_inputs()?;
            measures = !self.is_proved_ahead(steps);
        }

        let [rows, columns] = [0, 1].map(|axis| shape.outside[axis] + block.lens[axis]);
        self.cells.with_room(shape.ring.unwrap_or(rows) * TABLES * columns)?;
        self.results.with_room(3 * TABLES)?;
        let (frame, streams) = self.staged.split_first_mut()?;
        let frame = Part { pitch: frame.lens[1], lines: frame.lines.lines(), kinds: &[] };
        let mut streams =
            streams.iter_mut().map(|it| Part { lines: it.lines.lines(), pitch: it.pitch, kinds: &it.kinds });
        let none = Part { lines: &[], pitch: 0, kinds: &[] };
        let inputs =
            core::array::from_fn(
                |input| if input < shape.neighbours.len() { none } else { streams.next().unwrap_or(none) },
            );
        let uniforms = core::array::from_fn(|_| streams.next().map_or(&modulus, |stream| &stream.lines[0]));
        let (cells, results, kernel) = (self.cells.lines(), self.results.lines(), PhantomData);
        let sweep = Sweep::<L, K, INPUTS, UNIFORMS, TABLES> {
            block,
            frame,
            inputs,
            uniforms,
            cells,
            results,
            measures,
            kernel,
        };
        let seen = span_of(vectorised(sweep));
        if let Some(mut proof) = self.proof.take_if(|_| measures) {
            proof.see_cells(seen?)?;
            proof.check()?;
        }
        seen.map(drop)
    }

    fn stage(&mut self, block: &Block, limits: &Limits) -> Option<()> {
        if self.staged.is_empty() {
            self.staged = collected((0..=block.shape.streams.len()).map(|_| Staged::default()))?;
        }
        self.staged[0].stage_frame(block, &mut self.scratch)?;
        for (number, (stream, usage)) in self.staged[1..].iter_mut().zip(block.shape.streams).enumerate() {
            stream.stage_stream(block, &mut self.scratch, number)?;
            (!usage.is_operand || limits.cells.holds(stream.span)).then_some(())?;
        }
        Some(())
    }

    fn show_inputs(&mut self) -> Option<&mut Proof> {
        let proof = self.proof.as_mut()?;
        self.staged[1..].iter().enumerate().for_each(|(number, stream)| proof.see_input(number, stream.span));
        proof.see_cells(self.staged[0].span).map(|()| proof)
    }

    fn is_proved_ahead(&mut self, steps: usize) -> bool {
        self.show_inputs().and_then(|proof| proof.steps_ahead(1)).is_some_and(|proved| proved >= steps)
    }
}

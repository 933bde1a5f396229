//! The edges that need no storage of their own.
//!
//! In a grid, each cell's readers lie at the same few *strides* from it, and a reader such as `g[i][j] + min(..)` treats
//! all that it reads alike. Such an edge is one bit of its source, and its target keeps the site.

use super::cells::NodeId;
use crate::fault::Outcome;
use crate::storage::Call;
use alloc::vec::Vec;

type Bits = u16;

pub(super) struct Strides<S> {
    /// How far a target lies after its source, wrapping, with the bit that stands for it. The furthest comes first.
    known: Vec<(u32, Bits)>,
    /// By source. Empty until the first edge, and for good if there is no room.
    bits: Vec<Bits>,
    /// By target.
    sites: Vec<S>,
    /// How many cells there are to make room for; 0 once that was tried.
    awaited: usize,
}

impl<S: Clone> Strides<S> {
    pub fn new(cells: usize) -> Self {
        Self { known: Vec::new(), bits: Vec::new(), sites: Vec::new(), awaited: cells }
    }

    /// Keeps an edge if it can. `site` must be the same for all of one target.
    #[inline(always)]
    pub fn keep(&mut self, call: &Call, source: NodeId, target: NodeId, site: &S) -> Outcome<bool> {
        let stride = target.wrapping_sub(source);
        let bit = match self.known.iter().find(|known| known.0 == stride) {
            Some(&(_, bit)) => bit,
            None if self.known.len() == Bits::BITS as usize => return Ok(false),
            None => self.learn(call, stride, site.clone())?,
        };
        let Some(bits) = self.bits.get_mut(source as usize) else { return Ok(false) };
        *bits |= bit;
        self.sites[target as usize] = site.clone();
        Ok(true)
    }

    #[cold]
    fn learn(&mut self, call: &Call, stride: u32, placeholder: S) -> Outcome<Bits> {
        let cells = core::mem::take(&mut self.awaited);
        if cells > 0 && call.grant(cells.saturating_mul(size_of::<Bits>() + size_of::<S>())) {
            self.bits = call.filled(cells, || 0)?;
            self.sites = call.filled(cells, || placeholder.clone())?;
        }
        let bit = 1 << self.known.len();
        let place = self.known.partition_point(|known| known.0.cast_signed() > stride.cast_signed());
        call.push(&mut self.known, (stride, bit))?;
        self.known[place..].rotate_right(1);
        Ok(bit)
    }

    /// Visits the targets of a node, the last first.
    #[inline(always)]
    pub fn each(&self, source: NodeId, mut visit: impl FnMut(NodeId, &S) -> Outcome<()>) -> Outcome<()> {
        let Some(&bits @ 1..) = self.bits.get(source as usize) else { return Ok(()) };
        for &(stride, bit) in &self.known {
            if bits & bit != 0 {
                let target = source.wrapping_add(stride);
                visit(target, &self.sites[target as usize])?;
            }
        }
        Ok(())
    }

    pub fn release(&mut self, call: &Call) {
        call.release(&mut self.known);
        call.release(&mut self.bits);
        call.release(&mut self.sites);
    }
}

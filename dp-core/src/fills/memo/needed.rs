//! The cells that a sweep has found to be needed.

use alloc::vec::Vec;

pub const WORD: usize = u64::BITS as usize;

#[derive(Default)]
pub(super) struct Needed {
    /// By slot.
    pub bits: Vec<u64>,
    pub reads: usize,
}

impl Needed {
    #[inline(always)]
    pub fn add(&mut self, slot: usize) {
        self.bits[slot / WORD] |= 1 << (slot % WORD);
        self.reads += 1;
    }

    /// The numbers of the words, rising or falling.
    pub fn words(&self, rise: bool) -> impl Iterator<Item = usize> + use<> {
        let count = self.bits.len();
        (0..count).map(move |word| if rise { word } else { count - 1 - word })
    }
}

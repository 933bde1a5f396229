//! Numbers distinct keys in the order that they are met, within the call's memory budget.
//!
//! A large table waits for memory, and a recurrence mostly reads keys near those that it has just read. So a key's first
//! bucket lies beside that of the key whose last integer is one less. Only the steps from there come from a seeded hash,
//! which keeps the search short however many keys start at one bucket.

use crate::fault::Outcome;
use crate::storage::call::Call;
use alloc::vec::Vec;
use core::hash::{BuildHasher, Hash, Hasher};
use foldhash::fast::RandomState;

const EMPTY: u32 = 0;
const FEWEST_BUCKETS: usize = 16;
/// 2^64 over the golden ratio, whose multiples lie far apart.
const SCATTER: u64 = 0x9e37_79b9_7f4a_7c15;

/// Keys, each with a value.
pub struct Interner<K, V> {
    pub(crate) entries: Vec<(K, V)>,
    /// A power of two of them, at most half in use. The bits that count the buckets hold one more than a key's number,
    /// and the others hold those of its hash.
    buckets: Vec<u32>,
    hasher: RandomState,
    /// The bytes charged for the heap that the keys own.
    owned: usize,
}

impl<K, V> Default for Interner<K, V> {
    fn default() -> Self {
        Self { entries: Vec::new(), buckets: Vec::new(), hasher: RandomState::default(), owned: 0 }
    }
}

impl<K: Hash + Eq, V> Interner<K, V> {
    #[inline(always)]
    fn search(&self, key: &K) -> Result<usize, Probe> {
        let (mut probe, mask) = (self.probe(key), self.buckets.len().wrapping_sub(1));
        while let Some(&bucket) = self.buckets.get(probe.place & mask)
            && bucket != EMPTY
        {
            let number = (bucket as usize & mask) - 1;
            if (bucket ^ probe.hash) as usize <= mask && self.entries[number].0 == *key {
                return Ok(number);
            }
            probe.step();
        }
        Err(probe)
    }

    pub(crate) fn get(&self, key: &K) -> Option<&V> {
        self.search(key).ok().map(|number| &self.entries[number].1)
    }

    /// The number of `key`. A new key gets the value `fresh`.
    #[inline]
    pub(crate) fn intern(&mut self, call: &Call, key: K, fresh: V) -> Outcome<usize> {
        let mut probe = match self.search(&key) {
            Ok(number) => return Ok(number),
            Err(probe) => probe,
        };
        let (number, owned) = (self.entries.len(), heap_of(&key));
        if owned > 0 {
            call.charge(owned)?;
            self.owned += owned;
        }
        if number >= self.buckets.len() / 2 {
            self.grow(call)?;
            probe = self.probe(&key);
        }
        call.push(&mut self.entries, (key, fresh))?;
        probe.occupy(&mut self.buckets, number);
        Ok(number)
    }

    #[inline(always)]
    fn probe(&self, key: &K) -> Probe {
        let mut hasher = Placing { seeded: self.hasher.build_hasher(), place: Some(0) };
        key.hash(&mut hasher);
        let hash = hasher.finish();
        Probe { place: hasher.place.unwrap_or(hash) as usize, hash: (hash.wrapping_mul(SCATTER) >> 32) as u32 }
    }

    #[cold]
    fn grow(&mut self, call: &Call) -> Outcome<()> {
        let len = (self.buckets.len() * 2).max(FEWEST_BUCKETS);
        u32::try_from(len - 1).map_err(|_| call.over_limit())?;
        call.reserve(&mut self.buckets, len)?;
        self.buckets.clear();
        self.buckets.resize(len, EMPTY);
        for (number, (key, _)) in self.entries.iter().enumerate() {
            self.probe(key).occupy(&mut self.buckets, number);
        }
        Ok(())
    }

    pub(crate) fn bytes(&self) -> usize {
        size_of_val(&self.entries[..]) + size_of_val(&self.buckets[..])
    }

    /// Frees everything and gives the charge back.
    pub fn release(&mut self, call: &Call) {
        call.release(&mut self.entries);
        call.release(&mut self.buckets);
        call.refund(core::mem::take(&mut self.owned));
    }
}

/// About the heap that a key owns. No trait tells that, but a key with a destructor shows its contents to a hasher.
#[inline(always)]
fn heap_of<K: Hash>(key: &K) -> usize {
    let mut bytes = ByteCount(0);
    if core::mem::needs_drop::<K>() {
        key.hash(&mut bytes);
    }
    bytes.0
}

struct ByteCount(usize);

impl Hasher for ByteCount {
    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        self.0 += bytes.len();
    }

    fn finish(&self) -> u64 {
        self.0 as u64
    }
}

/// The search for one key.
struct Probe {
    place: usize,
    hash: u32,
}

impl Probe {
    /// An odd step reaches every bucket.
    #[inline(always)]
    fn step(&mut self) {
        self.place = self.place.wrapping_add(self.hash as usize | 1);
    }

    /// Gives the next empty bucket to the key with this number.
    #[inline]
    fn occupy(mut self, buckets: &mut [u32], number: usize) {
        let mask = buckets.len() - 1;
        while buckets[self.place & mask] != EMPTY {
            self.step();
        }
        buckets[self.place & mask] = (self.hash as usize & !mask | (number + 1)) as u32;
    }
}

/// Hashes a key, and finds its first bucket if it is made of integers.
struct Placing<H> {
    seeded: H,
    place: Option<u64>,
}

macro_rules! integers {
    ($($write:ident $integer:ty),*) => {$(
        #[inline(always)]
        fn $write(&mut self, integer: $integer) {
            self.seeded.$write(integer);
            if let Some(place) = &mut self.place {
                *place = place.wrapping_mul(SCATTER).rotate_left(32).wrapping_add(integer as u64);
            }
        }
    )*};
}

impl<H: Hasher> Hasher for Placing<H> {
    integers!(write_u8 u8, write_u16 u16, write_u32 u32, write_u64 u64, write_usize usize);

    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        self.seeded.write(bytes);
        self.place = None;
    }

    #[inline(always)]
    fn finish(&self) -> u64 {
        self.seeded.finish()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use alloc::string::ToString;

    fn numbers_in_order<K: Hash + Eq>(key: impl Fn(u64) -> K) {
        let (call, mut interner) = (Call::new("test", 1 << 30), Interner::default());
        for number in (0..5000).flat_map(|next| [next, next / 2]).chain(0..5000) {
            assert_eq!(interner.intern(&call, key(number), ()), Ok(number as usize));
        }
        interner.release(&call);
        assert_eq!(call.spare(), 1 << 30);
    }

    #[test]
    fn keys_keep_their_numbers_wherever_they_start() {
        numbers_in_order(|number| number);
        numbers_in_order(|number| number << 40);
        numbers_in_order(|number| (number % 70, 35 - (number / 70).cast_signed()));
        numbers_in_order(|number| number.to_string());
        numbers_in_order(|number| u128::from(number) << 64);
    }
}

//! Numbers distinct keys in the order that they are met, within the call's memory budget.

use crate::call::Call;
use crate::fault::Outcome;
use alloc::vec::Vec;
use core::hash::{BuildHasher, Hash};
use foldhash::fast::RandomState;
use hashbrown::HashTable;

/// Half of a key's hash stays beside its number, so that growing never touches the keys.
#[derive(Clone, Copy)]
struct Bucket {
    hash: u32,
    number: u32,
}

fn spread(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

/// Keys, each with a value.
pub struct Interner<K, V> {
    pub(crate) entries: Vec<(K, V)>,
    buckets: HashTable<Bucket>,
    hasher: RandomState,
}

impl<K, V> Default for Interner<K, V> {
    fn default() -> Self {
        Self { entries: Vec::new(), buckets: HashTable::new(), hasher: RandomState::default() }
    }
}

impl<K: Hash + Eq, V> Interner<K, V> {
    /// The number of `key`. A new key gets the value `fresh`.
    #[inline]
    pub(crate) fn intern(&mut self, call: &Call, key: K, fresh: V) -> Outcome<usize> {
        let hash = self.hasher.hash_one(&key) as u32;
        let is_key = |bucket: &Bucket| bucket.hash == hash && self.entries[bucket.number as usize].0 == key;
        if let Some(bucket) = self.buckets.find(spread(hash), is_key) {
            return Ok(bucket.number as usize);
        }
        let number = u32::try_from(self.entries.len()).map_err(|_| call.over_limit())?;
        if self.buckets.len() == self.buckets.capacity() {
            grow(call, &mut self.buckets)?;
        }
        call.push(&mut self.entries, (key, fresh))?;
        self.buckets.insert_unique(spread(hash), Bucket { hash, number }, |bucket| spread(bucket.hash));
        Ok(number as usize)
    }

    /// Frees everything and gives the charge back.
    pub fn release(&mut self, call: &Call) {
        call.release(&mut self.entries);
        call.refund(core::mem::take(&mut self.buckets).allocation_size());
    }
}

#[cold]
fn grow(call: &Call, buckets: &mut HashTable<Bucket>) -> Outcome<()> {
    let old_bytes = buckets.allocation_size();
    let most_bytes = old_bytes.saturating_mul(2).max(256);
    call.charge(most_bytes)?;
    if buckets.try_reserve(1, |bucket| spread(bucket.hash)).is_err() {
        return Err(call.refused(most_bytes));
    }
    call.refund(old_bytes + most_bytes.saturating_sub(buckets.allocation_size()));
    Ok(())
}

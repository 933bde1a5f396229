//! Counts of paths, of any size or in a `u64`. A crate of big integers would lengthen the first build.

use dp_runtime::{Error, prelude::*};
use std::fmt::{self, Debug};
use std::ops::Add;

const DIGITS: usize = 18;
const BASE: u64 = 10_u64.pow(DIGITS as u32);

/// A positive integer of any size that can only be added to and printed. Its least digits come first.
#[derive(Clone)]
pub struct Count(Vec<u64>);

impl Count {
    /// The count 1.
    #[must_use]
    pub fn one() -> Self {
        Self(vec![1])
    }
}

impl Add for Count {
    type Output = Self;

    fn add(mut self, other: Self) -> Self {
        self.0.resize(self.0.len().max(other.0.len()), 0);
        let mut carry = 0;
        for (at, digits) in self.0.iter_mut().enumerate() {
            let sum = *digits + other.0.get(at).unwrap_or(&0) + carry;
            (carry, *digits) = (sum / BASE, sum % BASE);
        }
        self.0.extend((carry > 0).then_some(carry));
        self
    }
}

impl Debug for Count {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut groups = self.0.iter().rev();
        groups.next().map_or(Ok(()), |first| write!(f, "{first}"))?;
        groups.try_for_each(|group| write!(f, "{group:0DIGITS$}"))
    }
}

dp! {
    /// A count as a `u64`.
    ///
    /// # Errors
    ///
    /// If it overflows.
    pub try fn fitted(count: u128) -> Result<u64, Error> {
        state ways: u64;
        ways = count;
        Ok(ways)
    }
}

//! The least of `value - key * x` over the terms. A run keeps their lower hull, each line with the `x` from which it wins.

use super::join::{EXTENDED, Least, Tie};
use super::runs::{Appended, Entry, Summary};
use crate::arithmetic::Whole;
use crate::fault::Outcome;

#[derive(Clone, Copy)]
pub struct Hull;

impl Summary for Hull {
    type Key = i64;
    type Join = Least;
    const MIRROR: Option<fn(i64) -> i64> = Some(i64::wrapping_neg);

    #[inline(always)]
    fn joining(self) -> Least {
        Least
    }

    #[inline(always)]
    fn append<T: Tie>(self, run: &mut &[Entry<i64, T>], next: Entry<i64, T>) -> Appended<i64, T> {
        // Two such numbers can be subtracted.
        EXTENDED.ensure((next.key.unsigned_abs() | next.own.0.unsigned_abs()) < 1 << 62)?;
        while let [before @ .., last] = *run {
            let (steeper, behind) =
                (next.key - last.key, next.own.0 - last.own.0 + i64::from(next.own.1 >= last.own.1));
            if steeper > 0 {
                let from = behind / steeper + i64::from(behind % steeper > 0);
                if from > last.derived {
                    return Ok(Some(Entry { derived: from, ..next }));
                }
            } else if behind > 0 {
                return Ok(None);
            }
            *run = before;
        }
        Ok(Some(Entry { derived: i64::MIN, ..next }))
    }

    #[inline(always)]
    fn is_reached<T>(entry: &Entry<i64, T>, x: i64) -> bool {
        entry.derived <= x
    }

    #[inline(always)]
    fn answer<T: Tie>(entry: &Entry<i64, T>, x: i64) -> Outcome<Option<(i64, T)>> {
        let value = i128::from(entry.own.0) - i128::from(entry.key) * i128::from(x);
        Ok(Some((EXTENDED.admit(value, false)?, entry.own.1)))
    }
}

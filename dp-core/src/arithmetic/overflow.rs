//! Finds out without a branch whether wrapping arithmetic may have overflowed.
//!
//! A value is *moderate* if it would still fit with `SPARE` bits fewer, so that `2^SPARE` such can be added. Its *note*
//! is the value, moved up if it is signed so that the least moderate one is 0. The top `SPARE` bits of a note are then
//! clear just if the value is moderate. So a loop ORs all its notes together, and tests them once at its end.
//!
//! With one spare bit, an `i8` is moderate in `-64..64`. The notes of -64, 63 and 64 are `0x00`, `0x7f` and `0x80`.

use crate::number::Int;

/// The spare bits of the operands of one sum or difference.
pub const OPERAND: u32 = 1;
/// Those of *small* terms: eight of them add up to less than half of the type's range.
pub const SMALL: u32 = 4;

#[inline(always)]
pub fn note<const SPARE: u32, T: Int>(value: T) -> T {
    value.wrapped_plus(T::truncate(const { (T::SIGNED as i128) << T::BITS.saturating_sub(SPARE + 1) }))
}

/// The note of an operand that must stay one step further inside, because the two least add up to `-INF`.
#[inline(always)]
pub fn strict_note<T: Int>(value: T) -> T {
    let note = note::<OPERAND, T>(value);
    if T::SIGNED { note | note.wrapped_minus(T::ONE) } else { note }
}

/// Whether every value whose note is among `notes` is moderate.
#[inline(always)]
pub fn are_moderate<const SPARE: u32, T: Int>(notes: T) -> bool {
    notes & T::truncate(const { -1 << T::BITS.saturating_sub(SPARE) }) == T::ZERO
}

/// [`are_moderate`] after a loop. If the optimiser saw that a narrow operand cannot set the spare bits, it would test the
/// notes from before that operand, and then not vectorise the loop.
#[inline(always)]
pub fn were_moderate<const SPARE: u32, T: Int>(notes: T) -> bool {
    are_moderate::<SPARE, T>(core::hint::black_box(notes))
}

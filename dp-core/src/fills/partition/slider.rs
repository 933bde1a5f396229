//! The `sum`, `min` or `max` of a window that slides along a table, from that of the window before.
//!
//! A slider keeps the values that it has read, so it does not matter what a rolled table has dropped since. A window
//! that does not follow on from the last one is simply read afresh.

use crate::arithmetic::Whole;
use crate::fault::{Outcome, Stop};
use crate::number::Int;
use crate::storage::Call;
use alloc::collections::VecDeque;
use alloc::vec::Vec;
use core::cell::RefCell;

/// What a window's values come to. Places rise in the order in which values enter, and leave.
pub trait Aggregate<A: Whole>: Default {
    fn enter(&mut self, kept: &mut Kept<A::Value>, place: i64, value: A::Value) -> Outcome<()>;
    fn leave(&mut self, _value: A::Value) {}
    fn result(&self, kept: &Kept<A::Value>, arithmetic: A) -> Outcome<A::Value>;
}

type Kept<T> = VecDeque<(i64, T)>;

/// Keeps only the values that no later one beats, so the oldest is the best.
#[derive(Default)]
pub struct SlidingExtreme<const LEAST: bool>;

impl<A: Whole, const LEAST: bool> Aggregate<A> for SlidingExtreme<LEAST> {
    #[inline(always)]
    fn enter(&mut self, kept: &mut Kept<A::Value>, place: i64, value: A::Value) -> Outcome<()> {
        while kept.back().is_some_and(|&(_, last)| if LEAST { last >= value } else { last <= value }) {
            kept.pop_back();
        }
        kept.push_back((place, value));
        Ok(())
    }

    #[inline(always)]
    fn result(&self, kept: &Kept<A::Value>, _: A) -> Outcome<A::Value> {
        kept.front().map(|&(_, best)| best).ok_or(Stop::Declined)
    }
}

/// Adds exactly, so that a value can be taken out again. `INFINITE` says whether the table has infinities.
#[derive(Default)]
pub struct SlidingSum<const INFINITE: bool> {
    finite: i128,
    /// How many values are `INF`, and how many `-INF`.
    infinite: [usize; 2],
}

impl<T: Int, A: Whole<Value = T>, const INFINITE: bool> Aggregate<A> for SlidingSum<INFINITE> {
    #[inline(always)]
    fn enter(&mut self, kept: &mut Kept<T>, place: i64, value: T) -> Outcome<()> {
        if INFINITE && value.is_reserved() {
            self.infinite[usize::from(value < T::ZERO)] += 1;
        } else if T::BITS == 128 && value.convert::<i64>().is_none() {
            return Err(Stop::Declined);
        } else {
            // Fewer than 2^31 values of 64 bits.
            self.finite += value.extend();
        }
        kept.push_back((place, value));
        Ok(())
    }

    #[inline(always)]
    fn leave(&mut self, value: T) {
        if INFINITE && value.is_reserved() {
            self.infinite[usize::from(value < T::ZERO)] -= 1;
        } else {
            self.finite -= value.extend();
        }
    }

    #[inline(always)]
    fn result(&self, _: &Kept<T>, arithmetic: A) -> Outcome<T> {
        match self.infinite {
            _ if !INFINITE => arithmetic.admit(self.finite, false),
            [0, 0] => arithmetic.admit(self.finite, false),
            [_, 0] => Ok(T::GREATEST),
            [0, _] => Ok(T::LEAST),
            _ => Err(Stop::Declined),
        }
    }
}

struct Slider<T, G, const N: usize> {
    /// The subscripts that do not move.
    line: [i128; N],
    /// The places of the last window, from `start` to before `end`.
    start: i64,
    end: i64,
    kept: Kept<T>,
    aggregate: G,
}

/// The sliders of one `for`: one, or one for each column where windows slide down the columns.
pub struct Sliders<T, G, const N: usize>(RefCell<Vec<Slider<T, G, N>>>);

impl<T: Int, G: Default, const N: usize> Sliders<T, G, N> {
    pub fn none<A: Whole<Value = T>>(_arithmetic: A) -> Self {
        Self(RefCell::new(Vec::new()))
    }

    /// The aggregate of `len` reads, of which the first has the subscripts `first` and each next one is a step further
    /// along `dimension`. `rises` says whether that is upwards, and `slides_up` whether the next window will be.
    #[inline(always)]
    pub fn slide<A: Whole<Value = T>>(
        &self,
        (call, arithmetic): (&Call, A),
        column: usize,
        (mut first, dimension): ([i128; N], usize),
        [rises, slides_up]: [bool; 2],
        len: usize,
        read: impl Fn(usize) -> Outcome<T>,
    ) -> Outcome<T>
    where
        G: Aggregate<A>,
    {
        let (Some(at), Ok(count)) = (core::mem::take(&mut first[dimension]).convert::<i32>(), i32::try_from(len))
        else {
            return Err(Stop::Declined);
        };
        let (at, count, forwards) =
            (if slides_up { i64::from(at) } else { -i64::from(at) }, i64::from(count), rises == slides_up);
        let start = if forwards { at } else { at + 1 - count };
        let mut sliders = self.0.borrow_mut();
        if sliders.get(column).is_none_or(|slider| slider.kept.capacity() < len) {
            make_room(call, &mut sliders, column, len)?;
        }
        let slider = &mut sliders[column];
        let follows = slider.start <= start && start <= slider.end && slider.end <= start + count;
        if !follows || slider.line != first {
            slider.kept.clear();
            (slider.line, slider.end, slider.aggregate) = (first, start, G::default());
        }
        while let Some(&(place, value)) = slider.kept.front()
            && place < start
        {
            slider.kept.pop_front();
            slider.aggregate.leave(value);
        }
        // Until it is whole, no window follows on from this one.
        slider.start = i64::MAX;
        for place in slider.end..start + count {
            let value = read(place.abs_diff(at) as usize)?;
            slider.aggregate.enter(&mut slider.kept, place, value)?;
        }
        (slider.start, slider.end) = (start, start + count);
        slider.aggregate.result(&slider.kept, arithmetic)
    }

    /// Frees the values and gives their charge back.
    pub fn release(&self, call: &Call) {
        let sliders = &mut *self.0.borrow_mut();
        sliders.iter().for_each(|slider| call.refund(slider.kept.capacity() * size_of::<(i64, T)>()));
        call.release(sliders);
    }
}

/// Lets the slider of `column` hold `len` values, if the memory limit has ample room.
#[cold]
fn make_room<T, G: Default, const N: usize>(
    call: &Call,
    sliders: &mut Vec<Slider<T, G, N>>,
    column: usize,
    len: usize,
) -> Outcome<()> {
    let added =
        if column < sliders.len() { 0 } else { column.saturating_add(1).saturating_mul(size_of::<Slider<T, G, N>>()) };
    if len.saturating_mul(size_of::<(i64, T)>()).saturating_add(added) > call.spare() / 4 {
        return Err(Stop::Declined);
    }
    while sliders.len() <= column {
        call.push(
            sliders,
            Slider { line: [0; N], start: i64::MAX, end: 0, kept: Kept::new(), aggregate: G::default() },
        )?;
    }
    let kept = &mut sliders[column].kept;
    let mut values = Vec::from(core::mem::take(kept));
    let capacity = len.max(2 * values.capacity());
    let reserved = call.reserve(&mut values, capacity);
    *kept = values.into();
    reserved
}

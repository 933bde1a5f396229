//! A soft `min` or `max` in float lanes, to within a few units in the last place. No library has its `exp` and `ln` as
//! arithmetic without a branch or a call.

use super::kernel::Operations;
use core::f64::consts::{LN_2, LOG2_E, SQRT_2};

/// The soft `min` or `max` of `candidates`, or NaN if one is.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn soft<const LEAST: bool, const COUNT: usize, V: Operations>(candidates: [V; COUNT], temperature: V) -> V {
    let (mut best, mut losers) = (candidates[0], candidates);
    if V::INTEGER {
        return best;
    }
    for loser in &mut losers[1..] {
        (best, *loser) = if LEAST {
            (best.least(*loser), best.greater(*loser))
        } else {
            (best.greatest(*loser), best.lesser(*loser))
        };
    }
    let largest = V::real(if is_single::<V>() { f32::MAX.into() } else { f64::MAX });
    // A temperature of -0 must not turn the sign.
    let (scale, mut sum) = (V::real(2.0).over(temperature.plus(V::zero())).lesser(largest), V::zero());
    for &loser in &losers[1..] {
        sum = sum.plus(if LEAST { weight(best, loser, scale) } else { weight(loser, best, scale) });
    }
    let excess = temperature.times(ln_1p::<COUNT, V>(sum));
    if LEAST { best.minus(excess) } else { best.plus(excess) }
}

#[inline(always)]
fn is_single<V: Operations>() -> bool {
    V::LANE_BYTES == size_of::<f32>()
}

/// `exp((low - high) * scale / 2)`, or 0 where that would be subnormal or NaN.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn weight<V: Operations>(low: V, high: V, scale: V) -> V {
    const INVERSE_FACTORIALS: [f64; 13] = {
        let (mut series, mut term) = ([1.0; 13], 1);
        while term < series.len() {
            series[term] = series[term - 1] / term as f64;
            term += 1;
        }
        series
    };
    // `rounder` leaves a whole number and the exponent's bias in the lowest bits. Multiples of `coarse` are exact.
    let (least, rounder, coarse, fine, terms) = match is_single::<V>() {
        true => (-87.0, 12_582_912.0 + 127.0, 0.693_359_375, LN_2 - 0.693_359_375, 8),
        false => (-708.0, 6_755_399_441_055_744.0 + 1023.0, 0.693_147_180_369_123_8, 1.908_214_929_270_587_7e-10, 13),
    };
    let x = low.times(V::real(0.5)).minus(high.times(V::real(0.5))).times(scale);
    let rounded = x.times(V::real(LOG2_E)).plus(V::real(rounder));
    let halvings = rounded.minus(V::real(rounder));
    let rest = x.minus(halvings.times(V::real(coarse))).minus(halvings.times(V::real(fine)));
    V::real(least).less(x).and(polynomial(&INVERSE_FACTORIALS[..terms], rest).times(rounded.into_exponent()))
}

/// `ln(1 + x)` for `x` in `0..COUNT - 1`, as that of the nearest power of two, and the series of `atanh` for the rest.
#[cfg_attr(not(debug_assertions), inline(always))]
fn ln_1p<const COUNT: usize, V: Operations>(x: V) -> V {
    const SERIES: [f64; 10] =
        [2.0, 2.0 / 3.0, 2.0 / 5.0, 2.0 / 7.0, 2.0 / 9.0, 2.0 / 11.0, 2.0 / 13.0, 2.0 / 15.0, 2.0 / 17.0, 2.0 / 19.0];
    let (one, mut nearest, mut logarithm) = (V::real(1.0), V::real(1.0), V::zero());
    for exponent in 1..=COUNT.next_power_of_two().ilog2() {
        let power = f64::from(1 << exponent);
        let is_nearer = V::real(power / SQRT_2 - 1.0).less(x);
        nearest = is_nearer.select(V::real(power), nearest);
        logarithm = is_nearer.select(V::real(f64::from(exponent) * LN_2), logarithm);
    }
    let ratio = x.minus(nearest.minus(one)).over(x.plus(nearest.plus(one)));
    let terms = if is_single::<V>() { 5 } else { SERIES.len() };
    logarithm.plus(ratio.times(polynomial(&SERIES[..terms], ratio.times(ratio))))
}

/// By Estrin's scheme, which has a shorter chain than Horner's. There are at most 16 coefficients.
#[cfg_attr(not(debug_assertions), inline(always))]
fn polynomial<V: Operations>(coefficients: &[f64], mut x: V) -> V {
    let (mut terms, mut len) = ([V::zero(); 16], coefficients.len());
    for (term, &coefficient) in terms.iter_mut().zip(coefficients) {
        *term = V::real(coefficient);
    }
    for level in 0..4 {
        for pair in 0..8 >> level {
            let (even, odd) = (terms[2 * pair], terms[2 * pair + 1]);
            terms[pair] = if 2 * pair + 1 < len { even.plus(odd.times(x)) } else { even };
        }
        (x, len) = (x.times(x), len.div_ceil(2));
    }
    terms[0]
}

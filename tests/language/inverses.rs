//! `mod M inverse`.

use crate::binomial;
use dp_runtime::prelude::*;
use dp_runtime::{Error, ErrorKind};
use num_bigint::BigUint;

const PRIME: u64 = 998_244_353;

/// By Fermat's little theorem.
fn inverse(value: u128, prime: u128) -> BigUint {
    BigUint::from(value).modpow(&(prime - 2).into(), &prime.into())
}

#[test]
fn a_quotient_is_a_product_with_the_inverse() {
    every_fill! {
        fn choose(n: usize, k: usize) -> u64 {
            state c[j in 0..=k]: u64 mod PRIME inverse;
            base c[0] = 1;
            c[j] = c[j - 1] * ((n - j + 1) / j);
            fill forward;
            c[k]
        }
    }
    for k in 0..=60 {
        assert_eq!(choose(60, k), binomial(60, k as u64) % PRIME);
    }
}

#[test]
fn a_modulus_of_any_width_inverts_every_index() {
    macro_rules! check {
        ($($type:ty: $prime:expr),*) => {$({
            every_fill! {
                fn sums(n: usize, prime: $type) -> $type {
                    state h[i in 1..=n]: $type mod prime inverse;
                    sentinel h = 0;
                    h[i] = h[i - 1] + 1 / i - 1 / (n + 1 - i) / -3;
                    fill forward;
                    h[n]
                }
            }
            let (prime, n): (u128, u128) = ($prime, ($prime - 1).min(700));
            let harmonic: BigUint = (1..=n).map(|i| inverse(i, prime)).sum();
            let wanted = harmonic * (inverse(3, prime) + 1_u8) % prime;
            assert_eq!(sums(n as usize, prime as $type).to_string(), wanted.to_string());
        })*};
    }
    check!(i8: 127_u128, u32: 4_294_967_291_u128, i64: (1_u128 << 61) - 1, u128: u128::MAX - 158);
}

#[test]
fn a_composite_modulus_faults_only_where_there_is_no_inverse() {
    dp! {
        try fn reciprocal(k: usize, modulus: u16) -> Result<u16, Error> {
            state t[i in 0..600]: u16 mod modulus inverse;
            t[i] = 1 / i;
            Ok(t[k])
        }
    }
    for (modulus, k) in [1, 2, 12, 257, 1000].into_iter().flat_map(|m| (0..600).step_by(7).map(move |k| (m, k))) {
        let wanted = (0..modulus).find(|&x| usize::from(x) * k % usize::from(modulus) == usize::from(modulus > 1));
        assert_eq!(crate::kind(reciprocal(k, modulus)), wanted.ok_or(ErrorKind::Undefined), "1 / {k} mod {modulus}");
    }
}

#[test]
fn only_value_positions_and_the_tables_values_invert() {
    every_fill! {
        fn mixed(n: usize) -> [u64; 3] {
            state t[i in 0..=n]: u64 mod 11 inverse;
            base t[0] = 1 / 2 % 4;
            t[i] = { let half = i / 2; let mut last = t[i / 2]; last /= 3; last + half };
            fill forward;
            [t[0], t[n], t[0] / t[n]]
        }
    }
    // 6 is a half, and 4 a third. So the cells at 0, 1, 2 and 4 are 2, 8, 0 and 2.
    assert_eq!(mixed(1), [2, 8, 3]);
    assert_eq!(mixed(4), [2, 2, 1]);
}

#[test]
fn powers_and_range_sums_see_through_a_quotient() {
    dp! {
        /// The chance that the rolls of a die add up to `n` at some time.
        fn hit(n: usize) -> u64 {
            state p[i in 0..=n]: u64 mod PRIME inverse;
            sentinel p = 0;
            base p[0] = 1;
            p[i] = sum(for roll in 1..=6 { p[i - roll] / 6 });
            p[n]
        }

        /// The comparisons that quicksort is expected to make.
        fn quicksort(n: usize) -> u64 {
            state e[i in 0..=n]: u64 mod PRIME inverse;
            base e[0] = 0;
            e[i] = i - 1 + sum(#[dp(sublinear)] for k in 0..i { 2 * e[k] / i });
            e[n]
        }
    }
    let (prime, n) = (u128::from(PRIME), 3000);
    let sixth = u64::try_from(inverse(6, prime)).unwrap();
    let roll = |p: [u64; 6], _| [p.iter().sum::<u64>() % PRIME * sixth % PRIME, p[0], p[1], p[2], p[3], p[4]];
    assert_eq!(hit(100_000), (0..100_000).fold([1, 0, 0, 0, 0, 0], roll)[0]);
    assert!(hit(usize::MAX / 2) < PRIME);
    let harmonic: BigUint = (1..=n).map(|i| inverse(i, prime)).sum();
    assert_eq!(BigUint::from(quicksort(n as usize)), (harmonic * 2_u8 * (n + 1) + (prime - 4) * n) % prime);
}

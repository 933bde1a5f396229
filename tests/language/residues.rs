//! Section 4: `mod M`.

use crate::{binomial, kind};
use dp_runtime::Error;
use dp_runtime::ErrorKind::{Overflow, Undefined};
use dp_runtime::prelude::*;
use num_bigint::BigInt;

#[test]
fn counts_stay_below_the_modulus() {
    every_fill! {
        fn choose(n: usize, k: usize, modulus: u64) -> u32 {
            state c[i in 0..=n][j in 0..=k]: u32 mod modulus;
            base c[_][0] = 1;
            base c[0][_] = 0;
            c[i][j] = c[i - 1][j - 1] + c[i - 1][j];
            fill forward;
            c[n][k]
        }
    }
    for modulus in [1, 2, 1_000_000_007, u32::MAX.into(), 1 << 32] {
        assert_eq!(u64::from(choose(66, 33, modulus)), binomial(66, 33) % modulus);
    }
}

#[test]
fn bases_sentinels_and_negative_operands_are_reduced() {
    const TEN: u8 = 10;
    dp! {
        fn reduced(x: i64) -> Vec<u8> {
            state t[i in 0..6]: u8 mod TEN * TEN + 1;
            sentinel t = 1000;
            base t[0] = -1;
            t[1] = x;
            t[2] = 3 - t[0];
            t[3] = -t[2];
            t[4] = 1 << 100;
            t[5] = product(for k in 1..=100 { k });
            (0..7).map(|i| t[i]).collect()
        }
    }
    assert_eq!(reduced(-205), [100, 98, 4, 97, 1, 100, 91]);
}

#[test]
fn no_intermediate_overflows() {
    macro_rules! check {
        ($($cell:ty),*) => {$({
            dp! {
                fn mixed(a: $cell, b: $cell, modulus: $cell) -> $cell {
                    state t[i in 0..1]: $cell mod modulus;
                    t[_] = a * b + a + a - b * b * b;
                    t[0]
                }
            }
            let mut random = fastrand::Rng::with_seed(1);
            for round in 0..200 {
                let (a, b) = (random.u128(..) as $cell, random.u128(..) as $cell);
                let modulus = <$cell>::MAX >> (round % <$cell>::BITS / 2);
                let [x, y, m] = [a, b, modulus].map(BigInt::from);
                let exact = &x * &y + &x + &x - &y * &y * &y;
                assert_eq!(BigInt::from(mixed(a, b, modulus)), (exact % &m + &m) % &m, "{a} and {b} mod {modulus}");
            }
        })*};
    }
    check!(u8, i8, u32, i64, u64, i128, u128);
}

#[test]
fn what_reads_no_residue_is_computed_exactly_first() {
    dp! {
        fn exact(n: u32) -> Vec<u8> {
            state plain[i in 0..1]: u64;
            state t[i in 0..6]: u8 mod 7;
            plain[_] = 100;
            t[0] = n * (n + 1) / 2;
            t[1] = n % 11;
            t[2] = min(n, 13);
            t[3] = max(plain[0], 6) + plain[0] / 3;
            t[4] = t[2] % 4;
            t[5] = (3 - n) / 2;
            (0..6).map(|i| t[i]).collect()
        }
    }
    let n = 4_000_000_000_i128;
    let expected = [n * (n + 1) / 2, n % 11, 13, 133, 2, (3 - n) / 2];
    assert_eq!(exact(n as u32), expected.map(|exact| exact.rem_euclid(7) as u8));
}

#[test]
fn the_answer_computes_with_residues() {
    dp! {
        fn totals(n: usize) -> [u32; 5] {
            state power[i in 0..=n]: u32 mod 1_000_000_007;
            base power[0] = 1;
            power[i] = power[i - 1] * 2;
            let mut total = 0;
            for i in 0..n {
                total += power[i];
            }
            let mut product = power[n];
            product *= 1_u64 << 40;
            [total, sum(for i in 0..n { power[i] }), power[0] - 2, product, power[n] % 10]
        }
    }
    let reduced = |exact: u128| (exact % 1_000_000_007) as u32;
    let all = reduced((1 << 80) - 1);
    assert_eq!(totals(80), [all, all, 1_000_000_006, reduced(1 << 120), reduced(1 << 80) % 10]);
}

#[test]
fn a_residue_enters_another_table_as_a_number() {
    dp! {
        fn moved() -> (u32, u32) {
            state large[i in 0..1]: u32 mod 100;
            state small[i in 0..1]: u32 mod 7;
            state plain[i in 0..1]: u32;
            large[_] = 199;
            small[_] = large[0] + large[0];
            plain[_] = large[0] + large[0];
            (small[0], plain[0])
        }
    }
    assert_eq!(moved(), (198 % 7, 198));
}

#[test]
fn a_modulus_must_be_positive_and_leave_residues_that_fit() {
    dp! {
        try fn last(modulus: i32) -> Result<u8, Error> {
            state t[i in 0..1]: u8 mod modulus;
            t[_] = -1;
            Ok(t[0])
        }
    }
    assert_eq!(
        [1, 256, 0, -5, 257].map(|m| kind(last(m))),
        [Ok(0), Ok(255), Err(Undefined), Err(Undefined), Err(Overflow)]
    );
}

#[test]
fn what_the_operator_of_another_type_gives_is_reduced() {
    #[derive(Clone, Copy)]
    struct Vector(u64);

    impl std::ops::Mul for Vector {
        type Output = u64;
        fn mul(self, other: Self) -> u64 {
            self.0 * other.0
        }
    }

    impl std::ops::Neg for Vector {
        type Output = u64;
        fn neg(self) -> u64 {
            u64::MAX - self.0
        }
    }

    every_fill! {
        fn total(v: &[Vector]) -> u64 {
            state t[i in 0..v.len()]: u64 mod 1_000_000_007;
            sentinel t = 3;
            t[i] = t[i - 1] * -v[i] + v[i] * v[i] + sum(for k in 0..i { t[k] * (v[k] * v[i]) });
            fill forward;
            t[v.len() - 1]
        }
    }
    let v: Vec<u128> = (0..40).map(|k| 3_000_000_000 + k).collect();
    let mut t: Vec<u128> = Vec::new();
    for &x in &v {
        let products: u128 = t.iter().zip(&v).map(|(cell, y)| cell * x * y).sum();
        t.push((t.last().unwrap_or(&3) * (u128::from(u64::MAX) - x) + x * x + products) % 1_000_000_007);
    }
    assert_eq!(u128::from(total(&Vec::from_iter(v.iter().map(|&x| Vector(x as u64))))), t[39]);
}

#[test]
fn sums_of_products_under_constant_and_variable_moduli() {
    macro_rules! check {
        ($($cell:ident $modulus:literal),*) => {$({
            const M: u128 = $modulus;
            dp! {
                fn convolved(n: usize, m: u128) -> [$cell; 2] {
                    state c[i in 0..=n]: $cell mod M;
                    state v[i in 0..=n]: $cell mod m;
                    c[i] = -7 + sum(for k in 0..i { c[k] * c[i - 1 - k] }, for k in 0..i { if k % 3 == 0 { c[k] } else { -k * c[k] } });
                    v[i] = -7 + sum(for k in 0..i { v[k] * v[i - 1 - k] }, for k in 0..i { if k % 3 == 0 { v[k] } else { -k * v[k] } });
                    [c[n], v[n]]
                }
            }
            let (mut t, modulus) = (Vec::<BigInt>::new(), BigInt::from(M));
            for _ in 0..=60 {
                let terms = (0..).zip(t.iter().zip(t.iter().rev())).map(|(k, (a, b))| a * b + a * if k % 3 == 0 { 1 } else { -k });
                t.push(((terms.sum::<BigInt>() - 7) % &modulus + &modulus) % &modulus);
            }
            assert_eq!(convolved(60, M).map(BigInt::from), [t[60].clone(), t[60].clone()], "{}", stringify!($cell $modulus));
        })*};
    }
    check!(u8 1, u8 127, u8 256, i8 64, i8 127, i32 1_000_000_007, u32 4_294_967_291, u64 4_294_967_296, i64 4_294_967_311);
    check!(u64 18_446_744_073_709_551_616, u128 170_141_183_460_469_231_731_687_303_715_884_105_757);
}

#[test]
fn a_residue_keeps_its_modulus_after_an_await() {
    dp! {
        async fn squared_factorial(n: usize) -> u32 {
            state f[i in 0..=n]: u32 mod 1009;
            base f[0] = 1;
            f[i] = f[i - 1] * i;
            let last = f[n];
            std::future::ready(()).await;
            last * last
        }
    }
    let mut context = std::task::Context::from_waker(std::task::Waker::noop());
    // Wilson's theorem.
    assert_eq!(std::pin::pin!(squared_factorial(1008)).poll(&mut context), std::task::Poll::Ready(1));
}

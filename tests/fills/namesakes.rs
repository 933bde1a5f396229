//! `cmp::min` is planned as Rust's own, and must keep its meaning in every fill where it is not.

use dp_runtime::__private::vector::vectorised_rows;

macro_rules! with_cmp {
    ($module:ident, $cmp:item) => {
        mod $module {
            $cmp

            dp_runtime::dp! {
                #[dp(batch(b))]
                pub fn distance(a: &[u8], b: &[u8]) -> u32 {
                    state d[i in 0..=a.len()][j in 0..=b.len()]: u32;
                    base d[i][j] = i + j if i == 0 || j == 0;
                    d[i][j] = d[i - 1][j - 1] if a[i - 1] == b[j - 1];
                    d[i][j] = 1 + cmp::min(d[i - 1][j], d[i][j - 1]);
                    d[a.len()][b.len()]
                }

                pub fn hops(n: usize) -> u32 {
                    state t[i in 0..=n]: u32;
                    sentinel t = 0;
                    t[i] = cmp::min(t[i - 1], t[i - 2]) + 3;
                    t[n]
                }
            }
        }
    };
}

with_cmp!(rusts, use std::cmp;);
with_cmp!(
    swapped,
    mod cmp {
        pub use std::cmp::max as min;
    }
);
with_cmp!(
    mean,
    mod cmp {
        pub fn min<T: Into<u64>>(a: T, b: T) -> u32 {
            ((a.into() + b.into()) / 2) as u32
        }
    }
);
with_cmp!(
    mixed,
    mod cmp {
        pub fn min(a: u32, b: u32) -> u16 {
            ((a ^ b) % 100) as u16
        }
    }
);

fn distance(a: &[u8], b: &[u8], choose: fn(u32, u32) -> u32) -> u32 {
    let mut row: Vec<u32> = (0..=b.len() as u32).collect();
    for (i, x) in (1..).zip(a) {
        let mut diagonal = std::mem::replace(&mut row[0], i);
        for (j, y) in (1..).zip(b) {
            let cell = if x == y { diagonal } else { 1 + choose(row[j], row[j - 1]) };
            diagonal = std::mem::replace(&mut row[j], cell);
        }
    }
    row[b.len()]
}

fn hops(n: usize, choose: fn(u32, u32) -> u32) -> u32 {
    (0..=n).fold((0, 0), |(last, before), _| (choose(last, before) + 3, last)).0
}

#[test]
fn each_keeps_its_meaning() {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut word = |len: usize| -> Vec<u8> { (0..len).map(|_| rng.u8(b'a'..b'e')).collect() };
    let (a, words): (_, Vec<_>) = (word(40), (0..40).map(|number| word(1 + 3 * number)).collect());
    macro_rules! check {
        ($module:ident, $choose:expr) => {
            let expected: Vec<u32> = words.iter().map(|b| distance(&a, b, $choose)).collect();
            assert_eq!(words.iter().map(|b| $module::distance(&a, b)).collect::<Vec<_>>(), expected);
            assert_eq!($module::distance_batch(&a, &words), expected);
            assert_eq!([9, 100_000].map($module::hops), [9, 100_000].map(|n| hops(n, $choose)));
        };
    }
    check!(rusts, u32::min);
    check!(swapped, u32::max);
    check!(mean, u32::midpoint);
    check!(mixed, |a, b| (a ^ b) % 100);
    assert_ne!(vectorised_rows(|| _ = rusts::distance(&a, &words[39])), 0);
}

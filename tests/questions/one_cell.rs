//! A `state` without dimensions.

use dp_runtime::Error;
use dp_runtime::prelude::*;

#[test]
fn its_name_is_the_head_and_the_read() {
    every_fill! {
        fn spread(a: &[i32]) -> Vec<i32> {
            above[i] = a[i] - mean;
            mean = sum(for x in a { x }) / a.len() as i32;
            state above[i in 0..a.len()]: i32;
            state mean: i32;
            base mean = 0 if a.is_empty();
            fill reverse;
            (0..a.len()).map(|i| above[i]).chain([mean, mean.abs(), mean.max(0), mean.pow(2)]).collect()
        }
    }
    assert_eq!(spread(&[-1, -5]), [2, -2, -3, 3, 0, 9]);
    assert_eq!(spread(&[]), [0; 4]);
}

#[test]
fn it_is_read_in_format_strings_fields_and_subscripts() {
    struct Named {
        total: f64,
    }
    dp! {
        fn texts() -> [String; 5] {
            state total: f64;
            total = 1.25;
            state width: usize;
            width = 6;
            state list: [u8; 2];
            list = [7, 8];
            assert_eq!("{total}".len(), list[0].into(), "{total}");
            [
                format!("{total} {total:.1} {{total}} {}", width,),
                format!("{total:>width$}"),
                format!("{total}", total = list[1]),
                Named { total }.total.to_string(),
                format!("{list:?}"),
            ]
        }
    }
    assert_eq!(texts(), ["1.25 1.2 {total} 6", "  1.25", "8", "1.25", "[7, 8]"]);
}

#[test]
fn a_fault_names_it_without_subscripts() {
    dp! {
        try fn sum_of(a: u8, is_needed: bool) -> Result<u8, Error> {
            state total: u8;
            total = a + a;
            Ok(if is_needed { total } else { 0 })
        }
    }
    assert_eq!(sum_of(200, false), Ok(0));
    let message = sum_of(200, true).unwrap_err().to_string();
    assert!(message.contains("total overflows") || message.contains("`total` overflows"), "{message}");
}

#[test]
fn it_meets_requirements_and_works_in_a_const_fn() {
    dp! {
        #[dp(require(rolling, simd))]
        fn corner(n: usize) -> u32 {
            state t[i in 0..=n][j in 0..=n]: u32;
            sentinel t = 0;
            t[i][j] = 1 + max(t[i - 1][j], t[i][j - 1]);
            state last: u32;
            last = t[n][n];
            last
        }

        const fn square(n: u32) -> u32 {
            state area: u32;
            area = n * n;
            area + 1
        }
    }
    assert_eq!((corner(100), const { square(4) }), (201, 17));
}

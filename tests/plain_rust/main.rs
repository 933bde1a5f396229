//! Reads and variables inside each form of plain Rust, which the compiler must find and otherwise leave alone.

use dp_runtime::prelude::*;

#[derive(Clone, Copy)]
struct Pair {
    low: u32,
    high: u32,
}

#[test]
fn a_read_is_found_in_every_form_of_expression() {
    dp! {
        #[allow(unused_unsafe, clippy::never_loop, clippy::redundant_closure_call)]
        fn forms() -> Option<Vec<u32>> {
            state t[i in 0..20]: u32;
            t[i] = i * i;
            let high = t[2];
            let pair = Pair { high, ..Pair { low: t[1], high: 0 } };
            let (mut assigned, mut rounds) = (0, 0);
            while rounds < t[2] {
                assigned = t[3];
                rounds += 1;
            }
            Some(vec![
                pair.low,
                pair.high,
                assigned,
                (t[4], t[0]).0,
                [t[0], t[5]][t[1] as usize],
                [t[6]; 2][1],
                *(&t[7], ()).0,
                !!t[8],
                t[9] | t[0],
                (t[10]..t[11]).min()?,
                (t[10]..=t[11]).max()?,
                u32::pow(t[12], t[1]),
                t[13].pow(t[1]),
                t[14].checked_add(t[0])?,
                loop { break t[15] },
                'found: { break 'found t[16] },
                unsafe { t[17] },
                (|k: usize| t[k])(18),
            ])
        }
    }
    assert_eq!(forms(), Some((1..=18).map(|k| k * k).collect()));
}

#[test]
fn every_form_of_pattern_shadows_an_index() {
    dp! {
        // On the index `i - 1` is exact, and on a `u32` it overflows.
        try fn shadowed(form: usize) -> Result<bool, dp_runtime::Error> {
            state t[i in 0..1]: bool;
            t[i] = { let (_, [i, ..]) = ((), [0_u32, 1]); i - 1 < 1 } if form == 0;
            t[i] = { let &Pair { low: i, .. } = &Pair { low: 0, high: 1 }; i - 1 < 1 } if form == 1;
            t[i] = { let (Ok(i) | Err(i)): Result<u32, u32> = Ok(0); i - 1 < 1 } if form == 2;
            t[i] = { let _whole @ (i, _) = (0_u32, 1); i - 1 < 1 } if form == 3;
            t[i] = i - 1 < 1;
            Ok(t[0])
        }
    }
    for form in 0..4 {
        assert_eq!(shadowed(form).unwrap_err().kind(), dp_runtime::ErrorKind::Overflow, "form {form}");
    }
    assert_eq!(shadowed(4), Ok(true));
}

#[test]
fn a_branch_with_an_attribute_keeps_its_names_from_the_next() {
    dp! {
        fn before_the_start(given: Option<usize>) -> (bool, bool) {
            state t[i in 0..1]: (bool, bool);
            t[i] = (
                #[allow(unused)] match given { Some(i) => i > 9, None => i - 1 < 0 },
                #[allow(unused)] if let Some(i) = given { i > 9 } else { i - 1 < 0 },
            );
            t[0]
        }
    }
    assert_eq!(before_the_start(None), (true, true));
    assert_eq!(before_the_start(Some(3)), (false, false));
}

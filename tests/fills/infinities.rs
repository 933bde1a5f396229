//! `INF` is infinite wherever it goes, and no input is.

use dp_runtime::ErrorKind::{Overflow, Undefined};

type Hours = u8;

twins! {
    fn against_an_index(n: usize) -> [bool; 6] {
        state late[i in 0..n]: Hours;
        state early[i in 0..n]: i8;
        state tests[i in 0..n][form in 0..6]: bool;
        late[i] = INF;
        early[i] = -INF;
        tests[i][form] = [
            late[i] <= i, late[i] == i, i + 1 > late[i] + 1, late[i] * 1 <= i * 2, early[i] >= -200 - i, min(late[i], 9) > i
        ][form];
    } => [tests[n - 1][0], tests[255][1], tests[n - 1][2], tests[n - 1][3], tests[n - 1][4], tests[n - 1][5]];

    fn as_a_subscript(form: usize) -> u32 {
        state far[i in 0..1]: u8;
        state t[i in 0..600]: u32;
        state u[i in 0..4]: u32;
        far[i] = INF;
        t[i] = 1;
        sentinel t[i] = 7 if i < 0;
        sentinel t = 9;
        u[0] = t[far[0]];
        u[1] = t[300 - far[0]];
        u[2] = t[min(far[0], 400) + 200];
        u[3] = t[far[0] - far[0]];
    } => u[form];
}

#[test]
fn an_infinite_cell_is_beyond_every_whole_number() {
    assert_eq!(against_an_index(300), Ok([false; 6]));
    assert_eq!([0, 1, 2, 3].map(as_a_subscript), [Ok(9), Ok(7), Ok(9), Err(Undefined)]);
}

twins! {
    fn through_a_variable(input: u32, form: usize) -> u32 {
        state t[i in 0..4]: u32;
        sentinel t = INF;
        t[0] = { let x = if input == 0 { t[i - 1] } else { input }; x - 1 };
        t[1] = { let x = match input { 0 => t[i - 2], _ => input }; let y = x; y - 1 };
        t[2] = { let mut x = t[i - 3]; if input > 0 { x = input; } x - 1 };
        t[3] = { let x = if input == 0 { INF } else { input }; x - 1 };
    } => t[form];

    fn only_passed_on(input: u32) -> u32 {
        state t[i in 0..1]: u32;
        t[i] = INF;
    } => { let x = if input == 0 { t[0] } else { input }; x };

    fn widened(blocked: bool, toll: u8) -> u64 {
        state t[i in 0..1]: u64;
        t[i] = { let cost = if blocked { INF } else { toll }; cost + 1 };
    } => t[0];

    fn best_so_far(n: usize) -> u32 {
        state t[i in 0..n]: u32;
        sentinel t = INF;
        t[i] = i + 5;
    } => { let mut best = INF; for i in 0..n { best = min(best, t[i]); } best + 1 };
}

#[test]
fn a_variable_holds_an_infinity_only_if_it_is_given_one() {
    for form in 0..4 {
        assert_eq!([0, 5, u32::MAX].map(|input| through_a_variable(input, form)), [Ok(u32::MAX), Ok(4), Err(Overflow)]);
    }
    assert_eq!(only_passed_on(u32::MAX), Ok(u32::MAX));
    assert_eq!((widened(true, 0), widened(false, 255)), (Ok(u64::MAX), Ok(256)));
    assert_eq!((best_so_far(3), best_so_far(0)), (Ok(6), Ok(u32::MAX)));
}

//! Rows in which a base gives many cells one value.

use crate::twins::cells;
use dp_runtime::ErrorKind;

twins! {
    fn scattered(open: &[bool], up: bool) -> Vec<u32> {
        let n = open.len();
        state t[i in 0..4][j in 0..n]: u32;
        sentinel t = 1;
        base t[i][j] = 7 if open[(i + j) % n] == up;
        t[i][j] = sum(for k in [1, 3] { t[i][j - 1 - k] % 5 + t[i - 1][(j * k) % n] % 9 });
    } => cells(&t.table());

    fn downwards(open: &[bool]) -> Vec<bool> {
        state t[i in 0..5][j in i..open.len()]: bool;
        sentinel t = true;
        base t[i][j] = false if !open[j - i];
        t[i][j] = any(for k in [1, 2] { t[i][j + k] && t[i + 1][j * k] });
    } => cells(&t.table());

    fn beside_a_longer_table(open: &[bool]) -> u32 {
        state t[i in 0..open.len()][j in 0..3]: u32;
        state u[i in 0..open.len() + 2]: u32;
        sentinel t = 1;
        sentinel u = 0;
        base t[i][j] = 0 if !open[i] && j > 0;
        t[i][j] = sum(for k in 0..j { t[i - 1][k * k] }) + u[i - 1];
        u[i] = t[i - 1][2] % 10;
    } => u[open.len()] + u[open.len() + 1];

    fn faulting(step: u8, value: bool, column: usize) -> u8 {
        state t[i in 0..2][j: u8 in 0..100]: u8;
        state u[i in 0..2][j in 0..9]: u8;
        base t[i][j] = 3 if 100 / (j ^ step) > 0;
        t[i][j] = sum(for k in [1, 2] { k });
        base u[i][j] = 256 if j & 1 == 1;
        u[i][j] = sum(for k in [1, 2] { k });
    } => if value { u[1][column] } else { t[1][column] };
}

fn scattered_by_hand(open: &[bool], up: bool) -> Vec<u32> {
    let n = open.len();
    let mut t = vec![vec![1; n]; 5];
    for (i, j) in (0..4).flat_map(|i| (0..n).map(move |j| (i, j))) {
        let before = |k: usize| j.checked_sub(k + 1).map_or(1, |at| t[i + 1][at]);
        let sum = [1, 3].map(|k| before(k) % 5 + t[i][j * k % n] % 9).iter().sum();
        t[i + 1][j] = if open[(i + j) % n] == up { 7 } else { sum };
    }
    t[1..].concat()
}

#[test]
fn the_other_cells_get_their_rule() {
    let mut random = fastrand::Rng::with_seed(2);
    for n in [1, 5, 63, 64, 65, 128, 200] {
        for odds in [1, 2, 90] {
            let open: Vec<bool> = (0..n).map(|_| random.u8(..odds) == 0).collect();
            for up in [false, true] {
                assert_eq!(scattered(&open, up), Ok(scattered_by_hand(&open, up)));
            }
            downwards(&open).unwrap();
            beside_a_longer_table(&open).unwrap();
        }
    }
}

#[test]
fn a_fault_in_the_base_stays_with_its_cell() {
    assert_eq!(faulting(40, false, 39), Ok(3));
    assert_eq!(faulting(40, false, 40), Err(ErrorKind::Undefined));
    assert_eq!(faulting(40, true, 4), Ok(3));
    assert_eq!(faulting(40, true, 5), Err(ErrorKind::Overflow));
}

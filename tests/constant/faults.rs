//! Faults, and the cells in which they count.

both_ways! {
    fn each_fault(goal: usize, zero: u8) -> u8 {
        state t[i in 0..9][flag: bool]: u8;
        t[0][_] = 200;
        t[1][_] = t[0][flag] + 100;
        t[2][_] = t[i - 3][flag];
        t[3][_] = 1 / zero;
        t[4][_] = min(for k in 0..zero { k });
        t[6][_] = min(1, t[1][!flag]);
        t[7][_] = 1 if zero - 1 > 0;
        t[8][_] = t[0][flag] / 2;
        t[goal][true]
    }

    fn declared(shift: i32) -> u32 {
        state t[i in 0..4]: u32;
        sentinel t = 0;
        t[i] = t[i - shift] + 1;
        fill forward;
        t[3]
    }

    fn bad_state(end: i32, modulus: i64) -> u8 {
        state t[i: u8 in 0..end]: u8 mod modulus;
        t[i] = i;
        t[1]
    }

    fn many_faults(goal: usize) -> u8 {
        state t[i in 0..500]: u8;
        t[i] = i if i % 2 == 0;
        t[i] = t[i - 1];
        t[goal]
    }

    fn rolled(n: usize) -> u8 {
        state t[i in 0..=n]: u8;
        t[i] = 100 if i % 4 == 0;
        t[i] = t[i - 1] + 70;
        t[n]
    }

    #[dp(memory = 1000)]
    fn two_tables(n: usize, goal: usize) -> u32 {
        state a[i in 0..n]: u32;
        a[i] = i;
        let last = a[goal];
        state b[i in 0..n]: u8;
        b[i] = 1;
        last + b[goal] as u32
    }
}

dp_runtime::dp! {
    const fn unrolled(n: usize, goal: usize) -> u64 {
        state t[i in 0..n]: u64;
        t[i] = i;
        t[goal]
    }

    const fn triangle(n: usize) -> Option<u8> {
        state t[i in 0..n][j in i..n]: u8;
        t[i][j] = 1;
        t.max()
    }
}

#[test]
fn each_has_the_ordinary_message() {
    let words = ["overflows `u8`", "t[-1][true]", "by zero", "no candidate", "no rule", "t[1][false]", "operation"];
    for (goal, words) in (1..).zip(words) {
        assert!(agreed!(each_fault(goal, 0)).unwrap_err().contains(words), "{words}");
    }
    assert_eq!(agreed!(each_fault(8, 0)), Ok(100));
    assert!(agreed!(each_fault(9, 0)).unwrap_err().contains("the answer reads t[9][true]"));
}

#[test]
fn a_declared_order_is_checked() {
    assert_eq!(agreed!(declared(1)), Ok(4));
    assert!(agreed!(declared(0)).unwrap_err().contains("t[3] -> t[3]"));
    assert!(agreed!(declared(-1)).unwrap_err().contains("has not reached"));
}

#[test]
fn ranges_and_moduli_are_checked() {
    assert_eq!(agreed!(bad_state(256, 256)), Ok(1));
    for (end, modulus) in [(257, 5), (5, 257), (5, 0), (5, -3), (-1, 5)] {
        assert!(agreed!(bad_state(end, modulus)).is_err());
    }
}

#[test]
fn a_late_fault_keeps_its_cause() {
    assert_eq!(agreed!(many_faults(255)), Ok(254));
    assert!(agreed!(many_faults(257)).unwrap_err().contains("t[256] overflows"));
    let message = crate::outcome(|| constant::many_faults(499)).unwrap_err();
    assert!(message.contains("t[499], or a cell that it needs, overflows"), "{message}");
}

#[test]
fn a_fault_leaves_the_ring_with_its_cell() {
    for n in 0..20 {
        assert_eq!(agreed!(rolled(n)).is_err(), n % 4 == 3);
    }
}

#[test]
fn tables_share_the_memory_limit() {
    assert_eq!(agreed!(two_tables(200, 7)), Ok(8));
    assert!(agreed!(two_tables(201, 7)).unwrap_err().contains("memory limit of 1000 bytes"));
}

#[test]
fn the_limit_is_64_kib_unless_given() {
    assert_eq!(unrolled(8192, 8191), 8191);
    assert_eq!(triangle(256), Some(1));
    for n in [8193, usize::MAX] {
        assert!(crate::outcome(|| unrolled(n, 0)).unwrap_err().contains("memory limit of 65536 bytes"));
        assert!(crate::outcome(|| triangle(n)).unwrap_err().contains("memory limit of 65536 bytes"));
    }
}

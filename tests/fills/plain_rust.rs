//! A faster fill copies parts of a rule. Whatever Rust the rule holds must still compile, with the same types.

use crate::twins::cells;

fn width(word: String) -> usize {
    word.len()
}

twins! {
    fn typed_by_a_test(allowed: &[u64], shift: usize) -> Vec<u64> {
        state t[i in 0..allowed.len()][j in 0..20]: u64;
        sentinel t = 0;
        t[i][j] = {
            let (bit, limit) = (1 << (i + 40), 3_000_000_000);
            if allowed[i] & bit != 0 && allowed[i] > limit { t[i - 1][j - shift] + bit } else { 0 }
        };
    } => cells(&t.table());

    fn typed_by_a_subscript(shift: usize) -> Vec<u64> {
        let far = |k: u64| k * shift as u64;
        state t[i in 0..3][j in 0..20]: u64;
        sentinel t = 1;
        t[i][j] = sum(for k in 1..3 { t[i - 1][j - far(k)] * k.pow(20) });
    } => cells(&t.table());

    fn moved_into_a_subscript(words: &[String]) -> Vec<u64> {
        state t[i in 0..3][j in 0..5][odd: bool]: u64;
        sentinel t = 1;
        t[i][j][odd] = sum(for word in words.iter().cloned() { t[i - 1][j][width(word) % 2 == 1] });
    } => cells(&t.table());

    fn head_and_binding_guard(bonus: &[Option<u64>], shift: usize) -> Vec<u64> {
        state t[i in 0..3][open: bool][j in 0..bonus.len()]: u64;
        sentinel t = 1;
        t[i][true][j] = t[i - 1][open][j - shift] + extra if let Some(extra) = bonus[j];
        t[i][open][j] = t[i - 1][!open][j - shift];
    } => cells(&t.table());

    fn references(a: &[u32], shift: usize) -> Vec<u32> {
        state t[i in 0..a.len()][j in 0..20]: &u32;
        sentinel t = &0;
        t[i][j] = max(&a[i], t[i - 1][j - shift]);
    } => cells(&t.table()).into_iter().copied().collect();
}

#[test]
fn variables_keep_their_types() {
    assert_eq!(typed_by_a_test(&[u64::MAX; 2], 1).unwrap().pop(), Some(3 << 40));
    assert_eq!(typed_by_a_subscript(1).unwrap()[0], 1 + (1 << 20));
}

#[test]
fn moves_bindings_and_borrows() {
    assert_eq!(moved_into_a_subscript(&["a".into(), "bc".into()]).unwrap().pop(), Some(8));
    assert_eq!(head_and_binding_guard(&[Some(5); 20], 1).unwrap().pop(), Some(16));
    assert_eq!(references(&[3, 9, 4], 1).unwrap().pop(), Some(9));
}

struct Toll(u32);
#[derive(Clone, Copy)]
struct Gate(usize);

impl std::ops::Index<Gate> for Vec<Toll> {
    type Output = u32;
    fn index(&self, gate: Gate) -> &u32 {
        &self.as_slice()[gate.0].0
    }
}

twins! {
    fn tolls(by_gate: &[Vec<Toll>], gates: &[Gate], extra: &[Vec<u32>]) -> u32 {
        state t[i in 0..by_gate.len()][j in 0..gates.len()]: u32;
        sentinel t = 0;
        t[i][j] = t[i - 1][j - i] + by_gate[i][gates[j]] + if i < extra.len() { extra[i][j] } else { 0 };
    } => t[by_gate.len() - 1][gates.len() - 1];
}

#[test]
fn a_held_row_keeps_its_subscripts_and_its_guard() {
    let by_gate: Vec<_> = (0..4).map(|i| vec![Toll(i), Toll(10 * i)]).collect();
    let gates: Vec<_> = (0..40).map(|j| Gate(j % 2)).collect();
    // The way back is through the columns 39, 36, 34 and 33, and only the first two rows have an extra.
    let total = crate::twins::in_segments(|| tolls(&by_gate, &gates, &[vec![100; 40], vec![1000; 40]]));
    assert_eq!(total, Ok(30 + 2 + 1 + 1000 + 100));
}

dp_runtime::dp! {
    fn panics_in_a_cycle(u: &[u8]) -> u32 {
        state t[i in 0..u.len()]: u32 from INF;
        sentinel t = INF;
        base t[0] = 0;
        t[i] = if u[i] < 200 { min(t[i - 1], t[i + 1]) + 1 } else { unreachable!() } if u[i] != 255;
        t[i] = panic!("bad letter");
        t[u.len() - 1]
    }

    const fn panics_in_a_constant(n: usize) -> usize {
        state t[i in 0..n]: usize;
        t[i] = i if i < 9;
        t[i] = panic!("too far");
        t[n - 1]
    }

    fn spare_variable(a: &[u32]) -> u32 {
        state t[i in 0..a.len()][j in 0..a.len()]: u32;
        sentinel t = 0;
        t[i][j] = {
            let mut p: i16 = a[i] as i16;
            p ^= 1;
            let q: i16 = p ^ 2;
            let r = q ^ ((i as i16) / 100);
            let _spare = r as u64;
            max(t[i - 1][j], t[i][j - 1]) + 1
        };
        t[a.len() - 1][a.len() - 1]
    }
}

#[test]
fn no_plan_adds_a_warning() {
    assert_eq!((panics_in_a_cycle(&[1, 2, 3]), spare_variable(&[1, 2, 3])), (2, 5));
    assert_eq!(panics_in_a_constant(4), 3);
}

#[derive(Clone, Copy)]
struct Fee(u64);

impl std::ops::AddAssign<Fee> for u64 {
    fn add_assign(&mut self, fee: Fee) {
        *self += fee.0;
    }
}

impl std::ops::Add<&Fee> for u64 {
    type Output = u64;
    fn add(self, fee: &Fee) -> u64 {
        self + 2 * fee.0
    }
}

twins! {
    fn fees(each: &[Fee]) -> [u64; 3] {
        let n = each.len();
        state once[i in 0..n]: u64;
        state assigned[i in 0..n]: u64;
        state added[i in 0..n]: u64;
        sentinel once = 1;
        sentinel assigned = 1;
        sentinel added = 1;
        once[i] = { let mut total = once[i - 1]; total += each[i]; total };
        assigned[i] = { let mut total = assigned[i - 1]; for k in 0..i { total += each[k]; } total };
        added[i] = { let mut total = added[i - 1]; for k in 0..i { total = total + &each[k]; } total };
    } => [once[n - 1], assigned[n - 1], added[n - 1]];
}

#[test]
fn a_variable_may_take_in_values_of_another_type() {
    let pairs = 40 * 39 / 2;
    assert_eq!(fees(&[Fee(3); 40]), Ok([1 + 3 * 40, 1 + 3 * pairs, 1 + 6 * pairs]));
}

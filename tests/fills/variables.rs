//! A `let` has one type, one value and the same faults in every fill. 10 cells a side stay scalar, and 100 take lanes.

use dp_runtime::ErrorKind::{OutOfRange, Overflow, Undefined};

const SIDES: [usize; 2] = [10, 100];

twins! {
    fn complemented(n: usize) -> i64 {
        state t[i in 0..n][j in 0..n]: i64;
        sentinel t = 0;
        t[i][j] = { let mask: u8 = 1; max(t[i - 1][j], t[i][j - 1]) + !mask };
    } => t[n - 1][n - 1];

    fn shifted_and_raised(a: &[u32]) -> u64 {
        let n = a.len();
        state t[i in 0..n][j in 0..n]: u64;
        sentinel t = 0;
        t[i][j] = {
            let (one, two): (u64, u64) = (1, 2);
            max(t[i - 1][j], t[i][j - 1]) + (one << a[j]) + two.pow(a[i])
        };
    } => t[n - 1][n - 1];

    fn inferred(a: &[f32]) -> f64 {
        let n = a.len();
        state t[i in 0..n][j in 0..n]: f64;
        sentinel t = 0.0;
        t[i][j] = { let w = 0.1; max(t[i - 1][j], t[i][j - 1]) + (w * a[i]) as f64 + w as f64 };
    } => t[n - 1][n - 1];

    fn inferred_in_a_loop(a: &[u8]) -> u32 {
        let n = a.len();
        state t[i in 0..n][j in 0..n]: u32;
        sentinel t = 0;
        t[i][j] = max(for (up, left, bits) in [(1, 0, 1), (0, 1, 1)] { t[i - up][j - left] + (a[j] & bits) + !bits });
    } => t[n - 1][n - 1];

    fn shadowed(a: &[u32]) -> u32 {
        let n = a.len();
        state t[i in 0..n][j in 0..n]: u32;
        sentinel t = 0;
        t[i][j] = {
            let (here, best) = (a[i], max(t[i - 1][j], t[i][j - 1]));
            let mut i = 0;
            i += 1;
            let (here, best) = (best, here);
            here + best * i
        };
    } => t[n - 1][n - 1];
}

#[test]
fn a_variable_keeps_its_type() {
    for n in SIDES {
        let cells_on_path = 2 * n - 1;
        assert_eq!(complemented(n), Ok(254 * cells_on_path as i64));
        assert_eq!(shifted_and_raised(&vec![40; n]), Ok((cells_on_path as u64) << 41));
        let tenth = f64::from(0.1_f32);
        assert_eq!(inferred(&vec![1.0; n]), Ok((0..cells_on_path).fold(0.0, |sum, _| sum + tenth + tenth)));
        assert_eq!(inferred_in_a_loop(&vec![3; n]), Ok(255 * cells_on_path as u32));
        assert_eq!(shadowed(&vec![3; n]), Ok(3 * cells_on_path as u32));
    }
}

twins! {
    fn unused(a: &[u32], step: u32) -> u32 {
        let n = a.len();
        state t[i in 0..n][j in 0..n]: u32;
        sentinel t = 0;
        t[i][j] = {
            let _share = 7 / a[j];
            let far = t[i][j - 1] + step;
            if a[i] == 9 { far } else { max(t[i - 1][j], t[i][j - 1]) + 1 }
        };
    } => t[n - 1][n - 1];

    fn previous(n: usize, first: usize) -> u32 {
        state t[i in first..n][j in 0..n]: u32;
        sentinel t = 0;
        t[i][j] = { let above = i - 1; max(t[above][j], t[i][j - 1]) + 1 };
    } => t[n - 1][n - 1];

    fn read_for_nothing(n: usize) -> u32 {
        state t[i in 0..n][j in 0..n]: u32;
        base t[0][_] = 0;
        t[i][j] = { let left = t[i][j - 1]; if j > n { left } else { t[i - 1][j] + 1 } };
    } => t[n - 1][n - 1];

    fn remainder(weight: &[usize], slack: usize) -> u32 {
        state t[i in 0..weight.len()][w in 0..100]: u32;
        sentinel t = 0;
        t[i][w] = max(t[i - 1][w], if w + slack >= weight[i] { let rest = w - weight[i]; t[i - 1][rest] + 1 });
    } => t[weight.len() - 1][99];
}

#[test]
fn a_variable_faults_whether_or_not_it_is_used() {
    for n in SIDES {
        let mut a = vec![1; n];
        assert_eq!(unused(&a, 1), Ok(2 * n as u32 - 1));
        assert_eq!(unused(&a, u32::MAX - n as u32), Ok(2 * n as u32 - 1));
        a[n / 2] = 0;
        assert_eq!(unused(&a, 1), Err(Undefined));
        assert_eq!((previous(n, 1), previous(n, 0)), (Ok(2 * n as u32 - 2), Err(Overflow)));
        assert_eq!(read_for_nothing(n), Err(OutOfRange));
    }
    assert_eq!((remainder(&[30; 5], 0), remainder(&[30; 5], 25)), (Ok(3), Err(Overflow)));
}

fn label(number: u32) -> String {
    number.to_string()
}

twins! {
    fn borrowed(g: &[Vec<u32>]) -> u32 {
        let n = g.len();
        state t[i in 0..n][j in 0..n]: u32;
        sentinel t = 0;
        t[i][j] = {
            let row = &g[i];
            let slice: &[u32] = &g[i];
            let name = label(row[j]);
            let digits = if j > 0 { name.as_bytes() } else { b"7" };
            row[j] + slice[j] + (&g[i])[j] + digits.len() + max(t[i - 1][j], t[i][j - 1])
        };
    } => t[n - 1][n - 1];

    fn diverging(g: &[Vec<u32>]) -> u32 {
        let n = g.len();
        state t[i in 0..n][j in 0..n]: u32;
        state u[i in 0..n]: u32;
        sentinel t = 0;
        sentinel u = 0;
        t[i][j] = {
            let toll = match g[i][j] { 2 => 1, 3 => 5, _ => unreachable!() };
            if g[i][j] < 9 { max(t[i - 1][j], t[i][j - 1]) + toll } else { panic!("bad square in row {i}"); }
        };
        u[i] = u[i - 1] + 1 if g[i][0] < 9;
        u[i] = panic!("bad row");
    } => t[n - 1][n - 1] + u[n - 1];

    fn newton(n: usize) -> u32 {
        state t[i in 0..=n]: u32;
        base t[0] = 0;
        t[i] = {
            let r = i;
            let r = (r + i / r) / 2; let r = (r + i / r) / 2; let r = (r + i / r) / 2; let r = (r + i / r) / 2;
            let r = (r + i / r) / 2; let r = (r + i / r) / 2; let r = (r + i / r) / 2; let r = (r + i / r) / 2;
            let r = (r + i / r) / 2; let r = (r + i / r) / 2; let r = (r + i / r) / 2; let r = (r + i / r) / 2;
            let r = (r + i / r) / 2; let r = (r + i / r) / 2; let r = (r + i / r) / 2; let r = (r + i / r) / 2;
            let r = (r + i / r) / 2; let r = (r + i / r) / 2; let r = (r + i / r) / 2; let r = (r + i / r) / 2;
            let r = (r + i / r) / 2; let r = (r + i / r) / 2; let r = (r + i / r) / 2; let r = (r + i / r) / 2;
            let r = (r + i / r) / 2; let r = (r + i / r) / 2; let r = (r + i / r) / 2; let r = (r + i / r) / 2;
            t[i - r] + 1
        };
    } => t[n];
}

#[test]
fn borrows_panics_and_long_chains_compile_in_every_fill() {
    for n in SIDES {
        let (grid, cells_on_path) = (vec![vec![2; n]; n], 2 * n as u32 - 1);
        assert_eq!(borrowed(&grid), Ok(7 * cells_on_path));
        assert_eq!(diverging(&grid), Ok(cells_on_path + n as u32));
    }
    let root = |i: usize| (0..28).fold(i, |r, _| (r + i / r) / 2);
    let steps = std::iter::successors(Some(500), |&i| (i > 0).then(|| i - root(i))).count() - 1;
    assert_eq!(newton(500), Ok(steps as u32));
}

#[test]
#[should_panic = "bad square in row 60"]
fn a_panic_is_the_written_one() {
    dp_runtime::dp! {
        fn walk(g: &[Vec<u32>]) -> u32 {
            let n = g.len();
            state t[i in 0..n][j in 0..n]: u32;
            sentinel t = 0;
            t[i][j] = if g[i][j] < 9 { max(t[i - 1][j], t[i][j - 1]) + 1 } else { panic!("bad square in row {i}") };
            t[n - 1][n - 1]
        }
    }
    let mut grid = vec![vec![2; 100]; 100];
    grid[60][60] = 9;
    walk(&grid);
}

//! Alignment with affine gaps (Gotoh): three tables that read one another, with the columns picked on the way.

use dp_runtime::prelude::*;

/// A gap of length `k` costs `open + (k - 1) * extend`, where `open >= extend >= 0`.
#[derive(Clone, Copy, Debug)]
pub struct Gap {
    /// The cost of a gap's first column.
    pub open: f64,
    /// The cost of each further column.
    pub extend: f64,
}

/// A letter of each sequence, or `None` in the one that has a gap there.
pub type Column = (Option<u8>, Option<u8>);

dp! {
    /// Global alignment: `best[i][j]` is the top score of `a[..i]` against `b[..j]`, and `deleting` and `inserting`
    /// are the same for alignments that end in a gap in `b` and in `a`.
    pub fn global(a: &[u8], b: &[u8], score: impl Fn(u8, u8) -> f64, gap: Gap) -> (f64, Vec<Column>) {
        let (m, n, Gap { open, extend }) = (a.len(), b.len(), gap);
        state best[i in 0..=m][j in 0..=n]: f64;
        state deleting[i in 0..=m][j in 0..=n]: f64;
        state inserting[i in 0..=m][j in 0..=n]: f64;
        base best[0][0] = 0.0;
        base best[0][_] = inserting[i][j];
        base best[_][0] = deleting[i][j];
        base deleting[0][_] = -INF;
        base inserting[_][0] = -INF;
        deleting[i][j] = pick((Some(a[i - 1]), None), max(best[i - 1][j] - open, deleting[i - 1][j] - extend));
        inserting[i][j] = pick((None, Some(b[j - 1])), max(best[i][j - 1] - open, inserting[i][j - 1] - extend));
        best[i][j] = max(
            pick((Some(a[i - 1]), Some(b[j - 1])), best[i - 1][j - 1] + score(a[i - 1], b[j - 1])),
            deleting[i][j],
            inserting[i][j],
        );
        (best[m][n], best.picks(m, n).into_iter().rev().collect())
    }

    /// Local alignment: the same tables, for a suffix of `a[..i]` against a suffix of `b[..j]`.
    pub fn local(a: &[u8], b: &[u8], score: impl Fn(u8, u8) -> f64, gap: Gap) -> (f64, Vec<Column>) {
        let (m, n, Gap { open, extend }) = (a.len(), b.len(), gap);
        state best[i in 0..=m][j in 0..=n]: f64;
        state deleting[i in 0..=m][j in 0..=n]: f64;
        state inserting[i in 0..=m][j in 0..=n]: f64;
        base best[0][_] = 0.0;
        base best[_][0] = 0.0;
        base deleting[0][_] = -INF;
        base inserting[_][0] = -INF;
        deleting[i][j] = pick((Some(a[i - 1]), None), max(best[i - 1][j] - open, deleting[i - 1][j] - extend));
        inserting[i][j] = pick((None, Some(b[j - 1])), max(best[i][j - 1] - open, inserting[i][j - 1] - extend));
        best[i][j] = max(
            0.0,
            pick((Some(a[i - 1]), Some(b[j - 1])), best[i - 1][j - 1] + score(a[i - 1], b[j - 1])),
            deleting[i][j],
            inserting[i][j],
        );
        let (i, j) = best.argmax().unwrap_or((0, 0));
        (best[i][j], best.picks(i, j).into_iter().rev().collect())
    }
}

fn main() {
    let score = |x, y| if x == y { 2.0 } else { -3.0 };
    let gap = Gap { open: 5.0, extend: 1.0 };
    print("Global", global(b"ACGAGAACA", b"ACGACA", score, gap));
    print("Local", local(b"TTACGTACGGATT", b"CCACGTTACGGACC", score, gap));
}

fn print(name: &str, (score, columns): (f64, Vec<Column>)) {
    let letter = |letter: Option<u8>| letter.map_or('-', char::from);
    let (a, b): (String, String) = columns.into_iter().map(|(x, y)| (letter(x), letter(y))).unzip();
    println!("{name} alignment: {score}\n  {a}\n  {b}");
}

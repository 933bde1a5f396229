//! Alignment with affine gaps.

#[allow(dead_code)]
#[path = "../../../examples/alignment.rs"]
mod example;

use super::catalogue_row;
use example::{Column, Gap};
use fastrand::Rng;

const GAP: Gap = Gap { open: 5.0, extend: 1.0 };

fn score(x: u8, y: u8) -> f64 {
    if x == y { 2.0 } else { -3.0 }
}

fn greater(a: f64, b: f64) -> f64 {
    if b > a { b } else { a }
}

fn align<const LOCAL: bool>(a: &[u8], b: &[u8]) -> (f64, Vec<Column>) {
    let (Gap { open, extend }, width) = (GAP, b.len() + 1);
    let mut best = vec![0.0; (a.len() + 1) * width];
    let mut deleting = vec![f64::NEG_INFINITY; best.len()];
    let mut inserting = deleting.clone();
    if !LOCAL {
        for j in 1..width {
            inserting[j] = greater(best[j - 1] - open, inserting[j - 1] - extend);
            best[j] = inserting[j];
        }
        for at in (width..best.len()).step_by(width) {
            deleting[at] = greater(best[at - width] - open, deleting[at - width] - extend);
            best[at] = deleting[at];
        }
    }
    let mut end = if LOCAL { 0 } else { best.len() - 1 };
    for (i, &x) in a.iter().enumerate() {
        for (j, &y) in b.iter().enumerate() {
            let at = (i + 1) * width + j + 1;
            deleting[at] = greater(best[at - width] - open, deleting[at - width] - extend);
            inserting[at] = greater(best[at - 1] - open, inserting[at - 1] - extend);
            let top = greater(greater(best[at - width - 1] + score(x, y), deleting[at]), inserting[at]);
            best[at] = if LOCAL { greater(0.0, top) } else { top };
            if LOCAL && top > best[end] {
                end = at;
            }
        }
    }
    let (mut at, mut columns) = (end, Vec::new());
    while at > 0 && !(LOCAL && best[at] == 0.0) {
        let (i, j) = (at / width, at % width);
        if i > 0 && j > 0 && best[at] == best[at - width - 1] + score(a[i - 1], b[j - 1]) {
            columns.push((Some(a[i - 1]), Some(b[j - 1])));
            at -= width + 1;
            continue;
        }
        let deletes = best[at] == deleting[at];
        let (gap, step) = if deletes { (&deleting, width) } else { (&inserting, 1) };
        loop {
            columns.push(if deletes { (Some(a[at / width - 1]), None) } else { (None, Some(b[at % width - 1])) });
            at -= step;
            if gap[at + step] == best[at] - open {
                break;
            }
        }
    }
    columns.reverse();
    (best[end], columns)
}

pub fn run() {
    let pair = |rng: &mut Rng| [(); 2].map(|()| (0..1000).map(|_| b"ACGT"[rng.usize(..4)]).collect::<Vec<_>>());
    catalogue_row(
        "global alignment with its columns, 1000 x 1000",
        "three tables",
        pair,
        |[a, b]| example::global(a, b, score, GAP),
        |[a, b]| align::<false>(a, b),
    );
    catalogue_row(
        "local alignment with its columns, 1000 x 1000",
        "three tables",
        pair,
        |[a, b]| example::local(a, b, score, GAP),
        |[a, b]| align::<true>(a, b),
    );
}

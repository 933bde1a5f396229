//! Edit distance on short inputs, on elements that are no numbers, and as a whole table.

use super::related;
use crate::row::against_loop;
use dp_runtime::prelude::*;

#[derive(Clone, Copy, PartialEq)]
enum Base {
    Adenine,
    Cytosine,
    Guanine,
    Other,
}

macro_rules! distance {
    ($name:ident $(<$generic:ident>)? ($element:ty) -> $result:ty, |$dist:ident, $m:ident, $n:ident| $($answer:tt)*) => {
        dp! {
            fn $name $(<$generic: PartialEq>)? (a: &[$element], b: &[$element]) -> $result {
                let ($m, $n) = (a.len(), b.len());
                state $dist[i in 0..=$m][j in 0..=$n]: u32;
                base $dist[0][_] = j;
                base $dist[_][0] = i;
                $dist[i][j] = min($dist[i - 1][j - 1] + u32::from(a[i - 1] != b[j - 1]), $dist[i - 1][j] + 1, $dist[i][j - 1] + 1);
                $($answer)*
            }
        }
    };
}

distance!(of_bytes(u8) -> u32, |dist, m, n| dist[m][n]);
distance!(of_any<T>(T) -> u32, |dist, m, n| dist[m][n]);
distance!(of_bases(Base) -> u32, |dist, m, n| dist[m][n]);
distance!(whole_table(u8) -> Table<u32, 2>, |dist, m, n| dist.table());

fn by_hand<T: PartialEq>(a: &[T], b: &[T]) -> u32 {
    let mut row: Vec<u32> = (1..=b.len() as u32).collect();
    for (i, x) in (0..).zip(a) {
        let (mut diagonal, mut left) = (i, i + 1);
        for (above, y) in row.iter_mut().zip(b) {
            left = (diagonal + u32::from(x != y)).min(*above + 1).min(left + 1);
            diagonal = std::mem::replace(above, left);
        }
    }
    row[b.len() - 1]
}

fn table_by_hand(a: &[u8], b: &[u8]) -> Vec<u32> {
    let width = b.len() + 1;
    let mut table = vec![0; (a.len() + 1) * width];
    (0..).zip(&mut table[..width]).for_each(|(j, cell)| *cell = j);
    for (i, x) in a.iter().enumerate() {
        let (above, row) = table[i * width..].split_at_mut(width);
        let mut left = i as u32 + 1;
        row[0] = left;
        for ((cell, above), y) in row[1..].iter_mut().zip(above.windows(2)).zip(b) {
            left = (above[0] + u32::from(x != y)).min(above[1] + 1).min(left + 1);
            *cell = left;
        }
    }
    table
}

pub fn run() {
    for side in [8, 16, 32, 48, 64, 80, 100, 150] {
        let work = format!("short edit distance, {side} x {side}");
        against_loop(
            &work,
            "rolling row",
            0.8,
            |rng| related(rng, side),
            |[a, b]| of_bytes(a, b),
            |[a, b]| by_hand(a, b),
        );
    }
    against_loop(
        "edit distance of a generic `T` that is `char`, 3000 x 3000",
        "rolling row",
        5.0,
        |rng| related(rng, 3000).map(|letters| letters.into_iter().map(char::from).collect::<Vec<_>>()),
        |[a, b]| of_any(a, b),
        |[a, b]| by_hand(a, b),
    );
    let base = |letter: u8| [Base::Adenine, Base::Cytosine, Base::Other, Base::Guanine][usize::from(letter >> 1 & 3)];
    against_loop(
        "edit distance of an enum, 3000 x 3000",
        "rolling row",
        5.0,
        |rng| related(rng, 3000).map(|letters| letters.into_iter().map(base).collect::<Vec<_>>()),
        |[a, b]| of_bases(a, b),
        |[a, b]| by_hand(a, b),
    );
    against_loop(
        "edit distance with `table()`, 2000 x 2000",
        "flat table",
        0.8,
        |rng| related(rng, 2000),
        |[a, b]| whole_table(a, b)[[1000, 1500]],
        |[a, b]| std::hint::black_box(table_by_hand(a, b))[1000 * 2001 + 1500],
    );
}

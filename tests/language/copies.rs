//! A table's cells as a `Table` or an array.

use dp_runtime::prelude::*;
use dp_runtime::{Error, ErrorKind};

dp! {
    fn rows(first: i32, last: i32, width: i32) -> Table<i32, 2> {
        state t[i: i32 in first..=last][j: i32 in 0..min(width, i + 1)]: i32;
        t[i][j] = 10 * i + j;
        t.table()
    }

    fn grid(m: usize, n: usize) -> Table<usize, 2> {
        state t[i in 1..=m][j in 0..n]: usize;
        t[i][j] = 10 * i + j;
        t.table()
    }

    try fn array<const M: usize, const N: usize>(m: usize, slope: usize) -> Result<[[String; N]; M], Error> {
        state t[i in 1..=m][j in i..i + 2 + slope * i]: String;
        t[i][j] = format!("{i}{j}");
        Ok(t.array())
    }
}

#[test]
fn a_table_gives_its_values_in_index_order() {
    let table = rows(-1, 2, 2);
    assert_eq!((table.len(), table.is_empty(), table.values()), (5, false, &[0, 10, 11, 20, 21][..]));
    assert!((&table).into_iter().rev().eq([([2, 1], &21), ([2, 0], &20), ([1, 1], &11), ([1, 0], &10), ([0, 0], &0)]));
    assert_eq!(table.into_values(), [0, 10, 11, 20, 21]);
    assert!(rows(1, 0, 2).is_empty());
}

#[test]
fn a_row_is_found_by_its_index() {
    let table = rows(-1, 2, 2);
    assert_eq!([-1, 0, 1, 2].map(|i| table.row(i)), [&[][..], &[0], &[10, 11], &[20, 21]]);
    assert_eq!(grid(2, 3).row(2_u8), [20, 21, 22]);
    assert!(grid(2, 0).row(1).is_empty());
    for (table, outside) in [(grid(2, 3), 0), (grid(2, 3), 3), (grid(2, 0), 3)] {
        assert!(crate::panic_message(|| table.row(outside).len()).contains("outside"));
    }
}

#[test]
fn an_array_has_the_shape_that_its_context_asks_for() {
    every_fill! {
        fn both() -> ([u8; 5], [[u8; 3]; 2]) {
            state f[i in 1..=5]: u8;
            state t[flag: bool][j in 0..3]: u8;
            sentinel f = 1;
            sentinel t = 0;
            f[i] = f[i - 1] * i;
            t[flag][j] = t[!flag][j - 1] + if flag { 10 } else { 1 };
            fill j up;
            (f.array(), t.array())
        }
    }
    assert_eq!(both(), ([1, 2, 6, 24, 120], [[1, 11, 12], [10, 11, 21]]));
    assert_eq!(array(2, 0).unwrap(), [["11", "12"], ["22", "23"]].map(|row| row.map(String::from)));
}

#[test]
fn another_shape_is_ragged() {
    assert_eq!(crate::kind(array::<2, 2>(3, 0)), Err(ErrorKind::Ragged));
    assert_eq!(crate::kind(array::<2, 3>(2, 0)), Err(ErrorKind::Ragged));
    assert_eq!(crate::kind(array::<2, 3>(2, 1)), Err(ErrorKind::Ragged));
}

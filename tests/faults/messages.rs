//! A fault's message names the function, the cell, the cause and a remedy.

use crate::assert_mentions;
use dp_runtime::prelude::*;
use dp_runtime::{Error, ErrorKind};

#[test]
fn an_overflow_names_the_first_cell_that_does_not_fit() {
    let versions = fills! {
        try fn unique_paths(m: usize, n: usize) -> Result<u64, Error> {
            state ways[i in 0..m][j in 0..n]: u64;
            base ways[0][_] = 1;
            base ways[_][0] = 1;
            ways[i][j] = ways[i - 1][j] + ways[i][j - 1];
            fill forward;
            Ok(ways[m - 1][n - 1])
        }
    };
    for unique_paths in versions {
        assert_eq!(unique_paths(34, 35), Ok(14_226_520_737_620_288_370));
        let error = unique_paths(35, 35).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Overflow);
        assert_mentions(&error, &["unique_paths", "ways[34][34]", "`u64`", "wider"]);
        assert_eq!(unique_paths(300, 300).unwrap_err().kind(), ErrorKind::Overflow);
    }
}

#[test]
fn an_overflow_that_nobody_needs_is_harmless() {
    every_fill! {
        try fn choose(n: usize, k: usize) -> Result<u32, Error> {
            state c[i in 0..=n][j in 0..=i]: u32;
            base c[_][0] = 1;
            base c[i][i] = 1;
            c[i][j] = c[i - 1][j - 1] + c[i - 1][j];
            fill forward;
            Ok(c[n][k])
        }
    }
    every_fill! {
        try fn choose_in_a_square(n: usize, k: usize) -> Result<u32, Error> {
            state c[i in 0..=n][j in 0..=n]: u32;
            base c[_][0] = 1;
            base c[0][_] = 0;
            c[i][j] = c[i - 1][j - 1] + c[i - 1][j];
            fill forward;
            Ok(c[n][k])
        }
    }
    for choose in [choose, choose_in_a_square] {
        assert_eq!([2, 198, 100].map(|k| choose(200, k)), [Ok(19900), Ok(19900), Err(ErrorKind::Overflow)]);
    }
}

#[test]
fn each_fault_of_a_cell_has_its_cause_and_remedy() {
    let versions = fills! {
        try fn faulty(at: usize) -> Result<i8, Error> {
            state cell[i in 0..8]: i8;
            cell[0] = 127;
            cell[1] = 1 / (i - 1);
            cell[2] = INF - INF;
            cell[3] = cell[i - 9];
            cell[5] = argmin(if i == 0 { pick(1, 1) });
            cell[6] = [1][i - 7];
            cell[7] = cell[i - 6] + 1;
            fill forward;
            Ok(cell[at])
        }
    };
    let expected = [
        ["cell[0]", "reserved for `INF`", "wider"],
        ["cell[1]", "divides by zero", "guard"],
        ["cell[2]", "`INF - INF`", "guard"],
        ["cell[3]", "cell[-6]", "sentinel"],
        ["cell[4]", "no rule", "base"],
        ["cell[5]", "no candidate", "add one"],
        ["cell[6]", "overflows", "guard"],
        ["cell[1]", "divides by zero", "guard"],
        ["the answer", "cell[8]", "sentinel"],
    ];
    for faulty in versions {
        for (at, parts) in expected.iter().enumerate() {
            assert_mentions(&faulty(at).unwrap_err(), &[&["`faulty`"], &parts[..]].concat());
        }
    }
}

#[test]
fn a_cycle_lists_its_cells_and_is_cut_short_when_long() {
    dp! {
        try fn inferred(next: &[usize]) -> Result<u32, Error> {
            state hops[v in 0..next.len()]: u32;
            hops[v] = hops[next[v]] + 1;
            Ok(hops[0])
        }

        try fn hashed(next: &[usize]) -> Result<u32, Error> {
            state hops[v: usize]: u32;
            hops[v] = hops[next[v]] + 1;
            Ok(hops[0])
        }
    }
    for hops in [inferred, hashed] {
        let short = hops(&[1, 3, 1, 2]).unwrap_err();
        assert_eq!(short.kind(), ErrorKind::Cycle);
        assert_mentions(&short, &["hops[1]", "hops[2]", "hops[3]", "from INF"]);
        assert!(!short.to_string().contains("hops[0]"), "only the way into the cycle passes hops[0]: {short}");

        let long = hops(&(1..100_000).chain([0]).collect::<Vec<_>>()).unwrap_err();
        assert_eq!(long.kind(), ErrorKind::Cycle);
        assert!(long.to_string().len() < 1000);
    }
}

#[test]
fn a_cycle_through_two_tables_names_both() {
    dp! {
        try fn ping_pong(n: usize) -> Result<u32, Error> {
            state ping[i in 0..n]: u32;
            state pong[i in 0..n]: u32;
            ping[i] = pong[(i + 1) % n];
            pong[i] = ping[(i + 1) % n];
            Ok(ping[0])
        }
    }
    assert_mentions(&ping_pong(2).unwrap_err(), &["ping_pong", "ping[0]", "pong[1]"]);
}

#[test]
fn a_wrong_order_belongs_to_the_fill_and_names_the_read() {
    dp! {
        try fn chased(next: &[usize]) -> Result<u32, Error> {
            state hops[v in 0..next.len()]: u32;
            sentinel hops = 0;
            hops[v] = hops[next[v]] + 1;
            fill reverse;
            Ok(hops[0])
        }
    }
    let error = chased(&[9, 9, 1]).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::WrongOrder);
    assert_mentions(&error, &["chased", "hops[2]", "hops[1]", "`fill`"]);
}

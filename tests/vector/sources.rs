//! Shortcuts for streams rewrite the user's indexing, and must compile and agree whatever is indexed.

use crate::{check, tabulate};
use dp_runtime::prelude::*;
use std::collections::HashMap;
use std::ops::Index;
use std::rc::Rc;

const SIDE: usize = 60;

/// Indexing gives a value without a size.
struct Suffixes(String);

impl Index<usize> for Suffixes {
    type Output = str;

    fn index(&self, start: usize) -> &str {
        &self.0[start..]
    }
}

struct Sources<'a> {
    words: Vec<String>,
    suffixes: Suffixes,
    shared: Rc<[u32]>,
    by_key: HashMap<usize, u32>,
    pairs: [(u8, char); SIDE],
    rows: &'a mut [Vec<u32>],
}

fn blend(x: u32, y: u32) -> u32 {
    (x * 5 + y * 3) % 7
}

fn length(text: &str) -> u32 {
    text.len().try_into().unwrap()
}

macro_rules! agree {
    ($sources:ident, |$i:ident, $j:ident| $($name:ident: { $($gain:tt)* })*) => {$({
        dp! {
            #[dp(require(simd))]
            fn $name($sources: &mut Sources) -> u32 {
                state best[$i in 0..SIDE][$j in 0..SIDE]: u32;
                sentinel best = 0;
                best[$i][$j] = max(best[$i - 1][$j], best[$i][$j - 1]) + $($gain)*;
                best[SIDE - 1][SIDE - 1]
            }
        }
        let all = tabulate::<u32>(SIDE, SIDE, |$i, $j, near| {
            let $sources = $sources.borrow();
            near(-1, 0).max(near(0, -1)).unwrap_or(0) + $($gain)*
        });
        check(&all[all.len() - 1], true, || $name(&mut $sources.borrow_mut()));
    })*};
}

#[test]
fn sequences_and_elements_of_any_type() {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut rows = crate::grid(4, SIDE, || rng.u32(..4));
    let s = std::cell::RefCell::new(Sources {
        words: (0..SIDE).map(|_| "x".repeat(rng.usize(..5))).collect(),
        suffixes: Suffixes("y".repeat(SIDE)),
        shared: (0..SIDE).map(|_| rng.u32(..9)).collect(),
        by_key: (0..SIDE).map(|key| (key, rng.u32(..9))).collect(),
        pairs: std::array::from_fn(|_| (rng.u8(..3), rng.char('a'..'d'))),
        rows: &mut rows,
    });
    agree! { s, |i, j|
        borrowed_elements: { blend(length(&s.words[i]), length(s.words[j].as_str())) }
        unsized_elements: { blend(length(&s.suffixes[i]), length(&s.suffixes[j])) }
        behind_pointers: { blend(s.shared[i], s.by_key[&j]) }
        two_keys: { blend(u32::from(s.pairs[i].0) + u32::from(s.pairs[i].1), s.rows[2][j]) }
        row_chosen_by_key: { s.rows[usize::from(s.pairs[i].0)][j].pow(2) }
        in_a_closure: { s.rows.iter().map(|row| blend(row[i], s.rows[0][j])).sum::<u32>() }
        with_the_indices: { blend(s.rows[1][i], s.rows[3][j]).min(u32::from(i < j)).pow(2) }
        beyond_the_end: { (if i + 1 < SIDE { s.rows[0][i + 1] } else { s.rows[0][j] }).pow(2) }
    }
}

//! Section 1: where a function may stand, what it keeps, and what its body may hold.

use crate::binomial;
use dp_runtime::Error;
use dp_runtime::prelude::*;
use std::ops::Add;

mod library {
    dp_runtime::dp! {
        /// Documented, public and inlined.
        #[inline]
        #[must_use]
        pub fn fibonacci(n: usize) -> u64 {
            state f[i in 0..=n]: u64;
            base f[0] = 0;
            base f[1] = 1;
            f[i] = f[i - 1] + f[i - 2];
            f[n]
        }

        #[cfg(any())]
        pub fn fibonacci(n: Missing) -> Missing {
            state f[i in 0..=n]: Missing;
            f[i] = missing();
            f[n]
        }

        pub(super) fn no_table(n: u64) -> u64 {
            n + fibonacci(10)
        }
    }
}

#[test]
fn one_macro_holds_several_functions_with_their_attributes() {
    let pointer: fn(usize) -> u64 = library::fibonacci;
    assert_eq!(pointer(90), 2_880_067_194_370_816_120);
    assert_eq!(library::no_table(1), 56);
}

struct Stairs<T> {
    steps: Vec<usize>,
    unit: T,
    asked: usize,
}

impl<T: Copy + Default + Add<Output = T>> Stairs<T> {
    const GROUND: usize = 0;

    dp! {
        fn ways(&self, n: usize) -> T {
            state ways[i in 0..=n]: T;
            base ways[Self::GROUND] = self.unit;
            sentinel ways = T::default();
            ways[i] = sum(for step in &self.steps { ways[i - step] });
            ways[n]
        }

        fn ask(&mut self, n: usize) -> usize {
            self.asked += 1;
            state total[i in 0..=n]: usize;
            sentinel total = 0;
            total[i] = total[i - 1] + self.steps.len();
            let answer = total[n];
            self.asked += answer;
            self.asked
        }

        fn extended(mut self, n: usize) -> Self {
            state step[i in 0..=n]: usize;
            base step[0] = self.steps[0];
            step[i] = 2 * step[i - 1];
            fill memo;
            let longest = step[n];
            self.steps.push(longest);
            self
        }
    }
}

#[test]
fn methods_take_every_kind_of_receiver() {
    let mut stairs = Stairs { steps: vec![1, 2], unit: 1_u64, asked: 0 };
    assert_eq!(stairs.ways(10), 89);
    assert_eq!(stairs.ask(4), 11);
    assert_eq!(stairs.extended(3).steps, [1, 2, 8]);
    assert_eq!(Stairs { steps: vec![1, 2], unit: 0.5, asked: 0 }.ways(10), 44.5);
}

#[test]
fn a_trait_and_its_impl_hold_functions() {
    trait Weights {
        fn weight(&self, i: usize) -> u32;
        fn squares(&self, n: usize) -> u32;

        dp! {
            fn total(&self, n: usize) -> u32 {
                state total[i in 0..=n]: u32;
                base total[0] = 0;
                total[i] = total[i - 1] + self.weight(i);
                total[n]
            }
        }
    }
    impl Weights for u32 {
        fn weight(&self, i: usize) -> u32 {
            self * i as u32
        }

        dp! {
            fn squares(&self, n: usize) -> u32 {
                state total[i in 0..=n]: u32;
                base total[0] = 0;
                total[i] = total[i - 1] + self * i * i;
                total[n]
            }
        }
    }
    let weights: &dyn Weights = &2_u32;
    assert_eq!((weights.total(10), weights.squares(10)), (110, 770));
}

#[test]
fn generics_lifetimes_and_where_clauses_are_kept() {
    dp! {
        fn common<A, B>(a: &[A], b: impl AsRef<[B]>) -> usize where A: PartialEq<B> {
            let b = b.as_ref();
            state len[i in 0..=a.len()][j in 0..=b.len()]: usize;
            base len[0][_] = 0;
            base len[_][0] = 0;
            len[i][j] = len[i - 1][j - 1] + 1 if a[i - 1] == b[j - 1];
            len[i][j] = max(len[i - 1][j], len[i][j - 1]);
            len[a.len()][b.len()]
        }

        fn running<const N: usize>(a: [i32; N]) -> [i32; N] {
            state total[i in 0..N]: i32;
            sentinel total = 0;
            total[i] = total[i - 1] + a[i];
            std::array::from_fn(|i| total[i])
        }

        fn latest<'w>(words: &[&'w str]) -> &'w str {
            state best[i in 0..words.len()]: &'w str;
            sentinel best = "";
            best[i] = max(best[i - 1], words[i]);
            best[words.len() - 1]
        }

        fn iterated((start, n): (u32, usize), step: impl Fn(u32) -> u32, last: &dyn Fn(u32) -> u32) -> impl Into<u64> {
            state x[i in 0..=n]: u32;
            base x[0] = start;
            x[i] = step(x[i - 1]);
            last(x[n])
        }
    }
    assert_eq!(common(b"ABCBDAB", "BDCABA"), 4);
    assert_eq!(common(&[String::from("a"), String::from("b")], ["b", "c"]), 1);
    assert_eq!(running([1, 2, 3]), [1, 3, 6]);
    assert_eq!(latest(&["pear", "quince", "apple"]), "quince");
    assert_eq!(iterated((1, 5), |x| x * 3, &|x| x + 1).into(), 244);
}

#[test]
fn a_function_may_call_itself_and_others_from_its_rules() {
    dp! {
        fn nested(depth: u32, n: usize) -> u64 {
            if depth == 0 {
                return 1;
            }
            state total[i in 0..=n]: u64;
            sentinel total = 0;
            total[i] = total[i - 1] + nested(depth - 1, i);
            total[n]
        }
    }
    assert_eq!(nested(3, 6), binomial(9, 3));
}

#[test]
fn the_keywords_are_ordinary_names_elsewhere() {
    fn fill(n: usize) -> usize {
        n + 1
    }
    dp! {
        fn keywords(base: u32, sentinel: u32) -> u32 {
            let mut state = [0; 2];
            state[0] = base;
            state = [state[0], sentinel];
            let (from, up, memo) = (fill(2), 1, 0);
            state total[i in 0..=from]: u32;
            base total[memo] = base;
            sentinel total = sentinel;
            total[i] = total[i - up] + state[1];
            base + total[from] + total[9]
        }

        fn tables_named_like_keywords(n: usize) -> u32 {
            state state[i in 0..=n]: u32;
            state base[i in 0..=n]: u32;
            base state[0] = 1;
            state[i] = 2 * base[i - 1];
            base[i] = state[i] + 1;
            base[n]
        }

        fn raw_names(r#in: usize) -> usize {
            state r#type[r#loop in 0..=r#in]: usize;
            base r#type[0] = 0;
            r#type[r#loop] = r#type[r#loop - 1] + r#loop;
            r#type[r#in]
        }
    }
    assert_eq!(keywords(100, 7), 228);
    assert_eq!(tables_named_like_keywords(3), 23);
    assert_eq!(raw_names(4), 10);
}

#[test]
fn a_state_after_a_fill_or_a_statement_starts_a_system() {
    dp! {
        fn trapped_water(height: &[u32]) -> u32 {
            let n = height.len();
            state left[i in 0..n]: u32;
            sentinel left = 0;
            left[i] = max(left[i - 1], height[i]);
            fill forward;
            state right[i in 0..n]: u32;
            sentinel right = 0;
            right[i] = max(right[i + 1], height[i]);
            fill reverse;
            let tallest = right[0];
            state water[i in 0..n]: u32;
            sentinel water = 0;
            water[i] = water[i - 1] + min(left[i], right[i], tallest) - height[i];
            fill memo;
            water[n - 1]
        }
    }
    assert_eq!(trapped_water(&[0, 1, 0, 2, 1, 0, 1, 3, 2, 1, 2, 1]), 6);
    assert_eq!(trapped_water(&[]), 0);
}

#[test]
fn an_earlier_table_may_size_a_later_one_and_be_read_in_its_closures() {
    every_fill! {
        fn sized(n: usize) -> u64 {
            state size[i in 0..=n]: usize;
            base size[0] = 1;
            size[i] = size[i - 1] + 1;
            fill forward;
            let extra = 0;
            state cell[i in 0..=n][j in 0..size[i]]: u64;
            sentinel cell = size[0];
            cell[i][j] = cell[i][j - 1] + (0..=j).map(|k| size[k] as u64).sum::<u64>() + extra;
            cell[n][n]
        }
    }
    assert_eq!(sized(3), 1 + 1 + 3 + 6 + 10);
}

#[test]
fn declarations_stand_in_any_order_within_a_system() {
    dp! {
        fn hofstadter(n: usize) -> (usize, usize) {
            state female[i in 0..=n]: usize;
            female[i] = i - male[female[i - 1]];
            base female[0] = 1;
            /// Declarations may be documented.
            state male[i in 0..=n]: usize;
            male[i] = i - female[male[i - 1]];
            base male[0] = 0;
            (female[n], male[n])
        }
    }
    let (female, male): (Vec<_>, Vec<_>) = (0..13).map(hofstadter).unzip();
    assert_eq!(female, [1, 1, 2, 2, 3, 3, 4, 5, 5, 6, 6, 7, 8]);
    assert_eq!(male, [0, 0, 1, 2, 2, 3, 4, 4, 5, 6, 6, 7, 7]);
}

#[test]
fn items_and_inner_attributes_stand_in_the_body() {
    dp! {
        fn with_items(n: usize) -> u64 {
            #![allow(unused_variables)]
            use std::cmp::Reverse;
            type Count = u64;
            const START: Count = 3;
            struct Step { by: Count }
            macro_rules! twice { ($x:expr) => { 2 * $x }; }
            let unused = Reverse(0);
            state t[i in 0..=n]: Count;
            base t[0] = START;
            t[i] = t[i - 1] + Step { by: twice!(square(i)) }.by;
            fn square(i: usize) -> Count { (i * i) as Count }
            t[n]
        }
    }
    assert_eq!(with_items(3), 31);
}

#[test]
fn a_rule_may_hold_its_own_variables_loops_and_closures() {
    every_fill! {
        fn catalan(n: usize) -> u64 {
            state c[i in 0..=n]: u64;
            base c[0] = 1;
            c[i] = {
                let (mut total, mut k) = (0, 0);
                let mirror = |k: usize| -> Option<usize> { Some(i.checked_sub(k)? - 1) };
                while k < i {
                    let Some(other) = mirror(k) else { break };
                    total += c[k] * c[other];
                    k += 1;
                }
                'done: {
                    if total > 0 { break 'done total; }
                    unreachable!("{}", c[0])
                }
            };
            fill forward;
            c[n]
        }
    }
    assert_eq!(catalan(20), binomial(40, 20) / 21);
}

#[test]
fn a_guard_or_a_base_keeps_plain_rust_from_a_cell() {
    every_fill! {
        fn guarded(a: &[u32]) -> u32 {
            let n = a.len();
            state t[i in 0..=n + 1]: u32;
            base t[0] = 0;
            t[i] = t[i - 1] if i > n;
            t[i] = t[i - 1] + a[i - 1] if i == 1 || a[i - 2] < a[i - 1];
            t[i] = t[i - 1] + a[i - 2].ilog2();
            fill forward;
            t[n + 1]
        }
    }
    assert_eq!((guarded(&[]), guarded(&[0, 8, 2])), (0, 11));
}

#[test]
fn an_async_function_stays_async() {
    dp! {
        try async fn doubled(n: impl Future<Output = usize>) -> Result<u32, Error> {
            let n = n.await;
            state t[i in 0..=n]: u32;
            base t[0] = 1;
            t[i] = 2 * t[i - 1];
            Ok(t[async { n }.await])
        }
    }
    let mut context = std::task::Context::from_waker(std::task::Waker::noop());
    assert_eq!(std::pin::pin!(doubled(async { 5 })).poll(&mut context), std::task::Poll::Ready(Ok(32)));
}

//! What `#[dp(batch(..))]` emits, for each kind of signature.

use crate::{binomial, kind, panic_message};
use dp_runtime::{__private::with_eager_threads, Error, ErrorKind, prelude::*, record};
use std::borrow::Cow;
use std::pin::pin;
use std::rc::Rc;
use std::task::{Context, Poll, Waker};

dp! {
    #[dp(batch(b))]
    fn distance<T: PartialEq>(a: &[T], b: &[T]) -> u32 {
        state dist[i in 0..=a.len()][j in 0..=b.len()]: u32;
        base dist[0][_] = j;
        base dist[_][0] = i;
        dist[i][j] = dist[i - 1][j - 1] if a[i - 1] == b[j - 1];
        dist[i][j] = 1 + min(dist[i - 1][j], dist[i][j - 1], dist[i - 1][j - 1]);
        dist[a.len()][b.len()]
    }

    #[dp(batch(n, k), memory = 64 << 10)]
    try fn choose(n: usize, mut k: usize) -> Result<u32, Error> {
        if k > n {
            return Ok(0);
        }
        k = k.min(n - k);
        state c[i in 0..=n][j in 0..=k]: u32;
        base c[_][0] = 1;
        base c[0][_] = 0;
        c[i][j] = c[i - 1][j - 1] + c[i - 1][j];
        Ok(c[n][k])
    }
}

#[test]
fn a_slice_is_listed_in_whatever_holds_it() {
    let words = ["sitting", "", "kitten", "mitten"];
    assert_eq!(distance_batch(b"kitten", &words), [3, 6, 0, 1]);
    assert_eq!(distance_batch(b"kitten", &words.map(|word| word.as_bytes().to_vec())), [3, 6, 0, 1]);
    assert_eq!(distance_batch(&[String::from("a")], &[[String::from("a")], [String::new()]]), [0, 1]);
    assert_eq!(distance_batch(b"kitten", &words[..0]), []);
}

#[test]
fn each_input_has_its_own_fault_and_its_own_memory() {
    let results = choose_batch(&[30, 200, 3, 100_000, 200], &[15, 100, 4, 50_000, 2]);
    let expected = [Ok(binomial(30, 15) as u32), Err(ErrorKind::Overflow), Ok(0), Err(ErrorKind::TooLarge), Ok(19_900)];
    assert_eq!(results[1], choose(200, 100));
    assert_eq!(results.into_iter().map(kind).collect::<Vec<_>>(), expected);
    assert_eq!(choose_batch(&[1000; 2000], &[2; 2000]), vec![Ok(499_500); 2000]);
}

#[test]
fn unequal_lists_panic() {
    let message = panic_message(|| choose_batch(&[1, 2], &[1]));
    assert_eq!(message, "`choose_batch` takes lists of one length, but `n` has 2 and `k` has 1");
}

#[test]
fn other_types_are_cloned_and_the_rest_copied() {
    dp! {
        #[dp(batch(text, extra))]
        fn total(text: &str, mut extra: Vec<u32>, (low, high): (u8, u8), _: (), score: impl Fn(u8) -> u32 + Copy) -> u32 {
            extra.extend(text.bytes().map(|letter| score(letter.clamp(low, high))));
            state sum[i in 0..extra.len()]: u32;
            sentinel sum = 0;
            sum[i] = sum[i - 1] + extra[i];
            sum[extra.len() - 1]
        }
    }
    let texts = [Cow::from("az"), Cow::from(String::new())];
    assert_eq!(total_batch(&texts, &[vec![1], vec![]], (b'b', b'c'), (), u32::from), [198, 0]);
}

#[test]
fn borrows_and_anonymous_types_pass_through() {
    dp! {
        #[dp(batch(items))]
        fn greatest<'a, T: Ord>(items: &'a [T], skipped: &[usize]) -> Option<&'a T> {
            state best[i in 0..items.len()]: Option<&'a T>;
            sentinel best = None;
            best[i] = std::cmp::max(best[i - 1], (!skipped.contains(&i)).then_some(&items[i]));
            best[items.len() - 1]
        }

        #[dp(batch(words, numbers, tests))]
        fn shown(words: &[(&str, Cow<'_, str>)], numbers: &[impl ToString], tests: &[fn(&str) -> bool]) -> impl Into<String> {
            format!("{}{}{}{}", words[0].0, words[0].1, numbers[0].to_string(), tests[0](""))
        }
    }
    assert_eq!(greatest_batch(&[vec![9, 2, 5], vec![1]], &[0]), [Some(&5), None]);
    let (words, tests) = ([[("a", Cow::from("b"))]], [[str::is_empty as fn(&str) -> bool]]);
    assert_eq!(shown_batch(&words, &[[1]], &tests).remove(0).into(), "ab1true");
}

#[test]
fn methods_associated_functions_and_defaults_have_batches() {
    #[derive(Clone, Copy)]
    struct Stairs(usize);
    impl Stairs {
        dp! {
            #[dp(batch(n))]
            fn ways<const FIRST: u64>(&self, n: usize) -> u64 {
                state ways[i in 0..=n]: u64;
                sentinel ways = 0;
                base ways[0] = FIRST;
                ways[i] = sum(for step in 1..=self.0 { ways[i - step] });
                ways[n]
            }

            #[dp(batch(more))]
            fn longer(mut self, more: usize) -> usize {
                self.0 += more;
                self.0
            }

            #[dp(batch(n))]
            fn new(n: usize) -> Self {
                Self(n)
            }
        }
    }
    trait Doubling {
        dp! {
            #[dp(batch(n))]
            fn power(&self, n: usize) -> u64 {
                state t[i in 0..=n]: u64;
                base t[0] = 1;
                t[i] = 2 * t[i - 1];
                t[n]
            }
        }
    }
    impl Doubling for Stairs {}
    let stairs = Stairs::new_batch(&[2])[0];
    assert_eq!(stairs.ways_batch::<1>(&[10, 0]), [89, 1]);
    assert_eq!(stairs.longer_batch(&[1, 1]), [3, 3]);
    assert_eq!(stairs.power_batch(&[3, 10]), [8, 1024]);
}

#[test]
#[deny(missing_docs, unfulfilled_lint_expectations, non_snake_case)]
fn visibility_attributes_and_qualifiers_carry_over() {
    mod inner {
        dp_runtime::dp! {
            #[dp(batch(n))]
            #[expect(non_snake_case)]
            #[must_use]
            pub(super) const fn Triangle(n: usize) -> u32 {
                state t[i in 0..=n]: u32;
                sentinel t = 0;
                t[i] = t[i - 1] + i;
                t[n]
            }

            #[dp(batch(n))]
            #[cfg(any())]
            pub fn r#try(n: Missing) {}

            #[dp(batch(n))]
            pub async fn r#try(n: usize) -> Option<u32> {
                #![allow(unused_parens)]
                let n = (n.checked_sub(1)?);
                state t[i in 0..=n]: u32;
                t[i] = i;
                Some(t[n])
            }
        }
    }
    assert_eq!(inner::Triangle_batch(&[4, 100]), [const { inner::Triangle(4) }, 5050]);
    let polled = pin!(inner::try_batch(&[0, 5])).poll(&mut Context::from_waker(Waker::noop()));
    assert_eq!(polled, Poll::Ready(vec![None, Some(4)]));
}

#[test]
fn threads_share_the_inputs_unless_they_are_recorded() {
    dp! {
        #[dp(batch(a), parallel, trace)]
        fn total(a: &[u32]) -> (u32, bool) {
            state sum[i in 0..a.len()]: u32;
            sentinel sum = 0;
            sum[i] = sum[i - 1] + a[i];
            (sum[a.len() - 1], rayon_core::current_thread_index().is_some())
        }
    }
    let lists: Vec<Rc<[u32]>> = (0..100).map(|n| (1..=n).collect()).collect();
    let (sums, pooled): (Vec<u32>, Vec<bool>) = with_eager_threads(|| total_batch(&lists)).into_iter().unzip();
    assert_eq!(sums, (0..100).map(|n| n * (n + 1) / 2).collect::<Vec<_>>());
    assert!(pooled.contains(&true));
    let (results, _) = record(|| with_eager_threads(|| total_batch(&lists[..5])));
    assert_eq!(results, [0, 1, 3, 6, 10].map(|sum| (sum, false)));
}

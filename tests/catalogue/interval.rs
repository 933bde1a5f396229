#[expect(dead_code, reason = "`main` is not called")]
#[path = "../../examples/interval.rs"]
mod example;

use crate::exhaustive::subsequences;
use crate::random;
use example::{longest_palindromic_subsequence, matrix_chain};

#[test]
fn published_answers() {
    assert_eq!(longest_palindromic_subsequence(b"bbbab"), 4);
    assert_eq!(longest_palindromic_subsequence(b"character"), 5);
    assert_eq!(matrix_chain(&[30, 35, 15, 5, 10, 20, 25]), (15_125, "((A1 (A2 A3)) ((A4 A5) A6))".into()));
}

#[test]
fn longest_palindromic_subsequence_is_the_best_of_all_subsequences() {
    for mut rng in random::cases() {
        let s = random::word(&mut rng, 0..=9, b"abc");
        let palindromes = subsequences(&s).filter(|part| part.iter().eq(part.iter().rev()));
        assert_eq!(Some(longest_palindromic_subsequence(&s)), palindromes.map(|part| part.len() as u32).max(), "{s:?}");
    }
}

/// Every order in which to multiply neighbouring `factors`, as its cost and its brackets.
fn all_orders(p: &[u64], factors: &[String]) -> Vec<(u64, String)> {
    if let [product] = factors {
        return vec![(0, product.clone())];
    }
    let multiply_first = |k: usize| {
        let product = format!("({} {})", factors[k - 1], factors[k]);
        let rest =
            all_orders(&[&p[..k], &p[k + 1..]].concat(), &[&factors[..k - 1], &[product], &factors[k + 1..]].concat());
        rest.into_iter().map(move |(cost, brackets)| (cost + p[k - 1] * p[k] * p[k + 1], brackets))
    };
    (1..factors.len()).flat_map(multiply_first).collect()
}

#[test]
fn matrix_chain_and_its_brackets_are_the_best_of_all_orders() {
    for mut rng in random::cases() {
        let p = random::list(&mut rng, 2..=7, |rng| rng.u64(1..12));
        let orders = all_orders(&p, &(1..p.len()).map(|number| format!("A{number}")).collect::<Vec<_>>());
        let found = matrix_chain(&p);
        assert_eq!(Some(found.0), orders.iter().map(|order| order.0).min(), "{p:?}");
        assert!(orders.contains(&found), "{p:?}: {found:?}");
    }
}

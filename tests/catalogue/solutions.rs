#[expect(dead_code, reason = "`main` is not called")]
#[path = "../../examples/solutions.rs"]
mod example;

use crate::exhaustive::compositions;
use crate::random;
use example::{GRAMMAR, best_alignments, best_tokens, keep_the_roll, parse, sentences};

#[test]
fn known_answers() {
    assert_eq!(sentences("catsanddog", &["cat", "cats", "and", "sand", "dog"]), ["cat sand dog", "cats and dog"]);
    assert_eq!(best_alignments(b"GATTACA", b"GCATGCU", 0), (0, 3));
    let tree = "(S (NP we) (VP (VP (V eat) (NP rice)) (PP (P with) (NP forks))))";
    assert_eq!(parse(&["we", "eat", "rice", "with", "forks"], &GRAMMAR).as_deref(), Some(tree));
    assert_eq!(parse(&["eat", "we"], &GRAMMAR), None);
    // One more roll is worth 3.5, and two are worth 4.25.
    let least_kept = [0, 1, 2].map(|left| (1..=6).find(|&face| keep_the_roll(3)[[left, face]] == Some(true)));
    assert_eq!(least_kept, [Some(1), Some(4), Some(5)]);
}

#[test]
fn tokens_agree_with_every_way_to_cut_the_text() {
    for mut rng in random::cases().take(60) {
        let text = String::from_utf8(random::word(&mut rng, 0..=8, b"ab")).unwrap();
        let log_p = ["a", "b", "ab", "ba", "aab"].map(|token| (token, -f64::from(rng.u8(..))));
        let take = |(at, total): (usize, f64), len: usize| {
            log_p.iter().find(|(token, _)| *token == &text[at..at + len]).map(|(_, log_p)| (at + len, total + log_p))
        };
        let cuts = compositions(text.len()).filter_map(|lengths| lengths.into_iter().try_fold((0, 0.0), take));
        let mut totals: Vec<f64> = cuts.map(|(_, total)| total).collect();
        assert_eq!(sentences(&text, &log_p.map(|(token, _)| token)).len(), totals.len());
        totals.sort_by(|a, b| b.total_cmp(a));
        totals.truncate(4);
        let best = best_tokens(&text, &log_p, 4);
        assert_eq!(best.iter().map(|(total, _)| *total).collect::<Vec<_>>(), totals);
        assert!(best.iter().all(|(_, tokens)| tokens.concat() == text));
    }
}

#[test]
fn each_alignment_is_counted_once() {
    fn scores(a: &[u8], b: &[u8], open: i32, last: char) -> Vec<i32> {
        let then = |a, b, column, score| scores(a, b, open, column).into_iter().map(move |rest| rest + score).collect();
        let gap = |column| if column == last { -1 } else { -1 - open };
        let pair = a.first().zip(b.first()).map(|(x, y)| then(&a[1..], &b[1..], '=', if x == y { 1 } else { -1 }));
        let down = a.get(1..).map(|a| then(a, b, 'v', gap('v')));
        let across = b.get(1..).map(|b| then(a, b, '>', gap('>')));
        let end = (a.is_empty() && b.is_empty()).then(|| vec![0]);
        [pair, down, across, end].into_iter().flatten().flatten().collect()
    }
    for mut rng in random::cases().take(100) {
        let ([a, b], open) = ([(); 2].map(|()| random::word(&mut rng, 0..=5, b"AC")), rng.i32(0..3));
        let scores = scores(&a, &b, open, '=');
        let best = *scores.iter().max().unwrap();
        let count = scores.iter().filter(|&&score| score == best).count() as u128;
        assert_eq!(best_alignments(&a, &b, open), (best, count));
    }
}

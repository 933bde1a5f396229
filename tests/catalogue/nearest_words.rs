#[expect(dead_code, reason = "`main` is not called")]
#[path = "../../examples/nearest_words.rs"]
mod example;

use crate::random;
use example::nearest;

/// Whether `a` can become `b`, trying every edit at the front.
fn is_within(a: &[u8], b: &[u8], edits: u32) -> bool {
    let after = |i: usize, j: usize, cost: u32| {
        i <= a.len() && j <= b.len() && cost <= edits && is_within(&a[i..], &b[j..], edits - cost)
    };
    let is_swap = matches!((a, b), ([p, q, ..], [r, s, ..]) if (p, q) == (s, r));
    a == b
        || after(1, 1, (a.first() != b.first()).into())
        || after(1, 0, 1)
        || after(0, 1, 1)
        || is_swap && after(2, 2, 1)
}

#[test]
fn known_answers() {
    assert_eq!(nearest("kitten", ["sitting", "mitten", "mitten", "dog"], 3), [(1, "mitten"), (3, "sitting")]);
    assert_eq!(nearest("ca", ["abc", "ac"], 3), [(1, "ac"), (3, "abc")]);
    assert_eq!(nearest("Éclair", ["eclair", "éclair", "éclair😀"], 1), [(0, "éclair"), (1, "eclair"), (1, "éclair😀")]);
}

#[test]
fn agrees_with_every_script_of_edits() {
    for mut rng in random::cases().take(100) {
        let word = |rng: &mut _| String::from_utf8(random::word(rng, 0..=6, b"abc")).unwrap();
        let (query, mut words, most) = (word(&mut rng), random::list(&mut rng, 0..=60, word), rng.u8(..4));
        let found = format!("{:?}", nearest(&query, words.iter().map(String::as_str), most));
        words.sort();
        words.dedup();
        let distance =
            |word: &String| (0..=most.into()).find(|&edits| is_within(query.as_bytes(), word.as_bytes(), edits));
        let mut expected: Vec<_> = words.iter().filter_map(|word| Some((distance(word)?, word))).collect();
        expected.sort();
        assert_eq!(found, format!("{expected:?}"), "{query:?} within {most}");
    }
}

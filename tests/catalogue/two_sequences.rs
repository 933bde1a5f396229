#[expect(dead_code, reason = "`main` is not called")]
#[path = "../../examples/two_sequences.rs"]
mod example;

use crate::allocation::peak_bytes;
use crate::exhaustive::subsequences;
use crate::{data, random};
use example::{Edit, edit_distance, edit_script, lcs, lcs_length, regex_matches, wildcard_matches};
use std::collections::HashSet;

fn is_subsequence(part: &[u8], whole: &[u8]) -> bool {
    let mut rest = whole.iter();
    part.iter().all(|letter| rest.any(|other| other == letter))
}

fn assert_lcs(a: &[u8], b: &[u8], length: usize) {
    assert_eq!(lcs_length(a, b) as usize, length, "{a:?} {b:?}");
    let common = lcs(a, b);
    assert_eq!(common.len(), length, "{a:?} {b:?}");
    assert!(is_subsequence(&common, a) && is_subsequence(&common, b), "{a:?} {b:?}");
}

/// What `script` makes of `a`, which it must use up, and its cost.
fn replay(script: &[Edit], a: &[u8]) -> (Vec<u8>, u32) {
    let mut letters = a.iter().copied();
    let written = script.iter().filter_map(|&edit| {
        let read = if matches!(edit, Edit::Insert(_)) { None } else { Some(letters.next().unwrap()) };
        match edit {
            Edit::Keep => read,
            Edit::Replace(letter) | Edit::Insert(letter) => Some(letter),
            Edit::Delete => None,
        }
    });
    let written = written.collect();
    assert_eq!(letters.next(), None);
    (written, script.iter().map(|&edit| u32::from(edit != Edit::Keep)).sum())
}

fn assert_edits(a: &[u8], b: &[u8], distance: u32) {
    assert_eq!(edit_distance(a, b), distance, "{a:?} {b:?}");
    assert_eq!(replay(&edit_script(a, b), a), (b.to_vec(), distance), "{a:?} {b:?}");
}

#[test]
fn published_answers() {
    assert_lcs(b"ABCBDAB", b"BDCABA", 4);
    assert_lcs(b"abc", b"def", 0);
    assert_edits(b"horse", b"ros", 3);
    assert_edits(b"intention", b"execution", 5);
    assert!(wildcard_matches(b"adceb", b"*a*b"));
    assert!(!wildcard_matches(b"acdcb", b"a*c?b"));
    assert!(regex_matches(b"aab", b"c*a*b"));
    assert!(!regex_matches(b"mississippi", b"mis*is*p*."));
}

#[test]
fn lcs_is_the_longest_of_all_common_subsequences() {
    for mut rng in random::cases() {
        let (a, b) = (random::word(&mut rng, 0..=8, b"abc"), random::word(&mut rng, 0..=10, b"abc"));
        let common = subsequences(&a).filter(|part| is_subsequence(part, &b));
        assert_lcs(&a, &b, common.map(|part| part.len()).max().unwrap());
    }
}

/// Applies every possible edit, round after round, until `b` turns up.
fn edits_by_search(a: &[u8], b: &[u8]) -> u32 {
    let mut reached = HashSet::from([a.to_vec()]);
    let mut rounds = 0;
    while !reached.contains(b) {
        for word in reached.clone() {
            for (from, to) in (0..=word.len()).flat_map(|at| [(at, at), (at, word.len().min(at + 1))]) {
                reached.extend([&b""[..], b"a", b"b"].map(|letter| [&word[..from], letter, &word[to..]].concat()));
            }
        }
        rounds += 1;
    }
    rounds
}

#[test]
fn edit_distance_and_script_match_a_search_over_edits() {
    for mut rng in random::cases() {
        let (a, b) = (random::word(&mut rng, 0..=5, b"ab"), random::word(&mut rng, 0..=5, b"ab"));
        assert_edits(&a, &b, edits_by_search(&a, &b));
    }
}

#[test]
fn long_recoveries_replay_to_the_optimum() {
    for mut rng in random::cases().take(10) {
        let (a, b) = (random::word(&mut rng, 50..=200, b"ACGT"), random::word(&mut rng, 50..=200, b"ACGT"));
        assert_edits(&a, &b, edit_distance(&a, &b));
        assert_lcs(&a, &b, lcs_length(&a, &b) as usize);
    }
}

/// Tries every number of repeats for each atom: a letter (`None` for any) and whether it may repeat.
fn matches_by_backtracking(text: &[u8], atoms: &[(Option<u8>, bool)]) -> bool {
    let Some((&(letter, repeats), rest)) = atoms.split_first() else { return text.is_empty() };
    let run = text.iter().take_while(|&&next| letter.is_none_or(|letter| letter == next)).count();
    (0..=run).any(|taken| (repeats || taken == 1) && matches_by_backtracking(&text[taken..], rest))
}

#[test]
fn wildcard_matching_agrees_with_backtracking() {
    for mut rng in random::cases() {
        let (text, pattern) = (random::word(&mut rng, 0..=6, b"ab"), random::word(&mut rng, 0..=5, b"ab?**"));
        let atoms: Vec<_> = pattern.iter().map(|&c| (c.is_ascii_alphabetic().then_some(c), c == b'*')).collect();
        assert_eq!(wildcard_matches(&text, &pattern), matches_by_backtracking(&text, &atoms), "{text:?} {pattern:?}");
    }
}

#[test]
fn regex_matching_agrees_with_backtracking() {
    for mut rng in random::cases() {
        let text = random::word(&mut rng, 0..=6, b"ab");
        let atoms = random::list(&mut rng, 0..=5, |rng| ([Some(b'a'), Some(b'b'), None][rng.usize(..3)], rng.bool()));
        let write = |&(letter, repeats): &(Option<u8>, bool)| [letter.or(Some(b'.')), repeats.then_some(b'*')];
        let pattern: Vec<u8> = atoms.iter().flat_map(write).flatten().collect();
        assert_eq!(regex_matches(&text, &pattern), matches_by_backtracking(&text, &atoms), "{text:?} {pattern:?}");
    }
}

#[test]
#[ignore = "reads ../shared/data"]
fn the_genomes_in_memory_that_follows_their_length() {
    let (human, orangutan) = (data::fasta("MT-human"), data::fasta("MT-orang"));
    let (answers, bytes) = peak_bytes(|| (edit_distance(&human, &orangutan), lcs_length(&human, &orangutan)));
    assert_eq!(answers, (3315, 13_966));
    assert!(bytes <= 16 * human.len() * size_of::<u32>(), "{bytes} bytes");
}

#[test]
#[ignore = "reads ../shared/data"]
fn the_edit_script_of_the_genomes_in_64_mib() {
    let (human, orangutan) = (data::fasta("MT-human"), data::fasta("MT-orang"));
    let (script, bytes) = peak_bytes(|| edit_script(&human, &orangutan));
    assert_eq!(replay(&script, &human), (orangutan, 3315));
    assert!(bytes <= 64 << 20, "{bytes} bytes");
}

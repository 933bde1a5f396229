#[expect(dead_code, reason = "`main` is not called")]
#[path = "../../examples/segmentation.rs"]
mod example;

use crate::exhaustive::compositions;
use crate::random;
use example::word_break;

#[test]
fn published_answers() {
    assert!(word_break("applepenapple", &["apple", "pen"]));
    assert!(!word_break("catsandog", &["cats", "dog", "sand", "and", "cat"]));
}

#[test]
fn words_may_hold_any_character() {
    assert!(word_break("déjàvu", &["vu", "déjà"]));
    assert!(!word_break("déjà", &["d", "jà"]));
}

#[test]
fn agrees_with_every_way_to_cut_the_text() {
    for mut rng in random::cases() {
        let word = |rng: &mut _, len| String::from_utf8(random::word(rng, len, b"ab")).unwrap();
        let (text, words) = (word(&mut rng, 0..=8), random::list(&mut rng, 0..=7, |rng| word(rng, 0..=3)));
        let words: Vec<&str> = words.iter().map(String::as_str).collect();
        let take_word = |at: usize, len: usize| words.contains(&&text[at..at + len]).then_some(at + len);
        let splits = compositions(text.len()).any(|lengths| lengths.into_iter().try_fold(0, take_word).is_some());
        assert_eq!(word_break(&text, &words), splits, "{text:?} from {words:?}");
    }
}

//! Segmentation: a prefix is a shorter prefix and one more piece.

use dp_runtime::prelude::*;

dp! {
    /// Word Break: `splits[i]` is whether the first `i` bytes of `text` are a run of `words`.
    pub fn word_break(text: &str, words: &[&str]) -> bool {
        let ends_at = |i: usize, word: &str| !word.is_empty() && text.as_bytes()[..i].ends_with(word.as_bytes());
        state splits[i in 0..=text.len()]: bool;
        base splits[0] = true;
        splits[i] = any(for word in words { ends_at(i, word) && splits[i - word.len()] });
        splits[text.len()]
    }
}

fn main() {
    println!("Word Break: {}", word_break("applepenapple", &["apple", "pen"]));
}

//! Cutting a text into pieces.

#[allow(dead_code)]
#[path = "../../../examples/segmentation.rs"]
mod example;

use super::catalogue_row;

const WORDS: [&str; 8] = ["apple", "pen", "pine", "pineapple", "applepen", "pi", "nap", "leap"];

fn word_break(text: &str, words: &[&str]) -> bool {
    let mut splits = vec![true; text.len() + 1];
    for i in 1..=text.len() {
        let start = &text.as_bytes()[..i];
        splits[i] =
            words.iter().any(|word| !word.is_empty() && start.ends_with(word.as_bytes()) && splits[i - word.len()]);
    }
    splits[text.len()]
}

pub fn run() {
    catalogue_row(
        "word break, 10^5 words",
        "one table",
        |rng| ((0..100_000).map(|_| WORDS[rng.usize(..WORDS.len())]).collect::<String>(), WORDS.to_vec()),
        |(text, words)| example::word_break(text, words),
        |(text, words)| word_break(text, words),
    );
}

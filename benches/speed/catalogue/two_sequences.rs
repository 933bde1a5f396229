//! Two sequences.

#[allow(dead_code)]
#[path = "../../../examples/two_sequences.rs"]
mod example;

use super::catalogue_row;
use example::Edit;
use fastrand::Rng;

fn lcs(a: &[u8], b: &[u8]) -> Vec<u8> {
    let width = b.len() + 1;
    let mut len = vec![0_u32; (a.len() + 1) * width];
    for (i, x) in a.iter().enumerate().rev() {
        for (j, y) in b.iter().enumerate().rev() {
            let at = i * width + j;
            len[at] = if x == y { len[at + width + 1] + 1 } else { len[at + width].max(len[at + 1]) };
        }
    }
    let (mut i, mut j, mut common) = (0, 0, Vec::new());
    while i < a.len() && j < b.len() {
        if a[i] == b[j] {
            common.push(a[i]);
            (i, j) = (i + 1, j + 1);
        } else if len[(i + 1) * width + j] >= len[i * width + j + 1] {
            i += 1;
        } else {
            j += 1;
        }
    }
    common
}

fn edit_script(a: &[u8], b: &[u8]) -> Vec<Edit> {
    let width = b.len() + 1;
    let mut dist: Vec<u32> = (0..width as u32).collect();
    dist.resize((a.len() + 1) * width, 0);
    for (i, x) in a.iter().enumerate() {
        dist[(i + 1) * width] = i as u32 + 1;
        for (j, y) in b.iter().enumerate() {
            let at = (i + 1) * width + j + 1;
            dist[at] = (dist[at - width - 1] + u32::from(x != y)).min(dist[at - width] + 1).min(dist[at - 1] + 1);
        }
    }
    let (mut i, mut j, mut script) = (a.len(), b.len(), Vec::new());
    while i > 0 || j > 0 {
        let (at, inside) = (i * width + j, i > 0 && j > 0);
        let (edit, up, left) = if inside && a[i - 1] == b[j - 1] {
            (Edit::Keep, 1, 1)
        } else if inside && dist[at] == dist[at - width - 1] + 1 {
            (Edit::Replace(b[j - 1]), 1, 1)
        } else if i > 0 && dist[at] == dist[at - width] + 1 {
            (Edit::Delete, 1, 0)
        } else {
            (Edit::Insert(b[j - 1]), 0, 1)
        };
        script.push(edit);
        (i, j) = (i - up, j - left);
    }
    script.reverse();
    script
}

/// Fills the rows of a matching from the end of the text. `cell` gets the letter, the column, its row and the next.
fn matches(text: &[u8], columns: usize, cell: impl Fn(Option<u8>, usize, &[bool], &[bool]) -> bool) -> bool {
    let (mut below, mut fits) = (vec![false; columns + 1], vec![false; columns + 1]);
    for letter in (0..=text.len()).rev().map(|i| text.get(i).copied()) {
        fits[columns] = letter.is_none();
        for j in (0..columns).rev() {
            fits[j] = cell(letter, j, &fits, &below);
        }
        std::mem::swap(&mut below, &mut fits);
    }
    below[0]
}

fn wildcard_matches(text: &[u8], pattern: &[u8]) -> bool {
    matches(text, pattern.len(), |letter, j, fits, below| match pattern[j] {
        b'*' => fits[j + 1] || below[j],
        wanted => (wanted == b'?' || Some(wanted) == letter) && below[j + 1],
    })
}

fn regex_matches(text: &[u8], pattern: &[u8]) -> bool {
    matches(text, pattern.len(), |letter, j, fits, below| {
        let accepts = pattern[j] == b'.' || Some(pattern[j]) == letter;
        if pattern.get(j + 1) == Some(&b'*') { fits[j + 2] || (accepts && below[j]) } else { accepts && below[j + 1] }
    })
}

fn dna(rng: &mut Rng) -> Vec<u8> {
    (0..2000).map(|_| b"ACGT"[rng.usize(..4)]).collect()
}

/// A text, and a pattern that is the text with a few letters replaced by one of `wild`.
fn text_and_pattern(wild: [&'static [u8]; 2]) -> impl Fn(&mut Rng) -> [Vec<u8>; 2] {
    move |rng| {
        let text = dna(rng);
        let pattern =
            text.chunks(1).flat_map(|letter| *wild.get(rng.usize(..20)).unwrap_or(&letter)).copied().collect();
        [text, pattern]
    }
}

pub fn run() {
    let pair = |rng: &mut Rng| [dna(rng), dna(rng)];
    catalogue_row(
        "common subsequence itself, 2000 x 2000",
        "textbook table",
        pair,
        |[a, b]| example::lcs(a, b),
        |[a, b]| lcs(a, b),
    );
    catalogue_row(
        "edit script, 2000 x 2000",
        "textbook table",
        pair,
        |[a, b]| example::edit_script(a, b),
        |[a, b]| edit_script(a, b),
    );
    catalogue_row(
        "wildcard matching, 2000 x 2000",
        "two rows",
        text_and_pattern([b"?", b"*"]),
        |[text, pattern]| example::wildcard_matches(text, pattern),
        |[text, pattern]| wildcard_matches(text, pattern),
    );
    catalogue_row(
        "regular expression matching, 2000 x 2000",
        "two rows",
        text_and_pattern([b".", b".*"]),
        |[text, pattern]| example::regex_matches(text, pattern),
        |[text, pattern]| regex_matches(text, pattern),
    );
}

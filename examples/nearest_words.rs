//! "Did you mean?": the words of a list that lie within a few edits of a query.

use dp_examples::cli;
use dp_runtime::prelude::*;
use std::process::ExitCode;

dp! {
    /// `dist[i][j]` is the fewest edits that turn `a[..i]` into `b[..j]`, unless that takes more than `most`. An edit
    /// inserts, deletes or replaces a letter, or swaps two neighbours, and no letter is edited twice.
    #[dp(batch(b), trace)]
    pub fn distance(a: &[char], b: &[char], most: u8) -> Option<u32> {
        state dist[i in 0..=a.len()][j in 0..=b.len()]: u32 in ..=most;
        base dist[0][_] = j;
        base dist[_][0] = i;
        dist[i][j] = min(
            dist[i - 1][j - 1] + u32::from(a[i - 1] != b[j - 1]),
            dist[i - 1][j] + 1,
            dist[i][j - 1] + 1,
            if i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1] { dist[i - 2][j - 2] + 1 },
        );
        finite(dist[a.len()][b.len()])
    }
}

/// The distinct words within `most` edits of `query`, with their distances: the nearest first, then in the order of
/// `str`. Capitals make no difference to a distance.
pub fn nearest<'w>(query: &str, words: impl IntoIterator<Item = &'w str>, most: u8) -> Vec<(u32, &'w str)> {
    let query = letters(query);
    // An edit changes the length by one at most.
    let may_be_near = |(_, letters): &(&str, Vec<char>)| letters.len().abs_diff(query.len()) <= most.into();
    let (words, spelt): (Vec<&str>, Vec<Vec<char>>) =
        words.into_iter().map(|word| (word, letters(word))).filter(may_be_near).unzip();
    let distances = distance_batch(&query, &spelt, most);
    let mut near: Vec<_> = distances.into_iter().zip(words).filter_map(|(edits, word)| Some((edits?, word))).collect();
    near.sort_unstable();
    near.dedup();
    near
}

fn letters(word: &str) -> Vec<char> {
    word.to_lowercase().chars().collect()
}

const WORDS: &str = "believe\ndeceive\nperceive\nrecede\nreceipt\nreceive\nreceiver\nrecipe\nrelieve\nretrieve";

fn main() -> ExitCode {
    let usage =
        "nearest_words [WORD FILE [EDITS]]    the lines of FILE (- for standard input) within EDITS (2) of WORD";
    cli::run(usage, |args, watch, out| {
        let (query, text) = match args {
            [] => ("recieve", WORDS.into()),
            [query, file] | [query, file, _] => {
                (query.to_str().ok_or("WORD is not valid Unicode")?, cli::read(file)?.1)
            }
            _ => return Err("expected WORD, FILE and perhaps EDITS".into()),
        };
        let most = args.get(2).map_or(Ok(2), |most| most.to_string_lossy().parse());
        let most = most.map_err(|_| "EDITS must be a whole number from 0 to 255")?;
        let lines = text.trim_start_matches('\u{feff}').split(['\n', '\r']).map(str::trim);
        let near = nearest(query, lines.filter(|line| !line.is_empty()), most);
        let (_, first) = near.first().ok_or_else(|| format!("no word lies within {most} edits of {query:?}"))?;
        watch.call(out, || Ok(distance(&letters(query), &letters(first), most)))?;
        Ok(near.iter().try_for_each(|(edits, word)| writeln!(out, "{edits}\t{word}"))?)
    })
}

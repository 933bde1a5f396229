//! Two sequences: a cell stands for a prefix, or a suffix, of each.

use dp_runtime::prelude::*;

/// One step of a script that turns one sequence into another, left to right.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edit {
    /// Copies the next letter, at no cost.
    Keep,
    /// Writes this letter in place of the next.
    Replace(u8),
    /// Writes this letter.
    Insert(u8),
    /// Drops the next letter.
    Delete,
}

dp! {
    /// Longest Common Subsequence: `len[i][j]` is its length for `a[..i]` and `b[..j]`.
    #[dp(require(rolling))]
    pub fn lcs_length(a: &[u8], b: &[u8]) -> u32 {
        state len[i in 0..=a.len()][j in 0..=b.len()]: u32;
        base len[0][_] = 0;
        base len[_][0] = 0;
        len[i][j] = len[i - 1][j - 1] + 1 if a[i - 1] == b[j - 1];
        len[i][j] = max(len[i - 1][j], len[i][j - 1]);
        len[a.len()][b.len()]
    }

    /// The subsequence itself: `len[i][j]` is its length for `a[i..]` and `b[j..]`, so the picks come in order.
    pub fn lcs(a: &[u8], b: &[u8]) -> Vec<u8> {
        state len[i in 0..a.len()][j in 0..b.len()]: u32;
        sentinel len = 0;
        len[i][j] = pick(a[i], len[i + 1][j + 1] + 1) if a[i] == b[j];
        len[i][j] = max(len[i + 1][j], len[i][j + 1]);
        len.picks(0, 0)
    }

    /// Edit Distance: `dist[i][j]` is the fewest edits that turn `a[..i]` into `b[..j]`.
    #[dp(require(rolling))]
    pub fn edit_distance(a: &[u8], b: &[u8]) -> u32 {
        state dist[i in 0..=a.len()][j in 0..=b.len()]: u32;
        base dist[0][_] = j;
        base dist[_][0] = i;
        dist[i][j] = dist[i - 1][j - 1] if a[i - 1] == b[j - 1];
        dist[i][j] = 1 + min(dist[i - 1][j - 1], dist[i - 1][j], dist[i][j - 1]);
        dist[a.len()][b.len()]
    }

    /// The same recurrence, asked for the edits.
    #[dp(memory = 64 << 20)]
    pub fn edit_script(a: &[u8], b: &[u8]) -> Vec<Edit> {
        state dist[i in 0..=a.len()][j in 0..=b.len()]: u32;
        base dist[0][0] = 0;
        base dist[0][_] = 1 + pick(Edit::Insert(b[j - 1]), dist[i][j - 1]);
        base dist[_][0] = 1 + pick(Edit::Delete, dist[i - 1][j]);
        dist[i][j] = pick(Edit::Keep, dist[i - 1][j - 1]) if a[i - 1] == b[j - 1];
        dist[i][j] = 1 + min(
            pick(Edit::Replace(b[j - 1]), dist[i - 1][j - 1]),
            pick(Edit::Delete, dist[i - 1][j]),
            pick(Edit::Insert(b[j - 1]), dist[i][j - 1]),
        );
        dist.picks(a.len(), b.len()).into_iter().rev().collect()
    }

    /// Wildcard Matching, with `?` and `*`: `fits[i][j]` is whether `text[i..]` matches `pattern[j..]`.
    pub fn wildcard_matches(text: &[u8], pattern: &[u8]) -> bool {
        let (m, n) = (text.len(), pattern.len());
        state fits[i in 0..=m][j in 0..=n]: bool;
        base fits[_][n] = i == m;
        fits[i][j] = fits[i][j + 1] || (i < m && fits[i + 1][j]) if pattern[j] == b'*';
        fits[i][j] = i < m && (pattern[j] == b'?' || pattern[j] == text[i]) && fits[i + 1][j + 1];
        fits[0][0]
    }

    /// Regular Expression Matching, with `.` and `x*`: `fits[i][j]` is whether `text[i..]` matches `pattern[j..]`.
    pub fn regex_matches(text: &[u8], pattern: &[u8]) -> bool {
        let (m, n) = (text.len(), pattern.len());
        let accepts = |i: usize, j: usize| i < m && (pattern[j] == b'.' || pattern[j] == text[i]);
        state fits[i in 0..=m][j in 0..=n]: bool;
        base fits[_][n] = i == m;
        fits[i][j] = fits[i][j + 2] || (accepts(i, j) && fits[i + 1][j]) if pattern.get(j + 1) == Some(&b'*');
        fits[i][j] = accepts(i, j) && fits[i + 1][j + 1];
        fits[0][0]
    }
}

fn main() {
    let (a, b) = (b"ABCBDAB", b"BDCABA");
    println!("Longest Common Subsequence: {}, {}", lcs_length(a, b), lcs(a, b).escape_ascii());
    println!("Edit Distance: {}, {:?}", edit_distance(b"horse", b"ros"), edit_script(b"horse", b"ros"));
    println!("Wildcard Matching: {}", wildcard_matches(b"adceb", b"*a*b"));
    println!("Regular Expression Matching: {}", regex_matches(b"aab", b"c*a*b"));
}

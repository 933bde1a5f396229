//! More than one best way: the `k` best, all of them, their number, a tree, and a choice for every cell.

use dp_runtime::prelude::*;

/// A rule of a grammar in Chomsky normal form, with its cost.
#[derive(Clone, Copy)]
pub enum Production {
    Word(&'static str, &'static str, u32),
    Pair(&'static str, [&'static str; 2], u32),
}

dp! {
    /// The `k` likeliest tokenisings, with their log-chances. `score[i]` is the best for `text[i..]`.
    pub fn best_tokens<'v>(text: &str, log_p: &[(&'v str, f64)], k: usize) -> Vec<(f64, Vec<&'v str>)> {
        state score[i in 0..=text.len()]: f64;
        base score[text.len()] = 0.0;
        score[i] = max(-INF, for &(token, log_p) in log_p {
            if text.as_bytes()[i..].starts_with(token.as_bytes()) { pick(token, log_p + score[i + token.len()]) }
        });
        score.top(0, k).into_iter().map(|way| (way.value, way.picks)).collect()
    }

    /// Word Break II: every way to write `text` as a run of `words`. `splits[rest]` is whether there is one for `rest`.
    pub fn sentences(text: &str, words: &[&str]) -> Vec<String> {
        state splits[rest: &str]: bool;
        base splits[""] = true;
        splits[rest] = any(for &word in words { if let Some(after) = rest.strip_prefix(word) { pick(word, splits[after]) } });
        splits.top(text, usize::MAX).iter().map(|way| way.picks.join(" ")).collect()
    }

    /// The best global score, where a gap of `len` costs `open + len`, and how many alignments have it. Each table holds
    /// the alignments that end in one kind of column, so that none is counted twice.
    pub fn best_alignments(a: &[u8], b: &[u8], open: i32) -> (i32, u128) {
        let (m, n) = (a.len(), b.len());
        state pair[i in 0..=m][j in 0..=n]: i32;
        state down[i in 0..=m][j in 0..=n]: i32;
        state across[i in 0..=m][j in 0..=n]: i32;
        sentinel pair = -INF;
        sentinel down = -INF;
        sentinel across = -INF;
        base pair[0][0] = 0;
        base pair[i][j] = -INF if i == 0 || j == 0;
        pair[i][j] = max(pair[i - 1][j - 1], down[i - 1][j - 1], across[i - 1][j - 1]) + if a[i - 1] == b[j - 1] { 1 } else { -1 };
        down[i][j] = max(pair[i - 1][j] - open, down[i - 1][j], across[i - 1][j] - open) - 1;
        across[i][j] = max(pair[i][j - 1] - open, down[i][j - 1] - open, across[i][j - 1]) - 1;
        state score: i32;
        score = max(pair[m][n], down[m][n], across[m][n]);
        (score, score.count_best::<u128>())
    }

    /// The cheapest parse of `words` as an `S`, in brackets. `cost[i][j][symbol]` derives `words[i..j]` from `symbol`.
    pub fn parse(words: &[&str], grammar: &[Production]) -> Option<String> {
        state cost[i: usize][j: usize][symbol: &str]: u32;
        cost[i][j][symbol] = min(INF, for &production in grammar {
            match production {
                Production::Word(head, word, own) if head == symbol && words[i..j] == [word] => pick((head, word), own),
                Production::Pair(head, [left, right], own) if head == symbol => {
                    for k in i + 1..j { pick((head, ""), own + cost[i][k][left] + cost[k][j][right]) }
                }
                _ => {}
            }
        });
        let tree = cost.solution(0, words.len(), "S")?;
        tree.fold(|(head, word), children: Vec<String>| format!("({head} {word}{})", children.join(" "))).pop()
    }

    /// Whether to keep a roll of a die, by the rolls that are left after it and its face. `worth[left][face]` is the
    /// expected last face under the best policy.
    pub fn keep_the_roll(rolls: usize) -> Table<Option<bool>, 2> {
        state worth[left in 0..rolls][face in 1..=6]: f64;
        worth[left][face] = max(
            pick(true, face as f64),
            if left > 0 { pick(false, sum(for next in 1..=6 { worth[left - 1][next] }) / 6.0) },
        );
        worth.choices()
    }
}

/// One in which "with" may go with the verb or, for more, with the noun.
pub const GRAMMAR: [Production; 10] = [
    Production::Pair("S", ["NP", "VP"], 0),
    Production::Pair("VP", ["V", "NP"], 1),
    Production::Pair("VP", ["VP", "PP"], 1),
    Production::Pair("NP", ["NP", "PP"], 2),
    Production::Pair("PP", ["P", "NP"], 0),
    Production::Word("NP", "we", 1),
    Production::Word("NP", "rice", 1),
    Production::Word("NP", "forks", 1),
    Production::Word("V", "eat", 0),
    Production::Word("P", "with", 0),
];

fn main() {
    println!("Tokens: {:?}", best_tokens("unable", &[("un", -1.0), ("able", -1.0), ("unable", -2.5)], 5));
    println!("Word Break II: {:?}", sentences("catsanddog", &["cat", "cats", "and", "sand", "dog"]));
    println!("Best score and alignments: {:?}", best_alignments(b"GATTACA", b"GCATGCU", 0));
    println!("Parse: {:?}", parse(&["we", "eat", "rice", "with", "forks"], &GRAMMAR));
    println!("Keep a 4 with one roll left, and with two: {:?}", [1, 2].map(|left| keep_the_roll(3)[[left, 4]]));
}

//! What `dp explain` says.

use crate::process::{DUNGEON, assert_says, dp};

fn explained(declarations: &str) -> String {
    dp(&["explain", "-"], &format!("dp! {{ fn f(n: usize, k: usize, a: &[usize]) -> u64 {{ {declarations} }} }}"))
        .success()
}

#[test]
fn the_dungeon() {
    let text = dp(&["explain", "-"], DUNGEON).success();
    let drawing = ["      j   j+1", "i     *    B", "i+1   A    ."].map(|line| format!("{:14}{line}\n", "")).concat();
    assert!(text.contains(&drawing), "{text}");
    assert_says(&text, &["A need[i + 1][j]", "B need[i][j + 1]", "i down, then j down, as declared"]);
    assert_says(&text, &["not i up: `need[i + 1][j]` would not be filled yet", "j down could be outermost"]);
    assert_says(&text, &["keeps the latest 2 rows", "time O(m * n)", "space O(n)", "rolled: yes", "vectorised: yes"]);
}

#[test]
fn clauses_are_quoted_as_they_are_written() {
    for clause in ["t[i] = 0 if i < 4 || !a.contains(&(i - 1))", "t[i] = (i + 1) * (k - 1) if b\"( \"[i] == b'('"] {
        let text = explained(&format!("state t[i in 0..n]: u64; {clause}; t[i] = 1; t[0]"));
        assert!(text.contains(&format!("{clause}\n")), "{text}");
    }
}

#[test]
fn an_interval() {
    let text = explained(
        "state t[i in 0..n][j in i..n]: u64; base t[i][i] = 0;
        t[i][j] = min(for s in i..j { t[i][s] + t[s + 1][j] }); t[0][n - 1]",
    );
    assert_says(
        &text,
        &["A t[i][s] lies at a smaller j", "B t[s + 1][j] lies at a larger i", "i down, then j up, inferred"],
    );
    assert_says(
        &text,
        &[
            "is kept whole",
            "time O(n^3), or O(n^2) where the quadrangle inequality holds",
            "space O(n^2)",
            "transposed copy",
            "tiled: yes",
            "vectorised: yes, several rounds",
        ],
    );
}

#[test]
fn a_direction_that_does_not_matter() {
    let text = explained("state t[i in 0..=n][w in 0..=k]: u64; sentinel t = 1; t[i][w] = t[i - 1][w - a[i]]; t[n][k]");
    assert_says(&text, &["not i down", "w down would work too"]);
}

#[test]
fn a_permuted_table_is_shown_as_declared() {
    let text = explained(
        "state best[w in 0..=k][i in 0..=n]: u64; base best[_][0] = 0;
        best[w][i] = { let skip = best[w][i - 1]; if a[i - 1] > w { skip } else { max(skip, best[w - a[i - 1]][i - 1] + 1) } };
        fill i up, w up; best[k][n]",
    );
    assert_says(&text, &["stored as `best[i][w]`", "* best[w][i]", "normal form best[w][0]", "the latest 2 columns"]);
    assert!(!text.contains("best[i - 1]"), "{text}");
}

#[test]
fn what_the_size_decides() {
    let jumps = explained("state t[i in 0..=n]: u64; sentinel t = 1; t[i] = t[i - k] + 1; t[n]");
    assert_says(&jumps, &["on demand: yes, if the table is too large"]);
    let grid =
        explained("state t[i in 0..=n][j in 0..=k]: u64; sentinel t = 1; t[i][j] = t[i - 1][j] + t[i][j - 1]; t[n][k]");
    assert_says(&grid, &["on the stack: yes"]);
    assert!(!grid.contains("on demand"), "{grid}");
}

#[test]
fn an_order_that_the_data_decide() {
    let text = explained("state t[i in 0..=n]: u64; sentinel t = 1; t[i] = sum(for x in a { t[i - x] }); t[n]");
    assert_says(&text, &["the fill checks it", "memoisation takes over", "time O(a.len() * n)"]);
}

#[test]
fn memoised_and_cyclic_tables() {
    let hashed = explained("state t[x: usize]: u64; base t[0] = 1; t[x] = t[x / 2]; t[n]");
    assert_says(&hashed, &["on demand", "tabulated: no, `t` has a hashed key", "O((values of x))"]);
    let cyclic =
        explained("state t[v in 0..n]: u64 from INF; base t[0] = 0; t[v] = min(for u in a { t[u] + 1 }); t[k]");
    assert_says(&cyclic, &["best first", "O(E * log V)", "V = O(n) cells and E = O(a.len() * n)"]);
}

#[test]
fn a_hashed_key_with_few_values_could_be_listed() {
    let machine =
        "state t[i in 0..n][c: char]: u64; sentinel t = 1; t[i]['a'] = t[i - 1]['b']; t[i][c] = t[i - 1][c]; t[k]['a']";
    assert_says(&explained(machine), &["`[c: char in ['a', 'b']]`"]);
    let source = "enum Side { Left, Right } dp! { fn f(at: Side) -> u8 { state t[s: Side]: u8; t[s] = 1; t[at] } }";
    assert_says(&dp(&["explain", "-"], source).success(), &["`[s: Side in [Side::Left, Side::Right]]`"]);
    assert!(
        !explained("state t[x: usize]: u64; base t[0] = 1; base t[1] = 1; t[x] = t[x / 2]; t[n]").contains("listed")
    );
}

#[test]
fn a_const_fn_has_the_limits_of_one() {
    let source = "dp! { const fn f(n: usize) -> u32 {
        state t[i in 0..n][j in 0..n]: u32; sentinel t = 1; t[i][j] = t[i - 1][j] + t[i][j - 1]; t[n - 1][n - 1]
    } }";
    assert_says(&dp(&["explain", "-"], source).success(), &["vectorised: no, a `const fn`"]);
    assert_says(&dp(&["explain", "-"], &source.replace("t[n - 1]", "fill memo; t[n - 1]")).failure(1), &["const"]);
}

#[test]
fn time_sees_bands_windows_and_submasks() {
    for (declarations, time) in [
        ("state t[i in 0..n][j: i64 in i - k..=i + k]: u64; t[i][j] = 1; t[0][0]", "O(k * n)"),
        ("state t[i in 0..n]: u64; t[i] = sum(for j in i..min(i + 3, n) { a[j] }); t[0]", "O(n)"),
        ("state t[m in 0..1 << n]: u64; t[m] = 1 + sum(for s in submasks(m) { t[m ^ s] }); t[0]", "O(3^n)"),
        ("state t[m in 0..1 << n]: u64; t[m] = 1 + sum(for b in bits(m) { t[m ^ (1 << b)] }); t[0]", "O(2^n * n)"),
    ] {
        assert_says(&explained(declarations), &[&format!("time {time}:")]);
    }
}

#[test]
fn the_manual_shows_what_the_command_prints() {
    let manual = include_str!("../../../docs/studying.md");
    let shown: Vec<&str> = manual.split("```text\n").skip(1).filter_map(|block| block.split("```").next()).collect();
    let [expansion, explanation] = shown[..] else { panic!("expected two blocks of output") };
    assert!(expansion.lines().count() > 20 && dp(&["expand", "-"], DUNGEON).success().contains(expansion));
    assert_eq!(explanation, dp(&["explain", "-"], DUNGEON).success());
}

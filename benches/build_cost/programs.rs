//! The programs whose builds are timed.

/// Solvers of each kind of plan. `NUMBER` makes the copies of one differ, so that the compiler cannot merge them.
pub const SOLVERS: [(&str, &str); 5] = [
    (
        "1-D",
        "state best[i in 0..=a.len()]: u64;
         sentinel best = 0;
         base best[0] = NUMBER;
         best[i] = max(best[i - 1], best[i - 2] + a[i - 1]);
         best[a.len()]",
    ),
    (
        "memoised",
        "state len[i in 0..a.len()]: u64;
         len[i] = NUMBER + max(0, for k in 0..a.len() { if a[k] > a[i] { len[k] } });
         fill memo;
         len[0]",
    ),
    (
        "vectorised",
        "state dist[i in 0..=a.len()][j in 0..=a.len()]: u32;
         base dist[0][_] = j;
         base dist[_][0] = i + NUMBER;
         dist[i][j] = dist[i - 1][j - 1] if a[i - 1] == a[j - 1];
         dist[i][j] = 1 + min(dist[i - 1][j], dist[i][j - 1], dist[i - 1][j - 1]);
         dist[a.len()][a.len()].into()",
    ),
    (
        "knapsack",
        "state best[i in 0..=a.len()][w in 0..=100]: u64;
         base best[0][_] = NUMBER;
         best[i][w] = max(best[i - 1][w], if w >= a[i - 1] { best[i - 1][w - a[i - 1]] + i });
         best[a.len()][100]",
    ),
    (
        "split-point",
        "state cost[i in 0..a.len()][j in i..a.len()]: u64;
         base cost[i][i] = NUMBER;
         cost[i][j] = min(for k in i..j { cost[i][k] + cost[k + 1][j] + a[i] * a[k] * a[j] });
         cost[0][a.len() - 1]",
    ),
];

/// A program that calls `count` functions with this body.
pub fn with_solvers(body: &str, count: usize) -> String {
    let function = |number: usize| {
        format!("fn solver_{number}(a: &[u8]) -> u64 {{ {} }}", body.replace("NUMBER", &number.to_string()))
    };
    let functions: String = (0..count).map(function).collect();
    let calls: String = (0..count)
        .map(|number| format!("println!(\"{{}}\", solver_{number}(std::hint::black_box(b\"abc\")));"))
        .collect();
    format!("use dp_runtime::prelude::*; dp! {{ {functions} }} fn main() {{ {calls} }}")
}

/// A program with one system of `count` tables, each of which reads the next.
pub fn with_tables(count: usize) -> String {
    let table = |number: usize| {
        let next = (number + 1) % count;
        format!(
            "state t{number}[i in 0..=a.len()]: u64; base t{number}[0] = 1; t{number}[i] = t{next}[i - 1] + a[i - 1];"
        )
    };
    with_solvers(&format!("{} t0[a.len()]", (0..count).map(table).collect::<String>()), 1)
}

//! What the page says about why a cell has its value.

use crate::browser::{browse, page};
use crate::problems::{dungeon, edits, rooms, unique_paths};
use dp_runtime::prelude::*;

#[test]
#[ignore = "needs Chromium"]
fn a_step_shows_its_clause_its_guard_and_its_formula_in_names_and_numbers() {
    let script = "say(text('title')); say(texts('thead .label')); say(texts('tbody .label'));
        for (const cell of ['dist[0][2]', 'dist[2][2]', 'dist[2][3]']) {
            goTo(cell); ['clause', 'notes', 'names', 'step'].forEach((line) => say(text(line)));
        }
        press('End'); say(text('result'))";
    let wanted = r#"edits(b"kitten", b"sitting")
b[j - 1] s i t t i n g a[i - 1]
k i t t e n
base dist[0][j] = j
i = 0, j = 2
(hidden)
dist[0][2] = 2 (base)
dist[i][j] = dist[i - 1][j - 1] if a[i - 1] == b[j - 1]
i = 2, j = 2;  a[i - 1] == b[j - 1] is true ('i' == 'i')
dist[2][2] = dist[1][1]
dist[2][2] = 1
dist[i][j] = 1 + min(dist[i - 1][j], dist[i][j - 1], dist[i - 1][j - 1])
i = 2, j = 3;  a[i - 1] == b[j - 1] is false ('i' == 't')
dist[2][3] = 1 + min(dist[1][3], dist[2][2], dist[1][2])
dist[2][3] = 1 + min(3, 1, 2) = 2
edits returns 3"#;
    assert_eq!(browse("reasons", &page(|| edits(b"kitten", b"sitting")), &[], script).join("\n"), wanted);
}

#[test]
#[ignore = "needs Chromium"]
fn a_grid_stands_beside_its_table_and_a_residue_names_its_modulus() {
    let script = "say(texts('th.name')); say(texts('th.box')); goTo('need[1][1]'); say(texts('th.current'));
        goTo('ways[1][1]'); say(text('title')); say(text('names')); say(text('step'))";
    let wanted = [
        "need d[i][j] ways",
        "-2 -3 3 -5 -10 1 10 30 -5",
        "-10",
        "2. unique_paths(2, 2)",
        "ways[1][1] = ways[0][1] + ways[1][0] (mod 1000000007)",
        "ways[1][1] = 1 + 1 = 2 (mod 1000000007)",
    ];
    assert_eq!(browse("inputs", &page(|| (dungeon(&rooms()), unique_paths(2, 2))), &[], script), wanted);
}

#[test]
#[ignore = "needs Chromium"]
fn bytes_that_are_counted_stay_numbers_and_an_element_that_no_cell_reads_is_a_label_too() {
    struct Item {
        weight: u8,
        value: u8,
    }
    dp! {
        #[dp(trace)]
        fn pack(items: &[Item], room: usize) -> u32 {
            state best[i in 0..items.len()][w in 0..=room]: u32;
            sentinel best = 0;
            best[i][w] = max(best[i - 1][w], if w >= items[i].weight { best[i - 1][w - items[i].weight] + items[i].value });
            best[items.len() - 1][room]
        }
    }
    let items = [Item { weight: 2, value: 60 }, Item { weight: 65, value: 100 }];
    let script = "say(texts('.label')); goTo('best[1][3]'); say(text('notes'))";
    let wanted =
        ["items[i].weight items[i].value 2 60 65 100", "i = 1, w = 3;  w >= items[i].weight is false (3 >= 65)"];
    assert_eq!(browse("weights", &page(|| pack(&items, 3)), &[], script), wanted);
}

#[test]
#[ignore = "needs Chromium"]
fn labels_arguments_and_clauses_stay_text() {
    dp! {
        #[dp(trace)]
        fn count(words: &[&str]) -> u32 {
            state t[i in 0..words.len()]: u32;
            t[i] = 1 if words[i] == "</script><img src=x>";
            t[i] = 0;
            t[0]
        }
    }
    let script = "say(texts('th.label')); say(text('title')); say(text('clause')); say(visible('img, b').length)";
    let wanted = [
        r#"words[i] "</script><img src=x>" "<b>""#,
        r#"count(["</script><img src=x>", "<b>"])"#,
        r#"t[i] = 1 if words[i] == "</script><img src=x>""#,
        "0",
    ];
    assert_eq!(browse("markup", &page(|| count(&["</script><img src=x>", "<b>"])), &[], script), wanted);
}

#[test]
#[ignore = "needs Chromium"]
fn listed_indices_bounds_inverses_and_soft_tables_are_shown() {
    #[derive(Clone, Copy, PartialEq)]
    enum Phase {
        Rest,
        Busy,
    }
    use Phase::{Busy, Rest};
    dp! {
        #[dp(trace)]
        fn all(pay: &[u32]) -> f64 {
            state earned[i in 0..pay.len()][s: Phase in [Rest, Busy]]: u32 in ..=5;
            sentinel earned = 0;
            earned[i][Busy] = earned[i - 1][Busy] + pay[i];
            earned[i][s] = earned[i - 1][s] if s == Rest;
            state half[i in 0..1]: u32 mod 7 inverse;
            half[i] = earned[0][Busy] / 2;
            state total: f64 soft 1.0;
            total = max(pick(0, 0.0), pick(1, 0.0));
            total + f64::from(half[0])
        }
    }
    let script = "say(texts('table:first-child th[scope=col]').split(' ').slice(0, 2));
        goTo('earned[1][Busy]'); say(text('notes')); goTo('earned[2][Busy]'); say(text('notes'));
        goTo('half[0]'); say(text('step')); goTo('total'); say(text('step'))";
    let wanted = [
        "s=Rest,Busy",
        "i = 1, s = Busy;  it is dead beyond the bound ..=5",
        "i = 2, s = Busy;  every candidate adds to a cell that is dead beyond the bound ..=5",
        "half[0] = 3 / 2 = 5 (mod 7)",
        &format!("total = soft_max(0.0, 0.0) = {}", 2_f64.ln()),
    ];
    assert_eq!(browse("syntax", &page(|| all(&[3, 4, 1])), &[], script), wanted);
}

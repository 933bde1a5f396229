use crate::process::{assert_refused, finish, output, start};
use std::fs;

#[test]
fn the_dungeon_prints_its_answer_table_route_and_health() {
    let expected = "7

health needed on entering each room:
 7  5  2
 6 11  5
 1  1  6

route: right, right, down, down
health: 7, 5, 2, 5, 6, 1
";
    assert_eq!(output("dungeon", &[], ""), expected);
}

#[test]
fn a_large_dungeon_prints_its_route_and_no_table() {
    let printed = output("dungeon", &["-"], &"-1\n".repeat(40));
    let health: Vec<String> = (1..=41).rev().map(|health| health.to_string()).collect();
    assert_eq!(printed, format!("41\n\nroute: {}\nhealth: {}\n", ["down"; 39].join(", "), health.join(", ")));
}

#[test]
fn health_may_rise_past_what_a_room_can_hold() {
    let printed = output("dungeon", &["-"], "2000000000 2000000000");
    assert!(printed.ends_with("health: 1, 2000000001, 4000000001\n"), "{printed}");
}

#[test]
fn lip_prints_its_answer_and_path() {
    assert_eq!(output("lip", &[], ""), "4\npath: 1, 2, 6, 9\n");
    assert_eq!(output("lip", &["-"], "[[3,4,5],[3,2,6],[2,2,1]]").lines().next(), Some("4"));
}

#[test]
fn unique_paths_takes_its_sides() {
    assert_eq!(output("unique_paths", &[], ""), "28\n");
    assert_eq!(output("unique_paths", &["3", "2"], ""), "3\n");
    let binomial = "22750883079422934966181954039568885395604168260154104734000\n";
    assert_eq!(output("unique_paths", &["100", "100"], ""), binomial);
    assert_refused("unique_paths", &["1000000", "1000000"], "", "at most 10000");
}

#[test]
fn a_grid_comes_from_a_file() {
    let file = concat!(env!("CARGO_TARGET_TMPDIR"), "/level (copy 2).csv");
    fs::write(file, "\u{feff}Level one\r\n\r\n−3;5\r\n−4;−9\r\n").unwrap();
    assert_eq!(output("dungeon", &[file], "").lines().next(), Some("8"));
    assert_eq!(output("lip", &[file], ""), "4\npath: -9, -4, -3, 5\n");
}

#[test]
fn a_bad_grid_gets_one_line_that_names_the_place() {
    for example in ["dungeon", "lip"] {
        assert_refused(example, &["-"], "1 2\n3\n", "standard input: row 2 (line 2)");
        assert_refused(example, &["-"], "1 2\n3 four\n", "row 2 (line 2), column 2");
        assert_refused(example, &["-"], "1 99999999999\n", "row 1 (line 1), column 2");
        assert_refused(example, &["-"], "", "empty");
        assert_refused(example, &["-"], b"\xff\xfe1\0", "UTF-8");
        assert_refused(example, &["no such file"], "", "no such file: ");
        assert_refused(example, &["a", "b"], "", "expected one file");
    }
}

#[test]
fn an_answer_that_overflows_gets_one_line_that_names_the_cell() {
    assert_refused("dungeon", &["-"], "-2000000000 -2000000000", "need[0][0]");
}

#[test]
fn bad_sides_get_one_line_that_names_the_side() {
    assert_refused("unique_paths", &["0", "3"], "", "M: \"0\" leaves the grid empty");
    assert_refused("unique_paths", &["3", "-1"], "", "N: \"-1\" is not a positive whole number");
    assert_refused("unique_paths", &["3", "99999999999999999999"], "", "N: \"99999999999999999999\" overflows");
    assert_refused("unique_paths", &["3"], "", "expected two sides");
}

#[test]
fn help_prints_the_usage() {
    for example in ["dungeon", "unique_paths", "lip"] {
        assert!(output(example, &["--help"], "").starts_with(&format!("usage: {example} [")));
    }
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    for example in ["dungeon", "lip"] {
        let mut child = start(example, &["-"]);
        drop(child.stdout.take());
        let run = finish(child, b"1 2\n3 4\n");
        assert!(run.status.success() && run.stderr.is_empty(), "{run:?}");
    }
}

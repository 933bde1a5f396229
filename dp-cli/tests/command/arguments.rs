//! The command line, the streams, and errors.

use crate::process::{DUNGEON, assert_says, command, dp, feed, scratch};

const WRONG_ORDER: &str = "// é
dp! {
    fn f(n: usize) -> u64 {
        state t[i in 0..n]: u64;
        sentinel t = 1;
        t[i] = t[i + 1];
        fill forward;
        t[0]
    }
}
";

#[test]
fn help_and_version_go_to_standard_output() {
    for arguments in [&["--help"][..], &["-h"], &["help"], &["expand", "--help"]] {
        assert_says(&dp(arguments, "").success(), &["Usage: dp expand", "dp explain", "--as", "--fn"]);
    }
    assert_eq!(dp(&["--version"], "").success(), format!("dp {}\n", env!("CARGO_PKG_VERSION")));
}

#[test]
fn a_wrong_command_line_exits_with_2() {
    for (arguments, says) in [
        (&[][..], "missing command"),
        (&["expnad", "-"], "unknown command `expnad`"),
        (&["expand"], "missing FILE"),
        (&["expand", "a.rs", "b.rs"], "`FILE` is given twice"),
        (&["expand", "--as", "fast", "-"], "unknown stage `fast`"),
        (&["expand", "-", "--as"], "missing argument"),
        (&["explain", "--as=memo", "-"], "`--as` is an option of `dp expand` only"),
        (&["expand", "--wide", "-"], "--wide"),
    ] {
        assert_says(&dp(arguments, "").failure(2), &[says, "dp --help"]);
    }
}

#[test]
fn a_file_and_standard_input_give_the_same() {
    let path = scratch("file").join("dungeon.rs");
    std::fs::write(&path, DUNGEON).unwrap();
    assert_eq!(feed(command(&["expand"]).arg(path), "").success(), dp(&["expand", "-"], DUNGEON).success());
}

#[test]
fn unreadable_input_is_an_error() {
    let missing = scratch("missing").join("absent.rs");
    assert_says(&feed(command(&["expand"]).arg(missing), "").failure(1), &["error: cannot read", "absent.rs"]);
    assert_says(&feed(&mut command(&["explain", "-"]), [0xff, 0xfe]).failure(1), &["cannot read <stdin>", "UTF-8"]);
}

#[test]
fn an_error_shows_its_line_as_rustc_does() {
    let expected = "\
error: with `i` going up, `t[i + 1]` is not filled yet when `t[i]` reads it
 --> <stdin>:6:16
  |
6 |         t[i] = t[i + 1];
  |                ^^^^^^^^
  |
  = help: write `fill reverse;`, or remove the `fill` to have it inferred
";
    for arguments in [&["expand", "-"][..], &["explain", "-"], &["expand", "--as", "tuned", "-"]] {
        assert_eq!(dp(arguments, WRONG_ORDER).failure(1).trim_end(), expected.trim_end());
    }
}

#[test]
fn the_errors_of_every_function_are_reported() {
    let twice = WRONG_ORDER.to_owned() + &WRONG_ORDER.replace("fn f", "fn g");
    assert_says(&dp(&["expand", "-"], &twice).failure(1), &["<stdin>:6:16", "<stdin>:16:16"]);
}

#[test]
fn a_file_with_nothing_to_show_is_an_error() {
    assert_says(&dp(&["expand", "-"], "fn main() {}").failure(1), &["no `dp!` function"]);
    assert_says(&dp(&["expand", "-"], "macro_rules! m { () => { dp! {} } }").failure(1), &["outside a `macro_rules!`"]);
    assert_says(&dp(&["explain", "--fn", "dungeom", "-"], DUNGEON).failure(1), &["did you mean `dungeon`?"]);
}

#[test]
fn every_truncated_file_is_an_error_and_no_panic() {
    let end = DUNGEON.find("\n}\n").unwrap();
    for cut in (0..end).step_by(23) {
        assert!(dp(&["expand", "-"], &DUNGEON[..cut]).failure(1).starts_with("error"));
    }
}

#[test]
fn no_color_wins_over_colour() {
    let run =
        |variables: &[(&str, &str)]| feed(command(&["expand", "-"]).envs(variables.to_vec()), WRONG_ORDER).failure(1);
    assert!(!run(&[]).contains('\x1b'));
    assert!(run(&[("CLICOLOR_FORCE", "1")]).contains('\x1b'));
    assert!(run(&[("CLICOLOR_FORCE", "1"), ("NO_COLOR", "")]).contains('\x1b'));
    assert!(!run(&[("CLICOLOR_FORCE", "1"), ("NO_COLOR", "1")]).contains('\x1b'));
}

#[test]
fn a_closed_pipe_ends_it_quietly() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let ran = feed(command(&["expand", "-"]).stdout(writer), DUNGEON);
    assert_eq!((ran.status, ran.err.as_str()), (Some(0), ""));
}

use dp_examples::progress;
use std::fs::{self, File};
use std::time::Duration;

/// What a `poll` with this `delay` leaves in a file, once it has heard of `done` out of `total` and is dropped.
fn shown(name: &str, delay: Duration, done: u64, total: Option<u64>) -> String {
    let file = format!("{}/progress {name}", env!("CARGO_TARGET_TMPDIR"));
    fs::write(&file, "").unwrap();
    assert!(progress::after(delay, || File::create(&file).ok())(done, total).is_continue());
    fs::read_to_string(file).unwrap().replace("\r\x1b[K", "<clear>")
}

#[test]
fn a_long_run_shows_its_share_or_its_steps_and_clears_the_line() {
    assert_eq!(shown("share", Duration::ZERO, 1, Some(8)), "<clear>12.5% done<clear>");
    assert_eq!(shown("steps", Duration::ZERO, 70_000, None), "<clear>70000 steps done<clear>");
}

#[test]
fn a_short_run_shows_nothing() {
    assert_eq!(shown("short", Duration::from_secs(3600), 1, Some(8)), "");
}

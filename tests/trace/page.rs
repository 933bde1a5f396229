//! The page of a trace. The ignored tests drive it in headless Chromium, which must be on the `PATH`.

use crate::problems::{dungeon, fibonacci, reversed, rob, rooms, route, trade, unique_paths};
use dp_runtime::record;
use std::fs;
use std::path::Path;
use std::process::Command;

const MARKUP: &str = "</script><img src=x onerror=alert(1)><!--&amp;\"\\";
const FLAGS: [&str; 9] = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--virtual-time-budget=30000",
    "--dump-dom",
];

fn page<R>(run: impl FnOnce() -> R) -> String {
    record(run).1.to_html()
}

/// The lines that `script` passes to `say`, when it runs on the page with the helpers in `probe.js`.
fn browse(name: &str, page: &str, flags: &[&str], script: &str) -> Vec<String> {
    let directory = Path::new(env!("CARGO_TARGET_TMPDIR")).join("trace").join(name);
    let (file, profile) = (directory.join("page.html"), directory.join("profile"));
    if directory.exists() {
        fs::remove_dir_all(&directory).unwrap();
    }
    fs::create_dir_all(&profile).unwrap();
    let probe = include_str!("probe.js");
    fs::write(&file, format!("{page}<script>{{ {probe} report(async (say) => {{ {script} }}); }}</script>")).unwrap();
    // Chromium refuses to start its sandbox as root.
    let is_root = Command::new("id").arg("-u").output().is_ok_and(|id| id.stdout.trim_ascii() == b"0");
    let output = Command::new("chromium")
        .args(FLAGS.iter().chain(flags))
        .args(is_root.then_some("--no-sandbox"))
        .arg(format!("--user-data-dir={}", profile.display()))
        .arg(&file)
        .output()
        .expect("`chromium` is on the PATH");
    let document = String::from_utf8_lossy(&output.stdout);
    let report = document.split_once("data-report=\"").and_then(|(_, rest)| rest.split('"').next());
    let report = report.unwrap_or_else(|| panic!("no report: {}", String::from_utf8_lossy(&output.stderr)));
    percent_decoded(report).lines().map(String::from).collect()
}

fn percent_decoded(text: &str) -> String {
    let mut parts = text.split('%');
    let mut bytes: Vec<u8> = parts.next().unwrap_or_default().into();
    for part in parts {
        bytes.push(u8::from_str_radix(&part[..2], 16).unwrap());
        bytes.extend(part[2..].bytes());
    }
    String::from_utf8(bytes).unwrap()
}

#[test]
fn the_page_refers_to_nothing_outside_it() {
    let page = page(|| dungeon(&rooms()));
    assert!(page.contains("need[2][2] = max(1, min(1, 1) - -5) = 6"));
    for reference in ["http:", "https:", "src=", "href=", "url(", "@import"] {
        assert!(!page.contains(reference), "{reference}");
    }
}

#[test]
fn text_adds_no_markup() {
    assert_eq!(page(|| reversed(MARKUP)).matches('<').count(), page(|| reversed("a")).matches('<').count());
}

#[test]
#[ignore = "needs Chromium"]
fn the_table_fills_with_the_current_cell_its_reads_and_the_winner_marked() {
    let script = "say(texts('td:not(.sentinel)')); say(texts('td.sentinel')); slide(4);
        say(text('step')); say(texts('td:not(.sentinel)')); say(marked('current')); say(marked('read'));
        say(marked('winner')); say(text('calls'))";
    let wanted = [
        "6",
        "INF INF 1 INF INF 1",
        "need[1][1] = max(1, min(1, 5) - -10) = 11",
        "11 5 1 1 6",
        "need[1][1]",
        "need[1][2] need[2][1]",
        "need[2][1]",
        "(hidden)",
    ];
    assert_eq!(browse("fill", &page(|| dungeon(&rooms())), &[], script), wanted);
}

#[test]
#[ignore = "needs Chromium"]
fn buttons_keys_the_slider_and_play_move_through_the_steps() {
    let script = "const at = () => say(text('count'));
        press('ArrowLeft'); at(); press('ArrowRight'); press('ArrowRight'); at(); press('ArrowLeft'); at();
        element('next').click(); at(); element('back').click(); at(); slide(6); at(); press('End'); at();
        visible('td')[5].click(); at(); press('Home'); element('play').click(); say(text('play'));
        await wait(1500); press(' '); await wait(3000); at(); press(' '); await wait(9000); at(); say(text('play'))";
    let report = browse("controls", &page(|| dungeon(&rooms())), &[], script).join(",").replace(" / 10", "");
    assert_eq!(report, "1,3,2,3,2,7,10,5,Pause,3,10,Play");
}

#[test]
#[ignore = "needs Chromium"]
fn the_last_step_shows_the_path_that_the_function_returns() {
    let cells: Vec<String> = route(&rooms()).iter().map(|(i, j)| format!("need[{i}][{j}]")).collect();
    let script = "say(text('path')); press('End'); say(marked('path')); say(text('path'))";
    let wanted = ["(hidden)", &cells.join(" "), &format!("Path: {}", cells.join(", "))];
    assert_eq!(browse("path", &page(|| route(&rooms())), &[], script), wanted);
}

#[test]
#[ignore = "needs Chromium"]
fn a_memoised_run_shows_its_call_stack_and_its_fault() {
    let (result, trace) = record(|| fibonacci(15));
    let script = "slide(2); say(texts('#stack li')); say(marked('waiting')); say(text('fault'));
        press('End'); say(text('step')); say(marked('failed'))";
    let fault = format!("fault: {}", result.unwrap_err());
    let wanted = ["f[13] f[14] f[15]", "f[13] f[14] f[15]", &fault, &fault, "f[14] f[15]"];
    assert_eq!(browse("memoised", &trace.to_html(), &[], script), wanted);
}

#[test]
#[ignore = "needs Chromium"]
fn several_tables_and_slices_show_what_the_step_involves() {
    let script = "document.querySelector('[title=\"cash[8][0][false]\"]').click();
        say(texts('th.name')); say(marked('winner')); element('all-slices').click(); say(visible('table').length)";
    let wanted = ["with without cash[left=7] cash[left=8]", "cash[7][1][true]", "11"];
    assert_eq!(browse("slices", &page(|| (rob(&[2, 7]), trade(&[1, 4], 8))), &[], script), wanted);
}

#[test]
#[ignore = "needs Chromium"]
fn keys_and_values_stay_text() {
    let script = "press('End'); say(visible('td')[0].title); say(visible('td')[0].textContent);
        say(document.querySelectorAll('img').length)";
    let wanted = [format!("back[{MARKUP:?}]"), format!("{:?}", reversed(MARKUP)), "0".into()];
    assert_eq!(browse("text", &page(|| reversed(MARKUP)), &[], script), wanted);
}

#[test]
#[ignore = "needs Chromium"]
fn a_long_trace_and_an_empty_one_say_so() {
    let script = "press('End'); say(text('count')); say(text('notice').split('.')[0])";
    let wanted = ["10000 / 10000", "Recording stopped after 10000 steps"];
    assert_eq!(browse("long", &page(|| unique_paths(120, 120)), &[], script), wanted);
    let script = "press('End'); say(text('step').split(':')[0])";
    assert_eq!(browse("empty", &page(|| ()), &[], script), ["No steps"]);
}

#[test]
#[ignore = "needs Chromium"]
fn the_colours_follow_light_and_dark() {
    let script = "const style = getComputedStyle(document.body);
        for (const colour of [style.backgroundColor, style.color]) say(colour.match(/\\d+/)[0] > 127 ? 'light' : 'dark')";
    let page = page(|| dungeon(&rooms()));
    assert_eq!(browse("light", &page, &["--blink-settings=preferredColorScheme=1"], script), ["light", "dark"]);
    assert_eq!(browse("dark", &page, &["--blink-settings=preferredColorScheme=0"], script), ["dark", "light"]);
}

//! The page of a trace.

use crate::browser::{browse, page};
use crate::problems::{dungeon, fibonacci, reversed, rob, rooms, route, trade, unique_paths};
use dp_runtime::record;

const MARKUP: &str = "</script><img src=x onerror=alert(1)><!--&amp;\"\\";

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
fn space_plays_after_a_click_the_address_follows_and_the_keyboard_reaches_cells() {
    let script = "element('next').focus(); element('next').click(); say(location.hash);
        say(press(' ')); say(text('play')); await wait(1500); say(location.hash); press(' ');
        say(visible('td[tabindex=\"0\"]').map((cell) => cell.title)); visible('td')[0].focus();
        press('ArrowDown'); press('ArrowRight'); say(document.activeElement.title); say(text('count'));
        press('Enter'); say(marked('current')); press('Escape'); press('ArrowRight'); say(location.hash)";
    let wanted =
        ["#step=2", "false", "Pause", "#step=4", "need[0][0]", "need[1][1]", "4 / 10", "need[1][1]", "#step=6"];
    assert_eq!(browse("keyboard", &page(|| dungeon(&rooms())), &[], script), wanted);
}

#[test]
#[ignore = "needs Chromium"]
fn a_reuse_has_its_own_mark_and_the_banner_leads_to_the_cell_at_fault() {
    let script = "goTo('reuse f[1] = 1'); say(marked('reused')); say(marked('current') || 'none');
        element('fault').click(); say(text('step')); press('End'); say(marked('culprit')); say(marked('failed'))";
    let wanted = ["f[1]", "none", "leave f[14] = 233 + 144 -> Overflow", "f[14]", "f[14] f[15] f[16]"];
    assert_eq!(browse("banner", &page(|| fibonacci(16)), &[], script), wanted);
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
    let script = "press('End'); say(text('count')); say(text('notice').split('.')[0]); say(text('result'))";
    let result = format!("unique_paths returns {}", unique_paths(120, 120));
    let wanted = ["10000 / 10000", "Recording stopped after 10000 steps", &result];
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

#[test]
fn fields_are_shown_though_their_struct_is_packed_or_they_cannot_be_copied() {
    #[repr(C, packed)]
    struct Item(u8, u32, usize);
    struct Named {
        name: String,
    }
    dp_runtime::dp! {
        #[dp(trace)]
        fn total(items: &[Item], first: &Item, names: &[Named]) -> u32 {
            state t[i in 0..items.len()]: u32;
            sentinel t = 0;
            t[i] = first.0 if items[i].1 < first.1 || names[i].name != names[0].name;
            t[i] = t[i - 1] + items[i + first.2].1;
            t[items.len() - 1]
        }
    }
    let (items, names) = ([Item(0, 701, 0), Item(0, 802, 0)], [(); 2].map(|()| Named { name: "a".into() }));
    let (sum, trace) = dp_runtime::record(|| total(&items, &items[0], &names));
    assert_eq!(sum, 1503);
    assert!(trace.to_html().contains("is false (802 "));
}

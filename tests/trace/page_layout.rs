//! What stays in view, on a desktop and on a phone.

use crate::browser::{browse, page};
use crate::problems::{dungeon, edits, rob, trade};

/// Says at which of ten steps the cell or one of its headings is hidden, or the page itself would scroll.
const SCRIPT: &str = "document.body.style.width = `${Math.min(WIDTH, innerWidth)}px`;
    for (let tenth = 10; tenth > 0; tenth--) {
        slide(Math.floor((element('slider').max - 1) * tenth / 10));
        for (const cell of visible('td.current')) {
            const headings = [cell.parentNode.firstChild, cell.closest('table').rows[0].cells[cell.cellIndex]];
            say([cell, element('step'), ...headings].every(isInView) && document.body.scrollWidth <= WIDTH ? 'seen' : cell.title);
        }
    }";

#[test]
#[ignore = "needs Chromium"]
fn the_current_cell_and_its_headings_stay_in_view() {
    let pages = [
        page(|| edits(&b"kitten".repeat(17)[..100], &b"sitting".repeat(15)[..100])),
        page(|| (rob(&[3; 60]), dungeon(&vec![vec![-1; 30]; 30]))),
        page(|| trade(&[1, 4, 2, 8, 5, 7, 1, 9, 3, 6], 5)),
    ];
    for (width, height) in [(1280, 800), (360, 740)] {
        let (window, script) = (format!("--window-size={width},{height}"), SCRIPT.replace("WIDTH", &width.to_string()));
        for page in &pages {
            let report = browse("layout", page, &[&window], &script);
            assert!(report.len() >= 9 && report.iter().all(|line| line == "seen"), "{width}: {report:?}");
        }
    }
}

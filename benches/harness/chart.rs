//! Draws the main rows as bars on a logarithmic scale.

use super::timing::Row;

/// The first row that starts with each of these is drawn. They stand for each kind of fill, at its best and its worst.
const DRAWN: [&str; 25] = [
    "edit distance with a guard",
    "edit distance in bits, 10000",
    "edit distance in bits up to",
    "global alignment in bytes",
    "local alignment, ",
    "time warping in",
    "dungeon, 4000",
    "dungeon, 12 x",
    "subset sum in bits",
    "knapsack in",
    "matrix chain",
    "Held-Karp, ",
    "house robber",
    "batch: a protein",
    "batch: a 16-byte",
    "bounded edit distance",
    "banded time warping",
    "path of Viterbi",
    "path of a seam",
    "plain formula: longest increasing",
    "plain formula: range sums",
    "walks of 10^18",
    "soft: soft-DTW",
    "LIP, ",
    "cyclic path sum",
];

const WORK_LEFT: f64 = 12.0;
const COLUMN_GAP: f64 = 16.0;
/// A generous mean, since the font is the reader's.
const LETTER_WIDTH: f64 = 6.2;
const PLOT_WIDTH: f64 = 290.0;
const RATIO_WIDTH: f64 = 70.0;
const TOP: f64 = 56.0;
const ROW: f64 = 18.0;

/// The panel changes colour with the text, so the chart reads on any page.
const STYLE: &str = "text{font:12px sans-serif;fill:#1f2328}.panel{fill:#fff}.grid{stroke:#d0d7de}\
    .level{stroke:#818b98}.faster{fill:#4493f8}.slower{fill:#e8833a}\
    @media(prefers-color-scheme:dark){text{fill:#e6edf3}.panel{fill:#0d1117}.grid{stroke:#30363d}}";

pub fn svg(rows: &[Row]) -> String {
    let mut rows: Vec<&Row> =
        DRAWN.iter().filter_map(|work| rows.iter().find(|row| row.work.starts_with(work))).collect();
    rows.sort_by(|one, other| other.ratio.total_cmp(&one.ratio));
    let column = |label: fn(&Row) -> &str| {
        let letters = rows.iter().map(|row| label(row).chars().count()).fold(20, usize::max);
        (letters as f64 * LETTER_WIDTH + COLUMN_GAP).round()
    };
    let against_left = WORK_LEFT + column(|row| &row.work);
    let plot_left = against_left + column(|row| &row.against);
    let width = plot_left + PLOT_WIDTH + RATIO_WIDTH;
    let powers = || rows.iter().map(|row| row.ratio.log2());
    let (least, greatest) = (powers().fold(-1.0, f64::min).floor(), powers().fold(1.0, f64::max).ceil());
    let x = |ratio: f64| (plot_left + PLOT_WIDTH * (ratio.log2() - least) / (greatest - least)).round();
    let bottom = TOP + ROW * rows.len() as f64;
    let height = bottom + 12.0;
    let mut parts = vec![
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}">"#
        ),
        format!("<title>How many times as fast dp! is</title><style>{STYLE}</style>"),
        bar("panel", [0.0, width], 0.0, height),
        text(WORK_LEFT, 20.0, "start", "How many times as fast dp! is"),
        text(WORK_LEFT, TOP - 10.0, "start", "WORK"),
        text(against_left, TOP - 10.0, "start", "AGAINST"),
    ];
    for power in least as i32..=greatest as i32 {
        let (tick, times) = (x(2_f64.powi(power)), 1_u64 << power.abs());
        parts.push(line(if power == 0 { "level" } else { "grid" }, tick, [TOP - 4.0, bottom]));
        parts.push(text(tick, TOP - 10.0, "middle", &if power < 0 { format!("1/{times}") } else { times.to_string() }));
    }
    for (number, Row { work, against, ratio, .. }) in rows.iter().enumerate() {
        let top = TOP + ROW * number as f64;
        parts.extend([
            text(WORK_LEFT, top + 13.0, "start", work),
            text(against_left, top + 13.0, "start", against),
            bar(
                if *ratio < 1.0 { "slower" } else { "faster" },
                [x(ratio.min(1.0)), x(ratio.max(1.0)) + 1.0],
                top + 3.0,
                12.0,
            ),
            text(width - WORK_LEFT, top + 13.0, "end", &format!("{ratio:.2}x")),
        ]);
    }
    parts.join("\n") + "\n</svg>\n"
}

fn bar(class: &str, [left, right]: [f64; 2], top: f64, height: f64) -> String {
    format!(r#"<rect class="{class}" x="{left}" y="{top}" width="{}" height="{height}"/>"#, right - left)
}

fn line(class: &str, x: f64, [top, bottom]: [f64; 2]) -> String {
    format!(r#"<path class="{class}" d="M{x} {top}V{bottom}"/>"#)
}

fn text(x: f64, y: f64, anchor: &str, markdown: &str) -> String {
    let escaped = markdown.replace('`', "").replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    format!(r#"<text x="{x}" y="{y}" text-anchor="{anchor}">{escaped}</text>"#)
}

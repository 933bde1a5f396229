//! A line that tells how far a long run has come.

use std::io::{self, IsTerminal, Write};
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

const REDRAW: Duration = Duration::from_millis(100);
/// Goes to the start of the line and clears it.
const CLEAR: &str = "\r\x1b[K";

/// A `poll` that shows progress on standard error, if that is a terminal, once the run has taken a second.
pub fn on_terminal() -> impl FnMut(u64, Option<u64>) -> ControlFlow<()> {
    after(Duration::from_secs(1), || io::stderr().is_terminal().then(io::stderr))
}

/// A `poll` that, `delay` after it is first called, writes to what `open` gives. It clears its line when it is dropped.
pub fn after<W: Write>(
    delay: Duration,
    open: impl Fn() -> Option<W>,
) -> impl FnMut(u64, Option<u64>) -> ControlFlow<()> {
    let (mut due, mut line) = (None, None);
    move |done, total| {
        let now = Instant::now();
        if now >= *due.get_or_insert(now + delay) {
            due = Some(now + REDRAW);
            if let Some(Line(out)) = line.get_or_insert_with(|| open().map(Line)) {
                // A run is worth finishing even if its progress cannot be shown.
                let _ = match total {
                    Some(total) => write!(out, "{CLEAR}{:.1}% done", 100.0 * done as f64 / total as f64),
                    None => write!(out, "{CLEAR}{done} steps done"),
                };
            }
        }
        ControlFlow::Continue(())
    }
}

struct Line<W: Write>(W);

impl<W: Write> Drop for Line<W> {
    fn drop(&mut self) {
        let _ = write!(self.0, "{CLEAR}");
    }
}

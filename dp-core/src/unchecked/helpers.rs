//! Lends work to rayon's pool without ever waiting for a thread that is busy elsewhere. Rayon's own scopes wait for
//! every task, even one that has not started.

use alloc::boxed::Box;
use alloc::sync::Arc;
use core::any::Any;
use core::panic::AssertUnwindSafe;
use std::panic::{catch_unwind, resume_unwind};
use std::sync::mpsc::channel;
use std::sync::{PoisonError, RwLock};
use std::time::Duration;

type Work<'a> = &'a (dyn Fn() + Sync);

/// Takes the work back, once the helpers that have begun it are done.
struct Recall<'a>(&'a RwLock<Option<Work<'static>>>);

impl Drop for Recall<'_> {
    fn drop(&mut self) {
        *self.0.write().unwrap_or_else(PoisonError::into_inner) = None;
    }
}

/// Runs `work` on this thread, and on up to `helpers` of the pool's that come free meanwhile. Tells whether any did.
/// The helpers have a `head_start`, which ends when one of them is done. While this thread waits for the last of them, it
/// calls `idle` for as long as that wishes.
pub(crate) fn with_helpers(helpers: usize, head_start: Duration, work: Work, idle: &dyn Fn() -> bool) -> bool {
    // SAFETY: only the lifetime changes. A helper uses the reference only under the read lock, and `Recall` removes it
    // under the write lock before this function returns or unwinds.
    let lent = Arc::new(RwLock::new(Some(unsafe { core::mem::transmute::<Work<'_>, Work<'static>>(work) })));
    let recall = Recall(&lent);
    let (report, reports) = channel::<Result<(), Box<dyn Any + Send>>>();
    for _ in 0..helpers {
        let (lent, report) = (Arc::clone(&lent), report.clone());
        rayon_core::spawn(move || {
            if let Ok(Some(work)) = lent.try_read().as_deref() {
                let _ = report.send(catch_unwind(AssertUnwindSafe(work)));
            }
        });
    }
    let early = if head_start.is_zero() { None } else { reports.recv_timeout(head_start).ok() };
    work();
    while lent.try_write().is_err() && idle() {
        std::thread::yield_now();
    }
    drop(recall);
    early.into_iter().chain(reports.try_iter()).map(|done| done.unwrap_or_else(|panic| resume_unwind(panic))).count()
        > 0
}

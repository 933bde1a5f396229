//! Lets a value hold a borrowed callback without a lifetime in its type, and be shared by threads that cannot call it.

use core::marker::PhantomData;
use core::ops::Deref;
use core::ptr::NonNull;

/// The user's `poll`, with what it has been told.
pub(crate) trait Callback {
    /// Tells of more work, and gives whether to go on.
    fn report(&self, work: usize) -> bool;
    /// Sets how much more work will be reported.
    fn expect(&self, work: Option<u64>);
}

/// A callback and the thread that may call it. It is empty except inside a [`Borrower`].
#[derive(Default)]
pub(crate) struct Lent(Option<(NonNull<dyn Callback>, usize)>);

// SAFETY: no thread but the lender's follows the pointer.
unsafe impl Send for Lent {}
// SAFETY: as above.
unsafe impl Sync for Lent {}

/// A number that no other living thread has. Without `parallel`, what holds a [`Lent`] is not `Sync`.
#[inline]
fn this_thread() -> usize {
    #[cfg(feature = "parallel")]
    return {
        std::thread_local!(static MARK: u8 = const { 0 });
        MARK.with(|mark| core::ptr::from_ref(mark).addr())
    };
    #[cfg(not(feature = "parallel"))]
    return 0;
}

impl Lent {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    /// The callback, on the thread that lent it.
    #[inline]
    pub fn get(&self) -> Option<&dyn Callback> {
        let (callback, _) = self.0.filter(|&(_, thread)| thread == this_thread())?;
        // SAFETY: this is reached only through a `Borrower`, which cannot outlive the callback or leave its thread.
        Some(unsafe { callback.as_ref() })
    }
}

/// A value with a [`Lent`] in it. It is only ever shared, so nothing can take that out.
pub struct Borrower<'a, T>(T, PhantomData<&'a dyn Callback>);

impl<'a, T> Borrower<'a, T> {
    /// `holding` must put its argument into its result, and nowhere else.
    #[inline]
    pub(crate) fn new(callback: &'a dyn Callback, holding: impl FnOnce(Lent) -> T) -> Self {
        // SAFETY: only the lifetime changes, and `Self` keeps it.
        let callback = unsafe { core::mem::transmute::<&'a dyn Callback, &'static dyn Callback>(callback) };
        Self(holding(Lent(Some((callback.into(), this_thread())))), PhantomData)
    }
}

impl<T> Deref for Borrower<'_, T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        &self.0
    }
}

//! What threads share under the feature `parallel`. Without it nothing locks, and no atomics are needed.

#[cfg(feature = "parallel")]
use core::sync::atomic::Ordering::Relaxed;

/// A value that can change behind a shared reference.
#[derive(Default)]
pub(crate) struct Guarded<T>(
    #[cfg(not(feature = "parallel"))] core::cell::RefCell<T>,
    #[cfg(feature = "parallel")] std::sync::Mutex<T>,
);

impl<T> Guarded<T> {
    #[inline]
    pub fn with<R>(&self, access: impl FnOnce(&mut T) -> R) -> R {
        #[cfg(not(feature = "parallel"))]
        return access(&mut self.0.borrow_mut());
        #[cfg(feature = "parallel")]
        return access(&mut self.0.lock().unwrap_or_else(std::sync::PoisonError::into_inner));
    }
}

/// A count that can change behind a shared reference, with no lock to take.
pub(crate) struct Counter(
    #[cfg(not(feature = "parallel"))] core::cell::Cell<usize>,
    #[cfg(feature = "parallel")] core::sync::atomic::AtomicUsize,
);

impl Counter {
    #[inline]
    pub fn new(count: usize) -> Self {
        Self(count.into())
    }

    #[inline]
    pub fn get(&self) -> usize {
        #[cfg(not(feature = "parallel"))]
        return self.0.get();
        #[cfg(feature = "parallel")]
        return self.0.load(Relaxed);
    }

    /// May undo a change that another thread is making.
    #[inline(always)]
    pub fn set(&self, count: usize) {
        #[cfg(not(feature = "parallel"))]
        self.0.set(count);
        #[cfg(feature = "parallel")]
        self.0.store(count, Relaxed);
    }

    /// Changes the count, and tells whether `change` gave a new one.
    #[inline]
    pub fn update(&self, change: impl Fn(usize) -> Option<usize>) -> bool {
        #[cfg(not(feature = "parallel"))]
        return change(self.get()).map(|count| self.0.set(count)).is_some();
        #[cfg(feature = "parallel")]
        return self.0.fetch_update(Relaxed, Relaxed, change).is_ok();
    }
}

/// Compiles only with the feature.
#[cfg(feature = "parallel")]
#[doc(hidden)]
#[macro_export]
macro_rules! needs_parallel {
    () => {};
}

#[cfg(not(feature = "parallel"))]
#[doc(hidden)]
#[macro_export]
macro_rules! needs_parallel {
    () => {
        ::core::compile_error!(
            "`#[dp(parallel)]` needs a cargo feature\n\
             add `features = [\"parallel\"]` to the dependency on dp-runtime, or remove `parallel`: the result is the same"
        );
    };
}

/// What a rule of a `parallel` function uses. Checked under every plan, so that none decides what compiles.
#[inline(always)]
pub fn input_of_parallel<T: Sync + ?Sized>(_input: &T) {}

#[inline(always)]
pub fn cell_of_parallel<T: Send + Sync>() {}

//! What threads share under the feature `parallel`. Without it nothing locks, and no atomics are needed.

#[cfg(not(feature = "parallel"))]
pub(crate) use alloc::rc::Rc as Shared;
#[cfg(feature = "parallel")]
pub(crate) use alloc::sync::Arc as Shared;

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

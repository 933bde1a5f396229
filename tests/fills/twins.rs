//! Holds a program against its memoised twin, which shares none of the faster fills.

/// Defines a function that runs both versions with each instruction set, and insists that they agree.
macro_rules! twins {
    ($(fn $name:ident($($parameter:ident: $type:ty),*) -> $value:ty { $($system:tt)* } => $answer:expr;)*) => {$(
        #[track_caller]
        fn $name($($parameter: $type),*) -> Result<$value, dp_runtime::ErrorKind> {
            dp_runtime::dp! {
                try fn planned($($parameter: $type),*) -> Result<$value, dp_runtime::Error> { $($system)* Ok($answer) }
                try fn memoised($($parameter: $type),*) -> Result<$value, dp_runtime::Error> { $($system)* fill memo; Ok($answer) }
            }
            let expected = $crate::kind(memoised($($parameter),*));
            dp_runtime::__private::vector::with_each_instruction_set(|set| {
                assert_eq!($crate::kind(planned($($parameter),*)), expected, "with {set} instructions");
            });
            expected
        }
    )*};
}

/// The cells of a table, to compare.
pub fn cells<T: Clone, const N: usize>(table: &dp_runtime::Table<T, N>) -> Vec<T> {
    table.iter().map(|(_, cell)| cell.clone()).collect()
}

/// Insists that `work` fills some row from slices.
#[track_caller]
pub fn in_segments<R>(work: impl FnOnce() -> R) -> R {
    let mut result = None;
    assert_ne!(dp_runtime::__private::vector::vectorised_rows(|| result = Some(work())), 0, "no segment was filled");
    result.unwrap()
}

//! `const fn`: in the compiler against published answers, and at run time against the same function without `const`.

/// Defines each function twice: as written in `ordinary`, and as a `const fn` in `constant`.
macro_rules! both_ways {
    ($($(#[$($option:tt)*])* fn $name:ident $parameters:tt -> $result:ty { $($body:tt)* })*) => {
        mod ordinary {
            #[allow(unused_imports)]
            use super::*;
            dp_runtime::dp! { $($(#[$($option)*])* pub fn $name $parameters -> $result { $($body)* })* }
        }
        mod constant {
            #[allow(unused_imports)]
            use super::*;
            dp_runtime::dp! { $($(#[$($option)*])* pub const fn $name $parameters -> $result { $($body)* })* }
        }
    };
}

/// Checks that both functions give the same value or the same message, and gives it.
macro_rules! agreed {
    ($name:ident($($argument:expr),*)) => {{
        let found = crate::outcome(|| constant::$name($($argument),*));
        assert_eq!(found, crate::outcome(|| ordinary::$name($($argument),*)), "{:?}", ($($argument,)*));
        found
    }};
}

mod additions;
mod arithmetic;
mod build;
mod compiled;
mod faults;
mod language;

/// The value, or the message of a fault. Only faults are kept from the panic hook, whose backtraces are slow.
fn outcome<T>(function: impl FnOnce() -> T + std::panic::UnwindSafe) -> Result<T, String> {
    static QUIET: std::sync::Once = std::sync::Once::new();
    QUIET.call_once(|| {
        let hook = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            if !panic.payload().downcast_ref::<String>().is_some_and(|message| message.starts_with('`')) {
                hook(panic);
            }
        }));
    });
    std::panic::catch_unwind(function).map_err(|panic| *panic.downcast().expect("a fault has a message"))
}

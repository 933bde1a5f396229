//! Compiles one program in every fill: as written, with its first `fill` left out, and with `fill memo`.

/// The three versions of a function, as an array of function pointers.
macro_rules! fills {
    (try fn $name:ident $parameters:tt -> $result:ty { $($body:tt)* }) => {
        fills!(@find [try fn] $name $parameters $result [] $($body)*)
    };
    (#[$option:meta] try fn $name:ident $parameters:tt -> $result:ty { $($body:tt)* }) => {
        fills!(@find [#[$option] try fn] $name $parameters $result [] $($body)*)
    };
    (fn $name:ident $parameters:tt -> $result:ty { $($body:tt)* }) => {
        fills!(@find [fn] $name $parameters $result [] $($body)*)
    };
    (@find [$($keyword:tt)*] $name:ident $parameters:tt $result:ty [$($system:tt)*]
        fill $($($word:ident)+),+; $($answer:tt)*
    ) => {{
        let declared = {
            dp! { $($keyword)* $name $parameters -> $result { $($system)* fill $($($word)+),+; $($answer)* } }
            $name
        };
        let inferred = {
            dp! { $($keyword)* $name $parameters -> $result { $($system)* $($answer)* } }
            $name
        };
        let memoised = {
            dp! { $($keyword)* $name $parameters -> $result { $($system)* fill memo; $($answer)* } }
            $name
        };
        [declared, inferred, memoised]
    }};
    (@find $keywords:tt $name:ident $parameters:tt $result:ty [$($system:tt)*] $next:tt $($rest:tt)*) => {
        fills!(@find $keywords $name $parameters $result [$($system)* $next] $($rest)*)
    };
}

/// Defines a function that runs all three versions and insists that they agree. A `try fn` gives its fault's kind.
macro_rules! every_fill {
    ($(#[$option:meta])? try fn $name:ident($($parameter:ident: $type:ty),*) -> Result<$value:ty, Error> $body:tt) => {
        fn $name($($parameter: $type),*) -> Result<$value, dp_runtime::ErrorKind> {
            let versions = fills!($(#[$option])? try fn $name($($parameter: $type),*) -> Result<$value, Error> $body);
            $crate::fills::agreed(versions.map(|version| version($($parameter),*).map_err(|error| error.kind())))
        }
    };
    (fn $name:ident($($parameter:ident: $type:ty),*) -> $result:ty { $($body:tt)* }) => {
        fn $name($($parameter: $type),*) -> $result {
            let versions = fills!(fn $name($($parameter: $type),*) -> $result { $($body)* });
            $crate::fills::agreed(versions.map(|version| version($($parameter),*)))
        }
    };
}

#[track_caller]
pub fn agreed<T: PartialEq + std::fmt::Debug>([declared, inferred, memoised]: [T; 3]) -> T {
    assert_eq!(declared, inferred, "the declared and the inferred fill differ");
    assert_eq!(declared, memoised, "the declared and the memoised fill differ");
    declared
}

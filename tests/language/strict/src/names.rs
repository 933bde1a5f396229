//! Generated code beside a user's own meanings for the names that it might have relied on.

#![no_implicit_prelude]
#![allow(dead_code, non_camel_case_types, non_upper_case_globals, unused_macros, reason = "these names are traps")]

struct Vec;
struct Option;
struct Result;
struct Some;
struct None;
struct Ok;
struct Err;
struct Box;
struct i128;
struct i64;
struct u64;
struct u8;
trait Clone {}
trait Default {}
trait From {}
trait Iterator {}
mod core {}
mod std {}
mod dp_runtime {}
const value: u32 = 1;
const key: u32 = 2;
macro_rules! panic {
    () => {};
}
macro_rules! unreachable {
    () => {};
}

/// A user's trait whose methods are named like the runtime's.
trait Vector: ::core::marker::Sized {
    fn plus(self, _: u32) -> u32 {
        7
    }

    fn times(self, _: u32) -> u32 {
        7
    }
}

impl Vector for char {}

::runtime::dp! {
    fn tabulated(dp: &[u32], i: u32) -> u32 {
        state Vec[j in 0..=dp.len()][k in 0..=i]: u32;
        base Vec[0][_] = value;
        sentinel Vec = 0;
        Vec[j][k] = max(Vec[j - 1][k] + dp[j - 1], Vec[j][k - 1] + key);
        Vec[dp.len()][i] + 'x'.plus(0)
    }

    fn memoised(n: u32) -> u32 {
        state dp[i: u32][on: bool]: u32;
        base dp[0][_] = pick('a', 1);
        dp[i][on] = sum(dp[i - 1][!on], if any(on, i > 2) { 'x'.times(i + 1) });
        dp[n][true] + argmin(for label in dp.picks(n, true) { pick(0, label) })
    }

    try fn fallible(next: &[u32]) -> ::core::result::Result<::core::option::Option<u32>, ::runtime::Error> {
        state i[v in 0..next.len()]: u32 mod 5;
        sentinel i = 0;
        i[v] = i[next[v]] + 4;
        ::core::result::Result::Ok(i.max())
    }
}

pub fn check() {
    ::core::assert!(tabulated(&[5, 6], 2) == 1 + 11 + 4 + 7);
    ::core::assert!(memoised(2) == 8);
    ::core::assert!(fallible(&[1, 9]) == ::core::result::Result::Ok(::core::option::Option::Some(4)));
}

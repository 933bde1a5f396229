//! The part of each generated crate that is not random: it calls the programs, and prints what they give.

use dp_runtime::__private::vector::{vectorised_rows, with_each_instruction_set};
use dp_runtime::__private::with_eager_threads;
use dp_runtime::Error;
use std::fmt::Debug;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::str::FromStr;

/// Every fill of one program, called with the arguments on a line.
pub type Program = fn(&str);

/// The name of a fill, and its function.
type Fill<I, C, L, W, G> = (&'static str, Function<I, C, L, W, G>);
type Function<I, C, L, W, G> = fn(
    [I; 4],
    [i64; 3],
    u128,
    C,
    &[L],
    &[L],
    &[L],
    &[W],
    &[u8],
    &[u8],
    &[Vec<G>],
    &[Vec<G>],
) -> Result<Vec<String>, Error>;

pub trait Argument: FromStr<Err: Debug> + Copy {}

impl<T: FromStr<Err: Debug> + Copy> Argument for T {}

/// Each line of the standard input has the position of a program, then its arguments. An empty line ends each reply.
pub fn serve(programs: &[Program]) {
    for line in std::io::stdin().lines().map(Result::unwrap) {
        let (position, arguments) = line.split_once('|').unwrap();
        programs[position.parse::<usize>().unwrap()](arguments);
        println!();
    }
}

fn list<T: Argument>(field: &str) -> Vec<T> {
    field.split_whitespace().map(|word| word.parse().unwrap()).collect()
}

/// Prints a line for each fill and instruction set: both names, the rows filled in lanes, and the outcome.
pub fn call<I: Argument, C: Argument, L: Argument, W: Argument, G: Argument>(
    line: &str,
    fills: &[Fill<I, C, L, W, G>],
) {
    let fields: Vec<&str> = line.split('|').collect();
    let (sizes, probes) = (*list(fields[0]).first_chunk().unwrap(), *list(fields[1]).first_chunk().unwrap());
    let (modulus, level) = (list(fields[2])[0], list(fields[3])[0]);
    let ([a, b, p], w) = ([4, 5, 6].map(|field| list(fields[field])), list(fields[7]));
    let [u, v] = [8, 9].map(|field| list(fields[field]));
    let [s, g] = [10, 11].map(|field| fields[field].split_terminator(';').map(list).collect::<Vec<_>>());
    for &(fill, function) in fills {
        let call = || function(sizes, probes, modulus, level, &a, &b, &p, &w, &u, &v, &s, &g);
        let call = || match fill {
            "traced" => dp_runtime::record(call).0,
            "parallel" => with_eager_threads(call),
            _ => call(),
        };
        let report = |instructions: &str| {
            let mut outcome = String::new();
            let rows = vectorised_rows(|| {
                outcome = match catch_unwind(AssertUnwindSafe(call)) {
                    Ok(Ok(answers)) => format!("value\t{}", answers.join(";")),
                    Ok(Err(error)) => format!("{:?}\t{error}", error.kind()),
                    Err(panic) => format!("panic\t{:?}", panic.downcast_ref::<String>()),
                }
            });
            println!("{fill}\t{instructions}\t{rows}\t{outcome}");
        };
        match fill {
            // These fills go cell by cell, whatever the machine has.
            "memo" | "hashed" | "traced" => report("scalar"),
            "parallel" => report("threads"),
            _ => with_each_instruction_set(report),
        }
    }
}

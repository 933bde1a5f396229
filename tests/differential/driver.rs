//! The library that generated programs link to: it calls them, and prints what they give. It is compiled once, so as
//! little of it as possible is generic.

use dp_runtime::__private::vector::{vectorised_rows, with_each_instruction_set};
use dp_runtime::__private::with_eager_threads;
use dp_runtime::Error;
use std::fmt::{Debug, Write};
use std::ops::Sub;
use std::panic::{self, AssertUnwindSafe};
use std::{env, io, thread};

/// A `const fn` keeps its tables on the stack, and an expansion recurses there.
const STACK: usize = 1 << 28;

pub type Answer<'a> = &'a mut dyn FnMut(&dyn Debug);
pub type Function = fn(&mut Arguments, Answer) -> Result<(), Error>;

/// The fields of a line that are still to be read.
pub struct Arguments<'a>(std::str::Split<'a, char>);

pub trait Argument: Copy {
    fn list(field: &str) -> Vec<Self>;
    fn rows(field: &str) -> Vec<Vec<Self>>;
}

macro_rules! arguments {
    ($($number:ty)*) => {$(
        impl Argument for $number {
            fn list(field: &str) -> Vec<Self> {
                field.split_whitespace().map(|word| word.parse().unwrap()).collect()
            }

            fn rows(field: &str) -> Vec<Vec<Self>> {
                field.split_terminator(';').map(Self::list).collect()
            }
        }
    )*};
}

arguments!(i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 usize f32 f64 bool);

impl Arguments<'_> {
    #[inline(never)]
    fn field(&mut self) -> &str {
        self.0.next().unwrap()
    }

    pub fn list<T: Argument>(&mut self) -> Vec<T> {
        T::list(self.field())
    }

    pub fn rows<T: Argument>(&mut self) -> Vec<Vec<T>> {
        T::rows(self.field())
    }

    pub fn one<T: Argument>(&mut self) -> T {
        self.list()[0]
    }

    pub fn array<T: Argument, const N: usize>(&mut self) -> [T; N] {
        *self.list().first_chunk().unwrap()
    }
}

pub fn slices<T>(rows: &[Vec<T>]) -> Vec<&[T]> {
    rows.iter().map(Vec::as_slice).collect()
}

/// The sizes of a batch's inputs: the true ones twice, then with fewer rows, and with fewer columns.
pub fn smaller<T: Copy + PartialOrd + From<u8> + Sub<Output = T>>([n, m, h, d]: [T; 4]) -> [[T; 4]; 4] {
    let less = |size: T| if size > 3.into() { size - 2.into() } else { size };
    [[n, m, h, d], [n, m, h, d], [less(n), m, h, d], [n, less(m), h, d]]
}

/// A list for each input of a batch. The second is the true one.
pub fn reordered<T: Clone>(list: &[T]) -> [Vec<T>; 4] {
    let reversed: Vec<T> = list.iter().rev().cloned().collect();
    [reversed.clone(), list.to_vec(), list.to_vec(), reversed]
}

/// The command line names a function, and then `threads`, `lanes` or `scalar`. Each line of the standard input has the
/// arguments of a call. Each line of the output has its number, the instructions, the rows in lanes and the outcome.
pub fn serve(functions: &[(&str, Function)]) {
    let [_, name, mode] = &env::args().collect::<Vec<_>>()[..] else { panic!("give a function and a mode") };
    let (_, function) = *functions.iter().find(|(each, _)| each == name).unwrap();
    panic::set_hook(Box::new(|_| {}));
    let serve = || {
        for (number, line) in io::stdin().lines().map(Result::unwrap).enumerate() {
            let report = |instructions: &str| {
                let mut outcome = String::new();
                let rows = vectorised_rows(|| outcome = call(function, &line));
                println!("{number}\t{instructions}\t{rows}\t{outcome}");
            };
            match mode.as_str() {
                "threads" => with_eager_threads(|| report(mode)),
                "lanes" => with_each_instruction_set(report),
                _ => report(mode),
            }
        }
    };
    thread::scope(|scope| drop(thread::Builder::new().stack_size(STACK).spawn_scoped(scope, serve).unwrap()));
}

fn call(function: Function, line: &str) -> String {
    let mut answers = String::new();
    let call = || function(&mut Arguments(line.split('|')), &mut |answer| write!(answers, "{answer:?};").unwrap());
    match panic::catch_unwind(AssertUnwindSafe(call)) {
        Ok(Ok(())) => format!("value\t{answers}"),
        Ok(Err(error)) => format!("{:?}\t{error}", error.kind()),
        Err(panic) => {
            let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
            format!("panic\t{}", message.unwrap_or_default().replace('\n', " "))
        }
    }
}

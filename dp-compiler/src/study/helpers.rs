//! The small functions that an expansion calls, as the text that is printed below it.

use super::syntax::{fresh, word};
use super::types::Int;
use crate::ir::{Extreme, Operator, Way};
use proc_macro2::Ident;
use std::cell::RefCell;
use std::collections::HashSet;

/// Stands for a helper's name in its text.
const NAME: &str = "NAME";

#[derive(Clone, Copy)]
pub enum Helper {
    /// The trait that gives `INF` to a type that the source does not show.
    Infinite,
    /// An operator that knows `INF`.
    Absorbing(Operator, Int),
    /// An operator on residues of this type.
    Modular(Operator, Int),
    /// `min` or `max` for `PartialOrd`.
    Better(Extreme),
    /// A step of `argmin` or `argmax`.
    Keep(Extreme),
    /// `sum` or `product` of any type.
    Total(Operator),
    Memo,
    Walk(Way),
}

/// The helpers that are in use, under names that the file leaves free.
pub struct Helpers {
    taken: HashSet<String>,
    /// Each name with its text, in the order of first use.
    named: RefCell<Vec<(String, String)>>,
}

impl Helpers {
    pub fn avoiding(taken: HashSet<String>) -> Self {
        Self { taken, named: RefCell::default() }
    }

    pub fn name(&self, helper: Helper) -> Ident {
        let (wanted, text) = helper.definition();
        let name = fresh(&wanted, |name| self.taken.contains(name));
        if self.named.borrow().iter().all(|(known, _)| *known != name) {
            self.named.borrow_mut().push((name.clone(), text.replace(NAME, &name)));
        }
        word(&name)
    }

    /// The text of each helper that is one of `words`.
    pub fn definitions(&self, words: &HashSet<String>) -> Vec<String> {
        self.named.borrow().iter().filter(|(name, _)| words.contains(name)).map(|(_, text)| text.clone()).collect()
    }

    /// A stand-in for each of the prelude's functions that `is_called`. The names of helpers that they need join `words`.
    pub fn prelude(&self, is_called: impl Fn(&str) -> bool, words: &mut HashSet<String>) -> Vec<String> {
        let mut texts: Vec<String> =
            PRELUDE.iter().filter(|(name, _)| is_called(name)).map(|(_, text)| (*text).into()).collect();
        if is_called("finite") {
            let infinite = self.name(Helper::Infinite).to_string();
            texts.push(FINITE.replace(NAME, &infinite));
            words.insert(infinite);
        }
        texts
    }
}

impl Helper {
    /// The name that it would like, and its text.
    fn definition(self) -> (String, String) {
        let ranked = |text: &str, beats, better| text.replace("BEATS", beats).replace("BETTER", better);
        let verb = |operator: Operator| format!("{operator:?}")[..3].to_lowercase();
        let product =
            || SUM.replace("Add", "Mul").replace("Sum", "Product").replace("sum", "product").replace("a + b", "a * b");
        let (name, text) = match self {
            Self::Infinite => ("Infinite", INFINITE.into()),
            Self::Absorbing(operator, int) => {
                (&*format!("{}_{}", verb(operator), int.name()), absorbing(operator, int))
            }
            Self::Modular(operator, int) => {
                (&*format!("{}_mod_{}", verb(operator), int.name()), modular(operator, int))
            }
            Self::Better(Extreme::Least) => ("smaller", ranked(BETTER, "<", "smaller")),
            Self::Better(Extreme::Greatest) => ("larger", ranked(BETTER, ">", "larger")),
            Self::Keep(Extreme::Least) => ("keep_least", ranked(KEEP, "<", "smaller")),
            Self::Keep(Extreme::Greatest) => ("keep_greatest", ranked(KEEP, ">", "larger")),
            Self::Total(Operator::Add) => ("sum_of", SUM.into()),
            Self::Total(_) => ("product_of", product()),
            Self::Memo => ("Memo", MEMO.into()),
            Self::Walk(Way::Path) => ("walk_back", WALK_ONCE.into()),
            Self::Walk(_) => ("walk_every_branch", WALK_EVERY.into()),
        };
        (name.into(), text)
    }
}

fn absorbing(operator: Operator, int: Int) -> String {
    let arms: &[&str] = match (operator, int.is_signed()) {
        (Operator::Add, true) => &["(T::MAX, _) | (_, T::MAX) => T::MAX", "(T::MIN, _) | (_, T::MIN) => T::MIN"],
        (Operator::Subtract, true) => &["(T::MAX, _) | (_, T::MIN) => T::MAX", "(T::MIN, _) | (_, T::MAX) => T::MIN"],
        (Operator::Multiply, true) => &["(T::MAX | T::MIN, _) | (_, T::MAX | T::MIN) => SIGNED"],
        (Operator::Divide, true) => &["(T::MAX | T::MIN, _) => SIGNED", "(_, T::MAX | T::MIN) => 0"],
        (Operator::Remainder, true) => &["(_, T::MAX | T::MIN) => a"],
        (Operator::Add | Operator::Multiply, false) => &["(T::MAX, _) | (_, T::MAX) => T::MAX"],
        (Operator::Subtract | Operator::Divide, false) => &["(T::MAX, _) => T::MAX"],
        (Operator::Remainder, false) => &["(_, T::MAX) => a"],
    };
    let arms = arms.iter().fold(String::new(), |text, arm| text + "        " + arm + ",\n");
    let arms = arms.replace("SIGNED", "{\n            if (a < 0) == (b < 0) { T::MAX } else { T::MIN }\n        }");
    let (symbol, meaning) =
        (operator.symbol(), if int.is_signed() { "`MAX` is INF and `MIN` is -INF" } else { "`MAX` is INF" });
    let text = format!(
        "/// `a {symbol} b`, where {meaning}.\nfn NAME(a: T, b: T) -> T {{\n    match (a, b) {{\n{arms}        _ => a {symbol} b,\n    }}\n}}"
    );
    text.replace('T', int.name())
}

fn modular(operator: Operator, int: Int) -> String {
    let (cell, wide) = (int.name(), int.widened().name());
    let (symbol, lift) = (operator.symbol(), if operator == Operator::Subtract { " + modulus" } else { "" });
    format!(
        "/// `a {symbol} b` for residues, in a type that is wide enough.\n\
         fn NAME(a: {cell}, b: {cell}, modulus: {wide}) -> {cell} {{\n    \
         ((a as {wide}{lift} {symbol} b as {wide}) % modulus) as {cell}\n}}"
    )
}

const BETTER: &str = "\
/// The BETTER value, or the first if they are equal.
fn NAME<T: PartialOrd>(a: T, b: T) -> T {
    if b BEATS a { b } else { a }
}";

const KEEP: &str = "\
/// Makes a candidate the winner if it is the first, or its value is BETTER.
fn NAME<L, V: PartialOrd>(winner: &mut Option<(L, V)>, label: L, value: V) {
    if winner.as_ref().map_or(true, |(_, best)| value BEATS *best) {
        *winner = Some((label, value));
    }
}";

const SUM: &str = "\
/// The sum of the candidates, from the left.
fn NAME<T: std::ops::Add<Output = T> + std::iter::Sum>(candidates: Vec<T>) -> T {
    let total = candidates.into_iter().reduce(|a, b| a + b);
    total.unwrap_or_else(|| std::iter::empty::<T>().sum())
}";

const MEMO: &str = "\
/// A recursive function that remembers its results.
struct NAME<'rule, K, V> {
    known: std::cell::RefCell<std::collections::HashMap<K, V>>,
    rule: std::cell::Cell<Option<&'rule dyn Fn(K) -> V>>,
}

impl<'rule, K: std::hash::Hash + Eq + Clone, V: Clone> NAME<'rule, K, V> {
    fn new() -> Self {
        Self { known: Default::default(), rule: Default::default() }
    }

    /// A closure cannot name itself, so the rule comes second and recurses through `get`.
    fn define(&self, rule: &'rule dyn Fn(K) -> V) {
        self.rule.set(Some(rule));
    }

    fn get(&self, key: K) -> V {
        if let Some(value) = self.known.borrow().get(&key) {
            return value.clone();
        }
        let value = self.rule.get().expect(\"no rule\")(key.clone());
        self.known.borrow_mut().insert(key, value.clone());
        value
    }
}";

const WALK_ONCE: &str = "\
/// `start` and every cell that it came from, depth first, each once.
fn NAME<S: std::hash::Hash + Eq + Clone>(start: S, came_from: impl Fn(S) -> Vec<S>) -> Vec<S> {
    let (mut path, mut seen) = (Vec::new(), std::collections::HashSet::new());
    let mut pending = vec![start];
    while let Some(step) = pending.pop() {
        if seen.insert(step.clone()) {
            path.push(step.clone());
            pending.extend(came_from(step).into_iter().rev());
        }
    }
    path
}";

const WALK_EVERY: &str = "\
/// `start` and every step that it came from, depth first, as often as each is reached.
fn NAME<S: Clone>(start: S, came_from: impl Fn(S) -> Vec<S>) -> Vec<S> {
    let (mut steps, mut pending) = (Vec::new(), vec![start]);
    while let Some(step) = pending.pop() {
        steps.push(step.clone());
        pending.extend(came_from(step).into_iter().rev());
    }
    steps
}";

const INFINITE: &str = "\
/// The values that stand for INF and -INF. An unsigned type has only the first.
trait NAME: Copy + PartialEq {
    const INF: Self;
    const NEG_INF: Self;
}

macro_rules! infinities {
    ($inf:ident, $neg_inf:ident: $($number:ty),*) => {$(
        impl NAME for $number {
            const INF: Self = Self::$inf;
            const NEG_INF: Self = Self::$neg_inf;
        }
    )*};
}
infinities!(MAX, MAX: u8, u16, u32, u64, u128, usize);
infinities!(MAX, MIN: i8, i16, i32, i64, i128, isize);
infinities!(INFINITY, NEG_INFINITY: f32, f64);";

const FINITE: &str = "\
/// The value, unless it is INF or -INF.
fn finite<T: NAME>(value: T) -> Option<T> {
    (value != T::INF && value != T::NEG_INF).then_some(value)
}";

const PRELUDE: [(&str, &str); 5] = [
    (
        "shape",
        "\
/// The rows and columns of a grid.
fn shape<T>(grid: &[impl AsRef<[T]>]) -> (usize, usize) {
    (grid.len(), grid.first().map_or(0, |row| row.as_ref().len()))
}",
    ),
    (
        "around4",
        "\
/// The neighbours inside an `m` by `n` grid: up, down, left, right.
fn around4(i: usize, j: usize, m: usize, n: usize) -> impl Iterator<Item = (usize, usize)> + Clone {
    let near = vec![(i.wrapping_sub(1), j), (i + 1, j), (i, j.wrapping_sub(1)), (i, j + 1)];
    near.into_iter().filter(move |&(x, y)| x < m && y < n)
}",
    ),
    (
        "around8",
        "\
/// The neighbours inside an `m` by `n` grid, diagonals included, row by row.
fn around8(i: usize, j: usize, m: usize, n: usize) -> impl Iterator<Item = (usize, usize)> + Clone {
    (i.saturating_sub(1)..=i + 1)
        .flat_map(move |x| (j.saturating_sub(1)..=j + 1).map(move |y| (x, y)))
        .filter(move |&(x, y)| x < m && y < n && (x, y) != (i, j))
}",
    ),
    (
        "bits",
        "\
/// The positions of the set bits, rising.
fn bits<M>(mask: M) -> impl Iterator<Item = usize> + Clone
where
    M: Copy + Eq + From<bool> + std::ops::Shr<usize, Output = M> + std::ops::BitAnd<Output = M>,
{
    let one = M::from(true);
    (0..8 * std::mem::size_of::<M>()).filter(move |&bit| (mask >> bit) & one == one)
}",
    ),
    (
        "submasks",
        "\
/// Every submask but the empty one, falling.
fn submasks<M>(mask: M) -> impl Iterator<Item = M> + Clone
where
    M: Copy + Eq + From<bool> + std::ops::Sub<Output = M> + std::ops::BitAnd<Output = M>,
{
    let (zero, one) = (M::from(false), M::from(true));
    let unless_empty = move |part: M| (part != zero).then_some(part);
    std::iter::successors(unless_empty(mask), move |&part| unless_empty((part - one) & mask))
}",
    ),
];

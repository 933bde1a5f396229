//! Other ways to write the same thing. Each keeps every value, fault and path, so one interpretation serves them all.

use super::Printer;
use crate::dice::Dice;
use fastrand::Rng;

#[derive(Clone, Copy, PartialEq)]
pub enum Respelling {
    /// `let e0 = t[i - 1] + a[i];`
    NamedValue,
    /// `let e0 = if c { t[i - 1] } else { a[i] };`
    NamedBranch,
    /// `let e0: u8 = 1;`, or the same for an input.
    NamedOperand,
    /// `let e0 = w[i];` for a part of a subscript.
    NamedSubscript,
    /// Many `let`s, each of which uses the one before twice, and which end where they began.
    Chain,
    /// `let mut e0 = t[i - 1]; e0 = min(e0, ..);`
    Accumulator,
    /// `let e0 = &g[i];`
    Borrowed,
    /// `match` for `if`: on a `bool`, on a number, or with bindings and a guard.
    Match,
    /// `if !c` with the branches swapped, or with `continue`.
    Negated,
    /// `b > a` for `a < b`.
    Mirrored,
    /// `a.min(b)`.
    Method,
    /// `std::cmp::min(a, b)`, `if a < b { a } else { b }` and their like, in an accumulator too.
    PlainExtreme,
    /// `.filter(|&k| ..)` for an `if`.
    Filter,
    /// One `for` over an array of offsets, for several reads.
    Offsets,
    /// A branch or a rule that panics, and is never reached.
    Diverging,
    Alias,
    SwappedDimensions,
    /// `t[i - 1] * i + 1` in a table of floats.
    Unconverted,
    /// `[j: bool in [false, true]]`.
    Listed,
    /// `twice[2 * j]` for `b[j]`.
    Strided,
}

/// The percentage of variants that have each. Few have many, since one that defeats a plan hides the rest from it.
const SHARES: [(Respelling, u32); 20] = [
    (Respelling::NamedValue, 25),
    (Respelling::NamedBranch, 50),
    (Respelling::NamedOperand, 20),
    (Respelling::NamedSubscript, 20),
    (Respelling::Chain, 3),
    (Respelling::Accumulator, 25),
    (Respelling::Borrowed, 15),
    (Respelling::Match, 20),
    (Respelling::Negated, 12),
    (Respelling::Mirrored, 25),
    (Respelling::Method, 25),
    (Respelling::PlainExtreme, 25),
    (Respelling::Filter, 30),
    (Respelling::Offsets, 40),
    (Respelling::Diverging, 10),
    (Respelling::Alias, 15),
    (Respelling::SwappedDimensions, 20),
    (Respelling::Listed, 50),
    (Respelling::Unconverted, 50),
    (Respelling::Strided, 15),
];

/// Chooses the respellings of one variant, and collects the statements that they need.
pub struct Speller {
    pub rng: Rng,
    habits: Vec<Respelling>,
    /// The statements of the innermost block, if there is one. Nothing moves out of it, as it may not always run.
    statements: Option<Vec<String>>,
    names: usize,
}

/// Whether a spelling may keep a step in a variable of the cell type, where it must fit.
pub fn may_narrow_steps(seed: u64) -> bool {
    [Respelling::NamedValue, Respelling::NamedBranch, Respelling::Accumulator, Respelling::PlainExtreme]
        .into_iter()
        .any(|it| Speller::new(seed).has(it))
}

impl Speller {
    pub fn new(seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let habits = SHARES.into_iter().filter(|&(_, share)| rng.percent(share)).map(|(habit, _)| habit).collect();
        Self { rng, habits, statements: None, names: 0 }
    }

    pub fn has(&self, habit: Respelling) -> bool {
        self.habits.contains(&habit)
    }

    pub fn forget(&mut self, habit: Respelling) {
        self.habits.retain(|&each| each != habit);
    }

    /// Whether to use it here.
    pub fn tries(&mut self, habit: Respelling) -> bool {
        self.has(habit) && self.rng.percent(65)
    }

    /// The same, for one that needs a block.
    pub fn tries_statement(&mut self, habit: Respelling) -> bool {
        self.statements.is_some() && self.tries(habit)
    }

    pub fn fresh_name(&mut self) -> String {
        self.names += 1;
        format!("e{}", self.names)
    }

    pub fn push(&mut self, statement: String) {
        self.statements.as_mut().expect("a statement needs a block").push(statement);
    }

    /// A variable for `value`.
    pub fn name(&mut self, annotation: Option<String>, value: &str) -> String {
        let (name, annotation) = (self.fresh_name(), annotation.map_or(String::new(), |text| format!(": {text}")));
        self.push(format!("let {name}{annotation} = {value};"));
        name
    }
}

impl Printer<'_> {
    /// The statements and the tail of a block, without its braces.
    pub(super) fn body(&mut self, tail: impl FnOnce(&mut Self) -> String) -> String {
        let outer = self.speller.statements.replace(Vec::new());
        let tail = tail(self);
        let mut parts = std::mem::replace(&mut self.speller.statements, outer).unwrap();
        parts.push(tail);
        parts.join(" ")
    }

    /// As `body`, with braces if there are statements.
    pub(super) fn block(&mut self, tail: impl FnOnce(&mut Self) -> String) -> String {
        let body = self.body(tail);
        if body.starts_with("let ") { format!("{{ {body} }}") } else { body }
    }

    /// Prints what may not always run, and has no block of its own.
    pub(super) fn in_place(&mut self, print: impl FnOnce(&mut Self) -> String) -> String {
        let outer = self.speller.statements.take();
        let text = print(self);
        self.speller.statements = outer;
        text
    }
}

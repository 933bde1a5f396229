//! The functions and types that an expansion calls, as the text that is printed below it.
//!
//! The texts stand in the folder `library`, each after a line `//# entry`, with words in capitals left to fill in.

use super::syntax::{fresh, word};
use super::types::Int;
use crate::ir::{Extreme, Operator, Reducer};
use proc_macro2::Ident;
use std::cell::RefCell;
use std::collections::HashSet;

const LIBRARY: [&str; 5] = [
    include_str!("library/basics.rs"),
    include_str!("library/prelude.rs"),
    include_str!("library/ranges.rs"),
    include_str!("library/support.rs"),
    include_str!("library/ways.rs"),
];

const PRELUDE: [&str; 6] = ["shape", "around4", "around8", "bits", "submasks", "finite"];

#[derive(Clone, Copy)]
pub enum Helper<'t> {
    /// An entry of the library, under its own name.
    Plain(&'static str),
    /// One that serves either `min` or `max`.
    Sided(&'static str, Extreme),
    /// One for numbers of the type with this name.
    Typed(&'static str, &'t str),
    /// A soft `min` or `max` of this float.
    Soft(Extreme, &'t str),
    /// A `min` or `max` of this type that a `const fn` can call.
    Constant(Extreme, &'t str),
    /// The graph of solutions whose values have this type, or some of its methods.
    Ways(&'static str, &'t str),
    /// An operator that knows `INF`.
    Absorbing(Operator, Int),
    /// The sum or the product of any type.
    Total(Reducer, Operator),
    /// One that takes a `Checked` operand.
    Checked(Operator, Int),
}

/// The helpers that are in use, under names that the file leaves free.
pub struct Helpers {
    taken: HashSet<String>,
    /// Each name with its text, in the order of first use.
    named: RefCell<Vec<(String, String)>>,
}

pub fn entry(name: &str) -> &'static str {
    let mut entries = LIBRARY.iter().flat_map(|file| file.split("//# "));
    entries.find_map(|entry| entry.strip_prefix(name)?.strip_prefix('\n')).unwrap_or_default().trim_end()
}

impl Helpers {
    pub fn avoiding(taken: HashSet<String>) -> Self {
        Self { taken, named: RefCell::default() }
    }

    /// The module that stands in for the runtime's types.
    pub fn support(&self) -> Ident {
        word(&fresh("support", |name| self.taken.contains(name)))
    }

    pub fn name(&self, helper: Helper) -> Ident {
        let (wanted, text) = helper.definition();
        let name = fresh(&wanted, |name| self.taken.contains(name));
        // The one helper that others name.
        let text = text.replace("Score", &fresh("Score", |name| self.taken.contains(name)));
        let named = (name.clone(), text.replace("SUPPORT", &self.support().to_string()).replace("NAME", &name));
        if !self.named.borrow().contains(&named) {
            self.named.borrow_mut().push(named);
        }
        word(&name)
    }

    /// The text of each helper that is one of `words`.
    pub fn definitions(&self, words: &HashSet<String>) -> Vec<String> {
        self.named.borrow().iter().filter(|(name, _)| words.contains(name)).map(|(_, text)| text.clone()).collect()
    }

    /// A stand-in for each of the prelude's functions that `is_called`. The names of helpers that they need join `words`.
    pub fn prelude(&self, is_called: impl Fn(&str) -> bool, words: &mut HashSet<String>) -> Vec<String> {
        let (infinite, is_generic) =
            (self.name(Helper::Plain("Infinite")).to_string(), words.contains("Number") || words.contains("Signed"));
        words.extend((is_called("finite") && !is_generic).then(|| infinite.clone()));
        let text = |name: &str| entry(if name == "finite" && is_generic { "finite_number" } else { name });
        let called = PRELUDE.into_iter().filter(|name| is_called(name)).map(text);
        called.map(|text| text.replace("TYPE", &infinite).replace("SUPPORT", &self.support().to_string())).collect()
    }
}

impl Helper<'_> {
    /// The name that it would like, and its text.
    fn definition(self) -> (String, String) {
        match self {
            Self::Plain(name) => (name.into(), entry(name).into()),
            Self::Typed(name, ty) => (format!("{name}_{ty}"), entry(name).replace("TYPE", ty)),
            Self::Ways(part, ty) => (
                if ty == "i128" { "Ways".into() } else { format!("Ways{}{}", ty[..1].to_uppercase(), &ty[1..]) },
                entry(part).replace("TYPE", ty),
            ),
            Self::Soft(side, ty) => {
                (format!("soft_{}_{ty}", Reducer::Extreme(side).laws().name), sided("Soft", side).replace("TYPE", ty))
            }
            Self::Constant(side, ty) => {
                (format!("{}_{ty}", Reducer::Extreme(side).laws().name), sided("Constant", side).replace("TYPE", ty))
            }
            Self::Sided(name, side) => {
                let names = match name {
                    "Better" => ["smaller", "larger"].map(String::from),
                    "Keep" => ["keep_least", "keep_greatest"].map(String::from),
                    "Power" => ["min_plus_power", "max_plus_power"].map(String::from),
                    _ => ["Min", "Max"].map(|side| format!("{side}{name}")),
                };
                (names[usize::from(side == Extreme::Greatest)].clone(), sided(name, side))
            }
            Self::Absorbing(operator, int) => {
                let text = operating(&absorbing(operator, int.is_signed()), operator);
                (format!("{}_{}", verb(operator), int.name()), text.replace("TYPE", int.name()))
            }
            Self::Checked(operator, int) => {
                ("Checked".into(), operating(entry("checked"), operator).replace("TYPE", int.name()))
            }
            Self::Total(reducer, operator) => {
                let text = entry("total").replace("VERB", reducer.laws().name).replace("FOLD", &format!("{reducer:?}"));
                (format!("{}_of", reducer.laws().name), operating(&text, operator))
            }
        }
    }
}

/// The trait that std has for an operator.
pub fn trait_of(operator: Operator) -> String {
    format!("{operator:?}")[..3].into()
}

/// The name of its method.
pub fn verb(operator: Operator) -> String {
    trait_of(operator).to_lowercase()
}

fn operating(text: &str, operator: Operator) -> String {
    let text = text.replace("VERB", &verb(operator)).replace("TRAIT", &trait_of(operator));
    text.replace("SYMBOL", &operator.symbol().to_string())
}

fn sided(name: &str, side: Extreme) -> String {
    const WORDS: [(&str, [&str; 2]); 7] = [
        ("BEATS", ["<", ">"]),
        ("BETTER", ["smaller", "larger"]),
        ("SIDE", ["min", "max"]),
        ("TOWARDS", ["-", "+"]),
        ("- COST ", ["- ", "+ "]),
        ("COST ", ["", "-"]),
        ("MERIT ", ["-", ""]),
    ];
    let side = usize::from(side == Extreme::Greatest);
    WORDS.iter().fold(entry(name).into(), |text, (word, meanings)| text.replace(word, meanings[side]))
}

fn absorbing(operator: Operator, is_signed: bool) -> String {
    let arms: &[&str] = match (operator, is_signed) {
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
    let (meaning, reserved) =
        if is_signed { ("`MAX` is INF and `MIN` is -INF", "T::MAX | T::MIN") } else { ("`MAX` is INF", "T::MAX") };
    let text = entry("absorbing").replace("ARMS\n", &arms).replace("MEANING", meaning).replace("RESERVED", reserved);
    text.replace("T::", "TYPE::")
}

//! Whether what a call gave is among what the interpreter allows.

use crate::batch::Run;
use crate::generate::inputs::Case;
use crate::oracle::may_be_out_of_order;
use crate::program::{Fill, Program};
use crate::source::may_narrow_steps;

/// Whether the language says what the call gives. It says nothing of an expansion in which a cell may fault.
pub fn is_defined(program: &Program, fill: Fill, case: &Case) -> bool {
    !matches!(fill, Fill::Expanded(_))
        || (case.allowed.is_faultless && !may_be_out_of_order(program, fill, &case.inputs))
}

pub fn mismatch(program: &Program, fill: Fill, Case { inputs, allowed }: &Case, run: &Run) -> Option<String> {
    let is_out_of_order = may_be_out_of_order(program, fill, inputs);
    // A `const fn` cannot be a `try fn`, and only the text of its panic could tell the kind.
    let is_fault_of_const = fill == Fill::Constant && run.text.starts_with("`solve`");
    let is_vast = program.shape.cells.iter().any(|cell| cell.magnitude_bits() >= 127);
    // Its steps have 128 bits in all, and not a sign beside them.
    let is_cramped = fill == Fill::Constant && is_vast;
    // The limits that `docs/studying.md` gives.
    let may_panic_as_expanded = allowed.is_ever_wide
        || program.is_bounded()
        || (is_vast && ((program.asks_about_solutions() && run.text == "overflow") || run.text.contains("residues")))
        || (fill.has_fixed_order() && run.text.contains("before it is filled"));
    let is_narrowed = program.variants.iter().any(|it| it.fill == fill && may_narrow_steps(it.spelling));
    let may_overflow = allowed.has_wide_steps && (is_cramped || is_narrowed);
    match (run.outcome.as_str(), &allowed.answers) {
        ("value", Some(answers)) => {
            let given: Vec<&str> = run.text.split_terminator(';').collect();
            let is_right = |(wanted, given): &(&String, &&str)| match (wanted.parse::<f64>(), given.parse::<f64>()) {
                (Ok(a), Ok(b)) if (a - b).abs() < allowed.tolerance * (1.0 + a.abs()) => true,
                _ => wanted == *given,
            };
            let position = answers.iter().zip(&given).take_while(is_right).count();
            (position < answers.len().max(given.len()))
                .then(|| format!("answer {position} is {:?}, not {:?}", given.get(position), answers.get(position)))
        }
        ("panic", _) if matches!(fill, Fill::Expanded(_)) && may_panic_as_expanded => None,
        ("TooLarge", _) if fill == Fill::Squeezed => None,
        ("Overflow", _) if may_overflow => None,
        ("WrongOrder", _) if is_out_of_order => None,
        ("panic", _) if is_fault_of_const && (is_out_of_order || may_overflow || !allowed.faults.is_empty()) => None,
        (outcome, _) if allowed.faults.iter().any(|kind| format!("{kind:?}") == outcome) => None,
        (outcome, answers) => {
            let or_value = if answers.is_some() { " or a value" } else { "" };
            Some(format!("{outcome} ({:.300}), where the language allows {:?}{or_value}", run.text, allowed.faults))
        }
    }
}

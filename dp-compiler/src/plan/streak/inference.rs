//! The probes and the kernel each lack some uses of a variable, so its type must not be inferred from those.

use crate::ir::*;
use crate::plan::kernel::cannot_panic;

/// Whether a value settles the type of the variable that is bound to it.
pub fn has_own_type(value: &Node) -> bool {
    const CLOSED: [&str; 8] = ["min", "max", "len", "abs", "unsigned_abs", "pow", "saturating_sub", "clone"];
    let is_closed = |part: &Node| match &part.kind {
        Kind::Host(Host { form: Form::Method(name), .. }) => CLOSED.contains(&name.as_str()),
        Kind::Host(Host { form: Form::Call, holes, .. }) => {
            matches!(holes[0].kind, Kind::Variable(..)) || cannot_panic(part)
        }
        _ => true,
    };
    !is_open(value) && value.descendants().all(is_closed)
}

/// Whether some part of a value may take its type from a literal without a suffix.
pub fn is_open(value: &Node) -> bool {
    match &value.kind {
        Kind::Integer { arithmetic, .. } | Kind::Shift { arithmetic, .. } => *arithmetic == Arithmetic::Rust,
        Kind::Host(Host { form, holes, .. }) => match form {
            Form::Literal => true,
            Form::Aggregate | Form::Reference | Form::Dereference | Form::Not => holes.iter().any(is_open),
            Form::Range { .. } | Form::BitAnd | Form::BitOr | Form::BitXor => holes.iter().all(is_open),
            Form::Index | Form::Field | Form::Method(_) | Form::Shift => is_open(&holes[0]),
            _ => false,
        },
        Kind::Binary { left, right, .. } => is_open(left) && is_open(right),
        _ => value.operands().into_iter().any(is_open),
    }
}

/// Whether its literals mean the same whichever integer type they get.
pub fn fits_any_type(items: &Node) -> bool {
    items.descendants().all(|part| match &part.kind {
        Kind::Integer { value, .. } => i8::try_from(*value).is_ok(),
        Kind::Host(Host { form, .. }) => matches!(form, Form::Aggregate | Form::Range { .. } | Form::Reference),
        _ => false,
    })
}

//! What evaluating an expression may do, and whether it has a type of its own. Every rewrite and every plan asks here
//! before it moves, copies or drops a part of a rule.

use crate::ir::*;
use crate::parse::type_word;
use std::collections::BTreeMap;
use std::ops::BitOr;
use syn::Type;

/// A set of things that an expression may do.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Effects(u16);

impl Effects {
    const NONE: Self = Self(0);
    pub const FAULT: Self = Self(1);
    /// Other than by indexing out of bounds, which can be tested beforehand.
    pub const PANIC: Self = Self(1 << 1);
    /// Run code whose cost is unknown.
    pub const CALL: Self = Self(1 << 2);
    pub const LOOP: Self = Self(1 << 3);
    pub const READ: Self = Self(1 << 4);
    /// Declare variables.
    pub const BIND: Self = Self(1 << 5);
    /// Leave the order of the tree: a jump, an assignment, or a macro, which may hold either.
    pub const JUMP: Self = Self(1 << 6);
    /// Hide what it does, as a closure, a `while` or a mutable variable does.
    pub const HIDE: Self = Self(1 << 7);
    pub const DIVIDE: Self = Self(1 << 8);

    fn meet(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

impl BitOr for Effects {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// The methods of numbers and slices that take an instruction or two, and whose receiver decides their type.
const CHEAP_METHODS: [&str; 13] = [
    "len",
    "abs_diff",
    "cmp",
    "abs",
    "unsigned_abs",
    "min",
    "max",
    "pow",
    "powi",
    "saturating_sub",
    "count_ones",
    "trailing_zeros",
    "as_slice",
];

impl Function {
    /// What the node itself may do, its children aside.
    fn own_effects(&self, node: &Node) -> Effects {
        use Effects as E;
        let only_if = |condition: bool, effects: E| if condition { effects } else { E::NONE };
        match &node.kind {
            Kind::Integer { arithmetic: Arithmetic::Table(_), value, .. } => {
                only_if(!(0..127).contains(value), E::FAULT)
            }
            Kind::Variable(binding, _) => {
                only_if(self[*binding].role == Role::Local && self[*binding].mutable, E::HIDE)
            }
            Kind::Admit { arithmetic: Arithmetic::Index, .. } | Kind::Binary { arithmetic: Arithmetic::Index, .. }
                if self.cannot_overflow(node) =>
            {
                E::NONE
            }
            Kind::Shift { arithmetic: Arithmetic::Rust, .. } => E::PANIC,
            Kind::Negate { arithmetic: Arithmetic::Rust, .. }
            | Kind::Binary { arithmetic: Arithmetic::Rust, .. }
            | Kind::Reduce(Reduce { arithmetic: Arithmetic::Rust, .. }) => E::NONE,
            Kind::Binary { operator: Operator::Divide | Operator::Remainder, .. } => E::FAULT | E::DIVIDE,
            Kind::Admit { .. } | Kind::Shift { .. } | Kind::Negate { .. } | Kind::Binary { .. } => E::FAULT,
            Kind::Reduce(_) | Kind::Clamp { .. } => E::FAULT,
            Kind::Decline => E::FAULT | E::PANIC,
            // Such a cell may be dear to clone.
            Kind::Read(read) if !self.has_cheap_cells(read.table) => E::FAULT | E::READ | E::CALL,
            Kind::Read(_) => E::FAULT | E::READ,
            Kind::Query { .. } => E::FAULT | E::READ | E::CALL | E::HIDE,
            Kind::Compound { .. } => E::FAULT | E::JUMP,
            Kind::Match { .. } => E::BIND,
            Kind::For { label, .. } => E::BIND | E::LOOP | only_if(label.is_some(), E::HIDE),
            Kind::Block { statements, .. } => (statements.iter())
                .map(|statement| if matches!(statement, Statement::Item(_)) { E::HIDE } else { E::BIND })
                .fold(E::NONE, BitOr::bitor),
            Kind::Host(Host { form, holes, .. }) => match form {
                Form::Call if is_primitive_from(&holes[0]) => E::NONE,
                Form::Method(name) if CHEAP_METHODS[..2].contains(&name.as_str()) => E::NONE,
                Form::Method(name) if CHEAP_METHODS.contains(&name.as_str()) => E::PANIC,
                Form::Call | Form::Method(_) => E::PANIC | E::CALL,
                Form::Shift | Form::Range { .. } => E::PANIC,
                Form::Let(_) => E::BIND,
                Form::Diverges | Form::Assign => E::JUMP,
                Form::Macro => E::JUMP | E::HIDE | E::CALL,
                Form::Closure | Form::Control => E::HIDE | E::CALL,
                Form::Other => E::HIDE,
                Form::Literal
                | Form::Path
                | Form::Field
                | Form::Index
                | Form::Dereference
                | Form::Reference
                | Form::Cast => E::NONE,
                Form::Not | Form::And | Form::Or | Form::BitAnd | Form::BitOr | Form::BitXor => E::NONE,
                Form::Aggregate | Form::Typed | Form::Matches | Form::Listed(_) | Form::Position(_) => E::NONE,
            },
            Kind::Integer { .. } | Kind::Bool(_) | Kind::Infinity { .. } | Kind::Compare { .. } => E::NONE,
            Kind::Planned(_) | Kind::Offer(_) | Kind::Candidates(_) | Kind::Pick { .. } | Kind::If { .. } => E::NONE,
        }
    }

    /// Whether an operator in some clauses of a table may fault, so that a fault of theirs tells its expression.
    pub fn has_faulting_step(&self, id: TableId, clauses: &[Clause]) -> bool {
        let may_fault = |node: &Node| match (&node.kind, node.arithmetic()) {
            (Kind::Binary { operator: Operator::Divide, .. }, Some(it)) if self.inverting(it).is_some() => true,
            (Kind::Integer { .. } | Kind::Admit { .. }, _) => self[id].bound.is_some(),
            (Kind::Infinity { .. }, _) => false,
            (Kind::Compound { .. }, _) | (_, Some(Arithmetic::Unreduced(_))) => true,
            (_, Some(Arithmetic::Table(table))) => self[table].may_overflow(),
            (Kind::Binary { .. } | Kind::Negate { .. }, Some(Arithmetic::Own)) => true,
            (kind, _) => matches!(kind, Kind::Clamp { .. }),
        };
        clauses.iter().flat_map(Clause::nodes).flat_map(Node::descendants).any(may_fault)
    }

    /// Whether a table's cells are spelt as primitives, or as a type parameter with the bound `Number` or `Signed`. A trait
    /// of the user's may have that name too, so only speed may depend on it.
    pub fn has_cheap_cells(&self, table: TableId) -> bool {
        let (generics, cell) = (&self.header.signature.generics, type_word(&self[table].cell));
        let inline = generics.type_params().map(|parameter| (Some(parameter.ident.to_string()), &parameter.bounds));
        let later = generics.where_clause.iter().flat_map(|clause| &clause.predicates).filter_map(|it| match it {
            syn::WherePredicate::Type(it) => Some((type_word(&it.bounded_ty), &it.bounds)),
            _ => None,
        });
        let is_number = |bound: &syn::TypeParamBound| {
            matches!(bound, syn::TypeParamBound::Trait(bound)
                if bound.path.segments.last().is_some_and(|last| last.ident == "Number" || last.ident == "Signed"))
        };
        self[table].holds_primitives()
            || inline.chain(later).any(|(name, bounds)| name == cell && bounds.iter().any(is_number))
    }

    /// Whether evaluating `node` may have any of `effects`.
    pub fn may(&self, node: &Node, effects: Effects) -> bool {
        node.descendants().any(|part| self.own_effects(part).meet(effects))
    }

    /// Whether it may be evaluated where the rule would not, once its subscripts have been tested.
    pub fn may_speculate(&self, node: &Node) -> bool {
        !self.may(node, Effects::PANIC | Effects::READ | Effects::BIND | Effects::JUMP | Effects::HIDE)
    }

    /// Whether it may be so with no test.
    pub fn is_harmless(&self, node: &Node) -> bool {
        self.may_speculate(node) && node.descendants().all(|part| part.form() != Some(&Form::Index))
    }

    /// Whether a copy of it may run in part and be thrown away, and all uses of its variables can be seen.
    pub fn is_transparent(&self, node: &Node) -> bool {
        !self.may(node, Effects::JUMP | Effects::HIDE)
    }

    /// Whether evaluating it once more costs next to nothing.
    pub fn is_cheap(&self, node: &Node) -> bool {
        !self.may(node, Effects::CALL | Effects::LOOP | Effects::DIVIDE | Effects::BIND | Effects::JUMP | Effects::HIDE)
    }

    /// The smallest parts of `node` that between them raise all its faults, and can stand alone.
    pub fn faulting_parts<'n>(&self, node: &'n Node) -> Vec<&'n Node> {
        if !self.may(node, Effects::FAULT) {
            return Vec::new();
        }
        let children = node.children();
        let is_strict =
            node.certain_children() >= children.len() && !self.own_effects(node).meet(Effects::FAULT | Effects::BIND);
        let parts: Vec<&Node> = children.into_iter().flat_map(|child| self.faulting_parts(child)).collect();
        if is_strict && parts.iter().all(|part| self.has_own_type(part)) { parts } else { vec![node] }
    }

    /// Whether it has the same type wherever it stands. That of `1` or `x.into()` is *open*: its uses decide it.
    pub fn has_own_type(&self, node: &Node) -> bool {
        let (children, is_own) = (node.children(), |part: &&Node| self.has_own_type(part));
        match &node.kind {
            Kind::Integer { arithmetic, .. } | Kind::Shift { arithmetic, .. } | Kind::Infinity { arithmetic, .. } => {
                !matches!(arithmetic, Arithmetic::Rust | Arithmetic::Own)
            }
            Kind::Bool(_) | Kind::Variable(..) | Kind::Read(_) | Kind::Admit { .. } | Kind::Compare { .. } => true,
            Kind::Host(Host { form, template, .. }) => match form {
                Form::Literal => match syn::parse2(template.clone()) {
                    Ok(syn::Lit::Int(number)) => !number.suffix().is_empty(),
                    Ok(syn::Lit::Float(number)) => !number.suffix().is_empty(),
                    other => other.is_ok(),
                },
                Form::Path => !template.to_string().ends_with("None"),
                Form::Cast => !template.to_string().ends_with('_'),
                Form::Typed | Form::Matches | Form::And | Form::Or | Form::Listed(_) | Form::Position(_) => true,
                Form::Field | Form::Index | Form::Dereference | Form::Reference | Form::Not | Form::Shift => {
                    is_own(&children[0])
                }
                Form::Method(name) => CHEAP_METHODS.contains(&name.as_str()) && is_own(&children[0]),
                Form::Call => is_primitive_from(children[0]),
                Form::Aggregate => children.iter().all(is_own),
                Form::Range { .. } | Form::BitAnd | Form::BitOr | Form::BitXor => children.iter().any(is_own),
                _ => false,
            },
            _ => node.operands().iter().any(is_own),
        }
    }

    /// Whether the node is a variable that is spelt as a slice, an array or a `Vec`, or as a reference to one.
    pub fn is_slice(&self, node: &Node) -> bool {
        let written = node.variable().and_then(|variable| self[variable].annotation.as_ref());
        written.is_some_and(|written| match if let Type::Reference(it) = written { &*it.elem } else { written } {
            Type::Path(path) => path.path.segments.last().is_some_and(|last| last.ident == "Vec"),
            other => matches!(other, Type::Slice(_) | Type::Array(_)),
        })
    }

    /// Whether the node is part of a variable that outlives the rule.
    pub fn is_outer_place(&self, node: &Node) -> bool {
        match &node.kind {
            Kind::Variable(binding, _) => self[*binding].role == Role::Outer,
            Kind::Host(Host { form: Form::Field | Form::Index | Form::Dereference, holes, .. }) => {
                self.is_outer_place(&holes[0])
            }
            _ => false,
        }
    }
}

impl Table {
    /// The paths `cmp::min` and `cmp::max` in its rules, which a normal form takes for Rust's own. No fast fill runs unless
    /// they prove to be, so they must mean the same outside the rules.
    pub fn presumed(&self) -> BTreeMap<String, &Node> {
        let parts = || self.clauses.iter().flat_map(Clause::nodes).flat_map(Node::descendants);
        let is_wanted = matches!(self.class, CellClass::Integer { .. }) && !parts().any(Node::may_shadow);
        let paths = parts().filter(|part| is_wanted && part.form() == Some(&Form::Path));
        let named = paths.filter_map(|path| Some((path.keyword()?, path)));
        named.filter(|(name, _)| name == "cmp::min" || name == "cmp::max").collect()
    }

    /// Whether its modulus is a literal, or is named as constants are.
    pub fn has_constant_modulus(&self) -> bool {
        self.modulus.as_ref().is_some_and(|modulus| match modulus.bare().kind {
            Kind::Integer { arithmetic, .. } => arithmetic == Arithmetic::Rust,
            Kind::Host(Host { form: Form::Literal | Form::Path, .. }) => (modulus.bare().keyword())
                .is_some_and(|path| path.rsplit("::").take(1).all(|name| !name.starts_with(char::is_lowercase))),
            _ => false,
        })
    }

    /// Whether its arithmetic may be that of integers, which overflow.
    pub fn may_overflow(&self) -> bool {
        self.may_hold_integers() && self.modulus.is_none() && self.temperature.is_none()
    }
}

/// Whether the node is a path such as `u32::from`.
pub fn is_primitive_from(function: &Node) -> bool {
    function.keyword().is_some_and(|path| path.strip_suffix("::from").is_some_and(is_primitive_number))
}

pub fn is_primitive_number(name: &str) -> bool {
    matches!(name.strip_prefix(['u', 'i', 'f']), Some("8" | "16" | "32" | "64" | "128" | "size"))
}

//! A function and its plan as the Rust that a teacher would write: the user's names, plain loops, and no checks.

mod arithmetic;
mod bitmask;
mod exact;
mod fill;
mod query;
mod ranges;
mod reducer;
mod residue;
mod sentinel;
mod stage;
mod storage;
mod value;
mod whole;

use super::Stage;
use super::helpers::Helpers;
use super::source::{Source, Written, comments_above};
use super::syntax::{Remarks, fresh, word, words};
use super::types::{Ty, Types};
use crate::ir::*;
use crate::plan::{Plan, Refusal};
use proc_macro2::{Ident, Span, TokenStream};
use quote::quote;
use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet, HashSet};
use syn::spanned::Spanned;

/// A function in plain Rust.
pub struct Lesson {
    pub code: String,
    /// Where it departs from the stage or the plan.
    pub notes: Vec<String>,
    pub recurses: bool,
}

/// Why there is no lesson.
pub enum Declined {
    /// The stage that was asked for does not apply.
    Stage(Refusal),
    /// The function needs the macro.
    Function(Refusal),
}

struct Teacher<'a> {
    function: &'a Function,
    plan: &'a Plan,
    source: &'a Source<'a>,
    helpers: &'a Helpers,
    types: Types<'a>,
    remarks: Remarks,
    /// By table.
    keeping: Vec<stage::Keeping>,
    retraces: Vec<query::Retrace>,
    readers: RefCell<BTreeMap<TableId, sentinel::Reader>>,
    moduli: RefCell<BTreeMap<TableId, residue::Modulus>>,
    /// The user's names, and those given out for the whole function.
    reserved: RefCell<HashSet<String>>,
    /// The names given out within the current statement.
    locals: RefCell<Vec<String>>,
    imports: RefCell<BTreeSet<String>>,
    /// Bounds that have a variable of their own.
    pinned: RefCell<Vec<(*const Node, exact::Exact)>>,
    /// Reducers whose loops stand before the current statement, with their results.
    hoisted: RefCell<Vec<(*const Node, TokenStream)>>,
    /// Indices that stand for the subscripts of a read, in a range that uses them.
    substitutes: RefCell<Vec<(BindingId, TokenStream)>>,
    /// Variables that a way passes through, each with the list of its sources.
    carriers: RefCell<BTreeMap<BindingId, Ident>>,
    in_answer: Cell<bool>,
    refusal: RefCell<Option<Refusal>>,
}

/// Writes a function at one stage, or with `None` as its plan has it.
pub fn lesson(
    source: &Source,
    written: &Written,
    (function, plan): (&Function, &Plan),
    stage: Option<Stage>,
    helpers: &Helpers,
) -> Result<Lesson, Declined> {
    let mut teacher = Teacher {
        function,
        plan,
        source,
        helpers,
        types: Types::infer(&source.types, function),
        remarks: Remarks::default(),
        keeping: vec![stage::Keeping::Cache; function.tables.len()],
        retraces: Vec::new(),
        readers: RefCell::default(),
        moduli: RefCell::default(),
        reserved: RefCell::new(words(&written.tokens)),
        locals: RefCell::default(),
        imports: RefCell::default(),
        pinned: RefCell::default(),
        hoisted: RefCell::default(),
        substitutes: RefCell::default(),
        carriers: RefCell::default(),
        in_answer: Cell::new(false),
        refusal: RefCell::default(),
    };
    teacher.check_tables().map_err(Declined::Function)?;
    let notes = teacher.choose_keeping(stage).map_err(Declined::Stage)?;
    let recurses = function.table_ids().any(|table| teacher.is_cached(table));
    teacher.retraces = teacher.plan_retraces();
    let tokens = teacher.whole_function();
    if let Some(refusal) = teacher.refusal.take() {
        return Err(Declined::Function(refusal));
    }
    let code = teacher.remarks.print(tokens).map_err(|error| format!("it cannot be printed: {error}"));
    Ok(Lesson { code: code.map_err(Declined::Function)?, notes, recurses })
}

impl Teacher<'_> {
    fn check_tables(&self) -> Result<(), Refusal> {
        for node in self.function.nodes().flat_map(Node::descendants) {
            let is_whole = matches!(node.kind, Kind::Integer { .. } | Kind::Shift { .. })
                || matches!(&node.kind, Kind::Admit { operand, .. } if self.types.of(operand).int().is_some());
            if is_whole && matches!(node.arithmetic().and_then(|it| self.types.result(it)), Some(Ty::Float(_))) {
                return Err("an integer stands in a rule of floats, and dp-runtime converts it".into());
            }
            let method = match node.kind {
                Kind::Query { query: Query::Way(way), .. } if way >= Way::Solution => way.method(),
                Kind::Query { query: Query::Choices, .. } => "choices",
                _ => continue,
            };
            return Err(format!("`.{method}(..)` is answered by dp-runtime, from the trail of the rules"));
        }
        for id in self.function.table_ids() {
            let Table { name, start, has_infinities, modulus, temperature, is_single, .. } = &self.function[id];
            if *is_single {
                return Err(format!("`{name}` is a table of one cell, which in plain Rust is just a `let`"));
            }
            if temperature.is_some() {
                return Err(format!("`{name}` is `soft`, and its `min` and `max` are dp-runtime's"));
            }
            if self.function[id].bound.is_some() {
                return Err(format!("`{name}` has a bound, and its dead cells are left out by dp-runtime"));
            }
            if self.function[id].inverts {
                return Err(format!("`{name}` is declared `inverse`, and its divisions are dp-runtime's"));
            }
            if start.is_some() {
                return Err(format!("`{name}` is declared `from`, and its cells settle on dp-runtime's worklist"));
            }
            if (*has_infinities || modulus.is_some()) && self.types.result(Arithmetic::Table(id)).is_none() {
                return Err(format!(
                    "`{name}` uses `INF` or `mod`, and the file does not show which number its cells are"
                ));
            }
        }
        Ok(())
    }

    fn whole_function(&self) -> TokenStream {
        let Function { header, inner_attributes, body, .. } = self.function;
        let mut code = TokenStream::new();
        for (position, part) in body.iter().enumerate() {
            self.in_answer.set(matches!(part, Part::Answer(_)));
            match part {
                Part::Prelude(statement) => code.extend([self.comments_above(statement.span()), quote!(#statement)]),
                Part::System(system) => {
                    let groups =
                        self.plan.groups.iter().filter(|group| self.function[group.tables[0]].system == *system);
                    code.extend(groups.map(|group| self.group(group)));
                    code.extend([self.retracers(*system), self.remarks.blank()]);
                }
                Part::Answer(statement) => {
                    code.extend(self.comments_above(match &**statement {
                        Statement::Let { keyword, .. } => *keyword,
                        Statement::Expression { node, .. } => node.location.start,
                        Statement::Item(item) => item.span(),
                    }));
                    code.extend(self.statement(statement, position + 1 == body.len()));
                }
            }
        }
        let Header { attributes, visibility, signature, .. } = header;
        let mut signature = signature.clone();
        signature.constness = signature.constness.filter(|_| self.function.tables.is_empty());
        let imports = self.imports(&code);
        quote!(#(#attributes)* #visibility #signature { #(#inner_attributes)* #imports #code })
    }

    /// Whether a function of `std::cmp` can be called by its bare name.
    fn import(&self, name: &Ident) -> bool {
        let is_bound = self.function.bindings.iter().any(|binding| binding.name == *name)
            || self.function.tables.iter().any(|table| table.name == *name);
        let is_free = !is_bound && !self.source.types.declares(&name.to_string());
        self.imports.borrow_mut().extend(is_free.then(|| name.to_string()));
        is_free
    }

    fn imports(&self, code: &TokenStream) -> Option<TokenStream> {
        let used = words(code);
        let names: Vec<Ident> =
            self.imports.borrow().iter().filter(|name| used.contains(*name)).map(|name| word(name)).collect();
        (!names.is_empty()).then(|| quote!(use std::cmp::{#(#names),*};))
    }

    /// The user's own comments on the lines before `span`.
    fn comments_above(&self, span: Span) -> TokenStream {
        let lines = comments_above(self.source.text, span.byte_range().start);
        lines.into_iter().map(|line| self.remarks.comment(line)).collect()
    }

    /// Gives up on the function. The result stands in for the expression that could not be written.
    fn decline(&self, refusal: impl Into<Refusal>) -> TokenStream {
        self.refusal.borrow_mut().get_or_insert_with(|| refusal.into());
        quote!(())
    }

    fn unused(&self, wanted: &str) -> String {
        let is_taken = |name: &str| {
            self.reserved.borrow().contains(name) || self.locals.borrow().iter().any(|local| local == name)
        };
        fresh(&wanted.replace("r#", ""), is_taken)
    }

    /// A name for the rest of the function.
    fn reserve(&self, wanted: &str) -> Ident {
        let name = self.unused(wanted);
        self.reserved.borrow_mut().insert(name.clone());
        word(&name)
    }

    /// A name until the nearest [`Self::naming`] ends.
    fn local(&self, wanted: &str) -> Ident {
        let name = self.unused(wanted);
        self.locals.borrow_mut().push(name.clone());
        word(&name)
    }

    fn naming<R>(&self, work: impl FnOnce() -> R) -> R {
        scoped(&self.locals, work)
    }
}

/// Runs `work`, and forgets what it pushes on `stack`.
fn scoped<T, R>(stack: &RefCell<Vec<T>>, work: impl FnOnce() -> R) -> R {
    let outer = stack.borrow().len();
    let result = work();
    stack.borrow_mut().truncate(outer);
    result
}

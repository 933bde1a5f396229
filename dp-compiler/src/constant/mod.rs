//! A `const fn`, which can call neither closures nor traits. So a rule stands inside its loops, a sentinel at each
//! read, and a fault leaves by `break`.
//!
//! The compiler's evaluator pays for each call, and limits their number. So each cell has a first attempt that makes
//! none, and only if that declines a careful one, which finds its fault or its value through the runtime.

mod bound;
mod cell;
mod expression;
mod fill;
mod flat;
mod forbidden;
mod list;
mod memory;
mod operator;
mod prelude;
mod query;
mod reducer;
mod rounds;
mod table;

use crate::control::located_stop;
use crate::emit::{exact::widen, numbered};
use crate::ir::*;
use crate::parse::type_word;
use crate::plan::{Group, Plan, Tabulation};
use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote};
use std::cell::{Cell, RefCell};
use syn::Lifetime;
use syn::spanned::Spanned;
use table::{local, shared};

/// The function, with `runtime` as the path of the runtime crate.
pub fn function(runtime: &TokenStream, function: &Function, plan: &Plan) -> syn::Result<TokenStream> {
    forbidden::check(function, plan)?;
    let function = &bound::without_dead_rounds(function);
    let (names, exit, written, function) = (&Cell::new(0), Exit::Panic("the answer"), function, &widened(function));
    let (blamed, filling, cursor, row, away) = Default::default();
    let site = Site { function, written, blamed, plan, names, exit, filling, cursor, row, away };
    let mut body: TokenStream = function.inner_attributes.iter().map(ToTokens::to_token_stream).collect();
    for (position, part) in function.body.iter().enumerate() {
        body.extend(match part {
            Part::Prelude(statement) => statement.to_token_stream(),
            Part::System(0) => [site.start(runtime), site.system(0)].into_iter().collect(),
            Part::System(system) => site.system(*system),
            Part::Answer(statement) => site.statement(statement, position + 1 == function.body.len()),
        });
    }
    // A rule is a labelled block that may only break, a ring may have one plane, and an index an offset of one.
    let allowed = code!(#![allow(clippy::diverging_sub_expression, clippy::modulo_one, clippy::int_plus_one)]);
    let body = prelude::with_constant_helpers(body);
    Ok(function.header.with_body(code!(#allowed #body)))
}

/// The rules for a careful attempt. After the tables come their *twins*, in whose cells no step overflows before 128 bits.
fn widened(written: &Function) -> Function {
    let mut exact = written.clone();
    written.table_ids().zip(&mut exact.tables).for_each(|(id, table)| widen::constant(written, id, table));
    exact.tables.extend(written.tables.iter().map(|table @ Table { cell, .. }| {
        let cell = syn::parse_quote!(<#cell as __dp_const::Scalar>::Exact);
        Table { cell, clauses: Vec::new(), sentinels: Vec::new(), bound: None, ..table.clone() }
    }));
    exact
}

/// Where a fault goes.
#[derive(Clone, Copy)]
enum Exit<'a> {
    /// Out of a cell's first attempt, with no word of the cause.
    Decline(&'a Lifetime),
    /// Out of its careful attempt, as a `Stop`.
    Break(&'a Lifetime),
    /// Into a panic that names this place.
    Panic(&'a str),
}

/// The cell whose indices are in scope.
#[derive(Clone, Copy)]
struct Cursor<'a> {
    table: TableId,
    /// Its coordinates, each an `i128` that costs nothing to evaluate.
    at: &'a [TokenStream],
    /// Whether it is a sentinel's.
    is_outside: bool,
}

/// The innermost loop around a cell, and what is computed once before it.
struct Row {
    /// The dimension that it runs over.
    along: usize,
    hoisted: RefCell<TokenStream>,
}

/// A place in the generated function.
#[derive(Clone, Copy)]
struct Site<'a> {
    /// With exact steps, except in a first attempt.
    function: &'a Function,
    written: &'a Function,
    plan: &'a Plan,
    /// How many labels and variables have been made up.
    names: &'a Cell<usize>,
    exit: Exit<'a>,
    /// The expression that a fault here comes from.
    blamed: Option<&'a Node>,
    filling: Option<(&'a Group, &'a Tabulation)>,
    cursor: Option<Cursor<'a>>,
    /// Set in a first attempt, for its own clauses.
    row: Option<&'a Row>,
    /// The table whose sentinel or range this is, copied to a place where its variables may be shadowed.
    away: Option<TableId>,
}

impl<'a> Site<'a> {
    fn start(self, runtime: &TokenStream) -> TokenStream {
        let (name, memory, arrays) = (self.function.header.signature.ident.to_string(), self.memory(), self.arrays());
        code! {
            use #runtime::__private::{self as __dp, constant as __dp_const};
            let __dp_call = &mut __dp_const::Call::new(#name, const { #memory });
            let mut __dp_has_marks = false;
            #arrays
        }
    }

    fn system(self, system: usize) -> TokenStream {
        let tables = &self.function.systems[system].tables;
        let declared = tables.iter().map(|&table| self.table(table));
        let groups = self.plan.groups.iter().filter(|group| tables.contains(&group.tables[0]));
        declared.chain(groups.filter_map(|group| Some(self.fill(group, group.tabulation()?)))).collect()
    }

    /// A sentinel's fault is that of the read.
    fn blaming(self, node: &'a Node) -> Self {
        let tells = |cursor: Cursor| self.written.has_faulting_step(cursor.table, &self.written[cursor.table].clauses);
        let is_told = self.away.is_none()
            && (self.blamed.is_some() || matches!(self.exit, Exit::Break(_)) && self.cursor.is_some_and(tells));
        // An operand that is too large for a twin makes the step around it overflow.
        let is_operand = matches!(node.kind, Kind::Admit { arithmetic, .. } if self.is_twin(arithmetic));
        if is_told && !is_operand { Self { blamed: Some(node), ..self } } else { self }
    }

    fn twin(self, table: TableId) -> TableId {
        TableId(self.written.tables.len() + table.0)
    }

    fn is_twin(self, arithmetic: Arithmetic) -> bool {
        matches!(arithmetic, Arithmetic::Table(table) if table.0 >= self.written.tables.len())
    }

    fn is_first_attempt(self) -> bool {
        matches!(self.exit, Exit::Decline(_))
    }

    fn variable(self, role: &str) -> Ident {
        numbered(role, self.names.replace(self.names.get() + 1))
    }

    fn label(self) -> Lifetime {
        Lifetime { apostrophe: Span::mixed_site(), ident: self.variable("block") }
    }

    /// Leaves with a `Stop`.
    fn fail(self, stop: &TokenStream, span: Span) -> TokenStream {
        match self.exit {
            Exit::Decline(attempt) => code!(span => break #attempt),
            Exit::Break(attempt) => {
                let located = self.blamed.map_or(code!(__dp_stop), located_stop);
                code!(span => { let __dp_stop = #stop; break #attempt #located })
            }
            Exit::Panic(place) => code!(span => { let __dp_stop = #stop; __dp_call.panic(__dp_stop, #place) }),
        }
    }

    /// The value of an `Outcome`.
    fn attempt(self, outcome: &TokenStream, span: Span) -> TokenStream {
        let failure = self.fail(&code!(__dp_stop), span);
        code!(span => (match #outcome { __dp::Ok(__dp_value) => __dp_value, __dp::Err(__dp_stop) => #failure }))
    }
}

//! A function and its plan to tokens. This stage decides nothing and cannot fail.
//!
//! Everything stays inside the user's function, as closures, so that `Self`, generics and variables stay in scope.

mod awaiting;
pub mod batch;
mod bound;
mod carried;
mod clause;
mod columns;
mod control;
mod cyclic;
mod edges;
pub mod exact;
mod findings;
mod list;
mod lower;
mod memoised;
mod names;
mod nest;
mod operator;
mod partition;
mod power;
mod progress;
mod query;
mod reducer;
mod solutions;
mod stencil;
mod storeless;
mod table;
mod tabulated;
mod threads;
mod trace;
mod trail;
mod vector;
mod witness;

pub use names::{index_names, numbered};

use crate::ir::{Function, Header, Part};
use crate::plan::{Group, Plan, Schedule};
use lower::{Exit, Lower};
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

#[derive(Clone, Copy)]
struct Emitter<'a> {
    function: &'a Function,
    plan: &'a Plan,
}

/// The function, with `runtime` as the path of the runtime crate.
pub fn function(runtime: &TokenStream, function: &Function, plan: &Plan) -> TokenStream {
    let emitter = Emitter { function, plan };
    let mut parts = Vec::new();
    for (position, part) in function.body.iter().enumerate() {
        parts.push(match part {
            Part::Prelude(statement) => statement.to_token_stream(),
            Part::System(0) => [emitter.start(), emitter.system(0)].into_iter().collect(),
            Part::System(system) => emitter.system(*system),
            Part::Answer(statement) => emitter.answer(statement, position + 1 == function.body.len()),
        });
    }
    emitter.end_tables_before_await(&mut parts);
    if let Some(first) = function.body.iter().position(|part| matches!(part, Part::System(_))) {
        parts.insert(first, code!(use #runtime::__private::{self as __dp, fallbacks::*};));
    }
    let (attributes, traced) = (&function.inner_attributes, emitter.traced_call());
    function.header.with_body(code!(#(#attributes)* #traced #(#parts)*))
}

/// The function's errors, inside its signature so that its callers still check.
pub fn failure(runtime: &TokenStream, header: &Header, errors: Option<syn::Error>) -> TokenStream {
    let errors = errors.map(syn::Error::into_compile_error);
    let mut header = header.clone();
    header.attributes.push(syn::parse_quote!(#[allow(unused_variables, unused_mut)]));
    header.with_body(quote!(#errors #runtime::__private::after_compile_error()))
}

/// The attribute for a closure that is only fast once it is part of its caller. A debug build would only grow by it.
fn inlined() -> TokenStream {
    code!(#[cfg_attr(not(debug_assertions), inline(always))])
}

/// The value of an option. An open type becomes `u64`, so that `8 << 30` means what it says.
fn limit(value: &syn::Expr) -> TokenStream {
    code!(__dp::limit(__dp::Hint::<u64, _>::new(#value).pinned()))
}

impl<'a> Emitter<'a> {
    /// Lowers code that runs in the function itself, where a fault ends the call.
    fn outside(self, place: &'a str) -> Lower<'a> {
        Lower::new(
            self,
            if self.function.header.fallible.is_some() { Exit::ReturnError(place) } else { Exit::Panic(place) },
        )
    }

    /// The conditions under each of which a group's fast fills must leave it to the rules as they are written.
    fn doubts(self, group: &Group) -> Vec<TokenStream> {
        let mut doubts = Vec::from_iter(self.is_recording());
        for table in group.tables.iter().map(|&table| &self.function[table]) {
            for (name, path) in table.presumed() {
                let (path, cell) = (Lower::new(self, Exit::Return).value(path), &table.cell);
                doubts.push(code!(__dp::Probe::of(&(#path, __dp::Probe::<#cell>::NEW)).is_foreign(#name)));
            }
        }
        doubts
    }

    fn start(self) -> TokenStream {
        let name = self.function.header.signature.ident.to_string();
        let memory = self.function.options.memory.as_ref().map_or_else(|| code!(__dp::DEFAULT_MEMORY), limit);
        let feature = self.function.options.parallel.map(|span| code!(span => __dp::needs_parallel!();));
        let call = self.watched(&code!(__dp::Call::new(#name, #memory)));
        code!(#feature #call)
    }

    fn system(self, system: usize) -> TokenStream {
        let tables = &self.function.systems[system].tables;
        let mut code: TokenStream = tables.iter().map(|&table| self.table(table)).collect();
        code.extend(self.checks_for_threads(tables));
        code.extend(self.trace_system(tables));
        for group in self.plan.groups.iter().filter(|group| tables.contains(&group.tables[0])) {
            let fill = match &group.schedule {
                Schedule::Memoised(..) => self.memoised(group),
                Schedule::Cyclic(settling) => self.cyclic(group, settling),
                Schedule::Tabulated(tabulation) => self.tabulated(group, tabulation),
            };
            code.extend(self.polled_fill(group, fill));
        }
        code.extend(self.retracers(tables, true));
        code
    }
}

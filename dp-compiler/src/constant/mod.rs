//! A `const fn`, which can call neither closures nor traits. So a rule stands inside its loops, a sentinel at each
//! read, and a fault leaves by `break`.

mod cell;
mod expression;
mod fill;
mod forbidden;
mod list;
mod operator;
mod reducer;
mod table;

use crate::ir::{Function, Part, TableId};
use crate::plan::{Group, Plan, Tabulation};
use proc_macro2::{Span, TokenStream};
use quote::ToTokens;
use std::cell::Cell;
use syn::Lifetime;

/// The function, with `runtime` as the path of the runtime crate.
pub fn function(runtime: &TokenStream, function: &Function, plan: &Plan) -> syn::Result<TokenStream> {
    forbidden::check(function, plan)?;
    let labels = &Cell::new(0);
    let site = Site { function, plan, labels, exit: Exit::Panic("the answer"), filling: None, away: None };
    let mut body: TokenStream = function.inner_attributes.iter().map(ToTokens::to_token_stream).collect();
    for (position, part) in function.body.iter().enumerate() {
        body.extend(match part {
            Part::Prelude(statement) => statement.to_token_stream(),
            Part::System(0) => [site.start(runtime), site.system(0)].into_iter().collect(),
            Part::System(system) => site.system(*system),
            Part::Answer(statement) => site.statement(statement, position + 1 == function.body.len()),
        });
    }
    Ok(function.header.with_body(body))
}

/// Where a fault goes.
#[derive(Clone, Copy)]
enum Exit<'a> {
    /// Out of the block of a cell, as its `Err`.
    Break(&'a Lifetime),
    /// Into a panic that names this place.
    Panic(&'a str),
}

/// A place in the generated function.
#[derive(Clone, Copy)]
struct Site<'a> {
    function: &'a Function,
    plan: &'a Plan,
    labels: &'a Cell<usize>,
    exit: Exit<'a>,
    filling: Option<(&'a Group, &'a Tabulation)>,
    /// The table whose sentinel or range this is, copied to a place where its variables may be shadowed.
    away: Option<TableId>,
}

impl<'a> Site<'a> {
    fn start(self, runtime: &TokenStream) -> TokenStream {
        let (name, memory, arrays) = (self.function.header.signature.ident.to_string(), self.memory(), self.arrays());
        code! {
            use #runtime::__private::{self as __dp, constant as __dp_const};
            let __dp_call = &mut __dp_const::Call::new(#name, const { #memory });
            #arrays
        }
    }

    fn memory(self) -> TokenStream {
        let given = self.function.options.memory.as_ref();
        given.map_or_else(|| code!(__dp_const::DEFAULT_MEMORY), |bytes| code!((#bytes) as __dp::usize))
    }

    fn system(self, system: usize) -> TokenStream {
        let tables = &self.function.systems[system].tables;
        let declared = tables.iter().map(|&table| self.table(table));
        let groups = self.plan.groups.iter().filter(|group| tables.contains(&group.tables[0]));
        declared.chain(groups.filter_map(|group| Some(self.fill(group, group.tabulation()?)))).collect()
    }

    fn label(self) -> Lifetime {
        self.labels.set(self.labels.get() + 1);
        Lifetime::new(&format!("'__dp_{}", self.labels.get()), Span::mixed_site())
    }

    /// Leaves with a `Stop`.
    fn fail(self, stop: &TokenStream, span: Span) -> TokenStream {
        match self.exit {
            Exit::Break(cell) => code!(span => break #cell __dp::Err(#stop)),
            Exit::Panic(place) => code!(span => { let __dp_stop = #stop; __dp_call.panic(__dp_stop, #place) }),
        }
    }

    /// The value of an `Outcome`.
    fn attempt(self, outcome: &TokenStream, span: Span) -> TokenStream {
        let failure = self.fail(&code!(__dp_stop), span);
        code!(span => (match #outcome { __dp::Ok(__dp_value) => __dp_value, __dp::Err(__dp_stop) => #failure }))
    }
}

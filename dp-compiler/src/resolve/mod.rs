//! [`ast`](crate::parse::ast) to [`ir`](crate::ir): what each name means, and which arithmetic each operator uses.

mod arithmetic;
mod block;
mod expression;
mod head;
mod host;
mod infinity;
mod list;
mod macros;
mod reducer;
mod scope;
mod soft;
mod system;
mod table_use;

pub use macros::is_known_macro;

use crate::diagnostics::{Diagnostics, Location};
use crate::ir::{Binding, BindingId, Function, Header, Part, System, Table, TableId};
use crate::parse::ast::{self, Declaration, Statement};
use scope::Meaning;
use std::collections::BTreeMap;

/// Where an expression stands.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Site {
    Answer,
    /// A bound, a modulus, a temperature or a `from`.
    State,
    Head,
    Rule,
    Sentinel,
}

struct Resolver<'a> {
    diagnostics: &'a mut Diagnostics,
    fallible: bool,
    tables: Vec<Table>,
    systems: Vec<System>,
    bindings: Vec<Binding>,
    /// The names in scope, innermost last.
    scope: Vec<(String, Meaning)>,
    site: Site,
    in_closure: bool,
    reads: usize,
    /// The statement that ended the latest system, if one did.
    interruption: Option<Location>,
    /// Tables whose rules were reported as misplaced, so that they are not also reported as missing.
    excused: Vec<TableId>,
    /// The variables that hold a table's value, although only their uses show it.
    adopted: BTreeMap<BindingId, TableId>,
}

pub fn function(header: &Header, syntax: &ast::Function, diagnostics: &mut Diagnostics) -> Function {
    let mut function = resolved(header, syntax, BTreeMap::new(), diagnostics);
    let adopted = infinity::adopted_variables(&mut function);
    if !adopted.is_empty() && !diagnostics.has_errors() {
        function = resolved(header, syntax, adopted, diagnostics);
    }
    list::settle(&mut function);
    infinity::settle(&mut function);
    soft::soften(&mut function);
    function
}

fn resolved(
    header: &Header,
    syntax: &ast::Function,
    adopted: BTreeMap<BindingId, TableId>,
    diagnostics: &mut Diagnostics,
) -> Function {
    let mut resolver = Resolver {
        diagnostics,
        fallible: header.fallible.is_some(),
        tables: Vec::new(),
        systems: Vec::new(),
        bindings: Vec::new(),
        scope: Vec::new(),
        site: Site::Answer,
        in_closure: false,
        reads: 0,
        interruption: None,
        excused: Vec::new(),
        adopted,
    };
    resolver.bind_parameters(&header.signature);
    let body = resolver.body(&syntax.body);
    resolver.check_every_table_has_a_rule();
    let Resolver { tables, systems, bindings, .. } = resolver;
    let (options, inner_attributes) = (syntax.options.clone(), syntax.inner_attributes.clone());
    let mut function = Function { header: header.clone(), options, inner_attributes, tables, systems, bindings, body };
    arithmetic::assign(&mut function, diagnostics);
    function
}

impl Resolver<'_> {
    fn body(&mut self, statements: &[Statement]) -> Vec<Part> {
        let mut parts = Vec::new();
        let mut run: Vec<&Declaration> = Vec::new();
        for statement in statements {
            match statement {
                Statement::Declaration(declaration) => {
                    let after_fill = || run.iter().any(|earlier| matches!(earlier, Declaration::Fill(_)));
                    if matches!(declaration, Declaration::State(_)) && after_fill() {
                        parts.extend(self.system(std::mem::take(&mut run)));
                        self.interruption = None;
                    }
                    run.push(declaration);
                }
                Statement::Rust(statement) => {
                    if !run.is_empty() {
                        parts.extend(self.system(std::mem::take(&mut run)));
                        self.interruption = Some(Location::of(statement));
                    }
                    if self.systems.is_empty() {
                        self.bind_prelude(statement);
                        parts.push(Part::Prelude(statement.clone()));
                    } else {
                        parts.push(Part::Answer(Box::new(self.statement(statement))));
                    }
                }
            }
        }
        parts.extend(self.system(run));
        parts
    }

    /// Resolves at another site.
    fn at<R>(&mut self, site: Site, resolve: impl FnOnce(&mut Self) -> R) -> R {
        let outer = std::mem::replace(&mut self.site, site);
        let resolved = resolve(self);
        self.site = outer;
        resolved
    }
}

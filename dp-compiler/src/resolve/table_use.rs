//! Reads of a table, and its methods.

use super::{Resolver, Site};
use crate::diagnostics::{Location, listed, misspelt, tidy};
use crate::ir::{Extreme, Kind, Node, Query, Read, TableId, Way};
use crate::parse::bare_name;
use proc_macro2::Ident;
use syn::{Expr, ExprMethodCall};

const METHODS: [(&str, Query); 7] = [
    ("max", Query::Value(Extreme::Greatest)),
    ("min", Query::Value(Extreme::Least)),
    ("argmax", Query::Index(Extreme::Greatest)),
    ("argmin", Query::Index(Extreme::Least)),
    ("table", Query::Table),
    ("path", Query::Way(Way::Path)),
    ("picks", Query::Way(Way::Picks)),
];

impl Resolver<'_> {
    /// Resolves `t[..][..]`. Subscripts beyond the table's own index its cell, and are left to the caller.
    pub(super) fn read(&mut self, syntax: &Expr) -> Option<Node> {
        let (mut base, mut subscripts) = (syntax, Vec::new());
        while let Expr::Index(index) = base {
            subscripts.insert(0, &*index.index);
            base = &index.expr;
        }
        let name = bare_name(base)?;
        let Some(table) = self.table_named(name) else {
            if subscripts.len() == 1 {
                self.check_not_misspelt(name);
            }
            return None;
        };
        let indexable = matches!(self.tables[table.0].cell, syn::Type::Array(_) | syn::Type::Reference(_))
            || self.tables[table.0].class == crate::ir::CellClass::Unknown;
        if indexable && subscripts.len() > self.tables[table.0].dimensions.len() && self.site != Site::State {
            return None;
        }
        let location = Location::of(syntax);
        if !(self.check_readable(table, location) && self.check_subscript_count(table, subscripts.len(), location)) {
            return Some(Self::invalid(location));
        }
        let text = subscripts.iter().fold(name.to_string(), |text, index| format!("{text}[{}]", tidy(index)));
        let subscripts = subscripts.into_iter().map(|subscript| self.expression(subscript)).collect();
        self.reads += 1;
        let read = Read { table, name: self.tables[table.0].name.clone(), subscripts, id: self.reads, text };
        Some(Node { origin: Some(table), ..Node::new(Kind::Read(read), location) })
    }

    /// Resolves `t.max()` and its like.
    pub(super) fn query(&mut self, call: &ExprMethodCall) -> Option<Node> {
        let name = bare_name(&call.receiver)?;
        let Some(table) = self.table_named(name) else {
            self.check_not_misspelt(name);
            return None;
        };
        let (method, location) = (&call.method, Location::of(call));
        let Some(&(_, query)) = METHODS.iter().find(|(known, _)| method == known) else {
            let names = || METHODS.iter().map(|(name, _)| name.to_string());
            let fix = misspelt(&method.to_string(), names()).map_or_else(
                || format!("a table has {}; `{name}.table()` gives a value to work with", listed(names())),
                |nearest| format!("did you mean `{nearest}`?"),
            );
            self.diagnostics.report(method.span(), format!("a table has no method `{method}`"), fix);
            return Some(Self::invalid(location));
        };
        let (problem, fix) = match query {
            _ if self.is_own_system(table) => (
                format!("`{name}.{method}(..)` needs the finished table, so it cannot stand in its own system"),
                "use it in the answer, or use a reducer over the cells that are meant".into(),
            ),
            Query::Way(_) => {
                let valid = self.check_readable(table, location)
                    && self.check_subscript_count(table, call.args.len(), location);
                let subscripts = call.args.iter().map(|subscript| self.expression(subscript)).collect();
                return Some(if valid {
                    Node::new(Kind::Query { table, query, subscripts }, location)
                } else {
                    Self::invalid(location)
                });
            }
            _ if self.tables[table.0].is_hashed() => (
                format!("`{name}` has a hashed key, so `{method}` has no range of cells to go over"),
                "give every dimension a range, or use a reducer over the keys that are meant".into(),
            ),
            _ if !call.args.is_empty() || call.turbofish.is_some() => {
                (format!("`{method}` takes no arguments"), format!("write `{name}.{method}()`"))
            }
            _ => {
                self.check_readable(table, location);
                return Some(Node::new(Kind::Query { table, query, subscripts: Vec::new() }, location));
            }
        };
        self.diagnostics.report(location, problem, fix);
        Some(Self::invalid(location))
    }

    /// Reports a table's name that stands alone.
    pub(super) fn bare_table(&mut self, table: TableId, name: &Ident) -> Node {
        let fix =
            format!("read a cell with `{}`, or copy them all with `{name}.table()`", self.tables[table.0].own_cell());
        self.diagnostics.report(name.span(), format!("the table `{name}` is not a value"), fix);
        Self::invalid(name.span().into())
    }

    pub(super) fn check_subscript_count(&mut self, table: TableId, count: usize, at: Location) -> bool {
        let table = &self.tables[table.0];
        let wanted = table.dimensions.len();
        if count != wanted {
            let plural = if wanted == 1 { "" } else { "s" };
            let problem = format!("`{}` takes {wanted} subscript{plural}, not {count}", table.name);
            self.diagnostics.report(at, problem, format!("its cells are `{}`", table.own_cell()));
        }
        count == wanted
    }

    fn is_own_system(&self, table: TableId) -> bool {
        self.site != Site::Answer && self.tables[table.0].system + 1 == self.systems.len()
    }

    fn check_readable(&mut self, table: TableId, at: Location) -> bool {
        const EARLIER: &str = "move the table that it reads into an earlier system, ended by a `fill` or a statement";
        let (problem, fix) = match self.site {
            Site::Answer if self.in_closure && self.fallible => (
                "a `try fn` cannot read a table inside a closure, which could not return the fault",
                "use a `for` loop or a reducer, or read the cell before the closure",
            ),
            _ if !self.is_own_system(table) => return true,
            Site::State => ("a `state` cannot read a table of its own system", EARLIER),
            Site::Head => ("a head cannot read a table of its own system", "compare in a guard instead"),
            Site::Sentinel => ("a sentinel cannot read a table of its own system", EARLIER),
            _ if self.in_closure => (
                "a rule cannot read its own system inside a closure",
                "use a reducer, as in `min(for k in .. { .. })`, or read the cell before the closure",
            ),
            _ => return true,
        };
        self.diagnostics.report(at, problem, fix);
        false
    }

    fn check_not_misspelt(&mut self, name: &Ident) {
        if self.is_unknown_variable(name)
            && let Some(nearest) = misspelt(&name.to_string(), self.tables.iter().map(|table| table.name.to_string()))
        {
            let problem = format!("there is no table or variable `{name}`");
            self.diagnostics.report(name.span(), problem, format!("did you mean `{nearest}`?"));
        }
    }
}

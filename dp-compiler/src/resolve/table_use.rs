//! Reads of a table, and its methods.

use super::scope::Meaning;
use super::{Resolver, Site};
use crate::diagnostics::{Location, listed, misspelt, tidy};
use crate::ir::{Arithmetic, Extreme, Form, Host, Kind, Node, Query, Read, TableId, Way};
use crate::parse::bare_name;
use proc_macro2::Ident;
use quote::ToTokens;
use syn::{Expr, ExprMethodCall};

/// The methods about a whole table.
const WHOLE: [(&str, Query); 7] = [
    ("max", Query::Value(Extreme::Greatest)),
    ("min", Query::Value(Extreme::Least)),
    ("argmax", Query::Index(Extreme::Greatest)),
    ("argmin", Query::Index(Extreme::Least)),
    ("table", Query::Table),
    ("array", Query::Array),
    ("choices", Query::Choices),
];

fn methods() -> impl Iterator<Item = (&'static str, Query)> {
    WHOLE.into_iter().chain(Way::ALL.map(|way| (way.method(), Query::Way(way))))
}

/// How the argument after a question's subscripts is written.
fn argument_of(way: Way) -> Option<&'static str> {
    match way {
        Way::Top => Some("k"),
        Way::Sample => Some("&mut random"),
        Way::Marginals => Some("|label, p| .."),
        _ => None,
    }
}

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
        let is_beyond = subscripts.len() > self.tables[table.0].written_dimensions().len();
        if indexable && is_beyond && self.site != Site::State {
            return None;
        }
        Some(self.cell(table, name, &subscripts, Location::of(syntax)))
    }

    fn cell(&mut self, table: TableId, name: &Ident, subscripts: &[&Expr], location: Location) -> Node {
        if !(self.check_readable(table, location) && self.check_subscript_count(table, subscripts.len(), location)) {
            return Self::invalid(location);
        }
        let text = subscripts.iter().fold(name.to_string(), |text, index| format!("{text}[{}]", tidy(index)));
        let subscripts = self.subscripts(table, subscripts.iter().copied(), location);
        self.reads += 1;
        let read = Read { table, name: self.tables[table.0].name.clone(), subscripts, id: self.reads, text };
        Node { origin: Some(table), ..Node::new(Kind::Read(read), location) }
    }

    /// Those that are written, after the hidden one of a table of one cell.
    fn subscripts<'s>(&mut self, table: TableId, written: impl Iterator<Item = &'s Expr>, at: Location) -> Vec<Node> {
        let hidden = self.tables[table.0].is_single.then(|| Node::integer(0, Arithmetic::Rust, at));
        hidden.into_iter().chain(written.enumerate().map(|(at, syntax)| self.subscript(table, at, syntax))).collect()
    }

    /// Resolves `t.max()` and its like.
    pub(super) fn query(&mut self, call: &ExprMethodCall) -> Option<Node> {
        let name = bare_name(&call.receiver)?;
        let Some(table) = self.table_named(name) else {
            self.check_not_misspelt(name);
            return None;
        };
        let (method, location) = (&call.method, Location::of(call));
        let query = methods().find_map(|(known, query)| (method == known).then_some(query));
        if self.tables[table.0].is_single && !matches!(query, Some(Query::Way(way)) if way != Way::Path) {
            return None;
        }
        let Some(query) = query else {
            let basic = listed(["max", "min", "argmax", "argmin", "table", "path", "picks"]);
            let fix = misspelt(&method.to_string(), methods().map(|(name, _)| name.to_string())).map_or_else(
                || format!("a table has {basic}; `{name}.table()` gives a value to work with"),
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
            Query::Way(way) => return Some(self.question(table, way, call).unwrap_or_else(|| Self::invalid(location))),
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

    /// Resolves a method that starts from one cell.
    fn question(&mut self, table: TableId, way: Way, call: &ExprMethodCall) -> Option<Node> {
        let (location, indices) = (Location::of(call), self.tables[table.0].written_dimensions());
        let names = indices.iter().map(|index| index.name.to_string());
        let wanted: Vec<String> = names.chain(argument_of(way).map(String::from)).collect();
        let types: Vec<_> = call.turbofish.iter().flat_map(|turbofish| &turbofish.args).collect();
        let is_misspelt = match way {
            Way::Path | Way::Picks => false,
            _ => call.args.len() != wanted.len() || types.len() > usize::from(way == Way::CountBest),
        };
        if is_misspelt {
            let turbofish = if way == Way::CountBest { "::<u64>" } else { "" };
            let fix =
                format!("write `{}.{}{turbofish}({})`", self.tables[table.0].name, way.method(), wanted.join(", "));
            self.diagnostics.report(location, format!("these are not the arguments of `{}`", way.method()), fix);
            return None;
        }
        let count = call.args.len() - usize::from(argument_of(way).is_some());
        let valid = self.check_readable(table, location) && self.check_subscript_count(table, count, location);
        let mut subscripts = self.subscripts(table, call.args.iter(), location);
        if let (Way::CountBest, [written]) = (way, &types[..]) {
            let host = Host { form: Form::Path, template: written.to_token_stream(), holes: Vec::new() };
            subscripts.push(Node::new(Kind::Host(host), Location::of(written)));
        }
        valid.then(|| Node::new(Kind::Query { table, query: Query::Way(way), subscripts }, location))
    }

    /// The table of one cell that has this name.
    pub(super) fn single_named(&self, name: &str) -> Option<TableId> {
        let Meaning::Table(table) = self.meaning(name)? else { return None };
        self.tables[table.0].is_single.then_some(table)
    }

    /// A table's name that stands alone, which is a read if it has one cell.
    pub(super) fn bare_table(&mut self, table: TableId, name: &Ident) -> Node {
        if self.tables[table.0].is_single {
            return self.cell(table, name, &[], name.span().into());
        }
        let fix =
            format!("read a cell with `{}`, or copy them all with `{name}.table()`", self.tables[table.0].own_cell());
        self.diagnostics.report(name.span(), format!("the table `{name}` is not a value"), fix);
        Self::invalid(name.span().into())
    }

    pub(super) fn check_subscript_count(&mut self, table: TableId, count: usize, at: Location) -> bool {
        let table = &self.tables[table.0];
        let wanted = table.written_dimensions().len();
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

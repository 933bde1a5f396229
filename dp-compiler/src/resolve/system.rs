//! A run of declarations: its tables first, so that clauses may name them in any order.

use super::scope::Meaning;
use super::{Resolver, Site};
use crate::diagnostics::{Location, closest, listed};
use crate::ir::{Bound, Extreme, Node, Table, TableId};
use crate::ir::{CellClass, Clause, ClauseKind, Dimension, Extent, Fill, FillOrder, Part, Range, Role, System};
use crate::parse::ast::{self, Declaration};
use crate::parse::{bare_name, type_word, ungrouped};
use syn::{Expr, Ident, Type};

impl Resolver<'_> {
    pub(super) fn system(&mut self, run: Vec<&Declaration>) -> Option<Part> {
        let number = self.systems.len();
        let states = || {
            run.iter()
                .filter_map(|declaration| if let Declaration::State(state) = declaration { Some(state) } else { None })
        };
        let tables: Vec<TableId> = states().map(|state| self.declare(state, number)).collect();
        if !tables.is_empty() {
            self.systems.push(System { tables: tables.clone(), fill: None });
        }
        for (&table, state) in tables.iter().zip(states()) {
            self.at(Site::State, |resolver| resolver.state(table, state));
        }
        for (&table, state) in tables.iter().zip(states()) {
            self.tables[table.0].bound = state.bound.as_ref().map(|bound| self.bound(table, bound));
        }
        for declaration in &run {
            match declaration {
                Declaration::State(_) => {}
                Declaration::Clause(clause) => self.add_clause(clause, number),
                Declaration::Fill(fill) => self.add_fill(fill, number),
                Declaration::Mistake(error) => {
                    self.diagnostics.push(error.clone());
                    self.excused.extend((0..self.tables.len()).map(TableId));
                }
            }
        }
        for table in &tables {
            self.check_reachable(*table);
        }
        (!tables.is_empty()).then_some(Part::System(number))
    }

    fn declare(&mut self, state: &ast::State, system: usize) -> TableId {
        let (id, name) = (TableId(self.tables.len()), state.name.clone());
        if self.table_named(&name).is_some() {
            self.diagnostics.report(name.span(), format!("the table `{name}` is declared twice"), "rename one");
            self.excused.extend(self.table_named(&name));
        }
        self.scope.push((name.to_string(), Meaning::Table(id)));
        self.tables.push(Table {
            name,
            system,
            dimensions: Vec::new(),
            is_single: state.dimensions.is_empty(),
            cell: state.cell.clone(),
            class: class_of(&state.cell),
            modulus: None,
            inverts: state.inverts,
            start: None,
            temperature: None,
            bound: None,
            clauses: Vec::new(),
            sentinels: Vec::new(),
            has_infinities: state.temperature.is_some() || state.bound.is_some(),
        });
        id
    }

    fn state(&mut self, table: TableId, state: &ast::State) {
        self.tables[table.0].modulus = state.modulus.as_ref().map(|modulus| self.expression(modulus));
        self.tables[table.0].start = state.start.as_ref().map(|start| self.expression(start));
        self.tables[table.0].temperature = state.temperature.as_ref().map(|value| self.temperature(table, value));
        self.scoped(|resolver| {
            if state.dimensions.is_empty() {
                let hidden = resolver.dimension(table, &hidden_dimension(&state.name));
                resolver.tables[table.0].dimensions.push(hidden);
            }
            for (position, dimension) in state.dimensions.iter().enumerate() {
                resolver.check_index_type(dimension);
                resolver.check_range_looks_back(&state.dimensions[position..]);
                let dimension = resolver.dimension(table, dimension);
                resolver.tables[table.0].dimensions.push(dimension);
            }
        });
    }

    fn bound(&mut self, table: TableId, syntax: &ast::Bound) -> Bound {
        let Table { class, cell, .. } = &self.tables[table.0];
        let at = Location::of(cell);
        if *class == CellClass::Other {
            self.diagnostics.report(at, "a bound needs an integer or float cell type", "use one such as `u32`");
        } else if *class == (CellClass::Integer { signed: false }) && !syntax.is_upper {
            let problem = "a cell below its bound is `-INF`, which an unsigned type does not have";
            self.diagnostics.report(at, problem, "use a signed cell type such as `i64`");
        }
        let value = self.with_indices(table, |resolver| resolver.at(Site::Rule, |it| it.expression(&syntax.value)));
        Bound { side: if syntax.is_upper { Extreme::Least } else { Extreme::Greatest }, value }
    }

    fn temperature(&mut self, table: TableId, syntax: &Expr) -> Node {
        let Table { class, cell, .. } = &self.tables[table.0];
        if matches!(class, CellClass::Integer { .. } | CellClass::Other) {
            self.diagnostics.report(Location::of(cell), "`soft` needs a float cell type", "use `f64` or `f32`");
        }
        match ungrouped(syntax) {
            Expr::Lit(syn::ExprLit { lit: syn::Lit::Int(whole), .. }) if whole.suffix().is_empty() => {
                let float = syn::LitFloat::new(&format!("{}.0", whole.base10_digits()), whole.span());
                self.expression(&syn::parse_quote!(#float))
            }
            _ => self.expression(syntax),
        }
    }

    /// Reports the types that their spelling shows to be wrong. rustc finds the others, less clearly.
    fn check_index_type(&mut self, dimension: &ast::Dimension) {
        let (Some(written), None) = (&dimension.annotation, &dimension.items) else { return };
        let (name, word) = (&dimension.name, type_word(written).unwrap_or_default());
        let (problem, fix) = match class_of(written) {
            CellClass::Float => (
                format!("`{word}` can be neither counted through nor hashed"),
                "scale the index to an integer, or use its `to_bits()` as a hashed key".into(),
            ),
            CellClass::Other if dimension.range.is_some() => (
                "only an integer index takes a range".into(),
                format!("remove the range from `{name}`, or number its values"),
            ),
            _ => return,
        };
        self.diagnostics.report(Location::of(written), problem, fix);
    }

    /// Reports a range that uses its own index or a later one. The dimension is the first of `rest`.
    fn check_range_looks_back(&mut self, rest: &[ast::Dimension]) {
        let Some(range) = &rest[0].range else { return };
        for end in [&range.first, &range.end] {
            let ahead = |name: &&Ident| self.is_unknown_variable(name) && rest.iter().any(|index| index.name == **name);
            if let Some(name) = operand_names(end).into_iter().find(ahead) {
                let problem = format!("a range can use only the indices before it, and `{name}` is not one");
                self.diagnostics.report(name.span(), problem, "declare the dimension that it depends on first");
            }
        }
    }

    fn dimension(&mut self, table: TableId, syntax: &ast::Dimension) -> Dimension {
        let name = syntax.name.clone();
        let annotation = syntax.annotation.clone().filter(|_| syntax.items.is_none());
        let index_type = annotation.unwrap_or_else(|| syn::parse_quote_spanned!(name.span() => usize));
        let extent = match &syntax.range {
            Some(range) => {
                let (first, end) = (self.expression(&range.first), self.expression(&range.end));
                let earlier = &self.tables[table.0].dimensions;
                let jagged = earlier.iter().any(|index| first.mentions(index.binding) || end.mentions(index.binding));
                Extent::Range(Box::new(Range { first, end, inclusive: range.inclusive, jagged }))
            }
            None if type_word(&index_type).as_deref() == Some("bool") => Extent::Bool,
            None => Extent::Hashed,
        };
        let list = self.list(table, syntax);
        let earlier = &self.tables[table.0].dimensions;
        let dimension = earlier.len();
        if earlier.iter().any(|index| index.name == name) {
            self.diagnostics.report(name.span(), format!("two dimensions are named `{name}`"), "rename one");
        }
        let binding = self.bind(&name, Role::Index { table, dimension });
        Dimension { name, binding, index_type, extent, list }
    }

    fn add_clause(&mut self, syntax: &ast::Clause, system: usize) {
        let name = &syntax.table;
        let Some(table) = self.table_named(name) else {
            let nearest = closest(&name.to_string(), self.tables.iter().map(|table| table.name.to_string()));
            self.excused
                .extend(self.tables.iter().position(|table| Some(table.name.to_string()) == nearest).map(TableId));
            let declare = format!("declare it with `state {name}[..]: ..;` in this run of declarations");
            let fix =
                nearest.map_or(declare.clone(), |nearest| format!("did you mean `{nearest}`? Otherwise {declare}"));
            return self.diagnostics.report(name.span(), format!("there is no table `{name}` here"), fix);
        };
        if self.tables[table.0].system != system {
            if !self.excused.contains(&table) {
                self.excused.push(table);
                self.report_cut_off(syntax);
            }
            return;
        }
        match self.clause(table, syntax) {
            Some(clause) if clause.kind == ClauseKind::Sentinel => self.tables[table.0].sentinels.push(clause),
            Some(clause) => {
                let clauses = &mut self.tables[table.0].clauses;
                clauses.insert(clauses.partition_point(|earlier| earlier.kind <= clause.kind), clause);
            }
            None => self.excused.push(table),
        }
    }

    fn report_cut_off(&mut self, syntax: &ast::Clause) {
        let name = &syntax.table;
        match self.interruption {
            Some(statement) => self.diagnostics.report(
                statement,
                format!(
                    "this statement ends the system, and cuts the rules of `{name}` below it off from their `state`"
                ),
                format!("move it above `state {name}`, or into a block in the rule that uses it"),
            ),
            None => self.diagnostics.report(
                syntax.head_location,
                format!("`{name}` belongs to an earlier system: a `state` after a `fill` starts a new one"),
                format!("move this next to `state {name}`"),
            ),
        }
    }

    fn add_fill(&mut self, fill: &Fill, system: usize) {
        let Some(System { tables, fill: slot }) = self.systems.get_mut(system) else {
            if self.excused.is_empty() {
                let fix = "put it directly after the rules, with no statement between";
                self.diagnostics.report(fill.location, "this `fill` has no `state` in its run of declarations", fix);
            }
            return;
        };
        if slot.replace(fill.clone()).is_some() {
            self.diagnostics.report(fill.location, "this system already has a `fill`", "keep one");
        }
        let FillOrder::Listed(order) = &fill.order else { return };
        let mut indices = Vec::new();
        for table in tables {
            for Dimension { name, .. } in self.tables[table.0].written_dimensions() {
                indices.extend(Some(name.to_string()).filter(|name| !indices.contains(name)));
            }
        }
        for (position, (name, _)) in order.iter().enumerate() {
            if !indices.contains(&name.to_string()) {
                let nearest = closest(&name.to_string(), indices.clone()).unwrap_or_default();
                let fix = format!("did you mean `{nearest}`? This system has {}", listed(&indices));
                self.diagnostics.report(name.span(), format!("there is no index `{name}`"), fix);
            } else if order[..position].iter().any(|(earlier, _)| earlier == name) {
                self.diagnostics.report(name.span(), format!("`{name}` is listed twice"), "keep one");
            }
        }
    }

    fn check_reachable(&mut self, table: TableId) {
        let table = &self.tables[table.0];
        // Only a bare sentinel answers for a hashed key that does not fit, so it may follow one with wildcards.
        let takes_unfit_keys =
            |clause: &Clause| table.is_hashed() && clause.kind == ClauseKind::Sentinel && clause.head.is_empty();
        for clauses in [&table.clauses, &table.sentinels] {
            let Some(last) = clauses.iter().position(Clause::matches_all) else { continue };
            let catches_unfit_keys =
                takes_unfit_keys(&clauses[last]) && !table.dimensions.iter().any(|d| clauses[last].mentions(d.binding));
            for clause in clauses[last + 1..].iter().filter(|clause| catches_unfit_keys || !takes_unfit_keys(clause)) {
                let (what, earlier) = (describe(clause.kind), describe(clauses[last].kind));
                let problem =
                    format!("this {what} is unreachable: an earlier {earlier} has no guard and matches every cell");
                let reorder = if clause.kind == clauses[last].kind { "move it above that one, or " } else { "" };
                self.diagnostics.report(clause.location, problem, format!("{reorder}give that {earlier} a guard"));
            }
        }
    }

    pub(super) fn check_every_table_has_a_rule(&mut self) {
        for (number, table) in self.tables.iter().enumerate() {
            if table.clauses.is_empty() && !self.excused.contains(&TableId(number)) {
                let fix = format!("define its cells after the `state`: `{} = ..;`", table.own_cell());
                self.diagnostics.report(table.name.span(), format!("the table `{}` has no rule", table.name), fix);
            }
        }
    }
}

/// The dimension of a table of one cell.
fn hidden_dimension(table: &Ident) -> ast::Dimension {
    let span = proc_macro2::Span::mixed_site().located_at(table.span());
    ast::Dimension {
        name: Ident::new("__dp_only", span),
        annotation: None,
        range: Some(ast::Range::below(1)),
        items: None,
    }
}

fn describe(kind: ClauseKind) -> &'static str {
    match kind {
        ClauseKind::Base => "base",
        ClauseKind::Rule => "rule",
        ClauseKind::Sentinel => "sentinel",
    }
}

pub(super) fn class_of(cell: &Type) -> CellClass {
    match type_word(cell).as_deref() {
        Some("u8" | "u16" | "u32" | "u64" | "u128" | "usize") => CellClass::Integer { signed: false },
        Some("i8" | "i16" | "i32" | "i64" | "i128" | "isize") => CellClass::Integer { signed: true },
        Some("f32" | "f64") => CellClass::Float,
        Some("bool" | "char") => CellClass::Other,
        None if matches!(cell, Type::Tuple(_) | Type::Array(_) | Type::Reference(_)) => CellClass::Other,
        _ => CellClass::Unknown,
    }
}

/// The bare names that arithmetic is done on.
fn operand_names(expression: &Expr) -> Vec<&Ident> {
    match ungrouped(expression) {
        Expr::Binary(binary) => [operand_names(&binary.left), operand_names(&binary.right)].concat(),
        Expr::Unary(unary) => operand_names(&unary.expr),
        other => bare_name(other).into_iter().collect(),
    }
}

//! The types of a function's variables and of its resolved expressions.

use super::rust::Scope;
use super::{FileTypes, Int, Ty};
use crate::ir::*;
use crate::study::helpers::trait_of;
use proc_macro2::Ident;
use quote::ToTokens;
use std::cell::RefCell;
use std::collections::HashMap;
use syn::{Expr, FnArg, Item, Pat, Stmt};

pub struct Types<'a> {
    pub file: &'a FileTypes,
    pub(super) function: &'a Function,
    /// The tables that compute in `i128` for now, each with whether its cells are that too.
    wide: RefCell<Vec<(TableId, bool)>>,
    /// By the position in the source at which the variable is bound.
    variables: RefCell<HashMap<usize, Ty>>,
}

fn position(name: &Ident) -> usize {
    name.span().byte_range().start
}

impl<'a> Types<'a> {
    pub fn infer(file: &'a FileTypes, function: &'a Function, owner: Option<&syn::Type>) -> Self {
        let types = Self { file, function, wide: RefCell::default(), variables: RefCell::default() };
        for input in &function.header.signature.inputs {
            match (input, owner) {
                (FnArg::Typed(typed), _) => types.bind(&typed.pat, &file.read(&typed.ty)),
                (FnArg::Receiver(own), Some(owner)) if own.to_token_stream().to_string().starts_with('&') => {
                    types.set(&Ident::new("self", own.self_token.span), file.read(owner).referenced());
                }
                _ => {}
            }
        }
        for part in &function.body {
            match part {
                Part::Prelude(statement) => types.visit_prelude(statement),
                Part::System(system) => function.systems[*system].tables.iter().for_each(|&id| types.visit_table(id)),
                Part::Answer(statement) => types.visit_statement(statement),
            }
        }
        types
    }

    pub fn cell(&self, table: TableId) -> Ty {
        if self.wide.borrow().contains(&(table, true)) {
            Ty::Int(Int::I128)
        } else {
            self.file.read(&self.function[table].cell)
        }
    }

    /// Runs `work` while the rules of some tables compute in `i128`, and perhaps store that in their `cells`.
    pub fn widened<R>(&self, tables: &[TableId], cells: bool, work: impl FnOnce() -> R) -> R {
        let (outer, variables) = (self.wide.borrow().len(), self.variables.borrow().clone());
        self.wide.borrow_mut().extend(tables.iter().map(|&table| (table, cells)));
        tables.iter().for_each(|&table| self.visit_table(table));
        let result = work();
        self.wide.borrow_mut().truncate(outer);
        self.variables.replace(variables);
        result
    }

    /// Runs `work` while each table computes in the type of its cells.
    pub fn in_cells<R>(&self, work: impl FnOnce() -> R) -> R {
        let outer = self.wide.borrow().clone();
        self.wide.borrow_mut().retain(|&(_, cells)| cells);
        let result = work();
        self.wide.replace(outer);
        result
    }

    pub fn index(&self, dimension: &Dimension) -> Ty {
        self.file.read(&dimension.index_type)
    }

    /// Runs `work` while some variables have other types, as the indices do in a sentinel.
    pub fn retyped<R>(&self, changes: &[(&Ident, Ty)], work: impl FnOnce() -> R) -> R {
        let set = |name: &Ident, ty: Ty| self.variables.borrow_mut().insert(position(name), ty).unwrap_or(Ty::Unknown);
        let former: Vec<Ty> = changes.iter().map(|(name, ty)| set(name, ty.clone())).collect();
        let result = work();
        changes.iter().zip(former).for_each(|((name, _), ty)| drop(set(name, ty)));
        result
    }

    /// The type of a node once it is plain Rust.
    pub fn of(&self, node: &Node) -> Ty {
        let has_value = |node: &&Node| node.form() != Some(&Form::Diverges);
        match (arithmetic_of(node).and_then(|arithmetic| self.result(arithmetic)), &node.kind) {
            (Some(ty), _) => self.foreign(node).unwrap_or(ty),
            (_, Kind::Integer { value, .. }) => Ty::Open { natural: *value >= 0 },
            (_, Kind::Shift { literal: operand, .. } | Kind::Admit { operand, .. }) => self.of(operand),
            (_, Kind::Bool(_) | Kind::Compare { .. }) => Ty::Bool,
            (_, Kind::Reduce(Reduce { reducer: Reducer::Any | Reducer::All, .. })) => Ty::Bool,
            (_, Kind::Reduce(Reduce { reducer: Reducer::Soft(..), .. })) => {
                Ty::of_all(node.offers().into_iter().map(|offer| self.of(offer).peeled().clone()))
            }
            (_, Kind::Variable(binding, _)) => self.variable(*binding),
            (_, Kind::Host(Host { form: Form::Listed(list), .. })) => {
                self.file.read(&self.function.list(*list).item_type)
            }
            (_, Kind::Host(Host { form: Form::Position(_), .. })) => Ty::USIZE,
            (_, Kind::Host(host)) => self.host(host),
            (_, Kind::Read(read)) => {
                self.result(Arithmetic::Table(read.table)).unwrap_or_else(|| self.cell(read.table))
            }
            (_, Kind::Query { table, query, .. }) => self.query(*table, *query),
            (_, Kind::Negate { operand, .. }) => self.of(operand).operated(&Ty::Unknown, true),
            (_, Kind::Binary { token, left, right, .. }) => Scope::binary(*token, &self.of(left), &self.of(right)),
            (_, Kind::Infinity { .. } | Kind::Compound { .. }) => Ty::Unknown,
            _ => Ty::of_all(node.operands().into_iter().filter(has_value).map(|operand| self.of(operand))),
        }
    }

    /// The struct or the enum that a value position of numbers holds. The file shows what an operator makes of one.
    fn foreign(&self, node: &Node) -> Option<Ty> {
        let operands = || node.operands().into_iter().map(|operand| self.of(operand));
        let is_named = |ty: &Ty| matches!(ty.peeled(), Ty::Named(_));
        let name = match &node.kind {
            Kind::Admit { arithmetic: Arithmetic::Table(_), .. } | Kind::Pick { .. } => {
                return operands().find(is_named);
            }
            Kind::Binary { operator, .. } => trait_of(*operator),
            Kind::Negate { .. } => "Neg".into(),
            _ => return None,
        };
        let operands: Vec<Ty> = operands().collect();
        operands.iter().any(is_named).then(|| self.file.operated(&name, &operands))?.filter(is_named)
    }

    pub fn is_foreign(&self, node: &Node) -> bool {
        let is_converted =
            |tail: &Node| arithmetic_of(tail).is_some_and(|arithmetic| self.result(arithmetic).is_some());
        node.tails().into_iter().any(|tail| is_converted(tail) && self.foreign(tail).is_some())
    }

    /// Whether such an operand stands anywhere in a node. No law of numbers holds for its operators.
    pub fn holds_foreign(&self, node: &Node) -> bool {
        node.descendants().any(|part| matches!(part.kind, Kind::Admit { .. }) && self.is_foreign(part))
    }

    /// The type that an arithmetic computes in, if it has one of its own.
    pub fn result(&self, arithmetic: Arithmetic) -> Option<Ty> {
        match arithmetic {
            Arithmetic::Rust | Arithmetic::Own => None,
            Arithmetic::Index => Some(Ty::Int(Int::I64)),
            Arithmetic::Unreduced(_) => Some(Ty::Int(Int::I128)),
            Arithmetic::Table(table) if self.wide.borrow().contains(&(table, false)) => Some(Ty::Int(Int::I128)),
            Arithmetic::Table(table) => {
                Some(self.cell(table)).filter(|cell| matches!(cell, Ty::Int(_) | Ty::Float(_) | Ty::Number(_)))
            }
            Arithmetic::Key(table, dimension) => {
                matches!(self.index(&self.function[table].dimensions[dimension]), Ty::Int(_))
                    .then_some(Ty::Int(Int::I64))
            }
        }
    }

    pub fn variable(&self, binding: BindingId) -> Ty {
        self.variables.borrow().get(&position(&self.function[binding].name)).cloned().unwrap_or(Ty::Unknown)
    }

    fn query(&self, table: TableId, query: Query) -> Ty {
        let written =
            |index: &Dimension| self.file.read(index.list.as_ref().map_or(&index.index_type, |list| &list.item_type));
        let mut indices: Vec<Ty> = self.function[table].dimensions.iter().map(written).collect();
        let index = if indices.len() == 1 { indices.remove(0) } else { Ty::Tuple(indices) };
        match query {
            Query::Value(_) => self.cell(table).optional(),
            Query::Index(_) => index.optional(),
            Query::Way(Way::Path) => index.vector(),
            Query::Way(_) | Query::Table | Query::Array | Query::Choices => Ty::Unknown,
        }
    }

    fn host(&self, host: &Host) -> Ty {
        let holes: Vec<Ty> = host.holes.iter().map(|hole| self.of(hole)).collect();
        // A called name is a hole too, but the prelude's helpers are known by name.
        let template = fill_holes(host.template.clone(), &|number| match &host.holes[number].kind {
            Kind::Host(Host { form: Form::Path, template, .. }) => template.clone(),
            _ => Host::hole(number, proc_macro2::Span::call_site()).into_token_stream(),
        });
        let variable = |name: &Ident| holes.get(Host::hole_number(name)?).cloned();
        let scope = Scope { file: self.file, variable: &variable };
        syn::parse2(template).map_or(Ty::Unknown, |expression| scope.of(&expression))
    }

    fn bind(&self, pattern: &Pat, whole: &Ty) {
        Scope { file: self.file, variable: &|_| None }.bind(pattern, whole, &mut |name, ty| self.set(name, ty));
    }

    fn set(&self, name: &Ident, ty: Ty) {
        self.variables.borrow_mut().insert(position(name), ty);
    }

    fn visit_prelude(&self, statement: &Stmt) {
        let start = crate::study::source::extent(statement).start;
        let visible = |name: &Ident| {
            let is_visible = |binding: &Binding| binding.name == *name && position(&binding.name) < start;
            self.function.bindings.iter().rposition(is_visible).map(BindingId)
        };
        let scope = Scope { file: self.file, variable: &|name| visible(name).map(|found| self.variable(found)) };
        match statement {
            Stmt::Local(local) => {
                self.bind(&local.pat, &local.init.as_ref().map_or(Ty::Unknown, |init| scope.of(&init.expr)));
            }
            Stmt::Expr(..) => scope.stores(std::slice::from_ref(statement), &mut |name, depth, value| {
                visible(name).into_iter().for_each(|found| {
                    self.set(&self.function[found].name, self.variable(found).holding(depth, value.clone()))
                });
            }),
            Stmt::Item(Item::Const(item)) => self.set(&item.ident, self.file.read(&item.ty)),
            Stmt::Item(Item::Fn(item)) => self.set(&item.sig.ident, self.file.callable(&item.sig.output)),
            _ => {}
        }
    }

    fn visit_table(&self, id: TableId) {
        let table = &self.function[id];
        table.dimensions.iter().for_each(|dimension| self.set(&dimension.name, self.index(dimension)));
        table.nodes().for_each(|node| self.visit(node));
        let ranged = table.dimensions.iter().filter(|dimension| dimension.range().is_some());
        let signed: Vec<_> = ranged.map(|dimension| (&dimension.name, Ty::Int(Int::I64))).collect();
        self.retyped(&signed, || table.sentinels.iter().flat_map(Clause::nodes).for_each(|node| self.visit(node)));
    }

    fn visit_statement(&self, statement: &Statement) {
        self.visit_all(statement.nodes(), &Ty::Deferred);
        if let Statement::Let { pattern, value, .. } = statement {
            self.bind(self.pattern(pattern), &value.as_ref().map_or(Ty::Unknown, |value| self.of(value)));
        }
    }

    /// The pattern of a `let`, without its type if it holds a cell that is wider for now.
    pub fn pattern<'p>(&self, pattern: &'p Pattern) -> &'p Pat {
        let origin = pattern.name().and_then(|variable| self.function[variable].origin);
        match &*pattern.syntax {
            Pat::Type(typed) if origin.is_some_and(|table| self.wide.borrow().contains(&(table, true))) => &typed.pat,
            whole => whole,
        }
    }

    /// The parameters of a closure among `nodes` take their types from their annotations, or from the value `given`.
    fn visit_all<'n>(&self, nodes: impl IntoIterator<Item = &'n Node>, given: &Ty) {
        for node in nodes {
            if let Kind::Host(Host { form: Form::Closure, template, .. }) = &node.kind
                && let Ok(closure) = syn::parse2::<syn::ExprClosure>(template.clone())
            {
                closure.inputs.iter().for_each(|parameter| self.bind(parameter, given));
            }
            self.visit(node);
        }
    }

    fn visit(&self, node: &Node) {
        match &node.kind {
            Kind::Block { statements, tail } => {
                statements.iter().for_each(|statement| self.visit_statement(statement));
                tail.iter().for_each(|tail| self.visit(tail));
            }
            Kind::For { pattern, items, body, .. } => {
                self.visit(items);
                self.bind(&pattern.syntax, &self.of(items).item());
                self.visit(body);
            }
            Kind::Match { scrutinee, arms } => {
                self.visit(scrutinee);
                arms.iter().for_each(|arm| self.bind(&arm.pattern.syntax, &self.of(scrutinee)));
                node.children().into_iter().skip(1).for_each(|child| self.visit(child));
            }
            Kind::Host(Host { form: Form::Method(name), holes, .. }) => {
                self.visit(&holes[0]);
                self.visit_all(&holes[1..], &self.of(&holes[0]).given_to(name));
            }
            _ => self.visit_all(node.children(), &Ty::Unknown),
        }
        if let Kind::Host(Host { form: Form::Let(_), template, holes }) = &node.kind
            && let Ok(Expr::Let(test)) = syn::parse2(template.clone())
        {
            self.bind(&test.pat, &self.of(&holes[0]));
        }
    }
}

/// The arithmetic that a node computes its value in, if it computes one.
pub fn arithmetic_of(node: &Node) -> Option<Arithmetic> {
    match &node.kind {
        Kind::Clamp { value: operand, .. } | Kind::Pick { value: operand, .. } => arithmetic_of(operand),
        _ => node.arithmetic(),
    }
}

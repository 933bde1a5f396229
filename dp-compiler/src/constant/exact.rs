//! The rules for a careful attempt, in which no step overflows before 128 bits. Each table that could overflow has a
//! *twin*, whose cells are whole numbers if its own are narrower integers.

use super::Site;
use crate::ir::*;
use crate::normalise::substitute_all;
use proc_macro2::TokenStream;
use syn::parse_quote;

/// The function with its clauses widened, and the twins after its tables. A bounded table's stay wide to the end.
pub fn function(written: &Function) -> Function {
    let (mut exact, widener) = (written.clone(), Widener { function: written });
    for (id, table) in written.table_ids().zip(&mut exact.tables) {
        for clause in table.clauses.iter_mut().chain(&mut table.sentinels) {
            clause.guard.iter_mut().for_each(|guard| widener.elsewhere(guard));
            clause.value = substitute_all(written, &clause.value);
            match table.bound.is_some() && clause.kind != ClauseKind::Sentinel {
                _ if !written[id].may_overflow() => widener.elsewhere(&mut clause.value),
                true => widener.value(&mut clause.value, id),
                false => widener.result(&mut clause.value, id),
            }
        }
    }
    exact.tables.extend(written.tables.iter().map(|table @ Table { cell, .. }| {
        let cell = parse_quote!(<#cell as __dp_const::Scalar>::Exact);
        Table { cell, clauses: Vec::new(), sentinels: Vec::new(), bound: None, ..table.clone() }
    }));
    exact
}

pub fn twin(written: &Function, table: TableId) -> TableId {
    TableId(written.tables.len() + table.0)
}

impl Site<'_> {
    /// The value of a clause, held against any `bound`.
    pub fn cell_value(self, id: TableId, node: &Node, bound: Option<&Bound>) -> TokenStream {
        let (own, exact) = (Arithmetic::Table(id), Arithmetic::Table(twin(self.written, id)));
        let is_cell = |tail: &Node| matches!(tail.kind, Kind::Read(_) | Kind::Infinity { .. }) || tail.diverges();
        if node.diverges() || (bound.is_none() && node.tails().into_iter().all(is_cell)) {
            self.value(node)
        } else if bound.is_some() && self.function[id].may_overflow() && !self.is_first_attempt() {
            self.converted(own, &self.bounded(exact, self.value(node), bound), true, node.location.start)
        } else {
            self.flat(node, own, bound).unwrap_or_else(|| self.bounded(own, self.value(node), bound))
        }
    }
}

struct Widener<'f> {
    function: &'f Function,
}

impl Widener<'_> {
    /// The table in whose arithmetic the node is a step that may overflow.
    fn step_of(&self, node: &Node) -> Option<TableId> {
        let (Kind::Binary { .. } | Kind::Negate { .. } | Kind::Reduce(_), Some(Arithmetic::Table(table))) =
            (&node.kind, node.arithmetic())
        else {
            return None;
        };
        let is_label = matches!(node.kind, Kind::Reduce(Reduce { reducer: Reducer::Label(_), .. }));
        (!is_label && self.function.tables.get(table.0)?.may_overflow()).then_some(table)
    }

    /// A value that alone must fit the table's cells.
    fn result(&self, node: &mut Node, table: TableId) {
        match node.kind {
            Kind::If { .. } | Kind::Match { .. } | Kind::Block { .. } | Kind::Pick { .. } => {
                self.operands(node, &|tail| self.result(tail, table));
            }
            _ if self.step_of(node.unconverted()) != Some(table) && !matches!(node.kind, Kind::Clamp { .. }) => {
                self.elsewhere(node);
            }
            _ => {
                self.value(node, table);
                *node = Node { origin: Some(table), ..node.take() }.admitted(Arithmetic::Table(table));
            }
        }
    }

    /// A value position, which becomes one of the twin.
    fn value(&self, node: &mut Node, table: TableId) {
        if matches!(node.kind, Kind::Admit { .. }) && self.step_of(node.unconverted()) == Some(table) {
            *node = node.unconverted().clone();
        }
        let exact = Arithmetic::Table(twin(self.function, table));
        widen(
            node,
            [Arithmetic::Table(table), exact],
            &|node| self.operands(node, &|it| self.value(it, table)),
            &|it| self.elsewhere(it),
        );
    }

    /// Hands `operand` the node's operands. Its other children are no value positions.
    fn operands(&self, node: &mut Node, operand: &dyn Fn(&mut Node)) {
        let operands: Vec<*const Node> = node.operands().into_iter().map(std::ptr::from_ref).collect();
        let checks: Vec<*const Node> = match &node.kind {
            Kind::Block { statements, .. } => {
                statements.iter().filter_map(Statement::as_check).map(std::ptr::from_ref).collect()
            }
            _ => Vec::new(),
        };
        for child in node.children_mut() {
            match (std::ptr::from_ref(child), self.step_of(child)) {
                (place, _) if operands.contains(&place) => operand(child),
                (place, Some(table)) if checks.contains(&place) => self.value(child, table),
                _ => self.elsewhere(child),
            }
        }
    }

    /// Anywhere else. A step has its written type again, unless it is only compared with others.
    fn elsewhere(&self, node: &mut Node) {
        if let Some(table) = self.step_of(node) {
            return self.result(node, table);
        }
        let compared: Vec<&Node> = match node.kind {
            Kind::Compare { mode: Comparison::Rust | Comparison::WithInfinity, .. } => node.children(),
            Kind::Reduce(Reduce { reducer: Reducer::Label(_), .. }) => {
                node.offers().into_iter().filter_map(|pick| pick.children().pop()).collect()
            }
            _ => Vec::new(),
        };
        // A plain `MAX` equals an infinite cell, so beside one it has no exact value.
        let table = compared.iter().find_map(|side| self.step_of(side)).filter(|&table| {
            let is_plain = |side: &&Node| side.origin.is_none() && side.arithmetic().is_none();
            let is_foreign = |side: &&Node| side.origin.is_some_and(|other| other != table);
            matches!(self.function[table].class, CellClass::Integer { .. })
                && !(compared.iter().any(is_foreign)
                    || (self.function[table].has_infinities && compared.iter().any(is_plain)))
        });
        let compared: Vec<*const Node> = compared.into_iter().map(std::ptr::from_ref).collect();
        self.around(node, &compared, table);
    }

    /// Goes through the node's children. Those that are `compared` become exact, if there is a table for that.
    fn around(&self, node: &mut Node, compared: &[*const Node], table: Option<TableId>) {
        for child in node.children_mut() {
            let leads_on = || child.descendants().any(|part| compared.contains(&std::ptr::from_ref(part)));
            match (table, compared.contains(&std::ptr::from_ref(child)), leads_on()) {
                (Some(table), true, _) => self.value(child, table),
                (Some(_), _, true) => self.around(child, compared, table),
                _ => self.elsewhere(child),
            }
        }
    }
}

/// Moves a node from the `narrow` arithmetic to the `wide` one and goes on with its `operands`, or else converts it as a
/// `leaf`.
pub fn widen(node: &mut Node, [narrow, wide]: [Arithmetic; 2], operands: &dyn Fn(&mut Node), leaf: &dyn Fn(&mut Node)) {
    match &mut node.kind {
        Kind::Admit { arithmetic, operand } if *arithmetic == narrow => {
            *arithmetic = wide;
            return leaf(operand);
        }
        Kind::Integer { arithmetic, .. } => *arithmetic = wide,
        Kind::Infinity { arithmetic, .. } if wide != Arithmetic::Index => *arithmetic = wide,
        Kind::Negate { arithmetic, .. }
        | Kind::Binary { arithmetic, .. }
        | Kind::Shift { arithmetic, .. }
        | Kind::Reduce(Reduce { arithmetic, reducer: Reducer::Extreme(_) | Reducer::Sum | Reducer::Product, .. })
            if *arithmetic == narrow =>
        {
            *arithmetic = wide;
        }
        Kind::If { .. } | Kind::Match { .. } | Kind::Block { .. } | Kind::For { .. } | Kind::Candidates(_) => {}
        Kind::Offer(_) | Kind::Clamp { .. } | Kind::Pick { .. } | Kind::Host(Host { form: Form::Diverges, .. }) => {}
        Kind::Host(Host { form: Form::Aggregate, holes, .. }) if holes.is_empty() => {}
        _ => {
            leaf(node);
            return *node = node.take().admitted(wide);
        }
    }
    operands(node);
}

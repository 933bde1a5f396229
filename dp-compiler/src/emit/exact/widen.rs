//! Rewrites rules so that no step overflows before 128 bits. Each table gets a *twin*, whose arithmetic is the exact one
//! if the cells turn out to be integers, and otherwise the table's own. A `const fn` calls no trait, so it gets no probes.

use super::Clauses;
use crate::control::located_stop;
use crate::emit::names::of_table;
use crate::ir::*;
use syn::parse_quote;

/// The function with the twins after its tables, and last a table of integers for the ends of ranges.
pub fn with_twins(written: &Function) -> Function {
    let mut exact = written.clone();
    exact.tables.extend_from_slice(&written.tables);
    exact.tables.push(Table {
        class: CellClass::Integer { signed: true },
        inverts: false,
        ..written.tables[0].clone()
    });
    exact
}

/// The function [`with_twins`], and with some clauses of one table widened.
pub fn function(written: &Function, table: TableId, which: Clauses) -> Function {
    let mut exact = with_twins(written);
    if let Some(value) = widened_bound(written, table, &mut exact.tables[table.0]) {
        let twin = of_table("arithmetic", TableId(written.tables.len() + table.0));
        *value = Node::host(Form::Typed, [value.take()], |[bound]| code!(#twin.to_bound(#bound)));
    }
    let bound = exact[table].bound.clone();
    let (clauses, bound) = match which {
        Clauses::OfCells => (&mut exact.tables[table.0].clauses, bound.as_ref()),
        Clauses::Sentinels => (&mut exact.tables[table.0].sentinels, None),
    };
    for clause in clauses {
        let mut widener = Widener { function: written, table, variables: Vec::new() };
        clause.guard.iter_mut().for_each(|guard| widener.elsewhere(guard));
        widener.result(&mut clause.value, bound);
    }
    exact
}

/// Where the cell type is only a name, the bound has been given the table's arithmetic, and now gets its twin's.
fn widened_bound<'t>(written: &Function, id: TableId, table: &'t mut Table) -> Option<&'t mut Node> {
    let value = &mut table.bound.as_mut()?.value;
    let is_narrow = (table.class, value.origin) == (CellClass::Unknown, None);
    (is_narrow && value.arithmetic() == Some(Arithmetic::Table(id))).then_some(())?;
    Widener { function: written, table: id, variables: Vec::new() }.value(value, id);
    Some(value)
}

/// A table of a `const fn`. The value of a cell that a bound judges stays exact to the end.
pub fn constant(written: &Function, id: TableId, table: &mut Table) {
    widened_bound(written, id, table);
    let is_judged = table.bound.is_some() && table.may_overflow();
    for clause in table.clauses.iter_mut().chain(&mut table.sentinels) {
        let mut widener = Widener { function: written, table: id, variables: Vec::new() };
        clause.guard.iter_mut().for_each(|guard| widener.elsewhere(guard));
        match is_judged && clause.kind != ClauseKind::Sentinel {
            true => widener.value(&mut clause.value, id),
            false => widener.result(&mut clause.value, None),
        }
    }
}

/// Whether a range has an operator in the type of its operands that passes `test`.
pub fn has_own_operator(range: &Node, test: impl Fn(Operator) -> bool) -> bool {
    range.children().into_iter().flat_map(Node::value_positions).any(|part| match part.kind {
        Kind::Binary { operator, arithmetic: Arithmetic::Own, .. } => test(operator),
        Kind::Negate { arithmetic: Arithmetic::Own, .. } => test(Operator::Subtract),
        _ => false,
    })
}

/// A range whose ends are worked out in whole numbers. If it `is_lazy`, its items are the outcomes of its rounds.
pub fn whole_range(function: &Function, range: &Node, is_lazy: bool) -> Node {
    let (arithmetic, stop) = (TableId(2 * function.tables.len()), located_stop(range));
    let method = if is_lazy { code!(rounds) } else { code!(between) };
    let [first, end] = [0, 1].map(|side| {
        let mut end = range.children()[side].clone();
        whole(&mut end, Arithmetic::Table(arithmetic), stored);
        end
    });
    let name = of_table("arithmetic", arithmetic);
    Node::host(Form::Typed, [range.clone(), first, end], |[written, first, end]| {
        code!(({
            let __dp_type = &__dp::Probe::NEW;
            if false { __dp_type.foresee(&(#written)) }
            let #name = __dp_type.of_ends();
            __dp_type.#method(#first, #end).map_err(|__dp_stop| #stop)?
        }))
    })
}

/// An infinite cell ends a range as the `MAX` that stores it.
pub fn stored(operand: Node, exact: Arithmetic) -> Node {
    Node::host(Form::Call, [operand], |[operand]| code!(#operand)).admitted(exact)
}

/// Moves the end of a range to an `exact` arithmetic, which its operands `enter`. A table's value is one of those.
pub fn whole(node: &mut Node, exact: Arithmetic, enter: fn(Node, Arithmetic) -> Node) {
    let is_plain = node.origin.is_none() && node.arithmetic().is_none_or(|it| !matches!(it, Arithmetic::Table(_)));
    let has_offers = node.children().iter().all(|child| matches!(child.kind, Kind::Offer(_)));
    match &mut node.kind {
        Kind::Integer { arithmetic, .. } => *arithmetic = exact,
        Kind::Binary { arithmetic, .. } | Kind::Negate { arithmetic, .. } if is_plain => *arithmetic = exact,
        Kind::Reduce(Reduce { reducer: Reducer::Extreme(_), arithmetic, .. }) if is_plain && has_offers => {
            *arithmetic = exact
        }
        Kind::Offer(_) | Kind::Clamp { .. } if is_plain => {}
        Kind::If { .. } | Kind::Match { .. } | Kind::Block { .. } if is_plain => {
            return node.tails_mut().into_iter().for_each(|tail| whole(tail, exact, enter));
        }
        Kind::Host(Host { form: Form::Diverges, .. }) => return,
        _ => return *node = enter(node.take(), exact),
    }
    node.children_mut().into_iter().for_each(|operand| whole(operand, exact, enter));
}

/// A fault cannot leave a closure, and a comparison with an index has its own ways with cells of unknown type.
fn is_left_alone(node: &Node) -> bool {
    matches!(node.kind, Kind::Host(Host { form: Form::Closure, .. }) | Kind::Compare { mode: Comparison::Exact, .. })
}

/// Whether the node has the table's cell type by its arithmetic.
fn is_in(node: &Node, table: TableId) -> bool {
    match (node.arithmetic(), node.read()) {
        (Some(arithmetic), _) => arithmetic == Arithmetic::Table(table),
        (_, Some(read)) => read.table == table,
        _ => !node.operands().is_empty() && node.operands().into_iter().all(|operand| is_in(operand, table)),
    }
}

/// An exact value as one of the table's cells, infinite if it is.
fn narrowed(exact: Node, table: TableId) -> Node {
    Node { origin: Some(table), ..exact }.admitted(Arithmetic::Table(table))
}

struct Widener<'f> {
    function: &'f Function,
    /// The one whose clause this is.
    table: TableId,
    /// The variables that hold exact values.
    variables: Vec<BindingId>,
}

impl Widener<'_> {
    fn twin(&self, table: TableId) -> TableId {
        TableId(self.function.tables.len() + table.0)
    }

    /// The table, if the node is a step in its arithmetic or a variable that holds one.
    fn step_of(&self, node: &Node) -> Option<TableId> {
        let table = match (&node.kind, node.arithmetic()) {
            (Kind::Reduce(Reduce { reducer: Reducer::Label(_), .. }), _) => None,
            (Kind::Binary { .. } | Kind::Negate { .. } | Kind::Reduce(_), Some(Arithmetic::Table(table))) => {
                Some(table)
            }
            (Kind::Clamp { .. }, _) => {
                node.origin.filter(|&table| node.children().into_iter().all(|it| is_in(it, table)))
            }
            (Kind::Variable(variable, _), _) => node.origin.filter(|_| self.variables.contains(variable)),
            _ => None,
        };
        table.filter(|&table| self.function[table].may_overflow())
    }

    /// The value of a clause, which alone must fit.
    fn result(&mut self, node: &mut Node, bound: Option<&Bound>) {
        let (table, twin) = (self.table, of_table("arithmetic", self.twin(self.table)));
        if !self.function[table].may_overflow() {
            return self.elsewhere(node);
        }
        self.through(node, &mut |this, tail| {
            if tail.diverges() || (bound.is_none() && matches!(tail.kind, Kind::Read(_) | Kind::Integer { .. })) {
                return this.elsewhere(tail);
            } else if bound.is_none() && matches!(tail.kind, Kind::Admit { .. }) {
                return this.operand(tail.children_mut().remove(0));
            }
            this.value(tail, table);
            if let Some(upper) = bound.map(|bound| bound.side == Extreme::Least) {
                *tail =
                    Node::host(Form::Typed, [tail.take()], |[cell]| code!(#twin.or_dead::<#upper>(#cell, __dp_limit)));
            }
            *tail = narrowed(tail.take(), table);
        });
        if let Some(Bound { value, .. }) = bound {
            let (limit, name) = (Node::host(Form::Reference, [value.clone()], |[it]| code!(&(#it))), code!(__dp_limit));
            *node = node.take().after(vec![Statement::binding(parse_quote!(#name), Vec::new(), limit)]);
        }
    }

    /// Hands `tail` what gives a branch, a block or a loop its value.
    fn through(&mut self, node: &mut Node, tail: &mut dyn FnMut(&mut Self, &mut Node)) {
        match node.kind {
            Kind::If { .. }
            | Kind::Match { .. }
            | Kind::Block { .. }
            | Kind::For { .. }
            | Kind::Candidates(_)
            | Kind::Pick { .. } => {
                self.operands(node, &mut |this, part| this.through(part, tail));
            }
            _ => tail(self, node),
        }
    }

    /// Hands `operand` the node's operands. Its other children are no value positions.
    fn operands(&mut self, node: &mut Node, operand: &mut dyn FnMut(&mut Self, &mut Node)) {
        self.keep_variables_exact(node);
        let operands: Vec<*const Node> = node.operands().into_iter().map(std::ptr::from_ref).collect();
        let mut kept = Vec::new();
        if let Kind::Block { statements, .. } = &node.kind {
            let definitions = statements.iter().filter_map(Statement::definition);
            kept.extend(definitions.filter(|it| self.variables.contains(&it.0)).map(|it| std::ptr::from_ref(it.1)));
        }
        for child in node.children_mut() {
            match (std::ptr::from_ref(child), child.origin) {
                (place, _) if operands.contains(&place) => operand(self, child),
                (place, Some(table)) if kept.contains(&place) => self.value(child, table),
                _ => self.elsewhere(child),
            }
        }
        self.rounds(node);
    }

    /// A value position, which becomes exact.
    fn value(&mut self, node: &mut Node, table: TableId) {
        let exact = Arithmetic::Table(self.twin(table));
        self.through(node, &mut |this, node| {
            let is_own = node.arithmetic() == Some(Arithmetic::Table(table));
            match &mut node.kind {
                Kind::Admit { operand, .. } if is_own && this.is_exact_variable(operand) => *node = operand.take(),
                Kind::Variable(variable, _) if this.variables.contains(variable) => {}
                Kind::Admit { arithmetic, operand } if is_own => {
                    *arithmetic = exact;
                    this.elsewhere(operand);
                }
                Kind::Integer { arithmetic, .. } | Kind::Infinity { arithmetic, .. } => *arithmetic = exact,
                Kind::Shift { arithmetic, .. } | Kind::Negate { arithmetic, .. } | Kind::Binary { arithmetic, .. }
                    if is_own =>
                {
                    *arithmetic = exact;
                    this.operands(node, &mut |this, operand| this.value(operand, table));
                }
                Kind::Reduce(reduce) if is_own && !matches!(reduce.reducer, Reducer::Label(_)) => {
                    reduce.arithmetic = exact;
                    this.offers(node, &mut |this, candidate| this.value(candidate, table));
                }
                Kind::Clamp { .. } => this.operands(node, &mut |this, operand| this.value(operand, table)),
                Kind::Host(Host { form: Form::Diverges, .. }) => {}
                _ => {
                    this.elsewhere(node);
                    *node = node.take().admitted(exact);
                }
            }
        });
    }

    fn offers(&mut self, reducer: &mut Node, offered: &mut dyn FnMut(&mut Self, &mut Node)) {
        for candidate in reducer.children_mut() {
            self.through(candidate, &mut |this, part| match &mut part.kind {
                Kind::Offer(value) => offered(this, value),
                _ => this.elsewhere(part),
            });
        }
    }

    fn is_exact_variable(&self, node: &Node) -> bool {
        node.variable().is_some_and(|variable| self.variables.contains(&variable))
    }

    /// What a table's own arithmetic converts, which it also can if that is exact.
    fn operand(&mut self, node: &mut Node) {
        if !self.is_exact_variable(node) {
            self.elsewhere(node);
        }
    }

    /// Anywhere but a value position. A step there is exact within, and then has its written type again.
    fn elsewhere(&mut self, node: &mut Node) {
        if let Some(table) = self.step_of(node) {
            let mut exact = node.clone();
            self.value(&mut exact, table);
            let (origin, exact) = (node.origin, narrowed(exact, table));
            if self.function.is_const() {
                return *node = exact;
            }
            let typed = Node::host(
                Form::Typed,
                [self.dead_copy(node), exact],
                |[written, exact]| code!(({ let __dp_type = &__dp::Probe::NEW; if false { #written } else { __dp_type.like(#exact).exact()? } })),
            );
            return *node = Node { origin, ..typed };
        }
        match (&node.kind, self.compared_table(node)) {
            _ if is_left_alone(node) => {}
            (_, Some(table)) => node.children_mut().into_iter().for_each(|side| self.side(side, table)),
            (Kind::Admit { .. }, _) => self.operand(node.children_mut().remove(0)),
            (Kind::Reduce(Reduce { reducer: Reducer::Label(_), .. }), _) => self.labelled(node),
            _ => self.operands(node, &mut Self::elsewhere),
        }
    }

    /// A step as it is written, for code that never runs and only shows `__dp_type` its type.
    fn dead_copy(&self, node: &Node) -> Node {
        let mut copy = node.clone();
        copy.rewrite(&mut |part| {
            if let Some(table) = part.origin.filter(|_| self.is_exact_variable(part)) {
                *part = part.take().admitted(Arithmetic::Table(table));
            }
        });
        Node::host(Form::Typed, [copy], |[written]| code!(__dp_type.alike(#written)))
    }

    /// The values that an `argmin` or an `argmax` compares may stay exact, if they are all in the arithmetic of one table.
    fn labelled(&mut self, reducer: &mut Node) {
        let values: Vec<&Node> = reducer.offers().into_iter().filter_map(|pick| pick.children().pop()).collect();
        let takes = |value: &Node, table| self.step_of(value) == Some(table) || is_in(value, table);
        let table = values.iter().find_map(|value| self.step_of(value));
        let table = table.filter(|&table| values.iter().all(|value| takes(value, table)));
        self.offers(reducer, &mut |this, pick| match (&mut pick.kind, table) {
            (Kind::Pick { label, value }, Some(table)) => {
                this.elsewhere(label);
                this.value(value, table);
            }
            _ => this.elsewhere(pick),
        });
    }

    /// The table of integers, if the node compares one of its steps with anything but an index.
    fn compared_table(&self, node: &Node) -> Option<TableId> {
        let Kind::Compare { mode: Comparison::Rust | Comparison::WithInfinity, .. } = node.kind else { return None };
        let table = node.children().into_iter().find_map(|side| self.step_of(side))?;
        // A `const fn` comes here without a fault too, and must still take a plain `MAX` for an infinite cell.
        let is_other = |side: &Node| side.origin.or(side.arithmetic().map(|_| table)) != Some(table);
        let may_be_max = self.function[table].has_infinities && node.children().into_iter().any(is_other);
        let is_integer = matches!(self.function[table].class, CellClass::Integer { .. });
        (is_integer && !(may_be_max && self.function.is_const())).then_some(table)
    }

    fn side(&mut self, side: &mut Node, table: TableId) {
        if self.step_of(side) == Some(table) || matches!(side.kind, Kind::Integer { .. } | Kind::Infinity { .. }) {
            return self.value(side, table);
        }
        self.elsewhere(side);
        let (cell, origin) = (&self.function[table].cell, side.origin);
        if !self.function.is_const() {
            let borrow = |[it]: [_; 1]| code!(__dp::Hint::<&#cell, _>::new(&(#it)).pinned());
            *side = Node { origin, ..Node::host(Form::Typed, [side.take()], borrow) };
        }
        // A plain `MAX` equals an infinite cell and is less than a larger step, which no exact value could stand for.
        if origin.is_none() && self.function[table].has_infinities {
            *side = side.take().admitted(Arithmetic::Table(table));
        }
        *side = side.take().admitted(Arithmetic::Table(self.twin(table)));
    }

    /// Finds the variables of a block that hold a step, and that are only used where an exact value will do.
    fn keep_variables_exact(&mut self, block: &Node) {
        let Kind::Block { statements, .. } = &block.kind else { return };
        for (variable, value) in statements.iter().filter_map(Statement::definition) {
            let Binding { mutable: false, annotation: None, origin: Some(table), .. } = self.function[variable] else {
                continue;
            };
            let is_converted = |tail: &&Node| is_in(tail, table) || matches!(tail.kind, Kind::Integer { .. });
            let tails = value.tails();
            if value.origin == Some(table)
                && tails.iter().all(is_converted)
                && tails.iter().any(|tail| self.step_of(tail).is_some())
            {
                self.variables.push(variable);
                if self.needs_cell(block, variable, table) {
                    self.variables.pop();
                }
            }
        }
    }

    /// Whether a use of the variable needs it to have the cell type.
    fn needs_cell(&self, node: &Node, variable: BindingId, table: TableId) -> bool {
        let takes_exact = matches!(node.kind, Kind::Admit { arithmetic, .. } if arithmetic == Arithmetic::Table(table))
            || self.compared_table(node) == Some(table);
        match &node.kind {
            _ if is_left_alone(node) || node.variable().is_some() => node.mentions(variable),
            Kind::For { items, .. } if items.mentions(variable) => true,
            _ => (node.children().into_iter())
                .any(|child| !(takes_exact && child.variable().is_some()) && self.needs_cell(child, variable, table)),
        }
    }

    /// Works out the range of a `for` in whole numbers.
    fn rounds(&self, node: &mut Node) {
        let Kind::For { pattern, items, body, .. } = &mut node.kind else { return };
        let (is_bare, mut range) = (items.rounds().is_some(), &mut **items);
        while let Some(Form::Method(_)) = range.form() {
            range = range.children_mut().remove(0);
        }
        if self.function.is_const() || range.rounds().is_none() || !has_own_operator(range, |_| true) {
            return;
        }
        let stop = located_stop(range);
        *range = whole_range(self.function, range, is_bare);
        if is_bare {
            let name = code!(__dp_fitted);
            let Pattern { syntax, bindings } =
                std::mem::replace(pattern, Pattern { syntax: parse_quote!(#name), bindings: Vec::new() });
            let fitted = Node::new(
                Kind::Host(Host {
                    form: Form::Other,
                    template: code!(#name.map_err(|__dp_stop| #stop)?),
                    holes: Vec::new(),
                }),
                body.location,
            );
            **body = body.take().after(vec![Statement::binding(*syntax, bindings, fitted)]);
        }
    }
}

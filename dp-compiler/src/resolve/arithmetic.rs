//! Gives each operator, literal and reducer its arithmetic, from its position, and converts the operands that enter one.

use crate::diagnostics::Diagnostics;
use crate::ir::*;

pub fn assign(function: &mut Function, diagnostics: &mut Diagnostics) {
    let mut assigner = Assigner::new(function, diagnostics);
    for (number, table) in function.tables.iter_mut().enumerate() {
        assigner.table(TableId(number), table);
    }
    assigner.in_rule = false;
    for part in &mut function.body {
        if let Part::Answer(statement) = part {
            statement.nodes_mut().into_iter().for_each(|node| assigner.elsewhere(node));
        }
    }
}

#[derive(Clone, Copy)]
enum Subscript {
    Ranged,
    Bool,
    Hashed,
}

struct Facts {
    name: String,
    class: CellClass,
    modular: bool,
    inverts: bool,
    subscripts: Vec<Subscript>,
}

struct Assigner<'a> {
    diagnostics: &'a mut Diagnostics,
    tables: Vec<Facts>,
    ranged_indices: Vec<BindingId>,
    integer_lists: Vec<BindingId>,
    in_rule: bool,
}

impl<'a> Assigner<'a> {
    fn new(function: &Function, diagnostics: &'a mut Diagnostics) -> Self {
        let subscript = |dimension: &Dimension| match dimension.extent {
            Extent::Range(_) => Subscript::Ranged,
            Extent::Bool => Subscript::Bool,
            Extent::Hashed => Subscript::Hashed,
        };
        let facts = |table: &Table| Facts {
            name: table.name.to_string(),
            class: table.class,
            modular: table.modulus.is_some(),
            inverts: table.inverts,
            subscripts: table.dimensions.iter().map(subscript).collect(),
        };
        let mut ranged_indices = Vec::new();
        for table in &function.tables {
            ranged_indices.extend(table.dimensions.iter().filter_map(|index| index.range().map(|_| index.binding)));
        }
        let integer_lists =
            List::all(&function.tables).filter(|list| list.holds_integers).map(|list| list.id).collect();
        Self {
            diagnostics,
            tables: function.tables.iter().map(facts).collect(),
            ranged_indices,
            integer_lists,
            in_rule: true,
        }
    }

    fn table(&mut self, id: TableId, table: &mut Table) {
        for dimension in &mut table.dimensions {
            dimension.list.iter_mut().flat_map(|list| &mut list.items).for_each(|item| self.elsewhere(item));
            if let Extent::Range(range) = &mut dimension.extent {
                self.value(&mut range.first, Arithmetic::Index);
                self.value(&mut range.end, Arithmetic::Index);
            }
        }
        if let Some(modulus) = &mut table.modulus {
            if matches!(table.class, CellClass::Float | CellClass::Other) {
                self.diagnostics.report(modulus.location, "`mod` needs an integer cell type", "use one such as `u64`");
            }
            self.any_integer(modulus, Arithmetic::Index);
        }
        for value in table.start.iter_mut().chain(&mut table.temperature) {
            self.value(value, Arithmetic::Table(id));
        }
        if let Some(Bound { value, .. }) = &mut table.bound {
            match (table.class, &value.kind, value.origin) {
                (CellClass::Integer { .. }, _, Some(_)) => {
                    self.elsewhere(value);
                    admit(value, Arithmetic::Index);
                }
                (CellClass::Integer { .. }, Kind::Infinity { .. }, _) => self.value(value, Arithmetic::Index),
                (CellClass::Integer { .. }, ..) => self.any_integer(value, Arithmetic::Index),
                (CellClass::Unknown, _, None) if value.is_place() || value.form() == Some(&Form::Path) => {
                    self.elsewhere(value)
                }
                _ => self.value(value, Arithmetic::Table(id)),
            }
        }
        for clause in table.clauses.iter_mut().chain(&mut table.sentinels) {
            for (dimension, subscript) in clause.head.iter_mut().enumerate() {
                subscript.iter_mut().for_each(|subscript| self.subscript(subscript, id, dimension));
            }
            clause.guard.iter_mut().for_each(|guard| self.elsewhere(guard));
            self.value(&mut clause.value, Arithmetic::Table(id));
        }
    }

    fn subscript(&mut self, node: &mut Node, table: TableId, dimension: usize) {
        match self.tables[table.0].subscripts.get(dimension) {
            Some(Subscript::Ranged) => self.value(node, Arithmetic::Index),
            Some(Subscript::Bool) | None => self.elsewhere(node),
            Some(Subscript::Hashed) => self.any_integer(node, Arithmetic::Key(table, dimension)),
        }
    }

    /// A lone operand keeps its type, so that a `u128` beyond the reach of whole numbers still passes.
    fn any_integer(&mut self, node: &mut Node, arithmetic: Arithmetic) {
        match node.kind {
            Kind::Variable(..) | Kind::Host(_) | Kind::Read(_) | Kind::Infinity { .. } => self.elsewhere(node),
            _ => self.value(node, arithmetic),
        }
    }

    /// A value position.
    fn value(&mut self, node: &mut Node, context: Arithmetic) {
        if let Arithmetic::Table(table) = context
            && self.tables[table.0].modular
            && self.leave_residues(node, table)
        {
            return;
        }
        let location = node.location;
        match &mut node.kind {
            Kind::Integer { arithmetic, .. } => *arithmetic = context,
            Kind::Infinity { .. } => self.infinity(node, context),
            Kind::Shift { by, arithmetic, .. } => {
                *arithmetic = context;
                self.value(by, Arithmetic::Index);
            }
            Kind::Negate { arithmetic, .. } | Kind::Binary { arithmetic, .. } => {
                *arithmetic = context;
                node.children_mut().into_iter().for_each(|operand| self.value(operand, context));
            }
            Kind::Reduce(reduce) => self.reduce(reduce, Some(context)),
            Kind::Clamp { .. } => node.children_mut().into_iter().for_each(|operand| self.value(operand, context)),
            Kind::Pick { label, value } => {
                self.elsewhere(label);
                self.value(value, context);
            }
            Kind::If { otherwise: None, .. } => self.diagnostics.report(
                location,
                "an `if` without `else` has no value outside a reducer",
                "add an `else`, make it a trailing guard (`= value if condition;`), or wrap it in `min`, `max` or `sum`",
            ),
            Kind::For { .. } => self.diagnostics.report(
                location,
                "a `for` has no value outside a reducer",
                "say how its rounds combine, as in `sum(for ..)` or `min(for ..)`",
            ),
            Kind::If { .. } | Kind::Match { .. } | Kind::Block { .. } => self.tails(node, &|this, tail| this.value(tail, context)),
            Kind::Host(Host { form: Form::Diverges, .. }) => self.elsewhere(node),
            Kind::Read(read) if Arithmetic::Table(read.table) == context => self.elsewhere(node),
            _ => {
                self.elsewhere(node);
                admit(node, context);
            }
        }
    }

    /// Hands the tails of a branch, block or loop to `tail`. Its other parts are no value positions.
    fn tails(&mut self, node: &mut Node, tail: &dyn Fn(&mut Self, &mut Node)) {
        let tails: Vec<*const Node> = node.operands().into_iter().map(std::ptr::from_ref).collect();
        for child in node.children_mut() {
            if tails.contains(&std::ptr::from_ref(child)) { tail(self, child) } else { self.elsewhere(child) }
        }
    }

    fn infinity(&mut self, node: &mut Node, context: Arithmetic) {
        let Kind::Infinity { negative, arithmetic } = &mut node.kind else { return };
        *arithmetic = context;
        let (Arithmetic::Table(table) | Arithmetic::Unreduced(table)) = context else { return };
        let Facts { name, class, modular, .. } = &self.tables[table.0];
        if *modular {
            let problem = format!("`{name}` holds residues, and `INF` is none");
            self.diagnostics.report(node.location, problem, "count an impossible case as 0, or remove the `mod`");
        } else if *negative && *class == (CellClass::Integer { signed: false }) {
            let problem = format!("`{name}` is unsigned, so it has no `-INF`");
            self.diagnostics.report(node.location, problem, "use a signed cell type such as `i64`, or start from 0");
        }
    }

    /// A reducer, in a value position of `context` if there is one.
    fn reduce(&mut self, reduce: &mut Reduce, context: Option<Arithmetic>) {
        let logical = matches!(reduce.reducer, Reducer::Any | Reducer::All);
        reduce.arithmetic = context.filter(|_| !logical).unwrap_or(Arithmetic::Own);
        let labelled = matches!(reduce.reducer, Reducer::Label(_));
        for candidate in &mut reduce.candidates {
            self.candidate(candidate, context.filter(|_| !logical), labelled);
        }
    }

    fn candidate(&mut self, node: &mut Node, context: Option<Arithmetic>, labelled: bool) {
        let Kind::Offer(offered) = &mut node.kind else {
            return self.tails(node, &|this, tail| this.candidate(tail, context, labelled));
        };
        let offered = match &mut offered.kind {
            Kind::Pick { label, value } if labelled => {
                self.elsewhere(value);
                label
            }
            _ => offered,
        };
        match context {
            Some(context) => self.value(offered, context),
            None => self.elsewhere(offered),
        }
    }

    /// Handles what has no meaning on residues: computes it exactly and reduces it, or reports it.
    fn leave_residues(&mut self, node: &mut Node, table: TableId) -> bool {
        let what = match &node.kind {
            _ if self.is_inversion(node, table) => return false,
            Kind::Binary { operator: Operator::Divide | Operator::Remainder, .. } => "divide",
            Kind::Reduce(Reduce { reducer: Reducer::Extreme(_), .. }) | Kind::Clamp { .. } => "compare",
            _ => return false,
        };
        let (exact, residue) = (Arithmetic::Unreduced(table), self.residue_in(node, table));
        match (&mut node.kind, residue) {
            (_, None) => self.value(node, exact),
            (Kind::Binary { operator: Operator::Remainder, left, right, arithmetic, .. }, Some(residue))
                if self.residue_in(right, table).is_none() =>
            {
                *arithmetic = exact;
                self.value(left, Arithmetic::Table(residue));
                admit(left, exact);
                self.value(right, exact);
            }
            (_, Some(residue)) => {
                let problem = format!("cannot {what} values of `{}`: they are residues", self.tables[residue.0].name);
                let fix = match &node.kind {
                    Kind::Binary { operator: Operator::Divide, .. } => {
                        format!(
                            "to multiply by the inverse, declare `{}` with `mod M inverse`",
                            self.tables[table.0].name
                        )
                    }
                    Kind::Binary { .. } => "keep the right side of a `%` in a table without `mod`".into(),
                    _ => "reducing loses their order, so keep what is compared in a table without `mod`".into(),
                };
                self.diagnostics.report(node.location, problem, fix);
            }
        }
        admit(node, Arithmetic::Table(table));
        true
    }

    fn is_inversion(&self, node: &Node, table: TableId) -> bool {
        self.tables[table.0].inverts && matches!(node.kind, Kind::Binary { operator: Operator::Divide, .. })
    }

    /// The table of a residue in `node`, which stands in a value position of `table`.
    fn residue_in(&self, node: &Node, table: TableId) -> Option<TableId> {
        node.value_positions()
            .into_iter()
            .filter_map(|operand| self.is_inversion(operand, table).then_some(table).or(operand.origin))
            .find(|table| self.tables[table.0].modular)
    }

    /// Anywhere but a value position.
    fn elsewhere(&mut self, node: &mut Node) {
        let constant = is_constant(node);
        let own = if self.in_rule && !constant { Arithmetic::Own } else { Arithmetic::Rust };
        match (&mut node.kind, node.origin) {
            (Kind::Negate { .. } | Kind::Binary { .. } | Kind::Reduce(_) | Kind::Clamp { .. }, Some(table)) => {
                return self.value(node, Arithmetic::Table(table));
            }
            (Kind::If { .. } | Kind::Match { .. } | Kind::Block { .. } | Kind::Infinity { .. }, Some(table)) => {
                return self.branch_of(node, table);
            }
            (Kind::Negate { arithmetic, .. } | Kind::Binary { arithmetic, .. }, None) => *arithmetic = own,
            (Kind::Reduce(reduce), None) if reduce.method.is_none() => return self.reduce(reduce, None),
            (Kind::Compound { .. }, _) => return self.compound(node, own),
            (Kind::Compare { .. }, _) => return self.compare(node),
            (Kind::Host(Host { form: Form::Position(list), holes, .. }), _) if self.integer_lists.contains(list) => {
                return self.value(&mut holes[0], Arithmetic::Index);
            }
            (Kind::Read(Read { table, subscripts, .. }) | Kind::Query { table, subscripts, .. }, _) => {
                return (subscripts.iter_mut().enumerate())
                    .for_each(|(dimension, node)| self.subscript(node, *table, dimension));
            }
            _ => {}
        }
        node.children_mut().into_iter().for_each(|child| self.elsewhere(child));
    }

    /// A branch over a table's value converts nothing, but an `INF` beside that value is the table's.
    fn branch_of(&mut self, node: &mut Node, table: TableId) {
        match node.kind {
            Kind::If { .. } | Kind::Match { .. } | Kind::Block { .. } => {
                self.tails(node, &|this, tail| this.branch_of(tail, table))
            }
            Kind::Infinity { .. } if !self.tables[table.0].modular => self.infinity(node, Arithmetic::Table(table)),
            Kind::Integer { .. } => self.literal_beside(node, table),
            _ => self.elsewhere(node),
        }
    }

    /// A literal that is compared with a table's value, or stands for one. Rust could make it no float and no `S: Number`.
    fn literal_beside(&self, node: &mut Node, table: TableId) {
        let Facts { class, modular, .. } = self.tables[table.0];
        // A larger one might be the `MAX` of an alias, which no input of a table with infinities may be.
        if let Kind::Integer { value: -127..127, arithmetic, .. } = &mut node.kind
            && matches!((class, modular), (CellClass::Float | CellClass::Unknown, false))
        {
            *arithmetic = Arithmetic::Table(table);
        }
    }

    fn compound(&mut self, node: &mut Node, own: Arithmetic) {
        let Kind::Compound { operator, place, value, arithmetic, token } = &mut node.kind else { return };
        self.elsewhere(place);
        let Some(table) = place.origin.or(value.origin) else {
            *arithmetic = own;
            return self.elsewhere(value);
        };
        if self.tables[table.0].modular && matches!(operator, Operator::Divide | Operator::Remainder) {
            // The long form has the rules for residues. The place is a variable, or else this is reported.
            let (left, right) = (place.clone(), value.clone());
            let kind = Kind::Binary { operator: *operator, token: *token, left, right, arithmetic: own };
            let mut result = Node { origin: Some(table), ..Node::new(kind, node.location) };
            self.value(&mut result, Arithmetic::Table(table));
            let (target, source) = (Host::hole(0, node.location.start), Host::hole(1, node.location.end));
            let template = quote::quote!(#target = #source);
            node.kind = Kind::Host(Host { form: Form::Assign, template, holes: vec![place.take(), result] });
            return;
        }
        *arithmetic = Arithmetic::Table(table);
        self.value(value, *arithmetic);
    }

    fn compare(&mut self, node: &mut Node) {
        let Kind::Compare { left, right, mode, .. } = &mut node.kind else { return };
        let mut sides = [left, right];
        if sides.iter().any(|side| matches!(side.kind, Kind::Infinity { .. })) {
            *mode = Comparison::WithInfinity;
        } else if sides.iter().any(|side| self.is_index_arithmetic(side)) {
            *mode = Comparison::Exact;
        }
        let table = sides.iter().find_map(|side| side.origin);
        for side in &mut sides {
            table.into_iter().for_each(|table| self.literal_beside(side, table));
            match (*mode, side.origin) {
                (Comparison::Exact, None) => self.value(side, Arithmetic::Index),
                (Comparison::Exact, Some(_)) => {
                    self.elsewhere(side);
                    admit(side, Arithmetic::Index);
                }
                _ => self.elsewhere(side),
            }
        }
    }

    fn is_index_arithmetic(&self, node: &Node) -> bool {
        match &node.kind {
            Kind::Variable(binding, _) => self.ranged_indices.contains(binding),
            Kind::Host(Host { form: Form::Listed(list), .. }) => self.integer_lists.contains(list),
            Kind::Binary { .. } | Kind::Negate { .. } | Kind::Shift { .. } | Kind::Clamp { .. } => {
                node.children().into_iter().any(|operand| self.is_index_arithmetic(operand))
            }
            Kind::Reduce(Reduce { reducer: Reducer::Extreme(_), .. }) => {
                node.offers().into_iter().any(|candidate| self.is_index_arithmetic(candidate))
            }
            _ => false,
        }
    }
}

fn admit(node: &mut Node, arithmetic: Arithmetic) {
    *node = node.take().admitted(arithmetic);
}

/// Arithmetic on literals alone, which rustc checks as it compiles.
fn is_constant(node: &Node) -> bool {
    match &node.kind {
        Kind::Integer { .. } | Kind::Host(Host { form: Form::Literal, .. }) => true,
        Kind::Binary { .. } | Kind::Negate { .. } => node.children().into_iter().all(is_constant),
        _ => false,
    }
}

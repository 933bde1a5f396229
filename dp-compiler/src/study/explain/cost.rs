//! Time and space, from the ranges of a table and the loops in its rules. A call to plain Rust counts as one step.

use super::Explainer;
use super::growth::Growth;
use crate::analyse::affine::Affine;
use crate::analyse::dependence::uncapped;
use crate::ir::*;
use crate::plan::{Group, Schedule, Shape, Strategy};
use crate::study::wording::written;

/// Methods that give no more items than they are given.
const ADAPTERS: &str = "iter into_iter rev enumerate zip map filter filter_map copied cloned skip take step_by skip_while take_while windows";

impl<'a> Explainer<'a> {
    pub(super) fn time(self, group: &Group) -> String {
        let parts = || group.tables.iter().map(|&table| (self.cells(table, None), self.work(table)));
        let total = parts().map(|(cells, work)| cells.times(&work)).sum::<Growth>().simplified();
        let (cells, work): (Growth, Growth) = (parts().map(|part| part.0).sum(), parts().map(|part| part.1).sum());
        match &group.schedule {
            Schedule::Cyclic(_) => format!(
                "O(E * log V) if no step makes a value better, else O(V * E), for V = {cells} cells and E = {total} reads"
            ),
            Schedule::Memoised(..) => format!("{total}: at most {cells} cells, each in {work}"),
            Schedule::Tabulated(tabulation) if tabulation.power.is_ok() => {
                format!("{} by a matrix power, or where that is more, {total} by loops", self.powering(group))
            }
            Schedule::Tabulated(_) => match self.splitting(group) {
                fewer if fewer == total => format!("{total}: {cells} cells, each in {work}"),
                fewer => format!("{total}, or {fewer} where the quadrangle inequality holds"),
            },
        }
    }

    /// The time if each `for` over split points passes its check, which for layers takes a whole one.
    fn splitting(self, group: &Group) -> Growth {
        let strategies = group.tabulation().into_iter().flat_map(|fill| fill.strategies.iter());
        let checks = strategies.filter_map(|(_, strategy)| {
            let Strategy::Splits(splits) = strategy else { return None };
            let Shape::Layers { inner, .. } = splits.shape else { return None };
            Some(self.values(&self.function[splits.table].dimensions[inner]).times(&self.work(splits.table)))
        });
        let fills = group.tables.iter().map(|&table| self.cells(table, None).times(&self.work_if(table, true)));
        fills.chain(checks).sum::<Growth>().simplified()
    }

    /// Filling a row for each cell of the window, and then squaring their matrix.
    fn powering(self, group: &Group) -> Growth {
        let window: Growth = group.tables.iter().map(|&table| self.cells(table, Some(0))).sum();
        let row: Growth = group.tables.iter().map(|&table| self.cells(table, Some(0)).times(&self.work(table))).sum();
        let rows = self.values(&self.function[group.tables[0]].dimensions[0]);
        let squarings =
            if rows == Growth::constant() { rows } else { Growth::factor(rows.to_string().replacen('O', "log", 1)) };
        window.times(&window.times(&window).times(&squarings).plus(row))
    }

    pub(super) fn space(self, group: &Group) -> String {
        let whole: Growth = group.tables.iter().map(|&table| self.cells(table, None)).sum();
        match &group.schedule {
            Schedule::Cyclic(_) => format!("{whole} cells, and the reads between them"),
            Schedule::Memoised(..) => format!("{whole} cells at most, and those waiting for others"),
            Schedule::Tabulated(tabulation) => {
                let kept = |&table: &TableId| self.cells(table, group.window(table).map(|window| window.dimension));
                let mut kept: Growth = group.tables.iter().map(kept).sum();
                if kept != whole && tabulation.replay.is_some() {
                    let rows = self.values(&self.function[group.tables[0]].dimensions[0]).to_string();
                    kept = kept.times(&Growth::factor(rows.replacen('O', "sqrt", 1)));
                }
                if kept == whole { format!("{whole} cells") } else { format!("{kept} cells, instead of {whole}") }
            }
        }
    }

    /// The cells of a table, with a `rolled` dimension left out.
    fn cells(self, id: TableId, rolled: Option<usize>) -> Growth {
        let kept = self.function[id].dimensions.iter().enumerate().filter(|(position, _)| Some(*position) != rolled);
        kept.map(|(_, dimension)| self.values(dimension)).product()
    }

    /// How many values an index takes.
    fn values(self, dimension: &Dimension) -> Growth {
        match &dimension.extent {
            Extent::Range(range) => self.between(&range.first, &range.end),
            Extent::Bool => Growth::constant(),
            Extent::Hashed => Growth::factor(format!("(values of {})", dimension.name)),
        }
    }

    fn work(self, id: TableId) -> Growth {
        self.work_if(id, false)
    }

    /// The steps of one cell, if the quadrangle inequality `holds` or not.
    fn work_if(self, id: TableId, holds: bool) -> Growth {
        self.function[id].clauses.iter().flat_map(Clause::nodes).map(|node| self.steps(node, holds)).sum()
    }

    fn steps(self, node: &Node, holds: bool) -> Growth {
        match &node.kind {
            Kind::For { pattern, items, body, .. } => {
                let tabulations =
                    self.plan.groups.iter().filter_map(Group::tabulation).filter(|_| !self.function.is_const());
                let rounds = match tabulations
                    .flat_map(|fill| fill.strategies.of(pattern))
                    .find(|each| each.sublinear().is_some())
                {
                    Some(Strategy::Separated(separated)) if separated.searches() => self.rounds(items).logarithm(),
                    Some(Strategy::Separated(_)) => Growth::constant(),
                    Some(Strategy::Splits(splits)) if holds => match splits.shape {
                        Shape::Intervals(_) => Growth::constant(),
                        Shape::Layers { .. } => self.rounds(items).logarithm(),
                    },
                    _ => self.rounds(items),
                };
                rounds.times(&self.steps(body, holds))
            }
            Kind::Query { table, .. } => self.cells(*table, None),
            _ => node.children().into_iter().map(|child| self.steps(child, holds)).sum(),
        }
    }

    /// How many items a `for` goes through.
    fn rounds(self, items: &Node) -> Growth {
        let (text, holes) = (written(self.source, items), items.children());
        let exponent =
            |mask: &Node| self.magnitude(mask).as_factor().and_then(|size| size.strip_prefix("2^")).map(String::from);
        match (items.form().unwrap_or(&Form::Other), &holes[..], text.split('(').next().unwrap_or_default()) {
            (Form::Range { .. }, [first, end], _) => self.between(first, end),
            (Form::Aggregate, ..) | (Form::Call, _, "around4" | "around8") => Growth::constant(),
            (Form::Reference, [inner], _) => self.rounds(inner),
            (Form::Method(name), [inner, ..], _) if ADAPTERS.split(' ').any(|it| it == name) => self.rounds(inner),
            (Form::Call, [_, mask], "bits") => exponent(mask).map_or_else(|| self.length_of(items), Growth::factor),
            (Form::Call, [_, mask], "submasks") => {
                match exponent(mask).filter(|_| self.function.dimension_of(mask).is_some()) {
                    Some(bits) => Growth::factor(format!("1.5^{bits}")),
                    None => self.magnitude(mask),
                }
            }
            _ => self.length_of(items),
        }
    }

    fn length_of(self, items: &Node) -> Growth {
        let text = written(self.source, items);
        let is_constant = items.form() == Some(&Form::Path);
        let method = if matches!(items.form(), Some(Form::Call | Form::Method(_))) { "count" } else { "len" };
        if is_constant { Growth::constant() } else { self.named(items, format!("{text}.{method}()")) }
    }

    /// A factor. One that differs from cell to cell stands for its largest value.
    fn named(self, node: &Node, text: String) -> Growth {
        Growth::factor(if self.is_fixed(node) { text } else { format!("(largest {text})") })
    }

    /// The length of a range. Subtracting its ends lets a band such as `i - k..i + k` come to `k`.
    fn between(self, first: &Node, end: &Node) -> Growth {
        if self.is_near(first, end) {
            return Growth::constant();
        }
        let mut pairs = uncapped(first, Extreme::Greatest)
            .into_iter()
            .flat_map(|first| uncapped(end, Extreme::Least).into_iter().map(move |end| (first, end)));
        if let Some(width) = pairs.find_map(|(low, high)| self.width(low, high)) {
            return width;
        }
        let Some(length) = self.length(first, end) else { return self.magnitude(end) };
        let added = length.terms.iter().filter(|(_, coefficient)| **coefficient > 0);
        let nodes =
            added.filter_map(|(atom, _)| end.descendants().chain(first.descendants()).find(|node| atom.is(node)));
        let starts_anywhere = first.variables().next().is_some() && self.is_fixed(first) && self.is_fixed(end);
        if starts_anywhere && length.terms.values().any(|&coefficient| coefficient < 0) {
            return Growth::factor(format!("({} - {})", written(self.source, end), self.operand(first)));
        }
        nodes.map(|node| self.magnitude(node)).sum()
    }

    /// The length of a range whose ends move together, as those of a band do.
    fn width(self, first: &Node, end: &Node) -> Option<Growth> {
        let (first, margin) = match first.unconverted().method("saturating_sub") {
            Some([from, margin]) => (from, Some(margin)),
            _ => (first, None),
        };
        let length = self.length(first, end).filter(|_| !self.is_fixed(first))?;
        let parts =
            length.terms.keys().map(|atom| end.descendants().chain(first.descendants()).find(|node| atom.is(node)));
        parts
            .chain(margin.map(Some))
            .map(|part| part.filter(|part| self.is_fixed(part)).map(|part| self.magnitude(part)))
            .sum()
    }

    fn length(self, first: &Node, end: &Node) -> Option<Affine> {
        Affine::of(self.function, &[], end)?.plus(-1, &Affine::of(self.function, &[], first)?)
    }

    /// Whether `end` is never more than a constant beyond `first`, as `min(i + 3, n)` is for `i`.
    fn is_near(self, first: &Node, end: &Node) -> bool {
        match &end.unconverted().kind {
            _ if self.length(first, end).is_some_and(|length| length.as_constant().is_some()) => true,
            Kind::Reduce(Reduce { reducer: Reducer::Extreme(Extreme::Least), candidates, .. }) => {
                let mut certain = candidates.iter().filter(|candidate| matches!(candidate.kind, Kind::Offer(_)));
                certain.any(|candidate| self.is_near(first, candidate.children()[0]))
            }
            Kind::Variable(binding, _) => self.ceiling(*binding).is_some_and(|ceiling| self.is_near(first, ceiling)),
            Kind::Binary { operator: Operator::Add, left, right, .. } => {
                self.is_near(first, left) && self.magnitude(right) == Growth::constant()
            }
            _ => false,
        }
    }

    fn is_fixed(self, node: &Node) -> bool {
        node.variables().all(|binding| self.function[binding].role == Role::Outer)
    }

    /// An expression, in parentheses if it has an operator.
    fn operand(self, node: &Node) -> String {
        let text = written(self.source, node);
        let has_operator = matches!(node.unconverted().kind, Kind::Binary { .. } | Kind::Negate { .. });
        if has_operator { format!("({text})") } else { text }
    }

    /// A bound on the size of a whole number.
    fn magnitude(self, node: &Node) -> Growth {
        let node = node.unconverted();
        match &node.kind {
            Kind::Integer { .. } | Kind::Host(Host { form: Form::Literal, .. }) => Growth::constant(),
            Kind::Host(Host { form: Form::Cast | Form::Dereference, holes, .. }) => self.magnitude(&holes[0]),

            Kind::Variable(binding, _) if !self.is_fixed(node) => self.largest(node, *binding),
            Kind::Negate { .. } | Kind::If { .. } | Kind::Match { .. } | Kind::Block { .. } => {
                node.operands().into_iter().map(|operand| self.magnitude(operand)).sum()
            }
            Kind::Shift { by, .. } => match self.magnitude(by) {
                exponent if exponent == Growth::constant() => exponent,
                exponent => {
                    let varying = exponent.as_factor().filter(|_| !self.is_fixed(by));
                    Growth::factor(format!("2^{}", varying.unwrap_or(&self.operand(by))))
                }
            },
            Kind::Binary { operator, left, right, .. } => match operator {
                Operator::Add => self.magnitude(left).plus(self.magnitude(right)),
                Operator::Multiply => self.magnitude(left).times(&self.magnitude(right)),
                Operator::Subtract | Operator::Divide => self.magnitude(left),
                Operator::Remainder => self.magnitude(right),
            },
            Kind::Reduce(Reduce { reducer: Reducer::Extreme(side), candidates, .. })
                if candidates.iter().all(|candidate| matches!(candidate.kind, Kind::Offer(_))) =>
            {
                let offers = node.offers();
                let sizes = || offers.iter().map(|offer| self.magnitude(offer));
                let fixed = offers.iter().find(|offer| self.is_fixed(offer)).map(|offer| self.magnitude(offer));
                match side {
                    Extreme::Greatest => sizes().sum(),
                    Extreme::Least => {
                        sizes().find(|size| *size == Growth::constant()).or(fixed).unwrap_or_else(|| sizes().sum())
                    }
                }
            }
            _ => self.named(node, written(self.source, node)),
        }
    }

    /// A bound on an index, or on a variable of a rule.
    fn largest(self, node: &Node, binding: BindingId) -> Growth {
        let end = self.function.dimension_of(node).and_then(Dimension::range).map(|range| &range.end);
        let ceiling = end.or_else(|| self.ceiling(binding));
        ceiling.map_or_else(|| self.named(node, written(self.source, node)), |ceiling| self.magnitude(ceiling))
    }

    /// The value of a rule's `let`, or the end of the range of its `for`.
    fn ceiling(self, binding: BindingId) -> Option<&'a Node> {
        let found = self.function.nodes().flat_map(Node::descendants).find_map(|part| match &part.kind {
            Kind::For { pattern, items, .. } if pattern.bindings == [binding] => {
                items.rounds().filter(|rounds| !rounds.is_reversed).map(|rounds| rounds.end)
            }
            Kind::Block { statements, .. } => statements.iter().find_map(|statement| match statement {
                Statement::Let { pattern, value, .. } if pattern.bindings == [binding] => value.as_ref(),
                _ => None,
            }),
            _ => None,
        });
        found.filter(|_| !self.function[binding].mutable)
    }
}

//! What the loops and conditions around an expression say about its whole numbers, so that no test is written in vain.

use super::exact::Exact;
use super::*;

/// How many facts a proof may add up.
const LONGEST_PROOF: usize = 3;

#[derive(Clone)]
pub struct Test(pub Exact, pub Relation, pub Exact);

impl Test {
    fn code(&self, relation: Relation) -> TokenStream {
        self.0.compare(&relation.token().into_token_stream(), &self.2)
    }

    /// Whether all hold, or `None` if there are none.
    pub fn all(tests: &[Self]) -> Option<TokenStream> {
        conjunction(tests.iter().map(|test| test.code(test.1)))
    }

    /// Whether one fails, or `None` if there are none.
    pub fn not_all(tests: &[Self]) -> Option<TokenStream> {
        tests.iter().map(|test| test.code(test.1.opposite())).reduce(|any, next| quote!(#any || #next))
    }
}

/// `code`, to be run if `test` holds or there is none.
pub fn only_if(test: Option<TokenStream>, code: TokenStream) -> TokenStream {
    if let Some(test) = test { quote!(if #test { #code }) } else { code }
}

impl Run {
    pub fn limits(&self, at: &Exact) -> [Test; 2] {
        let (relation, end) = match self.inclusive {
            true => (Relation::LessOrEqual, self.end.clone().minus(1)),
            false => (Relation::Less, self.end.clone()),
        };
        [Test(at.clone(), Relation::GreaterOrEqual, self.first.clone()), Test(at.clone(), relation, end)]
    }
}

impl Teacher<'_> {
    fn is_natural(&self, value: &Exact) -> bool {
        value.follows_from(&self.known.borrow(), LONGEST_PROOF)
    }

    /// The sums that are not negative where a test holds.
    fn facts(&self, Test(left, relation, right): &Test) -> Vec<Exact> {
        let (above, below) = (left.clone().minus(right.clone()), right.clone().minus(left.clone()));
        match relation {
            Relation::Equal => vec![above, below],
            Relation::NotEqual => {
                [above, below].into_iter().filter(|lead| self.is_natural(lead)).map(|lead| lead.minus(1)).collect()
            }
            Relation::Less => vec![below.minus(1)],
            Relation::LessOrEqual => vec![below],
            Relation::Greater => vec![above.minus(1)],
            Relation::GreaterOrEqual => vec![above],
        }
    }

    /// The tests that it takes to tell whether `at` lies in `run`.
    pub(super) fn doubts(&self, run: &Run, at: &Exact) -> Vec<Test> {
        run.limits(at).into_iter().filter(|test| !self.facts(test).iter().all(|fact| self.is_natural(fact))).collect()
    }

    /// Knows `tests` from here on. Facts are told apart by their text, so `scope` must not hide any of their `variables`.
    pub(super) fn learn(&self, tests: &[Test], variables: &[BindingId], scope: &[&Node]) {
        let hides = |inner: BindingId| {
            variables.iter().any(|&outer| outer != inner && self.function[outer].name == self.function[inner].name)
        };
        let mut parts = scope.iter().flat_map(|node| node.descendants());
        if !parts.any(|part| part.bindings().into_iter().chain(part.variable()).any(hides)) {
            let facts: Vec<Exact> = tests.iter().flat_map(|test| self.facts(test)).collect();
            self.known.borrow_mut().extend(facts);
        }
    }

    /// Whether it is an integer that keeps its value, and takes no statement to work out.
    pub(super) fn is_steady(&self, node: &Node) -> bool {
        let is_plain = |part: &Node| match &part.kind {
            Kind::Variable(variable, _) => !self.function[*variable].mutable,
            Kind::Host(Host { form: Form::Method(name), .. }) => name == "len",
            Kind::Host(Host { form, .. }) => matches!(form, Form::Path | Form::Index | Form::Field | Form::Dereference),
            Kind::Reduce(reduce) => !self.needs_steps(reduce),
            kind => matches!(kind, Kind::Integer { .. } | Kind::Admit { .. } | Kind::Binary { .. } | Kind::Offer(_)),
        };
        let is_whole = matches!(self.types.of(node).peeled(), Ty::Int(_) | Ty::Open { .. });
        is_whole && node.descendants().all(is_plain) && node.descendants().all(|part| part.origin.is_none())
    }

    pub(super) fn learn_condition(&self, condition: &Node, truth: bool, scope: &[&Node]) {
        match &condition.kind {
            Kind::Host(Host { form: form @ (Form::And | Form::Or), holes, .. }) if truth == (*form == Form::And) => {
                holes.iter().filter(|_| !condition.binds()).for_each(|part| self.learn_condition(part, truth, scope));
            }
            Kind::Compare { relation, left, right, .. } if self.is_steady(left) && self.is_steady(right) => {
                let test =
                    Test(self.exact(left), if truth { *relation } else { relation.opposite() }, self.exact(right));
                self.learn(&[test], &condition.variables().collect::<Vec<_>>(), scope);
            }
            _ => {}
        }
    }

    /// Runs `work` for a `scope` in which a condition has the given truth.
    pub(super) fn given<R>(&self, condition: &Node, truth: bool, scope: &Node, work: impl FnOnce() -> R) -> R {
        scoped(&self.known, || {
            self.learn_condition(condition, truth, &[scope]);
            work()
        })
    }

    /// The items of a `for`. A rule's range is in whole numbers, if an end might otherwise wrap.
    pub(super) fn exact_items(&self, items: &Node, repeat: &Node) -> TokenStream {
        let is_adapter = |node: &Node| matches!(node.form(), Some(Form::Method(_)));
        let range = std::iter::successors(Some(items), |node| is_adapter(node).then(|| node.children()[0])).last();
        let stops_early = items.rounds().is_none() || repeat.descendants().any(Node::diverges);
        scoped(&self.hoisted, || {
            let exact =
                range.and_then(|range| Some((std::ptr::from_ref(range), self.exact_range(range, stops_early)?)));
            self.hoisted.borrow_mut().extend(exact);
            self.items(items)
        })
    }

    /// One that `stops_early` may have an end that no loop would reach.
    fn exact_range(&self, range: &Node, stops_early: bool) -> Option<TokenStream> {
        let Rounds { first, end, inclusive, .. } = range.rounds()?;
        let int = self.types.of(range).item().int()?;
        let parts = [first.value_positions(), end.value_positions()].concat();
        let is_capped = parts.iter().any(|part| matches!(part.kind, Kind::Reduce(_)));
        let wraps = |part: &&Node| match part.kind {
            Kind::Binary { operator: Operator::Subtract, arithmetic: Arithmetic::Own, .. } if !int.is_signed() => {
                !self.is_natural(&self.whole(part))
            }
            Kind::Binary { arithmetic: Arithmetic::Own, .. } => {
                (is_capped || stops_early) && !self.whole(part).fits(int)
            }
            _ => false,
        };
        parts.iter().any(wraps).then_some(())?;
        let mut end = self.whole(end).plus(i128::from(inclusive));
        if stops_early && !is_capped && !end.fits(int) {
            end = end.extreme(Extreme::Least, Exact::operand(quote!(#int::MAX), int));
        }
        Some(Run { first: self.whole(first), inclusive: inclusive && !stops_early, end }.items(int))
    }

    /// Runs `work` for the body of a `for`.
    pub(super) fn in_rounds<R>(&self, repeat: &Node, work: impl FnOnce() -> R) -> R {
        scoped(&self.known, || {
            if let Kind::For { pattern, items, body, .. } = &repeat.kind
                && let Some((variable, Rounds { first, end, inclusive, .. })) = pattern.name().zip(items.rounds())
                && let round = Node::new(Kind::Variable(variable, self.function[variable].name.clone()), items.location)
                && [&round, first, end].iter().all(|node| self.is_steady(node))
            {
                let run = Run { first: self.whole(first), end: self.whole(end).plus(i128::from(inclusive)), inclusive };
                let variables: Vec<_> = items.variables().chain([variable]).collect();
                self.learn(&run.limits(&self.exact(&round)), &variables, &[body, &round]);
            }
            work()
        })
    }

    /// Knows `tests`, which are about a table's indices, throughout its clauses.
    pub(super) fn learn_of(&self, id: TableId, tests: &[Test]) {
        let table = &self.function[id];
        let ends = table.dimensions.iter().filter_map(Dimension::range).flat_map(|range| [&range.first, &range.end]);
        let heads = table.clauses.iter().flat_map(|clause| clause.head.iter().flatten());
        // A bound whose variable is hidden has a name of its own.
        let variables = ends.filter(|end| !self.is_pinned(end)).chain(heads).flat_map(Node::variables);
        let variables: Vec<_> = variables.chain(table.dimensions.iter().map(|index| index.binding)).collect();
        self.learn(tests, &variables, &table.clauses.iter().flat_map(Clause::nodes).collect::<Vec<_>>());
    }

    /// Runs `work` for a cell whose indices lie in `runs`.
    pub(super) fn within<R>(&self, id: TableId, runs: &[Option<Run>], work: impl FnOnce() -> R) -> R {
        scoped(&self.known, || {
            for (index, run) in self.function[id].dimensions.iter().zip(runs) {
                run.iter().for_each(|run| self.learn_of(id, &run.limits(&self.exact(&self.own_index(index)))));
            }
            work()
        })
    }

    /// Runs `work` for any cell in range.
    pub(super) fn in_table<R>(&self, id: TableId, work: impl FnOnce() -> R) -> R {
        self.within(id, &self.region(id, &[], &[]).runs, work)
    }

    pub(super) fn is_pinned(&self, bound: &Node) -> bool {
        self.pinned.borrow().iter().any(|(pinned, _)| std::ptr::eq(*pinned, bound))
    }
}

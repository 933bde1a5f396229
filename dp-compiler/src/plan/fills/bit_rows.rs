//! A table of truths whose rule is logic on reads that move along rows, so that it can run on 64 cells at once.

use super::kernel::{Elements, Stream, Usage, Varies};
use crate::analyse::affine::{Affine, Atom};
use crate::ir::*;
use crate::normalise::substitute_all;
use crate::plan::Filling;
use crate::plan::order::Step;

/// The furthest that a read may lie back, in rows.
const MOST_BACK: usize = 8;

/// The result of a gate: its position in [`BitRows::gates`].
pub type Wire = usize;

pub enum Gate {
    Known(bool),
    /// These four have the number of a read, a limit or a test.
    Read(usize),
    Inside(usize),
    Limit(usize),
    Test(usize),
    Not(Wire),
    And(Wire, Wire),
    Or(Wire, Wire),
    Differ(Wire, Wire),
}

pub struct RowRead {
    pub back: usize,
    pub column: Stream,
    /// Whether it reads the cell's own column.
    pub is_aligned: bool,
}

/// Where a whole number, which grows with the column by `slope`, has `relation` to 0. A truth is 0 or 1.
pub struct Limit {
    pub value: Stream,
    pub slope: i8,
    pub relation: Relation,
}

pub struct BitRows {
    pub directions: [Direction; 2],
    /// How many of the latest rows can be read, the one being filled included.
    pub planes: usize,
    pub gates: Vec<Gate>,
    /// The cell, and whether it needs the plain rule.
    pub outputs: [Wire; 2],
    /// Those of earlier rows, and the one of the row being filled.
    pub reads: Vec<RowRead>,
    pub own: Option<RowRead>,
    pub limits: Vec<Limit>,
    /// Each condition that varies by column, and whether a row can come to it.
    pub tests: Vec<[Stream; 2]>,
}

/// Stands for the number of the read of the row being filled.
pub const OWN: usize = usize::MAX;

pub fn find(filling: Filling) -> Option<BitRows> {
    let (function, nest) = (filling.function, filling.nest);
    let (&[id], [Step::Loop(inner)]) = (filling.tables, &nest.body[..]) else { return None };
    let table = &function[id];
    let is_rectangle = table.dimensions.len() == 2 && table.dimensions.iter().all(|index| index.range().is_some());
    let takes_notes = filling.window(id).is_some_and(|window| window.takes_notes());
    (table.holds_truths() && is_rectangle && !table.is_jagged() && nest.dimension(id) == Some(0)).then_some(())?;
    (!takes_notes).then_some(())?;
    let (gates, reads, limits, tests) =
        (vec![Gate::Known(false), Gate::Known(true)], Vec::new(), Vec::new(), Vec::new());
    let rows = BitRows {
        directions: [nest.direction, inner.direction],
        planes: filling.window(id).map_or(1, |window| window.planes),
        gates,
        outputs: [NEVER; 2],
        reads,
        own: None,
        limits,
        tests,
    };
    let mut builder = Builder { function, id, rows, guards: Vec::new(), reach: ALWAYS };
    builder.rows.outputs[0] = builder.first_match(&table.clauses)?;
    (!filling.reads.is_empty() && builder.rows.planes <= MOST_BACK + 1).then_some(builder.rows)
}

const NEVER: Wire = 0;
const ALWAYS: Wire = 1;

type Build<'b, 'f> = &'b dyn Fn(&mut Builder<'f>) -> Option<Wire>;

struct Builder<'f> {
    function: &'f Function,
    id: TableId,
    rows: BitRows,
    /// The conditions under which the plain rule comes to the current node, each with its truth, and their wire.
    guards: Vec<(Node, bool)>,
    reach: Wire,
}

impl<'f> Builder<'f> {
    fn gate(&mut self, gate: Gate) -> Wire {
        self.rows.gates.push(gate);
        self.rows.gates.len() - 1
    }

    fn index(&self, axis: usize) -> &'f Dimension {
        &self.function[self.id].dimensions[axis]
    }

    fn by_column(&self, node: &Node) -> bool {
        node.mentions(self.index(1).binding)
    }

    /// Leaves the row to the plain loops if the rule comes here in any of these cells.
    fn give_up(&mut self, cells: Wire) -> Wire {
        let here = self.gate(Gate::And(self.reach, cells));
        self.rows.outputs[1] = self.gate(Gate::Or(self.rows.outputs[1], here));
        NEVER
    }

    fn first_match(&mut self, clauses: &[Clause]) -> Option<Wire> {
        let Some((clause, rest)) = clauses.split_first() else { return Some(self.give_up(ALWAYS)) };
        let pinned = clause.head.iter().enumerate().filter_map(|(axis, value)| {
            let (index, value) = (self.index(axis), value.clone()?);
            let index = Node::new(Kind::Variable(index.binding, index.name.clone()), value.location);
            Some(index.admitted(Arithmetic::Index).compared(Relation::Equal, value, Comparison::Exact))
        });
        let value = substitute_all(self.function, &clause.value);
        match pinned.chain(clause.guard.iter().map(|guard| substitute_all(self.function, guard))).reduce(Node::and) {
            // A single row is not worth its gates.
            Some(guard) if clause.head[0].is_some() => {
                self.branch(&guard, &|this| Some(this.give_up(ALWAYS)), &|this| this.first_match(rest))
            }
            Some(guard) => self.branch(&guard, &|this| this.truth(&value), &|this| this.first_match(rest)),
            None => self.truth(&value),
        }
    }

    fn branch(&mut self, test: &Node, then: Build<'_, 'f>, otherwise: Build<'_, 'f>) -> Option<Wire> {
        let holds = self.truth(test)?;
        let fails = self.gate(Gate::Not(holds));
        let [then, otherwise] = [self.under(test, true, holds, then)?, self.under(test, false, fails, otherwise)?];
        Some(self.gate(Gate::Or(then, otherwise)))
    }

    /// What `build` gives in the `cells` where `test` is `truth`, and `false` in the others.
    fn under(&mut self, test: &Node, truth: bool, cells: Wire, build: Build<'_, 'f>) -> Option<Wire> {
        let (guards, reach) = (self.guards.len(), self.reach);
        self.assume(test, truth);
        self.reach = self.gate(Gate::And(reach, cells));
        let built = build(self)?;
        self.guards.truncate(guards);
        self.reach = reach;
        Some(self.gate(Gate::And(cells, built)))
    }

    fn assume(&mut self, test: &Node, truth: bool) {
        match (test.form(), truth) {
            (Some(Form::And), true) | (Some(Form::Or), false) => {
                test.children().into_iter().for_each(|part| self.assume(part, truth))
            }
            (Some(Form::Not), _) => self.assume(test.children()[0], !truth),
            _ => self.guards.push((test.clone(), truth)),
        }
    }

    fn truth(&mut self, node: &Node) -> Option<Wire> {
        let (children, is_free) = (node.children(), !reads_cells(node));
        let strictly = |this: &mut Self, gate: fn(Wire, Wire) -> Gate| {
            let gate = gate(this.truth(children[0])?, this.truth(children[1])?);
            Some(this.gate(gate))
        };
        match (&node.kind, node.form()) {
            _ if node.binds() => None,
            (Kind::Bool(truth), _) => Some(usize::from(*truth)),
            _ if node.diverges() || matches!(node.kind, Kind::Decline) => Some(self.give_up(ALWAYS)),
            (Kind::Read(read), _) => self.read(read),
            (Kind::Admit { operand, .. } | Kind::Offer(operand) | Kind::Pick { value: operand, .. }, _) => {
                self.truth(operand)
            }
            (Kind::Block { statements, tail: Some(tail) }, _) => {
                self.checks(statements).and_then(|()| self.truth(tail))
            }
            (Kind::If { condition, then, otherwise: Some(otherwise) }, _) => {
                self.branch(condition, &|this| this.truth(then), &|this| this.truth(otherwise))
            }
            (Kind::Reduce(Reduce { reducer: reducer @ (Reducer::Any | Reducer::All), candidates, .. }), _) => {
                self.decided(&candidates.iter().collect::<Vec<_>>(), *reducer == Reducer::Any)
            }
            (_, Some(form @ (Form::And | Form::Or))) => self.decided(&children, *form == Form::Or),
            (_, Some(Form::Not)) => self.truth(children[0]).map(|truth| self.gate(Gate::Not(truth))),
            (_, Some(Form::Typed)) if !is_free => self.truth(children[0]),
            (_, Some(Form::BitAnd)) => strictly(self, Gate::And),
            (_, Some(Form::BitOr)) => strictly(self, Gate::Or),
            (_, Some(Form::BitXor)) => strictly(self, Gate::Differ),
            (Kind::Compare { relation: relation @ (Relation::Equal | Relation::NotEqual), .. }, _)
                if children.iter().any(|side| side.bare().read().is_some()) =>
            {
                let differ = strictly(self, Gate::Differ)?;
                Some(if *relation == Relation::Equal { self.gate(Gate::Not(differ)) } else { differ })
            }
            _ if is_free => self.leaf(node, Usage::Condition),
            _ => None,
        }
    }

    /// Whether any of `candidates` is true, if `deciding` is, and otherwise whether all are.
    fn decided(&mut self, candidates: &[&Node], deciding: bool) -> Option<Wire> {
        let Some((&first, rest)) = candidates.split_first() else { return Some(usize::from(!deciding)) };
        let first = if let Kind::Offer(offered) = &first.kind { offered } else { first };
        let (truth, rest) = (self.candidate(first, deciding)?, &|this: &mut Self| this.decided(rest, deciding));
        if !deciding {
            return self.under(first, true, truth, rest);
        }
        let fails = self.gate(Gate::Not(truth));
        let rest = self.under(first, false, fails, rest)?;
        Some(self.gate(Gate::Or(truth, rest)))
    }

    /// As [`Self::truth`], for a node that may offer nothing.
    fn candidate(&mut self, node: &Node, deciding: bool) -> Option<Wire> {
        match &node.kind {
            Kind::Candidates(each) => self.decided(&each.iter().collect::<Vec<_>>(), deciding),
            Kind::Block { statements, tail } => {
                self.checks(statements)?;
                self.decided(tail.as_deref().as_slice(), deciding)
            }
            Kind::If { condition, then, otherwise } => {
                self.branch(condition, &|this| this.candidate(then, deciding), &|this| {
                    this.decided(otherwise.as_deref().as_slice(), deciding)
                })
            }
            _ => self.truth(node),
        }
    }

    fn checks(&mut self, statements: &[Statement]) -> Option<()> {
        statements.iter().try_for_each(|statement| match statement.as_check()? {
            check if reads_cells(check) => {
                (check.bare().read().is_some() || check.is_condition()).then(|| self.truth(check))?.map(drop)
            }
            check if check.is_condition() => self.truth(check).map(drop),
            check => self.leaf(check, Usage::Check).map(drop),
        })
    }

    fn read(&mut self, read: &Read) -> Option<Wire> {
        let offset = |axis: usize| {
            Affine::of(self.function, &[], &read.subscripts[axis])?
                .plus(-1, &Affine::variable(self.index(axis).binding))
        };
        let ahead = offset(0)?.as_constant()? * if self.rows.directions[0] == Direction::Up { 1 } else { -1 };
        let back = usize::try_from(-ahead).ok().filter(|&back| back <= MOST_BACK)?;
        (read.table == self.id && self.slope(&read.subscripts[1]) == Some(1)).then_some(())?;
        let is_aligned = offset(1)?.as_constant() == Some(0);
        self.rows.planes = self.rows.planes.max(back + 1);
        let new = RowRead { back, column: self.stream(&read.subscripts[1], Usage::Condition, false)?, is_aligned };
        let is_same = |known: &RowRead| {
            known.back == back
                && known.column.guards.is_empty()
                && known.column.node.fingerprint() == read.subscripts[1].fingerprint()
        };
        let number = if back == 0 {
            self.rows.own.as_ref().is_none_or(is_same).then_some(())?;
            self.rows.own.get_or_insert(new);
            OWN
        } else {
            self.rows.reads.iter().position(is_same).unwrap_or_else(|| {
                self.rows.reads.push(new);
                self.rows.reads.len() - 1
            })
        };
        let (cells, inside) =
            (self.gate(Gate::Read(number)), if is_aligned { ALWAYS } else { self.gate(Gate::Inside(number)) });
        let outside = self.gate(Gate::Not(inside));
        let sentinel = self.function[self.id].sentinels.first().filter(|clause| clause.matches_all());
        Some(match sentinel.map(|clause| &clause.value.bare().kind) {
            Some(Kind::Bool(true)) => self.gate(Gate::Or(cells, outside)),
            Some(Kind::Bool(false)) => self.gate(Gate::And(cells, inside)),
            _ => {
                self.give_up(outside);
                cells
            }
        })
    }

    /// How a whole number grows with the column, if it does so evenly.
    fn slope(&self, node: &Node) -> Option<i128> {
        let (sum, column) = (Affine::of(self.function, &[], node)?, Atom::Variable(self.index(1).binding));
        let hides_column = |atom: &Atom| node.descendants().any(|part| atom.is(part) && self.by_column(part));
        (!sum.terms.keys().any(|atom| *atom != column && hides_column(atom)))
            .then(|| sum.terms.get(&column).copied().unwrap_or(0))
    }

    fn leaf(&mut self, node: &Node, usage: Usage) -> Option<Wire> {
        let limit = match &node.kind {
            _ if !self.by_column(node) => Some((node.clone(), 0, Relation::Greater)),
            Kind::Compare { relation, left, right, mode: Comparison::Exact, .. } => {
                let difference = Node::clone(left).applied(Operator::Subtract, Node::clone(right), Arithmetic::Index);
                self.slope(&difference)
                    .filter(|slope| slope.abs() <= 1)
                    .map(|slope| (difference, slope as i8, *relation))
            }
            _ => None,
        };
        if let Some((value, slope, written)) = limit {
            let relation = if written == Relation::NotEqual { Relation::Equal } else { written };
            self.rows.limits.push(Limit { value: self.stream(&value, usage, false)?, slope, relation });
            let holds = self.gate(Gate::Limit(self.rows.limits.len() - 1));
            return Some(if written == relation { holds } else { self.gate(Gate::Not(holds)) });
        }
        let mut is_reached = self.stream(&Node::new(Kind::Bool(true), node.location), Usage::Condition, false)?;
        is_reached.guards = self.guards_of_row();
        self.rows.tests.push([self.stream(node, usage, true)?, is_reached]);
        Some(self.gate(Gate::Test(self.rows.tests.len() - 1)))
    }

    /// Whether a condition may be evaluated anywhere.
    fn is_harmless(&self, guard: &Node) -> bool {
        self.function.may_speculate(guard) && guard.descendants().all(|part| part.form() != Some(&Form::Index))
    }

    /// The guards, each as strong as the others allow: `j != 0` stands in for `i != 0 || j != 0`.
    fn guards(&self) -> impl Iterator<Item = &(Node, bool)> {
        self.guards.iter().map(|guard @ (test, truth)| {
            let is_choice = test.form() == Some(if *truth { &Form::Or } else { &Form::And });
            let implies = |(other, its_truth): &&(Node, bool)| {
                its_truth == truth
                    && self.is_harmless(other)
                    && test.children().iter().any(|part| part.fingerprint() == other.fingerprint())
            };
            self.guards.iter().find(implies).filter(|_| is_choice).unwrap_or(guard)
        })
    }

    /// The guards that a whole row meets alike, and that are safe to evaluate without the others.
    fn guards_of_row(&self) -> Vec<(Node, bool)> {
        let mut is_guarded = true;
        let guards = self.guards().filter(|(guard, _)| {
            let is_of_row = !self.by_column(guard) && !reads_cells(guard) && guard.is_condition();
            is_guarded &= is_of_row;
            is_of_row && (is_guarded || self.is_harmless(guard))
        });
        guards.cloned().collect()
    }

    /// A node that is evaluated once for each row, or if it `is_test` in each column for each letter of a row.
    fn stream(&self, node: &Node, usage: Usage, is_test: bool) -> Option<Stream> {
        let (function, elements) = (self.function, Elements { function: self.function, table: self.id });
        (!elements.has_locals(node) && !reads_cells(node) && function.is_transparent(node)).then_some(())?;
        let of_row = self.guards_of_row();
        let (mut guards, mut is_guarded) = (if is_test { Vec::new() } else { of_row.clone() }, true);
        let has_one_key = |guards: &[(Node, bool)], guard: &Node| {
            elements.keys(guards.iter().map(|(guard, _)| guard).chain([guard, node]), 0).filter(|keys| keys.len() <= 1)
        };
        let is_of_row = |guard: &Node| of_row.iter().any(|(kept, _)| kept.fingerprint() == guard.fingerprint());
        for (guard, truth) in self.guards().filter(|(guard, _)| !is_of_row(guard)) {
            let suits = is_test && !reads_cells(guard) && guard.is_condition() && has_one_key(&guards, guard).is_some();
            if suits && (is_guarded || self.is_harmless(guard)) {
                guards.push((guard.clone(), *truth));
            } else {
                is_guarded = false;
            }
        }
        (is_guarded || function.may_speculate(node)).then_some(())?;
        let keys = if is_test { Some(has_one_key(&guards, node)?) } else { None };
        let windows = (is_test && guards.is_empty()).then(|| elements.windows(node, false)).flatten();
        if !is_test && function.may_speculate(node) {
            (guards, is_guarded) = (Vec::new(), false);
        }
        let (node, varies) = (node.clone(), if is_test { Varies::ByCell } else { Varies::ByRow });
        Some(Stream {
            is_lookup: false,
            table: self.id,
            node,
            varies,
            usage,
            may_be_infinite: false,
            compared: None,
            guards,
            unguarded: !is_guarded,
            sliced: None,
            windows,
            keys,
        })
    }
}

fn reads_cells(node: &Node) -> bool {
    node.descendants().any(|part| part.table().is_some())
}

//! Splits a rule in two: a *prologue*, which runs at the start of a segment, and a kernel that uses what it found. For
//! `if w >= weight[i] { t[i - 1][w - weight[i]] + value[i] }` the prologue tests the condition, ends the segment where
//! that would change, finds the slice of `t` and loads `value[i]`. The kernel is left with one addition.
//!
//! The prologue keeps the rule's branches, so each step runs only where the rule would reach it. Under a condition that
//! changes within the segment that is unknown. A step there is *speculative*, and must be unable to panic.

use super::prologue::{Partition, Setup, Walk};
use crate::ir::*;
use crate::plan::Filling;
use std::collections::BTreeMap;

/// Which reads may become walks, by the dimension that they move along.
type MayWalk<'a> = &'a dyn Fn(&Read, Option<(usize, i128)>) -> bool;

pub struct Partitioner<'a> {
    pub filling: Filling<'a>,
    pub partition: Partition,
    pub table: TableId,
    /// 1 if the segment runs upwards, and -1 otherwise.
    pub step: i128,
    /// How the variables that the prologue can see change with the running one. Any other variable of the rule is unknown.
    pub slopes: BTreeMap<BindingId, i128>,
    pub may_walk: MayWalk<'a>,
    /// The reads whose cell the segment itself may fill.
    pub unsettled: Vec<usize>,
    /// The variables that the prologue uses.
    pub used: Vec<BindingId>,
    pub counter: Option<usize>,
}

impl Partitioner<'_> {
    fn is_still(&self, node: &Node) -> bool {
        let own: Vec<BindingId> = node.descendants().flat_map(Node::bindings).collect();
        node.descendants().all(|part| match &part.kind {
            Kind::Variable(binding, _) => match self.slopes.get(binding) {
                Some(&slope) => slope == 0,
                None => own.contains(binding) || self.filling.function[*binding].role != Role::Local,
            },
            Kind::Planned(_) => false,
            Kind::Read(read) => !self.unsettled.contains(&read.id),
            // What it binds is used outside the node.
            Kind::Host(host) => !matches!(host.form, Form::Let(_)),
            _ => true,
        })
    }

    /// How much a whole number grows when the running variable grows by 1.
    pub fn slope(&self, node: &Node) -> Option<i128> {
        let is_exact = |arithmetic: &Arithmetic| matches!(arithmetic, Arithmetic::Index | Arithmetic::Own);
        match &node.kind {
            _ if self.is_still(node) => Some(0),
            Kind::Variable(binding, _) => self.slopes.get(binding).copied(),
            Kind::Admit { operand, arithmetic: Arithmetic::Index } => self.slope(operand),
            Kind::Host(Host { form: Form::Typed, holes, .. }) => self.slope(&holes[0]),
            Kind::Negate { operand, arithmetic } if is_exact(arithmetic) => Some(-self.slope(operand)?),
            Kind::Binary { operator, left, right, arithmetic, .. } if is_exact(arithmetic) => match operator {
                Operator::Add => self.slope(left)?.checked_add(self.slope(right)?),
                Operator::Subtract => self.slope(left)?.checked_sub(self.slope(right)?),
                Operator::Multiply => match (&left.kind, &right.kind) {
                    (&Kind::Integer { value, .. }, _) => self.slope(right)?.checked_mul(value),
                    (_, &Kind::Integer { value, .. }) => self.slope(left)?.checked_mul(value),
                    _ => None,
                },
                _ => None,
            },
            _ => None,
        }
    }

    /// Makes ready to evaluate `nodes` in the prologue, unless that could panic where the rule would not.
    fn admits(&mut self, nodes: &[Node], prologue: &mut Vec<Setup>, speculative: bool) -> bool {
        if speculative && !nodes.iter().all(|node| self.filling.function.may_speculate(node)) {
            return false;
        }
        self.used.extend(nodes.iter().flat_map(Node::variables));
        prologue.extend(nodes.iter().filter(|_| speculative).cloned().map(Setup::Bounds));
        true
    }

    /// Looks an element up once. The optimiser will not, past the test of another subscript.
    fn hoist(&mut self, node: &mut Node, stride: u128, prologue: &mut Vec<Setup>, speculative: bool) -> Option<()> {
        let is_reached = !speculative && self.counter.is_none();
        let is_element =
            (node.form() == Some(&Form::Index) || stride > 1) && self.filling.function.is_outer_place(node);
        let reads = node.descendants().any(|part| matches!(part.kind, Kind::Read(_)));
        (is_reached && is_element && !reads && self.is_still(node)).then(|| self.keep(node, stride, prologue))
    }

    /// Has the prologue keep a place of the user's for the kernel.
    fn keep(&mut self, node: &mut Node, stride: u128, prologue: &mut Vec<Setup>) {
        let number = self.partition.hoisted;
        self.used.extend(node.variables());
        prologue.push(Setup::Hoist { number, node: node.clone(), stride });
        (node.kind, self.partition.hoisted) = (Kind::Planned(Planned::Place(number)), number + 1);
    }

    /// Checks a subscript such as `2 * j` or `i * n + j` at the ends of the segment, and so in between. The optimiser could not
    /// count the rounds of a loop that checks it at each step.
    fn stride(&mut self, subscript: &mut Node, prologue: &mut Vec<Setup>) -> Option<()> {
        let dimension @ &Dimension { binding: index, .. } = self.filling.function[self.table].dimensions.last()?;
        let is_known = |variable| variable == index || self.slopes.get(&variable).is_none_or(|&slope| slope == 0);
        let simplest = i128::from(subscript.variables().all(|variable| variable == index));
        (self.slopes.get(&index) == Some(&1) && self.slope(subscript)?.abs() > simplest).then_some(())?;
        (self.counter.is_none() && subscript.variables().all(is_known)).then_some(())?;
        self.used.extend(subscript.variables());
        prologue.push(Setup::Ends(subscript.clone(), dimension.clone().into(), self.step));
        subscript.rewrite(&mut |part| {
            if let Kind::Binary { arithmetic: arithmetic @ Arithmetic::Own, .. } = &mut part.kind {
                (*arithmetic, part.grouped) = (Arithmetic::Rust, true);
                // The kernel might load a row's length again after each store.
                for operand in part.children_mut() {
                    if operand.variable().is_some() && self.filling.function.is_outer_place(operand) {
                        self.keep(operand, 0, prologue);
                    }
                }
            }
        });
        Some(())
    }

    /// Puts a site in place of a condition.
    fn replace(&mut self, condition: &mut Node) -> Site {
        let site = Site { number: self.partition.truths.len(), counter: self.counter };
        condition.kind = Kind::Planned(Planned::Truth(site));
        self.partition.truths.push(site);
        site
    }

    /// Partitions a condition. Gives some sites that hold wherever it does, and whether that is all of it.
    pub fn condition(&mut self, node: &mut Node, prologue: &mut Vec<Setup>, speculative: bool) -> (Vec<Node>, bool) {
        let mut settled = |this: &mut Self, node: &mut Node| {
            if this.is_still(node) && this.admits(std::slice::from_ref(node), prologue, speculative) {
                let condition = node.clone();
                prologue.push(Setup::Truth(this.replace(node), condition));
            } else if let Some((sides, truths)) = this.moving_sides(node)
                && this.admits(&sides, prologue, speculative)
            {
                prologue.push(Setup::Test(this.replace(node), Box::new(sides), truths));
            } else {
                return false;
            }
            true
        };
        if settled(self, node) {
            return (vec![node.clone()], true);
        }
        let Kind::Host(Host { form: form @ (Form::And | Form::Or), holes, .. }) = &mut node.kind else {
            self.visit(node, prologue, speculative);
            return (Vec::new(), false);
        };
        let ((mut implied, left), mut inner) = (self.condition(&mut holes[0], prologue, speculative), Vec::new());
        let (more, right) = self.condition(&mut holes[1], &mut inner, speculative || !left);
        if *form == Form::And {
            prologue.push(Setup::Branch { conditions: implied.clone(), then: inner, otherwise: Vec::new() });
            implied.extend(more);
            return (implied, left && right);
        }
        branch(prologue, (implied, left), Vec::new(), inner);
        (Vec::new(), false)
    }

    fn moving_sides(&self, node: &Node) -> Option<([Node; 2], [bool; 3])> {
        let Kind::Compare { relation, left, right, mode: Comparison::Exact, .. } = &node.kind else { return None };
        let mut truths = [-1, 0, 1].map(|difference| relation.holds(difference.cmp(&0)));
        let mut sides = [(**left).clone(), (**right).clone()];
        // A table's value may turn out to be no integer.
        if sides.iter().any(|side| side.origin.is_some()) {
            return None;
        }
        match self.slope(left)?.checked_sub(self.slope(right)?)? * self.step {
            1 => {}
            -1 => _ = (sides.reverse(), truths.reverse()),
            _ => return None,
        }
        Some((sides, truths))
    }

    pub fn visit(&mut self, node: &mut Node, prologue: &mut Vec<Setup>, speculative: bool) {
        if matches!(node.form(), Some(Form::And | Form::Or)) {
            self.condition(node, prologue, speculative);
            return;
        } else if self.walk(node, prologue, speculative).is_some()
            || self.repeat(node, prologue, speculative).is_some()
            || self.hoist(node, 0, prologue, speculative).is_some()
        {
            return;
        }
        match &mut node.kind {
            Kind::If { condition, then, otherwise } => {
                let (known, mut arms) = (self.condition(condition, prologue, speculative), [Vec::new(), Vec::new()]);
                for (arm, prologue) in [Some(then), otherwise.as_mut()].into_iter().flatten().zip(&mut arms) {
                    self.visit(arm, prologue, speculative || !known.1);
                }
                let [then, otherwise] = arms;
                branch(prologue, known, then, otherwise);
            }
            Kind::Block { statements, tail } => {
                let mut inner = Vec::new();
                statements.iter_mut().for_each(|statement| self.statement(statement, &mut inner, speculative));
                tail.iter_mut().for_each(|tail| self.visit(tail, &mut inner, speculative));
                prologue.push(Setup::Branch {
                    conditions: Vec::new(),
                    then: self.needed(inner),
                    otherwise: Vec::new(),
                });
            }
            // A label is not computed during the fill, but it is still checked, and so must its reads be.
            Kind::Pick { label, value } => {
                self.visit(label, prologue, true);
                self.visit(value, prologue, speculative);
            }
            Kind::Host(Host { form: Form::Index, holes, .. }) => {
                // A `Vec` may take a subscript of the user's own type, which a slice would not.
                let stride = self.slope(&holes[1]).map_or(0, i128::unsigned_abs);
                if self.hoist(&mut holes[0], stride, prologue, speculative).is_none() {
                    self.visit(&mut holes[0], prologue, speculative);
                }
                if !speculative {
                    self.stride(&mut holes[1], prologue);
                }
                self.visit(&mut holes[1], prologue, speculative);
            }
            // A reference to a hoisted copy would not live long enough.
            Kind::Host(Host { form: Form::Reference, .. })
            | Kind::Match { .. }
            | Kind::For { .. }
            | Kind::Reduce(Reduce { reducer: Reducer::Any | Reducer::All, .. }) => {
                node.children_mut().into_iter().for_each(|child| self.visit(child, prologue, true));
            }
            _ => node.children_mut().into_iter().for_each(|child| self.visit(child, prologue, speculative)),
        }
    }

    fn statement(&mut self, statement: &mut Statement, prologue: &mut Vec<Setup>, speculative: bool) {
        // What the value needs comes first, since the statement may shadow its variables.
        let written = statement.clone();
        statement.nodes_mut().into_iter().for_each(|node| self.visit(node, prologue, speculative));
        if let Statement::Let { pattern, value: Some(value), .. } = &written
            && let Some(slope) = self.slope(value)
            && (slope == 0 || pattern.bindings.len() == 1)
            && (!speculative || self.filling.function.may_speculate(value))
            && (matches!(*pattern.syntax, syn::Pat::Type(_)) || self.filling.function.has_own_type(value))
        {
            self.slopes.extend(pattern.bindings.iter().map(|&binding| (binding, slope)));
            prologue.extend(speculative.then(|| Setup::Bounds(value.clone())));
            prologue.push(Setup::Let(written));
        }
    }

    /// Drops the variables that the prologue does not use.
    fn needed(&mut self, mut prologue: Vec<Setup>) -> Vec<Setup> {
        let mut kept = Vec::new();
        while let Some(setup) = prologue.pop() {
            if let Setup::Let(Statement::Let { pattern, value: Some(value), .. }) = &setup {
                if !pattern.bindings.iter().any(|binding| self.used.contains(binding)) {
                    prologue.pop_if(|before| matches!(before, Setup::Bounds(_)));
                    continue;
                }
                self.used.extend(value.variables());
            }
            kept.push(setup);
        }
        kept.reverse();
        kept
    }

    /// Follows a `for` whose items are the same throughout the segment.
    fn repeat(&mut self, node: &mut Node, prologue: &mut Vec<Setup>, speculative: bool) -> Option<()> {
        let Kind::For { pattern, items, body, .. } = &mut node.kind else { return None };
        let Kind::Block { .. } = body.kind else { return None };
        let reads = |node: &Node| node.descendants().any(|part| matches!(part.kind, Kind::Read(_)));
        // A kernel is only fast with few rounds, and a range that the data decide may have many.
        (!items.counts_rounds() || items.variables().next().is_none()).then_some(())?;
        // The prologue and the kernel each lack some uses of the variables, from which an open type would be inferred.
        let mut source = &**items;
        while let Some(Form::Method(_)) = source.form() {
            source = source.children()[0];
        }
        (source.form() == Some(&Form::Call) || self.filling.function.has_own_type(source)).then_some(())?;
        // Its rounds are counted across the loop around it, so the prologue must meet it whenever the kernel does.
        (!speculative && reads(body) && !reads(items) && self.is_still(items)).then_some(())?;
        self.used.extend(items.variables());
        self.slopes.extend(pattern.bindings.iter().map(|&binding| (binding, 0)));
        let counter = self.partition.counters;
        self.partition.counters += 1;
        let (outer, mut inner) = (self.counter.replace(counter), Vec::new());
        self.visit(body, &mut inner, false);
        self.counter = outer;
        body.prepend([Statement::check(Node::new(Kind::Planned(Planned::NextRound(counter)), items.location))]);
        prologue.push(Setup::For { counter, pattern: pattern.clone(), items: (**items).clone(), body: inner });
        Some(())
    }

    fn walk(&mut self, node: &mut Node, prologue: &mut Vec<Setup>, speculative: bool) -> Option<()> {
        let Kind::Read(read) = &node.kind else { return None };
        let slopes: Vec<i128> = read.subscripts.iter().map(|node| self.slope(node)).collect::<Option<_>>()?;
        let mut moving = slopes.into_iter().enumerate().filter(|&(_, slope)| slope != 0);
        let motion = moving.next();
        let is_simple = match motion {
            Some((dimension, slope)) => {
                slope.abs() == 1 && moving.next().is_none() && !self.filling.rolls(read.table, dimension)
            }
            None => !speculative && self.counter.is_none() && self.is_still(node),
        };
        (is_simple && (self.may_walk)(read, motion) && self.admits(&read.subscripts, prologue, speculative))
            .then_some(())?;
        let number = self.partition.walks.len();
        let motion = motion.map(|(dimension, slope)| (dimension, slope == self.step));
        self.partition.walks.push(Walk { counter: self.counter, read: read.clone(), motion, reader: self.table });
        prologue.push(Setup::Walk(number));
        node.kind = Kind::Planned(Planned::Walk(number));
        Some(())
    }
}

/// Adds the prologue of two arms. Unless the sites are all of the condition, the second arm may be reached anywhere.
pub fn branch(
    prologue: &mut Vec<Setup>,
    (conditions, whole): (Vec<Node>, bool),
    then: Vec<Setup>,
    mut otherwise: Vec<Setup>,
) {
    let anywhere = if whole { Vec::new() } else { std::mem::take(&mut otherwise) };
    prologue.push(Setup::Branch { conditions, then, otherwise });
    prologue.extend(anywhere);
}

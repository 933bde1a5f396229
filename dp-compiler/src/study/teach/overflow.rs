//! The steps of a rule that may leave their type although its cell does not. `dp!` works those out exactly, so here they
//! are computed in 128 bits where that is likely, and else checked. Any other step keeps its plain operator.

use super::*;
use crate::analyse::facts::is_primitive_from;
use crate::study::source::bytes;

/// What a `usize` index, a length and a chain of reads are taken not to pass.
const LONGEST: u128 = 1_000_000_000;

/// Why an overflow here would do no harm, given what lies between it and the cell.
#[derive(Clone, Copy, Default)]
struct Slack {
    /// Only sums, differences and products, which are right whatever wraps on the way.
    wraps: bool,
    /// Nothing that lowers it, so if it is too large, so is the cell.
    rises: bool,
    /// At most a `min` or a bound, which drops it as it does `INF`.
    saturates: bool,
}

impl Teacher<'_> {
    pub(super) fn find_checked_steps(&self) {
        for id in self.function.table_ids() {
            let (table, most) = (&self.function[id], self.greatest_cell(id));
            table.bound.iter().for_each(|bound| self.check_steps(&bound.value, Slack::default(), (id, most)));
            for clause in table.clauses.iter().chain(&table.sentinels) {
                let is_stored = table.bound.is_none() || clause.kind == ClauseKind::Sentinel;
                let slack = Slack { wraps: is_stored, rises: is_stored, saturates: true };
                for node in clause.nodes() {
                    self.check_steps(
                        node,
                        if std::ptr::eq(node, &clause.value) { slack } else { Slack::default() },
                        (id, most),
                    );
                }
            }
        }
    }

    /// Whether a step must panic if it overflows. In 128 bits, only a shift or a product of large cells can.
    pub(super) fn is_checked(&self, node: &Node) -> bool {
        let is_roomy = matches!(node.arithmetic(), Some(own @ Arithmetic::Table(id))
            if self.types.result(own) != Some(self.types.cell(id))
                && !matches!(node.kind, Kind::Shift { .. } | Kind::Admit { .. })
                && (operator_of(node) != Some(Operator::Multiply) || self.types.cell(id).greatest() < 1 << 63));
        !is_roomy && self.checked.borrow().contains(&bytes(node.location))
    }

    fn check_steps(&self, node: &Node, slack: Slack, own: (TableId, u128)) {
        let cell = match node.arithmetic() {
            Some(Arithmetic::Table(id)) if self.function[id].may_overflow() => self.types.cell(id),
            _ => Ty::Unknown,
        };
        let (operator, infinite) = (operator_of(node), self.may_be_infinite(node));
        let is_shift = matches!(node.kind, Kind::Shift { .. });
        let grows = cell.is_natural()
            && match &node.kind {
                Kind::Admit { operand, .. } => self.types.of(operand).is_natural(),
                _ => is_shift || matches!(operator, Some(Operator::Add | Operator::Multiply)),
            };
        let after = Slack {
            wraps: slack.wraps && !infinite && !is_shift,
            rises: slack.rises && grows,
            saturates: slack.saturates && grows,
        };
        let is_step = operator.is_some() || is_shift || matches!(node.kind, Kind::Admit { .. });
        let fits = (grows || !cell.is_natural()) && self.size(node, own) < cell.greatest();
        let is_harmless = fits || after.wraps || after.rises || (after.saturates && infinite && operator.is_some());
        if is_step && matches!(cell, Ty::Int(_) | Ty::Number(_)) && !is_harmless {
            self.checked.borrow_mut().insert(bytes(node.location));
        }
        let inner = match node.kind {
            _ if operator.is_some() => after,
            Kind::Reduce(Reduce { reducer: Reducer::Extreme(Extreme::Greatest), .. })
            | Kind::Clamp { side: Extreme::Least, .. } => Slack { wraps: false, ..slack },
            Kind::Reduce(Reduce { reducer: Reducer::Extreme(_), .. }) | Kind::Clamp { .. } => {
                Slack { wraps: false, rises: false, ..slack }
            }
            Kind::Admit { .. } | Kind::Binary { .. } | Kind::Reduce(_) => Slack::default(),
            _ => slack,
        };
        for child in node.children() {
            self.check_steps(child, if is_among(&node.operands(), child) { inner } else { Slack::default() }, own);
        }
    }

    /// How large a table's cells may be. If each adds a little to one other, that is less than their type holds.
    fn greatest_cell(&self, id: TableId) -> u128 {
        const VAST: u128 = 1 << 100;
        let (table, most) = (&self.function[id], self.types.cell(id).greatest());
        let growth = |clause: &Clause| match [0, VAST].map(|cell| self.size(&clause.value, (id, cell))) {
            [own, with_reads] if own == with_reads => (own, 0),
            [own, with_reads] => (0, if with_reads <= own.saturating_add(VAST) { own } else { u128::MAX }),
        };
        let each = table.clauses.iter().chain(&table.sentinels).map(growth);
        let (start, step) = each.fold((0, 0), |all, next| (all.0.max(next.0), all.1.max(next.1)));
        if table.start.is_some() { most } else { start.saturating_add(step.saturating_mul(LONGEST)).min(most) }
    }

    /// How far from 0 a finite value may be, if the cells of the rule's `own` table are within so much.
    fn size(&self, node: &Node, own: (TableId, u128)) -> u128 {
        let sizes = node.operands().into_iter().map(|operand| self.size(operand, own));
        match (&node.kind, node.form()) {
            (Kind::Integer { value, .. }, _) => value.unsigned_abs(),
            (Kind::Read(read), _) if read.table == own.0 => own.1,
            (Kind::Infinity { .. }, _) | (_, Some(Form::Diverges | Form::Aggregate)) => 0,
            (Kind::Binary { operator: Operator::Multiply, .. }, _) => sizes.fold(1, u128::saturating_mul),
            (Kind::Binary { .. }, _) => sizes.fold(0, u128::saturating_add),
            (Kind::Reduce(Reduce { reducer: Reducer::Sum | Reducer::Product, .. }) | Kind::Shift { .. }, _) => {
                u128::MAX
            }
            _ if !node.operands().is_empty() => sizes.max().unwrap_or(0),
            (_, Some(Form::Cast)) if node.children()[0].is_condition() => 1,
            (_, Some(Form::Call)) if is_primitive_from(node.children()[0]) => self.size(node.children()[1], own),
            _ if node.is_condition() => 1,
            _ if self.is_short(node) => LONGEST,
            _ => self.constant(node).map_or_else(|| self.types.of(node).greatest(), i128::unsigned_abs),
        }
    }

    /// Whether it is an index or a length that loops go through. A memo's may be vast.
    pub(super) fn is_short(&self, node: &Node) -> bool {
        let is_address = matches!(self.types.of(node), Ty::USIZE | Ty::Open { .. });
        is_address && self.counts(node) && self.constant(node).is_none() && (!self.recurses() || node.form().is_some())
    }

    /// Whether a clause's `value` has a step that may well leave the type of its cells although the result does not:
    /// a negative or a wide operand, a difference that is compared, or a product that is divided.
    pub(super) fn may_stray(&self, id: TableId, value: &Node) -> bool {
        let Some(cell) = self.types.cell(id).int().filter(|int| int.bits() <= 64) else { return false };
        let is_own = |node: &&Node| node.arithmetic() == Some(Arithmetic::Table(id)) || node.table() == Some(id);
        let has = |node: &Node, test: &dyn Fn(&Node) -> bool| node.value_positions().into_iter().any(test);
        let may_not_fit = |node: &Node| match &node.kind {
            Kind::Negate { .. } | Kind::Binary { operator: Operator::Subtract, .. } => !cell.is_signed(),
            Kind::Admit { operand, .. } => {
                let is_small = cell.bits() >= 32 && self.counts(operand);
                !is_small && self.types.of(operand).int().is_some_and(|int| int.greatest() > cell.greatest())
            }
            _ => false,
        };
        let strays = |node: &Node| match &node.kind {
            Kind::Admit { operand, .. } => {
                !cell.is_signed() && self.types.of(operand).int().is_some_and(Int::is_signed)
            }
            Kind::Integer { value, .. } => !cell.holds(*value),
            Kind::Reduce(Reduce { reducer: Reducer::Extreme(_), .. }) | Kind::Clamp { .. } => has(node, &may_not_fit),
            Kind::Binary { operator: Operator::Divide | Operator::Remainder, .. } => has(node, &|part| {
                may_not_fit(part) || matches!(part.kind, Kind::Binary { operator: Operator::Multiply, .. })
            }),
            _ => false,
        };
        self.function[id].modulus.is_none()
            && !self.types.holds_foreign(value)
            && (has(value, &strays) || (self.function[id].bound.is_some() && has(value, &may_not_fit)))
            && value.descendants().filter(is_own).count() == value.value_positions().into_iter().filter(is_own).count()
    }

    /// Runs `work` for a clause's `value`, in 128 bits if it may stray.
    pub(super) fn exactly<R>(&self, id: TableId, value: &Node, work: impl FnOnce() -> R) -> R {
        if self.may_stray(id, value) { self.types.widened(&[id], false, work) } else { work() }
    }
}

/// The operator of a step that is right modulo a power of two.
fn operator_of(node: &Node) -> Option<Operator> {
    match &node.kind {
        Kind::Binary { operator: Operator::Divide | Operator::Remainder, .. } => None,
        Kind::Binary { operator, .. } => Some(*operator),
        Kind::Negate { .. } => Some(Operator::Subtract),
        Kind::Reduce(reduce) => reduce.reducer.laws().operator,
        _ => None,
    }
}

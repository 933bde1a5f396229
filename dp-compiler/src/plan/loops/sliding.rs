//! A `for` whose only candidate is a read of a window that slides along with the fill.

use super::Reducing;
use crate::ir::*;
use crate::plan::partition::Partitioner;

pub struct Sliding {
    pub reducer: Reducer,
    pub read: Read,
    /// The dimension that the read moves along, and whether upwards from round to round.
    pub dimension: usize,
    pub rises: bool,
    /// Whether the next cell's window lies further up.
    pub slides_up: bool,
    /// The reader's dimension for each of whose indices another window slides.
    pub lanes: Option<usize>,
}

/// The least and the most that something grows by when an index grows by 1.
type Drift = (i128, i128);

struct Mover<'a> {
    index: BindingId,
    function: &'a Function,
    /// The variables of the rule with their values, and that of the `for` with one end of its range.
    aliases: Vec<(BindingId, &'a Node)>,
}

impl Mover<'_> {
    fn drift(&self, node: &Node, depth: usize) -> Option<Drift> {
        let of = |node: &Node| self.drift(node, depth.checked_sub(1)?);
        let children: Vec<Drift> = node.children().into_iter().map(of).collect::<Option<_>>()?;
        let hull = || children.iter().copied().reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
        match (&node.kind, &children[..]) {
            (Kind::Variable(binding, _), _) => match self.aliases.iter().find(|(alias, _)| alias == binding) {
                Some((_, value)) => of(value),
                None if self.function[*binding].role == Role::Local => None,
                None => Some(if *binding == self.index { (1, 1) } else { (0, 0) }),
            },
            _ if children.iter().all(|&drift| drift == (0, 0)) => Some((0, 0)),
            (Kind::Binary { operator: Operator::Add, .. }, [a, b]) => Some((a.0 + b.0, a.1 + b.1)),
            (Kind::Binary { operator: Operator::Subtract, .. }, [a, b]) => Some((a.0 - b.1, a.1 - b.0)),
            (
                Kind::Binary { operator: Operator::Multiply | Operator::Divide, .. },
                [(0.., _), (0, 0)] | [(0, 0), (0.., _)],
            ) => Some((0, i128::from(i32::MAX))),
            (Kind::Host(Host { form: Form::Method(name), .. }), [a, b]) if name == "saturating_sub" => {
                Some(((a.0 - b.1).min(0), (a.1 - b.0).max(0)))
            }
            (Kind::Reduce(Reduce { reducer: Reducer::Extreme(_), .. }) | Kind::Clamp { .. }, _)
            | (Kind::Admit { .. } | Kind::Offer(_) | Kind::Host(Host { form: Form::Cast | Form::Typed, .. }), _) => {
                hull()
            }
            // Such as `if i > w { i - w } else { 0 }`. A window that does jump back is read afresh.
            (Kind::Compare { .. }, _) => Some((0, 0)),
            (Kind::If { .. } | Kind::Block { .. }, _) => hull(),
            _ => None,
        }
    }
}

/// The one read among the candidates, under conditions that the prologue decides and terms that can be hoisted.
fn only_read<'n>(function: &Function, reducing: &Reducing, node: &'n Node) -> Option<&'n Read> {
    let inner = match &node.unbraced().kind {
        Kind::Read(read) => return Some(read),
        Kind::Admit { operand, .. } => return operand.read(),
        Kind::If { condition, then, otherwise: None } if is_decided(condition) => then,
        Kind::Offer(value) | Kind::Pick { value, .. } => value,
        _ => node.unbraced().children()[reducing.under_invariant(function, node.unbraced())?],
    };
    only_read(function, reducing, inner)
}

fn is_decided(condition: &Node) -> bool {
    match condition.form() {
        Some(Form::And | Form::Or) => condition.children().into_iter().all(is_decided),
        _ => matches!(condition.kind, Kind::Planned(Planned::Truth(_))),
    }
}

pub fn find(partitioner: &Partitioner, reducing: &Reducing, rounds: Rounds, kernel: &Node) -> Option<Sliding> {
    let (function, &Reducing { table, clause, reducer, variable, .. }) = (partitioner.filling.function, reducing);
    let (read, ends) = (only_read(function, reducing, kernel)?, [rounds.first, rounds.end]);
    let source = &function[read.table];
    // Cells that turn out not to be primitive are not converted.
    let is_integer = match function[table].class {
        CellClass::Unknown => source.has_cells_of(&function[table]),
        class => matches!(class, CellClass::Integer { .. }) && source.may_hold_integers(),
    };
    (is_integer && !source.is_hashed() && reducer.laws().slides).then_some(())?;
    let slopes: Vec<i128> =
        read.subscripts.iter().map(|subscript| partitioner.slope(subscript)).collect::<Option<_>>()?;
    let dimension = slopes.iter().position(|&slope| slope != 0)?;
    (slopes.iter().map(|slope| slope.unsigned_abs()).sum::<u128>() == 1).then_some(())?;

    let blocks = clause
        .value
        .descendants()
        .filter_map(|node| if let Kind::Block { statements, .. } = &node.kind { Some(statements) } else { None });
    let aliases: Vec<(BindingId, &Node)> = blocks.flatten().filter_map(Statement::definition).collect();
    // The innermost loop that moves the window must move it forwards, and stay on its line.
    let mut lanes = None;
    for (around, _) in partitioner.filling.nest.around(table).into_iter().rev() {
        let (own, index) = (around.dimension(table)?, function[table].dimensions[around.dimension(table)?].binding);
        let drifts = |subscript: &Node| {
            let mover = |end| Mover { index, function, aliases: [&aliases[..], &[(variable, end)]].concat() };
            ends.map(|end| mover(end).drift(subscript, 14))
        };
        let mut others = read.subscripts.iter().enumerate().filter(|&(other, _)| other != dimension);
        let changes_line = others.any(|(_, subscript)| drifts(subscript) != [Some((0, 0)); 2]);
        match drifts(&read.subscripts[dimension]) {
            [Some((0, 0)), Some((0, 0))] if changes_line => lanes.replace(own).is_none().then_some(())?,
            [Some((0, 0)), Some((0, 0))] => {}
            [Some((0.., _)), Some((0.., _))] if !changes_line => {
                let (rises, slides_up) = (slopes[dimension] == 1, around.direction == Direction::Up);
                return Some(Sliding { reducer, read: read.clone(), dimension, rises, slides_up, lanes });
            }
            _ => return None,
        }
    }
    None
}

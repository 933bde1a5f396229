//! How a trace writes a rule: the text around each value position, which of them show their values, and its tests.

use crate::ir::*;

/// What a node adds to its rule's formula, in the order that it is evaluated.
#[derive(Default)]
pub struct Piece {
    /// The number of the clause whose value it is.
    pub clause: Option<usize>,
    pub is_candidate: bool,
    pub before: String,
    pub shows_value: bool,
    pub after: &'static str,
    /// Whether it is an operand that may not fit the cell type.
    pub is_converted: bool,
    /// Whether it is one test of a guard or a condition.
    pub is_test: bool,
    /// Which side of such a test it is, unless it is a constant.
    pub side: Option<usize>,
}

pub struct Formula(Vec<(*const Node, Piece)>);

impl Formula {
    /// The formulas of a table's bases and rules. Of a widened copy, only which clause applies is shown.
    pub fn of(table: &Table, is_as_written: bool) -> Self {
        let mut formula = Self(Vec::new());
        for (number, clause) in table.clauses.iter().enumerate() {
            formula.piece_mut(&clause.value).clause = Some(number);
            if !is_as_written {
                continue;
            }
            describe(&clause.value, None, &mut formula);
            clause.guard.iter().for_each(|guard| find_tests(guard, &mut formula));
            for node in clause.value.value_positions() {
                match &node.kind {
                    Kind::If { condition, .. } => find_tests(condition, &mut formula),
                    Kind::Admit { operand, .. } if !is_compound(operand) => {
                        formula.piece_mut(operand).is_converted = matches!(table.class, CellClass::Integer { .. });
                    }
                    _ => {}
                }
            }
        }
        formula
    }

    pub fn piece(&self, node: &Node) -> Option<&Piece> {
        Some(&self.0[self.position(node)?].1)
    }

    fn piece_mut(&mut self, node: &Node) -> &mut Piece {
        let position = self.position(node).unwrap_or_else(|| {
            self.0.push((node, Piece::default()));
            self.0.len() - 1
        });
        &mut self.0[position].1
    }

    fn position(&self, node: &Node) -> Option<usize> {
        self.0.iter().position(|(described, _)| std::ptr::eq(*described, node))
    }
}

/// Adds a value position to the formula. `binding` is how tightly the operator around it binds, if there is one.
fn describe(node: &Node, binding: Option<u8>, formula: &mut Formula) {
    const ARGUMENT: Option<u8> = Some(0);
    const TIGHTEST: Option<u8> = Some(u8::MAX);
    let mut enclose = |before: &str, after: &'static str| {
        let piece = formula.piece_mut(node);
        (piece.before, piece.after) = (piece.before.clone() + before, after);
    };
    if let Some((symbol, strength)) = infix(node) {
        if Some(strength) < binding {
            enclose("(", ")");
        }
        let operands = node.children();
        formula.piece_mut(operands[1]).before = format!(" {symbol} ");
        describe(operands[0], Some(strength), formula);
        return describe(operands[1], Some(strength + 1), formula);
    }
    let inside = match &node.kind {
        Kind::Reduce(Reduce { reducer, arithmetic, .. })
            if !matches!(reducer, Reducer::Label(_)) && *arithmetic != Arithmetic::Rust =>
        {
            enclose(&format!("{}(", reducer.laws().name), ")");
            ARGUMENT
        }
        Kind::Clamp { side, value, .. } => {
            enclose(if *side == Extreme::Least { "at_least(" } else { "at_most(" }, ")");
            formula.piece_mut(value).before = ", ".into();
            ARGUMENT
        }
        Kind::Negate { .. } => {
            enclose("-", "");
            TIGHTEST
        }
        Kind::Admit { operand, .. } if is_compound(operand) => binding,
        Kind::Offer(_) => {
            formula.piece_mut(node).is_candidate = true;
            binding
        }
        Kind::Candidates(_) | Kind::For { .. } | Kind::Pick { .. } => binding,
        Kind::If { .. } | Kind::Match { .. } | Kind::Block { .. } => binding,
        // Neither of these gives a candidate.
        Kind::Host(Host { form: Form::Diverges, .. }) => return,
        Kind::Host(Host { form: Form::Aggregate, holes, .. }) if holes.is_empty() => return,
        _ => return formula.piece_mut(node).shows_value = binding.is_some() || node.unconverted().read().is_some(),
    };
    node.operands().into_iter().for_each(|operand| describe(operand, inside, formula));
}

/// Whether the formula shows its operands.
fn is_compound(node: &Node) -> bool {
    infix(node).is_some() || matches!(node.kind, Kind::Reduce(_) | Kind::Clamp { .. })
}

/// Marks the tests that `&&` and `||` join.
fn find_tests(condition: &Node, formula: &mut Formula) {
    if matches!(condition.form(), Some(Form::And | Form::Or)) {
        return condition.children().into_iter().for_each(|operand| find_tests(operand, formula));
    }
    formula.piece_mut(condition).is_test = !condition.binds();
    if let (Kind::Compare { left, right, .. }, false) = (&condition.kind, condition.binds()) {
        for (side, node) in [left, right].into_iter().enumerate() {
            let is_constant = matches!(node.unconverted().form(), Some(Form::Literal | Form::Path))
                || matches!(node.unconverted().kind, Kind::Integer { .. } | Kind::Bool(_) | Kind::Infinity { .. });
            formula.piece_mut(node).side = (!is_constant).then_some(side);
        }
    }
}

/// The symbol of a binary operator, and how tightly it binds.
fn infix(node: &Node) -> Option<(&'static str, u8)> {
    Some(match &node.kind {
        Kind::Host(Host { form: Form::Or, .. }) => ("||", 1),
        Kind::Host(Host { form: Form::And, .. }) => ("&&", 2),
        Kind::Binary { operator, .. } => match operator {
            Operator::Add => ("+", 3),
            Operator::Subtract => ("-", 3),
            Operator::Multiply => ("*", 4),
            Operator::Divide => ("/", 4),
            Operator::Remainder => ("%", 4),
        },
        _ => return None,
    })
}

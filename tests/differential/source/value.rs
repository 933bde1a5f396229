//! Value positions.

use super::index::offset;
use super::spelling::Respelling;
use super::{Printer, extreme, joined};
use crate::dice::Dice;
use crate::program::*;

pub fn symbol(operator: Operator) -> &'static str {
    ["+", "-", "*", "/", "%"][operator as usize]
}

impl Printer<'_> {
    pub(super) fn value(&mut self, expression: &Expression) -> String {
        // A reducer that is a candidate of another merges with it, which a name would prevent.
        let name = if matches!(expression, Expression::Reduce(..)) { None } else { self.named(expression) };
        name.unwrap_or_else(|| self.unnamed(expression))
    }

    pub(super) fn operand(&mut self, expression: &Expression) -> String {
        self.named(expression).unwrap_or_else(|| match expression {
            Expression::Binary(..) | Expression::Negate(_) | Expression::If(..) | Expression::Block(..) => {
                format!("({})", self.unnamed(expression))
            }
            _ => self.unnamed(expression),
        })
    }

    /// A value, perhaps behind a check of the input that always passes.
    pub(super) fn checked_value(&mut self, expression: &Expression) -> String {
        if !self.in_rule || !self.speller.tries(Respelling::Diverging) {
            return self.value(expression);
        }
        let (certainty, divergence, value) =
            (self.certainty(), self.divergence(), self.body(|this| this.value(expression)));
        match self.speller.rng.u32(..4) {
            0 => format!("{{ assert!({certainty}); {value} }}"),
            1 => format!("match {certainty} {{ false => {divergence}, true => {{ {value} }} }}"),
            _ => format!("if {certainty} {{ {value} }} else {{ {divergence} }}"),
        }
    }

    /// A condition that holds in every cell that reaches a rule.
    pub(super) fn certainty(&mut self) -> String {
        match self.speller.rng.bool() {
            true => format!("u[{}] < 200", self.input_position(0)),
            false => format!("v[{}] != 255", self.input_position(self.shape.column_dimension())),
        }
    }

    pub(super) fn divergence(&mut self) -> &'static str {
        self.speller.rng.one_of(&["panic!(\"bad letter\")", "unreachable!()"])
    }

    /// Perhaps a variable that holds the value.
    fn named(&mut self, expression: &Expression) -> Option<String> {
        let (cell, is_float) = (self.shape.cells[self.table], self.shape.family == Family::Float);
        let annotation = match *expression {
            Expression::Literal(0..=127) if self.speller.tries_statement(Respelling::NamedOperand) => {
                let number = if is_float {
                    cell
                } else {
                    self.speller.rng.one_of(&[cell, Number::Unsigned(8), Number::Signed(64)])
                };
                self.speller.rng.percent(70).then(|| number.to_string())
            }
            Expression::Input(_) if self.speller.tries_statement(Respelling::NamedOperand) => None,
            _ if !self.keeps_its_arithmetic(expression) => return None,
            Expression::Reduce(reducer, ref candidates)
                if self.can_accumulate(reducer, candidates)
                    && self.speller.tries_statement(Respelling::Accumulator) =>
            {
                return Some(self.as_let(|this| this.accumulator(reducer, candidates)));
            }
            Expression::If(..) if self.speller.tries_statement(Respelling::NamedBranch) => None,
            _ if self.speller.tries_statement(Respelling::NamedValue) => {
                let table = if let Expression::Read(read) = expression { read.table } else { self.table };
                self.speller.rng.percent(30).then(|| self.cell_type(table))
            }
            _ => return None,
        };
        let value = self.as_let(|this| this.unnamed(expression));
        Some(self.speller.name(annotation, &value))
    }

    pub(super) fn as_let(&mut self, print: impl FnOnce(&mut Self) -> String) -> String {
        let outer = std::mem::replace(&mut self.in_let, true);
        let text = print(self);
        self.in_let = outer;
        text
    }

    /// Whether it is a table's value that means the same outside a value position.
    pub(super) fn keeps_its_arithmetic(&self, expression: &Expression) -> bool {
        let is_own_read = |part: &Expression| matches!(part, Expression::Read(read) if read.table == self.table);
        let is_foreign =
            |part: &Expression| matches!(part, Expression::Read(_) | Expression::Label { .. }) && !is_own_read(part);
        let has_cell_type = |part: &Expression| match part {
            Expression::Input(Input::Grid) => self.shape.grid == self.shape.cells[self.table],
            Expression::Input(Input::ByRow) => self.shape.line == self.shape.cells[self.table],
            _ => false,
        };
        match expression {
            // A cyclic system may be read only in value positions.
            _ if self.shape.theme == Theme::Cyclic => false,
            Expression::Read(_) => true,
            _ if expression.any_value_position(&is_foreign) || !expression.any_value_position(&is_own_read) => false,
            Expression::Binary(..) | Expression::Negate(_) | Expression::Clamp { .. } | Expression::Reduce(..) => true,
            // A branch converts nothing, nor reduces it to a residue.
            Expression::If(_, branches) => branches.iter().all(|branch| match branch {
                Expression::Read(_) | Expression::Binary(..) => branch.reads_a_table(),
                _ => has_cell_type(branch) && !matches!(self.shape.family, Family::Modular(_)),
            }),
            _ => false,
        }
    }

    fn unnamed(&mut self, expression: &Expression) -> String {
        let is_float = self.shape.family == Family::Float;
        match expression {
            Expression::Literal(value) if is_float => format!("{value}.0"),
            Expression::Literal(value) => value.to_string(),
            Expression::Bool(value) => value.to_string(),
            Expression::Truth(condition) => format!("({})", self.condition(condition)),
            Expression::Infinity { negative } => if *negative { "-INF" } else { "INF" }.into(),
            Expression::Index(anchor) if is_float => format!("({} as {})", self.anchor(*anchor), self.shape.line),
            Expression::Index(anchor) => self.anchor(*anchor),
            Expression::Input(input) => self.input(*input),
            Expression::Read(read) => self.read(read),
            Expression::Plain(term) => self.term(term),
            Expression::Block(statements, tail) => self.block(|this| {
                this.statements(statements);
                this.value(tail)
            }),
            Expression::Pick(number, value) => format!("pick(({number}, i), {})", self.value(value)),
            Expression::Negate(operand) => format!("-{}", self.operand(operand)),
            Expression::Binary(operator, operands) => {
                let [left, right] = operands.each_ref().map(|operand| match operand {
                    Expression::Literal(value) if is_float && self.speller.tries(Respelling::Unconverted) => {
                        value.to_string()
                    }
                    Expression::Index(anchor) if is_float && self.speller.tries(Respelling::Unconverted) => {
                        self.anchor(*anchor)
                    }
                    _ => self.operand(operand),
                });
                format!("{left} {} {right}", symbol(*operator))
            }
            Expression::Reduce(reducer, candidates) => self.reducer(*reducer, candidates),
            Expression::Clamp { at_least, operands } => {
                let [bound, value] = operands.each_ref().map(|operand| self.value(operand));
                format!("at_{}({bound}, {value})", if *at_least { "least" } else { "most" })
            }
            Expression::Label { least, picks } => {
                let pick = |(label, read): &(_, _)| format!("pick({}, {})", self.value(label), self.read(read));
                format!("arg{}({})", extreme(*least), joined(picks.iter().map(pick), ", "))
            }
            Expression::If(condition, branches) => {
                let [then, otherwise] = branches.each_ref().map(|branch| self.body(|this| this.value(branch)));
                self.branch(condition, &then, Some(&otherwise))
            }
        }
    }

    /// An operand of a comparison, where nothing converts it.
    pub(super) fn compared(&mut self, expression: &Expression) -> String {
        match expression {
            Expression::Literal(_) => self.unnamed(expression),
            _ => self.value(expression),
        }
    }

    fn row(&mut self, place: String) -> String {
        if self.speller.tries_statement(Respelling::Borrowed) {
            self.speller.name(None, &format!("&{place}"))
        } else {
            place
        }
    }

    pub(super) fn input(&mut self, input: Input) -> String {
        let (row, column) = (self.input_position(0), self.input_position(self.shape.column_dimension()));
        match input {
            Input::Level => "c".into(),
            Input::ByRow if self.speller.tries_statement(Respelling::Borrowed) => {
                format!("(*{})", self.speller.name(None, &format!("&a[{row}]")))
            }
            Input::ByRow => format!("a[{row}]"),
            Input::ByColumn if self.speller.tries(Respelling::Strided) => format!("twice[2 * ({column})]"),
            Input::ByColumn => format!("b[{column}]"),
            Input::Grid => format!("{}[{column}]", self.row(format!("g[{row}]"))),
            Input::Score { next_letter } => {
                let letter = if self.fill == Fill::Constant {
                    format!("(u[{row}] as usize)")
                } else {
                    format!("usize::from(u[{row}])")
                };
                let scores = self.row(format!("s[{}]", offset(&letter, next_letter.into())));
                format!("{scores}[v[{column}] as usize]")
            }
            Input::Point(index) => format!("p[{}]", self.position(index.plus(-self.shape.axes[0].first))),
            Input::Distance => match self.shape.line {
                Number::Signed(_) => format!("(a[{row}] - b[{column}]).unsigned_abs()"),
                Number::Unsigned(_) | Number::Bool => format!("a[{row}].abs_diff(b[{column}])"),
                Number::Float(_) => format!("(a[{row}] - b[{column}]).abs()"),
            },
        }
    }
}

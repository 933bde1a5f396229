//! Prints a program as a `dp!` function.

use crate::program::*;
use std::fmt::{self, Display};

const INDICES: [&str; 3] = ["i", "j", "l"];
const SIZES: [&str; 3] = ["n", "m", "h"];
const PROBES: [&str; 3] = ["x", "y", "z"];

/// The function for one fill, named after it. Its arguments are in the order that `driver::call` passes them.
pub fn function(program: &Program, fill: Fill) -> String {
    let (shape, printer) = (&program.shape, Printer { program, shape: &program.shape, fill, has_names: false });
    let (index, level, line, grid) = (printer.index_type(), shape.cells[0], shape.line, shape.grid);
    let hop = if shape.hops == Hops::Signed { "i32" } else { "usize" };
    let mut lines = Vec::new();
    let tables: Vec<usize> = (0..program.tables.len()).collect();
    for system in tables.chunks(if shape.layered { 1 } else { tables.len() }) {
        lines.extend(system.iter().map(|&table| printer.state(table)));
        lines.extend(system.iter().flat_map(|&table| printer.clauses(table)));
        lines.extend(printer.fill());
    }
    lines.push("let mut answers: Vec<String> = Vec::new();".into());
    lines.extend(program.answer.iter().map(|question| printer.question(question)));
    format!(
        "{}pub try fn {}(\n    [n, m, h, d]: [{index}; 4], [x, y, z]: [i64; 3], modulus: u128, c: {level},\n    \
         a: &[{line}], b: &[{line}], p: &[{line}], w: &[{hop}], u: &[u8], v: &[u8], \
         s: &[Vec<{grid}>], g: &[Vec<{grid}>],\n) -> Result<Vec<String>, dp_runtime::Error> {{\n    {}\n    Ok(answers)\n}}\n",
        printer.options(),
        name(fill),
        lines.join("\n    "),
    )
}

pub fn name(fill: Fill) -> String {
    format!("{fill:?}").to_lowercase()
}

impl Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Signed(bits) => write!(f, "i{bits}"),
            Self::Unsigned(bits) => write!(f, "u{bits}"),
            Self::Float(bits) => write!(f, "f{bits}"),
            Self::Bool => write!(f, "bool"),
        }
    }
}

fn joined(parts: impl Iterator<Item = String>, separator: &str) -> String {
    parts.collect::<Vec<_>>().join(separator)
}

fn offset(text: &str, by: i64) -> String {
    match by {
        0 => text.into(),
        1.. => format!("{text} + {by}"),
        _ => format!("{text} - {}", -by),
    }
}

fn extreme(least: bool) -> &'static str {
    if least { "min" } else { "max" }
}

#[derive(Clone, Copy)]
struct Printer<'a> {
    program: &'a Program,
    shape: &'a Shape,
    fill: Fill,
    /// Whether `hop`, `width` and `next` are in scope.
    has_names: bool,
}

impl Printer<'_> {
    fn index_type(&self) -> &'static str {
        if self.shape.has_signed_indices() { "i64" } else { "usize" }
    }

    fn options(&self) -> String {
        let sizes = joined(self.shape.cells.iter().map(|cell| format!("size_of::<{cell}>()")), " + ");
        match self.fill {
            Fill::Traced => "#[dp(trace)]\n".into(),
            Fill::Parallel => "#[dp(parallel)]\n".into(),
            Fill::Squeezed => format!("#[dp(memory = 2 * (n as i64 - 1) * (m as i64 - 1) * ({sizes}) as i64)]\n"),
            _ => String::new(),
        }
    }

    fn hashed_key(&self, subscript: &'static str) -> &'static str {
        if self.fill == Fill::Hashed { subscript } else { "" }
    }

    fn state(&self, table: usize) -> String {
        let annotation = if self.shape.has_signed_indices() { ": i64" } else { "" };
        let dimensions = (0..self.shape.axes.len()).map(|dimension| {
            if self.shape.is_flag(dimension) {
                return format!("[{}: bool]", INDICES[dimension]);
            }
            let range = self.range(self.shape.range(&self.program.tables[table], dimension));
            format!("[{}{annotation} in {range}]", INDICES[dimension])
        });
        let modulus = match self.shape.family {
            Family::Modular(Some(literal)) => format!(" mod {literal}"),
            Family::Modular(None) => " mod modulus".into(),
            _ => String::new(),
        };
        let (dimensions, key) = (joined(dimensions, ""), self.hashed_key("[key: u8]"));
        format!("state t{table}{dimensions}{key}: {}{modulus};", self.shape.cells[table])
    }

    fn range(&self, [start, end]: [Index; 2]) -> String {
        match end.offset {
            1.. => format!("{}..={}", self.index(start), self.index(end.plus(-1))),
            _ => format!("{}..{}", self.index(start), self.index(end)),
        }
    }

    fn clauses(&self, table: usize) -> Vec<String> {
        let Table { bases, rules, sentinels, .. } = &self.program.tables[table];
        let clause = |keyword: &str, Clause { head, guard, value }: &Clause| {
            let subscripts = head.iter().enumerate().map(|(dimension, subscript)| {
                format!("[{}]", self.subscript(dimension, subscript.unwrap_or(Anchor::Own(dimension).plus(0))))
            });
            let key = if head.is_empty() { "" } else { self.hashed_key("[_]") };
            let guard = guard.as_ref().map_or(String::new(), |guard| format!(" if {}", self.condition(guard)));
            let value = if keyword.is_empty() { self.rule(value) } else { self.expression(value) };
            format!("{keyword}t{table}{}{key} = {value}{guard};", joined(subscripts, ""))
        };
        let kinds = [("sentinel ", sentinels), ("base ", bases), ("", rules)];
        kinds.iter().flat_map(|(keyword, clauses)| clauses.iter().map(|each| clause(keyword, each))).collect()
    }

    fn rule(&self, value: &Expression) -> String {
        if !self.shape.names_subscripts {
            return self.expression(value);
        }
        let (hop, column) = (self.anchor(Anchor::Hop), INDICES[self.shape.column_dimension()]);
        let value = Printer { has_names: true, ..*self }.expression(value);
        match self.shape.least {
            true => format!("{{ let (hop, width, next) = ({hop}, d, {column} + 1); {value} }}"),
            false => format!("{{ let hop = {hop}; let width = d; let next = {column} + 1; {value} }}"),
        }
    }

    fn fill(&self) -> Option<String> {
        let axes = &self.shape.axes;
        let loops = (axes.iter().zip(INDICES))
            .map(|(axis, name)| format!("{name} {}", if axis.descending { "down" } else { "up" }));
        let order = match self.fill {
            Fill::Inferred | Fill::Hashed | Fill::Traced | Fill::Squeezed | Fill::Parallel => return None,
            Fill::Memo => "memo".into(),
            Fill::Declared if axes.iter().all(|axis| !axis.descending) => "forward".into(),
            Fill::Declared if axes.iter().all(|axis| axis.descending) => "reverse".into(),
            Fill::Declared => joined(loops, ", "),
            Fill::Transposed => joined(loops.rev(), ", "),
        };
        Some(format!("fill {order};"))
    }

    fn question(&self, question: &Question) -> String {
        let push = |value: String| format!("answers.push(format!(\"{{:?}}\", {value}));");
        match question {
            Question::Cell(read) => push(self.read(read)),
            Question::Path(read) => {
                let (table, subscripts) = (read.table, joined(self.subscripts(read), ", "));
                format!("for cell in t{table}.path({subscripts}) {{ {} }}", push("cell".into()))
            }
            Question::Row(read) => {
                let dimension = self.shape.axes.len() - 1;
                let range = self.range([self.shape.first(dimension), self.shape.last(dimension).plus(1)]);
                format!("for k in {range} {{ {} }}", push(self.read(read)))
            }
            Question::Extreme { table, least } => push(format!("t{table}.{}()", extreme(*least))),
            Question::Position { table, least } => push(format!("t{table}.arg{}()", extreme(*least))),
            Question::Whole(table) => format!("for (_, cell) in t{table}.table().iter() {{ {} }}", push("cell".into())),
        }
    }

    fn input_position(&self, dimension: usize) -> String {
        self.position(Anchor::Own(dimension).plus(-self.shape.input_origin(dimension)))
    }

    fn position(&self, index: Index) -> String {
        let position = self.index(index);
        if self.shape.has_signed_indices() { format!("({position}) as usize") } else { position }
    }

    fn anchor(&self, anchor: Anchor) -> String {
        let width = self.shape.width.map_or("d".into(), |width| width.to_string());
        match anchor {
            Anchor::Zero => "0".into(),
            Anchor::Own(dimension) => INDICES[dimension].into(),
            Anchor::Size(dimension) => SIZES[dimension].into(),
            Anchor::Probe(dimension) => PROBES[dimension].into(),
            Anchor::Round => "k".into(),
            Anchor::Hop if self.has_names => "hop".into(),
            Anchor::Width if self.has_names => "width".into(),
            Anchor::Hop => format!("w[{}]", self.input_position(0)),
            Anchor::Width => width,
            Anchor::WidthUpTo(dimension) if self.shape.width.is_some() => {
                format!("{}.min({width})", INDICES[dimension])
            }
            Anchor::WidthUpTo(dimension) => format!("d.min({})", INDICES[dimension]),
            Anchor::WidthBefore(dimension) => format!("{}.saturating_sub({width})", INDICES[dimension]),
            Anchor::WidthAfter(dimension) => format!("({} + {width}).min({})", INDICES[dimension], SIZES[dimension]),
        }
    }

    fn index(&self, index: Index) -> String {
        let fixed = match index.anchor {
            Anchor::Zero => index.offset.to_string(),
            anchor => offset(&self.anchor(anchor), index.offset),
        };
        match index.stride {
            Some((sign, stride)) => format!("{fixed} {} {}", if sign < 0 { '-' } else { '+' }, self.anchor(stride)),
            None => fixed,
        }
    }

    /// A `bool` is a constant, the index itself, or 1 less the index.
    fn subscript(&self, dimension: usize, index: Index) -> String {
        match (self.shape.is_flag(dimension), index.anchor, index.stride) {
            (true, Anchor::Zero, None) => (index.offset == 1).to_string(),
            (true, Anchor::Zero, Some(_)) => format!("!{}", INDICES[dimension]),
            (false, Anchor::Own(own), Some((sign, stride)))
                if self.has_names && own == self.shape.column_dimension() =>
            {
                format!(
                    "{} {} {}",
                    offset("next", index.offset - 1),
                    if sign < 0 { '-' } else { '+' },
                    self.anchor(stride)
                )
            }
            _ => self.index(index),
        }
    }

    fn subscripts(&self, read: &Read) -> impl Iterator<Item = String> {
        read.subscripts.iter().enumerate().map(|(dimension, &index)| self.subscript(dimension, index))
    }

    fn read(&self, read: &Read) -> String {
        let subscripts = self.subscripts(read).map(|subscript| format!("[{subscript}]"));
        format!("t{}{}{}", read.table, joined(subscripts, ""), self.hashed_key("[0]"))
    }

    fn operand(&self, expression: &Expression) -> String {
        match expression {
            Expression::Binary(..) | Expression::Negate(_) => format!("({})", self.expression(expression)),
            _ => self.expression(expression),
        }
    }

    fn expression(&self, expression: &Expression) -> String {
        let is_float = self.shape.family == Family::Float;
        let (row, column) = (self.input_position(0), self.input_position(self.shape.column_dimension()));
        match expression {
            Expression::Literal(value) if is_float => format!("{value}.0"),
            Expression::Literal(value) => value.to_string(),
            Expression::Bool(value) => value.to_string(),
            Expression::Truth(condition) => format!("({})", self.condition(condition)),
            Expression::Infinity { negative } => if *negative { "-INF" } else { "INF" }.into(),
            Expression::Index(dimension) if is_float => format!("({} as {})", INDICES[*dimension], self.shape.line),
            Expression::Index(dimension) => INDICES[*dimension].into(),
            Expression::Input(Input::Level) => "c".into(),
            Expression::Input(Input::ByRow) => format!("a[{row}]"),
            Expression::Input(Input::ByColumn) => format!("b[{column}]"),
            Expression::Input(Input::Grid) => format!("g[{row}][{column}]"),
            Expression::Input(Input::Point(index)) => {
                format!("p[{}]", self.position(index.plus(-self.shape.axes[0].first)))
            }
            Expression::Input(Input::Score { next_letter }) => {
                format!("s[{}][v[{column}] as usize]", offset(&format!("usize::from(u[{row}])"), (*next_letter).into()))
            }
            Expression::Input(Input::Distance) => match self.shape.line {
                Number::Signed(_) => format!("(a[{row}] - b[{column}]).unsigned_abs()"),
                Number::Unsigned(_) | Number::Bool => format!("a[{row}].abs_diff(b[{column}])"),
                Number::Float(_) => format!("(a[{row}] - b[{column}]).abs()"),
            },
            Expression::Read(read) => self.read(read),
            Expression::Negate(operand) => format!("-{}", self.operand(operand)),
            Expression::Binary(operator, operands) => {
                let symbol = ["+", "-", "*", "/", "%"][*operator as usize];
                format!("{} {symbol} {}", self.operand(&operands[0]), self.operand(&operands[1]))
            }
            Expression::Reduce(reducer @ (Reducer::Any | Reducer::All), pair)
                if pair.len() == 2 && pair.iter().all(|each| each.rounds.is_none() && each.guard.is_none()) =>
            {
                let symbol = if *reducer == Reducer::Any { " || " } else { " && " };
                format!("({})", joined(pair.iter().map(|each| self.operand(&each.value)), symbol))
            }
            Expression::Reduce(reducer, candidates) => {
                let name = ["min", "max", "sum", "product", "any", "all"][*reducer as usize];
                format!("{name}({})", joined(candidates.iter().map(|candidate| self.candidate(candidate)), ", "))
            }
            Expression::Clamp { at_least, operands } => {
                let [bound, value] = operands.each_ref().map(|operand| self.expression(operand));
                format!("at_{}({bound}, {value})", if *at_least { "least" } else { "most" })
            }
            Expression::Label { least, picks } => {
                let pick = |(label, read): &(_, _)| format!("pick({}, {})", self.expression(label), self.read(read));
                format!("arg{}({})", extreme(*least), joined(picks.iter().map(pick), ", "))
            }
            Expression::If(condition, branches) => {
                let [then, otherwise] = branches.each_ref().map(|branch| self.expression(branch));
                format!("(if {} {{ {then} }} else {{ {otherwise} }})", self.condition(condition))
            }
        }
    }

    fn candidate(&self, Candidate { rounds, guard, value }: &Candidate) -> String {
        let mut text = self.expression(value);
        if let Some(guard) = guard {
            text = format!("if {} {{ {text} }}", self.condition(guard));
        }
        match rounds {
            Some(Rounds::Range(range)) => format!("for k in {} {{ {text} }}", self.range(*range)),
            Some(Rounds::Array(items)) => format!("for k in {items:?} {{ {text} }}"),
            None => text,
        }
    }

    fn condition(&self, condition: &Condition) -> String {
        let symbol = |relation: &Relation| ["==", "!=", "<", "<=", ">", ">="][*relation as usize];
        match condition {
            Condition::Indices(left, relation, right) => {
                format!("{} {} {}", self.index(*left), symbol(relation), self.index(*right))
            }
            Condition::Operands(left, relation, right) => {
                format!("{} {} {}", self.expression(left), symbol(relation), self.expression(right))
            }
            Condition::Flag(dimension) => INDICES[*dimension].into(),
            Condition::HasNextLetter => format!("usize::from(u[{}]) + 1 < s.len()", self.input_position(0)),
            Condition::Joined { all, as_reducer, parts } => {
                let parts = parts.iter().map(|part| self.condition(part));
                match as_reducer {
                    true => format!("{}({})", if *all { "all" } else { "any" }, joined(parts, ", ")),
                    false => joined(parts, if *all { " && " } else { " || " }),
                }
            }
        }
    }
}

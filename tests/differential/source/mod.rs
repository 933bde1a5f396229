//! Prints a variant of a program as a Rust file.

mod batched;
mod condition;
mod declaration;
mod index;
mod plain;
mod reducer;
mod spelling;
mod value;

pub use spelling::may_narrow_steps;

use crate::program::*;
use dp_compiler::study;
use spelling::{Respelling, Speller};
use std::fmt::{self, Display};

/// A module whose `call` is a `driver::Function`, or why `dp expand` refuses it.
pub fn module(program: &Program, variant: Variant) -> Result<String, String> {
    let mut printer = Printer::new(program, variant);
    let mut text = printer.file();
    if let Fill::Expanded(stage) = variant.fill {
        let expansion = study::expand(&text, stage, None).or_else(|_| study::expand(&text, None, None));
        // The expansion promises values, and not silence.
        text = format!(
            "#![allow(warnings, arithmetic_overflow, unconditional_panic)]\n{}",
            expansion.map_err(|errors| format!("{errors:?}"))?.text
        );
    }
    Ok(text + &printer.caller())
}

/// The file as its author wrote it.
pub fn file(program: &Program, variant: Variant) -> String {
    Printer::new(program, variant).file()
}

/// What `dp!` makes of that file's function.
pub fn expansion(program: &Program, variant: Variant) -> String {
    let function = Printer::new(program, variant).function();
    dp_compiler::expand(format!("::dp_runtime; {function}").parse().unwrap()).to_string()
}

pub fn can_be_constant(program: &Program, spelling: u64) -> bool {
    const NOT_CONSTANT: [&str; 2] = [".min(", ".max("];
    !program.asks(|question| !matches!(question, Question::Cell(_) | Question::Extreme { .. })) && {
        let systems = Printer::new(program, Variant { fill: Fill::Constant, spelling }).systems().concat();
        !NOT_CONSTANT.iter().any(|words| systems.contains(words))
    }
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

fn joined(parts: impl IntoIterator<Item = String>, separator: &str) -> String {
    parts.into_iter().collect::<Vec<_>>().join(separator)
}

fn extreme(least: bool) -> &'static str {
    if least { "min" } else { "max" }
}

struct Printer<'a> {
    program: &'a Program,
    shape: &'a Shape,
    fill: Fill,
    speller: Speller,
    /// The dimensions, in the order in which they are declared.
    dimensions: Vec<usize>,
    has_aliases: bool,
    /// The table whose clauses are being printed.
    table: usize,
    in_rule: bool,
    /// Whether the value being printed is that of a `let`, where `a.min(b)` is no table's value.
    in_let: bool,
}

impl<'a> Printer<'a> {
    fn new(program: &'a Program, Variant { fill, spelling }: Variant) -> Self {
        let (shape, mut speller) = (&program.shape, Speller::new(spelling));
        if program.asks_about_solutions() {
            [Respelling::Method, Respelling::Accumulator].into_iter().for_each(|habit| speller.forget(habit));
        }
        if fill == Fill::Constant {
            speller.forget(Respelling::Strided);
        }
        let shows_order = program.asks(|question| match question {
            Question::Position { .. } | Question::Whole(_) => true,
            // Of 0.0 and -0.0, the first is the extreme.
            Question::Extreme { .. } => shape.family == Family::Float,
            _ => false,
        });
        let mut dimensions: Vec<usize> = (0..shape.axes.len()).collect();
        if speller.has(Respelling::SwappedDimensions) && !shape.jagged && !shows_order {
            dimensions.reverse();
        }
        let has_aliases = speller.has(Respelling::Alias);
        Self { program, shape, fill, speller, dimensions, has_aliases, table: 0, in_rule: false, in_let: false }
    }

    fn file(&mut self) -> String {
        let aliased = self.shape.cells.iter().enumerate().filter(|_| self.has_aliases);
        let aliases = joined(aliased.map(|(table, cell)| format!("type Cell{table} = {cell};\n")), "");
        let function = self.function();
        let imports = if function.replace("std::cmp::", "").contains("cmp::") { "use std::cmp;\n" } else { "" };
        format!("use dp_runtime::prelude::*;\n{imports}{aliases}dp! {{\n{function}}}\n")
    }

    fn cell_type(&self, table: usize) -> String {
        if self.has_aliases { format!("Cell{table}") } else { self.shape.cells[table].to_string() }
    }

    fn is_fallible(&self) -> bool {
        !matches!(self.fill, Fill::Constant | Fill::Expanded(_))
    }

    fn function(&mut self) -> String {
        let Shape { line, grid, ref cells, .. } = *self.shape;
        let (index, level) = (self.index_type(), cells[0]);
        let hop = if self.shape.hops == Hops::Signed { "i32" } else { "usize" };
        let row = if self.fill == Fill::Constant { format!("&[{grid}]") } else { format!("Vec<{grid}>") };
        let parameters = format!(
            "\n    [n, m, h, d]: [{index}; 4], [x, y, z]: [i64; 3], modulus: u128, c: {level},\n    \
             a: &[{line}], b: &[{line}], p: &[{line}], w: &[{hop}], u: &[u8], v: &[u8], s: &[{row}], g: &[{row}],\n"
        );
        let mut lines = vec!["let _ = (n, m, h, d, x, y, z, modulus, c, a, b, p, w, u, v, s, g);".into()];
        if self.speller.has(Respelling::Strided) {
            lines.push(format!("let twice: Vec<{line}> = b.iter().flat_map(|&one| [one, Default::default()]).collect(); let _ = &twice;"));
        }
        lines.extend(self.systems());
        let questions = &self.program.answer;
        let header = if self.fill == Fill::Constant {
            let (values, types): (Vec<_>, Vec<_>) = questions.iter().map(|question| self.returned(question)).unzip();
            lines.push(format!("({},)", values.join(", ")));
            format!("const fn solve({parameters}) -> ({},)", types.join(", "))
        } else if self.fill == Fill::Batched {
            lines.extend(questions.iter().map(|question| self.question(question)));
            batched::header(&parameters, &mut lines)
        } else {
            lines.extend(questions.iter().map(|question| self.question(question)));
            let signature = format!("fn solve({parameters}    answer: &mut dyn FnMut(&dyn std::fmt::Debug),\n)");
            lines.extend(self.is_fallible().then(|| "Ok(())".into()));
            if self.is_fallible() { format!("try {signature} -> Result<(), dp_runtime::Error>") } else { signature }
        };
        format!("{}{header} {{\n    {}\n}}\n", self.options(), lines.join("\n    "))
    }

    fn options(&self) -> String {
        let sizes = joined(self.shape.cells.iter().map(|cell| format!("size_of::<{cell}>()")), " + ");
        match self.fill {
            Fill::Traced => "#[dp(trace)]\n".into(),
            Fill::Parallel => "#[dp(parallel)]\n".into(),
            Fill::Squeezed => format!("#[dp(memory = 2 * (n as i64 - 1) * (m as i64 - 1) * ({sizes}) as i64)]\n"),
            Fill::Constant => "#[dp(memory = 1 << 20)]\n".into(),
            _ => String::new(),
        }
    }

    /// Passes the fields of `Inputs::line` to the function, in order.
    fn caller(&self) -> String {
        let rows = if self.fill == Fill::Constant { "&driver::slices(&line.rows())" } else { "&line.rows()" };
        let arguments =
            format!("line.array(), line.array(), line.one(), line.one(), {}{rows}, {rows}", "&line.list(), ".repeat(6));
        let body = match self.fill {
            Fill::Constant => {
                let answers = joined((0..self.program.answer.len()).map(|each| format!("answer(&all.{each}); ")), "");
                format!("let all = solve({arguments}); {answers}Ok(())")
            }
            Fill::Batched => batched::call(&arguments, !self.program.is_soft()),
            Fill::Traced => format!("dp_runtime::record(|| solve({arguments}, answer)).0"),
            _ if self.is_fallible() => format!("solve({arguments}, answer)"),
            _ => format!("solve({arguments}, answer); Ok(())"),
        };
        format!(
            "pub fn call(line: &mut driver::Arguments, answer: driver::Answer) -> Result<(), dp_runtime::Error> {{\n    {body}\n}}\n"
        )
    }

    /// The text and the type of an answer that is one value.
    fn returned(&mut self, question: &Question) -> (String, String) {
        match *question {
            Question::Cell(ref read) => (self.read(read), self.cell_type(read.table)),
            Question::Extreme { table, least } => {
                (format!("t{table}.{}()", extreme(least)), format!("Option<{}>", self.cell_type(table)))
            }
            _ => unreachable!("this answer is a list"),
        }
    }

    fn question(&mut self, question: &Question) -> String {
        match question {
            Question::Cell(_) | Question::Extreme { .. } => format!("answer(&{});", self.returned(question).0),
            Question::Position { table, least } => format!("answer(&t{table}.arg{}());", extreme(*least)),
            Question::Whole(table) => format!("for (_, cell) in t{table}.table().iter() {{ answer(cell); }}"),
            Question::Picks(read) => format!(
                "for label in t{}.picks({}) {{ answer(&label); }}",
                read.table,
                self.subscripts(read).join(", ")
            ),
            Question::Best(read) => format!(
                "{} let best = root.top({RANKED}); answer(&root.count_best::<u128>());\n    \
                 for way in &best {{ answer(&(way.value + {}::default())); }}\n    \
                 for label in best.iter().take(1).flat_map(|way| &way.picks) {{ answer(label); }}",
                self.root(read),
                self.cell_type(read.table)
            ),
            Question::Weights(read) => format!(
                "{} let mut picks = 0.0; root.marginals(|_, p| picks += f64::from(p)); answer(&root); answer(&picks);",
                self.root(read)
            ),
            Question::Path(read) => {
                let tuple = |dimensions: &[usize]| joined(dimensions.iter().map(|each| format!("at{each}")), ", ");
                let (given, wanted) = (tuple(&self.dimensions), tuple(&[0, 1, 2][..self.dimensions.len()]));
                format!(
                    "for ({given}) in t{}.path({}) {{ answer(&({wanted})); }}",
                    read.table,
                    self.subscripts(read).join(", ")
                )
            }
            Question::Row(read) => {
                let dimension = read.running_dimension();
                let range = self.range([self.shape.first(dimension), self.shape.last(dimension).plus(1)]);
                format!("for k in {range} {{ answer(&{}); }}", self.read(read))
            }
        }
    }
}

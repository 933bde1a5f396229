//! The parts of a rule that read no cell of the stencil. They are evaluated for the whole interior, so what a guard
//! protects in the scalar rule must either be unable to panic, or take that guard along.

use super::{Builder, Elements, Instruction, Kernel, Refusal, Register, Value, Windows};
use crate::ir::*;

/// The indices that a stream uses.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Varies {
    Never,
    ByRow,
    ByColumn,
    ByCell,
}

/// What the kernel does with a stream.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Usage {
    Condition,
    /// It meets cells, and so has the cell type.
    Operand,
    /// It is part of a method's receiver, which lanes can only take if it turns out to have the cell type.
    Term,
    /// Nothing: it is evaluated only because it may fault.
    Check,
}

#[derive(Clone)]
pub struct Stream {
    /// The table whose indices it names.
    pub table: TableId,
    pub node: Node,
    pub varies: Varies,
    pub usage: Usage,
    pub may_be_infinite: bool,
    /// The comparison that it is one side of, and which. The other side may decide its type.
    pub compared: Option<(Node, usize)>,
    /// Where these do not hold, it is not evaluated.
    pub guards: Vec<(Node, bool)>,
    /// Whether it is evaluated beyond its guards, so that its subscripts must be checked first.
    pub unguarded: bool,
    /// If it is written `row[j + offset]`, the row and the offset.
    pub sliced: Option<(Node, i128)>,
    pub windows: Option<Windows>,
    /// If it varies by cell, and with the row only through some elements of sequences, those.
    pub keys: Option<Vec<Node>>,
    /// Whether those are likely to be letters of a small alphabet, so that it has a profile.
    pub is_lookup: bool,
}

impl Stream {
    /// If it is finite and varies by cell, but only through one element for each dimension, those.
    pub fn letters(&self, function: &Function) -> Option<[Node; 2]> {
        (self.varies == Varies::ByCell && !self.may_be_infinite).then_some(())?;
        let (elements, guards) = (Elements { function, table: self.table }, self.guards.iter().map(|(guard, _)| guard));
        let only = |axis| <[Node; 1]>::try_from(elements.keys(guards.clone().chain([&self.node]), axis)?).ok();
        only(0).zip(only(1)).map(|([of_row], [of_column])| [of_row, of_column])
    }

    /// Whether it compares two elements of sequences, each of which only one index chooses.
    pub fn compares_elements(&self) -> bool {
        let sides = self.node.children();
        matches!(self.node.kind, Kind::Compare { .. })
            && sides.iter().all(|side| side.bare().form() == Some(&Form::Index))
            && self.windows.as_ref().is_some_and(|windows| windows.along_diagonals && windows.each.len() == 2)
    }
}

impl Builder<'_> {
    pub(super) fn varies(&self, node: &Node) -> Varies {
        let indices = &self.function[self.table].dimensions;
        match [0, 1].map(|axis| node.mentions(indices[axis].binding)) {
            [false, false] => Varies::Never,
            [true, false] => Varies::ByRow,
            [false, true] => Varies::ByColumn,
            [true, true] => Varies::ByCell,
        }
    }

    pub(super) fn operand_stream(&mut self, node: &Node, converted: bool) -> Result<Value, Refusal> {
        let (arithmetic, mut node) = (Arithmetic::Table(self.table), node.clone());
        match &mut node.kind {
            Kind::Decline => node = node.typed(&self.function[self.table].cell),
            _ if converted => {}
            Kind::Integer { arithmetic: literal @ Arithmetic::Rust, .. } => *literal = arithmetic,
            _ => node = node.admitted(arithmetic),
        }
        let is_infinite = |part: &Node| {
            matches!(part.kind, Kind::Infinity { .. } | Kind::Reduce(_))
                || part.origin.is_some_and(|table| self.function[table].has_infinities)
        };
        let may_be_infinite = self.kernel.infinity != 0 && node.value_positions().into_iter().any(is_infinite);
        let register = self.stream(node, None, Usage::Operand)?;
        if let Instruction::Stream(number) = self.kernel.instructions[register] {
            self.kernel.streams[number].may_be_infinite = may_be_infinite;
        }
        Ok(Value { register, may_be_infinite })
    }

    pub(super) fn stream(
        &mut self,
        node: Node,
        compared: Option<(Node, usize)>,
        usage: Usage,
    ) -> Result<Register, Refusal> {
        if node.diverges() {
            return Err("it panics in a way that lanes cannot leave to scalar code".into());
        }
        let own: Vec<BindingId> = node.descendants().flat_map(Node::bindings).collect();
        let in_closure = |binding: BindingId| {
            node.descendants().any(|part| part.form() == Some(&Form::Closure) && part.mentions(binding))
        };
        if node.variables().any(|binding| {
            self.function[binding].role == Role::Local && !own.contains(&binding) && !in_closure(binding)
        }) {
            return Err("its rule has a variable that cannot be replaced by its value".into());
        }
        let (unguarded, guards) = match (self.guards.is_empty(), self.function.may_speculate(&node)) {
            (true, _) => (false, Vec::new()),
            (false, true) => (true, Vec::new()),
            _ if self.guards.iter().any(|(guard, _)| self.reads_cells(guard)) => {
                return Err("it calls plain Rust under a condition that reads its cells".into());
            }
            _ => (false, self.guards.clone()),
        };
        let uses = guards.iter().map(|(guard, _)| guard).chain([&node]).map(|part| self.varies(part));
        let varies =
            match uses.filter(|&varies| varies != Varies::Never).reduce(|a, b| if a == b { a } else { Varies::ByCell })
            {
                // Only a skew of one meets the columns one after another.
                Some(Varies::ByColumn) if self.kernel.skew > 1 => Varies::ByCell,
                varies => varies.unwrap_or(Varies::Never),
            };
        let identity = |node: &Node| (node.fingerprint(), node.unconverted().arithmetic());
        let print = (guards.is_empty() && compared.is_none()).then(|| identity(&node));
        let is_same = |other: &Stream| {
            print.is_some()
                && other.guards.is_empty()
                && other.compared.is_none()
                && other.usage == usage
                && Some(identity(&other.node)) == print
        };
        let number = self.kernel.streams.iter().position(is_same).unwrap_or(self.kernel.streams.len());
        if number == self.kernel.streams.len() {
            let sliced = self
                .kernel
                .sliced(self.elements(), &node, 1)
                .filter(|_| varies == Varies::ByCell && guards.is_empty() && usage != Usage::Check);
            let is_computed = varies == Varies::ByCell && sliced.is_none();
            let keys = is_computed
                .then(|| self.elements().keys(guards.iter().map(|(guard, _)| guard).chain([&node]), 0))
                .flatten();
            let is_letter = |key: &Node| self.elements().is_letter(key, &node);
            let is_lookup = usage != Usage::Condition && keys.as_ref().is_some_and(|keys| keys.iter().all(is_letter));
            // Stacked rows have no diagonals, but a band has nothing else.
            let allows_diagonals = self.kernel.skew == 1 && (!is_lookup || self.function[self.table].is_jagged());
            let windows =
                (is_computed && guards.is_empty()).then(|| self.elements().windows(&node, allows_diagonals)).flatten();
            let stream = Stream {
                table: self.table,
                node,
                varies,
                usage,
                may_be_infinite: false,
                compared,
                guards,
                unguarded,
                sliced,
                windows,
                keys,
                is_lookup,
            };
            self.kernel.streams.push(stream);
        }
        Ok(self.push(Instruction::Stream(number)))
    }
}

impl Kernel {
    pub(super) fn sliced(&self, elements: Elements, node: &Node, axis: usize) -> Option<(Node, i128)> {
        // A residue must be reduced first. Any other conversion is a matter of range, which the proof covers.
        let indexed = if self.modular { node } else { node.unconverted() };
        elements.element(indexed, axis).map(|(row, offset)| (row.clone(), offset))
    }
}

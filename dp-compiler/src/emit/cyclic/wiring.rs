//! Lowers a rule so that it wires a circuit. Its control flow runs as written, but no live value is computed.
//!
//! On the way from the rule's result down to a read, each operator makes a *step*: a closure that applies the operator
//! to a term that has just been evaluated, and goes on to the step before. The read becomes an edge with the last step.

use super::Carrier;
use crate::emit::Emitter;
use crate::emit::lower::{Exit, Lower, Special};
use crate::emit::names::{numbered, of_table};
use crate::ir::*;
use proc_macro2::{Ident, Span, TokenStream};
use std::cell::{Cell, RefCell};
use syn::spanned::Spanned;

/// The step that changes nothing.
const IDENTITY: usize = 0;

pub fn identity() -> TokenStream {
    let step = numbered("step", IDENTITY);
    code!(let #step = __dp::fixpoint::step(__dp_like, |__dp_passed, _| __dp::Ok(__dp_passed));)
}

/// What the rules of one component share.
pub struct Wiring<'w> {
    carrier: Carrier<'w>,
    /// The end that a live value moves towards.
    side: &'w dyn Fn(&Node) -> Option<Extreme>,
    names: Cell<usize>,
    /// The steps that edges carry, each with whether it only adds terms.
    sites: RefCell<Vec<(usize, bool)>>,
    in_loop: Cell<bool>,
    /// The step of this clause that the cell keeps for all the edges that carry it.
    shared: Cell<Option<usize>>,
}

impl<'w> Wiring<'w> {
    pub fn new(carrier: Carrier<'w>, side: &'w dyn Fn(&Node) -> Option<Extreme>) -> Self {
        let (in_loop, shared) = (Cell::new(false), Cell::new(None));
        Self { carrier, side, names: Cell::new(IDENTITY), sites: RefCell::default(), in_loop, shared }
    }

    /// Wires every cell of a table.
    pub fn table(&self, emitter: Emitter, id: TableId) -> TokenStream {
        let (table, cells, start) = (&emitter.function[id], of_table("cells", id), of_table("start", id));
        let sink = Sink { once_a_cell: true, ..Sink::direct(self.fresh(), id) };
        let (key, cell) = (emitter.key_type(id), &table.cell);
        let tails = Tails {
            nodes: table.clauses.iter().map(|clause| &clause.value).filter(|value| !value.diverges()).collect(),
            lower: &|lower, value| {
                self.shared.set(None);
                let fed = Wire { wiring: self, lower }.feed(value, sink);
                code!({ #fed __dp::Clone::clone(&#start) })
            },
        };
        let (body, target) =
            (Lower { special: Some(&tails), ..Lower::new(emitter, Exit::Return) }.cell(id), sink.target());
        code!(#cells.each::<#key>(|#target, __dp_key| {
            let __dp_wired = __dp::fixpoint::run::<#cell>(|| { #body });
            __dp_circuit.wired(__dp_wired)
        })?;)
    }

    /// The type of what an edge carries, once every table is wired.
    pub fn sites(&self) -> TokenStream {
        let none = code!(__dp::fixpoint::NoSite);
        self.sites.borrow().iter().rfold(none, |rest, (_, adds)| code!(__dp::fixpoint::Site<#adds, _, #rest>))
    }

    pub fn fresh(&self) -> usize {
        self.names.set(self.names.get() + 1);
        self.names.get()
    }

    fn connect(&self, source: &TokenStream, sink: Sink) -> TokenStream {
        let mut sites = self.sites.borrow_mut();
        if !sites.contains(&(sink.step, sink.adds)) {
            sites.push((sink.step, sink.adds));
        }
        let (step, target) = (sink.step(), sink.target());
        let earlier = sites.iter().take_while(|&&site| site != (sink.step, sink.adds));
        let here = code!(__dp::fixpoint::Site::Here(__dp::Clone::clone(&#step)));
        let site = earlier.fold(here, |site, _| code!(__dp::fixpoint::Site::Later(#site)));
        let is_shared = sink.once_a_cell && self.shared.get().is_none_or(|step| step == sink.step);
        if is_shared {
            self.shared.set(Some(sink.step));
        }
        code!(__dp_circuit.connect::<#is_shared>(#source, #target, #site)?;)
    }
}

/// Where a value goes: through a step, to a node.
#[derive(Clone, Copy)]
pub(super) struct Sink {
    target: usize,
    step: usize,
    /// Whether the step only adds terms.
    adds: bool,
    /// Whether the node is the rule's own cell, and the step is made outside any loop.
    once_a_cell: bool,
    /// The table whose cell type the value has.
    pub table: TableId,
}

impl Sink {
    fn direct(target: usize, table: TableId) -> Self {
        Self { target, step: IDENTITY, adds: true, once_a_cell: false, table }
    }

    fn target(self) -> Ident {
        numbered("target", self.target)
    }

    fn step(self) -> Ident {
        numbered("step", self.step)
    }
}

/// Lowers these nodes in its own way, and what is around them as it is written.
struct Tails<'t> {
    nodes: Vec<&'t Node>,
    lower: &'t dyn Fn(Lower, &Node) -> TokenStream,
}

impl Special for Tails<'_> {
    fn lower<'a>(&self, lower: Lower<'a>, node: &'a Node) -> Option<TokenStream> {
        let is_tail = self.nodes.iter().any(|&tail| std::ptr::eq(tail, node));
        is_tail.then(|| (self.lower)(Lower { special: None, ..lower }, node))
    }
}

/// An operator, from its operands to its result.
pub(super) type Combine<'c> = &'c dyn Fn(TokenStream, TokenStream) -> TokenStream;

/// A place in a rule. All its methods but [`Self::node_of`] give statements.
#[derive(Clone, Copy)]
pub(super) struct Wire<'w> {
    pub wiring: &'w Wiring<'w>,
    pub lower: Lower<'w>,
}

impl Wire<'_> {
    pub fn side(self, node: &Node) -> Option<Extreme> {
        (self.wiring.side)(node)
    }

    pub fn is_live(self, node: &Node) -> bool {
        self.side(node).is_some()
    }

    /// Sends the value of `node` to `sink`.
    pub fn feed(self, node: &Node, sink: Sink) -> TokenStream {
        let lower = self.lower;
        if node.diverges() {
            let diverges = lower.value(node);
            // The statements that follow are ours, and no cause for a warning.
            return code!(if true { #diverges; });
        }
        let Some(side) = self.side(node) else { return self.constant(&lower.value(node), sink) };
        match &node.kind {
            Kind::Read(read) => {
                let sentinel = of_table("sentinel", read.table);
                let (step, target) = (sink.step(), sink.target());
                let outside = self.wiring.carrier.widen_outcome(read.table, code!(#sentinel(__dp_at)));
                let outside = code!(__dp_circuit.offer(#target, &#step, #outside)?;);
                let located = self.locate(read, &self.wiring.connect(&code!(__dp_source), sink), &outside);
                code!(#located;)
            }
            Kind::Variable(..) | Kind::Reduce(Reduce { reducer: Reducer::Label(_), .. }) => {
                let source = self.node_of(node, sink.table);
                let connect = self.wiring.connect(&code!(__dp_source), sink);
                code!({ let __dp_source = #source; #connect })
            }
            Kind::Admit { operand, .. } => self.unary(node, operand, operand.origin.unwrap_or(sink.table), sink),
            Kind::Negate { operand, .. } => self.unary(node, operand, sink.table, sink),
            Kind::Binary { operator, token, left, right, arithmetic } => {
                let adds = *operator == Operator::Add || (*operator == Operator::Subtract && !self.is_live(right));
                let combine =
                    |left, right| lower.apply_over(node, *operator, *arithmetic, [&left, &right], token.span());
                self.binary([left, right], adds, &combine, sink)
            }
            Kind::Clamp { side: bounded, bound, value } if *bounded != side => {
                [self.feed(bound, sink), self.feed(value, sink)].into_iter().collect()
            }
            Kind::Clamp { bound, value, .. } => {
                self.binary([bound, value], false, &|bound, value| self.worse(side, &bound, &value), sink)
            }
            Kind::Reduce(_) | Kind::Host(_) => self.reduce(node, side, sink),
            _ => self.control(node, sink.table, &|wire, tail| wire.feed(tail, sink)),
        }
    }

    /// Sends a value that is known already.
    pub fn constant(self, value: &TokenStream, sink: Sink) -> TokenStream {
        let (cell, step, target) = (&self.lower.function()[sink.table].cell, sink.step(), sink.target());
        let widened = self.wiring.carrier.widen(sink.table, code!(__dp_known));
        code!({ let __dp_known: #cell = #value; __dp_circuit.offer(#target, &#step, __dp::Ok(#widened))?; })
    }

    pub fn connect(self, source: &TokenStream, sink: Sink) -> TokenStream {
        self.wiring.connect(source, sink)
    }

    /// Of two values that move towards `side`, the one that is further from it.
    pub fn worse(self, side: Extreme, first: &TokenStream, second: &TokenStream) -> TokenStream {
        let clamp = if side == Extreme::Least { code!(at_least) } else { code!(at_most) };
        self.lower.attempt(code!(__dp::#clamp(#first, #second)), Span::call_site())
    }

    fn locate(self, read: &Read, inside: &TokenStream, outside: &TokenStream) -> TokenStream {
        let (cells, subscripts) = (of_table("cells", read.table), self.lower.subscripts(read.table, &read.subscripts));
        code!({
            let __dp_at = #subscripts;
            match #cells.node(__dp_at) { __dp::Some(__dp_source) => { #inside } __dp::None => { #outside } }
        })
    }

    /// The number of a node that has the value of `node`.
    pub fn node_of(self, node: &Node, table: TableId) -> TokenStream {
        let side = self.side(node);
        let junction = || self.junction(side.unwrap_or(Extreme::Least), table, &|sink| self.feed(node, sink));
        match &node.kind {
            _ if side.is_none() => junction(),
            Kind::Variable(binding, _) => {
                let named = numbered("named", binding.0);
                code!(#named)
            }
            Kind::Read(read) => {
                let outside = self.junction(side.unwrap_or(Extreme::Least), table, &|sink| {
                    let (sentinel, step, target) = (of_table("sentinel", read.table), sink.step(), sink.target());
                    let value = self.wiring.carrier.widen_outcome(read.table, code!(#sentinel(__dp_at)));
                    code!(__dp_circuit.offer(#target, &#step, #value)?;)
                });
                self.locate(read, &code!(__dp_source), &outside)
            }
            // The values that choose the label are known, so it is enough to choose among the labels' nodes.
            Kind::Reduce(Reduce { reducer: Reducer::Label(_), .. }) => {
                self.around(node, &|lower, label| Wire { wiring: self.wiring, lower }.node_of(label, table))
            }
            _ => junction(),
        }
    }

    /// The number of a new junction, which `feed` wires.
    pub fn junction(self, side: Extreme, table: TableId, feed: &dyn Fn(Sink) -> TokenStream) -> TokenStream {
        let sink = Sink::direct(self.wiring.fresh(), table);
        let (target, falls, fed) = (sink.target(), side == Extreme::Least, feed(sink));
        code!({ let #target = __dp_circuit.junction(#falls)?; #fed #target })
    }

    fn around(self, node: &Node, lower: &dyn Fn(Lower, &Node) -> TokenStream) -> TokenStream {
        let in_loop = self.wiring.in_loop.get();
        self.wiring.in_loop.set(in_loop || matches!(node.kind, Kind::For { .. }));
        let tails = Tails { nodes: node.operands(), lower };
        let lower = Lower { special: Some(&tails), ..self.lower };
        // The rounds of `any` and `all` may leave their loop.
        let is_number =
            |table: TableId| matches!(lower.function()[table].class, CellClass::Integer { .. } | CellClass::Float);
        let unrolled = if lower.table.is_some_and(is_number) { lower.unrolled(node) } else { None };
        let code = unrolled.unwrap_or_else(|| lower.ordinary(node));
        self.wiring.in_loop.set(in_loop);
        code
    }

    /// A block, a branch, a loop or a `pick`, with `tail` for each place where it has its value.
    pub fn control(self, node: &Node, table: TableId, tail: &dyn Fn(Wire, &Node) -> TokenStream) -> TokenStream {
        let Kind::Block { statements, tail: last } = &node.kind else {
            let control = self.around(node, &|lower, node| {
                let tail = tail(Wire { wiring: self.wiring, lower }, node);
                code!({ #tail })
            });
            return code!(#control;);
        };
        let statements = statements.iter().map(|statement| match statement {
            Statement::Let { pattern, value: Some(value), .. } if self.is_live(value) => {
                let named = pattern.bindings.iter().map(|binding| numbered("named", binding.0));
                let source = self.node_of(value, value.origin.unwrap_or(table));
                code!(#(let #named = #source;)*)
            }
            _ => self.lower.statement(statement, false),
        });
        let last = last.as_ref().map(|last| tail(self, last));
        code!({ #(#statements)* #last })
    }

    /// Makes the step that computes `result` before it goes on to `sink`, and gives the sink that leads there.
    fn step(self, result: TokenStream, adds: bool, table: TableId, sink: Sink) -> (TokenStream, Sink) {
        let once_a_cell = sink.once_a_cell && !self.wiring.in_loop.get();
        let inner = Sink { step: self.wiring.fresh(), adds: adds && sink.adds, once_a_cell, table, ..sink };
        let (step, next, result) = (inner.step(), sink.step(), self.wiring.carrier.widen(sink.table, result));
        let made = code!(let #step = {
            let __dp_next = __dp::Clone::clone(&#next);
            __dp::fixpoint::step(__dp_like, move |__dp_passed, __dp_nodes| __dp_next(#result, __dp_nodes))
        };);
        (made, inner)
    }

    /// `node`, whose one operand has the cell type of `table`.
    fn unary(self, node: &Node, operand: &Node, table: TableId, sink: Sink) -> TokenStream {
        let result = self.around(node, &|_, _| self.wiring.carrier.narrow(table, code!(__dp_passed)));
        let (step, inner) = self.step(result, matches!(node.kind, Kind::Admit { .. }), table, sink);
        let fed = self.feed(operand, inner);
        code!({ #step #fed })
    }

    pub fn binary(self, [left, right]: [&Node; 2], adds: bool, combine: Combine, sink: Sink) -> TokenStream {
        let passed = self.wiring.carrier.narrow(sink.table, code!(__dp_passed));
        let (live, term, is_first) = match (self.is_live(left), self.is_live(right)) {
            (true, false) => (left, right, false),
            (false, _) => (right, left, true),
            (true, true) => {
                let (left, right) = (self.node_of(left, sink.table), self.node_of(right, sink.table));
                let joined = self.join(combine, sink);
                return code!({ let (__dp_first, __dp_second) = (#left, #right); #joined });
            }
        };
        // A literal that the step spells out takes no room in its edges.
        let is_literal = matches!(term.kind, Kind::Integer { arithmetic: Arithmetic::Table(table), .. }
            if matches!(self.lower.function()[table].class, CellClass::Integer { .. }));
        let term = self.lower.value(term);
        let kept = if is_literal { term.clone() } else { code!(__dp::Clone::clone(&__dp_term)) };
        let result = if is_first { combine(kept, passed) } else { combine(passed, kept) };
        let (step, inner) = self.step(result, adds, sink.table, sink);
        let fed = self.feed(live, inner);
        code!({ let __dp_term = #term; #step #fed })
    }

    /// Combines the nodes `__dp_first` and `__dp_second` whenever either improves.
    pub fn join(self, combine: Combine, sink: Sink) -> TokenStream {
        let sources = [code!(__dp_first), code!(__dp_second)];
        let [first, second] = sources
            .each_ref()
            .map(|source| self.wiring.carrier.narrow(sink.table, code!(__dp_nodes[#source as __dp::usize].operand()?)));
        let (step, inner) = self.step(combine(first, second), false, sink.table, sink);
        let edges = sources.iter().map(|source| self.wiring.connect(source, inner));
        code!(#step #(#edges)*)
    }
}

//! A bounded stencil's interior in the runtime's quick arithmetic. The *spine* of a rule leads from its value to the
//! reads that it adds to, and all that hangs off it is a term.
//!
//! Floats are left *loose* until their segment is filled, and then meet the bound. To the next cell, a value beyond it is as
//! good as the infinity if the two have one bound, and no term on the way leads back towards it.

use crate::emit::lower::{Lower, Special};
use crate::emit::names::of_table;
use crate::ir::*;
use crate::plan::{Neighbour, Stencil};
use proc_macro2::TokenStream;

/// As many as the runtime has room for.
const MOST_SUMS: usize = 7;

struct Term<'s> {
    node: &'s Node,
    /// If it is added to the cell before, whether a positive one leads away from the bound.
    must_rise: Option<bool>,
    is_in_reducer: bool,
}

struct Spine<'s> {
    function: &'s Function,
    stencil: &'s Stencil,
    table: TableId,
    side: Extreme,
    nodes: Vec<&'s Node>,
    terms: Vec<Term<'s>>,
    is_loose: bool,
    /// Lowers everything else.
    others: &'s dyn Special,
}

impl<'s> Spine<'s> {
    fn leads_to_read(&self, node: &Node) -> bool {
        let (own, is_own) = (&self.function[self.table], node.arithmetic() == Some(Arithmetic::Table(self.table)));
        let any = || node.operands().into_iter().any(|operand| self.leads_to_read(operand));
        match &node.kind {
            Kind::Read(read) => {
                self.function[read.table].bound.is_some() && self.function[read.table].has_cells_of(own)
            }
            Kind::Admit { operand, .. } => is_own && operand.read().is_some() && any(),
            Kind::Binary { operator: Operator::Add, .. } => is_own && any(),
            Kind::Binary { operator: Operator::Subtract, left, .. } => is_own && self.leads_to_read(left),
            Kind::Reduce(reduce) => is_own && reduce.reducer == Reducer::Extreme(self.side) && any(),
            Kind::Offer(_)
            | Kind::Candidates(_)
            | Kind::Pick { .. }
            | Kind::If { .. }
            | Kind::Match { .. }
            | Kind::Block { .. }
            | Kind::For { .. } => any(),
            _ => false,
        }
    }

    fn is_cell_before(&self, node: &Node) -> bool {
        self.stencil.neighbour(node) == Some(Neighbour { table: self.table, rows: 0, columns: 1 })
    }

    /// Whether the row has one bound, and is read only on the spine, by the next cell.
    fn may_be_loose(&self) -> bool {
        let spine: Vec<&Node> = self.nodes.iter().map(|node| node.unconverted()).collect();
        let is_in_row =
            |node: &&Node| self.stencil.neighbour(node).is_some_and(|it| (it.table, it.rows) == (self.table, 0));
        let nodes = self.stencil.interior.iter().flat_map(|(_, clauses)| clauses).flat_map(Clause::nodes);
        self.function.has_row_bound(self.table)
            && nodes
                .flat_map(Node::descendants)
                .filter(is_in_row)
                .all(|read| self.is_cell_before(read) && is_among(&spine, read))
    }

    /// Follows a value, and tells how many terms are added to one read at most.
    fn follow(&mut self, node: &'s Node, is_in_reducer: bool) -> usize {
        let gives_candidates = !matches!(node.kind, Kind::Reduce(_))
            && node
                .tails()
                .iter()
                .any(|tail| matches!(tail.kind, Kind::Offer(_) | Kind::Candidates(_) | Kind::For { .. }));
        let is_dead =
            matches!(node.kind, Kind::Infinity { negative, .. } if negative == (self.side == Extreme::Greatest));
        if !(gives_candidates || is_dead || self.leads_to_read(node)) {
            let term = Term { node, must_rise: None, is_in_reducer };
            self.terms.extend((!node.diverges() && node.tuple().is_none()).then_some(term));
            return 0;
        }
        self.nodes.push(node);
        match &node.kind {
            Kind::Admit { .. } => 0,
            Kind::Binary { operator, left, right, .. } => {
                let (read, term) = if self.leads_to_read(left) { (left, right) } else { (right, left) };
                let must_rise = (self.side == Extreme::Least) == (*operator == Operator::Add);
                let must_rise =
                    read.value_positions().into_iter().any(|it| self.is_cell_before(it)).then_some(must_rise);
                self.terms.push(Term { node: term, must_rise, is_in_reducer });
                1 + self.follow(read, is_in_reducer)
            }
            kind => {
                let is_in_reducer = is_in_reducer || matches!(kind, Kind::Reduce(_));
                node.operands().into_iter().map(|operand| self.follow(operand, is_in_reducer)).max().unwrap_or(0)
            }
        }
    }
}

impl Special for Spine<'_> {
    fn lower<'a>(&self, lower: Lower<'a>, node: &'a Node) -> Option<TokenStream> {
        let plainly = |node| Lower { special: Some(self.others), ..lower }.value(node);
        if let Some(term) = self.terms.iter().find(|term| std::ptr::eq(term.node, node)) {
            let mut code = plainly(node);
            if let Some(must_rise) = term.must_rise.filter(|_| self.is_loose) {
                code = code!(__dp_quick.signed(#code, #must_rise)?);
            }
            // Where no reducer can hide the NaN that it may cause, the end of the segment finds that.
            return Some(if self.is_loose && !term.is_in_reducer {
                code!((#code))
            } else {
                code!(__dp_quick.term(#code)?)
            });
        }
        Some(match &node.kind {
            _ if !is_among(&self.nodes, node) => return self.others.lower(lower, node),
            Kind::Infinity { .. } => code!(__dp_quick.worst()),
            Kind::Read(_) | Kind::Admit { .. } => {
                let cell = plainly(node.unconverted());
                code!(__dp_quick.cell(#cell))
            }
            Kind::Binary { token, left, right, .. } => {
                let (left, right) = (lower.value(left), lower.value(right));
                code!(((#left) #token (#right)))
            }
            Kind::Reduce(reduce) => {
                let candidates = lower.candidates(&reduce.candidates);
                code!(({ let mut __dp_best = __dp::None; #candidates __dp_best.unwrap_or(__dp_quick.worst()) }))
            }
            Kind::Offer(candidate) => {
                let candidate = lower.value(candidate);
                code!({ let __dp_candidate = #candidate; __dp_best = __dp::Some(match __dp_best { __dp::Some(__dp_best) => __dp_quick.best(__dp_best, __dp_candidate), __dp::None => __dp_candidate }); })
            }
            _ => return None,
        })
    }
}

impl<'a> Lower<'a> {
    /// The code that gives the cell whose indices are `__dp_key` or declines, and the code for the end of its segment.
    pub fn quickly(self, id: TableId, stencil: &'a Stencil) -> Option<(TokenStream, Option<TokenStream>)> {
        let (function, table) = (self.function(), &self.function()[id]);
        let Bound { side, value } = table.bound.as_ref().filter(|_| table.class != CellClass::Unknown)?;
        let (_, clauses) = stencil.interior.iter().find(|(other, _)| *other == id)?;
        let (nodes, terms) = (Vec::new(), Vec::new());
        let mut spine =
            Spine { function, stencil, table: id, side: *side, nodes, terms, is_loose: false, others: self.special? };
        let sums = clauses.iter().map(|clause| spine.follow(&clause.value, false)).max()?;
        spine.is_loose = table.class == CellClass::Float && spine.may_be_loose();
        let is_transparent =
            clauses.iter().flat_map(Clause::nodes).chain([value]).all(|node| function.is_transparent(node));
        (is_transparent && sums <= MOST_SUMS && !spine.nodes.is_empty()).then_some(())?;
        let lower = Lower { special: Some(&spine), table: Some(id), is_partial: true, ..self };
        let ([arithmetic, row], upper) =
            (["arithmetic", "row"].map(|role| of_table(role, id)), *side == Extreme::Least);
        let (names, limit) = (table.dimensions.iter().map(|index| &index.name).collect::<Vec<_>>(), lower.place(value));
        let start = code!(let (#(#names,)*) = __dp_key; let _ = (#(&#names,)*); let __dp_quick = #arithmetic.quick::<#upper>(&(#limit))?;);
        let finish = if spine.is_loose { code!(__dp::Ok) } else { code!(__dp_quick.finish) };
        let tried = lower.tried(id, clauses, &|value, _| code!(return #finish(#value);));
        let unmatched = (!clauses.iter().any(Clause::matches_all)).then(|| code!(__dp::Err(__dp::Stop::Declined)));
        let key = self.emitter.key_type(id);
        let first =
            code!(let __dp_key: #key = __dp::DenseKey::at([__dp_runs[0].at(__dp_position), __dp_runs[1].first]););
        Some((
            code!(#start #tried #unmatched),
            spine.is_loose.then(|| code!({ #first #start __dp_quick.tighten(#row)?; })),
        ))
    }
}

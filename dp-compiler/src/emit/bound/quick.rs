//! A bounded stencil's interior in the runtime's quick arithmetic. The *spine* of a rule leads from its value to the
//! reads that it adds to, and all that hangs off it is a term.

use crate::analyse::solutions::is_among;
use crate::emit::lower::{Lower, Special};
use crate::ir::*;
use proc_macro2::TokenStream;

/// As many as the runtime has room for.
const MOST_SUMS: usize = 7;

struct Spine<'s> {
    function: &'s Function,
    table: TableId,
    side: Extreme,
    nodes: Vec<&'s Node>,
    terms: Vec<&'s Node>,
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

    /// Follows a value, and tells how many terms are added to one read at most.
    fn follow(&mut self, node: &'s Node) -> usize {
        let gives_candidates = !matches!(node.kind, Kind::Reduce(_))
            && node
                .tails()
                .iter()
                .any(|tail| matches!(tail.kind, Kind::Offer(_) | Kind::Candidates(_) | Kind::For { .. }));
        if !gives_candidates && !self.leads_to_read(node) {
            self.terms.extend((!node.diverges() && node.tuple().is_none()).then_some(node));
            return 0;
        }
        self.nodes.push(node);
        match &node.kind {
            Kind::Admit { .. } => 0,
            Kind::Binary { left, right, .. } => {
                let (read, term) = if self.leads_to_read(left) { (left, right) } else { (right, left) };
                self.terms.push(term);
                1 + self.follow(read)
            }
            _ => node.operands().into_iter().map(|operand| self.follow(operand)).max().unwrap_or(0),
        }
    }
}

impl Special for Spine<'_> {
    fn lower<'a>(&self, lower: Lower<'a>, node: &'a Node) -> Option<TokenStream> {
        let plainly = |node| Lower { special: Some(self.others), ..lower }.value(node);
        Some(match &node.kind {
            _ if is_among(&self.terms, node) => {
                let term = plainly(node);
                code!((match __dp_quick.term(#term) { __dp::Some(__dp_term) => __dp_term, __dp::None => break '__dp_quick }))
            }
            _ if !is_among(&self.nodes, node) => return self.others.lower(lower, node),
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
    /// Returns the cell whose indices are `__dp_key`, if the quick arithmetic can give it. It `branches` or selects on the bound.
    pub fn quickly(self, id: TableId, clauses: &'a [Clause], branches: bool) -> Option<TokenStream> {
        let (function, table) = (self.function(), &self.function()[id]);
        let Bound { side, value } = table.bound.as_ref().filter(|_| table.class != CellClass::Unknown)?;
        let mut spine =
            Spine { function, table: id, side: *side, nodes: Vec::new(), terms: Vec::new(), others: self.special? };
        let sums = clauses.iter().map(|clause| spine.follow(&clause.value)).max()?;
        let is_transparent =
            clauses.iter().flat_map(Clause::nodes).chain([value]).all(|node| function.is_transparent(node));
        (is_transparent && sums <= MOST_SUMS && !spine.nodes.is_empty()).then_some(())?;
        let lower = Lower { special: Some(&spine), table: Some(id), is_partial: true, ..self };
        let tried = lower.tried(id, clauses, &|value, _| {
            code!(match __dp_quick.finish(#value, #branches) { __dp::Some(__dp_cell) => return __dp::Ok(__dp_cell), __dp::None => break '__dp_quick })
        });
        let (names, limit) = (table.dimensions.iter().map(|index| &index.name).collect::<Vec<_>>(), lower.place(value));
        let (arithmetic, upper) =
            (self.arithmetic(Arithmetic::Table(id), value.location.start), *side == Extreme::Least);
        Some(code!('__dp_quick: {
            let (#(#names,)*) = __dp_key;
            let _ = (#(&#names,)*);
            let __dp::Some(__dp_quick) = #arithmetic.quick::<#upper>(&(#limit)) else { break '__dp_quick };
            #tried
        } __dp::live::rarely();))
    }
}

//! Rules that leave a trail: the reads and picks that flow into their value, through variables too.

use super::exact::Clauses;
use super::lower::{Exit, Lower, Special};
use super::names::{list_entry, numbered, of_table};
use super::solutions::Terms;
use super::{Emitter, inlined};
use crate::analyse::flow::bound_by;
use crate::ir::*;
use crate::plan::{Schedule, Strategy};
use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use syn::spanned::Spanned;

/// Moves the trail of a value into the variables that are bound to it.
pub struct Binds<'a> {
    lower: Lower<'a>,
    carriers: Vec<BindingId>,
}

impl<'a> Binds<'a> {
    /// Comes before the value.
    pub fn mark(&self) -> Option<TokenStream> {
        let elements = self.carriers.iter().filter_map(|&binding| self.element_trail(binding));
        (!self.carriers.is_empty()).then(|| {
            code! {
                let __dp_mark = __dp_trail.mark();
                #(let mut #elements = __dp_trail.since(__dp_mark);)*
            }
        })
    }

    /// The value. It stays a place, since a pattern may borrow from it.
    pub fn source(&self, value: &'a Node) -> TokenStream {
        match &value.kind {
            _ if self.carriers.is_empty() => self.lower.aside().place(value),
            Kind::Host(Host { form: Form::Aggregate, template, holes }) => {
                fill_holes(template.clone(), &|position| self.element(position, &holes[position]))
            }
            _ => self.lower.value(value),
        }
    }

    /// One element of the value, whose trail also goes to the variables that take only it.
    fn element(&self, position: usize, node: &'a Node) -> TokenStream {
        let takers = self.carriers.iter().filter(|&&binding| self.lower.function()[binding].element == Some(position));
        let (trails, value) = (takers.filter_map(|&binding| self.element_trail(binding)), self.lower.value(node));
        code!(match (__dp_trail.mark(), #value) {
            (__dp_start, __dp_element) => {
                let __dp_flow = __dp_trail.since(__dp_start);
                __dp_trail.follow(&__dp_flow);
                #(#trails = __dp::Clone::clone(&__dp_flow);)*
                __dp_element
            }
        })
    }

    fn element_trail(&self, binding: BindingId) -> Option<Ident> {
        self.lower.function()[binding].element.map(|_| numbered("element", binding.0))
    }

    /// Comes where the pattern has not matched, so that the value flows nowhere.
    pub fn forget(&self) -> Option<TokenStream> {
        (!self.carriers.is_empty()).then(|| code!(__dp_trail.since(__dp_mark);))
    }

    /// Comes where the variables are in scope.
    pub fn take(&self) -> Option<TokenStream> {
        let taken = self.carriers.iter().map(|&binding| {
            let (flow, trail) = (numbered("flow", binding.0), self.element_trail(binding));
            match trail {
                Some(element) => code!(let mut #flow = __dp::Clone::clone(&#element);),
                None if self.carriers.last() == Some(&binding) => code!(let mut #flow = __dp_flow;),
                None => code!(let mut #flow = __dp::Clone::clone(&__dp_flow);),
            }
        });
        (!self.carriers.is_empty()).then(|| code!(let __dp_flow = __dp_trail.since(__dp_mark); #(#taken)*))
    }
}

impl<'a> Lower<'a> {
    pub fn binding(self, bindings: &[BindingId]) -> Binds<'a> {
        let carriers =
            bindings.iter().copied().filter(|&binding| self.trail.is_some() && self.function()[binding].carries);
        Binds { lower: self, carriers: carriers.collect() }
    }

    /// Whether `__dp_trail` is one link of a chain. A cyclic fill leaves trails of its own, which are special.
    pub fn is_on_chain(self) -> bool {
        self.special.is_none() && self.trail.is_some_and(|way| self.emitter.plan.ways.chains.contains_key(&way))
    }

    pub fn read_with_trail(self, table: TableId, subscripts: TokenStream, span: Span) -> TokenStream {
        let [visit, read, reach] = ["visit", "read", "reach"].map(|role| of_table(role, table));
        if self.is_on_chain() {
            let (number, reached) = (table.0, self.attempt(code!(#reach(__dp_at, __dp_is_quick)), span));
            return code!(span => ({ let __dp_at = #subscripts; __dp_trail.read(#number, __dp_at, #reached) }));
        }
        let [visit, value] =
            [code!(#visit(&__dp_at)), code!(#read(__dp_at))].map(|outcome| self.attempt(outcome, span));
        code!(span => ({ let __dp_at = #subscripts; __dp_trail.read(#visit); #value }))
    }

    /// The `code` of an operator that a jump may leave half done. Its steps count only once it has its value.
    pub fn tentatively(self, node: &Node, code: TokenStream) -> TokenStream {
        let is_operator = match &node.kind {
            Kind::If { .. } | Kind::Match { .. } | Kind::Block { .. } | Kind::For { .. } => false,
            Kind::Offer(_) | Kind::Candidates(_) | Kind::Admit { .. } | Kind::Read(_) => false,
            Kind::Host(host) => {
                !matches!(host.form, Form::Control | Form::Diverges | Form::Reference) && !node.is_place()
            }
            _ => true,
        };
        let jumps = if is_operator && self.trail.is_some() { node.jumps_out() } else { Vec::new() };
        if jumps.is_empty() || jumps.iter().any(|jump| !jump.children().is_empty()) {
            return code;
        }
        code!(({
            let __dp_mark = __dp_trail.mark();
            let __dp_own = &mut __dp_trail.since(__dp_mark);
            let __dp_value = { let __dp_trail = &mut *__dp_own; #code };
            __dp_trail.follow(__dp_own);
            __dp_value
        }))
    }

    /// Variables must stay places, so their trails are added around the whole piece of plain Rust that uses them.
    pub fn value_with_trail(self, node: &'a Node) -> TokenStream {
        match &node.kind {
            Kind::Host(host) if host.only_observes() => return self.aside().place(node),
            Kind::Host(host) if host.is_while() => return self.while_with_trail(host),
            _ => {}
        }
        if let Some(code) = self.assignment_with_trail(node).or_else(|| self.winning_round(node)) {
            return code;
        }
        let (mut before, mut after, mut passed_read) = (Vec::new(), Vec::new(), false);
        self.find_carriers(node, &mut |carrier| match carrier {
            Some(binding) => if passed_read { &mut after } else { &mut before }.push(numbered("flow", binding.0)),
            None => passed_read = true,
        });
        let value = self.place(node);
        match (before.is_empty(), after.is_empty()) {
            (true, true) => value,
            (_, true) => code!(({ #(__dp_trail.follow(&#before);)* #value })),
            _ => code!(({
                #(__dp_trail.follow(&#before);)*
                let __dp_value = #value;
                #(__dp_trail.follow(&#after);)*
                __dp_value
            })),
        }
    }

    /// A `for` of a `min` or `max` whose rounds may run twice: all without a trail, and then the winner with one.
    fn winning_round(self, node: &'a Node) -> Option<TokenStream> {
        let (Kind::For { pattern, items, body, .. }, Reducer::Extreme(_)) = (&node.kind, self.reducer?.reducer) else {
            return None;
        };
        // A trace shows each candidate once.
        self.trail.filter(|way| !way.is_exhaustive() && self.special.is_none() && !self.is_on_chain())?;
        let Schedule::Tabulated(tabulation) = &self.emitter.plan.group_of(self.table?)?.schedule else { return None };
        let function = self.function();
        tabulation.strategies.of(pattern).iter().find(|strategy| matches!(strategy, Strategy::Partitioned(_)))?;
        (function[self.table?].holds_primitives()
            && function.is_transparent(body)
            && !function[pattern.name()?].carries)
            .then_some(())?;
        let (pattern, items, silent, round) =
            (&pattern.syntax, self.aside().value(items), self.aside().round(body), self.round(body));
        let silently = self.counted(body, |count| {
            code!(for #pattern in __dp::Clone::clone(&__dp_items) { #count #silent; __dp_leader.note(__dp_total.finish()); })
        });
        let again = self.counted(body, |count| code!(for #pattern in __dp_leader.among(__dp_items) { #count #round }));
        Some(code!(node.location.start => {
            let (__dp_items, mut __dp_leader) = (#items, __dp::Leader::new(__dp_total.finish()));
            {
                let mut __dp_total = __dp_total;
                #silently
            }
            #again
        }))
    }

    /// Finds, in written order, the variables that carry a trail and (as `None`) the parts that leave their own.
    fn find_carriers(self, node: &Node, found: &mut dyn FnMut(Option<BindingId>)) {
        let parts = match &node.kind {
            Kind::Variable(binding, _) if self.function()[*binding].carries => return found(Some(*binding)),
            Kind::Host(Host { form: Form::Closure, .. }) => return self.find_captured(node, found),
            Kind::Host(Host { form: Form::Control, .. }) => Vec::new(),
            Kind::Host(Host { form: Form::Index, holes, .. }) => vec![&holes[0]],
            Kind::Host(_) | Kind::Compare { .. } => node.children(),
            Kind::Reduce(Reduce { arithmetic: Arithmetic::Rust, .. }) => node.offers(),
            Kind::Variable(..) | Kind::Integer { .. } | Kind::Bool(_) => Vec::new(),
            _ => return found(None),
        };
        parts.into_iter().for_each(|part| self.find_carriers(part, found));
    }

    fn find_captured(self, closure: &Node, found: &mut dyn FnMut(Option<BindingId>)) {
        let own: Vec<BindingId> = closure.descendants().flat_map(Node::bindings).collect();
        let captured =
            closure.variables().filter(|binding| self.function()[*binding].carries && !own.contains(binding));
        captured.for_each(|binding| found(Some(binding)));
    }

    fn assignment_with_trail(self, node: &'a Node) -> Option<TokenStream> {
        let (place, keeps_old) = match &node.kind {
            Kind::Compound { place, .. } => (&**place, true),
            Kind::Host(Host { form: Form::Assign, holes, template }) => {
                (&holes[0], holes[0].form().is_some() || template.clone().into_iter().count() > 3)
            }
            _ => return None,
        };
        let binding = place.variables().next().filter(|&binding| self.function()[binding].carries)?;
        let assignment = match &node.kind {
            Kind::Host(host) => fill_holes(host.template.clone(), &|hole| match hole {
                0 => self.aside().place(place),
                _ => self.value(&host.holes[hole]),
            }),
            _ => self.place(node),
        };
        let flow = numbered("flow", binding.0);
        let old = keeps_old.then(|| code!(__dp_trail.follow(&#flow);));
        Some(code!({ let __dp_mark = __dp_trail.mark(); #old #assignment; #flow = __dp_trail.since(__dp_mark); }))
    }

    pub fn branch_with_trail(
        self,
        condition: &'a Node,
        then: &TokenStream,
        otherwise: Option<TokenStream>,
    ) -> TokenStream {
        let bindings: Vec<BindingId> = bound_by(condition).into_iter().flat_map(Node::bindings).collect();
        let binds = self.binding(&bindings);
        let (mark, take, condition) = (binds.mark(), binds.take(), self.condition(condition));
        code!({ #mark if #condition { #take #then } else { #take #otherwise } })
    }

    /// As a `loop` around an `if`, whose condition leaves no trail.
    fn while_with_trail(self, host: &'a Host) -> TokenStream {
        let is_keyword = |token: &TokenTree| matches!(token, TokenTree::Ident(word) if word == "while");
        let label = host.template.clone().into_iter().take_while(|token| !is_keyword(token));
        let round = self.branch_with_trail(&host.holes[0], &self.value(&host.holes[1]), Some(code!(break;)));
        code!(#(#label)* loop { #round })
    }

    /// A condition, in which only the values of its `let` tests leave a trail.
    pub fn condition(self, node: &'a Node) -> TokenStream {
        match &node.kind {
            Kind::Host(Host { form: Form::And, template, holes }) if !node.grouped => {
                fill_holes(template.clone(), &|hole| self.condition(&holes[hole]))
            }
            Kind::Host(Host { form: Form::Let(bindings), template, holes }) => {
                fill_holes(template.clone(), &|hole| self.binding(bindings).source(&holes[hole]))
            }
            _ => self.aside().value(node),
        }
    }
}

impl Emitter<'_> {
    /// For each table of a system that a way passes through, its rules once more, leaving a trail.
    pub fn retracers(self, tables: &[TableId], has_stores: bool) -> TokenStream {
        let ways = &self.plan.ways;
        let passed = || tables.iter().copied().filter(|&table| ways.is_retraced(table));
        let is_numbered = |&table: &TableId| ways.trails(table).any(|way| !ways.chains.contains_key(&way));
        let visitors = passed().filter(is_numbered).map(|table| {
            let (keys, visit, locate) = (of_table("keys", table), of_table("visit", table), of_table("locate", table));
            let (subscripts, key, number, inlined) = (self.subscripts_type(table), self.key_type(table), table.0, inlined());
            code! {
                let #keys = &__dp::Keys::<#key>::new(#number);
                let #visit = __dp::function_of_reference::<#subscripts, _, _>(#inlined |__dp_at| #keys.visit(__dp_call, #locate(__dp_at)?));
            }
        });
        let retracers =
            passed().flat_map(|table| ways.trails(table).map(move |way| (table, way))).map(|(table, way)| {
                let (name, key, cell) = (retracer(way, table), self.key_type(table), &self.function[table].cell);
                let label = if way.has_labels() { code!(_) } else { code!(()) };
                let lower = Lower { trail: Some(way), ..Lower::new(self, Exit::Return) };
                let retraced = |lower: Lower| {
                    let terms = way.is_exhaustive().then(|| Terms::of(lower.emitter, table));
                    Lower { special: terms.as_ref().map(|terms| terms as &dyn Special), ..lower }.cell(table)
                };
                let exact = self.exactly(table, Clauses::OfCells, |exact| retraced(lower.exact(exact)));
                let body = lower.or_exactly(table, Clauses::OfCells, retraced(lower), exact);
                let (body, infinite) = (self.leaving_cycles(table, body), self.function[table].has_infinities);
                if let Some(dimensions) = ways.chains.get(&way) {
                    let (retracer, inlined) =
                        (code!(__dp::retrace_link::<#key, #cell, #label, #dimensions, _>), inlined());
                    return code!(let #name = #retracer(#inlined |__dp_trail, __dp_key, __dp_is_quick| { #body }););
                }
                let span = cell.span();
                let retracer = match way.is_exhaustive() {
                    true => code!(span => __dp::retrace_all::<#key, #cell, #label, _>),
                    false => code!(__dp::retrace::<#key, #cell, #label, _>),
                };
                let infinite = way.is_exhaustive().then(|| code!(#infinite,));
                code!(let #name = #retracer(#infinite |__dp_trail, __dp_key| { #body });)
            });
        let is_chained = |&table: &TableId| ways.trails(table).any(|way| ways.chains.contains_key(&way));
        let reachers = passed().filter(is_chained).map(|table| self.reacher(table, has_stores));
        code!(#(#visitors)* #(#reachers)* #(#retracers)*)
    }

    /// The closure through which a chain reads a cell, and learns whether it is in range. A quick read declines unless the
    /// store holds every cell and no fault, so that it calls nothing.
    fn reacher(self, table: TableId, has_stores: bool) -> TokenStream {
        let [reach, locate, read, sentinel] = ["reach", "locate", "read", "sentinel"].map(|role| of_table(role, table));
        let whole = self.plan.group_of(table).filter(|_| has_stores).and_then(|group| {
            let (stores, entry) = (of_table("stores", group.tables[0]), list_entry(group.position(table)?));
            match group.tabulation()?.replay {
                Some(_) => {
                    Some(code!(#stores.as_ref().ok().and_then(|__dp_stores| __dp_stores #entry.without_faults().ok())))
                }
                None => group.stores_whole(table).then(|| code!(#stores #entry.without_faults().ok())),
            }
        });
        let is_in_range = code!(#locate(&__dp_at)?.is_some());
        let is_beside = if self.plan.bands.contains_key(&table) { is_in_range.clone() } else { code!(false) };
        let quickly = whole.as_ref().map(|_| {
            code!(if __dp_is_quick {
                return __dp::Ok(match __dp_whole.ok_or(__dp::Stop::Declined)?.cell(&__dp_at, true) {
                    __dp::Some(__dp_cell) => (true, __dp_cell?),
                    __dp::None => (#is_beside, #sentinel(__dp_at)?),
                });
            })
        });
        let (whole, subscripts, inlined) = (whole.into_iter(), self.subscripts_type(table), inlined());
        code! {
            #(let __dp_whole = #whole;)*
            let #reach = __dp::marked(#inlined move |__dp_at: #subscripts, __dp_is_quick: __dp::bool| {
                #quickly
                __dp::Outcome::Ok((#is_in_range, #read(__dp_at)?))
            });
        }
    }
}

pub fn retracer(way: Way, table: TableId) -> Ident {
    of_table(way.trail().method(), table)
}

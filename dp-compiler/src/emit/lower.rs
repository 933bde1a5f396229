//! The one place where an expression becomes Rust, whoever runs it. [`Lower`] says how it reads a cell, where a fault
//! goes, and whether it leaves a trail.

use super::Emitter;
use super::names::{list_entry, located, of_table};
use crate::control::located_stop;
use crate::diagnostics::Location;
use crate::ir::*;
use crate::plan::{Group, OrderCheck, Tabulation};
use proc_macro2::{Span, TokenStream};
use quote::ToTokens;
use syn::ReturnType;

/// Where a fault goes.
#[derive(Clone, Copy)]
pub enum Exit<'a> {
    /// Out of the generated closure, as its `Err`.
    Return,
    /// Into `__dp_deferred`, because a closure of the user's is in the way.
    Defer,
    /// Into a panic that names this place.
    Panic(&'a str),
    /// Out of the `try fn`, as an error that names this place.
    ReturnError(&'a str),
}

/// How the tables that are being computed are read. Any other table is finished.
#[derive(Clone, Copy)]
pub enum Access<'a> {
    Finished,
    Tabulated(&'a Group, &'a Tabulation),
    Memoised(&'a Group),
}

#[derive(Clone, Copy)]
pub struct Lower<'a> {
    pub(super) emitter: Emitter<'a>,
    pub exit: Exit<'a>,
    pub access: Access<'a>,
    /// The table whose declarations these are.
    pub table: Option<TableId>,
    /// Whether a fault may be waiting in `__dp_deferred`.
    pub defers: bool,
    /// What to leave in `__dp_trail`, where the value flows into the result.
    pub trail: Option<Way>,
    /// The reducer that takes the next candidate.
    pub reducer: Option<&'a Reduce>,
    pub special: Option<&'a dyn Special>,
    /// Whether this copy of a rule lacks some uses of its variables, which must not then look unused.
    pub is_partial: bool,
    /// The innermost node that is being lowered.
    pub site: Option<&'a Node>,
    /// The range of the innermost `for`.
    pub range: Option<&'a Node>,
}

/// Lowers some nodes in its own way, such as reads whose values a kernel already holds.
pub trait Special {
    /// `None` leaves the node to [`Lower::ordinary`].
    fn lower<'a>(&self, lower: Lower<'a>, node: &'a Node) -> Option<TokenStream>;

    /// Sees the subscripts of a read or a path, as one value, on their way to the table.
    fn subscripts(&self, _lower: Lower, _table: TableId, subscripts: TokenStream) -> TokenStream {
        subscripts
    }
}

impl<'a> Lower<'a> {
    pub(super) fn new(emitter: Emitter<'a>, exit: Exit<'a>) -> Self {
        Self {
            emitter,
            exit,
            access: Access::Finished,
            table: None,
            defers: false,
            trail: None,
            reducer: None,
            special: None,
            is_partial: false,
            site: None,
            range: None,
        }
    }

    pub fn function(self) -> &'a Function {
        self.emitter.function
    }

    /// For a condition, a subscript or a label.
    pub fn aside(self) -> Self {
        Self { trail: None, ..self }
    }

    /// An expression that is used by value.
    pub fn value(self, node: &'a Node) -> TokenStream {
        match self.trail {
            Some(_) => self.tentatively(node, self.winner_alone(node).unwrap_or_else(|| self.value_with_trail(node))),
            None => self.place(node),
        }
    }

    /// An expression that the Rust around it may use as a place.
    pub fn place(self, node: &'a Node) -> TokenStream {
        let lower = Self { site: Some(node), range: node.range_of_rounds().or(self.range), ..self };
        lower.special.and_then(|special| special.lower(lower, node)).unwrap_or_else(|| lower.ordinary(node))
    }

    /// The node itself as it is always lowered. Its children may still be special.
    pub fn ordinary(self, node: &'a Node) -> TokenStream {
        let span = node.location.start;
        let tokens = match &node.kind {
            // A plan may have decided both sides of an `||`, which is not the user's to be warned about.
            Kind::Bool(true) => code!(span => true),
            Kind::Bool(false) => code!(span => false),
            Kind::Variable(_, name) => name.to_token_stream(),
            Kind::Host(host) if self.range.is_some_and(|range| std::ptr::eq(range, node)) => {
                self.range(node, self.host(host))
            }
            Kind::Host(host) => self.lookup(host).unwrap_or_else(|| self.host(host)),
            Kind::Read(read) => self.read(read, span),
            Kind::Query { table, query, subscripts } => {
                self.finding(*table, *query, span).unwrap_or_else(|| self.query(*table, *query, subscripts, span))
            }
            Kind::Integer { .. } | Kind::Infinity { .. } | Kind::Admit { .. } | Kind::Shift { .. } => {
                self.operand(node)
            }
            Kind::Negate { .. } | Kind::Binary { .. } | Kind::Compound { .. } | Kind::Compare { .. } => {
                self.operator(node)
            }
            Kind::Reduce(reduce) => self.reduce(reduce, span),
            Kind::Offer(candidate) => self.offer(candidate),
            Kind::Candidates(candidates) => self.candidates(candidates),
            Kind::Clamp { side, bound, value } => self.clamp(*side, bound, value, span),
            Kind::Pick { label, value } => self.pick(label, value),
            Kind::If { condition, then, otherwise } => self.branch(condition, then, otherwise.as_deref(), span),
            Kind::Match { scrutinee, arms } => self.choice(scrutinee, arms, span),
            Kind::Block { statements, tail } => self.block(statements, tail.as_deref(), span),
            Kind::For { label, pattern, items, body } => self.repeat(label.as_ref(), pattern, items, body, span),
            Kind::Decline => self.attempt(code!(span => __dp::Err(__dp::Stop::Declined)), span),
            Kind::Planned(planned) => self.planned(planned, span),
        };
        if matches!(node.kind, Kind::Read(_) | Kind::Query { .. })
            && matches!(self.exit, Exit::Panic(_) | Exit::ReturnError(_))
        {
            return spanning(&tokens, node.location);
        }
        if node.grouped { code!(span => (#tokens)) } else { tokens }
    }

    /// The value of an `Outcome`.
    pub fn attempt(self, outcome: TokenStream, span: Span) -> TokenStream {
        let failure = match self.exit {
            Exit::Return => {
                let stop = self.site.filter(|_| self.emitter.is_exact()).map_or(code!(__dp_stop), located_stop);
                code!(return __dp::Err(#stop))
            }
            Exit::Panic(place) => code!(span => __dp_call.panic(__dp_stop, #place)),
            Exit::ReturnError(place) => {
                // With one span for all, rustc reports an unsuitable return type once.
                let span = match &self.function().header.signature.output {
                    ReturnType::Type(_, result) => Location::of(result).start,
                    ReturnType::Default => self.function().header.signature.ident.span(),
                };
                code!(span => return __dp::Err(__dp::From::from(__dp_call.error(__dp_stop, #place))))
            }
            Exit::Defer => {
                return code!(span => (match #outcome {
                    __dp_outcome => match (__dp::Probe::of_outcome(&__dp_outcome), __dp_outcome) {
                        (_, __dp::Ok(__dp_value)) => __dp_value,
                        (__dp_type, __dp::Err(__dp_stop)) => __dp_deferred.keep(__dp_call, __dp_stop, __dp_type.stand_in()),
                    }
                }));
            }
        };
        if self.function().tables.iter().any(|table| table.class == CellClass::Unknown) {
            // The type of `big * 2` is open until the literal has one. Beside an arm that diverges it would become `!`.
            return code!(span => (match #outcome {
                __dp_outcome => {
                    let __dp_value;
                    match __dp_outcome { __dp::Ok(__dp_ok) => __dp_value = __dp_ok, __dp::Err(__dp_stop) => #failure }
                    __dp_value
                }
            }));
        }
        code!(span => (match #outcome { __dp::Ok(__dp_value) => __dp_value, __dp::Err(__dp_stop) => #failure }))
    }

    /// Reports a deferred fault, before a stand-in value can have any effect.
    pub fn check_deferred(self) -> Option<TokenStream> {
        let check = self.defers.then(|| self.attempt(code!(__dp_deferred.check()), Span::call_site()))?;
        Some(code!(#check;))
    }

    fn host(self, host: &'a Host) -> TokenStream {
        let inner = match (&host.form, self.exit) {
            (Form::Closure, Exit::Return) => Self { exit: Exit::Defer, ..self.aside() },
            (Form::Closure, Exit::ReturnError(place)) => Self { exit: Exit::Panic(place), ..self },
            _ => self,
        };
        fill_holes(host.template.clone(), &|hole| match host.form {
            Form::Index if hole == 1 => inner.aside().place(&host.holes[hole]),
            _ => inner.place(&host.holes[hole]),
        })
    }

    /// The subscripts of a read, as one value.
    pub fn subscripts(self, table: TableId, subscripts: &'a [Node]) -> TokenStream {
        let dimensions = self.function()[table].dimensions.iter();
        let each = dimensions.zip(subscripts).map(|(dimension, node)| self.subscript(dimension, node));
        let all = self.emitter.subscripts(table, each);
        self.special.iter().fold(all, |all, special| special.subscripts(self, table, all))
    }

    pub fn subscript(self, dimension: &Dimension, node: &'a Node) -> TokenStream {
        let (value, span, key) = (self.aside().value(node), node.location.start, &dimension.index_type);
        match (&dimension.extent, &node.kind) {
            (Extent::Range(_), _) => value,
            (Extent::Bool, _) => code!(span => <__dp::bool as __dp::Coordinate>::coordinate(#value)),
            _ if node.is_place() => {
                code!(span => __dp::Probe::<#key>::NEW.key(__dp::Clone::clone(&#value)))
            }
            (_, Kind::Host(Host { form: Form::Call | Form::Method(_), .. })) => {
                code!(span => __dp::Probe::<#key>::NEW.key(__dp::Probe::<#key>::NEW.hint(#value).pinned()))
            }
            _ => code!(span => __dp::Probe::<#key>::NEW.key(#value)),
        }
    }

    pub fn read(self, read: &'a Read, span: Span) -> TokenStream {
        let (table, subscripts) = (read.table, self.subscripts(read.table, &read.subscripts));
        let finished = located(of_table("read", table), span);
        let own = match self.access {
            Access::Memoised(group) => group.position(table).map(|_| {
                let demand = of_table("demand", table);
                code!(span => #demand(__dp_memo, __dp_rules, __dp_at))
            }),
            Access::Tabulated(group, tabulation) => group.position(table).map(|position| {
                let (store, sentinel) = (list_entry(position), of_table("sentinel", table));
                match tabulation.checks.get(&read.id).map(order_of_read) {
                    Some(when) => {
                        code!(span => __dp_stores #store.read_if_filled(__dp_careful, &__dp_at, &#sentinel, #when))
                    }
                    None => code!(span => __dp_stores #store.read(__dp_careful, &__dp_at, &#sentinel)),
                }
            }),
            Access::Finished => None,
        };
        match (own, self.trail) {
            (Some(own), _) => {
                let (check, value) = (self.check_deferred(), self.attempt(own, span));
                code!(span => ({ let __dp_at = #subscripts; #check #value }))
            }
            (None, Some(way)) if self.emitter.plan.ways.passes(way, table) => {
                self.read_with_trail(table, subscripts, span)
            }
            (None, _) => self.attempt(code!(span => #finished(#subscripts)), span),
        }
    }
}

/// Where the cell at `__dp_at` comes in the fill, compared with that at `__dp_here`.
pub fn order_of_read(check: &OrderCheck) -> TokenStream {
    let ((earlier, later), tie) = (ordered_places(check), check.tie as i8);
    code!(__dp::Ord::cmp(&(#(#earlier,)* #tie), &(#(#later,)* 0)))
}

/// The coordinates of those two cells, each pair in the order that they must have if the read one comes first.
pub fn ordered_places(check: &OrderCheck) -> (Vec<TokenStream>, Vec<TokenStream>) {
    let places = check.loops.iter().map(|&(reader, target, direction)| {
        let (read, here) = (code!(__dp_at[#target]), code!(__dp_here[#reader]));
        if direction == Direction::Up { (read, here) } else { (here, read) }
    });
    places.unzip()
}

/// The same value, covering all of `location`, so that rustc suggests `t[n].into()` and not `t.into()[n]`.
pub fn spanning(value: &TokenStream, location: Location) -> TokenStream {
    let (tuple, field) = (code!(location.start => (#value,)), code!(location.end => .0));
    code!(#tuple #field)
}

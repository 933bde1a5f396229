//! The ranges of a table's indices: as loops, as tests, and as places in an array.

use super::exact::Exact;
use super::*;

/// A range that starts at no more than this is stored from 0, so that its subscripts need no offset.
const MOST_UNUSED_CELLS: i128 = 16;

/// The values from `first` up to and without `end`.
#[derive(Clone, PartialEq)]
pub struct Run {
    pub first: Exact,
    pub end: Exact,
    /// Whether it was written with `..=`.
    pub inclusive: bool,
}

impl Run {
    pub fn union(self, other: Self) -> Self {
        let (first, end) =
            (self.first.extreme(Extreme::Least, other.first), self.end.extreme(Extreme::Greatest, other.end));
        Self { first, end, inclusive: self.inclusive && other.inclusive }
    }

    pub fn covers_exactly(&self, other: &Self) -> bool {
        self.first == other.first && self.end == other.end
    }

    /// An iterator over its values.
    pub fn items(&self, int: Int) -> TokenStream {
        let last = self.end.clone().minus(1);
        let fits = |end: &Exact| end.is_plainly(int) || (int.bits() >= 64 && (int.is_signed() || end.is_natural()));
        let in_type = |end: &Exact| if int.is_signed() { end.to(int) } else { end.floored(int) };
        // Two bare literals would make the index an `i32`.
        let is_open = self.first.as_constant().is_some() && self.end.as_constant().is_some();
        let first = if is_open && self.first.is_plainly(int) { self.first.typed_in(int) } else { in_type(&self.first) };
        sealed(if fits(&last) && (self.inclusive || (int.bits() < 64 && !fits(&self.end))) {
            let last = last.to(int);
            quote!(#first..=#last)
        } else if int.bits() >= 64 || self.end.is_plainly(int) {
            let end = in_type(&self.end);
            quote!(#first..#end)
        } else {
            let (first, end) = (self.first.typed_in(Int::I64), self.end.to(Int::I64));
            quote!((#first..#end).map(|index| index as #int))
        })
    }
}

impl Teacher<'_> {
    /// The integer type of a ranged index.
    pub(super) fn index_int(&self, dimension: &Dimension) -> Int {
        self.types.index(dimension).int().unwrap_or_else(|| {
            self.decline(format!("the file does not show which integer type `{}` has", dimension.name));
            Int::USIZE
        })
    }

    /// The dimensions of a table, where a band has taken the place of one.
    pub(super) fn declared(&self, id: TableId) -> impl Iterator<Item = &Dimension> {
        let band = self.plan.bands.get(&id).map(|band| &band.declared);
        self.function[id].dimensions.iter().map(move |own| band.filter(|it| it.binding == own.binding).unwrap_or(own))
    }

    /// An index by its own name, with the type that it has here.
    pub(super) fn own_index(&self, dimension: &Dimension) -> Node {
        Node::new(Kind::Variable(dimension.binding, dimension.name.clone()), dimension.name.span().into())
    }

    pub(super) fn run(&self, range: &Range) -> Run {
        let end = self.exact(&range.end).plus(i128::from(range.inclusive));
        Run { first: self.exact(&range.first), end, inclusive: range.inclusive }
    }

    /// An iterator over the values of a dense index.
    pub(super) fn values_of(&self, dimension: &Dimension) -> TokenStream {
        dimension
            .range()
            .map_or_else(|| quote!([false, true]), |range| self.run(range).items(self.index_int(dimension)))
    }

    /// Whether an array holds a dimension from index 0, whatever its first index. That must not depend on who reads it.
    pub(super) fn is_stored_from_zero(&self, range: &Range) -> bool {
        let is_natural = |part: &Node| match part.kind {
            Kind::Integer { value, .. } => value >= 0,
            Kind::Binary { operator, .. } => operator != Operator::Subtract,
            Kind::Admit { .. } => true,
            _ => self.function.dimension_of(part).is_some_and(|index| self.types.index(index).is_natural()),
        };
        match range.first.descendants().any(|part| self.function.dimension_of(part).is_some()) {
            true => range.first.descendants().all(is_natural),
            false => {
                self.exact(&range.first).as_constant().is_some_and(|first| (0..=MOST_UNUSED_CELLS).contains(&first))
            }
        }
    }

    /// The indices that an array holds in one dimension, padding included.
    pub(super) fn padded_run(&self, id: TableId, position: usize) -> Option<Run> {
        let (run, [before, after]) =
            (self.run(self.function[id].dimensions[position].range()?), self.padding(id, position));
        Some(Run { first: run.first.minus(before), end: run.end.plus(after), inclusive: run.inclusive || after > 0 })
    }

    /// The index that an array holds first.
    pub(super) fn origin(&self, id: TableId, position: usize) -> Exact {
        let (Some(range), Some(run)) = (self.function[id].dimensions[position].range(), self.padded_run(id, position))
        else {
            return 0.into();
        };
        let is_negative = run.first.as_constant().is_some_and(|first| first < 0);
        if self.is_stored_from_zero(range) && !is_negative { 0.into() } else { run.first }
    }

    /// How many cells an array holds in one dimension.
    pub(super) fn length(&self, id: TableId, position: usize) -> TokenStream {
        let length = |run: Run| run.end.minus(self.origin(id, position)).floored(Int::USIZE);
        self.planes(id, position).or_else(|| self.padded_run(id, position).map(length)).unwrap_or_else(|| quote!(2))
    }

    /// Gives a name to each bound that is costly, or that would mean something else where the table is read.
    pub(super) fn pin_bounds(&self, id: TableId) -> TokenStream {
        let dimensions = self.function[id].dimensions.iter().chain(self.plan.bands.get(&id).map(|band| &band.declared));
        let ranges = dimensions.filter_map(|index| Some((&index.name, index.range()?)));
        let pin_both = |(index, range): (&syn::Ident, &Range)| {
            let end = if range.inclusive { "last" } else { "end" };
            [self.pin(&range.first, &format!("{index}_first")), self.pin(&range.end, &format!("{index}_{end}"))]
        };
        ranges.flat_map(pin_both).collect()
    }

    /// Pins a bound, or those parts of it that use no index.
    fn pin(&self, bound: &Node, name: &str) -> TokenStream {
        let uses_index = bound.variables().any(|binding| matches!(self.function[binding].role, Role::Index { .. }));
        // What the answer never names cannot change once its table stands.
        let is_named = |binding: BindingId| self.function.answer_nodes().any(|node| node.mentions(binding));
        let changes = |it: BindingId| self.may_change(it) && (self.is_rebound(it) || is_named(it));
        match (&bound.kind, bound.variables().any(changes)) {
            (Kind::Offer(part), _) => self.pin(part, name),
            (_, false) if uses_index || !bound.descendants().any(is_costly) => TokenStream::new(),
            _ if !uses_index => {
                let (value, name) = (self.exact(bound), self.reserve(name));
                let (int, written) = (value.own_type(), value.to(value.own_type()));
                self.pinned.borrow_mut().push((bound, Exact::operand(quote!(#name), int)));
                self.variables.borrow_mut().push((name.clone(), quote!(#int)));
                self.optional(&name, quote!(let #name: #int = #written;))
            }
            (Kind::Binary { .. } | Kind::Negate { .. } | Kind::Clamp { .. } | Kind::Reduce(_), _) => {
                bound.children().into_iter().map(|part| self.pin(part, &format!("{name}_part"))).collect()
            }
            _ => bound
                .descendants()
                .filter_map(|part| Some(self.kept(part, part.variable().filter(|&it| changes(it))?)))
                .collect(),
        }
    }

    /// Gives a variable another name, for one `place` in a range that each read works out again.
    fn kept(&self, place: &Node, variable: BindingId) -> TokenStream {
        let (name, ty) = (&self.function[variable].name, self.types.variable(variable));
        let (alias, spelling) = (self.reserve(&name.to_string()), ty.spelling().filter(|_| ty.is_copy()));
        let (lend, code) =
            if ty.is_copy() { (None, quote!(#alias)) } else { (Some(quote!(&)), sealed(quote!(*#alias))) };
        self.variables.borrow_mut().push((alias.clone(), spelling.map_or(quote!(_), ToTokens::into_token_stream)));
        self.hoisted.borrow_mut().push((place, code));
        self.optional(&alias, quote!(let #alias = #lend #name;))
    }

    pub(super) fn may_change(&self, id: BindingId) -> bool {
        let binding = &self.function[id];
        let is_lent = matches!(&binding.annotation, Some(syn::Type::Reference(lent)) if lent.mutability.is_some());
        binding.role == Role::Outer && (binding.mutable || is_lent || self.is_rebound(id))
    }

    pub(super) fn is_rebound(&self, id: BindingId) -> bool {
        self.function.bindings[id.0 + 1..].iter().any(|later| later.name == self.function[id].name)
    }
}

pub fn is_costly(node: &Node) -> bool {
    match &node.kind {
        Kind::Host(Host { form: Form::Method(name), .. }) => name != "len",
        Kind::Host(Host { form: Form::Call | Form::Macro, .. }) | Kind::Read(_) | Kind::Query { .. } => true,
        kind => matches!(kind, Kind::For { .. }),
    }
}

//! A separated `for`, by the structure that a textbook has for it: prefix sums, a monotonic queue, or a segment tree
//! of totals, of sorted keys or of hulls.

use super::speedup::Store;
use super::*;
use crate::plan::separated::{Case, Factor, Guard, Polynomial, Separated, Separation, Side, Varies};
use crate::study::helpers::Helper;

/// Takes in the total of some candidates, which is an `i128`.
pub type Offer<'o> = &'o dyn Fn(TokenStream) -> TokenStream;

#[derive(Clone, Copy)]
struct Asking<'t, 'a> {
    teacher: &'t Teacher<'a>,
    separated: &'t Separated,
    repeat: &'t Node,
    /// The range that is asked about.
    rounds: &'t Ident,
    /// What a round is more than its place, if the two differ.
    origin: Option<&'t Ident>,
}

/// The step of a position, unless that is 1 or -1. Each residue of the step then has its own terms.
fn stride(separated: &Separated) -> Option<&Separation> {
    let strides = |position: &&Separation| position.products[0][1].as_constant().is_none_or(|step| step.abs() != 1);
    separated.position.as_ref().filter(strides)
}

/// Whether an end of a range only ever moves along with the cell.
fn slides(end: &Node, asked: &[BindingId]) -> bool {
    let is_fixed = |node: &Node| node.variables().all(|used| !asked.contains(&used));
    match (&end.kind, &end.children()[..]) {
        _ if is_fixed(end) || end.variable() == asked.last().copied() => true,
        (Kind::Binary { operator: Operator::Subtract | Operator::Divide, .. }, [left, right]) => {
            slides(left, asked) && is_fixed(right)
        }
        (Kind::Host(_), [left, right]) if end.method("saturating_sub").is_some() => {
            slides(left, asked) && is_fixed(right)
        }
        (
            Kind::Binary { operator: Operator::Add, .. } | Kind::Admit { .. } | Kind::Reduce(_) | Kind::Offer(_),
            parts,
        ) => parts.iter().all(|part| slides(part, asked)),
        _ => false,
    }
}

impl Teacher<'_> {
    /// One structure for each total of each case. A way back asks in no order, and so `needs_trees`.
    pub(super) fn stores_for(
        &self,
        separated: &Separated,
        repeat: &Node,
        nest: &Loop,
        needs_trees: bool,
    ) -> Result<Vec<Store>, Refusal> {
        separated.cases.iter().try_for_each(|case| self.check_case(separated, case))?;
        let (table, loops) = (&self.function[separated.table], nest.around(separated.table));
        let indices =
            loops.iter().filter_map(|(around, _)| Some(table.dimensions[around.dimension(separated.table)?].binding));
        let outer: Vec<BindingId> = indices.take_while(|index| Some(index) != separated.asked.last()).collect();
        let depth = outer.iter().rposition(|index| separated.line.contains(index)).map_or(0, |last| last + 1);
        let ends = repeat.children()[0]
            .rounds()
            .map_or([false; 2], |it| [it.first, it.end].map(|end| slides(end, &separated.asked)));
        let mut stores = Vec::new();
        for case in &separated.cases {
            let is_plain = !needs_trees && case.filter.is_none() && !separated.has_lines(case);
            let (wanted, kind, helper) = match separated.reducer {
                Reducer::Sum if is_plain && ends.contains(&true) => ("sums", "PrefixSums", Helper::Plain("PrefixSums")),
                Reducer::Extreme(side) if is_plain && ends == [true; 2] => {
                    ("window", "Window", Helper::Sided("Window", side))
                }
                _ => ("tree", "SegmentTree", Helper::Plain("SegmentTree")),
            };
            let (helper, open) = (self.helpers.name(helper), (kind == "SegmentTree").then(|| quote!(<_>)));
            let first = match separated.lane.is_some() || stride(separated).is_some() {
                true => [self.hash_map(), quote!(::<_, #helper #open>::new())].into_iter().collect(),
                false => quote!(#helper::default()),
            };
            let count = if separated.reducer == Reducer::Sum { case.value.products.len() } else { 1 };
            stores.extend((0..count).map(|_| Store { name: self.reserve(wanted), kind, first: first.clone(), depth }));
        }
        Ok(stores)
    }

    fn check_case(&self, separated: &Separated, Case { value, filter, .. }: &Case) -> Result<(), &'static str> {
        let is_infinite = |number: usize| self.is_ever_infinite(&value.operands[number].node);
        let parts = || value.products.iter().flatten().chain([&value.constant]);
        let multiplied = parts().flat_map(|part| part.0.keys()).filter(|factors| factors.len() > 1).flatten();
        let mut multiplied =
            multiplied.filter_map(|factor| if let Factor::Operand(number) = factor { Some(*number) } else { None });
        let scaled = if separated.reducer == Reducer::Sum { &value.products[..] } else { &value.products[1..] };
        let is_key = |side: &Side, needs_type: bool| match side {
            Side::Ranked(sides) => match self.types.of(&sides[0].0).peeled() {
                Ty::Int(_) | Ty::Open { .. } | Ty::Char | Ty::Bool | Ty::Float(_) => true,
                ty => *ty == Ty::Unknown && !needs_type && !self.source.words.contains("PartialOrd"),
            },
            Side::Whole(_) => true,
        };
        let mut unsigned =
            value.operands.iter().filter(|it| it.narrow.is_some_and(|narrow| narrow.cast == Some(false)));
        if multiplied.any(is_infinite) || scaled.iter().flatten().flat_map(Polynomial::operands).any(is_infinite) {
            Err("a term that may be `INF` would be multiplied or taken away")
        } else if unsigned.any(|operand| !self.types.of(&operand.node).is_natural()) {
            Err("a cast in it may wrap")
        } else if !filter.iter().all(|it| {
            it.equal.iter().all(|side| is_key(side, true)) && it.ordered.iter().all(|(side, _)| is_key(side, false))
        }) {
            Err("the file does not show that its keys can be sorted")
        } else {
            Ok(())
        }
    }

    /// Offers the total of each case over the range `given`.
    pub(super) fn totals(
        &self,
        separated: &Separated,
        stores: &[Store],
        repeat: &Node,
        given: &TokenStream,
        offer: Offer,
    ) -> TokenStream {
        let (rounds, origin, mut stores) = (&self.local("rounds"), self.local("origin"), stores.iter());
        let asking =
            Asking { teacher: self, separated, repeat, rounds, origin: separated.position.as_ref().map(|_| &origin) };
        let each = |case: &Case| {
            let count = if separated.reducer == Reducer::Sum { case.value.products.len() } else { 1 };
            let code = self.naming(|| asking.case(case, &stores.by_ref().take(count).collect::<Vec<_>>(), offer));
            quote!(let #rounds = #given; #code)
        };
        separated.cases.iter().map(each).collect()
    }
}

impl Asking<'_, '_> {
    fn case(self, case: &Case, stores: &[&Store], offer: Offer) -> TokenStream {
        let Self { teacher, separated, rounds, .. } = self;
        let (follow, line) = self.position();
        let mut steps = TokenStream::new();
        let mut total = |product: usize| {
            let (Store { name, kind, .. }, line) = (stores[product], line.iter());
            let (closures, total) = self.total(case, product, &quote!(#name #(.entry(#line).or_default())*), kind);
            steps.extend(closures);
            total
        };
        let taken = if separated.reducer == Reducer::Sum {
            let scaled =
                case.value.products.iter().enumerate().map(|(product, [_, factor])| match factor.as_constant() {
                    Some(1) => total(product),
                    _ => self.times(self.reduced(total(product)), self.sum(&case.value, factor, 1)),
                });
            let (sum, scaled): (_, Vec<_>) = (teacher.local("part"), scaled.collect());
            let taken = offer(quote!(#sum));
            quote!(let #sum = #(#scaled)+*; #taken)
        } else {
            let (best, found) = (teacher.local("found"), total(0));
            let taken = offer(self.added(Some(quote!(#best)), &case.value, &case.value.constant, self.sign()));
            quote!(if let Some(#best) = #found { #taken })
        };
        let heading = teacher.remarks.comment(match (stores[0].kind, &case.filter) {
            ("PrefixSums", _) => "The sum over these rounds is a difference of prefix sums.",
            ("Window", _) => "These rounds slide along, so a monotonic queue has their best term.",
            (_, Some(_)) => "Each node of a segment tree has its terms sorted by key, so one search covers it.",
            _ if separated.has_lines(case) => {
                "Each round is a straight line. Each node of a segment tree has the hull of its lines."
            }
            _ => "A few nodes of a segment tree make up these rounds.",
        });
        let asked = quote!(if !#rounds.is_empty() { #heading #follow #steps #taken });
        case.guards.iter().rfold(asked, |rest, guard| match guard {
            Guard::Test { varies: Varies::ByPlace, .. } => rest,
            Guard::Test { condition, wanted, .. } => {
                let test = self.test(condition, *wanted);
                quote!(if !#rounds.is_empty() && #test { #rest })
            }
            Guard::Clip(linear) => {
                let (clip, [constant, step]) = (teacher.helpers.name(Helper::Plain("clip")), self.linear(linear));
                quote!(if !#rounds.is_empty() { let #rounds = #clip(#rounds, #constant, #step); #rest })
            }
        })
    }

    /// The statements that turn rounds into places, and the key of their structure if there are several.
    fn position(self) -> (TokenStream, Option<TokenStream>) {
        let Self { teacher, separated, rounds, origin, .. } = self;
        let mut line: Vec<TokenStream> =
            separated.lane.iter().map(|&lane| &teacher.function[lane].name).map(|name| quote!(#name)).collect();
        let follow = separated.position.as_ref().map(|position| {
            let found = if stride(separated).is_some() {
                let (helper, [constant, size]) = (teacher.helpers.name(Helper::Plain("stride")), self.linear(position));
                let (residue, step) = (teacher.local("residue"), teacher.local("step"));
                line.extend([quote!(#step as i64), quote!(#residue as i64)]);
                quote!(let #step = #size; let (#residue, #origin) = #helper(#constant, #step);)
            } else {
                let value = self.sum(position, &position.constant, -position.products[0][1].as_constant().unwrap_or(1));
                quote!(let #origin = #value as i64;)
            };
            quote!(#found let #rounds = #rounds.start - #origin..#rounds.end - #origin;)
        });
        (follow.unwrap_or_default(), (!line.is_empty()).then(|| tuple(line)))
    }

    /// The closures for one product's terms, and their total: an `i128` for a sum, and else an `Option`.
    fn total(self, case: &Case, product: usize, store: &TokenStream, kind: &str) -> (TokenStream, TokenStream) {
        let Self { teacher, separated, rounds, .. } = self;
        let (value, side, name) = (&case.value, separated.reducer.side(), word(separated.reducer.laws().name));
        let (node, found) = (teacher.shared("node"), || self.sum(value, &value.products[product][0], self.sign()));
        let again = (value.products.len() > product + 1 && side.is_none()).then(|| quote!(.clone()));
        let (term, rounds) = (teacher.local("term"), quote!(#rounds #again));
        let (closure, build, answer) = match (kind, &case.filter, side) {
            ("PrefixSums", ..) => {
                let closure = self.term(case, &found, |term| term, &quote!(0));
                return (quote!(let #term = #closure;), quote!(#store.sum(#rounds, #term)));
            }
            ("Window", ..) => {
                let closure = self.optional(case, &found);
                return (quote!(let #term = #closure;), quote!(#store.best(#rounds, #term)));
            }
            (_, Some(filter), _) => {
                let sorted = teacher.helpers.name(Helper::Plain("SortedTotals"));
                let group = |at: usize| filter.equal.as_ref().map_or(quote!(()), |side| self.key(side, at));
                let (key, relation) = (teacher.shared("key"), filter.ordered.as_ref().map(|(_, relation)| *relation));
                let falls = matches!(relation, Some(Relation::Greater | Relation::GreaterOrEqual));
                let closure = self.optional(case, &|| {
                    let (group, found, key) =
                        (group(0), found(), filter.ordered.as_ref().map_or(quote!(()), |(side, _)| self.key(side, 0)));
                    let key = if falls { quote!(std::cmp::Reverse(#key)) } else { key };
                    quote!((#group, #key, #found))
                });
                let test = filter.ordered.as_ref().map_or(quote!(|_| true), |(side, relation)| {
                    let own = if falls { quote!(#key.0) } else { quote!(*#key) };
                    let (symbol, bound) = (relation.token(), self.key(side, 1));
                    quote!(|#key| #own #symbol #bound)
                });
                let (join, group) = (side.map_or(quote!(|a, b| a + b), |_| quote!(i128::#name)), group(1));
                (closure, quote!(#sorted::of(#node.filter_map(#term), #join)), quote!(#node.total(#group, #test)))
            }
            (_, _, Some(side)) if separated.has_lines(case) => {
                let (hull, [slope, x]) = (teacher.helpers.name(Helper::Sided("Hull", side)), &value.products[1]);
                let line = self.optional(case, &|| tuple([self.sum(value, slope, self.sign()), found()]));
                let x = self.sum(value, x, 1);
                (line, quote!(#hull::of(#node.filter_map(#term))), quote!(#node.best(#x)))
            }
            _ => {
                let total = side.map_or(quote!(reduce(|a, b| a + b)), |_| quote!(#name()));
                (self.optional(case, &found), quote!(#node.filter_map(#term).#total), quote!(*#node))
            }
        };
        let (builder, answers, turbofish) =
            (teacher.local("build"), teacher.local("answers"), side.is_none().then(|| quote!(::<i128>)));
        let steps = quote! {
            let #term = #closure;
            let #builder = |#node: std::ops::Range<i64>| #build;
            let #answers = #store.ask(#rounds, #builder, |#node| #answer);
        };
        (steps, quote!(#answers.#name #turbofish()))
    }

    fn optional(self, case: &Case, value: &dyn Fn() -> TokenStream) -> TokenStream {
        self.term(case, value, |term| quote!(Some(#term)), &quote!(None))
    }

    /// The closure that gives the term at a place, or `absent` where a condition leaves it out.
    fn term(
        self,
        case: &Case,
        value: &dyn Fn() -> TokenStream,
        present: fn(TokenStream) -> TokenStream,
        absent: &TokenStream,
    ) -> TokenStream {
        self.teacher.of_round(self.repeat, self.origin, || {
            let tests = case.guards.iter().filter_map(|guard| match guard {
                Guard::Test { condition, wanted, varies: Varies::ByPlace, .. } => Some(self.test(condition, *wanted)),
                _ => None,
            });
            let value = present(value());
            conjunction(tests).map_or(value.clone(), |test| quote!(if #test { #value } else { #absent }))
        })
    }

    fn test(self, condition: &Node, wanted: bool) -> TokenStream {
        let (test, not) = (self.teacher.value(condition), (!wanted).then(|| quote!(!)));
        quote!(#not #test)
    }

    /// The key of a term, or at 1 that of the cell.
    fn key(self, side: &Side, at: usize) -> TokenStream {
        match side {
            Side::Ranked(sides) => {
                let (key, is_copy) =
                    (self.teacher.number(&sides[at].0), self.teacher.types.of(&sides[at].0).peeled().is_copy());
                let is_lent = sides.iter().all(|(side, _)| {
                    side.form() == Some(&Form::Index) && side.is_input(&self.teacher.function.bindings)
                });
                match (is_copy, is_lent) {
                    _ if matches!(self.teacher.types.of(&sides[at].0).peeled(), Ty::Float(_)) => {
                        let ordered = self.teacher.helpers.name(Helper::Plain("ordered"));
                        quote!(#ordered(#key))
                    }
                    (true, _) => key,
                    (_, true) => sealed(quote!(&#key)),
                    _ => quote!(#key.clone()),
                }
            }
            Side::Whole(difference) if at == 0 => self.sum(difference, &difference.products[0][0], 1),
            Side::Whole(difference) => self.sum(difference, &difference.constant, -1),
        }
    }

    /// The plan has the candidates of a `max` negated.
    fn sign(self) -> i64 {
        if self.separated.reducer == Reducer::Extreme(Extreme::Greatest) { -1 } else { 1 }
    }

    /// The constant and the step of something that is linear in the variable.
    fn linear(self, linear: &Separation) -> [TokenStream; 2] {
        let step = linear.products.first().map_or(quote!(0), |[_, step]| self.sum(linear, step, 1));
        [self.sum(linear, &linear.constant, 1), step]
    }

    fn reduced(self, value: TokenStream) -> TokenStream {
        let modulus =
            self.teacher.modulus(Arithmetic::Table(self.separated.table)).map(|it| it.as_type(Int::I128)).into_iter();
        sealed(quote!(#value #(% #modulus)*))
    }

    fn times(self, left: TokenStream, right: TokenStream) -> TokenStream {
        self.reduced(sealed(quote!(#left * #right)))
    }

    /// `sign * polynomial`, as an `i128`.
    fn sum(self, separation: &Separation, polynomial: &Polynomial, sign: i64) -> TokenStream {
        self.added(None, separation, polynomial, sign)
    }

    /// The same, after what comes `first`.
    fn added(
        self,
        first: Option<TokenStream>,
        separation: &Separation,
        polynomial: &Polynomial,
        sign: i64,
    ) -> TokenStream {
        let Self { teacher, repeat, origin, .. } = self;
        let is_value = self.separated.cases.iter().any(|case| std::ptr::eq(&case.value, separation));
        let factor = |factor: &Factor| match factor {
            Factor::Place => {
                let (round, origin) = (teacher.round_name(repeat), origin.into_iter());
                sealed(quote!(#round as i128 #(- #origin as i128)*))
            }
            Factor::Origin => sealed(quote!(#origin as i128)),
            Factor::Operand(number) => teacher.widely(&separation.operands[*number].node),
        };
        let mut monomials: Vec<_> =
            polynomial.0.iter().map(|(factors, coefficient)| (factors, coefficient * sign)).collect();
        monomials.sort_by_key(|&(factors, coefficient)| (coefficient < 0, factors.is_empty()));
        let sum = monomials.into_iter().fold(first, |sum, (factors, coefficient)| {
            let size = (coefficient.abs() != 1 || factors.is_empty()).then(|| number(coefficient.abs().into()));
            let times = |left, right| if is_value { self.times(left, right) } else { sealed(quote!(#left * #right)) };
            let (product, minus) = (size.into_iter().chain(factors.iter().map(factor)).reduce(times), coefficient < 0);
            let symbol = if minus { Some(quote!(-)) } else { sum.as_ref().map(|_| quote!(+)) };
            Some(quote!(#sum #symbol #product))
        });
        sealed(sum.unwrap_or_else(|| quote!(0)))
    }
}

//! A `for` that the plan spares its rounds: which structures it keeps, where they are declared, and its arithmetic.
//!
//! Rounds are `i64` there and terms `i128`, so that a candidate can be taken apart without overflow.

use super::fill::Remainders;
use super::value::Tail;
use super::*;
use crate::plan::Strategy;
use crate::study::helpers::Helper;

#[derive(Clone)]
pub struct Speedup<'a> {
    pub variable: BindingId,
    pub table: TableId,
    pub strategy: &'a Strategy,
    pub stores: Vec<Store>,
    /// The cells that the loops fill.
    pub runs: Vec<Option<Run>>,
}

#[derive(Clone)]
pub struct Store {
    pub name: Ident,
    /// The helper that it is one of.
    pub kind: &'static str,
    pub first: TokenStream,
    /// How many of the fill's loops stand around its declaration.
    pub depth: usize,
}

impl<'a> Teacher<'a> {
    /// The loops of a table that the plan spares their rounds.
    pub(super) fn spared(&self, id: TableId) -> Vec<(&'a Node, BindingId, &'a Strategy)> {
        let tabulation =
            self.plan.group_of(id).and_then(Group::tabulation).filter(|_| self.stage.is_none() && !self.is_const);
        let spared = |node: &'a Node| {
            let pattern = node.loop_pattern()?;
            let strategy = tabulation?.strategies.of(pattern).iter().find(|it| it.sublinear().is_some())?;
            Some((node, pattern.name()?, strategy))
        };
        self.function[id].nodes().flat_map(Node::descendants).filter_map(spared).collect()
    }

    pub(super) fn plan_speedups(&self, group: &Group, tabulation: &Tabulation, remainders: &Remainders) {
        for &table in &group.tables {
            // A power runs single rows, which can keep nothing for each other.
            let least_depth = usize::from(self.power(group).is_some());
            for (repeat, variable, strategy) in
                self.spared(table).into_iter().filter(|_| self.function[table].dimensions.len() > least_depth)
            {
                let stores = self.check_numbers(table, repeat).and_then(|()| match strategy {
                    _ if self.is_cached(table) => Err("its table is memoised".into()),
                    Strategy::Separated(separated) => self.stores_for(separated, repeat, &tabulation.nest, false),
                    Strategy::Splits(splits) => self.stores_for_splits(splits, repeat, &tabulation.nest),
                    _ => Ok(Vec::new()),
                });
                let name = &self.function[variable].name;
                self.note(
                    stores.as_ref().err().map(|why| format!("the `for` over `{name}` runs every round, because {why}")),
                );
                let Ok(mut stores) = stores else { continue };
                stores.iter_mut().for_each(|store| store.depth = store.depth.max(least_depth));
                let runs = remainders[&table].region.runs.clone();
                self.speedups.borrow_mut().push(Speedup { variable, table, strategy, stores, runs });
            }
        }
    }

    pub(super) fn check_numbers(&self, table: TableId, repeat: &Node) -> Result<(), Refusal> {
        let is_narrow = |int: Option<Int>| int.is_some_and(|int| int.bits() <= 64);
        match (is_narrow(self.types.file.read(&self.function[table].cell).int()), is_narrow(self.round_type(repeat))) {
            _ if self.types.holds_foreign(repeat) => Err("it has an operand that is no number".into()),
            (false, _) => Err("the file does not show that its candidates fit 64 bits".into()),
            (_, false) => Err("the file does not show which type its variable has".into()),
            _ => Ok(()),
        }
    }

    pub(super) fn round_type(&self, repeat: &Node) -> Option<Int> {
        self.types.variable(repeat.loop_pattern()?.name()?).int()
    }

    pub(super) fn round_name(&self, repeat: &Node) -> Option<&Ident> {
        Some(&self.function[repeat.loop_pattern()?.name()?].name)
    }

    /// The structures that stand just before a loop, which has so many around it.
    pub(super) fn declare_speedups(&self, repeated: &Loop, depth: usize) -> TokenStream {
        let speedups = self.speedups.borrow();
        let own = speedups.iter().filter(|speedup| repeated.dimension(speedup.table).is_some());
        own.flat_map(|speedup| &speedup.stores).filter(|store| store.depth == depth).map(Store::declaration).collect()
    }

    /// What takes the place of a `for`, if it has a speedup. `tail` takes in a candidate.
    pub(super) fn sped_up(&self, repeat: &Node, tail: Tail) -> Option<TokenStream> {
        let variable = repeat.loop_pattern()?.name()?;
        let speedup = self.speedups.borrow().iter().find(|speedup| speedup.variable == variable)?.clone();
        let offer = |total: TokenStream| {
            let host = Host { form: Form::Other, template: self.as_cell(speedup.table, total), holes: Vec::new() };
            tail(&Node::new(Kind::Offer(Box::new(Node::new(Kind::Host(host), repeat.location))), repeat.location))
        };
        let rounds = self.rounds(repeat)?;
        Some(self.naming(|| match speedup.strategy {
            Strategy::Separated(separated) => self.totals(separated, &speedup.stores, repeat, &rounds, &offer),
            Strategy::Splits(splits) => self.best_split(splits, &speedup, repeat, &rounds, &offer),
            _ => TokenStream::new(),
        }))
    }

    /// On a way back, the search for the round that wins a `for` with a speedup, and the rounds from that one on.
    pub(super) fn rounds_from_winner(&self, repeat: &Node) -> Option<(TokenStream, TokenStream)> {
        let (variable, winner) = (repeat.loop_pattern()?.name()?, self.winners.borrow().last()?.clone());
        let Speedup { table, strategy, stores, .. } =
            self.speedups.borrow().iter().find(|it| it.variable == variable)?.clone();
        let Strategy::Separated(separated) = strategy else { return None };
        let [all, rest, middle, wins] = ["all", "rest", "middle", "wins"].map(|name| self.local(name));
        let offer = |total: TokenStream| {
            let candidate = self.as_cell(table, total);
            quote!(#wins |= #candidate == #winner;)
        };
        let (rounds, int) = (self.rounds(repeat)?, self.round_type(repeat)?);
        let totals = self.totals(separated, &stores, repeat, &quote!(#all.start..#middle + 1), &offer);
        let heading = self.remarks.comment("A binary search for the first round that wins.");
        let search = quote! {
            #heading
            let #all = #rounds;
            let mut #rest = #all.clone();
            while !#rest.is_empty() {
                let (#middle, mut #wins) = (#rest.start + (#rest.end - #rest.start) / 2, false);
                #totals
                #rest = if #wins { #rest.start..#middle } else { #middle + 1..#rest.end };
            }
        };
        Some((search, quote!((#rest.start..#all.end).map(|round| round as #int))))
    }

    /// The range of a `for`, in `i64`.
    pub(super) fn rounds(&self, repeat: &Node) -> Option<TokenStream> {
        let Rounds { first, end, inclusive, .. } = repeat.children()[0].rounds()?;
        let [first, end] = [self.whole(first), self.whole(end).plus(i128::from(inclusive))].map(|end| end.to(Int::I64));
        Some(sealed(quote!(#first..#end)))
    }

    /// A closure whose `body` has the variable of a `for`, and whose parameter is a round less `origin`.
    pub(super) fn of_round(
        &self,
        repeat: &Node,
        origin: Option<&Ident>,
        body: impl FnOnce() -> TokenStream,
    ) -> TokenStream {
        let (pattern, int) = (self.round_name(repeat), self.round_type(repeat));
        let (body, origin) = (self.in_rounds(repeat, body), origin.into_iter());
        let round = cast(sealed(quote!(#pattern #(+ #origin)*)), Some(Int::I64), int.unwrap_or(Int::I64));
        match pattern.filter(|name| words(&body).contains(&name.to_string())) {
            Some(name) => quote!(|#name: i64| { let #name = #round; #body }),
            None => quote!(|_: i64| { #body }),
        }
    }

    pub(super) fn is_ever_infinite(&self, node: &Node) -> bool {
        self.may_be_infinite(node) || self.function.may_be_infinite(node)
    }

    /// A number as an `i128`.
    pub(super) fn widely(&self, node: &Node) -> TokenStream {
        match (&node.kind, self.types.of(node).int()) {
            (Kind::Admit { operand, arithmetic }, _)
                if self.modulus(*arithmetic).is_none() && self.types.of(operand).int().is_some() =>
            {
                self.widely(operand)
            }
            (_, Some(int)) if self.is_ever_infinite(node) => {
                let (wide, value) = (self.helpers.name(Helper::Typed("wide", int.name())), self.number(node));
                quote!(#wide(#value))
            }
            (Kind::Integer { value, .. }, _) => Exact::from(*value).computed_in(Int::I128),
            _ => self.exact(node).computed_in(Int::I128),
        }
    }

    /// An `i128` of a table as an `int`.
    pub(super) fn narrowed(&self, id: TableId, value: TokenStream, int: Int) -> TokenStream {
        let name = if self.function[id].has_infinities { "narrow" } else { "fit" };
        let helper = self.helpers.name(Helper::Typed(name, int.name()));
        if int == Int::I128 { value } else { quote!(#helper(#value)) }
    }

    fn as_cell(&self, table: TableId, total: TokenStream) -> TokenStream {
        let int = self.types.result(Arithmetic::Table(table)).and_then(|ty| ty.int()).unwrap_or(Int::I128);
        match self.modulus(Arithmetic::Table(table)) {
            Some(modulus) => modulus.reduced(total, &Ty::Int(Int::I128)),
            None => self.narrowed(table, total, int),
        }
    }
}

impl Store {
    pub fn declaration(&self) -> TokenStream {
        let Self { name, first, .. } = self;
        quote!(let mut #name = #first;)
    }
}

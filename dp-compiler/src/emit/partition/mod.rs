//! Loop partition: the prologue of a segment, and what the kernels of rows and of reducers share.

mod reduction;
mod rows;
mod separated;
mod sieve;
mod splits;
mod weighted;

use super::Emitter;
use super::lower::{Access, Lower, order_of_read};
use super::names::{all, list_entry, numbered, of_table, store_in};
use super::vector::bounds_checks;
use crate::ir::*;
use crate::plan::{Group, Partition, Setup, Shape, Strategy, Tabulation};
use proc_macro2::{Ident, Span, TokenStream};
use quote::ToTokens;

/// Lowers the prologue of one partition.
#[derive(Clone, Copy)]
struct Partitioning<'a> {
    lower: Lower<'a>,
    partition: &'a Partition,
    /// The walks that take a sentinel's value where they are out of range.
    padded: &'a [usize],
}

/// The store of a table that is being filled, or of a finished one.
fn store(lower: Lower, table: TableId) -> TokenStream {
    let Some(group) = lower.emitter.plan.group_of(table) else { return TokenStream::new() };
    if lower.table.is_some_and(|own| group.position(own).is_none()) {
        let (stores, entry) =
            (of_table("stores", group.tables[0]), list_entry(group.position(table).unwrap_or_default()));
        return code!(#stores #entry.without_faults()?);
    }
    store_in(group, table)
}

/// The slot that a walk along `slice` has come to.
pub fn reached(slice: &dyn ToTokens, rises: bool) -> TokenStream {
    if rises { code!(#slice[__dp_done]) } else { code!((*__dp::partition::from_end(#slice, __dp_done))) }
}

/// Where a site's value is, in the variable that plays `role`.
fn place(role: &str, Site { number, counter }: Site) -> TokenStream {
    let (name, counter) = (numbered(role, number), counter.map(|counter| numbered("rounds_of", counter)).into_iter());
    code!(#name #([#counter - 1])*)
}

/// The first slot of a walk, or its cell if it does not move.
fn start_of(partition: &Partition, number: usize) -> TokenStream {
    place("walk", Site { number, counter: partition.walks[number].counter })
}

/// Swaps the arithmetic of `tables` for one that wraps. Gives the statements for before and after the kernel.
/// A debug build vectorises nothing, so it keeps the checked one.
fn watch(tables: impl Iterator<Item = TableId>) -> [TokenStream; 2] {
    let (mut before, mut after) = (TokenStream::new(), TokenStream::new());
    for table in tables {
        let [arithmetic, checked, notes] = ["arithmetic", "checked", "notes"].map(|role| of_table(role, table));
        before.extend(code! {
            #[cfg(not(debug_assertions))]
            let #notes = &__dp::partition::Watchable::notes(#checked);
            #[cfg(not(debug_assertions))]
            let #arithmetic = __dp::partition::Watchable::watched(#checked, #notes);
        });
        after.extend(code!(#[cfg(not(debug_assertions))] __dp::partition::Watchable::verdict(#checked, #notes)?;));
    }
    [before, after]
}

/// Each table's arithmetic under a name that [`watch`] does not shadow.
fn checked_arithmetics(tables: impl IntoIterator<Item = TableId>) -> TokenStream {
    let pairs = tables.into_iter().map(|table| ["checked", "arithmetic"].map(|role| of_table(role, table)));
    pairs.map(|[checked, arithmetic]| code!(let #checked = #arithmetic;)).collect()
}

/// The loops of a fill, with the widest instructions if its plan says so.
pub fn with_lanes(tabulation: &Tabulation, loops: TokenStream) -> TokenStream {
    let inlined = super::inlined();
    match tabulation.is_wide {
        true => {
            code!(__dp::partition::with_lanes(__dp_stores, __dp_careful, #inlined |__dp_stores, __dp_careful| { #loops __dp::Ok(()) })?;)
        }
        false => loops,
    }
}

impl<'a> Lower<'a> {
    pub fn planned(self, planned: &'a Planned, span: Span) -> TokenStream {
        match planned {
            Planned::AtEdge => code!(__dp_edge),
            Planned::Truth(site) => place("truth", *site),
            Planned::Place(number) => {
                let hoisted = numbered("hoisted", *number);
                code!(span => (**__dp::partition::reached(&#hoisted)))
            }
            Planned::Walk(number) => {
                let loaded = numbered("loaded", *number);
                code!(span => __dp::Clone::clone(&#loaded))
            }
            Planned::NextRound(counter) => {
                let counter = numbered("rounds_of", *counter);
                code!(#counter += 1)
            }
            Planned::Integer(place) => {
                let place = self.place(place);
                self.attempt(code!(__dp::partition::Hoisted(&#place).integer()), span)
            }
            Planned::Within(table, parts) => {
                let ([like, value], arithmetic) =
                    (parts.each_ref().map(|part| self.value(part)), of_table("arithmetic", *table));
                self.attempt(code!(__dp::partition::within(#arithmetic, #like, #value)), span)
            }
            Planned::Best => code!(__dp_best),
        }
    }

    /// A `for` that the group has a strategy for.
    pub fn faster_loop(self, node: &'a Node) -> Option<TokenStream> {
        let (Access::Tabulated(_, tabulation), Kind::For { pattern, items, .. }) = (self.access, &node.kind) else {
            return None;
        };
        let strategies = Some(tabulation.strategies.of(pattern)).filter(|strategies| !strategies.is_empty())?;
        let given = self.value(items.rounds().map_or(items, |rounds| rounds.range));
        let [Strategy::Weighted(weighted), rest @ ..] = strategies else {
            return Some(self.by_length(strategies, node, &given));
        };
        let otherwise = self.by_length(rest, node, &code!(__dp_given));
        Some(self.with_weights(node, weighted, &given, &otherwise))
    }

    /// As [`Self::in_turn`], but a short range goes straight to the plain loop.
    fn by_length(self, strategies: &'a [Strategy], node: &'a Node, given: &TokenStream) -> TokenStream {
        let Kind::For { items, body, .. } = &node.kind else { return self.ordinary(node) };
        let Some(rounds) = items.rounds() else { return self.in_turn(strategies, node, given) };
        // Knuth's bounds need every range, and a loop around others would double their code.
        let is_innermost = !body.descendants().any(|part| matches!(part.kind, Kind::For { .. }));
        let is_partitioned = matches!(strategies.last(), Some(Strategy::Partitioned(_)));
        if !is_innermost
            || !is_partitioned
            || strategies
                .iter()
                .any(|it| matches!(it, Strategy::Splits(splits) if matches!(splits.shape, Shape::Intervals(_))))
        {
            return self.in_turn(strategies, node, given);
        }
        let [short, long] = [&[], strategies].map(|strategies| self.in_turn(strategies, node, &code!(__dp_given)));
        let counted = if rounds.inclusive { code!(inclusive) } else { code!(exclusive) };
        code!(match #given {
            __dp_given if __dp::partition::Counted::#counted(__dp::Clone::clone(&__dp_given)).len < __dp::partition::FEWEST_ROUNDS => { #short }
            __dp_given => { #long }
        })
    }

    /// A `for` by the first of `strategies` that does not decline. `given` has its items, without any `.rev()`.
    fn in_turn(self, strategies: &'a [Strategy], node: &'a Node, given: &TokenStream) -> TokenStream {
        let Kind::For { label, pattern, items, body } = &node.kind else { return self.ordinary(node) };
        let (span, variable, syntax) = (node.location.start, pattern.bindings[0], &pattern.syntax);
        let plain = |given: TokenStream| {
            let reversal = items.rounds().filter(|rounds| rounds.is_reversed).map(|_| code!(.rev()));
            let (items, round) = (self.winning_rounds(pattern, items, code!(#given #reversal)), self.value(body));
            self.counted(body, |count| code!(span => #label for #syntax in #items { #count #round }))
        };
        let counted =
            if items.rounds().is_some_and(|rounds| rounds.inclusive) { code!(inclusive) } else { code!(exclusive) };
        match strategies {
            [] => plain(self.cheaper_rounds(pattern, items, body, given).unwrap_or_else(|| code!((#given)))),
            [Strategy::Separated(separated), rest @ ..] => {
                let total = self.by_lines(node, separated, &self.in_turn(rest, node, &code!(__dp_given)));
                code!(span => match #given { __dp_given => #total })
            }
            [Strategy::Weighted(weighted), rest @ ..] => {
                self.with_weights(node, weighted, given, &self.in_turn(rest, node, &code!(__dp_given)))
            }
            [Strategy::Splits(splits), rest @ ..] => {
                let rounds = code!(__dp::partition::Counted::#counted(__dp::Clone::clone(&__dp_given)));
                let best = self.at_best_split(variable, splits, &rounds, &self.in_turn(rest, node, &code!(__dp_given)));
                code!(span => match #given { __dp_given => #best })
            }
            [Strategy::Partitioned(reduction), ..] => {
                let rounds = self.in_segments(variable, reduction, &plain(code!(__dp_items.cut(__dp_segment.len))));
                code!(span => { let mut __dp_items = __dp::partition::Counted::#counted(#given); #rounds })
            }
        }
    }
}

impl Emitter<'_> {
    /// Declares what the loops of a group keep from cell to cell, and gives the statements that free its lines, and all of it.
    pub fn kept_by_loops(self, group: &Group, tabulation: &Tabulation) -> [TokenStream; 3] {
        let [mut kept, freed] = self.lines(tabulation);
        let mut released = freed.clone();
        for (variable, strategy) in tabulation.strategies.iter() {
            let [weights, splits] = ["weighted", "splits"].map(|role| numbered(role, variable.0));
            let (name, value) = match strategy {
                // The weights are few, and a replay needs them again.
                Strategy::Weighted(weighted) => (weights, self.weights(group, weighted)),
                Strategy::Splits(plan) => {
                    released.extend(code!(#splits.release(__dp_call);));
                    (splits, self.splits(group, plan))
                }
                Strategy::Separated(_) | Strategy::Partitioned(_) => continue,
            };
            kept.extend(code!(let #name = &#value;));
        }
        [kept, freed, released]
    }
}

impl<'a> Partitioning<'a> {
    fn attempt(self, outcome: TokenStream) -> TokenStream {
        self.lower.attempt(outcome, Span::call_site())
    }

    /// Declares what the prologue finds, as it is for a site that it does not reach.
    fn sites(self) -> TokenStream {
        let declare = |name: Ident, counter: Option<usize>, value: TokenStream| match counter {
            Some(_) => code!(let mut #name = [#value; __dp::partition::MOST_ROUNDS];),
            None => code!(let mut #name = #value; let _ = &#name;),
        };
        let truths = self
            .partition
            .truths
            .iter()
            .map(|site| declare(numbered("truth", site.number), site.counter, code!(false)));
        let walks = self.partition.walks.iter().enumerate().map(|(number, walk)| {
            let arithmetic = of_table("arithmetic", walk.read.table);
            let blank = if walk.motion.is_some() { code!(NOWHERE) } else { code!(blank(#arithmetic)) };
            declare(numbered("walk", number), walk.counter, code!(__dp::partition::#blank))
        });
        let paddings = self.padded.iter().map(|&walk| numbered("padding", walk));
        let (counters, hoisted) = (all("rounds_of", self.partition.counters), all("hoisted", self.partition.hoisted));
        code! {
            use __dp::{partition::Borrowed as _, vector::Unsuited as _};
            #(let mut #hoisted = __dp::None; let _ = &#hoisted;)*
            #(#truths)* #(#walks)* #(let mut #paddings = __dp::None;)* #(let mut #counters = 0;)*
        }
    }

    /// Copies the truths, the sites of rounds and the hoisted places into a kernel's closure, where the optimiser can see that
    /// they stay the same.
    fn truths(self) -> TokenStream {
        let Partition { truths, walks, hoisted, .. } = self.partition;
        let rounds =
            all("walk", walks.len()).into_iter().zip(walks).filter_map(|(name, walk)| walk.counter.map(|_| name));
        let names: Vec<Ident> =
            all("truth", truths.len()).into_iter().chain(rounds).chain(all("hoisted", *hoisted)).collect();
        code!(#(let #names = #names;)*)
    }

    fn prologue(self, prologue: &'a [Setup]) -> TokenStream {
        prologue.iter().map(|setup| self.setup(setup)).collect()
    }

    fn setup(self, setup: &'a Setup) -> TokenStream {
        let lower = Lower { is_partial: true, ..self.lower };
        match setup {
            Setup::Let(statement) => lower.statement(statement, false),
            Setup::Truth(site, condition) => {
                let (place, condition) = (place("truth", *site), lower.value(condition));
                code!(#place = #condition;)
            }
            Setup::Test(site, sides, truths) => {
                let (place, [rising, other]) = (place("truth", *site), sides.each_ref().map(|side| lower.value(side)));
                let truth = self.attempt(code!(__dp_segment.test(#rising, #other, [#(#truths),*])));
                code!(#place = #truth;)
            }
            Setup::Hoist { number, node, stride } => {
                let name = numbered("hoisted", *number);
                let (place, kept) = (
                    lower.place(node),
                    match stride {
                        0 => code!(kept),
                        1 => code!(indexed),
                        _ => code!(strided),
                    },
                );
                code!(#name = __dp::Some(__dp::partition::Hoisted(&#place).#kept());)
            }
            Setup::Walk(number) => self.walk(*number),
            Setup::Decline => code!(if true {
                return __dp::Err(__dp::Stop::Declined);
            }),
            Setup::Bounds(node) => bounds_checks(lower, node),
            Setup::Ends(node, index, step) => {
                let (value, Dimension { name, index_type, .. }) = (lower.value(node), &**index);
                code!(for __dp_steps in [0, #step * (__dp_segment.len as __dp::i128 - 1)] {
                    let #name = <#index_type as __dp::Coordinate>::at(__dp::Coordinate::coordinate(#name).wrapping_add(__dp_steps));
                    let _ = #value;
                })
            }
            Setup::Branch { conditions, then, otherwise } => {
                let (then, otherwise) = (self.prologue(then), self.prologue(otherwise));
                let tests = conditions.iter().map(|condition| lower.value(condition));
                match (then.is_empty() && otherwise.is_empty(), conditions.is_empty()) {
                    (true, _) => TokenStream::new(),
                    (false, true) => code!({ #then }),
                    (false, false) => code!(if #(#tests)&&* { #then } else { #otherwise }),
                }
            }
            Setup::For { counter, pattern, items, body } => {
                let counter = numbered("rounds_of", *counter);
                let (syntax, mentions, items, body) =
                    (&pattern.syntax, lower.mentions(pattern), lower.value(items), self.prologue(body));
                code!(for #syntax in #items {
                    if #counter == __dp::partition::MOST_ROUNDS { return __dp::Err(__dp::Stop::Declined); }
                    #counter += 1;
                    #mentions
                    #body
                })
            }
        }
    }

    fn walk(self, number: usize) -> TokenStream {
        let (lower, walk) = (self.lower, &self.partition.walks[number]);
        let (table, place) = (walk.read.table, start_of(self.partition, number));
        let arithmetic = of_table("arithmetic", table);
        let Some((_, rises)) = walk.motion else {
            let value = lower.read(&walk.read, Span::call_site());
            return code!(#place = __dp::slot(#arithmetic, #value););
        };
        let (store, subscripts) = (store(lower, table), lower.subscripts(table, &walk.read.subscripts));
        let along = if walk.is_in_column() { code!(along_column) } else { code!(along_row) };
        let slot = self.attempt(code!(#store.#along(__dp_segment, __dp_at, #rises)));
        let outside = if self.padded.contains(&number) {
            let (padding, sentinel) = (numbered("padding", number), of_table("sentinel", table));
            let value = self.attempt(code!(#sentinel(__dp_at)));
            code!(#padding = __dp::Some(#value);)
        } else {
            code!(return __dp::Err(__dp::Stop::Declined);)
        };
        let check = if let Access::Tabulated(_, tabulation) = lower.access {
            tabulation.checks.get(&walk.read.id)
        } else {
            None
        };
        let unfilled = check
            .map(order_of_read)
            .map(|when| code!(else if #when.is_ge() { return __dp::Err(__dp::Stop::Declined); }));
        code!({
            let __dp_at = #subscripts;
            #place = #slot;
            if #place == __dp::partition::NOWHERE { #outside } #unfilled
        })
    }
}

//! Streaks: the probes that survey one, and what the kernels of rows and of reducers share.

mod reduction;
mod rows;
mod weighted;

use super::Emitter;
use super::lower::{Access, Lower, order_of_read};
use super::names::{list_entry, numbered, of_table, store_in};
use super::vector::bounds_checks;
use crate::ir::*;
use crate::plan::{Group, Probe, Site, Survey, Tabulation};
use proc_macro2::{Ident, Span, TokenStream};
use quote::ToTokens;

/// Lowers the probes of one survey.
#[derive(Clone, Copy)]
struct Surveying<'a> {
    lower: Lower<'a>,
    survey: &'a Survey,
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
fn reached(slice: &dyn ToTokens, rises: bool) -> TokenStream {
    if rises { code!(#slice[__dp_done]) } else { code!((*__dp::streak::from_end(#slice, __dp_done))) }
}

/// Keeps variables from looking unused in a copy of the rule that lacks their uses.
fn mention<'a>(function: &'a Function, pattern: &'a Pattern) -> TokenStream {
    let names = pattern.bindings.iter().map(|&binding| &function[binding].name);
    code!(#(let _ = &#names;)*)
}

/// A walk's value in a kernel. Its stand-in has the rule's variables in place of subscripts.
fn walked_value(stand_in: &Node, value: &TokenStream) -> TokenStream {
    let names = stand_in.children().into_iter().filter_map(|node| match &node.kind {
        Kind::Variable(_, name) => Some(name),
        _ => None,
    });
    code!(stand_in.location.start => ({ #(let _ = &#names;)* #value }))
}

/// Swaps the arithmetic of `tables` for one that wraps. Gives the statements for before and after the kernel.
/// A debug build vectorises nothing, so it keeps the checked one.
fn watch(tables: impl Iterator<Item = TableId>) -> [TokenStream; 2] {
    let (mut before, mut after) = (TokenStream::new(), TokenStream::new());
    for table in tables {
        let [arithmetic, checked, notes] = ["arithmetic", "checked", "notes"].map(|role| of_table(role, table));
        before.extend(code! {
            #[cfg(not(debug_assertions))]
            let #notes = &__dp::streak::Watchable::notes(#checked);
            #[cfg(not(debug_assertions))]
            let #arithmetic = __dp::streak::Watchable::watched(#checked, #notes);
        });
        after.extend(code!(#[cfg(not(debug_assertions))] __dp::streak::Watchable::verdict(#checked, #notes)?;));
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
            code!(__dp::streak::with_lanes(__dp_stores, __dp_careful, #inlined |__dp_stores, __dp_careful| { #loops __dp::Ok(()) })?;)
        }
        false => loops,
    }
}

impl<'a> Lower<'a> {
    /// A `for`, or a read in one, that the group has a plan for.
    pub fn faster_loop(self, node: &'a Node) -> Option<TokenStream> {
        self.with_weights(node).or_else(|| self.without_weights(node))
    }

    fn without_weights(self, node: &'a Node) -> Option<TokenStream> {
        self.in_streaks(node).or_else(|| self.with_pinned_rows(node))
    }
}

impl Emitter<'_> {
    /// Declares what the loops of a group keep from cell to cell, and gives the statements that free it.
    pub fn kept_by_loops(self, group: &Group, tabulation: &Tabulation) -> [TokenStream; 2] {
        let (mut declared, mut names) = (TokenStream::new(), Vec::new());
        for (name, kept) in self.sliders(tabulation).into_iter().chain(self.weights(group, tabulation)) {
            declared.extend(code!(let #name = &#kept;));
            names.push(name);
        }
        [declared, code!(#(#names.release(__dp_call);)*)]
    }
}

impl<'a> Surveying<'a> {
    fn attempt(self, outcome: TokenStream) -> TokenStream {
        self.lower.attempt(outcome, Span::call_site())
    }

    /// Declares what the probes find, as it is for a site that they do not reach.
    fn sites(self) -> TokenStream {
        let declare = |Site { name, counter }: &Site, value: TokenStream| match counter {
            Some(_) => code!(let mut #name = [#value; __dp::streak::MOST_ROUNDS];),
            None => code!(let mut #name = #value; let _ = &#name;),
        };
        let truths = self.survey.truths.iter().map(|site| declare(site, code!(false)));
        let walks = self.survey.walks.iter().map(|walk| {
            let arithmetic = of_table("arithmetic", walk.read.table);
            declare(
                &walk.site,
                if walk.motion.is_some() {
                    code!(__dp::streak::NOWHERE)
                } else {
                    code!(__dp::streak::blank(#arithmetic))
                },
            )
        });
        let (paddings, counters) = (self.padded.iter().map(|&walk| numbered("padding", walk)), &self.survey.counters);
        let held = &self.survey.held;
        code! {
            use __dp::{streak::Borrowed as _, vector::Unsuited as _};
            #(let mut #held = __dp::None; let _ = &#held;)*
            #(#truths)* #(#walks)* #(let mut #paddings = __dp::None;)* #(let mut #counters = 0;)*
        }
    }

    /// Copies the truths, the sites of rounds and the held places into a kernel's closure, where the optimiser can see that
    /// they stay the same.
    fn truths(self) -> TokenStream {
        let Survey { truths, walks, held, .. } = self.survey;
        let rounds = walks.iter().map(|walk| &walk.site).filter(|site| site.counter.is_some());
        let names: Vec<&Ident> = truths.iter().chain(rounds).map(|site| &site.name).chain(held).collect();
        code!(#(let #names = #names;)*)
    }

    fn probes(self, probes: &'a [Probe]) -> TokenStream {
        probes.iter().map(|probe| self.probe(probe)).collect()
    }

    fn probe(self, probe: &'a Probe) -> TokenStream {
        let (lower, function) = (self.lower, self.lower.function());
        match probe {
            Probe::Let(statement) => {
                let pattern = if let Statement::Let { pattern, .. } = statement { Some(pattern) } else { None };
                let (statement, mentions) =
                    (lower.statement(statement, false), pattern.map(|pattern| mention(function, pattern)));
                code!(#statement #mentions)
            }
            Probe::Truth(site, condition) => {
                let (place, condition) = (site.place(), lower.value(condition));
                code!(#place = #condition;)
            }
            Probe::Test(site, sides, truths) => {
                let (place, [rising, other]) = (site.place(), sides.each_ref().map(|side| lower.value(side)));
                let truth = self.attempt(code!(__dp_streak.test(#rising, #other, [#(#truths),*])));
                code!(#place = #truth;)
            }
            Probe::Hold { name, node, is_indexed } => {
                let (place, kept) = (lower.place(node), if *is_indexed { code!(indexed) } else { code!(kept) });
                code!(#name = __dp::Some(__dp::streak::Held(&#place).#kept());)
            }
            Probe::Walk(number) => self.walk(*number),
            Probe::Decline => code!(if true {
                return __dp::Err(__dp::Stop::Declined);
            }),
            Probe::Bounds(node) => bounds_checks(lower, node),
            Probe::Branch { conditions, then, otherwise } => {
                let (then, otherwise) = (self.probes(then), self.probes(otherwise));
                let tests = conditions.iter().map(|condition| lower.value(condition));
                match (then.is_empty() && otherwise.is_empty(), conditions.is_empty()) {
                    (true, _) => TokenStream::new(),
                    (false, true) => code!({ #then }),
                    (false, false) => code!(if #(#tests)&&* { #then } else { #otherwise }),
                }
            }
            Probe::For { counter, pattern, items, body } => {
                let (syntax, mentions, items, body) =
                    (&pattern.syntax, mention(function, pattern), lower.value(items), self.probes(body));
                code!(for #syntax in #items {
                    if #counter == __dp::streak::MOST_ROUNDS { return __dp::Err(__dp::Stop::Declined); }
                    #counter += 1;
                    #mentions
                    #body
                })
            }
        }
    }

    fn walk(self, number: usize) -> TokenStream {
        let (lower, walk) = (self.lower, &self.survey.walks[number]);
        let (table, place) = (walk.read.table, walk.site.place());
        let arithmetic = of_table("arithmetic", table);
        let Some((_, rises)) = walk.motion else {
            let value = lower.read(&walk.read, Span::call_site());
            return code!(#place = __dp::slot(#arithmetic, #value););
        };
        let (store, subscripts) = (store(lower, table), lower.subscripts(table, &walk.read.subscripts));
        let along = if walk.is_in_column() { code!(along_column) } else { code!(along_row) };
        let slot = self.attempt(code!(#store.#along(__dp_streak, __dp_at, #rises)));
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
            if #place == __dp::streak::NOWHERE { #outside } #unfilled
        })
    }
}

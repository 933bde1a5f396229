//! The option `poll`: where generated code counts its work. Without the option, none of this is emitted.

use super::lower::{Exit, Lower};
use super::names::of_table;
use super::{Emitter, inlined};
use crate::ir::*;
use crate::plan::Group;
use proc_macro2::{Span, TokenStream};

impl Emitter<'_> {
    /// `code`, if the function is polled.
    pub fn if_polled(self, code: TokenStream) -> Option<TokenStream> {
        self.function.options.poll.as_ref().map(|_| code)
    }

    /// Declares `__dp_call`, whose value is `call`.
    pub fn watched(self, call: &TokenStream) -> TokenStream {
        let Some(poll) = &self.function.options.poll else { return code!(let __dp_call = &#call;) };
        code! {
            let __dp_poll = __dp::Poll::new(#poll);
            let __dp_call = __dp_poll.watch(#call);
            let __dp_call = &*__dp_call;
        }
    }

    /// The outcome of a new tally.
    fn new_tally(self) -> TokenStream {
        if self.function.options.parallel.is_some() {
            code!(__dp_call.shared_tally())
        } else {
            code!(__dp_call.tally())
        }
    }

    /// Declares `__dp_tally`, in a closure that gives an `Outcome`.
    pub fn tally(self) -> Option<TokenStream> {
        let tally = self.new_tally();
        self.if_polled(code!(let mut __dp_tally = #tally?; let _ = &mut __dp_tally;))
    }

    /// Adds so many cells or candidates to `__dp_tally`.
    pub fn count(self, work: &dyn quote::ToTokens) -> Option<TokenStream> {
        self.if_polled(code!(__dp_tally.add(#work)?;))
    }

    /// As many of some `rounds` as a kernel may take before they are counted.
    pub fn piece_of(self, rounds: TokenStream) -> TokenStream {
        self.if_polled(code!(__dp::Ord::min(#rounds, __dp::PIECE))).unwrap_or(rounds)
    }

    /// The outcome of `run` for the rounds between two `ends`, of so many `cells` each, which `__dp_tally` counts.
    pub fn in_pieces(
        self,
        ends: [TokenStream; 2],
        cells: usize,
        run: impl FnOnce([TokenStream; 2]) -> TokenStream,
    ) -> TokenStream {
        if self.function.options.poll.is_none() {
            return run(ends);
        }
        let ([first, end], run, inlined) = (ends, run([code!(__dp_from), code!(__dp_to)]), inlined());
        code!(__dp_tally.in_pieces(#first, #end, #cells, #inlined |__dp_from, __dp_to| #run))
    }

    /// The `fill` of a group. Before the last one the total is told, and after each a cancelled call ends, even if the
    /// code that took over from a cancelled fill had too little left to count.
    pub fn polled_fill(self, group: &Group, fill: TokenStream) -> TokenStream {
        if self.function.options.poll.is_none() {
            return fill;
        }
        let clauses = group.tables.iter().flat_map(|&table| self.plan.clauses(self.function, table));
        let is_known = group.tabulation().is_some()
            && self.plan.groups.last().is_some_and(|last| std::ptr::eq(last, group))
            && !clauses
                .flat_map(Clause::nodes)
                .flat_map(Node::descendants)
                .any(|it| matches!(it.kind, Kind::For { .. }));
        let domains = group.tables.iter().map(|&table| of_table("domain", table));
        let total = is_known.then(|| code!(__dp_call.expect(&[#(#domains.cells()),*]);));
        let place = format!("the fill of `{}`", self.function[group.tables[0]].name);
        let check = self.outside(&place).attempt(code!(__dp_call.work(0)), Span::call_site());
        code!(#total #fill #check;)
    }
}

impl Lower<'_> {
    /// The loop that `repeat` makes of a statement to put at the head of each round. `body` is the round.
    pub fn counted(self, body: &Node, repeat: impl FnOnce(Option<TokenStream>) -> TokenStream) -> TokenStream {
        let Function { header, options, .. } = self.function();
        let can_stop = match self.exit {
            // A row's kernel follows only a few rounds.
            Exit::Return => !body.descendants().any(|part| matches!(part.kind, Kind::Planned(Planned::NextRound(_)))),
            Exit::Defer => false,
            Exit::Panic(_) if header.fallible.is_some() => false,
            // The call of an `async fn` may have ended with its last read.
            _ if header.signature.asyncness.is_some() => body.descendants().any(|part| part.read().is_some()),
            _ => self.reducer.is_some() || body.descendants().any(|part| part.read().is_some()),
        };
        if options.poll.is_none() || !can_stop {
            return repeat(None);
        }
        let [tally, added] = [self.emitter.new_tally(), code!(__dp_tally.add(1))]
            .map(|outcome| self.attempt(outcome, Span::call_site()));
        let repeated = repeat(Some(code!(#added;)));
        code!({ let mut __dp_tally = #tally; #repeated })
    }
}

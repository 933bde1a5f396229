//! Cheaper items for a plain `for` over a range: counted, and only those which pass its tests of bits.

use crate::emit::lower::{Access, Exit, Lower};
use crate::ir::*;
use crate::plan::sieve::{self, Sieve};
use proc_macro2::{Ident, Span, TokenStream};

impl<'a> Lower<'a> {
    /// Those items, given the code for `all` of them. Each round still makes its tests.
    pub fn cheaper_rounds(
        self,
        pattern: &Pattern,
        items: &Node,
        body: &'a Node,
        all: &TokenStream,
    ) -> Option<TokenStream> {
        let (variable, rounds) = (pattern.name()?, items.rounds().filter(|rounds| !rounds.is_reversed)?);
        let is_fast = matches!((self.access, self.exit), (Access::Tabulated(..), Exit::Return)) || self.is_on_chain();
        let is_scanned = self.emitter.plan.column_scans.iter().any(|scan| scan.variable == variable);
        (is_fast && !is_scanned && !self.emitter.is_exact()).then_some(())?;
        let counted = if rounds.inclusive { code!(inclusive) } else { code!(exclusive) };
        let (all, sieve) =
            (code!(__dp::partition::Counted::#counted(#all)), sieve::find(self.function(), variable, body));
        // Leaving out one round would not pay.
        if sieve.tests.iter().any(|test| test.0 != "others") {
            let mask = self.aside().sifted(&sieve, &code!(__dp_all.mask()));
            return Some(code!(({ let __dp_all = #all; __dp::partition::sieve::Sifted::new(#mask, __dp_all) })));
        }
        let is_whole = |node: &Node| matches!(&node.kind, Kind::Admit { arithmetic: Arithmetic::Index, operand } if operand.variable() == Some(variable));
        (rounds.inclusive && body.descendants().any(is_whole)).then_some(all)
    }

    /// What the tests leave of `mask`. As in the loop, a test is only made if some round reaches it.
    pub(super) fn sifted(self, sieve: &Sieve<'a>, mask: &TokenStream) -> TokenStream {
        let tests = sieve.tests.iter().map(|&(test, operand)| {
            let (test, operand) = (Ident::new(test, Span::mixed_site()), self.place(operand));
            code!(if let __dp::Some(__dp_left @ 1..) = __dp_mask {
                let __dp_passing = __dp::partition::sieve::#test(__dp::partition::Hoisted(&(#operand)).integer());
                __dp_mask = __dp_passing.map(|__dp_passing| __dp_passing & __dp_left);
            })
        });
        code!(({ use __dp::partition::Borrowed as _; let mut __dp_mask = #mask; #(#tests)* __dp_mask }))
    }
}

//! A `for` that goes over only the rounds which pass its tests of bits.

use crate::emit::lower::{Access, Exit, Lower};
use crate::ir::*;
use crate::plan::sieve::{self, Sieve};
use proc_macro2::{Ident, Span, TokenStream};

impl<'a> Lower<'a> {
    /// The rounds of a `for` that may pass, given the code for `all` its items. Each still makes its tests.
    pub fn sifted_rounds(
        self,
        pattern: &Pattern,
        items: &Node,
        body: &'a Node,
        all: &TokenStream,
    ) -> Option<TokenStream> {
        let (Access::Tabulated(..), Exit::Return, false) = (self.access, self.exit, self.emitter.is_exact()) else {
            return None;
        };
        let sieve = sieve::find(self.function(), pattern.name()?, body);
        // Leaving out one round would not pay.
        sieve.tests.iter().find(|test| test.0 != "others")?;
        let mask = self.sifted(&sieve, &code!(__dp_all.mask()));
        let counted = if items.rounds().filter(|rounds| !rounds.is_reversed)?.inclusive {
            code!(inclusive)
        } else {
            code!(exclusive)
        };
        Some(code!(({
            let __dp_all = __dp::partition::Counted::#counted(#all);
            __dp::partition::sieve::Sifted::new(#mask, __dp_all)
        })))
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

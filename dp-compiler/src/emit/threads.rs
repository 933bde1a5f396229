//! What `#[dp(parallel)]` asks of a function's types.

use super::Emitter;
use crate::ir::*;
use proc_macro2::TokenStream;
use syn::spanned::Spanned;

impl Emitter<'_> {
    /// Insists that threads could share the cells of `tables` and all that their rules use.
    pub fn checks_for_threads(self, tables: &[TableId]) -> Option<TokenStream> {
        self.function.options.parallel?;
        let (mut checks, mut checked) = (TokenStream::new(), Vec::new());
        for table in tables.iter().map(|&table| &self.function[table]) {
            let (cell, span) = (&table.cell, table.cell.span());
            checks.extend(code!(span => __dp::cell_of_parallel::<#cell>();));
            let clauses = table.clauses.iter().chain(&table.sentinels);
            for node in clauses
                .flat_map(Clause::nodes)
                .chain(table.bound.iter().map(|bound| &bound.value))
                .flat_map(Node::descendants)
            {
                if let Kind::Variable(binding, name) = &node.kind
                    && self.function[*binding].role == Role::Outer
                    && !checked.contains(binding)
                {
                    checked.push(*binding);
                    checks.extend(code!(node.location.start => __dp::input_of_parallel(&#name);));
                }
            }
        }
        Some(checks)
    }
}

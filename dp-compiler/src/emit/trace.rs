//! `#[dp(trace)]`.

use super::Emitter;
use super::lower::Lower;
use crate::ir::TableId;
use proc_macro2::TokenStream;

impl<'a> Emitter<'a> {
    /// What a traced function needs before the fills of a system's `tables`.
    pub fn trace_system(self, _tables: &[TableId]) -> Option<TokenStream> {
        let span = self.function.options.trace?;
        Some(syn::Error::new(span, "this version does not support `trace`").into_compile_error())
    }

    /// The body of the closure that computes the cell whose indices are `__dp_key`, in any fill.
    pub fn observed_cell(self, lower: Lower<'a>, table: TableId) -> TokenStream {
        lower.cell(table)
    }

    pub fn observed_answer(self, lower: Lower<'a>) -> Lower<'a> {
        lower
    }

    /// The condition under which a fill must run cell by cell, carefully and once, so that it can be recorded.
    pub fn is_recording(self) -> Option<TokenStream> {
        None
    }
}

//! A system declared `from`.

use super::Emitter;
use crate::plan::{Group, Settling};
use proc_macro2::TokenStream;

impl<'a> Emitter<'a> {
    pub fn cyclic(self, _group: &'a Group, _settling: &'a Settling) -> TokenStream {
        TokenStream::new()
    }
}

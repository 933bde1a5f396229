//! The second function that `#[dp(batch(..))]` asks for.

pub mod signature;

use super::vector::InLanes;
use super::{Emitter, failure};
use crate::ir::{Function, Header};
use crate::parse::{flattened, is_word};
use crate::plan::{Plan, batch};
use proc_macro2::{Ident, TokenStream};
use signature::{Parameter, Passing};
use syn::Safety;

/// The `single` function as it has been emitted, followed by its batch if it has one.
pub fn appended(runtime: &TokenStream, function: &Function, plan: &Plan, single: TokenStream) -> TokenStream {
    if function.options.batch.is_empty() {
        return single;
    }
    let (header, parameters) = header(runtime, &function.header, &function.options.batch);
    let batch = Batch { emitter: Emitter { function, plan }, parameters };
    let (name, body) = (header.signature.ident.to_string(), batch.body(runtime, &single));
    let (lists, labels): (Vec<_>, Vec<_>) = function.options.batch.iter().map(|list| (list, list.to_string())).unzip();
    let batch = header.with_body(code! {
        use #runtime::__private as __dp;
        let __dp_len = __dp::batch::common_len(#name, &[#((#labels, #lists.len())),*]);
        #body
    });
    // A program may call only one of the two.
    code!(#[allow(dead_code)] #single #batch)
}

/// The batch of a function that has errors, so that its callers still check.
pub fn failed(runtime: &TokenStream, single: &Header, listed: &[Ident]) -> Option<TokenStream> {
    (!listed.is_empty()).then(|| failure(runtime, &header(runtime, single, listed).0, None))
}

fn header<'a>(runtime: &TokenStream, single: &'a Header, listed: &[Ident]) -> (Header, Vec<Parameter<'a>>) {
    signature::header(&code!(#runtime::__private::Vec), &code!(::core::convert::AsRef), single, listed)
}

struct Batch<'a> {
    emitter: Emitter<'a>,
    parameters: Vec<Parameter<'a>>,
}

impl Batch<'_> {
    fn body(&self, runtime: &TokenStream, single: &TokenStream) -> TokenStream {
        let (function, single, result) = (self.emitter.function, self.single(single), self.result());
        if function.header.signature.asyncness.is_some() {
            let result = result.map(|result| code!(: #result));
            return code! {
                let mut __dp_results = __dp::Vec::with_capacity(__dp_len);
                for __dp_number in 0..__dp_len {
                    let __dp_result #result = async { #single }.await;
                    __dp_results.push(__dp_result);
                }
                __dp_results
            };
        }
        let result = result.map(|result| code!(-> #result));
        let part = self.part(runtime, result.as_ref());
        let part = code! {
            let __dp_single = |__dp_number: __dp::usize| #result { #single };
            let __dp_part = |__dp_inputs| #part;
        };
        let Some(span) = function.options.parallel else { return code!(#part __dp_part(0..__dp_len)) };
        // Threads can share what a list refers to, whatever holds it.
        let borrowed = self.parameters.iter().filter_map(|Parameter { name, passing, .. }| {
            let Passing::Borrowed(target) = passing else { return None };
            Some(code!(let #name = __dp::batch::all_borrowed::<#target, _>(#name);))
        });
        let recorded =
            self.emitter.is_recording().map(|recording| code!(if #recording { return __dp_part(0..__dp_len); }));
        let shared = code!(span => __dp::batch::in_pool(__dp_len, &__dp_part));
        code!(#(#borrowed)* #part #recorded #shared)
    }

    /// The results for the range `__dp_inputs`.
    fn part(&self, runtime: &TokenStream, result: Option<&TokenStream>) -> TokenStream {
        let one_by_one = code!(__dp::batch::one_by_one(__dp_inputs, &__dp_single));
        let Ok(lanes) = batch::find(self.emitter.function, self.emitter.plan) else { return one_by_one };
        let lists = self.parameters.iter().filter(|parameter| matches!(parameter.passing, Passing::Borrowed(_)));
        let (lists, bindings, body) =
            (lists.map(argument), self.bindings(), InLanes::body(runtime, self.emitter, &lanes));
        let in_lanes = code!(__dp::batch::in_lanes(
            __dp_inputs,
            &__dp_single,
            |__dp_number| [#(__dp::batch::fetched(#lists).len()),*].into_iter().fold(0, __dp::usize::saturating_add),
            |__dp_number, __dp_turn| #result { #bindings #body },
        ));
        match self.emitter.is_recording() {
            Some(recording) => code!(if #recording { #one_by_one } else { #in_lanes }),
            None => in_lanes,
        }
    }

    /// The type of one result, unless only the function itself may name it.
    fn result(&self) -> Option<TokenStream> {
        let result = signature::result(&self.emitter.function.header);
        (!flattened(result.clone()).iter().any(|token| is_word(token, "impl"))).then_some(result)
    }

    /// The result for the input `__dp_number`. Without a `self`, a macro cannot tell whether a function is called `f`
    /// or `Self::f`, so that takes a copy of the body.
    fn single(&self, function: &TokenStream) -> TokenStream {
        let signature = &self.emitter.function.header.signature;
        let Some(receiver) = signature.receiver().filter(|_| !matches!(signature.safety, Safety::Unsafe(_))) else {
            let (bindings, body) = (self.bindings(), function.clone().into_iter().last());
            return code!(#bindings #body);
        };
        let generics = signature::generic_arguments(signature);
        let (name, this, arguments) = (&signature.ident, &receiver.self_token, self.parameters.iter().map(argument));
        let (span, awaited) = (this.span, signature.asyncness.map(|_| code!(.await)));
        code!(span => Self::#name #generics(__dp::batch::Shared::copy(&#this), #(#arguments),*) #awaited)
    }

    /// Gives the parameters their values for the input `__dp_number`.
    fn bindings(&self) -> TokenStream {
        let each = self.parameters.iter().map(|parameter| {
            let (attributes, pattern, value) = (&parameter.written.attrs, &parameter.written.pat, argument(parameter));
            code!(#(#attributes)* let #pattern = #value;)
        });
        each.collect()
    }
}

fn argument(Parameter { name, passing, .. }: &Parameter) -> TokenStream {
    let span = name.span();
    match passing {
        Passing::Shared => code!(span => __dp::batch::Shared::copy(&#name)),
        Passing::Borrowed(target) => code!(span => ::core::convert::AsRef::<#target>::as_ref(&#name[__dp_number])),
        Passing::Cloned => code!(span => __dp::Clone::clone(&#name[__dp_number])),
    }
}

//! The compiler behind `dp_runtime::dp!`. Depend on `dp-runtime` instead: this crate's interface is not stable.
//!
//! Each folder is a stage, and data flows one way: `parse`, `resolve`, `normalise`, `analyse`, `plan`, `emit`.

#![forbid(unsafe_code)]

/// `quote!` for generated code, whose variables are invisible to the user's. `span` is where errors in it point.
macro_rules! code {
    ($($span:ident).+ => $($tokens:tt)*) => {
        quote::quote_spanned!(proc_macro2::Span::mixed_site().located_at($($span).+) => $($tokens)*)
    };
    ($($tokens:tt)*) => { quote::quote_spanned!(proc_macro2::Span::mixed_site() => $($tokens)*) };
}

mod analyse;
mod constant;
mod control;
mod diagnostics;
mod emit;
mod ir;
mod normalise;
mod parse;
mod plan;
mod resolve;
#[cfg(feature = "study")]
#[doc(hidden)]
pub mod study;

use diagnostics::Diagnostics;
use proc_macro2::{TokenStream, TokenTree};
use syn::parse::{ParseStream, Parser};

/// Expands `path::to::runtime; functions`. Mistakes become `compile_error!` calls in the output.
#[doc(hidden)]
#[must_use]
pub fn expand(input: TokenStream) -> TokenStream {
    let mut tokens = input.into_iter();
    let ends_path = |token: &TokenTree| matches!(token, TokenTree::Punct(punct) if punct.as_char() == ';');
    let runtime: TokenStream = tokens.by_ref().take_while(|token| !ends_path(token)).collect();
    let functions: TokenStream = tokens.collect();
    let mut output = TokenStream::new();
    let expand_each = |input: ParseStream| {
        while !input.is_empty() {
            let item = parse::item(input)?;
            output.extend(compile(&runtime, &item).unwrap_or_else(|errors| {
                let (single, options) = (&item.header, parse::function(&item, &mut Diagnostics::default()).options);
                let batch = emit::batch::failed(&runtime, single, &options.batch);
                [emit::failure(&runtime, single, Some(errors))].into_iter().chain(batch).collect()
            }));
        }
        Ok(())
    };
    if let Err(error) = parse::check_nesting(functions.clone()).and_then(|()| expand_each.parse2(functions)) {
        output.extend(error.into_compile_error());
    }
    output
}

fn compile(runtime: &TokenStream, item: &parse::Item) -> syn::Result<TokenStream> {
    let (function, plan) = optimised(item)?;
    let single = match function.is_const() && !function.tables.is_empty() {
        true => constant::function(runtime, &function, &plan)?,
        false => emit::function(runtime, &function, &plan),
    };
    Ok(emit::batch::appended(runtime, &function, &plan, single))
}

/// The plan for the rules as they are written. Only this one finds mistakes, so that no optimisation can reject a program.
fn as_written(item: &parse::Item) -> syn::Result<(ir::Function, plan::Plan)> {
    let diagnostics = &mut Diagnostics::default();
    let syntax = parse::function(item, diagnostics);
    diagnostics.finish()?;
    let function = resolve::function(&item.header, &syntax, diagnostics);
    diagnostics.finish()?;
    let analysis = analyse::function(&function, diagnostics);
    diagnostics.finish()?;
    let plan = plan::function(&function, &function, analysis, diagnostics);
    diagnostics.finish()?;
    Ok((function, plan))
}

/// The plan for the normal form, unless only the other meets the function's `require`.
fn optimised(item: &parse::Item) -> syn::Result<(ir::Function, plan::Plan)> {
    let (written, plain) = as_written(item)?;
    let plain_verdict = plan::meets_requirements(&written, &plain);
    if written.is_const() {
        return plain_verdict.map(|()| (written, plain));
    }
    let mut shared = written.clone();
    normalise::share_cells(&mut shared);
    let (mut function, mut plan, normal) = normalised(shared.clone(), &plain);
    let (bands, mut orders) = (plan::band::find(&normal, &plan), plan::permute::orders(&normal, &plan));
    orders.retain(|table, _| !bands.contains_key(table));
    if !bands.is_empty() || !orders.is_empty() {
        function = shared;
        plan::band::apply(&mut function, &bands);
        plan::permute::apply(&mut function, &orders);
        (function, plan, _) = normalised(function, &plain);
        plan.bands = bands;
    }
    match plan::meets_requirements(&function, &plan) {
        Err(_) if plain_verdict.is_ok() => Ok((written, plain)),
        verdict => verdict.map(|()| (function, plan)),
    }
}

/// The function, the plan for its normal form, and that form.
fn normalised(mut function: ir::Function, plain: &plan::Plan) -> (ir::Function, plan::Plan, ir::Function) {
    let (normal, ignored) = (normalise::function(&mut function), &mut Diagnostics::default());
    let analysis = analyse::Analysis { ways: plain.ways.clone(), ..analyse::function(&normal, ignored) };
    let plan = plan::function(&function, &normal, analysis, ignored);
    (function, plan, normal)
}

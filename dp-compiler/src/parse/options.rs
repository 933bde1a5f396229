//! `#[dp(..)]`.

use super::ast::{Options, Requirement};
use crate::diagnostics::{Diagnostics, Location, error, listed, misspelt};
use quote::ToTokens;
use syn::Attribute;
use syn::meta::ParseNestedMeta;

const OPTIONS: [&str; 7] = ["memory", "steps", "poll", "require", "parallel", "trace", "batch"];
const REQUIREMENTS: [&str; 3] = ["tabulated", "rolling", "simd"];

pub fn parse(attributes: &[Attribute], diagnostics: &mut Diagnostics) -> Options {
    let mut options = Options::default();
    let parsed = attributes.iter().map(|attribute| attribute.parse_nested_meta(|meta| option(&meta, &mut options)));
    parsed.filter_map(Result::err).for_each(|error| diagnostics.push(error));
    options
}

fn option(meta: &ParseNestedMeta, options: &mut Options) -> syn::Result<()> {
    let (name, at) = name_of(meta);
    let repeated = match name.as_str() {
        "memory" => options.memory.replace(value(meta, "memory = 64 << 20")?).is_some(),
        "steps" => options.steps.replace(value(meta, "steps = 1_000_000")?).is_some(),
        "poll" => options.poll.replace(value(meta, "poll = |done, total| ControlFlow::Continue(())")?).is_some(),
        "parallel" => options.parallel.replace(at.start).is_some(),
        "trace" => options.trace.replace(at.start).is_some(),
        "batch" => !std::mem::replace(&mut options.batch, super::batch::names(meta)?).is_empty(),
        "require" => return meta.parse_nested_meta(|meta| requirement(&meta, options)),
        _ => return Err(unknown("option", &name, at, &OPTIONS)),
    };
    if repeated { Err(error(at, format!("`{name}` is given twice"), "keep one")) } else { Ok(()) }
}

fn value(meta: &ParseNestedMeta, example: &str) -> syn::Result<syn::Expr> {
    let (name, at) = name_of(meta);
    meta.value()
        .map_err(|_| error(at, format!("`{name}` needs a value"), format!("write one as in `{example}`")))?
        .parse()
}

fn requirement(meta: &ParseNestedMeta, options: &mut Options) -> syn::Result<()> {
    let (name, at) = name_of(meta);
    let requirement = match name.as_str() {
        "tabulated" => Requirement::Tabulated,
        "rolling" => Requirement::Rolling,
        "simd" => Requirement::Simd,
        _ => return Err(unknown("requirement", &name, at, &REQUIREMENTS)),
    };
    options.requirements.push((requirement, at.start));
    Ok(())
}

fn name_of(meta: &ParseNestedMeta) -> (String, Location) {
    (meta.path.to_token_stream().to_string(), Location::of(&meta.path))
}

fn unknown(what: &str, name: &str, at: Location, known: &[&str]) -> syn::Error {
    let fix = match misspelt(name, known.iter().map(ToString::to_string)) {
        Some(nearest) => format!("did you mean `{nearest}`?"),
        None => format!("the {what}s are {}", listed(known)),
    };
    error(at, format!("unknown {what} `{name}`"), fix)
}

//! `state`, `base`, `sentinel`, rules and `fill`.

use super::ast::{Bound, Clause, ClauseKind, Dimension, Direction, Fill, FillOrder, Range, State};
use super::{mistakes, ungrouped};
use crate::diagnostics::{Location, error};
use proc_macro2::Ident;
use quote::ToTokens;
use syn::parse::ParseStream;
use syn::{BinOp, Expr, RangeLimits, Token, bracketed, token};

const MOST_DIMENSIONS: usize = 8;

mod keyword {
    syn::custom_keyword!(from);
    syn::custom_keyword!(inverse);
    syn::custom_keyword!(soft);
}

pub fn state(input: ParseStream) -> syn::Result<State> {
    input.parse::<Ident>()?;
    let name: Ident = input.parse()?;
    let mut dimensions = Vec::new();
    let mut written = Location::from(name.span());
    while input.peek(token::Bracket) {
        let content;
        written.end = bracketed!(content in input).span.join();
        dimensions.push(dimension(&content, &name)?);
    }
    if dimensions.len() > MOST_DIMENSIONS {
        let problem = format!("`{name}` has {} dimensions, and the most is {MOST_DIMENSIONS}", dimensions.len());
        return Err(error(written, problem, "join some into one hashed key, such as `[rest: (u8, u8)]`"));
    } else if input.parse::<Option<Token![:]>>()?.is_none() || input.peek(Token![;]) || input.peek(Token![mod]) {
        return Err(error(
            written,
            format!("`{name}` has no cell type"),
            "add one after the dimensions, as in `: u64`",
        ));
    }
    let cell = input.parse()?;
    let mut temperature = soft(input)?;
    let mut bound = bound_of_cells(input)?;
    let modulus = input.parse::<Option<Token![mod]>>()?.map(|_| input.parse()).transpose()?;
    let inverse = input.parse::<Option<keyword::inverse>>()?;
    if let (Some(inverse), None) = (inverse, &modulus) {
        return Err(error(inverse.span, "`inverse` follows a modulus", "write `mod M inverse`"));
    }
    let start = input.parse::<Option<keyword::from>>()?.map(|_| input.parse()).transpose()?;
    temperature = temperature.or(soft(input)?);
    if let Some(other) = temperature.as_ref().and(modulus.as_ref().or(start.as_ref())) {
        let fix = "a soft table holds floats, and none of its cells may depend on itself";
        return Err(error(Location::of(other), "`soft` goes with neither `mod` nor `from`", fix));
    }
    bound = bound.or(bound_of_cells(input)?);
    if let Some(other) = bound.as_ref().and(modulus.as_ref().or(start.as_ref())) {
        let fix = "a bounded table holds ordered numbers, and none of its cells may depend on itself";
        return Err(error(Location::of(other), "a bound goes with neither `mod` nor `from`", fix));
    }
    if input.peek(Token![=]) {
        let fix =
            format!("give cells their values with `base {name}[..] = ..;`, and reads out of range with `sentinel`");
        return Err(error(input.span(), "a `state` takes no initial value", fix));
    }
    let last = start
        .as_ref()
        .or(modulus.as_ref())
        .or(bound.as_ref().map(|bound| &bound.value))
        .or(temperature.as_ref())
        .map_or_else(|| Location::of(&cell), Location::of);
    semicolon(input, inverse.map_or(last, |inverse| inverse.span.into()))?;
    Ok(State { name, dimensions, cell, modulus, inverts: inverse.is_some(), start, temperature, bound })
}

fn soft(input: ParseStream) -> syn::Result<Option<Expr>> {
    let Some(keyword) = input.parse::<Option<keyword::soft>>()? else { return Ok(None) };
    if input.is_empty() || input.peek(Token![;]) {
        return Err(error(keyword.span, "`soft` needs a temperature", "write `soft 1.0` for log-sum-exp"));
    }
    input.parse().map(Some)
}

fn bound_of_cells(input: ParseStream) -> syn::Result<Option<Bound>> {
    const FORMS: &str = "write `in ..=hi` to make the cells above `hi` infinite, or `in lo..` for those below `lo`";
    let Some(keyword) = input.parse::<Option<Token![in]>>()? else { return Ok(None) };
    let written: Expr = input.parse().map_err(|_| error(keyword.span, "expected a bound after this `in`", FORMS))?;
    if let Expr::Range(range) = ungrouped(&written)
        && let (None, RangeLimits::Closed(_), Some(value)) | (Some(value), RangeLimits::HalfOpen(_), None) =
            (&range.start, range.limits, &range.end)
    {
        return Ok(Some(Bound { is_upper: range.start.is_none(), value: Expr::clone(value) }));
    }
    Err(error(Location::of(&written), "a bound has one end, which it includes", FORMS))
}

fn dimension(input: ParseStream, table: &Ident) -> syn::Result<Dimension> {
    let ahead = input.fork();
    if ahead.parse::<Ident>().is_err() || !(ahead.is_empty() || ahead.peek(Token![:]) || ahead.peek(Token![in])) {
        let written = Location::of_stream(input.fork().parse()?);
        let at = if input.is_empty() { input.span().into() } else { written };
        return Err(error(at, "a dimension starts with the name of its index", "write it as `[i in 0..n]`"));
    }
    let name: Ident = input.parse()?;
    let annotation = input.parse::<Option<Token![:]>>()?.map(|_| input.parse()).transpose()?;
    let indices: Option<Expr> = input.parse::<Option<Token![in]>>()?.map(|_| input.parse()).transpose()?;
    let (range, items) = match indices.as_ref().map(ungrouped) {
        Some(Expr::Array(list)) => (Some(Range::below(list.elems.len())), Some(list.elems.iter().cloned().collect())),
        _ => (indices.as_ref().map(range).transpose()?, None),
    };
    if input.peek(Token![,]) {
        let fix = format!("write `state {table}[i in ..][j in ..]`");
        return Err(error(input.span(), "each dimension needs its own brackets", fix));
    } else if annotation.is_none() && range.is_none() {
        let fix = format!("write `[{name} in 0..n]`, or `[{name}: Type]` for a hashed key");
        return Err(error(name.span(), format!("`{name}` has neither a range nor a type"), fix));
    }
    Ok(Dimension { name, annotation, range, items })
}

fn range(expression: &Expr) -> syn::Result<Range> {
    if let Expr::Range(range) = ungrouped(expression)
        && let (Some(first), Some(end)) = (&range.start, &range.end)
    {
        let inclusive = matches!(range.limits, RangeLimits::Closed(_));
        return Ok(Range { first: Expr::clone(first), end: Expr::clone(end), inclusive });
    }
    let (problem, fix) = match ungrouped(expression) {
        Expr::Range(_) => ("a dimension's range needs both of its ends", "give both, or a type alone for a hashed key"),
        _ => (
            "a dimension takes a range that is written out",
            "write `first..end` or `first..=last`; the direction belongs in `fill`",
        ),
    };
    Err(error(Location::of(expression), problem, fix))
}

pub fn clause(input: ParseStream, kind: ClauseKind) -> syn::Result<Clause> {
    if kind != ClauseKind::Rule {
        input.parse::<Ident>()?;
    }
    let table: Ident = input.parse()?;
    let mut head = Vec::new();
    let mut head_location = Location::from(table.span());
    while input.peek(token::Bracket) {
        let content;
        head_location.end = bracketed!(content in input).span.join();
        head.push(content.parse()?);
    }
    if let Some(operator) = peek_compound(input) {
        let value = input.parse::<BinOp>().and_then(|_| input.parse());
        if let Some(pushing) = value.ok().and_then(|value| mistakes::push(&table, &head, head_location, &value)) {
            return Err(pushing);
        }
        let reducer = if matches!(operator, BinOp::MulAssign(_)) { "product" } else { "sum" };
        let problem = format!("a cell is defined once, so `{}` cannot change it", operator.to_token_stream());
        let fix = format!("gather its terms in one rule: `{table}[..] = {reducer}(for k in .. {{ .. }});`");
        return Err(error(Location::of(&operator), problem, fix));
    }
    if input.parse::<Option<Token![=]>>()?.is_none() {
        let fix = format!("write `{table}[..] = value;`, and any guard after the value: `= value if condition;`");
        return Err(error(head_location, "expected `=` after this head", fix));
    }
    let value = input.parse()?;
    let guard = input.parse::<Option<Token![if]>>()?.map(|_| input.parse()).transpose()?;
    if input.peek(Token![else]) {
        let fix = "write the other case as the next rule, or use `if .. { .. } else { .. }` in the value";
        return Err(error(input.span(), "a guard has no `else`", fix));
    }
    semicolon(input, Location::of(guard.as_ref().unwrap_or(&value)))?;
    Ok(Clause { kind, table, head, head_location, value, guard })
}

fn semicolon(input: ParseStream, after: Location) -> syn::Result<()> {
    let missing = |_| error(after.end, "expected `;` after this", "every declaration ends in one");
    input.parse::<Token![;]>().map(drop).map_err(missing)
}

/// The compound assignment that comes next, such as `+=`.
pub fn peek_compound(input: ParseStream) -> Option<BinOp> {
    input.fork().parse().ok().filter(is_compound)
}

pub fn is_compound(operator: &BinOp) -> bool {
    use BinOp as B;
    matches!(operator, B::AddAssign(_) | B::SubAssign(_) | B::MulAssign(_) | B::DivAssign(_) | B::RemAssign(_))
        || matches!(
            operator,
            B::BitXorAssign(_) | B::BitAndAssign(_) | B::BitOrAssign(_) | B::ShlAssign(_) | B::ShrAssign(_)
        )
}

pub fn fill(input: ParseStream) -> syn::Result<Fill> {
    const FORMS: &str = "write `fill forward;`, `fill reverse;`, `fill memo;`, or each index with `up` or `down`";
    let mut location = Location::from(input.parse::<Ident>()?.span());
    let mut listed = Vec::new();
    let order = loop {
        let word: Ident = input.parse()?;
        location.end = word.span();
        if listed.is_empty() && !input.peek(syn::Ident) {
            break match word.to_string().as_str() {
                "memo" => FillOrder::Memo,
                "forward" => FillOrder::Every(Direction::Up),
                "reverse" => FillOrder::Every(Direction::Down),
                _ => return Err(error(word.span(), format!("unknown fill `{word}`"), FORMS)),
            };
        }
        location.end = input.span();
        let direction = match input.parse::<Option<Ident>>()? {
            Some(direction) if direction == "up" => Direction::Up,
            Some(direction) if direction == "down" => Direction::Down,
            _ => return Err(error(location.end, format!("expected `up` or `down` after `{word}`"), FORMS)),
        };
        listed.push((word, direction));
        if input.parse::<Option<Token![,]>>()?.is_none() || input.peek(Token![;]) {
            break FillOrder::Listed(listed);
        }
    };
    semicolon(input, location)?;
    Ok(Fill { location, order })
}

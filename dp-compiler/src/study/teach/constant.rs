//! What a `const fn` needs instead: arrays of a fixed size for vectors, `while` for `for`, and no generic call.

use super::*;
use crate::study::types::FileTypes;
use syn::visit_mut::{self, VisitMut};
use syn::{Expr, ExprForLoop, RangeLimits, Stmt, parse_quote};

impl Teacher<'_> {
    /// Whether the lengths of a table are known before its function runs.
    fn has_constant_shape(&self, id: TableId) -> bool {
        let ranges = self.function[id].dimensions.iter().filter_map(Dimension::range);
        let mut ends = ranges.flat_map(|range| [&range.first, &range.end]);
        ends.all(|end| !self.is_pinned(end) && end.variables().all(|variable| self.types.is_item(variable)))
    }

    /// Whether it can be the length of an array. Rust lets that be a parameter, but not be computed from one.
    fn is_length(&self, length: &TokenStream) -> bool {
        let (length, generics) = (unsealed(length.clone()), &self.function.header.signature.generics);
        let mut names = generics.const_params().map(|it| &it.ident).chain(generics.type_params().map(|it| &it.ident));
        names.all(|name| *name == length.to_string() || !words(&length).contains(&name.to_string()))
    }

    fn has_fixed_shape(&self, id: TableId) -> bool {
        let mut positions = 0..self.function[id].dimensions.len();
        self.has_constant_shape(id) && positions.all(|position| self.is_length(&self.length(id, position)))
    }

    /// The items of a `for`. In a `const fn`, a slice shows that it is one.
    pub(super) fn items(&self, items: &Node) -> TokenStream {
        let (value, is_lent) = (self.value(items), matches!(self.types.of(items), Ty::Reference(_)));
        if self.is_const && is_lent { quote!(#value.iter()) } else { value }
    }

    /// In a `const fn`, a call of the prelude's `finite`.
    pub(super) fn constant_call(&self, Host { form, holes, .. }: &Host) -> Option<TokenStream> {
        let [called, argument] = &holes[..] else { return None };
        let is_finite = *form == Form::Call && called.keyword()? == "finite" && !self.source.types.declares("finite");
        let (ty, name) = (Some(self.types.of(argument)).filter(|_| self.is_const && is_finite)?, self.shared("value"));
        let infinities = [false, true].into_iter().filter(|&negative| !negative || !ty.is_natural());
        let (infinities, value) = (infinities.map(|negative| self.infinity(negative, Some(&ty))), self.value(argument));
        Some(quote!(match #value { #(#infinities)|* => None, #name => Some(#name) }))
    }

    fn width(&self, id: TableId, position: usize) -> Ident {
        let table = &self.function[id];
        self.shared(&format!("{}_{}_count", table.name, table.dimensions[position].name))
    }

    pub(super) fn allocate_fixed(&self, id: TableId) -> TokenStream {
        let Table { name, cell, dimensions, .. } = &self.function[id];
        let blank = self.cells_from(id, dimensions.len());
        let slot = if self.unfilled(id).is_some() { quote!(#cell) } else { quote!(Option<#cell>) };
        if self.has_fixed_shape(id) {
            let lengths: Vec<_> = (0..dimensions.len()).map(|position| self.length(id, position)).collect();
            let nested = |inner: TokenStream| lengths.iter().rfold(inner, |inner, length| quote!([#inner; #length]));
            let (ty, cells) = (nested(slot), nested(blank));
            return quote!(let mut #name: #ty = #cells;);
        }
        let width = |position: usize| {
            let (width, length) = (self.width(id, position), self.length(id, position));
            if !dimensions[position].is_jagged() {
                return quote!(let #width: usize = #length;);
            }
            let widest = dimensions[..position].iter().rfold(quote!(#width = max(#width, #length);), |body, outer| {
                let (index, values) = (&outer.name, self.values_of(outer));
                quote!(for #index in #values { #body })
            });
            quote!(let mut #width: usize = 0; #widest)
        };
        // Cells before the start of a range may be stored too.
        let corners = (!dimensions.iter().all(Dimension::starts_at_zero)).then(|| quote!(2 *));
        let widths = (1..dimensions.len()).map(width);
        let bytes =
            self.function.options.memory.as_ref().map_or(quote!(65_536), |bytes| sealed(quote!((#bytes) as usize)));
        let lengths = (0..dimensions.len()).map(|position| self.length(id, position));
        let room = match self.has_constant_shape(id) {
            true => lengths.reduce(|all, next| quote!(#all * #next)).unwrap_or_default(),
            false => quote!(#corners #bytes / std::mem::size_of::<#cell>()),
        };
        let heading =
            self.remarks.comment("A `const fn` has no `Vec`, so the cells lie row by row in an array of a fixed size.");
        if !self.is_length(&room) {
            // A parameter can still choose among lengths.
            let lengths = (8..=26).step_by(3).map(|power| number(1 << power));
            let each = lengths.map(|length| quote!(if const { #room <= #length } { &mut [#blank; #length] } else));
            return quote!(#heading #(#widths)* let #name: &mut [#slot] = #(#each)* { panic!("too large") };);
        }
        quote!(#heading #(#widths)* let mut #name: [#slot; #room] = [#blank; #room];)
    }

    /// The subscripts into the array that holds a table, given those into nested rows.
    pub(super) fn flattened(&self, id: TableId, offsets: Vec<TokenStream>) -> Vec<TokenStream> {
        if !self.is_const || self.has_fixed_shape(id) {
            return offsets;
        }
        let join = |(_, outer): (usize, TokenStream), (position, offset): (usize, TokenStream)| {
            let width = self.width(id, position);
            (position, sealed(quote!(#outer * #width + #offset)))
        };
        offsets.into_iter().enumerate().reduce(join).map(|(_, place)| place).into_iter().collect()
    }

    /// The statements of a function, with nothing left that `const` forbids.
    pub(super) fn constant_body(&self, code: &TokenStream) -> TokenStream {
        let Ok(Expr::Block(mut body)) = syn::parse2(unsealed(quote!({ #code }))) else { return code.clone() };
        let [next, more, end, list, at] = ["next", "more", "end", "list", "at"].map(|name| self.shared(name));
        Rewriter { helpers: self.helpers, next, more, end, list, at, file: &self.source.types }
            .visit_block_mut(&mut body.block);
        let statements = &body.block.stmts;
        quote!(#(#statements)*)
    }
}

struct Rewriter<'h> {
    helpers: &'h Helpers,
    next: Ident,
    more: Ident,
    end: Ident,
    list: Ident,
    at: Ident,
    file: &'h FileTypes,
}

fn bare(expression: &Expr) -> &Expr {
    if let Expr::Paren(inner) = expression { bare(&inner.expr) } else { expression }
}

impl Rewriter<'_> {
    /// A call of the `min` or `max` on `side`, of the helper that keeps a winner, or of `shape`.
    fn as_choice(&self, syn::ExprCall { func, args, .. }: &syn::ExprCall, side: Extreme) -> Option<Expr> {
        let Expr::Path(function) = &**func else { return None };
        let path: Vec<String> = function.path.segments.iter().map(|segment| segment.ident.to_string()).collect();
        let (name, beats) =
            (Reducer::Extreme(side).laws().name, if side == Extreme::Least { quote!(<) } else { quote!(>) });
        match (&path[..], &args.iter().collect::<Vec<_>>()[..]) {
            ([owner, called], _) if called == name && Int::named(owner).is_some() => {
                let better = self.helpers.name(Helper::Constant(side, owner));
                Some(parse_quote!(#better(#args)))
            }
            ([called], [grid]) if called == "shape" && !self.file.declares("shape") => {
                Some(parse_quote!(((#grid).len(), if (#grid).is_empty() { 0 } else { (#grid)[0].len() })))
            }
            ([called], _) if called == name => {
                Some(parse_quote!({ let (a, b) = (#args); if b #beats a { b } else { a } }))
            }
            ([called], [Expr::Reference(winner), label, value])
                if self.helpers.name(Helper::Sided("Keep", side)) == called =>
            {
                let (winner, next, end) = (&winner.expr, &self.next, &self.end);
                Some(parse_quote!(match (#value, #winner) {
                    (#next, Some((_, #end))) if !(#next #beats #end) => {}
                    (#next, _) => #winner = Some((#label, #next)),
                }))
            }
            _ => None,
        }
    }

    fn as_while(&self, ExprForLoop { label, pat, expr, body, .. }: &ExprForLoop) -> Option<Expr> {
        let (Self { next, more, end, .. }, statements) = (self, &body.stmts);
        let (items, falls) = match bare(expr) {
            Expr::MethodCall(call) if call.method == "rev" => (bare(&call.receiver), true),
            items => (items, false),
        };
        let range = match items {
            Expr::Range(range) => range,
            Expr::MethodCall(call) if call.method == "map" => {
                let (inner, Expr::Closure(syn::ExprClosure { inputs, body, .. })) =
                    (&call.receiver, call.args.first()?)
                else {
                    return None;
                };
                let rev = falls.then(|| quote!(.rev()));
                return self
                    .as_while(&parse_quote!(#label for #inputs in #inner #rev { let #pat = #body; #(#statements)* }));
            }
            Expr::Call(syn::ExprCall { args: mask, func, .. })
                if quote!(#func).to_string() == "bits" && !self.file.declares("bits") =>
            {
                let take = quote!(let #pat = #next.trailing_zeros() as usize; #next &= #next - 1;);
                return Some(
                    parse_quote!({ let mut #next = #mask; #label while #next != 0 { #take #(#statements)* } }),
                );
            }
            _ => {
                let (list, lend) = match items {
                    Expr::MethodCall(call) if call.method == "iter" => (&*call.receiver, Some(quote!(&))),
                    list => (list, matches!(list, Expr::Reference(_)).then(|| quote!(&))),
                };
                let (rev, all, at) = (falls.then(|| quote!(.rev())), &self.list, &self.at);
                let body = quote!(let #pat = #lend #all[#at]; #(#statements)*);
                let repeated = self.as_while(&parse_quote!(#label for #at in (0..#all.len()) #rev { #body }))?;
                return Some(parse_quote!({ let #all = &#list; #repeated }));
            }
        };
        let (low, high, is_closed) =
            (range.start.as_ref()?, range.end.as_ref()?, matches!(range.limits, RangeLimits::Closed(_)));
        let (first, last, step, before) =
            if falls { (high, low, quote!(-=), quote!(>)) } else { (low, high, quote!(+=), quote!(<)) };
        let is_simple = matches!(&**pat, syn::Pat::Ident(name) if name.mutability.is_none()) && !is_closed;
        Some(if is_simple && (falls || !words(body).contains("continue")) {
            let (early, late) = if falls { (quote!(#pat -= 1;), quote!()) } else { (quote!(), quote!(#pat += 1;)) };
            parse_quote!({ let (mut #pat, #end) = (#first, #last); #label while #pat #before #end { #early { #(#statements)* } #late } })
        } else if is_closed {
            let reaches = if falls { quote!(>=) } else { quote!(<=) };
            parse_quote!({
                let (mut #next, #end) = (#first, #last);
                let mut #more = #next #reaches #end;
                #label while #more { let #pat = #next; #more = #next != #end; if #more { #next #step 1; } #(#statements)* }
            })
        } else {
            let round = if falls { quote!(#next) } else { quote!(#next - 1) };
            parse_quote!({ let (mut #next, #end) = (#first, #last); #label while #next #before #end { #next #step 1; let #pat = #round; #(#statements)* } })
        })
    }
}

impl VisitMut for Rewriter<'_> {
    fn visit_expr_mut(&mut self, expression: &mut Expr) {
        visit_mut::visit_expr_mut(self, expression);
        let replacement = match &*expression {
            Expr::ForLoop(repeated) => self.as_while(repeated),
            Expr::Call(call) => {
                [Extreme::Least, Extreme::Greatest].into_iter().find_map(|side| self.as_choice(call, side))
            }
            _ => None,
        };
        if let Some(replacement) = replacement {
            *expression = replacement;
        }
    }

    fn visit_stmt_mut(&mut self, statement: &mut Stmt) {
        if !matches!(statement, Stmt::Item(_)) {
            visit_mut::visit_stmt_mut(self, statement);
        }
    }
}

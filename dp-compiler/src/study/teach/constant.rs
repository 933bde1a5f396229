//! What a `const fn` needs instead: arrays of a fixed size for vectors, `while` for `for`, and no generic call.

use super::Teacher;
use crate::ir::*;
use crate::study::helpers::{Helper, Helpers};
use crate::study::syntax::{sealed, unsealed, words};
use crate::study::types::Int;
use proc_macro2::{Ident, TokenStream};
use quote::quote;
use syn::visit_mut::{self, VisitMut};
use syn::{Expr, ExprForLoop, RangeLimits, Stmt, parse_quote};

impl Teacher<'_> {
    /// Whether the lengths of a table are known before its function runs.
    fn has_fixed_shape(&self, id: TableId) -> bool {
        let ends = self.function[id]
            .dimensions
            .iter()
            .filter_map(Dimension::range)
            .flat_map(|range| [&range.first, &range.end]);
        ends.into_iter().all(|end| !self.is_pinned(end) && end.variables().all(|variable| self.types.is_item(variable)))
    }

    fn width(&self, id: TableId, position: usize) -> Ident {
        let table = &self.function[id];
        self.shared(&format!("{}_{}_count", table.name, table.dimensions[position].name))
    }

    pub(super) fn allocate_fixed(&self, id: TableId) -> TokenStream {
        let table @ Table { name, cell, dimensions, .. } = &self.function[id];
        let blank = self.cells_from(id, dimensions.len());
        if self.has_fixed_shape(id) {
            let lengths: Vec<_> = (0..dimensions.len()).map(|position| self.length(id, position)).collect();
            let nested = |inner: TokenStream| lengths.iter().rfold(inner, |inner, length| quote!([#inner; #length]));
            let (ty, cells) = (nested(quote!(#cell)), nested(blank));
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
        // A triangle fills only half of its rectangle.
        let (widths, corners) = ((1..dimensions.len()).map(width), table.is_jagged().then(|| quote!(2 *)));
        let bytes =
            self.function.options.memory.as_ref().map_or(quote!(65_536), |bytes| sealed(quote!((#bytes) as usize)));
        let heading =
            self.remarks.comment("A `const fn` has no `Vec`, so the cells lie row by row in an array of a fixed size.");
        quote!(#heading #(#widths)* let mut #name: [#cell; #corners #bytes / size_of::<#cell>()] = [#blank; #corners #bytes / size_of::<#cell>()];)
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
        let (next, more, end) = (self.shared("next"), self.shared("more"), self.shared("end"));
        Rewriter { helpers: self.helpers, next, more, end }.visit_block_mut(&mut body.block);
        let statements = &body.block.stmts;
        quote!(#(#statements)*)
    }
}

struct Rewriter<'h> {
    helpers: &'h Helpers,
    next: Ident,
    more: Ident,
    end: Ident,
}

fn bare(expression: &Expr) -> &Expr {
    if let Expr::Paren(inner) = expression { bare(&inner.expr) } else { expression }
}

impl Rewriter<'_> {
    /// A call of the `min` or `max` on `side`, or of the helper that keeps a winner.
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
            _ => {
                let rev = falls.then(|| quote!(.rev()));
                return self.as_while(&parse_quote!(#label for #next in (0..#items.len()) #rev { let #pat = #items[#next]; #(#statements)* }));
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

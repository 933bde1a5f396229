//! Operands and operators, in the arithmetic that each was given.

use super::Site;
use crate::emit::numbered;
use crate::ir::*;
use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote};
use syn::spanned::Spanned;

impl Site<'_> {
    /// The runtime's value for an arithmetic, unless the operands keep their own type.
    pub fn arithmetic(self, arithmetic: Arithmetic) -> Option<TokenStream> {
        match arithmetic {
            Arithmetic::Rust | Arithmetic::Own | Arithmetic::Key(..) => None,
            Arithmetic::Index => Some(code!(__dp_const::INDEX)),
            Arithmetic::Unreduced(_) => Some(code!(__dp_const::UNREDUCED)),
            Arithmetic::Table(table) => Some(numbered("arithmetic", table.0).into_token_stream()),
        }
    }

    /// The type that an arithmetic computes in.
    pub fn type_of(self, arithmetic: Arithmetic) -> TokenStream {
        match arithmetic {
            Arithmetic::Table(table) => self.function[table].cell.to_token_stream(),
            Arithmetic::Index | Arithmetic::Unreduced(_) => code!(__dp::i128),
            _ => code!(_),
        }
    }

    /// Gives `call` two arguments: the primitive that `operand` is or refers to, and its bits.
    pub fn with_bits(self, operand: &Node, call: &dyn Fn(TokenStream) -> TokenStream) -> TokenStream {
        let (span, value) = (operand.location.start, self.value(operand));
        let call = call(code!(span => __dp_operand, __dp_operand as __dp::i128));
        let may_refer = matches!(operand.kind, Kind::Variable(..) | Kind::Host(_))
            && !matches!(operand.form(), Some(Form::Literal | Form::Cast))
            && self.function.dimension_of(operand).is_none();
        let followed =
            may_refer.then(|| code!(span => let __dp_operand = __dp_const::value(&__dp_operand, &__dp_operand);));
        code!(span => ({ let __dp_operand = #value; #followed #call }))
    }

    pub fn operator(self, node: &Node) -> TokenStream {
        let span = node.location.start;
        match &node.kind {
            Kind::Integer { value, tokens, arithmetic } => match self.arithmetic(*arithmetic) {
                None => tokens.clone(),
                Some(_) if *arithmetic == Arithmetic::Index => code!(span => (#value)),
                Some(arithmetic) => self.attempt(&code!(span => #arithmetic.admit(#value, #value, false)), span),
            },
            Kind::Infinity { negative, arithmetic } => {
                let infinity = if *negative { code!(span => negative_infinity) } else { code!(span => infinity) };
                let number = self.type_of(*arithmetic);
                code!(span => __dp_const::#infinity::<#number>())
            }
            Kind::Shift { literal, operator, by, arithmetic } => {
                let (literal, by) = (self.value(literal), self.value(by));
                match self.arithmetic(*arithmetic) {
                    Some(arithmetic) => self.attempt(&code!(span => #arithmetic.shifted(#literal, #by)), span),
                    None => quote!(#literal #operator #by),
                }
            }
            Kind::Admit { arithmetic, operand } => self.admit(*arithmetic, operand),
            Kind::Negate { operand, arithmetic } => {
                let operand = self.value(operand);
                if *arithmetic == Arithmetic::Rust {
                    return code!(span => -#operand);
                }
                let negated = self.apply("Negate", *arithmetic, &code!(span => -__dp_left), span);
                code!(span => ({ let __dp_left = #operand; let __dp_right = __dp_left; #negated }))
            }
            Kind::Binary { operator, token, left, right, arithmetic } => {
                let (span, left, right) = (token.span(), self.value(left), self.value(right));
                match arithmetic {
                    Arithmetic::Rust => quote!(#left #token #right),
                    Arithmetic::Index if self.function.cannot_overflow(node) => code!(span => (#left #token #right)),
                    _ => self.binary(*operator, *arithmetic, &left, &right, span),
                }
            }
            Kind::Compound { operator, token, place, value, arithmetic } => {
                let (span, infinite) = (token.span(), self.function.may_be_infinite(place));
                let (place, value) = (self.value(place), self.value(value));
                let old = match self.arithmetic(*arithmetic) {
                    None if *arithmetic == Arithmetic::Rust => return quote!(#place #token #value),
                    None => code!(*__dp_place),
                    Some(arithmetic) => self.attempt(
                        &code!(span => #arithmetic.admit(*__dp_place, *__dp_place as __dp::i128, #infinite)),
                        span,
                    ),
                };
                let new = self.binary(*operator, *arithmetic, &old, &code!(__dp_term), span);
                code!(span => ({ let (__dp_term, __dp_place) = (#value, &mut #place); *__dp_place = #new; }))
            }
            Kind::Compare { token, left, right, mode, .. } => {
                let (left, right) = (self.value(left), self.value(right));
                match mode {
                    Comparison::WithInfinity => {
                        code!(span => ({ let [__dp_left, __dp_right] = [#left, #right]; __dp_left #token __dp_right }))
                    }
                    _ => quote!(#left #token #right),
                }
            }
            _ => TokenStream::new(),
        }
    }

    pub fn binary(
        self,
        operator: Operator,
        arithmetic: Arithmetic,
        left: &TokenStream,
        right: &TokenStream,
        span: Span,
    ) -> TokenStream {
        let mut symbol = operator.symbol();
        symbol.set_span(Span::mixed_site().located_at(span));
        let plain = code!(span => __dp_left #symbol __dp_right);
        let result = self.apply(&format!("{operator:?}"), arithmetic, &plain, span);
        code!(span => ({ let [__dp_left, __dp_right] = [#left, #right]; #result }))
    }

    /// The runtime's `operator` on `__dp_left` and `__dp_right`. In their own type it only checks the `plain` one.
    fn apply(self, operator: &str, arithmetic: Arithmetic, plain: &TokenStream, span: Span) -> TokenStream {
        let operator = Ident::new(operator, Span::mixed_site());
        let operator = code!(__dp_const::Operator::#operator);
        if let Some(arithmetic) = self.arithmetic(arithmetic) {
            return self.attempt(&code!(span => #arithmetic.apply(#operator, __dp_left, __dp_right)), span);
        }
        let check =
            code!(span => __dp_const::check(__dp_left, #operator, __dp_left as __dp::i128, __dp_right as __dp::i128));
        let check = self.attempt(&check, span);
        code!(span => { #check; #plain })
    }

    fn admit(self, context: Arithmetic, operand: &Node) -> TokenStream {
        let (span, infinite) = (operand.location.start, self.function.may_be_infinite(operand));
        if context == Arithmetic::Index && self.function.is_ranged_index(operand) {
            let index = self.value(operand);
            return code!(span => (#index as __dp::i128));
        }
        let admitted = self.with_bits(operand, &|operand| match self.arithmetic(context) {
            Some(arithmetic) if context != Arithmetic::Index => code!(span => #arithmetic.admit(#operand, #infinite)),
            _ => code!(span => __dp_const::exact(#operand)),
        });
        self.attempt(&admitted, span)
    }
}

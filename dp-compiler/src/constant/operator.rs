//! Operands and operators, in the arithmetic that each was given.

use super::table::local;
use super::*;

impl Site<'_> {
    /// The runtime's value for an arithmetic, unless the operands keep their own type.
    pub fn arithmetic(self, arithmetic: Arithmetic) -> Option<TokenStream> {
        match arithmetic {
            Arithmetic::Rust | Arithmetic::Own | Arithmetic::Key(..) => None,
            Arithmetic::Index => Some(code!(__dp_const::INDEX)),
            Arithmetic::Unreduced(_) => Some(code!(__dp_const::UNREDUCED)),
            Arithmetic::Table(table) => Some(local("arithmetic", table).into_token_stream()),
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

    /// Whether it is that of cells which are spelt as floats, `bool` or `char`, and so has nothing to check.
    fn is_unchecked(self, arithmetic: Arithmetic) -> bool {
        matches!(arithmetic, Arithmetic::Table(table) if !self.function[table].may_hold_integers())
    }

    /// The primitive that `operand` is or refers to.
    pub fn primitive(self, operand: &Node) -> TokenStream {
        let (span, value) = (operand.location.start, self.value(operand));
        if !may_refer(self.function, operand) {
            return code!(span => (#value));
        }
        code!(span => ({ let __dp_operand = &(#value); *__dp_const::Behind(__dp_operand, __dp_operand).1 }))
    }

    pub fn operator(self, node: &Node) -> TokenStream {
        let span = node.location.start;
        match &node.kind {
            Kind::Integer { value, tokens, arithmetic } => match arithmetic {
                Arithmetic::Index | Arithmetic::Unreduced(_) => code!(span => (#value)),
                Arithmetic::Table(_) => self.converted(*arithmetic, &code!(span => #value), false, span),
                _ => tokens.clone(),
            },
            Kind::Infinity { negative, arithmetic } => {
                let infinity = if *negative { code!(span => negative_infinity) } else { code!(span => infinity) };
                let number = self.type_of(*arithmetic);
                code!(span => (const { __dp_const::#infinity::<#number>() }))
            }
            Kind::Shift { literal, operator, by, arithmetic } => {
                let (literal, by) = (self.value(literal), self.value(by));
                match self.arithmetic(*arithmetic) {
                    Some(arithmetic) => self.attempt(&code!(span => #arithmetic.shifted(#literal, #by)), span),
                    None => quote!(#literal #operator #by),
                }
            }
            Kind::Admit { arithmetic, operand } => self.admit(*arithmetic, operand),
            Kind::Negate { operand, arithmetic: Arithmetic::Rust } => {
                [code!(span => -), self.value(operand)].into_iter().collect()
            }
            Kind::Negate { operand, arithmetic } => {
                let (operand, negated) =
                    (self.primitive(operand), self.apply("Negate", *arithmetic, &code!(span => -__dp_left), span));
                code!(span => ({ let __dp_left = #operand; let __dp_right = __dp_left; #negated }))
            }
            Kind::Binary { operator, token, left, right, arithmetic: Arithmetic::Own } => {
                self.own(*operator, left, right, token.span())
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
                let (place, term) = (self.value(place), self.primitive(value));
                let old = match arithmetic {
                    Arithmetic::Rust => return [place, quote!(#token), self.value(value)].into_iter().collect(),
                    Arithmetic::Table(_) => self.converted(*arithmetic, &code!(*__dp_place), infinite, span),
                    _ => code!(*__dp_place),
                };
                let new = self.binary(*operator, *arithmetic, &old, &code!(__dp_term), span);
                code!(span => ({ let (__dp_term, __dp_place) = (#term, &mut #place); *__dp_place = #new; }))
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

    /// An operator in the type of its operands. The runtime is asked only where a simple test does not show that it fits.
    fn own(self, operator: Operator, left: &Node, right: &Node, span: Span) -> TokenStream {
        let (symbol, left) = (symbol(operator, span), self.primitive(left));
        let (bound, right, is_positive) = match &right.kind {
            Kind::Integer { value: 1.., tokens, .. } => (None, tokens.clone(), None),
            _ => {
                let right = self.primitive(right);
                (Some(code!(let __dp_right = #right;)), code!(__dp_right), Some(code!(__dp_right as __dp::i128 > 0 &&)))
            }
        };
        let greatest = code!((if true { <_ as __dp_const::Scalar>::GREATEST } else { __dp_left }));
        let fits = match operator {
            Operator::Add => code!(__dp_left <= #greatest - #right),
            Operator::Subtract => code!(__dp_left >= #right),
            Operator::Multiply => code!(__dp_left as __dp::i128 >= 0 && __dp_left <= #greatest / #right),
            Operator::Divide | Operator::Remainder => code!(true),
        };
        let check = self.check(&format!("{operator:?}"), &right, span);
        code!(span => ({ let __dp_left = #left; #bound if #is_positive #fits {} else { #check; } __dp_left #symbol #right }))
    }

    pub fn binary(
        self,
        operator: Operator,
        arithmetic: Arithmetic,
        left: &TokenStream,
        right: &TokenStream,
        span: Span,
    ) -> TokenStream {
        let symbol = symbol(operator, span);
        let plain = code!(span => __dp_left #symbol __dp_right);
        let result = self.apply(&format!("{operator:?}"), arithmetic, &plain, span);
        code!(span => ({ let [__dp_left, __dp_right] = [#left, #right]; #result }))
    }

    /// The runtime's `operator` on `__dp_left` and `__dp_right`. In their own type it only checks the `plain` one.
    fn apply(self, operator: &str, arithmetic: Arithmetic, plain: &TokenStream, span: Span) -> TokenStream {
        match self.arithmetic(arithmetic) {
            Some(_) if self.is_unchecked(arithmetic) => plain.clone(),
            Some(arithmetic) => {
                let operator = Ident::new(operator, Span::mixed_site());
                self.attempt(
                    &code!(span => #arithmetic.apply(__dp_const::Operator::#operator, __dp_left, __dp_right)),
                    span,
                )
            }
            None => {
                let check = self.check(operator, &code!(__dp_right), span);
                code!(span => { #check; #plain })
            }
        }
    }

    fn check(self, operator: &str, right: &TokenStream, span: Span) -> TokenStream {
        let (operator, bits) =
            (Ident::new(operator, Span::mixed_site()), code!(__dp_left as __dp::i128, #right as __dp::i128));
        self.attempt(&code!(span => __dp_const::check(__dp_left, __dp_const::Operator::#operator, #bits)), span)
    }

    fn admit(self, context: Arithmetic, operand: &Node) -> TokenStream {
        let (span, value) = (operand.location.start, self.primitive(operand));
        match self.coordinate(operand).filter(|_| self.function.is_ranged_index(operand)) {
            Some((coordinate, _)) if context == Arithmetic::Index => coordinate.clone(),
            _ if context == Arithmetic::Index => {
                let exact = self.attempt(&code!(span => __dp_const::exact(__dp_operand, __dp_whole)), span);
                code!(span => ({
                    let __dp_operand = #value;
                    let __dp_whole = __dp_operand as __dp::i128;
                    if __dp_whole >= 0 { __dp_whole } else { #exact }
                }))
            }
            _ if self.is_twin(context) => {
                // The step around an operand is blamed for its size, but not for its passing for an infinity.
                let admitted = self.admitted(context, self.function.may_be_infinite(operand), span);
                let reserved = self.blaming(operand).fail(&code!(__dp::Stop::Reserved), span);
                let screened =
                    code!((match #admitted { __dp::Err(__dp::Stop::Reserved) => #reserved, __dp_other => __dp_other }));
                let admitted = self.attempt(&screened, span);
                code!(span => ({ let __dp_operand = #value; #admitted }))
            }
            _ => self.converted(context, &value, self.function.may_be_infinite(operand), span),
        }
    }

    /// The outcome of converting `__dp_operand`.
    fn admitted(self, context: Arithmetic, infinite: bool, span: Span) -> TokenStream {
        let (arithmetic, number) = (self.arithmetic(context), self.type_of(context));
        code!(span => #arithmetic.admit(__dp_operand, __dp_operand as __dp::i128, __dp_operand as #number, #infinite))
    }

    /// A primitive, as it enters an arithmetic.
    pub fn converted(self, context: Arithmetic, value: &TokenStream, infinite: bool, span: Span) -> TokenStream {
        let (number, admitted) = (self.type_of(context), self.admitted(context, infinite, span));
        let admitted = match self.is_unchecked(context) && !infinite {
            true => code!(span => if false { let _ = #admitted; } __dp_operand as #number),
            false => self.attempt(&admitted, span),
        };
        code!(span => ({ let __dp_operand = #value; #admitted }))
    }
}

fn symbol(operator: Operator, span: Span) -> proc_macro2::Punct {
    let mut symbol = operator.symbol();
    symbol.set_span(Span::mixed_site().located_at(span));
    symbol
}

/// Whether its spelling leaves open that the node is a reference.
fn may_refer(function: &Function, node: &Node) -> bool {
    match &node.kind {
        Kind::Variable(variable, _) => {
            let mut loops = function.nodes().flat_map(Node::descendants);
            let counts = |node: &Node| matches!(&node.kind, Kind::For { pattern, items, .. } if pattern.name() == Some(*variable) && items.rounds().is_some());
            let is_word = function[*variable].annotation.as_ref().and_then(type_word).is_some();
            !(function.dimension_of(node).is_some() || is_word || loops.any(counts))
        }
        Kind::Host(host) => {
            !matches!(host.form, Form::Literal | Form::Cast | Form::Position(_)) && !node.is_condition()
        }
        _ => false,
    }
}

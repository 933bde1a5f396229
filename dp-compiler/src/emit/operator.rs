//! Operands and operators, in the arithmetic that each was given.

use super::lower::{Exit, Lower, spanning};
use super::names::{located, of_table};
use crate::ir::*;
use proc_macro2::{Ident, Literal, Span, TokenStream};
use quote::{ToTokens, quote};
use syn::spanned::Spanned;

/// The runtime's method for an operator.
pub fn method(operator: Operator, span: Span) -> Ident {
    let name = match operator {
        Operator::Add => "plus",
        Operator::Subtract => "minus",
        Operator::Multiply => "times",
        Operator::Divide => "over",
        Operator::Remainder => "modulo",
    };
    located(Ident::new(name, Span::mixed_site()), span)
}

impl<'a> Lower<'a> {
    /// The runtime's value for an arithmetic.
    pub fn arithmetic(self, arithmetic: Arithmetic, span: Span) -> TokenStream {
        match arithmetic {
            Arithmetic::Rust | Arithmetic::Own => code!(span => __dp::OWN),
            Arithmetic::Index => code!(span => __dp::INDEX),
            Arithmetic::Unreduced(_) => code!(span => __dp::UNREDUCED),
            Arithmetic::Table(table) => {
                let name = located(of_table("arithmetic", table), span);
                let is_fast = self.table.is_some() && self.emitter.twin_of(table).is_none();
                if is_fast && self.function()[table].has_constant_modulus() {
                    let constant = of_table("constant_modulus", table);
                    return code!(span => #name.or_constant(#constant));
                }
                quote!(#name)
            }
            Arithmetic::Key(table, dimension) => {
                let key = &self.function()[table].dimensions[dimension].index_type;
                code!(span => __dp::Probe::<#key>::NEW.subscript())
            }
        }
    }

    /// A literal, `INF`, a shifted literal or a converted operand.
    pub fn operand(self, node: &'a Node) -> TokenStream {
        let span = node.location.start;
        match &node.kind {
            Kind::Integer { tokens, arithmetic: Arithmetic::Rust, .. } => tokens.clone(),
            Kind::Integer { value, arithmetic: Arithmetic::Index, .. } => {
                let mut literal = Literal::i128_suffixed(*value);
                literal.set_span(Span::mixed_site().located_at(span));
                code!(span => (#literal))
            }
            Kind::Integer { tokens, arithmetic, .. } => {
                let arithmetic = self.arithmetic(*arithmetic, span);
                self.attempt(code!(span => #arithmetic.literal(#tokens)), span)
            }
            Kind::Infinity { negative, arithmetic } => {
                let arithmetic = self.arithmetic(*arithmetic, span);
                if *negative {
                    code!(node.location.end => #arithmetic.negative_infinity())
                } else {
                    code!(span => #arithmetic.infinity())
                }
            }
            Kind::Shift { literal, operator, by, arithmetic } => {
                let (literal, by) = (self.value(literal), self.value(by));
                if *arithmetic == Arithmetic::Rust {
                    return quote!(#literal #operator #by);
                }
                let arithmetic = self.arithmetic(*arithmetic, span);
                self.attempt(code!(span => #arithmetic.shifted(#literal, #by)), span)
            }
            Kind::Admit { arithmetic, operand } => self.admit(*arithmetic, operand),
            _ => self.value(node),
        }
    }

    fn admit(self, context: Arithmetic, operand: &'a Node) -> TokenStream {
        let (span, mut value) = (operand.location.start, self.value(operand));
        if context == Arithmetic::Index && self.function().is_ranged_index(operand) {
            return code!(span => __dp::Coordinate::coordinate(#value));
        }
        if matches!(operand.form(), Some(Form::Call | Form::Method(_) | Form::Macro | Form::Literal)) {
            let hinting = if let Arithmetic::Unreduced(table) = context { Arithmetic::Table(table) } else { context };
            let hinting = self.arithmetic(hinting, span);
            value = code!(span => #hinting.hint(#value).pinned());
        }
        if context == Arithmetic::Index {
            return self.attempt(code!(span => __dp::exact(#value)), span);
        }
        let (mut arithmetic, infinite) = (self.arithmetic(context, span), self.function().may_be_infinite(operand));
        if let Arithmetic::Table(twin) = context
            && self.emitter.twin_of(twin).is_some()
        {
            value = code!(span => #arithmetic.screen(#value).pinned());
            let is_input = operand.origin.is_none() && !self.function().is_ranged_index(operand);
            // A bound judges the exact value, whatever that is.
            if is_input && self.function()[twin].bound.is_none() {
                arithmetic = code!(span => #arithmetic.taking_input());
            }
        }
        let admitted = self.attempt(code!(span => __dp::Leaf(#arithmetic, #value).admitted(#infinite)), span);
        if matches!(operand.kind, Kind::Variable(..)) { admitted } else { spanning(&admitted, operand.location) }
    }

    /// A negation, a binary operator, a compound assignment or a comparison.
    pub fn operator(self, node: &'a Node) -> TokenStream {
        match &node.kind {
            Kind::Negate { operand, arithmetic } => self.negation(operand, *arithmetic, node.location.start),
            Kind::Binary { operator, token, left, right, arithmetic } => {
                let (span, sides) = (token.span(), [&**left, &**right]);
                let [left, right] = sides.map(|side| self.value(side));
                match arithmetic {
                    Arithmetic::Rust => quote!(#left #token #right),
                    Arithmetic::Index if self.function().cannot_overflow(node) => code!(span => (#left #token #right)),
                    Arithmetic::Own => {
                        let operands = code!(span => __dp::Operands(&__dp_left, &__dp_right));
                        let result = code!(span => __dp_left #token __dp_right);
                        let checked = self.beside(&operands, Some(*operator), &result, None, span);
                        code!(span => (match (#left, #right) { (__dp_left, __dp_right) => #checked }))
                    }
                    _ => {
                        // Another type may have a `+=`, and no `+`.
                        let right =
                            if crate::parse::is_compound(token) { self.number(*arithmetic, right) } else { right };
                        let applied = self.apply_over(node, *operator, *arithmetic, [&left, &right], span);
                        self.keeping_integers(*arithmetic, sides, [&left, &right], applied)
                    }
                }
            }
            Kind::Compound { operator, token, place, value, arithmetic } => {
                let (span, infinite) = (token.span(), self.function().may_be_infinite(place));
                let (place, value) = (self.aside().place(place), self.value(value));
                let assignment = match arithmetic {
                    Arithmetic::Rust => return quote!(#place #token #value),
                    Arithmetic::Own => {
                        let operands = code!(span => __dp::Operands(&*__dp_left, &__dp_right));
                        let result = code!(span => *__dp_left #token __dp_right);
                        self.beside(&operands, Some(*operator), &result, Some(code!(*__dp_left =)), span)
                    }
                    _ => {
                        let (arithmetic, method) = (self.arithmetic(*arithmetic, span), method(*operator, span));
                        self.attempt(
                            code!(span => __dp::Compound(#arithmetic, __dp_left, __dp_right, #infinite).#method()),
                            span,
                        )
                    }
                };
                code!(span => (match (#value, &mut #place) { (__dp_right, __dp_left) => #assignment }))
            }
            Kind::Compare { token, left, right, mode, .. } => {
                if let Some([left, right]) =
                    self.sides_of_unknown_type(left, right).filter(|_| *mode == Comparison::Exact)
                {
                    return quote!(#left #token #right);
                }
                let (span, left, right) = (token.span(), self.place(left), self.place(right));
                match mode {
                    Comparison::Rust | Comparison::Exact => quote!(#left #token #right),
                    Comparison::WithInfinity => {
                        code!(span => (match __dp::pair(#left, #right) { (__dp_left, __dp_right) => __dp_left #token __dp_right }))
                    }
                }
            }
            _ => self.value(node),
        }
    }

    /// An operator that is `applied` to two `sides`, whose `code` is given. In a float table, an integer stays one if the
    /// other side turns out to be no primitive.
    fn keeping_integers(
        self,
        arithmetic: Arithmetic,
        sides: [&Node; 2],
        code: [&TokenStream; 2],
        applied: TokenStream,
    ) -> TokenStream {
        /// The other side is written twice to learn its type, so a larger one is taken for a primitive.
        const LARGEST_COPY: usize = 11;
        let function = self.function();
        let Arithmetic::Table(table) = arithmetic else { return applied };
        let declared = self.emitter.twin_of(table).unwrap_or(table);
        let decides = |&side: &usize| {
            function[table].may_hold_floats()
                && may_be_integer(declared, sides[1 - side])
                && may_be_foreign(function, declared, sides[side])
                && sides[side].value_positions().len() <= LARGEST_COPY
        };
        let own = of_table("arithmetic", table);
        (0..2).filter(decides).map(|side| code[side]).fold(applied, |applied, other| {
            code!(({
                let __dp_type = &__dp::Probe::NEW;
                if false { __dp_type.foresee(&#other) }
                let #own = __dp::Leaf(#own.keeping_integers(), __dp_type).beside(#own);
                #applied
            }))
        })
    }

    /// `t[k] * i > limit` is exact if the cells turn out to be integers, and plain Rust otherwise.
    fn sides_of_unknown_type(self, left: &'a Node, right: &'a Node) -> Option<[TokenStream; 2]> {
        let (Kind::Admit { operand: left, .. }, Kind::Admit { operand: right, .. }) = (&left.kind, &right.kind) else {
            return None;
        };
        let unknown = |table: &TableId| self.function()[*table].class == CellClass::Unknown;
        let table = left.origin.filter(unknown).or(right.origin.filter(unknown))?;
        let is_computed = |side: &Node| side.origin.is_some() && matches!(side.kind, Kind::Binary { .. });
        (is_computed(left) || is_computed(right)).then(|| {
            [left, right].map(|side| {
                let span = side.location.start;
                let (arithmetic, value) = (self.arithmetic(Arithmetic::Table(table), span), self.place(side));
                let infinite = self.function().may_be_infinite(side);
                self.attempt(code!(span => #arithmetic.compared(&(#value), #infinite)), span)
            })
        })
    }

    /// An operator in a value position, whose operands come from `node`.
    pub fn apply_over(
        self,
        node: &Node,
        operator: Operator,
        arithmetic: Arithmetic,
        [left, right]: [&TokenStream; 2],
        span: Span,
    ) -> TokenStream {
        // The answer of an `async fn` may outlive the inverses.
        let keeps_inverses = self.table.is_some() || self.function().header.signature.asyncness.is_none();
        if let (Operator::Divide, Some(table), true) = (operator, self.function().inverting(arithmetic), keeps_inverses)
        {
            let inverses = of_table("inverses", table);
            let inverse = self.attempt(code!(span => #inverses.of(#right)), span);
            return match node.children()[0].is_one() {
                true => code!(span => (#left, #inverse).1),
                false => self.apply_over(node, Operator::Multiply, arithmetic, [left, &inverse], span),
            };
        }
        let step = |arithmetic: &TokenStream| code!(span => __dp::Binary(#arithmetic, #left, #right));
        self.step(node, arithmetic, &step, &method(operator, span), span)
    }

    /// In a fast fill of primitive cells, a value that declines unless it has their type.
    pub fn number(self, arithmetic: Arithmetic, value: TokenStream) -> TokenStream {
        match arithmetic {
            Arithmetic::Table(table)
                if self.is_partial && !self.emitter.is_exact() && self.function()[table].holds_primitives() =>
            {
                let cell = &self.function()[table].cell;
                self.attempt(code!(__dp::Hint::<#cell, _>::new(#value).exact()), Span::call_site())
            }
            _ => value,
        }
    }

    /// Calls `method` on the wrapper that `step` makes of the operands in `node`. An input may be of a type whose own
    /// operator gives a number, which a `mod` table must still reduce.
    fn step(
        self,
        node: &Node,
        context: Arithmetic,
        step: &dyn Fn(&TokenStream) -> TokenStream,
        method: &dyn ToTokens,
        span: Span,
    ) -> TokenStream {
        let arithmetic = self.giving_way(node, context, span).unwrap_or_else(|| self.arithmetic(context, span));
        let (function, step) = (self.function(), step(&arithmetic));
        let is_input =
            |part: &&Node| matches!(&part.kind, Kind::Admit { operand, .. } if !function.is_ranged_index(operand));
        let is_modular = matches!(context, Arithmetic::Table(table) if function[table].modulus.is_some());
        if !(is_modular && node.value_positions().iter().any(is_input)) {
            return self.attempt(code!(span => #step.#method()), span);
        }
        let result = self.attempt(code!(span => __dp_step.#method()), span);
        let reduced = self.attempt(code!(span => __dp::Leaf(#arithmetic, #result).reduced(__dp_is_foreign)), span);
        code!(span => (match #step { __dp_step => { let __dp_is_foreign = __dp_step.is_foreign(); #reduced } }))
    }

    /// If an operand in `node` may be a cell that is no primitive, the arithmetic that then gives way to plain Rust.
    fn giving_way(self, node: &Node, arithmetic: Arithmetic, span: Span) -> Option<TokenStream> {
        let may_be_foreign =
            |table: &TableId| matches!(self.function()[*table].class, CellClass::Unknown | CellClass::Other);
        if !matches!(arithmetic, Arithmetic::Table(table) if may_be_foreign(&table)) {
            return None;
        }
        let source = node.value_positions().into_iter().filter_map(|part| part.origin).find(may_be_foreign)?;
        let (source, own) = (self.arithmetic(Arithmetic::Table(source), span), self.arithmetic(arithmetic, span));
        let given_way = code!(span => #source.entering(#own));
        let is_exact = matches!(arithmetic, Arithmetic::Table(table) if self.emitter.twin_of(table).is_some());
        Some(if is_exact { code!(span => #own.unless_exact(#given_way)) } else { given_way })
    }

    fn negation(self, node: &'a Node, arithmetic: Arithmetic, span: Span) -> TokenStream {
        let operand = self.value(node);
        match arithmetic {
            Arithmetic::Rust => code!(span => -#operand),
            Arithmetic::Own => {
                let checked = self.beside(
                    &code!(span => __dp::Operand(&__dp_right)),
                    None,
                    &code!(span => -__dp_right),
                    None,
                    span,
                );
                code!(span => (match (#operand,) { (__dp_right,) => #checked }))
            }
            _ => {
                let step = |arithmetic: &TokenStream| code!(span => __dp::Unary(#arithmetic, #operand));
                self.step(node, arithmetic, &step, &code!(span => negated), span)
            }
        }
    }

    /// Checks `operands` before the plain Rust `result`. In a closure, `assign` takes the stand-in of a compound one.
    fn beside(
        self,
        operands: &TokenStream,
        operator: Option<Operator>,
        result: &TokenStream,
        assign: Option<TokenStream>,
        span: Span,
    ) -> TokenStream {
        let method =
            operator.map_or_else(|| Ident::new("negated", Span::mixed_site()), |operator| method(operator, span));
        if !matches!(self.exit, Exit::Defer) {
            let check = self.attempt(code!(span => #operands.#method()), span);
            return code!(span => { #check; #result });
        }
        let subtracts = operator == Some(Operator::Subtract);
        code!(span => match #operands.#method() {
            __dp::Ok(()) => #result,
            __dp::Err(__dp_stop) => #assign __dp_deferred.keep(__dp_call, __dp_stop, #operands.stand_in(#subtracts)),
        })
    }
}

/// Whether a value position of a float table may hold nothing but integers.
fn may_be_integer(table: TableId, node: &Node) -> bool {
    match &node.kind {
        Kind::Integer { .. } | Kind::Shift { .. } => true,
        Kind::Admit { operand, .. } => operand.origin != Some(table) && spelt_type(operand) != Some(CellClass::Float),
        Kind::Read(_) | Kind::Reduce(_) | Kind::Infinity { .. } => false,
        _ => node.operands().into_iter().all(|operand| may_be_integer(table, operand)),
    }
}

/// Whether a value position of a float table may hold something that is no primitive.
fn may_be_foreign(function: &Function, table: TableId, node: &Node) -> bool {
    match &node.kind {
        Kind::Admit { operand, .. } => {
            let is_cell =
                operand.read().is_some_and(|read| read.table == table || function[read.table].holds_primitives());
            !is_cell && !function.is_ranged_index(operand) && spelt_type(operand).is_none()
        }
        Kind::Reduce(_) => false,
        _ => node.operands().into_iter().any(|operand| may_be_foreign(function, table, operand)),
    }
}

/// For a literal or a cast, `Float` if it is spelt as one.
fn spelt_type(node: &Node) -> Option<CellClass> {
    let Kind::Host(Host { form: Form::Literal | Form::Cast, template, .. }) = &node.kind else { return None };
    let text = template.to_string();
    let is_float = text.contains('.') || text.ends_with("f32") || text.ends_with("f64");
    Some(if is_float { CellClass::Float } else { CellClass::Unknown })
}

//! A reducer's `for` whose total comes from the runtime's `ranges`.

use crate::emit::lower::{Access, Exit, Lower};
use crate::emit::names::{numbered, of_table};
use crate::emit::vector::bounds_checks;
use crate::emit::{Emitter, inlined};
use crate::ir::*;
use crate::plan::separated::{Case, Factor, Filter, Guard, Narrow, Polynomial, Separated, Separation, Side, Varies};
use crate::plan::{Strategy, Tabulation};
use proc_macro2::{Ident, TokenStream};
use quote::format_ident;

/// Fewer rounds are faster one by one: without a search, and with one.
const FEWEST_ROUNDS: [i64; 2] = [16, 32];

#[derive(Clone, Copy)]
struct Asking<'a> {
    lower: Lower<'a>,
    separated: &'a Separated,
    variable: BindingId,
    is_for_path: bool,
}

/// The variable that holds the lines of one product of a case.
fn lines(variable: BindingId, is_for_path: bool, case: usize, product: usize) -> Ident {
    format_ident!("{}_{case}_{product}", numbered(if is_for_path { "retraced" } else { "lines" }, variable.0))
}

impl Emitter<'_> {
    /// Declares what the separated loops of a group keep, and gives the statements that free it after the fill.
    pub fn lines(self, tabulation: &Tabulation) -> [TokenStream; 2] {
        let (mut declared, mut kept) = (TokenStream::new(), Vec::new());
        for (variable, separated) in tabulation.strategies.separated() {
            if self.function[separated.table].modulus.is_some() {
                let (residues, arithmetic) =
                    (numbered("residues", variable.0), of_table("arithmetic", separated.table));
                declared.extend(code!(let #residues = __dp::ranges::residues(#arithmetic);));
            }
            let is_retraced = [Way::Path, Way::Picks].iter().any(|&way| self.plan.ways.passes(way, separated.table));
            for (number, case) in separated.cases.iter().enumerate() {
                let kind = match &case.filter {
                    Some(Filter { equal: Some(_), .. }) => code!(Runs<(__dp::i64, __dp::i64), _>),
                    Some(_) => code!(Runs<((), __dp::i64), _>),
                    None if separated.has_lines(case) => code!(Runs<__dp::i64, _>),
                    None => code!(Folds<_>),
                };
                let (count, products) = (
                    separated.line.len() + 1,
                    if separated.reducer == Reducer::Sum { case.value.products.len() } else { 1 },
                );
                let new = code!(&__dp::ranges::Lines::<__dp::ranges::#kind, #count>::new);
                kept.extend((0..products).map(|product| (lines(variable, false, number, product), new.clone())));
                let retraced = lines(variable, true, number, 0);
                declared.extend(
                    (separated.serves_paths && is_retraced)
                        .then(|| code!(let #retraced = #new(0_i64, 1); let _ = #retraced;)),
                );
            }
        }
        let (sharers, (names, new)): (_, (Vec<_>, Vec<_>)) = (kept.len(), kept.into_iter().unzip());
        [code!(#declared #(let #names = #new((), #sharers);)*), code!(#(#names.release();)*)]
    }
}

impl<'a> Lower<'a> {
    /// Offers the total of the rounds `__dp_given`, or leaves them to `plain`.
    pub(super) fn by_lines(self, node: &'a Node, separated: &'a Separated, plain: &TokenStream) -> TokenStream {
        let best = Node::new(Kind::Planned(Planned::Best), node.location);
        let (check, found, offer) = (self.check_deferred(), self.asked(node, separated, false), self.offer(&best));
        // The plain loop comes first, as it settles the type of the total.
        code!({
            #check
            match if __dp_careful.is_none() { #found } else { __dp::Err(__dp::Stop::Declined) } {
                __dp::Err(_) => #plain,
                __dp::Ok(__dp::None) => {}
                __dp::Ok(__dp::Some(__dp_best)) => #offer,
            }
        })
    }

    /// For a path, a `for` that runs only its winning round if the plan can find that.
    pub fn winner_alone(self, node: &'a Node) -> Option<TokenStream> {
        let (Kind::For { pattern, items, body, .. }, Way::Path | Way::Picks) = (&node.kind, self.trail?) else {
            return None;
        };
        let strategies = self.emitter.plan.group_of(self.table?)?.tabulation()?.strategies.of(pattern);
        let [Strategy::Separated(separated), ..] = strategies else { return None };
        // A trace leaves trails too, and must show every candidate.
        let is_retracing = matches!((self.exit, self.access, self.special), (Exit::Return, Access::Finished, None));
        (separated.serves_paths && is_retracing).then_some(())?;
        let (given, found) = (self.aside().value(items.rounds()?.range), self.asked(node, separated, true));
        let (syntax, plain, body) = (&pattern.syntax, self.value_with_trail(node), self.value(body));
        let check = self.check_deferred();
        Some(code!(match #given {
            __dp_given => match { #check #found } {
                __dp::Err(_) => #plain,
                __dp::Ok(__dp_winning) => for #syntax in [__dp_winning] { #body },
            }
        }))
    }

    /// The outcome for the rounds `__dp_given`: their total, or the one that wins.
    fn asked(self, node: &'a Node, separated: &'a Separated, is_for_path: bool) -> TokenStream {
        let Kind::For { pattern, items, .. } = &node.kind else { return TokenStream::new() };
        let lower = Lower { defers: false, special: None, is_partial: true, ..self.aside() };
        let asking = Asking { lower, separated, variable: pattern.bindings[0], is_for_path };
        let (table, is_reversed) =
            (&self.function()[separated.table], items.rounds().is_some_and(|rounds| rounds.is_reversed));
        let (arithmetic, infinite, inlined) =
            (of_table("arithmetic", separated.table), table.has_infinities, inlined());
        let cases = separated.cases.iter().enumerate().map(|(number, case)| asking.case(number, case));
        let residues = numbered("residues", asking.variable.0);
        let working = match (&table.modulus, separated.reducer) {
            (Some(_), _) => code!(#residues?),
            (None, Reducer::Sum) if !infinite => code!(__dp::ranges::FINITE),
            (None, _) => code!(__dp::ranges::EXTENDED),
        };
        let cell = |total| code!(__dp::ranges::Cells(#arithmetic).cell(#total, #infinite).map(__dp::Some));
        let (nothing, finish) = match separated.reducer {
            _ if is_for_path => (
                code!((__dp::i64::MAX, 0)),
                code!(__dp::ranges::Items(&__dp_given).item(__dp_rounds.winner(__dp_found)?)),
            ),
            Reducer::Sum => (code!(0), cell(code!(__dp_found))),
            reducer => {
                let is_negated = reducer == Reducer::Extreme(Extreme::Greatest);
                let best = cell(if is_negated { code!(__dp_working.negated(__dp_found)?) } else { code!(__dp_found) });
                (code!(__dp::i64::MAX), code!(if __dp_found == __dp::i64::MAX { __dp::Ok(__dp::None) } else { #best }))
            }
        };
        let fewest = FEWEST_ROUNDS[usize::from(separated.searches())];
        code!(__dp::ranges::attempt(#inlined || {
            use __dp::{partition::Borrowed as _, ranges::{Numeric as _, Unsuited as _, Whole as _}, vector::Unsuited as _};
            let __dp_rounds = __dp::ranges::Items(&__dp_given).span(#is_reversed)?;
            __dp_rounds.has(#fewest)?;
            let (__dp_working, mut __dp_found) = (#working, #nothing);
            #(#cases)*
            #finish
        }))
    }
}

impl<'a> Asking<'a> {
    /// Takes the total of one case into `__dp_found`.
    fn case(self, number: usize, case: &'a Case) -> TokenStream {
        let Separated { position, line, lane, reducer, .. } = self.separated;
        let function = self.lower.function();
        let (mut of_cell, mut of_term) = (TokenStream::new(), TokenStream::new());
        for guard in &case.guards {
            match guard {
                Guard::Test { condition, wanted, varies, is_speculated } => {
                    let holds = self.evaluated(condition, *is_speculated, |holds| code!(__dp::Clone::clone(#holds)));
                    match varies {
                        Varies::ByPlace => of_term.extend(code!(if #holds != #wanted { return __dp::Ok(__dp::None); })),
                        _ => of_cell.extend(code!(if #holds != #wanted { break '__dp_case; })),
                    }
                }
                Guard::Clip(clip) => {
                    let clip = self.linear(clip);
                    of_cell.extend(code!(__dp_span.clip(#clip)?; if __dp_span.is_empty() { break '__dp_case; }));
                }
            }
        }
        let coordinate = |index: &BindingId| {
            let name = &function[*index].name;
            code!(__dp::ranges::FINITE.admit(__dp::Coordinate::coordinate(#name), false)?)
        };
        let (position, line) =
            (position.as_ref().map_or(code!([0, 1]), |position| self.linear(position)), line.iter().map(coordinate));
        let lane = lane.as_ref().map_or(code!(__dp_residue), coordinate);
        let [keys, question] = self.keys(case);
        let (name, working, inlined) = (&function[self.variable].name, code!(__dp_working), inlined());
        let [in_term, in_cell] = [true, false].map(|is_term| self.operands(&case.value, is_term, &working));
        let step = self.lower.emitter.if_polled(code!(__dp_call.step()?;));
        let total = |product: usize, kind: &TokenStream, asked: &TokenStream, term: TokenStream| {
            let lines = lines(self.variable, self.is_for_path, number, product);
            code!(#lines.ask(__dp_call, __dp_line, #inlined |__dp_known, __dp_budget| {
                __dp_known.total((__dp_budget, #kind), #asked, #inlined |__dp_place| {
                    let #name = __dp::ranges::Items(&__dp_given).item(__dp_place + __dp_span.origin)?;
                    let _ = &#name;
                    #step
                    #of_term
                    #in_term
                    __dp::Ok(__dp::Some(#term))
                })
            })?)
        };
        let folded = |product: usize, join: TokenStream| {
            let term = polynomial(&case.value.products[product][0], &working);
            match case.filter {
                Some(_) => total(
                    product,
                    &code!(__dp::ranges::Keys::new(#join)),
                    &code!((__dp_span, __dp_question)),
                    code!((#keys, #term)),
                ),
                None => total(product, &join, &code!(__dp_span), term),
            }
        };
        let taken = if *reducer == Reducer::Sum {
            let infinite = function[self.separated.table].has_infinities;
            let each = case.value.products.iter().enumerate().map(|(product, [_, factor])| {
                let total = folded(product, code!(__dp::ranges::Added::<_, #infinite>(__dp_working)));
                let scaled = times(code!(#total.0), factor, &working);
                code!(__dp_found = __dp_working.plus(__dp_found, #scaled)?;)
            });
            each.collect()
        } else {
            let least = match &case.value.products[..] {
                [[intercept, _], [slope, x]] => {
                    let [intercept, slope, x] = [intercept, slope, x].map(|part| polynomial(part, &working));
                    total(
                        0,
                        &code!(__dp::ranges::Hull),
                        &code!((__dp_span, #x)),
                        code!((__dp_working.negated(#slope)?, #intercept)),
                    )
                }
                _ => folded(0, code!(__dp::ranges::Least)),
            };
            let constant = polynomial(&case.value.constant, &working);
            let best = code!(__dp_working.plus(__dp_least.0, #constant)?);
            let best = if self.is_for_path { code!(__dp_span.ranking((#best, __dp_least.1))?) } else { best };
            code!(let __dp_least = #least; __dp_found = __dp::Ord::min(__dp_found, #best);)
        };
        code!('__dp_case: {
            let mut __dp_span = __dp_rounds;
            if false { break '__dp_case; }
            #of_cell
            let __dp_position = #position;
            let __dp_residue = __dp_span.follow(__dp_position)?;
            let __dp_line = (#lane, [__dp_position[1], #(#line),*]);
            let _ = __dp_residue;
            #question
            #in_cell
            #taken
        })
    }

    /// The key of a term, and the statement that declares the bound for the cell.
    fn keys(self, case: &'a Case) -> [TokenStream; 2] {
        let Some(filter) = &case.filter else { return Default::default() };
        let finite = code!(__dp::ranges::FINITE);
        let sides = |side: &'a Side| match side {
            Side::Ranked(sides) => sides.each_ref().map(|(side, is_speculated)| {
                self.evaluated(side, *is_speculated, |key| code!(__dp::ranges::Key(#key).rank()?))
            }),
            Side::Whole(difference) => {
                let [in_term, in_cell] = [true, false].map(|is_term| self.operands(difference, is_term, &finite));
                let [term, constant] =
                    [&difference.products[0][0], &difference.constant].map(|part| polynomial(part, &finite));
                [code!(({ #in_term #term })), code!(({ #in_cell #finite.negated(#constant)? }))]
            }
        };
        let [group, wanted] = filter.equal.as_ref().map_or([code!(()), code!(())], sides);
        let [rank, bound] = filter.ordered.as_ref().map_or([code!(0), code!(1)], |(side, relation)| {
            let not = matches!(relation, Relation::Greater | Relation::GreaterOrEqual).then(|| code!(!));
            let ([rank, bound], beyond) = (sides(side), i64::from(relation.holds(std::cmp::Ordering::Equal)));
            [code!(#not #rank), code!(#finite.plus(#not #bound, #beyond)?)]
        });
        [code!((#group, #rank)), code!(let __dp_question = (#wanted, #bound);)]
    }

    /// The constant and the step of something that is linear in the variable.
    fn linear(self, linear: &'a Separation) -> TokenStream {
        let finite = code!(__dp::ranges::FINITE);
        let step = linear.products.first().map_or(code!(0), |[_, step]| polynomial(step, &finite));
        let (operands, constant) = (self.operands(linear, false, &finite), polynomial(&linear.constant, &finite));
        code!({ #operands [#constant, #step] })
    }

    /// What `using` makes of the value.
    fn evaluated(self, node: &'a Node, is_speculated: bool, using: impl Fn(TokenStream) -> TokenStream) -> TokenStream {
        let (checks, value) = (is_speculated.then(|| bounds_checks(self.lower, node)), self.lower.place(node));
        let used = using(code!(&(#value)));
        code!(({ #checks #used }))
    }

    /// Declares the operands of the terms, or of the cell, as values of the arithmetic `working`.
    fn operands(self, separation: &'a Separation, is_term: bool, working: &TokenStream) -> TokenStream {
        let function = self.lower.function();
        let each = separation.operands.iter().enumerate().filter(|(_, operand)| {
            (operand.varies == Varies::ByPlace) == is_term || (is_term && operand.varies == Varies::Never)
        });
        let each = each.filter(|&(number, _)| !is_term || separation.is_in_terms(number)).map(|(number, operand)| {
            let integer = |value| code!(__dp::partition::Hoisted(#value).integer()?);
            let (name, mut value) =
                (numbered("operand", number), self.evaluated(&operand.node, operand.is_speculated, integer));
            if let Some(Narrow { addends, power, cast }) = operand.narrow {
                let cast = cast.map_or(code!(__dp::None), |is_signed| code!(__dp::Some(#is_signed)));
                value = code!(__dp::ranges::narrow(#value, #addends, #power, #cast)?);
            }
            let has_infinities =
                matches!(operand.node.arithmetic(), Some(Arithmetic::Table(table)) if function[table].has_infinities);
            let infinite = has_infinities || function.may_be_infinite(&operand.node);
            value = code!(#working.admit(#value, #infinite)?);
            let stays = operand.is_added && operand.varies == Varies::ByPlace;
            if infinite && !stays {
                value = code!(__dp::ranges::finite(#value)?);
            }
            code!(let #name = #value; let _ = #name;)
        });
        each.chain((separation.casts_variable && !is_term).then(|| code!(__dp_rounds.fits_any_cast()?;))).collect()
    }
}

/// `value * factor`.
fn times(value: TokenStream, factor: &Polynomial, working: &TokenStream) -> TokenStream {
    let other = polynomial(factor, working);
    if factor.as_constant() == Some(1) { value } else { code!(#working.times(#value, #other)?) }
}

fn polynomial(polynomial: &Polynomial, working: &TokenStream) -> TokenStream {
    let admitted = |value: TokenStream| code!(#working.admit(#value, false)?);
    let mut monomials: Vec<_> = polynomial.0.iter().collect();
    monomials.sort_by_key(|(_, coefficient)| **coefficient < 0);
    let sum = monomials.into_iter().fold(None, |sum, (factors, coefficient)| {
        let size = coefficient.abs();
        let factors = factors.iter().map(|factor| match factor {
            Factor::Place => admitted(code!(__dp_place)),
            Factor::Origin => admitted(code!(__dp_span.origin)),
            Factor::Operand(number) => {
                let name = numbered("operand", *number);
                code!(#name)
            }
        });
        let factors = factors.chain((size != 1).then(|| admitted(code!(#size))));
        let product = factors.reduce(|product, factor| code!(#working.times(#product, #factor)?));
        let product = product.unwrap_or_else(|| admitted(code!(1_i64)));
        Some(match (sum, *coefficient < 0) {
            (None, false) => product,
            (None, true) => code!(#working.negated(#product)?),
            (Some(sum), false) => code!(#working.plus(#sum, #product)?),
            (Some(sum), true) => code!(#working.minus(#sum, #product)?),
        })
    });
    sum.unwrap_or_else(|| code!(0_i64))
}

//! Integer arithmetic for a cell's first attempt. The compiler's evaluator pays for each call and each test, so this
//! computes in plain `i128`, and counts each value's bits to leave out the tests that cannot fail. Any other declines.

use super::reducer::beats;
use super::table::local;
use super::*;

/// `INF` is so far beyond the finite values beside it that adding them keeps it beyond half of itself.
const INFINITY: i128 = 1 << 120;
const BITS_BESIDE_INFINITY: u32 = 100;
/// What an operand of unknown type may have, so that a few can be added with no further test.
const OPERAND_BITS: u32 = 96;

/// What a value may be: less than `2^bits` in size, or perhaps infinite.
#[derive(Clone, Copy, Default)]
struct Size {
    bits: u32,
    signed: bool,
    infinite: bool,
}

impl Size {
    fn finite(bits: u32) -> Self {
        Self { bits, signed: true, infinite: false }
    }

    fn of_literal(value: i128) -> Self {
        Self { bits: 128 - value.unsigned_abs().leading_zeros(), signed: value < 0, infinite: false }
    }

    /// That of an integer type which is spelt as at most 64 bits wide.
    fn of_type(written: &syn::Type) -> Option<Self> {
        let word = type_word(written)?;
        let bits = match word.strip_prefix(['u', 'i'])? {
            "size" => 64,
            width @ ("8" | "16" | "32" | "64") => width.parse().ok()?,
            _ => return None,
        };
        Some(Self { bits, signed: word.starts_with('i'), infinite: false })
    }

    fn union(self, other: Self) -> Self {
        let (signed, infinite) = (self.signed || other.signed, self.infinite || other.infinite);
        Self { bits: self.bits.max(other.bits), signed, infinite }
    }
}

/// An `i128`. Under a modulus it is only congruent to the value.
type Whole = (TokenStream, Size);

#[derive(Clone, Copy)]
struct Flat<'a> {
    site: Site<'a>,
    arithmetic: Arithmetic,
}

impl<'a> Site<'a> {
    /// The node's value, if this is a first attempt and `arithmetic` may be one of integers.
    pub fn flat(self, node: &Node, arithmetic: Arithmetic, bound: Option<&Bound>) -> Option<TokenStream> {
        let (flat, Exit::Decline(_)) = (Flat { site: self, arithmetic }, self.exit) else { return None };
        match arithmetic {
            Arithmetic::Index | Arithmetic::Unreduced(_) => Some(flat.whole(node, Size::finite(127)).0),
            Arithmetic::Table(table) if may_be_flat(self.function, table) => Some(flat.cell(table, node, bound)),
            _ => None,
        }
    }
}

/// The arithmetic of a node that [`Site::flat`] computes itself.
pub fn arithmetic_of(function: &Function, node: &Node) -> Option<Arithmetic> {
    let arithmetic = node.arithmetic()?;
    match &node.kind {
        Kind::Binary { operator: Operator::Divide, .. } if function.inverting(arithmetic).is_some() => None,
        Kind::Reduce(Reduce { reducer: Reducer::Label(_), .. }) | Kind::Infinity { .. } => None,
        Kind::Shift { literal, .. } if !matches!(literal.kind, Kind::Integer { value: 0..0xFFFF_FFFF, .. }) => None,
        _ => Some(arithmetic),
    }
}

/// An alias may be one of `bool`, to which no number can be cast, unless it has an operator.
fn may_be_flat(function: &Function, id: TableId) -> bool {
    let computes =
        |node: &Node| matches!(node.kind, Kind::Binary { arithmetic, .. } if arithmetic == Arithmetic::Table(id));
    match function[id].class {
        CellClass::Unknown => function[id].nodes().flat_map(Node::descendants).any(computes),
        class => matches!(class, CellClass::Integer { .. }),
    }
}

fn infinite_source(function: &Function, node: &Node) -> Option<TableId> {
    node.value_positions().into_iter().filter_map(|part| part.origin).find(|&table| function[table].has_infinities)
}

impl Flat<'_> {
    fn decline(self) -> TokenStream {
        self.site.fail(&TokenStream::new(), Span::call_site())
    }

    fn table(self) -> Option<TableId> {
        if let Arithmetic::Table(table) = self.arithmetic { Some(table) } else { None }
    }

    /// The modulus, if there is one, and the bits of a residue.
    fn modulus(self) -> Option<(TokenStream, u32)> {
        let id = self.table()?;
        let table = &self.site.function[id];
        Some(match table.modulus.as_ref()?.kind {
            Kind::Integer { value, .. } => (code!(#value), Size::of_literal(value).bits),
            _ => (local("modulus", id).into_token_stream(), Size::of_type(&table.cell).map_or(127, |size| size.bits)),
        })
    }

    /// The node as a value of the cell type.
    fn cell(self, id: TableId, node: &Node, bound: Option<&Bound>) -> TokenStream {
        let (table, decline) = (&self.site.function[id], self.decline());
        if let (Kind::Integer { value: value @ 0..127, .. }, CellClass::Integer { .. }, None, None) =
            (&node.kind, table.class, &table.modulus, bound)
        {
            let cell = &table.cell;
            return code!((#value as #cell));
        }
        let (cell, [least, greatest]) = (&table.cell, ["least", "greatest"].map(|role| local(role, id)));
        let wanted = Size { infinite: table.has_infinities, ..Size::finite(BITS_BESIDE_INFINITY) };
        let (whole, size) = self.whole(node, if table.has_infinities { wanted } else { Size::finite(127) });
        if let Some((modulus, _)) = self.modulus() {
            let most = i128::MAX;
            return match size.signed {
                false => code!(((#whole % #modulus) as #cell)),
                true => code!(({
                    let __dp_whole = #whole % #modulus;
                    (if __dp_whole >= 0 { __dp_whole } else if #modulus == #most { #decline } else { __dp_whole + #modulus }) as #cell
                })),
            };
        }
        let (half, low) = (INFINITY / 2, size.signed.then(|| code!(&& __dp_whole >= #least)));
        let is_wide = size.infinite && Size::of_type(cell).is_none();
        let finite = is_wide.then(|| code!(&& __dp_whole < #half && __dp_whole > -#half));
        let infinite = size.infinite.then(|| {
            code! {
                if __dp_whole > #half && #greatest > 0 { <#cell as __dp_const::Scalar>::GREATEST }
                else if __dp_whole < -#half && #least < 0 { <#cell as __dp_const::Scalar>::LEAST } else
            }
        });
        let dead = bound.map(|Bound { side, value }| {
            let (index, source) =
                (Self { arithmetic: Arithmetic::Index, ..self }, infinite_source(self.site.function, value));
            let (limit, _) = index.operand(value, source, Size::finite(127));
            let (passes, dead) = (beats(*side), super::bound::dead(cell, *side));
            code!(if #greatest > 0 && #limit #passes __dp_whole { #dead } else)
        });
        code!(({
            let __dp_whole = #whole;
            #dead if __dp_whole <= #greatest #low #finite { __dp_whole as #cell } else #infinite { #decline }
        }))
    }

    /// The node, with no more than the `wanted` bits, and infinite only if that is.
    fn whole(self, node: &Node, wanted: Size) -> Whole {
        let (site, decline) = (self.site, self.decline());
        let is_ours = arithmetic_of(site.function, node).is_some();
        let whole = match &node.kind {
            Kind::Integer { value, .. } => (code!((#value)), Size::of_literal(*value)),
            Kind::Infinity { negative, .. } if wanted.infinite => {
                let value = if *negative { -INFINITY } else { INFINITY };
                (code!((#value)), Size { bits: 0, signed: *negative, infinite: true })
            }
            Kind::Admit { operand, .. } if operand.origin.is_none() && !site.function.is_ranged_index(operand) => {
                self.input(operand, wanted)
            }
            Kind::Admit { operand, .. } => self.operand(operand, infinite_source(site.function, operand), wanted),
            Kind::Negate { operand, .. } => {
                let (operand, size) = self.whole(operand, Size::finite(wanted.bits));
                (code!((-#operand)), Size::finite(size.bits))
            }
            Kind::Shift { literal, by, .. } if is_ours => {
                let (literal, size) = self.whole(literal, wanted);
                let (by, _) = Self { arithmetic: Arithmetic::Index, site }.whole(by, Size::finite(127));
                let shifted = code!(({ let __dp_by = #by; if __dp_by as __dp_const::u128 > 62 { #decline } #literal << __dp_by }));
                (shifted, Size { bits: size.bits + 62, ..size })
            }
            Kind::Binary { operator, left, right, .. } if is_ours => self.binary(*operator, [left, right], wanted),
            Kind::Reduce(reduce) if is_ours => self.reduce(reduce, wanted),
            Kind::Clamp { side, bound, value } => {
                let ([(bound, first), (value, second)], passes) =
                    ([bound, value].map(|operand| self.whole(operand, wanted)), beats(*side));
                let clamped = code!(if __dp_free #passes __dp_bound { __dp_bound } else { __dp_free });
                (code!(({ let __dp_bound = #bound; let __dp_free = #value; #clamped })), first.union(second))
            }
            Kind::If { .. } | Kind::Match { .. } | Kind::Block { .. } | Kind::Pick { .. } => {
                let size = Cell::default();
                let code = site.around(node, &|tail| self.joined(tail, wanted, &size));
                (code!((#code)), size.get())
            }
            _ if node.diverges() => (site.value(node), Size::default()),
            _ => self.operand(node, self.table(), wanted),
        };
        self.narrowed(whole, wanted.bits)
    }

    /// [`Self::whole`], for one of several values that have one `size`.
    fn joined(self, node: &Node, wanted: Size, size: &Cell<Size>) -> TokenStream {
        let (code, own) = self.whole(node, wanted);
        size.set(size.get().union(own));
        code
    }

    fn narrowed(self, (code, size): Whole, bits: u32) -> Whole {
        let (code, size) = match self.modulus() {
            Some((modulus, bits_left)) if size.bits > bits.max(bits_left) => {
                (code!((#code % #modulus)), Size { bits: bits_left, ..size })
            }
            _ => (code, size),
        };
        if size.bits <= bits {
            return (code, size);
        }
        let (most, half, decline) = (i128::MAX >> (127 - bits), INFINITY / 2, self.decline());
        let low = size.signed.then(|| code!(&& __dp_whole >= -#most));
        let infinite = size.infinite.then(|| code!(|| __dp_whole > #half || __dp_whole < -#half));
        let tested = code!(if __dp_whole <= #most #low #infinite { __dp_whole } else { #decline });
        (code!(({ let __dp_whole = #code; #tested })), Size { bits, ..size })
    }

    /// An operand that is no table's value, and must not pass for an infinity.
    fn input(self, node: &Node, wanted: Size) -> Whole {
        let (function, (whole, size)) = (self.site.function, self.operand(node, None, wanted));
        let Some(id) = self.table().filter(|&id| function[id].has_infinities && function[id].bound.is_none()) else {
            return (whole, size);
        };
        let ([least, greatest], decline) = (["least", "greatest"].map(|role| local(role, id)), self.decline());
        let is_reserved = code!(__dp_whole - 1 == #greatest || (#least < 0 && __dp_whole + 1 == #least));
        (code!(({ let __dp_whole = #whole; if #is_reserved { #decline } else { __dp_whole } })), size)
    }

    /// A value of any integer type, which may be that of a `source` table.
    fn operand(self, node: &Node, source: Option<TableId>, wanted: Size) -> Whole {
        let (Self { site, .. }, decline) = (self, self.decline());
        if let Some((coordinate, index_type)) = site.coordinate(node)
            && let Some(size) = Size::of_type(&index_type)
        {
            return (coordinate.clone(), size);
        }
        let (value, cells) = (site.primitive(node), node.read().map(|read| &site.function[read.table]));
        let (whole, size) = match cells.and_then(|table| Size::of_type(&table.cell)) {
            Some(size) => {
                let residue =
                    Self { arithmetic: node.origin.map_or(Arithmetic::Own, Arithmetic::Table), site }.modulus();
                (code!((#value as __dp::i128)), Size { bits: residue.map_or(size.bits, |(_, bits)| bits), ..size })
            }
            None => {
                // The upper half of `u128` turns negative, but not as a float.
                let bits = wanted.bits.min(OPERAND_BITS);
                let (limit, negative) = (1_u128 << bits, -1_i128 << bits);
                let tested = code!(({
                    let __dp_operand = #value;
                    let __dp_whole = __dp_operand as __dp::i128;
                    let __dp_fits = (__dp_whole as __dp_const::u128) < #limit
                        || (__dp_whole > #negative && (__dp_operand as __dp_const::f64) < 0.0);
                    if __dp_fits { __dp_whole } else { #decline }
                }));
                (tested, Size::finite(bits))
            }
        };
        let Some(source) = source.filter(|&table| site.function[table].has_infinities) else { return (whole, size) };
        let [least, greatest] = ["least", "greatest"].map(|role| local(role, source));
        let [above, below] =
            if wanted.infinite { [code!(#INFINITY), code!(-#INFINITY)] } else { [decline.clone(), decline] };
        let low = size.signed.then(|| code!(if __dp_whole < #least { #below } else));
        let widened =
            code!(({ let __dp_whole = #whole; if __dp_whole > #greatest { #above } else #low { __dp_whole } }));
        (widened, Size { infinite: wanted.infinite, ..size })
    }

    fn binary(self, operator: Operator, [left, right]: [&Node; 2], wanted: Size) -> Whole {
        let (symbol, term) = (operator.symbol(), if wanted.infinite { wanted } else { Size::finite(126) });
        let (left, first) = match operator {
            Operator::Add | Operator::Subtract => self.whole(left, term),
            Operator::Multiply => self.whole(left, Size::finite(64)),
            Operator::Divide | Operator::Remainder => self.whole(left, Size::finite(127)),
        };
        let (right, second) = match operator {
            Operator::Add => self.whole(right, Size { infinite: term.infinite && !first.infinite, ..term }),
            Operator::Subtract => self.whole(right, Size::finite(term.bits)),
            Operator::Multiply => self.whole(right, Size::finite(127 - first.bits)),
            Operator::Divide | Operator::Remainder => {
                let ((divisor, size), decline) = (self.whole(right, Size::finite(127)), self.decline());
                (code!((match #divisor { 0 => #decline, __dp_divisor => __dp_divisor })), size)
            }
        };
        let both = first.union(second);
        let size = match operator {
            Operator::Add => Size { bits: both.bits + 1, ..both },
            Operator::Subtract => Size { bits: both.bits + 1, signed: true, ..both },
            Operator::Multiply => Size { bits: first.bits + second.bits, ..both },
            Operator::Divide => Size { bits: first.bits, ..both },
            Operator::Remainder => Size { bits: first.bits.min(second.bits), ..first },
        };
        (code!((#left #symbol #right)), size)
    }

    fn reduce(self, reduce: &Reduce, wanted: Size) -> Whole {
        let (size, decline) = (Cell::<Size>::default(), self.decline());
        let each =
            |candidates, take: &dyn Fn(&Node) -> TokenStream| self.site.candidates(candidates, &|_, node| take(node));
        let (start, rest, end) = match reduce.reducer.side() {
            Some(side) => {
                let (wanted, beats) = (Size { bits: wanted.bits.min(126), ..wanted }, beats(side));
                let take = |candidate: &Node| {
                    let value = self.joined(candidate, wanted, &size);
                    code!({ let __dp_new = #value; if __dp_new #beats __dp_total { __dp_total = __dp_new; } })
                };
                let none = if side == Extreme::Least { i128::MAX } else { -i128::MAX };
                match reduce.candidates.split_first().map(|(first, rest)| (&first.kind, rest)) {
                    Some((Kind::Offer(first), rest)) => (self.joined(first, wanted, &size), each(rest, &take), None),
                    _ => (
                        code!(#none),
                        each(&reduce.candidates, &take),
                        Some(code!(if __dp_total == #none { #decline })),
                    ),
                }
            }
            // No loop has 2^62 rounds.
            None if reduce.reducer == Reducer::Sum => {
                let terms = each(&reduce.candidates, &|term| {
                    let term = self.joined(term, Size::finite(65), &size);
                    code!(__dp_total += #term)
                });
                size.set(Size { bits: size.get().bits + 62, ..size.get() });
                (code!(0), terms, None)
            }
            None => {
                size.set(Size::finite(64));
                let factors = each(&reduce.candidates, &|factor| {
                    let (factor, _) = self.whole(factor, Size::finite(63));
                    let (product, _) = self.narrowed((code!((#factor * __dp_total)), Size::finite(127)), 64);
                    code!(__dp_total = #product)
                });
                (code!(1), factors, None)
            }
        };
        (code!(({ let mut __dp_total: __dp::i128 = #start; #rest #end __dp_total })), size.get())
    }
}

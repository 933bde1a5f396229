//! The types of plain Rust expressions and patterns.

use super::{FileTypes, Int, Ty};
use proc_macro2::Ident;
use syn::{BinOp, Expr, ExprMethodCall, Lit, Member, Pat, Stmt, UnOp};

/// Where an expression stands.
#[derive(Clone, Copy)]
pub struct Scope<'a> {
    pub file: &'a FileTypes,
    pub variable: &'a dyn Fn(&Ident) -> Option<Ty>,
}

impl Scope<'_> {
    pub fn of(self, expression: &Expr) -> Ty {
        match expression {
            Expr::Paren(paren) => self.of(&paren.expr),
            Expr::Group(group) => self.of(&group.expr),
            Expr::Lit(literal) => Self::literal(&literal.lit),
            Expr::Path(path) if path.qself.is_none() => self.path(&path.path),
            Expr::Cast(cast) => self.file.read(&cast.ty),
            Expr::Reference(reference) => self.of(&reference.expr).referenced(),
            Expr::Tuple(tuple) => Ty::Tuple(tuple.elems.iter().map(|part| self.of(part)).collect()),
            Expr::Array(array) => Ty::List(Box::new(
                array.elems.iter().map(|item| self.of(item)).reduce(Ty::shared).unwrap_or(Ty::Unknown),
            )),
            Expr::Closure(closure) => self.file.callable(&closure.output),
            Expr::Unary(unary) => match (unary.op, self.of(&unary.expr)) {
                (UnOp::Deref(_), Ty::Reference(inner)) => *inner,
                (UnOp::Deref(_), _) => Ty::Unknown,
                (_, operand) => operand.operated(&operand, true),
            },
            Expr::Binary(binary) => Self::binary(binary.op, &self.of(&binary.left), &self.of(&binary.right)),
            Expr::Range(range) => {
                let [first, end] = [&range.start, &range.end].map(|end| end.as_ref().map(|end| self.of(end)));
                match (first.unwrap_or(Ty::Unknown), end.unwrap_or(Ty::Unknown)) {
                    (first @ Ty::Open { .. }, Ty::Open { .. } | Ty::Unknown) => first,
                    (first, end) => first.shared(end),
                }
                .items()
            }
            Expr::Index(index) => match (self.of(&index.expr).peeled(), self.of(&index.index)) {
                (list @ (Ty::List(_) | Ty::Text), Ty::Items(_)) => list.clone(),
                (Ty::List(item), _) => (**item).clone(),
                _ => Ty::Unknown,
            },
            Expr::Field(field) => self.member(self.of(&field.base).peeled(), &field.member),
            Expr::Call(call) => self.call(call),
            Expr::MethodCall(call) => self.method(call),
            Expr::Try(attempt) => self.of(&attempt.expr).tried(),
            Expr::Block(block) if block.label.is_none() => self.block(&block.block),
            Expr::If(branch)
                if !matches!(*branch.cond, Expr::Let(_) | Expr::Binary(syn::ExprBinary { op: BinOp::And(_), .. })) =>
            {
                let otherwise = branch.else_branch.as_ref().map_or(Ty::Unknown, |(_, otherwise)| self.of(otherwise));
                self.block(&branch.then_branch).shared(otherwise)
            }
            _ => Ty::Unknown,
        }
    }

    fn block(self, block: &syn::Block) -> Ty {
        if let [Stmt::Expr(tail, None)] = &block.stmts[..] { self.of(tail) } else { Ty::Unknown }
    }

    fn literal(literal: &Lit) -> Ty {
        match literal {
            Lit::Int(int) if int.suffix().is_empty() => Ty::Open { natural: !int.base10_digits().starts_with('-') },
            Lit::Int(int) => Int::named(int.suffix()).map_or(Ty::Unknown, Ty::Int),
            Lit::Float(float) if float.suffix() == "f32" => Ty::Float("f32"),
            Lit::Float(float) if float.suffix() == "f64" => Ty::Float("f64"),
            Lit::Byte(_) => Ty::Int(Int::U8),
            Lit::Bool(_) => Ty::Bool,
            Lit::Char(_) => Ty::Char,
            Lit::Str(_) => Ty::Text.referenced(),
            Lit::ByteStr(_) => Ty::List(Box::new(Ty::Int(Int::U8))).referenced(),
            _ => Ty::Unknown,
        }
    }

    fn path(self, path: &syn::Path) -> Ty {
        match (path.get_ident(), &path.segments.iter().map(|part| part.ident.to_string()).collect::<Vec<_>>()[..]) {
            (Some(name), [word]) => (self.variable)(name).unwrap_or_else(|| self.file.value(word)),
            (_, [owner, item]) => match (Int::named(owner), item.as_str()) {
                (Some(int), "MAX" | "MIN") => Ty::Int(int),
                (Some(int), "from") => Ty::Callable(Box::new(Ty::Int(int))),
                (_, "from") if owner == "f32" => Ty::Callable(Box::new(Ty::Float("f32"))),
                (_, "from") if owner == "f64" => Ty::Callable(Box::new(Ty::Float("f64"))),
                _ => Ty::Unknown,
            },
            _ => Ty::Unknown,
        }
    }

    pub fn binary(operator: BinOp, left: &Ty, right: &Ty) -> Ty {
        match operator {
            BinOp::Sub(_) => left.operated(right, true),
            BinOp::Add(_) | BinOp::Mul(_) | BinOp::Div(_) | BinOp::Rem(_) => left.operated(right, false),
            BinOp::BitAnd(_) | BinOp::BitOr(_) | BinOp::BitXor(_) => left.operated(right, false),
            BinOp::Shl(_) | BinOp::Shr(_) => left.operated(left, false),
            BinOp::And(_) | BinOp::Or(_) | BinOp::Eq(_) | BinOp::Ne(_) => Ty::Bool,
            BinOp::Lt(_) | BinOp::Le(_) | BinOp::Gt(_) | BinOp::Ge(_) => Ty::Bool,
            _ => Ty::Unknown,
        }
    }

    fn member(self, owner: &Ty, member: &Member) -> Ty {
        match (owner, member) {
            (Ty::Tuple(parts), Member::Unnamed(at)) => parts.get(at.index as usize).cloned().unwrap_or(Ty::Unknown),
            (Ty::Named(name), _) => self.file.field(name, member),
            _ => Ty::Unknown,
        }
    }

    fn call(self, call: &syn::ExprCall) -> Ty {
        if let Ty::Callable(result) = self.of(&call.func).peeled() {
            return (**result).clone();
        }
        let is_free = |name: &&Ident| (self.variable)(name).is_none() && !self.file.declares(&name.to_string());
        let Some(name) = crate::parse::bare_name(&call.func).filter(is_free) else { return Ty::Unknown };
        let argument = || call.args.first().map_or(Ty::Unknown, |argument| self.of(argument));
        let pair = Ty::Tuple(vec![Ty::USIZE, Ty::USIZE]);
        match name.to_string().as_str() {
            "shape" => pair,
            // Only `?` and `unwrap` look inside, and they treat a `Result` as they do an `Option`.
            "try_shape" => pair.optional(),
            "around4" | "around8" => pair.items(),
            "bits" => Ty::USIZE.items(),
            "submasks" => argument().items(),
            "finite" => argument().peeled().clone().optional(),
            "Some" => argument().optional(),
            _ => Ty::Unknown,
        }
    }

    fn method(self, call: &ExprMethodCall) -> Ty {
        let (receiver, name) = (self.of(&call.receiver), call.method.to_string());
        let argument = || call.args.first().map_or(Ty::Unknown, |argument| self.of(argument));
        let turbofish = || match call.turbofish.as_ref().and_then(|arguments| arguments.args.first()) {
            Some(syn::GenericArgument::Type(ty)) => self.file.read(ty),
            _ => Ty::Unknown,
        };
        let owned = |item: &Ty| if let Ty::Reference(item) = item { (**item).clone() } else { Ty::Unknown };
        match (receiver.peeled(), name.as_str()) {
            (Ty::Named(_), _) => Ty::Unknown,
            (_, "len" | "count") => Ty::USIZE,
            (_, "count_ones" | "trailing_zeros" | "leading_zeros" | "ilog2" | "ilog10") => Ty::Int(Int::U32),
            (_, "sum" | "product" | "collect") => turbofish(),
            (Ty::Int(int), "abs_diff" | "unsigned_abs") => {
                Int::named(&int.name().replacen('i', "u", usize::from(int.is_signed()))).map_or(Ty::Unknown, Ty::Int)
            }
            (Ty::Int(int), "abs" | "pow" | "isqrt" | "signum" | "rem_euclid" | "div_euclid" | "div_ceil") => {
                Ty::Int(*int)
            }
            (Ty::Int(_) | Ty::Float(_), "min" | "max" | "clamp") => receiver,
            (Ty::Int(int), _) if name.starts_with("saturating_") || name.starts_with("wrapping_") => Ty::Int(*int),
            (Ty::Int(int), _) if name.starts_with("checked_") && !name.contains("log") => Ty::Int(*int).optional(),
            (float @ Ty::Float(_), "abs" | "ln" | "exp" | "sqrt" | "powi" | "powf") => float.clone(),
            (Ty::Text, "as_bytes") => Ty::List(Box::new(Ty::Int(Int::U8))).referenced(),
            (Ty::Text, "bytes") => Ty::Int(Int::U8).items(),
            (Ty::Text, "chars") => Ty::Char.items(),
            (Ty::List(item), "iter") => (**item).clone().referenced().items(),
            (list @ Ty::List(_), "to_vec") => list.clone(),
            (Ty::List(_), "partition_point") => Ty::USIZE,
            (Ty::List(item), "first" | "last") => (**item).clone().referenced().optional(),
            (Ty::List(item), "get") if argument() == Ty::USIZE => (**item).clone().referenced().optional(),
            (Ty::Items(item), "rev" | "step_by" | "skip" | "take" | "filter" | "skip_while" | "take_while") => {
                (**item).clone().items()
            }
            (Ty::Items(item), "copied" | "cloned") => owned(item).items(),
            (Ty::Items(item), "enumerate") => Ty::Tuple(vec![Ty::USIZE, (**item).clone()]).items(),
            (Ty::Items(item), "zip") => Ty::Tuple(vec![(**item).clone(), argument().item()]).items(),
            (Ty::Items(item), "min" | "max" | "next" | "last" | "find") => (**item).clone().optional(),
            (Ty::Items(_), "position") => Ty::USIZE.optional(),
            (Ty::Optional(item), "copied" | "cloned") => owned(item).optional(),
            (Ty::Optional(item), "unwrap" | "expect" | "unwrap_or" | "unwrap_or_default") => {
                (**item).clone().of_any_sign()
            }
            _ => Ty::Unknown,
        }
    }

    /// Gives each name of `pattern` its type, when the pattern takes apart a `whole`.
    pub fn bind(self, pattern: &Pat, whole: &Ty, bind: &mut dyn FnMut(&Ident, Ty)) {
        // A pattern that looks through a reference binds references.
        let part = |ty: &Ty| if matches!(whole, Ty::Reference(_)) { ty.clone().referenced() } else { ty.clone() };
        let mut each = |patterns: &mut dyn Iterator<Item = &Pat>, ty: &dyn Fn(usize) -> Option<Ty>| {
            for (position, pattern) in patterns.enumerate() {
                self.bind(pattern, &ty(position).unwrap_or(Ty::Unknown), bind);
            }
        };
        match (pattern, whole.peeled()) {
            (Pat::Type(typed), _) => self.bind(&typed.pat, &self.file.read(&typed.ty), bind),
            (Pat::Paren(paren), _) => self.bind(&paren.pat, whole, bind),
            (Pat::Ident(name), _) if name.subpat.is_none() && name.by_ref.is_none() => {
                bind(&name.ident, if name.mutability.is_some() { whole.clone().of_any_sign() } else { whole.clone() });
            }
            (Pat::Reference(reference), _) => {
                self.bind(&reference.pat, if let Ty::Reference(inner) = whole { inner } else { &Ty::Unknown }, bind);
            }
            (Pat::Tuple(tuple), Ty::Tuple(parts)) if tuple.elems.len() == parts.len() => {
                each(&mut tuple.elems.iter(), &|position| parts.get(position).map(part));
            }
            (Pat::TupleStruct(some), Ty::Optional(inner)) if some.path.is_ident("Some") => {
                each(&mut some.elems.iter(), &|_| Some(part(inner)));
            }
            (Pat::Struct(record), owner @ Ty::Named(_)) => {
                let ty = |position: usize| Some(part(&self.member(owner, &record.fields[position].member)));
                each(&mut record.fields.iter().map(|field| &*field.pat), &ty);
            }
            _ => {}
        }
    }
}

impl Ty {
    /// What a method of this type passes to its closure.
    pub(super) fn given_to(&self, method: &str) -> Self {
        match (self, method) {
            (Self::List(item), "sort_by_key" | "retain" | "partition_point")
            | (
                Self::Items(item) | Self::Optional(item),
                "filter" | "find" | "take_while" | "max_by_key" | "min_by_key",
            ) => (**item).clone().referenced(),
            (Self::Items(item), "map" | "filter_map" | "flat_map" | "for_each" | "any" | "all" | "position")
            | (Self::Optional(item), "map" | "and_then" | "is_some_and") => (**item).clone(),
            _ => Self::Unknown,
        }
    }

    /// What `?` gives.
    fn tried(self) -> Self {
        if let Self::Optional(inner) = self { *inner } else { Self::Unknown }
    }
}

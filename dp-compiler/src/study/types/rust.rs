//! The types of plain Rust expressions and patterns.

use super::written::first_type;
use super::{FileTypes, Int, Ty};
use crate::study::syntax::words;
use proc_macro2::Ident;
use std::collections::HashMap;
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
            Expr::Array(array) => Ty::of_all(array.elems.iter().map(|item| self.of(item))).list(),
            Expr::Closure(closure) if matches!(closure.output, syn::ReturnType::Default) => {
                let inputs = closure.inputs.iter().map(|input| (input, Ty::Unknown));
                Ty::Callable(Box::new(self.inside(inputs, |scope| scope.of(&closure.body))))
            }
            Expr::Closure(closure) => self.file.callable(&closure.output),
            Expr::Macro(call) if call.mac.path.is_ident("vec") => {
                let tokens = &call.mac.tokens;
                match syn::parse2(quote::quote!([#tokens])) {
                    Ok(Expr::Repeat(repeated)) => self.of(&repeated.expr).vector(),
                    Ok(Expr::Array(listed)) => Ty::of_all(listed.elems.iter().map(|item| self.of(item))).vector(),
                    _ => Ty::Unknown,
                }
            }
            Expr::Unary(unary) => match (unary.op, self.of(&unary.expr)) {
                (UnOp::Deref(_), Ty::Reference(inner)) => *inner,
                (UnOp::Deref(_), _) => Ty::Unknown,
                (_, operand) => operand.operated(&operand, true),
            },
            Expr::Binary(binary) => Self::binary(binary.op, &self.of(&binary.left), &self.of(&binary.right)),
            Expr::Range(range) => {
                let end = |end: &Option<Box<Expr>>| end.as_ref().map_or(Ty::Unknown, |end| self.of(end));
                match (end(&range.start), end(&range.end)) {
                    (first @ Ty::Open { .. }, Ty::Open { .. } | Ty::Unknown) => first,
                    (first, end) => first.shared(end),
                }
                .items()
            }
            Expr::Index(index) => match (self.of(&index.expr).peeled(), self.of(&index.index)) {
                (Ty::List(item, _), Ty::Items(_)) => (**item).clone().list(),
                (Ty::Text, Ty::Items(_)) => Ty::Text,
                (Ty::List(item, _), _) => (**item).clone(),
                _ => Ty::Unknown,
            },
            Expr::Field(field) => self.member(self.of(&field.base).peeled(), &field.member),
            Expr::Call(call) => self.call(call),
            Expr::MethodCall(call) => self.method(call),
            Expr::Try(attempt) => match self.of(&attempt.expr) {
                Ty::Optional(inner) => *inner,
                _ => Ty::Unknown,
            },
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

    /// Runs `work` where some patterns have taken apart values of the given types.
    fn inside<'p, R>(self, patterns: impl Iterator<Item = (&'p Pat, Ty)>, work: impl FnOnce(Scope) -> R) -> R {
        let mut bound: HashMap<String, Ty> = HashMap::new();
        for (pattern, whole) in patterns {
            let names = words(if let Pat::Type(typed) = pattern { &*typed.pat } else { pattern });
            bound.extend(names.into_iter().map(|name| (name, Ty::Unknown)));
            self.bind(pattern, &whole, &mut |name, ty| drop(bound.insert(name.to_string(), ty)));
        }
        let variable = |name: &Ident| bound.get(&name.to_string()).cloned().or_else(|| (self.variable)(name));
        work(Scope { file: self.file, variable: &variable })
    }

    /// Tells `found` of each value that `statements` assign or push into a list of the scope: its name, the depth and the type.
    pub fn stores(self, statements: &[Stmt], found: &mut dyn FnMut(&Ident, usize, Ty)) {
        fn root(place: &Expr, depth: usize) -> Option<(&Ident, usize)> {
            if let Expr::Index(index) = place {
                root(&index.expr, depth + 1)
            } else {
                Some((crate::parse::bare_name(place)?, depth))
            }
        }
        let Some((first, rest)) = statements.split_first() else { return };
        let mut under = |pattern: &Pat, whole: Ty, statements: &[Stmt]| {
            let hidden = words(pattern);
            let outer = &mut |name: &Ident, depth, ty| {
                if !hidden.contains(&name.to_string()) {
                    found(name, depth, ty)
                }
            };
            self.inside([(pattern, whole)].into_iter(), |scope| scope.stores(statements, outer));
        };
        let stored = match first {
            Stmt::Local(local) => {
                return under(&local.pat, local.init.as_ref().map_or(Ty::Unknown, |it| self.of(&it.expr)), rest);
            }
            Stmt::Expr(Expr::ForLoop(repeated), _) => {
                under(&repeated.pat, self.of(&repeated.expr).item(), &repeated.body.stmts);
                None
            }
            Stmt::Expr(Expr::MethodCall(call), _) if call.method == "push" => {
                root(&call.receiver, 1).zip(call.args.first())
            }
            Stmt::Expr(Expr::Assign(assignment), _) => root(&assignment.left, 0).zip(Some(&*assignment.right)),
            _ => None,
        };
        stored.into_iter().for_each(|((name, depth), value)| found(name, depth, self.of(value)));
        self.stores(rest, found);
    }

    fn block(self, block: &syn::Block) -> Ty {
        if let [Stmt::Expr(tail, None)] = &block.stmts[..] { self.of(tail) } else { Ty::Unknown }
    }

    fn literal(literal: &Lit) -> Ty {
        match literal {
            Lit::Int(int) if int.suffix().is_empty() => Ty::Open { natural: !int.base10_digits().starts_with('-') },
            Lit::Int(int) => Ty::number(int.suffix()),
            Lit::Float(float) => Ty::number(float.suffix()),
            Lit::Byte(_) => Ty::Int(Int::U8),
            Lit::Bool(_) => Ty::Bool,
            Lit::Char(_) => Ty::Char,
            Lit::Str(_) => Ty::Text.referenced(),
            Lit::ByteStr(_) => Ty::Int(Int::U8).list().referenced(),
            _ => Ty::Unknown,
        }
    }

    fn path(self, path: &syn::Path) -> Ty {
        match (path.get_ident(), &path.segments.iter().map(|part| part.ident.to_string()).collect::<Vec<_>>()[..]) {
            (Some(name), [word]) => (self.variable)(name).unwrap_or_else(|| self.file.value(word)),
            (_, [owner, item]) if owner == "Vec" && item == "new" => Ty::Callable(Box::new(Ty::Unknown.vector())),
            (_, [owner, item]) if item == "from" => Ty::Callable(Box::new(Ty::number(owner))),
            (_, [owner, item]) if item == "MAX" || item == "MIN" => Int::named(owner).map_or(Ty::Unknown, Ty::Int),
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
        let turbofish = || call.turbofish.as_ref().and_then(first_type).map_or(Ty::Unknown, |ty| self.file.read(ty));
        let owned = |item: &Ty| if let Ty::Reference(item) = item { (**item).clone() } else { Ty::Unknown };
        match (receiver.peeled(), name.as_str()) {
            (Ty::Named(_), _) => Ty::Unknown,
            (_, "len" | "count") => Ty::USIZE,
            (_, "count_ones" | "trailing_zeros" | "leading_zeros" | "ilog2" | "ilog10") => Ty::Int(Int::U32),
            (Ty::Items(item), "collect") => turbofish().holding(1, (**item).clone()),
            (_, "sum" | "product" | "collect") => turbofish(),
            (Ty::Int(int), "abs_diff" | "unsigned_abs") => Ty::number(&format!("u{}", &int.name()[1..])),
            (Ty::Int(int), "abs" | "pow" | "isqrt" | "signum" | "rem_euclid" | "div_euclid" | "div_ceil") => {
                Ty::Int(*int)
            }
            (Ty::Int(_) | Ty::Float(_), "min" | "max" | "clamp") => receiver,
            (Ty::Int(int), _) if name.starts_with("saturating_") || name.starts_with("wrapping_") => Ty::Int(*int),
            (Ty::Int(int), _) if name.starts_with("checked_") && !name.contains("log") => Ty::Int(*int).optional(),
            (float @ Ty::Float(_), "abs" | "ln" | "exp" | "sqrt" | "powi" | "powf") => float.clone(),
            (Ty::Text, "as_bytes") => Ty::Int(Int::U8).list().referenced(),
            (Ty::Text, "bytes") => Ty::Int(Int::U8).items(),
            (Ty::Text, "chars") => Ty::Char.items(),
            (Ty::List(item, _), "iter") => (**item).clone().referenced().items(),
            (Ty::List(item, _), "to_vec") => (**item).clone().vector(),
            (list @ Ty::List(_, true), "clone") => list.clone(),
            (Ty::List(..), "partition_point") => Ty::USIZE,
            (Ty::List(item, _), "first" | "last") => (**item).clone().referenced().optional(),
            (Ty::List(item, _), "get") if argument() == Ty::USIZE => (**item).clone().referenced().optional(),
            (items @ Ty::Items(_), "rev" | "step_by" | "skip" | "take" | "filter" | "skip_while" | "take_while") => {
                items.clone()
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
                tuple.elems.iter().zip(parts).for_each(|(pattern, ty)| self.bind(pattern, &part(ty), bind));
            }
            (Pat::Slice(list), Ty::List(item, _)) => {
                list.elems.iter().for_each(|pattern| self.bind(pattern, &part(item), bind))
            }
            (Pat::TupleStruct(some), Ty::Optional(inner)) if some.path.is_ident("Some") => {
                some.elems.iter().for_each(|pattern| self.bind(pattern, &part(inner), bind));
            }
            (Pat::Struct(record), owner @ Ty::Named(_)) => {
                let fields = record.fields.iter();
                fields.for_each(|field| self.bind(&field.pat, &part(&self.member(owner, &field.member)), bind));
            }
            _ => {}
        }
    }
}

impl Ty {
    /// What a method of this type passes to its closure.
    pub(super) fn given_to(&self, method: &str) -> Self {
        match (self, method) {
            (Self::List(item, _), "sort_by_key" | "retain" | "partition_point")
            | (
                Self::Items(item) | Self::Optional(item),
                "filter" | "find" | "take_while" | "max_by_key" | "min_by_key",
            ) => (**item).clone().referenced(),
            (Self::Items(item), "map" | "filter_map" | "flat_map" | "for_each" | "any" | "all" | "position")
            | (Self::Optional(item), "map" | "and_then" | "is_some_and") => (**item).clone(),
            _ => Self::Unknown,
        }
    }
}

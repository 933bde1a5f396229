//! A clause, and the subscripts of its head.

use super::scope::Meaning;
use super::{Resolver, Site};
use crate::diagnostics::{Location, tidy};
use crate::ir::{Clause, ClauseKind, Node, TableId};
use crate::parse::{ast, bare_name, ungrouped};
use syn::{BinOp, Expr};

impl Resolver<'_> {
    pub(super) fn clause(&mut self, table: TableId, syntax: &ast::Clause) -> Option<Clause> {
        let bare_sentinel = syntax.kind == ClauseKind::Sentinel && syntax.head.is_empty();
        if !bare_sentinel && !self.check_subscript_count(table, syntax.head.len(), syntax.head_location) {
            return None;
        }
        self.with_indices(table, |resolver| {
            let head: Vec<Result<Option<Node>, ()>> = resolver.at(Site::Head, |resolver| {
                let subscripts = syntax.head.iter().enumerate();
                subscripts.map(|(dimension, subscript)| resolver.head_subscript(table, dimension, subscript)).collect()
            });
            let hidden = (resolver.tables[table.0].is_single && !bare_sentinel).then_some(Ok(None));
            let head = head.into_iter().chain(hidden).collect::<Result<_, ()>>().ok()?;
            let site = if syntax.kind == ClauseKind::Sentinel { Site::Sentinel } else { Site::Rule };
            resolver.at(site, |resolver| {
                let guard = syntax.guard.as_ref().map(|guard| resolver.expression(guard));
                let value = resolver.expression(&syntax.value);
                Some(Clause { kind: syntax.kind, location: syntax.head_location, head, guard, value })
            })
        })
    }

    /// Resolves with a table's indices in scope.
    pub(super) fn with_indices<R>(&mut self, table: TableId, resolve: impl FnOnce(&mut Self) -> R) -> R {
        self.scoped(|resolver| {
            let indices = resolver.tables[table.0].dimensions.iter();
            resolver.scope.extend(indices.map(|index| (index.name.to_string(), Meaning::Variable(index.binding))));
            resolve(resolver)
        })
    }

    /// What the index must equal, or `None` if anything matches.
    fn head_subscript(&mut self, table: TableId, dimension: usize, syntax: &Expr) -> Result<Option<Node>, ()> {
        let (table_name, own) = (&self.tables[table.0].name, &self.tables[table.0].dimensions[dimension].name);
        let (cell, table_name, own) = (self.tables[table.0].own_cell(), table_name.clone(), own.clone());
        let (written, at) = (tidy(syntax), Location::of(syntax));
        let mut outermost = syntax;
        while let Expr::Group(group) = outermost {
            outermost = &group.expr;
        }
        let (problem, fix) = match (ungrouped(syntax), bare_name(ungrouped(syntax))) {
            (Expr::Infer(_), _) => return Ok(None),
            (_, Some(name)) if *name == own => return Ok(None),
            (_, Some(name)) if self.is_unknown_variable(name) => (
                format!("`{name}` is neither this dimension's index nor a variable"),
                format!("did you mean `{own}`? A head uses the names from the `state`: `{cell}`"),
            ),
            (Expr::Range(_), _) => (
                "a head's subscript cannot be a range".into(),
                format!("write `{own}` here, and add the guard `if ({written}).contains(&{own})`"),
            ),
            _ if matches!(outermost, Expr::Binary(binary) if matches!(binary.op, BinOp::BitOr(_))) => (
                "`|` in a head could mean either value or their bits together".into(),
                format!("write one clause for each value, or `({written})` for the bits"),
            ),
            _ => {
                let subscript = self.subscript(table, dimension, syntax);
                let dimensions = &self.tables[table.0].dimensions;
                match dimensions[dimension..].iter().position(|index| subscript.mentions(index.binding)) {
                    None => return Ok(Some(subscript)),
                    Some(0) => (
                        format!("a rule defines `{cell}` from other cells, and cannot push into `[{written}]`"),
                        format!("pull instead: `{cell} = .. {table_name}{} ..`", self.pulled(table, dimension, syntax)),
                    ),
                    Some(later) => (
                        format!(
                            "`{}` is a later index, and this subscript is `{own}`'s",
                            dimensions[dimension + later].name
                        ),
                        format!("keep the indices in their declared order: `{cell}`"),
                    ),
                }
            }
        };
        self.diagnostics.report(at, problem, fix);
        Err(())
    }

    /// The subscripts that read what `pushed` would have written: `[i - 1]` for `[i + 1]`.
    fn pulled(&self, table: TableId, dimension: usize, pushed: &Expr) -> String {
        let dimensions = &self.tables[table.0].dimensions;
        let own = &dimensions[dimension].name;
        let inverse = match ungrouped(pushed) {
            Expr::Binary(binary) if bare_name(&binary.left) == Some(own) => match binary.op {
                BinOp::Add(_) => Some(format!("{own} - {}", tidy(&binary.right))),
                BinOp::Sub(_) => Some(format!("{own} + {}", tidy(&binary.right))),
                _ => None,
            },
            _ => None,
        };
        let inverse = inverse.unwrap_or_else(|| "..".into());
        let subscript = |(position, index): (usize, &crate::ir::Dimension)| {
            if position == dimension { format!("[{inverse}]") } else { format!("[{}]", index.name) }
        };
        dimensions.iter().enumerate().map(subscript).collect()
    }

    /// Whether `name` is spelt like a variable and none is in scope. A constant from outside is upper case.
    pub(super) fn is_unknown_variable(&self, name: &syn::Ident) -> bool {
        let name = name.to_string();
        name.starts_with(char::is_lowercase) && self.meaning(&name).is_none()
    }
}

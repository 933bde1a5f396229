//! `match` and `if let` as branches on conditions, which a plan can take apart.

use super::{Rules, each_node, uses_name};
use crate::ir::*;
use syn::{Lit, Pat};

pub fn to_branches(Rules { function, clauses, .. }: Rules) {
    each_node(clauses, &mut |node| {
        let branches = match &node.kind {
            Kind::Match { scrutinee, arms } => of_arms(function, scrutinee, arms),
            Kind::If { condition, then, otherwise } => of_if_let(function, condition, then, otherwise.as_deref()),
            _ => None,
        };
        if let Some(branches) = branches {
            *node = Node { grouped: node.grouped, ..branches };
        }
    });
}

fn of_if_let(function: &Function, condition: &Node, then: &Node, otherwise: Option<&Node>) -> Option<Node> {
    let Kind::Host(Host { form: Form::Let(bindings), template, holes }) = &condition.kind else { return None };
    let syn::Expr::Let(test) = syn::parse2(template.clone()).ok()? else { return None };
    let nothing = Node::nothing(then.location);
    let arm = |syntax, bindings: &[BindingId], body: &Node| {
        let pattern = Pattern { syntax, bindings: bindings.to_vec() };
        Arm { attributes: Vec::new(), pattern, guard: None, body: body.clone() }
    };
    of_arms(
        function,
        &holes[0],
        &[arm(test.pat, bindings, then), arm(syn::parse_quote!(_), &[], otherwise.unwrap_or(&nothing))],
    )
}

/// The written rule shows rustc that the arms are exhaustive, so the last needs no test.
fn of_arms(function: &Function, scrutinee: &Node, arms: &[Arm]) -> Option<Node> {
    let mut rest: Option<Node> = None;
    let is_simple = |arm: &Arm| arm.attributes.is_empty() && arm.guard.iter().all(|guard| !guard.binds());
    let operands = operands(function, scrutinee);
    let arms: Vec<Arm> = arms.iter().flat_map(|arm| cases(function, arm)).collect();
    let has_type = |part: &Node| function.has_own_type(part) || unsubtracted(function, part).is_some();
    let are_typed = scrutinee.tuple().unwrap_or(std::slice::from_ref(scrutinee)).iter().all(has_type);
    (arms.len() <= 16 && arms.iter().all(is_simple) && are_typed).then_some(())?;
    let mut copies = 0;
    for arm in arms.iter().rev() {
        let mut test = Test { function, bindings: &arm.pattern.bindings, conditions: Vec::new(), lets: Vec::new() };
        test.add(&arm.pattern.syntax, scrutinee)?;
        let Test { conditions, mut lets, .. } = test;
        let (mut body, mut guard) = (arm.body.clone(), arm.guard.clone());
        lets.retain(|statement| !name_index(function, statement, [&mut body].into_iter().chain(&mut guard).collect()));
        let condition = conditions.into_iter().reduce(Node::and).filter(|_| rest.is_some());
        copies += usize::from(condition.is_some() || !lets.is_empty());
        let names = || lets.iter().filter_map(Statement::definition).map(|(variable, _)| &function[variable].name);
        if names().any(|name| uses_name(scrutinee, name) && lets.len() > 1) {
            return None;
        }
        rest = Some(match (condition, guard) {
            (None, None) => body.after(lets),
            (Some(condition), None) => condition.branch(body.after(lets), rest),
            (Some(condition), Some(guard)) if lets.is_empty() => condition.and(guard).branch(body, rest),
            (None, Some(guard)) if !names().any(|name| rest.iter().any(|rest| uses_name(rest, name))) => {
                guard.branch(body, rest).after(lets)
            }
            _ => return None,
        });
    }
    let (rest, parts) = (rest?, operands.iter().flat_map(|operand| function.faulting_parts(operand)));
    let unmet: Vec<&Node> = parts.filter(|part| !super::checks::is_evaluated(part, &rest)).collect();
    let is_cheap = operands.iter().all(|operand| function.is_cheap(operand));
    (is_cheap || (copies == 1 && unmet.is_empty() && scrutinee.is_condition()))
        .then(|| rest.after(unmet.into_iter().cloned().map(Statement::check).collect()))
}

/// What the tests of a scrutinee evaluate.
fn operands<'n>(function: &Function, scrutinee: &'n Node) -> Vec<&'n Node> {
    match scrutinee.tuple() {
        Some(elements) => elements.iter().flat_map(|element| operands(function, element)).collect(),
        None => unsubtracted(function, scrutinee).map_or(vec![scrutinee], Vec::from),
    }
}

/// An arm for each case of a pattern such as `(0, k) | (k, 0)`.
fn cases(function: &Function, arm: &Arm) -> Vec<Arm> {
    match &*arm.pattern.syntax {
        Pat::Or(either) if !arm.pattern.bindings.is_empty() && arm.guard.is_none() && function.is_cheap(&arm.body) => {
            let pattern = |case: &Pat| Pattern { syntax: Box::new(case.clone()), ..arm.pattern.clone() };
            either.cases.iter().map(|case| Arm { pattern: pattern(case), ..arm.clone() }).collect()
        }
        _ => vec![arm.clone()],
    }
}

/// If a `let` only gives an index another name, puts the index in the nodes of its `scope`, and tells so.
fn name_index(function: &Function, statement: &Statement, scope: Vec<&mut Node>) -> bool {
    let Some((variable, index)) = statement.definition().filter(|(_, it)| function.is_ranged_index(it)) else {
        return false;
    };
    let is_captured =
        |node: &Node| node.descendants().flat_map(Node::bindings).any(|it| uses_name(index, &function[it].name));
    let suits =
        !function[variable].mutable && scope.iter().all(|node| function.is_transparent(node) && !is_captured(node));
    for node in scope.into_iter().filter(|_| suits) {
        node.replace(variable, index);
    }
    suits
}

/// The index and the operand of `index.checked_sub(operand)`.
fn unsubtracted<'n>(function: &Function, node: &'n Node) -> Option<[&'n Node; 2]> {
    let [left, right] = node.method("checked_sub")? else { return None };
    function.dimension_of(left).is_some_and(Dimension::is_usize).then_some([left, right])
}

/// The comparison by which `a.cmp(&index)` or `index.cmp(&b)` is this variant of `Ordering`.
fn ordered<'n>(function: &Function, node: &'n Node, variant: &syn::Path) -> Option<(&'n Node, Relation, &'n Node)> {
    let [left, right] = node.method("cmp")? else { return None };
    let right = *right.children().first().filter(|_| right.form() == Some(&Form::Reference))?;
    let relations = [("Less", Relation::Less), ("Equal", Relation::Equal), ("Greater", Relation::Greater)];
    let (_, relation) =
        relations.into_iter().find(|(name, _)| variant.segments.last().is_some_and(|it| it.ident == name))?;
    let is_typed = function.has_own_type(left) && function.has_own_type(right);
    (is_typed && (function.is_ranged_index(left) || function.is_ranged_index(right))).then_some((left, relation, right))
}

/// What it takes for a pattern to match, and the variables that it then binds.
struct Test<'a> {
    function: &'a Function,
    bindings: &'a [BindingId],
    conditions: Vec<Node>,
    lets: Vec<Statement>,
}

impl Test<'_> {
    fn add(&mut self, pattern: &Pat, value: &Node) -> Option<()> {
        let whole = |node: &Node| match node.kind {
            Kind::Integer { value, .. } => Node::integer(value, Arithmetic::Index, node.location),
            _ => node.clone().admitted(Arithmetic::Index),
        };
        let exactly =
            |left: &Node, relation, right: &Node| whole(left).compared(relation, whole(right), Comparison::Exact);
        if let Some((list, index)) = self.function.listed(value)
            && let Some(position) = list.position_of_pattern(pattern)
        {
            let position = Node::integer(position as i128, Arithmetic::Index, value.location);
            self.conditions.push(exactly(index, Relation::Equal, &position));
            return Some(());
        }
        let variable = self
            .bindings
            .iter()
            .copied()
            .find(|&bound| matches!(pattern, Pat::Ident(name) if name.ident == self.function[bound].name));
        let condition = match (pattern, value.tuple(), unsubtracted(self.function, value)) {
            (Pat::Wild(_), ..) => return Some(()),
            (Pat::Paren(inner), ..) => return self.add(&inner.pat, value),
            (Pat::Tuple(tuple), Some(elements), _) if tuple.elems.len() == elements.len() => {
                return tuple.elems.iter().zip(elements).try_for_each(|(part, element)| self.add(part, element));
            }
            (Pat::TupleStruct(some), _, Some([left, right])) if some.path.is_ident("Some") => {
                self.conditions.push(exactly(left, Relation::GreaterOrEqual, right));
                return self.add(
                    some.elems.first()?,
                    &left.clone().applied(Operator::Subtract, right.clone(), Arithmetic::Own),
                );
            }
            (Pat::Ident(none), _, Some([left, right])) if none.ident == "None" => exactly(left, Relation::Less, right),
            // A name in upper case may be a constant or a variant.
            (Pat::Ident(name), ..)
                if name.by_ref.is_none()
                    && name.subpat.is_none()
                    && name.ident.to_string().starts_with(char::is_lowercase) =>
            {
                self.function.has_own_type(value).then_some(())?;
                self.lets.push(Statement::binding(pattern.clone(), vec![variable?], value.clone()));
                return Some(());
            }
            (Pat::Lit(syn::PatLit { lit: Lit::Bool(truth), .. }), ..) if value.is_condition() => {
                if truth.value {
                    value.clone()
                } else {
                    value.clone().negated()
                }
            }
            (Pat::Lit(syn::PatLit { lit: Lit::Int(literal), .. }), ..) if self.function.is_ranged_index(value) => {
                exactly(
                    value,
                    Relation::Equal,
                    &Node::integer(literal.base10_parse().ok()?, Arithmetic::Index, value.location),
                )
            }
            (Pat::Path(path), ..) if ordered(self.function, value, &path.path).is_some() => {
                let (left, relation, right) = ordered(self.function, value, &path.path)?;
                exactly(left, relation, right)
            }
            (Pat::Or(either), ..) => {
                let cases = either.cases.iter().map(|case| {
                    let mut test = Test { conditions: Vec::new(), lets: Vec::new(), ..*self };
                    test.add(case, value).filter(|()| test.lets.is_empty())?;
                    test.conditions.into_iter().reduce(Node::and)
                });
                cases.collect::<Option<Vec<_>>>()?.into_iter().reduce(Node::or)?
            }
            _ if self.bindings.iter().any(|&bound| mentions(pattern, &self.function[bound].name)) => return None,
            _ => Node::host(Form::Matches, [value.clone()], |[value]| code!(::core::matches!(#value, #pattern))),
        };
        self.conditions.push(condition);
        Some(())
    }
}

fn mentions(pattern: &Pat, name: &syn::Ident) -> bool {
    quote::quote!(#pattern).to_string().split(|c: char| !c.is_alphanumeric() && c != '_').any(|word| name == word)
}

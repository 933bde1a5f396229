//! Ends the tables of an `async fn` before a later `.await`. A future holds every borrowed variable that is in scope
//! there, and tables are not `Send`. So they get a block, and the variables that it binds are declared before it.

use super::Emitter;
use super::names::of_table;
use crate::ir::*;
use proc_macro2::TokenStream;
use quote::ToTokens;
use std::ops::Range;

/// Methods that are done with the closures in their receiver and arguments when they return.
const CONSUMERS: [&str; 10] = ["collect", "sum", "product", "count", "fold", "min", "max", "any", "all", "position"];

impl<'a> Emitter<'a> {
    /// `code` has the tokens of each part of the body.
    pub fn end_tables_before_await(self, code: &mut Vec<TokenStream>) {
        let Some(range) = self.life_of_tables(code) else { return };
        let (mut declared, mut inside) = (TokenStream::new(), TokenStream::new());
        for (part, code) in self.function.body[range.clone()].iter().zip(&code[range.clone()]) {
            match answer(part) {
                Some(Statement::Let { pattern, value: Some(_), .. }) => {
                    let names: Vec<_> = pattern.bindings.iter().map(|&binding| &self.function[binding].name).collect();
                    declared.extend(code!(#(#[allow(unused_mut)] let mut #names;)*));
                    inside.extend(code!((#(#names,)*) = { #[allow(unused_mut)] #code (#(#names,)*) };));
                }
                Some(Statement::Let { .. } | Statement::Item(_)) => code.to_tokens(&mut declared),
                _ => code.to_tokens(&mut inside),
            }
        }
        let name = self.function.header.signature.ident.to_string();
        let soft = self.function.table_ids().filter(|&table| self.function[table].temperature.is_some());
        let arithmetics = self.function.table_ids().map(|table| of_table("arithmetic", table));
        let arithmetics: Vec<_> = arithmetics.chain(soft.map(|table| of_table("temperature", table))).collect();
        let scoped = code! {
            #declared
            let (#(#arithmetics,)*) = { #inside (#(#arithmetics,)*) };
            let __dp_call = __dp::Ended(#name);
        };
        code.splice(range, [scoped]);
    }

    /// The parts from the first system to the last use of a table, if an `.await` follows and a block changes nothing.
    fn life_of_tables(self, code: &[TokenStream]) -> Option<Range<usize>> {
        let Function { header, body, options, .. } = self.function;
        header.signature.asyncness?;
        let uses_table = |part: &Part| matches!(part, Part::System(_)) || nodes(part).any(is_table_use);
        let range = body.iter().position(uses_table)?..body.iter().rposition(uses_table)? + 1;
        code[range.end..].iter().find(|code| has_word(code, "await"))?;
        let declarations = self.function.tables.iter().flat_map(Table::nodes).flat_map(Node::descendants);
        let inside: Vec<&Node> = declarations.chain(body[range.clone()].iter().flat_map(nodes)).collect();
        let statements = || body[range.clone()].iter().filter_map(answer);
        let bound = statements()
            .flat_map(|it| if let Statement::Let { pattern, .. } = it { &pattern.bindings[..] } else { &[] });
        let outer = inside
            .iter()
            .filter_map(|node| if let Kind::Variable(binding, _) = node.kind { Some(binding) } else { None });
        let outer: Vec<_> =
            outer.chain(bound.copied()).filter(|&other| self.function[other].role == Role::Outer).collect();
        let paths = inside.iter().filter_map(|node| match &node.kind {
            Kind::Host(Host { form: Form::Path | Form::Call, template, .. }) => Some(template),
            _ => None,
        });
        let Options { memory, steps, poll, .. } = options;
        let paths = code!(#(#paths)* #memory #steps #poll);
        let hides_another = |&binding: &BindingId| {
            let name = &self.function[binding].name;
            has_word(&paths, &name.to_string())
                || outer.iter().any(|&other| other != binding && self.function[other].name == *name)
        };
        let is_obstacle = |statement: &Statement| match statement {
            Statement::Let { attributes, pattern, value, .. } => {
                !attributes.is_empty()
                    || has_word(&pattern.syntax.to_token_stream(), "ref")
                    || pattern.bindings.iter().any(hides_another)
                    || value.as_ref().is_some_and(may_borrow_from_block)
            }
            // A macro may bind variables.
            Statement::Expression { node: Node { kind: Kind::Host(host), .. }, .. } if host.form == Form::Macro => {
                !host.only_observes()
            }
            Statement::Expression { node, .. } => node.form() == Some(&Form::Assign) && may_borrow_from_block(node),
            Statement::Item(_) => false,
        };
        (!statements().any(is_obstacle)).then_some(range)
    }
}

fn answer(part: &Part) -> Option<&Statement> {
    if let Part::Answer(statement) = part { Some(statement) } else { None }
}

fn nodes(part: &Part) -> impl Iterator<Item = &Node> {
    answer(part).into_iter().flat_map(Statement::nodes).flat_map(Node::descendants)
}

fn is_table_use(node: &Node) -> bool {
    matches!(node.kind, Kind::Read(_) | Kind::Query { .. })
}

fn has_word(tokens: &TokenStream, word: &str) -> bool {
    tokens.to_string().split(|letter: char| !letter.is_alphanumeric() && letter != '_').any(|other| other == word)
}

/// Whether a value may hold a closure over the tables, or a temporary that its `let` keeps alive.
fn may_borrow_from_block(node: &Node) -> bool {
    match &node.kind {
        Kind::Read(_) | Kind::Query { .. } | Kind::Reduce(_) => false,
        Kind::Host(Host { form: Form::Method(name), .. }) if CONSUMERS.contains(&name.as_str()) => false,
        Kind::Host(Host { form: Form::Closure, .. }) => node
            .descendants()
            .any(|part| part.origin.is_some() || matches!(part.kind, Kind::Query { .. } | Kind::Reduce(_))),
        Kind::Host(Host { form: Form::Reference, holes, .. }) => !matches!(holes[0].kind, Kind::Variable(..)),
        Kind::Host(Host { form: Form::Macro, template, .. }) if has_word(template, "pin") => true,
        _ => node.children().into_iter().any(may_borrow_from_block),
    }
}

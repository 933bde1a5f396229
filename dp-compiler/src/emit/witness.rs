//! A rule that has a normal form is first given to rustc as it is written, in code that never runs. That settles the types
//! of its variables, which the copies in the normal form then take from their *witnesses*.

use super::Emitter;
use super::lower::{Exit, Lower};
use super::names::of_table;
use crate::ir::*;
use crate::plan::{Group, Tabulation};
use proc_macro2::TokenStream;

impl Emitter<'_> {
    pub fn witnesses(self, group: &Group, tabulation: &Tabulation) -> Option<TokenStream> {
        tabulation.normal.first_key_value()?;
        let readers = group.tables.iter().map(|&table| self.reader(table, &code!(__dp::Err(__dp::Stop::Declined))));
        let (mut witnesses, mut rules) = (Vec::new(), Vec::new());
        for &table in tabulation.normal.keys() {
            let mut clauses = self.function[table].clauses.clone();
            for node in clauses.iter_mut().flat_map(Clause::nodes_mut) {
                node.rewrite(&mut |part| self.testify(part, &mut witnesses));
            }
            let (key, cell) = (self.key_type(table), &self.function[table].cell);
            let body = Lower::new(self, Exit::Return).first_match(table, &clauses);
            rules.push(code!(let _ = __dp::function::<#key, #cell, _>(|__dp_key| { #body });));
        }
        let names = group.tables.iter().map(|&table| of_table("read", table));
        Some(code!(#(let #witnesses = &__dp::Probe::NEW;)* if false { #(#readers)* let _ = (#(#names,)*); #(#rules)* }))
    }

    /// Shows the variables that `node` declares to their witnesses.
    fn testify(self, node: &mut Node, witnesses: &mut Vec<syn::Ident>) {
        let mut shown = |pattern: &Pattern| -> Vec<Statement> {
            let each =
                pattern.bindings.iter().filter(|&&variable| self.function[variable].has_witness).map(|&variable| {
                    let (witness, name) = (variable.witness(), &self.function[variable].name);
                    witnesses.push(witness.clone());
                    Statement::Item(code!(#witness.witness(&#name);))
                });
            each.collect()
        };
        match &mut node.kind {
            Kind::For { pattern, body, .. } => body.prepend(shown(pattern)),
            Kind::Block { statements, .. } => {
                for statement in std::mem::take(statements) {
                    let after =
                        if let Statement::Let { pattern, .. } = &statement { shown(pattern) } else { Vec::new() };
                    statements.extend([statement].into_iter().chain(after));
                }
            }
            _ => {}
        }
    }
}

//! A memoised table whose needed cells can be found before any has a value, and then computed in the order of storage.

use super::cyclic;
use crate::ir::*;

/// Whether they are one table of integers whose rule is cheap to run twice, and goes the same way whatever it reads.
pub fn allows(function: &Function, tables: &[TableId]) -> Result<(), &'static str> {
    let (is_plain, id) = (|table: TableId| matches!(function[table].class, CellClass::Integer { .. }), tables[0]);
    if tables.len() > 1 || function[id].is_hashed() || !is_plain(id) || function.options.trace.is_some() {
        return Err("that takes one untraced table of integers, with ranges");
    } else if function[id].bound.is_some() {
        return Err("dead reads spare a cell its other reads");
    }
    let (mut counters, mut follows_data) = (Vec::new(), false);
    for node in function[id].nodes().flat_map(Node::descendants) {
        let is_cheap = match &node.kind {
            Kind::Host(Host { form: Form::Method(_), holes, .. }) => holes.len() == 1,
            Kind::Host(host) => !matches!(host.form, Form::Call | Form::Macro | Form::Closure | Form::Control),
            Kind::For { pattern, items, .. } if matches!(items.form(), Some(Form::Range { .. })) => {
                counters.extend(&pattern.bindings);
                true
            }
            Kind::Read(read) => {
                let is_data = |part: &Node| match part.kind {
                    Kind::Variable(name, _) => function[name].role == Role::Local && !counters.contains(&name),
                    _ => matches!(part.form(), Some(Form::Index | Form::Method(_))),
                };
                follows_data |= read.table == id && read.subscripts[0].descendants().any(is_data);
                is_plain(read.table)
            }
            Kind::Query { .. } => false,
            _ => true,
        };
        if !is_cheap {
            return Err("its rule may be too costly to run twice");
        }
    }
    if !follows_data {
        return Err("no read takes its first index from data");
    }
    if cyclic::only_computes_with_reads(function, id) { Ok(()) } else { Err("what it reads may steer its rule") }
}

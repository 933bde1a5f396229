//! Turns the refusal of something that `#[dp(..)]` asks for into a compile error.

use super::{Group, Plan, Refusal, Schedule};
use crate::diagnostics::Diagnostics;
use crate::ir::*;

pub fn meets_requirements(function: &Function, plan: &Plan) -> syn::Result<()> {
    let mut diagnostics = Diagnostics::default();
    for &(requirement, span) in &function.options.requirements {
        let (word, outcome) = match requirement {
            Requirement::Tabulated => ("tabulated", "tabulated"),
            Requirement::Rolling => ("rolling", "rolled"),
            Requirement::Simd => ("simd", "vectorised"),
        };
        let tables =
            plan.groups.iter().flat_map(|group| group.tables.iter().enumerate().map(move |table| (group, table)));
        let refused = tables
            .filter(|(_, (_, table))| requirement == Requirement::Tabulated || !function[**table].is_single)
            .find_map(|(group, (position, &table))| Some((table, refusal(group, position, requirement)?)));
        if let Some((table, refusal)) = refused {
            let problem = format!("`{}` is not {outcome}: {refusal}", function[table].name);
            diagnostics.report(
                span,
                problem,
                format!("change that, or remove `{word}`: the result is the same without it"),
            );
        }
    }
    for pattern in function.nodes().flat_map(Node::descendants).filter_map(Node::loop_pattern) {
        let Some((variable, at)) = pattern.name().and_then(|variable| function[variable].sublinear) else { continue };
        if let Err(obstacle) = is_sublinear(function, plan, variable) {
            let fix = "change that, or remove the attribute: the result is the same without it";
            diagnostics.report(at, format!("this `for` runs its rounds one by one: {obstacle}"), fix);
        }
    }
    diagnostics.finish()
}

/// Whether each copy that the plan runs of the `for` with this variable avoids its rounds.
fn is_sublinear(function: &Function, plan: &Plan, variable: BindingId) -> Result<(), Refusal> {
    let loops = |clauses: &[Clause]| -> Vec<Pattern> {
        let patterns =
            clauses.iter().flat_map(Clause::nodes).flat_map(Node::descendants).filter_map(Node::loop_pattern);
        let original = |pattern: &Pattern| Some(function[pattern.name()?].sublinear?.0);
        patterns.filter(|pattern| original(pattern) == Some(variable)).cloned().collect()
    };
    let table = function.table_ids().find(|&table| !loops(&function[table].clauses).is_empty());
    let (table, group) = table.and_then(|table| Some((table, plan.group_of(table)?))).ok_or("it is in no rule")?;
    let Some(tabulation) = group.tabulation().filter(|_| !function.is_const()) else {
        return Err(
            refusal(group, 0, Requirement::Tabulated).unwrap_or("a `const fn` keeps nothing beside its cells".into())
        );
    };
    let copies = loops(plan.clauses(function, table));
    copies.first().ok_or("it has only a few rounds")?;
    Ok(copies.iter().try_for_each(|copy| tabulation.strategies.sublinear(copy).map(drop))?)
}

fn refusal(group: &Group, position: usize, requirement: Requirement) -> Option<Refusal> {
    match (&group.schedule, requirement) {
        (Schedule::Memoised(refusal, _), _) => Some(format!("it is memoised, because {refusal}")),
        (Schedule::Cyclic(_), _) => Some("it is declared `from`, so its cells settle best first".into()),
        (Schedule::Tabulated(_), Requirement::Tabulated) => None,
        (Schedule::Tabulated(tabulation), Requirement::Rolling) => tabulation.windows[position].clone().err(),
        (Schedule::Tabulated(tabulation), Requirement::Simd) => tabulation.vectorised.clone().err(),
    }
}

impl Options {
    pub fn requires(&self, wanted: Requirement) -> bool {
        self.requirements.iter().any(|&(requirement, _)| requirement == wanted)
    }
}

//! Turns the refusal of something that `#[dp(..)]` asks for into a compile error.

use super::{Group, Plan, Refusal, Schedule};
use crate::diagnostics::Diagnostics;
use crate::ir::{Function, Options, Requirement};

pub fn meets_requirements(function: &Function, plan: &Plan) -> syn::Result<()> {
    let mut diagnostics = Diagnostics::default();
    for &(requirement, span) in &function.options.requirements {
        let (word, outcome) = match requirement {
            Requirement::Tabulated => ("tabulated", "tabulated"),
            Requirement::Rolling => ("rolling", "rolled"),
            Requirement::Simd => ("simd", "vectorised"),
        };
        let mut tables =
            plan.groups.iter().flat_map(|group| group.tables.iter().enumerate().map(move |table| (group, table)));
        let refused =
            tables.find_map(|(group, (position, &table))| Some((table, refusal(group, position, requirement)?)));
        if let Some((table, refusal)) = refused {
            let problem = format!("`{}` is not {outcome}: {refusal}", function[table].name);
            diagnostics.report(
                span,
                problem,
                format!("change that, or remove `{word}`: the result is the same without it"),
            );
        }
    }
    diagnostics.finish()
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

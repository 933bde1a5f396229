//! `dp expand`: replaces each `dp!` in a file, and leaves the rest of its text as it is.

use super::helpers::Helpers;
use super::source::{Invocation, Source, Written, comments_above, extent, preamble};
use super::standalone::{self, Edit, RUNTIME, edited, indentation, indented};
use super::syntax::{Remarks, comment_lines, word};
use super::teach::{self, Declined};
use super::types::Types;
use super::{Message, Output, Stage, excerpt};
use crate::diagnostics::Diagnostics;
use crate::ir::*;
use crate::plan::{Plan, Tabulation, band};
use quote::ToTokens;

const PLAIN: &str = "Expanded from `dp!` for study. It leaves out the checks for overflow of a cell, undefined \
    arithmetic, ragged grids, reads out of range or order, cycles, missing rules or candidates, and memory. Where `dp!` has \
    an answer, it gives the same one or panics, as long as no loop has more than 10^9 rounds.";
const RECURSES: &str =
    " Its recursion runs on the thread's stack, so where it can it starts a thread with a large one.";
const TUNED: &str = "Expanded from `dp!` as the macro does it. This calls dp-runtime's hidden interface, which changes \
    between versions.";
const NEEDS_RUNTIME: &str = "this expansion still needs dp-runtime, so its import stays";

/// The file `text` with each `dp!` function as plain Rust: at `stage`, or without one as its plan has it. With `only`,
/// just that function and the items that it needs.
///
/// # Errors
///
/// The file's mistakes, or why there is no such function, or why `stage` applies to none.
pub fn expand(text: &str, stage: Option<Stage>, only: Option<&str>) -> Result<Output, Vec<Message>> {
    expand_beside(text, &[], stage, only)
}

/// As [`expand`], with the aliases that some `neighbours` declare: each is the name of a module and its text.
///
/// # Errors
///
/// Those of [`expand`]. A neighbour that is not Rust is left out.
pub fn expand_beside(
    text: &str,
    neighbours: &[(String, String)],
    stage: Option<Stage>,
    only: Option<&str>,
) -> Result<Output, Vec<Message>> {
    let mut source = Source::read(text)?;
    source.types.add_neighbours(neighbours);
    source.check_choice(only)?;
    let helpers = Helpers::avoiding(source.words.clone());
    let attempt = |keeps_macro: bool| {
        let mut expander =
            Expander { source: &source, helpers: &helpers, stage, only, keeps_macro, findings: Findings::default() };
        let text = edited(text, source.invocations.iter().map(|invocation| expander.invocation(invocation)).collect());
        only.map_or(Ok(text.clone()), |function| excerpt::of(&text, function)).map(|text| (text, expander.findings))
    };
    let (mut text, findings) = match attempt(false)? {
        (text, _) if stage != Some(Stage::Tuned) && standalone::invokes_macro(&text) => attempt(true)?,
        expanded => expanded,
    };
    let Findings { errors, mut notices, refusals, reached_stage, recurses, expanded_any } = findings;
    if !errors.is_empty() {
        return Err(errors);
    }
    if !reached_stage && !refusals.is_empty() {
        return Err(refusals);
    }
    notices.extend(refusals);
    notices.sort_by_key(|notice| notice.range.as_ref().map(|range| range.start));
    let header = if stage == Some(Stage::Tuned) {
        comment_lines(TUNED, "")
    } else {
        let needs_runtime;
        (text, needs_runtime) = standalone::finish(&text, &helpers)?;
        if needs_runtime {
            notices.push(Message::new(NEEDS_RUNTIME, None));
        }
        let checks = expanded_any.then(|| comment_lines(&[PLAIN, if recurses { RECURSES } else { "" }].concat(), ""));
        checks.into_iter().chain(needs_runtime.then(|| note(NEEDS_RUNTIME))).collect()
    };
    text.insert_str(preamble(&text), &(header + "\n"));
    Ok(Output { text, notices })
}

fn note(text: &str) -> String {
    comment_lines(&format!("Note: {text}."), "")
}

#[derive(Default)]
struct Findings {
    errors: Vec<Message>,
    notices: Vec<Message>,
    /// Why the stage does not apply to some functions.
    refusals: Vec<Message>,
    reached_stage: bool,
    recurses: bool,
    expanded_any: bool,
}

struct Expander<'a> {
    source: &'a Source<'a>,
    helpers: &'a Helpers,
    stage: Option<Stage>,
    only: Option<&'a str>,
    /// Whether some `dp!` stays, and with it the runtime's types.
    keeps_macro: bool,
    findings: Findings,
}

impl Expander<'_> {
    fn invocation(&mut self, invocation: &Invocation) -> Edit {
        let text = self.source.text;
        let indent = indentation(text, invocation.range.start);
        let attributes: String = invocation.attributes.iter().flat_map(|range| [&text[range.clone()], "\n"]).collect();
        let functions = invocation.functions.iter().map(|written| {
            let own = comments_above(text, extent(&written.tokens).start);
            let (notes, code) = self.function(written);
            let comments: String = own.into_iter().map(|line| format!("{line}\n")).chain(notes).collect();
            let Some(code) = code else {
                let (path, range) = (&text[invocation.path.clone()], extent(&written.tokens));
                let opening = indented(&format!("{comments}{attributes}{path}! {{\n"), indent);
                return format!("{opening}{indent}    {}\n{indent}}}\n", &text[range]);
            };
            indented(&format!("{comments}{attributes}{code}"), indent)
        });
        (invocation.range.clone(), functions.collect::<Vec<_>>().join("\n").trim().into())
    }

    /// The comments that a function needs above it, and its code unless it stays as it is.
    fn function(&mut self, written: &Written) -> (Vec<String>, Option<String>) {
        // A function that is not chosen is printed only if the chosen one calls it, so what is found in it is dropped.
        let is_chosen = written.is_chosen(self.only);
        let earlier = (!is_chosen).then(|| std::mem::take(&mut self.findings));
        let seen = (self.findings.notices.len(), self.findings.refusals.len());
        let code = match self.stage.filter(|&stage| is_chosen || stage == Stage::Tuned) {
            Some(Stage::Tuned) => tuned(written).map(Some),
            stage => self.plain(written, stage),
        };
        let found = self.findings.refusals[seen.1..].iter().chain(&self.findings.notices[seen.0..]);
        let notes = found.map(|message| note(&message.text)).collect();
        let code = code.map_err(|errors| self.findings.errors.extend(Message::from_errors(errors)));
        if let Some(earlier) = earlier {
            self.findings = earlier;
        }
        (notes, code.ok().flatten())
    }

    fn plain(&mut self, written: &Written, asked: Option<Stage>) -> syn::Result<Option<String>> {
        written.optimised()?;
        let (mut function, mut plan) = crate::as_written(&written.item)?;
        if asked == Some(Stage::Memo) && function.is_const() && self.only.is_none() {
            let name = written.name();
            let notice =
                format!("`{name}` keeps its loops, as a `const fn` has no `Vec` (`--fn {name}` shows the memo)");
            self.findings.notices.push(written.message(notice));
            return self.plain(written, None);
        }
        let may_normalise = asked.is_none() && {
            let types = Types::infer(&self.source.types, &function, written.owner.ty.as_ref());
            !function.nodes().any(|node| types.holds_foreign(node))
        };
        if matches!(asked, Some(Stage::Table | Stage::Rolling)) {
            plan = without_fill_memo(&mut function)?;
        } else if let Some(normal) = may_normalise.then(|| faster_in_normal_form(&function, &plan)).flatten() {
            (function, plan) = normal;
        }
        if let Some(narrowed) = asked.is_none().then(|| as_bands(&function, &plan)).flatten() {
            (function, plan) = narrowed;
        }
        let name = written.name();
        let lesson = teach::lesson(self.source, written, (&function, &plan), asked, self.helpers);
        let lesson = lesson.and_then(|lesson| match lesson.has_stand_ins && self.keeps_macro {
            true => Err(Declined::Function("it shares dp-runtime's types with another `dp!` that stays".into())),
            false => Ok(lesson),
        });
        let lesson = match (lesson, asked) {
            (Ok(lesson), _) => lesson,
            (Err(Declined::Stage(refusal)), Some(stage)) => {
                let form = if stage == Stage::Rolling { "rolling" } else { "tabulated" };
                self.findings.refusals.push(written.message(format!("`{name}` has no {form} form: {refusal}")));
                return self.plain(written, None);
            }
            (Err(Declined::Stage(refusal) | Declined::Function(refusal)), _) => {
                self.findings.notices.push(written.message(format!("`{name}` stays in `dp!`: {refusal}")));
                return Ok(None);
            }
        };
        let notes =
            lesson.notes.iter().map(|note| format!("in `{name}`, {note}")).chain(losses(&function, lesson.recurses));
        self.findings.notices.extend(notes.map(|note| written.message(note)));
        self.findings.reached_stage |= asked.is_some();
        self.findings.expanded_any = true;
        self.findings.recurses |= lesson.recurses;
        Ok(Some(lesson.code))
    }
}

fn tuned(written: &Written) -> syn::Result<String> {
    Remarks::default().print(crate::compile(&word(RUNTIME).into_token_stream(), &written.item)?)
}

/// The plan that a function would have if it did not ask to be memoised.
fn without_fill_memo(function: &mut Function) -> syn::Result<Plan> {
    for system in &mut function.systems {
        system.fill.take_if(|fill| matches!(fill.order, FillOrder::Memo));
    }
    planned(function)
}

fn planned(function: &Function) -> syn::Result<Plan> {
    let diagnostics = &mut Diagnostics::default();
    let plan = crate::plan::function(function, function, crate::analyse::function(function, diagnostics), diagnostics);
    diagnostics.finish().map(|()| plan)
}

/// The normal form as plain rules, if only that shows an order or a rewrite. A way back needs the rules as written.
fn faster_in_normal_form(function: &Function, plan: &Plan) -> Option<(Function, Plan)> {
    let gains = |function: &Function, plan: &Plan| -> usize {
        let of_group = |(tables, fill): (usize, &Tabulation)| {
            tables
                + usize::from(fill.power.is_ok())
                + fill.strategies.iter().filter(|(_, it)| it.sublinear().is_some()).count()
        };
        let tabulated = plan.groups.iter().filter_map(|group| Some((group.tables.len(), group.tabulation()?)));
        tabulated.map(of_group).sum::<usize>() + band::find(function, plan).len()
    };
    (!function.is_const() && function.table_ids().all(|table| !plan.ways.is_retraced(table))).then_some(())?;
    let mut normal = crate::normalise::function(&mut function.clone());
    normal.nodes_mut().for_each(|node| {
        node.rewrite(&mut |part| {
            if let Kind::Block { statements, .. } = &mut part.kind {
                statements.retain(|statement| statement.as_check().is_none());
            }
        });
    });
    let needs_macro = |part: &Node| matches!(part.kind, Kind::Decline) || part.form() == Some(&Form::Typed);
    let stops = normal.nodes().flat_map(Node::descendants).any(needs_macro);
    let faster = planned(&normal).ok().filter(|faster| !stops && gains(&normal, faster) > gains(function, plan))?;
    Some((normal, faster))
}

/// The function with the ranges of its tables narrowed to their bands, if it has any.
fn as_bands(function: &Function, plan: &Plan) -> Option<(Function, Plan)> {
    let (bands, mut narrowed) = (band::find(function, plan), function.clone());
    let asks_for_all = |&table: &TableId| plan.ways.trails(table).any(Way::is_exhaustive);
    (!bands.is_empty() && !function.is_const() && !bands.keys().any(asks_for_all)).then_some(())?;
    band::apply(&mut narrowed, &bands);
    let plan = Plan { bands, ..planned(&narrowed).ok()? };
    Some((narrowed, plan))
}

/// What the macro's function does and the plain one does not, beyond the checks.
fn losses(function: &Function, recurses: bool) -> impl Iterator<Item = String> {
    let (name, header) = (&function.header.signature.ident, &function.header);
    let losses = [
        (header.fallible.is_some(), "was a `try fn`, but without the checks it finds no fault to return"),
        (header.signature.constness.is_some() && recurses, "is no longer `const`: it uses `Vec`"),
        (function.options.trace.is_some(), "no longer records a trace"),
        (function.options.poll.is_some(), "no longer calls its `poll`"),
    ];
    losses.into_iter().filter(|(applies, _)| *applies).map(move |(_, loss)| format!("`{name}` {loss}"))
}

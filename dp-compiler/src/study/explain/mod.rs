//! `dp explain`: what each rule reads, and what the plan makes of that.

mod cost;
mod drawing;
mod growth;
mod lists;
mod order;

use super::source::{Source, bytes, extent};
use super::syntax::wrapped;
use super::{Message, Output, wording};
use crate::analyse::dependence::{self, Dependence};
use crate::diagnostics::tidy;
use crate::ir::*;
use crate::plan::{Bits, Group, Plan, Schedule, Strategy, Traversal, batch, permute};
use quote::ToTokens;

/// The width of the column of labels.
const MARGIN: usize = 14;

/// Each `dp!` function of the file `text`, or the one named `only`, with its dependences, order, cost and optimisations.
///
/// # Errors
///
/// The file's mistakes, or why there is no such function.
pub fn explain(text: &str, only: Option<&str>) -> Result<Output, Vec<Message>> {
    let source = Source::read(text)?;
    source.check_choice(only)?;
    let (mut explanations, mut errors) = (Vec::new(), Vec::new());
    for written in source.functions().filter(|written| written.is_chosen(only)) {
        match written.optimised() {
            Ok((function, plan)) => {
                let (source, reads) = (&source, &dependence::find(&function));
                explanations.push(Explainer { source, function: &function, plan: &plan, reads }.function());
            }
            Err(found) => errors.extend(Message::from_errors(found)),
        }
    }
    if errors.is_empty() { Ok(Output { text: explanations.join("\n"), notices: Vec::new() }) } else { Err(errors) }
}

#[derive(Clone, Copy)]
struct Explainer<'a> {
    source: &'a Source<'a>,
    function: &'a Function,
    plan: &'a Plan,
    reads: &'a [Dependence<'a>],
}

/// Paragraphs beside a label.
fn entry(label: &str, paragraphs: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let labels = std::iter::once(label).chain(std::iter::repeat(""));
    let lines = |(label, text): (&str, &str)| {
        wrapped(text, &format!("{:MARGIN$}", format!("  {label}")), &" ".repeat(MARGIN + 2))
    };
    labels.zip(paragraphs).map(|(label, text)| lines((label, text.as_ref()))).collect()
}

impl<'a> Explainer<'a> {
    fn function(self) -> String {
        let title = format!("fn {}", self.function.header.signature.ident);
        let heading = format!("{title}\n{}\n", "=".repeat(title.chars().count()));
        let groups = self.plan.groups.iter().map(|group| self.group(group));
        let plain = self.plan.groups.is_empty().then(|| "It declares no table, so it is plain Rust.\n".to_owned());
        let batch = self.function.options.batch.first().map(|_| match batch::find(self.function, self.plan) {
            Ok(_) => entry("batch", ["one input in each vector lane, if its tables are small enough"]),
            Err(refusal) => entry("batch", [format!("one input at a time, since {refusal}")]),
        });
        [heading].into_iter().chain(groups).chain(plain).chain(batch).collect::<Vec<_>>().join("\n")
    }

    fn group(self, group: &'a Group) -> String {
        let tables: String = group.tables.iter().map(|&table| self.table(table) + "\n").collect();
        if group.tables.iter().all(|&table| self.function[table].is_single) {
            return tables
                + &entry("order", ["once, after the cells that it reads"])
                + &entry("time", [self.time(group)]);
        }
        let order = entry("order", self.order(group));
        let window = entry("window", group.tables.iter().map(|&table| self.window(group, table)));
        let (time, space) = (entry("time", [self.time(group)]), entry("space", [self.space(group)]));
        format!("{tables}{order}{window}{time}{space}{}", entry("optimised", self.optimisations(group)))
    }

    fn table(self, id: TableId) -> String {
        let table = &self.function[id];
        let (state, cell) = (wording::state(self.source, &self.function[id]), self.source.quote(extent(&table.cell)));
        let start = table.start.as_ref().map(|start| format!(", from {}", wording::written(self.source, start)));
        let soft = table.temperature.as_ref().map(|it| format!(", soft at {}", wording::written(self.source, it)));
        let mut text = entry("state", [format!("{state}: {cell}{}", start.or(soft).unwrap_or_default())]);
        for clause in table.sentinels.iter().chain(&table.clauses) {
            let label = match clause.kind {
                ClauseKind::Base => "base",
                ClauseKind::Rule => "rule",
                ClauseKind::Sentinel => "sentinel",
            };
            let (head, value) =
                (self.source.quote(bytes(clause.location)), wording::written(self.source, &clause.value));
            let guard = clause.guard.as_ref().map(|guard| format!(" if {}", wording::written(self.source, guard)));
            text += &entry(label, [format!("{head} = {value}{}", guard.unwrap_or_default())]);
            let drawn = self.dependences(id, clause);
            if !drawn.is_empty() {
                let lines = drawn.iter().map(|line| format!("{:MARGIN$}{line}", "").trim_end().to_owned());
                text += &format!("\n{}\n\n", lines.collect::<Vec<_>>().join("\n"));
            }
        }
        text += &entry("faster", lists::suggestions(self.source.text, self.function, id));
        if table.is_permuted() {
            let subscripts: String = table.dimensions.iter().map(|index| format!("[{}]", index.name)).collect();
            text += &entry("stored", [format!("as `{}{subscripts}`, in the order of its loops", table.name)]);
        }
        let normal = self.plan.clauses(self.function, id);
        if !Clause::are_alike(normal, &table.clauses) {
            text += &entry("normal form", self.as_declared(id, normal));
        }
        text.trim_end().to_owned() + "\n"
    }

    /// Clauses of a table as source, with every subscript back in its declared place.
    fn as_declared(self, id: TableId, clauses: &[Clause]) -> Vec<String> {
        let mut function = self.function.clone();
        function.tables[id.0].clauses = clauses.to_vec();
        permute::apply(
            &mut function,
            &self.function.table_ids().map(|id| (id, self.function[id].declared())).collect(),
        );
        let print = |clause| tidy(&function[id].print(clause)).replace(" ;", ";");
        function[id].clauses.iter().map(print).collect()
    }

    /// The reads among a group's own tables.
    fn reads_within(self, group: &Group) -> Vec<&'a Dependence<'a>> {
        let is_within =
            |read: &&Dependence| group.tables.contains(&read.reader) && group.tables.contains(&read.target());
        self.reads.iter().filter(is_within).collect()
    }

    fn window(self, group: &Group, id: TableId) -> String {
        let table = &self.function[id];
        let kept = match (&group.schedule, group.position(id)) {
            (Schedule::Tabulated(tabulation), Some(position)) => match &tabulation.windows[position] {
                Ok(_) if tabulation.replay.is_some() => {
                    "keeps one block and checkpoints, from which the way back fills each block again".into()
                }
                Ok(window) => {
                    let reason = match (window.column, window.folds.contains(&true)) {
                        _ if window.is_saved => "the live cells of the earlier rows are kept beside",
                        (Some(_), _) => "the column that is read afterwards is kept beside",
                        (_, true) => "its extreme is taken during the fill",
                        _ => "nothing reads further back",
                    };
                    format!("keeps {}: {reason}", wording::window(table, *window))
                }
                Err(_) if self.plan.rolling_scan(id).is_some() => {
                    "rolls if it has under 48 columns: their extremes are then taken during the fill".into()
                }
                Err(refusal) => format!("is kept whole: {refusal}"),
            },
            (Schedule::Cyclic(_), _) => "is kept whole: any cell may improve again".into(),
            _ => "keeps every cell that it reaches: any may be needed again".into(),
        };
        format!("`{}` {kept}", table.name)
    }

    fn optimisations(self, group: &Group) -> Vec<String> {
        let verdict = |name: &str, outcome: Result<&str, &str>| match outcome {
            Ok(gain) => format!("{name}: yes, {gain}"),
            Err(refusal) => format!("{name}: no, {refusal}"),
        };
        let only_if = |applies: bool, name, gain| applies.then(|| verdict(name, Ok(gain)));
        let tabulation = match &group.schedule {
            Schedule::Tabulated(tabulation) => tabulation,
            Schedule::Memoised(refusal, sweep) => {
                let rest = verdict("rolled, sliced, vectorised", Err("they need a tabulated order"));
                let swept = "if it is large and read all over, the needed cells are computed in the order of storage";
                let swept = verdict("swept", sweep.map(|()| swept));
                let queued = "in Kahn's order, if the cells read only the eight around them and form no cycle";
                let queued = only_if(group.edges(self.function).is_some(), "queued", queued);
                return [verdict("tabulated", Err(refusal)), rest, swept].into_iter().chain(queued).collect();
            }
            Schedule::Cyclic(settling) => {
                let proof = match settling.components.iter().all(|component| component.monotone) {
                    true => Ok("no cell can move the wrong way, whatever the input"),
                    false => Err("so each improvement is checked as it is made"),
                };
                let unordered = Err("cells that settle best first have no fixed order");
                return vec![
                    verdict("proved monotone", proof),
                    verdict("tabulated, rolled, sliced, vectorised", unordered),
                ];
            }
        };
        let rolled = match tabulation.windows.iter().filter(|window| window.is_ok()).count() {
            0 => Err("see the window"),
            count if count == group.tables.len() => Ok("cells that nothing needs any more are overwritten"),
            _ => Ok("in part: see the window"),
        };
        let mut verdicts = vec![verdict("tabulated", Ok("plain loops replace recursion")), verdict("rolled", rolled)];
        verdicts.extend(only_if(group.tables.len() > 1, "fused", "the tables share their loops"));
        if self.function.is_const() {
            verdicts.push(verdict("sliced, vectorised", Err("a `const fn` is filled one cell at a time")));
            return verdicts;
        }
        verdicts.extend(only_if(
            tabulation.tries_on_demand,
            "on demand",
            "if the table is too large, a memo is tried instead",
        ));
        let powered = tabulation.power.as_ref().map(|_| "in a long range, a matrix power skips all but a few rows");
        verdicts.push(verdict("powered", powered.map_err(String::as_str)));
        let of_loop = |(_, strategy): (_, &Strategy)| match strategy {
            Strategy::Weighted(_) => Some("a `for` reads its cells once, and adds weights that it keeps"),
            Strategy::Partitioned(_) if tabulation.strategies.transposed().is_empty() => {
                Some("a `for` reads slices, with no test for the edges")
            }
            Strategy::Partitioned(_) => Some("a `for` reads slices, and columns from a transposed copy"),
            Strategy::Separated(_) | Strategy::Splits(_) => None,
        };
        let nodes =
            group.tables.iter().flat_map(|&table| self.plan.clauses(self.function, table)).flat_map(Clause::nodes);
        let is_innermost = |node: &&Node| node.descendants().filter_map(Node::loop_pattern).count() == 1;
        for pattern in nodes.flat_map(Node::descendants).filter(is_innermost).filter_map(Node::loop_pattern) {
            let name = format!("sublinear in `{}`", tidy(&pattern.syntax.to_token_stream()));
            let line = verdict(&name, tabulation.strategies.sublinear(pattern));
            verdicts.extend((!verdicts.contains(&line)).then_some(line));
        }
        let sliced = match &tabulation.traversal {
            Traversal::Carried(_) => Err("the few cells that it reads are carried in variables"),
            Traversal::Stencil(_) | Traversal::Band(_) => {
                Ok("the interior is filled from row slices, with no test for the edges")
            }
            Traversal::Rows(_) => Ok("a row is cut where a test changes, and each part is filled from slices"),
            Traversal::Tiles | Traversal::Cells => {
                tabulation.strategies.iter().find_map(of_loop).ok_or(tabulation.unsliced.as_str())
            }
        };
        verdicts.push(verdict("sliced", sliced));
        let is_tiled = matches!(tabulation.traversal, Traversal::Tiles);
        let is_narrow = tabulation.traversal.stencil().is_some_and(|stencil| stencil.narrow_rows.is_some());
        let is_scanned = self.plan.column_scans.iter().any(|scan| group.tables.contains(&scan.table));
        verdicts.extend(only_if(
            is_tiled,
            "tiled",
            "a few rows are filled together, so a column is read while it is in the cache",
        ));
        verdicts.extend(only_if(is_narrow, "on the stack", "if the table is narrow, its window needs no heap"));
        verdicts.extend(only_if(is_scanned, "scanned", "one pass along the rows finds the extreme of every column"));
        verdicts.extend(tabulation.bits.as_ref().map(|bits| match bits {
            Bits::Rows(_) => verdict("in bits", Ok("a word holds 64 cells of a row")),
            Bits::Differences(differences) if differences.needs_corner_only => verdict(
                "by differences",
                Ok("if its steps are small, a row is kept as bits or bytes, and only in the band that can reach the last cell"),
            ),
            Bits::Differences(_) => verdict("by differences", Ok("if its steps are small, a row is kept as bits or bytes")),
        }));
        verdicts.push(verdict("vectorised", tabulation.vectorised.as_deref().map_err(String::as_str)));
        if self.function.options.parallel.is_some() {
            let has_wavefront = tabulation.traversal.stencil().is_some_and(|stencil| stencil.vector.is_ok());
            let threads = match &tabulation.threads {
                Err(refusal) => Err(refusal.as_str()),
                Ok(_) if has_wavefront => {
                    Ok("strips of rows follow each other on threads, if the table is large enough")
                }
                Ok(threads) if threads.independent.is_empty() => {
                    Err("none of its loops is known to have independent cells")
                }
                Ok(_) => Ok("cells that do not read each other are shared out, if they take long enough"),
            };
            verdicts.push(verdict("parallel", threads));
        }
        verdicts
    }
}

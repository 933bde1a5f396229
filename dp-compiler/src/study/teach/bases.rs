//! Bases that stand before the loops, and the cells that they leave to those.

use super::exact::Exact;
use super::*;

/// Some cells of a table.
#[derive(Clone)]
pub struct Region {
    /// By dimension.
    pub runs: Vec<Option<Run>>,
    /// The cells among those that are left out, each by the tests that it passes.
    holes: Vec<Vec<Test>>,
}

impl Region {
    /// Whether a cell within the runs belongs to it, or `None` if all do.
    pub fn test(&self) -> Option<TokenStream> {
        let outside = self.holes.iter().map(|hole| Test::not_all(hole).unwrap_or_else(|| quote!(false)));
        conjunction(outside.map(sealed))
    }
}

impl Teacher<'_> {
    /// The cells with the indices that `head` names, less those that an `earlier` clause takes.
    pub(super) fn region(&self, id: TableId, head: &[Option<Node>], earlier: &[Clause]) -> Region {
        let dimensions = &self.function[id].dimensions;
        let mut runs: Vec<_> = dimensions.iter().map(|index| Some(self.run(index.range()?))).collect();
        let own = |position: usize| head.get(position)?.as_ref().map(|index| self.exact(index));
        let mut holes: Vec<Vec<(usize, Exact)>> = Vec::new();
        for clause in earlier {
            let wanted =
                clause.head.iter().enumerate().filter_map(|(at, index)| Some((at, self.exact(index.as_ref()?))));
            let gap = |(at, index): &(usize, Exact)| own(*at)?.minus(index.clone()).as_constant();
            let hole: Vec<_> = wanted.filter(|wanted| gap(wanted) != Some(0)).collect();
            holes.extend(hole.iter().all(|wanted| gap(wanted).is_none()).then_some(hole));
        }
        // A hole that is a whole edge shortens its run.
        let mut trims = |hole: &Vec<(usize, Exact)>| {
            let [(at, index)] = &hole[..] else { return false };
            let Some(run) = runs[*at].as_mut().filter(|_| own(*at).is_none()) else { return false };
            if *index == run.first {
                run.first = index.clone().plus(1);
            } else if index.clone().plus(1) == run.end {
                (run.end, run.inclusive) = (index.clone(), false);
            } else {
                return false;
            }
            true
        };
        while let Some(edge) = holes.iter().position(&mut trims) {
            holes.remove(edge);
        }
        let test = |(at, index): (usize, _)| Test(self.exact(&self.own_index(&dimensions[at])), Relation::Equal, index);
        Region { runs, holes: holes.into_iter().map(|hole| hole.into_iter().map(test).collect()).collect() }
    }

    /// The first clauses of a table, as far as they can stand outside the innermost loop of its `group`.
    pub(super) fn early_bases(&self, id: TableId, group: &[TableId]) -> &[Clause] {
        let table = &self.function[id];
        let reads_group =
            |node: &Node| node.descendants().any(|part| part.table().is_some_and(|it| group.contains(&it)));
        let (window, mut is_in_round) = (self.window(id), false);
        let is_early = |clause: &&Clause| {
            let pins =
                || table.dimensions.iter().zip(&clause.head).filter_map(|(index, at)| Some((index, at.as_ref()?)));
            let is_plain = clause.kind == ClauseKind::Base
                && clause.guard.is_none()
                && !clause.matches_all()
                && pins().all(|(index, at)| index.range().is_some() && self.is_steady(at))
                && !clause.nodes().chain(table.bound.iter().map(|bound| &bound.value)).any(reads_group);
            let Some(window) = window.filter(|_| is_plain) else { return is_plain };
            // A ring has room only for its first rows, and any other base is set in each round.
            let (Some(row), Some(run)) = (&clause.head[window.dimension], self.padded_run(id, window.dimension)) else {
                is_in_round = true;
                return !table.is_jagged() && group.len() == 1;
            };
            let round = match window.direction {
                Direction::Up => self.exact(row).minus(run.first),
                Direction::Down => run.end.minus(1).minus(self.exact(row)),
            };
            !is_in_round && !table.is_jagged() && round.as_constant().is_some_and(|round| round < window.planes as i128)
        };
        let is_filled = matches!(self.keeping[id.0], Keeping::Array { .. });
        let count =
            table.clauses[..table.clauses.len() - 1].iter().take_while(|_| is_filled).take_while(is_early).count();
        &table.clauses[..count]
    }

    /// The early bases that stand before the loops, or those that stand `in_round` of a ring.
    pub(super) fn bases(&self, id: TableId, early: &[Clause], in_round: bool) -> TokenStream {
        let rolled =
            |clause: &Clause| self.window(id).map(|window| window.dimension).filter(|&at| clause.head[at].is_none());
        let chosen = early.iter().enumerate().filter(|(_, clause)| rolled(clause).is_some() == in_round);
        let each = |(number, clause): (usize, &Clause)| {
            let region = self.region(id, &clause.head, &early[..number]);
            let (own, code) =
                (self.comments_above(clause.location.start), self.base(id, clause, &region, rolled(clause), 0));
            // The loop may have rounds whose cell an earlier base has taken.
            let taken = rolled(clause).and_then(|at| {
                let index = self.exact(&self.own_index(&self.function[id].dimensions[at]));
                let (own, all) = (region.runs[at].as_ref()?, self.region(id, &[], early).runs.swap_remove(at)?);
                let tests = own.limits(&index).into_iter().zip([own.first != all.first, own.end != all.end]);
                Test::all(&tests.filter_map(|(test, differs)| differs.then_some(test)).collect::<Vec<_>>())
            });
            let code = only_if(taken, code);
            quote!(#own #code)
        };
        let code: Vec<TokenStream> = chosen.map(each).collect();
        let heading =
            (!code.is_empty()).then(|| self.remarks.comment(if code.len() > 1 { "Base cases." } else { "Base case." }));
        quote!(#heading #(#code)*)
    }

    /// Stores a base's cells, going over the dimensions from `position` on but for the one that is `given`.
    fn base(
        &self,
        id: TableId,
        clause: &Clause,
        region: &Region,
        given: Option<usize>,
        position: usize,
    ) -> TokenStream {
        let dimensions = &self.function[id].dimensions;
        let Some(index @ Dimension { name, index_type, .. }) = dimensions.get(position) else {
            let named = |(index, at): (&Dimension, &Option<Node>)| at.clone().unwrap_or_else(|| self.own_index(index));
            let subscripts: Vec<Node> = dimensions.iter().zip(&clause.head).map(named).collect();
            return only_if(region.test(), self.assign(id, &subscripts, &clause.value));
        };
        let (run, own) = (&region.runs[position], self.exact(&self.own_index(index)));
        let inner = |tests: &[Test]| {
            scoped(&self.known, || {
                self.learn_of(id, tests);
                self.base(id, clause, region, given, position + 1)
            })
        };
        let (Some(run), Some(at)) = (run, &clause.head[position]) else {
            let body = inner(&run.iter().flat_map(|run| run.limits(&own)).collect::<Vec<_>>());
            let values = run.as_ref().map_or_else(|| self.values_of(index), |run| run.items(self.index_int(index)));
            return if given == Some(position) { body } else { quote!(for #name in #values { #body }) };
        };
        let (at, value) = (self.exact(at), self.index_value(index, at));
        let (test, body) = (Test::all(&self.doubts(run, &at)), inner(&[Test(own, Relation::Equal, at)]));
        match (words(&body).contains(&name.to_string()), &test) {
            (false, _) => only_if(test, body),
            (true, Some(test)) => quote!(if #test { let #name: #index_type = #value; #body }),
            (true, None) => quote!({ let #name: #index_type = #value; #body }),
        }
    }
}

//! Rows that all follow from the latest by one linear map, which a matrix power skips.

use super::*;
use crate::analyse::affine::Affine;
use crate::plan::Power;
use crate::study::helpers::Helper;

/// A range that is known to be shorter gets only its loops.
const FEWEST_ROWS: i128 = 1 << 16;

impl Teacher<'_> {
    /// Whether the plan has a power for a group whose rows may be too many to fill.
    pub(super) fn may_skip_rows(&self, group: &Group) -> bool {
        let applies = self.stage.is_none() && !self.is_const;
        let Some(tabulation) = group.tabulation().filter(|it| it.power.is_ok() && applies) else { return false };
        let (index, cell) = (self.lead(&tabulation.nest), self.types.file.read(&self.function[group.tables[0]].cell));
        let [first, last] = Affine::ends(self.function, index);
        let rows = last.zip(first).and_then(|(last, first)| last.plus(-1, &first)?.as_constant());
        let is_length = |range: &Range| range.end.descendants().any(|part| self.types.is_length(part));
        rows.is_none_or(|rows| rows >= FEWEST_ROWS)
            && !index.range().is_none_or(is_length)
            && !group.tables.iter().flat_map(|&id| self.function[id].nodes()).any(|node| self.types.holds_foreign(node))
            && self.types.index(index).int().is_some_and(|int| int.bits() > 16)
            && cell.int().is_some_and(|int| int.bits() <= 64)
    }

    pub(super) fn power<'g>(&self, group: &'g Group) -> Option<&'g Power> {
        let rolls = group.tables.iter().all(|&table| self.window(table).is_some());
        group.tabulation()?.power.as_ref().ok().filter(|_| rolls && self.may_skip_rows(group))
    }

    /// Runs `body` for each row of `run`, or if they are many, for the first and the last and skips the others.
    pub(super) fn powered(
        &self,
        group: &Group,
        nest: &Loop,
        power: &Power,
        run: &Run,
        body: &TokenStream,
    ) -> TokenStream {
        let (Dimension { name: index, index_type, .. }, first) = (self.lead(nest), group.tables[0]);
        let (tables, rows): (Vec<_>, Vec<_>) =
            group.tables.iter().map(|&id| (&self.function[id].name, self.row_type(id))).unzip();
        let [fill, size, before, after, made_up] =
            ["fill_row", "size", "before", "after", "made_up"].map(|name| self.reserve(name));
        let planes = |id: TableId| self.window(id).map_or(1, |window| window.planes as i128);
        // After so many rounds the rings hold only rows that read nothing in the margin.
        let lead = power.margins[0] as i128 + 3 * group.tables.iter().map(|&id| planes(id)).max().unwrap_or(1);
        let (tail, count, is_up) =
            (power.margins[1] as i128 + 1, run.end.clone().minus(run.first.clone()), nest.direction == Direction::Up);
        let row =
            |round: Exact| if is_up { run.first.clone().plus(round) } else { run.end.clone().minus(1).minus(round) };
        let rounds = |from: Exact, to: Exact| {
            let (first, end) = if is_up { (row(from), row(to)) } else { (row(to).plus(1), row(from).plus(1)) };
            let inclusive = run.inclusive && end == run.end;
            self.repeat(nest, Some(Run { first, end, inclusive }), &quote!(#fill(#(&mut #tables,)* #index);))
        };
        let window = |round: Option<Exact>| {
            let of_table = |&id: &TableId| {
                let (rows_before, Table { name, dimensions, .. }) =
                    (self.helpers.name(Helper::Plain("rows_before")), &self.function[id]);
                let place = round.clone().map_or(0.into(), |round| row(round).minus(self.origin(id, 0))).to(Int::USIZE);
                dimensions[1..].iter().fold(quote!(#rows_before(&mut #name, #place)), |rows, _| quote!(#rows.flatten()))
            };
            group.tables.iter().map(of_table).reduce(|all, next| quote!(#all.chain(#next))).unwrap_or_default()
        };
        let int = self.types.cell(first).int().unwrap_or(Int::I128);
        let read = |round: Exact| {
            let (window, cell) = (window(Some(round)), cast(quote!(*cell), Some(int), Int::I128));
            quote!(#window.map(|cell| #cell).collect())
        };
        let write = |round: Exact, values: TokenStream| {
            let (window, value) = (window(Some(round)), cast(quote!(value), Some(Int::I128), int));
            quote!(#window.zip(#values).for_each(|(cell, &value)| *cell = #value);)
        };
        let helper = power.side.map_or(Helper::Plain("matrix_power"), |side| Helper::Sided("Power", side));
        let modulus = self.modulus(Arithmetic::Table(first)).map(|it| it.as_type(Int::U128));
        let (helper, modulus, last) = (self.helpers.name(helper), modulus.into_iter(), count.clone().minus(tail));
        let (cells, skipped) = (window(None), last.clone().minus(lead).to(Int::U128));
        let at = row(lead.into()).to(self.index_int(self.lead(nest)));
        let steps = if power.is_dense { quote!(64 * #size) } else { quote!(64 * #size * #size) };
        let (many, fewest) = (count.floored(Int::U128), number(1000 + lead + tail));
        let [head, rest, all] = [(0.into(), lead.into()), (last.clone(), count.clone()), (0.into(), count)]
            .map(|(from, to)| rounds(from, to));
        let (start, next) = (read(lead.into()), read((lead + 1).into()));
        let (made, end) = (write(lead.into(), quote!(#made_up)), write(last, quote!(&#after)));
        let blank = self.remarks.blank();
        let heading = self.remarks.comment(
            "Away from the ends, each row is the same linear map of the rows before it. Filling one row from \
             made-up rows shows the matrix of that map, and its power skips all but the last few.",
        );
        quote! {
            let #fill = |#(#tables: &mut Vec<#rows>,)* #index: #index_type| { #body };
            #blank
            let #size = #cells.count() as u128;
            if #many < #fewest + #steps {
                #all
            } else {
                #heading
                #head
                let #before = #start;
                let #after = #helper(#before, #skipped, #(#modulus,)* |#made_up| { #made #fill(#(&mut #tables,)* #at); #next });
                #end
                #rest
            }
        }
    }
}

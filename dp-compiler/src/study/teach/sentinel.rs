//! Reads that may fall outside a table or its band. Near ones find its sentinels in a padding, and the others test the
//! range first.

use super::exact::Exact;
use super::ranges::is_costly;
use super::*;

/// The closure that reads one table, if anything calls it.
#[derive(Clone)]
pub struct Reader {
    name: Ident,
    widened: Vec<Option<Int>>,
    parameters: Vec<TokenStream>,
    body: TokenStream,
}

#[derive(Clone, Copy)]
pub enum Within {
    /// With the padding.
    Stored,
    Filled,
    /// With the cells beside a band.
    Declared,
}

impl Teacher<'_> {
    /// Whether a read may get its value from elsewhere than the stored cells.
    pub(super) fn has_outside(&self, id: TableId) -> bool {
        !self.function[id].sentinels.is_empty() || self.plan.bands.contains_key(&id)
    }

    pub(super) fn read_at(&self, id: TableId, subscripts: &[Node]) -> TokenStream {
        let (table, reader) = (&self.function[id], self.readers.borrow().get(&id).cloned());
        let Some(Reader { name, widened, parameters, body }) = reader else { return self.load(id, subscripts) };
        let is_cheap = !self.is_cached(id) && !subscripts.iter().flat_map(Node::descendants).any(is_costly);
        let inside = is_cheap.then(|| Test::all(&self.range_tests(id, subscripts, Within::Stored)));
        match (
            inside,
            self.catch_all(id).filter(|_| table.sentinels[0].matches_all() && !self.plan.bands.contains_key(&id)),
        ) {
            (Some(None), _) => self.load(id, subscripts),
            (Some(Some(inside)), Some(outside)) => {
                let (cell, outside) = (self.load(id, subscripts), self.types.in_cells(|| self.value(outside)));
                quote!(if #inside { #cell } else { #outside })
            }
            _ => {
                let (subscripts, array) = (self.arguments(id, subscripts, &widened), &table.name);
                if self.is_const {
                    let (names, types): (Vec<_>, Vec<_>) = self.reader_indices(id, &widened).into_iter().unzip();
                    return quote!({ let (#(#names,)*): (#(#types,)*) = (#(#subscripts,)*); #body });
                }
                let array = (parameters.len() > subscripts.len()).then(|| quote!(&#array,));
                quote!(#name(#array #(#subscripts),*))
            }
        }
    }

    /// Subscripts in the types that a reader takes.
    pub(super) fn arguments(&self, id: TableId, subscripts: &[Node], widened: &[Option<Int>]) -> Vec<TokenStream> {
        let argument = |((index, subscript), wide): ((&Dimension, &Node), &Option<Int>)| {
            let Some(int) = *wide else { return self.index_value(index, subscript) };
            let subscript = self.exact(subscript);
            if subscript.fits(int) {
                return subscript.to(int);
            }
            let (nearest, subscript) = (self.helpers.name(Helper::Plain("nearest")), subscript.to(Int::I128));
            quote!(#nearest(#subscript))
        };
        self.function[id].dimensions.iter().zip(subscripts).zip(widened).map(argument).collect()
    }

    /// What it takes to tell whether subscripts lie within some of a table's cells.
    pub(super) fn range_tests(&self, id: TableId, subscripts: &[Node], within: Within) -> Vec<Test> {
        let tests = |(position, (index, subscript)): (usize, (&Dimension, &Node))| {
            let run = || match within {
                Within::Stored => self.padded_run(id, position),
                Within::Filled => Some(self.run(index.range()?)),
                Within::Declared => Some(self.run(self.declared(id).nth(position)?.range()?)),
            };
            Some(self.doubts(&self.at(id, &subscripts[..position], run)?, &self.exact(subscript)))
        };
        self.function[id].dimensions.iter().zip(subscripts).enumerate().filter_map(tests).flatten().collect()
    }

    /// Whether these subscripts name a cell in range, or `None` if they must.
    pub(super) fn names_a_cell(&self, id: TableId, subscripts: &[Node]) -> Option<TokenStream> {
        let table = Some(&self.function[id]).filter(|table| !table.sentinels.is_empty())?;
        let keys = table.dimensions.iter().zip(subscripts).filter(|(index, _)| index.range().is_none());
        let fits = keys.filter_map(|(index, subscript)| self.fits_key(index, subscript));
        conjunction(Test::all(&self.range_tests(id, subscripts, Within::Declared)).into_iter().chain(fits))
    }

    /// Whether a subscript fits a hashed integer key, or `None` if it must.
    fn fits_key(&self, index: &Dimension, subscript: &Node) -> Option<TokenStream> {
        let Ty::Int(int) = self.types.index(index) else { return None };
        let subscript = self.exact(subscript);
        let (wide, value) = (subscript.own_type(), subscript.to(subscript.own_type()));
        let fits = subscript.is_plainly(int) || wide == int;
        (!fits).then(|| quote!(<#int as std::convert::TryFrom<#wide>>::try_from(#value).is_ok()))
    }

    /// Whether a sentinel's value can be written anywhere, and worked out at any time.
    pub(super) fn is_fixed(&self, value: &Node) -> bool {
        value.descendants().all(|part| match &part.kind {
            Kind::Variable(variable, _) => self.function[*variable].role == Role::Outer && !self.may_change(*variable),
            Kind::Host(host) => matches!(host.form, Form::Literal | Form::Path | Form::Aggregate),
            Kind::Admit { .. } | Kind::Negate { .. } => true,
            kind => matches!(kind, Kind::Integer { .. } | Kind::Infinity { .. } | Kind::Bool(_)),
        })
    }

    /// The value of the sentinel that takes all reads which no other does, if that is fixed.
    pub(super) fn catch_all(&self, id: TableId) -> Option<&Node> {
        let found = self.function[id].sentinels.iter().find(|clause| clause.matches_all());
        found.map(|clause| &clause.value).filter(|value| self.is_fixed(value) && self.is_copy(id))
    }

    /// Writes the sentinels that have a head into the padding, the first one last.
    pub(super) fn place_sentinels(&self, id: TableId) -> TokenStream {
        let Table { name, dimensions, sentinels, .. } = &self.function[id];
        let place = |clause: &Clause| {
            let (mut tests, mut offsets, mut loops) = (Vec::new(), Vec::new(), Vec::new());
            for (position, (index, at)) in dimensions.iter().zip(&clause.head).enumerate() {
                let Some((at, run)) = at.as_ref().zip(self.padded_run(id, position)) else {
                    let (index, length) = (&index.name, self.length(id, position));
                    offsets.push(quote!(#index));
                    loops.push(quote!(for #index in 0..#length));
                    continue;
                };
                tests.extend(self.doubts(&run, &self.exact(at)));
                offsets.push(self.exact(at).minus(self.origin(id, position)).to(Int::USIZE));
            }
            let (own, value) = (self.comments_above(clause.location.start), self.value(&clause.value));
            let stores =
                loops.into_iter().rfold(quote!(#name #([#offsets])* = #value;), |body, head| quote!(#head { #body }));
            [own, only_if(Test::all(&tests), stores)].into_iter().collect()
        };
        let mut placed: Vec<TokenStream> = sentinels.iter().take_while(|it| !it.matches_all()).map(place).collect();
        placed.reverse();
        let heading = (!placed.is_empty())
            .then(|| self.remarks.comment("Sentinels: those that differ from the rest of the padding."));
        quote!(#heading #(#placed)*)
    }

    /// The names and types that a reader's subscripts have.
    pub(super) fn reader_indices(&self, id: TableId, widened: &[Option<Int>]) -> Vec<(&Ident, TokenStream)> {
        let indices = self.function[id].dimensions.iter().zip(widened);
        let typed = indices.map(|(Dimension { name, index_type, .. }, wide)| {
            (name, wide.map_or_else(|| quote!(#index_type), |int| quote!(#int)))
        });
        typed.collect()
    }

    /// Prepares the closure that reads a table with sentinels, and gives the statement that stands for its declaration.
    pub(super) fn declare_reader(&self, id: TableId) -> TokenStream {
        let table = &self.function[id];
        if !self.has_outside(id) || table.is_single || (self.is_cached(id) && self.has_plain_memos) {
            return TokenStream::new();
        }
        let (widened, name, row) = (self.widened(id), &table.name, self.as_stored(id, || self.row_type(id)));
        let array = (!self.is_cached(id)).then(|| parameter(&quote!(#name), &quote!(&[#row]), &quote!(&[_])));
        let indices =
            self.reader_indices(id, &widened).into_iter().map(|(name, ty)| parameter(&quote!(#name), &ty, &quote!(_)));
        let (parameters, typings): (Vec<_>, Vec<_>) = array.into_iter().chain(indices).unzip();
        // A `const fn` has no closure, and repeats its body wherever it reads.
        let aliases = self.declare_aliases(table.sentinels.iter().filter(|_| self.is_const));
        let (narrowing, cases) = self.outside(id, &widened, |tests| {
            let cell = self.own_cell(id);
            let Some(inside) = Test::all(tests) else { return cell };
            let outside = self.with_aliases(|| self.beyond(id, &widened, &|value| value));
            quote!(if #inside { #cell } else { #outside })
        });
        let (name, body) = (self.reserve(&format!("{name}_at")), quote!(#(#typings)* #narrowing #cases));
        self.readers.borrow_mut().insert(id, Reader { name, widened, parameters, body });
        [aliases, self.reader_declaration(id)].into_iter().collect()
    }

    /// In a reader, hands the value of a cell that is not filled to `take`.
    pub(super) fn beyond(
        &self,
        id: TableId,
        widened: &[Option<Int>],
        take: &dyn Fn(TokenStream) -> TokenStream,
    ) -> TokenStream {
        let Table { sentinels, dimensions, .. } = &self.function[id];
        let value = |clause: &Clause| self.commented(clause, self.outcome(id, &clause.value, false, take));
        let sentinels = self.first_match(id, sentinels.iter(), &value, Some("out of range"));
        let Some(band) = self.plan.bands.get(&id) else { return sentinels };
        let own: Vec<_> = dimensions.iter().map(|index| (&index.name, self.types.index(index))).collect();
        let cell =
            self.types.retyped(&own, || self.first_match(id, band.outside.iter(), &value, Some("no rule matches")));
        let cell: TokenStream = [self.narrowed_indices(id, widened, &cell), cell].into_iter().collect();
        let inside = Test::all(&self.range_tests(id, &self.own_subscripts(id), Within::Declared));
        inside.map_or(quote!(#cell), |inside| quote!(if #inside { #cell } else { #sentinels }))
    }

    /// Gives the indices that `code` uses their own types, once they are known to be in range.
    pub(super) fn narrowed_indices(&self, id: TableId, widened: &[Option<Int>], code: &TokenStream) -> TokenStream {
        let (used, indices) = (words(code), self.function[id].dimensions.iter().zip(widened));
        let wide = indices.filter(|(index, wide)| {
            index.range().is_some() && wide.is_some() && used.contains(&index.name.to_string())
        });
        wide.map(|(Dimension { name, index_type, .. }, _)| quote!(let #name = #name as #index_type;)).collect()
    }

    /// A statement that stands for the declaration of a table's reader, should anything call that.
    pub(super) fn reader_declaration(&self, id: TableId) -> TokenStream {
        let Some(Reader { name, parameters, body, .. }) = self.readers.borrow().get(&id).cloned() else {
            return TokenStream::new();
        };
        let (blank, heading) =
            (self.remarks.blank(), self.remarks.comment("Sentinels: what a read outside the table gives."));
        let cell = self.cell_type(id);
        self.optional(&name, quote!(#blank #heading let #name = |#(#parameters),*| -> #cell { #body };))
    }

    /// For a reader, the statements that give its hashed keys their types, and what `cases` makes of its range tests.
    pub(super) fn outside(
        &self,
        id: TableId,
        widened: &[Option<Int>],
        cases: impl FnOnce(&[Test]) -> TokenStream,
    ) -> (TokenStream, TokenStream) {
        let indices = || self.function[id].dimensions.iter().zip(widened);
        let retyped = |only_ranged: bool| -> Vec<_> {
            let chosen = indices().filter(|(index, _)| !only_ranged || index.range().is_some());
            chosen.filter_map(|(index, wide)| Some((&index.name, Ty::Int((*wide)?)))).collect()
        };
        let keys = indices().filter(|(index, wide)| index.range().is_none() && wide.is_some()).map(|(index, _)| index);
        let narrowing = self.types.retyped(&retyped(false), || keys.map(|key| self.narrow(id, key)).collect());
        let tested = || cases(&self.range_tests(id, &self.own_subscripts(id), Within::Filled));
        (narrowing, self.types.retyped(&retyped(true), tested))
    }

    /// Gives a hashed key its own type, or answers for a subscript that does not fit it.
    fn narrow(&self, id: TableId, key: &Dimension) -> TokenStream {
        let (table, name, int) = (&self.function[id], &key.name, self.index_int(key));
        let answer = |clause: &Clause| self.using(&clause.value, |value| quote!(return #value;));
        let unfit = self.first_match(id, table.blind_sentinels(), &answer, Some("the key does not fit"));
        quote!(let Ok(#name) = <#int as std::convert::TryFrom<_>>::try_from(#name) else { #unfit };)
    }

    /// For each dimension, the type that a reader takes subscripts in, if the index's own cannot hold them all.
    pub(super) fn widened(&self, id: TableId) -> Vec<Option<Int>> {
        let table = &self.function[id];
        let asked = |node: &Node| node.table() == Some(id) && node.children().len() >= table.dimensions.len();
        let reads: Vec<&Node> = self.function.nodes().flat_map(Node::descendants).filter(|node| asked(node)).collect();
        let of_dimension = |(position, index): (usize, &Dimension)| {
            let int = self.types.index(index).int().filter(|_| self.has_outside(id))?;
            let subscripts: Vec<_> = reads.iter().map(|read| self.exact(read.children()[position])).collect();
            let fits = |subscript: &Exact| subscript.is_plainly(int) || subscript.own_type() == int;
            let is_wide = int.bits() == 128 || subscripts.iter().any(|subscript| subscript.signed_type() == Int::I128);
            let signed = Some(if is_wide { Int::I128 } else { Int::I64 }).filter(|_| !subscripts.iter().all(fits));
            if index.range().is_none() {
                return signed.filter(|_| table.blind_sentinels().next().is_some());
            }
            let uses =
                |clause: &Clause| clause.guard.iter().chain([&clause.value]).any(|node| node.mentions(index.binding));
            if table.sentinels.iter().any(uses) { Some(Int::I64) } else { signed }
        };
        table.dimensions.iter().enumerate().map(of_dimension).collect()
    }
}

//! A table's storage: its share of the fixed arrays, its ranges, and the slot of a cell.

use super::*;
use crate::emit::{index_names, numbered};
use crate::plan::Window;
use std::collections::BTreeSet;

/// The variable that plays `role` for a table.
pub fn local(role: &str, table: TableId) -> Ident {
    numbered(role, table.0)
}

/// The same, where tables whose cell types are spelt alike have one.
pub fn shared(function: &Function, role: &str, table: TableId) -> Ident {
    numbered(role, function.tables.iter().position(|other| other.has_cells_of(&function[table])).unwrap_or_default())
}

/// The variables for a dimension's first index, its last, and the slots from one to the next.
fn axis(table: TableId, position: usize) -> [Ident; 3] {
    ["first", "last", "stride"].map(|role| numbered(&format!("{role}_{}", table.0), position))
}

/// The reference through which a table's sentinels and jagged ranges reach a variable.
pub fn captured(table: TableId, binding: BindingId) -> Ident {
    numbered(&format!("captured_{}", table.0), binding.0)
}

impl<'a> Site<'a> {
    pub fn window(self, table: TableId) -> Option<Window> {
        self.plan.group_of(table)?.window(table)
    }

    /// Declares a table's arithmetic and layout.
    pub fn table(self, id: TableId) -> TokenStream {
        let table = &self.function[id];
        let (state, whole) = (format!("the `state` of `{}`", table.name), format!("the table `{}`", table.name));
        let [state, whole] = [&state, &whole].map(|place| Site { exit: Exit::Panic(place), ..self });
        let (cell, span, infinite) = (&table.cell, table.cell.span(), table.has_infinities);
        let chosen = match &table.modulus {
            Some(modulus) => {
                let modulus = state.primitive(modulus);
                let modular =
                    code!(span => __dp_const::Arithmetic::<#cell>::modular(__dp_given, __dp_given as __dp::i128));
                state.attempt(&code!(({ let __dp_given = #modulus; #modular })), span)
            }
            None => code!(span => __dp_const::Arithmetic::<#cell>::new(#infinite)),
        };
        let window = self.window(id).map_or(code!(__dp::None), |Window { dimension, planes, direction, .. }| {
            let down = direction == Direction::Down;
            code!(__dp::Some(__dp::Window { dimension: #dimension, planes: #planes, down: #down }))
        });
        let (names, lists) =
            (table.dimensions.iter().map(index_names), table.dimensions.iter().map(|it| state.list(it)));
        let [arithmetic, layout, least, greatest, modulus, origin] =
            ["arithmetic", "layout", "least", "greatest", "modulus", "origin"].map(|role| local(role, id));
        let (name, count, captures) = (table.name.to_string(), table.dimensions.len(), self.captures(id));
        let measured = table.dimensions.iter().enumerate().map(|(position, dimension)| {
            let included = |site: Site, at: &[TokenStream]| {
                let range = site.range(id, position, at);
                code!(#layout.include(#position, #range);)
            };
            if !dimension.is_jagged() {
                return included(state, &[]);
            }
            let afforded = whole.attempt(&code!(__dp_call.afford(#layout.slots(#position))), span);
            let rows = whole.each_prefix(id, position, &[], &|at| included(whole, at));
            code!(#afforded; #rows)
        });
        let twin = table.may_overflow().then(|| {
            let (twin, is_bounded) = (local("arithmetic", self.twin(id)), table.bound.is_some());
            code!(let #twin = #arithmetic.exactly(#is_bounded);)
        });
        let taken = shared(self.function, "taken", id);
        let allocated = whole.attempt(&code!(#layout.allocate::<#cell>(__dp_call, &mut #taken)), table.name.span());
        let axes = (0..count).map(|position| {
            let variables = axis(id, position);
            code!(let [#(#variables),*] = #layout.axis(#position);)
        });
        code! {
            let #arithmetic = #chosen;
            #twin
            let [#least, #greatest, #modulus] = #arithmetic.whole_limits();
            #(#lists)*
            #captures
            let mut #layout = __dp_const::Layout::<#count>::new::<#cell>(#name, &[#(#names),*], #window);
            #(#measured)*
            let #origin = #allocated;
            #(#axes)*
        }
    }

    fn captures(self, id: TableId) -> TokenStream {
        let table = &self.written[id];
        let jagged = table.dimensions.iter().filter_map(Dimension::range).filter(|range| range.jagged);
        let ends = jagged.flat_map(|range| [&range.first, &range.end]);
        let mut seen = BTreeSet::new();
        let capture = |node: &Node| {
            let binding = node.variable().filter(|&binding| self.function[binding].role == Role::Outer)?;
            let captured = captured(id, binding);
            seen.insert(binding).then(|| code!(let #captured = &#node;))
        };
        ends.chain(table.sentinels.iter().flat_map(Clause::nodes))
            .flat_map(Node::descendants)
            .filter_map(capture)
            .collect()
    }

    /// The coordinate and the type of the index at the cursor that `node` names.
    pub fn coordinate(self, node: &Node) -> Option<(&'a TokenStream, syn::Type)> {
        let (Role::Index { dimension, .. }, cursor) = (self.function[node.variable()?].role, self.cursor?) else {
            return None;
        };
        let index = &self.function[cursor.table].dimensions[dimension];
        let is_wide = cursor.is_outside && index.range().is_some();
        Some((&cursor.at[dimension], if is_wide { syn::parse_quote!(i64) } else { index.index_type.clone() }))
    }

    /// Binds the indices at the cursor, if a macro or a struct among `nodes` may use them by name.
    pub fn indices<'n>(self, nodes: impl Iterator<Item = &'n Node>) -> TokenStream {
        let hosts = nodes.flat_map(Node::descendants);
        let hosts = hosts.filter(|node| matches!(node.form(), Some(Form::Macro | Form::Diverges | Form::Other)));
        let indices = hosts.flat_map(Node::children).filter(|node| self.coordinate(node).is_some());
        indices
            .map(|index| (index, self.value(index)))
            .map(|(name, value)| code!(let #name = #value; let _ = #name;))
            .collect()
    }

    /// The first index of a range and its end, under the earlier coordinates.
    fn ends(self, table: TableId, range: &Range, at: &[TokenStream]) -> [TokenStream; 2] {
        let cursor = Some(Cursor { table, at, is_outside: false });
        let site = Site { cursor, row: None, away: range.jagged.then_some(table), ..self };
        [&range.first, &range.end].map(|end| {
            let (indices, value) = (site.indices([end].into_iter()), site.value(end));
            if indices.is_empty() { code!((#value)) } else { code!(({ #indices #value })) }
        })
    }

    /// A dimension's range as it is written, under the earlier coordinates.
    pub fn range(self, table: TableId, position: usize, at: &[TokenStream]) -> TokenStream {
        let dimension = &self.function[table].dimensions[position];
        let Some(range) = dimension.range() else { return code!(__dp_const::Range::BOOL) };
        let ([first, end], index, inclusive) = (self.ends(table, range, at), &dimension.index_type, range.inclusive);
        let span = index.span();
        self.attempt(&code!(span => __dp_const::Range::new::<#index>(#first, #end, #inclusive)), span)
    }

    /// A dimension's range in a table that is laid out, under earlier coordinates that are in range.
    pub fn row(self, table: TableId, position: usize, at: &[TokenStream]) -> TokenStream {
        let layout = local("layout", table);
        match self.function[table].dimensions[position].is_jagged() {
            true => self.range(table, position, at),
            false => code!(#layout.hulls[#position]),
        }
    }

    /// Whether some first coordinates are in range, unless that is sure. `proved` tells which ends a dimension cannot pass.
    pub fn in_range(
        self,
        table: TableId,
        at: &[TokenStream],
        proved: &dyn Fn(usize) -> [bool; 2],
    ) -> Option<TokenStream> {
        let tests =
            self.function[table].dimensions.iter().zip(at).enumerate().flat_map(|(position, (dimension, own))| {
                let tests = match dimension.range().filter(|range| range.jagged) {
                    Some(range) => {
                        let [first, end] = self.ends(table, range, at);
                        [code!(#own >= #first), if range.inclusive { code!(#end >= #own) } else { code!(#end > #own) }]
                    }
                    None => {
                        let [first, last, _] = axis(table, position);
                        [code!(#own >= #first), code!(#own <= #last)]
                    }
                };
                tests.into_iter().zip(proved(position)).filter_map(|(test, is_proved)| (!is_proved).then_some(test))
            });
        tests.reduce(|earlier, test| code!(#earlier && #test))
    }

    /// The test for a cell to be in range, and its slot then. Where coordinates are `steady` along a row, their part in
    /// both is found before it.
    pub fn locate(
        self,
        id: TableId,
        at: &[TokenStream],
        is_steady: &dyn Fn(usize) -> bool,
        proved: &dyn Fn(usize) -> [bool; 2],
    ) -> (Option<TokenStream>, TokenStream) {
        let dimensions = &self.function[id].dimensions;
        let is_hoisted = |position: usize| is_steady(position) && !dimensions[position].is_jagged();
        let Some(row) = self.row.filter(|_| (0..at.len()).any(is_hoisted)) else {
            return (self.in_range(id, at, proved), self.slot(id, at));
        };
        let [(outer, start), (inner, rest)] = [true, false].map(|hoisted| {
            let is_ours = |position| is_hoisted(position) == hoisted;
            let in_range =
                self.in_range(id, at, &|position| if is_ours(position) { proved(position) } else { [true; 2] });
            let terms = (0..at.len()).filter(|&position| is_ours(position)).map(|position| self.term(id, at, position));
            (in_range, terms.collect::<Vec<_>>())
        });
        let (name, origin) = (self.variable("row"), local("origin", id));
        let start = code!(#origin #(+ #start)*);
        // What is proved of a cell need not hold in a row that has none.
        let is_safe = self.in_range(id, at, &|position| [!is_hoisted(position); 2]);
        row.hoisted.borrow_mut().extend(code!(let #name = if #is_safe { #start } else { -1 };));
        let tests = outer.map(|_| code!(#name >= 0)).into_iter().chain(inner);
        (tests.reduce(|outer, inner| code!(#outer && #inner)), code!((#name #(+ #rest)*) as __dp::usize))
    }

    /// The slot of a cell in range.
    pub fn slot(self, id: TableId, at: &[TokenStream]) -> TokenStream {
        let (terms, origin) = ((0..at.len()).map(|position| self.term(id, at, position)), local("origin", id));
        let origin = (shared(self.function, "origin", id) != origin).then(|| code!(#origin +));
        code!((#origin #(#terms)+*) as __dp::usize)
    }

    /// What one coordinate adds to the slot.
    fn term(self, id: TableId, at: &[TokenStream], position: usize) -> TokenStream {
        let (dimension, own, [first, _, stride]) =
            (&self.function[id].dimensions[position], &at[position], axis(id, position));
        let jagged = dimension.range().filter(|range| range.jagged);
        let first = jagged.map_or(first.into_token_stream(), |range| self.ends(id, range, at)[0].clone());
        let place = if dimension.starts_at_zero() { code!(#own) } else { code!((#own - #first)) };
        let planes = self.window(id).filter(|window| window.dimension == position).map(|it| it.planes as i128);
        let (planes, stride) = (planes.iter(), (position + 1 < at.len()).then(|| code!(* #stride)));
        code!(#place #(% #planes)* #stride)
    }

    /// Runs `body` with each choice of the first `count` coordinates that begins with `at`, in declared order.
    pub fn each_prefix(
        self,
        table: TableId,
        count: usize,
        at: &[TokenStream],
        body: &dyn Fn(&[TokenStream]) -> TokenStream,
    ) -> TokenStream {
        if at.len() == count {
            return body(at);
        }
        let coordinate = self.variable("at");
        let inner = self.each_prefix(table, count, &[at, &[code!(#coordinate)]].concat(), body);
        repeat(&coordinate, &self.row(table, at.len(), at), Direction::Up, &inner)
    }
}

/// The index of some type at a coordinate.
pub fn index(index_type: &syn::Type, coordinate: &TokenStream) -> TokenStream {
    match crate::parse::type_word(index_type).as_deref() {
        Some("bool") => code!((#coordinate != 0)),
        _ => code!((#coordinate as #index_type)),
    }
}

/// Runs `body` with each `coordinate` of a range.
pub fn repeat(coordinate: &Ident, range: &TokenStream, direction: Direction, body: &TokenStream) -> TokenStream {
    let (from, to, step) = match direction {
        Direction::Up => (code!(first), code!(last), code!(+=)),
        Direction::Down => (code!(last), code!(first), code!(-=)),
    };
    code!({
        let __dp_range: __dp_const::Range = #range;
        let (mut #coordinate, __dp_end) = (__dp_range.#from, __dp_range.#to);
        if __dp_range.first <= __dp_range.last {
            loop {
                { #body }
                if #coordinate == __dp_end { break; }
                #coordinate #step 1;
            }
        }
    })
}

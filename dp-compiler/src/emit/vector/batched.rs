//! A function's body once more, with its tables filled in one lane of a batch.

use crate::emit::lower::{Exit, Lower, Special};
use crate::emit::names::{numbered, of_table};
use crate::emit::{Emitter, inlined};
use crate::ir::*;
use crate::plan::batch::{Lanes, own_variables};
use crate::plan::{Stream, Usage, Varies};
use proc_macro2::{Ident, Span, TokenStream};
use quote::ToTokens;
use std::cell::RefCell;
use std::collections::BTreeSet;

pub struct InLanes<'a> {
    emitter: Emitter<'a>,
    lanes: &'a Lanes<'a>,
    /// The variables whose marks the code so far has used.
    marked: RefCell<BTreeSet<BindingId>>,
}

/// Notes, as each part of a clause runs, whether like inputs share what it gives.
struct Noted<'a>(Vec<(&'a Node, TokenStream)>);

impl Special for Noted<'_> {
    fn lower<'a>(&self, lower: Lower<'a>, node: &'a Node) -> Option<TokenStream> {
        let ((_, note), value) = (self.0.iter().find(|(part, _)| std::ptr::eq(*part, node))?, lower.ordinary(node));
        Some(code!(node.location.start => ({ #note #value })))
    }
}

/// Takes over the answer's questions, as no store holds the cells.
impl Special for InLanes<'_> {
    fn lower<'a>(&self, lower: Lower<'a>, node: &'a Node) -> Option<TokenStream> {
        let (Kind::Query { table, query, subscripts }, span) = (&node.kind, node.location.start) else { return None };
        let Query::Value(side) = query else { return Some(lower.query(*table, *query, subscripts, span)) };
        let (table, side) = (self.position(*table), usize::from(*side == Extreme::Greatest));
        Some(lower.attempt(code!(span => __dp_filled.extreme::<__DpKernel>(#table, #side)), span))
    }
}

impl<'a> InLanes<'a> {
    /// What follows the bindings of the parameters, in a closure with `__dp_number` and `__dp_turn`.
    pub fn body(runtime: &TokenStream, emitter: Emitter<'a>, lanes: &'a Lanes<'a>) -> TokenStream {
        let (this, function) = (Self { emitter, lanes, marked: RefCell::default() }, emitter.function);
        let answer = Lower { special: Some(&this), ..emitter.outside("the answer") };
        let parts = function.body.iter().enumerate().map(|(position, part)| match part {
            Part::Prelude(statement) => statement.to_token_stream(),
            Part::System(_) => {
                let (start, system) = (emitter.start(), this.system());
                code!(use #runtime::__private::{self as __dp, fallbacks::*}; #start #system)
            }
            Part::Answer(statement) => answer.statement(statement, position + 1 == function.body.len()),
        });
        let attributes = &function.inner_attributes;
        code!({ #(#attributes)* #(#parts)* })
    }

    fn position(&self, table: TableId) -> usize {
        self.lanes.stencil.tables().take_while(|&earlier| earlier != table).count()
    }

    /// The numbers of the streams in the order of the kernel's inputs and uniforms.
    fn streams(&self) -> impl Iterator<Item = (usize, &'a Stream)> {
        let mut streams: Vec<_> = self.lanes.kernel.streams.iter().enumerate().collect();
        streams.sort_by_key(|(_, stream)| stream.varies == Varies::Never);
        streams.into_iter()
    }

    fn system(&self) -> TokenStream {
        let (emitter, Lanes { group, tabulation, kernel, .. }) = (self.emitter, self.lanes);
        let declared = &emitter.function.systems[0].tables;
        let (tables, witnesses) =
            (declared.iter().map(|&table| emitter.table(table)), emitter.witnesses(group, tabulation));
        let (frame, streams) = (self.frame(), self.stager());
        let marked = self.marked.take();
        let marks: Vec<Ident> = marked.iter().map(|variable| numbered("mark", variable.0)).collect();
        let variables = marked.iter().map(|&variable| &emitter.function[variable].name);
        let [arithmetic, domain] = ["arithmetic", "domain"].map(|role| of_table(role, group.tables[0]));
        let ((kernel_type, counts), doubts) = (self.kernel(), emitter.doubts(group));
        let (suits, retracers) =
            (emitter.has_numbers(group.tables[0], kernel.needs_integers), emitter.retracers(declared, false));
        let readers = self.readers(|table| code!(__dp_filled.read::<__DpKernel>(#table, __dp_at)));
        code! {
            #(#tables)*
            #witnesses
            #kernel_type
            let __dp_filled = {
                use __dp::vector::Unsuited as _;
                #(let #marks = __dp::batch::mark(__dp::vector::Input(&#variables).scalar());)*
                let __dp_input = __dp::batch::Input { marks: &[#(#marks),*], frame: &#frame, streams: &#streams };
                if #suits #(&& !#doubts)* { __dp_turn.join::<__DpKernel, #counts, _>(__dp_call, #domain, #arithmetic, __dp_input) } else { __dp::None }
            };
            let __dp::Some(__dp_filled) = __dp_filled else { return __dp::batch::alone(__dp_number, &__dp_single) };
            #readers
            #retracers
        }
    }

    /// Declares each table's reader. `read` gives an `Option` for a table's position, which leaves the rest to the sentinels.
    fn readers(&self, read: impl Fn(usize) -> TokenStream) -> TokenStream {
        let each = self.lanes.stencil.tables().enumerate().map(|(position, table)| {
            let (read, sentinel) = (read(position), of_table("sentinel", table));
            self.emitter.reader(
                table,
                &code!(match #read { __dp::Some(__dp_cell) => __dp_cell, __dp::None => #sentinel(__dp_at) }),
            )
        });
        each.collect()
    }

    fn kernel(&self) -> (TokenStream, TokenStream) {
        let Lanes { kernel, stencil, accesses, dimensions, outside, margins, ring, .. } = self.lanes;
        let asks = |table, side| {
            let mut nodes = self.emitter.function.answer_nodes().flat_map(Node::descendants);
            nodes.any(|node| matches!(node.kind, Kind::Query { table: asked, query, .. } if (asked, query) == (table, Query::Value(side))))
        };
        let folds =
            self.lanes.stencil.tables().map(|table| [Extreme::Least, Extreme::Greatest].map(|side| asks(table, side)));
        let folds: Vec<_> = folds.map(|sides| code!([#(#sides),*])).collect();
        let neighbours = kernel.neighbours[..kernel.kernel_neighbours].iter().map(|neighbour| {
            let (table, [rows, columns]) = (self.position(neighbour.table), self.lanes.back(neighbour));
            code!(__dp::vector::Neighbour { table: #table, rows: #rows, columns: #columns as _ })
        });
        let streams = self.streams().map(|(number, Stream { varies, usage, may_be_infinite, .. })| {
            let varies = match (varies, dimensions) {
                _ if accesses[number].keys.is_some() => "ByKeys".into(),
                (Varies::ByRow, [1, _]) => "ByColumn".into(),
                (Varies::ByColumn, [1, _]) => "ByRow".into(),
                _ => format!("{varies:?}"),
            };
            let (varies, is_operand) = (Ident::new(&varies, Span::mixed_site()), matches!(usage, Usage::Operand | Usage::Term));
            code!(__dp::batch::Usage { varies: __dp::batch::Varies::#varies, is_operand: #is_operand, may_be_infinite: #may_be_infinite })
        });
        let (down, infinity) =
            (dimensions.map(|dimension| stencil.directions[dimension] == Direction::Down), kernel.infinity);
        let stored = self.lanes.stencil.tables().map(|table| self.lanes.is_stored(self.emitter.function, table));
        let finite = stencil.tables().map(|table| self.lanes.finite.contains(&table));
        let most_cells = self.lanes.most_cells();
        let ring = ring.map_or(code!(__dp::None), |rows| code!(__dp::Some(#rows)));
        let (declaration, counts) = super::kernel_type(kernel, &kernel.cells, &TokenStream::new());
        let shaped = code! {
            #declaration
            impl __dp::batch::Shaped for __DpKernel {
                const SHAPE: &'static __dp::batch::Shape = &__dp::batch::Shape {
                    dimensions: [#(#dimensions),*],
                    down: [#(#down),*],
                    outside: [#(#outside),*],
                    margins: [#(#margins),*],
                    neighbours: &[#(#neighbours),*],
                    streams: &[#(#streams),*],
                    folds: &[#(#folds),*],
                    stored: &[#(#stored),*],
                    finite: &[#(#finite),*],
                    ring: #ring,
                    most_cells: #most_cells,
                    infinity: #infinity,
                };
            }
        };
        (shaped, counts)
    }

    /// Whether `nodes` give the same for inputs with equal marks, wherever the `keys` do.
    fn is_shared<'n>(&self, nodes: impl IntoIterator<Item = &'n Node>, keys: &[Node]) -> TokenStream
    where
        'a: 'n,
    {
        let function = self.emitter.function;
        let settings = function.tables.iter().flat_map(|table| {
            let lists = table.dimensions.iter().flat_map(|dimension| &dimension.list);
            lists.flat_map(|list| &list.items).chain(&table.modulus).chain(&table.temperature)
        });
        let Some(variables) = own_variables(function, nodes.into_iter().chain(settings), keys) else {
            return code!(false);
        };
        self.marked.borrow_mut().extend(&variables);
        let marks = BTreeSet::from_iter(variables).into_iter().map(|variable| numbered("mark", variable.0));
        code!(__dp::batch::all_marked(&[#(#marks),*]))
    }

    /// The closure that computes the cells before the interior, by the rules as they are written.
    fn frame(&self) -> TokenStream {
        let (emitter, inlined) = (self.emitter, inlined());
        let note = |nodes: Vec<&Node>| {
            let is_shared = self.is_shared(nodes, &[]);
            code!(__dp_frame.note(#is_shared);)
        };
        let (mut everywhere, mut noted) = (Vec::new(), Noted(Vec::new()));
        for table in self.lanes.stencil.tables().map(|table| &emitter.function[table]) {
            everywhere.extend(
                table.sentinels.iter().flat_map(Clause::nodes).chain(table.bound.iter().map(|bound| &bound.value)),
            );
            for node in table.clauses.iter().flat_map(Clause::nodes) {
                match node.binds() || node.diverges() {
                    true => everywhere.push(node),
                    false => noted.0.push((node, note(vec![node]))),
                }
            }
        }
        let (everywhere, arithmetic) = (note(everywhere), of_table("arithmetic", self.lanes.group.tables[0]));
        let readers = self.readers(|table| code!(__dp_frame.read::<__DpKernel, _>(#arithmetic, #table, __dp_at)));
        let lower = Lower { special: Some(&noted), ..Lower::new(emitter, Exit::Return) };
        let cells = self.lanes.stencil.tables().enumerate().map(|(position, table)| {
            let (key, sentinel) = (emitter.key_type(table), of_table("sentinel", table));
            let cell = lower.first_match(table, &emitter.function[table].clauses);
            code!(if __dp_table == #position {
                if !__dp_is_inside { return #sentinel(__dp_at); }
                let __dp_key: #key = __dp::DenseKey::at(__dp_at);
                #cell
            })
        });
        code!(|__dp_frame| __dp_frame.fill::<__DpKernel, _>(#arithmetic, #inlined |__dp_frame, __dp_table, __dp_at, __dp_is_inside| {
            #everywhere
            #readers
            #(#cells)*
            __dp::Err(__dp::Stop::Declined)
        }))
    }

    /// The closure that converts the values or the keys of any stream.
    fn stager(&self) -> TokenStream {
        let arms = self.streams().enumerate().map(|(position, (number, _))| self.stream(position, number));
        code!(|__dp_stream, __dp_keys, __dp_area, mut __dp_lanes| {
            let __dp_lanes = &mut __dp_lanes;
            match (__dp_stream, __dp_keys) { #(#arms)* _ => __dp::None }
        })
    }

    fn stream(&self, position: usize, number: usize) -> TokenStream {
        let (emitter, Lanes { kernel, accesses, dimensions, stencil, .. }) = (self.emitter, self.lanes);
        let (stream, access) = (&kernel.streams[number], &accesses[number]);
        let computed = |closure, sign: i8| code!(__dp::batch::computed::<_, #sign>(__dp_area, __dp_lanes, #closure));
        let sign = if stream.may_be_infinite { kernel.infinity } else { 0 };
        let mut values = computed(emitter.at_cell(stream.table, emitter.stream_value(stream, None)), sign);
        if let Some((sequence, dimension, offset)) = &access.sliced {
            let (sequence, is_grid) = (emitter.sequence(stream, sequence), stream.varies == Varies::ByCell);
            let falls = stencil.directions[*dimension] == Direction::Down;
            let sliced = code!(__dp::batch::sliced::<_, #falls, #is_grid>(__dp_area, __dp_lanes, (#dimension, #offset), #sequence));
            values = code!(#sliced.or_else(|| #values));
        }
        let nodes = stream.guards.iter().map(|(guard, _)| guard).chain([&stream.node]);
        let is_shared = self.is_shared(nodes, access.keys.as_ref().map_or(&[], |keys| keys));
        let keys = access.keys.iter().flat_map(|keys| dimensions.map(|dimension| &keys[dimension])).enumerate();
        let keys = keys.map(|(axis, key)| {
            let is_common = own_variables(emitter.function, [key], &[]).is_some_and(|own| own.is_empty());
            let staged = computed(emitter.key(stream, key), 0);
            code!((#position, __dp::Some(#axis)) => #staged.filter(|()| #is_shared).map(|()| #is_common),)
        });
        code!(#(#keys)* (#position, __dp::None) => #values.map(|()| #is_shared),)
    }
}

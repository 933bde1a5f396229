//! The closures that evaluate a kernel's streams, with their shortcuts.

use super::bounds_checks;
use crate::emit::lower::{Exit, Lower, Special};
use crate::emit::names::{numbered, of_table};
use crate::emit::{Emitter, inlined};
use crate::ir::*;
use crate::plan::{SequenceWindow, Stencil, Stream, Usage, Varies, Windows};
use proc_macro2::{Ident, Span, TokenStream};

impl<'a> Emitter<'a> {
    pub(super) fn stream(self, stream: &'a Stream, stencil: &Stencil) -> TokenStream {
        let (Stream { may_be_infinite, node, .. }, is_operand) =
            (stream, matches!(stream.usage, Usage::Operand | Usage::Term));
        let varies = Ident::new(&format!("{:?}", stream.varies), Span::mixed_site());
        let lower = Lower::new(self, Exit::Return).body_of(stream.table, [node].into_iter()).0;
        let computed = self.at_cell(stream.table, self.stream_value(stream, None));
        let computed =
            if stream.varies == Varies::ByCell { code!(Computed(#computed)) } else { code!(Called(&#computed)) };
        let shortcut = match (&stream.sliced, &stream.windows) {
            (Some((row, offset)), _) => {
                let row = self.sequence(stream, row);
                code!(Sliced(&__dp::vector::Sliced(&#row, #offset)))
            }
            (_, Some(windows)) => self.windowed(lower, stream, windows, stencil.directions),
            _ => code!(None),
        };
        let keys = stream.keys.as_ref().map_or(code!(__dp::None), |keys| {
            let keys = keys.iter().map(|key| self.key(stream, key));
            code!(__dp::Some(&[#(&__dp::vector::Called(&#keys)),*]))
        });
        code!(__dp::vector::Stream {
            varies: __dp::vector::Varies::#varies,
            is_operand: #is_operand,
            may_be_infinite: #may_be_infinite,
            computed: &__dp::vector::#computed,
            shortcut: __dp::vector::Shortcut::#shortcut,
            keys: #keys,
        })
    }

    /// A closure from a cell's coordinates to the `sequence` that a stream is an element of.
    pub(super) fn sequence(self, stream: &'a Stream, sequence: &'a Node) -> TokenStream {
        let lower = Lower::new(self, Exit::Return).body_of(stream.table, [&stream.node].into_iter()).0;
        let (checks, place) = (stream.unguarded.then(|| bounds_checks(lower, sequence)), lower.place(sequence));
        let first = (stream.usage == Usage::Term).then(|| {
            let scalar = scalar(stream);
            code!(if let [__dp_input, ..] = __dp_row { #scalar?; })
        });
        self.at_cell(
            stream.table,
            code!(#checks let __dp_row = __dp::vector::Input(&#place).row()?; #first __dp::Ok(__dp_row)),
        )
    }

    /// The same to one of a stream's keys.
    pub(super) fn key(self, stream: &'a Stream, key: &Node) -> TokenStream {
        let lower = Lower::new(self, Exit::Return).body_of(stream.table, [&stream.node].into_iter()).0;
        let (checks, place) = (bounds_checks(lower, key), lower.place(key));
        self.at_cell(stream.table, code!(#checks __dp::vector::Input(&(#place)).scalar()))
    }

    /// A closure from a cell's coordinates to the outcome of `body`.
    pub(super) fn at_cell(self, table: TableId, body: TokenStream) -> TokenStream {
        let (indices, inlined) = (self.indices(table), inlined());
        code!(__dp::function::<[__dp::i128; 2], _, _>(#inlined |__dp_at| { #indices #body }))
    }

    /// Binds a table's indices to the coordinates `__dp_at`.
    fn indices(self, table: TableId) -> TokenStream {
        let names = self.function[table].dimensions.iter().map(|index| &index.name).collect::<Vec<_>>();
        let key = self.key_type(table);
        code!(let (#(#names,)*): #key = __dp::DenseKey::at(__dp_at); let _ = (#(#names,)*);)
    }

    /// The body of a closure that gives a stream's value in one cell.
    pub(super) fn stream_value(self, stream: &'a Stream, windows: Option<&'a WindowReads>) -> TokenStream {
        let node = &stream.node;
        let parts = stream.guards.iter().map(|(guard, _)| guard).chain(stream.compared.iter().map(|(whole, _)| whole));
        let (lower, start) = Lower::new(self, Exit::Return).body_of(stream.table, parts.chain([node]));
        let lower = Lower { special: windows.map(|windows| windows as &dyn Special), ..lower };
        let guards = stream.guards.iter().map(|(guard, truth)| {
            let guard = lower.value(guard);
            code!(if (#guard) != #truth { return __dp::Ok(__dp::vector::blank()); })
        });
        let typed = stream.compared.as_ref().and_then(|(whole, side)| {
            let Kind::Compare { token, .. } = &whole.kind else { return None };
            let other = lower.place(whole.children()[1 - side]);
            // With the operand's own location, rustc reports a type error here and in the rule as one.
            let (star, name) = (code!(node.location.start => *), code!(node.location.end => __dp_input));
            let comparison =
                if *side == 0 { code!(#star #name #token #other) } else { code!(#other #token #star #name) };
            Some(code!(if false { let _ = #comparison; }))
        });
        let (checks, value, check) =
            (stream.unguarded.then(|| bounds_checks(lower, node)), lower.place(node), lower.check_deferred());
        let scalar = scalar(stream);
        code!(#start #checks #(#guards)* match &(#value) { __dp_input => { #typed #check #scalar } })
    }

    /// The shortcut that computes a stream for a run of cells, from windows of its sequences.
    fn windowed(
        self,
        lower: Lower<'a>,
        stream: &'a Stream,
        windows: &Windows,
        directions: [Direction; 2],
    ) -> TokenStream {
        let [rows, columns] = directions.map(|direction| if direction == Direction::Up { 1_i128 } else { -1 });
        let (kind, steps) =
            if windows.along_diagonals { (code!(Diagonals), [rows, -columns]) } else { (code!(Rows), [0, 1]) };
        let closure = self.along(lower, stream, windows.each.iter(), steps);
        code!(#kind(&__dp::vector::Windowed::new(#closure)))
    }

    /// A closure that fills in a stream's values for a run of cells, each `steps` from the last.
    pub(super) fn along<'w>(
        self,
        lower: Lower<'a>,
        stream: &'a Stream,
        windows: impl Iterator<Item = &'w SequenceWindow>,
        steps: [i128; 2],
    ) -> TokenStream {
        let (mut cuts, mut reads) = (TokenStream::new(), WindowReads(Vec::new()));
        let nodes: Vec<&Node> = stream.node.descendants().collect();
        for (number, window) in windows.enumerate() {
            let (node, name, axis, offset) =
                (nodes[window.position], numbered("window", number), window.axis, window.offset);
            let (sequence, falling) = (node.children()[0], steps[axis] < 0);
            let (checks, place, side) = (bounds_checks(lower, sequence), lower.place(sequence), usize::from(falling));
            cuts.extend(code! {
                #checks
                let #name = __dp::vector::Sequence(&#place).window(__dp_at[#axis], #offset, #falling, __dp_values.len())?;
            });
            reads.0.push((node, code!(node.location.start => #name[__dp_places[#side]])));
        }
        let (indices, value, inlined) =
            (self.indices(stream.table), self.stream_value(stream, Some(&reads)), inlined());
        let steps = code!([#(#steps),*]);
        code!(#inlined |__dp_at, __dp_values| {
            #indices
            #cuts
            __dp::vector::each_cell(__dp_at, #steps, __dp_values, #inlined |__dp_at, __dp_places| { #indices #value })
        })
    }
}

/// Takes the value that `__dp_input` refers to, if its type suits the stream.
fn scalar(stream: &Stream) -> TokenStream {
    let arithmetic = of_table("arithmetic", stream.table);
    match stream.usage {
        Usage::Term => code!(__dp::vector::Term(#arithmetic, __dp_input).scalar()),
        Usage::Check => code!(__dp::Ok(false)),
        Usage::Condition | Usage::Operand => code!(__dp::vector::Input(__dp_input).scalar()),
    }
}

/// The nodes that are read from windows, and how.
pub(super) struct WindowReads<'n>(Vec<(&'n Node, TokenStream)>);

impl Special for WindowReads<'_> {
    fn lower<'a>(&self, _: Lower<'a>, node: &'a Node) -> Option<TokenStream> {
        self.0.iter().find(|(read, _)| std::ptr::eq(*read, node)).map(|(_, code)| code.clone())
    }
}

//! Whether the inputs of a batch can share vectors, one in each lane.

use super::fills::kernel::{Access, for_batch};
use super::window::distance_from_end;
use super::{Group, Kernel, Neighbour, Plan, Refusal, Stencil, Tabulation, Varies};
use crate::ir::*;
use crate::parse::{flattened, is_word};
use crate::resolve::is_known_macro;
use proc_macro2::{Ident, TokenTree};
use quote::ToTokens;
use syn::{FnArg, Stmt};

/// Rows and columns are those of the lanes, which may be the other way round from the tables'.
pub struct Lanes<'p> {
    pub group: &'p Group,
    pub tabulation: &'p Tabulation,
    pub stencil: &'p Stencil,
    pub kernel: Kernel,
    /// For each stream.
    pub accesses: Vec<Access>,
    /// The tables that must have no infinite cell before the interior.
    pub finite: Vec<TableId>,
    /// The dimension of the rows, and that of the columns.
    pub dimensions: [usize; 2],
    /// The rows, and the columns, of sentinels that the kernel reads, and those in range that it leaves to the whole rules.
    pub outside: [usize; 2],
    pub margins: [usize; 2],
    /// The rows to keep, if the answer reads no cell but the last.
    pub ring: Option<usize>,
}

impl Lanes<'_> {
    /// With more cells, the single call is as fast.
    pub fn most_cells(&self) -> u32 {
        let mut streams = self.kernel.streams.iter().zip(&self.accesses);
        let reads_grid = streams.any(|(stream, access)| stream.varies == Varies::ByCell && access.keys.is_none());
        // Most lookups have too many values for bits.
        let has_bits = self.tabulation.bits.is_some() && !self.kernel.streams.iter().any(|stream| stream.is_lookup);
        if self.stencil.is_bounded || has_bits {
            1 << 12
        } else if reads_grid || self.ring.is_none() {
            1 << 14
        } else {
            1 << 21
        }
    }

    /// Whether anything but the next cell of its row reads a table's cell.
    pub fn is_stored(&self, function: &Function, table: TableId) -> bool {
        let is_asked = |node: &Node| match node.kind {
            Kind::Read(Read { table: asked, .. }) | Kind::Query { table: asked, .. } => asked == table,
            _ => false,
        };
        self.ring.is_none()
            || self.kernel.neighbours.iter().any(|it| it.table == table && self.back(it) != [0, 1])
            || function.answer_nodes().flat_map(Node::descendants).any(is_asked)
    }

    /// How many rows and columns back a neighbour lies.
    pub fn back(&self, neighbour: &Neighbour) -> [usize; 2] {
        self.dimensions.map(|dimension| [neighbour.rows, neighbour.columns.unsigned_abs()][dimension])
    }
}

pub fn find<'p>(function: &Function, plan: &'p Plan) -> Result<Lanes<'p>, Refusal> {
    let signature = &function.header.signature;
    let [group] = &plan.groups[..] else { return Err("it does not fill all its tables together".into()) };
    let tabulation = group.tabulation().ok_or("its tables are not filled by loops")?;
    let stencil = tabulation.traversal.stencil().ok_or("it is not filled as a stencil of two ranges")?;
    let (kernel, accesses, finite) = for_batch(function, stencil)?;
    if stencil.column_reach().is_none() || stencil.margins.iter().any(|[_, after]| *after > 0) {
        return Err("its cells depend on where the ranges end".into());
    } else if function.is_const() || signature.asyncness.is_some() {
        return Err("it is `const` or `async`".into());
    } else if signature.receiver().is_some_and(|receiver| receiver.mutability.is_some()) {
        return Err("it may change `self`".into());
    }
    let dimensions = if swaps(function, &kernel, &accesses) { [1, 0] } else { [0, 1] };
    let has_sentinels = group.tables.iter().all(|&table| !function[table].sentinels.is_empty());
    let beyond_reads = dimensions.map(|dimension| stencil.margins[dimension][0]);
    let margins = if has_sentinels { dimensions.map(|dimension| stencil.ruled[dimension]) } else { beyond_reads };
    let outside = [0, 1].map(|axis| beyond_reads[axis] - margins[axis]);
    let lanes =
        Lanes { group, tabulation, stencil, kernel, accesses, finite, dimensions, outside, margins, ring: None };

    let needs_last_cell_only = |node: &Node| match &node.kind {
        Kind::Read(read) => (0..2).all(|at| distance_from_end(function, read, at, stencil.directions[at]) == Some(0)),
        Kind::Query { query, .. } => matches!(query, Query::Value(_)),
        _ => true,
    };
    // A row may overwrite the oldest that it reads, as long as it looks no further back there than one column.
    let backs = lanes.kernel.neighbours.iter().map(|neighbour| lanes.back(neighbour));
    let ring = backs.map(|[rows, columns]| rows + usize::from(columns > 1)).fold(1, usize::max);
    let ring = function.answer_nodes().flat_map(Node::descendants).all(needs_last_cell_only).then_some(ring);
    Ok(Lanes { ring, ..lanes })
}

/// Whether the second dimension had better be the rows, since it looks to be the one that differs between inputs.
fn swaps(function: &Function, kernel: &Kernel, accesses: &[Access]) -> bool {
    let listed = &function.options.batch;
    let mut derived: Vec<TokenTree> = listed.iter().cloned().map(TokenTree::from).collect();
    for statement in prelude(function) {
        if let Stmt::Local(local) = statement
            && flattened(local.to_token_stream())
                .iter()
                .any(|token| matches!(token, TokenTree::Ident(word) if has(&derived, word)))
        {
            derived.extend(flattened(local.pat.to_token_stream()));
        }
    }
    let likelihood = |dimension: usize| {
        let nodes = kernel.streams.iter().zip(accesses).filter_map(|(stream, access)| match &access.keys {
            Some(keys) => Some(&keys[dimension]),
            None => (stream.varies == [Varies::ByRow, Varies::ByColumn][dimension]).then_some(&stream.node),
        });
        let names = nodes.flat_map(Node::variables).map(|variable| &function[variable].name);
        names.map(|name| (listed.contains(name), has(&derived, name))).max()
    };
    accesses.iter().zip(&kernel.streams).all(|(it, stream)| stream.varies != Varies::ByCell || it.keys.is_some())
        && likelihood(1) > likelihood(0)
}

/// The variables through which `nodes`, but for the parts like `skipped`, may differ between inputs. `None` if it may
/// differ in other ways.
pub fn own_variables<'n>(
    function: &Function,
    nodes: impl IntoIterator<Item = &'n Node>,
    skipped: &[Node],
) -> Option<Vec<BindingId>> {
    let may_rebind = |statement: &Stmt| matches!(statement, Stmt::Macro(call) if !is_known_macro(&call.mac));
    let (mut pending, mut variables) = (Vec::from_iter(nodes), Vec::new());
    while let Some(node) = pending.pop() {
        if skipped.iter().all(|skipped| skipped.fingerprint() != node.fingerprint()) {
            function.is_transparent(node).then_some(())?;
            variables
                .extend(node.variable().filter(|&it| function[it].role == Role::Outer && !is_common(function, it)));
            pending.extend(node.children());
        }
    }
    (!prelude(function).any(may_rebind)).then_some(variables)
}

/// Whether a variable is a parameter that is not listed, or an item.
fn is_common(function: &Function, variable: BindingId) -> bool {
    let Binding { name, mutable, .. } = &function[variable];
    let is_parameter = function.header.signature.inputs.iter().any(|input| match input {
        FnArg::Receiver(_) => name == "self",
        FnArg::Typed(typed) => has(&flattened(typed.pat.to_token_stream()), name),
    });
    let is_item = prelude(function).any(|statement| match statement {
        Stmt::Item(
            syn::Item::Const(syn::ItemConst { ident, .. }) | syn::Item::Static(syn::ItemStatic { ident, .. }),
        ) => ident == name,
        Stmt::Item(syn::Item::Fn(item)) => item.sig.ident == *name,
        _ => false,
    });
    let is_first = function.bindings[..variable.0].iter().all(|earlier| earlier.name != *name);
    (is_parameter || is_item) && is_first && !mutable && !function.options.batch.contains(name)
}

fn prelude(function: &Function) -> impl Iterator<Item = &Stmt> {
    function.body.iter().filter_map(|part| if let Part::Prelude(statement) = part { Some(&**statement) } else { None })
}

fn has(tokens: &[TokenTree], name: &Ident) -> bool {
    tokens.iter().any(|token| is_word(token, &name.to_string()))
}

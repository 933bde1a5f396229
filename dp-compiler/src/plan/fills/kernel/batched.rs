//! The kernel for one input in each lane. Sentinels are among its neighbours, so it always knows the infinity, and it
//! holds each cell against its table's bound.

use super::{Builder, Elements, Kernel, Refusal, Stream, Usage, Value, Varies, build, infinity_sign, likely_finite};
use crate::ir::*;
use crate::plan::Stencil;

/// How a stream depends on its cell.
pub struct Access {
    /// If it is written `sequence[index + offset]`: the sequence, the dimension of the index, and the offset.
    pub sliced: Option<(Node, usize, i128)>,
    /// If it varies by cell, but only through one element for each dimension, those.
    pub keys: Option<[Node; 2]>,
}

/// The kernel, the access of each of its streams, and the tables that it takes to be finite.
pub fn for_batch(function: &Function, stencil: &Stencil) -> Result<(Kernel, Vec<Access>, Vec<TableId>), Refusal> {
    stencil.vector.as_ref().map_err(Clone::clone)?;
    let tables: Vec<&Table> = stencil.interior.iter().map(|&(table, _)| &function[table]).collect();
    let (infinity, finite) = (infinity_sign(function, &tables)?, likely_finite(function, stencil));
    let (kernel, finite) = match build(function, stencil, infinity, &finite, true) {
        Ok((kernel, false)) if infinity != 0 => (kernel, finite),
        _ => (build(function, stencil, infinity, &[], true)?.0, Vec::new()),
    };
    let accesses = kernel.streams.iter().map(|stream| access(function, &kernel, stream)).collect();
    Ok((kernel, accesses, finite))
}

impl Builder<'_> {
    pub(super) fn bounded(&mut self, cell: Value) -> Result<Value, Refusal> {
        let Some(bound) = &self.function[self.table].bound else { return Ok(cell) };
        let limit = self.stream(bound.value.clone(), None, Usage::Condition)?;
        let (sides, sign) =
            if bound.side == Extreme::Least { ([limit, cell.register], 1) } else { ([cell.register, limit], -1) };
        let (is_dead, infinity) = (self.apply("less", &sides), self.infinity(sign));
        Ok(Value { register: self.apply("select", &[is_dead, infinity.register, cell.register]), ..infinity })
    }
}

fn access(function: &Function, kernel: &Kernel, stream: &Stream) -> Access {
    let elements = Elements { function, table: stream.table };
    let dimension = usize::from(stream.varies != Varies::ByRow);
    let is_plain = stream.guards.is_empty() && stream.usage != Usage::Check && !stream.may_be_infinite;
    let sliced = kernel.sliced(elements, &stream.node, dimension).filter(|_| is_plain);
    Access { sliced: sliced.map(|(sequence, offset)| (sequence, dimension, offset)), keys: stream.letters(function) }
}

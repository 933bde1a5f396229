//! Runs a kernel over the tables of a block, row by row. An input with fewer rows or columns than another computes
//! cells beyond its own, which none of its own reads.

use super::frame;
use super::lines::Line;
use super::shape::{LANES, Shaped, Varies};
use super::staging::Block;
use crate::fills::wavefront::joined;
use crate::simd::vector::{Extremes, Vector, Vectorised};
use crate::simd::{Kernel, Lane};
use core::cell::Cell;
use core::marker::PhantomData;

/// A staged frame or stream.
#[derive(Clone, Copy, Default)]
pub struct Part<'a, L> {
    pub lines: &'a [Line<L>],
    pub pitch: usize,
    pub kinds: &'a [u16],
}

pub struct Sweep<'a, L, K, const INPUTS: usize, const UNIFORMS: usize, const TABLES: usize> {
    pub block: &'a Block<'a>,
    /// Its `pitch` is the width that it is laid out for.
    pub frame: Part<'a, L>,
    /// Those of the neighbours are empty.
    pub inputs: [Part<'a, L>; INPUTS],
    pub uniforms: [&'a Line<L>; UNIFORMS],
    /// For each row that is kept, that of each table.
    pub cells: &'a [Line<L>],
    /// For each table, its least cell, its greatest and its last.
    pub results: &'a [Line<L>],
    /// Whether the span of integer cells is wanted.
    pub measures: bool,
    pub kernel: PhantomData<K>,
}

/// The vector that starts at lane `first` of any line.
#[derive(Clone, Copy)]
struct Group<V>(usize, PhantomData<V>);

impl<V: Vector> Group<V> {
    #[inline(always)]
    fn load(self, line: &Line<V::Lane>) -> V {
        V::load(&V::chunks(line)[self.0 % (LANES / V::WIDTH)])
    }

    #[inline(always)]
    fn store(self, value: V, line: &Line<V::Lane>) {
        value.store(&V::chunks(line)[self.0 % (LANES / V::WIDTH)]);
    }
}

#[inline(always)]
fn better<V: Vector>(side: usize, best: V, value: V) -> V {
    if side == 0 { best.lesser(value) } else { best.greater(value) }
}

impl<L: Lane, K, const INPUTS: usize, const UNIFORMS: usize, const TABLES: usize> Vectorised<L>
    for Sweep<'_, L, K, INPUTS, UNIFORMS, TABLES>
where
    K: Kernel<INPUTS, UNIFORMS, TABLES> + Shaped,
{
    /// The least and greatest finite cells, as far as they are measured, or a NaN.
    type Output = [L; 2];

    #[inline(always)]
    fn run<V: Vector<Lane = L>>(self) -> [L; 2] {
        let mut seen = [L::ZERO; 2];
        for group in 0..self.block.inputs.len().div_ceil(V::WIDTH) {
            seen = joined(seen, self.fill(Group::<V>(group, PhantomData)));
        }
        seen
    }
}

#[expect(clippy::needless_range_loop, reason = "closures would not get the caller's instruction set")]
impl<L: Lane, K, const INPUTS: usize, const UNIFORMS: usize, const TABLES: usize>
    Sweep<'_, L, K, INPUTS, UNIFORMS, TABLES>
where
    K: Kernel<INPUTS, UNIFORMS, TABLES> + Shaped,
{
    #[inline(always)]
    fn row(&self, table: usize, row: usize) -> &[Line<L>] {
        let columns = K::SHAPE.outside[1] + self.block.lens[1];
        &self.cells[(K::SHAPE.ring.map_or(row, |ring| row % ring) * TABLES + table) * columns..][..columns]
    }

    #[inline(always)]
    fn fill<V: Vector<Lane = L>>(&self, group: Group<V>) -> [L; 2] {
        let (shape, block, [top, left]) = (K::SHAPE, self.block, K::SHAPE.frame());
        let (mut uniforms, mut seen) = ([V::zero(); UNIFORMS], Extremes::<V>::new(shape.infinity));
        for uniform in 0..UNIFORMS {
            uniforms[uniform] = group.load(self.uniforms[uniform]);
        }
        let (worst, inputs) = ([V::infinity(1), V::infinity(-1)], block.inputs.iter().enumerate());
        let (mut best, lens) = ([worst; TABLES], [const { [const { Cell::new(L::ZERO) }; LANES] }; 2]);
        for (lane, waiting) in inputs.clone().filter(|_| shape.folds != [[false; 2]; TABLES]) {
            (0..2).for_each(|axis| lens[axis][lane].set(L::from_whole(waiting.place.lens[axis] as i64)));
        }
        for row in 0..shape.outside[0] + block.lens[0] {
            let mut in_row = [worst; TABLES];
            if row < top {
                self.copy_frame(group, row, shape.outside[1] + block.lens[1]);
            } else {
                self.fill_row(group, row, &uniforms, &mut in_row, &mut seen);
            }
            let Some(position) = row.checked_sub(shape.outside[0]) else { continue };
            for table in 0..TABLES {
                let cells = self.row(table, row);
                for line in if self.measures { &cells[left..] } else { &[] } {
                    seen.see(group.load(line));
                }
                for side in 0..2 {
                    if !shape.folds[table][side] {
                        continue;
                    }
                    // What the kernel has folded only counts if no input ends before the row does.
                    let is_folded = row >= top && block.least[1] == block.lens[1];
                    let mut found = if is_folded { in_row[table][side] } else { worst[side] };
                    for column in 0..if is_folded { shape.margins[1] } else { block.lens[1] } {
                        let is_own = V::splat(L::from_whole(column as i64)).less(group.load(&lens[1]));
                        found =
                            better(side, found, is_own.select(group.load(&cells[shape.outside[1] + column]), found));
                    }
                    let is_own = V::splat(L::from_whole(position as i64)).less(group.load(&lens[0]));
                    best[table][side] = better(side, best[table][side], is_own.select(found, worst[side]));
                }
                if shape.ring.is_some() && position + 1 >= block.least[0] {
                    self.keep_last_cells(group, table, cells, position + 1);
                }
            }
        }
        for table in 0..TABLES {
            group.store(best[table][0], &self.results[3 * table]);
            group.store(best[table][1], &self.results[3 * table + 1]);
        }
        seen.finish()
    }

    /// Keeps the last of `cells` for each input of a group that has so many `rows`.
    #[inline(always)]
    fn keep_last_cells<V: Vector<Lane = L>>(&self, group: Group<V>, table: usize, cells: &[Line<L>], rows: usize) {
        if self.block.least == self.block.lens {
            return group.store(group.load(&cells[cells.len() - 1]), &self.results[3 * table + 2]);
        }
        let inputs = self.block.inputs.iter().enumerate().skip(group.0 * V::WIDTH).take(V::WIDTH);
        for (lane, waiting) in inputs.filter(|(_, waiting)| waiting.place.lens[0] == rows) {
            self.results[3 * table + 2][lane].set(cells[K::SHAPE.outside[1] + waiting.place.lens[1] - 1][lane].get());
        }
    }

    #[inline(always)]
    fn copy_frame<V: Vector<Lane = L>>(&self, group: Group<V>, row: usize, columns: usize) {
        for table in 0..TABLES {
            for (column, line) in self.row(table, row)[..columns].iter().enumerate() {
                let slot = frame::slot(K::SHAPE, self.frame.pitch, [row, column]);
                group.store(group.load(&self.frame.lines[slot + table]), line);
            }
        }
    }

    /// A row may take the place of the oldest that it reads, so what lies one column back stays in variables.
    #[inline(always)]
    fn fill_row<V: Vector<Lane = L>>(
        &self,
        group: Group<V>,
        row: usize,
        uniforms: &[V; UNIFORMS],
        best: &mut [[V; 2]; TABLES],
        seen: &mut Extremes<V>,
    ) {
        let (shape, [top, left], len) = (K::SHAPE, K::SHAPE.frame(), K::SHAPE.interior(self.block.lens)[1]);
        let neighbours = shape.neighbours;
        let (mut values, mut sources, mut kinds) = ([V::zero(); INPUTS], [&[][..]; INPUTS], [&[][..]; INPUTS]);
        for input in 0..INPUTS {
            let Part { lines, pitch, .. } = self.inputs[input];
            match (neighbours.get(input), varies::<K>(input)) {
                (Some(neighbour), _) if neighbour.columns == 1 => {
                    let cells = self.row(neighbour.table, row - neighbour.rows);
                    let slot = frame::slot(shape, self.frame.pitch, [row, left - 1]) + neighbour.table;
                    values[input] =
                        group.load(if neighbour.rows == 0 { &self.frame.lines[slot] } else { &cells[left - 1] });
                    sources[input] = &cells[left..][..len];
                }
                (Some(neighbour), _) => {
                    sources[input] =
                        &self.row(neighbour.table, row - neighbour.rows)[left - neighbour.columns as usize..][..len];
                }
                (_, Some(Varies::ByRow)) => values[input] = group.load(&lines[row - top]),
                (_, Some(Varies::ByColumn)) => sources[input] = &lines[..len],
                (_, Some(Varies::ByKeys)) => {
                    (sources[input], kinds[input]) = (&lines[(row - top) * pitch..], &self.inputs[input].kinds[..len]);
                }
                _ => sources[input] = &lines[(row - top) * pitch..][..len],
            }
        }
        self.copy_frame(group, row, left);
        let mut outputs = [&[][..]; TABLES];
        for table in 0..TABLES {
            outputs[table] = &self.row(table, row)[left..][..len];
        }
        for column in 0..len {
            for input in 0..INPUTS {
                values[input] = match (neighbours.get(input), varies::<K>(input)) {
                    (Some(neighbour), _) if neighbour.columns == 1 => continue,
                    (_, Some(Varies::ByRow)) => continue,
                    (_, Some(Varies::ByKeys)) => group.load(&sources[input][usize::from(kinds[input][column])]),
                    _ => group.load(&sources[input][column]),
                };
            }
            let cells = K::cell(values, uniforms);
            for input in 0..neighbours.len() {
                values[input] = match (neighbours[input].rows, neighbours[input].columns) {
                    (0, 1) => cells[neighbours[input].table],
                    (_, 1) => group.load(&sources[input][column]),
                    _ => continue,
                };
            }
            for table in 0..TABLES {
                if shape.stored[table] || self.measures {
                    group.store(cells[table], &outputs[table][column]);
                }
                for side in 0..2 {
                    if shape.folds[table][side] {
                        best[table][side] = better(side, best[table][side], cells[table]);
                    }
                }
                if !L::INTEGER {
                    seen.see(cells[table]);
                }
            }
        }
    }
}

/// How one of the kernel's inputs varies, if it is a stream.
#[inline(always)]
fn varies<K: Shaped>(input: usize) -> Option<Varies> {
    Some(K::SHAPE.streams[input.checked_sub(K::SHAPE.neighbours.len())?].varies)
}

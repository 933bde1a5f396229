//! A window is a vector of its cells and a last entry, the semiring's one, whose weights are the constant terms.

use crate::storage::Call;
use alloc::vec::Vec;

/// Replaces the cells of a window by those of the next. Gives `None` if a cell faults.
pub type Step<'a> = &'a mut dyn FnMut(&mut [i128]) -> Option<()>;

/// The least and the greatest weight that a cell can have had so far.
pub type Spread = [i128; 2];

/// How a rule combines cells. A method that gives `None` declines.
pub trait Semiring {
    /// The weight of a cell that is not read.
    fn zero(&self) -> i128;
    /// Turns the cells of a window into weights, and sets its last entry.
    fn enter(&self, window: &mut [i128]) -> Option<()>;
    fn leave(&self, _window: &mut [i128]) {}
    /// Finds the weights of each cell of the window, and then the constant terms.
    fn probe(&self, step: Step, columns: &mut [i128], constants: &mut [i128]) -> Option<()>;
    fn dot(&self, row: &[i128], column: &[i128]) -> i128;

    /// Applies a matrix to a vector, whose last entry stays. `product` is room for the others.
    fn multiply(&self, rows: &[i128], vector: &mut [i128], product: &mut [i128]) {
        for (row, entry) in product.iter_mut().enumerate() {
            *entry = self.dot(&rows[row * vector.len()..][..vector.len()], vector);
        }
        vector[..product.len()].copy_from_slice(product);
    }

    /// Widens `spread` by what some `weights` can add, so long as no such cell can make the rule fault.
    fn widen(&self, _spread: &mut Spread, _weights: &[i128]) -> Option<()> {
        Some(())
    }
}

/// Room for a window of so many cells, and for what [`advance`] needs beside it.
pub fn space(call: &Call, cells: usize) -> Option<Vec<i128>> {
    let words = cells.checked_add(1)?.checked_mul(cells.checked_add(2)?)?.checked_mul(2)? - 1;
    call.grant(words.checked_mul(size_of::<i128>())?).then(|| call.filled(words, || 0).ok())?
}

/// Takes a window so many `rounds` on, if that `pays` for the number of weights that there turn out to be.
pub fn advance(
    call: &Call,
    semiring: &dyn Semiring,
    step: Step,
    pays: &dyn Fn(usize) -> bool,
    mut rounds: usize,
    window: &mut [i128],
    space: &mut [i128],
) -> Option<()> {
    let (order, mut spread) = (window.len(), [0; 2]);
    let (product, space) = space.split_at_mut(order - 1);
    let (rows, columns) = space.split_at_mut(order * order);
    semiring.enter(window)?;
    semiring.widen(&mut spread, window)?;
    let (of_cells, constants) = columns.split_at_mut(order * (order - 1));
    semiring.probe(step, of_cells, constants)?;
    pays(columns.iter().filter(|&&weight| weight != semiring.zero()).count()).then_some(())?;
    loop {
        semiring.widen(&mut spread, columns)?;
        for (position, column) in columns.chunks_exact(order).enumerate() {
            column.iter().enumerate().for_each(|(row, &weight)| rows[row * order + position] = weight);
        }
        if rounds & 1 == 1 {
            semiring.multiply(rows, window, product);
        }
        rounds >>= 1;
        if rounds == 0 {
            semiring.leave(window);
            return Some(());
        }
        for column in columns.chunks_exact_mut(order) {
            semiring.multiply(rows, column, product);
            call.work(rows.len()).ok()?;
        }
    }
}

//! Random choices.

use fastrand::Rng;

pub trait Dice {
    fn percent(&mut self, chance: u32) -> bool;
    fn one_of<T: Copy>(&mut self, options: &[T]) -> T;
}

impl Dice for Rng {
    fn percent(&mut self, chance: u32) -> bool {
        self.u32(..100) < chance
    }

    fn one_of<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.u32(..options.len() as u32) as usize]
    }
}

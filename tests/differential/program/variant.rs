//! The functions that one program is compiled to, all of which must give the same.

use dp_compiler::study::Stage;

#[derive(Clone, Copy)]
pub struct Variant {
    pub fill: Fill,
    /// The seed of its respellings.
    pub spelling: u64,
}

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Fill {
    Inferred,
    Declared,
    /// Declared, with the loops in the opposite order.
    Transposed,
    Memo,
    /// With one more dimension, a hashed key that is always 0.
    Hashed,
    /// Inside `record`.
    Traced,
    /// With too little memory to keep the tables, so that a path must fill parts of them again.
    Squeezed,
    Parallel,
    /// In a batch, between smaller inputs.
    Batched,
    /// Declared, in a `const fn`.
    Constant,
    /// The plain Rust that `dp expand` prints.
    Expanded(Option<Stage>),
}

impl Fill {
    /// Whether its loops stay as they are when the data contradicts them.
    pub fn has_fixed_order(self) -> bool {
        matches!(
            self,
            Self::Declared | Self::Transposed | Self::Constant | Self::Expanded(Some(Stage::Table | Stage::Rolling))
        )
    }
}

//! The prologue that runs at the start of a segment, and the sites where the kernel finds its results.

use crate::ir::*;

/// A read that moves by one cell at each step, or not at all.
pub struct Walk {
    /// As in a [`Site`].
    pub counter: Option<usize>,
    pub read: Read,
    /// The dimension that it moves along, and whether upwards.
    pub motion: Option<(usize, bool)>,
    /// The table whose rule makes it.
    pub reader: TableId,
}

pub enum Setup {
    Let(Statement),
    /// A condition that holds for the whole segment or for none of it.
    Truth(Site, Node),
    /// A comparison whose first node gains 1 on the second at each step, with its truth while less, equal and greater.
    Test(Site, Box<[Node; 2]>, [bool; 3]),
    Walk(usize),
    /// A place in the user's data that does not move.
    Hoist {
        number: usize,
        node: Node,
        /// How far its subscript moves at each step, if it has one.
        stride: u128,
    },
    /// The segment is left to the ordinary code.
    Decline,
    /// Declines where indexing in the node would panic.
    Bounds(Node),
    /// Declines if the node overflows in the segment's first cell, or in its last. The index moves by 1 or -1.
    Ends(Node, Box<Dimension>, i128),
    /// The conditions are sites. With none, this is a plain block.
    Branch {
        conditions: Vec<Node>,
        then: Vec<Setup>,
        otherwise: Vec<Setup>,
    },
    For {
        counter: usize,
        pattern: Pattern,
        items: Node,
        body: Vec<Setup>,
    },
}

#[derive(Default)]
pub struct Partition {
    pub truths: Vec<Site>,
    pub walks: Vec<Walk>,
    pub counters: usize,
    pub hoisted: usize,
}

impl Walk {
    pub fn is_in_column(&self) -> bool {
        self.motion.is_some_and(|(dimension, _)| dimension + 1 < self.read.subscripts.len())
    }
}

impl Partition {
    /// The number of the walk that a node of the kernel stands for.
    pub fn walk_of(node: &Node) -> Option<usize> {
        if let Kind::Planned(Planned::Walk(number)) = node.kind { Some(number) } else { None }
    }
}

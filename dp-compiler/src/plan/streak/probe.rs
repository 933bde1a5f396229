//! What a survey gives: the probes that run at the start of a streak, and the sites where the kernel finds their results.

use crate::ir::*;
use proc_macro2::{Ident, TokenStream};
use quote::quote;

/// In a kernel, a read with this id or a later one stands for a [`Walk`].
pub const FIRST_WALK: usize = usize::MAX / 2;

/// A variable that the probes set and the kernel uses.
#[derive(Clone)]
pub struct Site {
    pub name: Ident,
    /// Inside a `for`, the variable that counts its rounds. The site then has a value for each.
    pub counter: Option<Ident>,
}

/// A read that moves by one cell at each step, or not at all.
pub struct Walk {
    pub site: Site,
    pub read: Read,
    /// The dimension that it moves along, and whether upwards.
    pub motion: Option<(usize, bool)>,
    /// The table whose rule makes it.
    pub reader: TableId,
}

pub enum Probe {
    Let(Statement),
    /// A condition that holds for the whole streak or for none of it.
    Truth(Site, Node),
    /// A comparison whose first node gains 1 on the second at each step, with its truth while less, equal and greater.
    Test(Site, Box<[Node; 2]>, [bool; 3]),
    Walk(usize),
    /// A place in the user's data that does not move.
    Hold {
        name: Ident,
        node: Node,
        is_indexed: bool,
    },
    /// The streak is left to the ordinary code.
    Decline,
    /// Declines where indexing in the node would panic.
    Bounds(Node),
    /// The conditions are sites. With none, this is a plain block.
    Branch {
        conditions: Vec<Node>,
        then: Vec<Probe>,
        otherwise: Vec<Probe>,
    },
    For {
        counter: Ident,
        pattern: Pattern,
        items: Node,
        body: Vec<Probe>,
    },
}

#[derive(Default)]
pub struct Survey {
    pub truths: Vec<Site>,
    pub walks: Vec<Walk>,
    pub counters: Vec<Ident>,
    pub held: Vec<Ident>,
}

impl Walk {
    pub fn is_in_column(&self) -> bool {
        self.motion.is_some_and(|(dimension, _)| dimension + 1 < self.read.subscripts.len())
    }
}

impl Site {
    pub fn place(&self) -> TokenStream {
        let (name, counter) = (&self.name, self.counter.iter());
        quote!(#name #([#counter - 1])*)
    }
}

impl Survey {
    /// The number of the walk that a node of the kernel stands for.
    pub fn walk_of(node: &Node) -> Option<usize> {
        if let Kind::Read(read) = &node.kind { read.id.checked_sub(FIRST_WALK) } else { None }
    }
}

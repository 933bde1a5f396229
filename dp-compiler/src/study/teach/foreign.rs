//! Operators in a table of numbers that have a struct or an enum for an operand, and so are that type's own.

use super::*;

impl Teacher<'_> {
    /// The operator, if the node is one of those.
    pub(super) fn foreign_operator(&self, node: &Node) -> Option<TokenStream> {
        let (operands, arithmetic) = (node.children(), arithmetic_of(node));
        operands.iter().any(|operand| self.types.is_foreign(operand)).then_some(())?;
        let sides: Vec<TokenStream> = operands.iter().map(|operand| self.beside_foreign(operand)).collect();
        let code = match &node.kind {
            Kind::Binary { token, .. } | Kind::Compound { token, .. } => {
                let (left, right) = (&sides[0], &sides[1]);
                quote!(#left #token #right)
            }
            Kind::Negate { .. } => quote!(-#(#sides)*),
            _ => return None,
        };
        let ty = self.types.of(node);
        let modulus = arithmetic.and_then(|arithmetic| self.modulus(arithmetic)).filter(|_| ty.int().is_some());
        Some(modulus.map_or(code.clone(), |modulus| modulus.reduced(sealed(code), &ty)))
    }

    /// In a table of floats, integers stay what they are there.
    fn beside_foreign(&self, operand: &Node) -> TokenStream {
        let mut plain = operand.clone();
        unconvert(&mut plain);
        let is_whole = |part: &&Node| matches!(self.types.of(part).peeled(), Ty::Int(_) | Ty::Open { .. });
        let stays = matches!(self.types.of(operand), Ty::Float(_)) && plain.value_positions().iter().all(is_whole);
        self.value(if stays { &plain } else { operand })
    }
}

/// Makes a value position plain Rust, as far as it is made of operators and branches.
fn unconvert(node: &mut Node) {
    match &mut node.kind {
        Kind::Admit { operand, .. } => *node = operand.take(),
        Kind::If { .. } | Kind::Match { .. } | Kind::Block { .. } => node.tails_mut().into_iter().for_each(unconvert),
        Kind::Integer { arithmetic, .. }
        | Kind::Shift { arithmetic, .. }
        | Kind::Negate { arithmetic, .. }
        | Kind::Binary { arithmetic, .. } => {
            *arithmetic = Arithmetic::Rust;
            node.children_mut().into_iter().for_each(unconvert);
        }
        _ => {}
    }
}

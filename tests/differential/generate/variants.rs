//! Which functions to compile a program to. Compiling is most of the test's cost, so each program gets few.

use crate::dice::Dice;
use crate::program::*;
use crate::source;
use dp_compiler::study::Stage;
use fastrand::Rng;

/// One function that is planned for speed, and sometimes one other. `DP_EXPANDED` asks for two expansions instead.
pub fn choose(rng: &mut Rng, program: &Program) -> Vec<Variant> {
    let shape = &program.shape;
    let is_traced = program.asks(|question| matches!(question, Question::Path(_) | Question::Picks(_)));
    let only_reads = !program.asks(|question| !matches!(question, Question::Cell(_) | Question::Row(_)));
    let is_ordered = !matches!(shape.theme, Theme::Cyclic | Theme::Slopes);
    let (spelling, stage) =
        (rng.u64(..), rng.one_of(&[None, None, Some(Stage::Memo), Some(Stage::Table), Some(Stage::Rolling)]));
    let fast = [
        (Fill::Inferred, 5, true),
        (Fill::Parallel, 2, true),
        (Fill::Batched, if shape.is_stencil() { 5 } else { 1 }, true),
        (Fill::Declared, 2, is_ordered),
        (Fill::Transposed, 2, is_ordered && !shape.skewed && shape.axes.len() > 1),
        (Fill::Squeezed, 10, shape.is_stencil() && is_traced),
    ];
    let other = [
        (Fill::Memo, 2, shape.theme != Theme::Cyclic),
        (Fill::Traced, 1, true),
        (Fill::Hashed, 1, is_ordered && (only_reads || program.asks_about_solutions())),
        (Fill::Constant, 4, is_ordered && source::can_be_constant(program, spelling)),
        (Fill::Expanded(stage), 4, true),
    ];
    if crate::setting("DP_EXPANDED", 0) > 0 {
        return [stage, None].map(|stage| Variant { fill: Fill::Expanded(stage), spelling: rng.u64(..) }).into();
    }
    let mut variants = vec![Variant { fill: weighted(rng, &fast), spelling: rng.u64(..) }];
    let second = Variant { fill: weighted(rng, &other), spelling };
    variants.extend(rng.percent(30).then_some(second));
    variants
}

/// One of the fills that apply.
fn weighted(rng: &mut Rng, fills: &[(Fill, usize, bool)]) -> Fill {
    let tickets = fills.iter().flat_map(|&(fill, weight, applies)| vec![fill; weight * usize::from(applies)]);
    rng.one_of(&tickets.collect::<Vec<_>>())
}

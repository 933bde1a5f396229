//! Random types and dimensions.

use crate::dice::Dice;
use crate::program::*;
use fastrand::Rng;

pub fn integer(rng: &mut Rng, widths: &[u32]) -> Number {
    let bits = rng.one_of(widths);
    if rng.percent(60) { Number::Signed(bits) } else { Number::Unsigned(bits) }
}

pub fn shape(rng: &mut Rng, theme: Theme) -> Shape {
    let (stencil, mixed) = (theme.is_stencil(), theme == Theme::Mixed);
    let widths: &[u32] = match theme {
        Theme::Mixed => &[8, 16, 32, 64, 128],
        Theme::Cyclic => &[32, 64],
        Theme::Stencil | Theme::Alignment => &[16, 32, 32, 32, 64, 64],
        _ => &[8, 16, 16, 32, 32, 32, 32, 64, 64, 64, 64, 128],
    };
    let mut cell = integer(rng, widths);
    let family = match rng.u32(..20) {
        _ if theme == Theme::Cyclic => Family::Infinite,
        0..7 if theme != Theme::Linear || rng.bool() => Family::Finite,
        7..14 => Family::Infinite,
        0..18 => {
            let moduli = [7_u64, 127, 32_749, 65_521, 998_244_353, 1_000_000_007, 2_147_483_647, (1 << 61) - 1];
            let fitting: Vec<u64> = moduli.into_iter().filter(|m| m.ilog2() < cell.magnitude_bits()).collect();
            Family::Modular(rng.bool().then(|| rng.one_of(&fitting)))
        }
        _ => {
            cell = Number::Float(rng.one_of(&[32, 64]));
            Family::Float
        }
    };
    let like_cell = |rng: &mut Rng, chance: u32| match family == Family::Float || rng.percent(chance) {
        true => cell,
        false => integer(rng, if stencil { &[8, 16, 32, 64] } else { widths }),
    };
    let (line, grid) = (like_cell(rng, 50), like_cell(rng, 60));
    let alike = if stencil || matches!(theme, Theme::Cyclic | Theme::Linear) || matches!(family, Family::Modular(_)) {
        100
    } else {
        60
    };
    let mut cells = vec![cell];
    cells.extend((0..rng.one_of(&[0, 0, 0, 0, 1, 1, 2])).map(|_| like_cell(rng, alike)));
    cells.truncate(if theme == Theme::Slopes { 1 } else { cells.len() });
    let (axes, jagged) = axes(rng, theme);
    let hops = match theme == Theme::Hops || rng.percent(if mixed { 35 } else { 12 * u32::from(stencil) }) {
        true => rng.one_of(&[Hops::Unsigned, Hops::Unsigned, Hops::Signed]),
        false => Hops::Never,
    };
    let always_skewed = match theme {
        Theme::Splits => !jagged,
        Theme::Machine | Theme::Sliding | Theme::Weights => true,
        _ => hops != Hops::Never,
    };
    Shape {
        theme,
        family,
        axes,
        jagged,
        band: (stencil && rng.percent(25)).then(|| [rng.i64(0..40), rng.i64(0..90)]),
        least: rng.bool() || (theme == Theme::Cyclic && cell.is_unsigned()),
        layered: !stencil && rng.percent(if mixed || theme == Theme::Linear { 30 } else { 60 }),
        skewed: always_skewed || rng.percent(40),
        hops,
        width: match theme {
            Theme::Sliding => rng.percent(35).then(|| rng.i64(2..6)),
            Theme::Weights => Some(20),
            _ => None,
        },
        cells,
        line,
        grid,
    }
}

/// The dimensions, and whether the second is jagged.
fn axes(rng: &mut Rng, theme: Theme) -> (Vec<Axis>, bool) {
    let (sized, jagged_percent): (&[usize], u32) = match theme {
        Theme::Mixed => (&[1, 1, 2, 2, 2, 3], 25),
        Theme::Stencil | Theme::Alignment => (&[2], 0),
        Theme::Steps => (&[1, 1, 1, 2, 3], 100),
        Theme::Machine => (&[1, 1, 1, 2], 0),
        Theme::Hops => (&[1, 2, 2, 2, 2, 2, 2, 2, 3], 10),
        Theme::Splits => (&[1, 1, 1, 2, 2, 2, 2], 65),
        Theme::Sliding => (&[1, 1, 1, 1, 2, 2, 2, 3], 15),
        Theme::Weights => (&[2, 2, 2, 3], 10),
        Theme::Linear | Theme::Slopes => (&[2], 0),
        Theme::Cyclic => (&[1, 2, 2, 2, 3], 15),
    };
    let sized = rng.one_of(sized);
    let jagged = sized > 1 && rng.percent(if sized == 2 { jagged_percent } else { jagged_percent.min(25) });
    let has_states = theme == Theme::Machine;
    let first = if has_states { 0 } else { rng.one_of(&[0, 0, 0, 0, 0, 0, 1, -2]) };
    let (bordered, only_rows) = (rng.percent(60), !theme.is_stencil() && rng.percent(60));
    let mut axes: Vec<Axis> = (0..sized)
        .map(|dimension| Axis {
            first,
            inclusive: rng.bool(),
            descending: rng.percent(35),
            bordered: bordered && (dimension == 0 || !only_rows),
            states: None,
        })
        .collect();
    if theme == Theme::Splits && jagged {
        let end = Axis { descending: false, bordered: false, ..axes[0] };
        axes = vec![Axis { descending: true, ..end }, end];
    }
    if has_states {
        let states = Some(rng.one_of(&[States::Flag, States::Flag, States::Flag, States::Numbered(3)]));
        axes.push(Axis { first: 0, inclusive: false, descending: rng.percent(20), bordered: false, states });
    }
    (axes, jagged)
}

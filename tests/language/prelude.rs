//! Section 11: the plain helpers.

use crate::{kind, panic_message};
use dp_runtime::ErrorKind;
use dp_runtime::prelude::*;

#[test]
fn shape_measures_any_grid() {
    let owned = vec![vec![0; 3]; 2];
    assert_eq!(
        [shape(&owned), shape(&[[0.5; 3]; 2]), shape(&[b"abc", b"def"]), shape(&[&[1, 2, 3][..]; 2])],
        [(2, 3); 4]
    );
    assert_eq!((shape(&owned[..0]), shape(&[[0; 0]; 2])), ((0, 0), (2, 0)));
}

#[test]
fn a_ragged_grid_names_its_row() {
    let ragged = [vec![1, 2], vec![3, 4], vec![5]];
    assert!(panic_message(|| shape(&ragged)).contains("row 2"));
    assert_eq!((try_shape(&ragged[..2]), kind(try_shape(&ragged))), (Ok((2, 2)), Err(ErrorKind::Ragged)));
}

#[test]
fn neighbours_lie_inside_the_grid_in_a_fixed_order() {
    assert!(around4(1, 1, 3, 3).eq([(0, 1), (2, 1), (1, 0), (1, 2)]));
    assert!(around4(0, 2, 2, 3).eq([(1, 2), (0, 1)]));
    for (i, j) in (0..3_usize).flat_map(|i| (0..4_usize).map(move |j| (i, j))) {
        let cells = (0..3).flat_map(|x| (0..4).map(move |y| (x, y)));
        assert!(around8(i, j, 3, 4).eq(cells.filter(|&(x, y)| i.abs_diff(x).max(j.abs_diff(y)) == 1)));
    }
    assert_eq!(around8(0, 0, 1, 1).count(), 0);
}

#[test]
fn bits_rise_and_submasks_fall() {
    for mask in 0..=u8::MAX {
        assert!(bits(mask).eq((0..8_usize).filter(|bit| mask >> bit & 1 == 1)));
        assert!(bits(mask.cast_signed()).eq(bits(mask)));
        assert!(submasks(mask).eq((1..=mask).rev().filter(|submask| submask & !mask == 0)));
    }
    assert!(bits(1_u128 << 127 | 1).eq([0, 127]));
    assert!(submasks(1_u128 << 127 | 1).eq([1 << 127 | 1, 1 << 127, 1]));
    assert!(bits(i128::MIN).eq([127]) && bits(-1_i64).eq(0..64));
}

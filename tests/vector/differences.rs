//! Rules that are filled by the differences between their cells, and their near misses, against plain loops.

use dp_runtime::__private::vector::{vectorised_rows, with_each_instruction_set};
use dp_runtime::prelude::*;
use dp_runtime::{Error, ErrorKind};
use fastrand::Rng;

dp! {
    fn guarded<T: PartialEq>(a: &[T], b: &[T]) -> u32 {
        state d[i in 0..=a.len()][j in 0..=b.len()]: u32;
        base d[0][_] = j;
        base d[_][0] = i;
        d[i][j] = d[i - 1][j - 1] if a[i - 1] == b[j - 1];
        d[i][j] = 1 + min(d[i - 1][j], d[i][j - 1], d[i - 1][j - 1]);
        d[a.len()][b.len()]
    }

    fn from_the_end(a: &[u32], b: &[u32]) -> u16 {
        let (m, n) = (a.len(), b.len());
        state d[i in 0..=m][j in 0..=n]: u16;
        base d[m][_] = n - j;
        base d[_][n] = m - i;
        d[i][j] = min(d[i + 1][j + 1] + u16::from(a[i] != b[j]), d[i + 1][j] + 1, d[i][j + 1] + 1);
        d[0][0]
    }

    fn with_unused_steps(a: &[u8], b: &[u8]) -> u32 {
        state d[i in 0..=a.len()][j in 0..=b.len()]: u32;
        base d[i][j] = i + j if i == 0 || j == 0;
        d[i][j] = {
            let (above, before, diagonal) = (d[i - 1][j] + 1, d[i][j - 1] + 1, d[i - 1][j - 1]);
            let gap = if above > before { before } else { above };
            if a[i - 1] == b[j - 1] { diagonal } else { min(gap, diagonal + u32::from(a[i - 1] != b[j - 1])) }
        };
        d[a.len()][b.len()]
    }

    fn common_ignoring_case(a: &[u8], b: &[u8]) -> usize {
        state len[i in 0..=a.len()][j in 0..=b.len()]: usize;
        len[i][j] = 0 if i == 0 || j == 0;
        len[i][j] = if a[i - 1].eq_ignore_ascii_case(&b[j - 1]) { len[i - 1][j - 1] + 1 } else { max(len[i - 1][j], len[i][j - 1]) };
        len[a.len()][b.len()]
    }

    /// The scores of equal letters, of unequal ones, of a step down and across, and along the two edges.
    fn corner(a: &[u8], b: &[u8], [equal, unequal, down, across, left, top]: [i64; 6]) -> i64 {
        state s[i in 0..=a.len()][j in 0..=b.len()]: i64;
        base s[0][_] = top * j;
        base s[_][0] = left * i;
        s[i][j] = max(s[i - 1][j - 1] + if a[i - 1] != b[j - 1] { unequal } else { equal }, s[i - 1][j] + down, s[i][j - 1] + across);
        s[a.len()][b.len()]
    }

    fn last_row(a: &[u8], b: &[u8], [equal, unequal, down, across, left, top]: [i64; 6]) -> Vec<i64> {
        state s[i in 0..=a.len()][j in 0..=b.len()]: i64;
        base s[0][_] = top * j;
        base s[_][0] = left * i;
        s[i][j] = max(s[i - 1][j - 1] + if a[i - 1] == b[j - 1] { equal } else { unequal }, s[i - 1][j] + down, across + s[i][j - 1]);
        (0..=b.len()).map(|j| s[a.len()][j]).collect()
    }

    fn corner_above(a: &[u8], b: &[u8], [equal, unequal, down, across, left, top]: [i64; 6], floor: i64) -> Option<i64> {
        state s[i in 0..=a.len()][j in 0..=b.len()]: i64 in floor..;
        base s[0][_] = top * j;
        base s[_][0] = left * i;
        s[i][j] = max(s[i - 1][j - 1] + if a[i - 1] == b[j - 1] { equal } else { unequal }, s[i - 1][j] + down, s[i][j - 1] + across);
        finite(s[a.len()][b.len()])
    }

    fn last_row_within(a: &[u8], b: &[u8], free_start: bool, k: usize) -> Vec<Option<u16>> {
        state d[i in 0..=a.len()][j in 0..=b.len()]: u16 in ..=k;
        base d[0][_] = if free_start { 0 } else { j };
        base d[_][0] = i;
        d[i][j] = d[i - 1][j - 1] if a[i - 1] == b[j - 1];
        d[i][j] = 1 + min(d[i - 1][j], d[i][j - 1], d[i - 1][j - 1]);
        (0..=b.len()).map(|j| finite(d[a.len()][j])).collect()
    }

    fn by_cost(a: &[u8], b: &[u8], cost: impl Fn(u8, u8) -> i32, gap: i32) -> i32 {
        let (m, n) = (a.len(), b.len());
        state d[i in 0..=m][j in 0..=n]: i32;
        base d[i][j] = gap * (m - i + n - j) if i == m || j == n;
        d[i][j] = min(d[i + 1][j + 1] + cost(a[i], b[j]), d[i + 1][j] + gap, d[i][j + 1] + gap);
        d[0][0]
    }

    try fn in_bytes(a: &[u8], b: &[u8]) -> Result<u8, Error> {
        state d[i in 0..=a.len()][j in 0..=b.len()]: u8;
        base d[0][_] = j;
        base d[_][0] = i;
        d[i][j] = min(d[i - 1][j - 1] + if a[i - 1] == b[j - 1] { 0 } else { 2 }, d[i - 1][j] + 1, d[i][j - 1] + 1);
        Ok(d[a.len()][b.len()])
    }
}

const EDITS: [i64; 6] = [0, -1, -1, -1, -1, -1];

/// The last row, where a cell below `floor` has no value.
fn by_hand<T: PartialEq>(
    a: &[T],
    b: &[T],
    [equal, unequal, down, across, left, top]: [i64; 6],
    floor: i64,
) -> Vec<Option<i64>> {
    let live = |score: Option<i64>| score.filter(|&score| score >= floor);
    let plus = |score: Option<i64>, step: i64| score.map(|score| score + step);
    let mut row: Vec<_> = (0..=b.len()).map(|j| live(Some(top * j as i64))).collect();
    for (i, x) in (1..).zip(a) {
        let mut diagonal = std::mem::replace(&mut row[0], live(Some(left * i)));
        for (j, y) in b.iter().enumerate() {
            let best = plus(diagonal, if x == y { equal } else { unequal })
                .max(plus(row[j + 1], down))
                .max(plus(row[j], across));
            diagonal = std::mem::replace(&mut row[j + 1], live(best));
        }
    }
    row
}

fn distance<T: PartialEq>(a: &[T], b: &[T]) -> i64 {
    -by_hand(a, b, EDITS, i64::MIN)[b.len()].unwrap()
}

/// Up to `longest` letters, and a copy with some edits and runs of them, or another sequence.
fn pair(rng: &mut Rng, longest: usize) -> [Vec<u8>; 2] {
    let letters = [2, 4, 26][rng.usize(..3)];
    let random = |rng: &mut Rng, len: usize| (0..len).map(|_| b'a' + rng.u8(..letters)).collect::<Vec<u8>>();
    let len = rng.usize(longest * 2 / 3..=longest);
    let (first, edits) = (random(rng, len), [3, 20, 100, len][rng.usize(..4)]);
    let mut second = first.clone();
    for _ in 0..edits {
        let [cut, added] = [(); 2].map(|()| rng.usize(..if rng.clone().u8(..40) == 0 { longest / 8 } else { 2 }));
        let at = if rng.u8(..30) == 0 { 0 } else { rng.usize(..=second.len()) };
        second.splice(at..second.len().min(at + cut), random(rng, added));
    }
    [first, second]
}

#[test]
fn each_spelling_and_kind_of_letter() {
    let mut rng = Rng::with_seed(1);
    for longest in [70, 130, 260, 330, 600].repeat(3) {
        let [a, b] = pair(&mut rng, longest);
        let [wide_a, wide_b] = [&a, &b].map(|text| {
            text.iter().map(|&letter| u32::from(letter).pow(u32::from(letter % 2) + 1)).collect::<Vec<_>>()
        });
        let (expected, common) = (distance(&a, &b), by_hand(&a, &b, [1, 0, 0, 0, 0, 0], 0)[b.len()].unwrap());
        with_each_instruction_set(|_| {
            assert_eq!(i64::from(guarded(&a, &b)), expected);
            assert_eq!(i64::from(from_the_end(&wide_a, &wide_b)), expected);
            assert_eq!(i64::from(with_unused_steps(&a, &b)), expected);
            assert_eq!(common_ignoring_case(&a.to_ascii_uppercase(), &b) as i64, common);
        });
    }
}

#[test]
fn an_equality_need_not_be_transitive() {
    struct Wild(u8);
    impl PartialEq for Wild {
        fn eq(&self, other: &Self) -> bool {
            self.0 == other.0 || self.0 == b'a' || other.0 == b'a'
        }
    }
    let [a, b] = pair(&mut Rng::with_seed(2), 400).map(|text| text.into_iter().map(Wild).collect::<Vec<_>>());
    let rows = vectorised_rows(|| assert_eq!(i64::from(guarded(&a, &b)), distance(&a, &b)));
    assert_eq!(rows, a.len());
}

#[test]
fn a_cost_of_two_letters_is_read_as_an_equality_only_if_it_is_one() {
    type Cost = fn(u8, u8) -> i32;
    let costs: [(Cost, bool); 7] = [
        (|x, y| (x != y).into(), true),
        (|x, y| (x == y).into(), true),
        (|x, y| if x % 3 == y % 5 { -2 } else { 3 }, true),
        (|x, y| if x == y && x != b'a' { 0 } else { 2 }, true),
        (|_, _| 1, true),
        (|x, y| (x != y && x != b'a' && y != b'a').into(), false),
        (|x, y| x.abs_diff(y).min(2).into(), false),
    ];
    let mut rng = Rng::with_seed(7);
    for ((cost, is_equality), gap) in costs.into_iter().flat_map(|cost| [(cost, 1), (cost, 4)]) {
        let [a, b] = [101, 170].map(|len| (0..len).map(|_| rng.u8(b'a'..=b'k')).collect::<Vec<_>>());
        let all = crate::tabulate::<i32>(102, 171, |i, j, near| match (near(-1, 0), near(0, -1), near(-1, -1)) {
            (Some(up), Some(left), Some(both)) => (gap + up.min(left)).min(both + cost(a[i - 1], b[j - 1])),
            _ => gap * (i + j) as i32,
        });
        let calls = std::cell::Cell::new(0);
        let counted = |x, y| (calls.set(calls.get() + 1), cost(x, y)).1;
        assert_eq!(by_cost(&a, &b, counted, gap), all[all.len() - 1]);
        assert_eq!(calls.get() < b.len(), is_equality);
    }
}

#[test]
fn any_scores_and_edges() {
    let mut rng = Rng::with_seed(3);
    for round in 0..150 {
        let [a, b] = pair(&mut rng, [90, 140, 300][round % 3]);
        let reach = [1, 2, 5, 100][rng.usize(..4)];
        let mut scores = [(); 6].map(|()| rng.i64(-reach..=reach));
        if round % 4 > 0 {
            [scores[2], scores[3]] = [-scores[2].abs(), -scores[3].abs()];
            [scores[4], scores[5]] = [scores[2] + rng.i64(0..=1), scores[3] + rng.i64(0..=1)];
        }
        let expected = by_hand(&a, &b, scores, i64::MIN);
        assert_eq!(last_row(&a, &b, scores).into_iter().map(Some).collect::<Vec<_>>(), expected, "{scores:?}");
        assert_eq!(Some(corner(&a, &b, scores)), expected[b.len()], "{scores:?}");
    }
}

#[test]
fn tall_blocks_of_bytes() {
    let mut rng = Rng::with_seed(6);
    for rows in [576, 577, 583, 2304, 2305, 2999] {
        let [a, b] = [rows, rng.usize(50..700)].map(|len| (0..len).map(|_| rng.u8(..4)).collect::<Vec<_>>());
        let scores = [2, -3, -5, -4, -2, -1];
        let mut row = Vec::new();
        assert_eq!(vectorised_rows(|| row.extend(last_row(&a, &b, scores).into_iter().map(Some))), rows);
        assert_eq!(row, by_hand(&a, &b, scores, i64::MIN));
    }
}

#[test]
fn a_band_is_found_by_trial() {
    let mut rng = Rng::with_seed(4);
    for scores in [EDITS, [1, 0, 0, 0, 0, 0], [2, -3, -5, -5, -5, -5], [0, -1, -1, -1, 0, 0]].repeat(2) {
        let [a, b] = pair(&mut rng, 2400);
        assert_eq!(Some(corner(&a, &b, scores)), by_hand(&a, &b, scores, i64::MIN)[b.len()], "{scores:?}");
    }
}

#[test]
fn a_bound_is_exact_on_both_sides() {
    let mut rng = Rng::with_seed(5);
    for scores in
        [EDITS, [0, -2, -1, -1, -1, -1], [-1, -4, -3, -5, -3, -5], [0, -1, -1, -1, 0, -1], [1, -1, -1, -1, -1, -1]]
            .repeat(4)
    {
        let [a, b] = pair(&mut rng, 700);
        let best = by_hand(&a, &b, scores, i64::MIN)[b.len()].unwrap();
        for floor in [best, best + 1, best / 2] {
            assert_eq!(
                corner_above(&a, &b, scores, floor),
                by_hand(&a, &b, scores, floor)[b.len()],
                "{scores:?} {floor}"
            );
        }
        let (is_free, k) = (rng.bool(), rng.usize(..300));
        let expected = by_hand(&a, &b, [0, -1, -1, -1, -1, if is_free { 0 } else { -1 }], -(k as i64));
        let row = last_row_within(&a, &b, is_free, k).into_iter().map(|cell| cell.map(|cell| -i64::from(cell)));
        assert_eq!(row.collect::<Vec<_>>(), expected);
    }
}

#[test]
fn a_cell_that_does_not_fit_is_still_a_fault() {
    assert_eq!(in_bytes(&[1; 127], &[2; 128]), Ok(255));
    assert_eq!(in_bytes(&[1; 128], &[2; 128]).unwrap_err().kind(), ErrorKind::Overflow);
}

//! Tables of truths that are filled as bits, against plain loops.

use dp_runtime::__private::vector::{vectorised_rows, with_each_instruction_set};
use dp_runtime::prelude::*;
use dp_runtime::{Error, ErrorKind};
use fastrand::Rng;

dp! {
    fn subset(a: &[usize], target: usize) -> bool {
        state can[i in 0..=a.len()][s in 0..=target]: bool;
        base can[_][0] = true;
        base can[0][_] = false;
        can[i][s] = can[i - 1][s] || (s >= a[i - 1] && can[i - 1][s - a[i - 1]]);
        can[a.len()][target]
    }

    #[dp(memory = memory)]
    fn chosen(a: &[usize], target: usize, memory: usize) -> Option<Vec<usize>> {
        state can[i in 0..=a.len()][s in 0..=target]: bool;
        base can[a.len()][s] = s == 0;
        can[i][s] = any(can[i + 1][s], if a[i] <= s { pick(i, can[i + 1][s - a[i]]) });
        can[0][target].then(|| can.picks(0, target))
    }

    fn with_repeats(a: &[usize], target: usize) -> Table<bool, 2> {
        state can[i in 0..a.len()][s in 0..=target]: bool;
        base can[_][0] = true;
        sentinel can = false;
        can[i][s] = { let coin = a[i]; can[i - 1][s] || can[i][s - coin] };
        can.table()
    }

    fn game(moves: &[usize], n: usize) -> Table<bool, 2> {
        state wins[i in 0..moves.len()][j in 0..n]: bool;
        sentinel wins = true;
        wins[i][j] = !wins[i][j + moves[i]] != (wins[i - 2][j - 1] && j != 70);
        wins.table()
    }

    fn signed_sums(a: &[i64], reach: i64) -> Table<bool, 2> {
        state can[i in 0..=a.len()][s: i64 in -reach..=reach]: bool;
        base can[0][s] = s == 0;
        sentinel can = false;
        can[i][s] = can[i - 1][s - a[i - 1]] | can[i - 1][s + a[i - 1]];
        can.table()
    }

    fn wildcard(text: &[u8], pattern: &[u8]) -> bool {
        let (m, n) = (text.len(), pattern.len());
        state fits[i in 0..=m][j in 0..=n]: bool;
        base fits[_][n] = i == m;
        fits[i][j] = fits[i][j + 1] || (i < m && fits[i + 1][j]) if pattern[j] == b'*';
        fits[i][j] = i < m && (pattern[j] == b'?' || pattern[j] == text[i]) && fits[i + 1][j + 1];
        fits[0][0]
    }

    fn wildcard_forwards(text: &[char], pattern: &[char]) -> bool {
        state fits[i in 0..=text.len()][j in 0..=pattern.len()]: bool;
        base fits[0][0] = true;
        base fits[_][0] = false;
        base fits[0][j] = fits[0][j - 1] && pattern[j - 1] == '*';
        fits[i][j] = match pattern[j - 1] {
            '*' => fits[i][j - 1] || fits[i - 1][j],
            '?' => fits[i - 1][j - 1],
            _ => pattern[j - 1].eq_ignore_ascii_case(&text[i - 1]) && fits[i - 1][j - 1],
        };
        fits[text.len()][pattern.len()]
    }

    try fn unguarded(a: &[usize], target: usize) -> Result<bool, Error> {
        state can[i in 0..=a.len()][s in 0..=target]: bool;
        base can[0][s] = s == 0;
        can[i][s] = can[i - 1][s] || can[i - 1][s - a[i - 1]];
        Ok(can[a.len()][target])
    }
}

const WIDTHS: [usize; 8] = [47, 48, 62, 63, 64, 127, 128, 333];

fn items(rng: &mut Rng, width: usize) -> Vec<usize> {
    (0..rng.usize(9..14))
        .map(|_| [1, 63, 64, 65, rng.usize(2..9), rng.usize(1..2 * width)][rng.usize(..9).min(5)])
        .collect()
}

fn some_subset(a: &[usize], target: usize) -> bool {
    target == 0
        || a.split_first().is_some_and(|(&first, rest)| {
            some_subset(rest, target) || (first <= target && some_subset(rest, target - first))
        })
}

fn grid(table: &Table<bool, 2>, width: usize) -> Vec<Vec<bool>> {
    table.iter().map(|(_, &cell)| cell).collect::<Vec<_>>().chunks(width).map(<[bool]>::to_vec).collect()
}

#[test]
fn subsets_and_their_items() {
    let mut rng = Rng::with_seed(1);
    for target in WIDTHS.repeat(6) {
        let a = items(&mut rng, target);
        let expected = some_subset(&a, target);
        with_each_instruction_set(|_| assert_eq!(subset(&a, target), expected));
        let total = chosen(&a, target, 1 << 20).map(|items| items.iter().map(|&item| a[item]).sum());
        assert_eq!(total, expected.then_some(target));
    }
    assert_eq!(vectorised_rows(|| assert!(!subset(&[2; 40], 75))), 40);
}

#[test]
fn a_path_goes_through_blocks_that_are_filled_again() {
    let a: Vec<usize> = (0..400).map(|item| 3 + item % 17).collect();
    let items = chosen(&a, 4001, 600_000).unwrap();
    assert_eq!(items.iter().map(|&item| a[item]).sum::<usize>(), 4001);
    assert_eq!(items, chosen(&a, 4001, 1 << 30).unwrap());
}

#[test]
fn a_row_may_read_itself_at_any_distance() {
    let mut rng = Rng::with_seed(2);
    for n in WIDTHS.repeat(3) {
        let a = items(&mut rng, n);
        let (mut can, mut wins) = (vec![vec![false; n + 1]; a.len()], vec![vec![false; n]; a.len()]);
        for (i, &item) in a.iter().enumerate() {
            for s in 0..=n {
                can[i][s] = s == 0 || (i > 0 && can[i - 1][s]) || (s >= item && can[i][s - item]);
            }
            for j in (0..n).rev() {
                wins[i][j] =
                    (j + item < n && !wins[i][j + item]) != ((i < 2 || j < 1 || wins[i - 2][j - 1]) && j != 70);
            }
        }
        assert_eq!(grid(&with_repeats(&a, n), n + 1), can);
        assert_eq!(grid(&game(&a, n), n), wins);
    }
}

#[test]
fn reads_may_lie_on_both_sides() {
    let mut rng = Rng::with_seed(3);
    for reach in [24, 31, 32, 100] {
        let a: Vec<i64> = (0..10).map(|_| rng.i64(-reach..=reach)).collect();
        let (table, mut sums) = (signed_sums(&a, reach), vec![0]);
        for (i, item) in (1..).zip(&a) {
            sums = sums.iter().flat_map(|sum| [sum - item, sum + item]).filter(|sum| sum.abs() <= reach).collect();
            assert!((-reach..=reach).all(|s| table[[i, s]] == sums.contains(&s)));
        }
    }
}

#[test]
fn conditions_become_masks() {
    let mut rng = Rng::with_seed(4);
    let mut outcomes = [0; 2];
    for len in WIDTHS.repeat(6) {
        let text: Vec<u8> = (0..len).map(|_| b"abc"[rng.usize(..3)]).collect();
        let mut pattern: Vec<u8> = text.iter().map(|&letter| *b"*?".get(rng.usize(..12)).unwrap_or(&letter)).collect();
        pattern[rng.usize(..len)] = b'a';
        let mut ends = vec![0];
        for &symbol in &pattern {
            ends = match symbol {
                b'*' => ends.first().map_or(Vec::new(), |&first| (first..=len).collect()),
                _ => ends
                    .iter()
                    .filter(|&&end| end < len && [b'?', text[end]].contains(&symbol))
                    .map(|end| end + 1)
                    .collect(),
            };
        }
        let (expected, [chars, symbols]) = (
            ends.contains(&len),
            [&text, &pattern].map(|it| it.iter().map(|&byte| char::from(byte)).collect::<Vec<_>>()),
        );
        outcomes[usize::from(expected)] += 1;
        let rows = vectorised_rows(|| {
            assert_eq!([wildcard(&text, &pattern), wildcard_forwards(&chars, &symbols)], [expected; 2])
        });
        assert!(len < 48 || rows == 2 * len, "{rows} of {len} rows");
    }
    assert!(outcomes.iter().all(|&count| count > 5));
}

#[test]
fn a_read_out_of_range_is_still_a_fault() {
    assert_eq!(unguarded(&[7; 20], 139).unwrap_err().kind(), ErrorKind::OutOfRange);
    assert_eq!(unguarded(&[7; 20], 140), Ok(true));
}

#[expect(dead_code, reason = "`main` is not called")]
#[path = "../../examples/digit.rs"]
mod example;

use crate::random;
use example::without_equal_neighbours;

#[test]
fn published_answer() {
    assert_eq!(without_equal_neighbours(321) - without_equal_neighbours(122), 171);
}

#[test]
fn counts_every_number() {
    let qualifies = |number: &u64| number.to_string().as_bytes().windows(2).all(|pair| pair[0] != pair[1]);
    let qualifying: Vec<u64> = (0..120_000).filter(qualifies).collect();
    for limit in (0..=120).chain(random::cases().map(|mut rng| rng.u64(0..120_000))) {
        let expected = qualifying.partition_point(|&number| number <= limit);
        assert_eq!(without_equal_neighbours(limit), expected as u64, "{limit}");
    }
}

#[test]
fn each_digit_has_nine_choices() {
    assert_eq!(without_equal_neighbours(10_u64.pow(18)), (0..=18).map(|len| 9_u64.pow(len)).sum::<u64>());
}

#[expect(dead_code, reason = "`main` is not called")]
#[path = "../../examples/linear.rs"]
mod example;

use crate::exhaustive::{compositions, subsets};
use crate::random;
use example::{climbing_stairs, house_robber, maximum_subarray};

#[test]
fn published_answers() {
    assert_eq!([2, 3, 45].map(climbing_stairs), [2, 3, 1_836_311_903]);
    assert_eq!(house_robber(&[1, 2, 3, 1]), 4);
    assert_eq!(house_robber(&[2, 7, 9, 3, 1]), 12);
    assert_eq!(maximum_subarray(&[-2, 1, -3, 4, -1, 2, 1, -5, 4]), Some(6));
    assert_eq!(maximum_subarray(&[5, 4, -1, 7, 8]), Some(23));
}

#[test]
fn climbing_stairs_counts_every_climb() {
    for n in 0..=12 {
        let climbs = compositions(n).filter(|steps| steps.iter().all(|&step| step <= 2)).count();
        assert_eq!(climbing_stairs(n), climbs as u64, "{n}");
    }
}

#[test]
fn house_robber_is_the_best_of_all_subsets() {
    for mut rng in random::cases() {
        let cash = random::list(&mut rng, 0..=9, |rng| rng.u32(..));
        let apart = subsets(cash.len()).filter(|houses| houses.is_sorted_by(|a, b| a + 1 < *b));
        let best = apart.map(|houses| houses.iter().map(|&house| u64::from(cash[house])).sum()).max();
        assert_eq!(Some(house_robber(&cash)), best, "{cash:?}");
    }
}

#[test]
fn maximum_subarray_is_the_best_of_all_runs() {
    for mut rng in random::cases() {
        let a = random::list(&mut rng, 0..=12, |rng| rng.i32(..));
        let runs = (1..=a.len()).flat_map(|len| a.windows(len));
        assert_eq!(maximum_subarray(&a), runs.map(|run| run.iter().copied().map(i64::from).sum()).max(), "{a:?}");
    }
}

#[expect(dead_code, reason = "`main` is not called")]
#[path = "../../examples/knapsack.rs"]
mod example;

use crate::allocation::peak_bytes;
use crate::exhaustive::{compositions, subsequences, subsets};
use crate::{data, random};
use example::{Tire, fewest_coins, knapsack, knapsack_items, race_time, target_sum, ways_to_make_change};

struct Instance {
    weight: Vec<usize>,
    value: Vec<u64>,
    capacity: usize,
}

impl Instance {
    fn read(file: &str) -> Self {
        let numbers: Vec<usize> = data::numbers(&data::text(&format!("pisinger/{file}")));
        let (value, weight) = numbers[2..].chunks(2).take(numbers[0]).map(|item| (item[0] as u64, item[1])).unzip();
        Self { weight, value, capacity: numbers[1] }
    }

    /// The value of `items`, if they fit.
    fn worth(&self, items: &[usize]) -> Option<u64> {
        let load: usize = items.iter().map(|&item| self.weight[item]).sum();
        (load <= self.capacity).then(|| items.iter().map(|&item| self.value[item]).sum())
    }

    fn best(&self) -> u64 {
        knapsack(&self.weight, &self.value, self.capacity)
    }

    fn worth_of_recovered_items(&self) -> Option<u64> {
        let items = knapsack_items(&self.weight, &self.value, self.capacity);
        assert!(items.is_sorted_by(|a, b| a > b), "an item is taken twice or out of order: {items:?}");
        self.worth(&items)
    }
}

fn tires(pairs: &[(u64, u64)]) -> Vec<Tire> {
    pairs.iter().map(|&(first_lap, wear)| Tire { first_lap, wear }).collect()
}

#[test]
fn published_answers() {
    assert_eq!(knapsack(&[5, 4, 6, 4], &[10, 40, 30, 50], 10), 90);
    assert_eq!(knapsack_items(&[5, 4, 6, 4], &[10, 40, 30, 50], 10), [3, 1]);
    assert_eq!(target_sum(&[1, 1, 1, 1, 1], 3), 5);
    assert_eq!(fewest_coins(&[1, 2, 5], 11), Some(3));
    assert_eq!(fewest_coins(&[2], 3), None);
    assert_eq!(ways_to_make_change(&[1, 2, 5], 5), 4);
    assert_eq!(ways_to_make_change(&[1, 2, 5, 10, 20, 50, 100, 200], 200), 73_682);
    assert_eq!(race_time(&tires(&[(2, 3), (3, 4)]), 5, 4), Some(21));
    assert_eq!(race_time(&tires(&[(1, 10), (2, 2), (3, 4)]), 6, 5), Some(25));
}

#[test]
fn knapsack_and_its_items_are_the_best_of_all_subsets() {
    for mut rng in random::cases() {
        let (weight, value) =
            random::list(&mut rng, 0..=9, |rng| (rng.usize(0..15), rng.u64(0..30))).into_iter().unzip();
        let instance = Instance { weight, value, capacity: rng.usize(0..40) };
        let best = subsets(instance.weight.len()).filter_map(|items| instance.worth(&items)).max();
        assert_eq!(Some(instance.best()), best, "{:?}", instance.weight);
        assert_eq!(instance.worth_of_recovered_items(), best, "{:?}", instance.weight);
    }
}

#[test]
fn target_sum_counts_every_choice_of_signs() {
    for mut rng in random::cases() {
        let (a, target) = (random::list(&mut rng, 0..=9, |rng| rng.u32(0..5)), rng.i64(-6..=6));
        let total = |numbers: &[u32]| i64::from(numbers.iter().sum::<u32>());
        let ways = subsequences(&a).filter(|negated| total(&a) - 2 * total(negated) == target).count();
        assert_eq!(target_sum(&a, target), ways as u64, "{a:?} to {target}");
    }
}

/// The number of coins in each handful that makes `amount`.
fn handfuls(coins: &[usize], amount: usize) -> Vec<u32> {
    let add_coin = |handfuls: Vec<(usize, u32)>, &coin: &usize| {
        let extend = |(sum, count): (usize, u32)| (sum..=amount).step_by(coin).zip(count..);
        handfuls.into_iter().flat_map(extend).collect()
    };
    let within_amount = coins.iter().fold(vec![(0, 0)], add_coin);
    within_amount.into_iter().filter(|&(sum, _)| sum == amount).map(|(_, count)| count).collect()
}

#[test]
fn coin_change_agrees_with_every_handful() {
    for mut rng in random::cases() {
        let (coins, amount) = (random::list(&mut rng, 0..=4, |rng| rng.usize(1..12)), rng.usize(0..30));
        let handfuls = handfuls(&coins, amount);
        assert_eq!(fewest_coins(&coins, amount), handfuls.iter().copied().min(), "{amount} from {coins:?}");
        assert_eq!(ways_to_make_change(&coins, amount), handfuls.len() as u64, "{amount} from {coins:?}");
    }
}

#[test]
fn race_time_is_the_best_of_all_pit_stops() {
    for mut rng in random::cases() {
        let tires = random::list(&mut rng, 1..=3, |rng| Tire { first_lap: rng.u64(1..6), wear: rng.u64(2..5) });
        let (change, laps) = (rng.u64(0..40), rng.usize(0..=9));
        let on = |tire: &Tire, laps: usize| (0..laps as u32).map(|k| tire.first_lap * tire.wear.pow(k)).sum::<u64>();
        let time = |stints: Vec<usize>| {
            let driving: u64 = stints.iter().filter_map(|&laps| tires.iter().map(|tire| on(tire, laps)).min()).sum();
            driving + change * stints.len().saturating_sub(1) as u64
        };
        assert_eq!(race_time(&tires, change, laps), compositions(laps).map(time).min(), "{tires:?} {change} {laps}");
    }
}

#[test]
fn tires_that_wear_out_at_once_do_not_overflow() {
    let fresh_tire_every_lap = 1000 * 100_000 + 999 * 100_000;
    assert_eq!(race_time(&tires(&[(100_000, 100_000)]), 100_000, 1000), Some(fresh_tire_every_lap));
}

#[test]
#[ignore = "reads ../shared/data"]
fn pisinger_instances_in_memory_that_follows_the_capacity() {
    let answers = data::answers("pisinger");
    assert_eq!(answers.len(), 9);
    for (file, answer) in answers {
        let instance = Instance::read(&file);
        let (best, bytes) = peak_bytes(|| instance.best());
        assert_eq!(best, answer, "{file}");
        assert!(bytes <= 8 * instance.capacity * size_of::<u64>(), "{file}: {bytes} bytes");
    }
}

#[test]
#[ignore = "reads ../shared/data"]
fn items_of_the_pisinger_instances_without_the_whole_table() {
    for (file, answer) in data::answers("pisinger") {
        let (worth, bytes) = peak_bytes(|| Instance::read(&file).worth_of_recovered_items());
        assert_eq!(worth, Some(answer), "{file}");
        assert!(bytes <= 256 << 20, "{file}: {bytes} bytes");
    }
}

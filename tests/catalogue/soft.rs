#[expect(dead_code, reason = "`main` is not called")]
#[path = "../../examples/soft.rs"]
mod example;

use crate::random;
use example::{Hmm, ctc, hidden_states, pair_chances, patient, sampled_tokens, soft_dtw};

#[track_caller]
fn assert_close(ours: f64, expected: f64) {
    assert!(ours == expected || (ours - expected).abs() < 1e-10, "{ours} is not {expected}");
}

/// The total weight of the `accepted` sequences of `n` symbols below `k`, and each symbol's share at each place.
fn shares(n: usize, k: usize, log_weight: impl Fn(&[usize]) -> Option<f64>) -> (f64, Vec<f64>) {
    let (mut total, mut shares) = (0.0, vec![0.0; n * k]);
    for number in 0..k.pow(n as u32) {
        let sequence: Vec<usize> = (0..n).map(|place| number / k.pow(place as u32) % k).collect();
        let weight = log_weight(&sequence).map_or(0.0, f64::exp);
        total += weight;
        sequence.iter().enumerate().for_each(|(place, symbol)| shares[place * k + symbol] += weight);
    }
    (total.ln(), shares.iter().map(|share| if total > 0.0 { share / total } else { 0.0 }).collect())
}

#[test]
fn the_published_best_path() {
    let (total, states) = hidden_states(&patient(), &[0, 1, 2], 0.0);
    assert_close(total.exp(), 0.01512);
    assert_eq!(states, [[1.0, 0.0], [1.0, 0.0], [0.0, 1.0]]);
}

#[test]
fn posteriors_agree_with_every_path() {
    for mut rng in random::cases().take(60) {
        let [start, enter, emit] = [1, 3, 3].map(|rows| random::matrix(&mut rng, rows, 3, |rng| rng.f64().ln()));
        let (hmm, seen) =
            (Hmm { start: start.concat(), enter, emit }, random::list(&mut rng, 0..=5, |rng| rng.usize(..3)));
        let (total, posteriors) = shares(seen.len(), 3, |path| {
            let step = |t: usize| if t == 0 { hmm.start[path[0]] } else { hmm.enter[path[t]][path[t - 1]] };
            Some((0..path.len()).map(|t| step(t) + hmm.emit[path[t]][seen[t]]).sum())
        });
        let ours = hidden_states(&hmm, &seen, 1.0);
        assert_close(ours.0, total);
        ours.1.concat().into_iter().zip(posteriors).for_each(|(ours, expected)| assert_close(ours, expected));
    }
}

#[test]
fn ctc_agrees_with_every_labelling_of_the_frames() {
    for mut rng in random::cases().take(60) {
        let (n, target) = (rng.usize(..=5), random::list(&mut rng, 0..=3, |rng| rng.usize(1..3)));
        let log_p = random::matrix(&mut rng, n, 3, |rng| rng.f64().ln());
        let (total, uses) = shares(n, 3, |frames| {
            let collapsed = frames.chunk_by(usize::eq).map(|run| &run[0]).filter(|&&symbol| symbol != 0);
            collapsed.eq(&target).then(|| (0..n).map(|t| log_p[t][frames[t]]).sum())
        });
        let (loss, gradient) = ctc(&log_p, &target);
        assert_close(loss, -total);
        gradient.concat().into_iter().zip(uses).for_each(|(ours, expected)| assert_close(ours, -expected));
    }
}

#[test]
fn soft_dtw_agrees_with_every_warping() {
    fn costs(a: &[f64], b: &[f64]) -> Vec<f64> {
        let ([x, later_a @ ..], [y, later_b @ ..]) = (a, b) else { return vec![0.0; usize::from(a == b)] };
        let rest = [costs(later_a, b), costs(a, later_b), costs(later_a, later_b)];
        rest.concat().iter().map(|cost| cost + (x - y).powi(2)).collect()
    }
    for mut rng in random::cases().take(60) {
        let [a, b] = [(); 2].map(|()| random::list(&mut rng, 0..=5, |rng| rng.f64()));
        let costs = costs(&a, &b);
        assert_close(soft_dtw(&a, &b, 0.5), -0.5 * costs.iter().map(|cost| (-2.0 * cost).exp()).sum::<f64>().ln());
        assert_close(soft_dtw(&a, &b, 0.0), costs.into_iter().fold(f64::INFINITY, f64::min));
    }
}

#[test]
fn pair_chances_agree_with_every_folding() {
    for mut rng in random::cases().take(20) {
        let rna = random::word(&mut rng, 8..=12, b"GC");
        let mut foldings: Vec<Vec<(usize, usize)>> = vec![Vec::new()];
        for (i, k) in (0..rna.len()).flat_map(|i| (i + 4..rna.len()).map(move |k| (i, k))) {
            let fits = |pairs: &&Vec<_>| rna[i] != rna[k] && pairs.iter().all(|&(p, q)| q < i || (p < i && k < q));
            let more: Vec<_> = foldings.iter().filter(fits).map(|pairs| [pairs, &[(i, k)][..]].concat()).collect();
            foldings.extend(more);
        }
        let weight = |wanted: Option<(usize, usize)>| -> f64 {
            let having = foldings.iter().filter(|pairs| wanted.is_none_or(|pair| pairs.contains(&pair)));
            having.map(|pairs| (pairs.len() as f64 / 0.6).exp()).sum()
        };
        for (i, row) in pair_chances(&rna, 0.6).iter().enumerate() {
            row.iter().enumerate().for_each(|(k, &chance)| assert_close(chance, weight(Some((i, k))) / weight(None)));
        }
    }
}

#[test]
fn tokens_are_drawn_by_their_chances() {
    let log_p = [("a", 0.5_f64.ln()), ("aa", 0.75_f64.ln())];
    let draws = (0..100).filter_map(|percent| sampled_tokens("aa", &log_p, || (f64::from(percent) + 0.5) / 100.0));
    assert_eq!(draws.filter(|tokens| *tokens == ["a", "a"]).count(), 25);
    assert_eq!(sampled_tokens("ab", &log_p, || 0.0), None);
}

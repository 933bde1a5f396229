//! Sums over all solutions: a soft table gives a likelihood, and its marginals give posteriors and gradients.

use dp_runtime::prelude::*;

/// A hidden Markov model, in logarithms.
pub struct Hmm {
    pub start: Vec<f64>,
    /// By the next state, then the present one.
    pub enter: Vec<Vec<f64>>,
    /// By state, then symbol.
    pub emit: Vec<Vec<f64>>,
}

dp! {
    /// At temperature 1, the log-likelihood of `seen` and the chance of each state at each time. At 0, the log-chance of
    /// the best path, and a 1 for each state on it. `alpha[t][s]` covers the paths that are in `s` at time `t`.
    pub fn hidden_states(hmm: &Hmm, seen: &[usize], temperature: f64) -> (f64, Vec<Vec<f64>>) {
        let (n, k) = (seen.len(), hmm.start.len());
        state alpha[t in 0..n][s in 0..k]: f64 soft temperature;
        base alpha[0][s] = pick((t, s), hmm.start[s] + hmm.emit[s][seen[0]]);
        alpha[t][s] = pick((t, s), hmm.emit[s][seen[t]]) + max(for r in 0..k { alpha[t - 1][r] + hmm.enter[s][r] });
        state total: f64 soft temperature;
        base total = 0.0 if n == 0;
        total = max(for s in 0..k { alpha[n - 1][s] });
        let mut posterior = vec![vec![0.0; k]; n];
        total.marginals(|&(t, s), p| posterior[t][s] += p);
        (total, posterior)
    }

    /// The CTC loss of `target`, and its gradient by each frame's `log_p`. Symbol 0 is the blank, which stands at the even
    /// places of the padded target. `alpha[t][s]` covers the first `t` frames, if they end at place `s`.
    pub fn ctc(log_p: &[Vec<f64>], target: &[usize]) -> (f64, Vec<Vec<f64>>) {
        let (n, last) = (log_p.len(), 2 * target.len());
        let symbol = |s: usize| if s % 2 == 1 { target[s / 2] } else { 0 };
        state alpha[t in 0..=n][s in 0..=last]: f64 soft 1.0;
        sentinel alpha = -INF;
        base alpha[0][s] = if s == 0 { 0.0 } else { -INF };
        alpha[t][s] = pick((t - 1, symbol(s)), log_p[t - 1][symbol(s)])
            + max(alpha[t - 1][s], alpha[t - 1][s - 1], if s >= 2 && symbol(s) != symbol(s - 2) { alpha[t - 1][s - 2] });
        state total: f64 soft 1.0;
        total = max(alpha[n][last], alpha[n][last - 1]);
        let mut gradient: Vec<_> = log_p.iter().map(|frame| vec![0.0; frame.len()]).collect();
        total.marginals(|&(t, symbol), p| gradient[t][symbol] -= p);
        (-total, gradient)
    }

    /// Soft dynamic time warping: `cost[i][j]` aligns the first `i` points of `a` with the first `j` of `b`.
    #[dp(require(rolling, simd))]
    pub fn soft_dtw(a: &[f64], b: &[f64], gamma: f64) -> f64 {
        state cost[i in 1..=a.len()][j in 1..=b.len()]: f64 soft gamma;
        sentinel cost[0][0] = 0.0;
        sentinel cost = INF;
        cost[i][j] = (a[i - 1] - b[j - 1]).powi(2) + min(cost[i - 1][j], cost[i][j - 1], cost[i - 1][j - 1]);
        cost[a.len()][b.len()]
    }

    /// The chance that two bases of an RNA pair up, if each pair lowers the energy by 1 and encloses at least three bases.
    /// `free[i][j]` is the free energy of `rna[i..j]`, whose first base is alone or pairs with base `k`.
    pub fn pair_chances(rna: &[u8], kt: f64) -> Vec<Vec<f64>> {
        let n = rna.len();
        let pairs = |i: usize, k: usize| matches!(&[rna[i], rna[k]], b"AU" | b"UA" | b"CG" | b"GC" | b"GU" | b"UG");
        state free[i in 0..=n][j in i..=n]: f64 soft kt;
        base free[i][i] = 0.0;
        free[i][j] = min(
            free[i + 1][j],
            for k in i + 4..j { if pairs(i, k) { pick((i, k), free[i + 1][k] - 1.0) + free[k + 1][j] } },
        );
        let mut chances = vec![vec![0.0; n]; n];
        free.marginals(0, n, |&(i, k), p| chances[i][k] += p);
        chances
    }

    /// A random tokenising, drawn by the product of its tokens' chances. `score[i]` covers `text[i..]`.
    pub fn sampled_tokens<'v>(text: &str, log_p: &[(&'v str, f64)], mut random: impl FnMut() -> f64) -> Option<Vec<&'v str>> {
        state score[i in 0..=text.len()]: f64 soft 1.0;
        base score[text.len()] = 0.0;
        score[i] = max(for &(token, log_p) in log_p {
            if text.as_bytes()[i..].starts_with(token.as_bytes()) { pick(token, log_p + score[i + token.len()]) }
        });
        Some(score.sample(0, &mut random)?.picks)
    }
}

/// Healthy or with a fever; feeling normal, cold or dizzy.
pub fn patient() -> Hmm {
    let logarithms = |chances: &[f64]| chances.iter().map(|chance| chance.ln()).collect::<Vec<_>>();
    Hmm {
        start: logarithms(&[0.6, 0.4]),
        enter: vec![logarithms(&[0.7, 0.4]), logarithms(&[0.3, 0.6])],
        emit: vec![logarithms(&[0.5, 0.4, 0.1]), logarithms(&[0.1, 0.3, 0.6])],
    }
}

fn main() {
    for (temperature, what) in [(1.0, "Likelihood and posteriors"), (0.0, "Best path")] {
        let (total, states) = hidden_states(&patient(), &[0, 1, 2], temperature);
        println!("{what}: {:.5}, {states:.3?}", total.exp());
    }
    println!("CTC: {:.3?}", ctc(&vec![vec![0.5_f64.ln(); 2]; 3], &[1]));
    println!("Soft-DTW: {:.3}", soft_dtw(&[1.0, 2.0, 3.0], &[1.0, 2.0, 2.0, 3.0], 1.0));
    println!("The ends of GGGAAACCC pair up: {:.3}", pair_chances(b"GGGAAACCC", 0.6)[0][8]);
    println!("Tokens: {:?}", sampled_tokens("unable", &[("un", -1.0), ("able", -1.0), ("unable", -2.5)], || 0.3));
}

//! Fits a linear ranking by maximising the softmax probability of the evidence among the candidates.

/// Pulls weights towards 0.
const RIDGE: f64 = 0.5;
const MOST_STEPS: usize = 40;
const LARGEST_STEP: f64 = 1.0;
const SETTLED: f64 = 0.005;

/// One question.
pub struct Case {
    pub candidates: Vec<Candidate>,
    /// How many pieces of evidence it has, whether they are among the candidates or not.
    pub evidence: usize,
    pub weight: f64,
}

pub struct Candidate {
    pub values: Vec<f64>,
    /// The part of its rank that is not fitted.
    pub fixed: f64,
    /// Which piece of the evidence it is.
    pub evidence: Option<usize>,
}

impl Case {
    fn ranks(&self, weights: &[f64]) -> Vec<f64> {
        self.candidates
            .iter()
            .map(|candidate| candidate.fixed + dot(&candidate.values, weights))
            .collect()
    }

    /// The share of its evidence among the first ten.
    pub fn recall(&self, weights: &[f64]) -> f64 {
        let mut ranked: Vec<(f64, &Candidate)> = self
            .ranks(weights)
            .into_iter()
            .zip(&self.candidates)
            .collect();
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        let is_found = |piece: &usize| {
            ranked
                .iter()
                .take(10)
                .any(|found| found.1.evidence == Some(*piece))
        };
        (0..self.evidence).filter(is_found).count() as f64 / self.evidence as f64
    }

    fn add_slopes(&self, weights: &[f64], gradient: &mut [f64], curvature: &mut [Vec<f64>]) {
        let ranks = self.ranks(weights);
        let top = ranks.iter().copied().fold(f64::MIN, f64::max);
        let odds: Vec<f64> = ranks.iter().map(|rank| (rank - top).exp()).collect();
        let mut of_piece = vec![0.0; self.evidence];
        let mut mean = vec![0.0; weights.len()];
        let total: f64 = odds.iter().sum();
        for (candidate, odds) in self.candidates.iter().zip(&odds) {
            candidate
                .evidence
                .into_iter()
                .for_each(|piece| of_piece[piece] += odds);
            add(&mut mean, &candidate.values, odds / total);
        }
        let each = self.weight / self.evidence as f64;
        let mass = each * of_piece.iter().filter(|odds| **odds > 0.0).count() as f64;
        for (candidate, odds) in self.candidates.iter().zip(&odds) {
            let wanted = candidate
                .evidence
                .map_or(0.0, |piece| each * odds / of_piece[piece]);
            let given = mass * odds / total;
            add(gradient, &candidate.values, given - wanted);
            if given > 1e-4 {
                let centred: Vec<f64> = candidate
                    .values
                    .iter()
                    .zip(&mean)
                    .map(|(value, mean)| value - mean)
                    .collect();
                curvature
                    .iter_mut()
                    .zip(&centred)
                    .for_each(|(row, value)| add(row, &centred, given * value));
            }
        }
    }
}

/// Newton's method from `weights`, each of which keeps its sign.
pub fn fit(cases: &[&Case], is_positive: &[bool], mut weights: Vec<f64>) -> Vec<f64> {
    let count = weights.len();
    for _ in 0..MOST_STEPS {
        let mut gradient: Vec<f64> = weights.iter().map(|weight| RIDGE * weight).collect();
        let mut curvature = vec![vec![0.0; count]; count];
        curvature
            .iter_mut()
            .enumerate()
            .for_each(|(n, row)| row[n] = RIDGE);
        cases
            .iter()
            .for_each(|case| case.add_slopes(&weights, &mut gradient, &mut curvature));
        let mut step = vec![0.0; count];
        for n in (0..count).cycle().take(500 * count) {
            let free = step[n] - (gradient[n] + dot(&curvature[n], &step)) / curvature[n][n];
            step[n] = if is_positive[n] {
                free.max(-weights[n])
            } else {
                free.min(-weights[n])
            };
        }
        let largest = step
            .iter()
            .fold(0.0, |largest: f64, step| largest.max(step.abs()));
        add(&mut weights, &step, (LARGEST_STEP / largest).min(1.0));
        if largest < SETTLED {
            break;
        }
    }
    weights
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn add(sum: &mut [f64], values: &[f64], factor: f64) {
    sum.iter_mut()
        .zip(values)
        .for_each(|(sum, value)| *sum += factor * value);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_odds_are_recovered_unless_the_sign_forbids_it() {
        let case = |winner: usize, weight: f64| {
            let candidate = |n: usize| Candidate {
                values: vec![n as f64],
                fixed: 0.0,
                evidence: (n == winner).then_some(0),
            };
            Case {
                candidates: vec![candidate(0), candidate(1)],
                evidence: 1,
                weight,
            }
        };
        let cases = [&case(1, 3_000.0), &case(0, 1_000.0)];
        assert!((fit(&cases, &[true], vec![0.0])[0] - 3_f64.ln()).abs() < 0.01);
        assert_eq!(fit(&cases, &[false], vec![0.0]), [0.0]);
    }
}

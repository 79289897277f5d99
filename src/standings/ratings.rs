//! A joint Bradley-Terry fit on the Elo scale, with 95% intervals.
//!
//! Strengths are log-odds. A wide normal prior keeps them finite for a perfect score and for groups
//! that never met. Newton's method finds the most likely strengths, and the curvature at that point
//! gives the intervals.

const ELO_PER_LOG_ODDS: f64 = 400.0 / std::f64::consts::LN_10;
const PRIOR_ELO: f64 = 800.0;
pub const Z_95: f64 = 1.96;
/// The first steps use only the matrix's diagonal. That is far cheaper, and gets a round robin
/// close.
const ROUGH_STEPS: u32 = 16;

/// The points that two entrants scored against each other. A draw is half a point to each.
pub struct Encounter {
    pub pair: [usize; 2],
    pub points: [f64; 2],
}

#[derive(Clone, Copy, Debug)]
pub struct Rating {
    /// The distance above the mean of the rated entrants.
    pub elo: f64,
    /// Half the width of the interval.
    pub margin: f64,
}

/// Rates each entrant. An entrant that is in no encounter gets `None`.
pub fn fit(entrants: usize, encounters: &[Encounter]) -> Vec<Option<Rating>> {
    let mut is_rated = vec![false; entrants];
    for entrant in encounters.iter().flat_map(|encounter| encounter.pair) {
        is_rated[entrant] = true;
    }
    let rated: Vec<_> = (0..entrants).filter(|&entrant| is_rated[entrant]).collect();
    let slots: Vec<_> =
        (0..entrants).map(|entrant| rated.partition_point(|&other| other < entrant)).collect();
    let precision = (ELO_PER_LOG_ODDS / PRIOR_ELO).powi(2);

    let mut points_won = vec![0.0; rated.len()];
    let mut games_between: Vec<_> = (0..rated.len()).map(|earlier| vec![0.0; earlier]).collect();
    for Encounter { pair, points } in encounters {
        let [one, other] = pair.map(|entrant| slots[entrant]);
        points_won[one] += points[0];
        points_won[other] += points[1];
        games_between[one.max(other)][one.min(other)] += points[0] + points[1];
    }

    let mut strengths = vec![0.0; rated.len()];
    let mut steps = 0;
    let curvature = loop {
        let mut slope: Vec<_> = points_won
            .iter()
            .zip(&strengths)
            .map(|(won, strength)| won - precision * strength)
            .collect();
        let mut curvature = Symmetric::diagonal(rated.len(), precision);
        let odds: Vec<_> = strengths.iter().copied().map(f64::exp).collect();
        for (one, met) in games_between.iter().enumerate() {
            for (other, &games) in met.iter().enumerate().filter(|(_, games)| **games > 0.0) {
                let expected = odds[one] / (odds[one] + odds[other]);
                slope[one] -= games * expected;
                slope[other] -= games * (1.0 - expected);
                curvature.link(one, other, games * expected * (1.0 - expected));
            }
        }
        steps += 1;
        if steps <= ROUGH_STEPS {
            let rough = |(row, slope): (&Vec<f64>, f64)| 0.8 * slope / row[row.len() - 1];
            take_step(&mut strengths, curvature.0.iter().zip(slope).map(rough).collect());
            continue;
        }
        let curvature = curvature.factor();
        if take_step(&mut strengths, curvature.solve(slope)) < 1e-6 || steps == 200 {
            break curvature;
        }
    };

    // Games fix only the differences between ratings. The variance of their mean comes from the
    // prior alone, and is subtracted below.
    let variance_of_mean = 1.0 / (precision * rated.len() as f64);
    let mut ratings = vec![None; entrants];
    for (slot, &entrant) in rated.iter().enumerate() {
        let spread = (curvature.inverse_diagonal(slot) - variance_of_mean).max(0.0).sqrt();
        ratings[entrant] = Some(Rating {
            elo: strengths[slot] * ELO_PER_LOG_ODDS,
            margin: Z_95 * spread * ELO_PER_LOG_ODDS,
        });
    }
    ratings
}

/// Applies a step, shortened so that it cannot overshoot far. Returns its largest part before that.
fn take_step(strengths: &mut [f64], step: Vec<f64>) -> f64 {
    let longest = step.iter().fold(0.0, |longest: f64, part| longest.max(part.abs()));
    let damping = 1.0 / (longest / 2.0).max(1.0);
    for (strength, part) in strengths.iter_mut().zip(step) {
        *strength += damping * part;
    }
    longest
}

/// The lower triangle of a positive definite matrix, row by row.
struct Symmetric(Vec<Vec<f64>>);

/// The lower triangle L of a matrix that equals L times its own transpose.
struct Cholesky(Vec<Vec<f64>>);

/// The dot product. It keeps eight separate sums, which the processor can work on at once.
fn dot(one: &[f64], other: &[f64]) -> f64 {
    let ((one, one_rest), (other, other_rest)) = (one.as_chunks::<8>(), other.as_chunks::<8>());
    let mut sums = [0.0; 8];
    for (one, other) in one.iter().zip(other) {
        sums = std::array::from_fn(|lane| sums[lane] + one[lane] * other[lane]);
    }
    one_rest.iter().zip(other_rest).map(|(x, y)| x * y).chain(sums).sum()
}

impl Symmetric {
    fn diagonal(size: usize, value: f64) -> Symmetric {
        Symmetric((0..size).map(|row| [vec![0.0; row], vec![value]].concat()).collect())
    }

    fn link(&mut self, one: usize, other: usize, weight: f64) {
        self.0[one][one] += weight;
        self.0[other][other] += weight;
        self.0[one.max(other)][one.min(other)] -= weight;
    }

    fn factor(self) -> Cholesky {
        let mut factor = Cholesky(Vec::new());
        for mut row in self.0 {
            let diagonal = row.pop().unwrap_or_default();
            factor.forward(&mut row, 0);
            row.push((diagonal - dot(&row, &row)).sqrt());
            factor.0.push(row);
        }
        factor
    }
}

impl Cholesky {
    /// Solves L y = `values` in place, given that they are zero before `from`.
    fn forward(&self, values: &mut [f64], from: usize) {
        for (at, row) in self.0.iter().enumerate().skip(from) {
            values[at] = (values[at] - dot(&row[from..at], &values[from..at])) / row[at];
        }
    }

    fn solve(&self, mut values: Vec<f64>) -> Vec<f64> {
        self.forward(&mut values, 0);
        for (at, row) in self.0.iter().enumerate().rev() {
            let solved = values[at] / row[at];
            values[at] = solved;
            for (value, factor) in values[..at].iter_mut().zip(row) {
                *value -= factor * solved;
            }
        }
        values
    }

    fn inverse_diagonal(&self, at: usize) -> f64 {
        let mut unit = vec![0.0; self.0.len()];
        unit[at] = 1.0;
        self.forward(&mut unit, at);
        dot(&unit, &unit)
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::*;

    #[test]
    fn three_wins_in_four_is_191_elo() {
        let ratings = fit(2, &[Encounter { pair: [0, 1], points: [7500.0, 2500.0] }]);
        assert!((ratings[0].unwrap().elo - 190.85 / 2.0).abs() < 0.1, "{ratings:?}");
    }

    #[test]
    fn intervals_hold_the_true_strength_95_times_in_100() {
        let mut random = ChaCha8Rng::seed_from_u64(1);
        for (count, games, runs) in [(2, 100, 2000), (10, 10, 400), (40, 2, 100)] {
            let mut covered = 0;
            for _ in 0..runs {
                let truth: Vec<f64> =
                    (0..count).map(|_| random.random_range(-300.0..300.0)).collect();
                let mean = truth.iter().sum::<f64>() / count as f64;
                let mut play = |pair: [usize; 2]| {
                    let odds = 1.0 / (1.0 + 10f64.powf((truth[pair[1]] - truth[pair[0]]) / 400.0));
                    let wins = (0..games).filter(|_| random.random_bool(odds)).count() as f64;
                    Encounter { pair, points: [wins, f64::from(games) - wins] }
                };
                let pairs = (0..count).flat_map(|one| (0..one).map(move |other| [one, other]));
                let ratings = fit(count, &pairs.map(&mut play).collect::<Vec<_>>());
                let holds = |(rating, truth): &(Rating, &f64)| {
                    (rating.elo - (*truth - mean)).abs() <= rating.margin
                };
                covered += ratings.into_iter().flatten().zip(&truth).filter(holds).count();
            }
            let share = covered as f64 / (count * runs) as f64;
            assert!((0.935..0.965).contains(&share), "{count} entrants: {share}");
        }
    }

    #[test]
    fn perfect_scores_all_draws_and_separate_groups_stay_finite() {
        let ratings = fit(
            6,
            &[
                Encounter { pair: [0, 1], points: [1e6, 0.0] },
                Encounter { pair: [1, 5], points: [1e6, 0.0] },
                Encounter { pair: [2, 3], points: [5.0, 5.0] },
            ],
        );
        assert!(ratings[4].is_none());
        assert!(
            ratings.iter().flatten().all(|rating| rating.elo.is_finite() && rating.margin > 0.0)
        );
        assert!(ratings[2].unwrap().elo.abs() < 1e-6 && ratings[0].unwrap().elo > 1000.0);
    }
}

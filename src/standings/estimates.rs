//! Estimates from the ratings where each entrant ranks by strength, and how far off that may be.

use std::fmt;

use schemars::JsonSchema;
use serde::Serialize;

use super::ratings::{Rating, Z_95};

/// A range reaches this many standard deviations to each side, which holds 90% of a normal spread.
const Z_90: f64 = 1.645;

/// See [`deviation`]. It was chosen with `benches/night.rs`.
const DOUBLING_ELO: f64 = 300.0;

/// An entrant's place by rating while a round robin is unfinished. No grade depends on it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
pub struct RankEstimate {
    /// The entrant's rank by rating. Equal ratings share a rank.
    pub rank: usize,
    /// The better end of a range that holds the rank by true strength about 9 times in 10.
    pub best: usize,
    /// The worse end of that range.
    pub worst: usize,
}

impl RankEstimate {
    pub fn range(self) -> String {
        let RankEstimate { best, worst, .. } = self;
        if best == worst { best.to_string() } else { format!("{best} to {worst}") }
    }
}

impl fmt::Display for RankEstimate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} (likely {})", self.rank, self.range())
    }
}

/// Gives an estimate for each entrant that has a rating. One that has none could be anywhere, so it
/// widens the ranges of the others.
pub fn estimate_ranks(ratings: &[Option<Rating>]) -> Vec<Option<RankEstimate>> {
    let rated: Vec<_> = ratings.iter().flatten().collect();
    let unrated = (ratings.len() - rated.len()) as f64;
    let estimate = |own: &Rating| {
        let rank = 1 + rated.iter().filter(|other| other.elo > own.elo).count();
        // The mean and the variance of the entrant's rank, if its strength were `elo`.
        let rank_at = |elo: f64| {
            let others = rated.iter().filter(|&&other| !std::ptr::eq(other, own));
            let chances = others.map(|other| chance_above(other, elo));
            chances.fold((1.0, 0.0), |(mean, variance), chance| {
                (mean + chance, variance + chance * (1.0 - chance))
            })
        };
        let (middle, variance) = rank_at(own.elo);
        // The doubt about its own strength and that about the others' are independent.
        let reach = |side: f64| {
            let (end, _) = rank_at(own.elo + side * Z_90 * deviation(own));
            (end - middle).hypot(Z_90 * f64::sqrt(variance))
        };
        let best = (middle - reach(1.0)).round() as usize;
        let worst = (middle + reach(-1.0) + unrated).round() as usize;
        RankEstimate { rank, best: best.clamp(1, rank), worst: worst.clamp(rank, ratings.len()) }
    };
    ratings.iter().map(|rating| rating.as_ref().map(estimate)).collect()
}

/// The chance that an entrant's true strength is above `elo`. The logistic curve stands in for the
/// normal distribution, from which it differs by less than 0.01.
fn chance_above(rating: &Rating, elo: f64) -> f64 {
    let deviations = (rating.elo - elo) / deviation(rating);
    1.0 / (1.0 + (-1.702 * deviations).exp())
}

/// The standard deviation of an entrant's true strength around its rating. When winners are paired
/// with winners, a few games spread the ratings too far apart, and the fit's own interval does not
/// know that. So it is widened, and the more so the wider it is.
fn deviation(rating: &Rating) -> f64 {
    let fitted = (rating.margin / Z_95).max(1.0);
    fitted * (1.0 + fitted / DOUBLING_ELO)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded_cases())]

        #[test]
        fn a_range_holds_its_estimate_and_a_higher_rating_never_ranks_lower(
            ratings in prop::collection::vec(prop::option::of((-9..9i32, 0.0..900.0)), 1..30),
        ) {
            let rating = |(elo, margin)| Rating { elo: f64::from(elo) * 100.0, margin };
            let ratings: Vec<_> = ratings.into_iter().map(|one| one.map(rating)).collect();
            let estimates = estimate_ranks(&ratings);
            for (rating, estimate) in ratings.iter().zip(&estimates) {
                prop_assert_eq!(rating.is_some(), estimate.is_some());
            }
            let both = || ratings.iter().flatten().zip(estimates.iter().flatten());
            for (rating, one) in both() {
                prop_assert!([1, one.best, one.rank, one.worst, ratings.len()].is_sorted());
                for (other_rating, other) in both() {
                    prop_assert_eq!(rating.elo > other_rating.elo, one.rank < other.rank);
                }
            }
        }
    }

    #[test]
    fn a_clear_lead_is_certain_until_someone_has_no_rating() {
        let mut ratings = [500.0, -500.0].map(|elo| Some(Rating { elo, margin: 50.0 })).to_vec();
        assert_eq!(estimate_ranks(&ratings)[0].unwrap().to_string(), "1 (likely 1)");
        ratings.push(None);
        assert_eq!(estimate_ranks(&ratings)[0].unwrap().to_string(), "1 (likely 1 to 2)");
    }
}

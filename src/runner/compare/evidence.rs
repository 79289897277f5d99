//! Decides when the games so far show which of two bots is better.
//!
//! Each observation is the first bot's points less the second's, in two games against the same
//! opponent. Imagine a gambler who starts with 1 and bets a fixed share of it on each such difference.
//! If the bots are equal the bets are fair, so by Ville's inequality the gambler ever reaches 20 in at
//! most 1 run of 20. That holds however often we look, and however the opponents are chosen from
//! earlier games, which is why this is used in place of a test for a fixed number of games.

/// What the gambler must reach. The chance of a wrong answer is at most one in this many.
const ODDS: f64 = 20.0;
/// The gambler's money is split evenly over these shares, since the best one depends on how far apart
/// the bots are.
const STAKES: [f64; 6] = [0.1, 0.2, 0.3, 0.45, 0.6, 0.8];
/// Bots are called close once neither can be this much of a point a game ahead. It is about 50 Elo.
pub const SMALL_DIFFERENCE: f64 = 0.07;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Finding {
    /// The bot in this position is better.
    Better(usize),
    Close,
}

/// The money that is riding on each stake.
#[derive(Clone, Copy)]
struct Gambler([f64; STAKES.len()]);

impl Gambler {
    const NEW: Gambler = Gambler([1.0; STAKES.len()]);

    fn bet(&mut self, gain: f64) {
        for (money, stake) in self.0.iter_mut().zip(STAKES) {
            *money *= 1.0 + stake * gain;
        }
    }

    fn money(&self) -> f64 {
        self.0.iter().sum::<f64>() / STAKES.len() as f64
    }
}

pub struct Evidence {
    /// For each bot, a gambler who bets that it is ahead.
    is_ahead: [Gambler; 2],
    /// For each bot, a gambler who bets that it is less than the small difference ahead. `None` once
    /// that is shown.
    is_not_far_ahead: [Option<Gambler>; 2],
}

impl Evidence {
    pub const NONE: Evidence =
        Evidence { is_ahead: [Gambler::NEW; 2], is_not_far_ahead: [Some(Gambler::NEW); 2] };

    /// Takes the first bot's lead in one pair of games, from -1 to 1, and gives any finding.
    pub fn add(&mut self, lead: f64) -> Option<Finding> {
        for (bot, lead) in [lead, -lead].into_iter().enumerate() {
            self.is_ahead[bot].bet(lead);
            self.is_not_far_ahead[bot].take_if(|gambler| {
                gambler.bet(SMALL_DIFFERENCE - lead);
                gambler.money() >= ODDS
            });
        }
        // Either bot may be called better, so the two gamblers share one purse.
        let [first, second] = self.is_ahead.map(|gambler| gambler.money());
        if (first + second) / 2.0 >= ODDS {
            return Some(Finding::Better(usize::from(second > first)));
        }
        self.is_not_far_ahead.iter().all(Option::is_none).then_some(Finding::Close)
    }
}

#[cfg(test)]
mod tests {
    use bots::Random;
    use rand::{RngExt, SeedableRng};
    use rayon::prelude::*;

    use super::super::opponents::Opponents;
    use super::*;

    const RUNS: u64 = 2000;

    /// Compares two bots with these ratings, against opponents that are 150 Elo apart and are chosen
    /// as in a real comparison. Gives the finding and the games that each bot played.
    fn simulate(ratings: [f64; 2], draws: f64, seed: u64) -> (Finding, usize) {
        let mut random = Random::seed_from_u64(seed);
        let levels: Vec<_> = (0..11).map(|level| (level * 150).to_string()).collect();
        let (mut opponents, mut evidence, mut games) = (Opponents::new(levels), Evidence::NONE, 0);
        loop {
            let (opponent, size) = opponents.next_round();
            let (rating, mut points): (f64, f64) = (opponent.parse().unwrap(), 0.0);
            let chances = ratings.map(|own| 1.0 / (1.0 + 10f64.powf((rating - own) / 400.0)));
            for _ in 0..size {
                let [first, second] = chances.map(|chance| {
                    if random.random_bool(draws) { 0.5 } else { random.random_bool(chance).into() }
                });
                (points, games) = (points + first + second, games + 1);
                if let Some(finding) = evidence.add(first - second) {
                    return (finding, games);
                }
            }
            opponents.adapt(points / (2 * size) as f64);
        }
    }

    /// The shares of runs that call the first bot better, and the second. `--nocapture` shows them.
    fn shares(ratings: [f64; 2], draws: f64) -> [f64; 2] {
        let mut runs: Vec<_> =
            (0..RUNS).into_par_iter().map(|seed| simulate(ratings, draws, seed)).collect();
        runs.sort_by_key(|(_, games)| *games);
        let shares = [0, 1].map(|bot| {
            runs.iter().filter(|(found, _)| *found == Finding::Better(bot)).count() as f64
                / RUNS as f64
        });
        let games = [1, 5, 9].map(|tenths| runs[runs.len() * tenths / 10].1);
        println!("{ratings:?}, draws {draws}: better {shares:?}; games each {games:?}");
        shares
    }

    #[test]
    fn equal_bots_are_called_different_at_most_5_times_in_100() {
        for (rating, draws) in
            [(700.0, 0.0), (700.0, 0.04), (100.0, 0.4), (-300.0, 0.0), (1600.0, 0.04)]
        {
            let [first, second] = shares([rating; 2], draws);
            assert!(first + second <= 0.05, "{rating}: {first} and {second}");
        }
    }

    #[test]
    fn the_better_bot_is_found_and_the_worse_is_hardly_ever_named() {
        for (gap, least) in [(25.0, 0.15), (50.0, 0.7), (100.0, 0.99), (200.0, 0.99), (400.0, 0.99)]
        {
            let [worse, better] = shares([600.0, 600.0 + gap], 0.04);
            assert!(better >= least && worse <= 0.01, "{gap}: {better} and {worse}");
        }
    }
}

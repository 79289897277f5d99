//! Chooses opponents of about the two bots' strength. A game that both bots win, or both lose, says
//! nothing about which is better.

/// The first rounds are short, so that slow bots soon meet the right opponent. The sizes do not depend
/// on the number of jobs, so neither does the answer.
const SHORT_ROUNDS: usize = 6;
const SHORT_ROUND: usize = 4;
const LONG_ROUND: usize = 16;
/// How many levels the opponent rises after a round in which both bots won every game.
const LARGEST_STEP: f64 = 2.0;

pub struct Opponents {
    /// Built-in players, from the weakest to the strongest. There is at least one.
    levels: Vec<String>,
    level: f64,
    rounds: usize,
}

impl Opponents {
    pub fn new(levels: Vec<String>) -> Opponents {
        Opponents { level: (levels.len() / 3) as f64, levels, rounds: 0 }
    }

    /// The next round's opponent, and how many games each bot plays against it. That number is even,
    /// so that each has both seats equally often.
    pub fn next_round(&self) -> (&str, usize) {
        let games = if self.rounds < SHORT_ROUNDS { SHORT_ROUND } else { LONG_ROUND };
        (&self.levels[self.level.round() as usize], games)
    }

    /// Takes the share of a round's points that the two bots won between them.
    pub fn adapt(&mut self, share: f64) {
        let moved = self.level + LARGEST_STEP * (2.0 * share - 1.0);
        self.level = moved.clamp(0.0, (self.levels.len() - 1) as f64);
        self.rounds += 1;
    }
}

//! Which games to play first: those that grades hang on, and then the longest.

use std::cmp::Reverse;

use crate::model::{Entrant, Launch};
use crate::store::Ledger;

/// The least that a game is expected to take, which is a little more than refereeing costs.
const QUICKEST_MS: u64 = 10;
/// Beside a game that is shorter than this, making its sandboxes is a cost worth saving.
const QUICK_MS: u64 = 100;

pub struct Priorities {
    /// For each entrant, its mean time in a game so far. `None` before its first.
    usual_ms: Vec<Option<u64>>,
    /// The longest of those times. An entrant with no time yet is taken to be as slow, since slow
    /// bots are the last to finish a game.
    slowest_ms: u64,
    is_benchmark: Vec<bool>,
    /// Whether every entrant that still plays has finished a game. Until then the slowest is unknown.
    has_everyone_played: bool,
}

impl Priorities {
    pub fn of(ledger: &Ledger) -> Priorities {
        let entrants = &ledger.tournament().entrants;
        let mut sums = vec![(0, 0); entrants.len()];
        let mut has_played: Vec<_> =
            (0..entrants.len()).map(|entrant| ledger.withdrawal(entrant).is_some()).collect();
        for game in ledger.summaries().values() {
            for entrant in game.fixture.pair {
                has_played[entrant] = true;
            }
            // A game that the opponent cut short says little.
            for seat in (0..2).filter(|&seat| !game.score.forfeited[1 - seat]) {
                let (ms, games) = &mut sums[game.fixture.seats()[seat]];
                *ms += u64::from(game.took_ms[seat]);
                *games += 1;
            }
        }
        let usual_ms: Vec<_> =
            sums.into_iter().map(|(ms, games)| u64::checked_div(ms, games)).collect();
        let is_benchmark = |entrant: &Entrant| {
            matches!(entrant.contestant.launch, Launch::Builtin(_))
                || ledger.game().builtins().has(entrant.name())
        };
        Priorities {
            slowest_ms: usual_ms.iter().flatten().copied().max().unwrap_or(0),
            is_benchmark: entrants.iter().map(is_benchmark).collect(),
            has_everyone_played: !has_played.contains(&false),
            usual_ms,
        }
    }

    /// Whether most entrants have been timed.
    pub fn is_informed(&self) -> bool {
        2 * self.usual_ms.iter().flatten().count() > self.usual_ms.len()
    }

    pub fn is_timed(&self, entrant: usize) -> bool {
        self.usual_ms[entrant].is_some()
    }

    /// The mean length of a game between the entrants that have been timed. `None` until everyone
    /// has played, since the first games to end are the quickest.
    pub fn mean_game_ms(&self) -> Option<u64> {
        let timed = self.usual_ms.iter().flatten();
        (self.has_everyone_played && self.is_informed())
            .then(|| 2 * timed.clone().sum::<u64>() / timed.count() as u64)
    }

    pub fn are_games_quick(&self) -> bool {
        self.mean_game_ms().is_some_and(|ms| ms < QUICK_MS)
    }

    pub fn expected_ms(&self, pair: [usize; 2]) -> u64 {
        QUICKEST_MS
            + pair.map(|team| self.usual_ms[team].unwrap_or(self.slowest_ms)).iter().sum::<u64>()
    }

    pub fn is_graded(&self, pair: [usize; 2]) -> bool {
        self.is_benchmark[pair[0]] != self.is_benchmark[pair[1]]
    }

    /// A key to sort games by. Games of much the same length tie, and keep the schedule's order.
    pub fn longest_first(&self, pair: [usize; 2]) -> Reverse<u32> {
        Reverse((self.expected_ms(pair) / 500).max(1).ilog2())
    }

    /// Like [`Priorities::longest_first`], with the graded games before all others.
    pub fn key(&self, pair: [usize; 2]) -> (bool, Reverse<u32>) {
        (!self.is_graded(pair), self.longest_first(pair))
    }
}

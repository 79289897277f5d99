//! Entrants and finished games in, playable games out.
//!
//! A schedule is a pure function of what is finished, so resuming, late entrants, reruns and
//! rounds are all one thing: plan again, and play what is missing.

mod fixture;
mod knockout;
mod league;
mod sprt;
mod swiss;
mod tally;

use std::collections::BTreeSet;

use crate::model::tournament::{Schedule, Tournament};

pub use fixture::{Fixture, Match, Results, Score};
pub use knockout::Tie;
pub use sprt::{SprtAnswer, SprtState};
pub use swiss::{default_rounds, most_rounds};
pub use tally::{Tally, rank};

/// What a schedule may look at. Entrants are known by their places in the tournament's list.
pub struct Field<'a> {
    pub tournament: &'a Tournament,
    pub results: &'a Results,
    pub withdrawn: BTreeSet<usize>,
}

/// Every match that is known so far. A later round is added once those before it are over.
#[derive(Default)]
pub struct Plan {
    pub matches: Vec<Match>,
    /// Games in the rounds that cannot be paired yet.
    pub later_games: u64,
    /// Who sat out a Swiss round, which counts as winning its games.
    pub byes: Vec<usize>,
    pub groups: Vec<Vec<usize>>,
    pub bracket: Vec<Vec<Tie>>,
    pub sprt: Option<SprtState>,
}

impl Field<'_> {
    pub fn plan(&self) -> Plan {
        let everyone: Vec<usize> = (0..self.tournament.entrants.len()).collect();
        // Where nobody's pairings depend on results, a withdrawn team's games can simply go.
        let mut remaining = everyone.clone();
        remaining.retain(|entrant| !self.withdrawn.contains(entrant));
        match self.tournament.settings.schedule {
            Schedule::RoundRobin => {
                Plan { matches: league::round_robin(self, &remaining), ..Plan::default() }
            }
            Schedule::Gauntlet { challengers } => league::gauntlet(self, &remaining, challengers),
            Schedule::Groups { groups, advance } => {
                league::groups(self, &everyone, groups, advance)
            }
            Schedule::Knockout => knockout::plan(self, &everyone),
            Schedule::Swiss { rounds } => swiss::plan(self, rounds),
            Schedule::Sprt { elo0, elo1 } => sprt::plan(self, elo0, elo1),
        }
    }

    fn games_per_pair(&self) -> u32 {
        self.tournament.settings.games_per_pair
    }

    /// The pair is in name order, so that no game depends on the order of the arguments.
    fn pairing(&self, round: u32, mut pair: [usize; 2]) -> Match {
        pair.sort_by_key(|&entrant| self.tournament.entrants[entrant].name());
        Match { round, pair, games: self.games_per_pair() }
    }

    fn are_over(&self, matches: &[Match]) -> bool {
        matches.iter().all(|one| one.played(self.results).count() == one.games as usize)
    }
}

impl Plan {
    pub fn games(&self) -> u64 {
        self.matches.iter().map(|one| u64::from(one.games)).sum::<u64>() + self.later_games
    }

    /// In an order that later rounds only add to.
    pub fn fixtures(&self) -> impl Iterator<Item = Fixture> {
        self.matches.iter().copied().flat_map(Match::fixtures)
    }

    /// The finished games that count.
    pub fn played<'a>(
        &self,
        results: &'a Results,
    ) -> impl Iterator<Item = (&'a Fixture, &'a Score)> {
        self.matches.iter().flat_map(|one| one.played(results))
    }
}

#[cfg(test)]
mod tests;

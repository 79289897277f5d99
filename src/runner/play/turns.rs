//! Shares an autograder's time among a class, so that quick teams finish and slow ones wait.
//!
//! Nothing says how slow a team is until it has played, so each game gets a limited turn. A game
//! that overruns is stopped, counts for nothing, and is played again after the quicker teams'.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use crate::runner::time_budget::TimeBudget;
use crate::schedule::Fixture;
use crate::store::Ledger;

/// One game may take its team's share of the time, divided by this. That bounds the time that
/// stopped games waste.
const PARTS_FOR_A_GAME: u32 = 8;
/// A game may also take this many times as long as its team's games have taken so far.
const TIMES_THE_USUAL: u32 = 4;
const SHORTEST_TURN: Duration = Duration::from_secs(1);

/// Deals out an autograder's games under a budget. In each of its pairs the student comes first.
pub struct Turns {
    budget: TimeBudget,
    jobs: usize,
    /// The teams that have had a game stopped.
    overran: BTreeSet<usize>,
}

/// What is known of one team's games.
#[derive(Default)]
struct TeamGames {
    played: u32,
    took: Duration,
    has_missing: bool,
    /// The team's first missing game that can be dealt. `in_play` counts the missing games before
    /// it.
    next: Option<Fixture>,
    in_play: usize,
}

impl TeamGames {
    fn usual(&self) -> Duration {
        self.took / self.played.max(1)
    }
}

impl Turns {
    pub fn new(budget: TimeBudget, jobs: usize) -> Turns {
        Turns { budget, jobs, overran: BTreeSet::new() }
    }

    pub fn note_overrun(&mut self, fixture: Fixture) {
        self.overran.insert(fixture.pair[0]);
    }

    /// Gives the next game of the quickest team, and its time limit if it has one.
    pub fn next(
        &self,
        ledger: &Ledger,
        wanted: impl Fn(&Fixture) -> bool,
    ) -> Option<(Fixture, Option<Duration>)> {
        let mut teams = BTreeMap::<usize, TeamGames>::new();
        for fixture in ledger.plan().fixtures() {
            let team = teams.entry(fixture.pair[0]).or_default();
            if let Some(game) = ledger.summaries().get(&fixture) {
                team.played += 1;
                team.took +=
                    Duration::from_millis(game.took_ms.iter().copied().map(u64::from).sum());
            } else if ledger.is_missing(fixture) {
                team.has_missing = true;
                team.next = team.next.or(Some(fixture).filter(&wanted));
                team.in_play += usize::from(team.next.is_none());
            }
        }
        let waiting = teams.values().filter(|team| team.has_missing).count() as u32;
        // Teams of much the same speed tie, so that one finishes before the next begins.
        let place = |(at, team): &(&usize, &TeamGames)| {
            let speed = (team.played > 0).then(|| (team.usual().as_millis() / 250).max(1).ilog2());
            (self.overran.contains(at), speed, team.in_play * usize::from(speed.is_none()))
        };
        let (at, team) = teams.iter().filter(|(_, team)| team.next.is_some()).min_by_key(place)?;
        let share = self.budget.left() * self.jobs as u32 / waiting;
        let turn =
            (share / PARTS_FOR_A_GAME).max(team.usual() * TIMES_THE_USUAL).max(SHORTEST_TURN);
        Some((team.next?, Some(turn).filter(|_| waiting > 1 && !self.overran.contains(at))))
    }
}

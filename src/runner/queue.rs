//! Deals out the missing games. It holds the plan's matches, and makes each game as it is needed.

use std::fmt;
use std::str::FromStr;

use crate::schedule::{Fixture, Match, Plan, Schedule};
use crate::store::Ledger;

/// Every `of`th game of the plan, starting at `index`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shard {
    pub index: usize,
    pub of: usize,
}

impl Shard {
    pub const WHOLE: Shard = Shard { index: 0, of: 1 };
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Shard, String> {
        let numbers = text
            .split_once('/')
            .and_then(|(index, of)| Some((index.parse().ok()?, of.parse().ok()?)));
        match numbers {
            Some((index, of)) if index < of => Ok(Shard { index, of }),
            _ => Err("write I/N with I from 0 to N-1, as in 0/4".into()),
        }
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.of)
    }
}

/// What the queue needs to know about a tournament.
pub trait Scheduled {
    fn plan(&self) -> Plan;
    fn is_missing(&self, fixture: Fixture) -> bool;
    /// Changes whenever the plan or the results may have.
    fn version(&self) -> u64;
}

impl Scheduled for Ledger {
    fn plan(&self) -> Plan {
        Ledger::plan(self)
    }

    fn is_missing(&self, fixture: Fixture) -> bool {
        Ledger::is_missing(self, fixture)
    }

    fn version(&self) -> u64 {
        self.changes
    }
}

pub struct Queue {
    shard: Shard,
    /// A worker stops after the rounds that were open when it began. The other workers may have
    /// left by the time a new round opens, and it would play only its own share of that.
    last_round: u32,
    pass: Box<dyn Iterator<Item = Fixture>>,
    /// The version that `pass` was planned from. `None` once a game has come back unplayed.
    planned_at: Option<u64>,
}

impl Queue {
    pub fn new(state: &dyn Scheduled, shard: Shard) -> Queue {
        let open_rounds = || state.plan().matches.iter().map(|one| one.round).max();
        let last_round = (shard != Shard::WHOLE).then(open_rounds).flatten().unwrap_or(u32::MAX);
        Queue { shard, last_round, pass: Box::new(std::iter::empty()), planned_at: None }
    }

    fn share(&self, state: &dyn Scheduled) -> impl Iterator<Item = Fixture> + use<> {
        let fixtures = state.plan().matches.into_iter().flat_map(Match::fixtures);
        let last_round = self.last_round;
        fixtures
            .skip(self.shard.index)
            .step_by(self.shard.of)
            .take_while(move |fixture| fixture.round <= last_round)
    }

    pub fn missing<'a>(&self, state: &'a dyn Scheduled) -> impl Iterator<Item = Fixture> + use<'a> {
        self.share(state).filter(|&fixture| state.is_missing(fixture))
    }

    /// Plans again at the end of a pass, since what has finished may have opened a new round.
    pub fn next(
        &mut self,
        state: &dyn Scheduled,
        wanted: impl Fn(&Fixture) -> bool,
    ) -> Option<Fixture> {
        loop {
            let found = self.pass.find(|fixture| state.is_missing(*fixture) && wanted(fixture));
            if found.is_some() || self.planned_at == Some(state.version()) {
                return found;
            }
            self.pass = Box::new(self.share(state));
            self.planned_at = Some(state.version());
        }
    }

    /// For when a game has come back unplayed.
    pub fn look_again(&mut self) {
        self.planned_at = None;
    }

    /// Whether a sequential test has its answer, so that the games dealt out are no longer needed.
    pub fn is_settled(&mut self, ledger: &Ledger) -> bool {
        let is_test = matches!(ledger.tournament.settings.schedule, Schedule::Sprt(_));
        let settled = is_test && ledger.plan().sprt.is_some_and(|test| test.answer.is_some());
        if settled {
            self.pass = Box::new(std::iter::empty());
        }
        settled
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::schedule::{Field, Results, ScheduleChoices, Score};

    struct Four {
        schedule: Schedule,
        results: Results,
    }

    impl Four {
        fn playing(schedule: &str) -> Four {
            let choices = ScheduleChoices { name: Some(schedule.into()), ..Default::default() };
            Four { schedule: choices.over(None, 4), results: Results::new() }
        }

        fn finish(&mut self, games: &[Fixture]) {
            let won =
                Score { half_points: [2, 0], forfeited: [false; 2], margin: 1, moves_hash: 0 };
            self.results.extend(games.iter().map(|&game| (game, won)));
        }
    }

    impl Scheduled for Four {
        fn plan(&self) -> Plan {
            self.schedule.plan(&Field {
                names: vec!["a", "b", "c", "d"],
                games_per_pair: 2,
                results: &self.results,
                withdrawn: Default::default(),
                rules: Default::default(),
                trials: Default::default(),
            })
        }

        fn is_missing(&self, fixture: Fixture) -> bool {
            !self.results.contains_key(&fixture)
        }

        fn version(&self) -> u64 {
            self.results.len() as u64
        }
    }

    fn deal(queue: &mut Queue, state: &Four) -> Vec<Fixture> {
        std::iter::from_fn(|| queue.next(state, |_| true)).collect()
    }

    #[test]
    fn shards_together_deal_each_missing_game_once() {
        let mut state = Four::playing("round-robin");
        let mut all: Vec<_> = state.plan().fixtures().collect();
        state.finish(&all.split_off(9));
        let shard = |index| deal(&mut Queue::new(&state, Shard { index, of: 5 }), &state);
        let mut dealt: Vec<_> = (0..5).flat_map(shard).collect();
        dealt.sort();
        all.sort();
        assert_eq!(dealt, all);
    }

    #[test]
    fn a_new_round_is_dealt_once_the_last_is_over_but_not_by_a_worker() {
        let mut state = Four::playing("knockout");
        let mut whole = Queue::new(&state, Shard::WHOLE);
        let mut worker = Queue::new(&state, Shard { index: 0, of: 2 });
        let semi_finals = deal(&mut whole, &state);
        assert_eq!((semi_finals.len(), deal(&mut whole, &state)), (4, vec![]));
        state.finish(&semi_finals);
        assert_eq!(
            deal(&mut whole, &state).iter().map(|game| game.round).collect::<Vec<_>>(),
            [2, 2]
        );
        assert_eq!(deal(&mut worker, &state), []);
    }

    #[test]
    fn a_game_that_comes_back_unplayed_is_dealt_again() {
        let state = Four::playing("round-robin");
        let mut queue = Queue::new(&state, Shard::WHOLE);
        let void = deal(&mut queue, &state)[3];
        assert_eq!(queue.next(&state, |game| *game == void), None);
        queue.look_again();
        assert_eq!(queue.next(&state, |game| *game == void), Some(void));
    }
}

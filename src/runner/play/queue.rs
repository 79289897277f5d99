//! Deals out one process's share of the missing games, and has them put in order from time to time.

use std::fmt;
use std::str::FromStr;

use crate::runner::order::{Arranged, Outlook, arrange};
use crate::schedule::{Fixture, Match, Plan};
use crate::store::Ledger;

/// To bound the memory that it takes, only about this many games are put in order at once. They are
/// the first of each match, which always has at least `FEWEST_OF_A_MATCH` among them.
const MOST_ARRANGED: usize = 100_000;
const FEWEST_OF_A_MATCH: usize = 20;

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
        match text.split_once('/').map(|(index, of)| (index.parse(), of.parse())) {
            Some((Ok(index), Ok(of))) if index < of => Ok(Shard { index, of }),
            _ => Err("write I/N with I from 0 to N-1, as in 0/4".into()),
        }
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.of)
    }
}

/// The games that one process is to play.
pub enum Share {
    Shard(Shard),
    Listed(Vec<Fixture>),
}

impl Share {
    pub const WHOLE: Share = Share::Shard(Shard::WHOLE);
}

/// What the queue needs to know about a tournament. It is a trait so that tests need no folder.
pub trait Scheduled {
    fn plan(&self) -> Plan;
    fn is_missing(&self, fixture: Fixture) -> bool;
    /// A number that changes whenever the plan or the results may have changed.
    fn version(&self) -> u64;
    /// See [`arrange`].
    fn arrange(&self, waiting: Vec<Fixture>, _in_play: &[Fixture], _: Outlook) -> Arranged {
        Arranged { games: Box::new(waiting.into_iter()), stale_after: None, backlog: 0 }
    }
}

impl Scheduled for Ledger {
    fn plan(&self) -> Plan {
        Ledger::plan(self)
    }

    fn is_missing(&self, fixture: Fixture) -> bool {
        Ledger::is_missing(self, fixture)
    }

    fn version(&self) -> u64 {
        self.changes()
    }

    fn arrange(&self, waiting: Vec<Fixture>, in_play: &[Fixture], outlook: Outlook) -> Arranged {
        arrange(self, waiting, in_play, outlook)
    }
}

pub struct Queue {
    share: Share,
    outlook: Outlook,
    /// A worker stops after the rounds that were open when it began. The other workers may have
    /// left by the time a new round opens, and it would play only its own share of that.
    last_round: u32,
    pass: Box<dyn Iterator<Item = Fixture>>,
    /// The version that `pass` was planned from. `None` once a game has come back unplayed.
    planned_at: Option<u64>,
    /// How many games have been dealt, and the count at which the rest are next put in order.
    dealt: usize,
    reorder_at: usize,
    /// The version at which they are put in order again, if that comes first.
    stale_at: Option<u64>,
    backlog: usize,
}

impl Queue {
    pub fn new(state: &dyn Scheduled, share: Share, outlook: Outlook) -> Queue {
        let open_rounds = || state.plan().matches.iter().map(|one| one.round).max();
        let is_whole = matches!(share, Share::Shard(Shard::WHOLE));
        let last_round = (!is_whole).then(open_rounds).flatten().unwrap_or(u32::MAX);
        let pass = Box::new(std::iter::empty());
        Queue {
            share,
            outlook,
            last_round,
            pass,
            planned_at: None,
            dealt: 0,
            reorder_at: 0,
            stale_at: None,
            backlog: 0,
        }
    }

    fn share(&self, state: &dyn Scheduled) -> Box<dyn Iterator<Item = Fixture>> {
        let (shard, last_round) = match &self.share {
            Share::Listed(games) => return Box::new(games.clone().into_iter()),
            Share::Shard(shard) => (*shard, self.last_round),
        };
        let fixtures = state.plan().matches.into_iter().flat_map(Match::fixtures).skip(shard.index);
        Box::new(fixtures.step_by(shard.of).take_while(move |fixture| fixture.round <= last_round))
    }

    pub fn missing<'a>(&self, state: &'a dyn Scheduled) -> impl Iterator<Item = Fixture> + use<'a> {
        self.share(state).filter(|&fixture| state.is_missing(fixture))
    }

    /// The missing games that are near enough to be put in order. See [`MOST_ARRANGED`].
    fn upcoming<'a>(&self, state: &'a dyn Scheduled) -> impl Iterator<Item = Fixture> + use<'a> {
        let most = (MOST_ARRANGED / state.plan().matches.len().max(1)).max(FEWEST_OF_A_MATCH);
        let (mut pair, mut in_a_row) = (None, 0);
        self.missing(state).filter(move |game| {
            in_a_row = if pair.replace(game.pair) == Some(game.pair) { in_a_row + 1 } else { 1 };
            in_a_row <= most
        })
    }

    /// Gives the next missing game that is `wanted`. At the end of a pass it plans again, since the
    /// finished games may have opened a new round.
    pub fn next(
        &mut self,
        state: &dyn Scheduled,
        wanted: impl Fn(&Fixture) -> bool,
    ) -> Option<Fixture> {
        // Finished games show who is slow and who is strong. Each adds less than the last, so
        // reorder ever less often.
        if self.dealt >= self.reorder_at || self.stale_at.is_some_and(|at| state.version() >= at) {
            self.pass = Box::new(std::iter::empty());
            self.planned_at = None;
            self.reorder_at = self.dealt + self.dealt / 4 + 8;
        }
        loop {
            let found = self.pass.find(|fixture| state.is_missing(*fixture) && wanted(fixture));
            if found.is_some() || self.planned_at == Some(state.version()) {
                self.dealt += usize::from(found.is_some());
                return found;
            }
            let (waiting, in_play): (Vec<_>, Vec<_>) = self.upcoming(state).partition(&wanted);
            let Arranged { games, stale_after, backlog } =
                state.arrange(waiting, &in_play, self.outlook);
            self.pass = games;
            self.backlog = backlog;
            self.stale_at = stale_after.map(|results| state.version() + results as u64);
            self.planned_at = Some(state.version());
        }
    }

    /// How many games to deal before a slot is free for them. It is 0 until the first is dealt.
    pub fn backlog(&self) -> usize {
        self.backlog
    }

    /// Makes the queue plan again, so that a game which came back unplayed is dealt once more.
    pub fn look_again(&mut self) {
        self.planned_at = None;
    }

    /// Whether the schedule has ended early, so that the games dealt out are no longer needed.
    pub fn is_settled(&mut self, ledger: &Ledger) -> bool {
        let can_end_early = ledger.tournament().settings.schedule.kind().can_end_early();
        let settled = can_end_early && ledger.plan().has_ended_early();
        if settled {
            self.pass = Box::new(std::iter::empty());
        }
        settled
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::schedule::{Field, Results, Schedule, ScheduleChoices, Score};

    const ONE_SLOT: Outlook = Outlook { slots: 1, budget: None };

    struct Four {
        schedule: Schedule,
        results: Results,
    }

    impl Four {
        fn playing(schedule: &str) -> Four {
            let choices = ScheduleChoices { name: Some(schedule.into()), ..Default::default() };
            Four { schedule: choices.resolve(None, 4).unwrap(), results: Results::new() }
        }

        fn finish(&mut self, games: &[Fixture]) {
            let won =
                Score { half_points: [2, 0], forfeited: [false; 2], margin: 1, moves_hash: 0 };
            games.iter().for_each(|&game| _ = self.results.insert(game, won));
        }
    }

    impl Scheduled for Four {
        fn plan(&self) -> Plan {
            self.schedule.kind().plan(&Field {
                names: vec!["a", "b", "c", "d"],
                games_per_pair: 2,
                results: &self.results,
                pairing_scores: Default::default(),
                withdrawn: Default::default(),
                rules: Default::default(),
                rubric_matches: Default::default(),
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
        let mut dealt = Vec::new();
        while let Some(game) = queue.next(state, |game| !dealt.contains(game)) {
            dealt.push(game);
        }
        dealt
    }

    #[test]
    fn shards_together_deal_each_missing_game_once() {
        let mut state = Four::playing("round-robin");
        let mut all: Vec<_> = state.plan().fixtures().collect();
        state.finish(&all.split_off(9));
        let shard = |index| {
            deal(&mut Queue::new(&state, Share::Shard(Shard { index, of: 5 }), ONE_SLOT), &state)
        };
        let mut dealt: Vec<_> = (0..5).flat_map(shard).collect();
        dealt.sort();
        all.sort();
        assert_eq!(dealt, all);
    }

    #[test]
    fn a_new_round_is_dealt_once_the_last_is_over_but_not_by_a_worker() {
        let mut state = Four::playing("knockout");
        let mut whole = Queue::new(&state, Share::WHOLE, ONE_SLOT);
        let mut worker = Queue::new(&state, Share::Shard(Shard { index: 0, of: 2 }), ONE_SLOT);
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
        let mut queue = Queue::new(&state, Share::WHOLE, ONE_SLOT);
        let void = deal(&mut queue, &state)[3];
        assert_eq!(queue.next(&state, |game| *game == void), None);
        queue.look_again();
        assert_eq!(queue.next(&state, |game| *game == void), Some(void));
    }
}

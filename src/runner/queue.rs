//! Deals out the missing games without ever holding a list of them.

use std::fmt;
use std::str::FromStr;

use crate::model::tournament::Schedule;
use crate::schedule::{Fixture, Match};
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

pub struct Queue {
    shard: Shard,
    /// One of many workers would play a new round's share alone, while the others had left.
    last_round: u32,
    pass: Box<dyn Iterator<Item = Fixture>>,
    /// The state of the ledger that the pass was planned from, unless a game has come back since.
    planned_at: Option<u64>,
}

impl Queue {
    pub fn new(ledger: &Ledger, shard: Shard) -> Queue {
        let open_rounds = || ledger.field().plan().matches.iter().map(|one| one.round).max();
        let last_round = (shard != Shard::WHOLE).then(open_rounds).flatten().unwrap_or(u32::MAX);
        Queue { shard, last_round, pass: Box::new(std::iter::empty()), planned_at: None }
    }

    fn share(&self, ledger: &Ledger) -> impl Iterator<Item = Fixture> + use<> {
        let fixtures = ledger.field().plan().matches.into_iter().flat_map(Match::fixtures);
        let last_round = self.last_round;
        fixtures
            .skip(self.shard.index)
            .step_by(self.shard.of)
            .take_while(move |fixture| fixture.round <= last_round)
    }

    pub fn missing<'a>(&self, ledger: &'a Ledger) -> impl Iterator<Item = Fixture> + use<'a> {
        self.share(ledger).filter(|fixture| !ledger.results.contains_key(fixture))
    }

    /// Plans again at the end of a pass, since what has finished may have opened a new round.
    pub fn next(&mut self, ledger: &Ledger, wanted: impl Fn(&Fixture) -> bool) -> Option<Fixture> {
        loop {
            let found =
                self.pass.find(|fixture| !ledger.results.contains_key(fixture) && wanted(fixture));
            if found.is_some() || self.planned_at == Some(ledger.changes) {
                return found;
            }
            self.pass = Box::new(self.share(ledger));
            self.planned_at = Some(ledger.changes);
        }
    }

    /// For when a game has come back unplayed.
    pub fn look_again(&mut self) {
        self.planned_at = None;
    }

    /// Whether a sequential test has its answer, so that the games dealt out are no longer needed.
    pub fn is_settled(&mut self, ledger: &Ledger) -> bool {
        let is_test = matches!(ledger.tournament.settings.schedule, Schedule::Sprt { .. });
        let settled =
            is_test && ledger.field().plan().sprt.is_some_and(|test| test.answer.is_some());
        if settled {
            self.pass = Box::new(std::iter::empty());
        }
        settled
    }
}

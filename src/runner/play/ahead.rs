//! Uses an autograder's idle slots for games that a match may yet need.
//!
//! A match ends as soon as its mark is settled, so its last games are asked for one at a time. A
//! game that is played ahead is kept out of the journal until the plan asks for it, and is thrown
//! away if the plan never does. The folder therefore gets the same games as with one slot.

use std::collections::{BTreeMap, HashSet};

use super::slots::{DealtGame, Finished};
use crate::schedule::{Fixture, Match};
use crate::store::Ledger;
use crate::support::interrupt::StopFlag;

#[derive(Default)]
pub struct Ahead {
    games: BTreeMap<Fixture, State>,
}

enum State {
    InPlay(StopFlag),
    Ended(Box<(DealtGame, Finished)>),
}

impl Ahead {
    pub fn has(&self, fixture: &Fixture) -> bool {
        self.games.contains_key(fixture)
    }

    /// Deals the game that is likeliest to be needed, of a match that waits for one of the games
    /// that are `handed_out`.
    pub fn deal(&mut self, ledger: &Ledger, handed_out: &HashSet<Fixture>) -> Option<DealtGame> {
        let is_under_way =
            |one: &Match| handed_out.iter().any(|game| game.pair == one.pair && !self.has(game));
        let next_of = |&(one, at_most): &(Match, u32)| {
            let mut later = (one.games..at_most).map(|number| one.fixture(number)).enumerate();
            later.find(|(_, game)| !self.has(game) && ledger.is_missing(*game))
        };
        let open = ledger.plan().open_matches;
        let (_, fixture) =
            open.iter().filter(|(one, _)| is_under_way(one)).filter_map(next_of).min()?;
        let dealt = DealtGame::new(ledger, fixture);
        self.games.insert(fixture, State::InPlay(dealt.stop.clone()));
        Some(dealt)
    }

    /// Keeps a game that has ended if it was played ahead, and gives back any other.
    pub fn hold(&mut self, ended: (DealtGame, Finished)) -> Option<(DealtGame, Finished)> {
        let Some(state) = self.games.get_mut(&ended.0.fixture) else { return Some(ended) };
        *state = State::Ended(Box::new(ended));
        None
    }

    /// Gives the ended games that the plan now asks for. Those in play that it asks for become
    /// ordinary games, and those that it can no longer ask for are stopped.
    pub fn release(&mut self, ledger: &Ledger) -> Vec<(DealtGame, Finished)> {
        if self.games.is_empty() {
            return Vec::new();
        }
        let (plan, mut released) = (ledger.plan(), Vec::new());
        for (game, state) in std::mem::take(&mut self.games) {
            let is_within = |one: &Match, games| one.pair == game.pair && game.number < games;
            let is_asked_for = plan.matches.iter().any(|one| is_within(one, one.games));
            let is_possible = plan.open_matches.iter().any(|(one, most)| is_within(one, *most));
            match state {
                State::Ended(ended) if is_asked_for => released.push(*ended),
                State::InPlay(_) if is_asked_for => {}
                State::Ended(_) if !is_possible => {}
                state => {
                    if let State::InPlay(stop) = &state
                        && !is_possible
                    {
                        stop.raise();
                    }
                    self.games.insert(game, state);
                }
            }
        }
        released
    }
}

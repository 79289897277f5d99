//! What the staff's decisions do to rounds that are already paired.

use std::collections::HashSet;

use anyhow::Result;

use super::Ledger;
use crate::schedule::Fixture;
use crate::store::journal::{Entry, Ruling};
use crate::store::summary::{Summary, overruled};
use crate::store::tail::Intake;

impl Ledger {
    /// Records which of the game's scores each later round is paired by.
    pub(super) fn note_pairing_scores(&mut self, fixture: Fixture) {
        let game = &self.summaries[&fixture];
        if self.ruling(game).is_none_or(|latest| latest.paired_rounds == 0) {
            self.pairing_scores.remove(&fixture);
            return;
        }
        let is_on_it = |ruling: &&Ruling| {
            ruling.game == game.id
                && ruling.play == game.play
                && ruling.unplayed == game.is_derived()
        };
        let rulings = self.decisions.iter().filter_map(|decision| match decision {
            Entry::Ruling(ruling) => Some(ruling),
            _ => None,
        });
        let mut rulings: Vec<_> = rulings.filter(is_on_it).collect();
        rulings.sort_by_key(|ruling| ruling.at_ms);
        let ruled = rulings
            .into_iter()
            .map(|ruling| (ruling.paired_rounds, overruled(game.score, ruling.decision)));
        self.pairing_scores.insert(fixture, [(0, game.score)].into_iter().chain(ruled).collect());
    }

    /// How many played games are in rounds that were paired by a game that is to be `replayed`. If
    /// a new result differs, those rounds are paired again, and any of these games may stop
    /// counting.
    pub fn games_that_hang_on(&self, replayed: impl Fn(&Summary) -> bool) -> usize {
        let mut played = self.counted_of(None);
        played.retain(|game| !game.is_derived());
        let first =
            played.iter().filter(|game| replayed(game)).map(|game| game.fixture.round).min();
        played.iter().filter(|game| first.is_some_and(|first| game.fixture.round > first)).count()
    }

    /// How many played games of later rounds would stop counting if this decision were recorded,
    /// because those rounds would be paired again. Nothing is written.
    pub fn games_set_aside_by(&self, decision: &Entry) -> Result<usize> {
        let mut played = self.counted_of(None);
        played.retain(|game| game.fixture.round > 0 && !game.is_derived());
        if played.is_empty() {
            return Ok(0);
        }
        let mut after = Ledger::read(self.folder.clone())?;
        after.take_in_decision(decision.clone());
        after.derive_forfeits()?;
        let kept: HashSet<_> = after.plan().fixtures().collect();
        Ok(played.iter().filter(|game| !kept.contains(&game.fixture)).count())
    }
}

//! Shows a ladder as it stood at the end of an earlier round.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::Ledger;
use crate::model::{Play, Round};
use crate::schedule::{Fixture, Results};
use crate::store::journal::{Entry, stamp_after};
use crate::store::summary::Summary;
use crate::store::tail::Intake;

impl Ledger {
    /// The ledger at the end of `round`. `None` unless this is a ladder that has begun a later
    /// round.
    pub fn past_round(&self, round: u32) -> Option<Ledger> {
        let next =
            self.tournament.ladder.as_ref()?.rounds.get(round as usize).filter(|_| round > 0)?;
        if let Some(present) = &self.present {
            return present.past_round(round);
        }
        let mut past =
            Ledger::empty(self.folder.clone(), self.tournament.in_round(round), self.game.clone());
        for decision in self.decisions.iter().filter(|one| one.at_ms() < next.began_at_ms) {
            past.take_in_decision(decision.clone());
        }
        for fixture in past.tournament.plan(&Results::new(), BTreeSet::new()).fixtures() {
            let first = Play { revisions: past.tournament.revisions(fixture), rerun: None };
            let counted = |first: &Summary| {
                self.play(fixture, past.tournament.current_play(&first.id, fixture))
            };
            if let Some(game) = self.play(fixture, first).and_then(counted) {
                past.summaries.insert(fixture, game.clone());
                past.settle(fixture);
            }
        }
        Some(Ledger { is_past: true, not_enforced: self.not_enforced.clone(), ..past })
    }

    /// Like [`Ledger::past_round`], but the result can also give the rounds before its own.
    pub fn into_past_round(self, round: u32) -> Option<Ledger> {
        let past = self.past_round(round)?;
        Some(Ledger { present: Some(Arc::new(self)), ..past })
    }

    pub fn round_before(&self) -> Option<Ledger> {
        if self.is_past && self.present.is_none() {
            return None;
        }
        self.past_round(self.tournament.ladder.as_ref()?.round() - 1)
    }

    fn play(&self, fixture: Fixture, play: Play) -> Option<&Summary> {
        let replaced = || Some(&self.replaced[*self.positions_in_replaced.get(&(fixture, play))?]);
        self.summaries.get(&fixture).filter(|game| game.play == play).or_else(replaced)
    }

    /// A round that begins now, or `None` if the latest still has games to play.
    pub fn next_round(&self) -> Option<Round> {
        let began_at_ms = stamp_after(self.decisions.iter().map(Entry::at_ms).max());
        let is_over = !self.plan().fixtures().any(|fixture| self.is_missing(fixture));
        is_over.then(|| Round { began_at_ms, game_reruns: self.tournament.game_reruns.len() })
    }
}

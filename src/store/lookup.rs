//! Lists and finds a ledger's games, and loads them whole.

use std::collections::HashSet;

use anyhow::Result;

use super::journal::{Decision, Entry, Ruling, StoredGame};
use super::ledger::Ledger;
use super::summary::Summary;
use super::tail;
use crate::model::{Ending, Overruled, Verdict};
use crate::support::{list, quote, refuse, shell_word};

impl Ledger {
    /// The games that the standings count, in the order of the schedule: a team's, or everyone's.
    /// Each call works out the whole schedule, so a loop over teams uses [`Ledger::counted_by_team`].
    pub fn counted_of(&self, team: Option<usize>) -> Vec<&Summary> {
        let mut plan = self.plan();
        plan.matches.retain(|one| team.is_none_or(|team| one.pair.contains(&team)));
        plan.played(self.summaries()).map(|(_, game)| game).collect()
    }

    /// The result of [`Ledger::counted_of`] for every entrant, by position.
    pub fn counted_by_team(&self) -> Vec<Vec<&Summary>> {
        let mut lists = vec![Vec::new(); self.tournament().entrants.len()];
        for game in self.counted_of(None) {
            for team in game.fixture.pair {
                lists[team].push(game);
            }
        }
        lists
    }

    /// Puts games that others will see in the order of their ids, if teams have aliases. The order of
    /// the schedule can follow the alphabetical order of the teams' real names, and give those away.
    pub fn hide_order_of_names(&self, games: &mut [&Summary]) {
        if self.tournament().has_aliases() {
            games.sort_by_key(|game| &game.id);
        }
    }

    /// The games on record that no longer count.
    pub fn uncounted_of(&self, team: Option<usize>) -> Vec<&Summary> {
        let counted: HashSet<_> = self.counted_of(team).iter().map(|game| game.fixture).collect();
        let mut dropped: Vec<_> =
            self.summaries().values().filter(|game| !counted.contains(&game.fixture)).collect();
        dropped.sort_by_key(|game| game.fixture);
        let games = self.replaced().iter().chain(dropped);
        games.filter(|game| team.is_none_or(|team| game.fixture.pair.contains(&team))).collect()
    }

    /// The current plays, and then those that reruns have replaced.
    pub fn on_record(&self) -> impl Iterator<Item = &Summary> {
        self.summaries().values().chain(self.replaced())
    }

    /// Finds the current play of a game by its id, or by a part of the id that fits no other game.
    pub fn find(&self, id: &str) -> Result<&Summary> {
        self.find_among(self.summaries().values(), id)
    }

    /// Like [`Ledger::find`], but gives a replaced play of a game that has no current one.
    pub fn find_on_record(&self, id: &str) -> Result<&Summary> {
        self.find_among(self.on_record(), id)
    }

    fn find_among<'a>(
        &self,
        games: impl Iterator<Item = &'a Summary>,
        id: &str,
    ) -> Result<&'a Summary> {
        let mut seen = HashSet::new();
        let mut alike: Vec<_> =
            games.filter(|game| game.id.contains(id) && seen.insert(&game.id)).collect();
        alike.sort_by_key(|game| game.fixture);
        match alike.iter().find(|game| game.id == id).or(alike.first().filter(|_| alike.len() == 1))
        {
            Some(game) => Ok(game),
            None if alike.is_empty() => {
                let folder = shell_word(&self.folder().shown);
                refuse!("no finished game {}; `testgame show {folder}` lists them", quote(id))
            }
            None => refuse!(
                "{} fits several games; choose from {}",
                quote(id),
                list(alike.iter().map(|game| &game.id))
            ),
        }
    }

    /// Reads the whole game from its journal, and applies any ruling to its result.
    pub fn load(&self, game: &Summary) -> Result<StoredGame> {
        let mut stored = match &game.line {
            Some(line) => match line.read()? {
                Some(Entry::Game(stored)) if stored.record.id == game.id => *stored,
                _ => {
                    // An index is trusted by its journal's length and date alone, so it can hide
                    // damage.
                    tail::find_damage(&line.journal, &self.folder().shown)?;
                    refuse!("{} changed while it was read; try again", line.journal.display())
                }
            },
            None => self.forfeit(game.fixture)?,
        };
        if let Some(Ruling { decision, reason, .. }) = self.ruling(game) {
            let seat = |seat: usize| Some(stored.record.players[seat].seat.clone());
            let (kind, winner) = match decision {
                Decision::FirstWins => (Ending::Finished, seat(0)),
                Decision::SecondWins => (Ending::Finished, seat(1)),
                Decision::Draw => (Ending::Finished, None),
                Decision::BothLose => (Ending::DoubleForfeit, None),
            };
            let ruled = Verdict {
                kind,
                winner,
                reason: None,
                detail: Some(format!("Set by a ruling: {reason}")),
            };
            let replaced = std::mem::replace(&mut stored.record.result, ruled);
            stored.record.ruling = Some(Overruled { reason: reason.clone(), replaced });
        }
        Ok(stored)
    }
}

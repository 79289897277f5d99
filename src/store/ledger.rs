//! Reads all of a folder's journals as one, and works out which results count.
//!
//! Only a small summary of each game stays in memory. `lookup.rs` loads whole games on demand.

mod marks;
mod pairings;
mod rounds;

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use rustc_hash::FxHashMap;

use super::folder::{Folder, TOURNAMENT};
use super::forfeit;
use super::journal::{Entry, Line, Ruling, StoredGame, Withdrawal};
use super::summary::{GameFacts, Summary, overruled};
use super::tail::{self, Cursor, Intake};
use crate::games::{self, SharedGame};
use crate::model::{Play, Rubric, Tournament};
use crate::schedule::{ByFixture, Fixture, PairingScores, Plan, Results};
use crate::support::quote;

pub struct Ledger {
    folder: Folder,
    tournament: Arc<Tournament>,
    game: SharedGame,
    results: Results,
    pairing_scores: PairingScores,
    summaries: ByFixture<Summary>,
    replaced: Vec<Summary>,
    not_enforced: BTreeSet<String>,
    changes: u64,
    is_past: bool,
    /// If a user has asked for a past round, the whole ledger, which has the rounds before it too.
    present: Option<Arc<Ledger>>,
    /// Every ruling, withdrawal and mark, in the order of reading.
    decisions: Vec<Entry>,
    /// The latest ruling for each game, play and value of [`Ruling::unplayed`].
    rulings: HashMap<(String, Play, bool), Ruling>,
    /// The latest withdrawal, or undoing of one, for each team.
    withdrawals: BTreeMap<String, Withdrawal>,
    /// The games in `summaries` that were given a withdrawn team's forfeit.
    forfeits: Vec<Fixture>,
    /// Whether a result or a decision has changed, so that those forfeits must be derived again.
    forfeits_are_stale: bool,
    /// Each entrant's position, by its name.
    positions: FxHashMap<String, usize>,
    cursors: HashMap<PathBuf, Cursor>,
    tournament_stamp: Option<(u64, std::time::SystemTime)>,
    positions_in_replaced: HashMap<(Fixture, Play), usize>,
}

fn stamp(folder: &Folder) -> Option<(u64, std::time::SystemTime)> {
    let metadata = fs::metadata(folder.path.join(TOURNAMENT)).ok()?;
    Some((metadata.len(), metadata.modified().ok()?))
}

impl Ledger {
    pub fn open(path: &Path) -> Result<Ledger> {
        Ledger::read(Folder::open(path)?)
    }

    pub fn read(folder: Folder) -> Result<Ledger> {
        let tournament_stamp = stamp(&folder);
        let tournament = folder.tournament()?;
        let game = games::of_results(&tournament.settings, &folder.path)?;
        let mut ledger = Ledger { tournament_stamp, ..Ledger::empty(folder, tournament, game) };
        ledger.refresh()?;
        Ok(ledger)
    }

    fn empty(folder: Folder, tournament: Tournament, game: SharedGame) -> Ledger {
        Ledger {
            game,
            positions: tournament.names().into_iter().map(String::from).zip(0..).collect(),
            tournament: Arc::new(tournament),
            folder,
            is_past: false,
            present: None,
            tournament_stamp: None,
            results: Results::new(),
            pairing_scores: PairingScores::new(),
            summaries: ByFixture::new(),
            replaced: Vec::new(),
            decisions: Vec::new(),
            rulings: HashMap::new(),
            withdrawals: BTreeMap::new(),
            forfeits: Vec::new(),
            forfeits_are_stale: false,
            not_enforced: BTreeSet::new(),
            changes: 0,
            cursors: HashMap::new(),
            positions_in_replaced: HashMap::new(),
        }
    }

    pub fn folder(&self) -> &Folder {
        &self.folder
    }

    pub fn tournament(&self) -> &Arc<Tournament> {
        &self.tournament
    }

    pub fn game(&self) -> &SharedGame {
        &self.game
    }

    /// The results of the current plays, with the rulings applied.
    pub fn results(&self) -> &Results {
        &self.results
    }

    pub fn summaries(&self) -> &ByFixture<Summary> {
        &self.summaries
    }

    /// The plays that a rerun, or the undoing of one, has replaced.
    pub fn replaced(&self) -> &[Summary] {
        &self.replaced
    }

    /// What was not enforced in at least one game.
    pub fn not_enforced(&self) -> &BTreeSet<String> {
        &self.not_enforced
    }

    /// A counter that grows with every entry read, so that a caller can tell when to redraw.
    pub fn changes(&self) -> u64 {
        self.changes
    }

    /// Whether this ledger shows an earlier round of a ladder. Such a ledger never changes.
    pub fn is_past(&self) -> bool {
        self.is_past
    }

    /// Reads what any process has added since the last call. Starts again from the beginning if
    /// `tournament.json` has changed, or a journal was edited.
    pub fn refresh(&mut self) -> Result<()> {
        if self.is_past {
            return Ok(());
        }
        if !self.cursors.iter().any(|(path, cursor)| cursor.is_outdated(path)) {
            let read = tail::journals(&self.folder).and_then(|journals| self.follow(&journals));
            // The stamp is checked after reading. The read may have failed on the game of an
            // entrant that a newer `tournament.json` adds.
            if stamp(&self.folder) == self.tournament_stamp {
                return read;
            }
        }
        let changes = self.changes;
        *self = Ledger::read(self.folder.clone())?;
        self.changes += changes + 1;
        Ok(())
    }

    /// Takes in what has been added to these journals.
    pub fn follow(&mut self, journals: &[PathBuf]) -> Result<()> {
        let (before, shown) = (self.changes, self.folder.shown.clone());
        let read = journals.iter().try_for_each(|path| {
            let mut cursor = self.cursors.get(path).copied().unwrap_or_default();
            let read = cursor.advance(path, &shown, self);
            self.cursors.insert(path.clone(), cursor);
            read
        });
        if self.changes != before {
            self.derive_forfeits()?;
        }
        read
    }

    /// A text that changes whenever `tournament.json` or the part of a journal that was read
    /// changes.
    pub fn fingerprint(&self) -> String {
        let cursors: BTreeMap<_, _> =
            self.cursors.iter().map(|(path, cursor)| (path.file_name(), cursor)).collect();
        format!("{:?} {cursors:?}", self.tournament_stamp)
    }

    /// Puts a game's result into `results`, with any ruling applied.
    fn settle(&mut self, fixture: Fixture) {
        let game = &self.summaries[&fixture];
        let score =
            self.ruling(game).map_or(game.score, |ruling| overruled(game.score, ruling.decision));
        self.results.insert(fixture, score);
        self.note_pairing_scores(fixture);
    }

    /// Where later pairings need a result for every game, a withdrawn team forfeits those that it
    /// has not played. A round's forfeits come once its other games are over.
    fn derive_forfeits(&mut self) -> Result<()> {
        if std::mem::take(&mut self.forfeits_are_stale) {
            for fixture in std::mem::take(&mut self.forfeits) {
                if self.summaries[&fixture].is_derived() {
                    self.summaries.remove(&fixture);
                    self.results.remove(&fixture);
                }
            }
        }
        let is_anyone_withdrawn = self.withdrawals.values().any(|latest| latest.withdrawn);
        if !is_anyone_withdrawn || self.tournament.settings.schedule.kind().has_fixed_pairs() {
            return Ok(());
        }
        loop {
            let plan = self.plan();
            let unplayed = plan.fixtures().filter(|fixture| !self.results.contains_key(fixture));
            let forfeited = unplayed.map(|fixture| self.has_withdrawn(fixture).then_some(fixture));
            let forfeited = forfeited.collect::<Option<Vec<_>>>().unwrap_or_default();
            if forfeited.is_empty() {
                return Ok(());
            }
            for fixture in forfeited {
                let margin = self.game.info().forfeit_margin;
                let summary =
                    Summary::of(&GameFacts::of(&self.forfeit(fixture)?, margin), fixture, None);
                self.summaries.insert(fixture, summary);
                self.forfeits.push(fixture);
                self.settle(fixture);
            }
        }
    }

    pub(super) fn forfeit(&self, fixture: Fixture) -> Result<StoredGame> {
        let in_force = |entrant| self.last_withdrawal(entrant).filter(|last| last.withdrawn);
        forfeit::derive(&self.tournament, &*self.game, fixture, fixture.seats().map(in_force))
    }

    pub fn ruling(&self, game: &Summary) -> Option<&Ruling> {
        if self.rulings.is_empty() {
            return None;
        }
        self.rulings.get(&(game.id.clone(), game.play, game.is_derived()))
    }

    /// The entrant's last withdrawal, or the undoing of it.
    pub fn last_withdrawal(&self, entrant: usize) -> Option<&Withdrawal> {
        self.withdrawals.get(self.tournament.entrants[entrant].name())
    }

    /// Why the entrant was withdrawn, if it is.
    pub fn withdrawal(&self, entrant: usize) -> Option<&str> {
        let last = self.last_withdrawal(entrant)?;
        last.withdrawn.then_some(&last.reason)
    }

    pub fn withdrawn(&self) -> BTreeSet<usize> {
        let in_force = self.withdrawals.values().filter(|last| last.withdrawn);
        in_force.filter_map(|last| self.positions.get(&last.name).copied()).collect()
    }

    fn has_withdrawn(&self, fixture: Fixture) -> bool {
        fixture.pair.iter().any(|&entrant| self.withdrawal(entrant).is_some())
    }

    /// Whether a scheduled game has still to be played. A withdrawn team's games are never missing.
    pub fn is_missing(&self, fixture: Fixture) -> bool {
        !self.results.contains_key(&fixture) && !self.has_withdrawn(fixture)
    }

    pub fn plan(&self) -> Plan {
        self.plan_for(self.tournament.rubric.as_ref())
    }

    /// See [`Tournament::plan_for`].
    pub fn plan_for(&self, rubric: Option<&Rubric>) -> Plan {
        let mut withdrawn = self.withdrawn();
        withdrawn.retain(|&one| self.last_withdrawal(one).is_some_and(|last| !last.bracket_stands));
        self.tournament.plan_for(rubric, &self.results, self.pairing_scores.clone(), withdrawn)
    }
}

impl Intake for Ledger {
    fn forfeit_margin(&self) -> i32 {
        self.game.info().forfeit_margin
    }

    fn take_in_game(&mut self, game: &GameFacts, line: Line) -> Result<(), String> {
        let [first, second] = game.names.map(|name| {
            self.positions
                .get(name)
                .copied()
                .ok_or_else(|| format!("{} is not an entrant", quote(name)))
        });
        let fixture = Fixture::seated(game.round, game.number, [first?, second?]);
        let summary = Summary::of(game, fixture, Some(line));
        if summary.play != self.tournament.current_play(game.id, fixture) {
            let at = self.positions_in_replaced.entry((fixture, summary.play));
            let at = *at.or_insert(self.replaced.len());
            match self.replaced.get_mut(at) {
                None => self.replaced.push(summary),
                Some(old) if summary.precedes(old) => *old = summary,
                Some(_) => {}
            }
        } else if self.summaries.get(&fixture).is_none_or(|old| summary.precedes(old)) {
            for &promise in &game.not_enforced {
                if !self.not_enforced.contains(promise) {
                    self.not_enforced.insert(promise.into());
                }
            }
            self.forfeits_are_stale |= self.summaries.insert(fixture, summary).is_some();
            self.settle(fixture);
        }
        self.changes += 1;
        Ok(())
    }

    fn take_in_decision(&mut self, decision: Entry) {
        self.decisions.push(decision.clone());
        match decision {
            Entry::Game(_) => unreachable!("a game is no decision"),
            Entry::Mark(_) => {}
            Entry::Withdrawal(new) => {
                if self.withdrawals.get(&new.name).is_none_or(|old| old.at_ms <= new.at_ms) {
                    self.withdrawals.insert(new.name.clone(), new);
                }
            }
            Entry::Ruling(new) => {
                let key = (new.game.clone(), new.play, new.unplayed);
                let ruled = self.summaries.values().find(|game| game.id == new.game);
                let ruled = ruled.map(|game| game.fixture);
                if self.rulings.get(&key).is_none_or(|old| old.at_ms <= new.at_ms) {
                    self.rulings.insert(key, new);
                }
                if let Some(fixture) = ruled {
                    self.settle(fixture);
                }
            }
        }
        self.forfeits_are_stale = true;
        self.changes += 1;
    }
}

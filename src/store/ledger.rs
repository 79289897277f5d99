//! All of a folder's journals read as one, with a small summary of each game in memory.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{BufRead, BufReader, ErrorKind, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow};

use super::folder::{Folder, JOURNALS, TOURNAMENT};
use super::journal::{self, Decision, Entry, Ruling, StoredGame, Withdrawal};
use crate::games::{self, SharedGame};
use crate::model::record::{Ending, Overruled, Reason, Verdict};
use crate::model::tournament::Tournament;
use crate::schedule::{Fixture, Plan, Results, Score};
use crate::support::error::{bad_input, refuse};
use crate::support::remedy::Remedy;
use crate::support::text::{list, quote};

const MAX_LINE: u64 = 64 << 20;

pub struct Ledger {
    pub folder: Folder,
    pub tournament: Arc<Tournament>,
    pub game: SharedGame,
    /// The results of the entrants' current revisions, with the rulings applied.
    pub results: Results,
    pub summaries: BTreeMap<Fixture, Summary>,
    /// Games of earlier revisions.
    pub replaced: Vec<Summary>,
    /// The latest for each game.
    pub rulings: HashMap<(String, [u32; 2]), Ruling>,
    /// The latest for each team.
    withdrawals: BTreeMap<String, Withdrawal>,
    /// What was not enforced in at least one game.
    pub not_enforced: BTreeSet<String>,
    /// Goes up with every entry read.
    pub changes: u64,
    places: HashMap<String, usize>,
    cursors: HashMap<Arc<Path>, Cursor>,
    tournament_stamp: Option<(u64, std::time::SystemTime)>,
    replaced_seen: HashSet<(Fixture, [u32; 2])>,
}

#[derive(Clone, Debug)]
pub struct Summary {
    pub id: String,
    pub fixture: Fixture,
    pub revisions: [u32; 2],
    /// The referee's result, before any ruling.
    pub score: Score,
    pub board: [i32; 2],
    pub reason: Option<Reason>,
    pub finished_at_ms: u64,
    journal: Arc<Path>,
    offset: u64,
}

impl Summary {
    fn involves(&self, team: Option<usize>) -> bool {
        team.is_none_or(|team| self.fixture.pair.contains(&team))
    }
}

#[derive(Clone, Copy, Default)]
struct Cursor {
    offset: u64,
    line: u64,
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
        let mut ledger = Ledger {
            game: games::find(&tournament.settings.game)?,
            places: tournament.names().into_iter().map(String::from).zip(0..).collect(),
            tournament: Arc::new(tournament),
            folder,
            tournament_stamp,
            results: Results::new(),
            summaries: BTreeMap::new(),
            replaced: Vec::new(),
            rulings: HashMap::new(),
            withdrawals: BTreeMap::new(),
            not_enforced: BTreeSet::new(),
            changes: 0,
            cursors: HashMap::new(),
            replaced_seen: HashSet::new(),
        };
        ledger.refresh()?;
        Ok(ledger)
    }

    /// Takes in whatever any process has added since the last time.
    pub fn refresh(&mut self) -> Result<()> {
        let read = self
            .journals()
            .and_then(|journals| journals.iter().try_for_each(|path| self.follow(path)));
        // Checked last, because a new entrant's first game can be what has just failed to read.
        if stamp(&self.folder) == self.tournament_stamp {
            return read;
        }
        let changes = self.changes;
        *self = Ledger::read(self.folder.clone())?;
        self.changes += changes + 1;
        Ok(())
    }

    fn journals(&self) -> Result<Vec<PathBuf>> {
        let mut journals =
            match crate::support::files::visible_entries(&self.folder.path.join(JOURNALS)) {
                Err(cause) if cause.kind() == ErrorKind::NotFound => Vec::new(),
                listed => listed
                    .with_context(|| format!("cannot read {}", self.folder.shown.display()))?,
            };
        journals.retain(|path| crate::support::files::extension(path) == "jsonl");
        Ok(journals)
    }

    /// Takes in what has been added to one journal.
    pub fn follow(&mut self, path: &Path) -> Result<()> {
        let (path, mut cursor): (Arc<Path>, _) =
            (path.into(), self.cursors.get(path).copied().unwrap_or_default());
        let shown = self.folder.shown.join(JOURNALS).join(path.file_name().unwrap_or_default());
        let mut line = Vec::new();
        let mut reader = open_at(&path, cursor.offset)
            .with_context(|| format!("cannot read {}", shown.display()))?;
        loop {
            line.clear();
            let length = reader.by_ref().take(MAX_LINE).read_until(b'\n', &mut line)? as u64;
            // A last line with no end is being written, or was torn. Its game is still missing.
            if line.last() != Some(&b'\n') && length < MAX_LINE {
                return Ok(());
            }
            if !line.trim_ascii().is_empty() {
                journal::decode(&line).and_then(|entry| self.take_in(entry, &path, cursor.offset)).map_err(|cause| {
                    anyhow!(
                        "{} line {} is damaged: {cause}; restore it from a backup, or delete the \
                         line and run the tournament again to replay its game",
                        shown.display(),
                        cursor.line + 1
                    )
                })?;
            }
            cursor = Cursor { offset: cursor.offset + length, line: cursor.line + 1 };
            self.cursors.insert(Arc::clone(&path), cursor);
            self.changes += 1;
        }
    }

    fn take_in(&mut self, entry: Entry, journal: &Arc<Path>, offset: u64) -> Result<(), String> {
        match entry {
            Entry::Game(game) => self.take_in_game(*game, journal, offset)?,
            Entry::Withdrawal(new) => {
                if self.withdrawals.get(&new.name).is_none_or(|old| old.at_ms <= new.at_ms) {
                    self.withdrawals.insert(new.name.clone(), new);
                }
            }
            Entry::Ruling(new) => {
                let key = (new.game.clone(), new.revisions);
                let ruled = self
                    .summaries
                    .values()
                    .find(|game| game.id == new.game)
                    .map(|game| game.fixture);
                if self.rulings.get(&key).is_none_or(|old| old.at_ms <= new.at_ms) {
                    self.rulings.insert(key, new);
                }
                ruled.into_iter().for_each(|fixture| self.settle(fixture));
            }
        }
        Ok(())
    }

    fn take_in_game(
        &mut self,
        game: StoredGame,
        journal: &Arc<Path>,
        offset: u64,
    ) -> Result<(), String> {
        let [first, second] = game.record.players.each_ref().map(|player| {
            let place = self.places.get(&player.name).copied();
            place.ok_or_else(|| format!("{} is not an entrant", quote(&player.name)))
        });
        let seats = [first?, second?];
        let fixture = Fixture::seated(game.round, game.number, seats);
        let summary = Summary {
            score: score(&game, self.game.info().forfeit_margin),
            board: game.record.players.each_ref().map(|player| player.score),
            reason: game.record.result.reason,
            finished_at_ms: game.record.finished_at_ms,
            id: game.record.id,
            fixture,
            revisions: game.revisions,
            journal: Arc::clone(journal),
            offset,
        };
        let precedence = |game: &Summary| (game.finished_at_ms, Arc::clone(&game.journal));
        if game.revisions != seats.map(|entrant| self.tournament.entrants[entrant].revision) {
            if self.replaced_seen.insert((fixture, game.revisions)) {
                self.replaced.push(summary);
            }
        } else if self
            .summaries
            .get(&fixture)
            .is_none_or(|old| precedence(&summary) < precedence(old))
        {
            self.not_enforced.extend(game.record.not_enforced);
            self.summaries.insert(fixture, summary);
            self.settle(fixture);
        }
        Ok(())
    }

    fn settle(&mut self, fixture: Fixture) {
        let game = &self.summaries[&fixture];
        let score =
            self.ruling(game).map_or(game.score, |ruling| overruled(game.score, ruling.decision));
        self.results.insert(fixture, score);
    }

    pub fn ruling(&self, game: &Summary) -> Option<&Ruling> {
        self.rulings.get(&(game.id.clone(), game.revisions))
    }

    /// Why the entrant was withdrawn, if it is.
    pub fn withdrawal(&self, entrant: usize) -> Option<&str> {
        let latest = self.withdrawals.get(self.tournament.entrants[entrant].name())?;
        latest.withdrawn.then_some(&latest.reason)
    }

    pub fn withdrawn(&self) -> BTreeSet<usize> {
        (0..self.tournament.entrants.len()).filter(|&one| self.withdrawal(one).is_some()).collect()
    }

    pub fn plan(&self) -> Plan {
        self.tournament.plan(&self.results, self.withdrawn())
    }

    /// The games that the standings count, in the order of the schedule: a team's, or everyone's.
    pub fn counted_of(&self, team: Option<usize>) -> Vec<&Summary> {
        let plan = self.plan();
        let games = plan.played(&self.results).map(|(fixture, _)| &self.summaries[fixture]);
        games.filter(|game| game.involves(team)).collect()
    }

    /// The games on record that no longer count.
    pub fn uncounted_of(&self, team: Option<usize>) -> Vec<&Summary> {
        let counted: HashSet<_> = self.counted_of(team).iter().map(|game| game.fixture).collect();
        let dropped = self.summaries.values().filter(|game| !counted.contains(&game.fixture));
        self.replaced.iter().chain(dropped).filter(|game| game.involves(team)).collect()
    }

    /// The game with this id, or the only one that has it as a part.
    pub fn find(&self, id: &str) -> Result<&Summary> {
        let games = || self.summaries.values();
        let alike: Vec<_> = games().filter(|game| game.id.contains(id)).collect();
        match (games().find(|game| game.id == id), &alike[..]) {
            (Some(game), _) | (None, &[game]) => Ok(game),
            (None, []) => {
                refuse!(
                    "no finished game {}; {}",
                    quote(id),
                    Remedy::ListGames(self.folder.shown.clone())
                )
            }
            _ => refuse!(
                "{} fits several games; choose from {}",
                quote(id),
                list(alike.iter().map(|game| &game.id))
            ),
        }
    }

    /// The whole game, with the result that counts.
    pub fn load(&self, game: &Summary) -> Result<StoredGame> {
        let mut line = Vec::new();
        open_at(&game.journal, game.offset)?.take(MAX_LINE).read_until(b'\n', &mut line)?;
        let Ok(Entry::Game(mut stored)) = journal::decode(&line) else {
            return Err(bad_input!(
                "{} changed while it was read; try again",
                game.journal.display()
            ));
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
        Ok(*stored)
    }
}

fn open_at(path: &Path, offset: u64) -> std::io::Result<BufReader<File>> {
    let mut file = File::open(path)?;
    file.seek(SeekFrom::Start(offset))?;
    Ok(BufReader::new(file))
}

fn score(game: &StoredGame, forfeit_margin: i32) -> Score {
    let record = &game.record;
    let (half_points, sign) = match (record.winner().map(|seat| seat as usize), record.result.kind)
    {
        (Some(0), _) => ([2, 0], 1),
        (Some(_), _) => ([0, 2], -1),
        (None, Ending::Finished) => ([1, 1], 0),
        (None, _) => ([0, 0], 0),
    };
    let margin = match record.result.kind {
        Ending::Finished => record.players[0].score.saturating_sub(record.players[1].score),
        Ending::Forfeit | Ending::DoubleForfeit => sign * forfeit_margin,
    };
    let mut moves_hash = DefaultHasher::new();
    record.moves.iter().for_each(|played| played.notation.hash(&mut moves_hash));
    half_points.hash(&mut moves_hash);
    let forfeited = record.players.each_ref().map(|player| player.fault.is_some());
    Score { half_points, forfeited, margin, moves_hash: moves_hash.finish() }
}

/// A changed result says nothing of the board, so it has no margin.
fn overruled(played: Score, decision: Decision) -> Score {
    let half_points = match decision {
        Decision::FirstWins => [2, 0],
        Decision::SecondWins => [0, 2],
        Decision::Draw => [1, 1],
        Decision::BothLose => [0, 0],
    };
    let forfeited = [decision == Decision::BothLose; 2];
    if half_points == played.half_points {
        played
    } else {
        Score { half_points, forfeited, margin: 0, ..played }
    }
}

//! Builds the JSON documents of a tournament's pages from its results folder.

use std::cmp::Reverse;
use std::collections::HashMap;

use anyhow::Result;
use axum::body::Bytes;
use serde::Serialize;

use super::content::{About, Document, json};
use super::publication::Publication;
use super::replay::{Position, Renderer, Replay};
use crate::model::record::GameRecord;
use crate::schedule::Schedule;
use crate::standings::{BracketTie, Row, Standings};
use crate::store::{Ledger, Summary};
use crate::support::text::capitalised;

const LATEST_GAMES: usize = 6;
/// The time remaining comes from the pace of this many of the latest games.
const PACE_GAMES: usize = 300;
/// The clock assumed for an untimed game, to tell a long game from a pause between runs.
const LONGEST_THINKING_MS: u64 = 30 * 60 * 1000;

pub struct Documents {
    pub ledger: Ledger,
    pub renderer: Renderer,
    publication: Publication,
    standings: Standings,
    /// The ledger's count of changes when the standings were worked out.
    version: u64,
    /// Each document is serialised once for each version, however many spectators ask for it.
    cached: HashMap<Document, Bytes>,
}

#[derive(Serialize)]
pub struct Progress {
    version: u64,
    complete: bool,
    games_played: u64,
    games_scheduled: u64,
    remaining_ms: Option<u64>,
}

impl Progress {
    pub fn of_one_game(complete: bool) -> Progress {
        let games_played = u64::from(complete);
        Progress {
            version: games_played,
            complete,
            games_played,
            games_scheduled: 1,
            remaining_ms: None,
        }
    }
}

#[derive(Serialize)]
struct Overview<'a> {
    progress: Progress,
    schedule: Schedule,
    entrants: Vec<&'a str>,
    standings: &'a [Row],
    groups: &'a [Vec<String>],
    bracket: &'a [Vec<BracketTie>],
    notes: Vec<String>,
    latest: Vec<(GameLine<'a>, Position)>,
}

#[derive(Serialize)]
struct GameLine<'a> {
    id: &'a str,
    names: [&'a str; 2],
    points: [f64; 2],
    scores: [i32; 2],
    /// What the loser did, if the game was not played out.
    fault: Option<&'static str>,
    ruled: bool,
}

impl Documents {
    pub fn new(ledger: Ledger, publication: Publication) -> Result<Documents> {
        Ok(Documents {
            renderer: Renderer::new(ledger.game.clone(), &ledger.tournament.settings.rules)?,
            standings: publication.standings(&ledger),
            version: ledger.changes,
            cached: HashMap::new(),
            publication,
            ledger,
        })
    }

    /// Reads results that other processes have added, and returns whether anything changed.
    pub fn refresh(&mut self) -> Result<bool> {
        let read = self.ledger.refresh();
        let changed = self.version != self.ledger.changes;
        if changed {
            self.standings = self.publication.standings(&self.ledger);
            self.version = self.ledger.changes;
            self.cached.clear();
        }
        read.map(|()| changed)
    }

    pub fn rows(&self) -> &[Row] {
        &self.standings.standings
    }

    pub fn about(&self) -> Result<About> {
        let settings = &self.ledger.tournament.settings;
        let title = self.publication.title.clone();
        let title = title.unwrap_or_else(|| format!("{} tournament", capitalised(&settings.game)));
        About::new(title, &*self.ledger.game, &settings.rules, &settings.limits)
    }

    pub fn document(&mut self, which: Document) -> Result<Option<Bytes>> {
        if let Some(cached) = self.cached.get(&which) {
            return Ok(Some(cached.clone()));
        }
        let cached = match which {
            Document::About => json(&self.about()?),
            Document::Standings => json(&self.standings),
            Document::Overview => json(&self.overview()?),
            Document::Crosstable => json(&self.crosstable()),
            Document::Team(team) if team >= self.rows().len() => return Ok(None),
            Document::Team(team) => {
                let games = self.ledger.counted_of(Some(team));
                json(&games.into_iter().map(|game| self.line(game)).collect::<Vec<_>>())
            }
        }?;
        self.cached.insert(which, cached.clone());
        Ok(Some(cached))
    }

    pub fn find(&self, id: &str) -> Option<&Summary> {
        self.ledger.summaries.values().find(|game| game.id == id)
    }

    pub fn record(&self, game: &Summary) -> Result<GameRecord> {
        Ok(self.publication.record(self.ledger.load(game)?.record))
    }

    pub fn replay(&self, game: &Summary) -> Result<Replay> {
        let stored = self.ledger.load(game)?;
        let logs = self.publication.logs.then(|| self.ledger.folder.logs(&stored.logs));
        self.renderer.finished(self.publication.record(stored.record), logs.unwrap_or_default())
    }

    pub fn progress(&self) -> Progress {
        let Standings { complete, games_played, games_scheduled, .. } = self.standings;
        let to_play = games_scheduled.saturating_sub(games_played) as f64;
        let remaining_ms = self.ms_between_games().map(|pace| (pace * to_play) as u64);
        Progress { version: self.version, complete, games_played, games_scheduled, remaining_ms }
    }

    fn ms_between_games(&self) -> Option<f64> {
        let mut ends: Vec<_> =
            self.ledger.summaries.values().map(|game| game.finished_at_ms).collect();
        ends.sort_unstable();
        let limits = &self.ledger.tournament.settings.limits;
        let thinking = limits.clock.map_or(LONGEST_THINKING_MS, |clock| clock.0);
        // A gap longer than any game can be is a pause between two runs.
        let longest_game = thinking.saturating_add(limits.init_limit.0).saturating_mul(2);
        let gaps = ends.windows(2).rev().map(|pair| pair[1] - pair[0]);
        let gaps: Vec<_> = gaps.filter(|&gap| gap <= longest_game).take(PACE_GAMES).collect();
        (gaps.len() > 1).then(|| gaps.iter().sum::<u64>() as f64 / gaps.len() as f64)
    }

    fn overview(&self) -> Result<Overview<'_>> {
        let (standings, tournament) = (&self.standings, &self.ledger.tournament);
        let mut games = self.ledger.counted_of(None);
        games.sort_by_key(|game| Reverse(game.finished_at_ms));
        let with_position = |game| {
            let frame = self.renderer.last_frame(self.ledger.load(game)?.record.so_far())?;
            Ok((self.line(game), self.renderer.position(&frame)))
        };
        let answered = standings.sprt.is_some_and(|test| test.answer.is_some());
        let sprt = crate::report::standings::sprt(standings, tournament).filter(|_| answered);
        let rulings = standings.rulings.iter();
        let rulings = rulings.map(|ruling| format!("Ruling on {}: {}", ruling.game, ruling.reason));
        let reruns = standings.game_reruns.iter().filter(|rerun| !rerun.undone);
        let reruns = reruns.map(|rerun| format!("Rerun of {}: {}", rerun.game, rerun.reason));
        Ok(Overview {
            progress: self.progress(),
            schedule: tournament.settings.schedule,
            entrants: tournament.names(),
            standings: &standings.standings,
            groups: &standings.groups,
            bracket: &standings.bracket,
            notes: sprt.into_iter().chain(rulings).chain(reruns).collect(),
            latest: games
                .into_iter()
                .take(LATEST_GAMES)
                .map(with_position)
                .collect::<Result<_>>()?,
        })
    }

    /// In the order of the standings: each name, and `(row, points, games)` for each of its
    /// opponents.
    fn crosstable(&self) -> impl Serialize {
        let meetings = |row: &Row| -> Vec<_> {
            let met = |(place, opponent): (usize, &Row)| {
                let meeting = self.standings.meeting(&row.name, &opponent.name)?;
                Some((place, meeting.points, meeting.played))
            };
            self.rows().iter().enumerate().filter_map(met).collect()
        };
        self.rows().iter().map(|row| (&row.name, meetings(row))).collect::<Vec<_>>()
    }

    fn line<'a>(&'a self, game: &'a Summary) -> GameLine<'a> {
        let half_points = self.ledger.results[&game.fixture].half_points;
        GameLine {
            id: &game.id,
            names: game.fixture.seats().map(|team| self.ledger.tournament.entrants[team].name()),
            points: half_points.map(|half_points| f64::from(half_points) / 2.0),
            scores: game.board,
            fault: game.reason.map(|reason| reason.in_words()),
            ruled: self.ledger.ruling(game).is_some(),
        }
    }
}

//! Builds the JSON documents of a tournament's pages from its results folder.

use std::collections::HashMap;

use anyhow::{Result, ensure};
use axum::body::Bytes;
use serde::Serialize;

use super::content::{About, DocumentId, json};
use super::deals::{DealInPlay, PublicGames};
use super::overview::{GameLine, Overview, RunProgress, by_name};
use super::publication::{Publication, require_no_hidden_matches};
use super::replay::{GameReplay, Renderer};
use crate::model::{Colour, GameRecord};
use crate::standings::history::History;
use crate::standings::{Row, Standings};
use crate::store::{Ledger, Summary};
use crate::support::capitalised;
use crate::support::files::stable_hash;

pub struct Documents {
    pub ledger: Ledger,
    pub renderer: Renderer,
    publication: Publication,
    has_aliases: bool,
    /// False if the last refresh could not rule out that the folder has hidden matches.
    pub may_show_games: bool,
    standings: Standings,
    history: History,
    /// The ledger's count of changes when the standings were worked out.
    version: u64,
    /// Each document is serialised once for each version, however many spectators ask for it.
    cached: HashMap<DocumentId, Bytes>,
}

fn renderer_for(ledger: &Ledger) -> Result<Renderer> {
    let rules = &ledger.tournament().settings.rules;
    Renderer::new(ledger.game().clone(), rules, PublicGames::of(ledger))
}

impl Documents {
    pub fn new(ledger: Ledger, publication: Publication) -> Result<Documents> {
        require_no_hidden_matches(&ledger)?;
        Ok(Documents {
            has_aliases: ledger.tournament().has_aliases(),
            renderer: renderer_for(&ledger)?,
            standings: publication.standings(&ledger),
            may_show_games: true,
            history: History::default(),
            version: ledger.changes(),
            cached: HashMap::new(),
            publication,
            ledger,
        })
    }

    /// Reads results that other processes have added, and returns whether anything changed.
    pub fn refresh(&mut self) -> Result<bool> {
        let read = self.ledger.refresh();
        let changed = self.version != self.ledger.changes();
        let allowed = require_no_hidden_matches(&self.ledger);
        self.may_show_games = allowed.is_ok();
        allowed?;
        if changed {
            self.has_aliases = self.ledger.tournament().has_aliases();
            // The folder may have been deleted, and used for another game.
            self.renderer = renderer_for(&self.ledger)?;
            self.standings = self.publication.standings(&self.ledger);
            self.version = self.ledger.changes();
            self.cached.clear();
        }
        read.map(|()| changed)
    }

    fn require_public(&self) -> Result<()> {
        ensure!(self.may_show_games, "the rubric may hide some of the folder's games");
        Ok(())
    }

    pub fn standings(&self) -> &Standings {
        &self.standings
    }

    fn edition(&self) -> String {
        stable_hash(&[serde_json::json!(self.standings.settings).to_string().as_str()]).to_string()
    }

    /// Reading results never runs the rules, so the colours come from a game that was played.
    fn starting_colours(&self) -> Option<[Colour; 2]> {
        self.ledger.game().package()?;
        let is_shown =
            |game: &&Summary| !game.is_derived() && self.renderer.public_games.has(&game.id);
        let game = self.ledger.summaries().values().find(is_shown)?;
        self.record(game).ok()?.course?.start.layout?.colours
    }

    pub fn about(&self) -> Result<About> {
        let (settings, ladder) =
            (&self.ledger.tournament().settings, &self.ledger.tournament().ladder);
        let kind = if ladder.is_some() { "ladder" } else { "tournament" };
        let title = self.publication.title.clone();
        let title = title.unwrap_or_else(|| format!("{} {kind}", capitalised(&settings.game)));
        Ok(About {
            has_aliases: ladder.as_ref().is_some_and(|ladder| ladder.aliases),
            edition: self.edition(),
            colours: self.starting_colours(),
            ..About::new(title, self.ledger.game().as_ref(), &settings.rules, &settings.limits)?
        })
    }

    pub fn document(&mut self, which: DocumentId) -> Result<Option<Bytes>> {
        if let Some(cached) = self.cached.get(&which) {
            return Ok(Some(cached.clone()));
        }
        self.require_public()?;
        let ledger = &self.ledger;
        let cached = match which {
            DocumentId::About => json(&self.about()?),
            DocumentId::Standings => json(&self.standings),
            DocumentId::Overview => json(&Overview::of(ledger, &self.standings, &self.renderer)?),
            DocumentId::Crosstable => json(&self.crosstable()),
            DocumentId::History => {
                self.history.update(ledger);
                json(&self.history)
            }
            DocumentId::Team(team) if team >= self.standings.shown_rows().len() => return Ok(None),
            DocumentId::Team(team) => {
                self.game_list(&ledger.counted_of(Some(by_name(ledger)[team])))
            }
        }?;
        self.cached.insert(which, cached.clone());
        Ok(Some(cached))
    }

    pub fn game_list(&self, games: &[&Summary]) -> Result<Bytes> {
        let mut games = games.to_vec();
        self.ledger.hide_order_of_names(&mut games);
        json(&games.iter().map(|game| GameLine::of(&self.ledger, game)).collect::<Vec<_>>())
    }

    pub fn find(&self, id: &str) -> Option<&Summary> {
        self.ledger.summaries().values().find(|game| game.id == id)
    }

    fn published(&self, record: GameRecord) -> Result<GameRecord> {
        self.require_public()?;
        Ok(self.publication.record(&record, self.has_aliases))
    }

    pub fn record(&self, game: &Summary) -> Result<GameRecord> {
        let record = self.published(self.ledger.load(game)?.record)?;
        ensure!(self.renderer.public_games.has(&record.id), DealInPlay);
        Ok(record)
    }

    pub fn replay(&self, game: &Summary) -> Result<GameReplay> {
        let stored = self.ledger.load(game)?;
        let logs = self.publication.logs.then(|| self.ledger.folder().logs(&stored.logs));
        self.renderer.finished(self.published(stored.record)?, logs.unwrap_or_default())
    }

    pub fn progress(&self) -> RunProgress {
        let mut progress = RunProgress::of(&self.ledger, &self.standings);
        progress.edition = self.edition();
        progress
    }

    /// Lists each team in the order of the standings, with its name and `(row, points, games)` for
    /// each of its opponents.
    fn crosstable(&self) -> impl Serialize {
        let rows = self.standings.shown_rows();
        let meetings = |row: &Row| -> Vec<_> {
            let met = |(place, opponent): (usize, &&Row)| {
                let meeting = self.standings.crosstable.meeting(&row.name, &opponent.name)?;
                Some((place, meeting.points, meeting.played))
            };
            rows.iter().enumerate().filter_map(met).collect()
        };
        rows.iter().map(|&row| (&row.name, meetings(row))).collect::<Vec<_>>()
    }
}

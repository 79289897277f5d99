//! What the routes serve: the interface that a tournament and a single game both implement.

use anyhow::Result;
use axum::body::Bytes;
use serde::Serialize;

use super::replay::GameReplay;
use crate::games::AnyGame;
use crate::games::picture::Scenery;
use crate::model::{Charge, Colour, GameRecord, Limits, Rules};

/// What a server shows: a tournament or one game. Its methods may block.
pub trait Content: Send + Sync {
    /// The document as JSON, or `None` if it does not exist.
    fn document(&self, which: DocumentId) -> Result<Option<Bytes>>;

    /// A finished game's record, with private details removed.
    fn record(&self, id: &str) -> Result<Option<GameRecord>>;

    /// A game that is finished or in play.
    fn replay(&self, id: &str) -> Result<Option<GameReplay>>;
}

/// The JSON documents that the pages load.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum DocumentId {
    About,
    Standings,
    Overview,
    Crosstable,
    /// The rounds of a ladder.
    History,
    /// One team's games. The number is its place among the entrants in the order of their names.
    Team(usize),
}

/// The facts that never change, which a page loads once.
#[derive(Serialize)]
pub struct About {
    pub title: String,
    pub seats: [String; 2],
    pub scenery: Scenery,
    /// The colours that a custom game's seats start with, for where no position is shown.
    pub colours: Option<[Colour; 2]>,
    pub clock_ms: Option<u64>,
    pub increment_ms: u64,
    /// Each seat's limit on a move.
    pub move_limits_ms: [Option<u64>; 2],
    /// Every limit in force, in words.
    pub limits: Vec<String>,
    /// The notation of a pass, if the game has one.
    pub pass: Option<String>,
    pub has_aliases: bool,
    /// A hash of the settings. A page reloads if it changes, since the tournament is another one.
    pub edition: String,
    pub has_graphs: bool,
    /// The id of the game, where there is no tournament.
    pub only_game: Option<String>,
}

impl About {
    pub fn new(title: String, game: &dyn AnyGame, rules: &Rules, limits: &Limits) -> Result<About> {
        Ok(About {
            title,
            seats: game.info().seats.clone(),
            scenery: game.scenery(rules)?,
            colours: None,
            increment_ms: limits.increment.map_or(0, |increment| increment.0),
            clock_ms: limits.clock.map(|clock| clock.0),
            move_limits_ms: [limits.move_limit.map(|limit| limit.0); 2],
            limits: limits_in_words(limits, "Each side"),
            pass: game.pass(),
            has_aliases: false,
            edition: String::new(),
            has_graphs: game.builtins().lead_estimator().is_some(),
            only_game: None,
        })
    }
}

/// The limits as sentences. `limited` says whom the limit on a move binds, such as "A bot".
pub fn limits_in_words(limits: &Limits, limited: &str) -> Vec<String> {
    let increment = limits.increment.map(|more| format!(", and {more} more after each move"));
    let increment = increment.unwrap_or_default();
    let Limits { init_limit, memory, processes, .. } = limits;
    let sentences = [
        limits.clock.map(|clock| format!("Each side has {clock} for the game{increment}.")),
        limits.move_limit.map(|limit| format!("{limited} has {limit} for a move.")),
        (limits.charge == Charge::Cpu).then(|| "A bot is charged processor time.".into()),
        Some(format!(
            "A bot has {init_limit} to get ready, {memory} of memory and {processes} processes."
        )),
    ];
    sentences.into_iter().flatten().collect()
}

pub fn json(value: &impl Serialize) -> Result<Bytes> {
    Ok(serde_json::to_vec(value)?.into())
}

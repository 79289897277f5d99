//! What the routes serve: the interface that a tournament and a single game both implement.

use anyhow::Result;
use axum::body::Bytes;
use serde::Serialize;

use super::replay::Replay;
use crate::games::AnyGame;
use crate::games::picture::Scenery;
use crate::model::record::GameRecord;
use crate::model::spec::{Limits, Rules};

/// What a server shows: a tournament or one game. Its methods may block.
pub trait Content: Send + Sync {
    /// The document as JSON, or `None` if it does not exist.
    fn document(&self, which: Document) -> Result<Option<Bytes>>;

    /// A finished game's record, with private details removed.
    fn record(&self, id: &str) -> Result<Option<GameRecord>>;

    /// A game that is finished or in play.
    fn replay(&self, id: &str) -> Result<Option<Replay>>;
}

/// The JSON documents that the pages load.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Document {
    About,
    Standings,
    Overview,
    Crosstable,
    /// One team's games. The number is its index among the entrants.
    Team(usize),
}

/// The facts that never change, which a page loads once.
#[derive(Serialize)]
pub struct About {
    pub title: String,
    pub seats: [&'static str; 2],
    pub scenery: Scenery,
    pub clock_ms: Option<u64>,
    pub increment_ms: u64,
    pub move_limit_ms: Option<u64>,
    pub has_graphs: bool,
    /// The id of the game, where there is no tournament.
    pub only_game: Option<String>,
}

impl About {
    pub fn new(title: String, game: &dyn AnyGame, rules: &Rules, limits: &Limits) -> Result<About> {
        Ok(About {
            title,
            seats: game.info().seats,
            scenery: game.scenery(rules)?,
            increment_ms: limits.increment.map_or(0, |increment| increment.0),
            clock_ms: limits.clock.map(|clock| clock.0),
            move_limit_ms: limits.move_limit.map(|limit| limit.0),
            has_graphs: game.builtins().lead_estimator().is_some(),
            only_game: None,
        })
    }
}

pub fn json(value: &impl Serialize) -> Result<Bytes> {
    Ok(serde_json::to_vec(value)?.into())
}

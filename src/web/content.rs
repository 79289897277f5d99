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
    /// As JSON. `None` if there is no such thing.
    fn document(&self, which: Document) -> Result<Option<Bytes>>;

    /// A finished game, without what is private.
    fn record(&self, id: &str) -> Result<Option<GameRecord>>;

    /// A game that is finished or in play.
    fn replay(&self, id: &str) -> Result<Option<Replay>>;
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Document {
    About,
    Standings,
    Overview,
    Crosstable,
    /// By its place in the list of entrants.
    Team(usize),
}

/// What a page needs to know once.
#[derive(Serialize)]
pub struct About {
    pub title: String,
    pub seats: [&'static str; 2],
    pub scenery: Scenery,
    pub clock_ms: Option<u64>,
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

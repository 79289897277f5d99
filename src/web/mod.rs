//! The pages for spectators, served live or written as a static site. `docs/web.md` is the manual.

mod assets;
mod documents;
mod evaluation;
mod feed;
mod follow;
mod guard;
mod privacy;
mod replay;
mod routes;
mod server;
mod single;
mod site;

use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::{Context, Result};
use axum::body::Bytes;
use serde::Serialize;

use crate::games::AnyGame;
use crate::games::picture::Scenery;
use crate::model::record::GameRecord;
use crate::model::spec::{Limits, Rules};

pub use server::{Listener, Server};
pub use single::SingleGame;
pub use site::write_site;

/// What the person who publishes the pages has chosen.
#[derive(Clone)]
pub struct Publication {
    pub title: Option<String>,
    /// Whether to include bots' logs, build problems and host names.
    pub logs: bool,
}

/// What a server shows: a tournament or one game. Its methods may block.
trait Content: Send + Sync {
    /// As JSON. `None` if there is no such thing.
    fn document(&self, which: Document) -> Result<Option<Bytes>>;

    /// A finished game, without what is private.
    fn record(&self, id: &str) -> Result<Option<GameRecord>>;

    /// A game that is finished or in play.
    fn replay(&self, id: &str) -> Result<Option<replay::Replay>>;
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Document {
    About,
    Standings,
    Overview,
    Crosstable,
    /// By its place in the list of entrants.
    Team(usize),
}

/// What a page needs to know once.
#[derive(Serialize)]
struct About {
    title: String,
    seats: [&'static str; 2],
    scenery: Scenery,
    clock_ms: Option<u64>,
    move_limit_ms: Option<u64>,
    has_graphs: bool,
    /// The id of the game, where there is no tournament.
    only_game: Option<String>,
}

impl About {
    fn new(title: String, game: &dyn AnyGame, rules: &Rules, limits: &Limits) -> Result<About> {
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

fn json(value: &impl Serialize) -> Result<Bytes> {
    Ok(serde_json::to_vec(value)?.into())
}

/// What these locks guard is whole after every step, so a panic elsewhere is no reason to stop.
fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

fn spawn(name: &str, work: impl FnOnce() + Send + 'static) -> Result<()> {
    let started = std::thread::Builder::new().name(name.into()).spawn(work);
    started.map(drop).context("cannot start a thread")
}

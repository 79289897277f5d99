//! Works out evaluation graphs and reviews one at a time, at idle priority, so that they never slow
//! a game.

use std::collections::HashMap;
use std::sync::mpsc::{SyncSender, sync_channel};
use std::time::Duration;

use anyhow::Result;
use axum::body::Bytes;
use tokio::sync::oneshot;

use super::content::json;
use crate::analyze::{Review, is_reviewable};
use crate::games;
use crate::model::GameRecord;
use crate::process::stopwatch::own_cpu_time;
use crate::process::{Cores, pin_this_thread, yield_to_everyone};
use crate::support::threads::spawn;

const MOST_WAITING: usize = 32;
const MOST_CACHED: usize = 1000;
/// When every core has a game, the worker sleeps this many times as long as each position took.
/// Idle priority is not enough, since it applies only within one scheduling group.
const BACKOFF: u32 = 100;

/// What the engine can say of a finished game.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Study {
    /// The first seat's expected lead in each position.
    Graph,
    Review,
}

impl Study {
    pub const ALL: [Study; 2] = [Study::Graph, Study::Review];

    /// Where a page asks for it, under the API or in a site's data.
    pub fn folder(self) -> &'static str {
        match self {
            Study::Graph => "graphs",
            Study::Review => "reviews",
        }
    }

    /// The study as JSON, or `None` for a game that has no engine. The searches run on those of
    /// `cores` that have no game, if there are any.
    pub fn of(self, record: &GameRecord, cores: &[usize]) -> Option<Bytes> {
        let game = games::find(&record.game).ok()?;
        let mut give_way = giving_way(cores);
        match self {
            Study::Graph => {
                let (evaluate, moves) = (game.builtins().lead_estimator()?, record.notations());
                let lead_after = |ply| {
                    give_way();
                    Some((evaluate(&moves[..ply])? * 10.0).round() / 10.0)
                };
                json(&(0..=moves.len()).map(lead_after).collect::<Option<Vec<_>>>()?).ok()
            }
            Study::Review if is_reviewable(&*game) => {
                json(&Review::of(record, None, give_way).ok()?).ok()
            }
            Study::Review => None,
        }
    }
}

/// Gives a function to call before each search. It moves this thread to the cores that have no game.
/// If there are none, it first rests in proportion to the work done since its last call.
fn giving_way(cores: &[usize]) -> impl FnMut() {
    let mut worked_until: Option<Duration> = None;
    move || {
        let spare = Cores::unclaimed(cores);
        if let Some(before) = worked_until.filter(|_| spare.is_empty() && !cores.is_empty()) {
            std::thread::sleep(own_cpu_time().saturating_sub(before) * BACKOFF);
        }
        pin_this_thread(if spare.is_empty() { cores } else { &spare });
        worked_until = Some(own_cpu_time());
    }
}

type StudyRequest = (Study, GameRecord, oneshot::Sender<Bytes>);

pub struct StudyWorker(SyncSender<StudyRequest>);

impl StudyWorker {
    pub fn start() -> Result<StudyWorker> {
        let (requests, waiting) = sync_channel::<StudyRequest>(MOST_WAITING);
        spawn("web-graphs", move || {
            let mut cache = HashMap::new();
            let cores = Cores::allowed();
            yield_to_everyone();
            for (study, record, reply) in waiting.iter().filter(|(.., reply)| !reply.is_closed()) {
                if cache.len() >= MOST_CACHED {
                    cache.clear();
                }
                // A rerun changes the time, and a ruling the winner.
                let key = (study, record.id.clone(), record.finished_at_ms, record.winner());
                if let Some(done) = cache.entry(key).or_insert_with(|| study.of(&record, &cores)) {
                    let _ = reply.send(done.clone());
                }
            }
        })?;
        Ok(StudyWorker(requests))
    }

    /// Queues a request, or returns `None` if the queue is full. For a game that has no engine, the
    /// channel closes without a reply.
    pub fn ask(&self, study: Study, record: GameRecord) -> Option<oneshot::Receiver<Bytes>> {
        let (reply, answer) = oneshot::channel();
        self.0.try_send((study, record, reply)).ok().map(|()| answer)
    }
}

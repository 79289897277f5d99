//! Computes evaluation graphs one at a time, at idle priority, so that they never slow a game.

use std::collections::HashMap;
use std::sync::mpsc::{SyncSender, sync_channel};

use anyhow::Result;
use axum::body::Bytes;
use tokio::sync::oneshot;

use super::content::json;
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

type GraphRequest = (GameRecord, oneshot::Sender<Bytes>);

pub struct GraphWorker(SyncSender<GraphRequest>);

impl GraphWorker {
    pub fn start() -> Result<GraphWorker> {
        let (requests, waiting) = sync_channel::<GraphRequest>(MOST_WAITING);
        spawn("web-graphs", move || {
            let mut cache = HashMap::new();
            let cores = Cores::allowed();
            yield_to_everyone();
            for (record, reply) in waiting.iter().filter(|(_, reply)| !reply.is_closed()) {
                if cache.len() >= MOST_CACHED {
                    cache.clear();
                }
                let drawn =
                    cache.entry(record.notations()).or_insert_with(|| graph(&record, &cores));
                if let Some(Ok(drawn)) = drawn.as_ref().map(json) {
                    let _ = reply.send(drawn);
                }
            }
        })?;
        Ok(GraphWorker(requests))
    }

    /// Queues a request, or returns `None` if the queue is full. For a game that has no evaluation,
    /// the channel closes without a reply.
    pub fn ask(&self, record: GameRecord) -> Option<oneshot::Receiver<Bytes>> {
        let (reply, answer) = oneshot::channel();
        self.0.try_send((record, reply)).ok().map(|()| answer)
    }
}

/// The first seat's expected lead in each position. The search runs on those of `cores` that have
/// no game, if there are any.
pub fn graph(record: &GameRecord, cores: &[usize]) -> Option<Vec<f32>> {
    let evaluate = games::find(&record.game).ok()?.builtins().lead_estimator()?;
    let moves = record.notations();
    let lead_after = |ply| {
        let spare = Cores::unclaimed(cores);
        let before = own_cpu_time();
        pin_this_thread(if spare.is_empty() { cores } else { &spare });
        let lead = evaluate(&moves[..ply])?;
        if spare.is_empty() && !cores.is_empty() {
            std::thread::sleep(own_cpu_time().saturating_sub(before) * BACKOFF);
        }
        Some((lead * 10.0).round() / 10.0)
    };
    (0..=moves.len()).map(lead_after).collect()
}

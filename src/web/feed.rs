//! The server-sent event stream. Each event carries the whole state of its kind, so a slow
//! spectator skips to the newest, and nothing queues up for one who has stalled.

use std::convert::Infallible;
use std::time::Duration;

use axum::body::Bytes;
use futures_util::stream::{self, Stream, StreamExt};
use serde::Serialize;
use tokio::sync::watch;

use super::replay::LiveBoard;
use crate::model::now_ms;

/// A cluster can have hundreds of games in play, and more boards than this would not fit a screen.
pub const MOST_BOARDS: usize = 24;
/// Lets a page tell a quiet server from a silent connection, and keeps proxies from closing it.
const HEARTBEAT: Duration = Duration::from_secs(2);

#[derive(Default)]
pub struct Feed {
    progress: watch::Sender<Bytes>,
    boards: watch::Sender<Bytes>,
}

#[derive(Serialize)]
pub struct Boards {
    /// Whether any process is playing.
    pub running: bool,
    pub in_play: usize,
    pub boards: Vec<LiveBoard>,
}

impl Feed {
    pub fn publish_progress(&self, progress: &impl Serialize) {
        publish(&self.progress, event("progress", progress));
    }

    pub fn publish_boards(&self, boards: &Boards) {
        publish(&self.boards, event("boards", boards));
    }

    pub fn has_spectators(&self) -> bool {
        self.boards.receiver_count() > 0
    }

    /// `server` identifies this run of the server.
    pub fn events(&self, server: &str) -> impl Stream<Item = Result<Bytes, Infallible>> + use<> {
        let mut updates = [&self.progress, &self.boards].map(watch::Sender::subscribe);
        for receiver in &mut updates {
            receiver.mark_changed();
        }
        let updates = stream::unfold(updates, |[mut progress, mut boards]| async {
            let text = tokio::select! {
                biased;
                open = progress.changed() => open.map(|()| progress.borrow_and_update().clone()),
                open = boards.changed() => open.map(|()| boards.borrow_and_update().clone()),
                () = tokio::time::sleep(HEARTBEAT) => Ok(Bytes::from_static(b"event: beat\ndata: {}\n\n")),
            };
            Some((text.ok()?, [progress, boards]))
        });
        // A page animates the clocks itself, so it needs our time in case its own is wrong.
        let hello = event("hello", &serde_json::json!({ "now_ms": now_ms(), "server": server }));
        stream::iter([hello]).chain(updates).map(Ok)
    }
}

/// Formats an event once for all spectators. Compact JSON has no line ends, so a team's name cannot
/// end the event early.
fn event(name: &str, data: &impl Serialize) -> Bytes {
    format!("event: {name}\ndata: {}\n\n", serde_json::to_string(data).unwrap_or_default()).into()
}

fn publish(channel: &watch::Sender<Bytes>, event: Bytes) {
    channel.send_if_modified(|last| std::mem::replace(last, event) != *last);
}

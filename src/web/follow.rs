//! Follows a results folder, whichever processes are playing in it.

use std::sync::{Arc, Mutex};
use std::thread::sleep;
use std::time::{Duration, Instant};

use anyhow::Result;
use axum::body::Bytes;

use super::feed::{Boards, Feed, MOST_BOARDS};
use super::replay::{Camera, Replay};
use super::tables::Tables;
use super::{Document, Publication, Show, lock, spawn};
use crate::output::warn;
use crate::record::GameRecord;
use crate::store::live::{self, LiveGame};
use crate::store::{Folder, Ledger};
use crate::text::printable;

const RESULTS_INTERVAL: Duration = Duration::from_millis(40);
const BOARDS_INTERVAL: Duration = Duration::from_millis(10);
/// The least wait after each look, as a multiple of what the look took.
const RESULTS_REST: u32 = 20;
const BOARDS_REST: u32 = 4;
/// A look also takes long when this process was suspended in the middle of it.
const LONGEST_REST: Duration = Duration::from_secs(10);

pub struct Followed {
    tables: Mutex<Tables>,
    in_play: Mutex<Vec<LiveGame>>,
    camera: Camera,
}

impl Followed {
    pub fn start(ledger: Ledger, how: Publication, feed: &Arc<Feed>) -> Result<Arc<Followed>> {
        let folder = ledger.folder.clone();
        let tables = Tables::new(ledger, how)?;
        feed.tell_progress(&tables.progress());
        let camera = tables.camera.clone();
        let followed =
            Arc::new(Followed { tables: tables.into(), in_play: Mutex::default(), camera });
        // On two threads, so that no move waits for the ratings.
        let (this, told) = (Arc::clone(&followed), Arc::clone(feed));
        spawn("web-results", move || this.follow_results(&told))?;
        let (this, told) = (Arc::clone(&followed), Arc::clone(feed));
        spawn("web-boards", move || this.follow_boards(&folder, &told))?;
        Ok(followed)
    }

    fn follow_results(&self, feed: &Feed) {
        let mut last_problem = None;
        loop {
            let (mut tables, began) = (lock(&self.tables), Instant::now());
            let refreshed = tables.refresh();
            if !matches!(refreshed, Ok(false)) {
                feed.tell_progress(&tables.progress());
            }
            drop(tables);
            let problem = refreshed.err().map(|cause| printable(&format!("{cause:#}")));
            if let Some(new) = problem.as_ref().filter(|_| problem != last_problem) {
                warn(&format!("the pages may be out of date: {new}"));
            }
            last_problem = problem;
            sleep((began.elapsed() * RESULTS_REST).clamp(RESULTS_INTERVAL, LONGEST_REST));
        }
    }

    fn follow_boards(&self, folder: &Folder, feed: &Feed) {
        let mut seen = None;
        loop {
            let began = Instant::now();
            if let Some(posts) = live::posts(folder) {
                let stamps = Some(posts.iter().map(|post| post.at_ms).collect::<Vec<_>>());
                if stamps != seen {
                    seen = stamps;
                    self.tell_boards(posts, feed);
                }
            }
            let interval =
                if feed.has_spectators() { BOARDS_INTERVAL } else { 5 * BOARDS_INTERVAL };
            sleep((began.elapsed() * BOARDS_REST).clamp(interval, LONGEST_REST));
        }
    }

    fn tell_boards(&self, posts: Vec<live::Post>, feed: &Feed) {
        let running = !posts.is_empty();
        let games: Vec<_> = posts.into_iter().flat_map(|post| post.games).collect();
        let boards = games.iter().filter_map(|game| self.camera.board(game, false).ok());
        let news =
            Boards { running, in_play: games.len(), boards: boards.take(MOST_BOARDS).collect() };
        *lock(&self.in_play) = games;
        feed.tell_boards(&news);
    }
}

impl Show for Followed {
    fn document(&self, which: Document) -> Result<Option<Bytes>> {
        lock(&self.tables).document(which)
    }

    fn record(&self, id: &str) -> Result<Option<GameRecord>> {
        let tables = lock(&self.tables);
        tables.find(id).map(|game| tables.record(game)).transpose()
    }

    fn replay(&self, id: &str) -> Result<Option<Replay>> {
        let tables = lock(&self.tables);
        if let Some(game) = tables.find(id) {
            return tables.replay(game).map(Some);
        }
        drop(tables);
        let game = lock(&self.in_play).iter().find(|game| game.id == id).cloned();
        game.map(|game| self.camera.in_play(game)).transpose()
    }
}

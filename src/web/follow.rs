//! Polls a results folder and publishes its changes, whichever processes are playing in it.

use std::sync::{Arc, Mutex};
use std::thread::sleep;
use std::time::{Duration, Instant};

use anyhow::Result;
use axum::body::Bytes;

use super::content::{Content, DocumentId};
use super::documents::Documents;
use super::feed::{Boards, Feed, MOST_BOARDS};
use super::publication::Publication;
use super::replay::{GameReplay, Renderer, Waiting};
use crate::model::GameRecord;
use crate::runner::Reporter;
use crate::store::live::{self, LiveGame};
use crate::store::{Folder, Ledger};
use crate::support::printable;
use crate::support::threads::{lock, spawn};

const RESULTS_INTERVAL: Duration = Duration::from_millis(40);
const BOARDS_INTERVAL: Duration = Duration::from_millis(10);
/// The least wait after each poll, as a multiple of the time that the poll took.
const RESULTS_BACKOFF: u32 = 20;
const BOARDS_BACKOFF: u32 = 4;
/// Caps the wait, since a poll also seems slow if this process was suspended during it.
const LONGEST_WAIT: Duration = Duration::from_secs(10);

pub struct FollowedFolder {
    documents: Mutex<Documents>,
    in_play: Mutex<Vec<LiveGame>>,
    /// A copy of the documents' renderer, so that drawing a move never waits for their lock. It is
    /// `None` while the rubric hides matches, and then no game in play is shown.
    renderer: Mutex<Option<Renderer>>,
}

impl FollowedFolder {
    pub fn start(
        ledger: Ledger,
        publication: Publication,
        feed: &Arc<Feed>,
        reporter: &'static dyn Reporter,
    ) -> Result<Arc<FollowedFolder>> {
        let folder = ledger.folder().clone();
        let documents = Documents::new(ledger, publication)?;
        feed.publish_progress(&documents.progress());
        let renderer = Mutex::new(Some(documents.renderer.clone()));
        let followed = Arc::new(FollowedFolder {
            documents: documents.into(),
            in_play: Mutex::default(),
            renderer,
        });
        // Results and boards have a thread each, so that publishing a move never waits for the
        // ratings to be computed.
        let (this, thread_feed) = (Arc::clone(&followed), Arc::clone(feed));
        spawn("web-results", move || this.follow_results(&thread_feed, reporter))?;
        let (this, thread_feed) = (Arc::clone(&followed), Arc::clone(feed));
        spawn("web-boards", move || this.follow_boards(&folder, &thread_feed))?;
        Ok(followed)
    }

    fn follow_results(&self, feed: &Feed, reporter: &'static dyn Reporter) {
        let mut last_problem = None;
        loop {
            let mut documents = lock(&self.documents);
            let began = Instant::now();
            let refreshed = documents.refresh();
            if !matches!(refreshed, Ok(false)) || last_problem.is_some() {
                *lock(&self.renderer) =
                    documents.may_show_games.then(|| documents.renderer.clone());
                let mut progress = documents.progress();
                progress.is_unreadable = refreshed.is_err();
                feed.publish_progress(&progress);
            }
            drop(documents);
            let problem = refreshed.err().map(|cause| printable(&format!("{cause:#}")));
            if let Some(new) = problem.as_ref().filter(|_| problem != last_problem) {
                reporter.warn(&format!("the pages may be out of date: {new}"));
            }
            last_problem = problem;
            sleep((began.elapsed() * RESULTS_BACKOFF).clamp(RESULTS_INTERVAL, LONGEST_WAIT));
        }
    }

    fn follow_boards(&self, folder: &Folder, feed: &Feed) {
        let mut seen = None;
        loop {
            let began = Instant::now();
            if let Some(posts) = live::posts(folder) {
                let stamps: Vec<_> = posts.iter().map(|post| post.at_ms).collect();
                // The end of one game can make the moves of another public.
                let public = lock(&self.renderer).as_ref().map(|one| Arc::clone(&one.public_games));
                let state = Some((stamps, public));
                if state != seen {
                    seen = state;
                    self.publish_boards(posts, feed);
                }
            }
            let interval =
                if feed.has_spectators() { BOARDS_INTERVAL } else { 5 * BOARDS_INTERVAL };
            sleep((began.elapsed() * BOARDS_BACKOFF).clamp(interval, LONGEST_WAIT));
        }
    }

    fn publish_boards(&self, posts: Vec<live::Post>, feed: &Feed) {
        let running = !posts.is_empty();
        let games: Vec<_> = posts.into_iter().flat_map(|post| post.games).collect();
        let renderer = lock(&self.renderer).clone();
        let boards =
            games.iter().filter_map(|game| renderer.as_ref()?.board(game, Waiting::default()).ok());
        let update =
            Boards { running, in_play: games.len(), boards: boards.take(MOST_BOARDS).collect() };
        *lock(&self.in_play) = games;
        feed.publish_boards(&update);
    }
}

impl Content for FollowedFolder {
    fn document(&self, which: DocumentId) -> Result<Option<Bytes>> {
        lock(&self.documents).document(which)
    }

    fn record(&self, id: &str) -> Result<Option<GameRecord>> {
        let documents = lock(&self.documents);
        documents.find(id).map(|game| documents.record(game)).transpose()
    }

    fn replay(&self, id: &str) -> Result<Option<GameReplay>> {
        let documents = lock(&self.documents);
        if let Some(game) = documents.find(id) {
            return documents.replay(game).map(Some);
        }
        drop(documents);
        let game = lock(&self.in_play).iter().find(|game| game.id == id).cloned();
        let renderer = lock(&self.renderer).clone();
        game.zip(renderer).map(|(game, renderer)| renderer.in_play(game)).transpose()
    }
}

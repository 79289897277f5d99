//! Tracks whether anyone still has a page open, so that the server knows when it may stop.

use std::collections::HashMap;
use std::time::{Duration, Instant};

/// The silence after which the audience has left. It is long enough for a page to reload.
const PAUSE: Duration = Duration::from_secs(3);
/// A tab in the background has no event stream. It reports in, but a browser may let it do so
/// only once a minute.
const BACKGROUND_PAUSE: Duration = Duration::from_secs(180);
const MOST_TABS: usize = 10_000;

#[derive(Default)]
pub struct Audience {
    last_request: Option<Instant>,
    /// When each tab in the background last reported in.
    in_background: HashMap<u64, Instant>,
}

impl Audience {
    pub fn note_request(&mut self) {
        self.last_request = Some(Instant::now());
    }

    pub fn note_tab(&mut self, tab: u64, is_in_background: bool) {
        self.in_background.retain(|&other, at| other != tab && at.elapsed() < BACKGROUND_PAUSE);
        if is_in_background && self.in_background.len() < MOST_TABS {
            self.in_background.insert(tab, Instant::now());
        }
    }

    /// `watched_at` is when an event stream was last open.
    pub fn has_left(&self, watched_at: Instant) -> bool {
        self.last_request.into_iter().chain([watched_at]).all(|at| at.elapsed() > PAUSE)
            && self.in_background.values().all(|at| at.elapsed() > BACKGROUND_PAUSE)
    }
}

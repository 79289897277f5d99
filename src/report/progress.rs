//! The progress bar of a run. If stderr is not a terminal, a line is printed now and then instead.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use crate::model::{as_ms, readable_ms};
use crate::support::output::note;

/// How often a log file gets a line, in place of the bar.
const LOG_INTERVAL: Duration = Duration::from_secs(30);

pub struct GameProgress {
    bar: ProgressBar,
    began: Instant,
    logged: Instant,
    played_before: Option<u64>,
}

impl GameProgress {
    pub fn start() -> GameProgress {
        let bar = ProgressBar::new(0);
        if let Ok(style) = ProgressStyle::with_template("{bar:30.green/dim} {pos}/{len} games{msg}")
        {
            bar.set_style(style);
        }
        let now = Instant::now();
        GameProgress { bar, began: now, logged: now, played_before: None }
    }

    pub fn show(&mut self, played: u64, scheduled: u64) {
        let in_this_run = played.saturating_sub(*self.played_before.get_or_insert(played));
        let left = match (in_this_run, scheduled - played) {
            (0, _) | (_, 0) => String::new(),
            (done, to_do) => {
                let ms = as_ms(self.began.elapsed()) * to_do as f64 / done as f64;
                format!(", about {} left", readable_ms(ms.max(1e3)))
            }
        };
        if self.bar.is_hidden() && self.logged.elapsed() >= LOG_INTERVAL {
            self.logged = Instant::now();
            note(&format!("{played}/{scheduled} games{left}"));
        }
        self.bar.set_length(scheduled);
        self.bar.set_position(played);
        self.bar.set_message(left);
    }

    /// Takes the bar off the screen while `print` writes.
    pub fn suspend(&self, print: impl FnOnce()) {
        self.bar.suspend(print);
    }
}

/// A bar for work that several threads do, a game at a time.
pub struct SharedProgress {
    progress: Mutex<GameProgress>,
    done: AtomicU64,
    games: u64,
}

impl SharedProgress {
    pub fn start(games: usize) -> SharedProgress {
        let progress = Mutex::new(GameProgress::start());
        SharedProgress { progress, done: AtomicU64::new(0), games: games as u64 }
    }

    pub fn count_game(&self) {
        const GAMES_A_STEP: u64 = 64;
        let done = self.done.fetch_add(1, Relaxed);
        if done.is_multiple_of(GAMES_A_STEP)
            && let Ok(mut progress) = self.progress.try_lock()
        {
            progress.show(done, self.games);
        }
    }
}

impl Drop for GameProgress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}

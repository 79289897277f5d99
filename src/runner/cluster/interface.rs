//! What each cluster scheduler implements, and how it starts a worker.

use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result};

use crate::runner::event::Reporter;

/// The workers' logs, within the results folder.
pub const LOGS: &str = "cluster";

pub trait Cluster {
    /// How many games it plays at once, as far as that is known.
    fn slots(&self) -> usize;
    /// How many pieces it runs at once, and how many it takes in one submission.
    fn capacity(&self) -> (usize, usize);
    /// Queues the pieces in order, each with the `argument` for its index, and says what it has started.
    fn submit(
        &mut self,
        pieces: usize,
        workers: usize,
        argument: &dyn Fn(&str) -> String,
    ) -> Result<String>;
    /// The time after which it ends a worker, if it does.
    fn time_limit(&self) -> Option<Duration> {
        None
    }
    /// Whether a submission for this folder is still at work, ours or an earlier run's.
    fn is_busy(&mut self, reporter: &dyn Reporter) -> Result<bool>;
    fn cancel(&mut self) -> Result<()>;
}

/// How a worker is started. Every machine must see both paths.
pub struct Worker {
    pub executable: PathBuf,
    pub results: PathBuf,
}

impl Worker {
    /// The worker's command line for a shell, without its piece.
    pub fn command(&self) -> Result<String> {
        let [executable, results] =
            [&self.executable, &self.results].map(|path| path.to_string_lossy());
        Ok(shlex::try_join([&executable, "work", &results])?)
    }

    pub fn logs(&self) -> Result<PathBuf> {
        let logs = self.results.join(LOGS);
        fs::create_dir_all(&logs).with_context(|| format!("cannot write to {}", logs.display()))?;
        Ok(logs)
    }
}

//! What each cluster scheduler implements, and how it starts a worker.

use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result};

use super::pieces::{Batch, LOGS};
use crate::runner::event::Reporter;

pub trait Cluster {
    /// How many games the cluster plays at once, as far as that is known.
    fn slots(&self) -> usize;
    /// How many pieces the cluster runs at once, and how many it takes in one batch.
    fn capacity(&self) -> (usize, usize);
    /// Queues the batch's pieces in order, and names the job that it has started.
    fn submit(&mut self, batch: &Batch) -> Result<String>;
    /// The time after which the scheduler ends a worker, if there is one.
    fn time_limit(&self) -> Option<Duration> {
        None
    }
    /// Whether a batch for this folder is still at work, from this run or an earlier one.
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

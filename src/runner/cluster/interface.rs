//! What each cluster scheduler implements, and how it starts a worker.

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};

use crate::runner::event::Reporter;

/// The workers' logs, within the results folder.
pub const LOGS: &str = "cluster";

pub trait Cluster {
    /// How many games it plays at once, as far as that is known.
    fn slots(&self) -> usize;
    /// How many shards to cut so many games into.
    fn shards(&self, games: usize) -> usize;
    /// Starts a worker for each of `indices`, and says what it has started.
    fn submit(&mut self, indices: &BTreeSet<usize>, of: usize) -> Result<String>;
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
    /// The worker's command line for a shell, without its shard.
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

//! Threads for work that is spread over cores.

use anyhow::{Context, Result};
use rayon::{ThreadPool, ThreadPoolBuilder};

/// Starts a pool, with a thread for each core if `threads` is `None`. Rayon's global pool is not
/// used, because it panics if a thread cannot be started.
pub fn pool(threads: Option<usize>) -> Result<ThreadPool> {
    ThreadPoolBuilder::new()
        .num_threads(threads.unwrap_or(0))
        .build()
        .context("cannot start a thread")
}

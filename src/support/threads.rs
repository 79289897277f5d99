//! Threads for work that is spread over cores.

use anyhow::{Context, Result};
use rayon::{ThreadPool, ThreadPoolBuilder};

/// `None` is a thread for each core. Rayon's own pool would panic when threads run short.
pub fn pool(threads: Option<usize>) -> Result<ThreadPool> {
    ThreadPoolBuilder::new()
        .num_threads(threads.unwrap_or(0))
        .build()
        .context("cannot start a thread")
}

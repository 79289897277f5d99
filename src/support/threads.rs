//! Starts threads without panicking when the host has none to give, and locks what they share.

use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::{Context, Result};
use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

/// Starts a pool, with a thread for each core if `threads` is `None`. Rayon's global pool is not
/// used, because it panics if a thread cannot be started.
pub fn pool(threads: Option<usize>) -> Result<ThreadPool> {
    ThreadPoolBuilder::new()
        .num_threads(threads.unwrap_or(0))
        .build()
        .context("cannot start a thread")
}

/// Does `work` on each item, `jobs` at a time and starting them in order, until one fails.
/// `work` also gets the number of the job that it runs in. The results are in the items' order.
pub fn in_parallel<T: Send, R: Send>(
    items: Vec<T>,
    jobs: usize,
    work: impl Fn(usize, T) -> Result<R> + Sync,
) -> Result<Vec<R>> {
    if items.is_empty() {
        return Ok(Vec::new());
    }
    in_pool(&pool(Some(jobs.min(items.len())))?, items, work)
}

/// Like [`in_parallel`], for a caller that keeps its threads from one batch to the next.
pub fn in_pool<T: Send, R: Send>(
    pool: &ThreadPool,
    items: Vec<T>,
    work: impl Fn(usize, T) -> Result<R> + Sync,
) -> Result<Vec<R>> {
    let numbered = |(at, item)| Ok((at, work(rayon::current_thread_index().unwrap_or(0), item)?));
    let run = || items.into_iter().enumerate().par_bridge().map(numbered).collect::<Result<_>>();
    let done: std::collections::BTreeMap<usize, R> = pool.install(run)?;
    Ok(done.into_values().collect())
}

/// Locks a mutex even if it is poisoned. The guarded state is valid after every step, so another
/// thread's panic is no reason to stop.
pub fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn spawn(name: &str, work: impl FnOnce() + Send + 'static) -> Result<()> {
    let started = std::thread::Builder::new().name(name.into()).spawn(work);
    started.map(drop).context("cannot start a thread")
}

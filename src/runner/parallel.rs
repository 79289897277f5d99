//! Runs builds and checks a few at a time.

use anyhow::Result;
use rayon::prelude::*;

use crate::support::threads;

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
    let pool = threads::pool(Some(jobs.min(items.len())))?;
    let numbered = |(at, item)| Ok((at, work(rayon::current_thread_index().unwrap_or(0), item)?));
    let run = || items.into_iter().enumerate().par_bridge().map(numbered).collect::<Result<_>>();
    let done: std::collections::BTreeMap<usize, R> = pool.install(run)?;
    Ok(done.into_values().collect())
}

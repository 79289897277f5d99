//! How much this machine can do at once.

use std::sync::Mutex;
use std::sync::PoisonError;

use anyhow::{Context, Result, ensure};

use crate::model::spec::{Launch, Limits};
use crate::process::{
    Channel, Cores, Mechanisms, available_memory, lift_inherited_limits, raise_descriptor_limit,
};
use crate::store::Ledger;
use crate::support::error::refuse;
use crate::support::output::warn;

const DESCRIPTORS_A_JOB: u64 = 16;
const DESCRIPTORS_BESIDES: u64 = 24;

/// The jobs asked for, with a warning if they will not fit, or else as many as do.
pub fn fitting_jobs(asked: Option<usize>, per_game: usize, limits: &Limits) -> Result<usize> {
    let cores = Cores::capacity();
    if per_game > cores {
        refuse!("--cores-per-game is {per_game}, but only {cores} can be used here; lower it");
    }
    check_inherited_limits(limits)?;
    let by_cores = cores / per_game;
    let by_memory = available_memory().map_or(u64::MAX, |free| free.0 / (2 * limits.memory.0));
    let by_memory = by_memory.clamp(1, 1 << 20) as usize;
    let jobs = asked.unwrap_or(by_cores.min(by_memory));
    if jobs > by_cores {
        warn(&format!(
            "{jobs} jobs are more than the {by_cores} that have cores of their own, so bots may lose on time"
        ));
    } else if jobs > by_memory {
        warn(&format!(
            "{jobs} jobs are more than the {by_memory} that the free memory holds if every bot uses its limit"
        ));
    }
    // The rest of what is asked for is for spectators.
    let descriptors = raise_descriptor_limit(jobs as u64 * DESCRIPTORS_A_JOB + 1024);
    let by_descriptors = (descriptors.saturating_sub(DESCRIPTORS_BESIDES) / DESCRIPTORS_A_JOB)
        .clamp(1, 1 << 20) as usize;
    if jobs > by_descriptors {
        warn(&format!(
            "the limit of {descriptors} open files allows only {by_descriptors} of the {jobs} jobs"
        ));
    }
    Ok(jobs.min(by_descriptors))
}

/// A bot that died of this account's limits would look as if it had crashed.
fn check_inherited_limits(limits: &Limits) -> Result<()> {
    let (memory, seconds) = lift_inherited_limits();
    if let Some(memory) = memory {
        ensure!(
            memory > limits.memory,
            "ulimit gives each process only {memory}, and a bot is due {}; have it lifted, or lower --memory",
            limits.memory
        );
        warn(&format!(
            "ulimit lets a process reserve only {memory}, which can crash a JVM or a bot with many threads"
        ));
    }
    if let Some(seconds) = seconds {
        let due = limits.clock.map_or(0, |clock| clock.0) + limits.init_limit.0;
        ensure!(
            seconds.saturating_mul(1000) > due,
            "ulimit gives each process only {seconds} s, which is less than a bot is due; have it lifted, or lower --clock"
        );
    }
    Ok(())
}

/// One job, with a warning, if every bot would call the same port of the host.
pub fn jobs_for_channel(channel: Channel, mechanisms: Mechanisms, jobs: usize) -> usize {
    match (channel, mechanisms.grant(channel)) {
        (Channel::Port(port), Channel::SharedPort) => {
            warn(&format!(
                "bots have no private network here and share port {port}, so games are played one at a time"
            ));
            1
        }
        _ => jobs,
    }
}

/// The same for a tournament. Built-in players need no port.
pub fn jobs_for_ports(ledger: &Ledger, jobs: usize) -> Result<usize> {
    let (settings, mut entrants) = (&ledger.tournament.settings, ledger.tournament.entrants.iter());
    if !entrants.any(|entrant| matches!(entrant.contestant.launch, Launch::Program(_))) {
        return Ok(jobs);
    }
    let mechanisms = super::isolation(settings.isolate)?;
    Ok(jobs_for_channel(ledger.game.channel(&settings.rules)?, mechanisms, jobs))
}

/// Does `work` on each item, `jobs` at a time, and gives the results in the items' order.
/// `work` also gets the number of the job that it runs in.
pub fn in_parallel<T: Send, R: Send>(
    items: Vec<T>,
    jobs: usize,
    work: impl Fn(usize, T) -> Result<R> + Sync,
) -> Result<Vec<R>> {
    let jobs = jobs.min(items.len());
    let waiting = Mutex::new(items.into_iter().enumerate());
    let next = || waiting.lock().unwrap_or_else(PoisonError::into_inner).next();
    let job = |job| -> Result<Vec<(usize, R)>> {
        let done: Result<_> =
            std::iter::from_fn(next).map(|(at, item)| Ok((at, work(job, item)?))).collect();
        // One failure fails the whole, so the other jobs need not go on.
        done.inspect_err(|_| while next().is_some() {})
    };
    std::thread::scope(|scope| {
        let start = |number| std::thread::Builder::new().spawn_scoped(scope, move || job(number));
        let threads: Vec<_> =
            (0..jobs).map(start).collect::<Result<_, _>>().context("cannot start a thread")?;
        let mut done = Vec::new();
        for thread in threads {
            done.extend(thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?);
        }
        done.sort_by_key(|(at, _)| *at);
        Ok(done.into_iter().map(|(_, result)| result).collect())
    })
}

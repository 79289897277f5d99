//! Works out how many games this machine can play at once, and how long a game can take.

use anyhow::{Result, ensure};

use super::event::Reporter;
use super::settings::GameSettings;
use super::setup::Setup;
use crate::model::{Entrant, Launch, Limits, Millis};
use crate::process::{
    Channel, Cores, available_memory, lift_inherited_limits, raise_descriptor_limit,
};
use crate::store::Ledger;
use crate::support::refuse;

const DESCRIPTORS_PER_JOB: u64 = 16;
const OTHER_DESCRIPTORS: u64 = 24;

/// Gives the number of jobs that was `asked` for, with a warning if the cores or the memory are too
/// few, or by default as many as fit. The limit on open files can lower either.
pub fn fitting_jobs(
    asked: Option<usize>,
    settings: &GameSettings,
    reporter: &dyn Reporter,
) -> Result<usize> {
    let (wanted, available) = (settings.isolation.cores_per_game, Cores::capacity());
    if wanted > available {
        refuse!("--cores-per-game is {wanted}, but only {available} can be used here; lower it");
    }
    check_inherited_limits(&settings.limits, settings.game.info().most_turns as usize, reporter)?;
    let by_cores = available / wanted;
    let by_memory =
        available_memory().map_or(u64::MAX, |free| free.0 / (2 * settings.limits.memory.0));
    let by_memory = by_memory.clamp(1, 1 << 20) as usize;
    let jobs = asked.unwrap_or(by_cores.min(by_memory));
    if jobs > by_cores {
        reporter.warn(&format!(
            "{jobs} jobs are more than the {by_cores} that have cores of their own, so bots will think more slowly"
        ));
    } else if jobs > by_memory {
        reporter.warn(&format!(
            "{jobs} jobs are more than the {by_memory} that the free memory holds if every bot uses its limit"
        ));
    }
    // The extra 1024 are for the web pages' spectators.
    let limit = raise_descriptor_limit(jobs as u64 * DESCRIPTORS_PER_JOB + 1024);
    let fitting =
        (limit.saturating_sub(OTHER_DESCRIPTORS) / DESCRIPTORS_PER_JOB).clamp(1, 1 << 20) as usize;
    if jobs > fitting {
        reporter.warn(&format!(
            "the limit of {limit} open files allows only {fitting} of the {jobs} jobs"
        ));
    }
    Ok(jobs.min(fitting))
}

/// Fails if `ulimit` gives a bot less than it is due, since the bot would then seem to crash.
fn check_inherited_limits(limits: &Limits, turns: usize, reporter: &dyn Reporter) -> Result<()> {
    let (memory, seconds) = lift_inherited_limits();
    if let Some(allowed) = memory {
        ensure!(
            allowed > limits.memory,
            "ulimit gives each process only {allowed}, and a bot is due {}; have it lifted, or lower --memory",
            limits.memory
        );
        reporter.warn(&format!(
            "ulimit lets a process reserve only {allowed}, so the games of a JVM or of a bot with many threads may have to wait for another machine"
        ));
    }
    if let Some(seconds) = seconds {
        let due = limits.clock_after(turns).map_or(0, |clock| clock.0) + limits.init_limit.0;
        ensure!(
            seconds.saturating_mul(1000) > due,
            "ulimit gives each process only {seconds} s, which is less than a bot is due; have it lifted, or lower --clock"
        );
    }
    Ok(())
}

/// Lowers `jobs` to one, with a warning, if every bot would connect to the same port of the host.
pub fn jobs_for_channel(setup: &Setup, jobs: usize, reporter: &dyn Reporter) -> Result<usize> {
    let channel = setup.settings.game.channel(&setup.settings.rules)?;
    Ok(match (channel, setup.mechanisms.grant(channel)) {
        (Channel::Port(port), Channel::SharedPort) => {
            reporter.warn(&format!(
                "bots have no private network here and share port {port}, so games are played one at a time"
            ));
            1
        }
        _ => jobs,
    })
}

/// Like [`jobs_for_channel`], but a tournament of built-in players alone needs no port.
pub fn jobs_for_entrants(
    setup: &Setup,
    entrants: &[Entrant],
    jobs: usize,
    reporter: &dyn Reporter,
) -> Result<usize> {
    let is_program = |entrant: &Entrant| matches!(entrant.contestant.launch, Launch::Program(_));
    if entrants.iter().any(is_program) { jobs_for_channel(setup, jobs, reporter) } else { Ok(jobs) }
}

/// The longest that one game can take. `None` if games are untimed.
pub fn longest_game(ledger: &Ledger) -> Option<Millis> {
    let limits = &ledger.tournament().settings.limits;
    let thinking = limits.longest_thinking(ledger.game().info().most_turns)?;
    Some(Millis(2 * (thinking.0 + limits.init_limit.0)))
}

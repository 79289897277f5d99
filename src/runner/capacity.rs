//! How many games this machine can play at once.

use anyhow::{Result, ensure};

use super::event::{Event, Reporter};
use super::settings::GameSettings;
use super::setup::Setup;
use crate::model::entrant::Entrant;
use crate::model::settings::Limits;
use crate::model::spec::Launch;
use crate::process::{
    Channel, Cores, available_memory, lift_inherited_limits, raise_descriptor_limit,
};
use crate::support::refusal::refuse;

const DESCRIPTORS_A_JOB: u64 = 16;
const DESCRIPTORS_BESIDES: u64 = 24;

/// The jobs asked for, with a warning if they will not fit, or else as many as do.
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
        reporter.report(Event::MoreJobsThanCores { jobs, fitting: by_cores });
    } else if jobs > by_memory {
        reporter.report(Event::MoreJobsThanMemory { jobs, fitting: by_memory });
    }
    // The extra 1024 are for the web pages' spectators.
    let limit = raise_descriptor_limit(jobs as u64 * DESCRIPTORS_A_JOB + 1024);
    let fitting =
        (limit.saturating_sub(DESCRIPTORS_BESIDES) / DESCRIPTORS_A_JOB).clamp(1, 1 << 20) as usize;
    if jobs > fitting {
        reporter.report(Event::FewDescriptors { limit, jobs, fitting });
    }
    Ok(jobs.min(fitting))
}

/// A bot that died of this account's limits would look as if it had crashed.
fn check_inherited_limits(limits: &Limits, turns: usize, reporter: &dyn Reporter) -> Result<()> {
    let (memory, seconds) = lift_inherited_limits();
    if let Some(allowed) = memory {
        ensure!(
            allowed > limits.memory,
            "ulimit gives each process only {allowed}, and a bot is due {}; have it lifted, or lower --memory",
            limits.memory
        );
        reporter.report(Event::AddressSpaceLimited(allowed));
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

/// One job, with a warning, if every bot would connect to the same port of the host.
pub fn jobs_for_channel(setup: &Setup, jobs: usize, reporter: &dyn Reporter) -> Result<usize> {
    let channel = setup.settings.game.channel(&setup.settings.rules)?;
    Ok(match (channel, setup.mechanisms.grant(channel)) {
        (Channel::Port(port), Channel::SharedPort) => {
            reporter.report(Event::SharedPort(port));
            1
        }
        _ => jobs,
    })
}

/// The same for a tournament, in which built-in players need no port.
pub fn jobs_for_entrants(
    setup: &Setup,
    entrants: &[Entrant],
    jobs: usize,
    reporter: &dyn Reporter,
) -> Result<usize> {
    let is_program = |entrant: &Entrant| matches!(entrant.contestant.launch, Launch::Program(_));
    if entrants.iter().any(is_program) { jobs_for_channel(setup, jobs, reporter) } else { Ok(jobs) }
}

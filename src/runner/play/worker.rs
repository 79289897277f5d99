//! Plays one machine's share of a tournament that is already planned.

use std::path::Path;

use anyhow::Result;

use super::dispatcher;
use super::queue::{Shard, Share};
use crate::entrants::read::check_unchanged;
use crate::model::VERSION;
use crate::process::{Cores, host_name};
use crate::runner::capacity::{fitting_jobs, jobs_for_entrants};
use crate::runner::cluster::Piece;
use crate::runner::enrol::preflight;
use crate::runner::event::Reporter;
use crate::runner::setup::Setup;
use crate::runner::time_budget::TimeBudget;
use crate::store::{Folder, Ledger};
use crate::support::refuse;

pub enum WorkerShare {
    Shard(Shard),
    Piece(Piece),
}

/// A `budget` shapes the order of the games, and the caller has to stop the work at its end.
pub fn work(
    dir: &Path,
    assignment: WorkerShare,
    jobs: Option<usize>,
    budget: Option<TimeBudget>,
    reporter: &dyn Reporter,
) -> Result<()> {
    let (host, shown) = (host_name(), dir.display());
    if !dir.exists() {
        refuse!(
            "{host} cannot see {shown}; plan the tournament in a folder that every machine shares"
        );
    }
    let folder = Folder::open(dir)?;
    let planned_by = folder.tournament()?.version;
    if planned_by != VERSION {
        refuse!(
            "{shown} was planned by testgame {planned_by}, but {host} has version {VERSION}; use one version on every machine, and after an upgrade plan that folder again with the new one"
        );
    }
    let mut ledger = Ledger::read(folder)?;
    let given = cores_from_slurm(&assignment);
    let share = match assignment {
        WorkerShare::Shard(shard) => Share::Shard(shard),
        WorkerShare::Piece(piece) => Share::Listed(piece.games(&ledger)?),
    };
    let is_needed = |team: &usize| match &share {
        Share::Shard(_) => true,
        Share::Listed(games) => games.iter().any(|game| game.pair.contains(team)),
    };
    let (needed, others): (Vec<_>, Vec<_>) =
        (0..ledger.tournament().entrants.len()).partition(is_needed);
    if needed.is_empty() {
        return Ok(());
    }
    needed.iter().try_for_each(|&team| check_unchanged(&ledger.tournament().entrants[team]))?;
    let setup = Setup::of_tournament(&ledger, reporter)?;
    let most = given
        .filter(|_| jobs.is_none())
        .map_or(usize::MAX, |cores| (cores / setup.settings.isolation.cores_per_game).max(1));
    let jobs = fitting_jobs(jobs, &setup.settings, reporter)?.min(most);
    let jobs = jobs_for_entrants(&setup, &ledger.tournament().entrants, jobs, reporter)?;
    let held = preflight::find_held(&setup, &ledger, &others, reporter)?;
    dispatcher::play_missing(&mut ledger, &setup, jobs, Some(share), held, budget, reporter)
}

/// How many cores Slurm has given this worker, since not every cluster enforces that. A piece has
/// its Slurm job to itself, so it uses all of the job's cores, which can be a whole node.
fn cores_from_slurm(assignment: &WorkerShare) -> Option<usize> {
    let number = |name| std::env::var(name).ok()?.parse::<usize>().ok();
    let threads_a_core = (Cores::allowed().len() / Cores::capacity()).clamp(1, 2);
    let whole_job =
        number("SLURM_CPUS_ON_NODE").filter(|_| matches!(assignment, WorkerShare::Piece(_)));
    number("SLURM_CPUS_PER_TASK").max(whole_job.map(|threads| threads / threads_a_core))
}

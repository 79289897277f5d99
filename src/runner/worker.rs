//! Plays one machine's share of a tournament that is already planned.

use std::path::Path;

use anyhow::Result;

use super::capacity::{fitting_jobs, jobs_for_entrants};
use super::event::Reporter;
use super::queue::Shard;
use super::setup::Setup;
use super::{local, preflight};
use crate::entrants::read::check_unchanged;
use crate::model::tournament::VERSION;
use crate::process::host_name;
use crate::store::{Folder, Ledger};
use crate::support::error::refuse;

pub fn work(dir: &Path, shard: Shard, jobs: Option<usize>, reporter: &dyn Reporter) -> Result<()> {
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
            "{shown} was planned by testgame {planned_by}, but {host} has version {VERSION}; use one version on every machine"
        );
    }
    let mut ledger = Ledger::read(folder)?;
    ledger.tournament.entrants.iter().try_for_each(check_unchanged)?;
    let setup = Setup::of_tournament(&ledger, reporter)?;
    // Not every cluster holds a task to the cores that it gave it.
    let given =
        std::env::var("SLURM_CPUS_PER_TASK").ok().and_then(|cores| cores.parse::<usize>().ok());
    let most = given
        .filter(|_| jobs.is_none())
        .map_or(usize::MAX, |cores| (cores / setup.settings.isolation.cores_per_game).max(1));
    let jobs = fitting_jobs(jobs, &setup.settings, reporter)?.min(most);
    let jobs = jobs_for_entrants(&setup, &ledger.tournament.entrants, jobs, reporter)?;
    preflight::require_all(&setup, &ledger, &[])?;
    local::play_missing(&mut ledger, &setup, jobs, Some(shard), reporter)
}

//! `testgame work`: one machine's share of a planned tournament.

use std::path::PathBuf;

use anyhow::Result;

use super::flags::count;
use crate::model::tournament::{Entrant, VERSION};
use crate::process::host_name;
use crate::runner::{self, Run, Shard, signals};
use crate::store::{Folder, Ledger};
use crate::support::error::refuse;
use crate::support::output::note;

/// Play a share of a planned tournament. It is safe to repeat, to kill, and to run twice at once
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  testgame tournament class/ --out results/final --plan-only\n  testgame work results/final --shard 0/4"
)]
pub struct Args {
    /// The results folder
    dir: PathBuf,

    /// Share I of N, counting from 0
    #[arg(long, value_name = "I/N", default_value = "0/1")]
    shard: Shard,

    /// Games at once [default: what the cores that it was given allow]
    #[arg(short, long, value_name = "N", value_parser = count)]
    jobs: Option<usize>,

    /// On Ctrl-C or SIGTERM, finish the games in play first
    #[arg(long)]
    drain: bool,
}

pub fn run(args: Args) -> Result<()> {
    signals::listen(args.drain)?;
    let (host, shown) = (host_name(), args.dir.display());
    if !args.dir.exists() {
        refuse!(
            "{host} cannot see {shown}; plan the tournament in a folder that every machine shares"
        );
    }
    let folder = Folder::open(&args.dir)?;
    let planned_by = folder.tournament()?.version;
    if planned_by != VERSION {
        refuse!(
            "{shown} was planned by testgame {planned_by}, but {host} has version {VERSION}; use one version on every machine"
        );
    }
    let mut ledger = Ledger::read(folder)?;
    ledger.tournament.entrants.iter().try_for_each(Entrant::check_unchanged)?;
    let settings = &ledger.tournament.settings;
    // Not every cluster holds a task to the cores that it gave it.
    let given =
        std::env::var("SLURM_CPUS_PER_TASK").ok().and_then(|cores| cores.parse::<usize>().ok());
    let most = given
        .filter(|_| args.jobs.is_none())
        .map_or(usize::MAX, |cores| (cores / settings.cores_per_game).max(1));
    let jobs =
        runner::fitting_jobs(args.jobs, settings.cores_per_game, &settings.limits)?.min(most);
    let jobs = runner::jobs_for_ports(&ledger, jobs)?;
    runner::play_missing(&mut ledger, Run { jobs, shard: Some(args.shard) })?;
    note(&format!("Share {} is played as far as the plan goes, on {host}.", args.shard));
    Ok(())
}

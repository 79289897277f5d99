//! `testgame work`: one machine's share of a planned tournament.

use std::path::PathBuf;

use anyhow::Result;

use super::flags::count;
use crate::process::host_name;
use crate::report::console::{Console, note_draining};
use crate::runner::cluster::{Piece, cancel_queued_tasks};
use crate::runner::play::Shard;
use crate::runner::play::worker::{self, WorkerShare};
use crate::runner::{TimeBudget, signals};
use crate::support::output::note;

/// Play a share of a planned tournament
#[derive(clap::Args)]
#[command(
    after_help = "It is safe to repeat, to kill, and to run twice at once.\n\nExample:\n  testgame tournament class/ --out results/final --plan-only\n  testgame work results/final --shard 0/4"
)]
pub struct Args {
    /// The results folder
    dir: PathBuf,

    /// Share I of N, counting from 0
    #[arg(long, value_name = "I/N", default_value = "0/1")]
    shard: Shard,

    /// The piece of a submission to a cluster that is this worker's
    #[arg(long, hide = true, conflicts_with = "shard")]
    piece: Option<Piece>,

    /// Games at once [default: what the cores that it was given allow]
    #[arg(short, long, value_name = "N", value_parser = count)]
    jobs: Option<usize>,

    /// On Ctrl-C or SIGTERM, finish the games in play first
    #[arg(long)]
    drain: bool,
}

pub fn run(args: Args) -> Result<()> {
    signals::listen(args.drain, note_draining)?;
    let share = args.piece.map_or(args.shard.to_string(), |piece| piece.index.to_string());
    let assignment = args.piece.map_or(WorkerShare::Shard(args.shard), WorkerShare::Piece);
    let budget = args.piece.and_then(|piece| piece.budget());
    let work = || worker::work(&args.dir, assignment, args.jobs, budget, &Console::default());
    if TimeBudget::spend(budget, work)?.is_none() {
        cancel_queued_tasks();
        note(&format!("The time budget is used up by the clock of {}.", host_name()));
        return Ok(());
    }
    note(&format!("Share {share} is played as far as the plan goes, on {}.", host_name()));
    Ok(())
}

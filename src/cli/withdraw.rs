//! `testgame withdraw`: the staff take a team out, or put it back.

use std::path::PathBuf;

use anyhow::Result;

use crate::report::console::Console;
use crate::runner::decisions;
use crate::runner::play::open_results;
use crate::support::output::print;
use crate::support::printable;

/// Take a team out of the standings. Its games stay on record
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  testgame withdraw results/final alpha --reason \"dropped the course\""
)]
pub struct Args {
    /// The results folder
    dir: PathBuf,

    /// The team
    name: String,

    /// Why; the standings show it
    #[arg(long, value_name = "TEXT", value_parser = super::flags::reason, required_unless_present = "undo")]
    reason: Option<String>,

    /// Put a withdrawn team back
    #[arg(long, conflicts_with = "reason")]
    undo: bool,

    /// Pair later rounds again, even if that sets played games aside
    #[arg(long)]
    pair_again: bool,
}

pub fn run(args: Args) -> Result<()> {
    let mut ledger = open_results(&args.dir)?;
    let reason = args.reason.unwrap_or_default();
    decisions::set_withdrawn(
        &mut ledger,
        &args.name,
        !args.undo,
        reason,
        args.pair_again,
        &Console::default(),
    )?;
    let state = if args.undo { "back in" } else { "withdrawn" };
    print(&format!("{} is {state}.", printable(&args.name)))
}

//! `testgame withdraw`: the staff take a team out, or put it back.

use std::path::PathBuf;

use anyhow::Result;

use crate::output::print;
use crate::record::now_ms;
use crate::runner::record_decision;
use crate::store::{Entry, Ledger, Withdrawal};
use crate::text::printable;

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
    #[arg(long, value_name = "TEXT", value_parser = super::flags::reason)]
    reason: String,

    /// Put a withdrawn team back
    #[arg(long)]
    undo: bool,
}

pub fn run(args: Args) -> Result<()> {
    let mut ledger = Ledger::open(&args.dir)?;
    let name = ledger.tournament.entrants[ledger.tournament.find(&args.name)?].name().to_owned();
    let done =
        format!("{} is {}.", printable(&name), if args.undo { "back in" } else { "withdrawn" });
    record_decision(
        &mut ledger,
        Entry::Withdrawal(Withdrawal {
            name,
            withdrawn: !args.undo,
            reason: args.reason,
            at_ms: now_ms(),
        }),
    )?;
    print(&done)
}

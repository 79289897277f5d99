//! `testgame withdraw`: the staff take a team out, or put it back.

use std::path::PathBuf;

use anyhow::Result;

use crate::model::record::now_ms;
use crate::runner::record_decision;
use crate::store::{Entry, Ledger, Withdrawal};
use crate::support::error::refuse;
use crate::support::output::print;
use crate::support::text::{printable, quote};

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
    #[arg(long)]
    undo: bool,
}

pub fn run(args: Args) -> Result<()> {
    let mut ledger = Ledger::open(&args.dir)?;
    let team = ledger.tournament.find(&args.name)?;
    let name = ledger.tournament.entrants[team].name().to_owned();
    if args.undo && ledger.withdrawal(team).is_none() {
        refuse!("{} is not withdrawn, so there is nothing to undo", quote(&name));
    }
    let done =
        format!("{} is {}.", printable(&name), if args.undo { "back in" } else { "withdrawn" });
    record_decision(
        &mut ledger,
        Entry::Withdrawal(Withdrawal {
            name,
            withdrawn: !args.undo,
            reason: args.reason.unwrap_or_default(),
            at_ms: now_ms(),
        }),
    )?;
    print(&done)
}

//! `testgame bundle`: what each team may take home.

use std::path::PathBuf;

use anyhow::Result;

use crate::report;
use crate::report::console::warn_if_unfinished;
use crate::runner::open_results;
use crate::standings::Standings;
use crate::support::output::print;
use crate::support::text::count;

/// Write a folder for each team, with its own games and logs and nobody else's logs
#[derive(clap::Args)]
#[command(after_help = "Example:\n  testgame bundle results/final --out handback")]
pub struct Args {
    /// The results folder
    dir: PathBuf,

    /// A new or empty folder to put them in
    #[arg(long, value_name = "DIR")]
    out: PathBuf,

    /// Only this team's
    #[arg(long, value_name = "NAME")]
    team: Option<String>,
}

pub fn run(args: Args) -> Result<()> {
    let ledger = open_results(&args.dir)?;
    let only = args.team.map(|name| ledger.tournament.find(&name)).transpose()?;
    let teams: Vec<_> = (0..ledger.tournament.entrants.len())
        .filter(|&team| only.is_none_or(|only| only == team))
        .collect();
    warn_if_unfinished(&Standings::of(&ledger), "bundles");
    console::set_colors_enabled(false);
    report::bundle::write_all(&ledger, &teams, &args.out)?;
    print(&format!("Wrote {} to {}.", count(teams.len(), "bundle"), args.out.display()))
}

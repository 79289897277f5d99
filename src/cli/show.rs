//! `testgame show`: one game in full, or a list of them.

use anyhow::Result;

use super::results::ResultsArgs;
use crate::report;
use crate::support::output::print;

/// Show a game's moves, clocks, verdict and logs, or list the games
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  testgame show results/final --team alpha\n  testgame show results/final 3fa9c2"
)]
pub struct Args {
    #[command(flatten)]
    results: ResultsArgs,

    /// The game's id, or any part that fits only one
    game_id: Option<String>,

    /// List only this team's games
    #[arg(long, value_name = "NAME", conflicts_with = "game_id")]
    team: Option<String>,
}

pub fn run(args: Args) -> Result<()> {
    let ledger = args.results.open()?;
    let Some(id) = &args.game_id else {
        let team = args.team.map(|name| ledger.tournament().find(&name)).transpose()?;
        return print(&report::game::index(&ledger, &ledger.counted_of(team)));
    };
    print(&report::game::with_history(&ledger, ledger.find_on_record(id)?)?)
}

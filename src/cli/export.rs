//! `testgame export`: the games, for other programs.

use std::path::PathBuf;

use anyhow::Result;
use clap::ValueEnum;

use crate::output::print_lines;
use crate::store::Ledger;

/// Print the games that count, one on each line
#[derive(clap::Args)]
#[command(after_help = "Example:\n  testgame export results/final --format ggf > final.ggf")]
pub struct Args {
    /// The results folder
    dir: PathBuf,

    #[arg(long, ignore_case = true, default_value = "jsonl")]
    format: Format,

    /// Only this team's games
    #[arg(long, value_name = "NAME")]
    team: Option<String>,

    /// The games that no longer count, after a rerun or a withdrawal
    #[arg(long)]
    replaced: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    /// Game records
    Jsonl,
    /// Only the moves
    Transcript,
    /// For Othello programs
    Ggf,
}

pub fn run(args: Args) -> Result<()> {
    let ledger = Ledger::open(&args.dir)?;
    let team = args.team.map(|name| ledger.tournament.find(&name)).transpose()?;
    let games = if args.replaced { ledger.uncounted_of(team) } else { ledger.counted_of(team) };
    print_lines(games.into_iter().map(|game| {
        let record = ledger.load(game)?.record;
        match args.format {
            Format::Jsonl => Ok(serde_json::to_string(&record)?),
            Format::Transcript => ledger.game.transcript(&record),
            Format::Ggf => ledger.game.ggf(&record),
        }
    }))
}

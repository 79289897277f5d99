//! `testgame standings`: the table, worked out afresh from the games.

use anyhow::Result;

use super::flags::TableFormat;
use super::results::ResultsArgs;
use crate::report;
use crate::report::standings::{csv, text};
use crate::standings::Standings;
use crate::standings::history::History;
use crate::support::output::{print, print_json, print_raw};
use crate::support::refuse;

/// Show the standings, during a run too
#[derive(clap::Args)]
#[command(after_help = "Example:\n  testgame standings results/final --format csv > standings.csv")]
pub struct Args {
    #[command(flatten)]
    results: ResultsArgs,

    /// For people, scripts or spreadsheets
    #[arg(long, ignore_case = true, default_value = "table")]
    format: TableFormat,

    /// Each team's rank and rating in every round of a ladder
    #[arg(long, conflicts_with = "round")]
    history: bool,
}

pub fn run(args: Args) -> Result<()> {
    let ledger = args.results.open_leaked()?;
    if args.history {
        if ledger.tournament().ladder.is_none() {
            refuse!("only a ladder has a history; leave out --history");
        }
        let history = History::of(ledger);
        return match args.format {
            TableFormat::Table => print(&report::history::text(&history)),
            TableFormat::Json => print_json(&history),
            TableFormat::Csv => print_raw(&report::history::csv(&history)?),
        };
    }
    let standings = Standings::of(ledger);
    match args.format {
        TableFormat::Table => print(&text(&standings, ledger.tournament())),
        TableFormat::Json => print_json(&standings),
        TableFormat::Csv => print_raw(&csv(&standings, ledger.tournament())?),
    }
}

//! `testgame standings`: the table, worked out afresh from the games.

use std::path::PathBuf;

use anyhow::Result;

use super::flags::TableFormat;
use crate::report::standings::{csv, text};
use crate::runner::open_results;
use crate::standings::Standings;
use crate::support::output::{print, print_json, print_raw};

/// Show the standings, during a run too
#[derive(clap::Args)]
#[command(after_help = "Example:\n  testgame standings results/final --format csv > standings.csv")]
pub struct Args {
    /// The results folder
    dir: PathBuf,

    /// For people, scripts or spreadsheets
    #[arg(long, ignore_case = true, default_value = "table")]
    format: TableFormat,
}

pub fn run(args: Args) -> Result<()> {
    let ledger = open_results(&args.dir)?;
    let standings = Standings::of(&ledger);
    match args.format {
        TableFormat::Table => print(&text(&standings, &ledger.tournament)),
        TableFormat::Json => print_json(&standings),
        TableFormat::Csv => print_raw(&csv(&standings, &ledger.tournament)?),
    }
}

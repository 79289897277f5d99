//! `testgame grade`: points for students, by how they did against the benchmarks.

use std::path::PathBuf;

use anyhow::Result;

use super::flags::TableFormat;
use crate::report;
use crate::report::console::{Console, warn_if_unfinished};
use crate::runner::grading::{self, Graded};
use crate::runner::open_results;
use crate::standings::grades::{Benchmark, CS2_TA_POINTS};
use crate::support::output::{print, print_json, print_raw};

const ABOUT: &str = "\
A student earns a benchmark's points by beating or drawing with it once, or by outranking it.
By default those in the field count as in CS2: ConstantTimePlayer 5, BetterPlayer 5,
OogeePlayer 3, DeepKwok 2.

Example:
  testgame grade results/final --ta alice --benchmark MctsPlayer=1 --format csv > grades.csv";

/// Give each student points, and say why
#[derive(clap::Args)]
#[command(after_help = ABOUT)]
pub struct Args {
    /// The results folder
    dir: PathBuf,

    /// For people, scripts or a gradebook
    #[arg(long, ignore_case = true, default_value = "table")]
    format: TableFormat,

    /// Make an entrant a benchmark, or change what it is worth
    #[arg(long, value_name = "NAME=POINTS", value_parser = name_and_points)]
    benchmark: Vec<(String, f64)>,

    /// An assistant's bot: a benchmark worth 0.5
    #[arg(long, value_name = "NAME")]
    ta: Vec<String>,
}

fn name_and_points(text: &str) -> Result<(String, f64), String> {
    let parts = text
        .rsplit_once('=')
        .and_then(|(name, points)| Some((name.into(), points.trim().parse().ok()?)));
    parts
        .filter(|(_, points)| (0.0..=1e6).contains(points))
        .ok_or("write NAME=POINTS, as in BetterPlayer=5".into())
}

pub fn run(args: Args) -> Result<()> {
    let ledger = open_results(&args.dir)?;
    let chosen = args.ta.into_iter().map(|name| (name, CS2_TA_POINTS)).chain(args.benchmark);
    let chosen = chosen.map(|(name, points)| Benchmark { name, points }).collect();
    let Graded { standings, benchmarks, grades } =
        grading::grade(&ledger, chosen, &Console::default())?;
    warn_if_unfinished(&standings, "grades");
    match args.format {
        TableFormat::Table => print(&report::grades::text(&grades)),
        TableFormat::Json => {
            print_json(&serde_json::json!({ "complete": standings.complete, "grades": grades }))
        }
        TableFormat::Csv => {
            print_raw(&report::grades::csv(&grades, &benchmarks, &ledger.tournament)?)
        }
    }
}

//! `testgame grade`: points for students, by how they did against the benchmarks.

use std::path::PathBuf;

use anyhow::Result;

use super::flags::TableFormat;
use super::standings::warn_if_unfinished;
use crate::model::tournament::Schedule;
use crate::report;
use crate::standings::Standings;
use crate::standings::grades::{Benchmark, CS2_TA_POINTS, cs2_benchmarks, grades};
use crate::store::Ledger;
use crate::support::error::refuse;
use crate::support::output::{print, print_json, print_raw, warn};
use crate::support::text::quote;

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
    let ledger = Ledger::open(&args.dir)?;
    let tournament = &ledger.tournament;
    let mut benchmarks = cs2_benchmarks(tournament);
    for (name, points) in
        args.ta.into_iter().map(|name| (name, CS2_TA_POINTS)).chain(args.benchmark)
    {
        let name = tournament.entrants[tournament.find(&name)?].name().to_owned();
        match benchmarks.iter_mut().find(|benchmark| benchmark.name == name) {
            Some(benchmark) => benchmark.points = points,
            None => benchmarks.push(Benchmark { name, points }),
        }
    }
    let standings = Standings::of(&ledger);
    benchmarks.iter().try_for_each(|benchmark| refuse_if_withdrawn(benchmark, &standings))?;
    if benchmarks.is_empty() {
        let usual = format!(
            ", or add one with `testgame tournament BetterPlayer --out {}`",
            args.dir.display()
        );
        let has_usual = ledger.game.builtins().has("BetterPlayer");
        refuse!(
            "no benchmark is in the field; name one with --benchmark NAME=POINTS{}",
            if has_usual { &usual } else { "" }
        );
    }
    warn_if_unfinished(&standings, "grades");
    if tournament.settings.schedule != Schedule::RoundRobin {
        warn("this was no round robin, so who met or outranked a benchmark owes much to the draw");
    }
    let grades = grades(&ledger, &standings, &benchmarks);
    if grades.is_empty() {
        warn("every entrant is a built-in or a benchmark, so there is nobody to grade");
    }
    match args.format {
        TableFormat::Table => print(&report::grades::text(&grades)),
        TableFormat::Json => {
            print_json(&serde_json::json!({ "complete": standings.complete, "grades": grades }))
        }
        TableFormat::Csv => print_raw(&report::grades::csv(&grades, &benchmarks, tournament)?),
    }
}

/// It has no games and the last rank, so everyone would outrank it.
fn refuse_if_withdrawn(benchmark: &Benchmark, standings: &Standings) -> Result<()> {
    let row = standings.standings.iter().find(|row| row.name == benchmark.name);
    if benchmark.points > 0.0 && row.is_some_and(|row| row.withdrawn.is_some()) {
        refuse!(
            "the benchmark {} is withdrawn; put it back with `testgame withdraw --undo`, or add --benchmark {}",
            quote(&benchmark.name),
            quote(format!("{}=0", benchmark.name))
        );
    }
    Ok(())
}

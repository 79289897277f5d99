//! `testgame grade`: points for students, by a rubric or by how they did against the benchmarks.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::flags::TableFormat;
use super::results::ResultsArgs;
use crate::report::console::{Console, warn_if_unfinished};
use crate::report::{self, grades};
use crate::runner::grading::{self, CS2_TA_POINTS, Graded, GradingChoices};
use crate::runner::rubric::RubricFile;
use crate::standings::{Standings, gradebook};
use crate::support::input::{Encoding, Verbatim, read_verbatim};
use crate::support::output::{note, print, print_json, print_raw, warn};
use crate::support::text::printable;

const ABOUT: &str = "\
A student earns a benchmark's points by beating or drawing with it once, or by outranking it.
By default those in the field count as in CS2: ConstantTimePlayer 5, BetterPlayer 5,
OogeePlayer 3, DeepKwok 2. A rubric takes the place of those.

Examples:
  testgame grade results/final --ta alice --benchmark MctsPlayer=1 --format csv > grades.csv
  testgame grade results/final --into export.csv --column Othello > upload.csv";

/// Give each student points, and say why
#[derive(clap::Args)]
#[command(after_help = ABOUT)]
pub struct Args {
    #[command(flatten)]
    results: ResultsArgs,

    /// For people, scripts or a gradebook
    #[arg(long, ignore_case = true, default_value = "table")]
    format: TableFormat,

    /// A row for each team, or for each of its members
    #[arg(long, ignore_case = true, default_value = "team")]
    by: By,

    /// Print this sheet, as the course platform exported it, with one column filled in
    #[arg(long, value_name = "SHEET", requires = "column", conflicts_with_all = ["format", "by"])]
    into: Option<PathBuf>,

    /// The sheet's column for the totals
    #[arg(long, value_name = "NAME", requires = "into")]
    column: Option<String>,

    #[command(flatten)]
    pub grading: GradingFlags,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum By {
    Team,
    Student,
}

#[derive(clap::Args)]
pub struct GradingFlags {
    /// cs2-week1, cs2-week2 or a TOML file of objectives [default: the folder's own, or else the benchmarks]
    #[arg(long, value_name = "NAME|FILE")]
    pub rubric: Option<String>,

    /// Make an entrant a benchmark, or change what it is worth
    #[arg(long, value_name = "NAME=POINTS", value_parser = name_and_points)]
    benchmark: Vec<(String, f64)>,

    /// An assistant's bot: a benchmark worth 0.5
    #[arg(long, value_name = "NAME")]
    ta: Vec<String>,
}

impl GradingFlags {
    pub fn choices(self) -> Result<GradingChoices> {
        let benchmarks =
            self.ta.into_iter().map(|name| (name, CS2_TA_POINTS)).chain(self.benchmark);
        let rubric = self.rubric.as_deref().map(RubricFile::read).transpose()?;
        Ok(GradingChoices { rubric, benchmarks: benchmarks.collect() })
    }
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
    let choices = args.grading.choices()?;
    let ledger = args.results.open_for_good()?;
    let standings = Standings::of(ledger);
    let graded = grading::grade(ledger, &standings, choices, &Console::default())?;
    warn_if_unfinished(&standings, "grades");
    grades::warnings(&graded).iter().for_each(|warning| warn(warning));
    if let (Some(sheet), Some(column)) = (&args.into, &args.column) {
        return fill_in(sheet, column, &graded);
    }
    match (args.format, args.by) {
        (TableFormat::Table, By::Team) => print(&grades::text(&graded)),
        (TableFormat::Table, By::Student) => print(&grades::text_by_student(&graded)),
        (TableFormat::Json, By::Team) => print_json(&grades::json(&graded, standings.complete)),
        (TableFormat::Json, By::Student) => {
            print_json(&grades::json_by_student(&graded, standings.complete))
        }
        (TableFormat::Csv, By::Team) => print_raw(&grades::csv(&graded)?),
        (TableFormat::Csv, By::Student) => print_raw(&grades::csv_by_student(&graded)?),
    }
}

fn fill_in(sheet: &Path, column: &str, graded: &Graded) -> Result<()> {
    let Verbatim { text, mut encoding } = read_verbatim(sheet)?;
    let file = printable(&sheet.display().to_string());
    let filled = gradebook::fill(&text, &file, column, &graded.grades)?;
    if encoding == Encoding::Other || encoding == Encoding::MarkedUtf16 && filled.needs_utf8 {
        encoding = Encoding::Utf8;
        note(&format!("note: {file} is not in UTF-8; the filled-in sheet is"));
    }
    filled.remarks.iter().for_each(|remark| warn(&report::gradebook::remark(remark, &file)));
    note(&report::gradebook::summary(&filled));
    print_raw(&encoding.encode(&filled.text))
}

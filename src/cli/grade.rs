//! `testgame grade`: points for students, by the rubric that a results folder keeps.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::flags::TableFormat;
use super::grades_output::GradesOutput;
use super::results::ResultsArgs;
use crate::grading::rubric::RubricFile;
use crate::grading::{self, CS2_TA_POINTS, Graded, RuleChoices, gradebook};
use crate::report::console::{Console, warn_if_unfinished};
use crate::standings::Standings;
use crate::store::Ledger;
use crate::support::output::{note, print_raw, warn};
use crate::support::{Encoding, count, list, printable, quote, quote_path, read_verbatim};

const ABOUT: &str = "\
The folder keeps the rubric, and the changes that --benchmark and --ta make to it, so give each once.
Until you give one, a tournament has cs2-week2: a team earns a benchmark's points by beating or
drawing with it once, or by outranking it.

Examples:
  testgame grade results/final --ta alice --benchmark MctsPlayer=1 --format csv > grades.csv
  testgame grade results/final --team alpha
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

    /// Only this team, with the reason for each mark
    #[arg(long, value_name = "NAME", conflicts_with = "into")]
    team: Option<String>,

    /// Print this sheet, as the course platform exported it, with one column filled in
    #[arg(long, value_name = "SHEET", requires = "column", conflicts_with_all = ["format", "by"])]
    into: Option<PathBuf>,

    /// The sheet's column for the totals
    #[arg(long, value_name = "NAME", requires = "into", conflicts_with_all = ["format", "by", "team"])]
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
    /// cs2-week1, cs2-week2 or a TOML file of objectives [default: the folder's own, or else cs2-week2]
    #[arg(long, value_name = "NAME|FILE")]
    pub rubric: Option<String>,

    /// Make an entrant a benchmark, or change what it is worth; NAME=none makes it no benchmark
    #[arg(long, value_name = "NAME=POINTS", value_parser = name_and_points)]
    benchmark: Vec<(String, Option<f64>)>,

    /// An assistant's bot: a benchmark worth 0.5
    #[arg(long, value_name = "NAME")]
    ta: Vec<String>,
}

impl GradingFlags {
    pub fn choices(self, ledger: &Ledger) -> Result<RuleChoices> {
        let benchmarks =
            self.ta.into_iter().map(|name| (name, Some(CS2_TA_POINTS))).chain(self.benchmark);
        let rubric = self.rubric.as_deref().map(RubricFile::read).transpose()?;
        // An autograder's folder compares the settings with those that it played by.
        if let Some(file) = rubric.as_ref().filter(|file| !file.is_built_in())
            && ledger.tournament().rubric.is_none()
        {
            let keys = file.settings.iter().map(|setting| &setting.key);
            let unused: BTreeSet<_> = keys.filter(|key| *key != "overlay").collect();
            if !unused.is_empty() {
                let (keys, file) = (list(unused), quote_path(&file.path));
                note(&format!("note: only `autograde` uses these settings of {file}: {keys}"));
            }
        }
        Ok(RuleChoices { rubric, benchmarks: benchmarks.collect() })
    }
}

fn name_and_points(text: &str) -> Result<(String, Option<f64>), &'static str> {
    let usage = "write NAME=POINTS, as in BetterPlayer=5";
    let (name, points) = text.rsplit_once('=').ok_or(usage)?;
    if points.trim().eq_ignore_ascii_case("none") {
        return Ok((name.into(), None));
    }
    let points = points.trim().parse().ok().filter(|points| (0.0..=1e6).contains(points));
    Ok((name.into(), Some(points.ok_or(usage)?)))
}

pub fn run(args: Args) -> Result<()> {
    let ledger = args.results.open_leaked()?;
    let choices = args.grading.choices(ledger)?;
    let standings = Standings::of(ledger);
    let graded = grading::grade(ledger, &standings, choices, &Console::default())?;
    warn_if_unfinished(&standings, "grades");
    let output =
        GradesOutput::new(graded, Some(ledger), Some(&args.results.dir), args.team.as_deref())?;
    if let (Some(sheet), Some(column)) = (&args.into, &args.column) {
        output.warn();
        return fill_in(sheet, column, &output.graded);
    }
    output.print(args.format, matches!(args.by, By::Student), standings.complete)
}

fn fill_in(sheet: &Path, column: &str, graded: &Graded) -> Result<()> {
    let (text, mut encoding) = read_verbatim(sheet)?;
    let file = printable(&sheet.display().to_string());
    let filled = gradebook::fill(&text, &file, column, &graded.every_grade().collect::<Vec<_>>())?;
    if encoding == Encoding::Other || encoding == Encoding::MarkedUtf16 && filled.needs_utf8 {
        encoding = Encoding::Utf8;
        note(&format!("note: {file} is not in UTF-8; the filled-in sheet is"));
    }
    for remark in &filled.remarks {
        warn(&printable(remark));
    }
    note(&format!(
        "Filled in {} for {} of the sheet's {}, matched by {}.",
        quote(&filled.heading),
        filled.filled,
        count(filled.students, "student"),
        list(filled.matched_by.iter().map(quote))
    ));
    print_raw(&encoding.encode(&filled.text))
}

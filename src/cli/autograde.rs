//! `testgame autograde`: marks by a rubric, for one submission or a class.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::flags::{GameFlags, IsolationFlags, SubmissionFlags, count};
use super::schedule::OpeningFlags;
use crate::model::units::Millis;
use crate::process::scratch_folder;
use crate::report::console::{Console, SCRATCH_RESULTS, note_draining};
use crate::report::{grades, marks, services};
use crate::runner::autograde::{AutogradeRequest, Autograded};
use crate::runner::rubric::{RubricFile, gradescope};
use crate::runner::tournament::{Contest, TournamentRequest};
use crate::runner::{TournamentChoices, signals};
use crate::schedule::ScheduleChoices;
use crate::support::error::refuse;
use crate::support::files::{file_name, resolved};
use crate::support::output::{print, print_json, print_raw, warn};

/// What Gradescope gives by default.
pub const SERVICE_BUDGET: Millis = Millis::seconds(600);

const ABOUT: &str = "\
The exit code is 0 whatever the marks. If the host fails it is 1, and the result is still printed,
with what could not be played as not graded.

Examples:
  testgame autograde . --rubric cs2-week1
  testgame autograde class/ --rubric week1.toml --out results/week1 --format csv > week1.csv
  testgame init --rubric cs2-week1 > week1.toml    a rubric to start from";

/// Build submissions, play what a rubric needs, and say what each objective earned
#[derive(clap::Args)]
#[command(after_help = ABOUT)]
pub struct Args {
    /// One submission, or many as for `tournament`
    #[arg(value_name = "ENTRANT")]
    pub entrants: Vec<String>,

    /// cs2-week1, cs2-week2 or a TOML file of objectives
    #[arg(long, value_name = "NAME|FILE")]
    pub rubric: Option<String>,

    /// Keep the games in this folder, for `grade`, `show` and `bundle`, or go on with it
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,

    /// Give a result within this time [default: 10m for a service's format, or else none]
    #[arg(long, value_name = "TIME")]
    pub time_budget: Option<Millis>,

    /// For people, scripts, a gradebook, or a grading service
    #[arg(long, ignore_case = true, default_value = "table")]
    format: Format,

    /// Gradescope's file about the hand-in, for a late penalty
    #[arg(long, value_name = "FILE")]
    submission_metadata: Option<PathBuf>,

    /// Games at once [default: what cores and memory allow]
    #[arg(short, long, value_name = "N", value_parser = count)]
    jobs: Option<usize>,

    #[command(flatten)]
    pub openings: OpeningFlags,

    #[command(flatten)]
    pub game: GameFlags,

    #[command(flatten)]
    pub isolation: IsolationFlags,

    #[command(flatten)]
    pub submissions: SubmissionFlags,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Table,
    Json,
    Csv,
    Gradescope,
    Prairielearn,
}

pub fn run(args: Args) -> Result<()> {
    let Some(rubric) = &args.rubric else {
        refuse!("there is nothing to grade by; add --rubric cs2-week1, or a file's name")
    };
    if args.entrants.is_empty() && args.out.is_none() {
        refuse!("there is nothing to grade; name a submission, or give . for this folder");
    }
    let rubric = RubricFile::read(rubric)?;
    signals::listen(false, note_draining)?;
    let is_for_service = matches!(args.format, Format::Gradescope | Format::Prairielearn);
    let scratch = scratch_folder()?;
    let longest_match = rubric.objectives.iter().filter_map(|one| Some(one.goal.games()?.1)).max();
    let hand_in = args.submission_metadata.filter(|_| rubric.late.is_some());
    let request = AutogradeRequest {
        time_budget: args.time_budget.or(is_for_service.then_some(SERVICE_BUDGET)),
        takes_one: is_for_service || hand_in.is_some(),
        hand_in: hand_in.as_deref().map(gradescope::hand_in).transpose()?,
        tournament: TournamentRequest {
            contest: Contest::Rubric(rubric),
            out: args.out.unwrap_or(scratch.path().join(SCRATCH_RESULTS)),
            entrants: match is_for_service {
                true => args.entrants.into_iter().map(as_one_team).collect::<Result<_>>()?,
                false => args.entrants,
            },
            reruns: Vec::new(),
            rerun_request: None,
            games: args.game.choices(args.isolation, None)?,
            tournament: TournamentChoices {
                schedule: ScheduleChoices { by_rubric: true, ..ScheduleChoices::default() },
                games_per_pair: longest_match,
                openings: args.openings.choice(),
            },
            class: args.submissions.choices()?,
            jobs: args.jobs,
            cluster: None,
            plan_only: false,
            is_for_service,
        },
    };
    let Autograded { graded, files_were_open, failure } = request.run(&Console::default())?;
    grades::warnings(&graded).iter().for_each(|warning| warn(warning));
    let is_complete = graded.grades.iter().all(|grade| grade.not_graded == 0.0);
    match args.format {
        Format::Table => {
            print(&graded.grades.iter().map(marks::text).collect::<Vec<_>>().join("\n\n"))
        }
        Format::Json => print_json(&grades::json(&graded, is_complete)),
        Format::Csv => print_raw(&grades::csv(&graded)?),
        Format::Gradescope => {
            print_json(&services::gradescope(&graded.grades[0], &graded.rubric, files_were_open))
        }
        Format::Prairielearn => {
            print_json(&services::prairielearn(&graded.grades[0], &graded.rubric))
        }
    }?;
    failure.map_or(Ok(()), Err)
}

/// A service's folder is one submission, even if the folders in it look like a class.
fn as_one_team(entrant: String) -> Result<String> {
    if !Path::new(&entrant).is_dir() {
        return Ok(entrant);
    }
    let folder = resolved(Path::new(&entrant))?;
    Ok(format!("{}={}", file_name(&folder).replace([':', '='], "_"), folder.display()))
}

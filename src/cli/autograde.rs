//! `testgame autograde`: marks by a rubric, for one submission or a class.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::flags::{GameFlags, SubmissionFlags, TableFormat, count};
use super::grades_output::GradesOutput;
use super::schedule::OpeningFlags;
use crate::grading::autograde::{AutogradeRequest, Autograded};
use crate::grading::rubric::RubricFile;
use crate::grading::services::gradescope;
use crate::model::Millis;
use crate::process::scratch_folder;
use crate::report::console::{Console, SCRATCH_RESULTS, note_draining};
use crate::report::services;
use crate::runner::tournament::TournamentRequest;
use crate::runner::{TournamentChoices, signals};
use crate::schedule::{ByRubric, Schedule, ScheduleChoices};
use crate::support::files::{file_name, resolved};
use crate::support::output::{note, print_json, warn};
use crate::support::{list, quote, refuse};

/// Gradescope's default timeout for an autograder.
pub const SERVICE_BUDGET: Millis = Millis::seconds(600);

const ABOUT: &str = "\
The exit code is 0 whatever the marks. If the host fails it is 1, and the result is still printed,
with what could not be played as not graded.

Examples:
  testgame autograde . --rubric cs2-week1
  testgame autograde class/ --rubric week1.toml --out results/week1
  testgame autograde --out results/week1           go on, with the same class and rubric
  testgame init --rubric cs2-week1 > week1.toml    a rubric to start from";

/// Mark a bot or a class by a rubric, and say why
#[derive(clap::Args)]
#[command(after_help = ABOUT)]
pub struct Args {
    /// One submission, or many as for `tournament`
    #[arg(value_name = "ENTRANT")]
    pub entrants: Vec<String>,

    /// cs2-week1, cs2-week2 or a TOML file of objectives [default: the folder's own]
    #[arg(long, value_name = "NAME|FILE")]
    pub rubric: Option<String>,

    /// Keep the games in this folder, for `grade`, `show` and `bundle`, or go on with it
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,

    /// Print only this team's grade, with the reason for each mark
    #[arg(long, value_name = "NAME")]
    team: Option<String>,

    /// Give a result within this time [default: 10m for a service's format, or else none]
    #[arg(long, value_name = "TIME")]
    pub time_budget: Option<Millis>,

    /// For people, scripts, a gradebook, or a grading service
    #[arg(long, ignore_case = true, default_value = "table")]
    format: GradesFormat,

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
    pub submissions: SubmissionFlags,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum GradesFormat {
    Table,
    Json,
    Csv,
    Gradescope,
    Prairielearn,
}

pub fn run(args: Args) -> Result<()> {
    if args.entrants.is_empty() && args.out.is_none() {
        refuse!("there is nothing to grade; name a submission, or give . for this folder");
    }
    let rubric = args.rubric.as_deref().map(RubricFile::read).transpose()?;
    signals::listen(false, note_draining)?;
    let is_for_service =
        matches!(args.format, GradesFormat::Gradescope | GradesFormat::Prairielearn);
    let scratch = scratch_folder()?;
    let mut hand_in = args.submission_metadata;
    // The zip for Gradescope gives this flag with every rubric, so it cannot be refused.
    if rubric.as_ref().is_some_and(|rubric| rubric.late.is_none()) && hand_in.take().is_some() {
        note("note: --submission-metadata is not used, since the rubric has no [late] penalty");
    }
    let is_one_team = is_for_service && args.team.is_none();
    let request = AutogradeRequest {
        rubric,
        time_budget: args.time_budget.or(is_for_service.then_some(SERVICE_BUDGET)),
        takes_one: is_one_team || hand_in.is_some(),
        hand_in: hand_in.as_deref().map(gradescope::hand_in).transpose()?,
        tournament: TournamentRequest {
            out: args.out.clone().unwrap_or(scratch.path().join(SCRATCH_RESULTS)),
            entrants: if is_one_team {
                args.entrants.into_iter().map(as_one_team).collect::<Result<_>>()?
            } else {
                args.entrants
            },
            games: args.game.choices()?,
            tournament: TournamentChoices {
                schedule: ScheduleChoices {
                    implied: Some(Schedule::Rubric(ByRubric {})),
                    ..ScheduleChoices::default()
                },
                games_per_pair: None,
                openings: args.openings.choice(),
            },
            class: args.submissions.choices()?,
            jobs: args.jobs,
            cluster: None,
            budget: None,
            plan_only: false,
            is_for_service,
        },
    };
    let Autograded { graded, ledger, files_were_open, failure } =
        request.run(&Console::default())?;
    let output =
        GradesOutput::new(graded, ledger.as_ref(), args.out.as_deref(), args.team.as_deref())?;
    let (grades, rubric) = (&output.graded.grades, output.graded.rubric());
    let is_complete = output.graded.every_grade().all(|grade| grade.sum.grade.is_some());
    if is_for_service && !grades[0].partners.is_empty() {
        warn(
            "a service takes one result for a team, so this leaves out the marks for single partners",
        );
    }
    match args.format {
        GradesFormat::Table => output.print(TableFormat::Table, false, is_complete),
        GradesFormat::Json => output.print(TableFormat::Json, false, is_complete),
        GradesFormat::Csv => output.print(TableFormat::Csv, false, is_complete),
        GradesFormat::Gradescope => {
            output.warn();
            print_json(&services::gradescope(&grades[0], rubric, files_were_open))
        }
        GradesFormat::Prairielearn => {
            output.warn();
            let others =
                rubric.objectives.iter().filter(|one| !services::counts_on_prairielearn(one));
            let others = list(others.map(|objective| quote(&objective.name)));
            if !others.is_empty() {
                warn(&format!(
                    "PrairieLearn shows its score at once, so that leaves out {others}; grade those from a download"
                ));
            }
            print_json(&services::prairielearn(&grades[0], rubric))
        }
    }?;
    failure.map_or(Ok(()), Err)
}

/// Names a folder so that it is read as one submission, even if the folders in it look like a class.
pub(super) fn as_one_team(entrant: String) -> Result<String> {
    if !Path::new(&entrant).is_dir() {
        return Ok(entrant);
    }
    let folder = resolved(Path::new(&entrant))?;
    Ok(format!("{}={}", file_name(&folder).replace([':', '='], "_"), folder.display()))
}

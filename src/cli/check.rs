//! `testgame check`: builds entrants and tries them, before it counts.

use std::process::ExitCode;
use std::sync::Arc;

use anyhow::Result;

use super::flags::{GameFlags, IsolationFlags, SubmissionFlags, count};
use crate::entrants::{Change, Reader, Workshop, enrol, hidden_paths};
use crate::model::spec::Limits;
use crate::model::units::Millis;
use crate::process::{Cores, scratch_folder};
use crate::referee::{Conditions, Launcher};
use crate::report;
use crate::runner::{self, Checkup, signals};
use crate::support::error::refuse;
use crate::support::output::{note, print, print_json};
use crate::support::text;

const CLOCK: Millis = Millis::seconds(10);

const ABOUT: &str = "\
The clock is 10s unless --clock gives another, and running out of it is only a warning.
The exit code is 1 if an entrant is broken.

Examples:
  testgame check .
  testgame check class/ --json";

/// Build entrants and play a few games with each, as a tournament would
#[derive(clap::Args)]
#[command(after_help = ABOUT)]
pub struct Args {
    /// A player as for `play`, or many as for `tournament`
    #[arg(value_name = "ENTRANT", required = true)]
    pub entrants: Vec<String>,

    /// Print the findings as JSON
    #[arg(long)]
    json: bool,

    /// Entrants to check at once [default: what cores and memory allow]
    #[arg(short, long, value_name = "N", value_parser = count)]
    jobs: Option<usize>,

    #[command(flatten)]
    game: GameFlags,

    #[command(flatten)]
    isolation: IsolationFlags,

    #[command(flatten)]
    submissions: SubmissionFlags,
}

pub fn run(args: Args) -> Result<ExitCode> {
    signals::listen(false)?;
    let (game, rules) = args.game.game(None)?;
    let usual = game.info().limits;
    let limits = args.game.limits(Limits { clock: usual.clock.map(|_| CLOCK), ..usual });
    if limits.clock.or(limits.move_limit).is_none() {
        refuse!(
            "a check has to end, and plays an untimed game of its own accord; give --clock a time"
        );
    }
    let mut reader = Reader::new(game.clone(), &rules, args.submissions.deadline.clone());
    let changes = enrol(&mut [], reader.read_all(&args.entrants)?, &[])?;
    if let Some(who) = changes.iter().find_map(|change| change.submission.source.attended()) {
        refuse!("{who} cannot be checked; give a bot");
    }
    let scratch = scratch_folder()?;
    let workshop = Workshop {
        root: scratch.path(),
        game: game.clone(),
        rules: &rules,
        mechanisms: runner::isolation(args.isolation.isolate().unwrap_or(true))?,
        hidden: hidden_paths(
            scratch.path(),
            changes.iter().map(|change| &change.submission.origin),
        ),
        time_limit: args.submissions.build_limit.duration(),
    };
    let cores_per_game = args.isolation.cores_per_game.unwrap_or(1);
    let jobs = runner::fitting_jobs(args.jobs, cores_per_game, &limits)?.min(changes.len());
    let jobs = runner::jobs_for_channel(game.channel(&rules)?, workshop.mechanisms, jobs);
    let cores = Cores::claim(jobs, cores_per_game);
    note(&format!("Checking {}.", text::count(changes.len(), "entrant")));
    let checkups = runner::in_parallel(changes, jobs, |job, Change { submission, .. }| {
        let mut launcher = Launcher::new(Conditions {
            mechanisms: workshop.mechanisms,
            freeze: args.isolation.ponder != Some(true),
            cores: cores.of_slot(job),
            hidden: Arc::new(workshop.hidden.clone()),
            root: scratch.path().into(),
            ..Conditions::default()
        });
        let checkup = runner::check(
            &workshop.prepare(submission, 0)?,
            &workshop,
            &mut launcher,
            limits,
            args.game.seed.unwrap_or(1),
        )?;
        if !args.json {
            print(&format!("{}\n", report::checkup::text(&checkup, &limits)))?;
        }
        Ok(checkup)
    })?;

    let broken: Vec<_> = checkups
        .iter()
        .filter(|checkup| !checkup.ok)
        .map(|Checkup { name, .. }| text::printable(name))
        .collect();
    match (args.json, broken.len()) {
        (true, _) => print_json(&serde_json::json!({ "entrants": checkups }))?,
        (false, 0) => print("Nothing is broken.")?,
        (false, _) => print(&format!(
            "Broken, {} of {}: {}",
            broken.len(),
            checkups.len(),
            text::list(&broken)
        ))?,
    }
    Ok(ExitCode::from(u8::from(!broken.is_empty())))
}

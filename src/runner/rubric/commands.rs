//! Runs a rubric's commands once for each build, and keeps the results beside that build.

use std::fs;
use std::path::PathBuf;

use anyhow::Result;

use crate::entrants::build::run_staff_command;
use crate::model::rubric::{CommandResult, Rubric};
use crate::process::Cores;
use crate::runner::event::{Event, Reporter};
use crate::runner::parallel::in_parallel;
use crate::runner::setup::Setup;
use crate::standings::grades::students;
use crate::store::Ledger;
use crate::support::files::{self, Durability};
use crate::support::interrupt;

fn file(ledger: &Ledger, team: usize) -> PathBuf {
    let build = ledger.folder.path.join(ledger.tournament.entrants[team].build_dir());
    build.with_extension("commands.json")
}

/// What is on record for a team's build. Whatever cannot be read is run again.
pub fn stored(ledger: &Ledger, team: usize) -> Vec<CommandResult> {
    let json = fs::read(file(ledger, team)).unwrap_or_default();
    serde_json::from_slice(&json).unwrap_or_default()
}

/// The students that lack the result of one of the rubric's commands.
pub fn due(ledger: &Ledger, rubric: &Rubric) -> Vec<usize> {
    let lacks_one = |&team: &usize| {
        let known = stored(ledger, team);
        rubric
            .commands()
            .any(|command| known.iter().all(|result| result.command != *command || result.is_void))
    };
    let is_in = |&team: &usize| {
        ledger.withdrawal(team).is_none() && !ledger.tournament.entrants[team].is_ungradable
    };
    students(&ledger.tournament, rubric).filter(is_in).filter(lacks_one).collect()
}

pub fn run_missing(
    ledger: &Ledger,
    setup: &Setup,
    rubric: &Rubric,
    reporter: &dyn Reporter,
) -> Result<()> {
    let (due, class) = (due(ledger, rubric), ledger.tournament.class.clone().unwrap_or_default());
    if !due.is_empty() {
        reporter.report(Event::RunningCommands(due.len()));
    }
    let run = |_, team: usize| {
        let (entrant, mut results) = (&ledger.tournament.entrants[team], stored(ledger, team));
        results.retain(|result| !result.is_void);
        for command in rubric.commands() {
            if results.iter().all(|result| result.command != *command) {
                let ran = run_staff_command(setup.build_context(&class), entrant, command);
                interrupt::check()?;
                // The host's failure with one team must not keep the others from being tested.
                results.push(ran.unwrap_or_else(|cause| {
                    reporter.report(Event::CommandVoid { entrant, cause: &cause });
                    let (command, failure) = (command.clone(), Some(format!("{cause:#}")));
                    CommandResult { command, failure, is_void: true, output: String::new() }
                }));
                fs::create_dir_all(ledger.folder.path.join("entrants"))?;
                files::replace(
                    &file(ledger, team),
                    &serde_json::to_vec(&results)?,
                    Durability::Synced,
                )?;
            }
        }
        Ok(())
    };
    in_parallel(due, Cores::capacity(), run).map(drop)
}

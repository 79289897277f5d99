//! Runs a rubric's commands once for each build, and keeps the results beside that build.

use std::fs;
use std::path::PathBuf;

use anyhow::Result;

use super::rule::students;
use crate::entrants::build::run_staff_command;
use crate::model::{CommandResult, Rubric};
use crate::process::Cores;
use crate::runner::{Reporter, Setup, TimeBudget};
use crate::store::Ledger;
use crate::support::files::{self, Durability};
use crate::support::threads::in_parallel;
use crate::support::{count, interrupt};

fn file(ledger: &Ledger, team: usize) -> PathBuf {
    let build = ledger.folder().path.join(ledger.tournament().entrants[team].build_dir());
    build.with_extension("commands.json")
}

/// The stored results for a team's build. If the file is unreadable, its commands run again.
pub fn stored(ledger: &Ledger, team: usize) -> Vec<CommandResult> {
    let json = fs::read(file(ledger, team)).unwrap_or_default();
    serde_json::from_slice(&json).unwrap_or_default()
}

/// The positions of the teams for which one of the rubric's commands still has to be run.
pub fn due(ledger: &Ledger, rubric: &Rubric) -> Vec<usize> {
    let lacks_one = |&team: &usize| {
        let known = stored(ledger, team);
        rubric
            .commands()
            .any(|command| known.iter().all(|result| result.command != *command || result.is_void))
    };
    let is_in = |&team: &usize| {
        ledger.withdrawal(team).is_none() && !ledger.tournament().entrants[team].is_ungradable
    };
    students(ledger.tournament(), rubric).into_iter().filter(is_in).filter(lacks_one).collect()
}

/// Runs the commands that have no result. A command that takes more than its share of a `budget` is
/// stopped, and still has no result.
pub fn run_missing(
    ledger: &Ledger,
    setup: &Setup,
    rubric: &Rubric,
    budget: Option<TimeBudget>,
    reporter: &dyn Reporter,
) -> Result<()> {
    let due = due(ledger, rubric);
    let class = ledger.tournament().class.clone().unwrap_or_default();
    if !due.is_empty() {
        reporter.note(&format!("Running the rubric's tests for {}.", count(due.len(), "team")));
    }
    let run = |_, team: usize| {
        let entrant = &ledger.tournament().entrants[team];
        let mut results = stored(ledger, team);
        results.retain(|result| !result.is_void);
        for command in rubric.commands() {
            if results.iter().any(|result| result.command == *command) {
                continue;
            }
            let run = || {
                let ran = run_staff_command(setup.build_context(&class), entrant, command);
                interrupt::check()?;
                Ok(ran)
            };
            let Some(ran) = interrupt::until(budget.map(TimeBudget::end_of_task), run)? else {
                break;
            };
            // The host's failure with one team must not keep the others from being tested.
            results.push(ran.unwrap_or_else(|cause| {
                reporter.warn(&format!("a test of {} is not graded: {cause:#}", entrant.team()));
                CommandResult {
                    command: command.clone(),
                    failure: Some(format!("{cause:#}")),
                    is_void: true,
                    is_unclear: false,
                    output: String::new(),
                }
            }));
            fs::create_dir_all(ledger.folder().path.join("entrants"))?;
            let json = serde_json::to_vec(&results)?;
            files::replace(&file(ledger, team), &json, Durability::Synced)?;
        }
        Ok(())
    };
    in_parallel(due, Cores::capacity(), run).map(drop)
}

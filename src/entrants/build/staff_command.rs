//! Runs a rubric's command on a team's built files, which it leaves as they were.

use anyhow::Result;

use super::build_dir::{BuildContext, BuildDir};
use crate::entrants::files::project::project_root;
use crate::model::entrant::Entrant;
use crate::model::rubric::{CommandResult, StaffCommand};
use crate::model::spec::{Access, Launch};
use crate::process::{scratch_folder, tools};
use crate::support::text::{quote, tail};

/// An error is the host's. A team whose bot did not build may still pass.
pub fn run_staff_command(
    context: BuildContext,
    entrant: &Entrant,
    command: &StaffCommand,
) -> Result<CommandResult> {
    let (home, empty) = (context.root.join(entrant.build_dir()), scratch_folder()?);
    let folder = match &entrant.contestant.launch {
        Launch::Program(program) if program.folder.is_relative() => {
            context.root.join(&program.folder)
        }
        Launch::Broken(_) if home.is_dir() => project_root(&home, context.game.info()),
        _ => empty.path().canonicalize()?,
    };
    let mut dir = BuildDir::new(context, folder);
    (dir.access, dir.time_limit) = (Access::Private, command.time_limit);
    let (failure, output) = match dir.run(&["sh", "-c", &command.line], &[]) {
        Ok(output) => {
            let is_missing = |start: &&String| !output.lines().any(|line| line.starts_with(*start));
            let missing = command.prints.as_ref().filter(is_missing);
            (
                missing.map(|start| format!("printed no line that starts with {}", quote(start))),
                output,
            )
        }
        Err(failure) => {
            let failed = failure.unless_host()?;
            tools::require_those_missed_in(&failed.output)?;
            (Some(failed.end.to_string()), failed.output)
        }
    };
    Ok(CommandResult { command: command.clone(), failure, output: tail(&output) })
}

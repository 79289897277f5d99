//! Runs a rubric's command on a team's built files, which it leaves as they were.

use anyhow::{Context, Result, bail};

use super::build_dir::{BuildContext, BuildDir, cargo_home};
use super::overlay;
use crate::entrants::files::project::project_root;
use crate::model::{Access, CommandResult, Entrant, Launch, StaffCommand};
use crate::process::{Sighting, scratch_folder};
use crate::support::{files, quote, tail};

/// Runs the command even if the team's bot did not build. An error means that the host has failed.
pub fn run_staff_command(
    context: BuildContext,
    entrant: &Entrant,
    command: &StaffCommand,
) -> Result<CommandResult> {
    let (home, scratch) = (context.root.join(entrant.build_dir()), scratch_folder()?);
    let built = match &entrant.contestant.launch {
        Launch::Program(program) if program.folder.is_relative() => {
            Some(context.root.join(&program.folder))
        }
        Launch::Broken(_) if home.is_dir() => Some(project_root(&home, context.game.info())),
        _ => None,
    };
    let mut dir = BuildDir::new(context, scratch.path().canonicalize()?);
    dir.time_limit = command.time_limit;
    dir.cargo_home = cargo_home(&home);
    dir.wanted_line = command.prints.as_deref();
    let layers: Vec<_> = command.overlay.iter().chain(&command.files).collect();
    match &built {
        Some(built) if context.mechanisms.namespaces && layers.is_empty() => {
            dir.folder = built.clone();
            dir.access = Access::Private;
        }
        Some(built) => {
            files::copy_folder(built, &dir.folder, |_| true).context("cannot copy a build")?
        }
        None => {}
    }
    for digest in layers {
        overlay::lay_over(&context.root.join(overlay::place_of_test_files(digest)), &dir.folder)?;
    }
    let mut is_unclear = false;
    // The original stays readable, since a program may find its libraries where it was built.
    let (failure, output) = match dir.run(&["sh", "-c", &command.line], built.as_slice()) {
        Ok(output) => {
            is_unclear = dir.sighting == Sighting::AfterOtherOutput;
            let missing = command.prints.as_ref().filter(|_| dir.sighting != Sighting::StartOfLine);
            let failure =
                missing.map(|start| format!("printed no line that starts with {}", quote(start)));
            (failure, output)
        }
        Err(failure) => {
            let failed = failure.unless_host()?;
            if let Some(missing) = failed.missing {
                bail!("{missing}");
            }
            (Some(failed.end.to_string()), failed.output)
        }
    };
    let (command, output) = (command.clone(), tail(&output));
    Ok(CommandResult { command, failure, is_void: false, is_unclear, output })
}

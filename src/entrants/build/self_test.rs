//! Runs the test that a course's own Makefile holds, such as CS2's test of minimax.

use anyhow::Result;

use super::build_dir::{BuildContext, BuildDir};
use super::failed_command::FailedCommand;
use crate::entrants::files::project;
use crate::games::SelfTest;
use crate::model::{Access, Entrant, Launch};
use crate::process::Sighting;
use crate::support::{quote, read_text};

pub enum SelfTestEnd {
    Passed,
    Failed(String),
    /// The machine lacks something that the test needs, which says nothing of the bot.
    NotRun(String),
}

/// `None` if the entrant's Makefile does not have the test.
pub fn self_test(
    context: BuildContext,
    entrant: &Entrant,
    test: &SelfTest,
) -> Result<Option<SelfTestEnd>> {
    let Launch::Program(program) = &entrant.contestant.launch else { return Ok(None) };
    let folder = context.root.join(&program.folder);
    let recipes = project::makefile(&folder).and_then(|makefile| read_text(&makefile).ok());
    let is_target = |line: &str| {
        line.split_once(':').is_some_and(|(target, _)| target.trim_end() == test.target)
    };
    // A program that runs in place is left alone, since `make` would write in the user's folder.
    if program.access != Access::Private || !recipes.unwrap_or_default().lines().any(is_target) {
        return Ok(None);
    }
    let mut dir = BuildDir::new(context, folder);
    dir.wanted_line = Some(test.success);
    let built = dir.run(&["make", test.target], &[]);
    Ok(Some(match built.and_then(|_| dir.run(&[&format!("./{}", test.target)], &[])) {
        Ok(_) if dir.sighting == Sighting::StartOfLine => SelfTestEnd::Passed,
        Ok(output) => {
            let last_line = output.trim_end().lines().last().unwrap_or_default();
            SelfTestEnd::Failed(format!("it printed {}", quote(last_line)))
        }
        Err(failure) => match failure.unless_host()? {
            FailedCommand { missing: Some(missing), .. } => {
                SelfTestEnd::NotRun(missing.to_string())
            }
            failure => SelfTestEnd::Failed(failure.to_string()),
        },
    }))
}

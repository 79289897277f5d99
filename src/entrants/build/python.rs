//! The last step in the build of a Python class or function: importing it, as a game would.

use std::path::{Path, PathBuf};

use anyhow::anyhow;

use super::build_dir::BuildDir;
use super::choose_bot::choose_bot;
use super::error::BuildError;
use super::failed_command::Missing;
use super::problem::Problem;
use super::warning::Warning;
use crate::entrants::files::project::is_plain_file;
use crate::entrants::files::search::files_named;
use crate::games::custom::python_entry::{AdapterPurpose, PythonEntry};
use crate::model::Access;
use crate::process::{BatchEnd, Exit};
use crate::support::{content_lines, read_text};

/// The adapter's exit status for an import that failed outside the team's code.
const NOT_THE_TEAMS: i32 = 3;

/// The command to store for the bot. The adapter is put in front of it when it is run.
pub fn command(
    dir: &mut BuildDir,
    entry: &PythonEntry,
    team: &str,
) -> Result<Vec<String>, Problem> {
    let found = files_named(&dir.folder, &entry.files);
    if found.len() > 1 && !dir.warnings.iter().any(Warning::is_a_guess) {
        dir.warnings.push(Warning::several_projects(&found, &dir.folder));
    }
    let own = found.into_iter().next();
    let file = match (&entry.loader, own) {
        // If the staff have left a template in shared/, it would play in place of every team's bot.
        (Some(loader), Some(_)) => return Err(Problem::EntryIsShared(loader.clone())),
        (Some(loader), None) => Path::new("shared").join(loader),
        (None, Some(own)) => Path::new(".").join(own.strip_prefix(&dir.folder).unwrap_or(&own)),
        (None, None) if entry.files.is_empty() => {
            Path::new(".").join(choose_bot(&dir.folder, team)?)
        }
        (None, None) => {
            // Python prefers a package, but most teams write a module, so that is named first.
            let mut files = entry.files.clone();
            files.sort_by_key(|file| file.ends_with("__init__.py"));
            return Err(Problem::NoBotNamed(files));
        }
    };
    Ok(vec!["python3".into(), file.display().to_string()])
}

/// Says which packages of a team's own `requirements.txt` the course has not declared.
pub fn warn_of_requirements(dir: &mut BuildDir) {
    let name = |line: &str| {
        let name = line.split(|c: char| "=<>~![;@ ".contains(c)).next().unwrap_or(line);
        name.to_lowercase().replace('_', "-")
    };
    let declared = dir.context.runtime.environment.iter().flat_map(|one| one.versions.lines());
    let installed: Vec<_> = declared.map(name).collect();
    let files = files_named(&dir.folder, &[PathBuf::from("requirements.txt")]);
    let text =
        files.first().filter(|file| is_plain_file(file)).and_then(|file| read_text(file).ok());
    let wanted = content_lines(text.as_deref().unwrap_or_default()).map(|(_, line)| name(line));
    let others: Vec<_> =
        wanted.filter(|one| !one.starts_with('-') && !installed.contains(one)).collect();
    if !others.is_empty() {
        dir.warnings.push(Warning::OwnRequirements(others));
    }
}

/// Imports the bot that these `words` run. Nothing that the import writes is kept, so each game
/// starts from the files as they were built.
pub fn import(dir: &mut BuildDir, entry: &PythonEntry, words: &[String]) -> Result<(), BuildError> {
    let run = |dir: &mut BuildDir, purpose, logged_as: &str| {
        let Some(command) = entry.command(words, &dir.folder, dir.context.runtime, purpose) else {
            return Ok(String::new());
        };
        let access = std::mem::replace(&mut dir.access, Access::Private);
        dir.logged_as = Some(logged_as.into());
        let ran = dir.run(&command.iter().map(String::as_str).collect::<Vec<_>>(), &[]);
        dir.access = access;
        ran
    };
    let Err(failure) =
        run(dir, AdapterPurpose::Import, &format!("{} (only imported)", words.join(" ")))
    else {
        return Ok(());
    };
    let mut failure = failure.unless_host()?;
    let log = dir.log.clone();
    if let Err(alone) = run(dir, AdapterPurpose::Control, "the adapter, with no bot") {
        let alone = alone.unless_host()?;
        return Err(match alone.missing {
            Some(missing) => Problem::Missing(*missing).into(),
            None => anyhow!("{alone}; class bots need Python 3.9 or later").into(),
        });
    }
    dir.log = log;
    if matches!(failure.end, BatchEnd::Exited(Exit::Status(NOT_THE_TEAMS))) {
        failure.missing.get_or_insert(Box::new(Missing::OutsideItsCode));
    }
    Err(Problem::ImportFailed(failure).into())
}

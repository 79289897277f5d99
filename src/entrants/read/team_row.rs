//! Turns a roster's row or a `[[team]]` into a submission.

use std::path::Path;

use anyhow::Result;

use super::player::PlayerReader;
use super::repository;
use crate::entrants::files::command;
use crate::entrants::files::config::TeamRow;
use crate::entrants::submission::{Source, Submission, checked_name};
use crate::support::{Refusal, quote, refuse};

pub fn submission(team: &TeamRow, reader: &PlayerReader, base: &Path) -> Result<Submission> {
    let deadline = team.deadline.as_deref().map(str::parse).transpose().map_err(Refusal)?;
    let pin = team.path.as_ref().or(team.url.as_ref()).and_then(|place| place.split_once('#'));
    if let (Some((_, pin)), Some(commit)) = (pin, &team.commit)
        && !pin.starts_with(commit)
        && !commit.starts_with(pin)
    {
        refuse!("this team has two commits, {} and {}; keep one", quote(pin), quote(commit));
    }
    let is_pinned = team.commit.is_some() || deadline.is_some();
    let repository = |url: &str| {
        repository::submission(url, base, team.commit.clone(), deadline.or(reader.deadline.clone()))
    };
    let mut submission = match (&team.path, &team.url, &team.name) {
        (Some(path), ..) if is_pinned => repository(path),
        // Windows writes paths with backslashes.
        (Some(path), ..) if base.join(path.replace('\\', "/")).exists() => {
            reader.read_one(&path.replace('\\', "/"), base)?
        }
        (Some(path), ..) => reader.read_one(path, base)?,
        (None, Some(url), _) => repository(url),
        (None, None, Some(name)) => Submission::new(name.clone(), Source::NotSubmitted),
        (None, None, None) => refuse!("this team has no name and no path; give both"),
    };
    if let Some(name) = &team.name {
        submission.name = checked_name(name)?;
        submission.name_is_given = true;
    }
    amend(team, &mut submission)?;
    Ok(submission)
}

/// Gives the submission the row's alias and commands.
pub fn amend(team: &TeamRow, submission: &mut Submission) -> Result<()> {
    let has_commands = team.build.is_some() || team.run.is_some();
    let is_not_built = matches!(
        submission.source,
        Source::Builtin(_) | Source::InPlace(_) | Source::JavaClass { .. }
    );
    if has_commands && is_not_built {
        refuse!(
            "only a folder, an archive or a repository takes build and run commands; give the team's folder"
        );
    }
    if let Some(run) = &team.run {
        command::split(run)?;
    }
    submission.alias =
        team.alias.as_deref().map(checked_name).transpose()?.or(submission.alias.take());
    submission.commands.build = team.build.clone().or(submission.commands.build.take());
    submission.commands.run = team.run.clone().or(submission.commands.run.take());
    Ok(())
}

//! Reads arguments that may each name many entrants: classes, archives, rosters and TOML files.

use std::path::Path;

use anyhow::{Context, Result};
use tempfile::TempDir;

use super::account::Account;
use super::player::{PlayerReader, folder_name};
use super::{class, repository, roster, team_row};
use crate::entrants::files::archive::{self, UnpackError};
use crate::entrants::files::config::Config;
use crate::entrants::submission::{Source, Submission};
use crate::games;
use crate::model::class::ClassSettings;
use crate::model::tournament::{Entrant, MAX_ENTRANTS};
use crate::support::error::{BadInput, bad_input, refuse};
use crate::support::files::{extension, resolved};
use crate::support::interrupt;
use crate::support::text::{quote, suggest};

/// Unpacked archives last as long as this does.
pub struct Reader<'a> {
    players: PlayerReader<'a>,
    class: &'a ClassSettings,
    pub account: Account,
    unpacked: Vec<TempDir>,
}

impl<'a> Reader<'a> {
    pub fn new(players: PlayerReader<'a>, class: &'a ClassSettings) -> Self {
        Reader { players, class, account: Account::default(), unpacked: Vec::new() }
    }

    /// The arguments of this command line.
    pub fn read_all(&mut self, arguments: &[String]) -> Result<Vec<Submission>> {
        let here = std::env::current_dir().context("cannot find the current folder")?;
        let mut submissions = Vec::new();
        for argument in arguments {
            submissions.extend(self.read(argument, &here)?);
            if submissions.len() > MAX_ENTRANTS {
                refuse!(
                    "there are more than {MAX_ENTRANTS} entrants, which is the limit; split the class"
                );
            }
        }
        Ok(submissions)
    }

    /// What an entrant's argument gives for it now.
    pub fn read_again(&mut self, entrant: &Entrant) -> Result<Submission> {
        let (origin, name) = (&entrant.origin, entrant.name());
        let mut found = self.read(&origin.argument, &origin.typed_in)?;
        found.retain(|one| {
            one.name == name || !one.name_is_given && one.origin.place == origin.place
        });
        let best = found
            .into_iter()
            .max_by_key(|one| one.origin.place == origin.place)
            .ok_or_else(|| {
                bad_input!(
                    "{} no longer holds {}; give its new place as an entrant, NAME=PATH",
                    quote(&origin.argument),
                    quote(name)
                )
            })?;
        Ok(Submission { name: name.into(), name_is_given: true, ..best })
    }

    fn read(&mut self, argument: &str, typed_in: &Path) -> Result<Vec<Submission>> {
        let listing = typed_in.join(argument);
        let mut submissions = match extension(&listing).as_str() {
            "toml" if listing.is_file() => self.read_config(&Config::read(&listing)?)?,
            _ => self.read_entry(argument, typed_in)?,
        };
        for submission in &mut submissions {
            (submission.origin.argument, submission.origin.typed_in) =
                (argument.into(), typed_in.into());
        }
        self.apply_deadline(&mut submissions);
        Ok(submissions)
    }

    /// A folder that is a clone has a history to go back in, and nothing else on disk does.
    fn apply_deadline(&mut self, submissions: &mut [Submission]) {
        let Some(deadline) = &self.players.deadline else { return };
        for Submission { name, source, .. } in submissions {
            if let Source::Folder(folder) = source
                && let Some(clone) = repository::cloned_in(folder, deadline)
            {
                *source = Source::Git(clone);
            } else if matches!(source, Source::Folder(_) | Source::Files(_) | Source::InPlace(_)) {
                self.account.undated.push(name.clone());
            }
        }
    }

    /// Anything but a TOML file.
    fn read_entry(&mut self, argument: &str, base: &Path) -> Result<Vec<Submission>> {
        interrupt::check()?;
        match base.join(argument) {
            path if roster::is_roster(&path) => self.read_roster(&path),
            path if path.is_dir() && !argument.is_empty() && !games::is_builtin(argument) => {
                self.read_folder(&path)
            }
            path if archive::is_archive(&path) => self.read_archive(&path),
            _ => Ok(vec![self.players.read_named(argument, base)?]),
        }
    }

    fn read_config(&mut self, config: &Config) -> Result<Vec<Submission>> {
        let base = config.path.parent().unwrap_or(&config.path);
        let at = |line, cause: anyhow::Error| {
            if cause.is::<BadInput>() { config.error(line, cause).into() } else { cause }
        };
        let mut submissions = Vec::new();
        for (line, entrant) in &config.entrants {
            submissions.extend(self.read_entry(entrant, base).map_err(|cause| at(*line, cause))?);
        }
        for (line, team) in &config.teams {
            if team.path.is_some() || team.url.is_some() {
                let submission = team_row::submission(team, &self.players, base);
                submissions.push(submission.map_err(|cause| at(*line, cause))?);
                continue;
            }
            // With only a name, it amends a team from among the entrants.
            let name = team.name.as_deref().unwrap_or_default();
            let Some(amended) = submissions.iter_mut().find(|one| one.name == name) else {
                let names: Vec<_> = submissions.iter().map(|submission| &submission.name).collect();
                let (advice, name) = (suggest(name, &names), quote(name));
                let cause =
                    format!("this team has no path, and no entrant is called {name}; {advice}");
                return Err(config.error(*line, cause).into());
            };
            team_row::amend(team, amended).map_err(|cause| at(*line, cause))?;
        }
        Ok(submissions)
    }

    fn read_roster(&self, path: &Path) -> Result<Vec<Submission>> {
        let (base, roster_file) = (path.parent().unwrap_or(path), resolved(path)?);
        let submission = |entry: roster::Entry| {
            let mut team = team_row::submission(&entry.team, &self.players, base)
                .map_err(|cause| bad_input!("{} line {}: {cause:#}", path.display(), entry.line))?;
            team.identifiers = entry.identifiers;
            team.origin.private_paths.push(roster_file.clone());
            Ok(team)
        };
        roster::read(path)?.into_iter().map(submission).collect()
    }

    fn read_folder(&self, path: &Path) -> Result<Vec<Submission>> {
        let folder = resolved(path)?;
        let teams = class::teams(&folder, self.players.game.info());
        let teams = teams.map_err(|cause| {
            bad_input!("cannot read {}: {cause}; check its permissions", path.display())
        })?;
        Ok(teams.unwrap_or_else(|| {
            vec![Submission::new(folder_name(path, &folder), Source::Folder(folder))]
        }))
    }

    fn read_archive(&mut self, path: &Path) -> Result<Vec<Submission>> {
        let unpacked = crate::process::scratch_folder()?;
        match archive::unpack(path, unpacked.path(), archive::CLASS_LIMITS) {
            Ok(()) => {}
            Err(UnpackError::Archive(cause)) => refuse!("cannot use {}: {cause}", path.display()),
            Err(UnpackError::Host(cause)) => return Err(cause),
        }
        let teams = class::teams(unpacked.path(), self.players.game.info())?;
        let Some(mut teams) = teams else {
            return Ok(vec![self.players.read_one(&path.to_string_lossy(), Path::new(""))?]);
        };
        let archive = resolved(path)?;
        for team in &mut teams {
            team.origin.place = format!("{}/{}", archive.display(), team.name);
            team.origin.private_paths = vec![archive.clone()];
        }
        self.unpacked.push(unpacked);
        Ok(teams)
    }
}

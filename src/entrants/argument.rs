//! Reads one argument of the command line as the entrants that it names.

use std::net::{Ipv4Addr, SocketAddr};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use tempfile::TempDir;

use super::{Deadline, Source, Submission, archive, class, config, git, program, roster};
use crate::games;
use crate::games::SharedGame;
use crate::model::spec::Rules;
use crate::model::tournament::{Entrant, MAX_ENTRANTS};
use crate::support::error::{bad_input, refuse};
use crate::support::files::{extension, file_name, visible_entries};
use crate::support::interrupt;
use crate::support::output::warn;
use crate::support::text::{closest, list, quote};

/// Unpacked archives last as long as this does.
pub struct Reader<'a> {
    pub game: SharedGame,
    pub rules: &'a Rules,
    pub deadline: Option<Deadline>,
    unpacked: Vec<TempDir>,
}

impl<'a> Reader<'a> {
    pub fn new(game: SharedGame, rules: &'a Rules, deadline: Option<Deadline>) -> Self {
        Reader { game, rules, deadline, unpacked: Vec::new() }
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
            "toml" if listing.is_file() => config::Config::read(&listing)?.submissions(self)?,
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
    fn apply_deadline(&self, submissions: &mut [Submission]) {
        let Some(deadline) = &self.deadline else { return };
        let mut undated = Vec::new();
        for Submission { name, source, .. } in submissions {
            if let Source::Folder(folder) = source
                && let Some(clone) = git::Repository::cloned_in(folder, deadline)
            {
                *source = Source::Git(clone);
            } else if matches!(source, Source::Folder(_) | Source::Files(_) | Source::InPlace(_)) {
                undated.push(quote(name));
            }
        }
        if !undated.is_empty() {
            warn(&format!("the deadline is not applied without a git history: {}", list(undated)));
        }
    }

    /// Anything but a TOML file.
    pub(super) fn read_entry(&mut self, argument: &str, base: &Path) -> Result<Vec<Submission>> {
        interrupt::check()?;
        match base.join(argument) {
            path if roster::is_roster(&path) => roster::read(&path, self),
            path if path.is_dir() && !argument.is_empty() && !games::is_builtin(argument) => {
                self.read_folder(&path)
            }
            path if archive::is_archive(&path) => self.read_archive(&path),
            _ => Ok(vec![self.read_named(argument, base)?]),
        }
    }

    /// One player, with or without `NAME=`.
    pub fn read_named(&self, argument: &str, base: &Path) -> Result<Submission> {
        let Some((name, player)) = split_name(argument).filter(|_| !base.join(argument).exists())
        else {
            return self.read_one(argument, base);
        };
        Ok(Submission {
            name: super::enrol::checked_name(name)?,
            name_is_given: true,
            ..self.read_one(player, base)?
        })
    }

    /// One player, even if it is a folder that could be taken for several.
    pub(super) fn read_one(&self, player: &str, base: &Path) -> Result<Submission> {
        let info = self.game.info();
        let path = base.join(player);
        if player.trim().is_empty() {
            refuse!(
                "a player is missing; give a program, a folder or a built-in such as SimplePlayer"
            );
        } else if player.eq_ignore_ascii_case("Human") {
            Ok(Submission::new("Human".into(), Source::Human))
        } else if games::is_builtin(player) {
            let builtin = self.game.builtins().canonical(player)?;
            Ok(Submission::new(builtin.clone(), Source::Builtin(builtin)))
        } else if let Some(typed) = player.strip_prefix("listen:") {
            let address = listening_address(typed)?;
            self.game.check_guest(address, self.rules)?;
            Ok(Submission::new("client".into(), Source::Guest(address)))
        } else if let Some(class) = player.strip_prefix("java:") {
            let source = Source::JavaClass {
                class: super::java::checked_class(class, base, info)?,
                folder: resolved(base)?,
            };
            Ok(Submission::new(class.trim().into(), source))
        } else if let Some((protocol, words)) = program::parse_command(player, info)? {
            self.game.check_protocol(&protocol, self.rules)?;
            program::from_command(protocol, words, &resolved(base)?)
        } else if git::is_repository(player, base) && !path.exists() {
            Ok(git::submission(player, base, None, self.deadline.clone()))
        } else if path.is_dir() {
            let folder = resolved(&path)?;
            Ok(Submission::new(folder_name(&path, &folder), Source::Folder(folder)))
        } else if archive::is_archive(&path) {
            Ok(Submission::new(
                archive::stem(&path),
                Source::Files(vec![(resolved(&path)?, file_name(&path))]),
            ))
        } else if path.is_file() {
            program::from_file(&path, player)
        } else {
            Err(self.unknown(player, &path))
        }
    }

    fn read_folder(&self, path: &Path) -> Result<Vec<Submission>> {
        let folder = resolved(path)?;
        let teams = class::teams(&folder, self.game.info());
        let teams = teams.map_err(|cause| {
            bad_input!("cannot read {}: {cause}; check its permissions", path.display())
        })?;
        Ok(teams.unwrap_or_else(|| {
            vec![Submission::new(folder_name(path, &folder), Source::Folder(folder))]
        }))
    }

    fn read_archive(&mut self, path: &Path) -> Result<Vec<Submission>> {
        let unpacked = crate::process::scratch_folder()?;
        let refused = archive::unpack(path, unpacked.path(), archive::CLASS_LIMITS)?;
        refused.map_err(|cause| bad_input!("cannot use {}: {cause}", path.display()))?;
        let teams = class::teams(unpacked.path(), self.game.info())?;
        let Some(mut teams) = teams else {
            return Ok(vec![self.read_one(&path.to_string_lossy(), Path::new(""))?]);
        };
        let archive = resolved(path)?;
        for team in &mut teams {
            team.origin.place = format!("{}/{}", archive.display(), team.name);
            team.origin.private_paths = vec![archive.clone()];
        }
        self.unpacked.push(unpacked);
        Ok(teams)
    }

    fn unknown(&self, player: &str, path: &Path) -> anyhow::Error {
        let mut builtins = self.game.builtins().names();
        builtins.push("Human");
        let neighbours = visible_entries(path.parent().unwrap_or(path)).unwrap_or_default();
        let known = neighbours
            .iter()
            .map(|path| file_name(path))
            .chain(builtins.iter().map(|&name| name.into()));
        let typed = file_name(path);
        let way_out = match closest(typed.split(':').next().unwrap_or(&typed), known) {
            Some(likely) => format!("did you mean {}?", quote(likely)),
            None if player.contains(' ') => {
                format!("a command line is written {}", quote(format!("cmd:{player}")))
            }
            None => format!("give a program, a folder, cmd:COMMAND, or one of {}", list(builtins)),
        };
        let place = if player.contains('/') { "" } else { " in this folder" };
        bad_input!("no player {}{place}; {way_out}", quote(player))
    }
}

/// `NAME=PLAYER`, where the name has no `:` or `/`.
fn split_name(argument: &str) -> Option<(&str, &str)> {
    argument.split_once('=').filter(|(name, _)| !name.contains([':', '/']))
}

/// A port alone is open to this machine only.
fn listening_address(typed: &str) -> Result<SocketAddr> {
    let local = |port: u16| SocketAddr::from((Ipv4Addr::LOCALHOST, port));
    typed.parse().map(local).or_else(|_| typed.parse()).map_err(|_| {
        bad_input!(
            "{} is not an address; write listen:9000, or listen:0.0.0.0:9000 for other machines",
            quote(typed)
        )
    })
}

/// As typed, unless that was `.` or `..`.
fn folder_name(typed: &Path, resolved: &Path) -> String {
    file_name(if typed.file_name().is_some() { typed } else { resolved })
}

/// Absolute, free of links, and fit to be stored.
pub fn resolved(path: &Path) -> Result<PathBuf> {
    let real = path
        .canonicalize()
        .map_err(|cause| bad_input!("cannot use {}: {cause}; check the path", path.display()))?;
    if real.to_str().is_none() {
        refuse!("the path {} is not UTF-8; rename it", real.display());
    }
    Ok(real)
}

//! Reads arguments that may each name many entrants: classes, archives, rosters and TOML files.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use tempfile::TempDir;

use super::account::Account;
use super::player::{PlayerReader, folder_name, split_name};
use super::recognise::recognise;
use super::table::RowErrors;
use super::{class, members, partners, repository, roster, team_row};
use crate::entrants::files::archive::{self, UnpackError};
use crate::entrants::files::config::Config;
use crate::entrants::submission::{Source, Submission};
use crate::games;
use crate::model::class::ClassSettings;
use crate::model::entrant::Entrant;
use crate::model::tournament::MAX_ENTRANTS;
use crate::support::files::{extension, file_name, resolved};
use crate::support::interrupt;
use crate::support::refusal::{Refusal, refusal, refuse};
use crate::support::text::{quote, suggest, without_credentials};

pub struct Reader<'a> {
    players: PlayerReader<'a>,
    class: &'a ClassSettings,
    pub account: Account,
    /// The class archives, in which submissions lie until they are built.
    pub unpacked: Vec<TempDir>,
    /// A ladder's teams. One whose path has gone is left out, and holds up nobody.
    pub known_teams: Vec<String>,
}

impl<'a> Reader<'a> {
    pub fn new(players: PlayerReader<'a>, class: &'a ClassSettings) -> Self {
        let (unpacked, known_teams) = Default::default();
        Reader { players, class, account: Account::default(), unpacked, known_teams }
    }

    /// The arguments of this command line.
    pub fn read_all(&mut self, arguments: &[String]) -> Result<Vec<Submission>> {
        let here = std::env::current_dir().context("cannot find the current folder")?;
        self.read_sources(&Vec::from_iter(arguments.iter().map(|one| (one.clone(), here.clone()))))
    }

    /// Arguments, each with the folder where it was typed.
    pub fn read_sources(&mut self, sources: &[(String, PathBuf)]) -> Result<Vec<Submission>> {
        let mut submissions = Vec::new();
        for (argument, typed_in) in sources {
            submissions.extend(self.read(argument, typed_in)?);
            if submissions.len() > MAX_ENTRANTS {
                refuse!(
                    "there are more than {MAX_ENTRANTS} entrants, which is the limit; split the class"
                );
            }
        }
        self.with_members(submissions)
    }

    /// Reads again the arguments that these entrants came from, with any teams that are new in them.
    /// An argument that can no longer be read is left out, and its teams stay as they are.
    pub fn read_sources_of(&mut self, entrants: &[Entrant]) -> Result<Vec<Submission>> {
        let source = |one: &Entrant| (one.origin.argument.clone(), one.origin.typed_in.clone());
        let (mut seen, mut submissions) = (HashSet::new(), Vec::new());
        for read in entrants.iter().map(source).filter(|one| seen.insert(one.clone())) {
            let found = match self.read(&read.0, &read.1) {
                Err(cause) if cause.is::<Refusal>() => {
                    let reason =
                        format!("it cannot be read now, so its teams stay as they are: {cause}");
                    self.account.left_out.push((read.0, reason));
                    continue;
                }
                found => found?,
            };
            // A team that was given again by another argument is read from that one alone.
            let known = recognise(entrants, &found);
            let own = found.into_iter().zip(known);
            let own = own.filter(|(_, known)| known.is_none_or(|at| source(&entrants[at]) == read));
            submissions.extend(own.map(|(submission, _)| submission));
        }
        self.with_members(submissions)
    }

    fn with_members(&mut self, mut submissions: Vec<Submission>) -> Result<Vec<Submission>> {
        if let Some(file) = self.class.members.as_ref().filter(|_| !submissions.is_empty()) {
            members::add(file, &mut submissions, &mut self.account)?;
        }
        let teams = submissions.iter().map(|team| (team.name.clone(), team.members.clone()));
        self.account.teams.extend(teams);
        Ok(submissions)
    }

    /// What its argument gives now for the entrant at `position`.
    pub fn read_again(&mut self, entrants: &[Entrant], position: usize) -> Result<Submission> {
        let entrant = &entrants[position];
        let (origin, name) = (&entrant.origin, entrant.team());
        // The rest of its class is not being entered, and needs no account.
        let account = std::mem::take(&mut self.account);
        let mut found = self.read(&origin.argument, &origin.typed_in)?;
        if let Some(file) = &self.class.members {
            members::add(file, &mut found, &mut self.account)?;
        }
        let again = std::mem::replace(&mut self.account, account);
        self.account.undated.extend(again.undated.into_iter().filter(|team| team == name));
        let known = recognise(entrants, &found);
        let is_at_its_place =
            |one: &Submission| !one.name_is_given && one.origin.place == origin.place;
        // Only a program that was named by itself is known by its place alone.
        let alone = || (found.len() == 1 && is_at_its_place(&found[0])).then_some(0);
        let Some(at) = known.iter().position(|&one| one == Some(position)).or_else(alone) else {
            refuse!(
                "{} no longer holds {}; give its new place as an entrant, NAME=PATH",
                quote(&origin.argument),
                quote(name)
            );
        };
        let best = found.swap_remove(at);
        Ok(Submission { name: name.into(), name_is_given: true, ..best })
    }

    /// The names of the teams that an argument gives now, or `None` if it cannot be read.
    pub fn names_in(&mut self, (argument, typed_in): &(String, PathBuf)) -> Option<Vec<String>> {
        let account = std::mem::take(&mut self.account);
        let found = self.read(argument, typed_in);
        self.account = account;
        Some(found.ok()?.into_iter().map(|team| team.name).collect())
    }

    /// For a player that could not be read: whether it is a known team whose path has gone.
    fn excuses(&mut self, name: Option<&str>, path: Option<&str>, base: &Path) -> bool {
        let Some(path) = path.filter(|path| !base.join(path).exists()) else { return false };
        let name = name.map_or_else(|| file_name(Path::new(path)), String::from);
        let is_known = self.known_teams.contains(&name);
        if is_known {
            self.account.left_out.push((name, format!("{} is not there", quote(path))));
        }
        is_known
    }

    fn read(&mut self, argument: &str, typed_in: &Path) -> Result<Vec<Submission>> {
        let listing = typed_in.join(argument);
        let mut submissions = match extension(&listing).as_str() {
            "toml" if listing.is_file() => self.read_config(&Config::read(&listing)?)?,
            _ => self.read_entry(argument, typed_in)?,
        };
        for submission in &mut submissions {
            (submission.origin.argument, submission.origin.typed_in) =
                (without_credentials(argument), typed_in.into());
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
            _ => {
                let named = split_name(argument);
                let (name, path) =
                    named.map_or((None, argument), |(name, path)| (Some(name), path));
                match self.players.read_named(argument, base) {
                    Err(_) if self.excuses(name, Some(path), base) => Ok(Vec::new()),
                    read => Ok(vec![read?]),
                }
            }
        }
    }

    fn read_config(&mut self, config: &Config) -> Result<Vec<Submission>> {
        let base = config.path.parent().unwrap_or(&config.path);
        let at = |line, cause: anyhow::Error| {
            if cause.is::<Refusal>() { config.error(line, cause).into() } else { cause }
        };
        let mut submissions = Vec::new();
        for (line, entrant) in &config.entrants {
            submissions.extend(self.read_entry(entrant, base).map_err(|cause| at(*line, cause))?);
        }
        for (line, team) in &config.teams {
            if team.path.is_some() || team.url.is_some() {
                match team_row::submission(team, &self.players, base) {
                    Err(_) if self.excuses(team.name.as_deref(), team.path.as_deref(), base) => {}
                    read => submissions.push(read.map_err(|cause| at(*line, cause))?),
                }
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

    fn read_roster(&mut self, path: &Path) -> Result<Vec<Submission>> {
        let (base, roster_file) = (path.parent().unwrap_or(path), resolved(path)?);
        let (mut teams, mut faults) = (Vec::new(), RowErrors::new(path));
        let rows = roster::read(path, &mut faults)?;
        for entry in partners::join(rows, base, &mut faults, &mut self.account) {
            interrupt::check()?;
            if teams.len() == MAX_ENTRANTS {
                let cause = format!(
                    "there are more than {MAX_ENTRANTS} teams, which is the limit; split the class"
                );
                faults.add(entry.line, cause);
                break;
            }
            match team_row::submission(&entry.team, &self.players, base) {
                Ok(mut team) => {
                    (team.identifiers, team.members) = (entry.identifiers, entry.members);
                    team.origin.private_paths.push(roster_file.clone());
                    teams.push(team);
                }
                Err(_)
                    if self.excuses(
                        entry.team.name.as_deref(),
                        entry.team.path.as_deref(),
                        base,
                    ) => {}
                Err(cause) => faults.add(entry.line, format!("{cause:#}")),
            }
        }
        faults.refuse_any()?;
        self.account.layouts.push((file_name(path), "a roster"));
        Ok(teams)
    }

    /// The teams in `folder`, which the user knows as `named`. `None` if it is one team's.
    fn read_class(&mut self, folder: &Path, named: &Path) -> Result<Option<Vec<Submission>>> {
        let game = self.players.game.info();
        let found = class::teams(folder, game, self.class, &mut self.account);
        let found = found.map_err(|cause| refusal!("{}: {cause:#}", named.display()))?;
        Ok(found.map(|(layout, teams)| {
            self.account.layouts.push((folder_name(named, folder), layout));
            teams
        }))
    }

    fn read_folder(&mut self, path: &Path) -> Result<Vec<Submission>> {
        let folder = resolved(path)?;
        Ok(self.read_class(&folder, path)?.unwrap_or_else(|| {
            vec![Submission::new(folder_name(path, &folder), Source::Folder(folder))]
        }))
    }

    fn read_archive(&mut self, path: &Path) -> Result<Vec<Submission>> {
        let unpacked = crate::process::scratch_folder()?;
        let folder = resolved(unpacked.path())?.join(archive::stem(path).replace('.', "_"));
        std::fs::create_dir_all(&folder).context("cannot make a folder to unpack into")?;
        let skipped = match archive::unpack_class(path, &folder) {
            Ok(skipped) => skipped,
            Err(UnpackError::Archive(cause)) => refuse!("cannot use {}: {cause}", path.display()),
            Err(UnpackError::Host(cause)) => return Err(cause),
        };
        let Some(mut teams) = self.read_class(&folder, path)? else {
            if let Some(cause) = skipped.iter().find_map(|(_, cause)| cause.as_ref()) {
                refuse!("cannot use {}: {cause}", path.display());
            }
            return Ok(vec![self.players.read_one(&path.to_string_lossy(), Path::new(""))?]);
        };
        for (member, cause) in skipped {
            let shown = member.display().to_string();
            let Some(cause) = cause else {
                self.account.left_out.push((shown, "a link in an archive is not followed".into()));
                continue;
            };
            // What is left of a team's folder must not play as if it were all.
            let lost = folder.join(&member);
            for team in &mut teams {
                if matches!(&team.source, Source::Folder(own) if lost.starts_with(own)) {
                    team.source =
                        Source::Unusable(format!("cannot unpack {}: {cause}", quote(&shown)));
                }
            }
            self.account.left_out.push((shown, cause.to_string()));
        }
        let archive = resolved(path)?;
        for team in &mut teams {
            team.origin.place = format!("{}/{}", archive.display(), team.name);
            team.origin.private_paths = vec![archive.clone()];
        }
        self.unpacked.push(unpacked);
        Ok(teams)
    }
}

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
use crate::entrants::files::config::{Config, TeamRow};
use crate::entrants::submission::{Source, Submission};
use crate::games;
use crate::model::{ClassSettings, Entrant, MAX_ENTRANTS};
use crate::support::files::{extension, file_name, resolved};
use crate::support::{Refusal, interrupt, quote, refusal, refuse, suggest, without_credentials};

const ROSTER: &str = "a roster";

pub struct EntrantReader<'a> {
    players: PlayerReader<'a>,
    class: &'a ClassSettings,
    pub account: Account,
    /// The unpacked class archives. They have to be kept until their submissions are built.
    pub unpacked: Vec<TempDir>,
    /// The teams of a ladder. If the path of one has gone, it is left out instead of being refused.
    pub known_teams: Vec<String>,
}

impl<'a> EntrantReader<'a> {
    pub fn new(players: PlayerReader<'a>, class: &'a ClassSettings) -> Self {
        let (unpacked, known_teams) = Default::default();
        EntrantReader { players, class, account: Account::default(), unpacked, known_teams }
    }

    /// Reads the arguments of this command line.
    pub fn read_all(&mut self, arguments: &[String]) -> Result<Vec<Submission>> {
        let here = std::env::current_dir().context("cannot find the current folder")?;
        let sources: Vec<_> = arguments.iter().map(|one| (one.clone(), here.clone())).collect();
        self.read_sources(&sources)
    }

    /// Reads arguments, each of which comes with the folder where it was typed.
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
        if !submissions.is_empty() {
            self.warn_of_unused_settings(&submissions);
        }
        self.with_members(submissions)
    }

    fn warn_of_unused_settings(&mut self, submissions: &[Submission]) {
        let Account { layouts, doubts, .. } = &mut self.account;
        if self.class.platform.is_some() && layouts.iter().all(|(_, layout)| layout == ROSTER) {
            doubts.push(
                "--platform has no effect, since no folder or archive was read as a class".into(),
            );
        }
        let has_deadline =
            |team: &Submission| matches!(&team.source, Source::Git(git) if git.deadline.is_some());
        let is_undated = self.players.deadline.is_none() && !submissions.iter().any(has_deadline);
        if self.class.grace.is_some() && is_undated {
            doubts.push(
                "--grace has no effect on a team that has no deadline; give --deadline".into(),
            );
        }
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
            // A team that was entered by another argument is read from that argument instead.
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

    /// Reads the entrant at `position` again, from the argument that it came from.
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

    /// Call this for a player that could not be read. If it is one of `known_teams` and its path
    /// has gone, notes that it is left out and returns true.
    fn leave_out_if_gone(&mut self, name: Option<&str>, path: Option<&str>, base: &Path) -> bool {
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
            _ => self.read_entrant(argument, typed_in)?,
        };
        for submission in &mut submissions {
            submission.origin.argument = without_credentials(argument);
            submission.origin.typed_in = typed_in.into();
        }
        self.apply_deadline(&mut submissions);
        Ok(submissions)
    }

    /// Treats each folder that is a clone as a repository, so that the deadline applies to it.
    /// Other work on disk has no history, and is noted as undated.
    fn apply_deadline(&mut self, submissions: &mut [Submission]) {
        let Some(deadline) = &self.players.deadline else { return };
        for Submission { name, source, .. } in submissions {
            if let Source::Folder(folder) = source
                && let Some(clone) = repository::cloned_in(folder, deadline)
            {
                *source = Source::Git(clone);
            } else if matches!(
                source,
                Source::Folder(_)
                    | Source::Files(_)
                    | Source::InPlace(_)
                    | Source::JavaClass { .. }
            ) {
                self.account.undated.push(name.clone());
            }
        }
    }

    /// Reads any argument other than a TOML file.
    fn read_entrant(&mut self, argument: &str, base: &Path) -> Result<Vec<Submission>> {
        interrupt::check()?;
        match base.join(argument) {
            path if roster::is_roster(&path) => self.read_roster(&path),
            path if path.is_dir() && !argument.is_empty() && !games::is_builtin(argument) => {
                let folder = resolved(&path)?;
                Ok(self.read_class(&folder, &path)?.unwrap_or_else(|| {
                    vec![Submission::new(folder_name(&path, &folder), Source::Folder(folder))]
                }))
            }
            path if archive::is_archive(&path) => self.read_archive(&path),
            _ => {
                let named = split_name(argument);
                let (name, path) =
                    named.map_or((None, argument), |(name, path)| (Some(name), path));
                match self.players.read_named(argument, base) {
                    Err(_) if self.leave_out_if_gone(name, Some(path), base) => Ok(Vec::new()),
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
            submissions.extend(self.read_entrant(entrant, base).map_err(|cause| at(*line, cause))?);
        }
        for (line, team) in &config.teams {
            if team.path.is_some() || team.url.is_some() {
                submissions.extend(self.read_row(team, base).map_err(|cause| at(*line, cause))?);
                continue;
            }
            // A `[[team]]` with no path or url amends one of the entrants.
            let name = team.name.as_deref().unwrap_or_default();
            let Some(amended) = submissions.iter_mut().find(|one| one.name == name) else {
                let names: Vec<_> = submissions.iter().map(|submission| &submission.name).collect();
                let (advice, name) = (suggest(name, &names), quote(name));
                let cause =
                    format!("this team has no path, and no entrant is called {name}; {advice}");
                return Err(config.error(*line, cause).into());
            };
            if team.commit.is_some() || team.deadline.is_some() {
                let cause = "a commit or a deadline needs the team's path or url beside it; list the team here alone, with that";
                return Err(config.error(*line, cause).into());
            }
            team_row::amend(team, amended).map_err(|cause| at(*line, cause))?;
        }
        Ok(submissions)
    }

    /// Reads a roster's row or a `[[team]]`. Returns `None` for a ladder's team that has gone.
    fn read_row(&mut self, row: &TeamRow, base: &Path) -> Result<Option<Submission>> {
        let (name, path) = (row.name.as_deref(), row.path.as_deref());
        let team = match team_row::submission(row, &self.players, base) {
            Err(_) if self.leave_out_if_gone(name, path, base) => return Ok(None),
            read => read?,
        };
        if path.is_some() && row.url.is_some() {
            let doubt = format!("{} has a path, so its url is not used", quote(&team.name));
            self.account.doubts.push(doubt);
        }
        Ok(Some(team))
    }

    fn read_roster(&mut self, path: &Path) -> Result<Vec<Submission>> {
        let (base, roster_file) = (path.parent().unwrap_or(path), resolved(path)?);
        let (mut teams, mut errors) = (Vec::new(), RowErrors::new(path));
        let rows = roster::read(path, &mut errors, &mut self.account)?;
        for listed in partners::join(rows, base, &mut errors, &mut self.account) {
            interrupt::check()?;
            if teams.len() == MAX_ENTRANTS {
                let cause = format!(
                    "there are more than {MAX_ENTRANTS} teams, which is the limit; split the class"
                );
                errors.add(listed.line, cause);
                break;
            }
            match self.read_row(&listed.team, base) {
                Ok(Some(mut team)) => {
                    team.identifiers = listed.identifiers;
                    team.members = listed.members;
                    team.origin.private_paths.push(roster_file.clone());
                    teams.push(team);
                }
                Ok(None) => {}
                Err(cause) => errors.add(listed.line, format!("{cause:#}")),
            }
        }
        errors.refuse_any()?;
        self.account.layouts.push((file_name(path), ROSTER.into()));
        Ok(teams)
    }

    /// The teams in `folder`, which the user knows as `named`. `None` if the folder is one team's.
    fn read_class(&mut self, folder: &Path, named: &Path) -> Result<Option<Vec<Submission>>> {
        let game = self.players.game.info();
        let found = class::teams(folder, game, self.class, &mut self.account);
        let found = found.map_err(|cause| refusal!("{}: {cause:#}", named.display()))?;
        Ok(found.map(|(layout, teams)| {
            self.account.layouts.push((folder_name(named, folder), layout));
            teams
        }))
    }

    fn read_archive(&mut self, path: &Path) -> Result<Vec<Submission>> {
        let unpacked = crate::process::scratch_folder()?;
        let folder = resolved(unpacked.path())?.join(archive::stem(path).replace('.', "_"));
        std::fs::create_dir_all(&folder).context("cannot make a folder to unpack into")?;
        let skipped = match archive::unpack(path, &folder, true) {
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{Millis, Rules};

    /// Reads a file that lies beside a team's folder `a`. Returns the doubts, or the refusal.
    fn said_of(file: &str, text: &str, class: &ClassSettings) -> String {
        let folder = tempfile::tempdir().unwrap();
        std::fs::create_dir(folder.path().join("a")).unwrap();
        std::fs::write(folder.path().join(file), text).unwrap();
        let (games, rules) = (games::all(), Rules::new());
        let players = PlayerReader { game: &*games[0], rules: &rules, deadline: None };
        let mut reader = EntrantReader::new(players, class);
        let read = reader.read_sources(&[(file.into(), folder.path().into())]);
        read.map_or_else(|cause| cause.to_string(), |_| reader.account.doubts.join("\n"))
    }

    #[test]
    fn a_key_or_a_column_that_has_no_effect_is_named() {
        let amended = "entrants = ['a']\n[[team]]\nname = 'a'\ndeadline = '2026-03-09'";
        for (file, text, saying) in [
            ("c.toml", amended, "needs the team's path or url"),
            ("r.csv", "url,commit\nfile:///a#one,two", "has two commits"),
            ("r.csv", "path,url\na,file:///a", "its url is not used"),
            ("r.csv", "path,Dedline\na,2026-03-09", "\"Dedline\" has no effect"),
        ] {
            let said = said_of(file, text, &ClassSettings::default());
            assert!(said.contains(saying), "{text}: {said}");
        }
        assert_eq!(said_of("r.csv", "path,comment,alias\na,b,c", &ClassSettings::default()), "");
    }

    #[test]
    fn a_flag_that_has_no_effect_is_named() {
        let members = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&members, "team,name\n").unwrap();
        let class = ClassSettings {
            platform: Some("canvas".into()),
            grace: Some(Millis::seconds(60)),
            members: Some(members.path().into()),
            ..ClassSettings::default()
        };
        let said = said_of("r.csv", "path\na", &class);
        for flag in ["--platform", "--grace", "--members"] {
            assert!(said.contains(&format!("{flag} has no effect")), "{said}");
        }
        assert!(!said_of("r.csv", "path,deadline\na,2026-03-09", &class).contains("--grace"));
    }
}

//! TOML files: a tournament's, which lists entrants and settings, and a team's own.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::Result;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::{Commands, Reader, Source, Submission, enrol, git, program};
use crate::support::error::{BadInput, bad_input, refuse};
use crate::support::input::read_text;
use crate::support::text::{quote, suggest};

/// The file in which a team gives its own commands.
pub const TEAM_FILE: &str = "testgame.toml";

const TEAM_KEYS: [&str; 7] = ["name", "path", "url", "commit", "deadline", "build", "run"];

/// A `[[team]]`, or a row of a roster.
#[derive(Default)]
pub struct Team {
    pub name: Option<String>,
    pub path: Option<String>,
    pub url: Option<String>,
    pub commit: Option<String>,
    pub deadline: Option<String>,
    pub build: Option<String>,
    pub run: Option<String>,
}

/// A key that stands for a flag. `value` is as it would be typed after the flag.
pub struct Setting {
    pub line: usize,
    pub key: String,
    pub value: String,
}

#[derive(Default)]
pub struct Config {
    pub path: PathBuf,
    pub settings: Vec<Setting>,
    entrants: Vec<(usize, String)>,
    teams: Vec<(usize, Team)>,
}

impl Config {
    pub fn read(path: &Path) -> Result<Config> {
        // Word processors curl quotation marks.
        let typed = read_text(path)?;
        let text = if DeTable::parse(&typed).is_ok() {
            typed
        } else {
            typed.replace(['“', '”'], "\"")
        };
        let file = File { path, line_ends: text.match_indices('\n').map(|(at, _)| at).collect() };
        let table = DeTable::parse(&text).map_err(|cause| {
            let cause_and_way_out =
                format!("{}; write key = \"value\", with text in quotation marks", cause.message());
            file.error(&cause.span().unwrap_or(0..0), &cause_and_way_out)
        })?;
        let mut config = Config { path: path.to_owned(), ..Config::default() };
        for (key, value) in table.get_ref() {
            let line = file.line(&key.span());
            match (plain(key.get_ref()).as_str(), value.get_ref()) {
                ("entrants", _) => {
                    for entrant in items(value) {
                        config.entrants.push((file.line(&entrant.span()), file.scalar(entrant)?));
                    }
                }
                ("team" | "teams", _) => {
                    for team in items(value) {
                        config.teams.push((file.line(&team.span()), file.team(team)?));
                    }
                }
                ("rules", DeValue::Table(rules)) => {
                    for (rule, value) in rules {
                        let value = format!("{}={}", rule.get_ref(), file.scalar(value)?);
                        config.settings.push(Setting {
                            line: file.line(&rule.span()),
                            key: "rule".into(),
                            value,
                        });
                    }
                }
                (_, DeValue::Table(_)) => {
                    let way_out = suggest(key.get_ref(), &["team", "rules"]);
                    return Err(file.error(
                        &key.span(),
                        &format!("there is no table {}; {way_out}", quote(&**key.get_ref())),
                    ));
                }
                (key, _) => {
                    for item in items(value) {
                        let value = file.scalar(item).unwrap_or_default();
                        config.settings.push(Setting { line, key: key.into(), value });
                    }
                }
            }
        }
        Ok(config)
    }

    pub fn error(&self, line: usize, cause: impl std::fmt::Display) -> anyhow::Error {
        bad_input!("{} line {line}: {cause:#}", self.path.display())
    }

    pub(super) fn submissions(self, reader: &mut Reader) -> Result<Vec<Submission>> {
        let base = self.path.parent().unwrap_or(&self.path);
        let at = |line, cause: anyhow::Error| {
            if cause.is::<BadInput>() { self.error(line, cause) } else { cause }
        };
        let mut submissions = Vec::new();
        for (line, entrant) in &self.entrants {
            submissions.extend(reader.read_entry(entrant, base).map_err(|cause| at(*line, cause))?);
        }
        for (line, team) in &self.teams {
            if team.path.is_some() || team.url.is_some() {
                submissions.push(team.submission(reader, base).map_err(|cause| at(*line, cause))?);
                continue;
            }
            // With only a name, it amends a team from among the entrants.
            let name = team.name.as_deref().unwrap_or_default();
            let Some(amended) = submissions.iter().position(|submission| submission.name == name)
            else {
                let names: Vec<_> = submissions.iter().map(|submission| &submission.name).collect();
                let way_out = suggest(name, &names);
                return Err(self.error(
                    *line,
                    format!(
                        "this team has no path, and no entrant is called {}; {way_out}",
                        quote(name)
                    ),
                ));
            };
            team.amend(&mut submissions[amended]).map_err(|cause| at(*line, cause))?;
        }
        Ok(submissions)
    }

    /// Reads the file as a team's own.
    pub(super) fn commands(self) -> Result<Commands> {
        let mut commands = Commands::default();
        for Setting { line, key, value } in &self.settings {
            match key.as_str() {
                "build" => commands.build = Some(value.clone()),
                "run" => commands.run = Some(value.clone()),
                _ => refuse!(
                    "{TEAM_FILE} line {line}: there is no key {}; {}",
                    quote(key),
                    suggest(key, &["build", "run"])
                ),
            }
        }
        Ok(commands)
    }
}

impl Team {
    pub(super) fn submission(&self, reader: &Reader, base: &Path) -> Result<Submission> {
        let deadline = self
            .deadline
            .as_deref()
            .map(str::parse)
            .transpose()
            .map_err(|cause| bad_input!("{cause}"))?;
        let is_pinned = self.commit.is_some() || deadline.is_some();
        let repository = |url: &str| {
            git::submission(url, base, self.commit.clone(), deadline.or(reader.deadline.clone()))
        };
        let mut submission = match (&self.path, &self.url, &self.name) {
            (Some(path), ..) if is_pinned => repository(path),
            // Windows writes paths with backslashes.
            (Some(path), ..) if base.join(path.replace('\\', "/")).exists() => {
                reader.read_one(&path.replace('\\', "/"), base)?
            }
            (Some(path), ..) => reader.read_one(path, base)?,
            (None, Some(url), _) => repository(url),
            (None, None, Some(name)) => Submission::new(
                name.clone(),
                Source::Unusable("nothing was submitted; give it a path or url".into()),
            ),
            (None, None, None) => refuse!("this team has no name and no path; give both"),
        };
        if let Some(name) = &self.name {
            (submission.name, submission.name_is_given) = (enrol::checked_name(name)?, true);
        }
        self.amend(&mut submission)?;
        Ok(submission)
    }

    fn amend(&self, submission: &mut Submission) -> Result<()> {
        let has_commands = self.build.is_some() || self.run.is_some();
        if has_commands
            && matches!(
                submission.source,
                Source::Builtin(_) | Source::InPlace(_) | Source::JavaClass { .. }
            )
        {
            refuse!(
                "only a folder, an archive or a repository takes build and run commands; give the team's folder"
            );
        }
        if let Some(run) = &self.run {
            program::split(run)?;
        }
        submission.commands.build = self.build.clone().or(submission.commands.build.take());
        submission.commands.run = self.run.clone().or(submission.commands.run.take());
        Ok(())
    }
}

fn plain(key: &str) -> String {
    key.trim().to_lowercase().replace(['_', ' '], "-")
}

/// An array's items, or the value itself.
fn items<'a, 'i>(value: &'a Spanned<DeValue<'i>>) -> Vec<&'a Spanned<DeValue<'i>>> {
    match value.get_ref() {
        DeValue::Array(items) => items.iter().collect(),
        _ => vec![value],
    }
}

struct File<'a> {
    path: &'a Path,
    line_ends: Vec<usize>,
}

impl File<'_> {
    fn line(&self, span: &Range<usize>) -> usize {
        self.line_ends.partition_point(|&end| end < span.start) + 1
    }

    fn error(&self, span: &Range<usize>, cause: &str) -> anyhow::Error {
        bad_input!("{} line {}: {cause}", self.path.display(), self.line(span))
    }

    fn scalar(&self, value: &Spanned<DeValue>) -> Result<String> {
        Ok(match value.get_ref() {
            DeValue::String(text) => text.trim().into(),
            DeValue::Integer(number) => number.to_string(),
            DeValue::Float(number) => number.to_string(),
            DeValue::Boolean(truth) => truth.to_string(),
            DeValue::Datetime(moment) => moment.to_string(),
            _ => {
                return Err(self.error(
                    &value.span(),
                    "this should be one value; write it in quotation marks",
                ));
            }
        })
    }

    fn team(&self, team: &Spanned<DeValue>) -> Result<Team> {
        let DeValue::Table(table) = team.get_ref() else {
            return Err(
                self.error(&team.span(), "a team is a table; start each with the line [[team]]")
            );
        };
        let mut values = BTreeMap::new();
        for (key, value) in table {
            let name = plain(key.get_ref());
            if !TEAM_KEYS.contains(&name.as_str()) {
                let way_out = suggest(&name, &TEAM_KEYS);
                let cause = format!(
                    "a team has no key {} (settings go above the first [[team]]); {way_out}",
                    quote(&name)
                );
                return Err(self.error(&key.span(), &cause));
            }
            values.insert(name, self.scalar(value)?);
        }
        let [name, path, url, commit, deadline, build, run] =
            TEAM_KEYS.map(|key| values.remove(key));
        Ok(Team { name, path, url, commit, deadline, build, run })
    }
}

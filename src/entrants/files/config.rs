//! TOML files: a tournament's, which lists entrants and settings, and a team's own.

use std::ops::Range;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::entrants::submission::Commands;
use crate::support::error::BadInput;
use crate::support::input::read_text;
use crate::support::text::{quote, suggest};

type Result<T> = std::result::Result<T, BadInput>;

/// A `[[team]]`, or a row of a roster.
#[derive(Deserialize)]
pub struct TeamRow {
    pub name: Option<String>,
    pub path: Option<String>,
    pub url: Option<String>,
    pub commit: Option<String>,
    pub deadline: Option<String>,
    pub build: Option<String>,
    pub run: Option<String>,
}

impl TeamRow {
    const KEYS: [&str; 7] = ["name", "path", "url", "commit", "deadline", "build", "run"];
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
    /// Each with its line.
    pub entrants: Vec<(usize, String)>,
    pub teams: Vec<(usize, TeamRow)>,
}

impl Config {
    pub fn read(path: &Path) -> Result<Config> {
        Config::parse(read_text(path)?, path)
    }

    /// Errors call the file `path`.
    pub fn parse(typed: String, path: &Path) -> Result<Config> {
        // Word processors curl quotation marks.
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

    pub fn error(&self, line: usize, cause: impl std::fmt::Display) -> BadInput {
        BadInput(format!("{} line {line}: {cause:#}", self.path.display()))
    }

    /// Reads the file as a team's own.
    pub fn commands(self) -> Result<Commands> {
        let mut commands = Commands::default();
        for Setting { line, key, value } in &self.settings {
            match key.as_str() {
                "build" => commands.build = Some(value.clone()),
                "run" => commands.run = Some(value.clone()),
                _ => {
                    let advice = suggest(key, &["build", "run"]);
                    return Err(
                        self.error(*line, format!("there is no key {}; {advice}", quote(key)))
                    );
                }
            }
        }
        Ok(commands)
    }
}

/// Keys are matched in any letter case, and with `_` or a space for `-`.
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

    fn error(&self, span: &Range<usize>, cause: &str) -> BadInput {
        BadInput(format!("{} line {}: {cause}", self.path.display(), self.line(span)))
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

    fn team(&self, team: &Spanned<DeValue>) -> Result<TeamRow> {
        let DeValue::Table(table) = team.get_ref() else {
            return Err(
                self.error(&team.span(), "a team is a table; start each with the line [[team]]")
            );
        };
        let mut values = serde_json::Map::new();
        for (key, value) in table {
            let name = plain(key.get_ref());
            if !TeamRow::KEYS.contains(&name.as_str()) {
                let way_out = suggest(&name, &TeamRow::KEYS);
                let cause = format!(
                    "a team has no key {} (settings go above the first [[team]]); {way_out}",
                    quote(&name)
                );
                return Err(self.error(&key.span(), &cause));
            }
            values.insert(name, self.scalar(value)?.into());
        }
        TeamRow::deserialize(values).map_err(|cause| self.error(&team.span(), &cause.to_string()))
    }
}

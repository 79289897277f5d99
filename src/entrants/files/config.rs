//! TOML files: a tournament's, which lists entrants and settings, and a team's own.

use std::path::{Path, PathBuf};

use crate::entrants::submission::Commands;
use crate::support::input::read_text;
use crate::support::refusal::Refusal;
use crate::support::text::{quote, suggest};
use crate::support::toml::{self, Setting, TomlFile, Value, items, plain};

type Result<T> = std::result::Result<T, Refusal>;

/// A `[[team]]`, or a row of a roster.
pub struct TeamRow {
    pub name: Option<String>,
    pub path: Option<String>,
    pub url: Option<String>,
    pub commit: Option<String>,
    pub deadline: Option<String>,
    pub build: Option<String>,
    pub run: Option<String>,
    /// What a ladder calls it.
    pub alias: Option<String>,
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
        toml::parse(typed, path, |file, table| {
            let mut config = Config { path: path.to_owned(), ..Config::default() };
            for (key, value) in table {
                match plain(key.get_ref()).as_str() {
                    "entrants" => {
                        for entrant in items(value) {
                            config
                                .entrants
                                .push((file.line(entrant.span()), file.scalar(entrant)?));
                        }
                    }
                    "team" | "teams" => {
                        for table in items(value) {
                            config.teams.push((file.line(table.span()), team(file, table)?));
                        }
                    }
                    _ => config.settings.extend(file.settings(key.get_ref(), value, &["team"])?),
                }
            }
            Ok(config)
        })
    }

    pub fn error(&self, line: usize, cause: impl std::fmt::Display) -> Refusal {
        toml::error_at(&self.path, line, cause)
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

fn team(file: &TomlFile, table: &Value) -> Result<TeamRow> {
    let keys = ["name", "path", "url", "commit", "deadline", "build", "run", "alias"];
    let fields = file.fields(table, "a team", &keys)?;
    let [name, path, url, commit, deadline, build, run, alias] = keys.map(|key| fields.text(key));
    Ok(TeamRow {
        name: name?,
        path: path?,
        url: url?,
        commit: commit?,
        deadline: deadline?,
        build: build?,
        run: run?,
        alias: alias?,
    })
}

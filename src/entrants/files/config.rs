//! Reads a tournament's TOML file, which lists entrants and settings, and a team's `testgame.toml`.

use std::path::{Path, PathBuf};

use serde::Deserialize;

use crate::support::toml::{self, Setting, TomlFile};
use crate::support::{Refusal, read_text};

/// A `[[team]]`, or a row of a roster.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TeamRow {
    pub name: Option<String>,
    pub path: Option<String>,
    pub url: Option<String>,
    pub commit: Option<String>,
    pub deadline: Option<String>,
    pub build: Option<String>,
    pub run: Option<String>,
    /// The name that the team plays under in a ladder.
    pub alias: Option<String>,
}

/// A tournament's file. Each entrant and team comes with its line number.
pub struct Config {
    pub path: PathBuf,
    pub entrants: Vec<(usize, String)>,
    pub teams: Vec<(usize, TeamRow)>,
    pub settings: Vec<Setting>,
}

impl Config {
    pub fn read(path: &Path) -> Result<Config, Refusal> {
        let mut file = TomlFile::parse(&read_text(path)?, path, &["entrants", "team", "teams"])?;
        Ok(Config {
            path: path.to_owned(),
            entrants: file.take_all(&["entrants"])?,
            teams: file.take_all(&["team", "teams"])?,
            settings: file.settings(&["team"])?,
        })
    }

    pub fn error(&self, line: usize, cause: impl std::fmt::Display) -> Refusal {
        toml::error_at(&self.path, line, cause)
    }
}

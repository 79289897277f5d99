//! A tournament's settings and entrants as plain data. They are stored as `tournament.json`.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::model::spec::{Contestant, Launch, Limits, Rules};

pub const MAX_ENTRANTS: usize = 2000;
pub const VERSION: &str = env!("CARGO_PKG_VERSION");

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tournament {
    pub format: u32,
    /// Of the testgame that last planned it. Workers must have the same.
    pub version: String,
    pub settings: Settings,
    /// In the order given, which is the seeding. New ones go at the end.
    pub entrants: Vec<Entrant>,
}

/// All that can change a result.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Settings {
    pub game: String,
    pub rules: Rules,
    #[serde(flatten)]
    pub limits: Limits,
    pub seed: u64,
    pub schedule: Schedule,
    pub games_per_pair: u32,
    /// In the order of play, each as moves between spaces.
    pub openings: Vec<String>,
    pub isolate: bool,
    pub ponder: bool,
    pub cores_per_game: usize,
    pub keep_files: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Schedule {
    RoundRobin,
    /// Round-robin groups, whose best go on to a knockout.
    Groups {
        groups: usize,
        advance: usize,
    },
    Knockout,
    Swiss {
        rounds: u32,
    },
    /// The first entrants play all the others.
    Gauntlet {
        challengers: usize,
    },
    /// Two entrants, until the first is clearly `elo1` better, or clearly no more than `elo0`.
    Sprt {
        elo0: f64,
        elo1: f64,
    },
}

impl Schedule {
    /// Whether a late entrant leaves everyone else's games as they are.
    pub fn takes_late_entrants(self) -> bool {
        matches!(self, Schedule::RoundRobin | Schedule::Gauntlet { .. })
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entrant {
    pub contestant: Contestant,
    /// Counts reruns. Only the games of the current revision are in the standings.
    pub revision: u32,
    pub origin: Origin,
    /// Columns of a roster or a course platform, for the gradebook.
    pub identifiers: Vec<(String, String)>,
    /// What was guessed or odd about its build.
    pub warnings: Vec<String>,
}

/// Where an entrant came from.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Origin {
    /// The argument that named it, and the folder where that was typed, for a rerun.
    pub argument: String,
    pub typed_in: PathBuf,
    /// Tells it from another entrant with the same derived name.
    pub place: String,
    /// Changes when what was submitted does. Empty if that could not be had.
    pub fingerprint: String,
    /// What other bots must not see.
    pub private_paths: Vec<PathBuf>,
    /// The file of a program that runs where it lies, and so can change under us.
    pub live_file: Option<PathBuf>,
}

impl Entrant {
    pub fn name(&self) -> &str {
        &self.contestant.name
    }

    /// Why it cannot play, if it cannot.
    pub fn problem(&self) -> Option<&str> {
        match &self.contestant.launch {
            Launch::Broken(problem) => Some(problem),
            _ => None,
        }
    }
}

impl Tournament {
    pub fn names(&self) -> Vec<&str> {
        self.entrants.iter().map(Entrant::name).collect()
    }

    pub fn position(&self, name: &str) -> Option<usize> {
        self.entrants.iter().position(|entrant| entrant.name() == name)
    }

    pub fn identifiers(&self, name: &str) -> &[(String, String)] {
        self.position(name).map_or(&[], |at| &self.entrants[at].identifiers)
    }

    /// Like [`Tournament::position`], for a name that a user typed.
    pub fn find(&self, name: &str) -> anyhow::Result<usize> {
        self.position(name).ok_or_else(|| {
            let way_out = crate::support::text::suggest(name, &self.names());
            crate::support::error::bad_input!(
                "no entrant {}; {way_out}",
                crate::support::text::quote(name)
            )
        })
    }
}

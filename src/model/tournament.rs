//! A tournament's settings and entrants as plain data. They are stored as `tournament.json`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::settings::Settings;
use super::spec::{Contestant, GameSpec, Launch};
use crate::schedule::{Field, Fixture, Plan, Results};
use crate::support::error::BadInput;
use crate::support::files::stable_hash;
use crate::support::text::{quote, slug, suggest};

pub const MAX_ENTRANTS: usize = 2000;
pub const VERSION: &str = env!("CARGO_PKG_VERSION");

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tournament {
    pub format: u32,
    /// The version of testgame that last planned it. Workers must have the same.
    pub version: String,
    pub settings: Settings,
    /// In the order given, which is the seeding. New ones go at the end.
    pub entrants: Vec<Entrant>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entrant {
    pub contestant: Contestant,
    /// Counts reruns. Only the games of the current revision are in the standings.
    pub revision: u32,
    pub origin: Origin,
    /// Columns of a roster or a course platform, for the gradebook.
    pub identifiers: Vec<(String, String)>,
    /// What was guessed or odd about its build, in words.
    pub warnings: Vec<String>,
}

/// Where an entrant came from.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Origin {
    /// The argument that named it, and the folder where that was typed, for a rerun.
    pub argument: String,
    pub typed_in: PathBuf,
    /// Its path or URL, which tells it from another entrant with the same derived name.
    pub place: String,
    /// A hash of what was submitted. Empty if its repository could not be fetched.
    pub fingerprint: String,
    /// What other bots must not see.
    pub private_paths: Vec<PathBuf>,
    /// The file of a program that is run in place, not copied, and so can change during a run.
    pub live_file: Option<PathBuf>,
}

/// Where this revision of an entrant is built, within the results folder.
pub fn build_dir(name: &str, revision: u32) -> PathBuf {
    let hash = stable_hash(&[name]) >> 32;
    Path::new("entrants").join(format!("{}-{hash:08x}-{revision}", slug(name)))
}

impl Entrant {
    pub fn name(&self) -> &str {
        &self.contestant.name
    }

    /// The folder of its built copy, within the results folder.
    pub fn build_dir(&self) -> PathBuf {
        build_dir(self.name(), self.revision)
    }

    /// Within the results folder. There is none for an entrant that needs no build.
    pub fn build_log(&self) -> PathBuf {
        self.build_dir().with_extension("log")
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
    pub fn find(&self, name: &str) -> Result<usize, BadInput> {
        self.position(name).ok_or_else(|| {
            BadInput(format!("no entrant {}; {}", quote(name), suggest(name, &self.names())))
        })
    }

    /// The matches that are known once these games are finished.
    pub fn plan(&self, results: &Results, withdrawn: BTreeSet<usize>) -> Plan {
        let (names, games_per_pair) = (self.names(), self.settings.games_per_pair);
        self.settings.schedule.plan(&Field { names, games_per_pair, results, withdrawn })
    }

    /// The id and the seed depend on nothing but the fixture, the names and the settings.
    pub fn game_spec(&self, fixture: Fixture) -> GameSpec {
        let settings = &self.settings;
        let players = fixture.seats().map(|entrant| self.entrants[entrant].contestant.clone());
        // Each opening serves two games running, so the pair play it from both sides.
        let nth = (fixture.number as usize / 2).checked_rem(settings.openings.len());
        let opening = nth.map_or("", |nth| &settings.openings[nth]);
        let [first, second] = [&players[0].name, &players[1].name];
        let hash = stable_hash(&[
            first,
            second,
            &fixture.round.to_string(),
            &fixture.number.to_string(),
            opening,
        ]);
        let id = format!("{}-{}-{:012x}", slug(first), slug(second), hash >> 16);
        GameSpec {
            // Small enough for every JSON reader to keep whole.
            seed: stable_hash(&[&id, &settings.seed.to_string()]) >> 12,
            id,
            rules: settings.rules.clone(),
            limits: settings.limits,
            opening: opening.split_whitespace().map(String::from).collect(),
            players,
        }
    }
}

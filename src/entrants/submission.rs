//! What a team handed in, before it is built.

use std::net::SocketAddr;
use std::path::PathBuf;

use super::deadline::Deadline;
use crate::model::{Origin, Program, Student};
use crate::support::{Refusal, quote, refuse};

/// The file in which a team gives its own commands.
pub const TEAM_FILE: &str = "testgame.toml";

const MAX_NAME_CHARS: usize = 200;

/// An entrant as it was handed in.
#[derive(Clone, Debug)]
pub struct Submission {
    pub name: String,
    /// Whether the staff chose the name. Two equal names are refused if the staff chose them, and
    /// are made distinct if we derived them.
    pub name_is_given: bool,
    /// The name to play under in place of its own. Only a ladder keeps it.
    pub alias: Option<String>,
    pub source: Source,
    pub commands: Commands,
    pub identifiers: Vec<(String, String)>,
    pub members: Vec<Student>,
    pub origin: Origin,
}

/// A team's own way to build and to run, in place of what we would find.
#[derive(Clone, Debug, Default, serde::Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Commands {
    pub build: Option<String>,
    pub run: Option<String>,
}

#[derive(Clone, Debug)]
pub enum Source {
    Human,
    /// A client that is started by hand, and connects to this address.
    Guest(SocketAddr),
    Builtin(String),
    /// A program that is run in place, not copied.
    InPlace(Program),
    JavaClass {
        class: String,
        folder: PathBuf,
    },
    Folder(PathBuf),
    /// Loose files or folders, each with the name that it should have. Archives are unpacked.
    Files(Vec<(PathBuf, String)>),
    Git(Repository),
    /// The team is listed, and has handed in nothing.
    NotSubmitted,
    /// A person has to fetch or unpack what the team handed in. Holds the reason.
    Unusable(String),
}

#[derive(Clone, Debug)]
pub struct Repository {
    pub url: String,
    pub commit: Option<String>,
    pub deadline: Option<Deadline>,
}

impl Source {
    /// What to call a player who has to be there in person, and so can play only a single game.
    pub fn attended(&self) -> Option<&'static str> {
        match self {
            Source::Human => Some("Human"),
            Source::Guest(_) => Some("a client that is started by hand"),
            _ => None,
        }
    }
}

impl Submission {
    pub(super) fn new(name: String, source: Source) -> Submission {
        let private_paths = match &source {
            Source::Folder(folder) => vec![folder.clone()],
            Source::Files(files) => files.iter().map(|(path, _)| path.clone()).collect(),
            _ => Vec::new(),
        };
        let place =
            private_paths.first().map_or_else(|| name.clone(), |path| path.display().to_string());
        let origin = Origin { place, private_paths, ..Origin::default() };
        Submission {
            name,
            name_is_given: false,
            alias: None,
            source,
            commands: Commands::default(),
            identifiers: Vec::new(),
            members: Vec::new(),
            origin,
        }
    }
}

pub fn checked_name(name: &str) -> Result<String, Refusal> {
    match name.trim() {
        "" => refuse!("a name is empty; write NAME=PLAYER, or leave out the ="),
        name if name.chars().count() > MAX_NAME_CHARS => {
            refuse!(
                "the name {} is over the limit of {MAX_NAME_CHARS} characters; shorten it",
                quote(name)
            )
        }
        name => Ok(name.into()),
    }
}

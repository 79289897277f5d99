//! From arguments, folders, rosters and TOML to built entrants.

mod archive;
mod argument;
mod build;
mod class;
pub mod config;
mod enrol;
mod find;
mod git;
mod java;
mod platform;
mod program;
mod roster;
mod self_test;
mod workshop;

use std::net::SocketAddr;
use std::path::{Path, PathBuf};

use crate::model::spec::Program;
use crate::model::tournament::{Origin, VERSION};

pub use argument::Reader;
pub use enrol::{Change, enrol};
pub use git::Deadline;
pub use program::split as split_command;
pub use workshop::Workshop;

/// An entrant as it was handed in.
#[derive(Clone, Debug)]
pub struct Submission {
    pub name: String,
    /// Equal given names are refused; equal derived ones are made distinct.
    pub name_is_given: bool,
    pub source: Source,
    pub commands: Commands,
    pub identifiers: Vec<(String, String)>,
    pub origin: Origin,
}

/// A team's own way to build and to run, in place of what we would find.
#[derive(Clone, Debug, Default)]
pub struct Commands {
    pub build: Option<String>,
    pub run: Option<String>,
}

#[derive(Clone, Debug)]
pub enum Source {
    Human,
    /// A client that someone else starts, and that calls this address.
    Guest(SocketAddr),
    Builtin(String),
    /// A program that runs where it lies.
    InPlace(Program),
    JavaClass {
        class: String,
        folder: PathBuf,
    },
    Folder(PathBuf),
    /// Loose files or folders, each with the name that it should have. Archives are unpacked.
    Files(Vec<(PathBuf, String)>),
    Git(git::Repository),
    /// Nothing that could play, for this reason.
    Unusable(String),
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
    fn new(name: String, source: Source) -> Submission {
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
            source,
            commands: Commands::default(),
            identifiers: Vec::new(),
            origin,
        }
    }
}

pub fn builtin_build() -> String {
    format!("testgame {VERSION}")
}

/// What no bot may see, but for its own part: the results, and everyone's files.
pub fn hidden_paths<'a>(
    results: &Path,
    origins: impl Iterator<Item = &'a Origin> + Clone,
) -> Vec<PathBuf> {
    let mut hidden: Vec<PathBuf> =
        origins.clone().flat_map(|origin| origin.private_paths.clone()).collect();
    hidden.push(results.to_owned());
    // A program's data lies beside it, so its folder is private too, unless others need that.
    let search_path = std::env::var_os("PATH").unwrap_or_default();
    let mut shared: Vec<PathBuf> = std::env::split_paths(&search_path).collect();
    shared.extend(std::env::home_dir().into_iter().chain([std::env::temp_dir()]));
    shared.extend(origins.clone().map(|origin| origin.typed_in.clone()));
    let homes: Vec<&Path> =
        origins.filter_map(|origin| origin.live_file.as_deref()?.parent()).collect();
    for &home in &homes {
        let holds_another_home =
            homes.iter().any(|other| other.starts_with(home) && *other != home);
        if !holds_another_home && !shared.iter().any(|path| path.starts_with(home)) {
            hidden.push(home.to_owned());
        }
    }
    hidden.sort();
    hidden.dedup();
    // What lies in a hidden folder needs no hiding of its own, unless a bot is shown that folder.
    let covers: Vec<PathBuf> =
        hidden.iter().filter(|path| !homes.contains(&path.as_path())).cloned().collect();
    let is_covered = |path: &Path| {
        let mut above = path.ancestors().skip(1).take_while(|folder| !homes.contains(folder));
        above.any(|folder| covers.binary_search_by(|cover| cover.as_path().cmp(folder)).is_ok())
    };
    hidden.retain(|path| !is_covered(path));
    hidden
}

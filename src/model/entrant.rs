//! One revision of an entrant as it was built, and where it came from.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::class::{ClassSettings, Student};
use super::hand_in::HandIn;
use super::members::members;
use super::spec::{Contestant, Launch};
use crate::support::files::stable_hash;
use crate::support::slug;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entrant {
    pub contestant: Contestant,
    /// Counts the entrant's builds, from 0. Only the current revision's games are in the standings.
    pub revision: u32,
    pub origin: Origin,
    /// Columns of a roster or a course platform, for the gradebook.
    pub identifiers: Vec<(String, String)>,
    /// Empty if no student is named, and in folders of format 1. Read it through `students`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub members: Vec<Student>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hand_in: Option<HandIn>,
    /// A hash of the submitted files. Entrants that handed in identical files have the same hash.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub contents_hash: Option<String>,
    /// Sentences about anything that the build had to guess, or found odd.
    pub warnings: Vec<String>,
    /// The warnings which say that the build chose among several submitted files.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub guesses: Vec<String>,
    /// Whether the program started on the machine that built it. `None` if that was not tried.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub starts: Option<bool>,
    /// The built-in player, if any, that the program started during its rehearsal.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub runs_builtin: Option<String>,
    /// The path of the results folder at the time of the build. `None` in formats 1 and 2.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub built_in: Option<PathBuf>,
    /// Whether the build lacked something that may yet be installed, and so is to be tried again.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub retry_build: bool,
    /// Whether the entrant cannot play for a reason that may not be its own. It then gets no grade.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_ungradable: bool,
    /// The team's real name, if it plays under an alias. This name is never published.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub real_name: Option<String>,
    /// The round of a ladder in which this revision was handed in. 0 outside a ladder.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub since_round: u32,
}

fn is_zero(round: &u32) -> bool {
    *round == 0
}

/// Where an entrant came from.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Origin {
    /// The argument that named the entrant. A rerun reads it again, from the folder `typed_in`.
    pub argument: String,
    pub typed_in: PathBuf,
    /// The entrant's path or URL, which tells apart two entrants with the same derived name.
    pub place: String,
    /// A hash of what was submitted. Empty if its repository could not be fetched.
    pub fingerprint: String,
    /// A hash of the repository's branch heads, kept if later runs look for changes.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub branches: Option<String>,
    /// A hash of the class's commands, overlay and deadline, kept if later runs look for changes.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub class_hash: Option<String>,
    /// The entrant's files and the files that list it. No sandbox is given these.
    pub private_paths: Vec<PathBuf>,
    /// The file of a program that is run in place, not copied, and so can change during a run.
    pub live_file: Option<PathBuf>,
    /// The build and run commands of the team's roster row. They still apply if its work is moved.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub commands: Option<[Option<String>; 2]>,
    /// The settings that the staff gave this team in place of the class's, such as a later deadline.
    /// They hold for each later build of the team.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub own_settings: Option<ClassSettings>,
    /// The team's extension, set aside while the class's own deadline or grace is later. It applies
    /// again if the class's is moved back.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub overtaken_extension: Option<ClassSettings>,
    /// Whether the staff named a new place for the team's work, which overrides the class's
    /// listing.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_moved: bool,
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

    /// The revision as it is shown to people, counted from 1.
    pub fn version(&self) -> u32 {
        self.revision + 1
    }

    /// The team's name in the roster or the class, even if it plays under an alias.
    pub fn team(&self) -> &str {
        self.real_name.as_deref().unwrap_or(self.name())
    }

    /// The team's columns in the staff's sheets: its identifiers, and its real name if it has an
    /// alias.
    pub fn columns(&self) -> Vec<(String, String)> {
        let team = self.real_name.iter().map(|name| ("real_name".into(), name.clone()));
        team.chain(self.identifiers.iter().cloned()).collect()
    }

    /// The students who get the team's grade. There is at least one.
    pub fn students(&self) -> Vec<Student> {
        members(self.team(), &self.identifiers, &self.members)
    }

    /// Identifies the submitted files. It changes with a new hand-in, but not with a new build.
    pub fn work(&self) -> &str {
        self.contents_hash.as_ref().unwrap_or(&self.origin.fingerprint)
    }

    /// Whether the team's repository gave no commit to build.
    pub fn is_unfetched(&self) -> bool {
        self.origin.fingerprint.is_empty()
    }

    /// Whether the entrant cannot play until the staff mend something, such as a missing compiler.
    pub fn waits_for_staff(&self) -> bool {
        self.is_ungradable && self.retry_build
    }

    pub fn wait_for_staff(&mut self, problem: String) {
        self.contestant.launch = Launch::Broken(problem);
        self.is_ungradable = true;
        self.retry_build = true;
    }

    /// The command that starts the entrant. `None` unless the entrant is a program.
    pub fn command(&self) -> Option<String> {
        let Launch::Program(program) = &self.contestant.launch else { return None };
        Some(program.words.join(" "))
    }

    /// The folder of the built copy, relative to the results folder.
    pub fn build_dir(&self) -> PathBuf {
        build_dir(self.name(), self.revision)
    }

    /// The build's log, relative to the results folder. An entrant that needs no build has no such
    /// file.
    pub fn build_log(&self) -> PathBuf {
        self.build_dir().with_extension("log")
    }

    /// Why the entrant cannot play, or `None` if it can.
    pub fn problem(&self) -> Option<&str> {
        match &self.contestant.launch {
            Launch::Broken(problem) => Some(problem),
            _ => None,
        }
    }
}

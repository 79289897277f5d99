//! Plain data that describes a sandbox, and a program to run in it.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::view::View;
use crate::model::spec::Access;
use crate::model::units::Bytes;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SandboxSpec {
    /// The working directory. Like every path here, it is absolute and free of links.
    pub folder: PathBuf,
    pub access: Access,
    /// What the program is given. Without isolation it has all that we have instead.
    pub view: View,
    /// Whether the keeper notes every path that the program looks for, which slows each such call.
    pub notes_lookups: bool,
    /// Empty for any core.
    pub cores: Vec<usize>,
    pub mechanisms: Mechanisms,
    pub disk: Option<Bytes>,
    pub processes: u32,
    pub channel: Channel,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Invocation {
    pub words: Vec<String>,
    pub environment: Vec<(String, String)>,
    /// The most that each of its processes may reserve.
    pub address_space: Option<Bytes>,
    /// The only variables of ours that a program without isolation gets. `None` gives it them all.
    pub inherits_only: Option<Vec<String>>,
}

/// The kernel features that isolate a program.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mechanisms {
    pub namespaces: bool,
    /// Used only where there are no namespaces.
    pub landlock: bool,
    /// Whether it runs as a user of its own. Root does that where it has neither of those two.
    pub other_user: bool,
    pub seccomp: bool,
    /// Whether seccomp can leave a call for the keeper to answer.
    pub supervisor: bool,
}

impl Mechanisms {
    pub const NONE: Mechanisms = Mechanisms {
        namespaces: false,
        landlock: false,
        other_user: false,
        seccomp: false,
        supervisor: false,
    };

    pub fn any(self) -> bool {
        self != Mechanisms::NONE
    }

    /// Whether a program is kept from the course's files.
    pub fn guard_files(self) -> bool {
        self.namespaces || self.landlock || self.other_user
    }
}

/// How a program and its referee talk. Unless it is by pipes, stdout goes to the log.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Channel {
    Pipes,
    /// Files in a working folder that is the program's alone.
    Folder,
    /// Pipes, for a program that also needs such a folder.
    PipesInFolder,
    /// This TCP port of 127.0.0.1, in a network that holds nothing else.
    Port(u16),
    /// The host's own port, in place of `Port` where there is no private network.
    SharedPort,
}

impl Channel {
    pub fn has_pipes(self) -> bool {
        matches!(self, Channel::Pipes | Channel::PipesInFolder)
    }

    pub fn has_own_folder(self) -> bool {
        matches!(self, Channel::Folder | Channel::PipesInFolder)
    }
}

//! Plain data that describes a sandbox, and a program to run in it.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::os::fd::BorrowedFd;
use std::path::PathBuf;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::view::View;
use crate::model::{Access, Bytes};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SandboxSpec {
    /// The working directory. Like every path here, it is absolute and free of links.
    pub folder: PathBuf,
    pub access: Access,
    /// What the program may see. Without isolation it sees all that we do instead.
    pub view: Arc<View>,
    /// Whether the keeper notes every path that the program looks for, which slows each such call.
    pub notes_lookups: bool,
    /// The cores that the program may use. An empty list allows any core.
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
    /// The most address space that each of the program's processes may reserve.
    pub address_space: Option<Bytes>,
    /// The variables that a program without isolation inherits from us. `None` means all of them.
    pub inherits_only: Option<Vec<String>>,
}

/// An [`Invocation`] as the keeper is about to start it, in a process group of its own.
pub struct SpawnSpec<'a> {
    /// The executable, which is looked for on `PATH` unless it has a slash.
    pub file: &'a str,
    /// The first argument is the name that the program sees as its own.
    pub arguments: Vec<&'a str>,
    /// The whole environment. Nothing else is inherited.
    pub environment: BTreeMap<OsString, OsString>,
    /// The program's stdin, stdout and stderr.
    pub streams: [BorrowedFd<'a>; 3],
    /// As with `ulimit -v`, allocations past this many bytes fail.
    pub address_space: Option<u64>,
}

/// The kernel features that isolate a program.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mechanisms {
    pub namespaces: bool,
    /// Landlock is used only where there are no namespaces.
    pub landlock: bool,
    /// Whether the program runs as a user of its own, which is root's fallback after Landlock.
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

/// How a program and the referee talk. On a channel without pipes, stdout goes to the log.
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

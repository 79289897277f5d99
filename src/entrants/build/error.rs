//! What can go wrong in a build, and whose fault it is. `report/builds.rs` words it.

use std::path::PathBuf;
use std::{fmt, io};

use crate::entrants::deadline::Deadline;
use crate::entrants::files::archive::BadArchive;
use crate::process::{BatchEnd, tools};
use crate::support::error::BadInput;

pub enum BuildError {
    /// The team forfeits its games.
    Team(Problem),
    /// The run stops, and nothing is stored against the team. `?` puts any unexplained error here.
    Host(anyhow::Error),
}

/// The host's error for a server that does not answer.
#[derive(Debug)]
pub struct Unreachable(String);

impl fmt::Display for Unreachable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Unreachable {}

/// Why a team has no bot.
pub enum Problem {
    TooLarge,
    Unreadable(io::Error),
    /// In the archive of this name.
    Archive(String, BadArchive),
    CannotClone(FailedCommand),
    NoSuchCommit(String),
    NoCommitBefore(Deadline),
    NoCommits,
    /// Its repository has these branches.
    NoDefaultBranch(Vec<String>),
    CannotCheckOut(FailedCommand),
    /// Its `testgame.toml` or one of its commands cannot be followed.
    Instructions(BadInput),
    BuildFailed(FailedCommand),
    JavaFailed(FailedCommand),
    NothingToBuild,
    NothingBuilt,
    /// The game gives its bots one of these names.
    NoBotNamed(Vec<String>),
    SeveralBots(Vec<PathBuf>),
    /// It holds a Java entry for this game.
    OtherGame(String),
    /// The games start from openings, which its bot has to accept in this way.
    NoOpenings(&'static str),
}

/// Something odd or guessed about a build that still gave a bot.
pub enum Warning {
    PartlyBuilt(FailedCommand),
    SeveralJavaEntries {
        chosen: String,
        others: Vec<String>,
    },
    /// The first of these folders plays.
    SeveralProjects(Vec<PathBuf>),
    /// These files of a clone differ from its last commit.
    Uncommitted(Vec<PathBuf>),
    HandedInClassesPlay(FailedCommand),
    LinkNotFollowed(PathBuf),
    /// The class's command took the place of this key of its `testgame.toml`.
    OwnCommandSetAside(&'static str),
    BranchChosen(String),
    LateCommits(usize),
    /// A late merge joined these commits, and does not say which had been pushed.
    NewerSideChosen {
        chosen: String,
        other: String,
    },
    SubmoduleMissing(PathBuf, FailedCommand),
    SubmoduleOfAnother(PathBuf),
    LargeFilesMissing(Vec<PathBuf>),
}

pub struct FailedCommand {
    pub program: String,
    pub end: BatchEnd,
    /// The line of its output that is most likely to say why.
    pub clue: Option<String>,
    pub output: String,
}

/// Why one command of a build gave no output.
pub enum CommandError {
    Failed(FailedCommand),
    Host(anyhow::Error),
}

impl Problem {
    /// Whether installing something on the host could mend it.
    pub fn may_need_installing(&self) -> bool {
        let Problem::BuildFailed(command) = self else { return false };
        matches!(command.end, BatchEnd::Unlaunchable(_))
            || tools::missed_in(&command.output).next().is_some()
            || command.output.contains("cannot find -l")
    }
}

impl Warning {
    pub fn is_failed_fetch(&self) -> bool {
        matches!(self, Warning::SubmoduleMissing(..) | Warning::LargeFilesMissing(_))
    }
}

impl CommandError {
    /// Says which problem of the team's a failure of this command is.
    pub fn blame(self, problem: fn(FailedCommand) -> Problem) -> BuildError {
        match self {
            CommandError::Failed(command) => BuildError::Team(problem(command)),
            CommandError::Host(cause) => BuildError::Host(cause),
        }
    }

    /// Makes a failure the host's if the network was its cause, and `is_ours` holds of the output.
    pub fn blame_network(self, is_ours: impl Fn(&str) -> bool) -> CommandError {
        const SIGNS: [&str; 6] = [
            "resolve host",
            "Failed to connect",
            "Connection refused",
            "Connection timed out",
            "Network is unreachable",
            "returned error: 5",
        ];
        match self {
            CommandError::Failed(command)
                if is_ours(&command.output)
                    && SIGNS.iter().any(|sign| command.output.contains(sign)) =>
            {
                let cause = format!("{command}; check the network, and the server's address");
                CommandError::Host(Unreachable(cause).into())
            }
            other => other,
        }
    }

    /// For a command whose failure need not end the build. The host's failure always does.
    pub fn unless_host(self) -> anyhow::Result<FailedCommand> {
        match self {
            CommandError::Failed(command) => Ok(command),
            CommandError::Host(cause) => Err(cause),
        }
    }
}

impl From<Problem> for BuildError {
    fn from(problem: Problem) -> BuildError {
        BuildError::Team(problem)
    }
}

impl From<anyhow::Error> for BuildError {
    fn from(cause: anyhow::Error) -> BuildError {
        BuildError::Host(cause)
    }
}

impl From<io::Error> for BuildError {
    fn from(cause: io::Error) -> BuildError {
        BuildError::Host(cause.into())
    }
}

impl From<anyhow::Error> for CommandError {
    fn from(cause: anyhow::Error) -> CommandError {
        CommandError::Host(cause)
    }
}

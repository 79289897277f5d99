//! Keeps a team's failure apart from the host's, since only the first may cost the team its games.
//!
//! Neither type implements `Error`, so that `?` cannot turn a team's failure into an `anyhow` one.

use std::io;

use super::failed_command::FailedCommand;
use super::problem::Problem;

pub enum BuildError {
    /// The team forfeits its games.
    Team(Problem),
    /// The team waits, and nothing is held against it. `?` puts any unexplained error here.
    Host(anyhow::Error),
}

/// Why one command of a build did not succeed.
pub enum CommandError {
    Failed(FailedCommand),
    Host(anyhow::Error),
}

impl CommandError {
    /// Turns a failed command into the team's `problem`. A failure of the host stays the host's.
    pub fn blame(self, problem: fn(FailedCommand) -> Problem) -> BuildError {
        match self {
            CommandError::Failed(command) => BuildError::Team(problem(command)),
            CommandError::Host(cause) => BuildError::Host(cause),
        }
    }

    /// Blames the host if the output shows a network failure. Use this only for a command of ours
    /// that asks a server which the staff have chosen, so that no team can fake the output.
    pub fn blame_network(self) -> CommandError {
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
                if SIGNS.iter().any(|sign| command.output.contains(sign)) =>
            {
                CommandError::Host(anyhow::anyhow!(
                    "{command}; check the network, and the server's address"
                ))
            }
            other => other,
        }
    }

    /// Returns the failed command, so that the build can go on. A failure of the host is an error.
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

//! The reasons why a team has no bot. Each message follows the team's name, so "it" is the team.

use std::io;
use std::path::PathBuf;

use super::failed_command::{FailedCommand, Missing};
use crate::entrants::deadline::Deadline;
use crate::entrants::files::archive::{BadArchive, SUBMISSION_LIMITS};
use crate::entrants::submission::TEAM_FILE;
use crate::process::complains_of_a_file;
use crate::support::{Refusal, list, printable, quote, quote_path};

#[derive(Debug, thiserror::Error)]
pub enum Problem {
    #[error("it is over the limit of {} or {} files; hand in only what the bot needs", SUBMISSION_LIMITS.bytes, SUBMISSION_LIMITS.files)]
    TooLarge,
    #[error("its files cannot be read ({0}); check their permissions")]
    Unreadable(io::Error),
    #[error("{}: {cause}", printable(.name))]
    Archive { name: String, cause: BadArchive },
    #[error(transparent)]
    Missing(Missing),
    #[error("the machine failed while it was being prepared: {}", printable(.0))]
    Host(String),
    #[error("{0}; check the URL, and that git can read it without a password")]
    CannotClone(FailedCommand),
    #[error("its .git holds no history of its own, or leads outside its folder; clone it afresh")]
    NoHistory,
    #[error(
        "its clone is shallow, and lacks the commit that should play; run git fetch --unshallow in it"
    )]
    ShallowHistory,
    #[error("its repository has no commit {}; check it, and that it was pushed", quote(.0))]
    NoSuchCommit(String),
    #[error("its repository has no commit from before the deadline {}", .deadline.0)]
    NoCommitBefore { deadline: Deadline },
    #[error("its repository has no commits; push the bot")]
    NoCommits,
    #[error("its repository has no default branch, and any of {} could be meant; give one as its commit", list(.0.iter().map(quote)))]
    NoDefaultBranch(Vec<String>),
    #[error("{0}")]
    CannotCheckOut(FailedCommand),
    /// The team's `testgame.toml`, or one of its commands, cannot be followed.
    #[error(transparent)]
    Instructions(Refusal),
    #[error("the build failed: {}", .0.with_advice(&.0.usual_fix()))]
    BuildFailed(FailedCommand),
    #[error("the build failed: {}", .0.with_advice("mend that"))]
    JavaFailed(FailedCommand),
    #[error("it cannot be imported: {}", .0.as_import())]
    ImportFailed(FailedCommand),
    #[error(
        "it has no Makefile, Cargo.toml, executable or script; add one, or give build and run commands in {TEAM_FILE}"
    )]
    NothingToBuild,
    #[error(
        "the build made no executable; build the bot in the first target, or give a run command in {TEAM_FILE}"
    )]
    NothingBuilt,
    #[error("it has no file called {}; hand that in, or put run = \"COMMAND\" in {TEAM_FILE}", .0.iter().map(quote_path).collect::<Vec<_>>().join(" or "))]
    NoBotNamed(Vec<PathBuf>),
    #[error(
        "it has no Java class that is called {0}, or that implements or extends it; hand that in, or put run = \"java:CLASS\" in {TEAM_FILE}"
    )]
    NoJavaBot(String),
    #[error("both it and the game's shared/ have {}; the staff have to remove theirs if it is a template, or rename it if it is their loader", quote_path(.0))]
    EntryIsShared(PathBuf),
    #[error("any of {} could be the bot; set PLAYERNAME in the Makefile, or give a run command in {TEAM_FILE}", list(.0.iter().map(|file| quote(file.as_os_str().as_encoded_bytes()))))]
    SeveralBots(Vec<PathBuf>),
    #[error("it holds a Java entry for {0}; add --game {0}")]
    OtherGame(String),
    /// Holds the advice on how a bot says that it accepts openings.
    #[error("these games start from openings, which it does not accept; {0}")]
    NoOpenings(&'static str),
}

impl Problem {
    /// Whether the staff have to act before anyone can say that the team is at fault.
    pub fn is_for_the_staff(&self) -> bool {
        match self {
            Problem::BuildFailed(command)
            | Problem::JavaFailed(command)
            | Problem::ImportFailed(command) => command.missing.is_some(),
            Problem::CannotClone(_) | Problem::NoHistory | Problem::ShallowHistory => true,
            Problem::Missing(_) | Problem::Host(_) | Problem::EntryIsShared(_) => true,
            _ => false,
        }
    }

    /// Whether installing something on the host might mend the build, which complained of a file.
    pub fn may_need_installing(&self) -> bool {
        let Problem::BuildFailed(command) = self else { return false };
        complains_of_a_file(&command.output)
    }
}

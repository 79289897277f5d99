//! What can go wrong in a build, and whose fault it is.

use std::fmt;
use std::io;
use std::path::{Path, PathBuf};

use crate::entrants::deadline::Deadline;
use crate::entrants::files::archive::{BadArchive, SUBMISSION_LIMITS};
use crate::entrants::submission::TEAM_FILE;
use crate::process::{BatchEnd, Defect, Excess, Lack, Unlaunchable, complains_of_a_file};
use crate::support::refusal::Refusal;
use crate::support::text::{count, list, printable, quote, quote_path};

pub enum BuildError {
    /// The team forfeits its games.
    Team(Problem),
    /// Nothing is held against the team, which waits. `?` puts any unexplained error here.
    Host(anyhow::Error),
}

/// Something that a submission needs, and that only the staff can give it.
#[derive(Clone)]
pub enum Missing {
    FromHost(Lack),
    /// The host has it at this path, which the sandbox does not show.
    FromView(PathBuf),
}

/// Why a team has no bot.
pub enum Problem {
    TooLarge,
    Unreadable(io::Error),
    /// In the archive of this name.
    Archive(String, BadArchive),
    Missing(Missing),
    /// The host failed while it was being built or started, for this reason.
    Host(String),
    CannotClone(FailedCommand),
    /// Its `.git` holds no history, or leads to one outside its folder.
    NoHistory,
    /// Its clone lacks the older commits, among which the one that should play may be.
    ShallowHistory,
    NoSuchCommit(String),
    NoCommitBefore(Deadline),
    NoCommits,
    /// Its repository has these branches.
    NoDefaultBranch(Vec<String>),
    CannotCheckOut(FailedCommand),
    /// Its `testgame.toml` or one of its commands cannot be followed.
    Instructions(Refusal),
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
    /// The submodule comes from this path on the staff's disk.
    SubmoduleNotShared(PathBuf, String),
    CratesMissing(FailedCommand),
    /// These crates come from a repository, or from a registry that is not the public one.
    CratesFromElsewhere(Vec<String>),
    /// Its bot looks for this path, which the sandbox does not show.
    LooksOutside(PathBuf),
    LargeFilesMissing(Vec<PathBuf>),
}

pub struct FailedCommand {
    pub program: String,
    pub end: BatchEnd,
    /// The line of its output that is most likely to say why.
    pub clue: Option<String>,
    pub output: String,
    /// What it was seen to look for, and could not have.
    pub missing: Option<Box<Missing>>,
}

/// Why one command of a build gave no output.
pub enum CommandError {
    Failed(FailedCommand),
    Host(anyhow::Error),
}

impl Problem {
    /// Whether the staff have to act before anyone can say that the team is at fault.
    pub fn is_for_the_staff(&self) -> bool {
        match self {
            Problem::BuildFailed(command) | Problem::JavaFailed(command) => {
                command.missing.is_some()
            }
            Problem::CannotClone(_) | Problem::NoHistory | Problem::ShallowHistory => true,
            Problem::Missing(_) | Problem::Host(_) => true,
            _ => false,
        }
    }

    /// Whether installing something on the host could mend it, although nothing shows that.
    pub fn may_need_installing(&self) -> bool {
        let Problem::BuildFailed(command) = self else { return false };
        complains_of_a_file(&command.output)
    }
}

impl Warning {
    /// Whether the team could have meant other work to play than the one that was chosen.
    pub fn is_a_guess(&self) -> bool {
        use Warning::*;
        matches!(
            self,
            SeveralJavaEntries { .. }
                | SeveralProjects(_)
                | BranchChosen(_)
                | NewerSideChosen { .. }
        )
    }

    /// Whether a part of the submission is left out that another try, or the staff, could bring.
    pub fn is_failed_fetch(&self) -> bool {
        use Warning::*;
        matches!(
            self,
            SubmoduleMissing(..)
                | SubmoduleNotShared(..)
                | LargeFilesMissing(_)
                | CratesMissing(_)
                | CratesFromElsewhere(_)
        )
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

    /// Makes a failure the host's if the network was its cause. It is only for a command of ours that
    /// asks a server which the staff have chosen, so that no team has a say in the output.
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

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&match self {
            Problem::TooLarge => format!(
                "it is over the limit of {} or {} files; hand in only what the bot needs",
                SUBMISSION_LIMITS.bytes, SUBMISSION_LIMITS.files
            ),
            Problem::Unreadable(cause) => {
                format!("its files cannot be read ({cause}); check their permissions")
            }
            Problem::Archive(name, cause) => format!("{}: {cause}", printable(name)),
            Problem::Missing(missing) => missing.to_string(),
            Problem::Host(cause) => format!("the machine failed while it was being prepared: {}", printable(cause)),
            Problem::NoHistory => {
                "its .git holds no history of its own, or leads outside its folder; clone it afresh".into()
            }
            Problem::ShallowHistory => {
                "its clone is shallow, and lacks the commit that should play; run git fetch --unshallow in it".into()
            }
            Problem::CannotClone(git) => {
                format!("{git}; check the URL, and that git can read it without a password")
            }
            Problem::NoSuchCommit(commit) => {
                format!("its repository has no commit {}; check it, and that it was pushed", quote(commit))
            }
            Problem::NoCommitBefore(deadline) => {
                format!("its repository has no commit from before the deadline {}", deadline.0)
            }
            Problem::NoCommits => "its repository has no commits; push the bot".into(),
            Problem::NoDefaultBranch(branches) => format!(
                "its repository has no default branch, and any of {} could be meant; give one as its commit",
                list(branches.iter().map(quote))
            ),
            Problem::CannotCheckOut(git) => git.to_string(),
            Problem::Instructions(mistake) => mistake.to_string(),
            Problem::BuildFailed(command @ FailedCommand { missing: Some(missing), .. })
            | Problem::JavaFailed(command @ FailedCommand { missing: Some(missing), .. }) => {
                format!("the build failed: {command}; {missing}")
            }
            Problem::BuildFailed(command) => format!("the build failed: {command}; {}", fix_for(command)),
            Problem::JavaFailed(javac) => format!("the build failed: {javac}; mend that"),
            Problem::NothingToBuild => format!(
                "it has no Makefile, Cargo.toml, executable or script; add one, or give build and run commands in {TEAM_FILE}"
            ),
            Problem::NothingBuilt => format!(
                "the build made no executable; build the bot in the first target, or give a run command in {TEAM_FILE}"
            ),
            Problem::NoBotNamed(names) => format!(
                "it has no file called {}; hand that in, or put run = \"COMMAND\" in {TEAM_FILE}",
                names.iter().map(quote).collect::<Vec<_>>().join(" or ")
            ),
            Problem::SeveralBots(files) => format!(
                "any of {} could be the bot; set PLAYERNAME in the Makefile, or give a run command in {TEAM_FILE}",
                list(files.iter().map(|file| path(file)))
            ),
            Problem::NoOpenings(how_to_opt_in) => {
                format!("these games start from openings, which it does not accept; {how_to_opt_in}")
            }
            Problem::OtherGame(game) => format!("it holds a Java entry for {game}; add --game {game}"),
        })
    }
}

impl fmt::Display for Missing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Missing::FromHost(lack) => write!(
                f,
                "it needs {lack}, which this machine lacks; check the name, or the staff can install it and run the same command again"
            ),
            Missing::FromView(path) => write!(
                f,
                "it needs {}, which the sandbox does not show; hand that in, or the staff can give it with --share",
                quote_path(path)
            ),
        }
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Warning::PartlyBuilt(command) => write!(f, "the bot was built, but {command}"),
            Warning::SeveralJavaEntries { chosen, others } => write!(
                f,
                "the Java class {chosen} plays, because it is longer than {}; to choose, put run = \"java:CLASS\" in {TEAM_FILE}",
                list(others)
            ),
            Warning::SeveralProjects(folders) => write!(
                f,
                "each of {} could be the bot, and the first was taken; hand in only one, or give build and run commands in a {TEAM_FILE} above them",
                list(folders.iter().map(|folder| path(folder)))
            ),
            Warning::Uncommitted(files) => write!(
                f,
                "only commits count, so the changes to {} were left out; commit them",
                list(files.iter().map(|file| path(file)))
            ),
            Warning::LinkNotFollowed(link) => {
                write!(f, "the link {} is not followed; hand in the file itself", path(link))
            }
            Warning::OwnCommandSetAside(key) => {
                write!(f, "the class's --{key} is used, and not the one in its {TEAM_FILE}")
            }
            Warning::BranchChosen(branch) => {
                write!(f, "its repository has no default branch, so {} plays", quote(branch))
            }
            Warning::LateCommits(commits) => {
                write!(f, "the deadline leaves out {}", count(*commits, "commit"))
            }
            Warning::NewerSideChosen { chosen, other } => write!(
                f,
                "a merge after the deadline joined {chosen:.10} and {other:.10}, and the newer, {chosen:.10}, plays; to choose, give its commit"
            ),
            Warning::SubmoduleMissing(folder, git) => {
                write!(
                    f,
                    "its submodule {} could not be fetched without a password: {git}",
                    path(folder)
                )
            }
            Warning::SubmoduleOfAnother(folder) => write!(
                f,
                "its submodule {} lies among the other entrants' files, and is not fetched",
                path(folder)
            ),
            Warning::SubmoduleNotShared(folder, source) => write!(
                f,
                "its submodule {} comes from {}, which submissions may not read; the staff can give it with --share",
                path(folder),
                quote_path(source)
            ),
            Warning::CratesMissing(cargo) => write!(f, "its crates could not be fetched: {cargo}"),
            Warning::CratesFromElsewhere(names) => write!(
                f,
                "only the public registry's crates are fetched, and not {}; hand in a copy, as cargo vendor makes",
                list(names.iter().map(quote))
            ),
            Warning::LooksOutside(file) => write!(
                f,
                "its bot looks for {}, which the sandbox does not show; hand that in, or the staff can give it with --share",
                quote_path(file)
            ),
            Warning::LargeFilesMissing(files) => write!(
                f,
                "Git LFS left only a pointer for {}; run git lfs pull, or hand in the file itself",
                list(files.iter().map(|file| path(file)))
            ),
            Warning::HandedInClassesPlay(javac) => {
                write!(f, "the classes that were handed in play, because {javac}")
            }
        }
    }
}

impl fmt::Display for FailedCommand {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.program, self.end)?;
        self.clue.iter().try_for_each(|clue| write!(f, ": {clue}"))
    }
}

fn path(file: &Path) -> String {
    quote(file.as_os_str().as_encoded_bytes())
}

const MISSING_FILE: &str =
    "hand in the missing file or, if it is a compiler or a library, ask for it to be installed";

/// What compilers and `make` print, and the usual fix.
const FIXES: [(&[&str], &str); 5] = [
    (
        &["was not declared", "is not a member of", "does not name a", "incomplete type"],
        "a missing #include is the usual cause, as newer compilers include less by themselves",
    ),
    (
        &["No rule to make target", "can't create", "cannot open output"],
        "a file or folder that it needs was not handed in (git leaves out empty folders)",
    ),
    (
        &["cannot find -l"],
        "the library is not on this machine, so do without it or ask for it to be installed",
    ),
    (&["No such file", "not found"], MISSING_FILE),
    (&["undefined reference"], "define it, or add its source file to the Makefile"),
];

fn fix_for(command: &FailedCommand) -> String {
    let clue = command.clue.as_deref().unwrap_or_default();
    let known = FIXES.iter().find(|(signs, _)| signs.iter().any(|sign| clue.contains(sign)));
    match (known, &command.end) {
        (Some((_, fix)), _) => (*fix).into(),
        (_, BatchEnd::Unlaunchable(Unlaunchable { defect: Defect::NotFound, .. })) => {
            MISSING_FILE.into()
        }
        (_, BatchEnd::OutOfTime(_) | BatchEnd::Stopped(Excess::Memory(_))) => {
            "the build has to stay within its limits, which --build-limit and docs/limits.md give"
                .into()
        }
        _ => format!("mend that, or give a \"build\" command in {TEAM_FILE}"),
    }
}

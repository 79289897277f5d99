//! What was odd, guessed or left out in a build. Each message follows the team's name.

use std::path::{Path, PathBuf};

use super::failed_command::FailedCommand;
use crate::entrants::submission::TEAM_FILE;
use crate::support::{count, list, quote, quote_path};

#[derive(Debug, thiserror::Error)]
pub enum Warning {
    #[error("its program is older than {}; run make, or your latest changes will not play", path(.0))]
    OlderThanSource(PathBuf),
    #[error("the bot was built, but {0}")]
    PartlyBuilt(FailedCommand),
    #[error("the Java class {chosen} was taken for the bot, and not {}; to choose, put run = \"java:CLASS\" in {TEAM_FILE}", list(.others))]
    SeveralJavaBots { chosen: String, others: Vec<String> },
    #[error("each of {} could be the bot, and the first was taken; hand in only one, or give build and run commands in a {TEAM_FILE} above them", paths(.0))]
    SeveralProjects(Vec<PathBuf>),
    /// `was` is the folder's own name, and `is_all` says that it held the whole submission.
    #[error("it has no folder {}, so {} imported as that package", path(.package), .was.as_ref().map_or("its files are".into(), |name| format!("{} is", quote(name))))]
    PutInPackage { package: PathBuf, was: Option<String>, is_all: bool },
    #[error("its own requirements.txt is not installed, so it has {} only if the course does", list(.0.iter().map(quote)))]
    OwnRequirements(Vec<String>),
    #[error("only commits count, so the changes to {} were left out; commit them", paths(.0))]
    Uncommitted(Vec<PathBuf>),
    #[error("the classes that were handed in play, because {0}")]
    HandedInClassesPlay(FailedCommand),
    #[error("the link {} is not followed; hand in the file itself", path(.0))]
    LinkNotFollowed(PathBuf),
    #[error("the class's --{0} is used, and not the one in its {TEAM_FILE}")]
    OwnCommandSetAside(&'static str),
    #[error("its repository has no default branch, so {} plays", quote(.0))]
    BranchChosen(String),
    #[error("the deadline leaves out {}", count(*.0, "commit"))]
    LateCommits(usize),
    /// The merge's message does not say which of its sides had been pushed.
    #[error(
        "a merge after the deadline joined {chosen:.10} and {other:.10}, and the newer, {chosen:.10}, plays; to choose, give its commit"
    )]
    NewerSideChosen { chosen: String, other: String },
    #[error("its submodule {} could not be fetched without a password: {}", path(.0), .1)]
    SubmoduleMissing(PathBuf, FailedCommand),
    #[error("its submodule {} lies among the other entrants' files, and is not fetched", path(.0))]
    SubmoduleOfAnother(PathBuf),
    #[error("its submodule {} comes from {}, which submissions may not read; the staff can give it with --share", path(.0), quote_path(.1))]
    SubmoduleNotShared(PathBuf, String),
    #[error("its crates could not be fetched: {0}")]
    CratesMissing(FailedCommand),
    #[error("only the public registry's crates are fetched, and not {}; hand in a copy, as cargo vendor makes", list(.0.iter().map(quote)))]
    CratesFromElsewhere(Vec<String>),
    #[error("its bot looks for {}, which the sandbox does not show; hand that in, or the staff can give it with --share", quote_path(.0))]
    LooksOutside(PathBuf),
    #[error("Git LFS left only a pointer for {}; run git lfs pull, or hand in the file itself", paths(.0))]
    LargeFilesMissing(Vec<PathBuf>),
}

impl Warning {
    /// The warning that the first of several `found` paths was taken. They are shown from `folder`.
    pub fn several_projects(found: &[PathBuf], folder: &Path) -> Warning {
        let inner = found.iter().flat_map(|path| path.strip_prefix(folder));
        Warning::SeveralProjects(inner.map(Path::to_owned).collect())
    }

    /// Whether the team could have meant other work to play than the one that was chosen.
    pub fn is_a_guess(&self) -> bool {
        use Warning::*;
        matches!(
            self,
            SeveralJavaBots { .. }
                | SeveralProjects(_)
                | PutInPackage { is_all: false, .. }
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

fn path(file: &Path) -> String {
    quote(file.as_os_str().as_encoded_bytes())
}

fn paths(files: &[PathBuf]) -> String {
    list(files.iter().map(|file| path(file)))
}

//! Fills a build's empty folder from a git repository, as it stood when it was handed in.
//!
//! Git runs outside the sandbox, so nothing that a team wrote may steer it. `command.rs` and
//! `history.rs` see to that. Start with `check_out`.

mod command;
mod commit;
mod history;
mod large_files;
mod submodules;

use std::path::{Path, PathBuf};

use tempfile::TempDir;

use self::command::{CLONE, answer, as_nobody, as_staff, git};
use super::build_dir::{BuildContext, BuildDir};
use super::error::{BuildError, CommandError};
use super::problem::Problem;
use super::warning::Warning;
use crate::entrants::files::digest::{file_digest, is_too_large};
use crate::entrants::files::project::is_plain_file;
use crate::entrants::submission::Repository;
use crate::model::HandIn;
use crate::support::files::{self, file_name, stable_hash};
use crate::support::without_credentials;

pub use large_files::warn_of_pointers;

/// What git is given in order to read a repository.
enum Remote<'a> {
    /// A URL, as the staff gave it.
    Server(&'a str),
    Bundle(&'a str),
    /// Our copy of a history that lies on this disk. See [`history`].
    Copy(TempDir),
}

impl Remote<'_> {
    /// `None` if the repository lies on this disk and has no history of its own.
    fn of(repository: &Repository) -> anyhow::Result<Option<Remote<'_>>> {
        let path = Path::new(&repository.url);
        Ok(if !path.is_absolute() || !path.exists() {
            Some(Remote::Server(&repository.url))
        } else if path.is_dir() {
            history::copy(path, path)?.map(Remote::Copy)
        } else {
            history::is_bundle(path).then_some(Remote::Bundle(&repository.url))
        })
    }

    /// Runs git with the address between two lists of arguments.
    fn ask(
        &self,
        dir: &mut BuildDir,
        before: &[&str],
        after: &[&str],
    ) -> Result<String, CommandError> {
        let mut on_disk = |path: &str| as_nobody(dir, &[before, &[path], after].concat(), "file");
        match self {
            Remote::Bundle(path) => on_disk(path),
            Remote::Copy(copy) => on_disk(&copy.path().to_string_lossy()),
            Remote::Server(url) => as_staff(dir, &[before, &[url], after].concat())
                .map_err(CommandError::blame_network),
        }
    }
}

/// A hash of where a repository's branches and tags stand, without a clone. `None` if that cannot be
/// found out, for a reason that its build will give.
pub fn branches(context: BuildContext, repository: &Repository) -> Option<String> {
    let scratch = crate::process::scratch_folder().ok()?;
    let mut dir = BuildDir::new(context, scratch.path().into());
    let listed = Remote::of(repository).ok()??.ask(&mut dir, &["ls-remote", "--"], &[]).ok()?;
    Some(format!("{:016x}", stable_hash(&[&listed])))
}

/// Fills the folder with the files of the commit that plays, and removes the history.
pub fn check_out(dir: &mut BuildDir, repository: &Repository) -> Result<HandIn, BuildError> {
    let remote = Remote::of(repository)?.ok_or(Problem::NoHistory)?;
    remote.ask(dir, &CLONE, &["."]).map_err(|failure| failure.blame(Problem::CannotClone))?;
    let hand_in = fill(dir, repository);
    remove_history(&dir.folder)?;
    match hand_in {
        Ok(_) if is_too_large(&dir.folder) => Err(Problem::TooLarge.into()),
        hand_in => hand_in,
    }
}

fn fill(dir: &mut BuildDir, repository: &Repository) -> Result<HandIn, BuildError> {
    // Take any password out of the clone's settings, which a killed run would leave behind.
    let public = without_credentials(&repository.url);
    if public != repository.url {
        answer(dir, &["config", "remote.origin.url", &public])?;
    }
    let hand_in = match commit::choose(dir, repository) {
        Err(BuildError::Team(Problem::NoCommitBefore { .. } | Problem::NoSuchCommit(_)))
            if dir.folder.join(".git/shallow").exists() =>
        {
            return Err(Problem::ShallowHistory.into());
        }
        chosen => chosen?,
    };
    git(dir, &["checkout", "--quiet", "--detach", &hand_in.commit])
        .map_err(|failure| failure.blame(Problem::CannotCheckOut))?;
    warn_of_uncommitted(dir, repository);
    large_files::fetch(dir, &repository.url)?;
    submodules::fetch(dir, &repository.url)?;
    Ok(hand_in)
}

/// Warns if the team's clone has changes that are not committed. The files are compared directly,
/// since `git status` would run whatever programs the clone's settings name.
fn warn_of_uncommitted(dir: &mut BuildDir, repository: &Repository) {
    let clone = Path::new(&repository.url);
    let is_older = dir.warnings.iter().any(|warning| matches!(warning, Warning::LateCommits(_)));
    if is_older || repository.commit.is_some() || !clone.join(".git").exists() {
        return;
    }
    let pointers = large_files::pointers(&dir.folder);
    let differs = |inner: &PathBuf| {
        let (working, committed) = (clone.join(inner), dir.folder.join(inner));
        is_plain_file(&working)
            && pointers.iter().all(|(pointer, _)| pointer != inner)
            && file_digest(&working).ok() != file_digest(&committed).ok()
    };
    let committed = files::walk(&dir.folder, |inner| file_name(inner) != ".git").flatten();
    let committed = committed.filter(|(_, entry)| entry.is_file()).map(|(inner, _)| inner);
    let changed: Vec<_> = committed.filter(differs).collect();
    if !changed.is_empty() {
        dir.warnings.push(Warning::Uncommitted(changed));
    }
}

fn remove_history(folder: &Path) -> std::io::Result<()> {
    let found =
        files::walk(folder, |inner| inner.parent().is_none_or(|above| !above.ends_with(".git")));
    let histories =
        found.flatten().filter(|(inner, entry)| entry.is_dir() && inner.ends_with(".git"));
    for (inner, _) in histories.collect::<Vec<_>>() {
        files::remove_folder(&folder.join(inner))?;
    }
    Ok(())
}

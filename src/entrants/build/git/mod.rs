//! Fills a build's empty folder from a git repository, as it stood when it was handed in.

mod command;
mod commit;
mod large_files;
mod submodules;

use std::fs;
use std::path::{Path, PathBuf};

use self::command::git;
use super::build_dir::{BuildContext, BuildDir};
use super::error::{BuildError, Problem, Warning};
use crate::entrants::files::digest::{file_digest, is_too_large};
use crate::entrants::files::project::is_plain_file;
use crate::entrants::submission::Repository;
use crate::model::class::HandIn;
use crate::support::files::{self, file_name, stable_hash};

pub use large_files::warn_of_pointers;

/// A hash of where a repository's branches and tags stand, without a clone. `None` if it does not answer.
pub fn branches(context: BuildContext, repository: &Repository) -> anyhow::Result<Option<String>> {
    let scratch = crate::process::scratch_folder()?;
    let mut dir = BuildDir::new(context, scratch.path().into());
    match git(&mut dir, &["ls-remote", "--", &repository.url]) {
        Ok(listed) => Ok(Some(format!("{:016x}", stable_hash(&[&listed])))),
        Err(failure) => failure.unless_host().map(|_| None),
    }
}

/// Leaves the files of the commit that plays, and no history.
pub fn check_out(dir: &mut BuildDir, repository: &Repository) -> Result<HandIn, BuildError> {
    git(dir, &["clone", "--quiet", "--no-checkout", "--", &repository.url, "."])
        .map_err(|failure| failure.blame_network(|_| true).blame(Problem::CannotClone))?;
    let hand_in = fill(dir, repository);
    remove_history(&dir.folder)?;
    match hand_in {
        Ok(_) if is_too_large(&dir.folder) => Err(Problem::TooLarge.into()),
        hand_in => hand_in,
    }
}

fn fill(dir: &mut BuildDir, repository: &Repository) -> Result<HandIn, BuildError> {
    let hand_in = commit::choose(dir, repository)?;
    git(dir, &["checkout", "--quiet", "--detach", &hand_in.commit])
        .map_err(|failure| failure.blame(Problem::CannotCheckOut))?;
    warn_of_uncommitted(dir, repository);
    large_files::fetch(dir, Path::new(&repository.url))?;
    submodules::fetch(dir, &repository.url, Path::new("."))?;
    Ok(hand_in)
}

/// Compares the files themselves, since `git status` in a team's clone would run what its
/// configuration names.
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
    files::remove_folder(&folder.join(".git"))?;
    let mut of_submodules = files::walk(folder, |_| true)
        .flatten()
        .filter(|(inner, entry)| entry.is_file() && file_name(inner) == ".git");
    of_submodules.try_for_each(|(inner, _)| fs::remove_file(folder.join(inner)))
}

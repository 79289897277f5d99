//! Fills a build's empty folder with the submission: by copying and unpacking, or from git.

use std::path::Path;
use std::{fs, io};

use anyhow::Context;

use super::build_dir::BuildDir;
use super::error::{BuildError, CommandError, Problem};
use crate::entrants::files::archive::{self, SUBMISSION_LIMITS, UnpackError};
use crate::entrants::files::digest::{is_submitted, is_too_large};
use crate::entrants::files::project;
use crate::entrants::submission::Repository;
use crate::support::files::{self, file_name};

/// Copies each file or folder to its name within the build.
pub fn copy_all<'a>(
    dir: &BuildDir,
    sources: impl IntoIterator<Item = (&'a Path, &'a str)>,
) -> Result<(), BuildError> {
    for (source, name) in sources {
        copy(source, &dir.folder.join(name))?;
    }
    // Beside a bot an archive is its data. With no bot it is the submission.
    if !project::holds_bot(&dir.folder, dir.context.game.info()) {
        let entries = files::visible_entries(&dir.folder)?;
        for packed in entries.iter().filter(|entry| archive::is_archive(entry)) {
            unpack(packed, &dir.folder)?;
        }
    }
    Ok(())
}

fn copy(from: &Path, to: &Path) -> Result<(), BuildError> {
    use io::ErrorKind::{NotFound, PermissionDenied};
    if is_too_large(from) {
        return Err(Problem::TooLarge.into());
    }
    let copied = match from.is_dir() {
        true => files::copy_folder(from, to, |inner| is_submitted(from, inner)),
        false => fs::copy(from, to).map(drop),
    };
    match copied {
        // The same errors can come from the folder that we write to.
        Err(cause) if matches!(cause.kind(), PermissionDenied | NotFound) && !is_readable(from) => {
            Err(Problem::Unreadable(cause).into())
        }
        copied => Ok(copied.with_context(|| format!("cannot copy {}", from.display()))?),
    }
}

fn is_readable(source: &Path) -> bool {
    let opens = |path: &Path| fs::File::open(path).is_ok();
    let mut inside = files::walk(source, |inner| is_submitted(source, inner));
    opens(source)
        && inside.all(|entry| {
            entry.is_ok_and(|(inner, file)| !file.is_file() || opens(&source.join(inner)))
        })
}

fn unpack(packed: &Path, folder: &Path) -> Result<(), BuildError> {
    // Always into a new folder, since a link could lead the archive's members elsewhere.
    let mut into = folder.join(archive::stem(packed));
    if fs::create_dir(&into).is_err() {
        into = tempfile::Builder::new().prefix("unpacked").tempdir_in(folder)?.keep();
    }
    let problem = match archive::unpack(packed, &into, SUBMISSION_LIMITS) {
        Ok(()) if is_too_large(folder) => Problem::TooLarge,
        Ok(()) => return Ok(()),
        Err(UnpackError::Archive(cause)) => Problem::Archive(file_name(packed), cause),
        Err(UnpackError::Host(cause)) => return Err(BuildError::Host(cause)),
    };
    files::remove_folder(&into)?;
    Err(problem.into())
}

/// Clones the repository as it stood at its commit or deadline, and gives that commit.
pub fn check_out(dir: &mut BuildDir, repository: &Repository) -> Result<String, BuildError> {
    git(dir, &["clone", "--quiet", "--no-checkout", "--", &repository.url, "."])
        .map_err(|failure| failure.blame_network(|_| true).blame(Problem::CannotClone))?;
    let commit = match (&repository.commit, &repository.deadline) {
        (Some(name), _) => resolve(dir, name)?
            .or(resolve(dir, &format!("origin/{name}"))?)
            .ok_or_else(|| Problem::NoSuchCommit(name.clone()))?,
        (None, Some(deadline)) => {
            let before = format!("--before={}", deadline.0);
            find_commit(dir, &["rev-list", "-1", "--first-parent", &before, "HEAD"])?
                .ok_or_else(|| Problem::NoCommitBefore(deadline.clone()))?
        }
        (None, None) => resolve(dir, "HEAD")?.ok_or(Problem::NoCommits)?,
    };
    let checked_out = git(dir, &["checkout", "--quiet", "--detach", &commit]);
    files::remove_folder(&dir.folder.join(".git"))?;
    checked_out.map_err(|failure| failure.blame(Problem::CannotCheckOut))?;
    Ok(commit)
}

fn resolve(dir: &mut BuildDir, name: &str) -> anyhow::Result<Option<String>> {
    let commit = format!("{name}^{{commit}}");
    find_commit(dir, &["rev-parse", "--verify", "--quiet", "--end-of-options", &commit])
}

/// The commit that a git command prints, if it prints one.
fn find_commit(dir: &mut BuildDir, arguments: &[&str]) -> anyhow::Result<Option<String>> {
    match git(dir, arguments) {
        Ok(output) => Ok(output.lines().last().map(String::from)),
        Err(failure) => failure.unless_host().map(|_| None),
    }
}

fn git(dir: &mut BuildDir, arguments: &[&str]) -> Result<String, CommandError> {
    dir.run_trusted(&[&["git", "-c", "advice.detachedHead=false"], arguments].concat())
}

//! Fills a build's empty folder with the files that were handed in, unpacked.

use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::Context;

use super::build_dir::BuildDir;
use super::error::BuildError;
use super::problem::Problem;
use super::warning::Warning;
use crate::entrants::files::archive::{self, UnpackError};
use crate::entrants::files::digest::{is_submitted, is_too_large};
use crate::entrants::files::project;
use crate::support::files::{self, file_name};

/// Copies each file or folder to its name within the build.
pub fn copy_all(dir: &mut BuildDir, sources: &[(PathBuf, String)]) -> Result<(), BuildError> {
    for (source, name) in sources {
        copy(source, &dir.folder.join(name))?;
    }
    dir.remove_links_that_lead_out()?;
    // An archive beside a bot is the bot's data. Where there is no bot, it is the submission.
    if !project::holds_bot(&dir.folder, dir.context.game.info()) {
        let entries = files::visible_entries(&dir.folder)?;
        for packed in entries.iter().filter(|entry| archive::is_archive(entry)) {
            if packed.is_symlink() {
                dir.warnings.push(Warning::LinkNotFollowed(file_name(packed).into()));
            } else {
                unpack(packed, &dir.folder)?;
            }
        }
    }
    Ok(())
}

fn copy(from: &Path, to: &Path) -> Result<(), BuildError> {
    use io::ErrorKind::{NotFound, PermissionDenied};
    if is_too_large(from) {
        return Err(Problem::TooLarge.into());
    }
    let copied = if from.is_dir() {
        files::copy_folder(from, to, |inner| is_submitted(from, inner))
    } else {
        fs::copy(from, to).map(drop)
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
    // Unpack into a new folder, since a link in an old one could lead the members elsewhere.
    let mut into = folder.join(archive::stem(packed));
    if fs::create_dir(&into).is_err() {
        into = tempfile::Builder::new().prefix("unpacked").tempdir_in(folder)?.keep();
    }
    let problem = match archive::unpack(packed, &into, false) {
        Ok(_) if is_too_large(folder) => Problem::TooLarge,
        Ok(_) => return Ok(()),
        Err(UnpackError::Archive(cause)) => Problem::Archive { name: file_name(packed), cause },
        Err(UnpackError::Host(cause)) => return Err(BuildError::Host(cause)),
    };
    files::remove_folder(&into)?;
    Err(problem.into())
}

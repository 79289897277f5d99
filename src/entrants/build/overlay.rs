//! The staff's files, which are laid over every submission, or over a copy of one for a test.

use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::{Context, Result};

use crate::entrants::files::digest::is_submitted;
use crate::entrants::files::project;
use crate::support::files;

/// Copies an overlay into a results folder, for later builds, and gives its place there.
pub fn keep_overlay(overlay: &Path, results: &Path) -> Result<PathBuf> {
    let kept = PathBuf::from("entrants/overlay");
    keep(overlay, &results.join(&kept))?;
    Ok(kept)
}

/// Where a results folder keeps the files of an objective's command, given their SHA-256.
pub fn place_of_test_files(digest: &str) -> PathBuf {
    Path::new("tests").join(files::file_name(Path::new(digest)))
}

pub fn keep_test_files(folder: &Path, digest: &str, results: &Path) -> Result<()> {
    keep(folder, &results.join(place_of_test_files(digest)))
}

fn keep(folder: &Path, copy: &Path) -> Result<()> {
    files::remove_folder(copy)
        .and_then(|()| fs::create_dir_all(copy))
        .and_then(|()| copy_over(folder, copy))
        .with_context(|| format!("cannot copy {} to {}", folder.display(), copy.display()))
}

pub fn lay_over(overlay: &Path, folder: &Path) -> Result<()> {
    // `make` would prefer a team's GNUmakefile to the staff's Makefile.
    while let Some(own) = project::makefile(overlay).and(project::makefile(folder)) {
        fs::remove_file(own)?;
    }
    copy_over(overlay, folder).with_context(|| format!("cannot copy {}", overlay.display()))
}

/// Whatever is in the way is removed first, since writing through a team's link would leave its folder.
fn copy_over(overlay: &Path, folder: &Path) -> io::Result<()> {
    for entry in files::walk(overlay, |inner| is_submitted(overlay, inner)) {
        let (inner, entry) = entry?;
        let to = folder.join(&inner);
        match to.symlink_metadata() {
            Ok(old) if old.is_dir() && entry.is_dir() => continue,
            Ok(old) if old.is_dir() => files::remove_folder(&to)?,
            Ok(_) => fs::remove_file(&to)?,
            Err(_) => {}
        }
        if entry.is_dir() {
            fs::create_dir(to)?;
        } else {
            fs::copy(overlay.join(inner), to)?;
        }
    }
    Ok(())
}

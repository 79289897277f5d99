//! Which files count as a submission, how large it may be, and its SHA-256.

use std::path::Path;

use anyhow::{Context, Result};

use super::archive::SUBMISSION_LIMITS;
use crate::store::Folder;
use crate::support::files::{self, file_name};

/// Whether `inner` counts as part of the submission in `root`. Git's history, litter, build caches
/// and results folders do not.
pub fn is_submitted(root: &Path, inner: &Path) -> bool {
    let path = root.join(inner);
    let name = file_name(inner);
    let is_cache = name == "target" && path.with_file_name("Cargo.toml").exists();
    let is_litter = [".git", "__MACOSX", "__pycache__", ".DS_Store"].contains(&name.as_str());
    !is_cache && !is_litter && !Folder::is_ours(&path)
}

pub fn is_too_large(path: &Path) -> bool {
    let inside =
        files::walk(path, |inner| is_submitted(path, inner)).flatten().map(|(_, file)| file);
    let mut bytes = 0;
    path.metadata().into_iter().chain(inside).enumerate().any(|(count, file)| {
        bytes += file.len();
        count > SUBMISSION_LIMITS.files || bytes > SUBMISSION_LIMITS.bytes.0
    })
}

/// The SHA-256 of a file, or of what counts as submitted in a folder.
pub fn file_digest(path: &Path) -> Result<String> {
    files::digest(path, |inner| is_submitted(path, inner))
        .with_context(|| format!("cannot read {}", path.display()))
}

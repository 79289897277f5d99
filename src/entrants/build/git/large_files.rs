//! Replaces Git LFS's pointers with the files that they stand for.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::command::lines;
use crate::entrants::build::build_dir::BuildDir;
use crate::entrants::build::error::Warning;
use crate::process::tools;
use crate::support::files;
use crate::support::text::quote;

/// By Git LFS's specification.
const MAX_POINTER_BYTES: u64 = 1024;

/// Each pointer's path within the folder, and the SHA-256 of its file.
pub fn pointers(folder: &Path) -> Vec<(PathBuf, String)> {
    let hash = |inner: &Path| {
        let text = fs::read_to_string(folder.join(inner)).ok()?;
        let fields = text.strip_prefix("version https://git-lfs.github.com/spec/v1")?;
        let hash = fields.lines().find_map(|line| line.strip_prefix("oid sha256:"))?;
        (hash.len() == 64 && hash.bytes().all(|digit| digit.is_ascii_hexdigit()))
            .then(|| hash.into())
    };
    files::walk(folder, |inner| inner != ".git")
        .flatten()
        .filter(|(_, file)| file.is_file() && file.len() < MAX_POINTER_BYTES)
        .filter_map(|(inner, _)| Some((inner.clone(), hash(&inner)?)))
        .collect()
}

/// Takes them from the repository if it is on this disk, and otherwise from its server.
pub fn fetch(dir: &mut BuildDir, source: &Path) -> Result<()> {
    let mut missing = None;
    for (inner, hash) in pointers(&dir.folder) {
        let object = format!("lfs/objects/{}/{}/{hash}", &hash[..2], &hash[2..4]);
        let mut kept = [source.join(".git").join(&object), source.join(object)]
            .into_iter()
            .filter_map(|file| file.canonicalize().ok());
        match kept.find(|file| file.starts_with(source) && file.is_file()) {
            Some(file) => _ = fs::copy(file, dir.folder.join(inner))?,
            None => missing = Some(inner),
        }
    }
    let Some(inner) = missing.filter(|_| !source.is_absolute()) else { return Ok(()) };
    ensure!(
        tools::find_on_path("git-lfs").is_some(),
        "{} keeps {} in Git LFS, which this machine lacks; put git-lfs on the PATH",
        quote(source.as_os_str().as_encoded_bytes()),
        quote(inner.as_os_str().as_encoded_bytes())
    );
    lines(dir, &["lfs", "install", "--local", "--skip-repo"])?;
    lines(dir, &["lfs", "pull"]).map(drop)
}

/// A download or an archive of a repository holds only the pointers.
pub fn warn_of_pointers(dir: &mut BuildDir) {
    let pointers: Vec<_> = pointers(&dir.folder).into_iter().map(|(inner, _)| inner).collect();
    if !pointers.is_empty() {
        dir.warnings.push(Warning::LargeFilesMissing(pointers));
    }
}

//! Replaces Git LFS's pointers with the files that they stand for.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use super::command::as_staff;
use crate::entrants::build::build_dir::BuildDir;
use crate::entrants::build::error::BuildError;
use crate::entrants::build::failed_command::Missing;
use crate::entrants::build::problem::Problem;
use crate::entrants::build::warning::Warning;
use crate::process::Lack;
use crate::support::files;

/// Git LFS's specification sets this limit.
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

/// Fetches the large files from the repository if it is on this disk, or else from its server.
pub fn fetch(dir: &mut BuildDir, url: &str) -> Result<(), BuildError> {
    if Path::new(url).is_absolute() {
        return Ok(fill_in(&dir.folder, Path::new(url))?);
    } else if pointers(&dir.folder).is_empty() {
        return Ok(());
    } else if let Some(lack) = Lack::of_program("git-lfs") {
        return Err(Problem::Missing(Missing::FromHost(lack)).into());
    }
    // A team's `.lfsconfig` could choose the server that gets the staff's keys. So put an empty one
    // in its place, since Git LFS reads the committed one if the working tree has none.
    let settings = dir.folder.join(".lfsconfig");
    _ = fs::remove_file(&settings);
    files::remove_folder(&settings)?;
    fs::write(&settings, "")?;
    // Unlike `pull`, this runs no filter that the team's attributes name.
    let fetched = as_staff(dir, &["lfs", "fetch", url, "HEAD"]);
    fs::remove_file(settings)?;
    if let Err(failure) = fetched {
        failure.unless_host()?;
    }
    Ok(fill_in(&dir.folder, &dir.folder)?)
}

/// Replaces each pointer in `folder` whose file the repository has.
fn fill_in(folder: &Path, repository: &Path) -> io::Result<()> {
    for (inner, hash) in pointers(folder) {
        let object = format!("lfs/objects/{}/{}/{hash}", &hash[..2], &hash[2..4]);
        let mut kept = [repository.join(".git").join(&object), repository.join(object)]
            .into_iter()
            .filter_map(|file| file.canonicalize().ok());
        if let Some(file) = kept.find(|file| file.starts_with(repository) && file.is_file()) {
            io::copy(&mut File::open(file)?, &mut File::create(folder.join(inner))?)?;
        }
    }
    Ok(())
}

/// A download or an archive of a repository holds only the pointers.
pub fn warn_of_pointers(dir: &mut BuildDir) {
    let pointers: Vec<_> = pointers(&dir.folder).into_iter().map(|(inner, _)| inner).collect();
    if !pointers.is_empty() {
        dir.warnings.push(Warning::LargeFilesMissing(pointers));
    }
}

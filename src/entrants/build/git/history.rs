//! Copies the history of a repository on this disk, for git to read in its place.
//!
//! A `.git` that was handed in can point elsewhere in many ways: by being a file or a link, through
//! `commondir` or `alternates`, or in its settings. The copy holds only the plain files of its objects
//! and branches, so git can be led nowhere.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::Result;
use tempfile::TempDir;

use crate::entrants::files::project::is_plain_file;
use crate::process::scratch_folder;
use crate::support::files;

const PARTS: [&str; 5] = ["objects", "refs", "packed-refs", "reftable", "shallow"];

/// The first 64 KiB of a plain file. Anything else gives an empty string.
fn head_of(file: &Path) -> String {
    let mut head = Vec::new();
    if is_plain_file(file) {
        _ = File::open(file).and_then(|file| file.take(64 << 10).read_to_end(&mut head));
    }
    String::from_utf8_lossy(&head).into_owned()
}

/// The value of a key in a repository's settings, in whichever section it stands.
fn setting(history: &Path, key: &str) -> Option<String> {
    let settings = head_of(&history.join("config"));
    let mut pairs = settings.lines().filter_map(|line| line.split_once('='));
    pairs
        .find(|(name, _)| name.trim().eq_ignore_ascii_case(key))
        .map(|(_, value)| value.trim().into())
}

/// Finds the folder that holds a repository's `HEAD`, and the folder with the rest of its history.
/// The first has to lie `within` what was handed in, or else point back to this repository, as the
/// folder of a worktree or a submodule does.
fn locate(repository: &Path, within: &Path) -> Option<[PathBuf; 2]> {
    let entry = repository.join(".git");
    let history = match head_of(&entry).strip_prefix("gitdir:") {
        Some(named) => repository.join(named.trim()),
        None if entry.symlink_metadata().is_ok() => entry.clone(),
        None => repository.to_owned(),
    };
    let history = history.canonicalize().ok().filter(|one| is_plain_file(&one.join("HEAD")))?;
    let leads_to = |named: &str, place: &Path| {
        history.join(named.trim()).canonicalize().is_ok_and(|real| real == place)
    };
    let list = history.parent().filter(|list| list.ends_with("worktrees"));
    if let Some(main) = list.and_then(Path::parent) {
        let is_its_own =
            is_plain_file(&entry) && leads_to(&head_of(&history.join("gitdir")), &entry);
        return is_its_own.then(|| [history.clone(), main.into()]);
    }
    let is_its_own = history.starts_with(within)
        || setting(&history, "worktree").is_some_and(|named| leads_to(&named, repository));
    is_its_own.then(|| [history.clone(), history])
}

/// Whether a file is one that `git bundle` wrote. Git takes any other for a pointer to a repository.
pub fn is_bundle(file: &Path) -> bool {
    ["# v2 git bundle\n", "# v3 git bundle\n"].iter().any(|mark| head_of(file).starts_with(mark))
}

/// Makes a bare repository with the same history. `None` if the folder has no history of its own.
pub fn copy(repository: &Path, within: &Path) -> Result<Option<TempDir>> {
    let Some([own, history]) = locate(repository, within) else { return Ok(None) };
    let copy = scratch_folder()?;
    let is_part = |inner: &Path| {
        PARTS.iter().any(|part| inner.starts_with(part)) && !inner.starts_with("objects/info")
    };
    // An archive of a repository loses these when they are empty.
    fs::create_dir(copy.path().join("objects"))?;
    fs::create_dir(copy.path().join("refs"))?;
    for entry in files::walk(&history, is_part) {
        let (inner, file) = entry?;
        if file.is_dir() {
            fs::create_dir_all(copy.path().join(inner))?;
        } else if file.is_file() {
            let (from, to) = (history.join(&inner), copy.path().join(inner));
            fs::hard_link(&from, &to).or_else(|_| fs::copy(&from, &to).map(drop))?;
        }
    }
    fs::copy(own.join("HEAD"), copy.path().join("HEAD"))?;
    let mut settings =
        String::from("[core]\nbare = true\nrepositoryformatversion = 1\n[extensions]\n");
    for (key, value) in [("objectformat", "sha256"), ("refstorage", "reftable")] {
        if setting(&history, key).is_some_and(|found| found == value) {
            settings += &format!("{key} = {value}\n");
        }
    }
    fs::write(copy.path().join("config"), settings)?;
    Ok(Some(copy))
}

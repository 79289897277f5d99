//! The staff's files that belong to one objective's command, and that no bot or build ever sees.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::entrants::files::digest::{file_digest, is_too_large};
use crate::process::tools;
use crate::support::files::{self, resolved, stable_hash};
use crate::support::toml::Setting;
use crate::support::{Refusal, quote, refusal};

/// The folders of test files, by the SHA-256 of their contents. Each has the rubric's line that
/// names it.
pub type TestFiles = BTreeMap<String, (usize, PathBuf)>;

/// Finds the folder that an objective's `files` names from `base`, and its contents' SHA-256.
pub fn find(typed: &str, base: &Path) -> Result<(String, PathBuf), Refusal> {
    let folder = resolved(&base.join(typed.replace('\\', "/"))).ok();
    let usable = folder.filter(|folder| folder.is_dir() && !is_too_large(folder));
    usable.and_then(|folder| Some((file_digest(&folder).ok()?, folder))).ok_or_else(|| {
        refusal!("{} is not a folder that can be read, within a submission's limits; give its path from the rubric's folder", quote(typed))
    })
}

/// The folder that a rubric's settings name as the overlay, with the SHA-256 of what it holds.
pub fn overlay(settings: &[Setting], base: &Path) -> Option<(PathBuf, String)> {
    let typed = &settings.iter().rfind(|setting| setting.key == "overlay")?.value;
    find(typed, base).ok().map(|(digest, folder)| (folder, digest))
}

/// A stamp that changes when the staff edit a file that a command reads in place. Such a file is
/// `shared`, or is a script that the command names by its full path or finds on the `PATH`. Returns
/// `None` if there are no such files.
pub fn stamp_of_outside(line: &str, shared: &[PathBuf]) -> Option<String> {
    /// A shared data set or toolchain can be too large to look through for each grading.
    const MOST_FILES: usize = 20_000;
    let find = |word: &str| {
        if word.contains('/') {
            word.starts_with('/').then(|| word.into())
        } else {
            tools::find_on_path(word)
        }
    };
    let is_the_systems = |file: &Path| ["/bin", "/usr/bin"].iter().any(|top| file.starts_with(top));
    let named = words_of(line).filter_map(find).filter(|one| one.is_file() && !is_the_systems(one));
    let inside = shared.iter().flat_map(|top| {
        files::walk(top, |_| true).flatten().take(MOST_FILES).map(|(inner, _)| top.join(inner))
    });
    let stamp = |path: PathBuf| {
        let file = path.metadata().ok().filter(|file| file.is_file())?;
        Some(format!("{} {} {:?}", path.display(), file.len(), file.modified().ok()?))
    };
    let stamps: Vec<_> =
        named.chain(shared.iter().cloned()).chain(inside).filter_map(stamp).collect();
    (!stamps.is_empty()).then(|| format!("{:016x}", stable_hash(&[&stamps.join("\n")])))
}

/// The words of a shell command that could name a file.
fn words_of(line: &str) -> impl Iterator<Item = &str> {
    line.split(|c: char| c.is_whitespace() || ";&|<>()'\"`=:*".contains(c))
}

/// A file or folder of the overlay that a shell command names, and that the objective's `own` files
/// do not replace. The name may lack its extension, as that of a module or a program does.
pub fn file_named_by(line: &str, overlay: &Path, own: Option<&Path>) -> Option<PathBuf> {
    let words: Vec<_> =
        words_of(line).map(|word| Path::new(word.trim_start_matches("./"))).collect();
    let is_named = |inner: &PathBuf| {
        words
            .iter()
            .any(|word| inner.ends_with(word) && *word != "" || inner.with_extension("") == **word)
    };
    let entries = files::walk(overlay, |_| true).flatten().map(|(inner, _)| inner);
    entries.filter(is_named).find(|inner| own.is_none_or(|own| !own.join(inner).is_file()))
}

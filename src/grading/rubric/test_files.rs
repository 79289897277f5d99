//! The staff's files that belong to one objective's command, and that no bot or build ever sees.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::entrants::files::digest::{file_digest, is_too_large};
use crate::model::rubric::{Goal, Objective};
use crate::process::tools;
use crate::support::files::{self, resolved, stable_hash};
use crate::support::refusal::{Refusal, refusal};
use crate::support::text::quote;
use crate::support::toml::Setting;

/// Each folder with the rubric's line that names it, by the SHA-256 of what it holds.
pub type TestFiles = BTreeMap<String, (usize, PathBuf)>;

/// Finds the folder that an objective's `files` names from `base`, and the SHA-256 of what it holds.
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

/// Changes when the staff edit a file that a command can read where it lies: one that is `shared`, or a
/// script that the command names by its full path or finds on the `PATH`. `None` if there are none.
pub fn stamp_of_outside(line: &str, shared: &[PathBuf]) -> Option<String> {
    /// A shared data set or toolchain can be too large to look through for each grading.
    const MOST_FILES: usize = 20_000;
    let find = |word: &str| match word.contains('/') {
        true => Some(PathBuf::from(word)).filter(|path| path.is_absolute()),
        false => tools::find_on_path(word),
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
    let stamps =
        Vec::from_iter(named.chain(shared.iter().cloned()).chain(inside).filter_map(stamp));
    (!stamps.is_empty()).then(|| format!("{:016x}", stable_hash(&[&stamps.join("\n")])))
}

/// The words of a shell command that could name a file.
fn words_of(line: &str) -> impl Iterator<Item = &str> {
    line.split(|c: char| c.is_whitespace() || ";&|<>()'\"`=:*".contains(c))
}

/// The line and the words for a secret test that lies in the overlay or in what is shared, which every
/// bot can read. Each objective comes with its line.
pub fn exposed<'a>(
    known: &TestFiles,
    mut objectives: impl Iterator<Item = (&'a Objective, usize)>,
    overlay: Option<&Path>,
    shared: &[PathBuf],
) -> Option<(usize, String)> {
    let open = overlay.into_iter().chain(shared.iter().map(PathBuf::as_path));
    for open in open.filter_map(|folder| folder.canonicalize().ok()) {
        if let Some((line, _)) = known.values().find(|(_, folder)| folder.starts_with(&open)) {
            let cause = format!(
                "these files lie in {}, which every bot can read; move them out",
                open.display()
            );
            return Some((*line, cause));
        }
    }
    objectives.find_map(|(objective, line)| {
        let Goal::Command(command) = &objective.goal else { return None };
        let own = command.files.as_ref().and_then(|digest| known.get(digest));
        let overlay = overlay.filter(|_| objective.is_hidden())?;
        let file = file_named_by(&command.line, overlay, own.map(|(_, own)| &**own))?;
        let cause = format!(
            "this objective is hidden, but its command names {} of the overlay, which every bot can read; move that to a folder of its own, and give the objective files = \"FOLDER\"",
            quote(file.to_string_lossy().as_bytes())
        );
        Some((line, cause))
    })
}

/// A file or folder of the overlay that a shell command names, and that the objective's `own` files
/// do not replace. The name may lack its extension, as that of a module or a program does.
fn file_named_by(line: &str, overlay: &Path, own: Option<&Path>) -> Option<PathBuf> {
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

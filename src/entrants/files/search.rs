//! Looks through a whole submission for files by their paths.

use std::path::{Path, PathBuf};

use crate::games::MANIFEST;
use crate::support::files::{self, file_name};

/// Whether a search for a team's code looks at this path. A copy of the course's game is left out,
/// since its example bots would pass for the team's, and so are installed packages.
pub fn is_searched(path: &Path) -> bool {
    let name = file_name(path);
    let is_another_whole = [MANIFEST, "pyvenv.cfg"].iter().any(|mark| path.join(mark).is_file());
    !name.starts_with('.') && name != "__MACOSX" && path.to_str().is_some() && !is_another_whole
}

/// The files whose paths end in the earliest of `paths` that any does. Only the shallowest count, so
/// more than one is a tie. `a.py` and `a/__init__.py` are one Python module, and are equally early.
pub fn files_named(folder: &Path, paths: &[PathBuf]) -> Vec<PathBuf> {
    let module = |path: &Path| match path.parent() {
        Some(package) if path.ends_with("__init__.py") => package.with_extension("py"),
        _ => path.to_owned(),
    };
    let found = files::walk(folder, |inner| is_searched(&folder.join(inner))).flatten();
    let ranked =
        found.filter(|(inner, _)| folder.join(inner).is_file()).filter_map(|(inner, _)| {
            let at = paths.iter().position(|path| inner.ends_with(path))?;
            let first = paths.iter().position(|path| module(path) == module(&paths[at]))?;
            Some(((first, inner.iter().count() - paths[at].iter().count(), at), folder.join(inner)))
        });
    let ranked: Vec<_> = ranked.collect();
    let best = ranked.iter().map(|(rank, _)| *rank).min();
    ranked.into_iter().filter(|(rank, _)| Some(*rank) == best).map(|(_, file)| file).collect()
}

//! Looks through a whole submission for files by their paths.

use std::path::{Path, PathBuf};

use crate::games::MANIFEST;
use crate::support::files::{self, file_name};

/// Whether a search for a team's code looks at this path. Installed packages are left out. So are the
/// examples in a copy of the course's game, since they would pass for the team's bot.
pub fn is_searched(path: &Path) -> bool {
    let name = file_name(path);
    let is_the_games =
        ["bots", "shared"].contains(&&*name) && path.with_file_name(MANIFEST).is_file();
    let is_installed = path.join("pyvenv.cfg").is_file();
    !name.starts_with('.')
        && name != "__MACOSX"
        && path.to_str().is_some()
        && !is_the_games
        && !is_installed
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

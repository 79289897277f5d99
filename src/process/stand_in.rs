//! A substitute working folder for a bare program, which is one that runs where it lies.
//!
//! Without mounts we cannot show a program just a part of its real folder. So it works in a new
//! folder that has links to, or copies of, the files that it may see.

use std::fs;
use std::io;
use std::os::unix::fs::symlink;
use std::path::Path;

use super::SandboxSpec;
use super::view::within;
use crate::model::Access;
use crate::support::files::{self, extension};

/// Whether the program needs a substitute, because it may not list or enter its real folder.
pub fn is_needed(spec: &SandboxSpec) -> bool {
    let SandboxSpec { folder, view, mechanisms, .. } = spec;
    let has_own_files = within(&view.own, folder).next().is_some();
    spec.access == Access::ReadOnly
        && folder.parent().is_some()
        && (mechanisms.landlock && !view.shows(folder) || mechanisms.other_user && has_own_files)
}

/// Makes the folder `stand_in`, and fills it with what the program may see of its real folder.
pub fn fill(spec: &SandboxSpec, stand_in: &Path) -> io::Result<()> {
    let view = &spec.view;
    fs::create_dir(stand_in)?;
    for shown in within(&view.shown, &spec.folder) {
        let inside = stand_in.join(shown.strip_prefix(&spec.folder).unwrap_or(shown));
        // Python follows a link to a script, and then has to list the real folder to import from it.
        let needs_copy =
            spec.mechanisms.other_user && view.own.contains(shown) || extension(shown) == "py";
        fs::create_dir_all(inside.parent().unwrap_or(stand_in))?;
        if !needs_copy {
            symlink(shown, inside)?;
        } else if shown.is_dir() {
            files::copy_folder(shown, &inside, |inner| view.shows(&shown.join(inner)))?;
        } else {
            fs::copy(shown, inside)?;
        }
    }
    Ok(())
}

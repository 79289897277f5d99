//! Removes the links that lead out of a team's copy.
//!
//! We read a copy's files outside the sandbox, as when we look for its bot. So a link in it, whether
//! handed in or made by its build, must lead only to what the team could read for itself.

use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::process::without_dots;
use crate::support::files;

/// `is_public` says whether any submission may read a path. Gives the links' paths within `copy`.
pub fn remove_those_that_lead_out(
    copy: &Path,
    is_public: impl Fn(&Path) -> bool,
) -> io::Result<Vec<PathBuf>> {
    let mut removed = Vec::new();
    for (inner, _) in files::walk(copy, |_| true).flatten().filter(|(_, file)| file.is_symlink()) {
        let link = copy.join(&inner);
        // A link that leads nowhere yet is judged by its text, since a write would go through it.
        let by_text = without_dots(&link.parent().unwrap_or(copy).join(fs::read_link(&link)?));
        let target = link.canonicalize().unwrap_or(by_text);
        if !(target.starts_with(copy) || is_public(&target) || target == Path::new("/dev/null")) {
            fs::remove_file(link)?;
            removed.push(inner);
        }
    }
    Ok(removed)
}

//! Fetches a commit's submodules, but never another entrant's repository.

use std::path::Path;

use anyhow::Result;

use super::command::{answer, git, lines};
use crate::entrants::build::build_dir::BuildDir;
use crate::entrants::build::error::Warning;

/// Of the folders that lead to a submodule. A repository that holds itself would never end.
const MAX_DEPTH: usize = 16;

/// `within` is the repository's place in the build, and `source` is where the team's came from.
pub fn fetch(dir: &mut BuildDir, source: &str, within: &Path) -> Result<()> {
    if !dir.folder.join(within).join(".gitmodules").is_file() || within.iter().count() > MAX_DEPTH {
        return Ok(());
    }
    let here = within.to_string_lossy();
    lines(dir, &["-C", &here, "submodule", "--quiet", "init"])?;
    let listing = ["-C", &here, "config", "--blob", "HEAD:.gitmodules", "--get-regexp", r"\.path$"];
    for line in lines(dir, &listing)? {
        let Some((section, path)) = line.split_once(".path ") else { continue };
        let (key, inner) = (format!("{section}.url"), within.join(path));
        // One that is listed but not in the commit has no URL.
        let Some(url) = answer(dir, &["-C", &here, "config", "--get", &key])? else { continue };
        let shown = inner.strip_prefix(".").unwrap_or(&inner).to_owned();
        if let Some(own) = own_copy(dir, Path::new(source), &inner)? {
            lines(dir, &["-C", &here, "config", &key, &own])?;
        } else if is_another_entrant(dir, source, &url) {
            dir.warnings.push(Warning::SubmoduleOfAnother(shown));
            continue;
        }
        let update = ["-C", &here, "submodule", "--quiet", "update", "--checkout", "--", path];
        match git(dir, &update) {
            Ok(_) => fetch(dir, source, &inner)?,
            Err(failure) => {
                dir.warnings.push(Warning::SubmoduleMissing(shown, failure.unless_host()?))
            }
        }
    }
    Ok(())
}

/// The history of a submodule that a clone on this disk already holds.
fn own_copy(dir: &mut BuildDir, clone: &Path, inner: &Path) -> Result<Option<String>> {
    let folder = clone.join(inner);
    if !clone.is_absolute() || !folder.join(".git").exists() {
        return Ok(None);
    }
    let history =
        answer(dir, &["-C", &folder.to_string_lossy(), "rev-parse", "--absolute-git-dir"])?;
    Ok(history.filter(|history| Path::new(history).starts_with(clone)))
}

fn is_another_entrant(dir: &BuildDir, source: &str, url: &str) -> bool {
    let path = url.strip_prefix("file://").unwrap_or(url);
    // Git tries both.
    let mut on_disk = [path.into(), format!("{path}.git")]
        .into_iter()
        .filter_map(|path| dir.folder.join(path).canonicalize().ok());
    let mut others = dir.context.places.iter().filter(|place| *place != source);
    on_disk.any(|path| dir.context.hides(&path) && !path.starts_with(source))
        || others.any(|place| owner_and_name(place) == owner_and_name(url))
}

/// What the HTTPS and SSH addresses of one repository have in common.
fn owner_and_name(url: &str) -> Vec<String> {
    let url = url.trim_end_matches('/').trim_end_matches(".git");
    url.rsplit(['/', ':']).take(2).map(str::to_lowercase).collect()
}

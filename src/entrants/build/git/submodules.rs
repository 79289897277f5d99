//! Fetches a commit's submodules, as a stranger could: from the clone that was handed in, from what
//! the staff share, or from a server that asks for no password.

use std::path::Path;

use anyhow::Result;

use super::command::{CLONE, answer, as_nobody, git, lines};
use super::history;
use crate::entrants::build::build_dir::BuildDir;
use crate::entrants::build::error::CommandError;
use crate::entrants::build::warning::Warning;
use crate::process::without_dots;
use crate::support::{files, without_credentials};

/// How many folders deep a submodule may lie. A repository that holds itself would never end.
const MAX_DEPTH: usize = 16;
const MAX_SUBMODULES: usize = 100;
const PUBLIC_PROTOCOLS: &str = "git:http:https";

/// `source` is where the team's repository came from.
pub fn fetch(dir: &mut BuildDir, source: &str) -> Result<()> {
    let source = without_credentials(source);
    // The repositories whose submodules are still to be fetched: each one's folder and address.
    let (mut waiting, mut count) = (vec![(Path::new(".").to_owned(), source.clone())], 0);
    while let Some((within, parent_url)) = waiting.pop() {
        if !dir.folder.join(&within).join(".gitmodules").is_file()
            || within.iter().count() > MAX_DEPTH
        {
            continue;
        }
        let here = within.to_string_lossy();
        let settings = ["-C", &here, "config", "--no-includes", "--blob", "HEAD:.gitmodules"];
        for line in lines(dir, &[&settings[..], &["--get-regexp", r"\.path$"]].concat())? {
            let Some((section, path)) = line.split_once(".path ") else { continue };
            count += 1;
            let inner = within.join(path);
            let Some(commit) = pinned_commit(dir, &here, path, count)? else { continue };
            let key = format!("{section}.url");
            let url = answer(dir, &[&settings[..], &["--get", &key]].concat())?.unwrap_or_default();
            let url = resolved(&parent_url, &url);
            match fetch_one(dir, &source, &inner, &url, &commit)? {
                None => waiting.push((inner, url)),
                Some(warning) => dir.warnings.push(warning),
            }
        }
    }
    Ok(())
}

/// `None` unless the commit has a submodule at this path, for which git has made an empty folder.
fn pinned_commit(
    dir: &mut BuildDir,
    here: &str,
    path: &str,
    count: usize,
) -> Result<Option<String>> {
    let folder = dir.folder.join(here).join(path);
    let is_inside = folder.canonicalize().is_ok_and(|real| {
        real == without_dots(&folder) && real.starts_with(&dir.folder) && real != dir.folder
    });
    if !is_inside || count > MAX_SUBMODULES {
        return Ok(None);
    }
    let listed = answer(dir, &["-C", here, "ls-tree", "HEAD", "--", path])?.unwrap_or_default();
    let commit = listed.strip_prefix("160000 commit ").and_then(|rest| rest.split('\t').next());
    Ok(commit.map(String::from))
}

/// Fetches one submodule. Returns a warning if it has to be left out.
fn fetch_one(
    dir: &mut BuildDir,
    source: &str,
    inner: &Path,
    url: &str,
    commit: &str,
) -> Result<Option<Warning>> {
    let shown = inner.strip_prefix(".").unwrap_or(inner).to_owned();
    let clone = Some(Path::new(source)).filter(|clone| clone.is_absolute());
    let own_copy = clone.and_then(|clone| {
        let folder = clone.join(inner).canonicalize().ok()?;
        (folder.starts_with(clone) && folder.join(".git").exists())
            .then_some((folder, clone.into()))
    });
    let on_disk = url.strip_prefix("file://").or(Some(url).filter(|url| url.starts_with('/')));
    // Git tries a path both with and without `.git` at its end.
    let spellings = on_disk.into_iter().flat_map(|path| [path.into(), format!("{path}.git")]);
    let mut found = spellings.filter_map(|path: String| Path::new(&path).canonicalize().ok());
    let is_given =
        |path: &Path| dir.context.is_public(path) || clone.is_some_and(|one| path.starts_with(one));
    let shared = found.find(|path| is_given(path)).map(|path| (path.clone(), path));
    let copy = own_copy.or(shared).map(|(folder, within)| history::copy(&folder, &within));
    let copy = copy.transpose()?.flatten();

    let mut others = dir.context.addresses.iter().filter(|address| *address != source);
    let (url, protocols) = match &copy {
        Some(copy) => (copy.path().display().to_string(), "file"),
        None if others.any(|address| owner_and_name(address) == owner_and_name(url)) => {
            return Ok(Some(Warning::SubmoduleOfAnother(shown)));
        }
        None if on_disk.is_some() => {
            return Ok(Some(Warning::SubmoduleNotShared(shown, url.into())));
        }
        None => (over_https(url), PUBLIC_PROTOCOLS),
    };
    match check_out(dir, &url, protocols, &inner.to_string_lossy(), commit) {
        Ok(()) => Ok(None),
        Err(failure) => {
            files::remove_folder(&dir.folder.join(inner).join(".git"))?;
            Ok(Some(Warning::SubmoduleMissing(shown, failure.unless_host()?)))
        }
    }
}

fn check_out(
    dir: &mut BuildDir,
    url: &str,
    protocols: &str,
    folder: &str,
    commit: &str,
) -> Result<(), CommandError> {
    as_nobody(dir, &[&CLONE[..], &[url, folder]].concat(), protocols)?;
    let check_out = ["-C", folder, "checkout", "--quiet", "--detach", commit];
    if let Err(failure) = git(dir, &check_out) {
        // The commit may be on no branch, and a server can still give it by its name.
        failure.unless_host()?;
        as_nobody(dir, &["-C", folder, "fetch", "--quiet", "origin", commit], protocols)?;
        git(dir, &check_out)?;
    }
    Ok(())
}

/// Resolves an address that starts with `./` or `../` against that of the parent repository.
fn resolved(parent: &str, url: &str) -> String {
    let (mut base, mut rest) = (parent.trim_end_matches('/'), url);
    let mut separator = "/";
    while let Some((step @ ("." | ".."), after)) = rest.split_once('/') {
        if let Some(cut) = base.rfind(['/', ':']).filter(|_| step == "..") {
            (separator, base) = (&base[cut..=cut], &base[..cut]);
        }
        rest = after;
    }
    if rest == url { url.into() } else { format!("{base}{separator}{rest}") }
}

/// SSH always needs a key, but a public repository on a forge has the same path over HTTPS.
fn over_https(url: &str) -> String {
    let parts = match url.strip_prefix("ssh://") {
        Some(rest) => rest.split_once('/'),
        None => url.split_once(':').filter(|_| !url.contains("://")),
    };
    let Some((server, path)) = parts else { return url.into() };
    let host = server.rsplit('@').next().and_then(|host| host.split(':').next());
    format!("https://{}/{path}", host.unwrap_or(server))
}

/// What the HTTPS and SSH addresses of one repository have in common.
fn owner_and_name(url: &str) -> Vec<String> {
    let url = url.trim_end_matches('/').trim_end_matches(".git");
    url.rsplit(['/', ':']).take(2).map(str::to_lowercase).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_is_resolved_as_git_does_and_then_made_public() {
        for (parent, url, public) in [
            ("https://example.edu/cs/a.git", "../lib.git", "https://example.edu/cs/lib.git"),
            ("https://example.edu/cs/a/", "./lib", "https://example.edu/cs/a/lib"),
            ("git@example.edu:cs/a.git", "../../other/lib", "https://example.edu/other/lib"),
            ("/class/a", "ssh://git@example.edu:22/cs/lib", "https://example.edu/cs/lib"),
            ("/class/a", "git://example.edu/lib", "git://example.edu/lib"),
        ] {
            assert_eq!(over_https(&resolved(parent, url)), public);
        }
    }
}

//! Tells a class from one team's folder, and which platform it came from.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::account::Account;
use super::folders::{self, Contents};
use super::platforms::{Download, FOLDERS, Naming, PLATFORMS, PlatformReader, platform_names};
use super::{names, unknown_download};
use crate::entrants::files::{archive, project};
use crate::entrants::submission::Submission;
use crate::games::Info;
use crate::model::ClassSettings;
use crate::store::Folder;
use crate::support::files::visible_entries;
use crate::support::{refusal, refuse};

fn ask_for_platform() -> String {
    format!("say which with --platform {}", platform_names().join("|"))
}

/// Why a file or folder of a class is not even looked at. A link that leads out of the class is
/// followed, since the staff may link to work that lies elsewhere.
fn why_unread(folder: &Path, entry: &Path) -> Option<&'static str> {
    if entry.to_str().is_none() {
        return Some("its name is not UTF-8; rename it");
    }
    match entry.is_symlink().then(|| entry.canonicalize())? {
        Err(_) => Some("it is a link to nothing"),
        Ok(target) if target.starts_with(folder) || folder.starts_with(&target) => {
            Some("it is a link into the class, which could be to another team's work")
        }
        Ok(_) => None,
    }
}

/// The platform whose names the entries have. Refuses a folder that could be read in two ways.
fn find_platform(folder: &Path, entries: &[PathBuf]) -> Result<Option<&'static PlatformReader>> {
    let mut platforms: Vec<_> = PLATFORMS.iter().collect();
    platforms.sort_by_key(|platform| platform.naming);
    let has_marker =
        platforms.iter().flat_map(|one| one.marker).any(|file| folder.join(file).exists());
    if folders::has_own_code(folder, entries) && !has_marker {
        return Ok(platforms.into_iter().find(|platform| {
            platform.naming == Naming::Unmistakable
                && entries.iter().filter(|entry| (platform.is_upload)(entry)).count() >= 2
        }));
    }
    let is_work =
        |entry: &Path| entry.is_dir() || archive::is_archive(entry) || project::could_be_bot(entry);
    // `strangers` counts the work that is named as no platform names it.
    let (mut counts, mut strangers) = (vec![0; platforms.len()], 0);
    for entry in entries {
        match platforms.iter().position(|platform| (platform.is_upload)(entry)) {
            Some(at) => counts[at] += 1,
            None => strangers += usize::from(is_work(entry)),
        }
    }
    let (mut found, mut doubtful) = (Vec::new(), None);
    for (platform, uploads) in platforms.into_iter().zip(counts) {
        let is_most = uploads * 4 > entries.len() * 3 || uploads >= 2 && uploads > strangers * 3;
        let has_work = || entries.iter().any(|entry| (platform.is_upload)(entry) && is_work(entry));
        if is_most || uploads > 0 && platform.naming != Naming::Loose {
            found.push(platform);
        } else if uploads >= 2 && uploads >= strangers && has_work() {
            doubtful = Some(platform);
        }
    }
    let ask = ask_for_platform();
    match (&found[..], doubtful) {
        ([], Some(one)) => refuse!("only some of it is named as in {}; {ask}", one.layout()),
        ([one, other, ..], _) => {
            refuse!("it could be {} or {}; {ask}", one.layout(), other.layout())
        }
        _ => Ok(found.pop()),
    }
}

/// The teams in a folder, or `None` if it is one team's. `folder` has no links in its path.
pub fn teams(
    folder: &Path,
    game: &Info,
    settings: &ClassSettings,
    account: &mut Account,
) -> Result<Option<(String, Vec<Submission>)>> {
    let mut all = visible_entries(folder)
        .map_err(|cause| refusal!("cannot read it: {cause}; check its permissions"))?;
    all.retain(|entry| !Folder::is_ours(entry));
    let entries: Vec<PathBuf> =
        all.iter().filter(|entry| why_unread(folder, entry).is_none()).cloned().collect();
    let is_said = |name: &str| settings.platform == Some(name.to_lowercase());
    let is_class = is_said(FOLDERS);
    let said = PLATFORMS.iter().find(|platform| is_said(platform.name));
    let found = match settings.platform {
        Some(_) => said.filter(|said| entries.iter().any(|entry| (said.is_upload)(entry))),
        None => find_platform(folder, &entries)?,
    };
    let shape = match found {
        Some(_) => Contents::Folders,
        None => folders::shape(folder, &entries, game, is_class, account)?,
    };
    let (layout, mut teams) = match (shape, said.filter(|_| found.is_none())) {
        (Contents::OneTeam, _) if unknown_download::is_named_after_students(folder, &entries) => {
            refuse!(
                "its files are named as if they were several students', but in no layout that is known; put each team's files in a folder of its own, or for one team write NAME=PATH"
            )
        }
        (Contents::OneTeam, _)
            if settings.run.is_none()
                && settings.build.is_none()
                && unknown_download::is_a_script_for_each(folder, &entries, game) =>
        {
            refuse!(
                "its scripts could each be a team's; for a class add --platform folders, and for one team write NAME=PATH"
            )
        }
        (Contents::OneTeam, _) => return Ok(None),
        (Contents::Folders, None)
            if found.is_none() && !is_class && unknown_download::is_in_sections(&entries, game) =>
        {
            refuse!(
                "each of its folders holds several projects, as if it were a class of its own; give each of those folders, or if each is one team's add --platform folders"
            )
        }
        (Contents::Wrapper(inner), _) => {
            let Some(class) = self::teams(inner, game, settings, account)? else { return Ok(None) };
            for beside in entries.iter().filter(|entry| *entry != inner) {
                account.leave_out(beside, "it lies beside the class's folder, not in it");
            }
            class
        }
        (_, Some(said)) => {
            refuse!("nothing in it is named as in {}; {}", said.layout(), ask_for_platform())
        }
        (Contents::Programs, None) => {
            ("a program for each team".into(), folders::flat_teams(&entries, account))
        }
        (Contents::Folders, None) => match found {
            Some(platform) => {
                let has_members = settings.members.is_some();
                let download = Download { folder, entries: &entries, game, has_members };
                let mut teams = (platform.teams)(&download, account)?;
                names::number_namesakes(&mut teams, account);
                (platform.layout(), teams)
            }
            None => {
                let teams = folders::teams(&entries, game, is_class, account);
                ("a folder or an archive for each team".into(), teams)
            }
        },
    };
    for entry in &all {
        if let Some(reason) = why_unread(folder, entry) {
            account.leave_out(entry, reason);
        }
    }
    for team in &mut teams {
        team.origin.private_paths.push(folder.to_owned());
    }
    Ok(Some((layout, teams)))
}

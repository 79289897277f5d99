//! Tells a class from one team's folder, and which platform it came from.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::account::Account;
use super::folders::{self, Shape};
use super::{blackboard, brightspace, canvas, gradescope, moodle, names, unknown_download};
use crate::entrants::files::{archive, project};
use crate::entrants::submission::Submission;
use crate::games::Info;
use crate::model::class::{ClassSettings, Platform};
use crate::store::Folder;
use crate::support::files::{file_name, visible_entries};
use crate::support::refusal::{refusal, refuse};

/// Words for the layout, and the teams.
pub type Class = (&'static str, Vec<Submission>);

const NAME_THE_PLATFORM: &str =
    "say which with --platform canvas|moodle|gradescope|blackboard|brightspace|folders";
const PLATFORMS: [Platform; 5] = [
    Platform::Moodle,
    Platform::Blackboard,
    Platform::Brightspace,
    Platform::Gradescope,
    Platform::Canvas,
];

fn layout(platform: Platform) -> &'static str {
    match platform {
        Platform::Canvas => "a Canvas download",
        Platform::Moodle => "a Moodle download",
        Platform::Gradescope => "a Gradescope download",
        Platform::Blackboard => "a Blackboard download",
        Platform::Brightspace => "a Brightspace download",
        Platform::Folders => "a folder or an archive for each team",
    }
}

fn is_from(platform: Platform, entry: &Path) -> bool {
    match platform {
        Platform::Canvas => canvas::is_upload(entry),
        Platform::Moodle => moodle::is_part(entry),
        Platform::Gradescope => gradescope::is_submission(&archive::stem(entry)),
        Platform::Blackboard => blackboard::is_part(entry),
        Platform::Brightspace => brightspace::is_part(entry),
        Platform::Folders => false,
    }
}

/// Why an entry of a class is not even looked at. The staff may link to work that lies elsewhere.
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

/// The platform whose names the entries have.
fn recognise(folder: &Path, entries: &[PathBuf]) -> Result<Option<Platform>> {
    if folders::has_own_code(folder, entries) && !folder.join(gradescope::METADATA).exists() {
        let is_beyond_doubt = |platform: &Platform| {
            entries.iter().filter(|entry| is_from(*platform, entry)).count() >= 2
        };
        let unmistakable = [Platform::Moodle, Platform::Blackboard, Platform::Brightspace];
        return Ok(unmistakable.into_iter().find(is_beyond_doubt));
    }
    // An entry counts for the first platform that it fits, since Canvas's names are the loosest.
    let origin = |entry: &Path| PLATFORMS.into_iter().find(|&platform| is_from(platform, entry));
    let origins: Vec<_> = entries.iter().map(|entry| origin(entry)).collect();
    let count = |platform| origins.iter().filter(|&&origin| origin == Some(platform)).count();
    let is_work =
        |entry: &Path| entry.is_dir() || archive::is_archive(entry) || project::could_be_bot(entry);
    let strangers =
        entries.iter().zip(&origins).filter(|(entry, from)| from.is_none() && is_work(entry));
    let (strangers, uploads) = (strangers.count(), count(Platform::Canvas));
    let has_work = entries.iter().any(|entry| canvas::is_upload(entry) && is_work(entry));
    let is_canvas = uploads * 4 > entries.len() * 3 || uploads >= 2 && uploads > strangers * 3;
    let is_found = |&platform: &Platform| match platform {
        Platform::Canvas => is_canvas,
        _ => count(platform) > 0,
    };
    match PLATFORMS.into_iter().filter(is_found).collect::<Vec<_>>()[..] {
        [] if has_work && uploads >= 2 && uploads >= strangers => {
            refuse!("only some of it is named as in a Canvas download; {NAME_THE_PLATFORM}")
        }
        [] => Ok(None),
        [platform] => Ok(Some(platform)),
        [one, other, ..] => {
            refuse!("it could be {} or {}; {NAME_THE_PLATFORM}", layout(one), layout(other))
        }
    }
}

fn download(
    platform: Platform,
    folder: &Path,
    mut entries: Vec<PathBuf>,
    game: &Info,
    settings: &ClassSettings,
    account: &mut Account,
) -> Result<Vec<Submission>> {
    let mut teams = match platform {
        Platform::Canvas => canvas::teams(&entries, account),
        Platform::Blackboard => blackboard::teams(&entries, account),
        Platform::Brightspace => brightspace::teams(&entries, account)?,
        Platform::Moodle => {
            let mut teams = moodle::teams(&entries, settings.members.is_some(), account);
            entries.retain(|entry| !moodle::is_part(entry));
            teams.extend(folders::teams(&entries, game, false, account));
            teams
        }
        Platform::Gradescope => {
            entries.retain(|entry| file_name(entry) != gradescope::METADATA);
            let mut teams = folders::teams(&entries, game, false, account);
            gradescope::name_teams(folder, &mut teams, account)?;
            teams
        }
        Platform::Folders => {
            let is_said = settings.platform == Some(Platform::Folders);
            return Ok(folders::teams(&entries, game, is_said, account));
        }
    };
    names::number_namesakes(&mut teams, account);
    Ok(teams)
}

/// The teams in a folder, or `None` if it is one team's. `folder` has no links in its path.
pub fn teams(
    folder: &Path,
    game: &Info,
    settings: &ClassSettings,
    account: &mut Account,
) -> Result<Option<Class>> {
    let mut all = visible_entries(folder)
        .map_err(|cause| refusal!("cannot read it: {cause}; check its permissions"))?;
    all.retain(|entry| !Folder::is_ours(entry));
    let entries: Vec<PathBuf> =
        all.iter().filter(|entry| why_unread(folder, entry).is_none()).cloned().collect();
    let found = match settings.platform {
        Some(said) => entries.iter().any(|entry| is_from(said, entry)).then_some(said),
        None => recognise(folder, &entries)?,
    };
    let is_class = settings.platform == Some(Platform::Folders);
    let shape = match found {
        Some(_) => Shape::Folders,
        None => folders::shape(folder, &entries, game, is_class, account)?,
    };
    let other_platform = settings.platform.filter(|_| !is_class && found.is_none());
    let (layout, mut teams) = match (shape, other_platform) {
        (Shape::OneTeam, _) if unknown_download::is_one(folder, &entries) => refuse!(
            "its files are named as if they were several students', but in no layout that is known; put each team's files in a folder of its own, or for one team write NAME=PATH"
        ),
        (Shape::OneTeam, _)
            if settings.run.is_none()
                && settings.build.is_none()
                && unknown_download::is_a_script_for_each(folder, &entries, game) =>
        {
            refuse!(
                "its scripts could each be a team's; for a class add --platform folders, and for one team write NAME=PATH"
            )
        }
        (Shape::OneTeam, _) => return Ok(None),
        (Shape::Folders, None)
            if found.is_none() && !is_class && unknown_download::is_in_sections(&entries, game) =>
        {
            refuse!(
                "each of its folders holds several projects, as if it were a class of its own; give each of those folders, or if each is one team's add --platform folders"
            )
        }
        (Shape::Wrapper(inner), _) => {
            let Some(class) = self::teams(inner, game, settings, account)? else { return Ok(None) };
            for beside in entries.iter().filter(|entry| *entry != inner) {
                account.leave_out(beside, "it lies beside the class's folder, not in it");
            }
            class
        }
        (_, Some(said)) => {
            refuse!("nothing in it is named as in {}; {NAME_THE_PLATFORM}", layout(said))
        }
        (Shape::Programs, None) => {
            ("a program for each team", folders::flat_teams(&entries, account))
        }
        (Shape::Folders, None) => {
            let platform = found.unwrap_or(Platform::Folders);
            (
                layout(platform),
                download(platform, folder, entries.clone(), game, settings, account)?,
            )
        }
    };
    for entry in &all {
        why_unread(folder, entry).into_iter().for_each(|reason| account.leave_out(entry, reason));
    }
    teams.iter_mut().for_each(|team| team.origin.private_paths.push(folder.to_owned()));
    Ok(Some((layout, teams)))
}

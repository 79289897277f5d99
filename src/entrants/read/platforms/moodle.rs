//! Moodle's download: `<name>_<id>_assignsubmission_<kind>`, as a folder or before each file's name.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::reader::{Download, Naming, PlatformReader};
use crate::entrants::files::archive;
use crate::entrants::read::account::Account;
use crate::entrants::read::folders;
use crate::entrants::read::names::{is_file_name, is_number, student};
use crate::entrants::submission::{Source, Submission};
use crate::model::Student;
use crate::model::identifier::plain;
use crate::support::files::file_name;

pub const READER: PlatformReader =
    PlatformReader { name: "Moodle", naming: Naming::Unmistakable, marker: None, is_upload, teams };

const GROUP_WORDS: [&str; 8] =
    ["group", "team", "pair", "gruppe", "groupe", "grupo", "groep", "gruppo"];

struct HandedIn<'a> {
    path: &'a PathBuf,
    /// False for online text, comments and the like.
    is_file: bool,
    /// Empty for a folder.
    file: String,
}

/// The name and the number of a student or a group. Moodle's default group has no number.
type Owner = (String, String);

fn part(path: &PathBuf) -> Option<(Owner, HandedIn<'_>)> {
    let whole = file_name(path);
    let (owner, rest) = whole.split_once("_assignsubmission_")?;
    let (name, id) = owner.rsplit_once('_').filter(|(_, id)| is_number(id)).unwrap_or((owner, ""));
    let (kind, file) = rest.split_once('_').unwrap_or((rest, ""));
    let is_file = kind == "file" || kind.starts_with("file.");
    Some(((name.into(), id.into()), HandedIn { path, is_file, file: file.into() }))
}

fn is_upload(entry: &Path) -> bool {
    part(&entry.to_owned()).is_some()
}

/// An assignment is for groups or for single students, and only the names hint at which.
fn are_groups(owners: &[&Owner]) -> bool {
    let is_group = |(name, _): &&&Owner| {
        name.ends_with(|c: char| c.is_ascii_digit())
            || name.split([' ', '-']).any(|word| GROUP_WORDS.contains(&plain(word).as_str()))
    };
    owners.iter().any(|(_, id)| id.is_empty())
        || owners.iter().filter(is_group).count() * 2 > owners.len()
}

fn source(parts: &[HandedIn], account: &mut Account) -> Source {
    let (uploads, texts): (Vec<&HandedIn>, Vec<&HandedIn>) =
        parts.iter().partition(|part| part.is_file);
    for text in &texts {
        account.leave_out(text.path, "it is online text or a comment, not a file");
    }
    let folder = |path: &Path| Source::Folder(path.canonicalize().unwrap_or_else(|_| path.into()));
    match (&uploads[..], &texts[..]) {
        ([only], _) | ([], [only]) if only.path.is_dir() => folder(only.path),
        ([], _) => Source::Unusable(
            "only online text was handed in; fetch the work, and enter it as NAME=PATH".into(),
        ),
        _ => {
            // A lone archive keeps Moodle's long name, since stored fingerprints include that name.
            let named = |part: &&HandedIn| {
                let is_lone = uploads.len() == 1 && archive::is_archive(part.path);
                let keeps_name = is_lone || !is_file_name(&part.file);
                let name = if keeps_name { file_name(part.path) } else { part.file.clone() };
                (part.path.clone(), name)
            };
            Source::Files(uploads.iter().map(named).collect())
        }
    }
}

/// A team for each student or group, and one for each other folder, archive or program.
fn teams(download: &Download, account: &mut Account) -> Result<Vec<Submission>> {
    let mut owners = BTreeMap::<Owner, Vec<HandedIn>>::new();
    for (owner, part) in download.entries.iter().filter_map(part) {
        owners.entry(owner).or_default().push(part);
    }
    let are_groups = are_groups(&owners.keys().collect::<Vec<_>>());
    if are_groups {
        account.changes.push("the names are taken as groups', not students'".into());
    } else if !download.has_members {
        account
            .changes
            .push("the names are taken as students'; if they are groups', list who is in each with --members".into());
    }
    let mut owners: Vec<_> = owners.into_iter().collect();
    owners.sort_by_key(|(_, parts)| parts[0].path);
    let team = |((name, id), parts): (Owner, Vec<HandedIn>)| {
        let participant = if id.is_empty() { id } else { format!("Participant {id}") };
        let member = if are_groups {
            student("", &[(Student::GROUP, &name)])
        } else {
            student(&name, &[(Student::MOODLE_ID, &participant)])
        };
        let identifiers =
            vec![(Student::MOODLE_ID.into(), participant), ("Full name".into(), name.clone())];
        let team = Submission::new(name, source(&parts, account));
        Submission { identifiers, members: vec![member], ..team }
    };
    let mut teams: Vec<_> = owners.into_iter().map(team).collect();
    let others: Vec<_> = download.entries.iter().filter(|one| !is_upload(one)).cloned().collect();
    teams.extend(folders::teams(&others, download.game, false, account));
    Ok(teams)
}

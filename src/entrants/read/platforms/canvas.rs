//! Canvas's download: one flat folder of `<name>[_LATE]_<userid>_<fileid>_<file>`.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::reader::{Download, Naming, PlatformReader};
use crate::entrants::files::kind::{FileKind, kind};
use crate::entrants::read::account::Account;
use crate::entrants::read::names::{is_file_name, is_number, student};
use crate::entrants::submission::{Source, Submission};
use crate::model::Student;
use crate::support::files::file_name;
use crate::support::{quote, read_text};

pub const READER: PlatformReader =
    PlatformReader { name: "Canvas", naming: Naming::Loose, marker: None, is_upload, teams };

/// The heading of the code that stands for a student while grading is anonymous.
const ANONYMOUS_ID: &str = "Anonymous ID";
const UUID_CHARS: usize = 36;
/// How many of a team's files are searched for the names of its others.
const SEARCHED_FILES: usize = 200;

/// One way to read a file's name.
#[derive(Clone, Debug, PartialEq)]
struct Upload {
    owner: String,
    late: bool,
    id: String,
    is_anonymous: bool,
    /// `None` for the page that Canvas makes of a link or a text entry.
    file_id: Option<String>,
    name: String,
}

/// The ways to read a name. There are two if a group's name ends in a number, or a file's name
/// starts with one.
fn readings(name: &str) -> Vec<Upload> {
    let parts: Vec<&str> = name.split('_').collect();
    let reading = |at: usize, is_anonymous: bool| {
        let (file_id, name) = match parts.get(at + 1..)? {
            [page @ ("link.html" | "text.html")] => (None, page.to_string()),
            [id, name @ ..] if is_number(id) => (Some(id.to_string()), name.join("_")),
            _ => return None,
        };
        let (late, owner) = if is_anonymous {
            (at == 2, parts[at - 1..=at].join("_"))
        } else {
            let late = at > 1 && parts[at - 1].eq_ignore_ascii_case("late");
            (late, parts[..at - usize::from(late)].join("_"))
        };
        let id = parts[at].into();
        is_file_name(&name).then_some(Upload { owner, late, id, is_anonymous, file_id, name })
    };
    match parts[..] {
        ["anon", ..] => reading(1, true).into_iter().collect(),
        ["LATE", "anon", ..] => reading(2, true).into_iter().collect(),
        _ => {
            let named = |at: usize| reading(at, false).filter(|_| is_number(parts[at]));
            let first = (1..parts.len()).find(|&at| named(at).is_some());
            let places = first.into_iter().flat_map(|at| [at, at + 1]);
            places.filter_map(named).collect()
        }
    }
}

fn is_upload(entry: &Path) -> bool {
    entry.is_file() && !readings(&file_name(entry)).is_empty()
}

/// Picks one reading of each name, by what the rest of the download looks like.
fn choose_readings<'a>(
    files: &[(&'a PathBuf, Vec<Upload>)],
    account: &mut Account,
) -> Vec<(&'a PathBuf, Upload)> {
    let sure: Vec<&Upload> =
        files.iter().filter(|(_, ways)| ways.len() == 1).map(|(_, ways)| &ways[0]).collect();
    let usual = |length: fn(&Upload) -> Option<usize>| {
        let mut lengths: Vec<usize> = sure.iter().filter_map(|one| length(one)).collect();
        lengths.sort_unstable();
        lengths.get(lengths.len() / 2).copied()
    };
    let id_length = usual(|one| Some(one.id.len()));
    let file_id_length = usual(|one| one.file_id.as_ref().map(String::len));
    let mut uses = HashMap::<_, usize>::new();
    for (_, ways) in files {
        *uses.entry((&ways[0].id, &ways[0].file_id)).or_default() += 1;
    }
    let oddness = |one: &Upload| {
        let of_file = one.file_id.as_ref().zip(file_id_length);
        id_length.map_or(0, |usual| usual.abs_diff(one.id.len()))
            + of_file.map_or(0, |(id, usual)| usual.abs_diff(id.len()))
    };
    let mut pick = |path: &Path, ways: &[Upload]| {
        let [first, second] = ways else { return ways[0].clone() };
        if sure.iter().any(|one| (&one.owner, &one.id) == (&first.owner, &first.id)) {
            return first.clone();
        }
        // No two files share a file number, so a reading that repeats one is wrong.
        if uses[&(&first.id, &first.file_id)] > 1 {
            return second.clone();
        }
        let rank = |one: &Upload| (oddness(one), one.id.len() < 3);
        let (best, other) =
            if rank(second) < rank(first) { (second, first) } else { (first, second) };
        if oddness(best) == oddness(other) {
            account.doubts.push(format!(
                "{} is taken as the work of user {}, not {}; if that is wrong, rename it to NAME_{}_0_FILE",
                quote(file_name(path)),
                best.id,
                other.id,
                other.id
            ));
        }
        best.clone()
    };
    files.iter().map(|(path, ways)| (*path, pick(path, ways))).collect()
}

/// Canvas renames a second upload of `board.cpp` to `board-1.cpp`, and later ones with a UUID.
fn without_copy_mark(name: &str) -> String {
    let (stem, ending) = name.split_at(name.find('.').unwrap_or(name.len()));
    let is_uuid = |mark: &str| {
        mark.split('-').map(str::len).eq([0, 8, 4, 4, 4, 12])
            && mark.chars().all(|c| c == '-' || c.is_ascii_hexdigit())
    };
    let by_uuid = stem.split_at_checked(stem.len().saturating_sub(UUID_CHARS + 1));
    let by_number = stem.rsplit_once('-').filter(|(_, copy)| is_number(copy) && copy.len() < 3);
    let stem =
        by_uuid.filter(|(_, mark)| is_uuid(mark)).or(by_number).map_or(stem, |split| split.0);
    Some(format!("{stem}{ending}")).filter(|name| is_file_name(name)).unwrap_or_else(|| name.into())
}

/// Names each of a team's files, without the number that Canvas adds to a repeated upload. The
/// number stays if it tells two files apart, or if the team's code uses it.
fn own_names(
    owner: &str,
    uploads: &[(&PathBuf, Upload)],
    account: &mut Account,
) -> Vec<(PathBuf, String)> {
    let mut uses = HashMap::<String, usize>::new();
    for (_, upload) in uploads {
        *uses.entry(without_copy_mark(&upload.name)).or_default() += 1;
    }
    let is_mentioned = |own: &Path, name: &str| {
        let others = uploads.iter().take(SEARCHED_FILES).filter(|(path, _)| *path != own);
        let mut code =
            others.filter(|(path, _)| !matches!(kind(path), FileKind::Data | FileKind::Native));
        code.any(|(path, _)| read_text(path).is_ok_and(|text| text.contains(name)))
    };
    let named = |(path, Upload { name, .. }): &(&PathBuf, Upload)| {
        let first = without_copy_mark(name);
        if first == *name || uses[&first] > 1 || is_mentioned(path, name) {
            return (path.to_path_buf(), name.clone());
        }
        let [owner, old, new] = [owner, name, &first].map(quote);
        account.changes.push(format!("{owner}: {old} is renamed to {new}, as a repeated upload"));
        (path.to_path_buf(), first)
    };
    uploads.iter().map(named).collect()
}

fn team(mut uploads: Vec<(&PathBuf, Upload)>, account: &mut Account) -> Submission {
    let Upload { owner, id, is_anonymous, .. } = uploads[0].1.clone();
    let late = if uploads.iter().any(|(_, upload)| upload.late) { "yes" } else { "no" };
    let age = |upload: &Upload| upload.file_id.clone().map(|id| (id.len(), id));
    let mut newest = HashMap::new();
    for (_, upload) in &uploads {
        let known = newest.entry(upload.name.clone()).or_default();
        *known = age(upload).max(Option::take(known));
    }
    uploads.retain(|(path, upload)| {
        let reason = match age(upload) {
            None => "it is a link or a text entry, not a file",
            age if age != newest[&upload.name] => "a later upload has the same name",
            _ => return true,
        };
        account.leave_out(path, reason);
        false
    });
    let source = match own_names(&owner, &uploads, account) {
        files if files.is_empty() => Source::Unusable(
            "only a link or a text entry was handed in; fetch the work, and enter it as NAME=PATH"
                .into(),
        ),
        files => Source::Files(files),
    };
    let (heading, name) =
        if is_anonymous { (ANONYMOUS_ID, "") } else { (Student::CANVAS_ID, owner.as_str()) };
    let members = vec![student(name, &[(heading, &id)])];
    let identifiers = vec![(heading.into(), id), (Student::LATE.into(), late.into())];
    Submission { identifiers, members, ..Submission::new(owner, source) }
}

fn teams(download: &Download, account: &mut Account) -> Result<Vec<Submission>> {
    let (uploads, others): (Vec<_>, Vec<_>) =
        download.entries.iter().partition(|entry| is_upload(entry));
    for other in others {
        account.leave_out(other, "it is not a file that is named as Canvas names them");
    }
    let files: Vec<_> =
        uploads.into_iter().map(|path| (path, readings(&file_name(path)))).collect();
    let mut owners = BTreeMap::<_, Vec<_>>::new();
    for (path, upload) in choose_readings(&files, account) {
        owners.entry((upload.owner.clone(), upload.id.clone())).or_default().push((path, upload));
    }
    Ok(owners.into_values().map(|uploads| team(uploads, account)).collect())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded_cases())]

        #[test]
        fn a_canvas_name_splits_into_its_parts(
            owner in "[a-k]{1,9}", late: bool, id in "[0-9]{1,7}", stem in "[a-z]{1,5}(_[a-z0-9]{1,3})?", copy in "(-[1-9])?",
        ) {
            let (mark, name) = (if late { "_LATE" } else { "" }, format!("{stem}{copy}.tar.gz"));
            let read = readings(&format!("{owner}{mark}_{id}_77_{name}"));
            prop_assert_eq!(without_copy_mark(&name), format!("{stem}.tar.gz"));
            prop_assert_eq!(read, [Upload { owner, late, id, is_anonymous: false, file_id: Some("77".into()), name }]);
        }
    }
}

//! The bulk downloads of course platforms: whose files are whose, and what the gradebook calls them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use crate::entrants::submission::{Source, Submission};
use crate::support::files::file_name;
use crate::support::input::read_text;

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

#[derive(Debug, PartialEq)]
struct CanvasFile {
    student: String,
    late: bool,
    id: String,
    name: String,
}

/// Reads `<name>[_LATE]_<userid>_<fileid>_<filename>`.
fn canvas_file(name: &str) -> Option<CanvasFile> {
    let parts: Vec<&str> = name.split('_').collect();
    let at = (1..parts.len().saturating_sub(2))
        .find(|&at| is_number(parts[at]) && is_number(parts[at + 1]))?;
    let late = at > 1 && parts[at - 1].eq_ignore_ascii_case("late");
    let name = parts[at + 2..].join("_");
    // Canvas renames a second upload of `board.cpp` to `board-1.cpp`, which no Makefile expects.
    let (stem, ending) = name.split_at(name.find('.').unwrap_or(name.len()));
    let stem = stem
        .rsplit_once('-')
        .filter(|(_, copy)| is_number(copy) && copy.len() < 3)
        .map_or(stem, |(stem, _)| stem);
    let student = parts[..at - usize::from(late)].join("_");
    let name = format!("{stem}{ending}");
    (!["", ".", ".."].contains(&name.as_str())).then(|| CanvasFile {
        student,
        late,
        id: parts[at].into(),
        name,
    })
}

/// The teams of a Canvas download, if that is what most of these files are.
pub fn canvas(entries: &[PathBuf]) -> Option<Vec<Submission>> {
    let mut students = BTreeMap::<(String, String), Vec<(&PathBuf, CanvasFile)>>::new();
    for entry in entries.iter().filter(|entry| entry.is_file()) {
        if let Some(file) = canvas_file(&file_name(entry)) {
            students
                .entry((file.student.clone(), file.id.clone()))
                .or_default()
                .push((entry, file));
        }
    }
    let is_canvas = students.values().map(Vec::len).sum::<usize>() * 4 > entries.len() * 3;
    let team = |((student, id), files): ((String, String), Vec<(&PathBuf, CanvasFile)>)| {
        let late = if files.iter().any(|(_, file)| file.late) { "yes" } else { "no" };
        let files = files.into_iter().map(|(path, file)| (path.clone(), file.name)).collect();
        let identifiers = vec![("ID".into(), id), ("Late".into(), late.into())];
        Submission { identifiers, ..Submission::new(student, Source::Files(files)) }
    };
    is_canvas.then(|| students.into_iter().map(team).collect())
}

/// Reads `<Full Name>_<id>_assignsubmission_file` as the name and the id.
fn moodle_folder(name: &str) -> Option<(&str, &str)> {
    name.split_once("_assignsubmission_")?.0.rsplit_once('_')
}

/// Whether this is one team's folder in a platform's download.
pub fn is_export(folder: &Path) -> bool {
    let name = file_name(folder);
    moodle_folder(&name).is_some() || name.strip_prefix("submission_").is_some_and(is_number)
}

/// Replaces Moodle's and Gradescope's folder names by the students' own.
pub fn name_teams(class: &Path, teams: &mut [Submission]) {
    let metadata = read_text(&class.join("submission_metadata.yml")).unwrap_or_default();
    let metadata: BTreeMap<String, GradescopeEntry> =
        serde_saphyr::from_str(&metadata).unwrap_or_default();
    for team in teams {
        let folder = team.name.clone();
        if let Some((name, id)) = moodle_folder(&folder) {
            team.identifiers = vec![
                ("Identifier".into(), format!("Participant {id}")),
                ("Full name".into(), name.into()),
            ];
            team.name = name.into();
        } else if let Some(entry) = metadata.get(&folder).filter(|one| !one.submitters.is_empty()) {
            let all = |field: fn(&Submitter) -> &Option<String>| -> Vec<&str> {
                entry.submitters.iter().filter_map(|one| field(one).as_deref()).collect()
            };
            team.identifiers = vec![
                ("SID".into(), all(|one| &one.sid).join("; ")),
                ("Email".into(), all(|one| &one.email).join("; ")),
            ];
            team.name = all(|one| &one.name).join(" & ");
        }
    }
}

/// One submission in Gradescope's metadata. The keys are Ruby symbols, hence the colons.
#[derive(Deserialize)]
struct GradescopeEntry {
    #[serde(default, rename = ":submitters")]
    submitters: Vec<Submitter>,
}

#[derive(Deserialize)]
struct Submitter {
    #[serde(rename = ":name")]
    name: Option<String>,
    #[serde(rename = ":sid")]
    sid: Option<String>,
    #[serde(rename = ":email")]
    email: Option<String>,
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded_cases())]

        #[test]
        fn a_canvas_name_splits_into_its_parts(
            student in "[a-k]{1,9}", late: bool, id in "[0-9]{1,7}", stem in "[a-z]{1,5}(_[a-z0-9]{1,3})?", copy in "(-[1-9])?",
        ) {
            let mark = if late { "_LATE" } else { "" };
            let read = canvas_file(&format!("{student}{mark}_{id}_77_{stem}{copy}.tar.gz"));
            prop_assert_eq!(read, Some(CanvasFile { student, late, id, name: format!("{stem}.tar.gz") }));
        }
    }
}

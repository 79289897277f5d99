//! Brightspace's download: `<user>-<assignment> - <name> - <date>` for each attempt, as a folder or
//! with ` - <file>` after it. A group's has the group's number and name, and then who handed it in.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;
use jiff::civil::DateTime;

use super::reader::{Download, Naming, PlatformReader};
use crate::entrants::read::account::Account;
use crate::entrants::read::names::{is_file_name, is_number, is_private, pseudonym, student};
use crate::entrants::submission::{Source, Submission};
use crate::model::Student;
use crate::support::files::file_name;
use crate::support::{quote, refuse};

pub const READER: PlatformReader = PlatformReader {
    name: "Brightspace",
    naming: Naming::Unmistakable,
    marker: None,
    is_upload,
    teams,
};

/// The download's own list of what it holds.
const INDEX: &str = "index.html";
const SEPARATOR: &str = " - ";
/// A date's forms once it has no commas, and has a colon in its time.
const DATE_FORMS: [&str; 8] = [
    "%b %d %Y %I:%M %p",
    "%B %d %Y %I:%M %p",
    "%d %b %Y %I:%M %p",
    "%d %B %Y %I:%M %p",
    "%b %d %Y %H:%M",
    "%B %d %Y %H:%M",
    "%d %b %Y %H:%M",
    "%d %B %Y %H:%M",
];

/// The fields in the name of one file or folder of the download.
#[derive(Debug, PartialEq)]
struct AttemptName {
    id: String,
    /// The name of the student or the group.
    name: String,
    /// Who handed it in, for a group.
    sender: Option<String>,
    /// The date as it is written, in any language.
    date: String,
    /// `None` for a folder.
    file: Option<String>,
}

fn holds_a_year(text: &str) -> bool {
    let is_year = |word: &str| word.len() == 4 && word.starts_with("20");
    text.split(|c: char| !c.is_ascii_digit()).any(is_year)
}

fn parse_name(name: &str) -> Option<AttemptName> {
    let fields: Vec<&str> = name.split(SEPARATOR).collect();
    let (id, _) = fields[0].split_once('-').filter(|(id, of)| is_number(id) && is_number(of))?;
    // A name can hold a year too, but a date also has a day and a time.
    let is_date = |field: &str| {
        holds_a_year(field) && field.chars().filter(char::is_ascii_digit).count() >= 8
    };
    let date_at = (2..fields.len()).find(|&at| is_date(fields[at]))?;
    let file = Some(fields[date_at + 1..].join(SEPARATOR)).filter(|file| is_file_name(file));
    let names = &fields[1..date_at];
    let (name, sender) = match names {
        [group @ .., sender] if !group.is_empty() => {
            (group.join(SEPARATOR), Some(sender.to_string()))
        }
        _ => (names[0].into(), None),
    };
    Some(AttemptName { id: id.into(), name, sender, date: fields[date_at].into(), file })
}

fn is_upload(entry: &Path) -> bool {
    parse_name(&file_name(entry)).is_some()
}

/// Parses a date whose month is in English. A time is written as `919 PM`, `2119` or `21_19`.
fn moment(date: &str) -> Option<DateTime> {
    let date = date.replace([',', ':', '_', '.'], "");
    let mut words: Vec<String> = date.split_whitespace().map(String::from).collect();
    let time = words.get_mut(3).filter(|time| is_number(time) && time.len() >= 3)?;
    time.insert(time.len() - 2, ':');
    let date = words.join(" ");
    DATE_FORMS.iter().find_map(|form| DateTime::strptime(form, &date).ok())
}

/// Splits a student's name from the number or login that some schools put beside it, which must not
/// be published.
fn split_name(whole: &str) -> (String, Vec<(&'static str, &str)>) {
    let has_digit = |word: &&str| word.contains(|c: char| c.is_ascii_digit()) || is_private(word);
    let (codes, words): (Vec<&str>, Vec<&str>) = whole.split_whitespace().partition(has_digit);
    let heading = |code: &str| if is_number(code) { Student::SID } else { Student::USERNAME };
    (words.join(" "), codes.into_iter().map(|code| (heading(code), code)).collect())
}

fn team(
    id: &str,
    mut parts: Vec<(&PathBuf, AttemptName)>,
    account: &mut Account,
) -> Result<Submission> {
    if parts.iter().any(|(_, part)| part.date != parts[0].1.date) {
        if let Some((path, _)) = parts.iter().find(|(_, part)| moment(&part.date).is_none()) {
            refuse!(
                "the date of {} cannot be read, so the last of this student's attempts is not known; download with Brightspace in English, or delete the earlier attempts",
                quote(file_name(path))
            );
        }
        parts.sort_by_key(|(_, part)| moment(&part.date));
    }
    let last = parts[parts.len() - 1].1.date.clone();
    let (parts, earlier): (Vec<_>, Vec<_>) =
        parts.into_iter().partition(|(_, one)| one.date == last);
    for (path, _) in earlier {
        account.leave_out(path, "a later attempt replaces it");
    }
    let own_name = |(path, part): &(&PathBuf, AttemptName)| {
        (path.to_path_buf(), part.file.clone().unwrap_or_else(|| file_name(path)))
    };
    let source = match &parts[..] {
        [(folder, _)] if folder.is_dir() => Source::Folder(folder.canonicalize()?),
        _ => Source::Files(parts.iter().map(own_name).collect()),
    };
    let AttemptName { name, sender, .. } = &parts[0].1;
    let (person, mut identifiers) = split_name(sender.as_ref().unwrap_or(name));
    // A group's number stays the same whoever hands in, so it is what the team is known by.
    identifiers.insert(0, (Student::BRIGHTSPACE_ID, id));
    let member = student(&person, &identifiers);
    let name = match sender {
        Some(_) => name.clone(),
        None if person.is_empty() => pseudonym(id),
        None => person,
    };
    let identifiers = member.identifiers.clone();
    Ok(Submission { identifiers, members: vec![member], ..Submission::new(name, source) })
}

/// A team for each student or group, with its last attempt.
fn teams(download: &Download, account: &mut Account) -> Result<Vec<Submission>> {
    let mut owners = BTreeMap::<String, Vec<_>>::new();
    for entry in download.entries.iter().filter(|entry| file_name(entry) != INDEX) {
        match parse_name(&file_name(entry)) {
            Some(part) => owners.entry(part.id.clone()).or_default().push((entry, part)),
            None => account.leave_out(entry, "it is not named as Brightspace names an attempt"),
        }
    }
    owners.into_iter().map(|(id, parts)| team(&id, parts, account)).collect()
}

#[cfg(test)]
mod tests {
    use jiff::civil::date;
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded_cases())]

        #[test]
        fn an_attempts_name_gives_its_owner_its_time_and_its_file(
            month in 1..=12i8, day in 1..=28i8, hour in 0..24i8, minute in 0..60i8,
            form in prop::sample::select(vec!["%b %-d, %Y %-I%M %p", "%d %B %Y %-I%M %p", "%-d %B, %Y %H%M", "%b %-d, %Y %H_%M"]),
            group in prop::option::of("Team 20[0-9]{2}( - [a-z]{3})?"),
            file in prop::option::of("[a-z]{1,5}( - v2026)?\\.py"),
        ) {
            let at = date(2026, month, day).at(hour, minute, 0, 0);
            let written = at.strftime(form).to_string();
            let fields = [Some("501-77"), group.as_deref(), Some("Ada Byron"), Some(&written), file.as_deref()];
            let read = parse_name(&fields.into_iter().flatten().collect::<Vec<_>>().join(SEPARATOR)).unwrap();
            prop_assert_eq!(moment(&read.date), Some(at));
            let sender = group.as_ref().map(|_| "Ada Byron".into());
            let name = group.unwrap_or("Ada Byron".into());
            prop_assert_eq!(read, AttemptName { id: "501".into(), name, sender, date: written, file });
        }
    }
}

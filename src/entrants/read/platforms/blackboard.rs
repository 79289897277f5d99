//! Blackboard's download: one flat folder of `<assignment>_<username>_attempt_<time>_<file>`,
//! with a `.txt` receipt for each attempt.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::reader::{Download, Naming, PlatformReader};
use crate::entrants::read::account::Account;
use crate::entrants::read::names::{is_file_name, is_number, is_private, pseudonym, student};
use crate::entrants::submission::{Source, Submission, checked_name};
use crate::model::Student;
use crate::support::files::file_name;
use crate::support::read_text;

pub const READER: PlatformReader = PlatformReader {
    name: "Blackboard",
    naming: Naming::Unmistakable,
    marker: None,
    is_upload,
    teams,
};

const TIME_CHARS: usize = "2026-03-09-17-00-00".len();

#[derive(Default)]
struct Attempt {
    receipt: Option<PathBuf>,
    files: Vec<(PathBuf, String)>,
}

/// Splits a name into `<assignment>_<username>`, the time, and the file's own name. A receipt has
/// no name of its own.
fn split(name: &str) -> Option<(&str, &str, Option<&str>)> {
    name.match_indices("_attempt_").find_map(|(at, mark)| {
        let (time, rest) = name[at + mark.len()..].split_at_checked(TIME_CHARS)?;
        let file = rest.strip_prefix('_').filter(|file| is_file_name(file));
        let is_time = time.split('-').filter(|part| is_number(part)).count() == 6;
        (is_time && (file.is_some() || rest == ".txt")).then_some((&name[..at], time, file))
    })
}

fn is_upload(entry: &Path) -> bool {
    split(&file_name(entry)).is_some()
}

/// The name and the username in a receipt's first line, `Name: Ada Byron (abyron)`.
fn signature(receipt: &Path) -> Option<(String, String)> {
    let text = read_text(receipt).ok()?;
    let (_, who) = text.lines().next()?.split_once(':')?;
    let (name, username) = who.trim().strip_suffix(')')?.rsplit_once('(')?;
    Some((name.trim().into(), username.into()))
}

/// The assignment and a username can both hold `_`, but only the assignment is common to all.
fn assignment<'a>(stems: &[&'a String]) -> &'a str {
    let Some(first) = stems.first() else { return "" };
    let mut starts = first.rmatch_indices('_').map(|(at, _)| &first[..=at]);
    starts.find(|start| stems.iter().all(|stem| stem.starts_with(start))).unwrap_or_default()
}

fn team(
    stem: &str,
    assignment: &str,
    attempts: &BTreeMap<String, Attempt>,
    account: &mut Account,
) -> Submission {
    let receipts = attempts.values().filter_map(|attempt| signature(attempt.receipt.as_ref()?));
    let signed = receipts.rev().find(|(_, username)| stem.ends_with(&format!("_{username}")));
    let (name, username) =
        signed.unwrap_or_else(|| (String::new(), stem[assignment.len()..].to_owned()));
    let mut with_files = attempts.values().rev().filter(|attempt| !attempt.files.is_empty());
    let source = match with_files.next() {
        Some(latest) => Source::Files(latest.files.clone()),
        None => Source::Unusable(
            "no file was handed in; see its receipt for any text, and enter the work by name"
                .into(),
        ),
    };
    for (earlier, _) in with_files.flat_map(|attempt| &attempt.files) {
        account.leave_out(earlier, "a later attempt replaces it");
    }
    let empty = attempts.values().filter(|attempt| attempt.files.is_empty());
    for receipt in empty.filter_map(|attempt| attempt.receipt.as_ref()) {
        account.leave_out(receipt, "this attempt has no file");
    }
    let public = [&name, &username].into_iter().filter(|name| !is_private(name));
    let public = public.filter_map(|name| checked_name(name).ok()).next();
    let public = public.unwrap_or_else(|| pseudonym(stem));
    Submission {
        members: vec![student(&name, &[(Student::USERNAME, &username)])],
        identifiers: vec![(Student::USERNAME.into(), username)],
        ..Submission::new(public, source)
    }
}

fn teams(download: &Download, account: &mut Account) -> Result<Vec<Submission>> {
    let mut students = BTreeMap::<String, BTreeMap<String, Attempt>>::new();
    for entry in download.entries {
        let name = file_name(entry);
        let Some((stem, time, file)) = split(&name) else {
            account.leave_out(entry, "it is not named as Blackboard names an attempt's files");
            continue;
        };
        let attempt = students.entry(stem.into()).or_default().entry(time.into()).or_default();
        match file {
            Some(file) => attempt.files.push((entry.clone(), file.into())),
            None => attempt.receipt = Some(entry.clone()),
        }
    }
    let assignment = assignment(&students.keys().collect::<Vec<_>>());
    Ok(students.iter().map(|(stem, attempts)| team(stem, assignment, attempts, account)).collect())
}

//! Gradescope's download: a `submission_<id>` for each team, and a file that says whose each is.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
use serde::Deserialize;

use super::account::Account;
use super::names::{is_number, student};
use crate::entrants::submission::{Source, Submission};
use crate::model::class::Student;
use crate::support::input::read_up_to;
use crate::support::refusal::refusal;
use crate::support::text::{printable, quote};

pub const METADATA: &str = "submission_metadata.yml";
const MAX_METADATA_BYTES: u64 = 1 << 30;

/// The keys are Ruby symbols, hence the colons.
#[derive(Deserialize)]
struct Entry {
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

pub fn is_submission(name: &str) -> bool {
    name.strip_prefix("submission_").is_some_and(is_number)
}

fn metadata(file: &Path) -> Result<BTreeMap<String, Entry>> {
    if !file.is_file() {
        return Ok(BTreeMap::new());
    }
    // Every earlier attempt is listed with its results, so only the file's size is a fair limit.
    let bytes = read_up_to(file, MAX_METADATA_BYTES).map_err(|cause| cause.about(file))?;
    let options = serde_saphyr::options! {
        budget: serde_saphyr::budget! { max_nodes: usize::MAX, max_events: usize::MAX },
    };
    Ok(serde_saphyr::from_str_with_options(&String::from_utf8_lossy(&bytes), options).map_err(
        |cause| {
            let line = cause.location().map_or(1, |at| at.line());
            let cause = printable(cause.to_string().lines().next().unwrap_or_default());
            refusal!("{METADATA} line {line}: {cause}; export the submissions again")
        },
    )?)
}

fn name_team(team: &mut Submission, submitters: &[Submitter]) {
    let all = |field: fn(&Submitter) -> &Option<String>| -> Vec<&str> {
        submitters.iter().filter_map(|one| field(one).as_deref()).collect()
    };
    team.identifiers = vec![
        (Student::SID.into(), all(|one| &one.sid).join("; ")),
        (Student::EMAIL.into(), all(|one| &one.email).join("; ")),
    ];
    let name = all(|one| &one.name).join(" & ");
    if !name.trim().is_empty() {
        team.name = name;
    }
    let member = |one: &Submitter| {
        let [name, sid, email] =
            [&one.name, &one.sid, &one.email].map(|field| field.as_deref().unwrap_or_default());
        student(name, &[(Student::SID, sid), (Student::EMAIL, email)])
    };
    team.members = submitters.iter().map(member).collect();
}

/// Names the teams after their submitters, and adds those whose files are missing.
pub fn name_teams(class: &Path, teams: &mut Vec<Submission>, account: &mut Account) -> Result<()> {
    let mut entries = metadata(&class.join(METADATA))?;
    entries.retain(|_, entry| !entry.submitters.is_empty());
    for team in teams.iter_mut() {
        if let Some(entry) = entries.remove(&team.name) {
            name_team(team, &entry.submitters);
        } else if is_submission(&team.name) {
            let name = quote(&team.name);
            account
                .doubts
                .push(format!("no {METADATA} says whose {name} is, so it has no members"));
        }
    }
    for (folder, entry) in entries {
        let reason = format!("the download has no {}; export it again", quote(&folder));
        let mut team = Submission::new(folder, Source::Unusable(reason));
        name_team(&mut team, &entry.submitters);
        teams.push(team);
    }
    Ok(())
}

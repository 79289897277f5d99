//! Gradescope's download: a `submission_<id>` for each team, and a file that says whose each is.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
use serde::Deserialize;

use super::reader::{Download, Naming, PlatformReader};
use crate::entrants::files::archive;
use crate::entrants::read::account::Account;
use crate::entrants::read::folders;
use crate::entrants::read::names::{is_number, student};
use crate::entrants::submission::{Source, Submission};
use crate::model::Student;
use crate::support::files::file_name;
use crate::support::{printable, quote, read_up_to, refusal};

pub const READER: PlatformReader = PlatformReader {
    name: "Gradescope",
    naming: Naming::Distinct,
    marker: Some(METADATA),
    is_upload,
    teams,
};

const METADATA: &str = "submission_metadata.yml";
const MAX_METADATA_BYTES: u64 = 1 << 30;

/// What the metadata says of one submission. The keys are Ruby symbols, hence the colons.
#[derive(Deserialize)]
struct Listing {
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

fn is_submission(name: &str) -> bool {
    name.strip_prefix("submission_").is_some_and(is_number)
}

fn is_upload(entry: &Path) -> bool {
    is_submission(&archive::stem(entry))
}

fn metadata(file: &Path) -> Result<BTreeMap<String, Listing>> {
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

/// Makes a team of each submission and names it after its submitters. A team that the metadata
/// lists is entered even if its files are missing.
fn teams(download: &Download, account: &mut Account) -> Result<Vec<Submission>> {
    let mut entries = download.entries.to_vec();
    entries.retain(|entry| file_name(entry) != METADATA);
    let mut teams = folders::teams(&entries, download.game, false, account);
    let mut listings = metadata(&download.folder.join(METADATA))?;
    listings.retain(|_, listing| !listing.submitters.is_empty());
    for team in &mut teams {
        if let Some(listing) = listings.remove(&team.name) {
            name_team(team, &listing.submitters);
        } else if is_submission(&team.name) {
            let doubt =
                format!("no {METADATA} says whose {} is, so it has no members", quote(&team.name));
            account.doubts.push(doubt);
        }
    }
    for (folder, listing) in listings {
        let reason = format!("the download has no {}; export it again", quote(&folder));
        let mut team = Submission::new(folder, Source::Unusable(reason));
        name_team(&mut team, &listing.submitters);
        teams.push(team);
    }
    Ok(teams)
}

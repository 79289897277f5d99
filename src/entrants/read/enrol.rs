//! Names submissions, and matches them with the entrants that a tournament already has.

use std::collections::HashSet;
use std::path::Path;

use anyhow::Result;

use super::account::Account;
use super::recognise::recognise;
use super::repository::cloned_in;
use crate::entrants::deadline::Deadline;
use crate::entrants::files::digest::{file_digest, is_too_large};
use crate::entrants::files::java;
use crate::entrants::submission::{Commands, Repository, Source, Submission};
use crate::model::{ClassSettings, Entrant, Origin};
use crate::support::files::{file_name, stable_hash};
use crate::support::{quote, refuse, shell_word};

/// A fingerprint hashes this text in place of the contents of a submission that is too large. It is
/// never shown. Old results folders hashed their error message there, so these exact words must
/// stay even if the limits or the message change. Otherwise such a team would count as changed.
const OVERSIZED: &str =
    "it is over the limit of 1024 MiB or 50000 files; hand in only what the bot needs";

/// A submission that has to be built.
pub struct PendingBuild {
    pub submission: Submission,
    /// The position of the entrant that this is a new revision of.
    pub replaces: Option<usize>,
}

/// Returns the submissions that have to be built: those that are new, in `reruns`, or due another
/// try. A known team's identifiers are corrected, and any other change to it is refused.
/// `exception` holds the settings that this command gives in place of the class's. They stay with
/// each team that the command builds.
pub fn enrol(
    existing: &mut [Entrant],
    mut submissions: Vec<Submission>,
    reruns: &[usize],
    exception: &ClassSettings,
) -> Result<Vec<PendingBuild>> {
    let mut given = HashSet::new();
    for submission in &mut submissions {
        if submission.name_is_given && !given.insert(submission.name.clone()) {
            refuse!(
                "two entrants are called {}; give each a name of its own",
                quote(&submission.name)
            );
        }
        keep_commands(submission, existing);
        submission.origin.fingerprint = fingerprint(submission)?;
    }
    let known = recognise(existing, &submissions);
    for (submission, known) in submissions.iter_mut().zip(&known) {
        let is_taken = |old: &Entrant| old.team() == submission.name;
        if known.is_none() && submission.name_is_given && existing.iter().any(is_taken) {
            refuse!(
                "{} is the name of a team of other students in this folder; give the new team another name, or correct its identifiers and its place one at a time",
                quote(&submission.name)
            );
        }
        let is_rerun = known.is_some_and(|at| reruns.contains(&at));
        keep_exceptions(submission, known.map(|at| &existing[at]), exception, is_rerun)?;
    }
    make_names_distinct(existing, &mut submissions, &known);

    let mut changes = Vec::new();
    for (mut submission, replaces) in submissions.into_iter().zip(known) {
        if let Some(entrant) = replaces.map(|at| &mut existing[at]) {
            correct_students(entrant, &submission);
            submission.identifiers = entrant.identifiers.clone();
            submission.members = entrant.members.clone();
        }
        if let Some(at) = replaces.filter(|at| !reruns.contains(at)) {
            let before = &existing[at].origin.fingerprint;
            let is_same = *before == submission.origin.fingerprint;
            if is_same && !existing[at].retry_build {
                continue;
            }
            // An empty fingerprint means that the fetch failed, so the team is simply tried again.
            if !is_same && !before.is_empty() {
                let (name, rerun) = (quote(&submission.name), shell_word(&submission.name));
                refuse!(
                    "{name} has changed since its games were played; give --out a new folder, or put it back, or replay them with --rerun {rerun}"
                );
            }
        }
        changes.push(PendingBuild { submission, replaces });
    }
    Ok(changes)
}

/// Whether the team was entered as `NAME=PATH`.
fn is_named_with_its_place(origin: &Origin, name: &str) -> bool {
    origin.argument.strip_prefix(name).is_some_and(|rest| rest.starts_with('='))
}

/// Gives a submission what the staff have decided for its team alone, now or for an `old` build.
fn keep_exceptions(
    submission: &mut Submission,
    old: Option<&Entrant>,
    exception: &ClassSettings,
    is_rerun: bool,
) -> Result<()> {
    submission.origin.is_moved = old.is_some_and(|old| {
        is_named_with_its_place(&submission.origin, old.team())
            && (old.origin.is_moved || !is_named_with_its_place(&old.origin, old.team()))
    });
    submission.origin.overtaken_extension =
        old.and_then(|old| old.origin.overtaken_extension.clone());
    let mut exception =
        submission.origin.own_settings.take().unwrap_or_default().over(exception.clone());
    // The deadline in a team's row wins, unless the staff have singled the team out.
    if let Source::Git(Repository { deadline: Some(row), .. }) = &submission.source {
        exception.deadline.take_if(|typed| *typed != row.0 && !is_rerun);
    }
    let own =
        exception.over(old.and_then(|old| old.origin.own_settings.clone()).unwrap_or_default());
    if let Some(deadline) = own.deadline.clone().map(Deadline) {
        if let Source::Folder(folder) = &submission.source
            && let Some(clone) = cloned_in(folder, &deadline)
        {
            submission.source = Source::Git(clone);
        }
        if let Source::Git(repository) = &mut submission.source {
            repository.deadline = Some(deadline);
            submission.origin.fingerprint = fingerprint(submission)?;
        }
    }
    submission.origin.own_settings = (own != ClassSettings::default()).then_some(own);
    Ok(())
}

/// Leaves out what a class lists for a team whose work the staff have since taken from another place,
/// so that reading the class again does not undo that. The teams in `reruns` go back to their class.
pub fn keep_moves(
    existing: &mut [Entrant],
    submissions: Vec<Submission>,
    reruns: &[usize],
    account: &mut Account,
) -> Vec<Submission> {
    let (known, mut kept) = (recognise(existing, &submissions), Vec::new());
    for (submission, known) in submissions.into_iter().zip(known) {
        let old = known.filter(|at| !reruns.contains(at)).map(|at| &mut existing[at]);
        let moved = old.filter(|old| {
            old.origin.is_moved
                && old.origin.place != submission.origin.place
                && !is_named_with_its_place(&submission.origin, old.team())
        });
        match moved {
            Some(old) => {
                correct_students(old, &submission);
                let [name, place] = [old.team(), &old.origin.place].map(quote);
                let change = format!("{name} keeps the work that it was given from {place}");
                account.changes.push(change);
            }
            None => kept.push(submission),
        }
    }
    kept
}

fn correct_students(entrant: &mut Entrant, listed: &Submission) {
    if !listed.identifiers.is_empty() {
        entrant.identifiers = listed.identifiers.clone();
    }
    if !listed.members.is_empty() {
        entrant.members = listed.members.clone();
    }
}

/// `NAME=PATH` has no row to give commands in, so a team that moves keeps those that it had.
fn keep_commands(submission: &mut Submission, existing: &[Entrant]) {
    let is_moved = is_named_with_its_place(&submission.origin, &submission.name);
    let is_built =
        matches!(submission.source, Source::Folder(_) | Source::Files(_) | Source::Git(_));
    let before = existing.iter().find(|old| is_moved && is_built && old.team() == submission.name);
    if let Some([build, run]) = before.and_then(|old| old.origin.commands.clone()) {
        submission.commands = Commands { build, run };
    }
    let Commands { build, run } = submission.commands.clone();
    submission.origin.commands = (build.is_some() || run.is_some()).then_some([build, run]);
}

/// The entrants that came from one of the rosters or classes just read, and are no longer in it.
pub fn no_longer_listed(existing: &[Entrant], submissions: &[Submission]) -> Vec<usize> {
    let listing = |origin: &Origin| origin.typed_in.join(&origin.argument);
    let listings: HashSet<_> = submissions.iter().map(|one| listing(&one.origin)).collect();
    let known = recognise(existing, submissions);
    (0..existing.len())
        .filter(|&at| {
            listings.contains(&listing(&existing[at].origin)) && !known.contains(&Some(at))
        })
        .collect()
}

/// Gives each new team a name that is not taken. Two called `player` become `a/player` and
/// `b/player` if their folders differ, and otherwise `player` and `player-2`.
fn make_names_distinct(
    existing: &[Entrant],
    submissions: &mut [Submission],
    known: &[Option<usize>],
) {
    let mut taken: HashSet<String> =
        existing.iter().flat_map(|old| [old.name().into(), old.team().into()]).collect();
    taken.extend(submissions.iter().filter(|one| one.name_is_given).map(|one| one.name.clone()));
    let homes: Vec<(String, Option<String>)> =
        submissions.iter().map(|one| (one.name.clone(), parent_name(one))).collect();
    for ((submission, known), (name, home)) in submissions.iter_mut().zip(known).zip(&homes) {
        if let Some(at) = *known {
            submission.name = existing[at].team().into();
        } else if !submission.name_is_given {
            let has_namesake =
                homes.iter().any(|(other, other_home)| other == name && other_home != home);
            let base = match home {
                Some(home) if has_namesake => format!("{home}/{name}"),
                _ => name.clone(),
            };
            let numbered = (2..).map(|number| format!("{base}-{number}"));
            let free =
                [base.clone()].into_iter().chain(numbered).find(|name| !taken.contains(name));
            submission.name = free.unwrap_or(base);
            taken.insert(submission.name.clone());
        }
    }
}

fn parent_name(submission: &Submission) -> Option<String> {
    let place = Path::new(&submission.origin.place);
    place
        .parent()
        .filter(|_| place.is_absolute() && file_name(place) == submission.name)
        .map(file_name)
}

/// A hash of all that decides how the submission plays. Results folders store it, so a change to
/// how it is computed would make their teams count as changed.
fn fingerprint(submission: &Submission) -> Result<String> {
    // A team whose files cannot be read, or are too many, is told so when it is built.
    let contents = |path: &Path| {
        if is_too_large(path) { OVERSIZED.into() } else { file_digest(path).unwrap_or_default() }
    };
    let mut parts = match &submission.source {
        Source::Human | Source::Guest(_) | Source::NotSubmitted | Source::Unusable(_) => Vec::new(),
        Source::Builtin(builtin) => vec![builtin.clone()],
        Source::InPlace(program) => {
            vec![program.words.join("\0"), serde_json::to_string(&program.protocol)?]
        }
        Source::JavaClass { class, folder } => {
            java::files_of(class, folder).iter().map(|file| contents(file)).collect()
        }
        Source::Folder(folder) => vec![contents(folder)],
        Source::Files(files) => {
            files.iter().flat_map(|(path, name)| [name.clone(), contents(path)]).collect()
        }
        // Hash what was asked for and not the commit, so that a later push does not stop a resume.
        Source::Git(Repository { url, commit, deadline }) => {
            let deadline = deadline.as_ref().map_or("", |deadline| &deadline.0);
            vec![format!("{url} {} {deadline}", commit.as_deref().unwrap_or_default())]
        }
    };
    let Commands { build, run } = submission.commands.clone();
    parts.extend([build, run].map(Option::unwrap_or_default));
    let recipe =
        format!("{:016x}", stable_hash(&parts.iter().map(String::as_str).collect::<Vec<_>>()));
    Ok(match &submission.origin.live_file {
        Some(file) => format!("{recipe} {}", file_digest(file)?),
        None => recipe,
    })
}

/// Refuses a program that is run in place, if it is no longer the one that was enrolled.
pub fn check_unchanged(entrant: &Entrant) -> Result<()> {
    let Some(file) = &entrant.origin.live_file else { return Ok(()) };
    let (name, shown) = (quote(entrant.name()), file.display());
    let rerun = shell_word(entrant.name());
    match file_digest(file) {
        Ok(digest) if entrant.origin.fingerprint.ends_with(&digest) => Ok(()),
        Ok(_) => {
            refuse!(
                "{name} has changed since its games were played; put {shown} back, or replay them with --rerun {rerun}"
            )
        }
        Err(cause) => refuse!(
            "{name} is missing: {cause:#}; put it back, where every machine that plays can see it"
        ),
    }
}

//! Chooses the commit that was handed in.

use std::collections::BTreeSet;

use anyhow::{Context, Result};
use jiff::tz::TimeZone;
use jiff::{Timestamp, ZonedDateTime};

use super::command::{answer, lines};
use crate::entrants::build::build_dir::BuildDir;
use crate::entrants::build::error::BuildError;
use crate::entrants::build::problem::Problem;
use crate::entrants::build::warning::Warning;
use crate::entrants::deadline::Deadline;
use crate::entrants::submission::Repository;
use crate::model::HandIn;

/// How many merges after a deadline are undone. Beyond that, only first parents are followed.
const MAX_LATE_MERGES: usize = 200;

/// Commits sort from the oldest to the newest.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Commit {
    seconds: i64,
    id: String,
    date: String,
}

pub fn choose(dir: &mut BuildDir, repository: &Repository) -> Result<HandIn, BuildError> {
    let due = repository.deadline.as_ref().map(moment_of).transpose()?;
    let commit = match (&repository.commit, repository.deadline.as_ref().zip(due.as_ref())) {
        (Some(name), _) => newest(dir, &[], name)?
            .or(newest(dir, &[], &format!("origin/{name}"))?)
            .ok_or_else(|| Problem::NoSuchCommit(name.clone()))?,
        (None, Some((deadline, due))) => {
            let grace = dir.context.class.grace.map_or(0, |grace| grace.duration().as_secs());
            let tip = default_tip(dir)?;
            as_of(dir, &tip, due.timestamp().as_second().saturating_add_unsigned(grace))?
                .ok_or_else(|| Problem::NoCommitBefore { deadline: deadline.clone() })?
        }
        (None, None) => {
            let tip = default_tip(dir)?;
            newest(dir, &[], &tip)?.ok_or(Problem::NoCommits)?
        }
    };
    // A commit's own offset is whatever its author's machine had, so the deadline's zone is used.
    let zone = due.as_ref().map_or(TimeZone::UTC, |due| due.time_zone().clone());
    let made =
        Timestamp::from_second(commit.seconds).unwrap_or(Timestamp::MAX).to_zoned_datetime(zone);
    Ok(HandIn::new(commit.id, commit.date, &made, due.as_ref()))
}

fn moment_of(deadline: &Deadline) -> Result<ZonedDateTime> {
    deadline.moment().with_context(|| format!("cannot read the deadline {}", deadline.0))
}

fn newest(dir: &mut BuildDir, filters: &[&str], tip: &str) -> Result<Option<Commit>> {
    let line = first_parent_log(dir, "%ct %H %cI", filters, tip)?.unwrap_or_default();
    let [seconds, id, date] = line.split(' ').collect::<Vec<_>>()[..] else { return Ok(None) };
    Ok(seconds.parse().ok().map(|seconds| Commit { seconds, id: id.into(), date: date.into() }))
}

fn first_parent_log(
    dir: &mut BuildDir,
    format: &str,
    filters: &[&str],
    tip: &str,
) -> Result<Option<String>> {
    let (format, tip) = (format!("--format={format}"), format!("{tip}^{{commit}}"));
    let log = ["log", "-1", "--first-parent", "--no-show-signature", &format];
    answer(dir, &[&log, filters, &["--end-of-options", &tip, "--"]].concat())
}

/// A server's HEAD can name a branch that was never pushed, such as master where the team uses main.
fn default_tip(dir: &mut BuildDir) -> Result<String, BuildError> {
    if newest(dir, &[], "HEAD")?.is_some() {
        return Ok("HEAD".into());
    }
    let all = lines(dir, &["for-each-ref", "--format=%(refname:lstrip=3)", "refs/remotes/origin"])?;
    let usual: Vec<_> =
        all.iter().filter(|name| ["main", "master"].contains(&name.as_str())).collect();
    let branch = match (&all[..], &usual[..]) {
        ([], _) => return Err(Problem::NoCommits.into()),
        ([only], _) | (_, &[only]) => only.clone(),
        _ => return Err(Problem::NoDefaultBranch(all).into()),
    };
    dir.warnings.push(Warning::BranchChosen(branch.clone()));
    Ok(format!("origin/{branch}"))
}

/// Where the branch stood at `cutoff`. Each later merge is undone, to the side that was the branch.
fn as_of(dir: &mut BuildDir, tip: &str, cutoff: i64) -> Result<Option<Commit>> {
    let branch = answer(dir, &["rev-parse", "--abbrev-ref", tip])?.unwrap_or_default();
    let branch = branch.trim_start_matches("origin/");
    let (after, before) = (format!("--max-age={}", cutoff + 1), format!("--min-age={cutoff}"));
    let (mut tips, mut undone, mut found) =
        (vec![tip.to_owned()], BTreeSet::new(), BTreeSet::new());
    while let Some(tip) = tips.pop() {
        let merge = first_parent_log(dir, "%P:%s", &["--merges", &after], &tip)?;
        match merge.filter(|_| undone.len() < MAX_LATE_MERGES) {
            Some(merge) if undone.insert(merge.clone()) => {
                let (parents, subject) = merge.split_once(':').unwrap_or_default();
                let parents: Vec<_> = parents.split(' ').map(String::from).collect();
                tips.extend_from_slice(sides_on_branch(&parents, subject, branch));
            }
            Some(_) => {}
            None => found.extend(newest(dir, &[&before], &tip)?),
        }
    }
    let Some(chosen) = found.pop_last() else { return Ok(None) };
    if let Some(other) = found.pop_last() {
        dir.warnings.push(Warning::NewerSideChosen { chosen: chosen.id.clone(), other: other.id });
    }
    let later = answer(dir, &["rev-list", "--count", &format!("{}..{tip}", chosen.id)])?;
    if let Some(later @ 1..) = later.and_then(|count| count.parse().ok()) {
        dir.warnings.push(Warning::LateCommits(later));
    }
    Ok(Some(chosen))
}

/// The parents of a merge that can have been the branch. Only git's own subject line tells.
fn sides_on_branch<'a>(parents: &'a [String], subject: &str, branch: &str) -> &'a [String] {
    let merged = ["Merge branch '", "Merge remote-tracking branch '"]
        .iter()
        .find_map(|start| subject.strip_prefix(start)?.split('\'').next());
    match merged {
        // The merge that `git pull` makes has the pushed commit as its second parent.
        Some(name) if name.trim_start_matches("origin/") == branch => &parents[1..],
        Some(_) => &parents[..1],
        None if subject.starts_with("Merge pull request") => &parents[..1],
        None => parents,
    }
}

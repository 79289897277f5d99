//! Decides whether a team that was read again has handed in something new, and whether its new
//! build replaces the old. Replacing a build discards its games, so equal work replaces nothing.

use anyhow::Result;

use super::class_settings;
use crate::entrants::Source;
use crate::entrants::build::{BuildContext, branches};
use crate::entrants::read::PendingBuild;
use crate::model::{ClassSettings, Entrant, Given, Origin, Tournament};
use crate::support::threads::in_parallel;

/// Asking a git server for its branches is mostly waiting, so several are asked at once.
const SERVERS_AT_ONCE: usize = 8;

/// A new build, with the position of the entrant that it would replace.
pub type Built = (Entrant, Option<usize>);

/// A built-in player, or a program that is run where it lies, has no build of its own.
pub fn has_build(change: &PendingBuild) -> bool {
    !matches!(change.submission.source, Source::Builtin(_) | Source::InPlace(_))
}

/// Records in each submission the hash of its build settings, and where its repository's branches
/// stand. A push that comes after this is seen by the next run.
pub fn look_at_sources(
    context: BuildContext,
    given: &Given,
    changes: Vec<PendingBuild>,
) -> Result<Vec<PendingBuild>> {
    let hash = |class: &ClassSettings| class_settings::hash(class, given, context.root);
    let usual_hash = hash(context.class);
    in_parallel(changes, SERVERS_AT_ONCE, |_, mut change| {
        if has_build(&change) {
            let origin = &mut change.submission.origin;
            let own = origin.own_settings.clone().map(|own| hash(&own.over(context.class.clone())));
            origin.class_hash = Some(own.unwrap_or_else(|| usual_hash.clone()));
        }
        if let Source::Git(repository) = &change.submission.source {
            change.submission.origin.branches = branches(context, repository);
        }
        Ok(change)
    })
}

/// Whether the submission has to be built. If it is what already plays, the entrant's origin is
/// brought up to date, since the work may have moved.
pub fn needs_building(
    tournament: &mut Tournament,
    PendingBuild { submission, replaces }: &PendingBuild,
) -> bool {
    let Some(playing) = replaces.map(|at| &mut tournament.entrants[at]) else { return true };
    let new = &submission.origin;
    let is_unknown = matches!(submission.source, Source::Git(_)) && new.branches.is_none();
    let is_built_from_it =
        |old: &Entrant| !is_unknown && !old.retry_build && is_same(&old.origin, new);
    if is_built_from_it(playing) {
        playing.origin = new.clone();
        if let Some(ladder) = &mut tournament.ladder {
            ladder.end_rejection(playing.name());
        }
        return false;
    }
    let rejected = tournament.ladder.as_ref().and_then(|ladder| ladder.rejection(playing.name()));
    !rejected.is_some_and(is_built_from_it)
}

fn is_same(old: &Origin, new: &Origin) -> bool {
    (&old.fingerprint, &old.branches, &old.live_file, &old.class_hash)
        == (&new.fingerprint, &new.branches, &new.live_file, &new.class_hash)
}

/// Whether a new build holds the same work as the old, as after a push to another branch.
pub fn is_same_work(old: &Entrant, new: &Entrant) -> bool {
    let work = |one: &Entrant| {
        (one.contents_hash.clone(), one.origin.commands.clone(), one.problem().map(String::from))
    };
    new.contents_hash.is_some()
        && work(old) == work(new)
        && old.origin.class_hash == new.origin.class_hash
}

/// Whether the old build keeps its place and its games, because nothing new could be fetched.
pub fn plays_on(old: &Entrant, new: &Entrant) -> bool {
    new.is_unfetched() && new.waits_for_staff() && old.problem().is_none()
}

/// Whether an autograder's team has been built from the same hand-in as before, as after a push
/// that came too late to count. If so the old build stays, and takes the new origin.
pub fn keeps_its_games(old: &mut Entrant, new: &Entrant) -> bool {
    let is_same = is_same_work(old, new) && old.hand_in == new.hand_in;
    if is_same {
        old.origin = new.origin.clone();
    }
    is_same
}

/// Adds the new builds to the tournament, apart from those that would change nothing, and gives
/// their positions.
pub fn enter(tournament: &mut Tournament, mut built: Vec<Built>) -> Vec<usize> {
    // If a team still cannot be fetched or built, its forfeits stand.
    let changes_nothing = |old: &Entrant, new: &Entrant| {
        plays_on(old, new)
            || old.is_unfetched() && new.is_unfetched() && old.is_ungradable == new.is_ungradable
            || old.retry_build
                && (new.problem(), new.is_ungradable, &new.origin)
                    == (old.problem(), old.is_ungradable, &old.origin)
    };
    built.retain(|(new, replaces)| {
        !replaces.is_some_and(|at| changes_nothing(&tournament.entrants[at], new))
    });
    built.into_iter().map(|(entrant, replaces)| tournament.enter(entrant, replaces)).collect()
}

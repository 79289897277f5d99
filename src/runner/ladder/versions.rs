//! Decides whether a team's new version plays, or its last good one plays on.

use std::collections::HashSet;

use anyhow::{Result, ensure};

use crate::entrants::build::cargo_home;
use crate::entrants::read::check_unchanged;
use crate::model::{Entrant, Tournament};
use crate::runner::enrol::renewal::{Built, is_same_work};
use crate::runner::event::{Event, Reporter};
use crate::schedule::PairingRules;
use crate::store::Folder;
use crate::support::files;

/// Enters each new version that should play, rejects the others, and gives the positions entered.
pub fn enter(
    tournament: &mut Tournament,
    built: Vec<Built>,
    folder: &Folder,
    reporter: &dyn Reporter,
) -> Result<Vec<usize>> {
    let mut ladder = tournament.ladder.take().unwrap_or_default();
    let (mut fresh, is_new, results) = (Vec::new(), tournament.entrants.is_empty(), &folder.shown);
    for (given, (mut entrant, replaces)) in built.into_iter().enumerate() {
        entrant.since_round = ladder.round();
        let playing = replaces.map(|at| &mut tournament.entrants[at]);
        let can_play_on = |old: &&Entrant| old.problem().is_none() && check_unchanged(old).is_ok();
        let plays_on = playing.as_deref().filter(can_play_on);
        if entrant.is_unfetched() || entrant.problem().is_some() && plays_on.is_some() {
            reporter.report(Event::Rejected { entrant: &entrant, plays_on, results });
            let is_challenger = given < tournament.settings.schedule.kind().challengers();
            ensure!(!(is_new && is_challenger), "a gauntlet cannot begin without its challengers");
            ladder.reject(entrant);
            continue;
        }
        ladder.end_rejection(entrant.name());
        if let Some(old) = playing.filter(|old| is_same_work(old, &entrant)) {
            old.origin = entrant.origin;
            continue;
        }
        reporter.report(Event::Built { entrant: &entrant, results });
        fresh.push(tournament.enter(entrant, replaces));
    }
    ensure!(tournament.entrants.len() >= 2, "a ladder needs two teams that can be fetched");
    if is_new {
        tournament.pairing = PairingRules::Balanced { founders: tournament.entrants.len() };
    }
    tournament.ladder = Some(ladder);
    Ok(fresh)
}

/// Removes the builds that no longer play, since a term's worth would fill the disk. Their logs
/// stay.
pub fn remove_old_builds(tournament: &Tournament, folder: &Folder) {
    let overlay = tournament.class.iter().filter_map(|class| class.overlay.clone());
    let kept = tournament.entrants.iter().map(Entrant::build_dir).chain(overlay);
    let kept = kept.map(|inner| folder.path.join(inner));
    let kept: HashSet<_> = kept.flat_map(|copy| [cargo_home(&copy), copy]).collect();
    let all = files::visible_entries(&folder.path.join("entrants")).unwrap_or_default();
    for old in all.iter().filter(|path| !kept.contains(*path) && path.is_dir()) {
        _ = files::remove_folder(old);
    }
}

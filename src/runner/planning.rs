//! Begins a results folder, or adds late entrants and reruns to one.

use std::path::Path;
use std::time::Duration;

use anyhow::Result;

use super::{conditions, in_parallel, isolation, refuse_openings_unless_accepted};
use crate::entrants::{Change, Source, Workshop, hidden_paths};
use crate::games::SharedGame;
use crate::model::record::FORMAT;
use crate::model::tournament::{Entrant, Settings, Tournament, VERSION};
use crate::process::Cores;
use crate::store::Folder;
use crate::support::output::{note, warn};
use crate::support::text::{count, printable};

/// What a command line asks of a results folder.
pub struct Application {
    pub game: SharedGame,
    pub settings: Settings,
    /// The entrants that the folder already has.
    pub enrolled: Vec<Entrant>,
    pub changes: Vec<Change>,
    pub build_limit: Duration,
}

/// Builds what is new. The tournament is stored in one step at the end, so a kill changes nothing.
pub fn plan(folder: &Folder, application: Application) -> Result<()> {
    let Application { game, settings, enrolled: mut entrants, changes, build_limit } = application;
    let origins = entrants
        .iter()
        .map(|entrant| &entrant.origin)
        .chain(changes.iter().map(|change| &change.submission.origin));
    let workshop = Workshop {
        root: &folder.path,
        game: game.clone(),
        rules: &settings.rules,
        mechanisms: isolation(settings.isolate)?,
        hidden: hidden_paths(&folder.path, origins),
        time_limit: build_limit,
    };
    let builds = changes
        .iter()
        .filter(|change| {
            !matches!(change.submission.source, Source::Builtin(_) | Source::InPlace(_))
        })
        .count();
    if builds > 0 {
        note(&format!("Building {}.", count(builds, "submission")));
    }
    let built = in_parallel(changes, Cores::capacity(), |_, Change { submission, replaces }| {
        let entrant =
            workshop.prepare(submission, replaces.map_or(0, |at| entrants[at].revision + 1))?;
        mention(&entrant, &folder.shown);
        Ok((entrant, replaces))
    })?;

    let mut fresh = Vec::new();
    for (entrant, replaces) in built {
        match replaces {
            // It still cannot be fetched, so its forfeits stand.
            Some(at)
                if entrant.origin.fingerprint.is_empty()
                    && entrants[at].origin.fingerprint.is_empty() =>
            {
                continue;
            }
            Some(at) => entrants[at] = entrant,
            None => entrants.push(entrant),
        }
        fresh.push(replaces.unwrap_or(entrants.len() - 1));
    }
    let fresh: Vec<_> = fresh.into_iter().map(|at| &entrants[at]).collect();
    let conditions = conditions(&folder.path, &settings, &entrants)?;
    refuse_openings_unless_accepted(&*game, &settings, &conditions, &fresh, Cores::capacity())?;

    let tournament = Tournament { format: FORMAT, version: VERSION.into(), settings, entrants };
    if folder.tournament().is_ok_and(|stored| stored == tournament) {
        Ok(())
    } else {
        folder.write_tournament(&tournament)
    }
}

fn mention(entrant: &Entrant, results: &Path) {
    let name = entrant.name();
    entrant.warnings.iter().for_each(|warning| warn(&printable(&format!("{name}: {warning}"))));
    if let Some(problem) = entrant.problem() {
        let log = results.join(entrant.build_log());
        let log = if log.is_file() { format!(" (log: {})", log.display()) } else { String::new() };
        warn(&printable(&format!("{name} forfeits its games: {problem}{log}")));
    }
}

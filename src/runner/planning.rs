//! Begins a results folder, or adds late entrants and reruns to one.

use anyhow::{Result, bail};

use super::enrolment::Enrolment;
use super::event::{Event, Reporter};
use super::parallel::in_parallel;
use super::refusal::Refusal;
use super::settings::GameSettings;
use super::setup::Setup;
use crate::entrants::read::Change;
use crate::entrants::{Source, build};
use crate::model::spec::{Contestant, Launch};
use crate::model::tournament::{Entrant, Tournament, VERSION};
use crate::model::units::Millis;
use crate::process::Cores;
use crate::referee::fault::Fault;
use crate::referee::{Purpose, Unobserved};
use crate::store::Folder;

pub struct PlanRequest {
    /// As it stands before the enrolment's changes.
    pub tournament: Tournament,
    pub enrolment: Enrolment,
    pub build_limit: Millis,
}

/// Builds what is new. The tournament is stored in one step at the end, so a kill changes nothing.
pub fn plan(folder: &Folder, request: PlanRequest, reporter: &dyn Reporter) -> Result<Setup> {
    let PlanRequest { mut tournament, enrolment, build_limit } = request;
    let Enrolment { entrants, changes } = enrolment;
    tournament.entrants = entrants;
    let origins =
        tournament.origins().chain(changes.iter().map(|change| &change.submission.origin));
    let setup =
        Setup::new(GameSettings::stored(&tournament.settings)?, &folder.path, origins, reporter)?;

    let is_built = |change: &&Change| {
        !matches!(change.submission.source, Source::Builtin(_) | Source::InPlace(_))
    };
    if let builds @ 1.. = changes.iter().filter(is_built).count() {
        reporter.report(Event::Building(builds));
    }
    let built = in_parallel(changes, Cores::capacity(), |_, Change { submission, replaces }| {
        let revision = replaces.map_or(0, |at| tournament.next_revision(at));
        let entrant = build::prepare(setup.build_context(build_limit), submission, revision)?;
        reporter.report(Event::Built { entrant: &entrant, results: &folder.shown });
        Ok((entrant, replaces))
    })?;

    let is_unfetched = |entrant: &Entrant| entrant.origin.fingerprint.is_empty();
    let mut fresh = Vec::new();
    for (entrant, replaces) in built {
        match replaces {
            // It still cannot be fetched, so its forfeits stand.
            Some(at) if is_unfetched(&entrant) && is_unfetched(&tournament.entrants[at]) => {
                continue;
            }
            Some(at) => tournament.replace_entrant(at, entrant),
            None => tournament.entrants.push(entrant),
        }
        fresh.push(replaces.unwrap_or(tournament.entrants.len() - 1));
    }
    let fresh: Vec<_> = fresh.into_iter().map(|at| &tournament.entrants[at]).collect();
    require_openings(&setup, &tournament.settings.openings, &fresh)?;

    (tournament.format, tournament.version) = (tournament.lowest_format(), VERSION.into());
    if !folder.tournament().is_ok_and(|stored| stored == tournament) {
        folder.write_tournament(&tournament)?;
    }
    Ok(setup)
}

/// Starts each program once, because only its ready line tells whether it accepts openings.
fn require_openings(setup: &Setup, openings: &[String], entrants: &[&Entrant]) -> Result<()> {
    let GameSettings { game, rules, .. } = &setup.settings;
    let is_unfinished = |moves: &Vec<String>| {
        game.movers(rules, moves).is_ok_and(|movers| movers.len() > moves.len())
    };
    let mut openings = openings.iter().flat_map(|opening| game.read_moves(rules, opening));
    let Some(opening) = openings.find(is_unfinished) else { return Ok(()) };
    let programs =
        entrants.iter().filter(|entrant| matches!(entrant.contestant.launch, Launch::Program(_)));
    let refusals = in_parallel(programs.collect(), Cores::capacity(), |_, entrant| {
        let nobody =
            Contestant { name: String::new(), build: String::new(), launch: Launch::Human };
        let spec =
            setup.game_spec(String::new(), [entrant.contestant.clone(), nobody], opening.clone());
        let mut launcher = setup.launcher(Vec::new(), Purpose::StartOnly);
        Ok(match game.play(&spec, &mut launcher, &Unobserved)?.faults {
            [Some(Fault::NoOpenings { how_to_opt_in }), _] => Some((entrant.name(), how_to_opt_in)),
            _ => None,
        })
    })?;
    let refusals: Vec<_> = refusals.into_iter().flatten().collect();
    if let Some(&(_, how_to_opt_in)) = refusals.first() {
        let names = refusals.iter().map(|&(name, _)| name.into()).collect();
        bail!(Refusal::OpeningsNotAccepted { names, how_to_opt_in });
    }
    Ok(())
}

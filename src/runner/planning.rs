//! Begins a results folder, or adds late entrants and reruns to one.

use anyhow::{Result, bail};

use super::enrolment::Enrolment;
use super::event::{Event, Reporter};
use super::parallel::in_parallel;
use super::preflight::{Start, first_start, require_one};
use super::refusal::Refusal;
use super::settings::GameSettings;
use super::setup::Setup;
use super::{ladder, renewal};
use crate::entrants::build::Problem;
use crate::entrants::read::Change;
use crate::entrants::{Source, build};
use crate::model::class::ClassSettings;
use crate::model::entrant::Entrant;
use crate::model::record::{GameSoFar, MoveRecord};
use crate::model::spec::Launch;
use crate::model::tournament::{Tournament, VERSION};
use crate::process::Cores;
use crate::store::Folder;

pub struct PlanRequest {
    /// As it stands before the enrolment's changes.
    pub tournament: Tournament,
    pub enrolment: Enrolment,
    /// For the builds of this command.
    pub class: ClassSettings,
    /// Whether the enrolment is one of [`Enrolment::renew`].
    pub renews: bool,
}

/// Builds what is new. The tournament is stored in one step at the end, so a kill changes nothing.
/// Also gives the entrants that were new, and so have just been started.
pub fn plan(
    folder: &Folder,
    request: PlanRequest,
    reporter: &dyn Reporter,
) -> Result<(Setup, Vec<usize>)> {
    let PlanRequest { mut tournament, enrolment, class, renews } = request;
    let Enrolment { entrants, mut changes, read_again, under_way, .. } = enrolment;
    tournament.entrants = entrants;
    changes.extend(read_again);
    let origins =
        tournament.origins().chain(changes.iter().map(|change| &change.submission.origin));
    let settings = GameSettings::stored(&tournament.settings, &folder.path)?;
    let setup = Setup::new(settings, &folder.path, origins, reporter)?
        .hiding_game_in(tournament.game_source.as_deref());
    let context = setup.build_context(&class);

    if renews {
        changes = renewal::look_at_sources(context, changes)?;
        changes.retain(|change| renewal::needs_building(&mut tournament, change));
    }
    let is_broken = |change: &Change| {
        let entrant = change.replaces.map(|at| &tournament.entrants[at]);
        entrant.is_some_and(|old| require_one(&setup, old, old.starts == Some(true)).is_err())
    };
    changes.extend(under_way.into_iter().filter(is_broken));
    let is_built = |change: &&Change| {
        !matches!(change.submission.source, Source::Builtin(_) | Source::InPlace(_))
    };
    if let builds @ 1.. = changes.iter().filter(is_built).count() {
        reporter.report(Event::Building(builds));
    }
    let (is_ladder, opening) = (tournament.ladder.is_some(), sample_opening(&setup, &tournament));
    // A ladder that is under way, or an autograder, cannot stop for one team that lacks openings.
    let goes_on = tournament.rubric.is_some() || is_ladder && !tournament.entrants.is_empty();
    let tried = |entrant| match goes_on && !opening.is_empty() {
        true => set_aside_without_openings(&setup, entrant, &opening),
        false => Ok(entrant),
    };
    let built = in_parallel(changes, Cores::capacity(), |_, Change { submission, replaces }| {
        let revision = replaces.map_or(0, |at| tournament.next_revision(at));
        if is_ladder {
            return Ok((tried(ladder::build(context, submission, revision)?)?, replaces));
        }
        let entrant = tried(build::prepare(context, submission, revision)?)?;
        reporter.report(Event::Built { entrant: &entrant, results: &folder.shown });
        Ok((entrant, replaces))
    })?;

    let fresh = match is_ladder {
        true => ladder::enter(&mut tournament, built, folder, reporter)?,
        false => enter(&mut tournament, built),
    };
    if !fresh.is_empty() {
        reporter.report(Event::Entered { entrants: &tournament.entrants, fresh: &fresh });
    }
    start_each(&setup, &mut tournament, &fresh, &opening)?;

    (tournament.format, tournament.version) = (tournament.lowest_format(), VERSION.into());
    if !folder.tournament().is_ok_and(|stored| stored == tournament) {
        folder.write_tournament(&tournament)?;
    }
    if is_ladder {
        ladder::remove_old_builds(&tournament, folder);
    }
    Ok((setup, fresh))
}

/// Each of `built` comes with the position of the entrant that it replaces. Gives the positions
/// of those that play.
fn enter(tournament: &mut Tournament, mut built: Vec<(Entrant, Option<usize>)>) -> Vec<usize> {
    // If it still cannot be fetched or built, its forfeits stand.
    let fails_as_before = |old: &Entrant, new: &Entrant| {
        old.is_unfetched() && new.is_unfetched()
            || old.retry_build && new.problem() == old.problem() && new.origin == old.origin
    };
    built.retain(|(new, replaces)| {
        !replaces.is_some_and(|at| fails_as_before(&tournament.entrants[at], new))
    });
    built.into_iter().map(|(entrant, replaces)| tournament.enter(entrant, replaces)).collect()
}

/// An opening after which a bot has to move. Only then does its ready line tell if it accepts them.
fn sample_opening(setup: &Setup, tournament: &Tournament) -> Vec<String> {
    let GameSettings { game, rules, .. } = &setup.settings;
    let is_unfinished = |moves: &Vec<String>| {
        game.movers(GameSoFar::new(rules, &MoveRecord::forced(moves)))
            .is_ok_and(|movers| movers.len() > moves.len())
    };
    let mut openings =
        tournament.settings.openings.iter().flat_map(|line| game.read_moves(rules, line));
    openings.find(is_unfinished).unwrap_or_default()
}

fn set_aside_without_openings(
    setup: &Setup,
    mut entrant: Entrant,
    opening: &[String],
) -> Result<Entrant> {
    if let Some(Start::RefusesOpenings { how_to_opt_in }) = first_start(setup, &entrant, opening)? {
        entrant.contestant.launch = Launch::Broken(Problem::NoOpenings(how_to_opt_in).to_string());
        entrant.is_ungradable = true;
    }
    Ok(entrant)
}

/// Records whether each of these entrants starts.
fn start_each(
    setup: &Setup,
    tournament: &mut Tournament,
    entrants: &[usize],
    opening: &[String],
) -> Result<()> {
    let start = |_, at: usize| first_start(setup, &tournament.entrants[at], opening);
    let starts = in_parallel(entrants.to_vec(), Cores::capacity(), start)?;

    let (mut names, mut advice) = (Vec::new(), None);
    for (&at, start) in entrants.iter().zip(starts) {
        if let Some(Start::RefusesOpenings { how_to_opt_in }) = start {
            names.push(tournament.entrants[at].name().into());
            advice.get_or_insert(how_to_opt_in);
        }
        tournament.entrants[at].starts = start.map(|start| !matches!(start, Start::Failed));
    }
    match advice {
        Some(how_to_opt_in) => bail!(Refusal::OpeningsNotAccepted { names, how_to_opt_in }),
        None => Ok(()),
    }
}

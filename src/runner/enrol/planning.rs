//! Makes the changes that an enrolment lists: builds the submissions, and stores the tournament.

use anyhow::Result;

use super::admission::{Admitted, Candidate, admit, rehearse_stored};
use super::contest::Contest;
use super::enrolment::Enrolment;
use super::preflight::require_working_host;
use super::renewal::{self, Built};
use crate::entrants::build::Problem;
use crate::entrants::read::PendingBuild;
use crate::model::{
    ClassSettings, Entrant, GameSoFar, LATEST_FORMAT, Launch, MoveRecord, Tournament, VERSION,
};
use crate::process::Cores;
use crate::runner::event::{Event, Reporter};
use crate::runner::settings::GameSettings;
use crate::runner::setup::Setup;
use crate::runner::time_budget::TimeBudget;
use crate::store::Folder;
use crate::support::threads::in_parallel;
use crate::support::{count, list, quote, refuse};

/// Builds what the `enrolment` calls for, and stores the `tournament` with it in one last step, so
/// that a kill changes nothing. Also gives the positions of the entrants that were just built.
pub fn build_and_store(
    folder: &Folder,
    contest: &dyn Contest,
    mut tournament: Tournament,
    enrolment: Enrolment,
    class: &ClassSettings,
    budget: Option<TimeBudget>,
    reporter: &dyn Reporter,
) -> Result<(Setup, Vec<usize>)> {
    let Enrolment { entrants, mut changes, read_again, under_way, replays, .. } = enrolment;
    tournament.entrants = entrants;
    changes.extend(read_again);
    let mut staff_files = contest.keep_staff_files(&folder.path)?;
    let origins =
        tournament.origins().chain(changes.iter().map(|change| &change.submission.origin));
    let settings = GameSettings::stored(&tournament, &folder.path)?;
    staff_files.extend(tournament.game_source.iter().chain(&class.overlay).cloned());
    let setup = Setup::new(settings, &folder.path, origins, staff_files, reporter)?;

    let policy = tournament.policy();
    // This goes by the folder and not by the command, so that a team which `tournament` reruns in
    // an autograder's folder does not seem changed to that autograder's next run.
    if policy.takes_new_versions {
        changes = renewal::look_at_sources(setup.build_context(class), &tournament.given, changes)?;
    }
    if contest.policy().takes_new_versions && !replays {
        changes.retain(|change| renewal::needs_building(&mut tournament, change));
    }
    let is_broken = |change: &PendingBuild| {
        let entrant = change.replaces.map(|at| &tournament.entrants[at]);
        entrant
            .is_some_and(|old| require_working_host(&setup, old, old.starts == Some(true)).is_err())
    };
    changes.extend(under_way.into_iter().filter(is_broken));
    let builds = changes.iter().filter(|change| renewal::has_build(change)).count();
    if builds > 0 {
        reporter.note(&format!("Building {}.", count(builds, "submission")));
    }
    let opening = sample_opening(&setup, &tournament);
    // One team that lacks openings must not stop an autograder, or a ladder that is under way.
    let goes_on =
        !policy.students_meet || policy.takes_new_versions && !tournament.entrants.is_empty();
    let admit_one = |_, PendingBuild { submission, replaces }| {
        let own = submission.origin.own_settings.clone().unwrap_or_default().over(class.clone());
        let is_graded_alone = !policy.students_meet && !tournament.is_staff(&submission.name);
        let candidate = Candidate {
            submission,
            revision: replaces.map_or(0, |at| tournament.next_revision(at)),
            opening: &opening,
            ready_by: budget.filter(|_| is_graded_alone).map(TimeBudget::end_of_task),
            finds_own_pace: is_graded_alone,
        };
        let mut admitted = admit(&setup, setup.build_context(&own), candidate)?;
        if let Some(how_to_opt_in) = admitted.how_to_opt_in.take_if(|_| goes_on) {
            admitted.entrant.contestant.launch =
                Launch::Broken(Problem::NoOpenings(how_to_opt_in).to_string());
            admitted.entrant.is_ungradable = true;
            admitted.entrant.starts = Some(false);
        }
        // Where a failed build may be rejected, the contest reports each build once it has decided.
        if !policy.keeps_last_good_build {
            let (entrant, results) = (&admitted.entrant, &*folder.shown);
            let old = replaces.map(|at| &tournament.entrants[at]);
            reporter.report(match old.filter(|old| renewal::plays_on(old, entrant)) {
                Some(old) => Event::Rejected { entrant, plays_on: Some(old), results },
                None => Event::Built { entrant, results },
            });
        }
        Ok((admitted, replaces))
    };
    let admitted = in_parallel(changes, Cores::capacity(), admit_one)?;
    let built = require_playable(&tournament, admitted)?;
    let fresh = contest.enter(&mut tournament, built, replays, folder, reporter)?;
    if !fresh.is_empty() {
        reporter.report(Event::Entered { entrants: &tournament.entrants, fresh: &fresh });
    }
    rehearse_the_rest(&setup, &mut tournament, &fresh)?;

    tournament.format = LATEST_FORMAT;
    tournament.version = VERSION.into();
    if !folder.tournament().is_ok_and(|stored| stored == tournament) {
        folder.write_tournament(&tournament)?;
    }
    contest.tidy(&tournament, folder);
    Ok((setup, fresh))
}

/// Fails if some entrants refuse the openings, or if the host has failed every student. The host's
/// failure with only some of them must not stop the others.
fn require_playable(
    tournament: &Tournament,
    admitted: Vec<(Admitted, Option<usize>)>,
) -> Result<Vec<Built>> {
    let refusing = admitted.iter().filter(|(one, _)| one.how_to_opt_in.is_some());
    if let Some(how_to_opt_in) = admitted.iter().find_map(|(one, _)| one.how_to_opt_in) {
        let names = list(refusing.map(|(one, _)| quote(one.entrant.name())));
        refuse!(
            "openings were asked for, but {names} cannot start from one; leave them out or, {how_to_opt_in}. `testgame compare NEW OLD` needs no openings"
        );
    }
    let is_student = |one: &Entrant| {
        !matches!(one.contestant.launch, Launch::Builtin(_)) && !tournament.is_staff(one.name())
    };
    let is_replaced = |at| admitted.iter().any(|(_, replaces)| *replaces == Some(at));
    let has_others =
        admitted.iter().any(|(one, _)| one.failure.is_none() && is_student(&one.entrant))
            || tournament
                .students()
                .any(|at| tournament.policy().keeps_last_good_build || !is_replaced(at));
    let each = admitted.into_iter().map(|(one, replaces)| match one.failure {
        Some(cause) if !has_others => Err(cause),
        _ => Ok((one.entrant, replaces)),
    });
    each.collect()
}

/// Rehearses the programs that have no habits on record, apart from those that are `fresh`.
fn rehearse_the_rest(setup: &Setup, tournament: &mut Tournament, fresh: &[usize]) -> Result<()> {
    let is_due = |at: &usize| {
        let launch = &tournament.entrants[*at].contestant.launch;
        matches!(launch, Launch::Program(_)) && launch.habits().is_none() && !fresh.contains(at)
    };
    let due = (0..tournament.entrants.len()).filter(is_due).collect();
    let rehearse =
        |_, at: usize| Ok(rehearse_stored(setup, &tournament.entrants[at])?.map(|one| (at, one)));
    for (at, rehearsed) in in_parallel(due, Cores::capacity(), rehearse)?.into_iter().flatten() {
        tournament.entrants[at] = rehearsed;
    }
    Ok(())
}

/// Finds an opening that does not end the game. Only when a bot has to move after an opening does
/// its ready line show whether it accepts openings.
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

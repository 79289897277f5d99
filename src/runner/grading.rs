//! Chooses what a results folder is graded by, gathers the evidence, and grades.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};

use super::event::{Event, Reporter};
use super::refusal::Refusal;
use super::rubric::{RubricFile, commands};
use super::setup::Setup;
use crate::entrants::build::log_excerpt;
use crate::model::rubric::{Goal, Objective, Rubric};
use crate::schedule::Schedule;
use crate::standings::Standings;
use crate::standings::grades::{Evidence, Grade, Unplayed, grades, identical_teams};
use crate::store::Ledger;

/// The second week of CS2.
pub(super) const CS2_BENCHMARKS: [(&str, f64); 4] =
    [("ConstantTimePlayer", 5.0), ("BetterPlayer", 5.0), ("OogeePlayer", 3.0), ("DeepKwok", 2.0)];

/// What each TA's bot is worth in CS2.
pub const CS2_TA_POINTS: f64 = 0.5;

#[derive(Default)]
pub struct Graded {
    pub rubric: Rubric,
    /// Whether the rubric is only a list of benchmarks, each named after its bot.
    pub is_by_benchmarks: bool,
    /// The staff's bots that did not play, each with the reason.
    pub absences: BTreeMap<String, &'static str>,
    /// The staff's bots that played, but forfeited some of their games.
    pub forfeiting: Vec<String>,
    /// Whether the games are an autograder's.
    pub is_autograded: bool,
    pub grades: Vec<Grade>,
    /// The sets of teams that handed in the same files. This is for the staff alone.
    pub identical: Vec<Vec<String>>,
}

pub struct GradingChoices {
    /// `None` for the folder's own rubric, or else the course's usual benchmarks.
    pub rubric: Option<RubricFile>,
    /// Entrants' names with points. They add benchmarks, or change what those are worth.
    pub benchmarks: Vec<(String, f64)>,
}

pub fn grade(
    ledger: &Ledger,
    standings: &Standings,
    choices: GradingChoices,
    reporter: &dyn Reporter,
) -> Result<Graded> {
    let tournament = &ledger.tournament;
    if let Some(file) = &choices.rubric {
        let overlay = tournament.class.as_ref().and_then(|class| class.overlay.as_ref());
        let overlay = overlay.map(|overlay| ledger.folder.path.join(overlay));
        file.require_tests_apart_from(overlay.as_deref(), &tournament.given.share)?;
    }
    let chosen =
        choices.rubric.as_ref().map(|file| file.for_tournament(ledger, reporter)).transpose()?;
    let chosen = chosen.or(tournament.rubric.clone());
    let is_by_benchmarks = chosen.is_none();
    let is_void = chosen.as_ref().is_some_and(|rubric| rubric.objectives.is_empty());
    ensure!(!is_void || !choices.benchmarks.is_empty(), Refusal::NoObjectiveLeft);
    let in_field =
        |(player, points)| Some((tournament.benchmark(player, player)?.name().to_owned(), points));
    let usual = CS2_BENCHMARKS.into_iter().filter(|_| is_by_benchmarks).filter_map(in_field);
    let mut rubric = chosen.unwrap_or_default();
    for (name, points) in usual.chain(choices.benchmarks) {
        set_benchmark(&mut rubric, tournament.entrants[tournament.find(&name)?].name(), points);
    }
    for Objective { goal, points, .. } in &rubric.objectives {
        let Goal::Once { opponent, .. } = goal else { continue };
        // It has no games and the last rank, so everyone would outrank it.
        let is_withdrawn = ledger.withdrawal(tournament.find(opponent)?).is_some();
        ensure!(!is_withdrawn || *points == 0.0, Refusal::BenchmarkWithdrawn(opponent.clone()));
    }
    let (results, suggest) =
        (ledger.folder.shown.clone(), ledger.game.builtins().has("BetterPlayer"));
    ensure!(!rubric.objectives.is_empty(), Refusal::NoBenchmark { results, suggest });
    if !matches!(tournament.settings.schedule, Schedule::RoundRobin(_) | Schedule::Rubric(_)) {
        reporter.report(Event::UnevenSchedule);
    }
    // An earlier round's builds are gone.
    if !ledger.is_past && !commands::due(ledger, &rubric).is_empty() {
        choices.rubric.iter().try_for_each(|file| file.keep_test_files(&ledger.folder.path))?;
        commands::run_missing(ledger, &Setup::of_tournament(ledger, reporter)?, &rubric, reporter)?;
    }
    let mut graded =
        Graded { is_by_benchmarks, ..by_rubric(ledger, standings, rubric, Unplayed::NotYet)? };
    if is_by_benchmarks {
        let waits = |grade: &Grade| {
            tournament.position(&grade.name).is_some_and(|at| tournament.entrants[at].is_ungradable)
        };
        graded.grades.iter_mut().filter(|grade| !waits(grade)).for_each(Grade::count_as_it_stands);
    }
    if graded.grades.is_empty() {
        reporter.report(Event::NobodyToGrade);
    }
    Ok(graded)
}

fn set_benchmark(rubric: &mut Rubric, name: &str, points: f64) {
    let is_its =
        |one: &&mut Objective| matches!(&one.goal, Goal::Once { opponent, .. } if opponent == name);
    match rubric.objectives.iter_mut().find(is_its) {
        Some(objective) => objective.points = points,
        None => {
            let goal = Goal::Once { opponent: name.into(), games: 2, outrank: true };
            rubric.objectives.push(Objective {
                name: name.into(),
                points,
                goal,
                hint: None,
                visibility: None,
            });
            rubric.staff.push(name.into());
        }
    }
}

/// Grades what is on record. `unplayed` is the reason for whatever is missing.
pub(super) fn by_rubric(
    ledger: &Ledger,
    standings: &Standings,
    rubric: Rubric,
    unplayed: Unplayed,
) -> Result<Graded> {
    let mut absences = BTreeMap::new();
    for name in &rubric.staff {
        let absence = absence_of(ledger, ledger.tournament.find(name)?)?;
        absences.extend(absence.map(|absence| (name.clone(), absence)));
    }
    let entrants = &ledger.tournament.entrants;
    let evidence = Evidence {
        ledger,
        standings,
        absences: &absences,
        unplayed,
        commands: &|team| commands::stored(ledger, team),
        build_log: &|team| log_excerpt(&ledger.folder.path, &entrants[team]),
    };
    let (grades, identical) = (grades(&rubric, &evidence)?, identical_teams(entrants));
    let forfeiting = standings.standings.iter().filter(|row| {
        row.forfeits > 0 && rubric.staff.contains(&row.name) && !absences.contains_key(&row.name)
    });
    Ok(Graded {
        forfeiting: forfeiting.map(|row| row.name.clone()).collect(),
        is_autograded: evidence.is_autograder(),
        is_by_benchmarks: false,
        rubric,
        absences,
        grades,
        identical,
    })
}

/// Why a benchmark did not play, if it did not. Everyone would beat or outrank such a one.
fn absence_of(ledger: &Ledger, team: usize) -> Result<Option<&'static str>> {
    if ledger.tournament.entrants[team].problem().is_some() {
        return Ok(Some("it could not be built"));
    }
    let games = ledger.counted_of(Some(team));
    let mut has_forfeited = false;
    for game in &games {
        if game.score.forfeited == [false; 2] {
            return Ok(None);
        }
        let seat = usize::from(game.fixture.seats()[0] != team);
        let record = ledger.load(game)?.record;
        let movers = ledger.game.movers(record.so_far())?;
        let chosen = movers.get(record.opening_plies..record.moves.len()).unwrap_or_default();
        if chosen.iter().any(|&mover| mover as usize == seat) {
            return Ok(None);
        }
        has_forfeited |= game.score.forfeited[seat];
    }
    Ok(match has_forfeited {
        true => Some("it forfeited without ever making a move"),
        // An autograder may not have got to its games yet.
        false => {
            (games.is_empty() && ledger.tournament.rubric.is_none()).then_some("it has no games")
        }
    })
}

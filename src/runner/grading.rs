//! Chooses a tournament's benchmarks, checks that they can be graded against, and grades.

use anyhow::{Result, ensure};

use super::event::{Event, Reporter};
use super::refusal::Refusal;
use crate::schedule::Schedule;
use crate::standings::Standings;
use crate::standings::grades::{Benchmark, Grade, cs2_benchmarks, grades, identical_teams};
use crate::store::Ledger;

pub struct Graded {
    pub standings: Standings,
    pub benchmarks: Vec<Benchmark>,
    pub grades: Vec<Grade>,
    /// The sets of teams that handed in the same files. This is for the staff alone.
    pub identical: Vec<Vec<String>>,
}

/// `chosen` adds to the course's usual benchmarks, or changes what they are worth.
pub fn grade(ledger: &Ledger, chosen: Vec<Benchmark>, reporter: &dyn Reporter) -> Result<Graded> {
    let mut benchmarks = cs2_benchmarks(&ledger.tournament);
    for new in chosen {
        ledger.tournament.find(&new.name)?;
        match benchmarks.iter_mut().find(|benchmark| benchmark.name == new.name) {
            Some(benchmark) => *benchmark = new,
            None => benchmarks.push(new),
        }
    }
    for Benchmark { name, points, absence } in &mut benchmarks {
        let team = ledger.tournament.find(name)?;
        *absence = absence_of(ledger, team)?;
        // It has no games and the last rank, so everyone would outrank it.
        let is_withdrawn = ledger.withdrawal(team).is_some();
        ensure!(!is_withdrawn || *points == 0.0, Refusal::BenchmarkWithdrawn(name.clone()));
    }
    let (results, suggest) =
        (ledger.folder.shown.clone(), ledger.game.builtins().has("BetterPlayer"));
    ensure!(!benchmarks.is_empty(), Refusal::NoBenchmark { results, suggest });
    if !matches!(ledger.tournament.settings.schedule, Schedule::RoundRobin(_)) {
        reporter.report(Event::UnevenSchedule);
    }
    let standings = Standings::of(ledger);
    let grades = grades(ledger, &standings, &benchmarks);
    if grades.is_empty() {
        reporter.report(Event::NobodyToGrade);
    }
    Ok(Graded {
        standings,
        benchmarks,
        grades,
        identical: identical_teams(&ledger.tournament.entrants),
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
        let movers = ledger.game.movers(&record.rules, &record.notations())?;
        let chosen = movers.get(record.opening_plies..record.moves.len()).unwrap_or_default();
        if chosen.iter().any(|&mover| mover as usize == seat) {
            return Ok(None);
        }
        has_forfeited |= game.score.forfeited[seat];
    }
    Ok(match has_forfeited {
        true => Some("it forfeited without ever making a move"),
        false => games.is_empty().then_some("it has no games"),
    })
}

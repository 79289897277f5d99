//! Chooses a tournament's benchmarks, checks that they can be graded against, and grades.

use anyhow::{Result, ensure};

use super::event::{Event, Reporter};
use super::refusal::Refusal;
use crate::schedule::Schedule;
use crate::standings::Standings;
use crate::standings::grades::{Benchmark, Grade, cs2_benchmarks, grades};
use crate::store::Ledger;

pub struct Graded {
    pub standings: Standings,
    pub benchmarks: Vec<Benchmark>,
    pub grades: Vec<Grade>,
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
    for Benchmark { name, points } in &benchmarks {
        // It has no games and the last rank, so everyone would outrank it.
        let is_withdrawn = ledger.withdrawal(ledger.tournament.find(name)?).is_some();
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
    Ok(Graded { standings, benchmarks, grades })
}

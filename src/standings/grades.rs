//! Points for students, by how they did against benchmark players.

use std::collections::{BTreeMap, HashSet};

use serde::Serialize;

use super::{Row, Standings};
use crate::model::spec::Launch;
use crate::model::tournament::{Entrant, Tournament};
use crate::schedule::Schedule;
use crate::store::Ledger;
use crate::support::text::count;

/// The second week of CS2.
const CS2_BENCHMARKS: [(&str, f64); 4] =
    [("ConstantTimePlayer", 5.0), ("BetterPlayer", 5.0), ("OogeePlayer", 3.0), ("DeepKwok", 2.0)];

/// What each TA's bot is worth in CS2.
pub const CS2_TA_POINTS: f64 = 0.5;

pub struct Benchmark {
    pub name: String,
    pub points: f64,
}

#[derive(Serialize)]
pub struct Grade {
    pub name: String,
    pub total: f64,
    pub objectives: Vec<Objective>,
    /// The roster's own columns.
    pub identifiers: BTreeMap<String, String>,
}

#[derive(Serialize)]
pub struct Objective {
    pub opponent: String,
    pub points: f64,
    pub why: String,
}

/// Those of the course's benchmarks that are in the field.
pub fn cs2_benchmarks(tournament: &Tournament) -> Vec<Benchmark> {
    let in_field = |(player, points): (&str, f64)| {
        // The built-in comes first, since a student's folder may have taken its name.
        let is_builtin =
            |entrant: &&Entrant| entrant.contestant.launch == Launch::Builtin(player.into());
        let named = || tournament.position(player).map(|at| &tournament.entrants[at]);
        let entrant = tournament.entrants.iter().find(is_builtin).or_else(named)?;
        Some(Benchmark { name: entrant.name().into(), points })
    };
    CS2_BENCHMARKS.into_iter().filter_map(in_field).collect()
}

/// A grade for each entrant that is neither a built-in nor a benchmark, in name order.
pub fn grades(ledger: &Ledger, standings: &Standings, benchmarks: &[Benchmark]) -> Vec<Grade> {
    let entrants = &ledger.tournament.entrants;
    let mut double_forfeits = HashSet::new();
    for (fixture, _) in ledger.results.iter().filter(|(_, score)| score.forfeited == [true; 2]) {
        let [one, other] = fixture.pair.map(|entrant| entrants[entrant].name());
        double_forfeits.extend([(one, other), (other, one)]);
    }
    let is_student = |entrant: &&Entrant| {
        !matches!(entrant.contestant.launch, Launch::Builtin(_))
            && benchmarks.iter().all(|benchmark| benchmark.name != entrant.name())
    };
    let grade = |entrant: &Entrant| {
        let row = standings.standings.iter().find(|row| row.name == entrant.name())?;
        let against = |benchmark: &Benchmark| {
            objective(
                standings,
                row,
                benchmark,
                double_forfeits.contains(&(entrant.name(), benchmark.name.as_str())),
            )
        };
        let objectives: Vec<_> = benchmarks.iter().map(against).collect();
        // Rounded, so that 0.1 and 0.2 make 0.3.
        let total =
            (objectives.iter().map(|objective| objective.points).sum::<f64>() * 1e6).round() / 1e6;
        Some(Grade {
            name: row.name.clone(),
            total,
            objectives,
            identifiers: entrant.identifiers.iter().cloned().collect(),
        })
    };
    let mut grades: Vec<_> = entrants.iter().filter(is_student).filter_map(grade).collect();
    grades.sort_by(|one, other| one.name.cmp(&other.name));
    grades
}

/// `both_forfeited` says whether the two had a game in which both were at fault.
fn objective(
    standings: &Standings,
    student: &Row,
    benchmark: &Benchmark,
    both_forfeited: bool,
) -> Objective {
    let meeting = standings.meeting(&student.name, &benchmark.name).unwrap_or_default();
    let games = count(meeting.played as usize, "game");
    let rival = standings.standings.iter().find(|row| row.name == benchmark.name);
    let (own_rank, rival_rank) = (student.rank, rival.map_or(0, |row| row.rank));
    let ranks = format!("rank {own_rank} against its {rival_rank}");
    let lost = if meeting.played == 0 {
        "did not play it".into()
    } else {
        format!("lost to it in {0} of {games}", meeting.played)
    };
    // A bye, or more games in a gauntlet, can lift a rank by itself.
    let has_scored = student.wins + student.draws > 0;
    let had_more_games = matches!(standings.settings.schedule, Schedule::Gauntlet(_))
        && rival.is_some_and(|rival| student.played > rival.played);
    let (earned, why) = if let Some(reason) = &student.withdrawn {
        (false, format!("withdrawn: {reason}"))
    } else if let Some(problem) = &student.problem {
        (false, format!("could not play: {problem}"))
    } else if meeting.wins > 0 {
        (true, format!("beat it in {} of {games}", meeting.wins))
    } else if meeting.draws > 0 {
        (
            true,
            format!(
                "drew with it in {} of {games}, and a draw counts for the student",
                meeting.draws
            ),
        )
    } else if own_rank < rival_rank && (!has_scored || had_more_games) {
        (false, format!("{lost}, and owes its higher rank to the schedule: {ranks}"))
    } else if own_rank < rival_rank {
        (true, format!("{lost}, but outranked it: {ranks}"))
    } else if both_forfeited {
        (
            false,
            format!(
                "for the TAs to decide: both forfeited a game, and it has no win or higher rank ({ranks})"
            ),
        )
    } else {
        (false, format!("{lost}, and did not outrank it: {ranks}"))
    };
    Objective {
        opponent: benchmark.name.clone(),
        points: if earned { benchmark.points } else { 0.0 },
        why,
    }
}

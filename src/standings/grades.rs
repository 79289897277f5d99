//! Points for students, by how they did against benchmark players.

use std::collections::{BTreeMap, HashMap};

use serde::Serialize;

use super::meetings::{Meetings, Outcome};
use super::members::members;
use super::{Row, Standings};
use crate::model::class::{HandIn, Student};
use crate::model::spec::Launch;
use crate::model::tournament::{Entrant, Tournament};
use crate::schedule::Schedule;
use crate::store::Ledger;

/// The second week of CS2.
const CS2_BENCHMARKS: [(&str, f64); 4] =
    [("ConstantTimePlayer", 5.0), ("BetterPlayer", 5.0), ("OogeePlayer", 3.0), ("DeepKwok", 2.0)];

/// What each TA's bot is worth in CS2.
pub const CS2_TA_POINTS: f64 = 0.5;

pub struct Benchmark {
    pub name: String,
    pub points: f64,
    /// Why it did not play, if it did not. Students read this, so it quotes no log.
    pub absence: Option<&'static str>,
}

impl Benchmark {
    pub fn new(name: String, points: f64) -> Benchmark {
        Benchmark { name, points, absence: None }
    }
}

#[derive(Serialize)]
pub struct Grade {
    pub name: String,
    pub total: f64,
    pub objectives: Vec<Objective>,
    /// The roster's own columns.
    pub identifiers: BTreeMap<String, String>,
    pub rank: usize,
    #[serde(flatten)]
    pub hand_in: Option<HandIn>,
    #[serde(skip)]
    pub members: Vec<Student>,
}

impl Grade {
    pub fn awaits_ruling(&self) -> bool {
        self.objectives.iter().any(|objective| objective.awaits_ruling)
    }
}

#[derive(Serialize)]
pub struct Objective {
    pub opponent: String,
    pub points: f64,
    pub why: String,
    #[serde(skip)]
    awaits_ruling: bool,
}

/// Those of the course's benchmarks that are in the field.
pub fn cs2_benchmarks(tournament: &Tournament) -> Vec<Benchmark> {
    let in_field = |(player, points): (&str, f64)| {
        // The built-in comes first, since a student's folder may have taken its name.
        let is_builtin =
            |entrant: &&Entrant| entrant.contestant.launch == Launch::Builtin(player.into());
        let named = || tournament.position(player).map(|at| &tournament.entrants[at]);
        let entrant = tournament.entrants.iter().find(is_builtin).or_else(named)?;
        Some(Benchmark::new(entrant.name().into(), points))
    };
    CS2_BENCHMARKS.into_iter().filter_map(in_field).collect()
}

/// A grade for each entrant that is neither a built-in nor a benchmark, in name order.
pub fn grades(ledger: &Ledger, standings: &Standings, benchmarks: &[Benchmark]) -> Vec<Grade> {
    let entrants = &ledger.tournament.entrants;
    let mut games: HashMap<_, Vec<_>> = HashMap::new();
    for game in ledger.counted_of(None) {
        let [one, other] = game.fixture.pair;
        games.entry((one, entrants[other].name())).or_default().push(game);
        games.entry((other, entrants[one].name())).or_default().push(game);
    }
    let is_student = |(_, entrant): &(usize, &Entrant)| {
        !matches!(entrant.contestant.launch, Launch::Builtin(_))
            && benchmarks.iter().all(|benchmark| benchmark.name != entrant.name())
    };
    let grade = |(team, entrant): (usize, &Entrant)| {
        let row = standings.standings.iter().find(|row| row.name == entrant.name())?;
        let against = |benchmark: &Benchmark| {
            let games = games.get(&(team, benchmark.name.as_str())).map_or(&[][..], Vec::as_slice);
            objective(standings, row, benchmark, &Meetings::of(ledger, team, games))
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
            rank: row.rank,
            hand_in: entrant.hand_in.clone(),
            members: members(entrant),
        })
    };
    let mut grades: Vec<_> =
        entrants.iter().enumerate().filter(is_student).filter_map(grade).collect();
    grades.sort_by(|one, other| one.name.cmp(&other.name));
    grades
}

/// The sets of entrants that handed in the same files, by name.
pub fn identical_teams(entrants: &[Entrant]) -> Vec<Vec<String>> {
    let mut by_hash: HashMap<&str, Vec<String>> = HashMap::new();
    for entrant in entrants {
        if let Some(hash) = &entrant.contents_hash {
            by_hash.entry(hash).or_default().push(entrant.name().into());
        }
    }
    let mut sets: Vec<_> = by_hash.into_values().filter(|teams| teams.len() > 1).collect();
    sets.iter_mut().for_each(|teams| teams.sort());
    sets.sort();
    sets
}

fn objective(
    standings: &Standings,
    student: &Row,
    benchmark: &Benchmark,
    meetings: &Meetings,
) -> Objective {
    let rival = standings.standings.iter().find(|row| row.name == benchmark.name);
    let (own_rank, rival_rank) = (student.rank, rival.map_or(0, |row| row.rank));
    let ranks = format!("rank {own_rank} against its {rival_rank}");
    let lost = meetings.describe(&[Outcome::Lost, Outcome::BothLost]);
    // A bye, or more games in a gauntlet, can lift a rank by itself.
    let has_scored = student.wins + student.draws > 0;
    let had_more_games = matches!(standings.settings.schedule, Schedule::Gauntlet(_))
        && rival.is_some_and(|rival| student.played > rival.played);
    let mut awaits_ruling = false;
    let (earned, why) = if let Some(reason) = &student.withdrawn {
        (false, format!("withdrawn: {reason}"))
    } else if let Some(problem) = &student.problem {
        (false, format!("could not play: {problem}"))
    } else if let Some(absence) = benchmark.absence {
        match meetings.award() {
            Some(award) => (true, format!("{award}, although the benchmark did not play")),
            None => {
                (false, format!("the benchmark did not play ({absence}), so it gives no points"))
            }
        }
    } else if meetings.has(Outcome::Won) {
        (true, meetings.describe(&[Outcome::Won]))
    } else if meetings.has(Outcome::Drew) {
        (true, meetings.describe(&[Outcome::Drew]) + ", and a draw counts for the student")
    } else if own_rank < rival_rank && (!has_scored || had_more_games) {
        (false, format!("{lost}, and owes its higher rank to the schedule: {ranks}"))
    } else if own_rank < rival_rank {
        (true, format!("{lost}, but outranked it: {ranks}"))
    } else if meetings.awaits_ruling() {
        awaits_ruling = true;
        (
            false,
            format!("for the TAs to decide: {lost}, and it has no win or higher rank ({ranks})"),
        )
    } else {
        (false, format!("{lost}, and did not outrank it: {ranks}"))
    };
    Objective {
        opponent: benchmark.name.clone(),
        points: if earned { benchmark.points } else { 0.0 },
        why: why + &meetings.upheld(),
        awaits_ruling,
    }
}

//! Points for students, by a rubric's objectives.

mod benchmark;
mod evidence;
mod judge;
mod mark;
mod meetings;

use std::collections::{BTreeMap, HashMap, HashSet};

use anyhow::Result;
use serde::{Serialize, Serializer};

use self::evidence::Team;
use super::members::members;
use crate::model::class::{HandIn, Student};
use crate::model::entrant::Entrant;
use crate::model::rubric::Rubric;
use crate::model::spec::Launch;
use crate::model::tournament::Tournament;

pub use evidence::Evidence;
pub use mark::{Advice, GameFlag, Mark, Replay, Status, Unplayed};

#[derive(Default, Serialize)]
pub struct Grade {
    pub name: String,
    /// Of what is graded, less any late penalty.
    pub total: f64,
    pub max_points: f64,
    /// The points of the objectives that are not graded, which may yet be earned.
    pub not_graded: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub late: Option<Lateness>,
    pub objectives: Vec<Mark>,
    /// What was guessed at or left out in its build.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub build_warnings: Vec<String>,
    /// The roster's own columns.
    #[serde(serialize_with = "as_map")]
    pub identifiers: Vec<(String, String)>,
    pub rank: usize,
    #[serde(flatten)]
    pub hand_in: Option<HandIn>,
    #[serde(skip)]
    pub members: Vec<Student>,
    /// Whether it has a bot at all.
    #[serde(skip)]
    pub is_built: bool,
}

#[derive(Clone, Copy, Serialize)]
pub struct Lateness {
    pub days: u32,
    /// The points taken off.
    pub penalty: f64,
}

impl Grade {
    fn new(name: String, mut objectives: Vec<Mark>) -> Grade {
        // One failed build or one crash can cost several objectives, and is shown once.
        let mut shown = HashSet::new();
        objectives
            .iter_mut()
            .filter(|mark| !shown.insert(mark.output.clone()))
            .for_each(|mark| mark.output.clear());
        let sum =
            |part: fn(&Mark) -> Option<f64>| rounded(objectives.iter().filter_map(part).sum());
        Grade {
            name,
            total: sum(|mark| mark.points),
            max_points: sum(|mark| Some(mark.max_points)),
            not_graded: sum(|mark| mark.points.is_none().then_some(mark.max_points)),
            objectives,
            ..Grade::default()
        }
    }

    /// For a submission of which nothing is on record.
    pub fn unplayed(name: String, rubric: &Rubric, cause: Unplayed) -> Grade {
        let marks = rubric
            .objectives
            .iter()
            .map(|one| Mark::unplayed(one, cause, "before the builds had ended"));
        Grade {
            members: vec![Student { name: name.clone(), ..Student::default() }],
            ..Grade::new(name, marks.collect())
        }
    }

    /// Gives 0 for what is not graded, as grades by benchmarks always have a number.
    pub fn count_as_it_stands(&mut self) {
        self.objectives.iter_mut().for_each(|mark| _ = mark.points.get_or_insert(0.0));
        self.not_graded = 0.0;
    }

    pub fn awaits_ruling(&self) -> bool {
        self.objectives.iter().any(|mark| mark.awaits_ruling)
    }
}

fn as_map<S: Serializer>(pairs: &[(String, String)], to: S) -> Result<S::Ok, S::Error> {
    pairs.iter().cloned().collect::<BTreeMap<_, _>>().serialize(to)
}

/// So that 0.1 and 0.2 make 0.3.
fn rounded(points: f64) -> f64 {
    (points * 1e6).round() / 1e6 + 0.0
}

/// The entrants that get a grade. A built-in is one only if an autograder was given it to grade.
pub fn students<'a>(
    tournament: &'a Tournament,
    rubric: &'a Rubric,
) -> impl Iterator<Item = usize> + 'a {
    let is_staff = |entrant: &Entrant| {
        let is_listed = |rubric: &Rubric| rubric.staff.iter().any(|name| name == entrant.name());
        let is_builtin = matches!(entrant.contestant.launch, Launch::Builtin(_));
        is_listed(rubric) || tournament.rubric.as_ref().map_or(is_builtin, is_listed)
    };
    (0..tournament.entrants.len()).filter(move |&at| !is_staff(&tournament.entrants[at]))
}

/// In name order.
pub fn grades(rubric: &Rubric, evidence: &Evidence) -> Result<Vec<Grade>> {
    let tournament = &evidence.ledger.tournament;
    let mut grades = Vec::new();
    for team in evidence.teams(students(tournament, rubric)) {
        let marks =
            rubric.objectives.iter().map(|objective| judge::mark(objective, &team, evidence));
        let Team { entrant, row, .. } = team;
        let mut grade = Grade {
            identifiers: entrant.columns(),
            rank: row.rank,
            hand_in: entrant.hand_in.clone(),
            members: members(entrant),
            build_warnings: entrant.warnings.clone(),
            is_built: row.problem.is_none(),
            ..Grade::new(row.name.clone(), marks.collect::<Result<_>>()?)
        };
        let hours_late = entrant.hand_in.as_ref().and_then(|hand_in| hand_in.hours_late);
        if let Some((rule, hours)) = rubric.late.zip(hours_late) {
            let days = (hours / 24.0).ceil() as u32;
            let penalty = rounded(rule.of(grade.total, days));
            (grade.late, grade.total) =
                (Some(Lateness { days, penalty }), rounded(grade.total - penalty));
        }
        grades.push(grade);
    }
    grades.sort_by(|one, other| one.name.cmp(&other.name));
    Ok(grades)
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

//! One team's grade: its marks, those that people gave in their place, and the late penalty.

use std::collections::BTreeMap;

use serde::{Serialize, Serializer};

use super::mark::{Mark, Undecided, Unplayed};
use crate::model::identifier::{IdentifierKind, keys};
use crate::model::{Entrant, HandIn, LatePenalty, Rubric, Student};
use crate::store::HandMark;

#[derive(Clone, Default, Serialize)]
pub struct Grade {
    /// The name that the team plays under.
    pub name: String,
    /// The student's identifier, if this is the grade of a partner who has marks of their own.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub student: Option<String>,
    #[serde(flatten)]
    pub sum: Sum,
    pub objectives: Vec<Mark>,
    /// What the team's build guessed at or left out.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub build_warnings: Vec<String>,
    /// The roster's own columns.
    #[serde(serialize_with = "as_map")]
    pub identifiers: Vec<(String, String)>,
    pub rank: usize,
    #[serde(flatten)]
    pub hand_in: Option<HandIn>,
    /// The team's own deadline, if the staff gave it one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub extension: Option<String>,
    /// The grades of the members who have marks of their own.
    #[serde(skip)]
    pub partners: Vec<Grade>,
    /// The students who get this grade, and not one of `partners`.
    #[serde(skip)]
    pub members: Vec<Student>,
    /// The team's own name, which differs from `name` if it has an alias.
    #[serde(skip)]
    pub team: String,
    #[serde(skip)]
    pub days_late: DaysLate,
    /// Why the team has no bot, if it has none.
    #[serde(skip)]
    pub problem: Option<String>,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum DaysLate {
    /// Nothing says when the work was handed in.
    #[default]
    Undated,
    /// The work was late, and nothing says by how much.
    Unknown,
    Known(u32),
    ByHand {
        days: u32,
        is_outdated: bool,
    },
}

/// The totals of some marks.
#[derive(Clone, Copy, Default, PartialEq, Serialize)]
pub struct Sum {
    /// The final points, which alone go into a sheet. `None` while anything is undecided.
    pub grade: Option<f64>,
    /// The points that are graded so far, less any late penalty.
    pub total: f64,
    pub max_points: f64,
    /// The points that are undecided.
    pub not_graded: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub late: Option<Lateness>,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
pub struct Lateness {
    pub days: u32,
    /// The points taken off.
    pub penalty: f64,
}

/// Rounds away floating-point error, so that 0.1 and 0.2 make 0.3. Adding 0.0 turns -0 into 0.
fn rounded(points: f64) -> f64 {
    (points * 1e6).round() / 1e6 + 0.0
}

impl Sum {
    pub fn of<'a>(
        marks: impl Iterator<Item = &'a Mark> + Clone,
        penalty: Option<LatePenalty>,
        days_late: DaysLate,
    ) -> Sum {
        let sum = |part: fn(&Mark) -> Option<f64>| rounded(marks.clone().filter_map(part).sum());
        let earned = sum(|mark| mark.points);
        let mut not_graded = sum(|mark| mark.points.is_none().then_some(mark.max_points));
        let late = penalty.and_then(|penalty| match days_late {
            DaysLate::Known(days) | DaysLate::ByHand { days, .. } => {
                Some(Lateness { days, penalty: rounded(penalty.of(earned, days)) })
            }
            // The penalty could take any of the points that were earned.
            DaysLate::Unknown => {
                not_graded = rounded(not_graded + earned);
                None
            }
            DaysLate::Undated => None,
        });
        let total = rounded(earned - late.map_or(0.0, |late| late.penalty));
        let grade = (not_graded == 0.0).then_some(total);
        Sum { grade, total, max_points: sum(|mark| Some(mark.max_points)), not_graded, late }
    }
}

impl Grade {
    /// `marks` are what the evidence gives, and `by_hand` are the team's marks that are in force.
    pub(super) fn new(
        entrant: &Entrant,
        rank: usize,
        rubric: &Rubric,
        marks: Vec<Mark>,
        by_hand: &[&HandMark],
    ) -> Grade {
        let judged = Grade {
            name: entrant.name().into(),
            team: entrant.team().into(),
            objectives: marks,
            identifiers: entrant.columns(),
            rank,
            hand_in: entrant.hand_in.clone(),
            extension: entrant.origin.own_settings.as_ref().and_then(|own| own.deadline.clone()),
            build_warnings: entrant.warnings.clone(),
            days_late: days_late(entrant),
            problem: entrant.problem().map(String::from),
            ..Grade::default()
        };
        let of_team = || by_hand.iter().copied().filter(|mark| mark.subject.student.is_none());
        let mut grade = judged.with_marks(of_team(), rubric, entrant.work());
        for member in entrant.students() {
            let own: Vec<_> =
                by_hand.iter().copied().filter(|mark| is_for(mark, &member)).collect();
            let Some((_, student)) = own.first().and_then(|mark| mark.subject.student.clone())
            else {
                grade.members.push(member);
                continue;
            };
            // A partner's own mark wins over the team's, whichever was given last.
            let marked = judged.with_marks(of_team().chain(own), rubric, entrant.work());
            let members = vec![member];
            let identifiers = columns_of(&members, &judged.identifiers);
            grade.partners.push(Grade { student: Some(student), members, identifiers, ..marked });
        }
        if !grade.partners.is_empty() {
            grade.identifiers = columns_of(&grade.members, &judged.identifiers);
        }
        grade
    }

    /// The grade of a submission whose run stopped before anything was stored.
    pub(super) fn unplayed(name: String, rubric: &Rubric, cause: Unplayed) -> Grade {
        let unplayed = |objective| Mark::unplayed(objective, cause, "before the builds had ended");
        let objectives: Vec<_> = rubric.objectives.iter().map(unplayed).collect();
        Grade {
            members: vec![Student { name: name.clone(), ..Student::default() }],
            sum: Sum::of(objectives.iter(), None, DaysLate::Undated),
            team: name.clone(),
            name,
            objectives,
            ..Grade::default()
        }
    }

    /// This grade with the marks by hand applied. The later of two for the same thing counts.
    fn with_marks<'a>(
        &self,
        by_hand: impl Iterator<Item = &'a HandMark>,
        rubric: &Rubric,
        work: &str,
    ) -> Grade {
        let mut grade = self.clone();
        for given in by_hand {
            let Some(name) = &given.subject.objective else {
                let days = given.value.unwrap_or_default() as u32;
                grade.days_late = DaysLate::ByHand { days, is_outdated: given.work != work };
                continue;
            };
            if let Some(at) = rubric.objectives.iter().position(|one| one.name == *name) {
                grade.objectives[at] =
                    self.objectives[at].replaced_by(&rubric.objectives[at], given, work);
            }
        }
        grade.sum = Sum::of(grade.objectives.iter(), rubric.late, grade.days_late);
        grade
    }

    pub fn is_withdrawn(&self) -> bool {
        self.objectives.iter().any(|mark| mark.undecided == Some(Undecided::Withdrawn))
    }

    /// This grade, and then those of the partners who have their own.
    pub fn with_partners(&self) -> impl Iterator<Item = &Grade> {
        [self].into_iter().chain(&self.partners)
    }

    /// The team's name, and for a partner's own grade the student's identifier after it.
    pub fn label(&self) -> String {
        match &self.student {
            Some(student) => format!("{} ({student})", self.name),
            None => self.name.clone(),
        }
    }

    /// Like [`Grade::label`], with the name by which the staff know the team.
    pub fn staff_label(&self) -> String {
        self.label().replacen(&self.name, &self.team, 1)
    }
}

/// Whether a mark is for this member alone.
pub(super) fn is_for(mark: &HandMark, member: &Student) -> bool {
    let Some((heading, value)) = &mark.subject.student else { return false };
    let wanted = keys(heading, value);
    let mut own = member.identifiers.iter().flat_map(|(heading, value)| keys(heading, value));
    own.any(|key| wanted.contains(&key))
}

fn days_late(entrant: &Entrant) -> DaysLate {
    let said = entrant.identifiers.iter().find(|(heading, _)| heading == Student::LATE);
    let counted = entrant.hand_in.as_ref().and_then(|hand_in| hand_in.days_late);
    match (counted, said.map(|(_, late)| late.as_str())) {
        (Some(days), _) => DaysLate::Known(days),
        (None, Some("yes")) => DaysLate::Unknown,
        (None, Some("no")) => DaysLate::Known(0),
        (None, _) => DaysLate::Undated,
    }
}

/// A team's columns, with the identifiers of just these members in them.
fn columns_of(members: &[Student], columns: &[(String, String)]) -> Vec<(String, String)> {
    let narrowed = |(heading, all): &(String, String)| {
        if !IdentifierKind::of(heading).is_personal() {
            return (heading.clone(), all.clone());
        }
        let own = members.iter().flat_map(|member| &member.identifiers);
        let own = own.filter(|(own, _)| own == heading).map(|(_, value)| value.as_str());
        (heading.clone(), own.collect::<Vec<_>>().join("; "))
    };
    columns.iter().map(narrowed).collect()
}

fn as_map<S: Serializer>(pairs: &[(String, String)], to: S) -> Result<S::Ok, S::Error> {
    pairs.iter().cloned().collect::<BTreeMap<_, _>>().serialize(to)
}

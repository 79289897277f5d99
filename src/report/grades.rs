//! Grades for scripts and spreadsheets: as JSON, and as CSV.

use anyhow::Result;
use serde_json::{Value, json};

use super::{marks, sheet};
use crate::grading::{Grade, Graded, Mark};
use crate::model::{Goal, HandIn, Objective, Student};

const HAND_IN_COLUMNS: [&str; 3] = ["commit", "commit_date", "hours_late"];

/// Each student with the grade that is theirs.
pub(super) fn students(graded: &Graded) -> impl Iterator<Item = (&Student, &Grade)> {
    graded.every_grade().flat_map(|grade| grade.members.iter().map(move |student| (student, grade)))
}

fn json_of(grade: &Grade) -> Value {
    let mut json = json!(grade);
    for (at, mark) in grade.objectives.iter().enumerate() {
        json["objectives"][at]["next"] = marks::next(mark).into();
    }
    json
}

pub fn json(graded: &Graded) -> Vec<Value> {
    let one = |grade: &Grade| {
        let mut json = json_of(grade);
        if !grade.partners.is_empty() {
            json["partners"] = grade.partners.iter().map(json_of).collect();
        }
        json
    };
    graded.grades.iter().map(one).collect()
}

/// One object for each student: the grade with `team` added, and the student's own `name` and
/// `identifiers`.
pub fn json_by_student(graded: &Graded) -> Vec<Value> {
    let one = |(student, grade): (&Student, &Grade)| {
        let mut json = json_of(grade);
        json["team"] = grade.name.as_str().into();
        json["name"] = student.name.as_str().into();
        json["identifiers"] = student.identifiers.iter().cloned().collect();
        json
    };
    students(graded).map(one).collect()
}

/// A partner who has marks of their own gets a row after the team's.
pub fn csv(graded: &Graded) -> Result<Vec<u8>> {
    let rows =
        graded.every_grade().map(|grade| (vec![grade.label()], grade, grade.identifiers.clone()));
    csv_of(graded, &["name"], rows)
}

pub fn csv_by_student(graded: &Graded) -> Result<Vec<u8>> {
    let rows = students(graded).map(|(student, grade)| {
        (vec![student.name.clone(), grade.name.clone()], grade, student.identifiers.clone())
    });
    csv_of(graded, &["name", "team"], rows)
}

/// The cell is empty for what is not graded, so that no program reads it as 0.
fn number_cell(points: Option<f64>) -> String {
    points.map(|points| points.to_string()).unwrap_or_default()
}

fn why_cell(mark: &Mark) -> String {
    let prefix = if mark.points.is_none() { "not graded: " } else { "" };
    sheet::words(&format!("{prefix}{}", mark.why))
}

fn hand_in_cells(hand_in: Option<&HandIn>) -> [String; 3] {
    hand_in.map_or_else(Default::default, |HandIn { commit, date, hours_late, .. }| {
        [sheet::words(commit), sheet::words(date), number_cell(*hours_late)]
    })
}

/// `who` has the first headings. Each row has its cells for those, a grade, and identifiers.
fn csv_of<'a>(
    graded: &Graded,
    who: &[&str],
    rows: impl Iterator<Item = (Vec<String>, &'a Grade, Vec<(String, String)>)>,
) -> Result<Vec<u8>> {
    let rubric = graded.rubric();
    // Scripts read the grades against benchmarks by column number, so `not_graded` is left out of
    // those.
    let is_benchmark =
        |one: &Objective| matches!(&one.goal, Goal::Once { opponent, .. } if *opponent == one.name);
    let has_not_graded = !rubric.objectives.iter().all(is_benchmark);
    let mut headings: Vec<_> = who.iter().chain(&["total"]).map(ToString::to_string).collect();
    if has_not_graded {
        headings.push("not_graded".into());
    }
    if rubric.late.is_some() {
        headings.push("late_penalty".into());
    }
    for Objective { name, .. } in &rubric.objectives {
        headings.extend([sheet::words(name), sheet::words(&format!("{name} why"))]);
    }
    let has_hand_ins = graded.grades.iter().any(|grade| grade.hand_in.is_some());
    let last = if has_hand_ins { &HAND_IN_COLUMNS[..] } else { &[] };
    let rows = rows.map(|(who, grade, identifiers)| {
        let mut cells: Vec<_> = who.iter().map(|name| sheet::words(name)).collect();
        cells.push(number_cell(grade.sum.grade));
        if has_not_graded {
            cells.push(grade.sum.not_graded.to_string());
        }
        if rubric.late.is_some() {
            cells.push(number_cell(grade.sum.late.map(|late| late.penalty)));
        }
        cells.extend(
            grade.objectives.iter().flat_map(|one| [number_cell(one.points), why_cell(one)]),
        );
        cells.extend(hand_in_cells(grade.hand_in.as_ref()).into_iter().take(last.len()));
        (cells, identifiers)
    });
    sheet::with_identifiers(headings, last, rows)
}

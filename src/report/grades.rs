//! Grades as a table, as CSV, and as the page that a team is handed back.

use anyhow::Result;

use super::sheet;
use super::table::table;
use crate::model::class::{HandIn, Student};
use crate::model::tournament::Tournament;
use crate::runner::grading::Graded;
use crate::standings::grades::{Benchmark, Grade};
use crate::standings::{Row, Standings};
use crate::support::text::{count, list, printable, quote};

const HAND_IN_COLUMNS: [&str; 3] = ["commit", "commit_date", "hours_late"];

/// A student's name, if it is known, and identifiers.
pub fn student_label(student: &Student) -> String {
    let known = student.identifiers.iter().filter(|(_, value)| !value.is_empty());
    match (list(known.map(|(key, value)| format!("{key} {value}"))), student.name.as_str()) {
        (identifiers, "") => identifiers,
        (identifiers, name) if identifiers.is_empty() => name.into(),
        (identifiers, name) => format!("{name} ({identifiers})"),
    }
}

/// What the staff should look at before they publish the grades.
pub fn warnings(graded: &Graded) -> Vec<String> {
    let absent = graded.benchmarks.iter().filter(|benchmark| benchmark.points > 0.0);
    let absent = absent.filter_map(|Benchmark { name, absence, .. }| {
        Some(format!(
            "the benchmark {0} did not play ({1}), so it gives no points; mend it and replay its games with `testgame tournament --rerun {0}`",
            quote(name),
            absence.as_ref()?
        ))
    });
    let undecided = graded.grades.iter().filter(|grade| grade.awaits_ruling()).map(|grade| {
        format!(
            "the grade of {} depends on a game that both sides forfeited; decide it with `testgame rule`",
            quote(&grade.name)
        )
    });
    let identical = graded.identical.iter().map(|teams| super::field::identical(teams));
    absent.chain(undecided).chain(identical).collect()
}

fn hand_in_cells(hand_in: Option<&HandIn>) -> [String; 3] {
    hand_in.map_or_else(Default::default, |HandIn { commit, date, hours_late }| {
        [
            commit.clone(),
            date.clone(),
            hours_late.map(|hours| hours.to_string()).unwrap_or_default(),
        ]
    })
}

/// The rows of one grade, with `who` and the total in the first.
fn rows(who: Vec<String>, grade: &Grade) -> Vec<Vec<String>> {
    let mut first = [who, vec![grade.total.to_string()]].concat();
    let blank = vec![String::new(); first.len()];
    let rows = grade.objectives.iter().map(|objective| {
        let own = [objective.opponent.clone(), objective.points.to_string(), objective.why.clone()];
        std::mem::replace(&mut first, blank.clone()).into_iter().chain(own).collect()
    });
    rows.collect()
}

fn with_hand_ins(text: String, grades: &[Grade]) -> String {
    let from_git = grades.iter().filter(|grade| grade.hand_in.is_some());
    let row = |grade: &Grade| {
        [&[grade.name.clone()][..], &hand_in_cells(grade.hand_in.as_ref())].concat()
    };
    let rows: Vec<_> = from_git.map(row).collect();
    if rows.is_empty() {
        return text;
    }
    format!("{text}\n\n{}", table(&["<Name", "<Commit", "<Date", "Hours late"], rows))
}

pub fn text(grades: &[Grade]) -> String {
    let rows = grades.iter().flat_map(|grade| rows(vec![grade.name.clone()], grade));
    with_hand_ins(table(&["<Name", "Total", "<Against", "Points", "<Why"], rows), grades)
}

pub fn text_by_student(grades: &[Grade]) -> String {
    let rows = students(grades)
        .flat_map(|(student, grade)| rows(vec![student_label(student), grade.name.clone()], grade));
    with_hand_ins(
        table(&["<Student", "<Team", "Total", "<Against", "Points", "<Why"], rows),
        grades,
    )
}

fn students(grades: &[Grade]) -> impl Iterator<Item = (&Student, &Grade)> {
    grades.iter().flat_map(|grade| grade.members.iter().map(move |student| (student, grade)))
}

/// Each is its team's grade with `team` added, and the student's own `name` and `identifiers`.
pub fn json_by_student(grades: &[Grade]) -> Result<serde_json::Value> {
    let one = |(student, grade): (&Student, &Grade)| {
        let mut json = serde_json::to_value(grade)?;
        json["team"] = grade.name.as_str().into();
        json["name"] = student.name.as_str().into();
        json["identifiers"] = student.identifiers.iter().cloned().collect();
        Ok(json)
    };
    students(grades).map(one).collect()
}

pub fn csv(graded: &Graded, tournament: &Tournament) -> Result<Vec<u8>> {
    let rows = graded.grades.iter();
    csv_of(
        graded,
        &["name"],
        rows.map(|grade| (vec![&*grade.name], grade, tournament.identifiers(&grade.name))),
    )
}

pub fn csv_by_student(graded: &Graded) -> Result<Vec<u8>> {
    let rows = students(&graded.grades).map(|(student, grade)| {
        (vec![&*student.name, &grade.name], grade, &student.identifiers[..])
    });
    csv_of(graded, &["name", "team"], rows)
}

/// Each row has the cells under `who`, a grade, and identifiers.
fn csv_of<'a>(
    graded: &Graded,
    who: &[&str],
    rows: impl Iterator<Item = (Vec<&'a str>, &'a Grade, &'a [(String, String)])>,
) -> Result<Vec<u8>> {
    let mut headings: Vec<_> = who.iter().chain(&["total"]).map(ToString::to_string).collect();
    for Benchmark { name, .. } in &graded.benchmarks {
        headings.extend([sheet::words(name), sheet::words(&format!("{name} why"))]);
    }
    let has_hand_ins = graded.grades.iter().any(|grade| grade.hand_in.is_some());
    let last = if has_hand_ins { &HAND_IN_COLUMNS[..] } else { &[] };
    let rows = rows.map(|(who, grade, identifiers)| {
        let mut cells: Vec<_> = who.into_iter().map(sheet::words).collect();
        cells.push(grade.total.to_string());
        let objectives = grade.objectives.iter();
        cells.extend(objectives.flat_map(|one| [one.points.to_string(), sheet::words(&one.why)]));
        let hand_in = hand_in_cells(grade.hand_in.as_ref());
        cells.extend(hand_in[..last.len()].iter().map(|cell| sheet::words(cell)));
        (cells, identifiers)
    });
    sheet::around_identifiers(headings, last, rows)
}

/// One team's rank, and its grade if it has one. It tells nothing of any other team.
pub fn hand_back(
    standings: &Standings,
    row: &Row,
    hand_in: Option<&HandIn>,
    grade: Option<&Grade>,
) -> String {
    let mut lines = vec![format!("Team: {}", row.name)];
    lines.extend(grade.map(|grade| format!("Grade: {}", grade.total)));
    lines.push(format!("Rank: {} of {}", row.rank, standings.standings.len()));
    lines.push(format!(
        "Played {}: {} won, {} drawn, {} lost, {} forfeited",
        count(row.played as usize, "game"),
        row.wins,
        row.draws,
        row.losses,
        row.forfeits
    ));
    lines.extend(row.problem.iter().map(|problem| format!("Could not play: {problem}")));
    lines.extend(row.withdrawn.iter().map(|reason| format!("Withdrawn: {reason}")));
    if let Some(HandIn { commit, date, hours_late }) = hand_in {
        lines.push(format!("Commit: {commit}, of {date}"));
        lines.extend(hours_late.map(|hours| format!("Hours late: {hours}")));
    }
    if !standings.complete {
        lines.push("The tournament is not finished, so this can change.".into());
    }
    let facts = lines.iter().map(|line| printable(line)).collect::<Vec<_>>().join("\n");
    let Some(grade) = grade else { return facts };
    let reasons = grade.objectives.iter();
    let reasons =
        reasons.map(|one| vec![one.opponent.clone(), one.points.to_string(), one.why.clone()]);
    format!("{facts}\n\n{}", table(&["<Against", "Points", "<Why"], reasons))
}

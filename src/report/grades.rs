//! Grades as a table, as CSV, and as the page that a team is handed back.

use anyhow::Result;
use serde_json::{Value, json};

use super::table::table;
use super::{marks, sheet};
use crate::model::class::{HandIn, Student};
use crate::model::rubric::{Goal, Objective};
use crate::runner::grading::Graded;
use crate::schedule::Schedule;
use crate::standings::grades::{Grade, Mark, Status};
use crate::standings::{Row, Standings};
use crate::support::text::{capitalised, count, list, printable, quote};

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
    let is_rival = |name: &str| {
        graded
            .rubric
            .objectives
            .iter()
            .any(|one| one.points > 0.0 && one.goal.games().is_some_and(|(own, _)| own == name))
    };
    let absent = graded.absences.iter().filter(|(name, _)| is_rival(name)).map(|(name, absence)| {
        let name = quote(name);
        let way_out = match graded.is_autograded {
            true => "run `testgame autograde` again".into(),
            false => format!("replay its games with `testgame tournament --rerun {name}`"),
        };
        format!("the benchmark {name} did not play ({absence}), so it gives no points; mend it and {way_out}")
    });
    let about = |what: &str, applies: &dyn Fn(&&Grade) -> bool| {
        let teams = list(graded.grades.iter().filter(applies).map(|grade| quote(&grade.name)));
        (!teams.is_empty()).then(|| format!("{what}: {teams}"))
    };
    let open = about(
        "these teams have points that are not graded, and are left out of their totals",
        &|grade| grade.not_graded > 0.0,
    );
    let undated =
        about("no late penalty is applied without a deadline and a time of hand-in", &|grade| {
            graded.rubric.late.is_some() && grade.late.is_none() && grade.is_built
        });
    let undecided = graded.grades.iter().filter(|grade| grade.awaits_ruling()).map(|grade| {
        format!(
            "the grade of {} depends on a game that both sides forfeited; decide it with `testgame rule`",
            quote(&grade.name)
        )
    });
    let identical = graded.identical.iter().map(|teams| super::field::identical(teams));
    let unearned = graded.rubric.objectives.iter().enumerate().filter(|(at, objective)| {
        let is_missed = |grade: &Grade| grade.objectives[*at].status == Status::Missed;
        matches!(objective.goal, Goal::Command(_))
            && graded.grades.len() > 1
            && graded.grades.iter().all(is_missed)
    });
    let unearned = unearned.map(|(_, objective)| {
        format!("every team failed {}; check its command", quote(&objective.name))
    });
    let forfeiting = graded.forfeiting.iter().filter(|name| is_rival(name)).map(|name| {
        format!("the benchmark {} forfeited games, which count as wins against it", quote(name))
    });
    let doubts = absent.chain(forfeiting).chain(unearned).chain(undecided);
    doubts.chain(open).chain(undated).chain(identical).collect()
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

/// Empty if it is not graded, so that nothing takes it for 0.
fn points_cell(mark: &Mark) -> String {
    mark.points.map(|points| points.to_string()).unwrap_or_default()
}

fn why_cell(mark: &Mark) -> String {
    format!("{}{}", if mark.points.is_none() { "not graded: " } else { "" }, mark.why)
}

/// The rows of one grade, with `who` and the total in the first.
fn rows(who: Vec<String>, grade: &Grade) -> Vec<Vec<String>> {
    let mut first = [who, vec![grade.total.to_string()]].concat();
    let blank = vec![String::new(); first.len()];
    let objectives =
        grade.objectives.iter().map(|mark| [mark.name.clone(), points_cell(mark), why_cell(mark)]);
    let late = grade.late.filter(|late| late.days > 0).map(|late| {
        ["Late".into(), format!("-{}", late.penalty), count(late.days as usize, "day")]
    });
    let row = |own| std::mem::replace(&mut first, blank.clone()).into_iter().chain(own).collect();
    objectives.chain(late).map(row).collect()
}

fn objective_heading(graded: &Graded) -> &'static str {
    if graded.is_by_benchmarks { "<Against" } else { "<Objective" }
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

pub fn text(graded: &Graded) -> String {
    let rows = graded.grades.iter().flat_map(|grade| rows(vec![grade.name.clone()], grade));
    let headings = ["<Name", "Total", objective_heading(graded), "Points", "<Why"];
    with_hand_ins(table(&headings, rows), &graded.grades)
}

pub fn text_by_student(graded: &Graded) -> String {
    let rows = students(&graded.grades)
        .flat_map(|(student, grade)| rows(vec![student_label(student), grade.name.clone()], grade));
    let headings = ["<Student", "<Team", "Total", objective_heading(graded), "Points", "<Why"];
    with_hand_ins(table(&headings, rows), &graded.grades)
}

fn students(grades: &[Grade]) -> impl Iterator<Item = (&Student, &Grade)> {
    grades.iter().flat_map(|grade| grade.members.iter().map(move |student| (student, grade)))
}

fn json_of(grade: &Grade) -> Value {
    let mut json = json!(grade);
    for (at, mark) in grade.objectives.iter().enumerate() {
        json["objectives"][at]["next"] = marks::next(mark).into();
    }
    json
}

/// `complete` says whether all games are played.
pub fn json(graded: &Graded, complete: bool) -> Value {
    let grades: Vec<_> = graded.grades.iter().map(json_of).collect();
    json!({ "complete": complete, "grades": grades, "identical": graded.identical })
}

/// Each is its team's grade with `team` added, and the student's own `name` and `identifiers`.
pub fn json_by_student(graded: &Graded, complete: bool) -> Value {
    let one = |(student, grade): (&Student, &Grade)| {
        let mut json = json_of(grade);
        json["team"] = grade.name.as_str().into();
        json["name"] = student.name.as_str().into();
        json["identifiers"] = student.identifiers.iter().cloned().collect();
        json
    };
    let grades: Vec<_> = students(&graded.grades).map(one).collect();
    json!({ "complete": complete, "grades": grades, "identical": graded.identical })
}

pub fn csv(graded: &Graded) -> Result<Vec<u8>> {
    let rows =
        graded.grades.iter().map(|grade| (vec![&*grade.name], grade, grade.identifiers.clone()));
    csv_of(graded, &["name"], rows)
}

pub fn csv_by_student(graded: &Graded) -> Result<Vec<u8>> {
    let rows = students(&graded.grades).map(|(student, grade)| {
        (vec![&*student.name, &grade.name], grade, student.identifiers.clone())
    });
    csv_of(graded, &["name", "team"], rows)
}

/// Each row has the cells under `who`, a grade, and identifiers.
fn csv_of<'a>(
    graded: &Graded,
    who: &[&str],
    rows: impl Iterator<Item = (Vec<&'a str>, &'a Grade, Vec<(String, String)>)>,
) -> Result<Vec<u8>> {
    let mut headings: Vec<_> = who.iter().chain(&["total"]).map(ToString::to_string).collect();
    let has_late_rule = graded.rubric.late.is_some();
    headings.extend((!graded.is_by_benchmarks).then(|| "not_graded".into()));
    headings.extend(has_late_rule.then(|| "late_penalty".into()));
    for Objective { name, .. } in &graded.rubric.objectives {
        headings.extend([sheet::words(name), sheet::words(&format!("{name} why"))]);
    }
    let has_hand_ins = graded.grades.iter().any(|grade| grade.hand_in.is_some());
    let last = if has_hand_ins { &HAND_IN_COLUMNS[..] } else { &[] };
    let rows = rows.map(|(who, grade, identifiers)| {
        let mut cells: Vec<_> = who.into_iter().map(sheet::words).collect();
        cells.push(grade.total.to_string());
        cells.extend((!graded.is_by_benchmarks).then(|| grade.not_graded.to_string()));
        cells.extend(
            has_late_rule
                .then(|| grade.late.map(|late| late.penalty.to_string()).unwrap_or_default()),
        );
        let objectives = grade.objectives.iter();
        cells.extend(objectives.flat_map(|one| [points_cell(one), sheet::words(&why_cell(one))]));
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
    graded: &Graded,
) -> String {
    let grade = graded.grades.iter().find(|grade| grade.name == row.name);
    let mut lines = vec![format!("Team: {}", row.name)];
    lines.extend(grade.map(|grade| format!("Grade: {}", grade.total)));
    if !matches!(standings.settings.schedule, Schedule::Rubric(_)) {
        lines.push(format!("Rank: {} of {}", row.rank, standings.standings.len()));
    }
    if let Some((round, note)) = standings.round.as_ref().zip(row.ladder.as_ref()) {
        lines.push(format!(
            "Round: {}, with version {} from round {}",
            round.number, note.version, note.since_round
        ));
        lines.extend(note.previous_rank.map(|rank| format!("Rank in the round before: {rank}")));
        let rejected = round.rejected.iter().filter(|one| one.name == row.name);
        lines.extend(rejected.map(|one| capitalised(&super::standings::rejection(one, standings))));
    }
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
    if !graded.is_by_benchmarks {
        return format!("{facts}\n\n{}", marks::text(grade));
    }
    let reasons = grade
        .objectives
        .iter()
        .map(|one| vec![one.name.clone(), points_cell(one), one.why.clone()]);
    format!("{facts}\n\n{}", table(&["<Against", "Points", "<Why"], reasons))
}

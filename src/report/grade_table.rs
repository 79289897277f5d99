//! Grades for the staff to read: a class at a glance, one team in full, and what has changed.

use super::grades::students;
use super::table::table;
use super::{marks, programs};
use crate::grading::{DaysLate, Grade, GradeChange, Graded, ShownGrade, Sum};
use crate::support::{count, list, printable};

/// If the objectives' names are longer than this together, the headings are numbers instead.
const WIDEST_HEADINGS: usize = 60;
const BY_HAND: &str = "*";

fn grade_cell(sum: &Sum) -> String {
    sum.grade.map_or("not graded".into(), |grade| grade.to_string())
}

/// A row for each team, or with `by_student` for each of their members.
pub fn class(graded: &Graded, by_student: bool) -> String {
    let rubric = graded.rubric();
    let names: Vec<_> = rubric.objectives.iter().map(|objective| &objective.name).collect();
    let are_numbered =
        names.iter().map(|name| name.chars().count()).sum::<usize>() > WIDEST_HEADINGS;
    let most = graded.grades.first().map_or(0.0, |grade| grade.sum.max_points);
    let mut headings = if by_student { vec!["<Student".to_owned()] } else { Vec::new() };
    headings.extend(["<Team".into(), format!("Grade (of {most})")]);
    // A space keeps a name that starts with `<` from being read as an alignment.
    let heading = |(number, name): (usize, &String)| {
        if are_numbered {
            format!("({number}) ")
        } else {
            format!("{}{name} ", if name.starts_with('<') { " " } else { "" })
        }
    };
    headings.extend((1..).zip(names).map(heading));
    if rubric.late.is_some() {
        headings.push("Late ".into());
    }

    let cells = |grade: &Grade| {
        let flagged = |cell: String, is_by_hand| cell + if is_by_hand { BY_HAND } else { " " };
        let mut cells = vec![team_cell(grade, by_student), grade_cell(&grade.sum)];
        for mark in &grade.objectives {
            let points = mark.points.map_or("-".into(), |points| points.to_string());
            cells.push(flagged(points, mark.by_hand.is_some()));
        }
        let late = match (grade.sum.late, grade.days_late) {
            (Some(late), _) if late.penalty > 0.0 => format!("-{}", late.penalty),
            (Some(_), _) => "0".into(),
            (None, DaysLate::Unknown) => "-".into(),
            (None, _) => String::new(),
        };
        cells.push(flagged(late, matches!(grade.days_late, DaysLate::ByHand { .. })));
        cells
    };
    let rows: Vec<Vec<String>> = if by_student {
        students(graded).map(|(one, grade)| [vec![one.label()], cells(grade)].concat()).collect()
    } else {
        graded.every_grade().map(cells).collect()
    };

    let mut notes = Vec::new();
    if are_numbered {
        for (number, one) in (1..).zip(&rubric.objectives) {
            notes.push(format!("({number}) {}, of {}", one.name, one.points));
        }
    }
    if rows.iter().any(|row| row.iter().skip(2).any(|cell| cell.ends_with(BY_HAND))) {
        notes.push(format!("{BY_HAND} Marked by hand."));
    }
    notes.extend(graded.grades.iter().filter_map(|grade| {
        Some(format!("{} has its own deadline, {}.", grade.team, grade.extension.as_ref()?))
    }));
    if !graded.rule.source.is_empty() {
        let benchmarks = rubric.objectives.iter().filter(|one| one.goal.rival() == Some(&one.name));
        let opponents = benchmarks.map(|one| format!("{} {}", one.name, one.points));
        let worth = Some(list(opponents)).filter(|worth| !worth.is_empty());
        let worth = worth.map(|worth| format!(", with {worth}")).unwrap_or_default();
        notes.push(format!("Graded by {}{worth}.", graded.rule.source));
    }
    let notes: Vec<_> = notes.iter().map(|note| printable(note)).collect();
    [table(&headings, rows), notes.join("\n")].join("\n\n").trim_end().into()
}

fn team_cell(grade: &Grade, by_student: bool) -> String {
    let own = if by_student { grade.team.clone() } else { grade.staff_label() };
    if grade.team == grade.name { own } else { format!("{own} as {}", grade.name) }
}

/// Every mark of one team with its reason, and the marks of any partner who was marked alone.
pub fn in_full(team: &Grade, graded: &Graded) -> String {
    let one = |grade: &Grade| {
        marks::text(&grade.staff_label(), &ShownGrade::of(grade, graded.rubric(), |_| true))
    };
    let mut parts: Vec<_> = team.with_partners().map(one).collect();
    let mut facts = Vec::new();
    facts.extend(team.hand_in.as_ref().map(|one| format!("Commit: {}", programs::commit(one))));
    facts.extend(team.extension.as_ref().map(|deadline| format!("Its own deadline: {deadline}")));
    for grade in team.with_partners() {
        for mark in &grade.objectives {
            let Some(points) = mark.by_hand.as_ref().and_then(|given| given.replaced) else {
                continue;
            };
            let fact = format!("Without the mark by hand, {} would give {points}.", mark.name);
            if !facts.contains(&fact) {
                facts.push(fact);
            }
        }
    }
    if !facts.is_empty() {
        parts.push(facts.iter().map(|one| printable(one)).collect::<Vec<_>>().join("\n"));
    }
    parts.join("\n\n")
}

/// A grade, or what has been earned so far.
pub fn standing(sum: &Sum) -> String {
    match sum.grade {
        Some(grade) => grade.to_string(),
        None => format!("not graded ({} so far)", sum.total),
    }
}

/// Lists the grades that have changed, or returns `None` if none has.
pub fn changes(changes: &[GradeChange]) -> Option<String> {
    let line = |GradeChange { who, before, after }: &GradeChange| {
        printable(&format!("  {who}: was {}, is now {}", standing(before), standing(after)))
    };
    let lines = changes.iter().map(line).collect::<Vec<_>>().join("\n");
    (!changes.is_empty()).then(|| format!("{} changed:\n{lines}", count(changes.len(), "grade")))
}

//! Reads the CSV file of `testgame mark --from`, which has a row for each mark.

use std::path::Path;

use anyhow::Result;

use super::record::{MOST_COMMENT_CHARS, MOST_DAYS_LATE, MarkFor, MarkRequest};
use crate::entrants::read::table::{RowErrors, cell, column, table};
use crate::model::identifier::IdentifierKind;
use crate::support::{quote, read_text, refuse};

const TEAM: &[&str] = &["team", "teamname", "group", "name"];
const LATE_DAYS: &[&str] = &["latedays", "dayslate"];

/// Returns the marks, and the numbers of the lines that name a team but have nothing filled in.
pub fn read(path: &Path) -> Result<(Vec<MarkRequest>, Vec<u64>)> {
    let text = read_text(path)?;
    let shown = path.display();
    let usual = "start with the row team,objective,points,comment";
    let Some((head, rows)) = table(&text, path, &[&["objective"], LATE_DAYS].concat())? else {
        refuse!("{shown} line 1: no column is headed \"objective\" or \"late-days\"; {usual}");
    };
    let (header_line, header) = &head;
    let student = header.iter().position(|heading| IdentifierKind::of(heading).is_personal());
    let student = student.or(column(header, &["student"]));
    // Beside a student's identifier, a name is the student's and not a team's.
    let team = column(header, if student.is_some() { &TEAM[..3] } else { TEAM });
    let [objective, points, comment, late_days] =
        [&["objective"], &["points"], &["comment", "comments"][..], LATE_DAYS]
            .map(|one| column(header, one));
    let lacks = [
        ("team", team.or(student).is_none()),
        ("points", objective.is_some() && points.is_none()),
        ("comment", objective.is_some() && comment.is_none()),
    ];
    if let Some((heading, _)) = lacks.iter().find(|(_, is_missing)| *is_missing) {
        refuse!("{shown} line {header_line}: no column is headed \"{heading}\"; {usual}");
    }

    let mut errors = RowErrors::new(path);
    let (mut requests, mut unfilled) = (Vec::new(), Vec::new());
    let rows = rows.into_iter().filter(|(_, cells)| !cells[0].starts_with("# "));
    for (line, cells) in errors.sound_rows(&head, rows) {
        let cell = |column| cell(&cells, column);
        let comment = cell(comment).unwrap_or_default();
        let marks = marks_in(cell(objective), cell(points), cell(late_days), &comment);
        match (marks, cell(team), cell(student)) {
            (Err(cause), ..) => errors.add(line, cause),
            (_, None, None) => {
                errors.add(line, "this row names nobody; give a team or an identifier")
            }
            (Ok(marks), ..) if marks.is_empty() => unfilled.push(line),
            (Ok(marks), Some(who), member) | (Ok(marks), member @ None, Some(who)) => {
                for what in marks {
                    let (who, member, comment) = (who.clone(), member.clone(), comment.clone());
                    requests.push(MarkRequest { line, who, member, what, comment });
                }
            }
        }
    }
    errors.refuse_any()?;
    if requests.is_empty() {
        refuse!("{shown} has no marks below its header on line {header_line}; fill in the points");
    }
    Ok((requests, unfilled))
}

/// A spreadsheet may write a decimal comma. `1,000` is not read, since it may as well be a thousand.
fn number(cell: &str) -> Option<f64> {
    let may_be_thousands =
        cell.split_once(',').is_some_and(|(whole, rest)| whole != "0" && rest.len() == 3);
    cell.replace(',', ".")
        .parse()
        .ok()
        .filter(|number: &f64| number.is_finite() && !may_be_thousands)
}

/// What one row's cells give, or what is wrong with them.
fn marks_in(
    objective: Option<String>,
    points: Option<String>,
    late_days: Option<String>,
    comment: &str,
) -> Result<Vec<MarkFor>, String> {
    let mut marks = Vec::new();
    if comment.chars().count() > MOST_COMMENT_CHARS {
        return Err(format!(
            "the comment is over the limit of {MOST_COMMENT_CHARS} characters; shorten it"
        ));
    }
    if let Some(typed) = points {
        let objective = objective.ok_or("these points are for no objective; name one")?;
        let points = number(&typed)
            .ok_or(format!("{} is not a number of points; write one like 2.5", quote(&typed)))?;
        if comment.is_empty() {
            return Err("these points have no comment; say why, for the student to read".into());
        }
        marks.push(MarkFor::Points { objective, points: Some(points) });
    }
    if let Some(typed) = late_days {
        let is_whole =
            |days: &f64| days.fract() == 0.0 && (0.0..=MOST_DAYS_LATE.into()).contains(days);
        let days = number(&typed).filter(is_whole).ok_or(format!(
            "{} is not a number of days; write a whole number up to {MOST_DAYS_LATE}",
            quote(&typed)
        ))?;
        marks.push(MarkFor::DaysLate(days as u32));
    }
    Ok(marks)
}

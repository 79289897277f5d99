//! Writes each matched student's total into the sheet, and accounts for everyone else.

use std::collections::BTreeSet;
use std::ops::Range;

use super::layout::{Importer, Sheet};
use super::matching::{Found, RowFinder};
use super::moodle::number;
use super::remark::{Remark, SheetRow, TeamMember};
use crate::grading::grade::Grade;
use crate::support::csv::Row;
use crate::support::refusal::{Refusal, refuse};
use crate::support::text::{list, quote};

pub struct Filled {
    pub text: String,
    /// Whether the sheet is for a platform that is known to read UTF-8.
    pub needs_utf8: bool,
    pub heading: String,
    /// The headings of the columns in which students were found.
    pub matched_by: Vec<String>,
    /// How many of the sheet's students were given a grade, and how many it has.
    pub filled: usize,
    pub students: usize,
    pub remarks: Vec<Remark>,
}

/// The teams that claim one row.
#[derive(Clone, Default)]
struct Claims {
    /// Positions in the list of grades.
    teams: BTreeSet<usize>,
    is_doubtful: bool,
}

/// `file` is the sheet's name in messages. Only the cells that get a grade differ from `text`.
pub fn fill(text: &str, file: &str, column: &str, grades: &[&Grade]) -> Result<Filled, Refusal> {
    let sheet = Sheet::read(text, file, column)?;
    let mut finder = RowFinder::of(&sheet, grades.iter().flat_map(|grade| &grade.members));
    let mut remarks = sheet_remarks(&sheet);
    let claims = claims(&sheet, &mut finder, grades, &mut remarks);
    let heading = |at: usize| sheet.header.get(at).to_owned();
    if finder.used.is_empty() {
        let members = grades.iter().flat_map(|grade| &grade.members);
        let known = members.flat_map(|member| &member.identifiers).map(|(key, _)| quote(key));
        let or_none = |listed: String| if listed.is_empty() { "none".into() } else { listed };
        refuse!(
            "{file} line {}: no student of the tournament is in this sheet, and names are not compared. The sheet's identifiers: {}. The teams': {}. Give this class's sheet, or run the tournament again with a roster or a table of members that has one of the sheet's; no game is replayed",
            sheet.header.line,
            or_none(list(finder.columns.iter().map(|&(at, _)| quote(heading(at))))),
            or_none(list(known.collect::<BTreeSet<_>>()))
        );
    }
    let naming: Vec<_> = finder.naming_columns().collect();
    let decimal_mark = if has_decimal_commas(&sheet) { "," } else { "." };
    let (mut output, mut copied, mut filled) = (String::new(), 0, 0);
    for (row, claims) in sheet.students.iter().zip(claims) {
        let who = || {
            let cells = naming.iter().map(|&at| row.get(at)).filter(|cell| !cell.is_empty());
            SheetRow { line: row.line, who: cells.collect::<Vec<_>>().join(", ") }
        };
        let old = row.get(sheet.column);
        let mut teams: Vec<_> = claims.teams.iter().map(|&team| grades[team]).collect();
        // Withdrawing one of a student's two teams is how the staff choose between them.
        if teams.iter().any(|grade| !grade.is_withdrawn()) {
            teams.retain(|grade| !grade.is_withdrawn());
        }
        match teams[..] {
            _ if claims.is_doubtful => remarks.push(Remark::Doubtful(who())),
            [] => remarks.push(Remark::NoTeam(who())),
            [_] if old.eq_ignore_ascii_case("EX") => remarks.push(Remark::Excused(who())),
            [grade] => {
                let Some(points) = grade.sum.grade else {
                    let remark =
                        if grade.is_withdrawn() { Remark::Withdrawn } else { Remark::NotGraded };
                    remarks.push(remark(who()));
                    continue;
                };
                let new = points.to_string().replace('.', decimal_mark);
                if !["", "-"].contains(&old) && number(old) != Some(points) {
                    remarks.push(Remark::Replaced {
                        row: who(),
                        old: old.into(),
                        new: new.clone(),
                    });
                }
                remarks.extend(not_taken(&sheet, row, points, who));
                let (span, cell) = replacement(text, &sheet, row, &new);
                output.extend([&text[copied..span.start], &cell]);
                copied = span.end;
                filled += 1;
            }
            _ => {
                let names = teams.iter().map(|grade| grade.team.clone()).collect();
                remarks.push(Remark::SeveralTeams(who(), names));
            }
        }
    }
    Ok(Filled {
        text: output + &text[copied..],
        needs_utf8: sheet.importer != Importer::Other,
        heading: heading(sheet.column),
        matched_by: finder.used.iter().copied().map(heading).collect(),
        filled,
        students: sheet.students.len(),
        remarks,
    })
}

/// The claims on each row of [`Sheet::students`], in the same order.
fn claims(
    sheet: &Sheet,
    finder: &mut RowFinder,
    grades: &[&Grade],
    remarks: &mut Vec<Remark>,
) -> Vec<Claims> {
    let mut claims = vec![Claims::default(); sheet.students.len()];
    for (team, grade) in grades.iter().enumerate() {
        for student in &grade.members {
            let member = || TeamMember { team: grade.team.clone(), student: student.clone() };
            match finder.find(student) {
                Found::Nowhere => remarks.push(Remark::NotInSheet(member())),
                Found::Rows(rows) => {
                    for row in rows {
                        claims[row].teams.insert(team);
                    }
                }
                Found::Conflicting(rows) => {
                    for &row in &rows {
                        claims[row].is_doubtful = true;
                    }
                    let lines = rows.iter().map(|&row| sheet.students[row].line).collect();
                    remarks.push(Remark::SeveralRows(member(), lines));
                }
            }
        }
    }
    claims
}

/// The part of the text to replace, and what goes there.
fn replacement(text: &str, sheet: &Sheet, row: &Row, grade: &str) -> (Range<usize>, String) {
    match row.cells.get(sheet.column) {
        Some(cell) if text[cell.span.clone()].starts_with('"') => {
            (cell.span.clone(), format!("\"{grade}\""))
        }
        Some(cell) => (cell.span.clone(), grade.into()),
        // Some spreadsheets leave out the empty cells at the end of a row.
        None => {
            let end = row.cells[row.cells.len() - 1].span.end;
            let gap = char::from(sheet.separator).to_string();
            (end..end, gap.repeat(sheet.column + 1 - row.cells.len()) + grade)
        }
    }
}

fn has_decimal_commas(sheet: &Sheet) -> bool {
    let mut cells = sheet.points_possible.iter().chain(&sheet.students).flat_map(Row::values);
    sheet.separator == b';' && cells.any(|cell| cell.contains(',') && number(cell).is_some())
}

fn sheet_remarks(sheet: &Sheet) -> Vec<Remark> {
    let is_odd = match sheet.importer {
        Importer::Canvas => sheet.separator == b'\t',
        Importer::Moodle | Importer::Brightspace => sheet.separator != b',',
        Importer::Other => false,
    };
    let worksheet = sheet.worksheet.as_ref().zip(sheet.students.first());
    let has_scale = worksheet.is_some_and(|(worksheet, row)| worksheet.has_scale(row));
    let separator = is_odd.then_some(Remark::Separator(sheet.separator.into()));
    separator.into_iter().chain(has_scale.then_some(Remark::GradedOnScale)).collect()
}

/// Why the platform will not take this grade as it is.
fn not_taken(sheet: &Sheet, row: &Row, grade: f64, who: impl Fn() -> SheetRow) -> Option<Remark> {
    let maximum = sheet.maximum(row).unwrap_or_default();
    if number(maximum).is_some_and(|maximum| grade > maximum) {
        let (grade, maximum) = (grade.to_string(), maximum.into());
        return Some(Remark::OverMaximum { row: who(), grade, maximum });
    }
    sheet.worksheet.as_ref()?.is_locked(row).then(|| Remark::Locked(who()))
}

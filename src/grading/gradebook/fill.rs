//! Writes each matched student's total into the sheet, and accounts for everyone else.

use std::collections::BTreeSet;
use std::ops::Range;

use super::layout::{Importer, Sheet};
use super::matching::{Found, RowFinder};
use super::moodle::number;
use crate::grading::grade::Grade;
use crate::support::csv::Row;
use crate::support::{Refusal, list, quote, refuse};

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
    /// What the staff must know before they upload the sheet, one line each.
    pub remarks: Vec<String>,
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
    let mut remarks = sheet_remarks(&sheet, file);
    let claims = claims(&sheet, file, &mut finder, grades, &mut remarks);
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
        let who: Vec<_> =
            naming.iter().map(|&at| row.get(at)).filter(|one| !one.is_empty()).collect();
        let mut remark = |what: &str| {
            remarks.push(format!("{file} line {} ({}) {what}", row.line, who.join(", ")))
        };
        let old = row.get(sheet.column);
        let mut teams: Vec<_> = claims.teams.iter().map(|&team| grades[team]).collect();
        // Withdrawing one of a student's two teams is how the staff choose between them.
        if teams.iter().any(|grade| !grade.is_withdrawn()) {
            teams.retain(|grade| !grade.is_withdrawn());
        }
        match teams[..] {
            _ if claims.is_doubtful => {
                remark("cannot be told from another student; left as it was")
            }
            [] => remark("is in no graded team; left as it was"),
            [_] if old.eq_ignore_ascii_case("EX") => {
                remark("is excused; left as it was, so clear the cell to grade it")
            }
            [grade] => {
                let Some(points) = grade.sum.grade else {
                    let why = if grade.is_withdrawn() { "withdrawn" } else { "not graded" };
                    remark(&format!("is {why}; left as it was"));
                    continue;
                };
                let new = points.to_string().replace('.', decimal_mark);
                if !["", "-"].contains(&old) && number(old) != Some(points) {
                    remark(&format!("had {}, and now has {new}", quote(old)));
                }
                let maximum = sheet.maximum(row).unwrap_or_default();
                if number(maximum).is_some_and(|maximum| points > maximum) {
                    remark(&format!(
                        "has {points}, over the maximum of {maximum}, so the platform will skip it or cut it down; raise the assignment's maximum grade"
                    ));
                } else if sheet.worksheet.as_ref().is_some_and(|moodle| moodle.is_locked(row)) {
                    remark("has a locked grade, so Moodle will skip it; unlock it first");
                }
                let (span, cell) = replacement(text, &sheet, row, &new);
                output.extend([&text[copied..span.start], &cell]);
                copied = span.end;
                filled += 1;
            }
            _ => {
                let names = list(teams.iter().map(|grade| quote(&grade.team)));
                remark(&format!(
                    "is in several teams: {names}; left as it was, so enter that grade by hand"
                ));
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
    file: &str,
    finder: &mut RowFinder,
    grades: &[&Grade],
    remarks: &mut Vec<String>,
) -> Vec<Claims> {
    let mut claims = vec![Claims::default(); sheet.students.len()];
    for (team, grade) in grades.iter().enumerate() {
        for student in &grade.members {
            let member = match student.label() {
                label if label.is_empty() || label == grade.team => {
                    format!("the team {}", quote(&grade.team))
                }
                label => format!("{label} of the team {}", quote(&grade.team)),
            };
            match finder.find(student) {
                Found::Nowhere => {
                    remarks.push(format!("{member} has no row in {file}; enter that grade by hand"))
                }
                Found::Rows(rows) => {
                    for row in rows {
                        claims[row].teams.insert(team);
                    }
                }
                Found::Conflicting(rows) => {
                    for &row in &rows {
                        claims[row].is_doubtful = true;
                    }
                    let lines = list(rows.iter().map(|&row| sheet.students[row].line));
                    remarks.push(format!("{member} fits different students, on lines {lines} of {file}; correct the identifiers"));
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

fn sheet_remarks(sheet: &Sheet, file: &str) -> Vec<String> {
    let is_odd = match sheet.importer {
        Importer::Canvas => sheet.separator == b'\t',
        Importer::Moodle | Importer::Brightspace => sheet.separator != b',',
        Importer::Other => false,
    };
    let worksheet = sheet.worksheet.as_ref().zip(sheet.students.first());
    let mut remarks = Vec::new();
    if is_odd {
        remarks.push(format!("{file} has {:?} between its cells, where the platform expects commas; fill in the sheet as it was downloaded", char::from(sheet.separator)));
    }
    if worksheet.is_some_and(|(worksheet, row)| worksheet.has_scale(row)) {
        remarks.push(format!("{file} is graded on a scale, so Moodle will skip numbers; grade the assignment in points"));
    }
    remarks
}

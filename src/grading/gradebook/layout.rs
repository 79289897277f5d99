//! Finds a sheet's headings, its students and the column to fill, as its platform's importer does.

use super::moodle::Worksheet;
use crate::model::identifier::{IdentifierKind, plain};
use crate::support::csv::{self, OpenQuote, Row};
use crate::support::{Refusal, list, quote, refusal, refuse, suggest};

const MAX_ROWS: usize = 100_000;
/// How far down the headings may be, under a title.
const TITLE_ROWS: usize = 20;
const BRIGHTSPACE_POINTS: &str = " Points Grade";
const MOODLE_GRADE: &str = "Grade";
const MOODLE_MODIFIED: &str = "Last modified (grade)";

#[derive(Clone, Copy, PartialEq)]
pub enum Importer {
    Canvas,
    /// An assignment's offline grading worksheet.
    Moodle,
    Brightspace,
    Other,
}

pub struct Sheet {
    pub importer: Importer,
    /// Present for Moodle's worksheet, unless it has lost columns that Moodle always writes.
    pub worksheet: Option<Worksheet>,
    pub separator: u8,
    pub header: Row,
    /// Canvas's row under the headings.
    pub points_possible: Option<Row>,
    pub students: Vec<Row>,
    /// The column to fill in.
    pub column: usize,
}

impl Sheet {
    /// `file` is the sheet's name in messages, and `wanted` names the column to fill in.
    pub fn read(text: &str, file: &str, wanted: &str) -> Result<Sheet, Refusal> {
        let Some((separator, header_at)) = find_header(text, wanted) else {
            refuse!("{file} line 1: there are no headings; give the gradebook's export as CSV");
        };
        let mut rows = Vec::new();
        for row in csv::rows(text, separator).skip(header_at) {
            match row {
                Err(OpenQuote(line)) => {
                    refuse!("{file} line {line}: a quotation is never closed; export it again")
                }
                Ok(Row { line, .. }) if rows.len() > MAX_ROWS => {
                    refuse!("{file} line {line}: a sheet may have {MAX_ROWS} rows; split it here")
                }
                Ok(row) => rows.push(row),
            }
        }
        let header = rows.remove(0);
        let is_long =
            |row: &&Row| row.values().skip(header.cells.len()).any(|cell| !cell.is_empty());
        let long: Vec<_> = rows.iter().filter(is_long).map(|row| row.line).collect();
        if !long.is_empty() {
            refuse!(
                "{file} line {}: there are more cells than headings; put a cell that holds the separator in quotation marks",
                list(long)
            );
        }
        let points_at = rows.iter().position(|row| row.get(0).contains("Points Possible"));
        let points_possible = points_at.map(|at| rows.remove(at));
        // Canvas marks the assignments whose grades are held back in a row of their own.
        let is_filler =
            |cell: &str| cell.is_empty() || cell == "Muted" || cell.starts_with("Manual Posting");
        rows.retain(|row| !row.values().all(is_filler));
        let worksheet = Worksheet::of(&header, &rows);
        let importer =
            if worksheet.is_some() { Importer::Moodle } else { importer(&header, &rows) };
        let at_header = |cause: String| refusal!("{file} line {}: {cause}", header.line);
        let column = find_column(&header, wanted).map_err(at_header)?;
        let sheet = Sheet {
            importer,
            worksheet,
            separator,
            header,
            points_possible,
            students: rows,
            column,
        };
        match sheet.objection() {
            Some(cause) => refuse!("{file} line {}: {cause}", sheet.header.line),
            None => Ok(sheet),
        }
    }

    /// The column whose heading has this [`plain`] form.
    pub fn position(&self, heading: &str) -> Option<usize> {
        self.header.values().position(|own| plain(own) == heading)
    }

    /// The most points that the platform takes in the chosen column, if the sheet says.
    pub fn maximum<'a>(&'a self, row: &'a Row) -> Option<&'a str> {
        match (self.importer, &self.worksheet) {
            (_, Some(worksheet)) => Some(row.get(worksheet.maximum)),
            (Importer::Brightspace, _) => {
                let (_, rest) = self.header.get(self.column).split_once("MaxPoints:")?;
                rest.split([' ', '>']).next()
            }
            _ => None,
        }
    }

    /// Why grades in the chosen column would not be imported.
    fn objection(&self) -> Option<String> {
        let heading = self.header.get(self.column);
        let is_computed = self.points_possible.as_ref().is_some_and(|row| {
            // Canvas does import a score that overrides the final one.
            row.get(self.column).contains("read only") && !heading.starts_with("Override Score")
        });
        let is_students = !matches!(IdentifierKind::of(heading), IdentifierKind::Other(_))
            || is_name(heading)
            || self.importer == Importer::Canvas && Some(self.column) <= self.position("section");
        let shown = quote(heading);
        if is_students {
            Some(format!("{shown} says who a student is; name the assignment's column"))
        } else if is_computed {
            Some(format!("Canvas works out {shown} itself; name the assignment's column"))
        } else if self.importer == Importer::Brightspace && !heading.contains(BRIGHTSPACE_POINTS) {
            Some(format!(
                "Brightspace takes points from a column headed \"ITEM{BRIGHTSPACE_POINTS}\", not {shown}; export the grades as points, and name the item"
            ))
        } else if self.importer != Importer::Moodle {
            None
        } else if let Some(worksheet) = &self.worksheet {
            let wanted = quote(self.header.get(worksheet.grade));
            (self.column != worksheet.grade).then(|| {
                format!("Moodle takes grades from {wanted}, not {shown}; name that column")
            })
        } else if heading != MOODLE_GRADE {
            Some(format!(
                "Moodle takes grades from \"{MOODLE_GRADE}\", not {shown}; name that column"
            ))
        } else if self.header.values().all(|heading| heading != MOODLE_MODIFIED) {
            Some(format!(
                "Moodle needs the column \"{MOODLE_MODIFIED}\"; download the worksheet again"
            ))
        } else {
            None
        }
    }
}

/// Whether a column holds people's names, or a part of them.
pub fn is_name(heading: &str) -> bool {
    let names = ["student", "name", "fullname", "studentname", "firstname", "lastname", "surname"];
    names.contains(&plain(heading).as_str())
}

/// The separator, and the number of rows above the headings.
fn find_header(text: &str, wanted: &str) -> Option<(u8, usize)> {
    let best_row = |separator: u8| {
        let rows = csv::rows(text, separator).take(TITLE_ROWS).map_while(Result::ok);
        let rate = |(at, row): (usize, Row)| {
            let has_identifier =
                row.values().any(|heading| IdentifierKind::of(heading).is_personal());
            let has_column = row.values().any(|heading| is_titled(heading, wanted));
            let width = row.values().filter(|heading| !heading.is_empty()).count();
            let signs = u8::from(has_identifier) + u8::from(has_column);
            (width > 1).then_some((signs, std::cmp::Reverse(at), width, separator))
        };
        rows.enumerate().filter_map(rate).max()
    };
    let (_, at, _, separator) = b",;\t".iter().copied().filter_map(best_row).max()?;
    Some((separator, at.0))
}

fn importer(header: &Row, rows: &[Row]) -> Importer {
    let first: Vec<_> = header.values().take(3).collect();
    let starts_as_canvas =
        matches!(first[..], ["Student", "ID", _] | ["LastName", "FirstName", "ID"]);
    let identifier = header.values().position(|heading| heading == "Identifier");
    if starts_as_canvas && header.values().any(|heading| heading == "Section") {
        Importer::Canvas
    } else if identifier
        .is_some_and(|at| rows.iter().any(|row| row.get(at).starts_with("Participant")))
    {
        Importer::Moodle
    } else if header.values().any(|heading| heading == "End-of-Line Indicator") {
        Importer::Brightspace
    } else {
        Importer::Other
    }
}

/// Canvas adds ` (id)` to an assignment's title, Blackboard ` [Total Pts: ...] |id`, and
/// Brightspace ` Points Grade <...>`.
fn is_titled(heading: &str, title: &str) -> bool {
    let (heading, title) = (heading.to_lowercase(), title.trim().to_lowercase());
    let is_id = |rest: &str| {
        let number = rest.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
        number.is_some_and(|number| number.parse::<u64>().is_ok())
    };
    let rest = heading.strip_prefix(&title).map(str::trim_start);
    !title.is_empty()
        && rest.is_some_and(|rest| {
            let is_added = |start: &&str| rest.starts_with(*start);
            rest.is_empty()
                || is_id(rest)
                || ["[total pts", "points grade", "<numeric"].iter().any(is_added)
        })
}

fn find_column(header: &Row, wanted: &str) -> Result<usize, String> {
    let all = |fits: &dyn Fn(&str) -> bool| -> Vec<usize> {
        (0..header.cells.len()).filter(|&at| fits(header.get(at))).collect()
    };
    let mut found = all(&|heading| !heading.is_empty() && heading == wanted);
    if found.is_empty() {
        found = all(&|heading| is_titled(heading, wanted));
    }
    match found[..] {
        [column] => Ok(column),
        [] => Err(format!(
            "there is no column {}; create the assignment before you export the sheet, or {}",
            quote(wanted),
            suggest(wanted, &header.values().collect::<Vec<_>>())
        )),
        _ => Err(format!(
            "{} fits several columns: {}; give the whole heading of one, or rename it",
            quote(wanted),
            list(found.iter().map(|&at| quote(header.get(at))))
        )),
    }
}
